/* `retake.spline`. */
#include "lua_bindings/camera/camera.h"
#include "world/property.h"

#include <stdio.h>

RTKL_STOCK_ASSET_KIND(spline_kind, "spline")

static const rtk_field spline_fields[] = {
    RTK_TEXT(rtk_spline_def, name, "For messages."),
    RTK_BOOL(rtk_spline_def, closed, "Whether it returns to its first point."),
    RTK_BOOL(rtk_spline_def, straight, "Whether it goes from point to point in straight lines."),
};

static const rtk_struct spline_table = {RTK_STRUCT("spline", rtk_spline_def, spline_fields)};

static const char *const coordinate_keys[] = {"x", "y", "z", NULL};

/* Release 1 accepted any key beside a point's numbers, so one that means nothing only warns. A
 * spline belongs to no world, so there is no "warning" event to take this. */
static void warn_of_stray_keys(rtkl_reader *reader, int point, size_t number, bool *has_warned) {
    lua_State *L = reader->L;
    const char *stray = NULL;
    for (lua_pushnil(L); lua_next(L, point); lua_pop(L, 1)) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
        if (key && strcmp(key, "roll") != 0 && (!stray || strcmp(key, stray) < 0))
            stray = key;
    }
    if (!stray || *has_warned)
        return;
    *has_warned = true;
    fprintf(stderr,
            "retake: warning: spline: point %zu has the key '%s', which is ignored; beside its "
            "position a point takes only 'roll'\n",
            number, stray);
}

/* `{ x = 1, y = 2, z = 3, roll = 4 }` */
static rtk_vec3 read_named_point(rtkl_reader *reader, int point) {
    static const rtk_field coordinate = {.type = RTK_FIELD_FLOAT};
    float at[3] = {0};
    rtkl_read_struct(reader, point, NULL, NULL, RTKL_KEYS("x", "y", "z", "roll"));
    for (size_t i = 0; i < RTK_COUNT(at); i++) {
        if (rtkl_enter(reader, point, coordinate_keys[i])) {
            at[i] = (float)rtkl_read_value(reader, -1, &coordinate).number;
            rtkl_leave(reader);
        }
    }
    return (rtk_vec3){at[0], at[1], at[2]};
}

static bool has_key(rtkl_reader *reader, int table, const char *key) {
    bool found = rtkl_enter(reader, table, key);
    if (found)
        rtkl_leave(reader);
    return found;
}

static rtk_vec3 read_place(rtkl_reader *reader, int point) {
    const rtk_field *vector = rtk_field_for_type(RTK_TYPE_VEC3);
    if (!lua_istable(reader->L, point) || lua_rawlen(reader->L, point) > 0)
        return rtkl_read_value(reader, point, vector).vec3;
    if (rtkl_enter(reader, point, "position")) {
        rtk_vec3 place = rtkl_read_value(reader, -1, vector).vec3;
        rtkl_leave(reader);
        rtkl_read_struct(reader, point, NULL, NULL, RTKL_KEYS("position", "roll"));
        return place;
    }
    for (const char *const *key = coordinate_keys; *key; key++) {
        if (has_key(reader, point, *key))
            return read_named_point(reader, point);
    }
    rtkl_reader_error(reader, "expected a point: three numbers, or a `position`");
}

static void read_points(rtkl_reader *reader, int list, rtk_spline_def *def) {
    static const rtk_field degrees = {.type = RTK_FIELD_FLOAT};
    lua_State *L = reader->L;
    list = lua_absindex(L, list);
    def->point_count = rtkl_read_length(reader, list);
    rtk_vec3 *points = rtkl_scratch(reader, def->point_count, sizeof *points);
    float *rolls = rtkl_scratch(reader, def->point_count, sizeof *rolls);
    bool has_warned = false;
    for (size_t i = 0; i < def->point_count; i++) {
        rtkl_enter_item(reader, list, (lua_Integer)i + 1);
        int point = lua_gettop(L);
        points[i] = read_place(reader, point);
        if (lua_istable(L, point) && lua_rawlen(L, point) > 0)
            warn_of_stray_keys(reader, point, i + 1, &has_warned);
        if (lua_istable(L, point) && rtkl_enter(reader, point, "roll")) {
            rolls[i] = (float)rtkl_read_value(reader, -1, &degrees).number;
            def->rolls = rolls;
            rtkl_leave(reader);
        }
        rtkl_leave(reader);
    }
    def->points = points;
}

/* The points are the table's list part, or its `points`. */
static bool push_spline(rtkl_reader *reader, int index, void *unused) {
    static const char *const interpolations[] = {"cubic", "linear", NULL};
    static const rtk_field interpolation = {.type = RTK_FIELD_ENUM, .choices = interpolations};
    (void)unused;
    if (!lua_istable(reader->L, index))
        return false;
    rtk_spline_def def = {0};
    rtkl_read_struct(reader, index, &spline_table, &def,
                     RTKL_KEYS("points", "interpolation", RTKL_LIST_PART));
    if (rtkl_enter(reader, index, "interpolation")) {
        def.straight = strcmp(rtkl_read_value(reader, -1, &interpolation).text, "linear") == 0;
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, index, "points")) {
        read_points(reader, -1, &def);
        rtkl_leave(reader);
    } else {
        read_points(reader, index, &def);
    }
    rtk_spline *spline = NULL;
    rtk_error error;
    return rtkl_push_built(reader->L, rtk_spline_create(NULL, &def, &spline, &error), &spline,
                           &error);
}

static int create_spline(lua_State *L) {
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "spline", 1);
    return push_spline(&reader, 1, NULL);
}

static const rtk_spline *check_spline(lua_State *L) {
    return rtkl_check_asset(L, 1, spline_kind());
}

static int get_length(lua_State *L) {
    lua_pushnumber(L, rtk_spline_length(check_spline(L)));
    return 1;
}

static int get_closed(lua_State *L) {
    lua_pushboolean(L, rtk_spline_is_closed(check_spline(L)));
    return 1;
}

static int at(lua_State *L) {
    const rtk_spline *self = check_spline(L);
    rtk_spline_point point = rtk_spline_at(self, rtkl_check_number(L, 2, "at: progress"));
    rtkl_push_vec3(L, point.position);
    rtkl_push_vec3(L, point.tangent);
    return 2;
}

static int nearest(lua_State *L) {
    const rtk_spline *self = check_spline(L);
    rtk_vec3 point = rtkl_check_vec3(L, 2, "nearest: point");
    if (lua_isnoneornil(L, 3))
        lua_pushnumber(L, rtk_spline_nearest(self, point));
    else
        lua_pushnumber(
            L, rtk_spline_nearest_from(self, point, rtkl_check_number(L, 3, "nearest: from")));
    return 1;
}

static int roll_at(lua_State *L) {
    const rtk_spline *self = check_spline(L);
    lua_pushnumber(L, rtk_spline_at(self, rtkl_check_number(L, 2, "roll_at: progress")).roll);
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("spline", create_spline, "fun(options: retake.SplineOptions): retake.Spline",
                  "A smooth path through a list of points."),
    {0},
};

static const rtkl_member spline_members[] = {
    RTKL_PROPERTY("length", get_length, NULL, "number", "In metres."),
    RTKL_PROPERTY("closed", get_closed, NULL, "boolean", "Whether it returns to its first point."),
    RTKL_FUNCTION("at", at, "fun(progress: number): retake.Vec3, retake.Vec3",
                  "The point and the direction at that share of its length."),
    RTKL_FUNCTION("nearest", nearest, "fun(point: retake.Vector, from?: number): number",
                  "The progress of its nearest point; with `from`, on the stretch around that."),
    RTKL_FUNCTION("roll_at", roll_at, "fun(progress: number): number",
                  "How far it banks there, in degrees."),
    {0},
};

void rtkl_open_splines(lua_State *L) {
    static const rtkl_shorthand points = {"spline", push_spline};
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, spline_kind(), spline_members);
    rtkl_add_shorthand(L, &points);
}
