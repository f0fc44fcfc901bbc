/* The mixer: shows all its children at once, each by its weight. */
#include "camera/manager/manager.h"

static const rtk_field fields[] = {RTK_VCAM_FIELDS};

/* Its chain has a shot for each child with any weight, blended over those before by its share of
 * the weight so far. That makes a weighted mean. */
static void manage(rtk_camera_pass *pass, const rtk_vcam_object *self, const rtk_camera_step *step,
                   rtk_camera *camera) {
    uint32_t count, used = 0;
    const rtk_child *children = rtk_children_of(self, &count);
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const rtk_vcam_object *child = rtk_usable_child(pass->world, self, &children[i]);
        if (!child || child->def.weight == 0)
            continue;
        const rtk_chain_shot *shots = rtk_items(self, RTK_SHOTS);
        uint32_t at = used;
        while (at < rtk_item_count(self, RTK_SHOTS) && shots[at].vcam != child->object.id)
            at++;
        if (at == rtk_item_count(self, RTK_SHOTS)) {
            rtk_status status = rtk_insert_item(self, RTK_SHOTS, at = used,
                                                &(rtk_chain_shot){.vcam = child->object.id});
            rtk_defer(pass->world, status);
            if (status != RTK_OK)
                continue;
            rtk_vcam_activate(pass->world, child, 0, NULL);
        }
        for (; at > used; at--)
            rtk_remove_item(self, RTK_SHOTS, used);
        total += child->def.weight;
        float share = (float)(child->def.weight / total);
        shots = rtk_items(self, RTK_SHOTS);
        rtk_write(self, &shots[used++].weight, &share, sizeof share);
    }
    rtk_resize_items(self, RTK_SHOTS, used);
    rtk_show_shots(pass, self, step, camera);
}

const rtk_vcam_kind rtk_mixer_kind = {
    {.name = "mixer",
     .help = "A vcam that shows all its children at once, each by its `weight`.",
     .size = sizeof(rtk_vcam_object),
     .fields = &(const rtk_struct){RTK_STRUCT("mixer", rtk_vcam_object, fields)},
     .lists = RTK_MANAGER_LISTS,
     RTK_VCAM_KIND},
    manage,
};
