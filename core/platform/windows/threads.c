#include "platform/windows/win32.h"

#include <process.h>

#define FITS(type)                                                                                 \
    (sizeof(type) <= sizeof(rtk_os_storage) && _Alignof(type) <= _Alignof(rtk_os_storage))
_Static_assert(FITS(HANDLE) && FITS(SRWLOCK) && FITS(CONDITION_VARIABLE),
               "rtk_os_storage must hold each of the system's objects");

static void *native(rtk_os_storage *storage) {
    return storage;
}

static unsigned __stdcall run_thread(void *argument) {
    const rtk_os_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool rtk_os_thread_start(rtk_os_thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    HANDLE handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    memcpy(&thread->storage, &handle, sizeof handle);
    return handle != NULL;
}

void rtk_os_thread_join(rtk_os_thread *thread) {
    HANDLE handle;
    memcpy(&handle, &thread->storage, sizeof handle);
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

void rtk_os_mutex_init(rtk_os_mutex *mutex) {
    InitializeSRWLock(native(&mutex->storage));
}

/* Locks and conditions hold nothing of the system's. */
void rtk_os_mutex_destroy(rtk_os_mutex *mutex) {
    (void)mutex;
}

void rtk_os_lock(rtk_os_mutex *mutex) {
    AcquireSRWLockExclusive(native(&mutex->storage));
}

void rtk_os_unlock(rtk_os_mutex *mutex) {
    ReleaseSRWLockExclusive(native(&mutex->storage));
}

void rtk_os_condition_init(rtk_os_condition *condition) {
    InitializeConditionVariable(native(&condition->storage));
}

void rtk_os_condition_destroy(rtk_os_condition *condition) {
    (void)condition;
}

void rtk_os_condition_wait(rtk_os_condition *condition, rtk_os_mutex *mutex) {
    SleepConditionVariableSRW(native(&condition->storage), native(&mutex->storage), INFINITE, 0);
}

void rtk_os_condition_signal(rtk_os_condition *condition) {
    WakeConditionVariable(native(&condition->storage));
}

void rtk_os_condition_broadcast(rtk_os_condition *condition) {
    WakeAllConditionVariable(native(&condition->storage));
}

int rtk_os_core_count(void) {
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 1 ? (int)count : 1;
}
