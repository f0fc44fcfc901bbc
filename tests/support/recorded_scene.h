/* A world of plain entities whose memory is counted, for the tests of recorders. */
#ifndef RTK_TEST_RECORDED_SCENE_H
#define RTK_TEST_RECORDED_SCENE_H

#include "support/test.h"

#include <retake/retake.h>

enum { MOST_SCENE_ENTITIES = 300 };

typedef struct scene {
    test_memory memory;
    rtk_world *world;
    rtk_entity entities[MOST_SCENE_ENTITIES];
    rtk_recorder recorder; /* The test makes it, once its handlers are connected. */
} scene;

void populate_scene(scene *self, int count);
/* It fails the test if any memory is left. */
void close_scene(scene *self);
int64_t recorder_property(const scene *self, const char *name);

#endif
