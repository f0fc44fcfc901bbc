/* Deciding how each track of a clip is stored. See clip_keys.h for the sorts. */
#ifndef RTK_ANIMATION_CLIP_KEY_PLAN_H
#define RTK_ANIMATION_CLIP_KEY_PLAN_H

#include "animation/clip/keys.h"

/* Those that move are in the order of rtk_clip_keys.targets. */
typedef enum rtk_track_sort {
    RTK_CONSTANT_TRACK,
    RTK_PACKED_ROTATION,
    RTK_PACKED_VECTOR,
    RTK_QUANTIZED_TRACK,
    RTK_LOOSE_TRACK,
    RTK_VALUE_TRACK,
    RTK_MUSCLE_TRACK,
    RTK_TRACK_SORTS
} rtk_track_sort;

typedef struct rtk_track_plan {
    rtk_clip_track track;
    uint64_t node_key;
    uint32_t node;
    rtk_track_sort sort;
    double swiftest; /* Of a packed rotation: its widest turn between two keys, as a 4D chord. */
    float least[3], most[3]; /* Of a position or a scale. */
} rtk_track_plan;

typedef struct rtk_clip_plan {
    rtk_arena scratch;        /* Give it an allocator, and free it when done. */
    uint32_t quantized_count; /* So many of the first tracks are stored already. */
    rtk_track_plan *tracks;
    uint32_t count;
    rtk_track_plan *sorted[RTK_TRACK_SORTS]; /* Runs of one list. */
    uint32_t counts[RTK_TRACK_SORTS];
    const rtk_track_plan **nodes; /* The first track of each. */
    uint32_t node_count, swift_count;
    rtk_frame_times frames;
} rtk_clip_plan;

/* From checked tracks. False when out of memory. */
bool rtk_clip_plan_make(rtk_clip_plan *self, const rtk_clip_track *tracks, uint32_t count);

#endif
