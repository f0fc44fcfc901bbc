/* A clip's keys matched to one model's joints, and building local poses from such matches.
 *
 * A pose is `skeleton.layout.size` floats that the caller owns. Nothing here but creating a binding
 * allocates, and all of it is safe on any thread. The whole path is:
 *
 *     rtk_pose_build(skeleton, kernels, inputs, count, pose, scratch);
 *     kernels->mix(...) or kernels->add(...) for each further layer;
 *     rtk_skeleton_to_model(skeleton, kernels, pose, matrices); */
#ifndef RTK_ANIMATION_SAMPLING_BINDING_H
#define RTK_ANIMATION_SAMPLING_BINDING_H

#include "animation/clip/clip.h"
#include "animation/model/model.h"
#include "base/prefetch.h"

/* Immutable. It keeps its model and its keys alive. Those are the clip's own, unless the clip is
 * humanoid or mirrored: then they are made for this model, and play as any others do. */
typedef struct rtk_binding {
    const rtk_model *model;
    const rtk_clip_keys *keys;
    const rtk_clip *fitted; /* The clip, kept, if the keys are not its own. */
    const float *base;      /* The rest pose, with the constant tracks written in. */
    const int32_t *joints; /* For each of its keys' nodes; RTK_NO_INDEX where the model lacks it. */
    uint32_t unmatched_count;
    /* Offsets in a pose: the spare place for a track with nothing to drive. */
    const uint32_t *rotation_places, *vector_places, *loose_places;
    const uint32_t *quantized_rotation_places, *quantized_vector_places;
    /* The clip has no track for these rotations, positions and scales. */
    const uint32_t *undriven_places;
    uint32_t undriven_count;
    struct rtk_root_path *root_path;     /* If the clip has root motion. */
    struct rtk_body_motion *body_motion; /* If it is humanoid. */
} rtk_binding;

/* Refuses a clip that moves nodes, but none that the model has. */
rtk_status rtk_binding_create(const rtk_allocator *allocator, const rtk_model *model,
                              const rtk_clip *clip, rtk_binding **out, rtk_error *error);
/* To end a message about nodes that do not match. Empty unless both are of humanoids. */
const char *rtk_retargeting_hint(const rtk_clip *clip, const rtk_model *model);
/* Derived clips that share their keys can mostly share a binding too. Either may be NULL. */
bool rtk_binding_plays(const rtk_binding *binding, const rtk_clip *clip);
/* Takes NULL too. */
void rtk_binding_destroy(const rtk_allocator *allocator, rtk_binding *binding);
/* Writes the whole pose. The time is in the clip's seconds, and does not loop. */
void rtk_binding_sample(const rtk_binding *binding, const rtk_pose_kernels *kernels, double time,
                        float *pose);

/* The same for a layer: what the clip does not drive is as in `beneath`, or at rest with NULL. */
void rtk_binding_sample_over(const rtk_binding *binding, const rtk_pose_kernels *kernels,
                             double time, const float *beneath, float *pose);

typedef struct rtk_pose_input {
    const rtk_binding *binding; /* NULL for the rest pose. */
    double time;
    float weight; /* A share of the sum; 0 costs nothing. */
    bool plants_feet;
} rtk_pose_input;

/* Samples and blends; with no weight at all, it gives the rest pose. `scratch` is a second pose.
 *
 * Rotations blend by one slerp after another, so it first sorts the inputs, in place, by their
 * clips: neither the order of the list nor the merging of equal entries can then cause a pop. */
void rtk_pose_build(const rtk_skeleton *skeleton, const rtk_pose_kernels *kernels,
                    rtk_pose_input *inputs, uint32_t count, float *pose, float *scratch);

enum { RTK_SAMPLER_SLOTS = 8 };

typedef struct rtk_sampler_slot {
    const rtk_binding *binding; /* Clear it once that may have been destroyed. */
    float *pose;
    bool shows_beneath; /* What the clip does not drive is as some lower layer had it. */
} rtk_sampler_slot;

/* Poses that remember which binding they last held. Most of a clip stands still, so sampling it
 * again there writes only the tracks that move. It is for one thread. */
typedef struct rtk_sampler {
    float *poses; /* RTK_SAMPLER_SLOTS of them, `stride` floats apart. */
    size_t stride;
    rtk_sampler_slot slots[RTK_SAMPLER_SLOTS];
    uint32_t next;
    const float *next_local; /* The next pose's memory is fetched during a blend. It may be NULL. */
} rtk_sampler;

/* The same bits as rtk_pose_build, and quicker for many poses of a few clips. `beneath` is as for
 * rtk_binding_sample_over. A blend of several inputs is made in `room`. Otherwise the result lies
 * elsewhere, and lasts until the next call. */
const float *rtk_sampler_blend(rtk_sampler *sampler, const rtk_skeleton *skeleton,
                               const rtk_pose_kernels *kernels, rtk_pose_input *inputs,
                               uint32_t count, const float *beneath, float *room);

#endif
