/* Hands and feet that hang from the root as IK controls do, and not from their limbs. The hierarchy
 * does not move them with their limbs, so whatever moves a limb does it with these functions. */
#ifndef RTK_HUMANOID_DETACHED_H
#define RTK_HUMANOID_DETACHED_H

#include "animation/humanoid/avatar.h"

/* Takes NULL too. */
static inline bool rtk_has_detached_ends(const rtk_avatar *avatar) {
    return avatar && avatar->detached_count;
}

/* The end of the limb in the space of its lower bone, or NULL unless the bone is detached. */
static inline const rtk_vec3 *rtk_detached_tip(const rtk_avatar *avatar, rtk_bone bone) {
    for (uint32_t i = 0; i < avatar->detached_count; i++) {
        if (avatar->detached[i].bone == bone)
            return &avatar->detached[i].tip;
    }
    return NULL;
}

/* Moves each one to the end of its limb, and leaves its rotation. */
void rtk_attach_ends(const rtk_avatar *avatar, float *pose);

/* Where a joint was before another one moved. */
typedef struct rtk_joint_hold {
    int32_t joint, carrier;
    rtk_transform local, relative; /* In the spaces of its parent and of its carrier. */
} rtk_joint_hold;

rtk_joint_hold rtk_hold_joint(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                              int32_t carrier);
/* Moves the joint as if it were its carrier's child, unless it was posed since it was held. */
void rtk_carry_joint(const rtk_skeleton *skeleton, float *pose, const rtk_joint_hold *hold);

/* The same two for all detached hands and feet. `holds` has room for RTK_LIMB_COUNT. */
void rtk_hold_ends(const rtk_avatar *avatar, const float *pose, rtk_joint_hold *holds);
void rtk_carry_ends(const rtk_avatar *avatar, float *pose, const rtk_joint_hold *holds);

#endif
