/* A model: its definition as given, and the skeleton made from it. */
#ifndef RTK_ANIMATION_MODEL_MODEL_H
#define RTK_ANIMATION_MODEL_MODEL_H

#include "animation/model/joint_sizes.h"
#include "animation/skeleton/skeleton.h"
#include "base/asset.h"

struct rtk_model {
    rtk_asset asset;
    rtk_model_def contents;
    rtk_skeleton skeleton;
    const rtk_node_bounds *bounds;   /* There is one for each node. */
    const float *joint_sizes;        /* See rtk_measure_joints. */
    const struct rtk_avatar *avatar; /* NULL unless it is a humanoid. */
    bool shares;                     /* Its contents and skeleton are another model's. */
};

extern const rtk_asset_kind rtk_model_kind;

/* Finds the first node of a name, or fails with the nearest name. */
rtk_status rtk_model_need_node(const rtk_model *model, const char *name, int32_t *node,
                               rtk_error *error);

/* From a checked definition, with no avatar. rtk_model_create goes on to look for one. */
rtk_status rtk_model_build(const rtk_allocator *allocator, const rtk_model_def *def,
                           rtk_model **out, rtk_error *error);
/* A model of the nodes alone, with no avatar. */
rtk_status rtk_model_create_rig(const rtk_allocator *allocator, const rtk_model *source,
                                rtk_model **out, rtk_error *error);
/* A twin that keeps `source`, for its maker to change a little. NULL when out of memory. */
rtk_model *rtk_model_share(const rtk_allocator *allocator, const rtk_model *source);

/* For the builder. Checks all but cycles of parents, which building the skeleton finds. */
rtk_status rtk_model_check(const rtk_allocator *allocator, const rtk_model_def *def,
                           rtk_error *error);

#endif
