/* The standard body: it stands in a T with its palms down, faces +Z and has its left at +X. */
#ifndef RTK_ANIMATION_SKELETON_BONES_H
#define RTK_ANIMATION_SKELETON_BONES_H

#include <retake/humanoid.h>

enum { RTK_FINGERS = 5, RTK_FINGER_BONES = 3 };

/* Parents first. A bone with a side is the left one; see rtk_sided. */
typedef enum rtk_bone {
    RTK_NO_BONE = -1,
    RTK_HIPS,
    RTK_SPINE,
    RTK_CHEST,
    RTK_UPPER_CHEST,
    RTK_NECK,
    RTK_HEAD,
    RTK_JAW,
    RTK_EYE,
    RTK_UPPER_LEG,
    RTK_LOWER_LEG,
    RTK_FOOT,
    RTK_TOES,
    RTK_SHOULDER,
    RTK_UPPER_ARM,
    RTK_LOWER_ARM,
    RTK_HAND,
    RTK_THUMB, /* Then its other two bones, and the index, middle, ring and little fingers. */
    RTK_RIGHT_EYE = RTK_THUMB + RTK_FINGERS * RTK_FINGER_BONES,
} rtk_bone;

typedef enum rtk_side { RTK_LEFT, RTK_RIGHT, RTK_NO_SIDE } rtk_side;

static inline rtk_bone rtk_sided(rtk_bone left, rtk_side side) {
    return left + (left >= RTK_EYE && side == RTK_RIGHT ? RTK_RIGHT_EYE - RTK_EYE : 0);
}

static inline rtk_side rtk_bone_side(rtk_bone bone) {
    return bone < RTK_EYE ? RTK_NO_SIDE : bone < RTK_RIGHT_EYE ? RTK_LEFT : RTK_RIGHT;
}

static inline rtk_bone rtk_bone_on_left(rtk_bone bone) {
    return bone < RTK_RIGHT_EYE ? bone : bone - (RTK_RIGHT_EYE - RTK_EYE);
}

static inline rtk_bone rtk_bone_opposite(rtk_bone bone) {
    return rtk_sided(rtk_bone_on_left(bone), bone < RTK_RIGHT_EYE ? RTK_RIGHT : RTK_LEFT);
}

static inline rtk_bone rtk_finger_bone(rtk_side side, int finger, int place) {
    return rtk_sided(RTK_THUMB + finger * RTK_FINGER_BONES + place, side);
}

/* Calls a macro with the name of each, in order. */
/* clang-format off */
#define RTK_BONES_OF_FINGER(each, name) each(name "_proximal") each(name "_intermediate") each(name "_distal")
#define RTK_BONES_OF_SIDE(each, side) \
    each(side "eye") each(side "upper_leg") each(side "lower_leg") each(side "foot") \
    each(side "toes") each(side "shoulder") each(side "upper_arm") each(side "lower_arm") \
    each(side "hand") RTK_BONES_OF_FINGER(each, side "thumb") \
    RTK_BONES_OF_FINGER(each, side "index") RTK_BONES_OF_FINGER(each, side "middle") \
    RTK_BONES_OF_FINGER(each, side "ring") RTK_BONES_OF_FINGER(each, side "little")
#define RTK_BONES_BUT_HIPS(each) \
    each("spine") each("chest") each("upper_chest") each("neck") each("head") each("jaw") \
    RTK_BONES_OF_SIDE(each, "left_") RTK_BONES_OF_SIDE(each, "right_")
/* clang-format on */

/* Ending in NULL. */
extern const char *const rtk_bone_names[];
/* It gives RTK_NO_BONE for any other name. */
rtk_bone rtk_bone_named(const char *name);

rtk_bone rtk_bone_parent(rtk_bone bone);
bool rtk_bone_is_required(rtk_bone bone);
/* Whether it is an upper or lower arm or leg. The next bone is then at its far end. */
bool rtk_bone_is_limb(rtk_bone bone);
static inline bool rtk_bone_ends_limb(rtk_bone bone) {
    return rtk_bone_on_left(bone) == RTK_FOOT || rtk_bone_on_left(bone) == RTK_HAND;
}

/* The way it points in the standard body, and the axis about which it bends. */
rtk_vec3 rtk_bone_direction(rtk_bone bone);
rtk_vec3 rtk_bone_hinge(rtk_bone bone);
/* Fails with the nearest name. */
rtk_status rtk_bone_find(const char *name, rtk_bone *out, rtk_error *error);

#endif
