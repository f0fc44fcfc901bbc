#include "platform/platform.h"

#include <strings.h>

bool rtk_os_equal_ignoring_case(const char *a, const char *b, size_t most) {
    return strncasecmp(a, b, most) == 0;
}

void rtk_os_error_text(int code, char *text, size_t size) {
    text[0] = '\0';
    strerror_r(code, text, size);
}
