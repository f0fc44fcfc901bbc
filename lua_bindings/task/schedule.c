/* When a waiting task goes on: on a tick, on an event, or when another task finishes. */
#include "lua_bindings/task/task.h"

#include "base/scalar.h"

/* ---- Waits ---- */

rtk_status rtkl_begin_wait(rtk_world *world, const rtkl_task *task, rtkl_wait wait, rtk_name event,
                           int64_t time_limit) {
    rtkl_task *self = rtk_edit(task);
    self->wait = (uint8_t)wait;
    self->event = event;
    self->waited = 0;
    self->time_limit = time_limit;
    rtkl_task_cache_of(task)->wait_began = world->store.revision;
    return rtkl_add_listener(rtkl_tasks_of(world), task);
}

void rtkl_end_wait(rtk_world *world, const rtkl_task *task) {
    rtkl_remove_listener(rtkl_tasks_of(world), task);
    (void)rtk_resize_items(task, RTKL_TASK_SOURCES, 0);
    ((rtkl_task *)rtk_edit(task))->wait = RTKL_NOT_WAITING;
    rtkl_task_cache_of(task)->has_run = true;
}

/* A wait that began after that revision of the store is left for the next tick or event. */
static bool can_wake(const rtk_world *world, const rtkl_task *task, uint64_t revision) {
    const rtkl_task_cache *cache = rtkl_task_cache_of(task);
    return !task->paused && !cache->is_running && cache->wait_began <= revision &&
           rtk_runs(world, task);
}

/* ---- What waits return ---- */

static int push_seconds_waited(lua_State *L, rtk_world *world, const void *task) {
    lua_pushnumber(L, rtk_seconds_of(world, ((const rtkl_task *)task)->waited));
    return 1;
}

static int push_whether_late(lua_State *L, rtk_world *world, const void *is_late) {
    (void)world;
    lua_pushboolean(L, *(const bool *)is_late);
    return 1;
}

static int push_reason(lua_State *L, rtk_world *world, const void *reason) {
    (void)world;
    lua_pushnil(L);
    lua_pushstring(L, reason);
    return 2;
}

static int push_arguments(lua_State *L, rtk_world *world, const void *context) {
    const rtk_event *event = context;
    for (uint32_t i = 0; i < event->argument_count; i++)
        rtkl_push_value(L, world, event->arguments[i]);
    if (event->argument_count)
        return (int)event->argument_count;
    lua_pushboolean(L, true);
    return 1;
}

static int push_task_and_results(lua_State *L, rtk_world *world, const void *task) {
    rtkl_push_object(L, world, *(const rtk_id *)task);
    return 1 + rtkl_push_task_results(L, world, task);
}

static void wake_for_source(rtk_world *world, const rtkl_task *task, rtk_id ended) {
    if (task->wait == RTKL_WAITS_FOR_EVENT)
        rtkl_resume_task(world, task, push_reason, "destroyed");
    else if (task->wait == RTKL_WAITS_FOR_TASK)
        rtkl_resume_task(world, task, rtkl_push_task_results, &ended);
    else
        rtkl_resume_task(world, task, push_task_and_results, &ended);
}

/* ---- Ticks ---- */

static rtk_id first_ended_source(const rtk_world *world, const rtkl_task *task) {
    const rtk_id *sources = rtk_items(task, RTKL_TASK_SOURCES);
    for (uint32_t i = 0; i < rtk_item_count(task, RTKL_TASK_SOURCES); i++) {
        if (!rtk_lookup_any(world, sources[i]))
            return sources[i];
    }
    return 0;
}

static void tick_task(rtk_world *world, const rtkl_task *task, int64_t elapsed, int64_t tolerance) {
    bool is_late = false;
    if (task->time_limit != RTKL_NO_TIME_LIMIT) {
        if (elapsed)
            ((rtkl_task *)rtk_edit(task))->waited += elapsed;
        is_late = task->waited + tolerance >= task->time_limit;
    }
    rtk_id ended = first_ended_source(world, task);
    if (ended)
        wake_for_source(world, task, ended);
    else if (task->wait == RTKL_WAITS_FOR_CONDITION)
        rtkl_resume_task(world, task, push_whether_late, &is_late);
    else if (is_late && task->wait == RTKL_WAITS_FOR_TIME)
        rtkl_resume_task(world, task, push_seconds_waited, task);
    else if (is_late)
        rtkl_resume_task(world, task, push_reason, "timeout");
}

static void run_tasks(rtk_world *world, const rtk_step *step) {
    const rtkl_tasks *tasks = rtkl_tasks_of(world);
    int64_t tolerance = rtk_subticks_of(world, RTK_TIME_TOLERANCE);
    RTK_EACH (rtkl_task, task, world, &rtkl_task_kind) {
        if (can_wake(world, task, tasks->tick_began))
            tick_task(world, task, task->unscaled ? RTK_SUBTICKS : step->subticks, tolerance);
    }
}

static void tick_begins(rtk_observer *observer) {
    rtkl_tasks *tasks = (rtkl_tasks *)observer;
    tasks->tick_began = tasks->world->store.revision;
}

/* ---- Events, and the ends of tasks ---- */

static bool listens(void *tasks, rtk_id source, const char *event) {
    rtkl_listener listener = {rtk_name_of(event), source};
    return rtkl_next_listener(tasks, &listener, false);
}

static void announced(void *context, const rtk_event *event, uint64_t revision) {
    rtkl_tasks *tasks = context;
    rtkl_listener listener = {rtk_name_of(event->name), event->source};
    while (rtkl_next_listener(tasks, &listener, !event->source)) {
        const rtkl_task *task = rtk_lookup(tasks->world, listener.task, &rtkl_task_kind);
        if (can_wake(tasks->world, task, revision))
            rtkl_resume_task(tasks->world, task, push_arguments, event);
    }
}

/* A queue, and not recursion, lets a long chain of tasks finish in one tick. */
void rtkl_wake_joiners(rtk_world *world) {
    rtkl_tasks *tasks = rtkl_tasks_of(world);
    if (tasks->is_waking)
        return;
    tasks->is_waking = true;
    for (size_t i = 0; i < tasks->finished.count; i++) {
        rtkl_listener listener = {.source = tasks->finished.items[i]};
        while (rtkl_next_listener(tasks, &listener, false)) {
            const rtkl_task *task = rtk_lookup(world, listener.task, &rtkl_task_kind);
            if (can_wake(world, task, UINT64_MAX))
                wake_for_source(world, task, listener.source);
        }
    }
    tasks->finished.count = 0;
    tasks->is_waking = false;
}

/* ---- The system ---- */

static void removed(rtk_observer *observer, const void *object) {
    rtkl_tasks *tasks = (rtkl_tasks *)observer;
    const rtk_kind *kind = rtk_kind_of(object);
    if (kind == &rtkl_task_kind)
        rtkl_remove_listener(tasks, object);
    if (kind == &rtkl_task_kind || kind == &rtkl_task_result_kind)
        rtkl_drop_coroutine(tasks->world, object);
}

static void restored(rtk_observer *observer) {
    ((rtkl_tasks *)observer)->listeners_are_stale = true;
    ((rtkl_tasks *)observer)->oldest_result = 0;
}

static void open_system(rtk_world *world, void *context) {
    rtkl_tasks *tasks = context;
    tasks->world = world;
    tasks->observer =
        (rtk_observer){.tick_begins = tick_begins, .removed = removed, .restored = restored};
    rtk_observe(world, &tasks->observer);
}

static void destroy_system(rtk_world *world, void *context) {
    rtkl_tasks *tasks = context;
    rtk_array_free(&world->allocator, &tasks->listeners);
    rtk_array_free(&world->allocator, &tasks->finished);
}

const rtk_system rtkl_task_system = {
    .stages[RTK_STAGE_TASKS] = run_tasks,
    .listens = listens,
    .announced = announced,
    .context_size = sizeof(rtkl_tasks),
    .open = open_system,
    .destroy = destroy_system,
};
