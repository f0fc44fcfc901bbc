/* A seeded scene that keeps every system at work: characters with layers and IK, sockets, a looping
 * sequence, bodies and a trigger, cameras that blend, and input. */
#ifndef RTK_TESTS_BUSY_SCENE_H
#define RTK_TESTS_BUSY_SCENE_H

#include "support/crowd.h"

enum { BUSY_CHARACTERS = 70, BUSY_CYCLE = 120 /* Ticks, after which it does the same again. */ };

typedef struct busy_scene {
    rtk_world *world;
    crowd_assets assets;
    crowd_member characters[BUSY_CHARACTERS];
    rtk_entity ball;
    rtk_vcam vcams[2];
} busy_scene;

void busy_scene_open(busy_scene *self, const rtk_world_def *def);
void busy_scene_close(busy_scene *self);

#endif
