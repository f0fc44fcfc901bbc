/* A parallel-for: the host's, or one over a few threads that wait between calls. */
#ifndef RTK_BASE_PARALLEL_H
#define RTK_BASE_PARALLEL_H

#include <retake/base.h>

typedef struct rtk_workers rtk_workers;

/* `threads` counts the caller's own. NULL if memory or threads ran out. */
rtk_workers *rtk_workers_create(const rtk_allocator *allocator, uint32_t threads);
void rtk_workers_destroy(rtk_workers *workers);

/* All zeros does everything on the caller's thread. */
typedef struct rtk_parallel {
    rtk_workers *workers;
    rtk_parallel_for *host; /* Takes their place. */
    void *host_context;
    uint32_t host_jobs;
    bool is_running; /* While it is, tasks share their world, and must not fill its caches. */
} rtk_parallel;

/* Does the items from `begin` up to `end`. `worker` is below rtk_parallel_width, and no two calls
 * that overlap share it. Results must not depend on how the items are split. */
typedef void rtk_task(void *context, size_t begin, size_t end, uint32_t worker);

uint32_t rtk_parallel_width(const rtk_parallel *parallel);
/* Hands out at least `batch` items at a time, while there are that many. */
void rtk_parallel_run(rtk_parallel *parallel, size_t count, size_t batch, rtk_task *task,
                      void *context);

#endif
