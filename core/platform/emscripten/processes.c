/* Processes, for a program under Node.js. It cannot start one that runs beside it. */
#include "platform/platform.h"

#include <errno.h>
#include <time.h>

/* These are in node.js. */
bool rtk_node_script_path(char *out, size_t size);
int rtk_node_process_id(void);
bool rtk_node_is_terminal(int descriptor);

double rtk_os_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

bool rtk_os_executable_path(char out[RTK_PATH_SIZE]) {
    errno = ENAMETOOLONG;
    return rtk_node_script_path(out, RTK_PATH_SIZE);
}

int64_t rtk_os_process_id(void) {
    return rtk_node_process_id();
}

bool rtk_os_is_terminal(FILE *stream) {
    return rtk_node_is_terminal(fileno(stream));
}

void rtk_os_on_stop_request(void (*handler)(int unused)) {
    (void)handler;
}

bool rtk_os_process_fork(rtk_os_process *out, int (*body)(void *context), void *context,
                         FILE *output) {
    (void)out, (void)body, (void)context, (void)output;
    errno = ENOSYS;
    return false;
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
