/* A recipe is all that goes into one pose, looked up and bound. Writing one needs the world's own
 * thread; following it only reads, and is safe on any. */
#ifndef RTK_ANIMATION_RECIPE_H
#define RTK_ANIMATION_RECIPE_H

#include "animation/animator/animator.h"
#include "animation/ik/goals.h"
#include "animation/pose.h"
#include "animation/posing/overlay.h"
#include "animation/posing/rig.h"

/* A run of inputs: those that share the blend, and then those that are added to it. */
typedef struct rtk_blend {
    size_t first;
    uint32_t shared_count, added_count;
} rtk_blend;

typedef struct rtk_recipe_layer {
    rtk_blend blend;
    rtk_blend reference; /* What an additive layer's change is measured from. */
    const float *mask;
    float weight;
    bool additive;
    bool solves; /* It has no clips: it solves the goals of `pass`. */
    rtk_ik_pass pass;
} rtk_recipe_layer;

typedef struct rtk_recipe {
    rtk_pose *pose;
    const rtk_entity_state *entity;
    const rtk_animator_data *animator; /* Either may be NULL. */
    const rtk_overlay *overlay;
    size_t first_layer, end_layer;
} rtk_recipe;

/* The recipes that are waiting to be followed. */
typedef struct rtk_recipes {
    RTK_ARRAY(rtk_recipe) poses;
    RTK_ARRAY(rtk_recipe_layer) layers;
    RTK_ARRAY(rtk_pose_input) inputs;
    RTK_ARRAY(rtk_layer) between; /* Stands in for one animator's, during a slow rewind. */
    RTK_ARRAY(float) scratch;
    size_t scratch_size; /* One thread's. */
} rtk_recipes;

/* Adds the recipe, giving it the layers of its animator and its overlay. On failure, none is added.
 */
rtk_status rtk_recipes_add(rtk_world *world, struct rtk_animation *system, rtk_rig *rig,
                           rtk_recipe recipe);
/* Builds every waiting pose. */
void rtk_recipes_follow(rtk_world *world, rtk_recipes *recipes);
void rtk_recipes_free(const rtk_allocator *allocator, rtk_recipes *recipes);

/* How many poses of scratch one thread needs, and room to align them. */
enum { RTK_SCRATCH_POSES = 3, RTK_SCRATCH_ALIGNMENT = 64 };

#endif
