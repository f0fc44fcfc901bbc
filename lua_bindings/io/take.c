/* Takes in Lua. */
#include "base/scalar.h"
#include "lua_bindings/io/path.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/rewind/marker_list.h"
#include "lua_bindings/save/recipes.h"
#include "lua_bindings/stock.h"
#include "world/events.h"

#include <retake/take.h>
#include <string.h>

RTKL_STOCK(rtk_asset_kind, rtk_io_asset_kind, take_kind, "take")
RTKL_STOCK_KIND(recorder_kind, "recorder")

static const rtk_take *check_take(lua_State *L, int index) {
    return rtkl_check_asset(L, index, take_kind());
}

static const rtk_take_info *check_info(lua_State *L) {
    return rtk_take_describe(check_take(L, 1));
}

static void set_field(lua_State *L, const char *key, rtk_value value) {
    rtkl_push_value(L, NULL, value);
    lua_setfield(L, -2, key);
}

/* ---- Making and saving ---- */

static void push_encoded(lua_State *L, const rtk_take *take) {
    size_t room = rtk_take_encode_bound(take);
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, room);
    luaL_pushresultsize(&buffer, rtk_take_encode(take, bytes, room));
}

static int record(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, recorder_kind(), &world);
    if (lua_type(L, 2) == LUA_TSTRING)
        rtk_warn(world, "recorder: take: writes no file; call save on the take that it returns");
    rtk_take *take;
    rtk_error error;
    rtkl_push_built(L, rtk_take_record(NULL, world, (rtk_recorder){self->id}, &take, &error), &take,
                    &error);
    /* No other process has the history that it came from, so a save holds the take itself. */
    push_encoded(L, take);
    rtkl_note_recipe(L, "retake.deserialize_take", 1);
    return 1;
}

static int load(lua_State *L) {
    const char *path = rtkl_check_input_path(L, 1, "load_take: path");
    rtk_take *take;
    rtk_error error;
    return rtkl_push_built(L, rtk_take_load(NULL, path, &take, &error), &take, &error);
}

static int save(lua_State *L) {
    const rtk_take *take = check_take(L, 1);
    rtk_error error;
    if (rtk_take_save(take, rtkl_check_text(L, 2, "take: save: path"), &error) != RTK_OK)
        rtkl_error(L, "%s", error.message);
    return 0;
}

static int serialize(lua_State *L) {
    push_encoded(L, check_take(L, 1));
    return 1;
}

static int deserialize(lua_State *L) {
    if (lua_type(L, 1) != LUA_TSTRING)
        rtkl_error(L, "deserialize_take: bytes: expected a string, got %s", rtkl_type_name(L, 1));
    rtk_take *take;
    rtk_error error;
    rtk_status status =
        rtk_take_decode(NULL, NULL, lua_tostring(L, 1), lua_rawlen(L, 1), &take, &error);
    return rtkl_push_built(L, status, &take, &error);
}

/* ---- Reading ---- */

#define INTEGER_GETTER(member)                                                                     \
    static int get_##member(lua_State *L) {                                                        \
        lua_pushinteger(L, (lua_Integer)check_info(L)->member);                                    \
        return 1;                                                                                  \
    }
INTEGER_GETTER(version)
INTEGER_GETTER(tick_rate)
INTEGER_GETTER(first_tick)
INTEGER_GETTER(last_tick)
INTEGER_GETTER(frame_count)

static int get_duration(lua_State *L) {
    const rtk_take_info *info = check_info(L);
    lua_pushnumber(L, (double)(info->last_tick - info->first_tick) / info->tick_rate);
    return 1;
}

static int get_markers(lua_State *L) {
    const rtk_take_info *info = check_info(L);
    rtkl_push_markers(L, info->markers, info->marker_count);
    return 1;
}

static int get_subjects(lua_State *L) {
    const rtk_take_info *info = check_info(L);
    lua_newtable(L);
    for (size_t i = 0; i < info->subject_count; i++) {
        const rtk_take_subject *subject = &info->subjects[i];
        lua_newtable(L);
        set_field(L, "kind", rtk_text_value(subject->kind));
        set_field(L, "name", rtk_text_value(subject->name));
        lua_newtable(L);
        for (size_t channel = 0; channel < subject->channel_count; channel++) {
            lua_pushstring(L, subject->channels[channel].field);
            lua_rawseti(L, -2, (lua_Integer)channel + 1);
        }
        lua_setfield(L, -2, "fields");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int get_actions(lua_State *L) {
    const rtk_take_info *info = check_info(L);
    lua_newtable(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (size_t i = 0; i < info->frame_count; i++) {
        for (size_t action = 0; action < info->frames[i].action_count; action++) {
            const char *name = info->frames[i].actions[action].name;
            if (lua_getfield(L, -1, name) == LUA_TNIL) {
                lua_pushstring(L, name);
                lua_rawseti(L, -4, ++count);
            }
            lua_pop(L, 1);
            set_field(L, name, rtk_bool_value(true));
        }
    }
    lua_pop(L, 1);
    return 1;
}

static int value_at(lua_State *L) {
    const rtk_take_info *info = check_info(L);
    const char *name = rtkl_check_text(L, 2, "take: value: subject");
    const char *field = rtkl_check_text(L, 3, "take: value: field");
    rtk_field ticks = {.type = RTK_FIELD_INT64};
    int64_t tick = rtkl_check_value(L, 4, "take: value: tick", &ticks).integer;
    const rtk_take_channel *channel = rtk_take_find_field(check_take(L, 1), name, field);
    if (channel) {
        rtkl_push_value(L, NULL, rtk_take_value_at(channel, tick));
        return 1;
    }
    rtk_suggestion subject_name = {.wrong = name}, field_name = {.wrong = field};
    bool has_subject = false;
    for (size_t i = 0; i < info->subject_count; i++) {
        const rtk_take_subject *subject = &info->subjects[i];
        rtk_suggest(&subject_name, subject->name);
        if (strcmp(subject->name, name) != 0)
            continue;
        has_subject = true;
        for (size_t other = 0; other < subject->channel_count; other++)
            rtk_suggest(&field_name, subject->channels[other].field);
    }
    rtk_error error;
    rtk_error_set_unknown(&error, has_subject ? "field" : "subject",
                          has_subject ? &field_name : &subject_name);
    rtkl_error(L, "take: value: %s", error.message);
}

/* ---- Replaying ---- */

static const rtk_logged_frame *check_frame(lua_State *L, int index, const rtk_take_info *info) {
    rtk_field any = {.type = RTK_FIELD_INT64};
    int64_t number = rtkl_check_value(L, index, "take: frame", &any).integer;
    if (number < 1 || (uint64_t)number > info->frame_count)
        rtkl_error(L, "take: it has %zu frames, and no frame %lld", info->frame_count,
                   (long long)number);
    return &info->frames[number - 1];
}

static int frame(lua_State *L) {
    const rtk_logged_frame *logged = check_frame(L, 2, check_info(L));
    lua_pushinteger(L, logged->tick);
    lua_pushnumber(L, logged->dt);
    return 2;
}

/* Gives the first frame that began at the tick. A take with no frames has nothing to begin. */
static size_t frame_at(lua_State *L, const rtk_take_info *info, int64_t tick) {
    size_t first = 0;
    while (first < info->frame_count && info->frames[first].tick < tick)
        first++;
    if (info->frame_count && (first == info->frame_count || info->frames[first].tick != tick))
        rtkl_error(L,
                   "take: replay: the world is at tick %lld, where no frame of the take begins; "
                   "it runs from tick %lld to %lld",
                   (long long)tick, (long long)info->frames[0].tick, (long long)info->last_tick);
    return first;
}

static int replay(lua_State *L) {
    const rtk_take_info *info = check_info(L);
    rtk_world *world = rtkl_check_world(L, 2);
    if (world->root->def.tick_rate != info->tick_rate)
        rtkl_error(L, "take: it was made at %d ticks a second, and this world runs at %d",
                   info->tick_rate, world->root->def.tick_rate);
    int64_t now = rtk_world_tick(world);
    if (!lua_isnoneornil(L, 3)) {
        const rtk_logged_frame *frame = check_frame(L, 3, info);
        if (frame->tick != now)
            rtkl_error(L,
                       "take: replay: frame %td began at tick %lld, but the world is at tick %lld",
                       frame - info->frames + 1, (long long)frame->tick, (long long)now);
        rtkl_try(L, world, rtk_world_replay(world, frame));
        return 0;
    }
    for (size_t i = frame_at(L, info, now); i < info->frame_count; i++) {
        /* Only the start is checked, since a playback in the game itself moves the clock. */
        rtk_logged_frame frame = info->frames[i];
        frame.tick = rtk_world_tick(world);
        rtkl_try(L, world, rtk_world_replay(world, &frame));
    }
    return 0;
}

/* ---- Comparing, and as a sequence ---- */

static const rtk_field tolerance_fields[] = {
    RTK_DOUBLE(rtk_take_tolerance, distance, "", .initial = {1e-4}, RTK_AT_LEAST(0)),
    RTK_DOUBLE(rtk_take_tolerance, degrees, "", .initial = {0.01}, RTK_AT_LEAST(0)),
};

static int difference(lua_State *L) {
    static const rtk_struct table = {RTK_STRUCT("tolerance", rtk_take_tolerance, tolerance_fields)};
    const rtk_take *expected = check_take(L, 1), *actual = check_take(L, 2);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "take: difference", 3);
    rtk_take_tolerance tolerance;
    rtk_struct_defaults(&table, &tolerance);
    rtkl_read_struct(&reader, 3, &table, &tolerance, NULL);
    rtk_take_difference found;
    if (!rtk_takes_differ(expected, actual, tolerance, &found))
        return 0;
    lua_newtable(L);
    set_field(L, "tick", rtk_integer_value(found.tick));
    set_field(L, "kind", rtk_text_value(found.kind));
    set_field(L, "name", rtk_text_value(found.name));
    set_field(L, "field", rtk_text_value(found.field));
    set_field(L, "expected", found.expected);
    set_field(L, "actual", found.actual);
    return 1;
}

static int sequence(lua_State *L) {
    static const rtk_field fields[] = {RTK_BOOL(rtk_take_sequence_def, world_space, "")};
    static const rtk_struct table = {RTK_STRUCT("sequence", rtk_take_sequence_def, fields)};
    const rtk_take *take = check_take(L, 1);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "take: sequence", 2);
    rtk_take_sequence_def def = {0};
    rtkl_read_struct(&reader, 2, &table, &def, RTKL_KEYS("only"));
    if (rtkl_enter(&reader, 2, "only")) {
        def.only_count = rtkl_read_length(&reader, -1);
        const char **names = rtkl_scratch(&reader, def.only_count, sizeof *names);
        for (size_t i = 0; i < def.only_count; i++) {
            rtkl_enter_item(&reader, -1, (lua_Integer)i + 1);
            names[i] = rtkl_read_text(&reader, -1);
            rtkl_leave(&reader);
        }
        def.only = names;
        rtkl_leave(&reader);
    }
    rtk_sequence *built;
    rtk_error error;
    return rtkl_push_built(L, rtk_take_sequence(NULL, take, &def, &built, &error), &built, &error);
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("load_take", load, "fun(path: string): retake.Take",
                  "Reads a take, from beside the script or else the working folder."),
    RTKL_FUNCTION("deserialize_take", deserialize, "fun(bytes: string): retake.Take",
                  "Reads a take from what `take:serialize` gave, or from a file's contents."),
    {0},
};

static const rtkl_member recorder_members[] = {
    RTKL_FUNCTION("take", record, "fun(): retake.Take", "All that it holds, as a take."),
    {0},
};

static const rtkl_member take_members[] = {
    RTKL_PROPERTY("version", get_version, NULL, "integer", "Of its file's format."),
    RTKL_PROPERTY("tick_rate", get_tick_rate, NULL, "integer", "Of the world that made it."),
    RTKL_PROPERTY("first_tick", get_first_tick, NULL, "integer", "Where it found the world."),
    RTKL_PROPERTY("last_tick", get_last_tick, NULL, "integer", "The last that it ran."),
    RTKL_PROPERTY("duration", get_duration, NULL, "number", "From the first tick to the last."),
    RTKL_PROPERTY("frame_count", get_frame_count, NULL, "integer", "How many frames it ran."),
    RTKL_PROPERTY("markers", get_markers, NULL, "{ name: string, tick: integer }[]",
                  "Earliest first; also each tick by its name."),
    RTKL_PROPERTY("actions", get_actions, NULL, "string[]", "The input actions that it uses."),
    RTKL_PROPERTY("subjects", get_subjects, NULL,
                  "{ kind: string, name: string, fields: string[] }[]",
                  "The entities, animators and brains that it recorded."),
    RTKL_FUNCTION("save", save, "fun(path: string)", "Writes it; a failure keeps any old file."),
    RTKL_FUNCTION("serialize", serialize, "fun(): string", "The bytes that `save` would write."),
    RTKL_FUNCTION("value", value_at, "fun(subject: string, field: string, tick: integer): any",
                  "What a field of the oldest subject of that name was at a tick."),
    RTKL_FUNCTION("frame", frame, "fun(number: integer): integer, number",
                  "The tick at which a frame began, and its dt."),
    RTKL_FUNCTION("replay", replay, "fun(world: retake.World, frame?: integer)",
                  "Runs one of its frames with its input, or all from the world's tick on."),
    RTKL_FUNCTION(
        "difference", difference,
        "fun(actual: retake.Take, tolerance?: { distance?: number, degrees?: number }): table?",
        "The first `tick`, `kind`, `name` and `field` where another take differs, with "
        "`expected` and `actual`; or nil."),
    RTKL_FUNCTION("sequence", sequence,
                  "fun(options?: { only?: string[], world_space?: boolean }): retake.Sequence",
                  "A sequence that moves entities of the same names as the take's moved."),
    {0},
};

void rtkl_open_takes(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend(L, recorder_kind(), recorder_members);
    rtkl_extend_asset(L, take_kind(), take_members);
}
