#include "platform/platform.h"

bool rtk_os_equal_ignoring_case(const char *a, const char *b, size_t most) {
    /* The C library takes a count past INT_MAX for a mistake. */
    size_t whole = strlen(a) + 1;
    return _strnicmp(a, b, most < whole ? most : whole) == 0;
}

void rtk_os_error_text(int code, char *text, size_t size) {
    text[0] = '\0';
    strerror_s(text, size, code);
}
