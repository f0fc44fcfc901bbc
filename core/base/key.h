/* Keys: the 64-bit words by which state names objects, assets and text.
 *
 * A key starts with nine bits that no finite float has, so hashing and collection can pick the
 * keys out of any struct without a description of it. Other data that happens to look like a key
 * names nothing, and is harmless. Keys must sit at multiples of 8 bytes. */
#ifndef RTK_BASE_KEY_H
#define RTK_BASE_KEY_H

#include <retake/base.h>

/* Text, by its content: the same in every world and asset. 0 is no text. */
typedef uint64_t rtk_name;
/* An asset that one world holds. 0 is none. */
typedef uint64_t rtk_asset_key;

typedef enum rtk_key_sort {
    RTK_KEY_NONE,
    RTK_KEY_OBJECT,
    RTK_KEY_ASSET,
    RTK_KEY_NAME
} rtk_key_sort;

enum { RTK_KEY_TAG = 0xFF, RTK_KEY_PAYLOAD_BITS = 53 };
#define RTK_KEY_PAYLOAD_MASK ((UINT64_C(1) << RTK_KEY_PAYLOAD_BITS) - 1)

static inline uint64_t rtk_key_make(rtk_key_sort sort, uint64_t payload) {
    return ((uint64_t)RTK_KEY_TAG << 2 | sort) << RTK_KEY_PAYLOAD_BITS |
           (payload & RTK_KEY_PAYLOAD_MASK);
}

static inline rtk_key_sort rtk_key_sort_of(uint64_t word) {
    uint64_t top = word >> RTK_KEY_PAYLOAD_BITS;
    return top >> 2 == RTK_KEY_TAG ? (rtk_key_sort)(top & 3) : RTK_KEY_NONE;
}

/* Folds a word into a running hash. Every bit of either reaches every bit of the result. */
static inline uint64_t rtk_hash_word(uint64_t hash, uint64_t word) {
    uint64_t mixed = (hash ^ word) + UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    return mixed ^ mixed >> 31;
}

uint64_t rtk_hash_bytes(uint64_t hash, const void *bytes, size_t size);

/* For comparing. To get the text back from a world, it must have gone through rtk_intern. */
rtk_name rtk_name_of(const char *text);
rtk_name rtk_name_of_bytes(const char *text, size_t length);

#endif
