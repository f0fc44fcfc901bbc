#include "base/error.h"

#include <stdio.h>
#include <string.h>

void rtk_error_set_list(rtk_error *error, rtk_status status, const char *format,
                        va_list arguments) {
    if (!error)
        return;
    /* The arguments may point into the old message. */
    rtk_error fresh = {.status = status};
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    *error = fresh;
}

void rtk_error_set(rtk_error *error, rtk_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rtk_error_set_list(error, status, format, arguments);
    va_end(arguments);
}

void rtk_error_prepend(rtk_error *error, const char *format, ...) {
    if (!error)
        return;
    /* The cause matters more than the place, so a long place is cut short. */
    char place[sizeof error->message];
    size_t room = sizeof place - strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, room, format, arguments);
    va_end(arguments);
    rtk_error_set(error, error->status, "%s%s", place, error->message);
}

void rtk_error_append(rtk_error *error, const char *format, ...) {
    if (!error)
        return;
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}
