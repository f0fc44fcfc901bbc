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

/* A buffer that will soon be written, fetched a few lines at a time between other work. Asked for
 * all at once, it would stall the processor for as long as the writes would have. */
typedef struct rtk_prefetcher {
    uintptr_t next, end;
} rtk_prefetcher;

static inline rtk_prefetcher rtk_prefetcher_of(const void *start, size_t size) {
    return (rtk_prefetcher){(uintptr_t)start, (uintptr_t)start + size};
}

/* Takes NULL too. */
static RTK_ALWAYS_INLINE void rtk_prefetch_more(rtk_prefetcher *self, size_t lines) {
    if (!self || self->next >= self->end)
        return;
    for (size_t i = 0; i < lines; i++) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        RTK_PREFETCH_TO_WRITE_LATER((const void *)(self->next + i * RTK_CACHE_LINE));
    self->next += lines * RTK_CACHE_LINE;
}

#endif
