/* Characters that walk at many speeds in a blend tree of two clips. */
#ifndef RTK_TESTS_CROWD_H
#define RTK_TESTS_CROWD_H

#include <retake/retake.h>

typedef struct crowd_assets {
    rtk_model *model;
    const rtk_clip *clips[2];
    rtk_controller *controller; /* Its parameter "speed" goes from one clip to the other. */
} crowd_assets;

/* A seeded rig where every joint turns. */
crowd_assets crowd_assets_random(uint32_t joints);
crowd_assets crowd_assets_load(const char *path, const char *slow, const char *fast);
/* It takes over the references. */
crowd_assets crowd_assets_of(rtk_model *model, const rtk_clip *slow, const rtk_clip *fast);
void crowd_assets_free(crowd_assets *assets);

typedef struct crowd_member {
    rtk_entity entity;
    rtk_animator animator;
} crowd_member;

/* Each index has a speed and a phase of its own. */
crowd_member crowd_add(rtk_world *world, const crowd_assets *assets, size_t index);

#endif
