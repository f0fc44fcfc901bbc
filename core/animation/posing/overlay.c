#include "animation/posing/overlay.h"

#include "animation/animator/system.h"
#include "animation/posing/entity_pose.h"
#include "animation/posing/socket.h"

static const rtk_field overlay_fields[] = {
    RTK_DOUBLE(rtk_overlay, weight, "", .flags = RTK_HIDDEN),
};

const rtk_kind rtk_overlay_kind = {
    .name = "animation overlay",
    .system = &rtk_animation_system,
    .size = sizeof(rtk_overlay),
    .fields = &(const rtk_struct){RTK_STRUCT("animation overlay", rtk_overlay, overlay_fields)},
    .lists = {[RTK_OVERLAY_CLIPS] = {"clips", sizeof(rtk_still), &rtk_still_fields}},
    .derived_size = sizeof(rtk_pose_cache),
    .forget = rtk_pose_cache_forget,
};

static void fill(rtk_world *world, const rtk_overlay *self, const rtk_weighted_clip *clips,
                 uint32_t count, double weight) {
    if (rtk_item_count(self, RTK_OVERLAY_CLIPS) != count)
        rtk_resize_items(self, RTK_OVERLAY_CLIPS, count);
    if (self->weight != weight)
        ((rtk_overlay *)rtk_edit(self))->weight = weight;
    const rtk_still *old = rtk_items(self, RTK_OVERLAY_CLIPS);
    for (uint32_t i = 0; i < count; i++) {
        rtk_still still = {.time = clips[i].time, .weight = clips[i].weight};
        rtk_hold(world, clips[i].clip, &still.clip);
        if (still.clip != old[i].clip || still.time != old[i].time || still.weight != old[i].weight)
            ((rtk_still *)rtk_edit_items(self, RTK_OVERLAY_CLIPS))[i] = still;
    }
}

static rtk_status show(rtk_world *world, const rtk_entity_state *entity,
                       const rtk_weighted_clip *clips, uint32_t count, double weight) {
    for (uint32_t i = 0; i < count; i++) {
        rtk_asset_key key;
        RTK_TRY(rtk_check_clip(world, entity, clips[i].clip));
        RTK_TRY(rtk_hold(world, clips[i].clip, &key));
    }
    const rtk_overlay *old = rtk_overlay_of(world, entity->object.id);
    const rtk_overlay *self =
        old ? old : rtk_create(world, &rtk_overlay_kind, NULL, entity->object.id);
    if (!self)
        return world->error.status;
    rtk_status status = rtk_reserve_items(self, RTK_OVERLAY_CLIPS, count);
    if (status == RTK_OK)
        fill(world, self, clips, count, rtk_min(weight, 1));
    else if (!old)
        rtk_remove(self);
    return status;
}

rtk_status rtk_overlay_set(rtk_world *world, const rtk_entity_state *entity,
                           const rtk_weighted_clip *clips, uint32_t count, double weight) {
    const rtk_overlay *old = rtk_overlay_of(world, entity->object.id);
    if (count && weight > 0)
        RTK_TRY(show(world, entity, clips, count, weight));
    else if (old)
        rtk_remove(old);
    rtk_move_sockets_of(world, entity);
    return RTK_OK;
}
