/* A set of numbers that finds the nearest one below another in a few steps.
 *
 * It is a tree of 64-bit words, kept in a map. A bit of the lowest level stands for a number, and a
 * bit of a higher one for a word below it that is not zero. */
#ifndef RTK_WORLD_ID_SET_H
#define RTK_WORLD_ID_SET_H

#include "base/map.h"

/* The numbers are above 0 and below 2^60. A failure to add leaves the set fit only to be freed. */
bool rtk_id_set_add(const rtk_allocator *allocator, rtk_map *set, uint64_t number);
void rtk_id_set_remove(rtk_map *set, uint64_t number);
/* It returns 0 if the set has no smaller number. */
uint64_t rtk_id_set_below(const rtk_map *set, uint64_t number);

#endif
