/* vec3, quat and color: immutable values. */
#include "base/maths.h"
#include "base/value.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"

typedef struct vector_userdata {
    const void *tag;
    float floats[4];
} vector_userdata;

/* The address of each is its userdata's tag and its class's key. */
static const rtk_asset_kind vec3_type = {"vec3"}, quat_type = {"quat"}, color_type = {"color"};

/* Its metatable is for the caller to set. */
static inline void push_bare(lua_State *L, const rtk_asset_kind *type, float x, float y, float z,
                             float w) {
    *(vector_userdata *)lua_newuserdatauv(L, sizeof(vector_userdata), 0) =
        (vector_userdata){type, {x, y, z, w}};
}

static void push_vector(lua_State *L, const rtk_asset_kind *type, float x, float y, float z,
                        float w) {
    push_bare(L, type, x, y, z, w);
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    lua_setmetatable(L, -2);
}

int rtkl_vec3_class_reference(lua_State *L) {
    return rtkl_reference_of(L, &vec3_type);
}

void rtkl_push_vec3_in(lua_State *L, const rtkl_world *home, rtk_vec3 v) {
    push_bare(L, &vec3_type, v.x, v.y, v.z, 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, home->vec3_class);
    lua_setmetatable(L, -2);
}

void rtkl_push_vec3(lua_State *L, rtk_vec3 v) {
    push_vector(L, &vec3_type, v.x, v.y, v.z, 0);
}

void rtkl_push_quat(lua_State *L, rtk_quat q) {
    push_vector(L, &quat_type, q.x, q.y, q.z, q.w);
}

void rtkl_push_color(lua_State *L, rtk_color color) {
    push_vector(L, &color_type, color.r, color.g, color.b, color.a);
}

static inline bool read_vector(const vector_userdata *vector, rtk_value *out) {
    if (vector->tag == &vec3_type)
        out->type = RTK_TYPE_VEC3;
    else if (vector->tag == &quat_type)
        out->type = RTK_TYPE_QUAT;
    else if (vector->tag == &color_type)
        out->type = RTK_TYPE_COLOR;
    else
        return false;
    memcpy(out->floats, vector->floats, sizeof out->floats);
    return true;
}

bool rtkl_to_vector(lua_State *L, int index, rtk_value *out) {
    const vector_userdata *vector = lua_touserdata(L, index);
    return vector && lua_rawlen(L, index) == sizeof *vector && read_vector(vector, out);
}

/* Arithmetic takes a vec3 as it is, NaN included: that is refused where it would enter state. */
static inline rtk_vec3 vec3_operand(lua_State *L, int index) {
    const vector_userdata *v = rtkl_to_tagged(L, index, &vec3_type);
    return v ? (rtk_vec3){v->floats[0], v->floats[1], v->floats[2]}
             : rtkl_check_vec3(L, index, "vec3");
}

static rtk_quat quat_operand(lua_State *L, int index) {
    const vector_userdata *q = rtkl_to_tagged(L, index, &quat_type);
    return q ? (rtk_quat){q->floats[0], q->floats[1], q->floats[2], q->floats[3]}
             : rtkl_check_quat(L, index, "quat");
}

static int return_vec3(lua_State *L, rtk_vec3 v) {
    rtkl_push_vec3(L, v);
    return 1;
}

/* An operator has the class of vec3s as its upvalue, which spares it a search of the registry. */
static inline int return_from_operator(lua_State *L, rtk_vec3 v) {
    push_bare(L, &vec3_type, v.x, v.y, v.z, 0);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    return 1;
}

static int return_quat(lua_State *L, rtk_quat q) {
    rtkl_push_quat(L, q);
    return 1;
}

static int return_number(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

/* ---- What all three share ---- */

static rtk_value check_vector(lua_State *L) {
    rtk_value self;
    if (!rtkl_to_vector(L, 1, &self))
        rtkl_error(L, "expected a vector, got %s (a method is called with a colon)",
                   rtkl_type_name(L, 1));
    return self;
}

/* The component that the key at 2 names, as a letter or a place in a list, or -1. */
static int component_named(lua_State *L, const void *type) {
    int count = type == &vec3_type ? 3 : 4;
    if (lua_type(L, 2) != LUA_TSTRING) {
        lua_Integer place = lua_isinteger(L, 2) ? lua_tointeger(L, 2) : 0;
        return place >= 1 && place <= count ? (int)place - 1 : -1;
    }
    size_t length = 0;
    const char *key = lua_tolstring(L, 2, &length);
    for (int i = 0; length == 1 && i < count; i++) {
        if (*key == "xyzw"[i] || (type == &color_type && *key == "rgba"[i]))
            return i;
    }
    return -1;
}

static int vector_index(lua_State *L) {
    /* Scripts cannot call a metamethod on anything else. */
    const vector_userdata *self = lua_touserdata(L, 1);
    int component = component_named(L, self->tag);
    if (component >= 0)
        return return_number(L, self->floats[component]);
    /* Nil for the rest, so that `v.w` can tell a quat from a vec3 and `ipairs` ends. */
    lua_settop(L, 2);
    lua_rawget(L, lua_upvalueindex(1));
    return 1;
}

static int vector_newindex(lua_State *L) {
    const char *type = rtkl_type_name(L, 1);
    rtkl_error(L,
               "a %s is immutable, so its %s cannot be set; assign a whole new one, as in "
               "`e.position = retake.vec3(1, e.position.y, e.position.z)`",
               type, luaL_tolstring(L, 2, NULL));
}

static int vector_equal(lua_State *L) {
    rtk_value a, b;
    lua_pushboolean(L, rtkl_to_vector(L, 1, &a) && rtkl_to_vector(L, 2, &b) && a.type == b.type &&
                           rtk_quat_equal(a.quat, b.quat));
    return 1;
}

static int vector_tostring(lua_State *L) {
    char text[100];
    lua_pushfstring(L, "%s%s", rtkl_type_name(L, 1),
                    rtk_value_format(check_vector(L), text, sizeof text));
    return 1;
}

static int vector_unpack(lua_State *L) {
    rtk_value self = check_vector(L);
    for (uint32_t i = 0; i < rtk_type_floats(self.type); i++)
        lua_pushnumber(L, self.floats[i]);
    return (int)rtk_type_floats(self.type);
}

static int vector_length(lua_State *L) {
    lua_pushinteger(L, rtk_type_floats(check_vector(L).type));
    return 1;
}

static float component_argument(lua_State *L, int index, const char *type, double otherwise) {
    if (lua_type(L, index) == LUA_TNUMBER)
        return (float)lua_tonumber(L, index);
    if (index <= lua_gettop(L))
        rtkl_error(L, "%s: %c: expected a number, got %s", type, "xyzw"[index - 1],
                   rtkl_type_name(L, index));
    return (float)otherwise;
}

static bool is_one_table_or_vector(lua_State *L) {
    return lua_gettop(L) == 1 && (lua_istable(L, 1) || lua_isuserdata(L, 1));
}

/* ---- vec3 ---- */

static int vec3_new(lua_State *L) {
    if (is_one_table_or_vector(L))
        return return_vec3(L, vec3_operand(L, 1));
    float x = component_argument(L, 1, "vec3", 0);
    float y = component_argument(L, 2, "vec3", 0);
    return return_vec3(L, (rtk_vec3){x, y, component_argument(L, 3, "vec3", 0)});
}

/* A factor or a divisor: a number stands for all three. */
static inline rtk_vec3 factor_operand(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TNUMBER
               ? rtk_vec3_scale(RTK_ONE, (float)lua_tonumber(L, index))
               : vec3_operand(L, index);
}

static int vec3_add(lua_State *L) {
    rtk_vec3 a = vec3_operand(L, 1);
    return return_from_operator(L, rtk_vec3_add(a, vec3_operand(L, 2)));
}

static int vec3_sub(lua_State *L) {
    rtk_vec3 a = vec3_operand(L, 1);
    return return_from_operator(L, rtk_vec3_sub(a, vec3_operand(L, 2)));
}

static int vec3_mul(lua_State *L) {
    rtk_vec3 a = factor_operand(L, 1);
    return return_from_operator(L, rtk_vec3_mul(a, factor_operand(L, 2)));
}

static int vec3_div(lua_State *L) {
    rtk_vec3 a = factor_operand(L, 1), b = factor_operand(L, 2);
    return return_from_operator(L, (rtk_vec3){a.x / b.x, a.y / b.y, a.z / b.z});
}

static int vec3_negate(lua_State *L) {
    return return_from_operator(L, rtk_vec3_sub(RTK_ZERO, vec3_operand(L, 1)));
}

static int vec3_length(lua_State *L) {
    return return_number(L, rtk_vec3_exact_length(vec3_operand(L, 1)));
}

static int vec3_normalized(lua_State *L) {
    return return_vec3(L, rtk_vec3_unit_or(vec3_operand(L, 1), RTK_ZERO));
}

static int vec3_dot(lua_State *L) {
    rtk_vec3 a = vec3_operand(L, 1);
    return return_number(L, rtk_vec3_dot(a, vec3_operand(L, 2)));
}

static int vec3_cross(lua_State *L) {
    rtk_vec3 a = vec3_operand(L, 1);
    return return_vec3(L, rtk_vec3_cross(a, vec3_operand(L, 2)));
}

static int vec3_distance(lua_State *L) {
    rtk_vec3 a = vec3_operand(L, 1);
    return return_number(L, rtk_vec3_exact_length(rtk_vec3_sub(a, vec3_operand(L, 2))));
}

static int vec3_lerp(lua_State *L) {
    rtk_vec3 a = vec3_operand(L, 1), b = vec3_operand(L, 2);
    return return_vec3(L, rtk_vec3_lerp(a, b, (float)rtkl_check_number(L, 3, "lerp: t")));
}

/* ---- quat and color ---- */

static int quat_new(lua_State *L) {
    lua_remove(L, 1); /* The table `retake.quat`, which is being called. */
    if (is_one_table_or_vector(L))
        return return_quat(L, quat_operand(L, 1));
    float x = component_argument(L, 1, "quat", 0);
    float y = component_argument(L, 2, "quat", 0);
    float z = component_argument(L, 3, "quat", 0);
    return return_quat(L, (rtk_quat){x, y, z, component_argument(L, 4, "quat", 1)});
}

static int quat_axis_angle(lua_State *L) {
    rtk_vec3 axis = rtkl_check_vec3(L, 1, "axis_angle: axis");
    return return_quat(L,
                       rtk_quat_axis_angle(axis, rtkl_check_number(L, 2, "axis_angle: degrees")));
}

static int quat_look(lua_State *L) {
    rtk_vec3 forward = rtkl_check_vec3(L, 1, "look: forward");
    rtk_vec3 up = lua_isnoneornil(L, 2) ? RTK_Y : rtkl_check_vec3(L, 2, "look: up");
    return return_quat(L, rtk_quat_look(forward, up));
}

static int quat_mul(lua_State *L) {
    rtk_quat q = quat_operand(L, 1);
    if (rtkl_to_tagged(L, 2, &quat_type))
        return return_quat(L, rtk_quat_mul(q, quat_operand(L, 2)));
    return return_vec3(L, rtk_quat_rotate(rtk_quat_normalize(q), vec3_operand(L, 2)));
}

static int quat_inverse(lua_State *L) {
    return return_quat(L, rtk_quat_inverse(rtk_quat_normalize(quat_operand(L, 1))));
}

static int quat_normalized(lua_State *L) {
    return return_quat(L, rtk_quat_normalize(quat_operand(L, 1)));
}

static int quat_slerp(lua_State *L) {
    rtk_quat a = quat_operand(L, 1), b = quat_operand(L, 2);
    return return_quat(L, rtk_quat_slerp(a, b, (float)rtkl_check_number(L, 3, "slerp: t")));
}

static int quat_angle_to(lua_State *L) {
    rtk_quat a = rtkl_check_quat(L, 1, "angle_to");
    return return_number(L, rtk_quat_angle(a, rtkl_check_quat(L, 2, "angle_to")));
}

static int quat_angles(lua_State *L) {
    rtk_angles angles = rtk_quat_angles(rtk_quat_normalize(quat_operand(L, 1)));
    lua_pushnumber(L, angles.yaw);
    lua_pushnumber(L, angles.pitch);
    lua_pushnumber(L, angles.roll);
    return 3;
}

static int color_new(lua_State *L) {
    float r = component_argument(L, 1, "color", 0);
    float g = component_argument(L, 2, "color", 0);
    float b = component_argument(L, 3, "color", 0);
    rtkl_push_color(L, (rtk_color){r, g, b, component_argument(L, 4, "color", 1)});
    return 1;
}

/* ---- retake.damp ---- */

static int damp(lua_State *L) {
    static const rtk_field seconds = {.type = RTK_FIELD_DOUBLE, RTK_AT_LEAST(0)};
    static const rtk_field per_axis = {.type = RTK_FIELD_DAMPING};
    double dt = rtkl_check_value(L, 4, "damp: dt", &seconds).number;
    if (lua_type(L, 1) != LUA_TNUMBER && !rtkl_to_tagged(L, 1, &quat_type)) {
        rtk_vec3 from = rtkl_check_vec3(L, 1, "damp: from"), to = rtkl_check_vec3(L, 2, "damp: to");
        rtk_vec3 damping = rtkl_check_value(L, 3, "damp: damping", &per_axis).vec3;
        return return_vec3(L, (rtk_vec3){rtk_lerpf(from.x, to.x, rtk_damp_share(damping.x, dt)),
                                         rtk_lerpf(from.y, to.y, rtk_damp_share(damping.y, dt)),
                                         rtk_lerpf(from.z, to.z, rtk_damp_share(damping.z, dt))});
    }
    double share = rtk_damp_share(rtkl_check_value(L, 3, "damp: damping", &seconds).number, dt);
    if (lua_type(L, 1) != LUA_TNUMBER) {
        rtk_quat from = quat_operand(L, 1);
        return return_quat(L, rtk_quat_slerp(from, rtkl_check_quat(L, 2, "damp: to"), share));
    }
    double from = rtkl_check_number(L, 1, "damp: from"), to = rtkl_check_number(L, 2, "damp: to");
    return return_number(L, share == 1 ? to : from + (to - from) * share);
}

/* ---- Opening ---- */

static const rtkl_member vec3_members[] = {
    RTKL_FUNCTION("length", vec3_length, "fun(): number", "Its length."),
    RTKL_FUNCTION("normalized", vec3_normalized, "fun(): retake.Vec3", "Of length 1, or zero."),
    RTKL_FUNCTION("dot", vec3_dot, "fun(other: retake.Vector): number", "The dot product."),
    RTKL_FUNCTION("cross", vec3_cross, "fun(other: retake.Vector): retake.Vec3",
                  "The cross product."),
    RTKL_FUNCTION("distance", vec3_distance, "fun(other: retake.Vector): number", "How far apart."),
    RTKL_FUNCTION("lerp", vec3_lerp, "fun(to: retake.Vector, t: number): retake.Vec3",
                  "Part of the way to another."),
    RTKL_FUNCTION("unpack", vector_unpack, "fun(): number, number, number", "x, y and z."),
    {0},
};

static const rtkl_member quat_members[] = {
    RTKL_FUNCTION("inverse", quat_inverse, "fun(): retake.Quat", "The opposite turn."),
    RTKL_FUNCTION("normalized", quat_normalized, "fun(): retake.Quat", "Of length 1."),
    RTKL_FUNCTION("slerp", quat_slerp, "fun(to: retake.Rotation, t: number): retake.Quat",
                  "Part of the short way to another, at constant speed."),
    RTKL_FUNCTION("angle_to", quat_angle_to, "fun(other: retake.Rotation): number", "In degrees."),
    RTKL_FUNCTION("angles", quat_angles, "fun(): number, number, number",
                  "The yaw, pitch and roll of an entity with this rotation."),
    RTKL_FUNCTION("unpack", vector_unpack, "fun(): number, number, number, number", "x, y, z, w."),
    {0},
};

static const rtkl_member color_members[] = {
    RTKL_FUNCTION("unpack", vector_unpack, "fun(): number, number, number, number", "r, g, b, a."),
    {0},
};

static const rtkl_member functions[] = {
    RTKL_FUNCTION("vec3", vec3_new,
                  "fun(x?: number|retake.Vector, y?: number, z?: number): retake.Vec3",
                  "An immutable vector."),
    RTKL_FUNCTION("color", color_new,
                  "fun(r: number, g: number, b: number, a?: number): retake.Color",
                  "An immutable colour."),
    RTKL_FUNCTION(
        "damp", damp, "fun(from: any, to: any, damping: number|retake.Vector, dt: number): any",
        "Moves a number, vector or rotation so that `damping` seconds close 99% of the gap."),
    {0},
};

static const rtkl_member quat_functions[] = {
    RTKL_FUNCTION("axis_angle", quat_axis_angle,
                  "fun(axis: retake.Vector, degrees: number): retake.Quat",
                  "A turn about an axis."),
    RTKL_FUNCTION("look", quat_look, "fun(forward: retake.Vector, up?: retake.Vector): retake.Quat",
                  "The rotation that turns +Z to `forward`."),
    {0},
};

static void open_class(lua_State *L, const rtk_asset_kind *type, const rtkl_member *members,
                       const luaL_Reg *operators) {
    static const luaL_Reg shared[] = {
        {"__index", vector_index}, {"__newindex", vector_newindex}, {"__eq", vector_equal},
        {"__len", vector_length},  {"__tostring", vector_tostring}, {0}};
    rtkl_new_class(L, type, type->name, shared);
    lua_pushvalue(L, -1);
    luaL_setfuncs(L, operators, 1);
    lua_pop(L, 1);
    rtkl_extend_asset(L, type, members);
}

void rtkl_open_vectors(lua_State *L) {
    static const luaL_Reg vec3_operators[] = {{"__add", vec3_add},    {"__sub", vec3_sub},
                                              {"__mul", vec3_mul},    {"__div", vec3_div},
                                              {"__unm", vec3_negate}, {0}};
    open_class(L, &vec3_type, vec3_members, vec3_operators);
    open_class(L, &quat_type, quat_members, (const luaL_Reg[]){{"__mul", quat_mul}, {0}});
    open_class(L, &color_type, color_members, (const luaL_Reg[]){{0}});
    rtkl_add_functions(L, NULL, functions);
    rtkl_add_functions(L, "quat", quat_functions);

    rtkl_push_module(L);
    lua_getfield(L, -1, "quat");
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, quat_new);
    lua_setfield(L, -2, "__call");
    lua_setmetatable(L, -2);
    lua_pop(L, 2);
}
