/* The numbers and strings of a save. Both streams note a failure and go on, so that a caller checks
 * once for many calls. docs/save_format.md describes the bytes. */
#ifndef RTK_BASE_STREAM_H
#define RTK_BASE_STREAM_H

#include "base/memory.h"

#include <string.h>

typedef struct rtk_sink {
    const rtk_allocator *allocator;
    RTK_ARRAY(uint8_t) bytes;
    bool has_failed;
} rtk_sink;

static inline void rtk_sink_bytes(rtk_sink *self, const void *bytes, size_t size) {
    if (!rtk_array_reserve(self->allocator, &self->bytes, self->bytes.count + size)) {
        self->has_failed = true;
    } else if (size) {
        memcpy(self->bytes.items + self->bytes.count, bytes, size);
        self->bytes.count += size;
    }
}

/* The lowest `size` bytes of the word, lowest first. */
static inline void rtk_sink_fixed(rtk_sink *self, uint64_t word, size_t size) {
    uint8_t bytes[sizeof word];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
    rtk_sink_bytes(self, bytes, size);
}

static inline void rtk_sink_count(rtk_sink *self, uint64_t count) {
    for (; count >= 0x80; count >>= 7)
        rtk_sink_fixed(self, count | 0x80, 1);
    rtk_sink_fixed(self, count, 1);
}

static inline void rtk_sink_integer(rtk_sink *self, int64_t value) {
    rtk_sink_count(self, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

static inline void rtk_sink_string(rtk_sink *self, const char *text) {
    rtk_sink_count(self, strlen(text));
    rtk_sink_bytes(self, text, strlen(text));
}

typedef struct rtk_source {
    const uint8_t *at, *end;
    bool has_failed; /* It was asked for more than it had, and gives zeros from then on. */
} rtk_source;

static inline size_t rtk_source_left(const rtk_source *self) {
    return (size_t)(self->end - self->at);
}

static inline void rtk_source_fail(rtk_source *self) {
    self->at = self->end;
    self->has_failed = true;
}

static inline rtk_bytes rtk_source_bytes(rtk_source *self, uint64_t size) {
    if (size > rtk_source_left(self)) {
        rtk_source_fail(self);
        size = 0;
    }
    self->at += size;
    return (rtk_bytes){self->at - size, (size_t)size};
}

static inline uint64_t rtk_source_fixed(rtk_source *self, size_t size) {
    rtk_bytes bytes = rtk_source_bytes(self, size);
    uint64_t word = 0;
    for (size_t i = 0; i < bytes.size; i++)
        word |= (uint64_t)bytes.data[i] << 8 * i;
    return word;
}

static inline uint64_t rtk_source_count(rtk_source *self) {
    uint64_t count = 0;
    for (unsigned shift = 0; shift < 64 && self->at < self->end; shift += 7) {
        count |= (uint64_t)(*self->at & 0x7F) << shift;
        if (*self->at++ < 0x80)
            return count;
    }
    rtk_source_fail(self);
    return 0;
}

/* A count that may be at most `most`. */
static inline uint32_t rtk_source_up_to(rtk_source *self, size_t most) {
    uint64_t count = rtk_source_count(self);
    if (count <= most && count <= UINT32_MAX)
        return (uint32_t)count;
    rtk_source_fail(self);
    return 0;
}

/* A count of things that follow, each of which takes at least a byte. */
static inline uint32_t rtk_source_length(rtk_source *self) {
    return rtk_source_up_to(self, rtk_source_left(self));
}

static inline int64_t rtk_source_integer(rtk_source *self) {
    uint64_t folded = rtk_source_count(self);
    return (int64_t)(folded >> 1 ^ (folded & 1 ? UINT64_MAX : 0));
}

#endif
