/* `retake.wait` and its kin. Each leaves the task's frames on its own Lua stack, after the
 * condition or a nil, and yields. They stay there, for stack.c to read, until the task goes on. */
#include "lua_bindings/task/task.h"

#include "lua_bindings/data/constant.h"
#include "lua_bindings/userdata.h"
#include "world/events.h"

#include <string.h>

enum { CONDITION = 1, MOST_INSTANT_WAITS = 100000 };

const char rtkl_wait_token;

/* ---- Yielding ---- */

typedef struct waiter {
    rtk_world *world;
    const rtkl_task *task; /* NULL for one that was destroyed as it ran. Its next wait ends it. */
} waiter;

static waiter check_waiter(lua_State *L, const char *name) {
    const rtkl_handle *handle = rtkl_current_task(L);
    if (!handle || !handle->home->world)
        rtkl_error(L,
                   "%s: only a task can wait, and not a callback or a coroutine; start one with "
                   "world:task or entity:task",
                   name);
    waiter self = {handle->home->world,
                   rtk_lookup(handle->home->world, handle->id, &rtkl_task_kind)};
    if (self.task && !rtkl_task_cache_of(self.task)->is_running)
        rtkl_error(L, "%s: a task cannot be resumed as a coroutine", name);
    return self;
}

/* Leaves the condition's results on the stack if the first is true, and gives their count. */
static int test_condition(lua_State *L) {
    int top = lua_gettop(L);
    lua_pushvalue(L, CONDITION);
    rtkl_to_twin(L);
    lua_call(L, 0, LUA_MULTRET);
    if (!lua_toboolean(L, top + 1))
        lua_settop(L, top);
    return lua_gettop(L) - top;
}

static int suspend(lua_State *L);

/* The scheduler has pushed the wait's results, or for a condition whether its time is up. */
static int go_on(lua_State *L, int status, lua_KContext kept) {
    (void)status;
    waiter self = check_waiter(L, "wait");
    if (self.task)
        rtkl_task_cache_of(self.task)->instant_waits = 0;
    int results = lua_gettop(L) - (int)kept;
    if (!lua_isnil(L, CONDITION)) {
        bool is_late = lua_toboolean(L, -1);
        lua_settop(L, (int)kept);
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        results = test_condition(L);
        if (!results && !is_late)
            return suspend(L);
        if (!results) {
            lua_pushboolean(L, false);
            results = 1;
        }
    }
    if (self.task && rtk_is_alive(self.task))
        rtkl_end_wait(self.world, self.task);
    return results;
}

static int suspend(lua_State *L) {
    lua_KContext kept = lua_gettop(L);
    lua_pushlightuserdata(L, (void *)&rtkl_wait_token);
    return lua_yieldk(L, 1, kept, go_on);
}

typedef struct wait_request {
    rtkl_wait wait;
    int64_t time_limit;
    rtk_name event;
    const rtk_id *sources;
    size_t source_count;
} wait_request;

/* The arguments are dropped last, since `sources` may lie in one of them. */
static int begin(lua_State *L, waiter self, wait_request request) {
    int arguments = lua_gettop(L);
    if (request.wait == RTKL_WAITS_FOR_CONDITION)
        lua_pushvalue(L, CONDITION);
    else
        lua_pushnil(L);
    rtkl_push_frames(L);
    if (self.task && rtk_is_alive(self.task)) {
        rtkl_end_wait(self.world, self.task);
        for (size_t i = 0; i < request.source_count; i++)
            rtkl_try(L, self.world,
                     rtk_append_item(self.task, RTKL_TASK_SOURCES, &request.sources[i]));
        rtkl_try(L, self.world,
                 rtkl_begin_wait(self.world, self.task, request.wait, request.event,
                                 request.time_limit));
    }
    lua_rotate(L, 1, -arguments);
    lua_pop(L, arguments);
    return suspend(L);
}

/* Ends a wait whose results are on the stack already. A loop of these would hang the tick. */
static int return_at_once(lua_State *L, waiter self, const char *name, int results) {
    /* Every wait ends a task that was destroyed as it ran, and so does this one. */
    if (!self.task || !rtk_is_alive(self.task))
        return begin(L, self, (wait_request){RTKL_WAITS_FOR_TIME});
    if (++rtkl_task_cache_of(self.task)->instant_waits > MOST_INSTANT_WAITS)
        rtkl_error(L,
                   "%s: past the limit of %d waits in a row that return at once; put a "
                   "retake.wait() in the loop, or leave the loop",
                   name, MOST_INSTANT_WAITS);
    return results;
}

static int reenter(lua_State *L) {
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(1));
    return suspend(L);
}

static int reenter_wait(lua_State *L) {
    lua_settop(L, 1);
    lua_pushcclosure(L, reenter, 1);
    return 1;
}

/* ---- Arguments ---- */

static int64_t check_time(lua_State *L, int index, const char *name, const rtk_world *world) {
    static const rtk_field seconds = {.type = RTK_FIELD_DOUBLE, .flags = RTK_ENDLESS};
    double value = rtkl_check_value(L, index, name, &seconds).number;
    if (value < 0)
        rtkl_error(L, "%s: must be at least 0, not %g", name, value);
    return rtk_subticks_of(world, value);
}

static int64_t check_timeout(lua_State *L, int index, const char *name, const rtk_world *world) {
    return lua_isnoneornil(L, index) ? RTKL_NO_TIME_LIMIT : check_time(L, index, name, world);
}

/* A task that has ended is allowed. */
static rtk_id check_other_task(lua_State *L, int index, const char *name, waiter self) {
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    if (!handle || handle->kind != &rtkl_task_kind)
        rtkl_error(L, "%s: expected a task, got %s", name, rtkl_type_name(L, index));
    if (handle->home->world != self.world)
        rtkl_error(L, "%s: the task belongs to another world", name);
    if (self.task && handle->id == self.task->object.id)
        rtkl_error(L, "%s: a task cannot wait for itself", name);
    return handle->id;
}

/* These are steps of the engine that call a handler to do their work. */
static bool needs_handler(const rtk_object *source, const char *event) {
    if (rtk_kind_answers_to(rtk_kind_of(source), "animator"))
        return !strcmp(event, "ik") || !strcmp(event, "pose") || !strcmp(event, "move");
    return !strcmp(event, "draw") && rtk_is_built_in_event(source, event);
}

/* ---- The waits ---- */

static int wait_seconds(lua_State *L) {
    waiter self = check_waiter(L, "wait");
    int64_t time = lua_isnoneornil(L, 1) ? 0 : check_time(L, 1, "wait: seconds", self.world);
    return begin(L, self, (wait_request){RTKL_WAITS_FOR_TIME, time});
}

static int wait_until(lua_State *L) {
    waiter self = check_waiter(L, "wait_until");
    if (!lua_isfunction(L, CONDITION))
        rtkl_error(L, "wait_until: expected a function, got %s", rtkl_type_name(L, CONDITION));
    int64_t timeout = check_timeout(L, 2, "wait_until: timeout", self.world);
    int results = test_condition(L);
    if (results)
        return return_at_once(L, self, "wait_until", results);
    return begin(L, self, (wait_request){RTKL_WAITS_FOR_CONDITION, timeout});
}

static int wait_for_task(lua_State *L, waiter self) {
    rtk_id other = check_other_task(L, 1, "wait_for", self);
    int64_t timeout = check_timeout(L, 2, "wait_for: timeout", self.world);
    if (!rtk_alive(self.world, other))
        return return_at_once(L, self, "wait_for", rtkl_push_task_results(L, self.world, &other));
    return begin(L, self, (wait_request){RTKL_WAITS_FOR_TASK, timeout, 0, &other, 1});
}

static int wait_for(lua_State *L) {
    waiter self = check_waiter(L, "wait_for");
    const rtkl_handle *handle = rtkl_to_handle(L, 1);
    if (handle && handle->kind == &rtkl_task_kind)
        return wait_for_task(L, self);
    /* The answer must not depend on whether the object went just before the wait or just after. */
    bool is_gone =
        handle && handle->home->world == self.world && !rtk_alive(self.world, handle->id);
    rtk_id source = is_gone ? 0 : rtkl_check_object(L, 1, "wait_for", self.world, NULL);
    const char *event = rtkl_check_text(L, 2, "wait_for: event");
    int64_t timeout = check_timeout(L, 3, "wait_for: timeout", self.world);
    if (is_gone) {
        lua_pushnil(L);
        lua_pushliteral(L, "destroyed");
        return return_at_once(L, self, "wait_for", 2);
    }
    rtkl_try(L, self.world, rtk_check_event(self.world, source, event));
    if (needs_handler(rtk_lookup_any(self.world, source), event))
        rtkl_error(L, "wait_for: a task cannot wait for '%s'; connect a function with `on`", event);
    rtk_name name;
    rtkl_try(L, self.world, rtk_intern(self.world, event, &name));
    return begin(L, self, (wait_request){RTKL_WAITS_FOR_EVENT, timeout, name, &source, 1});
}

static int wait_any(lua_State *L) {
    waiter self = check_waiter(L, "wait_any");
    rtkl_open_constant(L, 1);
    size_t count = lua_istable(L, 1) ? lua_rawlen(L, 1) : 0;
    if (!count)
        rtkl_error(L, "wait_any: expected a list of at least one task, got %s",
                   lua_istable(L, 1) ? "an empty table" : rtkl_type_name(L, 1));
    int64_t timeout = check_timeout(L, 2, "wait_any: timeout", self.world);
    rtk_id *others = lua_newuserdatauv(L, count * sizeof *others, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        others[i] = check_other_task(L, -1, "wait_any", self);
        lua_pop(L, 1);
    }
    for (size_t i = 0; i < count; i++) {
        if (!rtk_alive(self.world, others[i])) {
            rtkl_push_object(L, self.world, others[i]);
            int results = 1 + rtkl_push_task_results(L, self.world, &others[i]);
            return return_at_once(L, self, "wait_any", results);
        }
    }
    return begin(L, self, (wait_request){RTKL_WAITS_FOR_ANY_TASK, timeout, 0, others, count});
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("wait", wait_seconds, "fun(seconds?: number): number",
                  "In a task: waits that long, or one tick. Gives the seconds that passed."),
    RTKL_FUNCTION("wait_until", wait_until, "fun(condition: function, timeout?: number): any, ...",
                  "In a task: waits until the function gives a true value, and gives that. It is "
                  "false after the timeout."),
    RTKL_FUNCTION("wait_for", wait_for,
                  "fun(object: any, event?: string|number, timeout?: number): any, ...",
                  "In a task: waits for the object's event and gives its arguments, or for the end "
                  "of a task and gives its results. It is nil and a reason after the timeout."),
    RTKL_FUNCTION("wait_any", wait_any,
                  "fun(tasks: retake.Task[], timeout?: number): retake.Task?, ...",
                  "In a task: waits for the first of the tasks to end. Gives it and its results."),
    {0},
};

static const rtkl_member internal_functions[] = {
    RTKL_FUNCTION("reenter_wait", reenter_wait, "fun(condition: function?): function",
                  "A function that stands where a task's wait stood."),
    {0},
};

void rtkl_open_waits(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_add_functions(L, "internal", internal_functions);
}
