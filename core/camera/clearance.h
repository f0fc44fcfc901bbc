/* Keeping solids from between a camera and its subject. */
#ifndef RTK_CAMERA_CLEARANCE_H
#define RTK_CAMERA_CLEARANCE_H

#include "camera/component.h"

/* How far a sphere gets on its way from one point to another. The step's targets, with their
 * children and members, are not in the way. */
float rtk_clear_distance(const rtk_camera_step *step, rtk_vec3 from, rtk_vec3 to, float radius);

typedef struct rtk_clearance {
    float pull; /* Metres towards the subject. */
    float hold_left;
} rtk_clearance;

extern const rtk_struct rtk_clearance_table;

/* Draws `position` towards the subject: at once as far as it must, and back out with damping. */
rtk_vec3 rtk_keep_clear(const rtk_deocclude_def *def, rtk_clearance *memory, rtk_vec3 subject,
                        rtk_vec3 position, const rtk_camera_step *step);

#endif
