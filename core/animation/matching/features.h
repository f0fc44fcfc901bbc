/* What a search compares. All of it is in model space, as the character stands on that frame. */
#ifndef RTK_ANIMATION_MATCHING_FEATURES_H
#define RTK_ANIMATION_MATCHING_FEATURES_H

#include "animation/kernels/distances.h"
#include "animation/matching/ground.h"
#include "animation/sampling/binding.h"

#include <retake/motion_matching.h>

enum { RTK_FUTURE_POINTS = RTK_PATH_POINTS - 1 };

static inline double rtk_future_seconds(int point) {
    return (point + 1.0) / RTK_FUTURE_POINTS;
}

typedef union rtk_features {
    struct {
        rtk_vec3 feet[2];
        rtk_vec3 foot_velocities[2]; /* They are over the ground, so a planted foot has none. */
        rtk_vec3 velocity;           /* It is the root's along the ground, and the hips' upwards. */
        rtk_vec2 path[RTK_FUTURE_POINTS];
        rtk_vec2 turns[RTK_FUTURE_POINTS]; /* Each is the direction that +Z will have turned to. */
        float penalty; /* It is the square root of a cost, and a query has 0 here. */
    };
    float all[RTK_DIMENSIONS];
} rtk_features;

_Static_assert(offsetof(rtk_features, penalty) == (RTK_DIMENSIONS - 1) * sizeof(float),
               "the features fill a point of the search");

/* Gives the velocity at the end of the path, as the character then faces. */
static inline rtk_vec2 rtk_final_velocity(const rtk_features *features) {
    const rtk_vec2 *last = &features->path[RTK_FUTURE_POINTS - 1];
    rtk_vec2 leg =
        rtk_ground_scale(rtk_ground_add_scaled(last[0], last[-1], -1), RTK_FUTURE_POINTS);
    rtk_vec2 ahead = features->turns[RTK_FUTURE_POINTS - 1];
    return (rtk_vec2){ahead.y * leg.x - ahead.x * leg.y, ahead.x * leg.x + ahead.y * leg.y};
}

/* This is what the features are measured on. */
typedef struct rtk_matched_figure {
    const rtk_model *model;
    int32_t hips, feet[2], hands[2]; /* They are joints. With no hands, the hips stand in. */
    float size;                      /* It is the length of a leg, in the model's units. */
    float bearing;                   /* The model faces this way; see ground.h. */
} rtk_matched_figure;

/* `feet` are as in rtk_motion_database_def. */
rtk_status rtk_find_figure(const rtk_model *model, const char *const feet[2],
                           rtk_matched_figure *out, rtk_error *error);

/* Fills in the feet and the velocities, and zeroes the rest. `pose` is room for a local pose. */
rtk_features rtk_pose_features(const rtk_matched_figure *figure, const rtk_binding *binding,
                               double duration, double time, float *pose);

/* Gives what each feature is multiplied by, so that a squared distance is a cost. */
rtk_features rtk_feature_scales(const rtk_matched_figure *figure, const rtk_motion_terms *weights);
rtk_features rtk_features_scaled(const rtk_features *features, const rtk_features *scales);
void rtk_features_add(rtk_features *sum, const rtk_features *features, double weight);

/* Splits the squared distance between two scaled sets of features into its terms. */
rtk_motion_terms rtk_cost_terms(const rtk_features *a, const rtk_features *b);

#endif
