/* A page may share memory between threads only if its server says so, so this port has none. */
#include "platform/platform.h"

#include <errno.h>

bool rtk_os_thread_start(rtk_os_thread *thread, void (*run)(void *argument), void *argument) {
    (void)thread, (void)run, (void)argument;
    errno = ENOSYS;
    return false;
}

void rtk_os_thread_join(rtk_os_thread *thread) {
    (void)thread;
}

void rtk_os_mutex_init(rtk_os_mutex *mutex) {
    (void)mutex;
}

void rtk_os_mutex_destroy(rtk_os_mutex *mutex) {
    (void)mutex;
}

void rtk_os_lock(rtk_os_mutex *mutex) {
    (void)mutex;
}

void rtk_os_unlock(rtk_os_mutex *mutex) {
    (void)mutex;
}

void rtk_os_condition_init(rtk_os_condition *condition) {
    (void)condition;
}

void rtk_os_condition_destroy(rtk_os_condition *condition) {
    (void)condition;
}

void rtk_os_condition_wait(rtk_os_condition *condition, rtk_os_mutex *mutex) {
    (void)condition, (void)mutex;
}

void rtk_os_condition_signal(rtk_os_condition *condition) {
    (void)condition;
}

void rtk_os_condition_broadcast(rtk_os_condition *condition) {
    (void)condition;
}

int rtk_os_core_count(void) {
    return 1;
}
