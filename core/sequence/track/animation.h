/* What the animation track's poses and its root motion share. */
#ifndef RTK_SEQUENCE_TRACK_ANIMATION_H
#define RTK_SEQUENCE_TRACK_ANIMATION_H

#include "sequence/compiler.h"

/* How a section plays its clip. */
typedef struct rtk_clip_play {
    const rtk_clip *clip;
    double from, length; /* The part that it plays. */
    double offset, rate; /* Into that part. */
    bool loop;
} rtk_clip_play;

typedef struct rtk_clip_place {
    double laps;
    double time; /* In the clip. */
} rtk_clip_place;

rtk_clip_play rtk_clip_play_of(const rtk_section_def *def);
/* The very end of a lap belongs to that lap only if `is_last`. */
rtk_clip_place rtk_clip_place_after(const rtk_clip_play *play, double seconds, bool is_last);

/* Adds the travel of the track's clips to its target's position and rotation. */
rtk_status rtk_add_root_motion(rtk_compiler *compiler, const rtk_section_def *sections);

#endif
