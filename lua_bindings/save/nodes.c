/* Writes values, and the node that stands for each one that is not plain. */
#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/save/values.h"
#include "lua_bindings/save/writer.h"
#include "lua_bindings/task/key_order.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/handle.h"

/* This is the stack slot of the value whose node is being written. */
enum { VALUE = RTKL_WRITER_FUNCTIONS + 1 };

/* ---- Values ---- */

/* The value at `index` waits for its turn, unless it has a node already. */
static uint32_t number_node(rtkl_writer *self, const void *address, int index, bool is_variable) {
    const rtk_allocator *allocator = &self->world->allocator;
    rtk_map_entry *entry = rtk_map_insert(allocator, &self->numbers, (uintptr_t)address);
    if (entry && !entry->number &&
        rtk_array_push(allocator, &self->nodes, (rtkl_numbered){is_variable})) {
        entry->number = self->nodes.count;
        lua_pushvalue(self->L, index);
        lua_rawseti(self->L, RTKL_WRITER_VALUES, (lua_Integer)entry->number);
    }
    if (!entry || !entry->number)
        rtkl_error(self->L, "out of memory");
    return (uint32_t)entry->number;
}

/* A light userdata may be NULL, or the address of another value, so a table stands in for it. */
static const void *address_of(lua_State *L, int index) {
    const void *address = lua_topointer(L, index);
    if (!lua_islightuserdata(L, index))
        return address;
    if (lua_rawgetp(L, RTKL_WRITER_STAND_INS, address) == LUA_TNIL) {
        lua_newtable(L);
        lua_copy(L, -1, -2);
        lua_rawsetp(L, RTKL_WRITER_STAND_INS, address);
    }
    address = lua_topointer(L, -1);
    lua_pop(L, 1);
    return address;
}

void rtkl_put_value(rtkl_writer *self, int index) {
    lua_State *L = self->L;
    int type = lua_type(L, index);
    if (!rtkl_is_plain(type)) {
        uint32_t number = number_node(self, address_of(L, index), index, false);
        rtkl_put_tagged(self, RTKL_TAG_NODE, number, sizeof number);
    } else if (type == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(L, index, &length);
        rtkl_put_bytes(self, text, length);
    } else if (type == LUA_TBOOLEAN) {
        rtkl_put_flag(self, lua_toboolean(L, index));
    } else if (type != LUA_TNUMBER) {
        rtkl_put_tagged(self, RTKL_TAG_NIL, 0, 0);
    } else if (lua_isinteger(L, index)) {
        rtkl_put_integer(self, lua_tointeger(L, index));
    } else {
        double real = lua_tonumber(L, index);
        uint64_t bits;
        memcpy(&bits, &real, sizeof bits);
        rtkl_put_tagged(self, RTKL_TAG_FLOAT, bits, sizeof bits);
    }
}

void rtkl_put_popped(rtkl_writer *self) {
    rtkl_put_value(self, -1);
    lua_pop(self->L, 1);
}

void rtkl_put_values(rtkl_writer *self, int count) {
    rtkl_put_list(self, (size_t)count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(self->L, -1, i);
        rtkl_put_popped(self);
    }
    lua_pop(self->L, 1);
}

/* ---- Nodes. Each of these writes that of VALUE. ---- */

static void begin_node(rtkl_writer *self, const char *sort, size_t fields) {
    rtkl_put_list(self, 1 + fields);
    rtkl_put_text(self, sort);
}

/* Pushes what the table in the slot has for the value. */
static int look_up(lua_State *L, int table) {
    lua_pushvalue(L, VALUE);
    return lua_rawget(L, table);
}

static void ask(lua_State *L, const char *method, int results) {
    rtkl_push_method(L, method);
    lua_pushvalue(L, VALUE);
    lua_call(L, 2, results);
}

static void put_anchor(rtkl_writer *self) {
    if (look_up(self->L, RTKL_WRITER_ANCHORS) == LUA_TNIL)
        rtkl_put_flag(self, false);
    else
        rtkl_put_value(self, -1);
}

/* With `locals`, a module from play comes back whole, even where no callback reaches it now. */
static bool is_state(const rtkl_writer *self) {
    if (self->has_locals && self->is_in_modules)
        return true;
    look_up(self->L, RTKL_WRITER_MIRROR_IDS);
    return rtkl_find_mirror(self->world, (rtk_id)lua_tointeger(self->L, -1)) != NULL;
}

static void write_object(rtkl_writer *self) {
    uint32_t number = rtk_number_object(self->index, rtkl_to_handle(self->L, VALUE)->id);
    rtkl_check_memory(self->L, number);
    begin_node(self, "object", 1);
    rtkl_put_integer(self, number);
}

static void write_vector(rtkl_writer *self) {
    rtk_value vector = {0};
    rtkl_to_vector(self->L, VALUE, &vector);
    begin_node(self, "vector", 2);
    rtkl_put_integer(self, vector.type);
    rtkl_put_bytes(self, vector.floats, (vector.type == RTK_TYPE_VEC3 ? 3 : 4) * sizeof(float));
}

/* Gives false unless the value is a view, such as `cam.lens`, of one of this world's objects. */
static bool write_settings(rtkl_writer *self) {
    if (!rtkl_open_nested(self->L, VALUE) || rtkl_sort_of(self->L, -2, self->world) != RTKL_OBJECT)
        return false;
    begin_node(self, "settings", 2);
    rtkl_put_value(self, -2);
    rtkl_put_value(self, -1);
    return true;
}

static void write_other(rtkl_writer *self) {
    if (write_settings(self))
        return;
    ask(self->L, "name_other", 2);
    begin_node(self, lua_tostring(self->L, -2), 1);
    rtkl_put_value(self, -1);
}

static void write_constant(rtkl_writer *self) {
    lua_State *L = self->L;
    uint64_t digest;
    rtkl_is_fixed(L, VALUE, &digest);
    rtkl_push_method(L, "open_constant");
    lua_pushvalue(L, VALUE);
    lua_pushinteger(L, (lua_Integer)digest);
    lua_call(L, 3, 2);
    if (lua_isnil(L, -2)) {
        begin_node(self, "constant", 2);
        put_anchor(self);
        rtkl_put_integer(self, (lua_Integer)digest);
    } else {
        begin_node(self, "new constant", 3);
        rtkl_put_integer(self, (lua_Integer)digest);
        rtkl_put_value(self, -2);
        rtkl_put_value(self, -1);
    }
}

static void write_asset(rtkl_writer *self) {
    lua_State *L = self->L;
    const rtk_asset *asset = rtkl_to_asset(L, VALUE);
    uint32_t number = rtk_number_asset(self->index, asset);
    rtkl_check_memory(L, number);
    ask(L, "recipe_of", 2);
    begin_node(self, lua_isnil(L, -2) ? "asset" : "built", 3);
    rtkl_put_integer(self, number);
    if (lua_isnil(L, -2)) {
        put_anchor(self);
        rtkl_put_values(self, rtkl_push_values_within(L, asset));
    } else {
        rtkl_put_value(self, -2);
        rtkl_put_value(self, -1);
    }
}

/* ---- Tables ---- */

/* A load pairs entries in the save's order. So where two could compete, no address may decide it.
 * Lua gives a list's items in order. */
static bool needs_sorting(lua_State *L) {
    int rivals = 0;
    lua_Integer place = 1;
    for (lua_pushnil(L); lua_next(L, VALUE); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) == place)
            place++;
        else if ((lua_istable(L, -1) || lua_isfunction(L, -1)) && ++rivals > 1)
            return true;
    }
    return false;
}

static int push_ordered_keys(lua_State *L) {
    rtkl_push_ordered_keys(L, 1);
    return 1;
}

/* Gives false for keys that look alike, which have no order. */
static bool put_sorted_entries(rtkl_writer *self) {
    lua_State *L = self->L;
    lua_pushcfunction(L, push_ordered_keys);
    lua_pushvalue(L, VALUE);
    if (lua_pcall(L, 1, 1, 0) != LUA_OK)
        return false;
    size_t count = lua_rawlen(L, -1);
    rtkl_put_list(self, 2 * count);
    for (size_t i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i);
        rtkl_put_value(self, -1);
        lua_rawget(L, VALUE);
        rtkl_put_popped(self);
    }
    return true;
}

static void put_entries(rtkl_writer *self) {
    lua_State *L = self->L;
    if (needs_sorting(L) && put_sorted_entries(self))
        return;
    size_t length_at = rtkl_put_list(self, 0), count = 0;
    for (lua_pushnil(L); lua_next(L, VALUE); count += 2) {
        rtkl_put_value(self, -2);
        rtkl_put_popped(self);
    }
    rtkl_end_list(self, length_at, count);
}

static void write_table(rtkl_writer *self) {
    lua_State *L = self->L;
    begin_node(self, "table", 5);
    put_anchor(self);
    if (look_up(L, RTKL_WRITER_DEFINITIONS) != LUA_TNIL)
        rtkl_put_text(self, "definition");
    else
        rtkl_put_text(self, is_state(self) ? "state" : "other");
    if (look_up(L, RTKL_WRITER_BORROWED) == LUA_TNIL)
        rtkl_put_flag(self, false);
    else
        rtkl_put_integer(self, lua_toboolean(L, -1));
    if (lua_getmetatable(L, VALUE))
        rtkl_put_value(self, -1);
    else
        rtkl_put_flag(self, false);
    put_entries(self);
}

/* ---- Closures ---- */

/* These are the items of what the helper says of a prototype. */
enum { FUNCTION_NUMBER = 1, FUNCTION_ROLES, FUNCTION_UPVALUES };

/* Gives false for one of Retake's own functions that has no name. */
static bool push_function(const rtkl_writer *self) {
    lua_State *L = self->L;
    const void *prototype = rtkl_prototype_of(L, VALUE, self->has_prototypes);
    if (lua_rawgetp(L, RTKL_WRITER_FUNCTIONS, prototype) == LUA_TNIL) {
        ask(L, "describe_function", 1);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, RTKL_WRITER_FUNCTIONS, prototype);
    }
    return lua_istable(L, -1);
}

static void put_upvalues(rtkl_writer *self, int count, const char *marks) {
    lua_State *L = self->L;
    bool rewinds = is_state(self);
    size_t length_at = rtkl_put_list(self, 0), items = 0, marked = strlen(marks);
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        const char *name = lua_getupvalue(L, VALUE, i + 1);
        if (strcmp(name, "_ENV") == 0)
            continue;
        const char *mark = (size_t)i < marked ? marks + i : "";
        uint32_t number = number_node(self, lua_upvalueid(L, VALUE, i + 1), -1, true);
        self->nodes.items[number - 1].is_state |= rewinds && (self->has_locals || *mark == '+');
        rtkl_put_text(self, name);
        rtkl_put_tagged(self, RTKL_TAG_NODE, number, sizeof number);
        rtkl_put_bytes(self, mark, *mark != '\0');
        items += RTKL_UPVALUE_ITEMS;
    }
    rtkl_end_list(self, length_at, items);
}

static void write_closure(rtkl_writer *self) {
    lua_State *L = self->L;
    if (!push_function(self)) {
        write_other(self);
        return;
    }
    int function = lua_gettop(L);
    begin_node(self, "closure", 5);
    put_anchor(self);
    for (int item = FUNCTION_NUMBER; item <= FUNCTION_ROLES; item++) {
        lua_rawgeti(L, function, item);
        rtkl_put_popped(self);
    }
    look_up(L, RTKL_WRITER_MARKS);
    const char *marks = lua_tostring(L, -1);
    rtkl_put_flag(self, marks != NULL);
    lua_rawgeti(L, function, FUNCTION_UPVALUES);
    put_upvalues(self, (int)lua_tointeger(L, -1), marks ? marks : "");
}

static void write_variable(rtkl_writer *self) {
    begin_node(self, "variable", 2);
    self->nodes.items[self->written].flag_at = self->out->bytes.count;
    rtkl_put_flag(self, false);
    rtkl_put_value(self, VALUE);
}

void rtkl_write_waiting_nodes(rtkl_writer *self) {
    static void (*const writers[])(rtkl_writer *) = {
        [RTKL_OBJECT] = write_object, [RTKL_VECTOR] = write_vector,
        [RTKL_ASSET] = write_asset,   [RTKL_CONSTANT] = write_constant,
        [RTKL_TABLE] = write_table,   [RTKL_CLOSURE] = write_closure,
        [RTKL_OTHER] = write_other};
    lua_State *L = self->L;
    self->out = &self->body;
    for (; self->written < self->nodes.count; self->written++, lua_settop(L, VALUE - 1)) {
        lua_rawgeti(L, RTKL_WRITER_VALUES, (lua_Integer)self->written + 1);
        if (self->nodes.items[self->written].is_variable)
            write_variable(self);
        else
            writers[rtkl_sort_of(L, VALUE, self->world)](self);
    }
}

void rtkl_flag_variables(rtkl_writer *self) {
    for (size_t i = 0; i < self->nodes.count && !self->body.has_failed; i++) {
        if (self->nodes.items[i].is_state)
            self->body.bytes.items[self->nodes.items[i].flag_at] = RTKL_TAG_TRUE;
    }
}
