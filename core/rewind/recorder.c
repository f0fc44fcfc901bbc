#include "rewind/recorder.h"

#include "base/scalar.h"
#include "rewind/frame_log.h"
#include "rewind/inclusion.h"
#include "rewind/markers.h"
#include "world/events.h"
#include "world/property.h"

RTK_STATE_BEGIN
typedef struct recorder_state {
    rtk_object object;
    rtk_recorder_def def;
} recorder_state;
RTK_STATE_END

static rtk_recording *recording_of(const void *object) {
    return *(rtk_recording **)rtk_derived(object);
}

rtk_recording *rtk_require_recording(rtk_world *world, rtk_recorder recorder) {
    const recorder_state *self = rtk_require(world, recorder.id, &rtk_recorder_kind);
    return self ? recording_of(self) : NULL;
}

/* ---- Properties ---- */

/* To callbacks that the check replays, a recorder looks as it did: recording, up to now. */
static int64_t as_seen(const rtk_recording *self, int64_t tick) {
    const rtk_world *world = self->timeline->world;
    int64_t now = world->root->tick - world->in_tick;
    bool is_replay = self->timeline->is_suspended && tick > now;
    return is_replay || !self->history.segments.count ? now : tick;
}

static rtk_value get_first_tick(rtk_world *world, const void *object) {
    (void)world;
    return rtk_integer_value(as_seen(recording_of(object), recording_of(object)->history.first));
}

static rtk_value get_last_tick(rtk_world *world, const void *object) {
    (void)world;
    return rtk_integer_value(as_seen(recording_of(object), recording_of(object)->history.last));
}

static rtk_value get_bytes(rtk_world *world, const void *object) {
    (void)world;
    const rtk_recording *self = recording_of(object);
    return rtk_integer_value((int64_t)(rtk_history_bytes(&self->history) + self->idle.bytes));
}

static const char *const status_names[] = {"recording", "rewinding", "playing", NULL};

static rtk_value get_status(rtk_world *world, const void *object) {
    (void)world;
    const rtk_recording *self = recording_of(object);
    return rtk_text_value(
        status_names[self->timeline->is_suspended ? RTK_RECORDING : self->status]);
}

static rtk_value get_speed(rtk_world *world, const void *object) {
    (void)world;
    return rtk_number_value(recording_of(object)->speed);
}

static rtk_status set_speed(rtk_world *world, const void *object, rtk_value value) {
    (void)world;
    if (!recording_of(object)->timeline->is_suspended)
        recording_of(object)->speed = value.number;
    return RTK_OK;
}

static const rtk_field recorder_options[] = {
    RTK_NAME_OPTION(rtk_recorder_def),
    RTK_DOUBLE(rtk_recorder_def, seconds, "How far back history goes, in unscaled seconds.",
               .initial = {INFINITY}, RTK_RANGE(0, INFINITY), .flags = RTK_ENDLESS | RTK_POSITIVE),
    RTK_INT64(rtk_recorder_def, max_bytes, "The most that `bytes` may be. The oldest ticks go.",
              .initial = {1 << 30}, RTK_AT_LEAST(256)),
};

static const rtk_field recorder_fields[] = {
    RTK_GETTER(RTK_FIELD_INT64, "first_tick", get_first_tick, "The oldest tick in history."),
    RTK_GETTER(RTK_FIELD_INT64, "last_tick", get_last_tick, "The newest tick in history."),
    RTK_GETTER(RTK_FIELD_INT64, "bytes", get_bytes,
               "The memory that history takes, beyond one copy of the present."),
    RTK_GETTER(RTK_FIELD_ENUM, "status", get_status, "What it is doing.", .choices = status_names),
    RTK_GETTER(RTK_FIELD_DOUBLE, "speed", get_speed, "Of its rewind or play. 0 holds.",
               .set = set_speed, RTK_AT_LEAST(0)),
};

static const rtk_field marker_fields[] = {
    RTK_STATE_TEXT(rtk_stored_marker, name),
    RTK_STATE(rtk_stored_marker, tick),
};

static void apply_limits(rtk_world *world, void *object, const rtk_field *field);

const rtk_kind rtk_recorder_kind = {
    .name = "recorder",
    .help = "Keeps the world's past, and brings it back.",
    .flags = RTK_KIND_UNRECORDED,
    .size = sizeof(recorder_state),
    .def = &(const rtk_struct){RTK_STRUCT("recorder", rtk_recorder_def, recorder_options)},
    .def_offset = offsetof(recorder_state, def),
    .fields = &(const rtk_struct){RTK_STRUCT("recorder", recorder_state, recorder_fields)},
    .lists = {[RTK_MARKERS] = RTK_LIST("markers", rtk_stored_marker, marker_fields)},
    .events =
        (const rtk_event_type[]){{"finished", "", "A rewind or a play has reached its end."}, {0}},
    .derived_size = sizeof(void *),
    .changed = apply_limits,
};

/* ---- Life ---- */

rtk_recorder_def rtk_recorder_default(void) {
    rtk_recorder_def def;
    rtk_struct_defaults(rtk_recorder_kind.def, &def);
    return def;
}

void rtk_recording_free(rtk_recording *self) {
    const rtk_allocator *allocator = &self->timeline->world->allocator;
    rtk_tracker_close(&self->present);
    rtk_blocks_trim(&self->present_blocks, 0);
    rtk_nearest_frames_clear(&self->nearest);
    rtk_cursor_close(&self->reader);
    rtk_history_close(&self->history);
    rtk_map_free(allocator, &self->coverage.listed);
    rtk_map_free(allocator, &self->marked_ticks);
    rtk_roster_free(&self->roster, allocator);
    rtk_array_free(allocator, &self->frames);
    rtk_free(allocator, self);
}

/* The scope borrows the coverage's map, which moves as it grows. */
static void update_scope(rtk_recording *self) {
    self->scope = self->coverage;
    self->scope.overrides_immunity = true;
    self->scope.living = &self->roster.living;
}

static rtk_status start(rtk_recording *self, const rtk_selection *selection) {
    rtk_timeline *timeline = self->timeline;
    rtk_world *world = timeline->world;
    const rtk_coverage *scope = selection->only ? &self->scope : NULL;
    rtk_history_open(&self->history, world, &timeline->trackers, scope);
    rtk_tracker_open(&self->reader.tracker, world, &timeline->trackers, &self->history.blocks,
                     scope);
    RTK_TRY_AT(rtk_coverage_select(world, &self->coverage, selection), &world->error, "recorder: ");
    update_scope(self);
    for (size_t i = 0; i < self->coverage.listed.capacity; i++) {
        rtk_id listed = self->coverage.listed.entries[i].key;
        if (listed && !rtk_roster_note(&self->roster, world, &self->coverage, listed))
            return rtk_out_of_memory(&world->error);
    }
    /* Halfway through a frame there is no state to go back to: it starts with the next record. */
    if (world->in_frame)
        return RTK_OK;
    rtk_interest covered = rtk_interest_in(&self->coverage);
    RTK_TRY(rtk_gather_only(world, &covered));
    return rtk_history_begin(&self->history, world->root->tick);
}

rtk_status rtk_recorder_create(rtk_world *world, const rtk_recorder_def *def,
                               const rtk_selection *selection, rtk_recorder *out) {
    rtk_recorder_def chosen = def ? *def : rtk_recorder_default();
    rtk_timeline *timeline = rtk_timeline_of(world);
    rtk_recording *self = timeline ? rtk_allocate(&world->allocator, 1, sizeof *self) : NULL;
    if (!self)
        return rtk_out_of_memory(&world->error);
    *self = (rtk_recording){.timeline = timeline, .speed = 1};
    self->present_blocks.allocator = &world->allocator;
    const recorder_state *object = NULL;
    if (start(self, selection ? selection : &(rtk_selection){0}) == RTK_OK)
        object = rtk_create(world, &rtk_recorder_kind, &chosen, 0);
    if (!object) {
        rtk_recording_free(self);
        return world->error.status;
    }
    self->id = object->object.id;
    *(rtk_recording **)rtk_derived(object) = self;
    rtk_recording **link = &timeline->recordings;
    while (*link)
        link = &(*link)->next;
    *link = self;
    if (out)
        out->id = self->id;
    return RTK_OK;
}

/* ---- What it covers ---- */

static rtk_status cover(rtk_world *world, rtk_recorder recorder, rtk_id object, bool covered) {
    rtk_recording *self = rtk_require_recording(world, recorder);
    if (!self || self->timeline->is_suspended)
        return self ? RTK_OK : world->error.status;
    RTK_TRY_AT(rtk_coverage_list(world, &self->coverage, object, covered), &world->error,
               "%s: %s: ", rtk_label_of(rtk_lookup_any(world, self->id)).text,
               covered ? "add" : "remove");
    bool is_noted = rtk_roster_note(&self->roster, world, &self->coverage, object);
    rtk_roster_prune(&self->roster, &self->coverage, self->timeline->trackers);
    update_scope(self);
    return is_noted ? RTK_OK : rtk_out_of_memory(&world->error);
}

rtk_status rtk_recorder_add(rtk_world *world, rtk_recorder recorder, rtk_id object) {
    return cover(world, recorder, object, true);
}

rtk_status rtk_recorder_remove(rtk_world *world, rtk_recorder recorder, rtk_id object) {
    return cover(world, recorder, object, false);
}

rtk_status rtk_recorder_include(rtk_world *world, rtk_recorder recorder, const rtk_include_def *def,
                                rtk_id *out) {
    if (!rtk_require_recording(world, recorder))
        return world->error.status;
    RTK_TRY(rtk_inclusion_create(world, recorder.id, def, out));
    return rtk_settle(world);
}

/* ---- Recording ---- */

static int64_t ticks_in(const rtk_world *world, double seconds) {
    double ticks = (seconds + RTK_TIME_TOLERANCE) * world->root->def.tick_rate;
    return (int64_t)floor(rtk_min(ticks + 0.5, 0x1p61));
}

/* What a rewind is heading for, or has been asked for, must still be there. */
static int64_t earliest_needed(const rtk_recording *self) {
    int64_t earliest = self->status == RTK_RECORDING ? INT64_MAX : self->history.first;
    for (size_t i = 0; i < self->timeline->requests.count; i++) {
        const rtk_request *request = &self->timeline->requests.items[i];
        if (request->recorder == self->id && request->move == RTK_MOVE_SEEK &&
            request->to < earliest)
            earliest = request->to;
    }
    return earliest;
}

/* A target with 32 bits cannot count as far as the option can. */
static size_t most_bytes_of(const recorder_state *object) {
    uint64_t bytes = (uint64_t)object->def.max_bytes;
    return bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

static rtk_history_limits limits_of(const rtk_recording *self, const recorder_state *object) {
    return (rtk_history_limits){ticks_in(self->timeline->world, object->def.seconds),
                                most_bytes_of(object), earliest_needed(self)};
}

/* A paused world has no next tick that would apply them. */
static void apply_limits(rtk_world *world, void *object, const rtk_field *field) {
    (void)field;
    rtk_recording *self = recording_of(object);
    if (self->status != RTK_RECORDING || self->timeline->is_suspended || world->callback_depth)
        return;
    rtk_defer(world, rtk_history_limit(&self->history, limits_of(self, object)));
    rtk_keep_markers(object, self->history.first, INT64_MAX);
}

rtk_status rtk_recording_begin_frame(rtk_recording *self, const rtk_frame *frame) {
    rtk_idle_frames_begin(&self->idle, self->timeline->world, frame, &self->frames);
    return rtk_log_frame(self->timeline->world, frame, &self->frames);
}

/* A pause gets a small share of `max_bytes`, so that it can push little out of history. */
void rtk_recording_end_frame(rtk_recording *self) {
    enum { SHARES = 16 };
    const rtk_world *world = self->timeline->world;
    const recorder_state *object =
        self->idle.is_idle ? rtk_lookup(world, self->id, &rtk_recorder_kind) : NULL;
    if (!object)
        return;
    size_t most = most_bytes_of(object), kept = self->history.kept_bytes;
    size_t left = kept < most ? most - kept : 0;
    size_t room = left < most / SHARES ? left : most / SHARES;
    rtk_idle_frames_end(&self->idle, world, &self->frames, room);
    if (self->idle.bytes <= left) {
        self->history.most_bytes = most - self->idle.bytes;
        rtk_blocks_trim(&self->history.blocks, left - self->idle.bytes);
    }
}

void rtk_recording_clear_frames(rtk_recording *self) {
    self->frames.count = 0;
    self->idle = (rtk_idle_frames){0};
}

rtk_status rtk_recording_discard_future(rtk_recording *self) {
    rtk_world *world = self->timeline->world;
    int64_t now = world->root->tick;
    const void *object = rtk_lookup_any(world, self->id);
    if (object)
        rtk_keep_markers(object, INT64_MIN, now);
    if (rtk_history_has(&self->history, now))
        return rtk_history_cut(&self->history, now);
    rtk_gather_everything(world);
    return rtk_history_begin(&self->history, now);
}

/* Its copy of an old state would take room from history. */
static void release_reader(rtk_recording *self) {
    rtk_table_clear(&self->history.blocks, &self->reader.earlier);
    rtk_tracker_reset(&self->reader.tracker);
    self->reader.branch = 0;
}

rtk_status rtk_recording_restart(rtk_recording *self) {
    const rtk_world *world = self->timeline->world;
    const void *object = rtk_lookup_any(world, self->id);
    if (object)
        rtk_keep_markers(object, INT64_MAX, INT64_MIN);
    release_reader(self);
    rtk_recording_clear_frames(self);
    return rtk_history_begin(&self->history, world->root->tick);
}

rtk_status rtk_recording_add_tick(rtk_recording *self, bool ends_frame) {
    rtk_world *world = self->timeline->world;
    const recorder_state *object = rtk_lookup(world, self->id, &rtk_recorder_kind);
    if (!object)
        return RTK_OK;
    if (!ends_frame)
        rtk_defer(world, rtk_log_unfinished(world, &self->frames));
    if (self->status == RTK_RECORDING && self->reader.branch)
        release_reader(self);
    rtk_history_limits limits = limits_of(self, object);
    rtk_status status = self->history.segments.count
                            ? rtk_history_append(&self->history, &self->frames, limits)
                            : rtk_history_begin(&self->history, world->root->tick);
    rtk_recording_clear_frames(self);
    rtk_keep_markers(object, self->history.first, INT64_MAX);
    return status;
}

rtk_status rtk_recording_find(const rtk_recording *self, rtk_point point, int64_t *out) {
    rtk_world *world = self->timeline->world;
    switch (point.type) {
    case RTK_POINT_DEFAULT:
        *out = RTK_NO_TICK;
        return RTK_OK;
    case RTK_POINT_TICK:
        *out = point.tick == RTK_NO_TICK ? point.tick + 1 : point.tick;
        return RTK_OK;
    case RTK_POINT_AGO:
        if (!(point.ago >= 0))
            return rtk_refuse(world, RTK_INVALID, "ago: must be at least 0, not %g", point.ago);
        *out = world->root->tick - ticks_in(world, point.ago);
        return RTK_OK;
    case RTK_POINT_MARKER:
        return rtk_find_marker(world, rtk_lookup_any(world, self->id), point.marker, out);
    }
    return rtk_refuse(world, RTK_INVALID, "a point is a marker, a tick or a time ago");
}
