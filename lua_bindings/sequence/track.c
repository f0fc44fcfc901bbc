/* `retake.track.*`, and reading tracks and their sections. A track is a plain table with a `type`.
 */
#include "base/curve.h"
#include "lua_bindings/sequence/sequence.h"
#include "lua_bindings/userdata.h"
#include "sequence/compiler.h"
#include "world/property.h"

#include <string.h>

#define TRACK_KEYS(...)                                                                            \
    { RTKL_LIST_PART, "type", "name", "mute", __VA_ARGS__ }
#define TIMED_KEYS "name", "start", "stop"
#define EASED_KEYS TIMED_KEYS, "weight", "ease_in", "ease_out", "curve"
#define KEYED_KEYS EASED_KEYS, "mode", "interpolation", "wrap"
#define CUSTOM_KEYS "update", "on_enter", "on_exit"

/* The keys that each kind's track and sections may have. */
static const struct {
    const char *track[12], *section[20];
} allowed[] = {
    [RTK_TRACK_PROPERTY] = {TRACK_KEYS("target", "optional", "finish", "property", "parameter"),
                            {KEYED_KEYS, "value", "keys"}},
    [RTK_TRACK_TRANSFORM] = {TRACK_KEYS("target", "optional", "finish"),
                             {KEYED_KEYS, "position", "rotation", "scale", "spline", "progress",
                              "face"}},
    [RTK_TRACK_VISIBILITY] = {TRACK_KEYS("target", "optional", "finish"),
                              {TIMED_KEYS, "value", "keys"}},
    [RTK_TRACK_ANIMATION] = {TRACK_KEYS("target", "optional", "finish", "accumulate"),
                             {EASED_KEYS, "clip", "range", "offset", "rate", "loop",
                              "root_motion"}},
    [RTK_TRACK_CAMERA] = {TRACK_KEYS("brain", "optional"), {EASED_KEYS, "vcam"}},
    [RTK_TRACK_EVENT] = {TRACK_KEYS(NULL)},
    [RTK_TRACK_SEQUENCE] = {TRACK_KEYS("optional", "finish"),
                            {EASED_KEYS, "sequence", "offset", "rate", "bindings"}},
    [RTK_TRACK_ATTACH] = {TRACK_KEYS("target", "optional", "finish"),
                          {TIMED_KEYS, "parent", "node", "position", "rotation", "interpolation"}},
    [RTK_TRACK_TIME_SCALE] = {TRACK_KEYS("finish"), {KEYED_KEYS, "value", "keys"}},
    [RTK_TRACK_FADE] = {TRACK_KEYS("finish"), {KEYED_KEYS, "value", "keys", "color"}},
    [RTK_TRACK_CUSTOM] = {TRACK_KEYS("target", "optional", CUSTOM_KEYS),
                          {EASED_KEYS, "payload", CUSTOM_KEYS}},
};

const char *rtkl_read_target(rtkl_reader *reader) {
    if (rtkl_to_handle(reader->L, -1))
        rtkl_reader_error(reader, "a sequence belongs to no world: give a name here, and the "
                                  "object in the sequencer's `bindings`");
    return rtkl_read_text(reader, -1);
}

static void read_target_option(rtkl_reader *reader, const char *key, const char **out) {
    if (rtkl_enter(reader, -1, key)) {
        *out = rtkl_read_target(reader);
        rtkl_leave(reader);
    }
}

/* ---- Values and keys ---- */

static const rtk_field key_options[] = {
    RTK_ENUM(rtk_keys, interpolation, rtk_interpolation_names, "From each key to the next."),
    RTK_ENUM(rtk_keys, wrap, rtk_wrap_names, "What it does outside its keys."),
};

static const rtk_struct key_struct = {RTK_STRUCT("keys", rtk_keys, key_options)};

static double read_key_time(rtkl_reader *reader, int index, void *sequence) {
    (void)index;
    return rtkl_read_time(reader, sequence);
}

static bool is_angles(rtkl_reader *reader) {
    bool found = false;
    for (const char *const *key = RTKL_KEYS("yaw", "pitch", "roll");
         lua_istable(reader->L, -1) && *key && !found; key++) {
        found = rtkl_enter(reader, -1, *key);
        if (found)
            rtkl_leave(reader);
    }
    return found;
}

static void read_steps(rtkl_reader *reader, const rtk_sequence_def *sequence, size_t count,
                       rtk_keyed *out) {
    double *times = rtkl_scratch(reader, count, sizeof *times);
    rtk_value *steps = rtkl_scratch(reader, count, sizeof *steps);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        if (rtkl_read_length(reader, -1) != 2)
            rtkl_reader_error(reader, "a key is {time, value}");
        rtkl_enter_item(reader, -1, 1);
        times[i] = rtkl_read_time(reader, sequence);
        rtkl_leave(reader);
        rtkl_enter_item(reader, -1, 2);
        steps[i] = rtkl_read_value(reader, -1, NULL);
        rtkl_leave(reader);
        rtkl_leave(reader);
    }
    out->keys = (rtk_keys){.count = (uint32_t)count, .times = times};
    out->steps = steps;
}

static void read_keys(rtkl_reader *reader, const rtk_sequence_def *sequence, const rtk_field *field,
                      rtk_keyed *out) {
    static const double no_times[1];
    lua_State *L = reader->L;
    rtkl_read_struct(reader, -1, &key_struct, &out->keys, RTKL_KEYS(RTKL_LIST_PART));
    size_t count = rtkl_read_length(reader, -1);
    out->keys.times = no_times;
    if (!count)
        return;
    rtkl_enter_item(reader, -1, 1);
    rtkl_enter_item(reader, -1, 2);
    bool is_stepped =
        lua_isboolean(L, -1) || lua_type(L, -1) == LUA_TSTRING || rtkl_to_asset(L, -1);
    out->facing = is_angles(reader);
    rtkl_leave(reader);
    rtkl_leave(reader);
    if (is_stepped && (!field || field->type == RTK_FIELD_BOOL))
        read_steps(reader, sequence, count, out);
    else if (field && field->type == RTK_FIELD_BOOL)
        rtkl_reader_error(reader, "expected keys of true or false");
    else
        rtkl_read_keys(reader, -1, field, read_key_time, (void *)sequence, &out->keys);
}

/* Keys are a list of lists, or an empty one; anything else is one value. */
static bool is_keys(lua_State *L) {
    if (!lua_istable(L, -1))
        return false;
    bool starts_with_list = lua_rawgeti(L, -1, 1) == LUA_TTABLE;
    lua_pop(L, 1);
    lua_pushnil(L);
    bool is_empty = !lua_next(L, -2);
    lua_pop(L, is_empty ? 0 : 2);
    return starts_with_list || is_empty;
}

static bool read_keyed(rtkl_reader *reader, const rtk_sequence_def *sequence, const char *key,
                       const rtk_field *field, rtk_keys style, rtk_keyed *out) {
    if (!rtkl_enter(reader, -1, key))
        return false;
    if (strcmp(key, "keys") == 0 || is_keys(reader->L)) {
        out->keys = style;
        read_keys(reader, sequence, field, out);
    } else {
        out->facing = is_angles(reader);
        out->constant = rtkl_read_value(reader, -1, field);
    }
    rtkl_leave(reader);
    return true;
}

static void read_values(rtkl_reader *reader, const rtk_sequence_def *sequence, rtk_track_type type,
                        rtk_section_def *out) {
    static const rtk_field scale = {.type = RTK_FIELD_VEC3, .flags = RTK_UNIFORM};
    const rtk_field *field = rtk_field_for_type(type == RTK_TRACK_VISIBILITY ? RTK_TYPE_BOOL
                                                : type == RTK_TRACK_PROPERTY ? RTK_TYPE_NIL
                                                                             : RTK_TYPE_NUMBER);
    rtk_keys style = {0};
    rtkl_read_fields(reader, -1, &key_struct, &style, NULL);
    bool has_value = read_keyed(reader, sequence, "value", field, style, &out->value);
    bool has_keys = read_keyed(reader, sequence, "keys", field, style, &out->value);
    if (has_value && has_keys)
        rtkl_reader_error(reader, "give a value or keys, not both");
    read_keyed(reader, sequence, "progress", field, style, &out->value);
    read_keyed(reader, sequence, "position", rtk_field_for_type(RTK_TYPE_VEC3), style,
               &out->position);
    read_keyed(reader, sequence, "rotation", rtk_field_for_type(RTK_TYPE_QUAT), style,
               &out->rotation);
    read_keyed(reader, sequence, "scale", &scale, style, &out->scale);
}

/* ---- Sections ---- */

static void read_aliases(rtkl_reader *reader, rtk_section_def *out) {
    if (!rtkl_enter(reader, -1, "bindings"))
        return;
    const char **names = rtkl_read_sorted_keys(reader, -1, &out->binding_count);
    rtk_alias *aliases = rtkl_scratch(reader, out->binding_count, sizeof *aliases);
    for (size_t i = 0; i < out->binding_count; i++) {
        aliases[i].name = names[i];
        read_target_option(reader, names[i], &aliases[i].target);
    }
    out->bindings = aliases;
    rtkl_leave(reader);
}

static void read_clip_range(rtkl_reader *reader, const rtk_sequence_def *sequence,
                            rtk_section_def *out) {
    if (!rtkl_enter(reader, -1, "range"))
        return;
    if (rtkl_read_length(reader, -1) != 2)
        rtkl_reader_error(reader, "expected {from, to}");
    double *ends[] = {&out->clip_start, &out->clip_stop};
    for (int i = 0; i < 2; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        *ends[i] = rtkl_read_time(reader, sequence);
        rtkl_leave(reader);
    }
    rtkl_leave(reader);
}

static void read_section(rtkl_reader *reader, const rtk_sequence_def *sequence, rtk_track_type type,
                         rtk_section_def *out) {
    rtkl_read_struct(reader, -1, NULL, NULL, allowed[type].section);
    rtkl_read_fields(reader, -1, &rtk_section_struct, out,
                     RTKL_KEYS("start", "stop", "ease_in", "ease_out", "offset", "vcam", "parent"));
    rtkl_read_time_option(reader, sequence, "start", &out->start);
    rtkl_read_time_option(reader, sequence, "stop", &out->stop);
    rtkl_read_time_option(reader, sequence, "ease_in", &out->ease_in);
    rtkl_read_time_option(reader, sequence, "ease_out", &out->ease_out);
    /* An offset is a time of the sub-sequence, with its rate and markers. */
    rtk_sequence_def inner = *sequence;
    if (out->sequence) {
        const rtk_sequence_info *info = &out->sequence->info;
        inner = (rtk_sequence_def){
            .rate = info->rate, .markers = info->markers, .marker_count = info->marker_count};
    }
    rtkl_read_time_option(reader, &inner, "offset", &out->offset);
    read_target_option(reader, "vcam", &out->vcam);
    read_target_option(reader, "parent", &out->parent);
    read_values(reader, sequence, type, out);
    read_aliases(reader, out);
    read_clip_range(reader, sequence, out);
    if (rtkl_enter(reader, -1, "loop"))
        rtkl_leave(reader);
    else if (out->clip)
        out->loop = rtk_clip_get_options(out->clip).loop;
}

static const rtk_field event_options[] = {
    RTK_BOOL(rtk_sequence_event, skippable, "A skip leaves it out."),
    RTK_BOOL(rtk_sequence_event, hold, "The sequencer pauses exactly here."),
};

static const rtk_struct event_struct = {RTK_STRUCT("event", rtk_sequence_event, event_options)};

static void read_event(rtkl_reader *reader, const rtk_sequence_def *sequence,
                       rtk_sequence_event *out) {
    rtkl_read_struct(reader, -1, &event_struct, out,
                     RTKL_KEYS(RTKL_LIST_PART, "time", "name", "payload"));
    rtkl_enter_either(reader, -1, "time", 1);
    out->time = rtkl_read_time(reader, sequence);
    rtkl_leave(reader);
    rtkl_enter_either(reader, -1, "name", 2);
    out->name = rtkl_read_text(reader, -1);
    rtkl_leave(reader);
    rtkl_enter_either(reader, -1, "payload", 3);
    out->payload = rtkl_read_payload(reader, -1);
    rtkl_leave(reader);
}

/* ---- Tracks ---- */

static rtk_track_type read_type(rtkl_reader *reader) {
    if (!lua_istable(reader->L, -1) || !rtkl_enter(reader, -1, "type"))
        rtkl_reader_expected(reader, -1, "a track, such as retake.track.property { ... }");
    const char *names[RTK_COUNT(allowed) + 1] = {0};
    for (size_t i = 0; i < RTK_COUNT(allowed); i++)
        names[i] = rtk_track_kind_of((rtk_track_type)i)->name;
    const char *name =
        rtkl_read_value(reader, -1, &(rtk_field){.type = RTK_FIELD_ENUM, .choices = names}).text;
    rtkl_leave(reader);
    return (rtk_track_type)rtk_index_of(names, name);
}

static const rtk_field track_options[] = {
    RTK_TEXT(rtk_track_def, name, "What messages call it."),
    RTK_TEXT(rtk_track_def, property, "The path of what it animates."),
    RTK_TEXT(rtk_track_def, parameter, "The animator's parameter that it animates."),
    RTK_ENUM(rtk_track_def, finish, rtk_finish_names, "What becomes of what it animated."),
    RTK_BOOL(rtk_track_def, optional, "What it names need not exist."),
    RTK_BOOL(rtk_track_def, mute, "It does nothing."),
    RTK_BOOL(rtk_track_def, accumulate, "Root motion goes on from one repeat to the next."),
};

static const rtk_struct track_struct = {RTK_STRUCT("track", rtk_track_def, track_options)};

void rtkl_read_track(rtkl_reader *reader, const rtk_sequence_def *sequence, rtk_track_def *out) {
    int track = lua_gettop(reader->L);
    out->type = read_type(reader);
    rtkl_read_struct(reader, track, NULL, NULL, allowed[out->type].track);
    rtkl_read_fields(reader, track, &track_struct, out, NULL);
    read_target_option(reader, out->type == RTK_TRACK_CAMERA ? "brain" : "target", &out->target);

    size_t count = rtkl_read_length(reader, track);
    if (count > RTK_MAX_SEQUENCE_NODES)
        rtkl_reader_error(reader, "past the limit of %d sections and events",
                          RTK_MAX_SEQUENCE_NODES);
    bool has_events = out->type == RTK_TRACK_EVENT;
    *(has_events ? &out->event_count : &out->section_count) = count;
    rtk_sequence_event *events = has_events ? rtkl_scratch(reader, count, sizeof *events) : NULL;
    rtk_section_def *sections = has_events ? NULL : rtkl_scratch(reader, count, sizeof *sections);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(reader, track, (lua_Integer)i + 1);
        if (has_events) {
            read_event(reader, sequence, &events[i]);
        } else {
            sections[i] = rtk_section_default();
            read_section(reader, sequence, out->type, &sections[i]);
            if (out->type == RTK_TRACK_CUSTOM)
                rtkl_read_custom_section(reader, track, &sections[i]);
        }
        rtkl_leave(reader);
    }
    out->events = events;
    out->sections = sections;
}

void rtkl_push_shallow_copy(lua_State *L, int table) {
    table = lua_absindex(L, table);
    lua_createtable(L, (int)lua_rawlen(L, table), 4);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

static int new_track(lua_State *L, const char *type) {
    if (!lua_istable(L, 1))
        rtkl_error(L, "track.%s: expected a table, got %s", type, rtkl_type_name(L, 1));
    rtkl_push_shallow_copy(L, 1);
    rtkl_set_text(L, "type", type);
    return 1;
}

/* clang-format off */
#define TRACKS(X) \
    X(property, Property, "Animates a `property` of its `target`, or its animator's `parameter`.") \
    X(transform, Transform, "Moves an entity or a vcam by keys or along a spline.") \
    X(visibility, Visibility, "Shows and hides an entity.") \
    X(animation, Animation, "Plays clips on an entity, over its controller.") \
    X(camera, Camera, "Cuts and blends between vcams, over a brain's own choice.") \
    X(event, Event, "Fires `{time, name, payload}` events.") \
    X(sequence, Sequence, "Plays other sequences within this one.") \
    X(attach, Attach, "Gives an entity another parent.") \
    X(time_scale, TimeScale, "Slows or speeds the world.") \
    X(fade, Fade, "Fades the picture to a colour.") \
    X(custom, Custom, "Calls `on_enter`, `update` and `on_exit` for its sections.")
#define DEFINE(type, Type, help) static int new_##type(lua_State *L) { return new_track(L, #type); }
#define DECLARE(type, Type, help) \
    RTKL_FUNCTION(#type, new_##type, \
                  "fun(track: retake." #Type "TrackOptions): retake.Track", help),
TRACKS(DEFINE)
static const rtkl_member functions[] = {TRACKS(DECLARE){0}};
/* clang-format on */

void rtkl_open_tracks(lua_State *L) {
    rtkl_add_functions(L, "track", functions);
    rtkl_declare_options(L, &key_struct);
    rtkl_declare_options(L, &event_struct);
    for (size_t i = 0; i < RTK_COUNT(allowed); i++) {
        const char *type = rtk_track_kind_of((rtk_track_type)i)->name;
        rtkl_declare(L, (rtkl_declaration){
                            .options = &track_struct, .variant = type, .keys = allowed[i].track});
        if (i != RTK_TRACK_EVENT)
            rtkl_declare(L, (rtkl_declaration){.options = &rtk_section_struct,
                                               .variant = type,
                                               .keys = allowed[i].section});
    }
}
