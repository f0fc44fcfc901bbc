/* Turning a camera that solids have moved, so that it still shows what it should. */
#ifndef RTK_CAMERA_REFRAME_H
#define RTK_CAMERA_REFRAME_H

#include "camera/component.h"

typedef struct rtk_reframing {
    rtk_vec2 aside;   /* The camera looked this far from its anchor, in yaw and pitch. */
    uint32_t is_held; /* It does not look where it would like to, and returns there gradually. */
} rtk_reframing;

extern const rtk_struct rtk_reframing_table;

/* This is the yaw and pitch by which a camera looks away from a point. */
rtk_vec2 rtk_looks_aside(const rtk_camera *camera, rtk_vec3 point, const rtk_camera_step *step);
/* This makes it look away from the point by so much. It keeps its roll. */
void rtk_look_aside(rtk_camera *camera, rtk_vec3 point, rtk_vec2 aside,
                    const rtk_camera_step *step);
/* This moves a camera, and turns it so that the point keeps its place in the picture. */
void rtk_move_facing(rtk_camera *camera, rtk_vec3 position, rtk_vec3 point,
                     const rtk_camera_step *step);
/* This turns a camera no more than it takes to keep its anchor in the picture. */
void rtk_keep_in_frame(rtk_reframing *memory, rtk_camera *camera, const rtk_camera_step *step);
/* After the last of those calls, this lets the camera turn back gradually. */
void rtk_release_frame(rtk_reframing *memory, rtk_camera *camera, const rtk_camera_step *step);

#endif
