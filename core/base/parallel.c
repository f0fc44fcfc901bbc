#include "base/parallel.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct worker {
    rtk_workers *team;
    pthread_t thread;
    uint32_t number;
} worker;

struct rtk_workers {
    rtk_allocator allocator;
    pthread_mutex_t lock;
    pthread_cond_t job_posted, job_done;
    uint64_t job_number;
    uint32_t started, working;
    bool stopping;

    rtk_task *task;
    void *context;
    size_t count, batch;
    atomic_size_t next;

    worker workers[];
};

static void do_batches(rtk_workers *team, uint32_t number) {
    for (;;) {
        size_t begin = atomic_fetch_add(&team->next, team->batch);
        if (begin >= team->count)
            return;
        size_t end = team->count - begin > team->batch ? begin + team->batch : team->count;
        team->task(team->context, begin, end, number);
    }
}

static void *work(void *argument) {
    const worker *self = argument;
    rtk_workers *team = self->team;
    pthread_mutex_lock(&team->lock);
    for (uint64_t done = 0;; done++) {
        while (team->job_number == done && !team->stopping)
            pthread_cond_wait(&team->job_posted, &team->lock);
        if (team->stopping)
            break;
        pthread_mutex_unlock(&team->lock);
        do_batches(team, self->number);
        pthread_mutex_lock(&team->lock);
        if (--team->working == 0)
            pthread_cond_signal(&team->job_done);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

rtk_workers *rtk_workers_create(const rtk_allocator *allocator, uint32_t threads) {
    rtk_workers *team = rtk_allocate(allocator, 1, sizeof *team + threads * sizeof(worker));
    if (!team)
        return NULL;
    team->allocator = allocator ? *allocator : (rtk_allocator){0};
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->job_posted, NULL);
    pthread_cond_init(&team->job_done, NULL);
    for (; team->started + 1 < threads; team->started++) {
        worker *next = &team->workers[team->started];
        *next = (worker){.team = team, .number = team->started + 1};
        if (pthread_create(&next->thread, NULL, work, next) != 0) {
            rtk_workers_destroy(team);
            return NULL;
        }
    }
    return team;
}

void rtk_workers_destroy(rtk_workers *workers) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->job_posted);
    pthread_mutex_unlock(&workers->lock);
    for (uint32_t i = 0; i < workers->started; i++)
        pthread_join(workers->workers[i].thread, NULL);
    pthread_cond_destroy(&workers->job_done);
    pthread_cond_destroy(&workers->job_posted);
    pthread_mutex_destroy(&workers->lock);
    rtk_free(&workers->allocator, workers);
}

void rtk_parallel_for(rtk_workers *workers, size_t count, size_t batch, rtk_task *task,
                      void *context) {
    if (!workers || count <= batch) {
        task(context, 0, count, 0);
        return;
    }
    pthread_mutex_lock(&workers->lock);
    workers->task = task;
    workers->context = context;
    workers->count = count;
    workers->batch = batch;
    atomic_store(&workers->next, 0);
    workers->working = workers->started;
    workers->job_number++;
    pthread_cond_broadcast(&workers->job_posted);
    pthread_mutex_unlock(&workers->lock);

    do_batches(workers, 0);

    pthread_mutex_lock(&workers->lock);
    while (workers->working)
        pthread_cond_wait(&workers->job_done, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}
