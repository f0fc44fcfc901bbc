#include "rewind/check.h"

#include "rewind/frame_log.h"
#include "rewind/history.h"
#include "rewind/inclusion.h"
#include "rewind/restore.h"
#include "rewind/timeline.h"
#include "world/call_trace.h"
#include "world/events.h"

#include <retake/divergence.h>

/* Each stretch is replayed whole, then in short runs that overlap: three times the work in all. */
enum { SEEK_SPACING = 7, SHORT_REPLAY = 2 * SEEK_SPACING };

/* One for each state in history. */
typedef struct checkpoint {
    uint64_t hash;
    int64_t tick;
    bool starts_stretch; /* No frame leads to it from the one before. */
    size_t frame_at;     /* Otherwise, where that frame is in the log. */
    size_t call_count;   /* How many calls had been traced by then. */
} checkpoint;

struct rtk_check {
    rtk_world *world;
    rtk_timeline *timeline;
    rtk_history history;
    RTK_ARRAY(checkpoint) checkpoints;
    rtk_buffer log;
    rtk_log_reader reader;
    rtk_call_trace trace;
    uint64_t revision; /* The store's, at the last checkpoint. */
    size_t frame_at;
    bool is_in_frame;
    rtk_error failure; /* Of the check itself, which stops it. */
};

/* ---- The first run ---- */

static rtk_status add_checkpoint(rtk_check *self, bool starts_stretch) {
    rtk_world *world = self->world;
    checkpoint added = {0, world->root->tick, starts_stretch, self->frame_at,
                        self->trace.calls.count};
    RTK_TRY(rtk_world_hash(world, NULL, &added.hash));
    RTK_TRY(self->checkpoints.count
                ? rtk_history_append(&self->history, &(rtk_buffer){0}, RTK_NO_HISTORY_LIMITS)
                : rtk_history_begin(&self->history, 0));
    self->revision = world->store.revision;
    return rtk_array_push(&world->allocator, &self->checkpoints, added)
               ? RTK_OK
               : rtk_out_of_memory(&world->error);
}

static bool went_well(rtk_check *self, rtk_status status) {
    if (status != RTK_OK)
        self->failure = self->world->error;
    return status == RTK_OK;
}

void rtk_check_frame_begins(rtk_check *self, const rtk_frame *frame) {
    rtk_world *world = self->world;
    if (world->driver || self->failure.status != RTK_OK)
        return;
    rtk_gather_everything(world);
    if (world->store.revision != self->revision && !went_well(self, add_checkpoint(self, true)))
        return;
    self->frame_at = self->log.count;
    self->is_in_frame = went_well(self, rtk_log_frame(world, frame, &self->log));
    self->trace.hashed = 0;
    world->store.trace = self->is_in_frame ? &self->trace : NULL;
}

void rtk_check_frame_done(rtk_check *self) {
    if (!self->is_in_frame)
        return;
    self->is_in_frame = false;
    self->world->store.trace = NULL;
    rtk_gather_everything(self->world);
    went_well(self, add_checkpoint(self, false));
}

rtk_status rtk_rewind_check_start(rtk_world *world) {
    rtk_timeline *timeline = rtk_timeline_of(world);
    if (!timeline || timeline->check)
        return timeline ? RTK_OK : world->error.status;
    rtk_check *self = rtk_allocate(&world->allocator, 1, sizeof *self);
    if (!self)
        return rtk_out_of_memory(&world->error);
    *self = (rtk_check){
        .world = world, .timeline = timeline, .reader.world = world, .trace.world = world};
    rtk_history_open(&self->history, world, &timeline->trackers, NULL);
    timeline->check = self;
    return RTK_OK;
}

void rtk_check_free(rtk_check *self) {
    if (!self)
        return;
    const rtk_allocator *allocator = &self->world->allocator;
    self->timeline->check = NULL;
    rtk_history_close(&self->history);
    rtk_log_reader_free(&self->reader);
    rtk_array_free(allocator, &self->checkpoints);
    rtk_array_free(allocator, &self->log);
    rtk_array_free(allocator, &self->trace.calls);
    rtk_free(allocator, self);
}

/* ---- The replays ---- */

static rtk_status go_to(rtk_check *self, size_t index) {
    static const rtk_coverage everything = {.overrides_immunity = true};
    RTK_TRY(rtk_history_seek(&self->history, &self->history.head, (int64_t)index, false));
    RTK_TRY(rtk_restore_world(&self->history.head.tracker, &(rtk_restore){&everything}));
    return rtk_take_deferred(self->world);
}

static rtk_status compare(rtk_check *self, size_t index, rtk_rewind_report *report) {
    rtk_world *world = self->world;
    uint64_t hash;
    RTK_TRY(rtk_world_hash(world, NULL, &hash));
    if (hash == self->checkpoints.items[index].hash)
        return RTK_OK;
    report->tick = self->checkpoints.items[index].tick;
    rtk_state_image *replayed = NULL;
    RTK_TRY(rtk_state_image_create(world, NULL, &replayed));
    rtk_status status = go_to(self, index);
    if (status == RTK_OK)
        status = rtk_state_image_compare(world, NULL, replayed, &report->difference);
    rtk_state_image_destroy(replayed);
    /* A restore that is itself at fault can leave two equal images, though the hashes differ. */
    report->difference.found = true;
    return status;
}

static void replay_frame(rtk_check *self, size_t index, rtk_rewind_report *report) {
    self->trace.report = report;
    self->trace.next = self->checkpoints.items[index - 1].call_count;
    self->trace.end = self->checkpoints.items[index].call_count;
    self->world->store.trace = &self->trace;
    /* The first run may have failed here too: it matters only if the states differ. */
    report->failure.status = RTK_OK;
    if (rtk_world_replay(self->world, &self->reader.frame) != RTK_OK)
        report->failure = self->world->error;
    self->world->store.trace = NULL;
}

static rtk_status replay(rtk_check *self, size_t from, size_t to, rtk_rewind_report *report) {
    report->seeks++;
    report->from_tick = self->checkpoints.items[from].tick;
    report->failure.status = RTK_OK;
    RTK_TRY(go_to(self, from));
    RTK_TRY(compare(self, from, report));
    for (size_t index = from + 1; index <= to && !report->difference.found; index++) {
        const uint8_t *in = self->log.items + self->checkpoints.items[index].frame_at;
        RTK_TRY(rtk_read_frame(&self->reader, &in));
        replay_frame(self, index, report);
        RTK_TRY(compare(self, index, report));
        if (!report->difference.found) {
            report->caller[0] = '\0';
            report->callback = NULL;
        }
    }
    return RTK_OK;
}

static rtk_status replay_stretch(rtk_check *self, size_t first, size_t last,
                                 rtk_rewind_report *report) {
    report->frames += (int64_t)(last - first);
    RTK_TRY(replay(self, first, last, report));
    for (size_t from = first + SEEK_SPACING; from < last && !report->difference.found;
         from += SEEK_SPACING)
        RTK_TRY(
            replay(self, from, from + SHORT_REPLAY < last ? from + SHORT_REPLAY : last, report));
    return RTK_OK;
}

static rtk_status replay_all(rtk_check *self, rtk_rewind_report *report) {
    size_t first = 0;
    for (size_t index = 1; index < self->checkpoints.count && !report->difference.found; index++) {
        if (!self->checkpoints.items[index].starts_stretch)
            continue;
        if (index - 1 > first)
            RTK_TRY(replay_stretch(self, first, index - 1, report));
        first = index;
    }
    return RTK_OK;
}

/* No restore takes away the recorders and inclusions that replayed callbacks make. */
static void remove_newer(rtk_world *world, uint64_t serial) {
    for (size_t i = 0; i < world->store.pools.count; i++) {
        RTK_EACH (rtk_object, object, world, world->store.pools.items[i]->kind) {
            if (rtk_is_newer(object, serial))
                rtk_remove(object);
        }
    }
}

static rtk_status replay_and_return(rtk_check *self, rtk_rewind_report *report) {
    rtk_world *world = self->world;
    rtk_gather_everything(world);
    RTK_TRY(add_checkpoint(self, true));
    size_t action_count = world->input.count;
    rtk_live_action *actions = rtk_allocate(&world->allocator, action_count, sizeof *actions);
    if (!actions)
        return rtk_out_of_memory(&world->error);
    for (size_t i = 0; i < action_count; i++)
        actions[i] = world->input.items[i];
    bool paused = world->paused;
    uint64_t serial = world->store.serial;

    self->timeline->is_suspended = true;
    rtk_timeline_update_driver(self->timeline);
    bool replayed = went_well(self, replay_all(self, report));
    rtk_status status = go_to(self, self->checkpoints.count - 1);
    remove_newer(world, serial);
    self->timeline->is_suspended = false;
    rtk_timeline_update_driver(self->timeline);

    world->paused = paused;
    world->input.count = action_count;
    for (size_t i = 0; i < action_count; i++)
        world->input.items[i] = actions[i];
    rtk_free(&world->allocator, actions);
    return replayed ? status : RTK_OK;
}

rtk_status rtk_rewind_check_finish(rtk_world *world, rtk_rewind_report *out) {
    *out = (rtk_rewind_report){0};
    const rtk_timeline *timeline = rtk_timeline_of(world);
    if (!timeline)
        return world->error.status;
    rtk_check *self = timeline->check;
    if (!self || rtk_is_busy(world))
        return rtk_refuse(world, RTK_BUSY, "no check was started, or this is inside a callback");
    if (self->failure.status == RTK_OK)
        went_well(self, replay_and_return(self, out));
    world->error = self->failure;
    rtk_defer(world, self->failure.status);
    rtk_check_free(self);
    return rtk_settle(world);
}
