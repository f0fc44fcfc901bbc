/* The targets that a track of RTK_CHANNEL_MUSCLE can have. */
#ifndef RTK_ANIMATION_CLIP_MUSCLE_TRACKS_H
#define RTK_ANIMATION_CLIP_MUSCLE_TRACKS_H

#include "animation/skeleton/muscle_limits.h"

/* What a track can drive: a muscle, or one of these. Places are as rtk_muscles.position. */
enum {
    RTK_BODY_POSITION = RTK_MUSCLE_COUNT,
    RTK_BODY_ROTATION,
    RTK_FOOT_GOAL,                       /* Where the source had its left ankle, then its right. */
    RTK_BONE_OFFSET = RTK_FOOT_GOAL + 2, /* Plus a bone but the hips: its move from rest. */
    RTK_MOTION_PARTS = RTK_BONE_OFFSET + RTK_BONE_COUNT,
};

/* NULL for the offset of the hips. */
const char *rtk_motion_part_name(uint32_t part);
uint32_t rtk_motion_part_width(uint32_t part);
/* Fails with the nearest name. */
rtk_status rtk_motion_part_find(const char *name, uint32_t *part, rtk_error *error);
/* Tracks mostly come in the order of their parts, so this search starts at *part. */
bool rtk_motion_part_find_from(const char *name, uint32_t *part);

#endif
