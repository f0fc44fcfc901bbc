#include "animation/clip/muscle_tracks.h"

#include "animation/clip/clip.h"
#include "base/error.h"
#include "base/suggest.h"

#include <string.h>

#define BONE(name) name "_offset",
static const char *const other_names[] = {
    "body_position",         "body_rotation", "left_foot_goal", "right_foot_goal", NULL,
    RTK_BONES_BUT_HIPS(BONE)};

const char *rtk_motion_part_name(uint32_t part) {
    return part < RTK_MUSCLE_COUNT ? rtk_muscle_describe(part).name
                                   : other_names[part - RTK_MUSCLE_COUNT];
}

uint32_t rtk_motion_part_width(uint32_t part) {
    return part < RTK_MUSCLE_COUNT ? 1 : part == RTK_BODY_ROTATION ? 4 : 3;
}

bool rtk_motion_part_find_from(const char *name, uint32_t *part) {
    for (uint32_t step = 0; step < RTK_MOTION_PARTS; step++) {
        const char *candidate = rtk_motion_part_name((*part + step) % RTK_MOTION_PARTS);
        if (candidate && strcmp(candidate, name) == 0) {
            *part = (*part + step) % RTK_MOTION_PARTS;
            return true;
        }
    }
    return false;
}

rtk_status rtk_motion_part_find(const char *name, uint32_t *part, rtk_error *error) {
    *part = 0;
    if (rtk_motion_part_find_from(name, part))
        return RTK_OK;
    rtk_suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; i < RTK_MOTION_PARTS; i++) {
        if (rtk_motion_part_name(i))
            rtk_suggest(&suggestion, rtk_motion_part_name(i));
    }
    return rtk_fail_unknown(error, "muscle", &suggestion);
}

bool rtk_clip_is_humanoid(const rtk_clip *clip) {
    return clip->keys->muscle_track_count > 0;
}
