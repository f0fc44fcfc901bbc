/* Libraries that only some files need. They are opened on first use: they bring the C++ runtime,
 * and linking them would slow the start of every run. */
#ifndef RTK_IO_LIBRARY_H
#define RTK_IO_LIBRARY_H

#include "base/error.h"

typedef struct rtk_symbol {
    const char *name;
    size_t offset; /* Of its pointer, in the caller's struct. */
} rtk_symbol;

/* For a struct whose members are named and typed as the library's own functions. */
#define RTK_IMPORTED(function) RTK_TYPE_OF(function) * function /* NOLINT: a declaration */
/* clang-format off */
#define RTK_SYMBOL(functions, function) {#function, offsetof(functions, function)}
/* clang-format on */

/* Fills in `functions`. The library then stays in memory, so there is nothing to close. */
rtk_status rtk_library_load(const char *file, const rtk_symbol *symbols, size_t count,
                            void *functions, rtk_error *error);

#endif
