#include "platform/platform.h"

bool rtk_os_has_display(void) {
    return true;
}

/* SDL's offscreen driver needs EGL, which Windows lacks. A hidden window does as well. */
const char *rtk_os_offscreen_driver(void) {
    return NULL;
}

/* The zip brings the two fonts that Debian has. Any other build makes do with Windows' own. */
const char *const *rtk_os_font_paths(void) {
    static char latin[RTK_PATH_SIZE], asian[RTK_PATH_SIZE], installed[RTK_PATH_SIZE];
    static const char *const paths[] = {latin, asian, installed, NULL};
    char program[RTK_PATH_SIZE] = "";
    rtk_os_executable_path(program);
    int folder = (int)(rtk_os_path_name(program) - program);
    const char *fonts = "..\\share\\retake\\fonts\\", *windows = getenv("SystemRoot");
    snprintf(latin, sizeof latin, "%.*s%sDejaVuSans.ttf", folder, program, fonts);
    snprintf(asian, sizeof asian, "%.*s%sDroidSansFallbackFull.ttf", folder, program, fonts);
    snprintf(installed, sizeof installed, "%s\\Fonts\\segoeui.ttf", windows ? windows : "");
    return paths;
}
