/* `retake.clip`, and deriving one clip from another. */
#include "base/curve.h"
#include "base/suggest.h"
#include "lua_bindings/animation/character.h"
#include "lua_bindings/animation/clip_edits.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "world/property.h"

#include <string.h>

/* ---- Tracks ---- */

/* These are in the order of rtk_channel. */
static const char *const node_channels[] = {"position", "rotation", "scale", "morph_weights", NULL};

static rtk_channel read_node_channel(rtkl_reader *reader) {
    static const rtk_field channel = {.type = RTK_FIELD_ENUM, .choices = node_channels};
    if (!rtkl_enter(reader, -1, "property"))
        rtkl_reader_error(reader, "a node's track needs a property, such as \"rotation\"");
    const char *name = rtkl_read_value(reader, -1, &channel).text;
    rtkl_leave(reader);
    return (rtk_channel)rtk_index_of(node_channels, name);
}

static void read_target(rtkl_reader *reader, rtk_clip_track *track) {
    static const rtk_field occurrence = {.type = RTK_FIELD_INT, RTK_RANGE(1, RTK_MAX_NODES)};
    const char *node = rtkl_read_text_at(reader, -1, "node");
    const char *property = rtkl_read_text_at(reader, -1, "property");
    const char *parameter = rtkl_read_text_at(reader, -1, "parameter");
    const char *muscle = rtkl_read_text_at(reader, -1, "muscle");
    if ((parameter != NULL) + (muscle != NULL) + (node || property) != 1)
        rtkl_reader_error(
            reader, "give a node and a property, a property alone, or a parameter or a muscle");
    if (muscle) {
        track->target = muscle;
        track->channel = RTK_CHANNEL_MUSCLE;
    } else if (node) {
        track->target = node;
        track->channel = read_node_channel(reader);
    } else {
        track->target = property ? property : parameter;
        track->channel = property ? RTK_CHANNEL_PROPERTY : RTK_CHANNEL_PARAMETER;
    }
    if (rtkl_enter(reader, -1, "occurrence")) {
        track->occurrence = (uint32_t)rtkl_read_value(reader, -1, &occurrence).integer - 1;
        rtkl_leave(reader);
    }
}

/* How many numbers the first key's value has. */
static uint32_t first_width(rtkl_reader *reader) {
    rtkl_enter_item(reader, -1, 1);
    rtkl_enter_item(reader, -1, 2);
    size_t width = lua_istable(reader->L, -1) ? rtkl_read_length(reader, -1) : 1;
    if (width < 1 || width > RTK_MAX_MORPH_TARGETS)
        rtkl_reader_error(reader, "expected from 1 weight up to the limit of %d",
                          RTK_MAX_MORPH_TARGETS);
    rtkl_leave(reader);
    rtkl_leave(reader);
    return (uint32_t)width;
}

/* NULL where the values themselves tell. */
static const rtk_field *value_field(const rtk_clip_track *track) {
    static const rtk_field scale = {.type = RTK_FIELD_VEC3, .flags = RTK_UNIFORM};
    static const rtk_field number = {.type = RTK_FIELD_FLOAT};
    if (track->channel == RTK_CHANNEL_PARAMETER)
        return &number;
    if (track->channel == RTK_CHANNEL_MUSCLE && strcmp(track->target, "body_rotation") == 0)
        return rtk_field_for_type(RTK_TYPE_QUAT);
    /* An entity's transform is written as a node's is. */
    bool of_entity = track->channel == RTK_CHANNEL_PROPERTY;
    switch (of_entity ? rtk_index_of(node_channels, track->target) : (int)track->channel) {
    case RTK_CHANNEL_POSITION:
        return rtk_field_for_type(RTK_TYPE_VEC3);
    case RTK_CHANNEL_ROTATION:
        return rtk_field_for_type(RTK_TYPE_QUAT);
    case RTK_CHANNEL_SCALE:
        return &scale;
    default:
        return NULL;
    }
}

static const rtk_field key_fields[] = {
    RTK_ENUM(rtk_keys, interpolation, rtk_interpolation_names, "From each key to the next."),
    RTK_ENUM(rtk_keys, wrap, rtk_wrap_names, "What the track does outside its keys."),
};

static void read_track(rtkl_reader *reader, rtk_clip_track *track) {
    static const rtk_struct options = {RTK_STRUCT("track", rtk_keys, key_fields)};
    rtkl_read_struct(reader, -1, &options, &track->keys,
                     RTKL_KEYS("node", "occurrence", "property", "parameter", "muscle", "keys"));
    read_target(reader, track);
    if (!rtkl_enter(reader, -1, "keys") || !rtkl_read_length(reader, -1))
        rtkl_reader_error(reader, "a track needs keys, as a list of {time, value}");
    if (track->channel == RTK_CHANNEL_MORPH_WEIGHTS)
        track->keys.width = first_width(reader);
    rtkl_read_keys(reader, -1, value_field(track), NULL, NULL, &track->keys);
    rtkl_leave(reader);
}

static void read_tracks(rtkl_reader *reader, int table, rtk_clip_def *def) {
    if (!rtkl_enter(reader, table, "tracks"))
        return;
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    def->track_count = (uint32_t)rtkl_read_length(reader, -1);
    rtk_clip_track *tracks = rtkl_scratch(reader, def->track_count, sizeof *tracks);
    for (uint32_t i = 0; i < def->track_count; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        read_track(reader, &tracks[i]);
        rtkl_leave(reader);
    }
    def->tracks = tracks;
    rtkl_leave(reader);
}

/* ---- Events and options ---- */

static void read_event(rtkl_reader *reader, rtk_clip_event *event) {
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART, "time", "name", "payload"));
    if (lua_rawlen(reader->L, -1) > 3)
        rtkl_reader_error(reader, "an event is {time, name, payload}");
    rtkl_enter_either(reader, -1, "time", 1);
    event->time = rtkl_read_number(reader, -1);
    rtkl_leave(reader);
    rtkl_enter_either(reader, -1, "name", 2);
    event->name = rtkl_read_text(reader, -1);
    rtkl_leave(reader);
    rtkl_enter_either(reader, -1, "payload", 3);
    event->payload = rtkl_read_payload(reader, -1);
    rtkl_leave(reader);
}

static void read_window(rtkl_reader *reader, rtk_clip_window *window) {
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART, "start", "stop", "name"));
    if (lua_rawlen(reader->L, -1) > 3)
        rtkl_reader_error(reader, "a window is {start, stop, name}");
    rtkl_enter_either(reader, -1, "start", 1);
    window->start = rtkl_read_number(reader, -1);
    rtkl_leave(reader);
    rtkl_enter_either(reader, -1, "stop", 2);
    window->stop = rtkl_read_number(reader, -1);
    rtkl_leave(reader);
    rtkl_enter_either(reader, -1, "name", 3);
    window->name = rtkl_read_text(reader, -1);
    rtkl_leave(reader);
}

static void read_windows(rtkl_reader *reader, int table, rtk_clip_options *options) {
    if (!rtkl_enter(reader, table, "windows"))
        return;
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    options->window_count = (uint32_t)rtkl_read_length(reader, -1);
    rtk_clip_window *windows = rtkl_scratch(reader, options->window_count, sizeof *windows);
    for (uint32_t i = 0; i < options->window_count; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        read_window(reader, &windows[i]);
        rtkl_leave(reader);
    }
    options->windows = windows;
    rtkl_leave(reader);
}

static void read_markers(rtkl_reader *reader, int table, rtk_clip_options *options) {
    if (!rtkl_enter(reader, table, "markers"))
        return;
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    options->marker_count = (uint32_t)rtkl_read_length(reader, -1);
    rtk_clip_marker *markers = rtkl_scratch(reader, options->marker_count, sizeof *markers);
    for (uint32_t i = 0; i < options->marker_count; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART, "time", "name"));
        rtkl_enter_either(reader, -1, "time", 1);
        markers[i].time = rtkl_read_number(reader, -1);
        rtkl_leave(reader);
        rtkl_enter_either(reader, -1, "name", 2);
        markers[i].name = rtkl_read_text(reader, -1);
        rtkl_leave(reader);
        rtkl_leave(reader);
    }
    options->markers = markers;
    rtkl_leave(reader);
}

static rtk_value read_option(rtkl_reader *reader, int table, const char *key,
                             const rtk_field *field, rtk_value otherwise) {
    if (!rtkl_enter(reader, table, key))
        return otherwise;
    rtk_value value = rtkl_read_value(reader, -1, field);
    rtkl_leave(reader);
    return value;
}

static void read_options(rtkl_reader *reader, int table, rtk_clip_options *options) {
    static const rtk_field text = {.type = RTK_FIELD_TEXT}, flag = {.type = RTK_FIELD_BOOL};
    options->name = read_option(reader, table, "name", &text, rtk_text_value(options->name)).text;
    options->loop =
        read_option(reader, table, "loop", &flag, rtk_bool_value(options->loop)).boolean;
    read_windows(reader, table, options);
    read_markers(reader, table, options);
    if (!rtkl_enter(reader, table, "events"))
        return;
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    options->event_count = (uint32_t)rtkl_read_length(reader, -1);
    rtk_clip_event *events = rtkl_scratch(reader, options->event_count, sizeof *events);
    for (uint32_t i = 0; i < options->event_count; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        read_event(reader, &events[i]);
        rtkl_leave(reader);
    }
    options->events = events;
    rtkl_leave(reader);
}

/* ---- Calls ---- */

static int clip_new(lua_State *L) {
    static const rtk_field seconds = {.type = RTK_FIELD_DOUBLE, RTK_AT_LEAST(0)};
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "clip", 1);
    rtkl_read_struct(
        &reader, 1, NULL, NULL,
        RTKL_KEYS("name", "duration", "loop", "tracks", "events", "windows", "markers"));
    rtk_clip_def def = rtk_clip_default();
    rtk_clip_options options = {.loop = def.loop};
    read_options(&reader, 1, &options);
    def.name = options.name;
    def.loop = options.loop;
    def.events = options.events;
    def.event_count = options.event_count;
    def.windows = options.windows;
    def.window_count = options.window_count;
    def.markers = options.markers;
    def.marker_count = options.marker_count;
    def.duration =
        read_option(&reader, 1, "duration", &seconds, rtk_number_value(def.duration)).number;
    read_tracks(&reader, 1, &def);
    rtk_clip *clip;
    rtk_error error;
    if (rtk_clip_create(NULL, &def, &clip, &error) != RTK_OK)
        rtkl_reader_error(&reader, "%s", error.message);
    return rtkl_push_built(L, RTK_OK, &clip, &error);
}

static const rtk_clip *check_clip(lua_State *L) {
    return rtkl_check_asset(L, 1, clip_kind());
}

/* Leaves the new clip on the stack, which keeps it. */
static const rtk_clip *add_tracks(rtkl_reader *reader, int table, const rtk_clip *source) {
    rtk_clip_def def = {0};
    read_tracks(reader, table, &def);
    if (!def.track_count)
        return source;
    rtk_clip *clip;
    rtk_error error;
    if (rtk_clip_add_tracks(NULL, source, def.tracks, def.track_count, &clip, &error) != RTK_OK)
        rtkl_reader_error(reader, "%s", error.message);
    rtkl_push_built(reader->L, RTK_OK, &clip, &error);
    return clip;
}

static int clip_with(lua_State *L) {
    const rtk_clip *source = check_clip(L);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "clip", 2);
    reader.name = *rtk_asset_name(source) ? rtk_asset_name(source) : NULL;
    rtkl_read_struct(&reader, 2, NULL, NULL,
                     RTKL_KEYS("name", "loop", "events", "range", "reduce", "additive", "humanoid",
                               "mirror", "root_motion", "windows", "markers", "tracks"));
    source = rtkl_apply_range(&reader, 2, source);
    source = add_tracks(&reader, 2, source);
    source = rtkl_apply_reduce(&reader, 2, source);
    source = rtkl_apply_additive(&reader, 2, source);
    source = rtkl_apply_humanoid(&reader, 2, source);
    source = rtkl_apply_mirror(&reader, 2, source);
    rtk_clip_options options = rtk_clip_get_options(source);
    read_options(&reader, 2, &options);
    rtkl_read_root_motion(&reader, 2, &options);
    rtk_clip *clip;
    rtk_error error;
    if (rtk_clip_derive(NULL, source, &options, &clip, &error) != RTK_OK)
        rtkl_reader_error(&reader, "%s", error.message);
    return rtkl_push_built(L, RTK_OK, &clip, &error);
}

static int clip_duration(lua_State *L) {
    lua_pushnumber(L, rtk_clip_duration(check_clip(L)));
    return 1;
}

static int clip_loop(lua_State *L) {
    lua_pushboolean(L, rtk_clip_get_options(check_clip(L)).loop);
    return 1;
}

static int clip_additive(lua_State *L) {
    lua_pushboolean(L, rtk_clip_get_options(check_clip(L)).additive_reference != NULL);
    return 1;
}

static int clip_bytes(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)rtk_clip_bytes(check_clip(L)));
    return 1;
}

static int clip_events(lua_State *L) {
    rtk_clip_options options = rtk_clip_get_options(check_clip(L));
    lua_createtable(L, (int)options.event_count, 0);
    for (uint32_t i = 0; i < options.event_count; i++) {
        lua_createtable(L, 0, 3);
        lua_pushnumber(L, options.events[i].time);
        lua_setfield(L, -2, "time");
        lua_pushstring(L, options.events[i].name);
        lua_setfield(L, -2, "name");
        rtkl_push_value(L, NULL, options.events[i].payload);
        lua_setfield(L, -2, "payload");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int clip_windows(lua_State *L) {
    rtk_clip_options options = rtk_clip_get_options(check_clip(L));
    lua_createtable(L, (int)options.window_count, 0);
    for (uint32_t i = 0; i < options.window_count; i++) {
        lua_createtable(L, 0, 3);
        lua_pushnumber(L, options.windows[i].start);
        lua_setfield(L, -2, "start");
        lua_pushnumber(L, options.windows[i].stop);
        lua_setfield(L, -2, "stop");
        lua_pushstring(L, options.windows[i].name);
        lua_setfield(L, -2, "name");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int clip_markers(lua_State *L) {
    rtk_clip_options options = rtk_clip_get_options(check_clip(L));
    lua_createtable(L, (int)options.marker_count, 0);
    for (uint32_t i = 0; i < options.marker_count; i++) {
        lua_createtable(L, 0, 2);
        lua_pushnumber(L, options.markers[i].time);
        lua_setfield(L, -2, "time");
        lua_pushstring(L, options.markers[i].name);
        lua_setfield(L, -2, "name");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("clip", clip_new, "fun(options: retake.ClipOptions): retake.Clip",
                  "A clip from `tracks` of keys, with a `name`, `duration`, `loop`, "
                  "`events`, `windows` and `markers`."),
    {0},
};

static const rtkl_member members[] = {
    RTKL_PROPERTY("duration", clip_duration, NULL, "number", "In seconds."),
    RTKL_PROPERTY("loop", clip_loop, NULL, "boolean", "Whether it starts again at its end."),
    RTKL_PROPERTY("additive", clip_additive, NULL, "boolean",
                  "Whether it has a reference pose for additive layers."),
    RTKL_PROPERTY("events", clip_events, NULL, "table[]",
                  "Each has a `time`, a `name` and any `payload`, in order of time."),
    RTKL_PROPERTY("windows", clip_windows, NULL, "table[]",
                  "Each has a `start`, a `stop` and a `name`."),
    RTKL_PROPERTY("markers", clip_markers, NULL, "table[]",
                  "The sync markers that it was given. Each has a `time` and a `name`."),
    RTKL_PROPERTY("bytes", clip_bytes, NULL, "integer", "The memory it takes with its keys."),
    RTKL_FUNCTION(
        "with", clip_with, "fun(options: retake.ClipChanges): retake.Clip",
        "Another clip: `name`, `loop`, `events`, `windows`, `markers`, `tracks`, `range`, "
        "`additive`, `reduce`, `humanoid`, `mirror` or `root_motion`."),
    {0},
};

void rtkl_open_clips(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, clip_kind(), members);
}
