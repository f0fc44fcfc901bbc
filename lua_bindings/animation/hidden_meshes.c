/* Hiding some of the meshes of an entity's model. */
#include "lua_bindings/animation/model.h"
#include "world/entity.h"

#include <retake/nodes.h>

static rtk_entity check_entity(lua_State *L, rtk_world **world) {
    return (rtk_entity){((const rtk_object *)rtkl_check_self(L, 1, &rtk_entity_kind, world))->id};
}

static int get_hidden_meshes(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    lua_newtable(L);
    const char *name;
    for (size_t i = 0; (name = rtk_entity_hidden_mesh(world, self, i)); i++) {
        lua_pushstring(L, name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int set_hidden_meshes(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    rtkl_reader reader;
    rtkl_reader_open_for(&reader, L, world, self);
    rtkl_descend(&reader, "hidden_meshes", 0);
    size_t count = 0;
    if (!lua_isnil(L, 3)) {
        rtkl_read_struct(&reader, 3, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
        count = rtkl_read_length(&reader, 3);
    }
    const char **names = rtkl_scratch(&reader, count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(&reader, 3, (lua_Integer)i + 1);
        names[i] = rtkl_read_text(&reader, -1);
        rtkl_leave(&reader);
    }
    rtkl_try(L, world, rtk_entity_set_hidden_meshes(world, (rtk_entity){self->id}, names, count));
    return 0;
}

static int set_mesh_visible(lua_State *L) {
    static const rtk_field flag = {.type = RTK_FIELD_BOOL};
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    const char *name = rtkl_check_text(L, 2, "set_mesh_visible: name");
    bool visible = rtkl_check_value(L, 3, "set_mesh_visible: visible", &flag).boolean;
    rtkl_try(L, world, rtk_entity_set_mesh_visible(world, self, name, visible));
    return 0;
}

static int mesh_visible(lua_State *L) {
    static const rtk_field number = {.type = RTK_FIELD_INT, RTK_AT_LEAST(1)};
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    int64_t mesh = rtkl_check_value(L, 2, "mesh_visible: mesh", &number).integer;
    lua_pushboolean(L, rtk_entity_mesh_visible(world, self, (uint32_t)(mesh - 1)));
    return 1;
}

const rtkl_member rtkl_hidden_mesh_members[] = {
    RTKL_PROPERTY(
        "hidden_meshes", get_hidden_meshes, set_hidden_meshes, "string[]",
        "The meshes that are not drawn, by their names or their nodes'. Reads as a copy."),
    RTKL_FUNCTION("set_mesh_visible", set_mesh_visible, "fun(name: string, visible: boolean)",
                  "Takes one name out of `hidden_meshes`, or puts it in."),
    RTKL_FUNCTION("mesh_visible", mesh_visible, "fun(mesh: integer): boolean",
                  "Whether a host should draw the mesh at that index in `model.meshes`."),
    {0},
};
