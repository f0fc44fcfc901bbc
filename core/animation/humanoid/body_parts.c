#include "animation/humanoid/body_parts.h"

#include "animation/humanoid/detached.h"
#include "base/error.h"
#include "base/suggest.h"

#define BONE(bone) (UINT64_C(1) << (bone))
#define RIGHT(bones) ((bones) << (RTK_RIGHT_EYE - RTK_EYE))
#define BOTH(bones) ((bones) | RIGHT(bones))
#define FROM_TO(first, last) (BONE((last) + 1) - BONE(first))
#define FINGERS FROM_TO(RTK_THUMB, RTK_RIGHT_EYE - 1)
#define ARM (FROM_TO(RTK_SHOULDER, RTK_HAND) | FINGERS)
#define LEG FROM_TO(RTK_UPPER_LEG, RTK_TOES)
#define LOWER_BODY (BONE(RTK_HIPS) | BOTH(LEG))

static const struct {
    const char *name;
    uint64_t bones;
} parts[] = {
    {"body", FROM_TO(RTK_HIPS, RTK_UPPER_CHEST)},
    {"upper_body", FROM_TO(RTK_HIPS, RTK_BONE_COUNT - 1) & ~LOWER_BODY},
    {"lower_body", LOWER_BODY},
    {"arms", BOTH(ARM)},
    {"left_arm", ARM},
    {"right_arm", RIGHT(ARM)},
    {"legs", BOTH(LEG)},
    {"left_leg", LEG},
    {"right_leg", RIGHT(LEG)},
    {"fingers", BOTH(FINGERS)},
    {"left_fingers", FINGERS},
    {"right_fingers", RIGHT(FINGERS)},
};

/* A bone stands for all below it, as a node does. */
static uint64_t bones_of(const char *name) {
    for (size_t i = 0; i < RTK_COUNT(parts); i++) {
        if (strcmp(parts[i].name, name) == 0)
            return parts[i].bones;
    }
    rtk_bone top = rtk_index_of(rtk_bone_names, name);
    if (top == RTK_NO_BONE)
        return 0;
    uint64_t bones = BONE(top);
    for (rtk_bone bone = top + 1; bone < RTK_BONE_COUNT; bone++)
        bones |= bones & BONE(rtk_bone_parent(bone)) ? BONE(bone) : 0;
    return bones;
}

bool rtk_is_body_part(const rtk_model *model, const char *name) {
    return model->avatar && bones_of(name) && rtk_model_find_node(model, name, 0) == RTK_NO_INDEX;
}

void rtk_weigh_body_part(const rtk_avatar *avatar, const char *name, float weight, float *weights) {
    uint64_t bones = bones_of(name);
    for (uint32_t i = 0; i < avatar->bone_count; i++) {
        rtk_bone bone = avatar->order[i];
        rtk_bone above = rtk_detached_tip(avatar, bone) ? RTK_NO_BONE : avatar->above[bone];
        bool inside = bones & BONE(bone), under = above != RTK_NO_BONE && bones & BONE(above);
        float *own = &weights[4 * (size_t)avatar->joints[bone]];
        if (inside && !under)
            *own = weight;
        else if (under && !inside && *own < 0)
            *own = 0;
    }
}
