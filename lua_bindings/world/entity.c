/* `world:spawn`, and what an entity has beyond its field tables. */
#include "world/entity.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/bindings.h"
#include "lua_bindings/world/declarations.h"
#include "lua_bindings/world/handle.h"
#include "world/property.h"

static rtk_entity check_entity(lua_State *L, rtk_world **world) {
    return (rtk_entity){((const rtk_object *)rtkl_check_self(L, 1, &rtk_entity_kind, world))->id};
}

static int spawn(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_entity_def def = rtk_entity_default();
    rtkl_read_options(L, 2, world, &rtk_entity_kind, &def);
    rtk_entity entity;
    rtkl_try(L, world, rtk_entity_create(world, &def, &entity));
    return rtkl_push_created(L, 2, world, entity.id);
}

static int get_properties(lua_State *L) {
    rtk_world *world;
    const rtk_entity_state *self = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    lua_newtable(L);
    for (uint32_t i = 0; i < rtk_item_count(self, RTK_ENTITY_PROPERTIES); i++) {
        const rtk_declared_property *properties = rtk_items(self, RTK_ENTITY_PROPERTIES);
        const char *name = rtk_text(world, properties[i].name);
        lua_getfield(L, 1, name);
        lua_setfield(L, -2, name);
    }
    return 1;
}

static rtk_status declare(rtk_world *world, rtk_id entity, const char *name, rtk_value value) {
    return rtk_entity_declare(world, (rtk_entity){entity}, name, value);
}

static int declare_properties(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    return rtkl_declare_properties(L, world, self, declare);
}

static int children(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    lua_newtable(L);
    lua_Integer count = 0;
    RTK_EACH_OWNED (rtk_object, child, world, self.id, &rtk_entity_kind) {
        rtkl_push_object(L, world, child->id);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int face(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtkl_try(L, world, rtk_entity_face(world, self, rtkl_check_vec3(L, 2, "face: direction")));
    return 0;
}

static int warp(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    bool moves = !lua_isnoneornil(L, 2), turns = !lua_isnoneornil(L, 3);
    rtk_vec3 position = moves ? rtkl_check_vec3(L, 2, "warp: position") : RTK_ZERO;
    rtk_quat rotation = turns ? rtkl_check_quat(L, 3, "warp: rotation") : RTK_IDENTITY;
    rtkl_try(L, world,
             rtk_entity_warp(world, self, moves ? &position : NULL, turns ? &rotation : NULL));
    return 0;
}

static int matrix(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtk_mat4 result;
    rtkl_try(L, world, rtk_entity_matrix(world, self, &result));
    rtkl_push_floats(L, result.m, RTK_COUNT(result.m));
    return 1;
}

/* ---- For hot loops: plain numbers, which make no garbage ---- */

static int return_floats(lua_State *L, const float *numbers, int count) {
    for (int i = 0; i < count; i++)
        lua_pushnumber(L, numbers[i]);
    return count;
}

static int get_position(lua_State *L) {
    rtk_world *world;
    const rtk_entity_state *self = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    return return_floats(L, rtk_vec3_value(self->def.position).floats, 3);
}

static int get_world_position(lua_State *L) {
    rtk_world *world;
    const rtk_entity_state *self = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    return return_floats(L, rtk_vec3_value(rtk_entity_placed(world, self).position).floats, 3);
}

static int get_rotation(lua_State *L) {
    rtk_world *world;
    const rtk_entity_state *self = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    return return_floats(L, rtk_quat_value(self->def.rotation).floats, 4);
}

static int set_position(lua_State *L) {
    rtk_world *world;
    const rtk_entity_state *self = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    rtk_vec3 position;
    if (lua_gettop(L) == 2 && lua_type(L, 2) != LUA_TNUMBER) {
        position = rtkl_check_vec3(L, 2, "set_position");
    } else {
        position.x = (float)rtkl_check_number(L, 2, "set_position: x");
        position.y = (float)rtkl_check_number(L, 3, "set_position: y");
        position.z = (float)rtkl_check_number(L, 4, "set_position: z");
    }
    if (rtk_vec3_finite(position))
        rtk_entity_place_local(world, self, &position, NULL);
    else
        rtkl_try(L, world, rtk_entity_set_position(world, (rtk_entity){self->object.id}, position));
    return 0;
}

static int set_rotation(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtk_quat rotation;
    if (lua_gettop(L) == 2 && lua_type(L, 2) != LUA_TNUMBER) {
        rotation = rtkl_check_quat(L, 2, "set_rotation");
    } else {
        rotation.x = (float)rtkl_check_number(L, 2, "set_rotation: x");
        rotation.y = (float)rtkl_check_number(L, 3, "set_rotation: y");
        rotation.z = (float)rtkl_check_number(L, 4, "set_rotation: z");
        rotation.w = (float)rtkl_check_number(L, 5, "set_rotation: w");
    }
    rtkl_try(L, world, rtk_entity_set_rotation(world, self, rotation));
    return 0;
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("spawn", spawn, "fun(options?: retake.EntityOptions): retake.Entity",
                  "A new entity."),
    {0},
};

static const rtkl_member entity_members[] = {
    RTKL_PROPERTY("properties", get_properties, declare_properties, "table<string, any>",
                  "Declares properties of its own, which tracks can animate. Reads as a copy."),
    RTKL_FUNCTION("children", children, "fun(): retake.Entity[]", "Oldest first."),
    RTKL_FUNCTION("face", face, "fun(direction: retake.Vector)",
                  "Turns it to face along a direction in the world. Zero leaves it as it is."),
    RTKL_FUNCTION("warp", warp, "fun(position?: retake.Vector, rotation?: retake.Rotation)",
                  "Teleports it, in world space. Cameras follow without lag."),
    RTKL_FUNCTION("get_position", get_position, "fun(): number, number, number",
                  "`position` as x, y and z, which makes no garbage."),
    RTKL_FUNCTION("get_world_position", get_world_position, "fun(): number, number, number",
                  "`world_position` as x, y and z."),
    RTKL_FUNCTION("get_rotation", get_rotation, "fun(): number, number, number, number",
                  "`rotation` as x, y, z and w."),
    RTKL_FUNCTION("set_position", set_position,
                  "fun(x: number|retake.Vector, y?: number, z?: number)",
                  "Sets `position` from three numbers, which makes no garbage, or a vector."),
    RTKL_FUNCTION("set_rotation", set_rotation,
                  "fun(x: number|retake.Rotation, y?: number, z?: number, w?: number)",
                  "Sets `rotation` from a quaternion's four numbers, or any rotation."),
    RTKL_FUNCTION("matrix", matrix, "fun(): number[]",
                  "Where to draw it: world space, interpolated, column-major."),
    {0},
};

void rtkl_open_entities(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_open_own_events(L);
    rtkl_open_drawing(L);
    rtkl_extend(L, &rtk_entity_kind, entity_members);
    rtkl_extend(L, &rtk_entity_kind, rtkl_gameplay_members);
}
