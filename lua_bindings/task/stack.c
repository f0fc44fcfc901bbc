/* Keeps each task's coroutine and its stack in step. Both ways are lazy: the stack is written when
 * the world is hashed or recorded, and a coroutine is rebuilt when it is next needed. */
#include "lua_bindings/task/task.h"

#include "lua_bindings/data/data.h"
#include "lua_bindings/userdata.h"
#include "world/events.h"

static const char runtime_key, tasks_by_coroutine_key;

void rtkl_push_task_runtime(lua_State *L, const char *member) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &runtime_key) == LUA_TNIL) {
        lua_pop(L, 1);
        if (lua_getglobal(L, "require") != LUA_TFUNCTION)
            rtkl_error(L, "task: tasks need the global function `require`");
        lua_pushliteral(L, "retake.task");
        lua_call(L, 1, 1);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &runtime_key);
    }
    lua_getfield(L, -1, member);
    lua_remove(L, -2);
}

void rtkl_to_twin(lua_State *L) {
    rtkl_push_task_runtime(L, "twins");
    lua_insert(L, -2);
    lua_gettable(L, -2);
    lua_remove(L, -2);
}

static const rtk_object *stack_of(const rtk_world *world, const rtkl_task *task) {
    return rtk_first_owned(world, task->object.id, &rtkl_task_stack_kind);
}

/* ---- Whose coroutine is whose ---- */

void rtkl_push_coroutines(lua_State *L, const rtk_world *world) {
    rtkl_push_world(L, world, 0);
    if (lua_getiuservalue(L, -1, RTKL_WORLD_TASKS) == LUA_TNIL) {
        lua_newtable(L);
        lua_copy(L, -1, -2);
        lua_setiuservalue(L, -3, RTKL_WORLD_TASKS);
    }
    lua_remove(L, -2);
}

void rtkl_set_coroutine(lua_State *L, rtk_world *world, const rtkl_task *task) {
    rtkl_push_registry_table(L, &tasks_by_coroutine_key, "k");
    lua_pushvalue(L, -2);
    rtkl_push_object(L, world, task->object.id);
    lua_rawset(L, -3);
    rtkl_push_coroutines(L, world);
    lua_pushvalue(L, -3);
    lua_rawseti(L, -2, (lua_Integer)task->object.id);
    lua_pop(L, 3);
    rtkl_task_cache_of(task)->stack_revision = rtk_revision(stack_of(world, task));
}

static int drop(lua_State *L) {
    const rtk_object *object = lua_touserdata(L, 1);
    rtkl_push_coroutines(L, rtk_record_of(object)->pool->world);
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)object->id);
    return 0;
}

void rtkl_drop_coroutine(rtk_world *world, const rtk_object *object) {
    rtk_defer(world, rtkl_protect(world, drop, (void *)object));
}

const rtkl_handle *rtkl_current_task(lua_State *L) {
    rtkl_push_registry_table(L, &tasks_by_coroutine_key, "k");
    lua_pushthread(L);
    lua_rawget(L, -2);
    const rtkl_handle *handle = rtkl_to_handle(L, -1);
    lua_pop(L, 2);
    return handle;
}

/* ---- From stacks to coroutines ---- */

static bool is_stale(const rtk_world *world, const rtkl_task *task) {
    const rtk_object *stack = stack_of(world, task);
    const rtkl_task_cache *cache = rtkl_task_cache_of(task);
    /* A restore gathers first, so a task that has run since then cannot be behind its stack. */
    return stack && !cache->has_run && rtk_revision(stack) != cache->stack_revision;
}

static void push_values(lua_State *L, rtk_world *world, const rtk_object *stack) {
    int count = (int)rtk_item_count(stack, RTKL_TASK_VALUES);
    const rtk_stored *values = rtk_items(stack, RTKL_TASK_VALUES);
    lua_createtable(L, count, 1);
    for (int i = 0; i < count; i++) {
        rtkl_push_mirrored(L, world, &values[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_pushinteger(L, count);
    lua_setfield(L, -2, "n");
}

static void rebuild_stale(lua_State *L, rtk_world *world) {
    rtkl_push_task_runtime(L, "rebuild");
    lua_newtable(L);
    RTK_EACH (rtkl_task, task, world, &rtkl_task_kind) {
        if (is_stale(world, task)) {
            push_values(L, world, stack_of(world, task));
            lua_rawseti(L, -2, (lua_Integer)task->object.id);
        }
    }
    lua_call(L, 1, 1);
    for (lua_pushnil(L); lua_next(L, -2);)
        rtkl_set_coroutine(L, world, rtk_lookup(world, lua_tointeger(L, -2), &rtkl_task_kind));
    lua_pop(L, 1);
}

lua_State *rtkl_push_coroutine(lua_State *L, rtk_world *world, const rtkl_task *task) {
    if (is_stale(world, task))
        rebuild_stale(L, world);
    rtkl_push_coroutines(L, world);
    if (lua_rawgeti(L, -1, (lua_Integer)task->object.id) != LUA_TTHREAD)
        rtkl_error(L, "%s has lost its stack", rtk_label_of(task).text);
    lua_remove(L, -2);
    return lua_tothread(L, -1);
}

/* ---- From coroutines to stacks ---- */

static rtk_stored store_value(lua_State *L, rtk_world *world) {
    const rtk_host_value *borrowed = rtkl_has_locals(world) ? NULL : rtkl_borrowed_table(L, -1);
    if (!borrowed)
        return rtkl_mirror_value(L, world, -1);
    rtk_stored stored;
    rtkl_try(L, world, rtk_value_store(world, rtk_asset_value(borrowed), &stored));
    return stored;
}

void rtkl_push_value_of(lua_State *L, lua_State *coroutine, int index) {
    if (!lua_checkstack(coroutine, 1))
        rtkl_error(L, "out of memory");
    lua_pushvalue(coroutine, index);
    lua_xmove(coroutine, L, 1);
}

void rtkl_store_values(lua_State *L, rtk_world *world, const rtk_object *object,
                       lua_State *coroutine, int count) {
    rtkl_try(L, world, rtk_resize_items(object, RTKL_TASK_VALUES, (size_t)count));
    rtk_stored *values = rtk_edit_items(object, RTKL_TASK_VALUES);
    for (int i = 0; i < count; i++) {
        rtkl_push_value_of(L, coroutine, i + 1);
        values[i] = store_value(L, world);
        lua_pop(L, 1);
    }
}

/* The wait has left the values on the coroutine's own stack. A task in mid-run has none. */
static void store_stack(lua_State *L, rtk_world *world, const rtkl_task *task) {
    const rtk_object *stack = stack_of(world, task);
    rtkl_task_cache *cache = rtkl_task_cache_of(task);
    lua_State *coroutine = rtkl_push_coroutine(L, world, task);
    rtkl_store_values(L, world, stack, coroutine, cache->is_running ? 0 : lua_gettop(coroutine));
    lua_pop(L, 1);
    cache->stack_revision = rtk_revision(stack);
    cache->has_run = cache->is_running;
}

/* ---- What a gather asks ---- */

/* Writes the stacks of the tasks that have run, and the new results. */
static void store_tasks(lua_State *L, rtk_world *world) {
    if (!rtk_pool_of(world, &rtkl_task_kind))
        return;
    RTK_EACH (rtkl_task, task, world, &rtkl_task_kind) {
        if (rtkl_task_cache_of(task)->has_run)
            store_stack(L, world, task);
    }
    rtkl_store_results(L, world);
}

static void mark_upvalues(lua_State *L, rtk_world *world, int closure) {
    rtkl_push_task_runtime(L, "mark_upvalues");
    lua_pushvalue(L, closure);
    lua_rotate(L, -3, -1);
    lua_call(L, 2, 2);
    if (!lua_isnil(L, -1))
        rtk_warn(world, "%s", lua_tostring(L, -1));
    lua_pop(L, 1);
}

static bool push_place(lua_State *L, rtk_world *world, const rtk_object *holder) {
    const rtkl_task *task = rtk_lookup(world, holder->owner, &rtkl_task_kind);
    if (!task)
        return false;
    lua_State *coroutine = rtkl_push_coroutine(L, world, task);
    lua_pop(L, 1);
    return rtkl_push_script_place(L, coroutine);
}

const rtkl_task_hooks rtkl_hooks_of_tasks = {store_tasks, mark_upvalues, push_place};
