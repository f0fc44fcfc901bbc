/* A parallel-for over a few threads that wait between calls. */
#ifndef RTK_BASE_PARALLEL_H
#define RTK_BASE_PARALLEL_H

#include <retake/base.h>

typedef struct rtk_workers rtk_workers;

/* Does the items from `begin` up to `end`. `worker` is below the number of threads, and no two
 * calls that overlap share it. Results must not depend on how the items are split. */
typedef void rtk_task(void *context, size_t begin, size_t end, uint32_t worker);

/* `threads` counts the caller's own. NULL if memory or threads ran out. */
rtk_workers *rtk_workers_create(const rtk_allocator *allocator, uint32_t threads);
void rtk_workers_destroy(rtk_workers *workers);

/* Hands out `batch` items at a time. With no workers, the caller does them all. */
void rtk_parallel_for(rtk_workers *workers, size_t count, size_t batch, rtk_task *task,
                      void *context);

#endif
