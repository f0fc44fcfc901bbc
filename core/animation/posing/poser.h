/* What one thread needs to build poses. */
#ifndef RTK_ANIMATION_POSER_H
#define RTK_ANIMATION_POSER_H

#include "animation/machine/samples.h"
#include "animation/posing/detail.h"
#include "animation/sampling/binding.h"

/* Laying a layer may use any scratch pose but the last. */
enum { RTK_SCRATCH_POSES = 7, RTK_SETTLING_POSE = RTK_SCRATCH_POSES - 1 };

typedef struct rtk_poser {
    /* In a parallel-for it may not allocate, bind or report. Work that needs to just fails, and is
     * done again on the world's own thread. */
    bool is_parallel;
    bool attaches_ends; /* The pose has a humanoid clip in it, and detached hands or feet. */
    rtk_weighing weighing;
    RTK_ARRAY(rtk_pose_input) inputs;
    RTK_ARRAY(rtk_sample) overlaid; /* The overlay's clips. */
    /* These three stand in for an animator's lists between two ticks. */
    RTK_ARRAY(rtk_layer) layers;
    RTK_ARRAY(rtk_parameter) parameters;
    RTK_ARRAY(rtk_still) frozen;
    RTK_ARRAY(float) room;
    float *scratch[RTK_SCRATCH_POSES];
    rtk_sampler sampler;
    const rtk_mat4 *next_matrices; /* These go with the sampler's `next_local`. */
    char apart[RTK_CACHE_LINE];    /* From the next thread's. */
} rtk_poser;

typedef struct rtk_posers {
    RTK_ARRAY(rtk_poser) of_workers;
    rtk_poser own;                         /* Of the world's own thread. */
    RTK_ARRAY(const rtk_object *) sources; /* Of the poses that are being updated. */
    RTK_ARRAY(rtk_pose_detail) details;    /* Of each of those, if the world has levels. */
} rtk_posers;

/* NULL, with the world's error set, when out of memory. */
rtk_posers *rtk_posers_of(rtk_world *world);

/* Makes room for poses of `size` floats. False when out of memory. */
bool rtk_poser_grow(rtk_poser *poser, size_t size);

static inline bool rtk_poser_fit(rtk_poser *poser, size_t size) {
    return size <= poser->sampler.stride || rtk_poser_grow(poser, size);
}

/* Gives each worker all the room that the world's own thread has needed. */
bool rtk_posers_ready_workers(rtk_posers *posers, uint32_t count);
/* Once any binding may have been destroyed. */
rtk_status rtk_posers_forget_bindings(rtk_world *world);

#endif
