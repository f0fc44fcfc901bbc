#include "platform/platform.h"

bool rtk_os_has_display(void) {
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY");
}

const char *rtk_os_offscreen_driver(void) {
    return "offscreen";
}

/* Debian, Fedora and Arch keep DejaVu Sans in these places. */
const char *const *rtk_os_font_paths(void) {
    static const char *const paths[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
        "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
        NULL,
    };
    return paths;
}
