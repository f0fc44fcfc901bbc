/* Writing and reading history's own bytes. They never leave memory, so they are trusted. */
#ifndef RTK_REWIND_BYTES_H
#define RTK_REWIND_BYTES_H

#include "base/memory.h"

#include <string.h>

typedef RTK_ARRAY(uint8_t) rtk_buffer;

enum { RTK_LONGEST_VARINT = 10 };

static inline uint8_t *rtk_put_varint(uint8_t *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static inline uint64_t rtk_get_varint(const uint8_t **in) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*in)++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
}

/* Small differences of either sign become small numbers. */
static inline uint32_t rtk_fold_sign(uint32_t difference) {
    return difference << 1 ^ (0U - (difference >> 31));
}

static inline uint32_t rtk_unfold_sign(uint32_t folded) {
    return folded >> 1 ^ (0U - (folded & 1));
}

#endif
