#include "world/id_set.h"

#include "platform/platform.h"

enum { DIGIT_BITS = 6, LEVEL_BITS = 4, LEVELS = 10 };

static uint64_t key_of(uint64_t word_number, unsigned level) {
    return word_number << LEVEL_BITS | (level + 1);
}

static uint64_t bit_of(uint64_t number) {
    return UINT64_C(1) << number % 64;
}

static uint64_t word_at(const rtk_map *set, uint64_t word_number, unsigned level) {
    const rtk_map_entry *entry = rtk_map_find(set, key_of(word_number, level));
    return entry ? entry->number : 0;
}

static uint64_t highest_in(uint64_t word, uint64_t word_number) {
    return word_number << DIGIT_BITS | (63 - rtk_leading_zeros64(word));
}

bool rtk_id_set_add(const rtk_allocator *allocator, rtk_map *set, uint64_t number) {
    for (unsigned level = 0; level < LEVELS; level++, number >>= DIGIT_BITS) {
        rtk_map_entry *word = rtk_map_insert(allocator, set, key_of(number >> DIGIT_BITS, level));
        if (!word)
            return false;
        bool was_empty = !word->number;
        word->number |= bit_of(number);
        if (!was_empty)
            break;
    }
    return true;
}

void rtk_id_set_remove(rtk_map *set, uint64_t number) {
    for (unsigned level = 0; level < LEVELS; level++, number >>= DIGIT_BITS) {
        rtk_map_entry *word = rtk_map_find(set, key_of(number >> DIGIT_BITS, level));
        if (!word)
            return;
        word->number &= ~bit_of(number);
        if (word->number)
            return;
        rtk_map_remove(set, word->key);
    }
}

uint64_t rtk_id_set_below(const rtk_map *set, uint64_t number) {
    for (unsigned level = 0; level < LEVELS; level++, number >>= DIGIT_BITS) {
        uint64_t smaller = word_at(set, number >> DIGIT_BITS, level) & (bit_of(number) - 1);
        if (!smaller)
            continue;
        number = highest_in(smaller, number >> DIGIT_BITS);
        while (level-- > 0)
            number = highest_in(word_at(set, number, level), number);
        return number;
    }
    return 0;
}
