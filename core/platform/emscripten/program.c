/* This program, under Node.js. */
#include "platform/platform.h"

#include <errno.h>
#include <time.h>

/* These are in node.js. */
bool rtk_node_script_path(char *out, size_t size);
void rtk_node_set_variable(const char *name, const char *value);
int rtk_node_process_id(void);
bool rtk_node_is_terminal(int descriptor);

/* Its streams have no text mode. */
void rtk_os_prepare_streams(void) {
}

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

bool rtk_os_set_variable(const char *name, const char *value) {
    if ((value ? setenv(name, value, 1) : unsetenv(name)) != 0)
        return false;
    rtk_node_set_variable(name, value);
    return true;
}
