#include "base/key.h"

#include <string.h>

static inline uint64_t four_bytes(const unsigned char *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Reads fewer than eight bytes, lowest first. The reads overlap, which spares a name a loop. */
static inline uint64_t last_bytes(const unsigned char *at, size_t size) {
    if (size >= 4)
        return four_bytes(at) | four_bytes(at + size - 4) << 8 * (size - 4);
    if (!size)
        return 0;
    return at[0] | (uint64_t)at[size / 2] << 8 * (size / 2) |
           (uint64_t)at[size - 1] << 8 * (size - 1);
}

uint64_t rtk_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    hash = rtk_hash_word(hash, size);
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), next += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, next, sizeof word);
        hash = rtk_hash_word(hash, word);
    }
    return rtk_hash_word(hash, last_bytes(next, size));
}

rtk_name rtk_name_of_bytes(const char *text, size_t length) {
    return rtk_key_make(RTK_KEY_NAME, rtk_hash_bytes(0, text, length));
}

rtk_name rtk_name_of(const char *text) {
    return text ? rtk_name_of_bytes(text, strlen(text)) : 0;
}
