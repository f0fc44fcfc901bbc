/* Asking for memory before it is needed. Nothing here reads it, or changes any result. */
#ifndef RTK_BASE_PREFETCH_H
#define RTK_BASE_PREFETCH_H

#include "platform/platform.h"

enum { RTK_CACHE_LINE = 64 };

static inline void rtk_prefetch_line(const void *address) {
    RTK_PREFETCH_TO_READ(address);
}

/* Takes at least a byte. */
static inline void rtk_prefetch(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += RTK_CACHE_LINE)
        rtk_prefetch_line((const char *)start + at);
    rtk_prefetch_line((const char *)start + size - 1);
}

/* For a buffer that will be written soon, but not at once. The bytes need not exist. */
static RTK_ALWAYS_INLINE void rtk_prefetch_for_later(const void *start, size_t offset,
                                                     size_t size) {
    for (size_t at = 0; at < size;
         at += RTK_CACHE_LINE) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        RTK_PREFETCH_TO_WRITE_LATER((const void *)((uintptr_t)start + offset + at));
}

#endif
