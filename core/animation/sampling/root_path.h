/* A clip's root motion on one model.
 *
 * It is found when the clip is bound, from the poses that the binding gives. So it is right under
 * any parents, on any body that the clip is retargeted to, and for mirrored or cut clips. Whatever
 * the path takes, sampling removes from the pose: baked or not, the joints end up in one place. */
#ifndef RTK_ANIMATION_SAMPLING_ROOT_PATH_H
#define RTK_ANIMATION_SAMPLING_ROOT_PATH_H

#include "animation/sampling/binding.h"
#include "animation/sampling/heading.h"
#include "base/maths.h"

#include <retake/character.h>

struct rtk_root_motion {
    rtk_asset asset;
    rtk_root_motion_def def;
};

/* A move, and then a turn about Y in degrees, which counts on past a full one. */
typedef struct rtk_travel {
    double x, y, z, yaw;
} rtk_travel;

/* `second` is in the frame that `first` ends in. */
rtk_travel rtk_travel_then(rtk_travel first, rtk_travel second);
rtk_travel rtk_travel_inverse(rtk_travel travel);
/* A whole number of times, which may be negative. */
rtk_travel rtk_travel_repeated(rtk_travel lap, double times);
rtk_transform rtk_travel_transform(rtk_travel travel);

/* Turns its move, and keeps its yaw. */
static inline rtk_travel rtk_travel_turned(rtk_travel travel, rtk_heading by) {
    return (rtk_travel){by.cosine * travel.x + by.sine * travel.z, travel.y,
                        by.cosine * travel.z - by.sine * travel.x, travel.yaw};
}

/* A chord is a travel as it looks from halfway through its own turn. Travels that happen together
 * blend as the weighted sum of their chords, so arcs blend into an arc however long the step is. */
static inline rtk_travel rtk_chord_of(rtk_travel travel) {
    return rtk_travel_turned(travel, rtk_heading_of(-travel.yaw / 2));
}

static inline rtk_travel rtk_travel_of_chord(rtk_travel chord) {
    return rtk_travel_turned(chord, rtk_heading_of(chord.yaw / 2));
}

static inline rtk_travel rtk_chord_add(rtk_travel sum, rtk_travel chord, double weight) {
    return (rtk_travel){sum.x + chord.x * weight, sum.y + chord.y * weight,
                        sum.z + chord.z * weight, sum.yaw + chord.yaw * weight};
}

/* The space of the parent of the joint that travels. The fourth float of a vector is padding. */
typedef struct rtk_root_space {
    float to_model[3][4], from_model[3][4], origin[4];
    float about_up[4][4]; /* This multiplies a rotation by a half turn about the model's Y. */
} rtk_root_space;

typedef struct rtk_root_step {
    rtk_travel place;     /* The entity is here, in the model's space. */
    rtk_heading half_yaw; /* Headings near this step are found from it, with no trigonometry. */
} rtk_root_step;

typedef struct rtk_root_path {
    const rtk_root_motion *settings;
    int32_t joint; /* This joint gives up the travel. */
    bool parent_moves;
    bool runs_in_place;   /* The path then has travel that was never in the pose. */
    rtk_travel velocity;  /* This is that travel for each second. */
    rtk_root_space space; /* It is that of the binding's base pose. */
    double duration, steps_a_second;
    uint32_t step_count;
    rtk_root_step steps[]; /* They are at even times from 0 to the end, which has one more. */
} rtk_root_path;

/* Gives a new binding its path, if the clip has root motion. */
rtk_status rtk_bind_root_path(const rtk_allocator *allocator, const rtk_clip *clip,
                              rtk_binding *binding, rtk_error *error);
void rtk_root_path_destroy(const rtk_allocator *allocator, rtk_root_path *path);

/* The time is clamped. */
rtk_travel rtk_root_place(const rtk_root_path *path, double time);
/* From one time to another, over whole laps of the part of the clip from `start` to `stop`. */
rtk_travel rtk_root_travel(const rtk_root_path *path, double from, double to, double laps,
                           double start, double stop);
/* Between two times that are neither wrapped nor clamped. Zero with no path. */
rtk_travel rtk_clip_travel(const rtk_root_path *path, bool loops, double from, double to);
/* Gives the chord of that travel. */
rtk_travel rtk_clip_chord(const rtk_root_path *path, bool loops, double from, double to);

rtk_root_space rtk_root_space_in(const rtk_skeleton *skeleton, const float *pose, int32_t joint);

/* The travel that a pose has in it at some time. */
typedef struct rtk_pose_travel {
    float x, y, z;
    float half_cosine, half_sine; /* They are of half its yaw. */
    float back_cosine, back_sine; /* These undo all of it. */
} rtk_pose_travel;

/* Its steps wait for each other. Call it before sampling, so that the two overlap. */
void rtk_find_pose_travel(const rtk_root_path *path, double time, rtk_pose_travel *out);
/* Takes that travel out of a pose that was just sampled. `is_on_base` says that what the clip does
 * not move is as in the binding's base pose. */
void rtk_remove_travel(const rtk_binding *binding, const rtk_pose_travel *travel, bool is_on_base,
                       float *pose);

#endif
