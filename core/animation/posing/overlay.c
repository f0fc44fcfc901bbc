#include "animation/posing/overlay.h"

#include "animation/machine/context.h"
#include "animation/machine/windows.h"
#include "animation/posing/entity_pose.h"
#include "animation/posing/flips.h"
#include "animation/posing/previous.h"
#include "animation/posing/socket.h"

static const rtk_field overlay_fields[] = {
    RTK_DOUBLE(rtk_overlay, weight, "", .flags = RTK_HIDDEN),
};

static const rtk_field clip_fields[] = {
    RTK_STATE_ASSET_OF(rtk_overlay_clip, clip, "clip", RTK_REQUIRED),
    RTK_STATE(rtk_overlay_clip, time),
    RTK_STATE(rtk_overlay_clip, weight),
    RTK_STATE(rtk_overlay_clip, from),
    RTK_STATE(rtk_overlay_clip, length),
    RTK_STATE(rtk_overlay_clip, loops),
    RTK_STATE(rtk_overlay_clip, stride),
};

const rtk_struct rtk_overlay_clip_table = {RTK_STRUCT("clip", rtk_overlay_clip, clip_fields)};

const rtk_kind rtk_overlay_kind = {
    .name = "animation overlay",
    .owned_by = "entity",
    .system = &rtk_animation_system,
    .size = sizeof(rtk_overlay),
    .fields = &(const rtk_struct){RTK_STRUCT("animation overlay", rtk_overlay, overlay_fields)},
    .lists = {[RTK_OVERLAY_CLIPS] = {"clips", sizeof(rtk_overlay_clip), &rtk_overlay_clip_table}},
    .derived_size = sizeof(rtk_pose_cache),
    .forget = rtk_pose_cache_forget,
};

static void fill(const rtk_overlay *self, const rtk_overlay_clip *clips, uint32_t count,
                 double weight) {
    if (rtk_item_count(self, RTK_OVERLAY_CLIPS) != count)
        rtk_resize_items(self, RTK_OVERLAY_CLIPS, count);
    if (self->weight != weight)
        ((rtk_overlay *)rtk_edit(self))->weight = weight;
    rtk_write(self, rtk_items(self, RTK_OVERLAY_CLIPS), clips, count * sizeof *clips);
}

static rtk_status show(rtk_world *world, const rtk_entity_state *entity,
                       const rtk_overlay_clip *clips, uint32_t count, double weight) {
    for (uint32_t i = 0; i < count; i++)
        RTK_TRY(rtk_check_clip(world, entity, rtk_held(world, clips[i].clip)));
    const rtk_overlay *old = rtk_overlay_of(world, entity->object.id);
    const rtk_overlay *self =
        old ? old : rtk_create(world, &rtk_overlay_kind, NULL, entity->object.id);
    if (!self)
        return world->error.status;
    rtk_status status = rtk_reserve_items(self, RTK_OVERLAY_CLIPS, count);
    if (status == RTK_OK)
        fill(self, clips, count, rtk_min(weight, 1));
    else if (!old)
        rtk_remove(self);
    return status;
}

/* The heaviest clip's windows count once the overlay shows more than what is beneath it. */
static void show_windows(rtk_world *world, const rtk_entity_state *entity,
                         const rtk_overlay_clip *clips, uint32_t count, double weight) {
    const rtk_overlay_clip *heaviest = NULL;
    for (uint32_t i = 0; weight >= 0.5 && i < count; i++)
        heaviest = !heaviest || clips[i].weight > heaviest->weight ? &clips[i] : heaviest;
    rtk_show_sequence_windows(world, entity->object.id,
                              heaviest ? rtk_held(world, heaviest->clip) : NULL,
                              heaviest ? heaviest->time : 0);
}

static rtk_status follow_fades(rtk_world *world, const rtk_entity_state *entity, double change) {
    const rtk_windings *windings = rtk_watch_for_flips(world, entity);
    if (!windings)
        return RTK_OK;
    if (change != 0)
        rtk_write(windings, &windings->ease_end, &(float){change > 0 ? 1 : 0}, sizeof(float));
    return rtk_note_windings_of(world, entity);
}

rtk_status rtk_overlay_set(rtk_world *world, const rtk_entity_state *entity,
                           const rtk_overlay_clip *clips, uint32_t count, double weight) {
    const rtk_overlay *old = rtk_overlay_of(world, entity->object.id);
    if (count && weight > 0) {
        double change = rtk_min(weight, 1) - (old ? old->weight : 0);
        RTK_TRY(show(world, entity, clips, count, weight));
        rtk_expect_overlay(world, entity->object.id);
        RTK_TRY(follow_fades(world, entity, change));
    } else if (old) {
        rtk_remove(old);
        rtk_unwind_overlay(world, entity->object.id);
    }
    show_windows(world, entity, clips, count, weight);
    rtk_move_sockets_of(world, entity);
    return RTK_OK;
}
