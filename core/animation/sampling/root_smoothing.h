/* Taking the sway of each step out of a root path. What the path loses stays in the pose. */
#ifndef RTK_ANIMATION_SAMPLING_ROOT_SMOOTHING_H
#define RTK_ANIMATION_SAMPLING_ROOT_SMOOTHING_H

#include "animation/sampling/root_path.h"

/* A place becomes the mean of those within `seconds` of it. Hips swing more slowly than the body
 * sways, so turning is smoothed over twice as long. It returns false when out of memory. */
bool rtk_smooth_root_path(const rtk_allocator *allocator, rtk_root_path *path, bool loops,
                          double seconds);

#endif
