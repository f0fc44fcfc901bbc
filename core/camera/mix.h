/* The camera that lies between two others. */
#ifndef RTK_CAMERA_MIX_H
#define RTK_CAMERA_MIX_H

#include "camera/view.h"

/* The way that a blend has set out. The shortest way between two moving cameras can change sides
 * from one frame to the next, so a blend keeps to the side that it took. It starts as zeros. */
typedef struct rtk_mix_path {
    rtk_vec3 turn; /* From one rotation to the other, or what is left of that after `heading`. */
    float heading; /* Radians about up, between the two views. */
    float bearing; /* The same between the two places around the subject. */
    uint8_t hint;  /* An rtk_blend_hint. */
    bool is_chosen;
    bool tracks_subject;
    uint8_t subjects; /* Bit 0 says that the first camera had a subject, and bit 1 the second. */
} rtk_mix_path;

extern const rtk_struct rtk_mix_path_table;

/* `weight` is b's. */
rtk_camera rtk_mix_cameras(const rtk_camera *a, const rtk_camera *b, float weight, rtk_vec3 up,
                           rtk_mix_path *path);

#endif
