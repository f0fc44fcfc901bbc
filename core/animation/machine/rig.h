/* A world's bindings. Each clip or mask is bound to a model once, for all who play it there. */
#ifndef RTK_ANIMATION_MACHINE_RIG_H
#define RTK_ANIMATION_MACHINE_RIG_H

#include "animation/sampling/binding.h"
#include "animation/sampling/gait.h"
#include "animation/sampling/root_scale.h"
#include "animation/sampling/rotation_bounds.h"
#include "world/entity.h"

typedef struct rtk_bound {
    const void *asset;          /* Kept, so that its address cannot come to mean another. */
    _Atomic uint64_t last_used; /* An epoch of the world's resources. */
    rtk_binding *binding;
    rtk_rotation_bounds *rotations; /* They are found when the clip first fades. */
    rtk_gait *gait;                 /* It is found when it is first asked for. */
    rtk_root_path *side_path;       /* So is this. */
    bool is_feathered;              /* Some of the mask's weights lie between 0 and 1. */
    float mask[];
} rtk_bound;

/* One model, and all that is bound to it. */
typedef struct rtk_rig {
    const rtk_model *model;
    rtk_map bound;  /* From an asset's address. */
    rtk_pose *rest; /* For entities that nothing animates; made when first asked for. */
    rtk_rotation_bounds *rest_rotations;
    rtk_map opposed; /* From a pair of clips to whether a fade between them can flip a joint. */
} rtk_rig;

typedef struct rtk_rigs {
    rtk_map by_model; /* From the model's key. */
    rtk_map warned;   /* The tracks, windows, tags and controllers that have been checked. */
    uint64_t epoch;   /* Of the world's resources, when they were last collected. */
} rtk_rigs;

/* NULL unless the clip or mask is bound already. Safe on any thread. */
static inline rtk_bound *rtk_rig_find(const rtk_world *world, const rtk_rig *rig,
                                      const void *asset) {
    rtk_bound *found = rtk_map_get(&rig->bound, (uintptr_t)asset);
    uint64_t epoch = world->resources.epoch;
    if (found && atomic_load_explicit(&found->last_used, memory_order_relaxed) != epoch)
        atomic_store_explicit(&found->last_used, epoch, memory_order_relaxed);
    return found;
}

/* What these give is good until the animators' stage next starts. */
rtk_status rtk_rig_of(rtk_world *world, rtk_rigs *rigs, rtk_asset_key model, rtk_rig **out);
rtk_status rtk_rig_clip(rtk_world *world, rtk_rig *rig, const rtk_clip *clip,
                        const rtk_binding **out);
/* It gives NULL for a model that has no avatar. */
rtk_status rtk_rig_gait(rtk_world *world, rtk_rig *rig, const rtk_clip *clip, const rtk_gait **out);
/* It gives NULL for a clip that has no root motion. */
rtk_status rtk_rig_side_path(rtk_world *world, rtk_rig *rig, const rtk_clip *clip,
                             const rtk_root_path **out);
rtk_status rtk_rig_mask(rtk_world *world, rtk_rig *rig, const rtk_mask *mask, const float **out);

/* Bind ahead of need, so that a mistake is an error at the call that makes it. Each takes NULL. */
rtk_status rtk_check_clip(rtk_world *world, const rtk_entity_state *entity, const rtk_clip *clip);
rtk_status rtk_check_mask(rtk_world *world, const rtk_entity_state *entity, const rtk_mask *mask);

/* True the first time for a key, so that a warning comes once. Short of memory, it may repeat. */
bool rtk_is_news(rtk_world *world, rtk_rigs *rigs, uint64_t key);
/* Warns that a track has nothing to drive, unless that was already said of this model. */
void rtk_warn_of_track(rtk_world *world, const rtk_entity_state *entity, const rtk_clip *clip,
                       const char *sort, const char *name);

/* Lets go of what has long been unused, as the world does of its assets. True if it looked. */
bool rtk_rigs_collect(rtk_world *world, rtk_rigs *rigs);
void rtk_rigs_free(rtk_world *world, rtk_rigs *rigs);

#endif
