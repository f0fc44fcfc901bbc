#include "platform/platform.h"

bool rtk_os_has_display(void) {
    return true;
}

/* SDL's offscreen driver needs EGL, which Windows lacks. A hidden window does as well. */
const char *rtk_os_offscreen_driver(void) {
    return NULL;
}

/* The zip brings DejaVu Sans. Windows' own fonts stand in for it, and add Chinese and Japanese. */
const char *const *rtk_os_font_paths(void) {
    static char own[RTK_PATH_SIZE], latin[RTK_PATH_SIZE], chinese[RTK_PATH_SIZE];
    static const char *const paths[] = {own, latin, chinese, NULL};
    char program[RTK_PATH_SIZE] = "";
    rtk_os_executable_path(program);
    snprintf(own, sizeof own, "%.*s..\\share\\retake\\fonts\\DejaVuSans.ttf",
             (int)(rtk_os_path_name(program) - program), program);
    const char *windows = getenv("SystemRoot");
    snprintf(latin, sizeof latin, "%s\\Fonts\\segoeui.ttf", windows ? windows : "");
    snprintf(chinese, sizeof chinese, "%s\\Fonts\\msyh.ttc", windows ? windows : "");
    return paths;
}
