/* Reading the poses of entities. */
#include "lua_bindings/animation/model.h"
#include "lua_bindings/module.h"
#include "world/entity.h"

#include <string.h>

typedef struct posed {
    rtk_world *world;
    rtk_entity entity;
    const rtk_model *model;
} posed;

static posed check_posed(lua_State *L) {
    posed self;
    const rtk_entity_state *entity = rtkl_check_self(L, 1, &rtk_entity_kind, &self.world);
    self.entity.id = entity->object.id;
    self.model = rtk_held(self.world, entity->def.model_key);
    if (!self.model)
        rtkl_error(L, "%s has no model", rtk_label_of(entity).text);
    return self;
}

static int entity_node(lua_State *L) {
    posed self = check_posed(L);
    int32_t node = rtkl_check_node(L, 2, self.model);
    rtk_transform transform;
    rtkl_try(L, self.world, rtk_entity_node(self.world, self.entity, node, &transform));
    return rtkl_push_transform(L, &transform);
}

static int entity_socket(lua_State *L) {
    posed self = check_posed(L);
    int32_t node = rtkl_check_node(L, 2, self.model);
    rtk_entity socket;
    rtkl_try(L, self.world, rtk_entity_socket(self.world, self.entity, node, &socket));
    rtkl_push_object(L, self.world, socket.id);
    return 1;
}

static int entity_morph_weights(lua_State *L) {
    posed self = check_posed(L);
    int32_t node = rtkl_check_node(L, 2, self.model);
    const rtk_pose *pose;
    rtkl_try(L, self.world, rtk_entity_pose(self.world, self.entity, &pose));
    uint32_t count;
    const float *weights = rtk_pose_morph_weights(pose, node, &count);
    rtkl_push_floats(L, weights, count);
    return 1;
}

/* By number or by name, or as an item of `model.skins`. The first, if it is left out. */
static uint32_t check_skin(lua_State *L, int index, const rtk_model *model) {
    const rtk_model_def *contents = rtk_model_contents(model);
    lua_Integer number = lua_isnil(L, index) ? 1 : lua_tointeger(L, index);
    if (lua_istable(L, index)) {
        rtkl_push_asset(L, model);
        lua_getfield(L, -1, "skins");
        for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1))
            number = lua_rawequal(L, index, -1) ? i : number;
        lua_pop(L, 3);
    }
    for (uint32_t i = contents->skin_count; lua_type(L, index) == LUA_TSTRING && i > 0; i--)
        number = strcmp(contents->skins[i - 1].name, lua_tostring(L, index)) == 0 ? i : number;
    if (number < 1 || number > contents->skin_count)
        rtkl_error(L, "model '%s' has no skin %s; it has %u", rtk_asset_name(model),
                   lua_isnil(L, index) ? "1" : luaL_tolstring(L, index, NULL),
                   contents->skin_count);
    return (uint32_t)number - 1;
}

static int entity_skin_matrices(lua_State *L) {
    enum { OUT = 3, FLOATS = 16 };
    posed self = check_posed(L);
    lua_settop(L, OUT);
    uint32_t skin = check_skin(L, 2, self.model);
    uint32_t joints = rtk_model_contents(self.model)->skins[skin].joint_count;
    if (lua_isnil(L, OUT)) {
        lua_createtable(L, (int)joints * FLOATS, 0);
        lua_replace(L, OUT);
    } else if (!lua_istable(L, OUT)) {
        rtkl_error(L, "skin_matrices: out: expected a table, got %s", rtkl_type_name(L, OUT));
    }
    /* Most skins fit on the stack, and so make no garbage. */
    rtk_mat4 few[128];
    rtk_mat4 *matrices =
        joints <= RTK_COUNT(few) ? few : lua_newuserdatauv(L, joints * sizeof *matrices, 0);
    rtkl_try(L, self.world, rtk_entity_skin_matrices(self.world, self.entity, skin, matrices));
    lua_Integer count = (lua_Integer)joints * FLOATS;
    for (lua_Integer i = 0; i < count; i++) {
        lua_pushnumber(L, matrices[i / FLOATS].m[i % FLOATS]);
        lua_rawseti(L, OUT, i + 1);
    }
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, OUT); i > count; i--) {
        lua_pushnil(L);
        lua_rawseti(L, OUT, i);
    }
    lua_settop(L, OUT);
    return 1;
}

static int update_poses(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtkl_try(L, world, rtk_world_update_poses(world));
    return 0;
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("update_poses", update_poses, "fun()",
                  "Builds every stale pose now, on all threads, and not when each is read."),
    {0},
};

static const rtkl_member entity_members[] = {
    RTKL_FUNCTION("node", entity_node,
                  "fun(node: string|integer): retake.Vec3, retake.Quat, retake.Vec3",
                  "A node's position, rotation and scale in the world."),
    RTKL_FUNCTION("socket", entity_socket, "fun(node: string|integer): retake.Entity",
                  "A child entity that follows a node. Asking again gives the same one."),
    RTKL_FUNCTION("morph_weights", entity_morph_weights, "fun(node: string|integer): number[]",
                  "One weight for each of a node's morph targets."),
    RTKL_FUNCTION("skin_matrices", entity_skin_matrices,
                  "fun(skin?: integer|string|table, out?: number[]): number[]",
                  "Sixteen numbers for each joint: world space, interpolated, column-major."),
    {0},
};

void rtkl_open_entity_poses(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, &rtk_entity_kind, entity_members);
    rtkl_extend(L, &rtk_entity_kind, rtkl_hidden_mesh_members);
}
