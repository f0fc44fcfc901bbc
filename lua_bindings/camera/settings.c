/* The settings of components that are more than one value: rings, recentring, polygons and
 * noise. */
#include "lua_bindings/camera/camera.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/userdata.h"
#include "world/property.h"

RTKL_STOCK_STRUCT(ring_table, rtk_ring)
RTKL_STOCK_STRUCT(noise_layer_table, rtk_noise_layer)

static bool has_list_part(const rtkl_reader *reader, int index) {
    rtkl_open_constant(reader->L, index);
    return lua_istable(reader->L, index) && lua_rawlen(reader->L, index) > 0;
}

/* `{ height, radius }` */
static bool read_ring(rtkl_reader *reader, int index, void *out) {
    if (!has_list_part(reader, index))
        return false;
    rtk_vec2 pair = rtkl_read_value(reader, index, rtk_field_for_type(RTK_TYPE_VEC2)).vec2;
    *(rtk_ring *)out = (rtk_ring){pair.x, pair.y};
    return true;
}

/* `{ width, height }` */
static bool read_sensor(rtkl_reader *reader, int index, void *out) {
    static const rtk_field size = {.type = RTK_FIELD_VEC2, .flags = RTK_POSITIVE};
    if (!has_list_part(reader, index))
        return false;
    rtk_vec2 pair = rtkl_read_value(reader, index, &size).vec2;
    *(rtk_sensor *)out = (rtk_sensor){pair.x, pair.y};
    return true;
}

/* A list of three in any order, or `false` for none. */
static bool read_rings(rtkl_reader *reader, int index, void *out) {
    rtk_rings *rings = out;
    if (!lua_toboolean(reader->L, index)) {
        *rings = (rtk_rings){0};
        return true;
    }
    if (!has_list_part(reader, index))
        return false;
    if (rtkl_read_length(reader, index) != 3)
        rtkl_reader_error(reader, "expected three rings, each { height, radius }");
    rtk_ring sorted[3] = {{0}};
    for (int i = 0; i < 3; i++) {
        rtk_ring ring = {0};
        rtkl_enter_item(reader, index, i + 1);
        rtkl_read_nested(reader, -1, ring_table(), &ring);
        rtkl_leave(reader);
        int at = i;
        for (; at > 0 && sorted[at - 1].height < ring.height; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = ring;
    }
    *rings = (rtk_rings){sorted[0], sorted[1], sorted[2]};
    return true;
}

/* Giving it at all turns it on. */
static bool read_recenter(rtkl_reader *reader, int index, void *out) {
    static const rtk_field seconds = {.type = RTK_FIELD_FLOAT, RTK_AT_LEAST(0)};
    rtk_recenter *recenter = out;
    recenter->enabled = lua_toboolean(reader->L, index);
    if (lua_type(reader->L, index) == LUA_TNUMBER)
        recenter->wait = (float)rtkl_read_value(reader, index, &seconds).number;
    return lua_type(reader->L, index) == LUA_TNUMBER || lua_isboolean(reader->L, index) ||
           lua_isnil(reader->L, index);
}

/* A component is made without a world, so the first object that it names tells which one it is. */
static rtk_id read_ignored_target(rtkl_reader *reader, int index) {
    static const rtk_field target = {.type = RTK_FIELD_OBJECT, .refers_to = "entity|group"};
    const rtkl_handle *handle = rtkl_to_handle(reader->L, index);
    if (handle && !reader->world)
        reader->world = handle->home->world;
    return rtkl_read_value(reader, index, &target).object;
}

/* This reads a list of entities and groups, a single one, or nil for none. */
static bool read_ignored(rtkl_reader *reader, int index, void *out) {
    rtk_ignored *ignored = out;
    *ignored = (rtk_ignored){0};
    if (!lua_istable(reader->L, index)) {
        ignored->targets[0] = lua_isnil(reader->L, index) ? 0 : read_ignored_target(reader, index);
        return true;
    }
    size_t count = rtkl_read_length(reader, index);
    if (count > RTK_MAX_IGNORED)
        rtkl_reader_error(reader, "has %zu entries, past the limit of %d; use a group or `layers`",
                          count, RTK_MAX_IGNORED);
    if (count == 0) {
        /* A copy of a rig names each entry, as `{ first = enemy }`. */
        for (lua_pushnil(reader->L); lua_next(reader->L, index); lua_pop(reader->L, 1))
            (void)read_ignored_target(reader, -1);
        return false;
    }
    rtkl_read_struct(reader, index, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(reader, index, (lua_Integer)i + 1);
        ignored->targets[i] = read_ignored_target(reader, -1);
        rtkl_leave(reader);
    }
    return true;
}

/* One number for all three. */
static bool read_angles(rtkl_reader *reader, int index, void *out) {
    if (lua_type(reader->L, index) != LUA_TNUMBER)
        return false;
    float each = (float)rtkl_read_number(reader, index);
    *(rtk_angles *)out = (rtk_angles){each, each, each};
    return true;
}

/* Points in space lie in the plane across which they differ least. */
static rtk_plane flattest_plane(const rtk_vec3 *points, size_t count) {
    rtk_vec3 spread = RTK_ZERO;
    for (size_t i = 1; i < count; i++) {
        rtk_vec3 off = rtk_vec3_sub(points[i], points[0]);
        spread = rtk_vec3_add(spread, rtk_vec3_mul(off, off));
    }
    if (spread.z <= spread.x && spread.z <= spread.y)
        return RTK_PLANE_XY;
    return spread.y <= spread.x ? RTK_PLANE_XZ : RTK_PLANE_ZY;
}

static bool push_polygon(rtkl_reader *reader, int index, void *unused) {
    static const char *const plane_names[] = {"auto", "xy", "xz", "zy", NULL};
    static const rtk_field plane_field = {"plane", .type = RTK_FIELD_ENUM, .choices = plane_names};
    (void)unused;
    if (!lua_istable(reader->L, index))
        return false;
    rtk_plane plane = RTK_PLANE_AUTO;
    rtkl_read_struct(reader, index, &(rtk_struct){"polygon", sizeof plane, &plane_field, 1}, &plane,
                     RTKL_KEYS(RTKL_LIST_PART));
    size_t count = rtkl_read_length(reader, index);
    rtk_vec3 *given = rtkl_scratch(reader, count, sizeof *given);
    bool in_space = false;
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(reader, index, (lua_Integer)i + 1);
        bool is_pair = lua_istable(reader->L, -1) && lua_rawlen(reader->L, -1) == 2;
        const rtk_field *field = rtk_field_for_type(is_pair ? RTK_TYPE_VEC2 : RTK_TYPE_VEC3);
        rtk_value point = rtkl_read_value(reader, -1, field);
        given[i] = is_pair ? (rtk_vec3){point.vec2.x, point.vec2.y, 0} : point.vec3;
        in_space |= !is_pair;
        rtkl_leave(reader);
    }
    if (in_space && plane == RTK_PLANE_AUTO)
        plane = flattest_plane(given, count);
    rtk_vec2 *points = rtkl_scratch(reader, count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        points[i] = (rtk_vec2){in_space && plane == RTK_PLANE_ZY ? given[i].z : given[i].x,
                               in_space && plane == RTK_PLANE_XZ ? given[i].z : given[i].y};
    rtk_polygon *polygon = NULL;
    rtk_error error;
    return rtkl_push_built(reader->L,
                           rtk_polygon_create(NULL, points, count, plane, &polygon, &error),
                           &polygon, &error);
}

static void read_layer(rtkl_reader *reader, int index, rtk_noise_layer *layer) {
    rtk_struct_defaults(noise_layer_table(), layer);
    rtkl_read_struct(reader, index, noise_layer_table(), layer, NULL);
}

/* A stock profile's name, a list of layers, or one layer. */
static bool push_profile(rtkl_reader *reader, int index, void *unused) {
    lua_State *L = reader->L;
    (void)unused;
    if (lua_type(L, index) == LUA_TSTRING) {
        rtk_field stock = {.type = RTK_FIELD_ENUM, .choices = rtk_stock_noise_names()};
        rtkl_push_asset(L, rtk_stock_noise_profile(rtkl_read_value(reader, index, &stock).text));
        return true;
    }
    if (!lua_istable(L, index))
        return false;
    size_t count = rtkl_read_length(reader, index);
    rtk_noise_layer *layers = rtkl_scratch(reader, count + 1, sizeof *layers);
    if (count)
        rtkl_read_struct(reader, index, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    else
        read_layer(reader, index, layers);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(reader, index, (lua_Integer)i + 1);
        read_layer(reader, -1, &layers[i]);
        rtkl_leave(reader);
    }
    rtk_noise_profile *profile = NULL;
    rtk_error error;
    rtk_status status =
        rtk_noise_profile_create(NULL, NULL, layers, count ? count : 1, &profile, &error);
    return rtkl_push_built(L, status, &profile, &error);
}

void rtkl_open_settings(lua_State *L) {
    static const rtkl_shorthand shorthands[] = {
        {"ring", read_ring},       {"rings", read_rings},     {"recenter", read_recenter},
        {"angles", read_angles},   {"polygon", push_polygon}, {"noise_profile", push_profile},
        {"ignored", read_ignored}, {"sensor", read_sensor},
    };
    for (size_t i = 0; i < RTK_COUNT(shorthands); i++)
        rtkl_add_shorthand(L, &shorthands[i]);
}
