#include "animation/skeleton/bones.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/suggest.h"

#include <string.h>

#define BONE(name) name,
const char *const rtk_bone_names[] = {"hips", RTK_BONES_BUT_HIPS(BONE) NULL};
_Static_assert(RTK_COUNT(rtk_bone_names) == RTK_BONE_COUNT + 1, "every bone has a name");

rtk_bone rtk_bone_named(const char *name) {
#define LENGTH(name) sizeof(name) - 1,
    static const uint8_t lengths[] = {LENGTH("hips") RTK_BONES_BUT_HIPS(LENGTH)};
    size_t length = strlen(name);
    /* Goals name their bones on every tick, and few names have the same length. */
    for (const uint8_t *at = lengths; length <= UINT8_MAX; at++) {
        at = memchr(at, (int)length, (size_t)(lengths + RTK_BONE_COUNT - at));
        if (!at)
            break;
        if (memcmp(rtk_bone_names[at - lengths], name, length) == 0)
            return (rtk_bone)(at - lengths);
    }
    return RTK_NO_BONE;
}

#define DIAGONAL 0.70710678F

static const struct shape {
    rtk_bone parent;
    bool required;
    rtk_vec3 direction, hinge;
} shapes[] = {
    [RTK_HIPS] = {RTK_NO_BONE, true, {0, 1, 0}, {1, 0, 0}},
    [RTK_SPINE] = {RTK_HIPS, true, {0, 1, 0}, {1, 0, 0}},
    [RTK_CHEST] = {RTK_SPINE, false, {0, 1, 0}, {1, 0, 0}},
    [RTK_UPPER_CHEST] = {RTK_CHEST, false, {0, 1, 0}, {1, 0, 0}},
    [RTK_NECK] = {RTK_UPPER_CHEST, false, {0, 1, 0}, {1, 0, 0}},
    [RTK_HEAD] = {RTK_NECK, true, {0, 1, 0}, {1, 0, 0}},
    [RTK_JAW] = {RTK_HEAD, false, {0, 0, 1}, {1, 0, 0}},
    [RTK_EYE] = {RTK_HEAD, false, {0, 0, 1}, {1, 0, 0}},
    [RTK_UPPER_LEG] = {RTK_HIPS, true, {0, -1, 0}, {-1, 0, 0}},
    [RTK_LOWER_LEG] = {RTK_UPPER_LEG, true, {0, -1, 0}, {1, 0, 0}},
    [RTK_FOOT] = {RTK_LOWER_LEG, true, {0, -1, 0}, {-1, 0, 0}},
    [RTK_TOES] = {RTK_FOOT, false, {0, 0, 1}, {-1, 0, 0}},
    [RTK_SHOULDER] = {RTK_UPPER_CHEST, false, {1, 0, 0}, {0, -1, 0}},
    [RTK_UPPER_ARM] = {RTK_SHOULDER, true, {1, 0, 0}, {0, -1, 0}},
    [RTK_LOWER_ARM] = {RTK_UPPER_ARM, true, {1, 0, 0}, {0, -1, 0}},
    [RTK_HAND] = {RTK_LOWER_ARM, true, {1, 0, 0}, {0, 0, -1}},
};

static struct shape shape_of(rtk_bone bone) {
    rtk_bone left = rtk_bone_on_left(bone);
    if (left < RTK_THUMB)
        return shapes[left];
    struct shape finger = shapes[RTK_HAND];
    finger.parent = (left - RTK_THUMB) % RTK_FINGER_BONES ? left - 1 : RTK_HAND;
    finger.required = false;
    if (left < RTK_THUMB + RTK_FINGER_BONES) {
        finger.direction = (rtk_vec3){DIAGONAL, 0, DIAGONAL};
        finger.hinge = RTK_Y;
    }
    return finger;
}

const char *rtk_bone_name(uint32_t bone) {
    return bone < RTK_BONE_COUNT ? rtk_bone_names[bone] : NULL;
}

rtk_bone rtk_bone_parent(rtk_bone bone) {
    return rtk_sided(shape_of(bone).parent, rtk_bone_side(bone));
}

bool rtk_bone_is_required(rtk_bone bone) {
    return shape_of(bone).required;
}

bool rtk_bone_is_limb(rtk_bone bone) {
    rtk_bone left = rtk_bone_on_left(bone);
    return left == RTK_UPPER_LEG || left == RTK_LOWER_LEG || left == RTK_UPPER_ARM ||
           left == RTK_LOWER_ARM;
}

rtk_vec3 rtk_bone_direction(rtk_bone bone) {
    rtk_vec3 v = shape_of(bone).direction;
    return rtk_bone_side(bone) == RTK_RIGHT ? (rtk_vec3){-v.x, v.y, v.z} : v;
}

rtk_vec3 rtk_bone_hinge(rtk_bone bone) {
    rtk_vec3 v = shape_of(bone).hinge;
    return rtk_bone_side(bone) == RTK_RIGHT ? (rtk_vec3){v.x, -v.y, -v.z} : v;
}

rtk_status rtk_bone_find(const char *name, rtk_bone *out, rtk_error *error) {
    rtk_suggestion suggestion = {.wrong = name ? name : ""};
    *out = rtk_bone_named(suggestion.wrong);
    if (*out != RTK_NO_BONE)
        return RTK_OK;
    rtk_suggest_each(&suggestion, rtk_bone_names);
    return rtk_fail_unknown(error, "bone", &suggestion);
}
