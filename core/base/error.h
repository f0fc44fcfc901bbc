/* Making and passing on errors. */
#ifndef RTK_BASE_ERROR_H
#define RTK_BASE_ERROR_H

#include "platform/platform.h"

#include <retake/base.h>

#include <stdarg.h>

#define RTK_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function with any status but RTK_OK. */
#define RTK_TRY(call)                                                                              \
    do {                                                                                           \
        rtk_status tried_ = (call);                                                                \
        if (tried_ != RTK_OK)                                                                      \
            return tried_;                                                                         \
    } while (0)

void rtk_error_set(rtk_error *error, rtk_status status, const char *format, ...) RTK_PRINTF(3);
void rtk_error_set_list(rtk_error *error, rtk_status status, const char *format, va_list arguments);
/* Say where it happened, as the error travels up; add to its end. */
void rtk_error_prepend(rtk_error *error, const char *format, ...) RTK_PRINTF(2);
void rtk_error_append(rtk_error *error, const char *format, ...) RTK_PRINTF(2);

/* For `return rtk_fail(...)`. Macros, so that static analysis sees which status comes back. */
#define rtk_fail(error, status, ...) (rtk_error_set((error), (status), __VA_ARGS__), (status))
#define rtk_out_of_memory(error) rtk_fail((error), RTK_NO_MEMORY, "out of memory")

/* RTK_TRY, putting a place before the message of a failure. */
#define RTK_TRY_AT(call, error, ...)                                                               \
    do {                                                                                           \
        rtk_status tried_ = (call);                                                                \
        if (tried_ != RTK_OK) {                                                                    \
            rtk_error_prepend((error), __VA_ARGS__);                                               \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

#endif
