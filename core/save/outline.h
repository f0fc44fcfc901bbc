/* The names of the parts of an asset that state refers to by number. A save keeps them, so that its
 * numbers can be translated after an edit has added or moved parts. */
#ifndef RTK_SAVE_OUTLINE_H
#define RTK_SAVE_OUTLINE_H

#include "base/asset.h"

/* A controller lists its states. A sequence lists its targets and then its channels. */
typedef struct rtk_outline {
    const char **names;
    uint32_t count;
} rtk_outline;

/* It is empty for any other asset. False when out of memory. */
bool rtk_outline_of(rtk_arena *arena, const rtk_asset *asset, rtk_outline *out);

/* This many of a sequence's names are those of targets. */
uint32_t rtk_outline_target_count(rtk_outline outline);

/* Gives the place in `now` of each name of `then`, or -1. Equal names pair off in order. It is NULL
 * when out of memory. */
const int32_t *rtk_pair_outlines(rtk_arena *arena, rtk_outline then, rtk_outline now);

#endif
