/* Random numbers are a hash of the seed and a count, so the count is all the state they need. */
#include "world/store.h"

static uint64_t draw(rtk_world *world) {
    rtk_root *root = rtk_edit(world->root);
    uint64_t stream = rtk_hash_word(0, (uint64_t)root->def.seed);
    return rtk_hash_word(stream, rtk_hash_word(0, (uint64_t)root->random_draws++));
}

double rtk_random(rtk_world *world) {
    return (double)(draw(world) >> 11) * 0x1p-53;
}

int64_t rtk_random_integer(rtk_world *world, int64_t low, int64_t high) {
    if (high <= low)
        return low;
    /* Draws from the next power of two until one fits: a remainder would favour low numbers. */
    uint64_t span = (uint64_t)high - (uint64_t)low;
    unsigned unused_bits = rtk_leading_zeros64(span);
    uint64_t offset;
    do {
        offset = draw(world) >> unused_bits;
    } while (offset > span);
    return (int64_t)((uint64_t)low + offset);
}
