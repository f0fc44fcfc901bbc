#include "rewind/snapshot.h"

#include "rewind/inclusion.h"
#include "rewind/playhead.h"
#include "rewind/restore.h"
#include "world/events.h"

RTK_STATE_BEGIN
typedef struct snapshot_state {
    rtk_object object;
    int64_t tick;
} snapshot_state;
RTK_STATE_END

typedef struct saved {
    rtk_timeline *timeline;
    rtk_blocks blocks;
    rtk_tracker tracker;
} saved;

static void forget(rtk_world *world, const void *object) {
    (void)world;
    saved *self = rtk_derived(object);
    rtk_tracker_close(&self->tracker);
    rtk_blocks_trim(&self->blocks, 0);
}

static const rtk_field snapshot_fields[] = {
    RTK_INT64(snapshot_state, tick, "The world's, when it was last saved.", .flags = RTK_READ_ONLY),
};

const rtk_kind rtk_snapshot_kind = {
    .name = "snapshot",
    .help = "One state of the whole world, in memory.",
    .flags = RTK_KIND_UNRECORDED,
    .size = sizeof(snapshot_state),
    .fields = &(const rtk_struct){RTK_STRUCT("snapshot", snapshot_state, snapshot_fields)},
    .derived_size = sizeof(saved),
    .forget = forget,
};

static rtk_status check_idle(rtk_world *world) {
    if (rtk_is_busy(world))
        return rtk_refuse(world, RTK_BUSY,
                          "a snapshot cannot be saved or restored from inside a callback");
    return RTK_OK;
}

rtk_status rtk_snapshot_create(rtk_world *world, rtk_snapshot *out) {
    RTK_TRY(check_idle(world));
    rtk_timeline *timeline = rtk_timeline_of(world);
    const rtk_object *object = timeline ? rtk_create(world, &rtk_snapshot_kind, NULL, 0) : NULL;
    if (!object)
        return world->error.status;
    saved *self = rtk_derived(object);
    self->timeline = timeline;
    self->blocks.allocator = &world->allocator;
    rtk_tracker_open(&self->tracker, world, &timeline->trackers, &self->blocks, NULL);
    rtk_snapshot snapshot = {object->id};
    rtk_status status = rtk_snapshot_save(world, snapshot);
    if (status == RTK_OK)
        *out = snapshot;
    else if (rtk_alive(world, snapshot.id))
        rtk_remove(object);
    return status;
}

rtk_status rtk_snapshot_save(rtk_world *world, rtk_snapshot snapshot) {
    RTK_TRY(check_idle(world));
    const snapshot_state *object = rtk_require(world, snapshot.id, &rtk_snapshot_kind);
    if (!object)
        return world->error.status;
    saved *self = rtk_derived(object);
    rtk_gather_everything(world);
    if (!rtk_tracker_capture(&self->tracker, NULL))
        rtk_defer(world, rtk_out_of_memory(&world->error));
    self->tracker.oldest = rtk_age_of(world);
    ((snapshot_state *)rtk_edit(object))->tick = world->root->tick;
    return rtk_settle(world);
}

rtk_status rtk_snapshot_restore(rtk_world *world, rtk_snapshot snapshot) {
    RTK_TRY(check_idle(world));
    const void *object = rtk_require(world, snapshot.id, &rtk_snapshot_kind);
    if (!object)
        return world->error.status;
    saved *self = rtk_derived(object);
    if (self->timeline->has_clock)
        return rtk_refuse(world, RTK_BUSY,
                          "a snapshot cannot be restored while a recorder rewinds or plays");
    if (!self->tracker.slots.count)
        return rtk_refuse(world, RTK_INVALID, "the snapshot is empty: saving it ran out of memory");
    rtk_playhead_interrupt_others(self->timeline);
    if (!world->has_restored)
        world->owed_before_restore = world->frame_clock->owed;
    world->has_restored = true;
    world->has_stepped_none = false;
    rtk_defer(world, rtk_restore_world(&self->tracker,
                                       &(rtk_restore){&(rtk_coverage){.is_partial = false}}));
    return rtk_settle(world);
}
