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

/* Where the next `size` bytes go, or NULL. The caller counts those that it writes. */
static inline uint8_t *rtk_sink_room(rtk_sink *self, size_t size) {
    size_t needed = self->bytes.count + size;
    if (needed > self->bytes.capacity &&
        !rtk_array_reserve(self->allocator, &self->bytes, 2 * needed)) {
        self->has_failed = true;
        return NULL;
    }
    return self->bytes.items + self->bytes.count;
}

static inline void rtk_sink_bytes(rtk_sink *self, const void *bytes, size_t size) {
    uint8_t *out = size ? rtk_sink_room(self, size) : NULL;
    if (out) {
        memcpy(out, bytes, size);
        self->bytes.count += size;
    }
}

/* The lowest `size` bytes of the word, lowest first. For a constant size it is one store. */
static inline void rtk_sink_fixed(rtk_sink *self, uint64_t word, size_t size) {
    const uint8_t bytes[] = {(uint8_t)word,         (uint8_t)(word >> 8),  (uint8_t)(word >> 16),
                             (uint8_t)(word >> 24), (uint8_t)(word >> 32), (uint8_t)(word >> 40),
                             (uint8_t)(word >> 48), (uint8_t)(word >> 56)};
    rtk_sink_bytes(self, bytes, size);
}

static inline void rtk_sink_count(rtk_sink *self, uint64_t count) {
    enum { LONGEST = 10 };
    uint8_t *out = rtk_sink_room(self, LONGEST);
    if (!out)
        return;
    for (; count >= 0x80; count >>= 7)
        *out++ = (uint8_t)(count | 0x80);
    *out++ = (uint8_t)count;
    self->bytes.count = (size_t)(out - self->bytes.items);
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

/* For a constant size it is one load. */
static inline uint64_t rtk_source_fixed(rtk_source *self, size_t size) {
    uint8_t bytes[sizeof(uint64_t)] = {0};
    if (size > rtk_source_left(self)) {
        rtk_source_fail(self);
        return 0;
    }
    memcpy(bytes, self->at, size);
    self->at += size;
    return bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
           (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

static inline uint64_t rtk_source_count(rtk_source *self) {
    if (self->at < self->end && *self->at < 0x80)
        return *self->at++;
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
