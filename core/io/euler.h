/* Rotations as three turns about the parent's axes, which is how FBX and BVH give them. */
#ifndef RTK_IO_EULER_H
#define RTK_IO_EULER_H

#include "base/maths.h"

/* The axis counts from 0 for x. */
static inline rtk_quat rtk_axis_turn(int axis, double degrees) {
    if (degrees == 0)
        return RTK_IDENTITY;
    float parts[3] = {0};
    parts[axis] = (float)rtk_sin(rtk_radians(degrees) / 2);
    return (rtk_quat){parts[0], parts[1], parts[2], (float)rtk_cos(rtk_radians(degrees) / 2)};
}

/* `axes` lists the three axes in the order in which they turn. */
rtk_quat rtk_euler_to_quat(rtk_vec3 degrees, const uint8_t axes[3]);
/* The middle turn comes out between -90 and 90 degrees. */
rtk_vec3 rtk_euler_from_quat(rtk_quat rotation, const uint8_t axes[3]);

#endif
