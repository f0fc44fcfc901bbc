/* Root motion, matching a target, and IK. */
#include "lua_bindings/animation/character.h"
#include "base/maths.h"
#include "lua_bindings/animation/animator.h"
#include "lua_bindings/module.h"
#include "lua_bindings/world/handle.h"
#include "world/property.h"

#include <retake/character.h>
#include <retake/constraints.h>

RTKL_STOCK_KIND(foot_placement_kind, "modifier.foot_placement")
RTKL_STOCK_STRUCT(limb_goal_options, rtk_limb_goal)
RTKL_STOCK_STRUCT(look_goal_options, rtk_look_goal)
RTKL_STOCK_STRUCT(aim_goal_options, rtk_aim_goal)
RTKL_STOCK_STRUCT(chain_goal_options, rtk_chain_goal)
RTKL_STOCK_STRUCT(constraint_options, rtk_constraint_def)
RTKL_STOCK_STRUCT(match_options, rtk_match_def)

/* ---- clip:with { root_motion = ... } ---- */

static int read_choice(rtkl_reader *reader, const char *const *choices) {
    rtk_field field = {.type = RTK_FIELD_ENUM, .choices = choices};
    return rtk_index_of(choices, rtkl_read_value(reader, -1, &field).text);
}

static void bake_one(rtkl_reader *reader, rtk_root_motion_def *def) {
    enum { X, Y, Z, XZ, POSITION, ROTATION };
    int baked = read_choice(reader, RTKL_KEYS("x", "y", "z", "xz", "position", "rotation"));
    def->bake_x |= baked == X || baked == XZ || baked == POSITION;
    def->bake_y |= baked == Y || baked == POSITION;
    def->bake_z |= baked == Z || baked == XZ || baked == POSITION;
    def->bake_rotation |= baked == ROTATION;
}

static void read_bake(rtkl_reader *reader, rtk_root_motion_def *def) {
    if (!lua_istable(reader->L, -1)) {
        bake_one(reader, def);
        return;
    }
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    for (size_t i = 0, count = rtkl_read_length(reader, -1); i < count; i++) {
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        bake_one(reader, def);
        rtkl_leave(reader);
    }
}

static rtk_root_reference read_reference(rtkl_reader *reader) {
    int choice =
        read_choice(reader, RTKL_KEYS("original", "body", "feet", "center_of_mass", "node"));
    return choice <= RTK_BASED_ON_FEET ? (rtk_root_reference)choice : RTK_BASED_ON_BODY;
}

/* One name stands for what it makes sense for: "feet" for height, "body" for the other two. */
static void read_based_on(rtkl_reader *reader, rtk_root_motion_def *def) {
    static const char *const keys[] = {"xz", "y", "rotation", NULL};
    rtk_root_reference *references[] = {&def->ground, &def->height, &def->turning};
    if (!lua_istable(reader->L, -1)) {
        rtk_root_reference reference = read_reference(reader);
        if (reference == RTK_BASED_ON_FEET)
            def->height = reference;
        else
            def->ground = def->turning = reference;
        return;
    }
    rtkl_read_struct(reader, -1, NULL, NULL, keys);
    for (size_t i = 0; keys[i]; i++) {
        if (rtkl_enter(reader, -1, keys[i])) {
            *references[i] = read_reference(reader);
            rtkl_leave(reader);
        }
    }
}

static void read_offset(rtkl_reader *reader, rtk_root_motion_def *def) {
    static const rtk_field fields[] = {
        {"x", .type = RTK_FIELD_FLOAT, .offset = offsetof(rtk_root_motion_def, offset.x)},
        {"y", .type = RTK_FIELD_FLOAT, .offset = offsetof(rtk_root_motion_def, offset.y)},
        {"z", .type = RTK_FIELD_FLOAT, .offset = offsetof(rtk_root_motion_def, offset.z)},
        {"xz", .type = RTK_FIELD_VEC3, .offset = offsetof(rtk_root_motion_def, offset)},
        {"rotation", .type = RTK_FIELD_FLOAT, .offset = offsetof(rtk_root_motion_def, turn)},
    };
    static const rtk_struct table = {RTK_STRUCT("offset", rtk_root_motion_def, fields)};
    if (lua_istable(reader->L, -1) && lua_rawlen(reader->L, -1) == 0)
        rtkl_read_struct(reader, -1, &table, def, NULL);
    else
        def->offset = rtkl_read_value(reader, -1, rtk_field_for_type(RTK_TYPE_VEC3)).vec3;
}

static void read_node(rtkl_reader *reader, rtk_root_motion_def *def) {
    def->node = rtkl_read_text(reader, -1);
}

static void read_smoothing(rtkl_reader *reader, rtk_root_motion_def *def) {
    def->smoothing = (float)rtkl_read_number(reader, -1);
}

static void read_velocity(rtkl_reader *reader, rtk_root_motion_def *def) {
    def->velocity = rtkl_read_value(reader, -1, rtk_field_for_type(RTK_TYPE_VEC3)).vec3;
}

static rtk_root_motion_def read_settings(rtkl_reader *reader) {
    static const char *const keys[] = {"node",      "bake",     "based_on", "offset",
                                       "smoothing", "velocity", NULL};
    void (*const readers[])(rtkl_reader *, rtk_root_motion_def *) = {
        read_node, read_bake, read_based_on, read_offset, read_smoothing, read_velocity};
    rtk_root_motion_def def = {0};
    if (lua_type(reader->L, -1) == LUA_TSTRING)
        read_node(reader, &def);
    if (lua_type(reader->L, -1) == LUA_TSTRING || lua_isboolean(reader->L, -1))
        return def;
    rtkl_read_struct(reader, -1, NULL, NULL, keys);
    for (size_t i = 0; keys[i]; i++) {
        if (rtkl_enter(reader, -1, keys[i])) {
            readers[i](reader, &def);
            rtkl_leave(reader);
        }
    }
    return def;
}

void rtkl_read_root_motion(rtkl_reader *reader, int table, rtk_clip_options *options) {
    if (!rtkl_enter(reader, table, "root_motion"))
        return;
    bool wanted = lua_toboolean(reader->L, -1);
    rtk_root_motion_def def = read_settings(reader);
    rtkl_leave(reader);
    rtk_root_motion *made = NULL;
    rtk_error error;
    if (wanted)
        rtkl_push_built(reader->L, rtk_root_motion_create(NULL, &def, &made, &error), &made,
                        &error);
    options->root_motion = made;
}

/* ---- Goals and targets ---- */

/* Room for the values that a definition points to. */
typedef struct target {
    rtk_value position, rotation, hint;
} target;

static const rtk_value *read_optional(rtkl_reader *reader, int table, const char *key,
                                      rtk_type type, rtk_value *room) {
    if (!rtkl_enter(reader, table, key))
        return NULL;
    *room = rtkl_read_value(reader, -1, rtk_field_for_type(type));
    rtkl_leave(reader);
    return room;
}

static const rtk_vec3 *read_point(rtkl_reader *reader, int table, const char *key,
                                  rtk_value *room) {
    return read_optional(reader, table, key, RTK_TYPE_VEC3, room) ? &room->vec3 : NULL;
}

static const rtk_quat *read_rotation(rtkl_reader *reader, int table, rtk_value *room) {
    return read_optional(reader, table, "rotation", RTK_TYPE_QUAT, room) ? &room->quat : NULL;
}

static int set_ik(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "set_ik", 3);
    const char *end = rtkl_read_text(&call.reader, 2);
    rtk_limb_goal goal = rtk_limb_goal_default();
    target room;
    if (!lua_isnil(L, 3)) {
        rtkl_read_struct(&call.reader, 3, limb_goal_options(), &goal,
                         RTKL_KEYS("position", "rotation", "hint"));
        goal.position = read_point(&call.reader, 3, "position", &room.position);
        goal.rotation = read_rotation(&call.reader, 3, &room.rotation);
        goal.hint = read_point(&call.reader, 3, "hint", &room.hint);
    }
    rtkl_try(L, call.world,
             rtk_animator_set_ik(call.world, call.animator, end, lua_isnil(L, 3) ? NULL : &goal));
    return 0;
}

static int set_chain_ik(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "set_chain_ik", 3);
    const char *end = rtkl_read_text(&call.reader, 2);
    rtk_chain_goal goal = rtk_chain_goal_default();
    target room;
    if (!lua_isnil(L, 3)) {
        rtkl_read_struct(&call.reader, 3, chain_goal_options(), &goal,
                         RTKL_KEYS("position", "rotation", "hint"));
        goal.position = read_point(&call.reader, 3, "position", &room.position);
        goal.rotation = read_rotation(&call.reader, 3, &room.rotation);
        goal.hint = read_point(&call.reader, 3, "hint", &room.hint);
    }
    rtkl_try(
        L, call.world,
        rtk_animator_set_chain_ik(call.world, call.animator, end, lua_isnil(L, 3) ? NULL : &goal));
    return 0;
}

static int constrain(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "constrain", 3);
    const char *node = rtkl_read_text(&call.reader, 2);
    rtk_constraint_def def = rtk_constraint_default();
    if (!lua_isnil(L, 3))
        rtkl_read_struct(&call.reader, 3, constraint_options(), &def, NULL);
    rtkl_try(
        L, call.world,
        rtk_animator_constrain(call.world, call.animator, node, lua_isnil(L, 3) ? NULL : &def));
    return 0;
}

static int set_body_offset(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "set_body_offset", 2);
    rtk_vec3 offset = rtkl_read_value(&call.reader, 2, rtk_field_for_type(RTK_TYPE_VEC3)).vec3;
    rtkl_try(L, call.world, rtk_animator_set_body_offset(call.world, call.animator, offset));
    return 0;
}

static int look_at(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "look_at", 2);
    rtk_look_goal goal = rtk_look_goal_default();
    target room;
    if (!lua_isnil(L, 2)) {
        rtkl_read_struct(&call.reader, 2, look_goal_options(), &goal, RTKL_KEYS("position"));
        goal.position = read_point(&call.reader, 2, "position", &room.position);
    }
    rtkl_try(L, call.world,
             rtk_animator_look_at(call.world, call.animator, lua_isnil(L, 2) ? NULL : &goal));
    return 0;
}

static int aim(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "aim", 3);
    const char *node = rtkl_read_text(&call.reader, 2);
    rtk_aim_goal goal = rtk_aim_goal_default();
    target room;
    if (!lua_isnil(L, 3)) {
        rtkl_read_struct(&call.reader, 3, aim_goal_options(), &goal, RTKL_KEYS("position"));
        goal.position = read_point(&call.reader, 3, "position", &room.position);
    }
    rtkl_try(L, call.world,
             rtk_animator_aim(call.world, call.animator, node, lua_isnil(L, 3) ? NULL : &goal));
    return 0;
}

static int match_target(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "match_target", 2);
    rtkl_reader *reader = &call.reader;
    rtk_match_def def = rtk_match_default();
    target room;
    rtk_value part;
    if (!lua_isnil(L, 2)) {
        /* One number is the weight of the rotation too, unless that has its own. */
        if (rtkl_enter(reader, 2, "weight")) {
            def.rotation_weight = lua_type(L, -1) == LUA_TNUMBER ? (float)lua_tonumber(L, -1) : 1;
            rtkl_leave(reader);
        }
        rtkl_read_struct(reader, 2, match_options(), &def,
                         RTKL_KEYS("part", "position", "rotation"));
        def.part = read_optional(reader, 2, "part", RTK_TYPE_TEXT, &part) ? part.text : NULL;
        def.position = read_point(reader, 2, "position", &room.position);
        def.rotation = read_rotation(reader, 2, &room.rotation);
    }
    rtkl_try(L, call.world,
             rtk_animator_match_target(call.world, call.animator, lua_isnil(L, 2) ? NULL : &def));
    return 0;
}

static int predict(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "predict", 3);
    const char *part = rtkl_read_text(&call.reader, 2);
    rtk_transform place = RTK_NO_TRANSFORM;
    rtkl_try(L, call.world,
             rtk_animator_predict(call.world, call.animator, part,
                                  rtkl_read_number(&call.reader, 3), &place));
    rtkl_push_vec3(L, place.position);
    rtkl_push_quat(L, place.rotation);
    return 2;
}

static int plant_feet(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "plant_feet", 2);
    rtk_foot_placement_def def = rtk_foot_placement_default();
    rtkl_read_struct(&call.reader, 2, foot_placement_kind()->def, &def, NULL);
    rtk_id placement = 0;
    rtkl_try(L, call.world, rtk_animator_plant_feet(call.world, call.animator, &def, &placement));
    rtkl_push_object(L, call.world, placement);
    return 1;
}

static const rtkl_member internal_functions[] = {
    RTKL_FUNCTION("plant_feet", plant_feet,
                  "fun(animator: retake.Animator, options: table): retake.ModifierFootPlacement",
                  "Gives the animator a foot placement."),
    {0},
};

static const rtkl_member foot_placement_members[] = {
    RTKL_FUNCTION("disconnect", rtkl_destroy, "fun()", "Stops it. The feet keep their last goals."),
    {0},
};

static const rtkl_member members[] = {
    RTKL_FUNCTION("set_ik", set_ik, "fun(limb: string, goal?: retake.LimbGoal)",
                  "Has a hand, a foot or any node reach for a place in the world; nil lets go."),
    RTKL_FUNCTION("set_chain_ik", set_chain_ik, "fun(node: string, goal?: retake.ChainGoal)",
                  "Bends a chain of any length so that its end reaches a place; nil lets go."),
    RTKL_FUNCTION("constrain", constrain, "fun(node: string, constraint?: retake.Constraint)",
                  "Has a node copy the place of another node or an entity; nil lets go."),
    RTKL_FUNCTION("set_body_offset", set_body_offset, "fun(offset: retake.Vector)",
                  "Moves the hips, in the world, before the other goals are solved."),
    RTKL_FUNCTION("look_at", look_at, "fun(goal?: retake.LookGoal)",
                  "Has a humanoid look at a place, with body, head and eyes; nil lets go."),
    RTKL_FUNCTION("aim", aim, "fun(node: string, goal?: retake.AimGoal)",
                  "Points an axis of any node at a place; nil lets go."),
    RTKL_FUNCTION("match_target", match_target, "fun(match?: retake.Match)",
                  "Steers the entity so that a part reaches a place at a time; nil gives up."),
    RTKL_FUNCTION("predict", predict,
                  "fun(part: string, normalized_time: number): retake.Vec3, retake.Quat",
                  "Where \"root\", \"body\", a bone or a node will be, if the state plays on."),
    {0},
};

void rtkl_open_characters(lua_State *L) {
    rtkl_extend(L, animator_kind(), members);
    rtkl_extend(L, foot_placement_kind(), foot_placement_members);
    rtkl_add_functions(L, "internal", internal_functions);
    rtkl_open_gaits(L);
}
