#include "rewind/timeline.h"

#include "rewind/check.h"
#include "rewind/inclusion.h"
#include "rewind/playhead.h"
#include "world/events.h"

#define EACH_RECORDING(name, timeline)                                                             \
    for (rtk_recording * (name) = (timeline)->recordings; (name); (name) = (name)->next)

static bool is_recording(const rtk_timeline *self) {
    return self->recordings && !self->has_clock && !self->is_suspended;
}

/* ---- Driving ---- */

static const rtk_timeline *timeline_of_driver(const rtk_driver *driver) {
    return (const rtk_timeline *)((const char *)driver - offsetof(rtk_timeline, driver));
}

static const rtk_recording *holder_of(const rtk_timeline *self, const void *object) {
    EACH_RECORDING(each, self) {
        if (each->status != RTK_RECORDING && rtk_playhead_holds(each, object))
            return each;
    }
    return NULL;
}

static bool holds_clock(rtk_driver *driver) {
    return timeline_of_driver(driver)->has_clock != NULL;
}

static bool runs(const rtk_driver *driver, const void *object) {
    return !holder_of(timeline_of_driver(driver), object);
}

static bool between(const rtk_driver *driver, const void *object, rtk_between *out) {
    const rtk_recording *holder = holder_of(timeline_of_driver(driver), object);
    if (holder)
        rtk_playhead_between(holder, object, out);
    return holder != NULL;
}

static bool between_frames(const rtk_driver *driver, const void *object, rtk_between_frames *out) {
    const rtk_recording *holder = holder_of(timeline_of_driver(driver), object);
    return holder && rtk_playhead_between_frames(holder, object, out);
}

void rtk_timeline_update_driver(rtk_timeline *self) {
    self->has_clock = NULL;
    self->world->driver = NULL;
    EACH_RECORDING(each, self) {
        if (each->status == RTK_RECORDING || self->is_suspended)
            continue;
        self->world->driver = &self->driver;
        if (!each->coverage.is_partial)
            self->has_clock = each;
    }
}

/* ---- Watching ---- */

static void frame_begins(rtk_observer *observer, const rtk_frame *frame) {
    rtk_timeline *self = (rtk_timeline *)observer;
    if (self->is_suspended)
        return;
    if (self->check)
        rtk_check_frame_begins(self->check, frame);
    EACH_RECORDING(each, self) {
        if (is_recording(self))
            rtk_defer(self->world, rtk_recording_begin_frame(each, frame));
        if (each->status != RTK_RECORDING)
            rtk_defer(self->world, rtk_playhead_advance(each, frame));
    }
}

static void tick_begins(rtk_observer *observer) {
    rtk_timeline *self = (rtk_timeline *)observer;
    if (!is_recording(self))
        return;
    EACH_RECORDING(each, self)
    rtk_defer(self->world, rtk_recording_discard_future(each));
}

static bool is_recorded(const void *context, const rtk_object *object) {
    const rtk_timeline *self = context;
    EACH_RECORDING(each, self) {
        if (rtk_restores(&each->coverage, object))
            return true;
    }
    return false;
}

static void tick_done(rtk_observer *observer, bool ends_frame) {
    rtk_timeline *self = (rtk_timeline *)observer;
    if (!is_recording(self))
        return;
    rtk_gather_with_inclusions(self->world, &(rtk_interest){is_recorded, self});
    EACH_RECORDING(each, self)
    rtk_defer(self->world, rtk_recording_add_tick(each, ends_frame));
}

static void frame_done(rtk_observer *observer) {
    rtk_timeline *self = (rtk_timeline *)observer;
    if (self->is_suspended)
        return;
    if (self->check)
        rtk_check_frame_done(self->check);
    EACH_RECORDING(each, self) {
        rtk_recording_end_frame(each);
        if (each->status != RTK_RECORDING)
            rtk_defer(self->world, rtk_playhead_end_frame(each));
    }
}

static void close_destroyed(rtk_timeline *self) {
    if (!self->has_destroyed)
        return;
    self->has_destroyed = false;
    for (rtk_recording **link = &self->recordings; *link;) {
        rtk_recording *each = *link;
        if (rtk_alive(self->world, each->id)) {
            link = &each->next;
            continue;
        }
        rtk_defer(self->world, rtk_playhead_resume(each));
        rtk_remove_inclusions(self->world, each->id);
        *link = each->next;
        rtk_recording_free(each);
    }
}

/* Requests that these make in turn wait for the next time, so that none can go on for ever. */
static void settled(rtk_observer *observer) {
    rtk_timeline *self = (rtk_timeline *)observer;
    close_destroyed(self);
    size_t count = self->requests.count;
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        rtk_defer(self->world, rtk_playhead_obey(self->world, self->requests.items[i]));
    self->requests.count -= count;
    memmove(self->requests.items, self->requests.items + count,
            self->requests.count * sizeof(rtk_request));
}

static void removed(rtk_observer *observer, const void *object) {
    rtk_timeline *self = (rtk_timeline *)observer;
    rtk_id id = ((const rtk_object *)object)->id;
    if (rtk_kind_of(object) == &rtk_recorder_kind)
        self->has_destroyed = true;
    /* No tracker has a copy of a recorder or a snapshot. */
    bool is_copied = !(rtk_kind_of(object)->flags & RTK_KIND_UNRECORDED);
    for (rtk_tracker *each = self->trackers; each && is_copied; each = each->next)
        rtk_tracker_note_removal(each, id);
    EACH_RECORDING(each, self)
    rtk_roster_note_removal(&each->roster, self->world, id);
}

/* A host's `record` may itself ask for the hash. */
static rtk_status gather(rtk_observer *observer) {
    rtk_timeline *self = (rtk_timeline *)observer;
    if (self->is_gathering)
        return RTK_OK;
    self->is_gathering = true;
    rtk_status status = rtk_gather_host_state(self->world);
    self->is_gathering = false;
    return status;
}

static void restored(rtk_observer *observer) {
    rtk_timeline *self = (rtk_timeline *)observer;
    EACH_RECORDING(each, self) {
        if (!rtk_roster_find_revived(&each->roster, self->world, &each->coverage))
            rtk_defer(self->world, rtk_out_of_memory(&self->world->error));
    }
}

static bool keeps_epochs(const rtk_observer *observer, uint64_t first, uint64_t last) {
    for (const rtk_tracker *each = ((const rtk_timeline *)observer)->trackers; each;
         each = each->next) {
        if (first <= each->newest.epoch && last >= each->oldest.epoch)
            return true;
    }
    return false;
}

static void origin_shifted(rtk_observer *observer) {
    rtk_timeline *self = (rtk_timeline *)observer;
    EACH_RECORDING(each, self) {
        if (each->status != RTK_RECORDING)
            rtk_defer(self->world, rtk_playhead_follow_origin(each));
    }
}

/* ---- Life ---- */

static void destroy(rtk_world *world, void *context) {
    rtk_timeline *self = context;
    while (self->recordings) {
        rtk_recording *first = self->recordings;
        self->recordings = first->next;
        rtk_recording_free(first);
    }
    rtk_check_free(self->check);
    rtk_array_free(&world->allocator, &self->requests);
}

static const rtk_system rewind_system = {.context_size = sizeof(rtk_timeline), .destroy = destroy};

rtk_timeline *rtk_timeline_of(rtk_world *world) {
    rtk_timeline *self = rtk_system_context(world, &rewind_system);
    if (self && !self->world) {
        self->world = world;
        self->driver = (rtk_driver){.tick = holds_clock,
                                    .runs = runs,
                                    .between = between,
                                    .between_frames = between_frames};
        self->observer = (rtk_observer){.frame_begins = frame_begins,
                                        .tick_begins = tick_begins,
                                        .tick_done = tick_done,
                                        .frame_done = frame_done,
                                        .settled = settled,
                                        .removed = removed,
                                        .gather = gather,
                                        .restored = restored,
                                        .keeps_epochs = keeps_epochs,
                                        .origin_shifted = origin_shifted};
        rtk_observe(world, &self->observer);
    }
    return self;
}

rtk_status rtk_world_include(rtk_world *world, const rtk_include_def *def, rtk_id *out) {
    if (!rtk_timeline_of(world))
        return world->error.status;
    RTK_TRY(rtk_inclusion_create(world, 0, def, out));
    return rtk_settle(world);
}
