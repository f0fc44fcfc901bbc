/* Running a task up to its next wait, and the ways in which it ends. */
#include "lua_bindings/task/task.h"

#include "lua_bindings/userdata.h"
#include "world/events.h"

/* ---- Closing ---- */

/* Closes the `<close>` variables. It raises if one of them fails, or if the coroutine had. */
static void close_coroutine(lua_State *L, lua_State *coroutine) {
    if (lua_resetthread(coroutine) == LUA_OK)
        return;
    lua_xmove(coroutine, L, 1);
    lua_error(L);
}

static int close_argument(lua_State *L) {
    close_coroutine(L, lua_touserdata(L, 1));
    return 0;
}

/* The coroutine of a destroyed task waits in this list, inside the world's table of coroutines. */
static void push_abandoned(lua_State *L, const rtk_world *world) {
    rtkl_push_coroutines(L, world);
    luaL_getsubtable(L, -1, "abandoned");
    lua_remove(L, -2);
}

static int close_each_abandoned(lua_State *L) {
    rtk_world *world = lua_touserdata(L, 1);
    push_abandoned(L, world);
    /* A variable that closes may destroy more tasks, which start a list of their own. */
    rtkl_push_coroutines(L, world);
    lua_pushnil(L);
    lua_setfield(L, -2, "abandoned");
    for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TTHREAD; i++) {
        rtk_defer(world, rtkl_protect(world, close_argument, lua_tothread(L, -1)));
        lua_pop(L, 1);
    }
    return 0;
}

void rtkl_close_abandoned(rtk_world *world) {
    rtk_defer(world, rtkl_protect(world, close_each_abandoned, world));
}

static rtk_status on_abandoned(void *context, rtk_world *world, const rtk_event *event) {
    (void)context, (void)event;
    rtkl_close_abandoned(world);
    return RTK_OK;
}

static int abandon(lua_State *L) {
    const rtkl_task *task = lua_touserdata(L, 1);
    rtk_world *world = rtk_record_of(task)->pool->world;
    push_abandoned(L, world);
    lua_Integer count = (lua_Integer)lua_rawlen(L, -1);
    rtkl_push_coroutine(L, world, task);
    lua_rawseti(L, -2, count + 1);
    if (count)
        return 0;
    rtk_host_value *handler;
    rtkl_try(L, world,
             rtk_host_value_create(&world->allocator, &(rtk_host_value_def){on_abandoned}, &handler,
                                   &world->error));
    rtk_post(world, handler, &(rtk_event){"task", rtk_world_id(world)});
    rtk_release(handler);
    return 0;
}

void rtkl_abandon_stack(rtk_world *world, const void *stack) {
    const rtkl_task *task = rtk_lookup(world, ((const rtk_object *)stack)->owner, &rtkl_task_kind);
    if (task && task->wait != RTKL_NOT_WAITING && !rtkl_task_cache_of(task)->is_running)
        rtk_defer(world, rtkl_protect(world, abandon, (void *)task));
}

/* ---- Resuming ---- */

lua_State *volatile *rtkl_running_coroutine(lua_State *L) {
    static const char key;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &key) == LUA_TNIL) {
        *(lua_State **)lua_newuserdatauv(L, sizeof(lua_State *), 0) = NULL;
        lua_copy(L, -1, -2);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
    }
    lua_State **running = (lua_State **)lua_touserdata(L, -1);
    lua_pop(L, 1);
    return running;
}

typedef struct resumption {
    rtk_world *world;
    const rtkl_task *task;
    rtkl_wait_results *results;
    const void *context;
    bool still_waits;
    rtk_event event;
    char place[200];
} resumption;

/* The check of a replay names a task that differs by the line from which it went on. */
static void note_place(lua_State *L, lua_State *coroutine, resumption *self) {
    if (!rtkl_push_script_place(L, coroutine))
        return;
    snprintf(self->place, sizeof self->place, "%s", lua_tostring(L, -1));
    self->event.arguments[self->event.argument_count++] = rtk_text_value(self->place);
}

static void move_values(lua_State *L, lua_State *from, lua_State *to, int count) {
    if (!lua_checkstack(to, count + LUA_MINSTACK))
        rtkl_error(L, "task: too many values");
    lua_xmove(from, to, count);
}

static void refuse_yield(lua_State *L, lua_State *coroutine) {
    const char *place = rtkl_push_script_place(L, coroutine) ? lua_tostring(L, -1) : "task";
    lua_pushfstring(L, "%s: a task cannot use coroutine.yield; it waits with retake.wait", place);
    rtkl_keep_traceback(L, coroutine);
    close_coroutine(L, coroutine);
    lua_error(L);
}

static int resume(lua_State *L) {
    resumption *self = lua_touserdata(L, 1);
    rtk_world *world = self->world;
    const rtkl_task *task = self->task;
    lua_State *coroutine = rtkl_push_coroutine(L, world, task);
    if (world->store.trace)
        note_place(L, coroutine, self);
    int count = self->results ? self->results(L, world, self->context) : lua_gettop(coroutine) - 1;
    if (self->results)
        move_values(L, L, coroutine, count);

    lua_State *volatile *running = rtkl_running_coroutine(L);
    lua_State *outer = *running;
    rtkl_task_cache_of(task)->is_running = true;
    *running = coroutine;
    int status = lua_resume(coroutine, L, count, &count);
    *running = outer;
    if (status == LUA_OK) {
        if (count && rtk_is_alive(task))
            rtkl_keep_results(L, world, task);
    } else if (status != LUA_YIELD) {
        move_values(L, coroutine, L, 1);
        rtkl_keep_traceback(L, coroutine);
        lua_xmove(L, coroutine, 1);
        close_coroutine(L, coroutine);
    } else if (count != 1 || lua_touserdata(coroutine, -1) != &rtkl_wait_token) {
        refuse_yield(L, coroutine);
    } else if (!rtk_is_alive(task)) {
        close_coroutine(L, coroutine);
    } else {
        lua_pop(coroutine, 1);
        self->still_waits = true;
    }
    return 0;
}

static rtk_status on_resume(void *context, rtk_world *world, const rtk_event *event) {
    (void)event;
    return rtkl_protect(world, resume, context);
}

void rtkl_resume_task(rtk_world *world, const rtkl_task *task, rtkl_wait_results *results,
                      const void *context) {
    resumption self = {world, task, results, context, .event = {"task", task->object.id}};
    rtk_call(world, &(rtk_host_value){.def = {on_resume, &self}}, &self.event);
    if (self.still_waits) {
        rtkl_task_cache_of(task)->is_running = false;
        return;
    }
    /* It stays marked as running, so that its coroutine is not closed again. */
    if (rtk_is_alive(task))
        rtk_remove(task);
    if (!rtk_array_push(&world->allocator, &rtkl_tasks_of(world)->finished, task->object.id))
        rtk_defer(world, rtk_out_of_memory(&world->error));
    rtkl_wake_joiners(world);
}
