/* The hooks through which the core's saves reach a script's values. */
#include "lua_bindings/catalog.h"
#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/data/pack.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/userdata.h"
#include "world/setup.h"

static const char notes_key;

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

/* ---- The end of the set-up ---- */

static int note_end_of_setup(lua_State *L) {
    rtk_world *world = lua_touserdata(L, 1);
    rtkl_push_save_notes(L, world);
    rtkl_push_inventory(L, world);
    if (lua_getfield(L, -2, "load_serial") == LUA_TNIL) {
        lua_pop(L, 1);
        lua_pushinteger(L, rtkl_start_recipes(L));
    }
    lua_setfield(L, -2, "serial");
    lua_setfield(L, -2, "inventory");
    return 0;
}

static rtk_status end_setup(rtk_world *world) {
    return rtkl_protect(world, note_end_of_setup, world);
}

/* ---- One save or load ---- */

/* Nearly all that a save or a load makes lives until its end, so collecting would be in vain. */
static void pause_collector(lua_State *L, const rtk_world *world) {
    if (lua_gc(L, LUA_GCISRUNNING) != 1)
        return;
    rtkl_push_save_notes(L, world);
    lua_pushinteger(L, lua_gc(L, LUA_GCCOUNT));
    lua_setfield(L, -2, "kilobytes_at_stop");
    lua_pop(L, 1);
    lua_gc(L, LUA_GCSTOP);
}

/* The notes are on top of the stack. */
static void resume_collector(lua_State *L) {
    if (lua_getfield(L, -1, "kilobytes_at_stop") == LUA_TNIL)
        return;
    int grown = lua_gc(L, LUA_GCCOUNT) - (int)lua_tointeger(L, -1);
    lua_pushnil(L);
    lua_setfield(L, -3, "kilobytes_at_stop");
    /* A restart forgets the collector's debt, so loads in a row would never be collected. */
    lua_gc(L, LUA_GCRESTART);
    lua_gc(L, LUA_GCSTEP, grown > 0 ? grown : 0);
}

void rtkl_make_helper(lua_State *L, rtk_save_index *index, const char *name, int count) {
    pause_collector(L, index->world);
    if (lua_getglobal(L, "require") != LUA_TFUNCTION)
        rtkl_error(L, "saves need the global function `require`");
    lua_pushliteral(L, "retake.save");
    lua_call(L, 1, 1);
    rtkl_fix_libraries(L);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
    rtkl_push_save_access(L, index);
    lua_rotate(L, -count - 2, 2);
    lua_call(L, count + 1, 1);
}

void rtkl_keep_for_now(lua_State *L, const rtk_world *world) {
    rtkl_push_save_notes(L, world);
    lua_insert(L, -2);
    lua_setfield(L, -2, "for_now");
    lua_pop(L, 1);
}

void rtkl_push_kept_for_now(lua_State *L, const rtk_world *world) {
    rtkl_push_save_notes(L, world);
    lua_getfield(L, -1, "for_now");
    lua_remove(L, -2);
}

/* A load ends the set-up only when it commits, but the assets that it builds belong to play. */
static int note_start_of_load(lua_State *L) {
    rtkl_push_save_notes(L, lua_touserdata(L, 1));
    lua_pushinteger(L, rtkl_start_recipes(L));
    lua_setfield(L, -2, "load_serial");
    return 0;
}

static rtk_status prepare(rtk_save_index *index, rtk_world *scratch, rtk_bytes saved) {
    RTK_TRY(rtkl_protect(index->world, note_start_of_load, index->world));
    return rtkl_prepare_load(index, scratch, saved);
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

static int clear_notes(lua_State *L) {
    rtkl_push_save_notes(L, lua_touserdata(L, 1));
    lua_pushnil(L);
    lua_setfield(L, -2, "for_now");
    lua_pushnil(L);
    lua_setfield(L, -2, "load_serial");
    resume_collector(L);
    return 0;
}

static void finish(rtk_save_index *index) {
    rtkl_free_load(index);
    (void)rtkl_protect(index->world, clear_notes, index->world);
}

void rtkl_install_saver(lua_State *L, rtk_world *world) {
    static const rtk_script_saver saver = {rtkl_find_kind,    is_mirror, end_setup,
                                           rtkl_write_values, prepare,   check_included,
                                           rtkl_commit_load,  finish};
    rtk_world_setup *setup = rtk_setup_of(world);
    if (!setup)
        rtkl_error(L, "out of memory");
    setup->script = &saver;
}
