#include "animation/matching/features.h"

#include "animation/humanoid/avatar.h"
#include "animation/humanoid/part.h"
#include "animation/sampling/root_path.h"
#include "base/error.h"

/* ---- The figure ---- */

static int32_t common_ancestor(const rtk_skeleton *skeleton, int32_t first, int32_t second) {
    int32_t joint = first;
    while (rtk_joint_parent(skeleton, joint) != RTK_NO_INDEX &&
           !rtk_joint_is_under(skeleton, second, joint))
        joint = rtk_joint_parent(skeleton, joint);
    return joint;
}

static rtk_status find_feet(const rtk_model *model, const char *const names[2], int32_t feet[2],
                            rtk_error *error) {
    static const char *const usual[] = {"left_foot", "right_foot"};
    if (!model->avatar && !(names[0] && names[1]))
        return rtk_fail(error, RTK_INVALID,
                        "feet: model '%s' is no humanoid, so name two of its nodes as the feet",
                        model->asset.name);
    for (int side = 0; side < 2; side++)
        RTK_TRY_AT(
            rtk_find_joint(model, names[side] ? names[side] : usual[side], &feet[side], error),
            error, "feet: ");
    return RTK_OK;
}

rtk_status rtk_find_figure(const rtk_model *model, const char *const feet[2],
                           rtk_matched_figure *out, rtk_error *error) {
    const rtk_skeleton *skeleton = &model->skeleton;
    const rtk_avatar *avatar = model->avatar;
    *out = (rtk_matched_figure){model};
    RTK_TRY(find_feet(model, feet, out->feet, error));
    if (avatar) {
        out->hips = avatar->joints[RTK_HIPS];
        out->hands[0] = avatar->joints[rtk_sided(RTK_HAND, RTK_LEFT)];
        out->hands[1] = avatar->joints[rtk_sided(RTK_HAND, RTK_RIGHT)];
        out->size = avatar->leg_length;
        out->bearing = (float)rtk_bearing_of(rtk_on_ground(rtk_quat_rotate(avatar->facing, RTK_Z)));
        return RTK_OK;
    }
    out->hips = out->hands[0] = out->hands[1] =
        common_ancestor(skeleton, out->feet[0], out->feet[1]);
    out->size = rtk_vec3_distance(rtk_place_part(model, skeleton->rest, out->hips).position,
                                  rtk_place_part(model, skeleton->rest, out->feet[0]).position);
    if (!(out->size > 1e-6F))
        return rtk_fail(error, RTK_INVALID, "feet: '%s' is not at the end of a leg",
                        rtk_joint_name(model, out->feet[0]));
    return RTK_OK;
}

/* ---- Measuring ---- */

typedef struct snapshot {
    rtk_vec3 root, hips, feet[2];
} snapshot;

/* Gives the places at one time, as seen from where the root is at another. */
static snapshot seen_from(const rtk_matched_figure *figure, const rtk_binding *binding,
                          double origin, double time, float *pose) {
    rtk_transform root =
        rtk_travel_transform(rtk_clip_travel(binding->root_path, false, origin, time));
    rtk_binding_sample(binding, rtk_fastest_kernels(), time, pose);
    snapshot seen = {root.position, rtk_place_part(figure->model, pose, figure->hips).position};
    for (int side = 0; side < 2; side++)
        seen.feet[side] = rtk_transform_point(
            &root, rtk_place_part(figure->model, pose, figure->feet[side]).position);
    return seen;
}

rtk_features rtk_pose_features(const rtk_matched_figure *figure, const rtk_binding *binding,
                               double duration, double time, float *pose) {
    const double reach = 1.0 / 60;
    double from = rtk_max(time - reach, 0), to = rtk_min(time + reach, duration);
    snapshot before = seen_from(figure, binding, time, from, pose);
    snapshot after = seen_from(figure, binding, time, to, pose);
    float rate = to > from ? (float)(1 / (to - from)) : 0;
    rtk_features features = {.all = {0}};
    for (int side = 0; side < 2; side++) {
        features.feet[side] =
            rtk_vec3_lerp(before.feet[side], after.feet[side], (float)(time - from) * rate);
        features.foot_velocities[side] =
            rtk_vec3_scale(rtk_vec3_sub(after.feet[side], before.feet[side]), rate);
    }
    features.velocity = rtk_vec3_scale(rtk_vec3_sub(after.root, before.root), rate);
    features.velocity.y += (after.hips.y - before.hips.y) * rate;
    return features;
}

/* ---- Weighing ---- */

typedef struct term {
    size_t member, first; /* They are offsets in rtk_motion_terms and in rtk_features. */
    float unit;           /* A difference of this much costs 1. */
    bool is_length;       /* Its unit is then in leg lengths, so that any model weighs the same. */
} term;

/* The units are fixed, and not the spread of the clips. So a weight or a cost keeps its meaning
 * when clips are added. */
static const term terms[] = {
    {offsetof(rtk_motion_terms, foot_position), offsetof(rtk_features, feet), 0.25F, true},
    {offsetof(rtk_motion_terms, foot_velocity), offsetof(rtk_features, foot_velocities), 1.5F,
     true},
    {offsetof(rtk_motion_terms, body_velocity), offsetof(rtk_features, velocity), 1, true},
    {offsetof(rtk_motion_terms, path), offsetof(rtk_features, path), 0.4F, true},
    {offsetof(rtk_motion_terms, facing), offsetof(rtk_features, turns), 0.5F, false},
    {offsetof(rtk_motion_terms, penalty), offsetof(rtk_features, penalty), 1, false},
};

static const term *term_of(size_t dimension) {
    const term *found = &terms[RTK_COUNT(terms) - 1];
    while (found->first > dimension * sizeof(float))
        found--;
    return found;
}

rtk_features rtk_feature_scales(const rtk_matched_figure *figure, const rtk_motion_terms *weights) {
    rtk_features scales;
    for (size_t i = 0; i < RTK_DIMENSIONS; i++) {
        const term *own = term_of(i);
        float weight = *(const float *)((const char *)weights + own->member);
        scales.all[i] = sqrtf(weight) / (own->is_length ? own->unit * figure->size : own->unit);
    }
    return scales;
}

rtk_features rtk_features_scaled(const rtk_features *features, const rtk_features *scales) {
    rtk_features scaled;
    for (size_t i = 0; i < RTK_DIMENSIONS; i++)
        scaled.all[i] = features->all[i] * scales->all[i];
    return scaled;
}

void rtk_features_add(rtk_features *sum, const rtk_features *features, double weight) {
    for (size_t i = 0; i < RTK_DIMENSIONS; i++)
        sum->all[i] += features->all[i] * (float)weight;
}

rtk_motion_terms rtk_cost_terms(const rtk_features *a, const rtk_features *b) {
    rtk_motion_terms costs = {0};
    for (size_t i = 0; i < RTK_DIMENSIONS; i++) {
        float gap = a->all[i] - b->all[i];
        *(float *)((char *)&costs + term_of(i)->member) += gap * gap;
    }
    return costs;
}
