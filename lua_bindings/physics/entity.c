/* What physics gives an entity: `shape`, `solid`, `trigger`, `physics` and `move`. */
#include "world/entity.h"
#include "base/field.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/stock.h"
#include "lua_bindings/userdata.h"

#include <retake/physics.h>

RTKL_STOCK_KIND(shape_kind, "shape")
RTKL_STOCK_KIND(physics_kind, "physics")

static rtk_entity check_entity(lua_State *L, rtk_world **world) {
    return (rtk_entity){((const rtk_object *)rtkl_check_self(L, 1, &rtk_entity_kind, world))->id};
}

/* ---- Shapes ---- */

static const char *const forms[] = {[RTK_SHAPE_BOX] = "box",
                                    [RTK_SHAPE_SPHERE] = "sphere",
                                    [RTK_SHAPE_CAPSULE] = "capsule",
                                    [RTK_SHAPE_MESH] = "mesh"};

/* Reads the value on top of the stack into the definition's field of that name. */
static void read_field(rtkl_reader *reader, const char *name, rtk_shape_def *def) {
    const rtk_field *field = rtk_field_find(shape_kind()->def, name, strlen(name));
    rtk_field_write(field, def, rtkl_read_value(reader, -1, field));
}

static void read_capsule(rtkl_reader *reader, rtk_shape_def *def) {
    static const char *const parts[] = {"radius", "height"};
    if (!lua_istable(reader->L, -1) || lua_rawlen(reader->L, -1) > RTK_COUNT(parts))
        rtkl_reader_expected(reader, -1, "{ radius, height }");
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS("radius", "height", RTKL_LIST_PART));
    for (int i = 0; i < 2; i++) {
        rtkl_enter_either(reader, -1, parts[i], i + 1);
        read_field(reader, parts[i], def);
        rtkl_leave(reader);
    }
}

static void read_form(rtkl_reader *reader, rtk_shape_type type, rtk_shape_def *def) {
    if (def->type != RTK_SHAPE_NONE)
        rtkl_reader_error(reader, "it is already a %s; give other shapes to child entities",
                          forms[def->type]);
    def->type = type;
    if (type == RTK_SHAPE_BOX)
        read_field(reader, "size", def);
    else if (type == RTK_SHAPE_SPHERE)
        read_field(reader, "radius", def);
    else if (type == RTK_SHAPE_CAPSULE)
        read_capsule(reader, def);
    else if (!lua_isboolean(reader->L, -1) || !lua_toboolean(reader->L, -1))
        read_field(reader, "model", def);
}

static void read_shape(rtkl_reader *reader, int table, rtk_shape_def *def) {
    static const char *const settings[] = {"center", "step_height", "slope_limit"};
    rtkl_read_struct(
        reader, table, NULL, NULL,
        RTKL_KEYS("box", "sphere", "capsule", "mesh", "center", "step_height", "slope_limit"));
    for (rtk_shape_type type = RTK_SHAPE_BOX; type <= RTK_SHAPE_MESH; type++) {
        if (rtkl_enter(reader, table, forms[type])) {
            read_form(reader, type, def);
            rtkl_leave(reader);
        }
    }
    if (def->type == RTK_SHAPE_NONE)
        rtkl_reader_error(reader, "needs one of box, sphere, capsule and mesh");
    for (size_t i = 0; i < RTK_COUNT(settings); i++) {
        if (rtkl_enter(reader, table, settings[i])) {
            read_field(reader, settings[i], def);
            rtkl_leave(reader);
        }
    }
}

/* Opens a reader at one of the entity's members. `label` must outlast it. */
static void open_member(rtkl_reader *reader, lua_State *L, rtk_world *world, rtk_label *label,
                        const char *member) {
    *label = rtkl_handle_label(L, 1);
    rtkl_reader_open(reader, L, world, label->text);
    rtkl_descend(reader, member, 0);
}

static int set_shape(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtk_shape_def old = rtk_entity_shape(world, self), def = rtk_shape_default();
    def.solid = old.solid;
    def.trigger = old.trigger;
    def.carries = old.carries;
    def.trigger_layers = old.trigger_layers;
    rtkl_reader reader;
    rtk_label label;
    open_member(&reader, L, world, &label, "shape");
    if (rtkl_to_asset(L, 3)) {
        lua_pushvalue(L, 3);
        read_form(&reader, RTK_SHAPE_MESH, &def);
    } else if (lua_toboolean(L, 3)) {
        read_shape(&reader, 3, &def);
    }
    rtkl_try(L, world, rtk_entity_set_shape(world, self, &def));
    return 0;
}

static void push_form(lua_State *L, const rtk_shape_def *def) {
    if (def->type == RTK_SHAPE_BOX)
        rtkl_push_vec3(L, def->size);
    else if (def->type == RTK_SHAPE_SPHERE)
        lua_pushnumber(L, def->radius);
    else if (def->type == RTK_SHAPE_CAPSULE)
        rtkl_push_floats(L, (const float[]){def->radius, def->height}, 2);
    else if (def->model)
        rtkl_push_asset(L, def->model);
    else
        lua_pushboolean(L, true);
}

static int get_shape(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtk_shape_def def = rtk_entity_shape(world, self);
    if (def.type == RTK_SHAPE_NONE) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 4);
    push_form(L, &def);
    lua_setfield(L, -2, forms[def.type]);
    rtkl_push_vec3(L, def.center);
    lua_setfield(L, -2, "center");
    lua_pushnumber(L, def.step_height);
    lua_setfield(L, -2, "step_height");
    lua_pushnumber(L, def.slope_limit);
    lua_setfield(L, -2, "slope_limit");
    return 1;
}

static int get_role(lua_State *L, bool trigger) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtk_shape_def def = rtk_entity_shape(world, self);
    lua_pushboolean(L, trigger ? def.trigger : def.solid);
    return 1;
}

static int set_role(lua_State *L, const char *role) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtk_shape_def def = rtk_entity_shape(world, self);
    rtkl_reader reader;
    rtk_label label;
    open_member(&reader, L, world, &label, role);
    lua_pushvalue(L, 3);
    read_field(&reader, role, &def);
    rtkl_try(L, world, rtk_entity_set_shape(world, self, &def));
    return 0;
}

static int get_solid(lua_State *L) {
    return get_role(L, false);
}

static int set_solid(lua_State *L) {
    return set_role(L, "solid");
}

static int get_trigger(lua_State *L) {
    return get_role(L, true);
}

/* The table of options at `index` has only `layers`. */
static const char *read_layers(rtkl_reader *reader, int index) {
    static const rtk_field names = {.type = RTK_FIELD_TEXT, .flags = RTK_NAME_LIST};
    rtkl_read_struct(reader, index, NULL, NULL, RTKL_KEYS("layers"));
    return rtkl_enter(reader, index, "layers") ? rtkl_read_value(reader, -1, &names).text : NULL;
}

static int set_trigger(lua_State *L) {
    if (!lua_istable(L, 3))
        return set_role(L, "trigger");
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtk_shape_def def = rtk_entity_shape(world, self);
    rtkl_reader reader;
    rtk_label label;
    open_member(&reader, L, world, &label, "trigger");
    def.trigger = true;
    def.trigger_layers = read_layers(&reader, 3);
    rtkl_try(L, world, rtk_entity_set_shape(world, self, &def));
    return 0;
}

static int get_carries(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    lua_pushboolean(L, rtk_entity_shape(world, self).carries);
    return 1;
}

static int set_carries(lua_State *L) {
    return set_role(L, "carries");
}

static int get_inside(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    size_t count = rtk_trigger_inside(world, self, NULL, 0);
    rtk_entity *inside = lua_newuserdatauv(L, count * sizeof *inside, 0);
    size_t still = rtk_trigger_inside(world, self, inside, count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count && i < still; i++) {
        rtkl_push_object(L, world, inside[i].id);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* ---- Bodies and moving ---- */

static int get_physics(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtkl_push_object(L, world, rtk_entity_physics(world, self));
    return 1;
}

static int set_physics(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtk_physics_def def = rtk_physics_default();
    if (!lua_isnil(L, 3) && !lua_isboolean(L, 3)) {
        rtkl_reader reader;
        rtk_label label;
        open_member(&reader, L, world, &label, "physics");
        rtkl_read_struct(&reader, 3, physics_kind()->def, &def, NULL);
    }
    rtkl_try(L, world, rtk_entity_set_physics(world, self, lua_toboolean(L, 3) ? &def : NULL));
    return 0;
}

static int move(lua_State *L) {
    rtk_world *world;
    rtk_entity self = check_entity(L, &world);
    rtk_vec3 motion = rtkl_check_vec3(L, 2, "move: motion");
    const char *layers = NULL;
    if (lua_istable(L, 3)) {
        rtkl_reader reader;
        rtk_label label;
        open_member(&reader, L, world, &label, "move");
        layers = read_layers(&reader, 3);
    }
    rtk_move_result result = {0};
    rtkl_try(L, world, rtk_entity_move_among(world, self, motion, layers, &result));
    lua_createtable(L, 0, 5);
    rtkl_set_flag(L, "grounded", result.grounded);
    rtkl_set_flag(L, "wall", result.wall);
    rtkl_set_flag(L, "ceiling", result.ceiling);
    if (result.grounded || result.wall || result.ceiling) {
        rtkl_push_vec3(L, result.normal);
        lua_setfield(L, -2, "normal");
        rtkl_push_object(L, world, result.entity.id);
        lua_setfield(L, -2, "entity");
    }
    return 1;
}

static const rtkl_member entity_members[] = {
    RTKL_PROPERTY("shape", get_shape, set_shape, "retake.ShapeTable?",
                  "A box, sphere, capsule or mesh. Reads as a copy."),
    RTKL_PROPERTY("solid", get_solid, set_solid, "boolean",
                  "Whether its shape, or with none its model, stops casts, moves and bodies."),
    RTKL_PROPERTY("trigger", get_trigger, set_trigger, "boolean|retake.LayerFilter",
                  "Whether it gets \"enter\" and \"exit\" as other shapes come and go."),
    RTKL_PROPERTY("inside", get_inside, NULL, "retake.Entity[]",
                  "The entities that are inside its trigger, in the order of entering."),
    RTKL_PROPERTY("carries", get_carries, set_carries, "boolean",
                  "Whether, as a solid, it takes along the walkers and bodies that stand on it."),
    RTKL_PROPERTY("physics", get_physics, set_physics, "retake.Physics|retake.PhysicsOptions|nil",
                  "Makes it fall, and bounce off solids."),
    RTKL_FUNCTION("move", move,
                  "fun(motion: retake.Vector, options?: retake.LayerFilter): retake.MoveResult",
                  "Moves it in world space: along solids, over steps and up slopes."),
    {0},
};

void rtkl_open_physics(lua_State *L) {
    rtkl_extend(L, &rtk_entity_kind, entity_members);
    rtkl_extend(L, physics_kind(), NULL);
}
