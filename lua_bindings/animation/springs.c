/* A model's springs, and the object that swings them for an entity. */
#include "base/field.h"
#include "lua_bindings/animation/kinds.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "world/entity.h"

#include <retake/nodes.h>
#include <retake/springs.h>

RTKL_STOCK_KIND(springs_kind, "springs")
RTKL_STOCK_STRUCT(spring_options, rtk_spring)
RTKL_STOCK_STRUCT(collider_options, rtk_spring_collider)

/* ---- model:with_springs ---- */

/* Returns a number from 0, for one from 1 on top of the stack. */
static uint32_t read_place(rtkl_reader *reader, const char *what, uint32_t count) {
    static const rtk_field whole = {.type = RTK_FIELD_INT};
    int64_t number = rtkl_read_value(reader, -1, &whole).integer;
    if (!count)
        rtkl_reader_error(reader, "there is no %s %lld, as there are none", what,
                          (long long)number);
    if (number < 1 || number > count)
        rtkl_reader_error(reader, "%lld is not from 1 to %u", (long long)number, count);
    return (uint32_t)number - 1;
}

/* Returns RTK_NO_INDEX if the table on top of the stack lacks the key. */
static int32_t read_node(rtkl_reader *reader, const rtk_model *model, const char *key) {
    if (!rtkl_enter(reader, -1, key))
        return RTK_NO_INDEX;
    int32_t node = 0;
    rtk_error error;
    if (lua_type(reader->L, -1) == LUA_TNUMBER)
        node = (int32_t)read_place(reader, "node", rtk_model_contents(model)->node_count);
    else if (rtk_model_resolve_node(model, rtkl_read_text(reader, -1), &node, &error) != RTK_OK)
        rtkl_reader_error(reader, "%s", error.message);
    rtkl_leave(reader);
    return node;
}

static int32_t read_own_node(rtkl_reader *reader, const rtk_model *model) {
    int32_t node = read_node(reader, model, "node");
    if (node == RTK_NO_INDEX)
        rtkl_reader_error(reader, "it needs a node");
    return node;
}

static rtk_spring_collider read_collider(rtkl_reader *reader, const rtk_model *model) {
    rtk_spring_collider collider = rtk_spring_collider_default();
    rtkl_read_struct(reader, -1, NULL, NULL,
                     RTKL_KEYS("node", "shape", "offset", "tail", "normal", "radius", "inside"));
    /* A `tail` or a `normal` says which shape is meant. */
    if (rtkl_enter(reader, -1, "tail")) {
        collider.shape = RTK_SPRING_CAPSULE;
        rtkl_leave(reader);
    } else if (rtkl_enter(reader, -1, "normal")) {
        collider.shape = RTK_SPRING_PLANE;
        rtkl_leave(reader);
    }
    rtkl_read_fields(reader, -1, collider_options(), &collider, RTKL_KEYS("node"));
    collider.node = read_own_node(reader, model);
    return collider;
}

/* A spring meets every collider, unless it lists some. */
static void read_colliders_met(rtkl_reader *reader, uint32_t total, rtk_spring *spring) {
    bool is_listed = rtkl_enter(reader, -1, "colliders");
    spring->collider_count = is_listed ? (uint32_t)rtkl_read_length(reader, -1) : total;
    uint32_t *indices = rtkl_scratch(reader, spring->collider_count, sizeof *indices);
    for (uint32_t i = 0; i < spring->collider_count; i++) {
        indices[i] = i;
        if (is_listed) {
            rtkl_enter_item(reader, -1, i + 1);
            indices[i] = read_place(reader, "collider", total);
            rtkl_leave(reader);
        }
    }
    spring->colliders = indices;
    if (is_listed)
        rtkl_leave(reader);
}

static rtk_spring read_spring(rtkl_reader *reader, const rtk_model *model, uint32_t colliders) {
    rtk_spring spring = rtk_spring_default();
    rtkl_read_struct(reader, -1, spring_options(), &spring,
                     RTKL_KEYS("node", "towards", "center", "colliders"));
    spring.node = read_own_node(reader, model);
    spring.towards = read_node(reader, model, "towards");
    spring.center = read_node(reader, model, "center");
    read_colliders_met(reader, colliders, &spring);
    return spring;
}

static int with_springs(lua_State *L) {
    const rtk_model *model = rtkl_check_asset(L, 1, model_kind());
    rtkl_reader reader;
    lua_settop(L, 2);
    rtkl_reader_open(&reader, L, NULL, "with_springs");
    rtkl_read_struct(&reader, 2, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART, "colliders"));
    rtk_springs_def def = {.spring_count = (uint32_t)rtkl_read_length(&reader, 2)};
    if (rtkl_enter(&reader, 2, "colliders")) {
        def.collider_count = (uint32_t)rtkl_read_length(&reader, -1);
        rtk_spring_collider *colliders =
            rtkl_scratch(&reader, def.collider_count, sizeof *colliders);
        for (uint32_t i = 0; i < def.collider_count; i++) {
            rtkl_enter_item(&reader, -1, i + 1);
            colliders[i] = read_collider(&reader, model);
            rtkl_leave(&reader);
        }
        def.colliders = colliders;
        rtkl_leave(&reader);
    }
    rtk_spring *springs = rtkl_scratch(&reader, def.spring_count, sizeof *springs);
    for (uint32_t i = 0; i < def.spring_count; i++) {
        rtkl_enter_item(&reader, 2, i + 1);
        springs[i] = read_spring(&reader, model, def.collider_count);
        rtkl_leave(&reader);
    }
    def.springs = springs;
    rtk_model *made = NULL;
    rtk_error error;
    if (rtk_model_with_springs(NULL, model, &def, &made, &error) != RTK_OK)
        rtkl_reader_error(&reader, "%s", error.message);
    return rtkl_push_built(L, RTK_OK, &made, &error);
}

/* ---- model.springs ---- */

/* A name that repeats cannot say which node is meant, so such a node is given by its number. */
static void set_node(lua_State *L, const char *key, const rtk_model *model, int32_t node) {
    if (node == RTK_NO_INDEX)
        return;
    const char *name = rtk_model_contents(model)->nodes[node].name;
    if (rtk_model_find_node(model, name, 0) == node)
        lua_pushstring(L, name);
    else
        lua_pushinteger(L, node + 1);
    lua_setfield(L, -2, key);
}

static void push_options(lua_State *L, const rtk_struct *table, const void *def) {
    lua_newtable(L);
    for (size_t i = 0; i < table->field_count; i++) {
        rtkl_push_value(L, NULL, rtk_field_read(&table->fields[i], def));
        lua_setfield(L, -2, table->fields[i].name);
    }
}

static void push_spring(lua_State *L, const rtk_model *model, const rtk_spring *spring) {
    push_options(L, spring_options(), spring);
    set_node(L, "node", model, spring->node);
    set_node(L, "towards", model, spring->towards);
    set_node(L, "center", model, spring->center);
    lua_createtable(L, (int)spring->collider_count, 0);
    for (uint32_t i = 0; i < spring->collider_count; i++) {
        lua_pushinteger(L, spring->colliders[i] + 1);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "colliders");
}

static int model_springs(lua_State *L) {
    const rtk_model *model = rtkl_check_asset(L, 1, model_kind());
    const rtk_springs_def *own = rtk_model_contents(model)->springs;
    rtk_springs_def def = own ? *own : (rtk_springs_def){0};
    lua_createtable(L, (int)def.spring_count, 1);
    for (uint32_t i = 0; i < def.spring_count; i++) {
        push_spring(L, model, &def.springs[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_createtable(L, (int)def.collider_count, 0);
    for (uint32_t i = 0; i < def.collider_count; i++) {
        push_options(L, collider_options(), &def.colliders[i]);
        set_node(L, "node", model, def.colliders[i].node);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "colliders");
    return 1;
}

/* ---- entity.springs ---- */

static int entity_springs(lua_State *L) {
    rtk_world *world;
    const rtk_object *entity = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    rtkl_push_object(L, world, rtk_entity_springs(world, (rtk_entity){entity->id}));
    return 1;
}

static int reset(lua_State *L) {
    rtk_world *world;
    const rtk_object *springs = rtkl_check_self(L, 1, springs_kind(), &world);
    rtkl_try(L, world, rtk_springs_reset(world, springs->id));
    return 0;
}

static const rtkl_member model_members[] = {
    RTKL_FUNCTION("with_springs", with_springs, "fun(springs: retake.SpringList): retake.Model",
                  "The same model, with these springs in place of its own."),
    RTKL_PROPERTY("springs", model_springs, NULL, "retake.SpringList",
                  "A copy of its springs, as `with_springs` takes them."),
    {0},
};

static const rtkl_member entity_members[] = {
    RTKL_PROPERTY("springs", entity_springs, NULL, "retake.Springs?",
                  "What swings its model's springs, if that has any."),
    {0},
};

static const rtkl_member springs_members[] = {
    RTKL_FUNCTION("reset", reset, "fun()", "Puts them at rest in the animated pose."),
    {0},
};

void rtkl_open_springs(lua_State *L) {
    rtkl_extend_asset(L, model_kind(), model_members);
    rtkl_extend(L, &rtk_entity_kind, entity_members);
    rtkl_extend(L, springs_kind(), springs_members);
    rtkl_declare_options(L, spring_options());
    rtkl_declare_options(L, collider_options());
}
