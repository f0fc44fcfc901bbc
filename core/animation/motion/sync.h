/* Sync markers: named moments of a loop, such as its footfalls, at which unlike clips must meet. */
#ifndef RTK_ANIMATION_MOTION_SYNC_H
#define RTK_ANIMATION_MOTION_SYNC_H

#include "animation/clip/clip.h"

#include <retake/character.h>

typedef struct rtk_markers {
    uint32_t count;
    double places[RTK_MAX_MARKERS]; /* These are in cycles of the clip, rising from 0 to under 1. */
    const char *names[RTK_MAX_MARKERS];
} rtk_markers;

/* Gives the clip's own markers, or else the gait's footfalls, or else its events. A clip that does
 * not loop has none. The gait may be NULL. */
void rtk_find_markers(const rtk_clip *clip, const rtk_gait *gait, rtk_markers *out);

/* The fewest markers after which their names repeat: 2 for left, right, left, right. */
uint32_t rtk_markers_period(const rtk_markers *markers);

/* How a clip keeps to the phase of a synced tree. A cycle of the tree has `steps` markers at even
 * intervals, the first at 0. A cycle of the clip may last several of the tree's. */
typedef struct rtk_sync_track {
    uint32_t steps, count;
    const double *places; /* There are `count` + 1. They rise from the first step's by 1 in all. */
} rtk_sync_track;

/* These two convert between the tree's cycles and the clip's. Neither wraps. */
double rtk_sync_position(const rtk_sync_track *track, double phase);
double rtk_sync_phase(const rtk_sync_track *track, double position);

/* What lies between a phase and the next marker, forwards or backwards. */
typedef struct rtk_sync_step {
    double slope;       /* The clip's cycles in one of the tree's. */
    double cycles_left; /* These are the tree's. */
} rtk_sync_step;

rtk_sync_step rtk_sync_step_at(const rtk_sync_track *track, double phase, bool backwards);

/* Makes the track that meets the first `steps` names of `pattern` in turn. It is RTK_NOT_FOUND,
 * with no message, if the markers do not repeat those names. */
rtk_status rtk_sync_track_create(rtk_arena *arena, const rtk_markers *markers,
                                 const rtk_markers *pattern, uint32_t steps,
                                 const rtk_sync_track **out);

#endif
