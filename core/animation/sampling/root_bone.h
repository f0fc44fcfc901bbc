/* The root bone of the rig that a humanoid clip was made on, as another body would carry it. Where
 * an animator has keyed one, it says better than the centre of mass where the character goes. */
#ifndef RTK_ANIMATION_SAMPLING_ROOT_BONE_H
#define RTK_ANIMATION_SAMPLING_ROOT_BONE_H

#include "animation/clip/tracks.h"
#include "animation/humanoid/avatar.h"

typedef struct rtk_root_bone {
    const rtk_clip *clip;
    const rtk_avatar *body; /* That plays the clip. */
    int32_t joint;          /* Of the clip's own rig; RTK_NO_INDEX if it has no root bone. */
    rtk_tracks tracks;      /* Those that move it. */
    float *pose;
} rtk_root_bone;

/* It is the root motion's node, if that is above the hips; with no node, the hips' parent if the
 * clip takes it anywhere. False when out of memory. Close it either way. */
bool rtk_root_bone_open(rtk_root_bone *self, const rtk_allocator *allocator, const rtk_clip *clip,
                        const rtk_avatar *body);
void rtk_root_bone_close(rtk_root_bone *self);

/* In the body's model space. Only the changes from one time to another have a meaning. */
rtk_transform rtk_root_bone_place(const rtk_root_bone *self, double time);

#endif
