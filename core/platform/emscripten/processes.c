/* Processes, for a program under Node.js. It cannot start one that runs beside it. */
#include "platform/platform.h"

#include <errno.h>

void rtk_os_on_stop_request(void (*handler)(int unused)) {
    (void)handler;
}

bool rtk_os_process_spawn(rtk_os_process *out, const char *const *words, rtk_os_pipe_end end,
                          FILE **stream) {
    (void)out, (void)words, (void)end, (void)stream;
    errno = ENOSYS;
    return false;
}

bool rtk_os_process_isolate(rtk_os_process *out, const rtk_os_isolated_work *work) {
    (void)out, (void)work;
    errno = ENOSYS;
    return false;
}

FILE *rtk_os_join_parent(const char *first_word) {
    (void)first_word;
    return NULL;
}

bool rtk_os_process_ends_within(const rtk_os_process *process, double seconds) {
    (void)process, (void)seconds;
    return true;
}

void rtk_os_process_ask_to_stop(const rtk_os_process *process) {
    (void)process;
}

void rtk_os_process_kill(const rtk_os_process *process) {
    (void)process;
}

bool rtk_os_process_wait(const rtk_os_process *process, rtk_os_ending *out) {
    (void)process, (void)out;
    errno = ECHILD;
    return false;
}
