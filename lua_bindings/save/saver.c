/* The hooks through which the core's saves reach the Lua half. */
#include "lua_bindings/catalog.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/data/pack.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/userdata.h"
#include "world/setup.h"

static const char notes_key;

typedef struct call {
    rtk_world *world;
    rtk_save_index *index;
    rtk_world *scratch;
    rtk_bytes bytes;
} call;

void rtkl_push_save_notes(lua_State *L, const rtk_world *world) {
    rtkl_push_registry_table(L, &notes_key, "k");
    rtkl_push_world(L, world, 0);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        rtkl_push_world(L, world, 0);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_remove(L, -2);
}

static bool is_mirror(const rtk_kind *kind) {
    return kind == &rtkl_mirror_kind || kind == &rtkl_slice_kind || kind == &rtkl_locals_kind;
}

static void push_loaded_modules(lua_State *L) {
    lua_newtable(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lua_pushvalue(L, -2);
        lua_pushboolean(L, true);
        lua_rawset(L, -6);
    }
    lua_pop(L, 1);
}

static int note_end_of_setup(lua_State *L) {
    rtkl_push_save_notes(L, lua_touserdata(L, 1));
    if (lua_getfield(L, -1, "load_serial") == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushinteger(L, rtkl_start_recipes(L));
    }
    lua_setfield(L, -2, "setup_serial");
    push_loaded_modules(L);
    lua_setfield(L, -2, "setup_modules");
    return 0;
}

static rtk_status end_setup(rtk_world *world) {
    return rtkl_protect(world, note_end_of_setup, world);
}

/* Calls a function of `retake.save`, and keeps its result until `finish`. Nearly all that it makes
 * lives until then, so collecting meanwhile would be in vain. */
static void call_lua_half(lua_State *L, const call *self, const char *name) {
    rtkl_push_save_notes(L, self->world);
    if (lua_gc(L, LUA_GCISRUNNING) == 1) {
        lua_pushinteger(L, lua_gc(L, LUA_GCCOUNT));
        lua_setfield(L, -2, "kilobytes_at_stop");
        lua_gc(L, LUA_GCSTOP);
    }
    if (lua_getglobal(L, "require") != LUA_TFUNCTION)
        rtkl_error(L, "saves need the global function `require`");
    lua_pushliteral(L, "retake.save");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, name);
    rtkl_push_save_access(L, self->index, self->scratch);
    lua_pushlstring(L, (const char *)self->bytes.data, self->bytes.size);
    lua_call(L, 2, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, 2, "result");
}

static int call_write(lua_State *L) {
    call *self = lua_touserdata(L, 1);
    call_lua_half(L, self, "write");
    self->bytes.data = (const uint8_t *)lua_tolstring(L, -1, &self->bytes.size);
    return 0;
}

static rtk_status write_values(rtk_save_index *index, rtk_bytes *out) {
    call self = {index->world, index};
    rtk_status status = rtkl_protect(index->world, call_write, &self);
    *out = self.bytes;
    return status;
}

/* A load ends the set-up only when it commits, but the assets that it builds belong to play. */
static int call_prepare(lua_State *L) {
    const call *self = lua_touserdata(L, 1);
    rtkl_push_save_notes(L, self->world);
    lua_pushinteger(L, rtkl_start_recipes(L));
    lua_setfield(L, -2, "load_serial");
    lua_pop(L, 1);
    call_lua_half(L, self, "prepare");
    return 0;
}

static int store_tasks(lua_State *L) {
    rtk_world *world = lua_touserdata(L, 1);
    const rtkl_data *data = rtkl_home_of(world)->data;
    if (data && data->tasks)
        data->tasks->store(L, world);
    return 0;
}

static rtk_status prepare(rtk_save_index *index, rtk_world *scratch, rtk_bytes saved) {
    /* The present tasks are paired by their stacks. One that cannot be stored goes unpaired. */
    (void)rtkl_protect(index->world, store_tasks, index->world);
    call self = {index->world, index, scratch, saved};
    return rtkl_protect(index->world, call_prepare, &self) == RTK_OK ? RTK_OK : RTK_MALFORMED;
}

/* An inclusion's first list is its latest state, and its second what it started with. */
static rtk_status check_included(const rtk_object *own, const rtk_object *saved) {
    rtk_world *world = rtk_record_of(own)->pool->world;
    rtk_part state = rtk_part_of(own, 1);
    bool is_scripts = rtkl_is_packed(world, (rtk_bytes){state.bytes, state.size});
    for (unsigned part = 1; is_scripts && part < rtk_part_count(saved); part++) {
        state = rtk_part_of(saved, part);
        if (!rtkl_is_packed(world, (rtk_bytes){state.bytes, state.size}))
            return rtk_refuse(world, RTK_MALFORMED, "its state is malformed");
    }
    return RTK_OK;
}

static int call_commit(lua_State *L) {
    rtkl_push_save_notes(L, lua_touserdata(L, 1));
    lua_getfield(L, -1, "result");
    lua_call(L, 0, 0);
    return 0;
}

static rtk_status commit(rtk_save_index *index) {
    return rtkl_protect(index->world, call_commit, index->world);
}

static int drop_result(lua_State *L) {
    rtkl_push_save_notes(L, lua_touserdata(L, 1));
    lua_pushnil(L);
    lua_setfield(L, -2, "result");
    lua_pushnil(L);
    lua_setfield(L, -2, "load_serial");
    if (lua_getfield(L, -1, "kilobytes_at_stop") == LUA_TNIL)
        return 0;
    int grown = lua_gc(L, LUA_GCCOUNT) - (int)lua_tointeger(L, -1);
    lua_pushnil(L);
    lua_setfield(L, -3, "kilobytes_at_stop");
    /* A restart forgets the collector's debt, so loads in a row would never be collected. */
    lua_gc(L, LUA_GCRESTART);
    lua_gc(L, LUA_GCSTEP, grown > 0 ? grown : 0);
    return 0;
}

static void finish(rtk_world *world) {
    (void)rtkl_protect(world, drop_result, world);
}

void rtkl_install_saver(lua_State *L, rtk_world *world) {
    static const rtk_script_saver saver = {rtkl_find_kind, is_mirror,      end_setup, write_values,
                                           prepare,        check_included, commit,    finish};
    rtk_world_setup *setup = rtk_setup_of(world);
    if (!setup)
        rtkl_error(L, "out of memory");
    setup->script = &saver;
}
