#include "base/parallel.h"

#include "base/memory.h"
#include "platform/platform.h"

#include <errno.h>
#include <stdatomic.h>

/* Waking a thread takes some tens of microseconds, so a wait first spins for about as long. */
enum { SPINS = 100000 };

typedef struct worker {
    rtk_workers *team;
    rtk_os_thread thread;
    uint32_t number;
} worker;

struct rtk_workers {
    rtk_allocator allocator;
    rtk_os_mutex lock;
    rtk_os_condition job_posted, job_done;
    atomic_uint job_number, working; /* Changed only under the lock. */
    uint32_t started;
    bool stopping;

    rtk_job *job; /* NULL once there is none of it left to take. */
    void *argument;

    worker workers[];
};

/* Only a hint: the caller then looks again under the lock. */
static void spin_until(atomic_uint *counter, unsigned wanted) {
    for (int i = 0; i < SPINS && atomic_load_explicit(counter, memory_order_relaxed) != wanted; i++)
        continue;
}

static void work(void *argument) {
    const worker *self = argument;
    rtk_workers *team = self->team;
    rtk_os_lock(&team->lock);
    for (unsigned done = 0;;) {
        while ((!team->job || team->job_number == done) && !team->stopping)
            rtk_os_condition_wait(&team->job_posted, &team->lock);
        if (team->stopping)
            break;
        rtk_job *job = team->job;
        done = team->job_number;
        team->working++;
        rtk_os_unlock(&team->lock);
        job(team->argument, self->number);
        rtk_os_lock(&team->lock);
        if (--team->working == 0)
            rtk_os_condition_signal(&team->job_done);
        rtk_os_unlock(&team->lock);
        spin_until(&team->job_number, done + 1);
        rtk_os_lock(&team->lock);
    }
    rtk_os_unlock(&team->lock);
}

rtk_workers *rtk_workers_create(const rtk_allocator *allocator, uint32_t threads) {
    rtk_workers *team = rtk_allocate(allocator, 1, sizeof *team + threads * sizeof(worker));
    if (!team)
        return NULL;
    team->allocator = allocator ? *allocator : (rtk_allocator){0};
    rtk_os_mutex_init(&team->lock);
    rtk_os_condition_init(&team->job_posted);
    rtk_os_condition_init(&team->job_done);
    for (; team->started + 1 < threads; team->started++) {
        worker *next = &team->workers[team->started];
        *next = (worker){.team = team, .number = team->started + 1};
        if (rtk_os_thread_start(&next->thread, work, next))
            continue;
        /* On a system without threads, the caller's own gives the same results. */
        if (errno == ENOSYS)
            break;
        rtk_workers_destroy(team);
        return NULL;
    }
    return team;
}

void rtk_workers_destroy(rtk_workers *workers) {
    if (!workers)
        return;
    rtk_os_lock(&workers->lock);
    workers->stopping = true;
    rtk_os_condition_broadcast(&workers->job_posted);
    rtk_os_unlock(&workers->lock);
    for (uint32_t i = 0; i < workers->started; i++)
        rtk_os_thread_join(&workers->workers[i].thread);
    rtk_os_condition_destroy(&workers->job_done);
    rtk_os_condition_destroy(&workers->job_posted);
    rtk_os_mutex_destroy(&workers->lock);
    rtk_free(&workers->allocator, workers);
}

/* The job shares out its own work, so a thread that wakes too late for any is not waited for. */
static void run_on_workers(rtk_workers *workers, rtk_job *job, void *argument) {
    rtk_os_lock(&workers->lock);
    workers->job = job;
    workers->argument = argument;
    workers->job_number++;
    rtk_os_condition_broadcast(&workers->job_posted);
    rtk_os_unlock(&workers->lock);

    job(argument, 0);
    spin_until(&workers->working, 0);

    rtk_os_lock(&workers->lock);
    workers->job = NULL;
    while (workers->working)
        rtk_os_condition_wait(&workers->job_done, &workers->lock);
    rtk_os_unlock(&workers->lock);
}

typedef struct batches {
    rtk_task *task;
    void *context;
    size_t count, smallest, parts;
    atomic_size_t next;
} batches;

/* Each takes a part of what is left: long runs at first, then short, so that all end together. */
static void take_batches(void *argument, uint32_t job) {
    batches *all = argument;
    for (size_t begin = atomic_load(&all->next); begin < all->count;) {
        size_t left = all->count - begin, size = left / all->parts;
        if (size < all->smallest)
            size = left < all->smallest ? left : all->smallest;
        if (atomic_compare_exchange_weak(&all->next, &begin, begin + size)) {
            all->task(all->context, begin, begin + size, job);
            begin = atomic_load(&all->next);
        }
    }
}

uint32_t rtk_parallel_width(const rtk_parallel *parallel) {
    if (parallel->host)
        return parallel->host_jobs;
    return parallel->workers ? parallel->workers->started + 1 : 1;
}

static void run_task(const rtk_parallel *parallel, size_t count, size_t batch, rtk_task *task,
                     void *context) {
    batches all = {task, context, count, batch, 2 * (size_t)rtk_parallel_width(parallel)};
    if (parallel->host)
        parallel->host(parallel->host_context, parallel->host_jobs, take_batches, &all);
    else if (parallel->workers)
        run_on_workers(parallel->workers, take_batches, &all);
    else
        take_batches(&all, 0);
}

void rtk_parallel_run(rtk_parallel *parallel, size_t count, size_t batch, rtk_task *task,
                      void *context) {
    parallel->is_running = true;
    run_task(parallel, count, batch, task, context);
    parallel->is_running = false;
}
