/* Seeded skeletons and motions, about the size and shape of a baked humanoid's. */
#ifndef RTK_TESTS_RANDOM_RIG_H
#define RTK_TESTS_RANDOM_RIG_H

#include "base/memory.h"

#include <retake/animation.h>

/* Limbs of four joints on a branching trunk. Parents come before their children. */
rtk_model_def random_skeleton(rtk_arena *arena, uint64_t *seed, uint32_t count);
/* Three tracks a node, each with a key on every frame, at 30 a second. Every rotation moves, as do
 * one position in 16 and one scale in 32. */
rtk_clip_def random_motion(rtk_arena *arena, uint64_t *seed, const rtk_model_def *model,
                           uint32_t frames);
rtk_quat random_rotation(uint64_t *seed);

#endif
