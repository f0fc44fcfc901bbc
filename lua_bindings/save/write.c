/* Writes a save's script section: the world's roots, the nodes that they lead to, and the head. */
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/save/values.h"
#include "lua_bindings/save/writer.h"
#include "lua_bindings/task/task.h"
#include "lua_bindings/userdata.h"
#include "world/setup.h"

/* ---- Roots ---- */

static bool is_of_setup(const rtkl_writer *self, rtk_id id) {
    return rtk_serial_of(id) <= rtk_setup_of(self->world)->serial;
}

static void put_root(rtkl_writer *self, bool is_held_by_setup) {
    lua_State *L = self->L;
    if (is_held_by_setup && !rtkl_is_plain(lua_type(L, -1))) {
        lua_pushvalue(L, -1);
        lua_pushboolean(L, true);
        lua_rawset(L, RTKL_WRITER_SETUP_ROOTS);
    }
    rtkl_put_popped(self);
}

static void put_held(rtkl_writer *self) {
    size_t length_at = rtkl_put_list(self, 0), count = 0;
    for (size_t i = 0; i < self->index->assets.count; i++) {
        rtk_saved_asset *saved = &self->index->assets.items[i];
        rtkl_push_asset(self->L, saved->is_needed ? saved->asset : NULL);
        if (lua_isnil(self->L, -1)) {
            lua_pop(self->L, 1);
            continue;
        }
        saved->is_scripts = true;
        rtkl_put_list(self, 2);
        rtkl_put_integer(self, (lua_Integer)i + 1);
        put_root(self, saved->is_of_setup);
        count++;
    }
    rtkl_end_list(self, length_at, count);
}

static void put_data(rtkl_writer *self) {
    lua_State *L = self->L;
    rtkl_data *data = rtkl_home_of(self->world)->data;
    if (data)
        rtkl_list_owners(L, data);
    rtkl_put_list(self, data ? data->owners.count : 0);
    rtkl_push_world(L, self->world, RTKL_WORLD_DATA);
    for (size_t i = 0; data && i < data->owners.count; i++) {
        rtk_id owner = data->owners.items[i];
        rtkl_put_list(self, 2);
        rtkl_push_object(L, self->world, owner);
        rtkl_put_popped(self);
        lua_rawgeti(L, -1, (lua_Integer)owner);
        put_root(self, is_of_setup(self, owner));
    }
    lua_pop(L, 1);
}

static void put_stack(rtkl_writer *self, const rtk_object *holder) {
    lua_State *L = self->L;
    rtkl_put_list(self, 2);
    rtkl_push_object(L, self->world, holder->id);
    rtkl_put_popped(self);
    int count = rtkl_push_task_values(L, self->world, holder);
    if (rtk_kind_of(holder) == &rtkl_task_stack_kind) {
        lua_getfield(L, RTKL_HELPER, "name_calls");
        lua_pushvalue(L, -2);
        lua_pushinteger(L, count);
        lua_call(L, 2, 0);
    }
    rtkl_put_list(self, (size_t)count);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, i);
        put_root(self, is_of_setup(self, holder->id));
    }
    lua_pop(L, 1);
}

static void put_stacks(rtkl_writer *self) {
    static const rtk_kind *const kinds[] = {&rtkl_task_stack_kind, &rtkl_task_result_kind};
    size_t length_at = rtkl_put_list(self, 0), count = 0;
    for (size_t i = 0; i < RTK_COUNT(kinds); i++) {
        RTK_EACH (rtk_object, holder, self->world, kinds[i]) {
            put_stack(self, holder);
            count++;
        }
    }
    rtkl_end_list(self, length_at, count);
}

/* The helper chooses the modules from play, and each may lead to others. */
static void put_modules(rtkl_writer *self) {
    lua_State *L = self->L;
    size_t length_at = rtkl_put_list(self, 0), count = 0;
    for (;; count++) {
        rtkl_write_waiting_nodes(self);
        self->is_in_modules = true;
        self->out = &self->tail;
        rtkl_push_method(L, "next_module");
        lua_pushvalue(L, RTKL_WRITER_VALUES);
        lua_pushinteger(L, (lua_Integer)self->written);
        lua_call(L, 3, 1);
        if (lua_isnil(L, -1))
            break;
        rtkl_put_values(self, 2);
    }
    lua_pop(L, 1);
    rtkl_end_list(self, length_at, count);
}

/* ---- The section ---- */

static void push_slots(rtkl_writer *self) {
    lua_State *L = self->L;
    const rtkl_data *data = rtkl_home_of(self->world)->data;
    luaL_checkstack(L, RTKL_WRITER_FUNCTIONS + 2 * LUA_MINSTACK, NULL);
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
    while (lua_gettop(L) < RTKL_WRITER_FUNCTIONS)
        lua_newtable(L);
}

/* Pops a list of lists of values. */
static void put_rows(rtkl_writer *self) {
    lua_State *L = self->L;
    size_t count = lua_rawlen(L, -1);
    rtkl_put_list(self, count);
    for (size_t i = 1; i <= count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i);
        rtkl_put_values(self, (int)lua_rawlen(L, -1));
    }
    lua_pop(L, 1);
}

static void put_head(rtkl_writer *self, size_t root_count) {
    lua_State *L = self->L;
    rtkl_push_method(L, "finish");
    lua_pushvalue(L, RTKL_WRITER_VALUES);
    lua_pushinteger(L, (lua_Integer)root_count);
    lua_pushvalue(L, RTKL_WRITER_SETUP_ROOTS);
    lua_call(L, 4, 2);
    self->out = &self->head;
    rtkl_put_list(self, RTKL_SECTION_PARTS);
    rtkl_put_flag(self, self->has_locals);
    lua_insert(L, -2);
    put_rows(self);
    rtkl_put_popped(self);
    rtkl_put_list(self, self->nodes.count);
}

static void push_section(const rtkl_writer *self) {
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
    rtkl_writer *self = lua_touserdata(L, 1);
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
    rtkl_flag_variables(self);
    put_head(self, root_count);
    push_section(self);
    self->result.data = (const uint8_t *)lua_tolstring(L, -1, &self->result.size);
    rtkl_keep_for_now(L, self->world);
    return 0;
}

rtk_status rtkl_write_values(rtk_save_index *index, rtk_bytes *out) {
    const rtk_allocator *allocator = &index->world->allocator;
    rtkl_writer self = {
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
