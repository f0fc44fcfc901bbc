/* Clips made from clips. Each keeps its source's options. */
#ifndef RETAKE_CLIP_EDITS_H
#define RETAKE_CLIP_EDITS_H

#include <retake/pose.h>

RTK_BEGIN_DECLS

/* The stretch from `start` to `stop`, with its events, moved to begin at 0. */
RTK_API rtk_status rtk_clip_cut(const rtk_allocator *allocator, const rtk_clip *source,
                                double start, double stop, rtk_clip **out, rtk_error *error);

/* What a change is measured from: a pose, or else a clip (by default the source) at a time. */
typedef struct rtk_additive_def {
    const rtk_pose *pose;
    const rtk_clip *clip;
    double time;
} rtk_additive_def;

RTK_API rtk_additive_def rtk_additive_default(void);
/* On an additive layer, the clip adds its change from that reference. */
RTK_API rtk_status rtk_clip_make_additive(const rtk_allocator *allocator, const rtk_clip *source,
                                          const rtk_additive_def *def, rtk_clip **out,
                                          rtk_error *error);

typedef struct rtk_reduce_def {
    const rtk_model *model; /* The error is measured on it, in its space and its units. */
    double tolerance;       /* No point near a node strays farther than this from its path. */
    /* Points count up to this far from their node. With 0 it is 0.03, or a fortieth of the longest
     * bone if that is more. All of a mesh that has no skin counts too. */
    double distance;
} rtk_reduce_def;

/* Stores the clip in as few bytes as the tolerance allows. A step is never smoothed. */
RTK_API rtk_status rtk_clip_reduce_with(const rtk_allocator *allocator, const rtk_clip *source,
                                        const rtk_reduce_def *def, rtk_clip **out,
                                        rtk_error *error);
/* This is the same, with the usual `distance`. */
RTK_API rtk_status rtk_clip_reduce(const rtk_allocator *allocator, const rtk_clip *source,
                                   const rtk_model *model, double tolerance, rtk_clip **out,
                                   rtk_error *error);

RTK_END_DECLS

#endif
