/* A bone that is stretched along one axis shears those below it, which then point elsewhere than
 * their rotations say. A humanoid has no scale, so its rotations must make up for that. */
#ifndef RTK_HUMANOID_UNSCALE_H
#define RTK_HUMANOID_UNSCALE_H

#include "animation/humanoid/avatar.h"

/* Writes the pose with its bones' scales at rest, and each bone turned to point as it did. False if
 * none had to be turned. */
bool rtk_avatar_unscale(const rtk_avatar *avatar, const float *scaled, float *pose);

#endif
