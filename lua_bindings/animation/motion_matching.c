/* `retake.motion_database`, `animator:steer` and `animator:explain`. */
#include "lua_bindings/animation/animator.h"
#include "lua_bindings/module.h"

#include <retake/motion_matching.h>

RTKL_STOCK_ASSET_KIND(database_kind, "motion database")
RTKL_STOCK_STRUCT(database_options, rtk_motion_database_def)
RTKL_STOCK_STRUCT(clip_options, rtk_database_clip)
RTKL_STOCK_STRUCT(steering_options, rtk_steering)

/* ---- Databases ---- */

/* An item is a clip, or a table with a clip and its options. */
static rtk_database_clip read_clip(rtkl_reader *reader) {
    static const rtk_field clip = {
        .type = RTK_FIELD_ASSET, .refers_to = "clip", .flags = RTK_REQUIRED};
    rtk_database_clip item = {0};
    if (!lua_istable(reader->L, -1)) {
        item.clip = rtkl_read_value(reader, -1, &clip).asset;
        return item;
    }
    rtkl_read_struct(reader, -1, clip_options(), &item, RTKL_KEYS(RTKL_LIST_PART, "clip"));
    rtkl_enter_either(reader, -1, "clip", 1);
    item.clip = rtkl_read_value(reader, -1, &clip).asset;
    rtkl_leave(reader);
    return item;
}

static void read_clips(rtkl_reader *reader, rtk_motion_database_def *def) {
    if (!rtkl_enter(reader, 1, "clips"))
        return;
    def->clip_count = (uint32_t)rtkl_read_length(reader, -1);
    rtk_database_clip *clips = rtkl_scratch(reader, def->clip_count, sizeof *clips);
    for (uint32_t i = 0; i < def->clip_count; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        clips[i] = read_clip(reader);
        rtkl_leave(reader);
    }
    def->clips = clips;
    rtkl_leave(reader);
}

static void read_feet(rtkl_reader *reader, rtk_motion_database_def *def) {
    if (!rtkl_enter(reader, 1, "feet"))
        return;
    if (rtkl_read_length(reader, -1) != 2)
        rtkl_reader_error(reader, "it needs the names of two nodes");
    for (int i = 0; i < 2; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        def->feet[i] = rtkl_read_text(reader, -1);
        rtkl_leave(reader);
    }
    rtkl_leave(reader);
}

static int database_new(lua_State *L) {
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "motion_database", 1);
    rtk_motion_database_def def = rtk_motion_database_default();
    rtkl_read_struct(&reader, 1, database_options(), &def, RTKL_KEYS("name", "clips", "feet"));
    def.name = rtkl_read_text_at(&reader, 1, "name");
    read_clips(&reader, &def);
    read_feet(&reader, &def);
    rtk_motion_database *database;
    rtk_error error;
    if (rtk_motion_database_create(NULL, &def, &database, &error) != RTK_OK)
        rtkl_reader_error(&reader, "%s", error.message);
    return rtkl_push_built(L, RTK_OK, &database, &error);
}

static rtk_motion_database_info describe(lua_State *L) {
    return rtk_motion_database_describe(rtkl_check_asset(L, 1, database_kind()));
}

static int get_clip_count(lua_State *L) {
    lua_pushinteger(L, describe(L).clip_count);
    return 1;
}

static int get_frame_count(lua_State *L) {
    lua_pushinteger(L, describe(L).frame_count);
    return 1;
}

static int get_duration(lua_State *L) {
    lua_pushnumber(L, describe(L).duration);
    return 1;
}

/* ---- Animators ---- */

static int steer(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "steer", 2);
    rtk_steering steering = {0};
    if (!lua_isnil(L, 2))
        rtkl_read_struct(&call.reader, 2, steering_options(), &steering, NULL);
    rtkl_try(L, call.world, rtk_animator_steer(call.world, call.animator, &steering));
    return 0;
}

static void put_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static void put_path(lua_State *L, const char *key, const rtk_path_point *points) {
    lua_createtable(L, RTK_PATH_POINTS, 0);
    for (int i = 0; i < RTK_PATH_POINTS; i++) {
        lua_createtable(L, 0, 2);
        rtkl_push_vec3(L, points[i].position);
        lua_setfield(L, -2, "position");
        rtkl_push_vec3(L, points[i].facing);
        lua_setfield(L, -2, "facing");
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, key);
}

static void put_costs(lua_State *L, const rtk_motion_terms *costs) {
    put_number(L, "cost",
               (double)costs->foot_position + costs->foot_velocity + costs->body_velocity +
                   costs->path + costs->facing + costs->penalty);
    lua_createtable(L, 0, 6);
    put_number(L, "foot_position", costs->foot_position);
    put_number(L, "foot_velocity", costs->foot_velocity);
    put_number(L, "body_velocity", costs->body_velocity);
    put_number(L, "path", costs->path);
    put_number(L, "facing", costs->facing);
    put_number(L, "penalty", costs->penalty);
    lua_setfield(L, -2, "costs");
}

static int explain(lua_State *L) {
    static const char *const reasons[] = {[RTK_JUMP_START] = "start",
                                          [RTK_JUMP_BETTER] = "better",
                                          [RTK_JUMP_CLIP_END] = "clip_end",
                                          [RTK_JUMP_TAGS] = "tags",
                                          [RTK_JUMP_STUCK] = "stuck"};
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "explain", 2);
    rtk_motion_choice why;
    rtkl_try(L, call.world,
             rtk_animator_explain(call.world, call.animator, rtkl_read_layer_name(&call, 2), &why));
    if (!why.database) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 16);
    rtkl_push_asset(L, why.database);
    lua_setfield(L, -2, "database");
    rtkl_push_asset(L, why.clip);
    lua_setfield(L, -2, "clip");
    lua_pushstring(L, rtk_asset_name(why.clip));
    lua_setfield(L, -2, "name");
    lua_pushinteger(L, why.source + 1);
    lua_setfield(L, -2, "index");
    lua_pushboolean(L, why.mirrored);
    lua_setfield(L, -2, "mirrored");
    lua_pushstring(L, reasons[why.reason]);
    lua_setfield(L, -2, "reason");
    put_number(L, "time", why.time);
    put_number(L, "age", why.age);
    put_number(L, "chosen_cost", why.chosen_cost);
    put_number(L, "rejected_cost", why.rejected_cost);
    put_number(L, "tempo", why.tempo);
    put_number(L, "stride", why.stride);
    put_costs(L, &why.costs);
    put_path(L, "wanted", why.wanted);
    put_path(L, "matched", why.matched);
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("motion_database", database_new,
                  "fun(options: retake.MotionDatabaseDefinition): retake.MotionDatabase",
                  "A motion that plays whichever of its `clips` best follows `animator:steer`."),
    {0},
};

static const rtkl_member database_members[] = {
    RTKL_PROPERTY("clip_count", get_clip_count, NULL, "integer",
                  "How many clips it has, with their mirror images."),
    RTKL_PROPERTY("frame_count", get_frame_count, NULL, "integer",
                  "How many frames a search chooses among."),
    RTKL_PROPERTY("duration", get_duration, NULL, "number", "The seconds of all its clips."),
    {0},
};

static const rtkl_member animator_members[] = {
    RTKL_FUNCTION("steer", steer, "fun(steering?: retake.SteeringOptions)",
                  "Tells a motion database where to go and which way to face; nil stands."),
    RTKL_FUNCTION("explain", explain, "fun(layer?: string|integer): retake.MotionChoice?",
                  "What motion matching has chosen and why; nil if no database plays."),
    {0},
};

void rtkl_open_motion_matching(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, database_kind(), database_members);
    rtkl_extend(L, animator_kind(), animator_members);
    rtkl_declare_options(L, steering_options());
}
