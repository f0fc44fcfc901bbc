/* Reads a script's values. A list becomes a table with `n`. A node becomes a table with `sort` and
 * that sort's fields, and each mention of the node is that same table. */
#include "base/stream.h"
#include "lua_bindings/save/encoding.h"

#include <string.h>

/* ---- The shapes of nodes ---- */

enum {
    BOOLEAN = 1 << RTKL_TAG_FALSE | 1 << RTKL_TAG_TRUE,
    INTEGER = 1 << RTKL_TAG_INTEGER | 1 << RTKL_TAG_SMALL,
    STRING = 1 << RTKL_TAG_STRING,
    NODE = 1 << RTKL_TAG_NODE,
    LIST = 1 << RTKL_TAG_LIST,
    NIL = 1 << RTKL_TAG_NIL,
    OR_FALSE = 1 << RTKL_TAG_FALSE,
    VALUE = NIL | BOOLEAN | INTEGER | 1 << RTKL_TAG_FLOAT | STRING | NODE,
};

enum { MOST_FIELDS = 5 };

typedef struct shape {
    const char *sort;
    struct {
        const char *name;
        unsigned tags;
    } fields[MOST_FIELDS];
} shape;

static const shape shapes[] = {
    {"variable", {{"is_state", BOOLEAN}, {"value", VALUE}}},
    {"object", {{"index", INTEGER}}},
    {"table",
     {{"anchor", STRING | OR_FALSE},
      {"role", STRING},
      {"borrowed", INTEGER | OR_FALSE},
      {"metatable", NODE | OR_FALSE},
      {"entries", LIST}}},
    {"closure",
     {{"anchor", STRING | OR_FALSE},
      {"description", INTEGER},
      {"roles", STRING | OR_FALSE},
      {"has_marks", BOOLEAN},
      {"upvalues", LIST}}},
    {"vector", {{"type", INTEGER}, {"floats", STRING}}},
    {"library", {{"name", STRING}}},
    {"other", {{"label", STRING}}},
    {"constant", {{"anchor", STRING | OR_FALSE}, {"digest", INTEGER}}},
    {"asset", {{"index", INTEGER}, {"anchor", STRING | OR_FALSE}, {"within", LIST}}},
    {"built", {{"index", INTEGER}, {"builder", STRING}, {"arguments", NODE}}},
};

/* ---- Values ---- */

typedef struct decoder {
    lua_State *L;
    rtk_source in;
    uint64_t highest_mention;
} decoder;

enum { NODES_SLOT = 2 };

static uint64_t read_size(decoder *self) {
    return rtk_source_fixed(&self->in, sizeof(uint32_t));
}

static int read_length(decoder *self) {
    uint64_t count = read_size(self);
    if (count > rtk_source_left(&self->in) || count >= INT32_MAX)
        rtkl_refuse_saved_values(self->L);
    return (int)count;
}

static void expect_tag(decoder *self, unsigned tag) {
    if (rtk_source_fixed(&self->in, 1) != tag)
        rtkl_refuse_saved_values(self->L);
}

/* A load notes more in each node, and would otherwise grow its table several times. */
static void push_node(decoder *self, uint64_t number) {
    enum { ROOM = 8 };
    lua_State *L = self->L;
    if (!number)
        rtkl_refuse_saved_values(L);
    self->highest_mention = number > self->highest_mention ? number : self->highest_mention;
    if (lua_rawgeti(L, NODES_SLOT, (lua_Integer)number) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    lua_createtable(L, 0, ROOM);
    lua_pushvalue(L, -1);
    lua_rawseti(L, NODES_SLOT, (lua_Integer)number);
}

static unsigned push_next(decoder *self, int depth);

static void push_list(decoder *self, int depth) {
    lua_State *L = self->L;
    int count = read_length(self);
    if (depth == RTKL_DEEPEST_LIST)
        rtkl_refuse_saved_values(L);
    lua_createtable(L, count, 1);
    lua_pushinteger(L, count);
    lua_setfield(L, -2, "n");
    for (int i = 1; i <= count; i++) {
        push_next(self, depth + 1);
        lua_rawseti(L, -2, i);
    }
}

/* Gives the bit of its tag. */
static unsigned push_next(decoder *self, int depth) {
    lua_State *L = self->L;
    rtk_source *in = &self->in;
    unsigned tag = (unsigned)rtk_source_fixed(in, 1);
    if (tag >= RTKL_TAG_SMALL) {
        lua_pushinteger(L, tag - RTKL_TAG_SMALL);
        tag = RTKL_TAG_SMALL;
    } else if (tag == RTKL_TAG_LIST) {
        push_list(self, depth);
    } else if (tag == RTKL_TAG_NODE) {
        push_node(self, read_size(self));
    } else if (tag == RTKL_TAG_STRING) {
        rtk_bytes text = rtk_source_bytes(in, read_size(self));
        lua_pushlstring(L, (const char *)text.data, text.size);
    } else if (tag == RTKL_TAG_INTEGER) {
        lua_pushinteger(L, (lua_Integer)rtk_source_fixed(in, sizeof(int64_t)));
    } else if (tag == RTKL_TAG_FLOAT) {
        uint64_t bits = rtk_source_fixed(in, sizeof bits);
        double real;
        memcpy(&real, &bits, sizeof real);
        lua_pushnumber(L, real);
    } else if (tag == RTKL_TAG_NIL) {
        lua_pushnil(L);
    } else {
        lua_pushboolean(L, tag == RTKL_TAG_TRUE);
    }
    if (in->has_failed)
        rtkl_refuse_saved_values(L);
    return 1U << tag;
}

/* ---- Nodes ---- */

static const shape *read_sort(decoder *self) {
    expect_tag(self, RTKL_TAG_STRING);
    rtk_bytes sort = rtk_source_bytes(&self->in, read_size(self));
    for (const shape *each = shapes; each < shapes + RTK_COUNT(shapes); each++) {
        if (strlen(each->sort) == sort.size && memcmp(each->sort, sort.data, sort.size) == 0)
            return each;
    }
    rtkl_refuse_saved_values(self->L);
}

/* Fills the table on top of the stack. */
static void read_node(decoder *self) {
    enum { DEPTH_OF_FIELDS = 3 };
    lua_State *L = self->L;
    expect_tag(self, RTKL_TAG_LIST);
    int left = read_length(self) - 1;
    const shape *own = read_sort(self);
    lua_pushstring(L, own->sort);
    lua_setfield(L, -2, "sort");
    for (int i = 0; i < MOST_FIELDS && own->fields[i].name; i++, left--) {
        if (left <= 0 || !(push_next(self, DEPTH_OF_FIELDS) & own->fields[i].tags))
            rtkl_refuse_saved_values(L);
        lua_setfield(L, -2, own->fields[i].name);
    }
    if (left)
        rtkl_refuse_saved_values(L);
}

/* Gives how many there are. */
static int read_nodes(decoder *self) {
    expect_tag(self, RTKL_TAG_LIST);
    int count = read_length(self);
    for (int number = 1; number <= count; number++) {
        push_node(self, (uint64_t)number);
        read_node(self);
        lua_pop(self->L, 1);
    }
    return count;
}

/* ---- The section ---- */

static void read_part(decoder *self, const char *name, unsigned tags) {
    if (!(push_next(self, 1) & tags))
        rtkl_refuse_saved_values(self->L);
    lua_setfield(self->L, -2, name);
}

static int decode_values(lua_State *L) {
    enum { PARTS = 7 };
    size_t size;
    const uint8_t *bytes = (const uint8_t *)luaL_checklstring(L, 1, &size);
    luaL_checkstack(L, RTKL_CODING_SLOTS, NULL);
    decoder self = {L, {bytes, bytes + size}};
    lua_settop(L, 1);
    lua_newtable(L);
    lua_createtable(L, 0, PARTS);
    lua_pushvalue(L, NODES_SLOT);
    lua_setfield(L, -2, "nodes");
    expect_tag(&self, RTKL_TAG_LIST);
    if (read_length(&self) != PARTS)
        rtkl_refuse_saved_values(L);
    read_part(&self, "locals", BOOLEAN);
    read_part(&self, "functions", LIST);
    read_part(&self, "digests", STRING);
    int node_count = read_nodes(&self);
    read_part(&self, "held", LIST);
    read_part(&self, "data", LIST);
    read_part(&self, "stacks", LIST);
    if (self.highest_mention > (uint64_t)node_count || rtk_source_left(&self.in))
        rtkl_refuse_saved_values(L);
    return 1;
}

const rtkl_member rtkl_save_decoding_functions[] = {
    RTKL_FUNCTION("decode_values", decode_values, "fun(bytes: string): table",
                  "The parts of a save's script section, by name."),
    {0},
};
