/* Tasks are functions that can wait. Each runs in a coroutine, but the coroutine is only a cache:
 * the state is the task and its stack, from which another coroutine is built after a rewind. */
#ifndef RTKL_TASK_TASK_H
#define RTKL_TASK_TASK_H

#include "lua_bindings/binding.h"

typedef enum rtkl_wait {
    RTKL_NOT_WAITING,
    RTKL_WAITS_FOR_TIME,
    RTKL_WAITS_FOR_CONDITION,
    RTKL_WAITS_FOR_EVENT,
    RTKL_WAITS_FOR_TASK,
    RTKL_WAITS_FOR_ANY_TASK,
} rtkl_wait;

enum { RTKL_NO_TIME_LIMIT = -1, RTKL_MOST_TASK_RESULTS = 1000 };

RTK_STATE_BEGIN
/* What changes on every tick is here. The stack is apart, so that history stores it only when the
 * task has run. */
typedef struct rtkl_task {
    rtk_object object;
    int64_t waited, time_limit; /* In subticks. */
    rtk_name event;             /* The one that it waits for, or 0. */
    uint8_t wait;               /* An rtkl_wait. */
    bool paused, unscaled;
    uint8_t unused[5];
} rtkl_task;

/* What a finished task returned, kept for those that wait for it later. */
typedef struct rtkl_task_result {
    rtk_object object;
    rtk_id task;
} rtkl_task_result;
RTK_STATE_END

enum { RTKL_TASK_SOURCES }; /* A task's list: the source of its event, or the tasks it waits for. */
enum { RTKL_TASK_VALUES };  /* The list of a stack or of a result. */

extern const rtk_kind rtkl_task_kind, rtkl_task_stack_kind, rtkl_task_result_kind;

typedef struct rtkl_task_cache {
    uint64_t wait_began;     /* The store's revision at that moment. */
    uint64_t stack_revision; /* The stack's, when it last agreed with the coroutine. */
    uint32_t instant_waits;  /* Those that have returned at once since it last went on. */
    bool is_running;
    bool has_run; /* The coroutine has moved on since the stack was written. */
} rtkl_task_cache;

static inline rtkl_task_cache *rtkl_task_cache_of(const rtkl_task *task) {
    return rtk_derived(task);
}

/* One entry for each source of each waiting task. The end of a task is an event with no name. */
typedef struct rtkl_listener {
    rtk_name event;
    rtk_id source, task;
} rtkl_listener;

/* The system's derived data. */
typedef struct rtkl_tasks {
    rtk_observer observer;
    rtk_world *world;
    uint64_t tick_began;                /* The store's revision at that moment. */
    RTK_ARRAY(rtkl_listener) listeners; /* Sorted. */
    bool listeners_are_stale;
    RTK_ARRAY(rtk_id) finished; /* Tasks whose listeners have yet to be woken. */
    bool is_waking;
    bool has_unstored_results;
    rtk_id oldest_result; /* If it is alive, no result is older. */
} rtkl_tasks;

extern const rtk_system rtkl_task_system;

/* The world must have had a task. */
static inline rtkl_tasks *rtkl_tasks_of(rtk_world *world) {
    return rtk_system_context(world, &rtkl_task_system);
}

/* ---- schedule.c: when tasks go on ---- */

/* The task's sources must be set already. */
rtk_status rtkl_begin_wait(rtk_world *world, const rtkl_task *task, rtkl_wait wait, rtk_name event,
                           int64_t time_limit);
void rtkl_end_wait(rtk_world *world, const rtkl_task *task);
/* Wakes the tasks that wait for those that have finished. */
void rtkl_wake_joiners(rtk_world *world);

/* ---- listeners.c: who waits for what ---- */

rtk_status rtkl_add_listener(rtkl_tasks *tasks, const rtkl_task *task);
void rtkl_remove_listener(rtkl_tasks *tasks, const rtkl_task *task);
/* Moves on to the next listener for the same event, and for the same source unless `any_source`.
 * The search starts anew each time, so tasks may run in between. */
bool rtkl_next_listener(rtkl_tasks *tasks, rtkl_listener *listener, bool any_source);

/* ---- run.c: running a task, and its end ---- */

/* Pushes what the wait is to return, and gives the count. */
typedef int rtkl_wait_results(lua_State *L, rtk_world *world, const void *context);

/* Runs the task until it waits or ends. A failure is deferred, as a callback's is. */
void rtkl_resume_task(rtk_world *world, const rtkl_task *task, rtkl_wait_results *results,
                      const void *context);
/* Where this Lua state keeps the coroutine of the task that runs now, or NULL. The address never
 * changes, so a signal's handler may read it. */
lua_State *volatile *rtkl_running_coroutine(lua_State *L);
/* The `destroy` of a stack. Scripts may not run there, so the coroutine is closed later. */
void rtkl_abandon_stack(rtk_world *world, const void *stack);
/* Closes the `<close>` variables of the tasks that have been destroyed. */
void rtkl_close_abandoned(rtk_world *world);

/* ---- results.c: what tasks returned ---- */

/* The task has just returned the values that are on its coroutine's stack. */
void rtkl_keep_results(lua_State *L, rtk_world *world, const rtkl_task *task);
/* Pushes what a task returned, and gives the count. The context is the address of its id. */
int rtkl_push_task_results(lua_State *L, rtk_world *world, const void *task);
void rtkl_store_results(lua_State *L, rtk_world *world);

/* ---- stack.c: between coroutines and state ---- */

/* Pushes a member of the module `retake.task`, which is loaded when first needed. */
void rtkl_push_task_runtime(lua_State *L, const char *member);
/* Replaces the value on top of the stack with what a task calls in its place. */
void rtkl_to_twin(lua_State *L);
/* Pushes the world's table of coroutines, by id. */
void rtkl_push_coroutines(lua_State *L, const rtk_world *world);
/* Gives the task the coroutine on top of the stack, and pops it. */
void rtkl_set_coroutine(lua_State *L, rtk_world *world, const rtkl_task *task);
/* Pushes the task's coroutine, which is first rebuilt if a rewind has changed the stack. */
lua_State *rtkl_push_coroutine(lua_State *L, rtk_world *world, const rtkl_task *task);
/* The object is a task or a result. */
void rtkl_drop_coroutine(rtk_world *world, const rtk_object *object);
/* The handle of the task that the running coroutine belongs to, or NULL. */
const struct rtkl_handle *rtkl_current_task(lua_State *L);
void rtkl_push_value_of(lua_State *L, lua_State *coroutine, int index);
/* Writes the first values on a coroutine's stack into the list of a stack or of a result. */
void rtkl_store_values(lua_State *L, rtk_world *world, const rtk_object *object,
                       lua_State *coroutine, int count);
extern const struct rtkl_task_hooks rtkl_hooks_of_tasks;

/* ---- capture.c: reading frames ---- */

/* Pushes the frames below the running C function, innermost first, or raises at the script's line
 * if they could not be brought back. A frame is its function, its call site, the count of its
 * `...`, the count of its registers, and then those values. */
void rtkl_push_frames(lua_State *L);
/* Pushes what the first wait decided of each table: the asset below, or false. */
void rtkl_push_borrowed_tables(lua_State *L);
/* The asset that stands for a table which the task only borrows, or NULL for any other value. */
const rtk_host_value *rtkl_borrowed_table(lua_State *L, int index);

/* ---- What a task calls in place of Lua's own ---- */

enum { RTKL_PCALL_HANDLER = 1, RTKL_PCALL_SLOTS };

bool rtkl_is_task_pcall(lua_CFunction function);
/* Whether the two values are `next` and a table whose keys have no repeatable order. */
bool rtkl_is_unordered_loop(lua_State *L, int iterator, int table);

/* A waiting coroutine yields this address, which tells a wait from `coroutine.yield`. */
extern const char rtkl_wait_token;

void rtkl_open_waits(lua_State *L);
void rtkl_open_task_pcall(lua_State *L);
void rtkl_open_key_order(lua_State *L);

#endif
