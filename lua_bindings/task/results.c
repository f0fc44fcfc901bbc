/* What finished tasks returned. Like a stack, a result stays in Lua until the world is hashed or
 * recorded, so a game that does neither mirrors nothing. */
#include "lua_bindings/task/task.h"

#include "lua_bindings/data/data.h"
#include "lua_bindings/userdata.h"

/* Until then, its values lie on a coroutine's stack, in the world's table under the result's id. */
static lua_State *unstored_values(lua_State *L, const rtk_world *world, const rtk_object *result) {
    rtkl_push_coroutines(L, world);
    lua_rawgeti(L, -1, (lua_Integer)result->id);
    lua_State *values = lua_tothread(L, -1);
    lua_pop(L, 2);
    return values;
}

/* The dead stay at the front of their pool until the tick ends, and may be many. */
static void drop_oldest(rtk_world *world) {
    rtkl_tasks *tasks = rtkl_tasks_of(world);
    const rtk_object *oldest = rtk_lookup(world, tasks->oldest_result, &rtkl_task_result_kind);
    if (!oldest)
        oldest = rtk_first(world, &rtkl_task_result_kind);
    tasks->oldest_result = ((const rtk_object *)rtk_next(oldest, RTK_BY_POOL))->id;
    rtk_remove(oldest);
}

/* A task that was rewound on its own may have finished twice. */
static const rtkl_task_result *newest_result_of(const rtk_world *world, rtk_id task) {
    const rtk_pool *pool = rtk_pool_of(world, &rtkl_task_result_kind);
    const rtk_record *record = pool ? pool->objects.last : NULL;
    for (size_t left = pool ? pool->count : 0; left; record = record->links[RTK_BY_POOL].previous) {
        const rtkl_task_result *result = (const void *)rtk_object_of(record);
        if (record->alive && result->task == task)
            return result;
        left -= record->alive;
    }
    return NULL;
}

void rtkl_keep_results(lua_State *L, rtk_world *world, const rtkl_task *task) {
    rtkl_task_result *result = rtk_create(world, &rtkl_task_result_kind, NULL, task->object.owner);
    if (!result) {
        rtkl_try(L, world, world->error.status);
        return;
    }
    result->task = task->object.id;
    rtkl_push_coroutines(L, world);
    rtkl_push_coroutine(L, world, task);
    lua_rawseti(L, -2, (lua_Integer)result->object.id);
    lua_pop(L, 1);
    rtkl_tasks_of(world)->has_unstored_results = true;
    if (rtk_pool_of(world, &rtkl_task_result_kind)->count > RTKL_MOST_TASK_RESULTS)
        drop_oldest(world);
}

int rtkl_push_task_results(lua_State *L, rtk_world *world, const void *task) {
    const rtkl_task_result *newest = newest_result_of(world, *(const rtk_id *)task);
    if (!newest)
        return 0;
    lua_State *unstored = unstored_values(L, world, &newest->object);
    const rtk_stored *values = rtk_items(newest, RTKL_TASK_VALUES);
    int count = unstored ? lua_gettop(unstored) : (int)rtk_item_count(newest, RTKL_TASK_VALUES);
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    for (int i = 0; i < count; i++) {
        if (unstored)
            rtkl_push_value_of(L, unstored, i + 1);
        else
            rtkl_push_mirrored(L, world, &values[i]);
    }
    return count;
}

void rtkl_store_results(lua_State *L, rtk_world *world) {
    rtkl_tasks *tasks = rtkl_tasks_of(world);
    if (!tasks->has_unstored_results)
        return;
    RTK_EACH (rtk_object, result, world, &rtkl_task_result_kind) {
        lua_State *unstored = unstored_values(L, world, result);
        if (unstored) {
            rtkl_store_values(L, world, result, unstored, lua_gettop(unstored));
            rtkl_drop_coroutine(world, result);
        }
    }
    tasks->has_unstored_results = false;
}
