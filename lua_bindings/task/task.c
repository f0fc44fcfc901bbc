/* The kinds that hold tasks, and a task's members in Lua. */
#include "lua_bindings/task/task.h"

#include "lua_bindings/data/data.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/handle.h"
#include "world/entity.h"
#include "world/events.h"

/* ---- The kinds ---- */

static const rtk_field task_fields[] = {
    RTK_BOOL(rtkl_task, paused, "While true, its time stands still and it hears no events."),
    RTK_BOOL(rtkl_task, unscaled, "Whether its waits ignore the world's `time_scale`."),
    RTK_STATE(rtkl_task, waited),
    RTK_STATE(rtkl_task, time_limit),
    RTK_STATE_TEXT(rtkl_task, event),
    RTK_STATE(rtkl_task, wait),
    RTK_PADDING(rtkl_task, unused),
};

static rtk_status check_task(rtk_world *world, const void *object) {
    const rtkl_task *task = object;
    const void *stack = rtk_first_owned(world, task->object.id, &rtkl_task_stack_kind);
    RTK_EXPECT(world, stack, "stack");
    RTK_EXPECT(world, task->wait <= RTKL_WAITS_FOR_ANY_TASK, "wait");
    RTK_EXPECT(world, task->waited >= 0 && task->waited <= INT64_MAX / 2, "waited");
    return RTK_OK;
}

const rtk_kind rtkl_task_kind = {
    .name = "task",
    .help = "A function that can wait, and that rewinds with all its locals.",
    .flags = RTK_KIND_TRANSIENT,
    .system = &rtkl_task_system,
    .size = sizeof(rtkl_task),
    .fields = RTK_TABLE(rtkl_task, task_fields),
    .lists = {[RTKL_TASK_SOURCES] = RTK_LIST_OF("sources", rtk_id, RTK_FIELD_OBJECT)},
    .derived_size = sizeof(rtkl_task_cache),
    .check = check_task,
};

/* The first value is the condition that the task waits for, or nil. Its frames follow. */
const rtk_kind rtkl_task_stack_kind = {
    .name = "task stack",
    .owned_by = "task",
    .flags = RTK_KIND_TRANSIENT | RTK_KIND_SHARES | RTK_KIND_INSEPARABLE,
    .size = sizeof(rtk_object),
    .lists = {[RTKL_TASK_VALUES] = RTK_LIST_OF("values", rtk_stored, RTK_FIELD_VALUE)},
    .destroy = rtkl_abandon_stack,
};

static const rtk_field result_fields[] = {RTK_STATE_OBJECT(rtkl_task_result, task)};

const rtk_kind rtkl_task_result_kind = {
    .name = "task result",
    .flags = RTK_KIND_TRANSIENT | RTK_KIND_SHARES,
    .size = sizeof(rtkl_task_result),
    .fields = RTK_TABLE(rtkl_task_result, result_fields),
    .lists = {[RTKL_TASK_VALUES] = RTK_LIST_OF("values", rtk_stored, RTK_FIELD_VALUE)},
};

/* ---- Starting and cancelling ---- */

static int start(lua_State *L) {
    rtk_world *world;
    const rtk_object *owner = rtkl_check_self(L, 1, NULL, &world);
    if (!lua_isfunction(L, 2))
        rtkl_error(L, "task: expected a function, got %s", rtkl_type_name(L, 2));
    rtkl_set_task_hooks(L, world, &rtkl_hooks_of_tasks);
    lua_pushvalue(L, 2);
    rtkl_to_twin(L);
    lua_replace(L, 2);

    int count = lua_gettop(L) - 1;
    lua_State *coroutine = lua_newthread(L);
    if (!lua_checkstack(coroutine, count))
        rtkl_error(L, "task: too many arguments");
    lua_insert(L, 2);
    lua_xmove(L, coroutine, count);

    const rtkl_task *task = rtk_create(world, &rtkl_task_kind, NULL, owner->id);
    if (!task || !rtk_create(world, &rtkl_task_stack_kind, NULL, task->object.id)) {
        if (task)
            rtk_remove(task);
        rtkl_try(L, world, world->error.status);
        return 0;
    }
    rtkl_set_coroutine(L, world, task);
    rtkl_task_cache_of(task)->has_run = true;
    rtkl_push_object(L, world, task->object.id);
    rtkl_resume_task(world, task, NULL, NULL);
    rtkl_try(L, world, rtk_settle(world));
    return 1;
}

static int cancel(lua_State *L) {
    rtkl_destroy(L);
    rtk_world *world = rtkl_to_handle(L, 1)->home->world;
    if (world && rtk_is_busy(world))
        rtkl_close_abandoned(world);
    return 0;
}

static int get_place(lua_State *L) {
    rtk_world *world = rtkl_to_handle(L, 1)->home->world;
    const rtkl_task *task =
        world ? rtk_lookup(world, rtkl_to_handle(L, 1)->id, &rtkl_task_kind) : NULL;
    if (!task || !rtkl_push_script_place(L, rtkl_push_coroutine(L, world, task)))
        lua_pushnil(L);
    return 1;
}

static int describe_task(lua_State *L) {
    static const char *const waits[] = {"nothing", "time", "condition", "event", "task", "tasks"};
    rtk_world *world;
    const rtkl_task *task = rtkl_check_self(L, 1, &rtkl_task_kind, &world);
    lua_createtable(L, 0, 4);
    lua_pushstring(L, waits[task->wait]);
    lua_setfield(L, -2, "wait");
    if (rtk_lookup(world, task->object.owner, &rtk_entity_kind)) {
        rtkl_push_object(L, world, task->object.owner);
        lua_setfield(L, -2, "owner");
    }
    if (task->event) {
        lua_pushstring(L, rtk_text(world, task->event));
        lua_setfield(L, -2, "event");
    }
    if (task->time_limit != RTKL_NO_TIME_LIMIT) {
        lua_pushnumber(L, rtk_seconds_of(world, task->time_limit - task->waited));
        lua_setfield(L, -2, "seconds_left");
    }
    return 1;
}

static const rtkl_member internal_functions[] = {
    RTKL_FUNCTION("describe_task", describe_task, "fun(task: retake.Task): table",
                  "Its kind of `wait`, and any `owner`, `event` and `seconds_left`."),
    {0},
};

static const rtkl_member members[] = {
    RTKL_FUNCTION("cancel", cancel, "fun()", "Stops it, and closes its `<close>` variables."),
    RTKL_PROPERTY("place", get_place, NULL, "string?",
                  "Where it waits, as \"file:line\". It is nil once the task has ended."),
    {0},
};

static const rtkl_member owner_members[] = {
    RTKL_FUNCTION("task", start, "fun(body: function, ...: any): retake.Task",
                  "Runs a function that can wait. The task rewinds and dies with its owner."),
    {0},
};

void rtkl_open_tasks(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, owner_members);
    rtkl_extend(L, &rtk_entity_kind, owner_members);
    rtkl_extend(L, &rtkl_task_kind, members);
    rtkl_add_functions(L, "internal", internal_functions);
    rtkl_open_waits(L);
    rtkl_open_task_pcall(L);
    rtkl_open_key_order(L);
}
