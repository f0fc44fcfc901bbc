/* An index of the tasks that wait for an event or for another task, so that an event visits only
 * its own listeners. It is derived from the tasks, and is made again after a rewind. */
#include "lua_bindings/task/task.h"

#include <stdlib.h>
#include <string.h>

static int compare_words(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_listeners(const void *a, const void *b) {
    const rtkl_listener *first = a, *second = b;
    if (first->event != second->event)
        return compare_words(first->event, second->event);
    return first->source != second->source ? compare_words(first->source, second->source)
                                           : compare_words(first->task, second->task);
}

/* The place of the first listener that sorts after this one. */
static size_t place_after(const rtkl_tasks *tasks, const rtkl_listener *listener) {
    size_t low = 0, high = tasks->listeners.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_listeners(&tasks->listeners.items[middle], listener) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static rtkl_listener listener_of(const rtkl_task *task, uint32_t index) {
    const rtk_id *sources = rtk_items(task, RTKL_TASK_SOURCES);
    return (rtkl_listener){task->event, sources[index], task->object.id};
}

static rtk_status make_room(rtkl_tasks *tasks, const rtkl_task *task) {
    size_t needed = tasks->listeners.count + rtk_item_count(task, RTKL_TASK_SOURCES);
    return rtk_array_reserve(&tasks->world->allocator, &tasks->listeners, needed)
               ? RTK_OK
               : rtk_out_of_memory(&tasks->world->error);
}

rtk_status rtkl_add_listener(rtkl_tasks *tasks, const rtkl_task *task) {
    if (tasks->listeners_are_stale)
        return RTK_OK;
    RTK_TRY(make_room(tasks, task));
    for (uint32_t i = 0; i < rtk_item_count(task, RTKL_TASK_SOURCES); i++) {
        rtkl_listener listener = listener_of(task, i);
        size_t place = place_after(tasks, &listener);
        rtkl_listener *slot = &tasks->listeners.items[place];
        memmove(slot + 1, slot, (tasks->listeners.count++ - place) * sizeof *slot);
        *slot = listener;
    }
    return RTK_OK;
}

void rtkl_remove_listener(rtkl_tasks *tasks, const rtkl_task *task) {
    for (uint32_t i = 0; i < rtk_item_count(task, RTKL_TASK_SOURCES); i++) {
        rtkl_listener listener = listener_of(task, i);
        size_t place = place_after(tasks, &listener);
        if (!place || compare_listeners(&tasks->listeners.items[place - 1], &listener) != 0)
            continue;
        rtkl_listener *slot = &tasks->listeners.items[place - 1];
        memmove(slot, slot + 1, (tasks->listeners.count-- - place) * sizeof *slot);
    }
}

static rtk_status relist(rtkl_tasks *tasks) {
    tasks->listeners.count = 0;
    RTK_EACH (rtkl_task, task, tasks->world, &rtkl_task_kind) {
        RTK_TRY(make_room(tasks, task));
        for (uint32_t i = 0; i < rtk_item_count(task, RTKL_TASK_SOURCES); i++)
            tasks->listeners.items[tasks->listeners.count++] = listener_of(task, i);
    }
    if (tasks->listeners.count)
        qsort(tasks->listeners.items, tasks->listeners.count, sizeof(rtkl_listener),
              compare_listeners);
    tasks->listeners_are_stale = false;
    return RTK_OK;
}

bool rtkl_next_listener(rtkl_tasks *tasks, rtkl_listener *listener, bool any_source) {
    if (tasks->listeners_are_stale)
        rtk_defer(tasks->world, relist(tasks));
    size_t place = place_after(tasks, listener);
    if (tasks->listeners_are_stale || place == tasks->listeners.count)
        return false;
    rtkl_listener next = tasks->listeners.items[place];
    if (next.event != listener->event || (!any_source && next.source != listener->source))
        return false;
    *listener = next;
    return true;
}
