/* The error of a reduced clip, measured plainly: at points around each node, in model space. */
#ifndef RTK_TESTS_CLIP_ERROR_H
#define RTK_TESTS_CLIP_ERROR_H

#include <retake/animation.h>

/* The points are `distance` along each of a node's axes, both ways. The times are evenly spread. */
double clip_error(const rtk_model *model, const rtk_clip *source, const rtk_clip *reduced,
                  double distance, uint32_t samples);

#endif
