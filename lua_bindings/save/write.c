/* Writes all that a world's callbacks, `data` and tasks reach, as a graph of numbered nodes. The
 * helper is a retake.save.Namer. */
#include "base/stream.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/save/format.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/save/values.h"
#include "lua_bindings/task/key_order.h"
#include "lua_bindings/task/task.h"
#include "lua_bindings/userdata.h"
#include "world/setup.h"

/* These are stack slots. */
enum {
    VALUES = RTKL_HELPER + 1, /* What each node stands for, by its number. */
    SETUP_ROOTS,              /* The set of values that an object from the set-up holds. */
    ANCHORS,
    DEFINITIONS,
    BORROWED,
    MIRROR_IDS,
    MARKS,
    FUNCTIONS, /* What the helper has said of each prototype. */
    VALUE      /* The value whose node is being written. */
};

typedef struct node {
    bool is_variable;
    bool is_state;  /* Any closure that has the variable may say so. */
    size_t flag_at; /* That goes here, once it is known. */
} node;

typedef struct writer {
    lua_State *L;
    rtk_save_index *index;
    rtk_world *world;
    bool has_locals, has_prototypes;
    RTK_ARRAY(node) nodes;
    size_t written;
    rtk_map numbers; /* By the address of a value or of an upvalue. */
    rtk_sink head, body, tail, *out;
    rtk_bytes result;
} writer;

/* ---- Bytes ---- */

static inline void put(writer *self, unsigned tag, uint64_t word, size_t size) {
    rtk_sink_fixed(self->out, tag, 1);
    rtk_sink_fixed(self->out, word, size);
}

static void put_flag(writer *self, bool flag) {
    put(self, flag ? RTKL_TAG_TRUE : RTKL_TAG_FALSE, 0, 0);
}

static void put_integer(writer *self, lua_Integer value) {
    if (value >= 0 && value <= UINT8_MAX - RTKL_TAG_SMALL)
        put(self, RTKL_TAG_SMALL + (unsigned)value, 0, 0);
    else
        put(self, RTKL_TAG_INTEGER, (uint64_t)value, sizeof(int64_t));
}

static void put_bytes(writer *self, const void *bytes, size_t size) {
    put(self, RTKL_TAG_STRING, size, sizeof(uint32_t));
    rtk_sink_bytes(self->out, bytes, size);
}

static void put_text(writer *self, const char *text) {
    put_bytes(self, text, strlen(text));
}

/* Gives the place of its length, for `end_list`. */
static size_t put_list(writer *self, size_t count) {
    put(self, RTKL_TAG_LIST, count, sizeof(uint32_t));
    return self->out->bytes.count - sizeof(uint32_t);
}

static void end_list(writer *self, size_t length_at, size_t count) {
    for (size_t i = 0; i < sizeof(uint32_t) && !self->out->has_failed; i++)
        self->out->bytes.items[length_at + i] = (uint8_t)(count >> 8 * i);
}

static void begin_node(writer *self, const char *sort, size_t fields) {
    put_list(self, 1 + fields);
    put_text(self, sort);
}

/* ---- Values ---- */

/* The value at `index` waits for its turn, unless it has a node already. */
static uint32_t number_node(writer *self, const void *address, int index, bool is_variable) {
    const rtk_allocator *allocator = &self->world->allocator;
    rtk_map_entry *entry = rtk_map_insert(allocator, &self->numbers, (uintptr_t)address + 1);
    if (entry && !entry->number && rtk_array_push(allocator, &self->nodes, (node){is_variable})) {
        entry->number = self->nodes.count;
        lua_pushvalue(self->L, index);
        lua_rawseti(self->L, VALUES, (lua_Integer)entry->number);
    }
    if (!entry || !entry->number)
        rtkl_error(self->L, "out of memory");
    return (uint32_t)entry->number;
}

static void put_value(writer *self, int index) {
    lua_State *L = self->L;
    int type = lua_type(L, index);
    if (!rtkl_is_plain(type)) {
        uint32_t number = number_node(self, lua_topointer(L, index), index, false);
        put(self, RTKL_TAG_NODE, number, sizeof number);
    } else if (type == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(L, index, &length);
        put_bytes(self, text, length);
    } else if (type == LUA_TBOOLEAN) {
        put_flag(self, lua_toboolean(L, index));
    } else if (type != LUA_TNUMBER) {
        put(self, RTKL_TAG_NIL, 0, 0);
    } else if (lua_isinteger(L, index)) {
        put_integer(self, lua_tointeger(L, index));
    } else {
        double real = lua_tonumber(L, index);
        uint64_t bits;
        memcpy(&bits, &real, sizeof bits);
        put(self, RTKL_TAG_FLOAT, bits, sizeof bits);
    }
}

static void put_popped(writer *self) {
    put_value(self, -1);
    lua_pop(self->L, 1);
}

/* Pops a list of values. */
static void put_values(writer *self, int count) {
    put_list(self, (size_t)count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(self->L, -1, i);
        put_popped(self);
    }
    lua_pop(self->L, 1);
}

/* Pops a list of lists of values. */
static void put_rows(writer *self) {
    lua_State *L = self->L;
    size_t count = lua_rawlen(L, -1);
    put_list(self, count);
    for (size_t i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i);
        put_values(self, (int)lua_rawlen(L, -1));
    }
    lua_pop(L, 1);
}

/* ---- Nodes. Each of these writes that of VALUE. ---- */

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

static void put_anchor(writer *self) {
    if (look_up(self->L, ANCHORS) == LUA_TNIL)
        put_flag(self, false);
    else
        put_value(self, -1);
}

static bool is_state(const writer *self) {
    look_up(self->L, MIRROR_IDS);
    return rtkl_find_mirror(self->world, (rtk_id)lua_tointeger(self->L, -1)) != NULL;
}

static void write_object(writer *self) {
    uint32_t number = rtk_number_object(self->index, rtkl_to_handle(self->L, VALUE)->id);
    rtkl_check_memory(self->L, number);
    begin_node(self, "object", 1);
    put_integer(self, number);
}

static void write_vector(writer *self) {
    rtk_value vector = {0};
    rtkl_to_vector(self->L, VALUE, &vector);
    begin_node(self, "vector", 2);
    put_integer(self, vector.type);
    put_bytes(self, vector.floats, (vector.type == RTK_TYPE_VEC3 ? 3 : 4) * sizeof(float));
}

static void write_other(writer *self) {
    ask(self->L, "name_other", 2);
    begin_node(self, lua_tostring(self->L, -2), 1);
    put_value(self, -1);
}

static void write_constant(writer *self) {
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
        put_integer(self, (lua_Integer)digest);
    } else {
        begin_node(self, "new constant", 3);
        put_integer(self, (lua_Integer)digest);
        put_value(self, -2);
        put_value(self, -1);
    }
}

static void write_asset(writer *self) {
    lua_State *L = self->L;
    const rtk_asset *asset = rtkl_to_asset(L, VALUE);
    uint32_t number = rtk_number_asset(self->index, asset);
    rtkl_check_memory(L, number);
    ask(L, "recipe_of", 2);
    begin_node(self, lua_isnil(L, -2) ? "asset" : "built", 3);
    put_integer(self, number);
    if (lua_isnil(L, -2)) {
        put_anchor(self);
        put_values(self, rtkl_push_values_within(L, asset));
    } else {
        put_value(self, -2);
        put_value(self, -1);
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
static bool put_sorted_entries(writer *self) {
    lua_State *L = self->L;
    lua_pushcfunction(L, push_ordered_keys);
    lua_pushvalue(L, VALUE);
    if (lua_pcall(L, 1, 1, 0) != LUA_OK)
        return false;
    size_t count = lua_rawlen(L, -1);
    put_list(self, 2 * count);
    for (size_t i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i);
        put_value(self, -1);
        lua_rawget(L, VALUE);
        put_popped(self);
    }
    return true;
}

static void put_entries(writer *self) {
    lua_State *L = self->L;
    if (needs_sorting(L) && put_sorted_entries(self))
        return;
    size_t length_at = put_list(self, 0), count = 0;
    for (lua_pushnil(L); lua_next(L, VALUE); count += 2) {
        put_value(self, -2);
        put_popped(self);
    }
    end_list(self, length_at, count);
}

static void write_table(writer *self) {
    lua_State *L = self->L;
    begin_node(self, "table", 5);
    put_anchor(self);
    if (look_up(L, DEFINITIONS) != LUA_TNIL)
        put_text(self, "definition");
    else
        put_text(self, is_state(self) ? "state" : "other");
    if (look_up(L, BORROWED) == LUA_TNIL)
        put_flag(self, false);
    else
        put_integer(self, lua_toboolean(L, -1));
    if (lua_getmetatable(L, VALUE))
        put_value(self, -1);
    else
        put_flag(self, false);
    put_entries(self);
}

/* ---- Closures ---- */

/* These are the items of what the helper says of a prototype. */
enum { FUNCTION_NUMBER = 1, FUNCTION_ROLES, FUNCTION_UPVALUES };

/* Gives false for one of Retake's own functions that has no name. */
static bool push_function(const writer *self) {
    lua_State *L = self->L;
    const void *prototype = rtkl_prototype_of(L, VALUE, self->has_prototypes);
    if (lua_rawgetp(L, FUNCTIONS, prototype) == LUA_TNIL) {
        ask(L, "describe_function", 1);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, FUNCTIONS, prototype);
    }
    return lua_istable(L, -1);
}

static void put_upvalues(writer *self, int count, const char *marks) {
    lua_State *L = self->L;
    bool rewinds = is_state(self);
    size_t length_at = put_list(self, 0), items = 0, marked = strlen(marks);
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        const char *name = lua_getupvalue(L, VALUE, i + 1);
        if (strcmp(name, "_ENV") == 0)
            continue;
        const char *mark = (size_t)i < marked ? marks + i : "";
        uint32_t number = number_node(self, lua_upvalueid(L, VALUE, i + 1), -1, true);
        self->nodes.items[number - 1].is_state |= rewinds && (self->has_locals || *mark == '+');
        put_text(self, name);
        put(self, RTKL_TAG_NODE, number, sizeof number);
        put_bytes(self, mark, *mark != '\0');
        items += RTKL_UPVALUE_ITEMS;
    }
    end_list(self, length_at, items);
}

static void write_closure(writer *self) {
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
        put_popped(self);
    }
    look_up(L, MARKS);
    const char *marks = lua_tostring(L, -1);
    put_flag(self, marks != NULL);
    lua_rawgeti(L, function, FUNCTION_UPVALUES);
    put_upvalues(self, (int)lua_tointeger(L, -1), marks ? marks : "");
}

static void write_variable(writer *self) {
    begin_node(self, "variable", 2);
    self->nodes.items[self->written].flag_at = self->out->bytes.count;
    put_flag(self, false);
    put_value(self, VALUE);
}

static void write_waiting_nodes(writer *self) {
    static void (*const writers[])(writer *) = {
        [RTKL_OBJECT] = write_object, [RTKL_VECTOR] = write_vector,
        [RTKL_ASSET] = write_asset,   [RTKL_CONSTANT] = write_constant,
        [RTKL_TABLE] = write_table,   [RTKL_CLOSURE] = write_closure,
        [RTKL_OTHER] = write_other};
    lua_State *L = self->L;
    self->out = &self->body;
    for (; self->written < self->nodes.count; self->written++, lua_settop(L, VALUE - 1)) {
        lua_rawgeti(L, VALUES, (lua_Integer)self->written + 1);
        if (self->nodes.items[self->written].is_variable)
            write_variable(self);
        else
            writers[rtkl_sort_of(L, VALUE, self->world)](self);
    }
}

static void flag_variables(writer *self) {
    for (size_t i = 0; i < self->nodes.count && !self->body.has_failed; i++) {
        if (self->nodes.items[i].is_state)
            self->body.bytes.items[self->nodes.items[i].flag_at] = RTKL_TAG_TRUE;
    }
}

/* ---- Roots ---- */

static bool is_of_setup(const writer *self, rtk_id id) {
    return rtk_serial_of(id) <= rtk_setup_of(self->world)->serial;
}

static void put_root(writer *self, bool is_held_by_setup) {
    lua_State *L = self->L;
    if (is_held_by_setup && !rtkl_is_plain(lua_type(L, -1))) {
        lua_pushvalue(L, -1);
        lua_pushboolean(L, true);
        lua_rawset(L, SETUP_ROOTS);
    }
    put_popped(self);
}

static void put_held(writer *self) {
    size_t length_at = put_list(self, 0), count = 0;
    for (size_t i = 0; i < self->index->assets.count; i++) {
        rtk_saved_asset *saved = &self->index->assets.items[i];
        rtkl_push_asset(self->L, saved->is_needed ? saved->asset : NULL);
        if (lua_isnil(self->L, -1)) {
            lua_pop(self->L, 1);
            continue;
        }
        saved->is_scripts = true;
        put_list(self, 2);
        put_integer(self, (lua_Integer)i + 1);
        put_root(self, saved->is_of_setup);
        count++;
    }
    end_list(self, length_at, count);
}

static void put_data(writer *self) {
    lua_State *L = self->L;
    rtkl_data *data = rtkl_home_of(self->world)->data;
    if (data)
        rtkl_list_owners(L, data);
    put_list(self, data ? data->owners.count : 0);
    rtkl_push_world(L, self->world, RTKL_WORLD_DATA);
    for (size_t i = 0; data && i < data->owners.count; i++) {
        rtk_id owner = data->owners.items[i];
        put_list(self, 2);
        rtkl_push_object(L, self->world, owner);
        put_popped(self);
        lua_rawgeti(L, -1, (lua_Integer)owner);
        put_root(self, is_of_setup(self, owner));
    }
    lua_pop(L, 1);
}

static void put_stack(writer *self, const rtk_object *holder) {
    lua_State *L = self->L;
    put_list(self, 2);
    rtkl_push_object(L, self->world, holder->id);
    put_popped(self);
    int count = rtkl_push_task_values(L, self->world, holder);
    if (rtk_kind_of(holder) == &rtkl_task_stack_kind) {
        lua_getfield(L, RTKL_HELPER, "name_calls");
        lua_pushvalue(L, -2);
        lua_pushinteger(L, count);
        lua_call(L, 2, 0);
    }
    put_list(self, (size_t)count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, i);
        put_root(self, is_of_setup(self, holder->id));
    }
    lua_pop(L, 1);
}

static void put_stacks(writer *self) {
    static const rtk_kind *const kinds[] = {&rtkl_task_stack_kind, &rtkl_task_result_kind};
    size_t length_at = put_list(self, 0), count = 0;
    for (size_t i = 0; i < RTK_COUNT(kinds); i++) {
        RTK_EACH (rtk_object, holder, self->world, kinds[i]) {
            put_stack(self, holder);
            count++;
        }
    }
    end_list(self, length_at, count);
}

/* A module from play is saved once something of it is. It may then lead to others. */
static void put_modules(writer *self) {
    lua_State *L = self->L;
    self->out = &self->tail;
    size_t length_at = put_list(self, 0), count = 0;
    for (;; count++) {
        write_waiting_nodes(self);
        self->out = &self->tail;
        rtkl_push_method(L, "next_module");
        lua_pushvalue(L, VALUES);
        lua_pushinteger(L, (lua_Integer)self->written);
        lua_call(L, 3, 1);
        if (lua_isnil(L, -1))
            break;
        put_values(self, 2);
    }
    lua_pop(L, 1);
    end_list(self, length_at, count);
}

/* ---- The section ---- */

static void push_slots(writer *self) {
    lua_State *L = self->L;
    const rtkl_data *data = rtkl_home_of(self->world)->data;
    luaL_checkstack(L, VALUE + 2 * LUA_MINSTACK, NULL);
    rtkl_make_helper(L, self->index, "namer", 0);
    lua_createtable(L, (int)self->index->objects.count, 0);
    lua_newtable(L);
    lua_getfield(L, RTKL_HELPER, "anchors");
    lua_getfield(L, RTKL_HELPER, "definitions");
    rtkl_push_borrowed_tables(L);
    if (data) {
        rtkl_push_data_table(L, data, RTKL_IDS);
        rtkl_push_data_table(L, data, RTKL_UPVALUE_MARKS);
    }
    while (lua_gettop(L) < FUNCTIONS)
        lua_newtable(L);
}

static void put_head(writer *self, size_t root_count) {
    lua_State *L = self->L;
    rtkl_push_method(L, "finish");
    lua_pushvalue(L, VALUES);
    lua_pushinteger(L, (lua_Integer)root_count);
    lua_pushvalue(L, SETUP_ROOTS);
    lua_call(L, 4, 2);
    self->out = &self->head;
    put_list(self, RTKL_SECTION_PARTS);
    put_flag(self, self->has_locals);
    lua_insert(L, -2);
    put_rows(self);
    put_popped(self);
    put_list(self, self->nodes.count);
}

static void push_section(const writer *self) {
    const rtk_sink *const parts[] = {&self->head, &self->body, &self->tail};
    luaL_Buffer section;
    luaL_buffinit(self->L, &section);
    for (size_t i = 0; i < RTK_COUNT(parts); i++) {
        rtkl_check_memory(self->L, !parts[i]->has_failed);
        luaL_addlstring(&section, (const char *)parts[i]->bytes.items, parts[i]->bytes.count);
    }
    luaL_pushresult(&section);
}

static int write_section(lua_State *L) {
    writer *self = lua_touserdata(L, 1);
    self->L = L;
    self->has_prototypes = rtkl_can_read_prototypes(L);
    push_slots(self);
    rtkl_check_memory(
        L, rtk_map_reserve(&self->world->allocator, &self->numbers, self->index->objects.count));
    self->out = &self->tail;
    put_held(self);
    put_data(self);
    put_stacks(self);
    size_t root_count = self->nodes.count;
    put_modules(self);
    flag_variables(self);
    put_head(self, root_count);
    push_section(self);
    self->result.data = (const uint8_t *)lua_tolstring(L, -1, &self->result.size);
    rtkl_keep_for_now(L, self->world);
    return 0;
}

rtk_status rtkl_write_values(rtk_save_index *index, rtk_bytes *out) {
    const rtk_allocator *allocator = &index->world->allocator;
    writer self = {
        .index = index, .world = index->world, .has_locals = rtkl_has_locals(index->world)};
    self.head.allocator = self.body.allocator = self.tail.allocator = allocator;
    rtk_status status = rtkl_protect(index->world, write_section, &self);
    *out = self.result;
    rtk_array_free(allocator, &self.nodes);
    rtk_map_free(allocator, &self.numbers);
    rtk_array_free(allocator, &self.head.bytes);
    rtk_array_free(allocator, &self.body.bytes);
    rtk_array_free(allocator, &self.tail.bytes);
    return status;
}
