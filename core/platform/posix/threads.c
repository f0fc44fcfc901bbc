#include "platform/platform.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#define FITS(type)                                                                                 \
    (sizeof(type) <= sizeof(rtk_os_storage) && _Alignof(type) <= _Alignof(rtk_os_storage))
_Static_assert(FITS(pthread_t) && FITS(pthread_mutex_t) && FITS(pthread_cond_t),
               "rtk_os_storage must hold each of the system's objects");

static void *native(rtk_os_storage *storage) {
    return storage;
}

static void *run_thread(void *argument) {
    const rtk_os_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool rtk_os_thread_start(rtk_os_thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    int failure = pthread_create(native(&thread->storage), NULL, run_thread, thread);
    if (failure)
        errno = failure;
    return !failure;
}

void rtk_os_thread_join(rtk_os_thread *thread) {
    const pthread_t *handle = native(&thread->storage);
    pthread_join(*handle, NULL);
}

void rtk_os_mutex_init(rtk_os_mutex *mutex) {
    pthread_mutex_init(native(&mutex->storage), NULL);
}

void rtk_os_mutex_destroy(rtk_os_mutex *mutex) {
    pthread_mutex_destroy(native(&mutex->storage));
}

void rtk_os_lock(rtk_os_mutex *mutex) {
    pthread_mutex_lock(native(&mutex->storage));
}

void rtk_os_unlock(rtk_os_mutex *mutex) {
    pthread_mutex_unlock(native(&mutex->storage));
}

void rtk_os_condition_init(rtk_os_condition *condition) {
    pthread_cond_init(native(&condition->storage), NULL);
}

void rtk_os_condition_destroy(rtk_os_condition *condition) {
    pthread_cond_destroy(native(&condition->storage));
}

void rtk_os_condition_wait(rtk_os_condition *condition, rtk_os_mutex *mutex) {
    pthread_cond_wait(native(&condition->storage), native(&mutex->storage));
}

void rtk_os_condition_signal(rtk_os_condition *condition) {
    pthread_cond_signal(native(&condition->storage));
}

void rtk_os_condition_broadcast(rtk_os_condition *condition) {
    pthread_cond_broadcast(native(&condition->storage));
}

int rtk_os_core_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)count : 1;
}
