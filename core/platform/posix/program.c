#include "platform/platform.h"

#include <time.h>
#include <unistd.h>

/* POSIX has no text mode. */
void rtk_os_prepare_streams(void) {
}

double rtk_os_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* POSIX has no call for this, and the link is Linux's. */
bool rtk_os_executable_path(char out[RTK_PATH_SIZE]) {
    ssize_t length = readlink("/proc/self/exe", out, RTK_PATH_SIZE - 1);
    if (length < 0)
        return false;
    out[length] = '\0';
    return true;
}

int64_t rtk_os_process_id(void) {
    return getpid();
}

bool rtk_os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

bool rtk_os_set_variable(const char *name, const char *value) {
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}
