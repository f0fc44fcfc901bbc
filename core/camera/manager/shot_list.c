/* The shot list: shows its children in turn, from the first each time that it goes live. */
#include "camera/manager/manager.h"

RTK_STATE_BEGIN
typedef struct shot_list {
    rtk_manager manager;
    double time; /* Into the list. */
    bool loop;
    uint8_t unused[7];
} shot_list;
RTK_STATE_END

static const rtk_field fields[] = {
    RTK_MANAGER_FIELDS,
    RTK_BOOL(shot_list, loop, "Whether it starts again, or stays on its last shot."),
    RTK_DOUBLE(shot_list, time, "Seconds into the list.", RTK_AT_LEAST(0)),
    RTK_PADDING(shot_list, unused),
};

typedef struct place {
    const rtk_child *entry;
    double began, total;
} place;

static place place_at(const rtk_world *world, const shot_list *self, double time) {
    uint32_t count;
    const rtk_child *children = rtk_children_of(self, &count);
    place found = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!rtk_usable_child(world, self, &children[i]))
            continue;
        if (!found.entry || found.total < time - RTK_TIME_TOLERANCE) {
            found.entry = &children[i];
            found.began = found.total;
        }
        found.total += children[i].hold;
    }
    return found;
}

static void manage(rtk_camera_pass *pass, const rtk_vcam_object *vcam, const rtk_camera_step *step,
                   rtk_camera *camera) {
    const shot_list *self = (const shot_list *)vcam;
    rtk_camera_step own = *step;
    own.snap |= step->activated;
    double time = (step->activated ? 0 : self->time) + step->dt;
    place now = place_at(pass->world, self, time);
    if (self->loop && now.total > 0 && time > now.total + RTK_TIME_TOLERANCE) {
        time = fmod(time, now.total);
        now = place_at(pass->world, self, time);
    }
    /* The blend has only the part of the step that is past the change. */
    if (now.entry && now.entry->vcam.id != rtk_chain_destination(self))
        own.dt = rtk_clamp(time - now.began, 0, step->dt);
    if (!self->loop)
        time = rtk_min(time, now.total + 2 * RTK_TIME_TOLERANCE);
    rtk_write(self, &self->time, &time, sizeof time);
    rtk_show_child(pass, &self->manager, now.entry, &own, camera);
}

const rtk_vcam_kind rtk_shot_list_kind = {
    {.name = "shot_list",
     .help = "A vcam that shows its children in turn.",
     .size = sizeof(shot_list),
     .fields = &(const rtk_struct){RTK_STRUCT("shot_list", shot_list, fields)},
     .lists = RTK_MANAGER_LISTS,
     RTK_VCAM_KIND},
    manage,
};
