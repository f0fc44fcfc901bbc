#include "platform/platform.h"

#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

/* POSIX has no text mode. */
void rtk_os_prepare_streams(void) {
}

double rtk_os_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* POSIX has no call for this. */
bool rtk_os_executable_path(char out[RTK_PATH_SIZE]) {
#ifdef __APPLE__
    /* It may be a link, as Homebrew's commands are, and the modules are beside the real file. */
    char started[RTK_PATH_SIZE];
    uint32_t size = sizeof started;
    return _NSGetExecutablePath(started, &size) == 0 && realpath(started, out);
#else
    ssize_t length = readlink("/proc/self/exe", out, RTK_PATH_SIZE - 1);
    if (length < 0)
        return false;
    out[length] = '\0';
    return true;
#endif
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
