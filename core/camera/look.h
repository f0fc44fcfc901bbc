/* A direction of view that input turns: what the orbit and the pan-tilt aim share. */
#ifndef RTK_CAMERA_LOOK_H
#define RTK_CAMERA_LOOK_H

#include "camera/component.h"
#include "camera/damping.h"

extern const rtk_struct rtk_recenter_table;
extern const rtk_struct rtk_ring_table;

/* clang-format off */
#define RTK_LOOK_FIELDS(def_type) \
    RTK_INNER_FIELD(RTK_FIELD_FLOAT, def_type, look, yaw, \
        "The direction of view: 0 is along +Z, and 90 along +X."), \
    RTK_INNER_FIELD(RTK_FIELD_FLOAT, def_type, look, pitch, "Negative looks down."), \
    RTK_INNER_FIELD(RTK_FIELD_VEC2, def_type, look, yaw_range, \
        "The least and greatest yaw. A whole turn is no limit.", .initial = {-180, 180}), \
    RTK_INNER_FIELD(RTK_FIELD_VEC2, def_type, look, pitch_range, "The least and greatest pitch.", \
        .initial = {-90, 90}, RTK_RANGE(-90, 90)), \
    RTK_INNER_FIELD(RTK_FIELD_BOOL, def_type, look, turns_with_target, \
        "Whether yaw is measured from the follow target's heading."), \
    RTK_INNER_FIELD(RTK_FIELD_TEXT, def_type, look, input, \
        "The action that turns it: +x to the right, +y or +z up."), \
    RTK_INNER_FIELD(RTK_FIELD_VEC2, def_type, look, sensitivity, \
        "Degrees for each unit of the action's delta, across and up. Negative inverts.", \
        .initial = {1, 1}, .flags = RTK_UNIFORM), \
    RTK_INNER_FIELD(RTK_FIELD_VEC2, def_type, look, turn_rate, \
        "Degrees a second with the action's axis held at 1, as by a stick.", \
        .initial = {180, 120}, .flags = RTK_UNIFORM), \
    RTK_INNER_FIELD(RTK_FIELD_STRUCT, def_type, look, recenter, \
        "How it returns when left alone. Also `true`, or the seconds to wait.", \
        .nested = &rtk_recenter_table)
/* clang-format on */

typedef struct rtk_look_memory {
    rtk_vec2 home;    /* The angles it began with. */
    rtk_vec2 left_at; /* Any others are a script's doing, which counts as input. */
    rtk_number_damper yaw, pitch;
    float idle;
    uint32_t has_home;
} rtk_look_memory;

extern const rtk_struct rtk_look_memory_table;

rtk_status rtk_check_look(const rtk_look *look, rtk_error *error);
/* The yaw of the follow target; 0 with none. */
float rtk_target_heading(const rtk_camera_step *step);
/* Takes on a direction of view in the world. */
void rtk_look_along(rtk_look *look, rtk_quat rotation, const rtk_camera_step *step);
/* Applies input, recentring and limits, and gives the damped yaw and pitch in the world. It
 * recentres behind the target if `behind`, and otherwise to where it began. */
rtk_vec2 rtk_look_update(rtk_look *look, rtk_look_memory *memory, bool behind, float damping,
                         const rtk_camera_step *step);

#endif
