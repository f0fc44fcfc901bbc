/* The state in canonical form: what its hash and its images are made from.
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

#endif
