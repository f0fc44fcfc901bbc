#include "base/key.h"

#include <string.h>

uint64_t rtk_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *next = bytes;
    hash = rtk_hash_word(hash, size);
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), next += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, next, sizeof word);
        hash = rtk_hash_word(hash, word);
    }
    uint64_t rest = 0;
    for (size_t i = 0; i < size; i++)
        rest |= (uint64_t)next[i] << (8 * i);
    return rtk_hash_word(hash, rest);
}

rtk_name rtk_name_of_bytes(const char *text, size_t length) {
    return rtk_key_make(RTK_KEY_NAME, rtk_hash_bytes(0, text, length));
}

rtk_name rtk_name_of(const char *text) {
    return text ? rtk_name_of_bytes(text, strlen(text)) : 0;
}
