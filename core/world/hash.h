/* The state in canonical form: its hash, and where two states differ.
 *
 * Ids and asset keys are never reused, so a replay has other ones. In canonical form an id becomes
 * its object's kind and rank by age, and an asset key becomes the asset's digest. */
#ifndef RTK_WORLD_HASH_H
#define RTK_WORLD_HASH_H

#include "world/store.h"

/* Gives each record its `canonical`, which is 0 for objects that the selection leaves out. */
rtk_status rtk_canonicalize(rtk_world *world, const rtk_selection *selection);

static inline size_t rtk_word_count(rtk_part part) {
    return (part.size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

uint64_t rtk_canonical_word(const rtk_world *world, rtk_part part, size_t index);

/* A copy of a state in canonical form. It starts as all zeros. */
typedef struct rtk_state_image {
    RTK_ARRAY(uint64_t) words; /* For each part of each object: its size, then its words. */
    RTK_ARRAY(struct rtk_state_image_entry) entries;
    rtk_map entry_by_canonical;
} rtk_state_image;

rtk_status rtk_state_image_take(rtk_world *world, rtk_state_image *image);
void rtk_state_image_free(rtk_world *world, rtk_state_image *image);

typedef struct rtk_difference {
    rtk_label object;
    char field[200];
    char in_world[100], in_image[100]; /* The two values; empty where they cannot be shown. */
} rtk_difference;

/* The first difference between the world and the image, taking older objects first. Its `object`
 * is empty if there is none. */
rtk_status rtk_state_image_compare(rtk_world *world, const rtk_state_image *image,
                                   rtk_difference *out);

#endif
