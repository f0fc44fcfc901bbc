/* The sequencer as an object: its options, its properties and its life. */
#include "base/maths.h"
#include "base/scalar.h"
#include "sequence/cast.h"
#include "sequence/claim.h"
#include "sequence/waits.h"
#include "world/property.h"

static const rtk_sequence *sequence_of(const rtk_world *world, const rtk_sequencer_state *self) {
    return rtk_held(world, self->def.sequence_key);
}

rtk_pass rtk_pass_of(rtk_world *world, const rtk_sequencer_state *sequencer) {
    rtk_flicks previous = sequencer->status == RTK_SEQUENCER_STOPPED ? RTK_NOWHERE : sequencer->now;
    return (rtk_pass){world,
                      rtk_system_context(world, &rtk_sequence_system),
                      sequencer,
                      sequence_of(world, sequencer),
                      rtk_first_owned(world, sequencer->object.id, &rtk_cast_kind),
                      previous,
                      sequencer->now,
                      sequencer->wraps};
}

double rtk_sequencer_speed(const rtk_pass *pass) {
    const rtk_sequencer_state *self = pass->sequencer;
    if (self->status != RTK_SEQUENCER_PLAYING)
        return 0;
    return fabs(self->def.rate) * rtk_sequencer_direction(self) *
           rtk_clock_speed(pass->world, self->def.unscaled);
}

rtk_status rtk_blame(const rtk_pass *pass, const rtk_track_info *track, rtk_status status) {
    if (status != RTK_OK && track)
        rtk_error_prepend(&pass->world->error, "%s: ", track->label);
    if (status != RTK_OK)
        rtk_error_prepend(&pass->world->error, "%s: ", rtk_label_of(pass->sequencer).text);
    return status;
}

/* ---- Properties ---- */

static rtk_flicks time_of(const rtk_world *world, const rtk_sequencer_state *self) {
    bool is_waiting = self->status == RTK_SEQUENCER_STOPPED && !self->finished;
    return is_waiting ? rtk_sequencer_home(self, sequence_of(world, self)) : self->now;
}

static rtk_value get_time(rtk_world *world, const void *object) {
    return rtk_number_value(rtk_flicks_to_seconds(time_of(world, object)));
}

static rtk_status set_time(rtk_world *world, const void *object, rtk_value value) {
    return rtk_sequencer_jump(world, object, value.number);
}

static rtk_value get_frame(rtk_world *world, const void *object) {
    return rtk_integer_value(
        rtk_frame_at(time_of(world, object), sequence_of(world, object)->info.rate));
}

static rtk_status set_frame(rtk_world *world, const void *object, rtk_value value) {
    rtk_frame_rate rate = sequence_of(world, object)->info.rate;
    return rtk_sequencer_jump(world, object,
                              (double)value.integer * rate.denominator / rate.numerator);
}

static rtk_value get_subframe(rtk_world *world, const void *object) {
    rtk_frame_rate rate = sequence_of(world, object)->info.rate;
    rtk_flicks time = time_of(world, object);
    int64_t frame = rtk_frame_at(time, rate);
    rtk_flicks start = rtk_frame_start(frame, rate);
    return rtk_number_value((double)(time - start) /
                            (double)(rtk_frame_start(frame + 1, rate) - start));
}

static rtk_value get_duration(rtk_world *world, const void *object) {
    return rtk_number_value(sequence_of(world, object)->info.duration);
}

static rtk_value get_direction(rtk_world *world, const void *object) {
    (void)world;
    return rtk_integer_value(rtk_sequencer_direction(object));
}

static rtk_value get_waiting(rtk_world *world, const void *object) {
    (void)world;
    return rtk_bool_value(rtk_is_waiting(object));
}

static rtk_status check_options(const void *instance, rtk_error *error) {
    const rtk_sequencer_def *def = instance;
    if (def->repeats < 0 || def->repeats != floor(def->repeats))
        return rtk_fail(error, RTK_INVALID, "repeats must be a whole number from 0, not %g",
                        def->repeats);
    if (def->range_stop < def->range_start)
        return rtk_fail(error, RTK_INVALID, "its range stops (%g) before it starts (%g)",
                        def->range_stop, def->range_start);
    return RTK_OK;
}

/* An origin that is an entity moves by itself. */
static void shift_origin(rtk_world *world, void *instance, rtk_vec3 by) {
    rtk_sequencer_def *def = instance;
    if (!rtk_alive(world, def->origin.id))
        def->origin_position = rtk_vec3_add(def->origin_position, by);
}

static const rtk_field sequencer_options[] = {
    RTK_NAME_OPTION(rtk_sequencer_def),
    RTK_ASSET(rtk_sequencer_def, sequence, "sequence", "What it plays.",
              .flags = RTK_REQUIRED | RTK_READ_ONLY),
    RTK_DOUBLE(rtk_sequencer_def, rate, "Its speed; a negative one plays backwards.",
               .initial = {1}, RTK_RANGE(-1e9, 1e9)),
    RTK_DOUBLE(rtk_sequencer_def, repeats, "Extra passes; `math.huge` is endless.",
               .flags = RTK_ENDLESS),
    RTK_DOUBLE(rtk_sequencer_def, range_start, "Where the part that it plays begins, in seconds.",
               RTK_AT_LEAST(0)),
    RTK_DOUBLE(rtk_sequencer_def, range_stop, "Where that part ends.", .initial = {INFINITY},
               .flags = RTK_ENDLESS),
    RTK_OBJECT(rtk_sequencer_def, origin, "entity",
               "Transform tracks and spawnables are placed relative to this entity."),
    RTK_VEC3(rtk_sequencer_def, origin_position,
             "Moves the origin, within `origin` if it has one."),
    RTK_QUAT(rtk_sequencer_def, origin_rotation, "Turns the origin."),
    RTK_ENUM(rtk_sequencer_def, finish, rtk_finish_names,
             "What becomes of what it animated, for tracks that do not say.",
             .initial = {RTK_FINISH_RESTORE}),
    RTK_BOOL(rtk_sequencer_def, ping_pong, "Whether every other pass runs the other way."),
    RTK_BOOL(rtk_sequencer_def, frame_locked, "Whether it evaluates whole frames only."),
    RTK_BOOL(rtk_sequencer_def, unscaled, "Whether it ignores the world's `time_scale`."),
    RTK_BOOL(rtk_sequencer_def, use_origin_scale,
             "Whether the scale of the `origin` entity stretches and mirrors the scene."),
};

static const rtk_field origin_fields[] = {
    RTK_STATE_POINT(rtk_origin_place, position), RTK_STATE(rtk_origin_place, rotation),
    RTK_STATE(rtk_origin_place, scale),          RTK_STATE(rtk_origin_place, jumps),
    RTK_STATE(rtk_origin_place, shear),
};

static const rtk_struct origin_table = {RTK_STRUCT("origin", rtk_origin_place, origin_fields)};

static const rtk_field sequencer_fields[] = {
    RTK_GETTER(RTK_FIELD_DOUBLE, "time", get_time, "Seconds into the sequence. Setting it seeks.",
               .set = set_time),
    RTK_GETTER(RTK_FIELD_INT64, "frame", get_frame,
               "The whole frame, at the sequence's rate. Setting it seeks.", .set = set_frame),
    RTK_GETTER(RTK_FIELD_DOUBLE, "subframe", get_subframe, "How far into that frame, from 0 to 1."),
    RTK_GETTER(RTK_FIELD_DOUBLE, "duration", get_duration, "Of its sequence, in seconds."),
    RTK_GETTER(RTK_FIELD_INT, "direction", get_direction, "1 forwards, -1 backwards."),
    RTK_GETTER(RTK_FIELD_BOOL, "waiting", get_waiting,
               "Whether a section with `until_released` is keeping its time still."),
    RTK_ENUM(rtk_sequencer_state, status, rtk_sequencer_status_names, "What it is doing.",
             .flags = RTK_READ_ONLY),
    RTK_INT64(rtk_sequencer_state, lap, "Passes completed since it started.",
              .flags = RTK_READ_ONLY),
    RTK_STATE(rtk_sequencer_state, wraps),
    RTK_STATE_POINT(rtk_sequencer_state, shifted),
    RTK_PADDING(rtk_sequencer_state, unused_word),
    RTK_STATE_IN(rtk_sequencer_state, now, -1, 0x1p62),
    RTK_STATE_IN(rtk_sequencer_state, playhead, -1, 0x1p62),
    RTK_STATE_IN(rtk_sequencer_state, residue, -0x1p62, 0x1p62),
    RTK_STATE_IN(rtk_sequencer_state, stride, -0x1p62, 0x1p62),
    RTK_STATE_IN(rtk_sequencer_state, lag, -0x1p62, 0x1p62),
    RTK_STATE_IN(rtk_sequencer_state, wait_stride, 0, 0x1p62),
    RTK_STATE_STRUCT(rtk_sequencer_state, placed_origin, &origin_table),
    RTK_STATE_STRUCT(rtk_sequencer_state, shown_origin, &origin_table),
    RTK_STATE(rtk_sequencer_state, fresh),
    RTK_STATE(rtk_sequencer_state, returning),
    RTK_STATE(rtk_sequencer_state, finished),
    RTK_PADDING(rtk_sequencer_state, unused),
};

/* ---- Its life ---- */

static void note_restore(rtk_observer *observer) {
    ((rtk_sequence_context *)observer)->has_restored = true;
}

static void open_context(rtk_world *world, void *context) {
    rtk_sequence_context *self = context;
    self->observer.restored = note_restore;
    rtk_observe(world, &self->observer);
}

static void free_context(rtk_world *world, void *context) {
    rtk_sequence_context *self = context;
    rtk_array_free(&world->allocator, &self->gathered);
    rtk_array_free(&world->allocator, &self->left);
    rtk_array_free(&world->allocator, &self->marks);
    rtk_array_free(&world->allocator, &self->shares);
    rtk_array_free(&world->allocator, &self->writes);
    rtk_array_free(&world->allocator, &self->clips);
    rtk_array_free(&world->allocator, &self->clip_depths);
    rtk_array_free(&world->allocator, &self->clip_cues);
    rtk_array_free(&world->allocator, &self->calls);
    rtk_array_free(&world->allocator, &self->kept_places);
}

const rtk_system rtk_sequence_system = {
    .stages = {[RTK_STAGE_SEQUENCERS] = rtk_run_sequencers,
               [RTK_STAGE_ORIGINS] = rtk_follow_origins,
               [RTK_STAGE_FRAME_SEQUENCERS] = rtk_show_sequencers},
    .context_size = sizeof(rtk_sequence_context),
    .open = open_context,
    .destroy = free_context,
};

static void forget(rtk_world *world, const void *object) {
    rtk_sequencer_cache *cache = rtk_derived(object);
    rtk_array_free(&world->allocator, &cache->active);
    for (size_t i = 0; i < cache->root_paths.capacity; i++) {
        if (cache->root_paths.entries[i].key)
            rtk_free(&world->allocator, cache->root_paths.entries[i].pointer);
    }
    rtk_map_free(&world->allocator, &cache->root_paths);
}

static rtk_status check_saved(rtk_world *world, const void *object) {
    const rtk_sequence *sequence =
        rtk_held(world, ((const rtk_sequencer_state *)object)->def.sequence_key);
    const rtk_sequencer_state *self = object;
    RTK_EXPECT(world, rtk_first_owned(world, self->object.id, &rtk_cast_kind), "cast");
    RTK_EXPECT(world, self->now <= sequence->duration && self->playhead <= sequence->duration,
               "time");
    RTK_EXPECT(world,
               self->status == RTK_SEQUENCER_STOPPED || (self->now >= 0 && self->playhead >= 0),
               "time");
    RTK_EXPECT(world, self->lap >= 0, "lap");
    return rtk_check_saved_roles(world, object, rtk_part_of(object, 1 + RTK_SEQUENCER_SPAWNED));
}

/* The scene jumps to a new origin, which a count of jumps that does not match will tell. */
static void changed(rtk_world *world, void *object, const rtk_field *field) {
    rtk_sequencer_state *self = object;
    if (strcmp(field->name, "origin") == 0)
        self->placed_origin.jumps = rtk_find_origin(world, self, false).jumps - 1;
}

const rtk_kind rtk_sequencer_kind = {
    .name = "sequencer",
    .check = check_saved,
    .help = "Plays a sequence in a world.",
    .system = &rtk_sequence_system,
    .size = sizeof(rtk_sequencer_state),
    .def = &(const rtk_struct){RTK_STRUCT("sequencer", rtk_sequencer_def, sequencer_options),
                               .check = check_options, .shift = shift_origin},
    .def_offset = offsetof(rtk_sequencer_state, def),
    .fields = &(const rtk_struct){RTK_STRUCT("sequencer", rtk_sequencer_state, sequencer_fields)},
    .lists = {[RTK_SEQUENCER_SPAWNED] = {"spawned", sizeof(rtk_role), &rtk_role_table},
              [RTK_SEQUENCER_WAITS] = {"waits", sizeof(rtk_wait), &rtk_wait_table}},
    .events =
        (const rtk_event_type[]){
            {"event", "name: string, payload: any", "It has passed an event."},
            {"clip_event", "name: string, payload: any, target: retake.Entity?",
             "It has passed an event of an animation section's clip."},
            {"looped", "lap: integer", "A pass has ended, and another begins."},
            {"waiting", "section: string?", "It has begun to wait until it is released."},
            {"finished", "", "It has reached its end, or was skipped."},
            {"lost", "target: string", "An object that a track needs has been destroyed."},
            {0}},
    .derived_size = sizeof(rtk_sequencer_cache),
    .claimant = &rtk_sequencer_claimant,
    .changed = changed,
    .forget = forget,
};

rtk_sequencer_def rtk_sequencer_default(void) {
    rtk_sequencer_def def;
    rtk_struct_defaults(rtk_sequencer_kind.def, &def);
    return def;
}

rtk_status rtk_sequencer_create(rtk_world *world, const rtk_sequencer_def *def,
                                rtk_sequencer *out) {
    const rtk_sequencer_state *self = rtk_create(world, &rtk_sequencer_kind, def, 0);
    if (!self)
        return world->error.status;
    if (!rtk_create(world, &rtk_cast_kind, NULL, self->object.id)) {
        rtk_remove(self);
        return world->error.status;
    }
    if (out)
        out->id = self->object.id;
    return RTK_OK;
}
