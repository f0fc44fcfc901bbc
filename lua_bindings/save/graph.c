#include "lua_bindings/save/graph.h"

#include "base/stream.h"
#include "lua_bindings/save/save.h"

#include <math.h>

/* ---- The shapes of nodes ---- */

enum {
    OR_FALSE = 1 << RTKL_TAG_FALSE,
    BOOLEAN = OR_FALSE | 1 << RTKL_TAG_TRUE,
    INTEGER = 1 << RTKL_TAG_INTEGER,
    STRING = 1 << RTKL_TAG_STRING,
    NODE = 1 << RTKL_TAG_NODE,
    LIST = 1 << RTKL_TAG_LIST,
    VALUE = 1 << RTKL_TAG_NIL | BOOLEAN | INTEGER | 1 << RTKL_TAG_FLOAT | STRING | NODE,
    ANCHOR = STRING | OR_FALSE,
};

typedef struct shape {
    const char *sort;
    unsigned tags[RTKL_MOST_NODE_FIELDS];
} shape;

static const shape shapes[] = {
    [RTKL_NODE_VARIABLE] = {"variable", {BOOLEAN, VALUE}},
    [RTKL_NODE_OBJECT] = {"object", {INTEGER}},
    [RTKL_NODE_TABLE] = {"table", {ANCHOR, STRING, INTEGER | OR_FALSE, NODE | OR_FALSE, LIST}},
    [RTKL_NODE_CLOSURE] = {"closure", {ANCHOR, INTEGER, STRING | OR_FALSE, BOOLEAN, LIST}},
    [RTKL_NODE_VECTOR] = {"vector", {INTEGER, STRING}},
    [RTKL_NODE_LIBRARY] = {"library", {STRING}},
    [RTKL_NODE_NAMED] = {"named", {STRING}},
    [RTKL_NODE_OTHER] = {"other", {STRING}},
    [RTKL_NODE_CONSTANT] = {"constant", {ANCHOR, INTEGER}},
    [RTKL_NODE_NEW_CONSTANT] = {"new constant", {INTEGER, NODE, VALUE}},
    [RTKL_NODE_ASSET] = {"asset", {INTEGER, ANCHOR, LIST}},
    [RTKL_NODE_BUILT] = {"built", {INTEGER, STRING, NODE}},
    [RTKL_NODE_SETTINGS] = {"settings", {NODE, STRING}},
};

/* ---- Reading ---- */

/* A stack's values lie deepest, and an object is the shortest node. */
enum { DEEPEST_LIST = 3, LEAST_NODE_SIZE = 16 };

typedef struct reader {
    lua_State *L;
    rtk_arena *arena;
    rtk_source in;
    rtkl_graph *graph;
} reader;

static void expect(const reader *self, bool is_so) {
    if (!is_so || self->in.has_failed)
        rtkl_refuse_saved_values(self->L);
}

static uint32_t read_length(reader *self, size_t least_item_size) {
    uint64_t count = rtk_source_fixed(&self->in, sizeof(uint32_t));
    expect(self, count <= rtk_source_left(&self->in) / least_item_size && count < INT32_MAX);
    return (uint32_t)count;
}

static uint32_t read_list_head(reader *self, size_t least_item_size) {
    expect(self, rtk_source_fixed(&self->in, 1) == RTKL_TAG_LIST);
    return read_length(self, least_item_size);
}

static void *allocate(const reader *self, size_t count, size_t item_size) {
    void *items = rtk_arena_allocate(self->arena, count + !count, item_size);
    rtkl_check_memory(self->L, items != NULL);
    return items;
}

static void read_value(reader *self, rtkl_saved *out, int depth) {
    rtk_source *in = &self->in;
    unsigned tag = (unsigned)rtk_source_fixed(in, 1);
    out->tag = tag >= RTKL_TAG_SMALL ? RTKL_TAG_INTEGER : (rtkl_tag)tag;
    if (tag >= RTKL_TAG_SMALL) {
        out->integer = tag - RTKL_TAG_SMALL;
    } else if (tag == RTKL_TAG_INTEGER || tag == RTKL_TAG_FLOAT) {
        out->integer = (int64_t)rtk_source_fixed(in, sizeof(int64_t));
    } else if (tag == RTKL_TAG_STRING) {
        out->count = read_length(self, 1);
        out->text = (const char *)rtk_source_bytes(in, out->count).data;
    } else if (tag == RTKL_TAG_NODE) {
        uint64_t number = rtk_source_fixed(in, sizeof(uint32_t));
        expect(self, number >= 1 && number <= self->graph->node_count);
        out->node = &self->graph->nodes[number - 1];
    } else if (tag == RTKL_TAG_LIST) {
        expect(self, depth < DEEPEST_LIST);
        out->count = read_length(self, 1);
        rtkl_saved *items = allocate(self, out->count, sizeof *items);
        for (uint32_t i = 0; i < out->count; i++)
            read_value(self, &items[i], depth + 1);
        out->items = items;
    }
}

static void read_one_of(reader *self, rtkl_saved *out, unsigned tags) {
    read_value(self, out, 0);
    expect(self, tags & 1U << out->tag);
}

static void read_node(reader *self, rtkl_node *node) {
    uint32_t count = read_list_head(self, 1), field = 0;
    rtkl_saved name = {0};
    read_one_of(self, &name, STRING);
    size_t sort = 0;
    while (!rtkl_is_text(&name, shapes[sort].sort, strlen(shapes[sort].sort)))
        expect(self, ++sort < RTK_COUNT(shapes));
    node->sort = (rtkl_node_sort)sort;
    for (; field < RTKL_MOST_NODE_FIELDS && shapes[sort].tags[field]; field++)
        read_one_of(self, &node->fields[field], shapes[sort].tags[field]);
    expect(self, count == 1 + field);
}

static void read_section(reader *self) {
    rtkl_graph *graph = self->graph;
    uint32_t parts = read_list_head(self, 1);
    expect(self, parts == RTKL_SECTION_PARTS || parts == RTKL_SECTION_PARTS - 1);
    read_one_of(self, &graph->locals, BOOLEAN);
    read_one_of(self, &graph->functions, LIST);
    read_one_of(self, &graph->digests, STRING);
    graph->node_count = read_list_head(self, LEAST_NODE_SIZE);
    graph->nodes = allocate(self, graph->node_count, sizeof *graph->nodes);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        graph->nodes[i].number = i + 1;
        read_node(self, &graph->nodes[i]);
    }
    read_one_of(self, &graph->held, LIST);
    read_one_of(self, &graph->data, LIST);
    read_one_of(self, &graph->stacks, LIST);
    if (parts == RTKL_SECTION_PARTS)
        read_one_of(self, &graph->modules, LIST);
    expect(self, !rtk_source_left(&self->in));
}

/* ---- What must hold beyond the tags of fields ---- */

/* A list or a variable is nothing that a script could hold. */
static bool is_value(const rtkl_saved *saved) {
    return saved->tag != RTKL_TAG_LIST && !rtkl_is_node(saved, RTKL_NODE_VARIABLE);
}

static bool are_values(const rtkl_saved *list) {
    bool are = list->tag == RTKL_TAG_LIST;
    for (uint32_t i = 0; are && i < list->count; i++)
        are = is_value(&list->items[i]);
    return are;
}

static bool is_definition(const rtkl_saved *saved) {
    return rtkl_is_node(saved, RTKL_NODE_TABLE) && rtkl_has_role(saved->node, "definition");
}

static bool are_entries(const rtkl_saved *list) {
    bool are = list->count % 2 == 0 && are_values(list);
    for (uint32_t i = 0; are && i < list->count; i += 2) {
        const rtkl_saved *key = &list->items[i];
        are = key->tag == RTKL_TAG_FLOAT ? !isnan(key->number) : key->tag != RTKL_TAG_NIL;
    }
    return are;
}

/* A save must not reach the globals through `_ENV`. */
static bool are_upvalues(const rtkl_saved *list) {
    bool are = list->count % RTKL_UPVALUE_ITEMS == 0;
    for (uint32_t i = 0; are && i < list->count; i += RTKL_UPVALUE_ITEMS) {
        const rtkl_saved *items = &list->items[i];
        const rtkl_saved *name = &items[RTKL_UPVALUE_NAME], *mark = &items[RTKL_UPVALUE_MARK];
        are = name->tag == RTKL_TAG_STRING && !rtkl_is_text(name, "_ENV", strlen("_ENV")) &&
              rtkl_is_node(&items[RTKL_UPVALUE_VARIABLE], RTKL_NODE_VARIABLE) &&
              mark->tag == RTKL_TAG_STRING && mark->count <= 1;
    }
    return are;
}

static bool fits(const rtkl_graph *graph, const rtkl_node *node) {
    switch (node->sort) {
    case RTKL_NODE_VARIABLE:
        return is_value(&node->variable.value);
    case RTKL_NODE_TABLE:
        return are_entries(&node->table.entries) && is_value(&node->table.metatable);
    case RTKL_NODE_CLOSURE:
        return (uint64_t)node->closure.function.integer <= graph->functions.count &&
               are_upvalues(&node->closure.upvalues);
    case RTKL_NODE_VECTOR:
        return node->vector.type.integer >= RTK_TYPE_VEC3 &&
               node->vector.type.integer <= RTK_TYPE_COLOR &&
               node->vector.floats.count <= 4 * sizeof(float);
    case RTKL_NODE_NEW_CONSTANT:
        return is_definition(&node->new_constant.contents) &&
               is_value(&node->new_constant.shown_metatable);
    case RTKL_NODE_ASSET:
        return are_values(&node->asset.within);
    case RTKL_NODE_BUILT:
        return is_definition(&node->built.arguments);
    case RTKL_NODE_SETTINGS:
        return rtkl_is_node(&node->settings.object, RTKL_NODE_OBJECT);
    default:
        return true;
    }
}

static bool is_function(const rtkl_saved *row) {
    return row[0].tag == RTKL_TAG_STRING && row[1].tag == RTKL_TAG_INTEGER &&
           row[2].tag == RTKL_TAG_INTEGER && row[3].tag == RTKL_TAG_STRING;
}

static bool is_held(const rtkl_saved *row) {
    return row[0].tag == RTKL_TAG_INTEGER && is_value(&row[1]);
}

static bool is_data(const rtkl_saved *row) {
    return rtkl_is_node(&row[0], RTKL_NODE_OBJECT) && row[1].tag == RTKL_TAG_NODE &&
           is_value(&row[1]);
}

static bool is_stack(const rtkl_saved *row) {
    return rtkl_is_node(&row[0], RTKL_NODE_OBJECT) && are_values(&row[1]);
}

static bool is_module(const rtkl_saved *row) {
    return row[0].tag == RTKL_TAG_STRING && is_value(&row[1]);
}

static void check_rows(const reader *self, const rtkl_saved *list, uint32_t width,
                       bool (*is_row)(const rtkl_saved *row)) {
    for (uint32_t i = 0; i < list->count; i++) {
        const rtkl_saved *row = &list->items[i];
        expect(self, row->tag == RTKL_TAG_LIST && row->count == width && is_row(row->items));
    }
}

void rtkl_read_graph(lua_State *L, rtk_arena *arena, rtk_bytes section, rtkl_graph *out) {
    const rtkl_saved none = {RTKL_TAG_LIST};
    *out = (rtkl_graph){.functions = none, .digests = {RTKL_TAG_STRING}, .modules = none};
    if (!section.size)
        return;
    reader self = {L, arena, {section.data, section.data + section.size}, out};
    read_section(&self);
    for (uint32_t i = 0; i < out->node_count; i++)
        expect(&self, fits(out, &out->nodes[i]));
    check_rows(&self, &out->functions, 4, is_function);
    check_rows(&self, &out->held, 2, is_held);
    check_rows(&self, &out->data, 2, is_data);
    check_rows(&self, &out->stacks, 2, is_stack);
    check_rows(&self, &out->modules, 2, is_module);
}

/* ---- For Lua ---- */

void rtkl_push_saved(lua_State *L, const rtkl_saved *saved) {
    switch (saved->tag) {
    case RTKL_TAG_FALSE:
    case RTKL_TAG_TRUE:
        lua_pushboolean(L, saved->tag == RTKL_TAG_TRUE);
        break;
    case RTKL_TAG_INTEGER:
        lua_pushinteger(L, saved->integer);
        break;
    case RTKL_TAG_FLOAT:
        lua_pushnumber(L, saved->number);
        break;
    case RTKL_TAG_STRING:
        lua_pushlstring(L, saved->text, saved->count);
        break;
    case RTKL_TAG_LIST:
        lua_createtable(L, (int)saved->count, 0);
        for (uint32_t i = 0; i < saved->count; i++) {
            rtkl_push_saved(L, &saved->items[i]);
            lua_rawseti(L, -2, i + 1);
        }
        break;
    default:
        lua_pushnil(L);
    }
}

/* Takes the section and an arena. */
static int push_functions(lua_State *L) {
    rtk_bytes section;
    section.data = (const uint8_t *)lua_tolstring(L, 1, &section.size);
    rtkl_graph graph;
    rtkl_read_graph(L, lua_touserdata(L, 2), section, &graph);
    rtkl_push_saved(L, &graph.functions);
    return 1;
}

int rtkl_list_saved_functions(lua_State *L) {
    luaL_checkstring(L, 1);
    rtk_arena arena = {0};
    lua_pushcfunction(L, push_functions);
    lua_pushvalue(L, 1);
    lua_pushlightuserdata(L, &arena);
    int result = lua_pcall(L, 2, 1, 0);
    rtk_arena_free(&arena);
    return result == LUA_OK ? 1 : lua_error(L);
}
