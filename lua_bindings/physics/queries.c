/* `world:raycast`, `world:overlap`, and a script's own casts. */
#include "base/maths.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/userdata.h"

#include <retake/physics.h>

static const char *const among_names[] = {"solids", "shapes", "all", NULL};
static const rtk_field radius_field = {.type = RTK_FIELD_FLOAT, RTK_AT_LEAST(0)};

/* What has been destroyed may stay in the list. */
static rtk_entity read_ignored(rtkl_reader *reader) {
    static const rtk_field entity = {
        .type = RTK_FIELD_OBJECT, .flags = RTK_REQUIRED, .refers_to = "entity"};
    const rtkl_handle *handle = rtkl_to_handle(reader->L, -1);
    if (handle && handle->home->world == reader->world && !rtk_alive(reader->world, handle->id))
        return (rtk_entity){handle->id};
    return (rtk_entity){rtkl_read_value(reader, -1, &entity).object};
}

static void read_filter(rtkl_reader *reader, int table, rtk_filter *filter) {
    if (rtkl_enter(reader, table, "among")) {
        static const rtk_field among = {.type = RTK_FIELD_ENUM, .choices = among_names};
        filter->among = rtk_index_of(among_names, rtkl_read_value(reader, -1, &among).text);
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, table, "layers")) {
        static const rtk_field names = {.type = RTK_FIELD_TEXT, .flags = RTK_NAME_LIST};
        filter->layers = rtkl_read_value(reader, -1, &names).text;
        rtkl_leave(reader);
    }
    if (!rtkl_enter(reader, table, "ignore"))
        return;
    bool is_list = lua_istable(reader->L, -1);
    filter->ignore_count = is_list ? rtkl_read_length(reader, -1) : 1;
    rtk_entity *ignore = rtkl_scratch(reader, filter->ignore_count, sizeof *ignore);
    for (size_t i = 0; i < filter->ignore_count; i++) {
        if (is_list)
            rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        ignore[i] = read_ignored(reader);
        if (is_list)
            rtkl_leave(reader);
    }
    filter->ignore = ignore;
    rtkl_leave(reader);
}

static int raycast(lua_State *L) {
    static const rtk_field reach = {.type = RTK_FIELD_FLOAT, .flags = RTK_ENDLESS, RTK_AT_LEAST(0)};
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_ray ray = {.distance = INFINITY};
    ray.from = rtkl_check_vec3(L, 2, "world: raycast: from");
    ray.direction = rtkl_check_vec3(L, 3, "world: raycast: direction");
    if (!lua_isnoneornil(L, 4))
        ray.distance = (float)rtkl_check_value(L, 4, "world: raycast: distance", &reach).number;
    if (!lua_isnoneornil(L, 5)) {
        rtkl_reader reader;
        rtkl_reader_open_table(&reader, L, world, "world: raycast", 5);
        rtkl_read_struct(&reader, 5, NULL, NULL, RTKL_KEYS("radius", "ignore", "among", "layers"));
        read_filter(&reader, 5, &ray.filter);
        if (rtkl_enter(&reader, 5, "radius"))
            ray.radius = (float)rtkl_read_value(&reader, -1, &radius_field).number;
    }
    rtk_hit hit;
    rtkl_try(L, world, rtk_raycast(world, &ray, &hit));
    if (!hit.found) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 4);
    rtkl_push_object(L, world, hit.entity.id);
    lua_setfield(L, -2, "entity");
    rtkl_push_vec3(L, hit.position);
    lua_setfield(L, -2, "position");
    rtkl_push_vec3(L, hit.normal);
    lua_setfield(L, -2, "normal");
    lua_pushnumber(L, hit.distance);
    lua_setfield(L, -2, "distance");
    return 1;
}

static void push_entities(lua_State *L, rtk_world *world, const rtk_entity *entities,
                          size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        rtkl_push_object(L, world, entities[i].id);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int overlap(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_vec3 center = rtkl_check_vec3(L, 2, "world: overlap: position");
    float radius = 0;
    if (!lua_isnoneornil(L, 3))
        radius = (float)rtkl_check_value(L, 3, "world: overlap: radius", &radius_field).number;
    rtk_filter filter = {.among = RTK_AMONG_ALL};
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, "world: overlap", 4);
    rtkl_read_struct(&reader, 4, NULL, NULL, RTKL_KEYS("ignore", "among", "layers"));
    read_filter(&reader, 4, &filter);
    rtk_entity few[32], *found = few;
    size_t capacity = RTK_COUNT(few), count;
    for (;;) {
        rtkl_try(L, world,
                 rtk_overlap_sphere(world, center, radius, &filter, found, capacity, &count));
        if (count <= capacity)
            break;
        capacity = count;
        found = rtkl_scratch(&reader, capacity, sizeof *found);
    }
    push_entities(L, world, found, count);
    return 1;
}

static int solid_at(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_vec3 point = rtkl_check_vec3(L, 2, "world: solid_at: position");
    rtk_filter filter = {0};
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, "world: solid_at", 3);
    rtkl_read_struct(&reader, 3, NULL, NULL, RTKL_KEYS("ignore", "among", "layers"));
    read_filter(&reader, 3, &filter);
    rtk_entity solid;
    rtkl_try(L, world, rtk_solid_at(world, point, &filter, &solid));
    rtkl_push_object(L, world, solid.id);
    return 1;
}

/* ---- A script's own casts ---- */

typedef struct script_cast {
    rtk_world *world;
    const rtk_ray *ray;
    rtk_hit *hit;
} script_cast;

static bool read_part(rtkl_reader *reader, int table, const char *key, rtk_field_type type,
                      rtk_value *out) {
    if (!rtkl_enter(reader, table, key))
        return false;
    *out = rtkl_read_value(reader, -1, &(rtk_field){.type = type});
    rtkl_leave(reader);
    return true;
}

/* Either of `distance` and `position` gives the other. */
static void read_hit(rtkl_reader *reader, int table, const rtk_ray *ray, rtk_hit *hit) {
    rtk_value distance, position, value;
    bool has_distance = read_part(reader, table, "distance", RTK_FIELD_FLOAT, &distance);
    bool has_position = read_part(reader, table, "position", RTK_FIELD_VEC3, &position);
    if (!has_distance && !has_position)
        rtkl_reader_error(reader, "needs a distance or a position");
    hit->found = true;
    hit->normal = read_part(reader, table, "normal", RTK_FIELD_VEC3, &value)
                      ? value.vec3
                      : rtk_vec3_scale(ray->direction, -1);
    if (read_part(reader, table, "entity", RTK_FIELD_OBJECT, &value))
        hit->entity.id = value.object;
    if (has_distance) {
        hit->distance = (float)distance.number;
    } else {
        rtk_vec3 center = rtk_vec3_add_scaled(position.vec3, hit->normal, ray->radius);
        hit->distance = rtk_maxf(rtk_vec3_dot(rtk_vec3_sub(center, ray->from), ray->direction), 0);
    }
    rtk_vec3 stop = rtk_vec3_add_scaled(ray->from, ray->direction, hit->distance);
    hit->position =
        has_position ? position.vec3 : rtk_vec3_add_scaled(stop, hit->normal, -ray->radius);
}

static int call_script(lua_State *L) {
    const script_cast *cast = lua_touserdata(L, 1);
    const rtk_ray *ray = cast->ray;
    rtkl_push_world(L, cast->world, RTKL_WORLD_CASTER);
    rtkl_push_vec3(L, ray->from);
    rtkl_push_vec3(L, ray->direction);
    lua_pushnumber(L, ray->distance);
    lua_createtable(L, 0, 3);
    lua_pushnumber(L, ray->radius);
    lua_setfield(L, -2, "radius");
    push_entities(L, cast->world, ray->filter.ignore, ray->filter.ignore_count);
    lua_setfield(L, -2, "ignore");
    lua_pushstring(L, among_names[ray->filter.among]);
    lua_setfield(L, -2, "among");
    rtkl_push_names(L, ray->filter.layers);
    lua_setfield(L, -2, "layers");
    lua_call(L, 4, 1);
    if (lua_toboolean(L, 2)) {
        rtkl_reader reader;
        rtkl_reader_open(&reader, L, cast->world, "world: the result of its raycast function");
        read_hit(&reader, 2, ray, cast->hit);
    }
    return 0;
}

static rtk_status cast_by_script(void *context, rtk_world *world, const rtk_ray *ray,
                                 rtk_hit *out) {
    (void)context;
    return rtkl_protect(world, call_script, &(script_cast){world, ray, out});
}

static int get_raycast(lua_State *L) {
    lua_pushcfunction(L, raycast);
    return 1;
}

static int set_raycast(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    if (!lua_isnil(L, 3) && !lua_isfunction(L, 3))
        rtkl_error(L, "world: raycast: expected a function, got %s", rtkl_type_name(L, 3));
    rtkl_try(L, world, rtk_world_set_caster(world, lua_isnil(L, 3) ? NULL : cast_by_script, NULL));
    lua_setiuservalue(L, 1, RTKL_WORLD_CASTER);
    return 0;
}

static const rtkl_member world_members[] = {
    RTKL_PROPERTY("raycast", get_raycast, set_raycast, "retake.Raycast|retake.Caster",
                  "Called as a method, the nearest hit or nil. Set, it hands casts to a function."),
    RTKL_FUNCTION("overlap", overlap,
                  "fun(position: retake.Vector, radius?: number, options?: retake.Filter): "
                  "retake.Entity[]",
                  "The entities whose shapes touch a sphere, oldest first."),
    RTKL_FUNCTION("solid_at", solid_at,
                  "fun(position: retake.Vector, options?: retake.Filter): retake.Entity?",
                  "The solid that a point is inside, which may be a closed mesh."),
    {0},
};

void rtkl_open_casts(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
}
