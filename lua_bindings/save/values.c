#include "lua_bindings/save/values.h"

#include "lua_bindings/base/own_source.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/task/task.h"
#include "lua_bindings/userdata.h"

static rtkl_sort sort_of_userdata(lua_State *L, int index, const rtk_world *world) {
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    rtk_value vector;
    if (handle)
        return handle->home->world == world ? RTKL_OBJECT : RTKL_OTHER;
    if (rtkl_to_asset(L, index))
        return RTKL_ASSET;
    return rtkl_to_vector(L, index, &vector) ? RTKL_VECTOR : RTKL_OTHER;
}

rtkl_sort rtkl_sort_of(lua_State *L, int index, const rtk_world *world) {
    int type = lua_type(L, index);
    uint64_t digest;
    if (rtkl_is_plain(type))
        return RTKL_PLAIN;
    if (type == LUA_TUSERDATA)
        return sort_of_userdata(L, index, world);
    if (type == LUA_TFUNCTION && !lua_iscfunction(L, index))
        return rtkl_is_fixed(L, index, &digest) ? RTKL_OTHER : RTKL_CLOSURE;
    if (type != LUA_TTABLE)
        return RTKL_OTHER;
    if (!rtkl_is_fixed(L, index, &digest))
        return RTKL_TABLE;
    if (!rtkl_push_constant_contents(L, index))
        return RTKL_OTHER;
    lua_pop(L, 1);
    return RTKL_CONSTANT;
}

/* ---- Lists ---- */

typedef struct list {
    int slot, count;
} list;

static list push_list(lua_State *L) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    return (list){lua_gettop(L), 0};
}

/* Pops a value. A plain one leads nowhere, so it is left out. */
static void add(lua_State *L, list *self) {
    if (rtkl_is_plain(lua_type(L, -1)))
        lua_pop(L, 1);
    else
        lua_rawseti(L, self->slot, ++self->count);
}

/* Pops a table. */
static void add_members(lua_State *L, list *self) {
    for (lua_pushnil(L); lua_next(L, -2);)
        add(L, self);
    lua_pop(L, 1);
}

int rtkl_push_values_within(lua_State *L, const rtk_asset *asset) {
    list values = push_list(L);
    if (!asset->has_host_values)
        return 0;
    rtkl_push_parts(L, asset);
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        if (rtk_asset_is(rtkl_to_asset(L, -1), &rtk_host_value_kind)) {
            rtkl_push_asset(L, rtkl_to_asset(L, -1));
            lua_rawseti(L, values.slot, ++values.count);
        }
    }
    lua_settop(L, values.slot);
    return values.count;
}

/* ---- Tasks ---- */

/* Until a gather stores them, the values lie on a coroutine's stack. */
static lua_State *unstored_values(lua_State *L, const rtk_world *world, const rtk_object *holder) {
    bool is_stack = rtk_kind_of(holder) == &rtkl_task_stack_kind;
    const rtkl_task *task = is_stack ? rtk_lookup(world, holder->owner, &rtkl_task_kind) : NULL;
    if (is_stack && !(task && rtkl_task_cache_of(task)->has_run))
        return NULL;
    rtkl_push_coroutines(L, world);
    lua_rawgeti(L, -1, (lua_Integer)(is_stack ? holder->owner : holder->id));
    lua_State *coroutine = lua_tothread(L, -1);
    lua_pop(L, 2);
    return coroutine;
}

int rtkl_push_task_values(lua_State *L, rtk_world *world, const rtk_object *holder) {
    lua_State *unstored = unstored_values(L, world, holder);
    const rtk_stored *stored = rtk_items(holder, RTKL_TASK_VALUES);
    int count = unstored ? lua_gettop(unstored) : (int)rtk_item_count(holder, RTKL_TASK_VALUES);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        if (unstored)
            rtkl_push_value_of(L, unstored, i + 1);
        else
            rtkl_push_mirrored(L, world, &stored[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return count;
}

/* ---- Roots ---- */

typedef struct gathering {
    lua_State *L;
    list roots;
} gathering;

static bool add_asset(void *context, const rtk_object *user, const rtk_asset *asset) {
    gathering *self = context;
    if (rtk_kind_of(user) != &rtkl_mirror_kind) {
        rtkl_push_asset(self->L, asset);
        add(self->L, &self->roots);
    }
    return true;
}

int rtkl_push_world_roots(lua_State *L, rtk_world *world) {
    static const rtk_kind *const holders[] = {&rtkl_task_stack_kind, &rtkl_task_result_kind};
    gathering self = {L, push_list(L)};
    rtk_each_used_asset(world, add_asset, &self);
    for (int slot = RTKL_WORLD_DATA; slot <= RTKL_WORLD_FORMER_DATA; slot++) {
        rtkl_push_world(L, world, slot);
        add_members(L, &self.roots);
    }
    for (size_t i = 0; i < RTK_COUNT(holders); i++) {
        RTK_EACH (rtk_object, holder, world, holders[i]) {
            rtkl_push_task_values(L, world, holder);
            add_members(L, &self.roots);
        }
    }
    return self.roots.count;
}

int rtkl_push_named_roots(lua_State *L) {
    list roots = push_list(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    add_members(L, &roots);
    lua_pushglobaltable(L);
    add_members(L, &roots);
    return roots.count;
}

/* `coroutine.resume` has it as its first argument, and a wrapped one as its upvalue. */
static lua_State *coroutine_run_by(lua_State *thread, lua_Debug *frame) {
    int top = lua_gettop(thread);
    lua_getinfo(thread, "f", frame);
    bool has_value = lua_getupvalue(thread, -1, 1) || lua_getlocal(thread, frame, 1);
    lua_State *coroutine = has_value ? lua_tothread(thread, -1) : NULL;
    lua_settop(thread, top);
    return coroutine && lua_status(coroutine) == LUA_OK ? coroutine : NULL;
}

/* Gives the coroutine that the thread has resumed, or NULL. */
static lua_State *visit_thread(lua_State *L, lua_State *thread, void (*visit)(lua_State *, void *),
                               void *context) {
    lua_State *resumed = NULL;
    lua_Debug frame;
    for (int level = 0; lua_checkstack(thread, 2) && lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "S", &frame);
        if (*frame.what == 'C' && !resumed)
            resumed = coroutine_run_by(thread, &frame);
        if (*frame.what == 'C' || rtkl_is_own_source(L, frame.source))
            continue;
        lua_getinfo(thread, "f", &frame);
        int local = 0;
        do {
            lua_xmove(thread, L, 1);
            visit(L, context);
            lua_pop(L, 1);
        } while (lua_getlocal(thread, &frame, ++local));
    }
    return resumed;
}

/* The core calls this on the main thread, even when the script called the core from a coroutine. */
void rtkl_each_running(lua_State *L, void (*visit)(lua_State *L, void *context), void *context) {
    enum { DEEPEST_COROUTINE = 200 }; /* Lua nests no more, and a host's C could make a circle. */
    lua_State *thread = L;
    for (int depth = 0; thread && depth <= DEEPEST_COROUTINE; depth++)
        thread = visit_thread(L, thread, visit, context);
}

static void add_running(lua_State *L, void *roots) {
    lua_pushvalue(L, -1);
    add(L, roots);
}

int rtkl_push_running_roots(lua_State *L) {
    list roots = push_list(L);
    rtkl_each_running(L, add_running, &roots);
    return roots.count;
}
