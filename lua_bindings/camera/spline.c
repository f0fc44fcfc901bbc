/* `retake.spline`. */
#include "lua_bindings/camera/camera.h"
#include "world/property.h"

RTKL_STOCK_ASSET_KIND(spline_kind, "spline")

static const rtk_field spline_fields[] = {
    RTK_TEXT(rtk_spline_def, name, "For messages."),
    RTK_BOOL(rtk_spline_def, closed, "Whether it returns to its first point."),
    RTK_BOOL(rtk_spline_def, straight, "Whether it goes from point to point in straight lines."),
};

static const rtk_struct spline_table = {RTK_STRUCT("spline", rtk_spline_def, spline_fields)};

static void read_points(rtkl_reader *reader, int list, rtk_spline_def *def) {
    list = lua_absindex(reader->L, list);
    def->point_count = rtkl_read_length(reader, list);
    rtk_vec3 *points = rtkl_scratch(reader, def->point_count, sizeof *points);
    for (size_t i = 0; i < def->point_count; i++) {
        rtkl_enter_item(reader, list, (lua_Integer)i + 1);
        points[i] = rtkl_read_value(reader, -1, rtk_field_for_type(RTK_TYPE_VEC3)).vec3;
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
    lua_pushnumber(L, rtk_spline_nearest(self, rtkl_check_vec3(L, 2, "nearest: point")));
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
    RTKL_FUNCTION("nearest", nearest, "fun(point: retake.Vector): number",
                  "The progress of its nearest point."),
    {0},
};

void rtkl_open_splines(lua_State *L) {
    static const rtkl_shorthand points = {"spline", push_spline};
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, spline_kind(), spline_members);
    rtkl_add_shorthand(L, &points);
}
