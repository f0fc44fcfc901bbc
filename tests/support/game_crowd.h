/* Crowds of humanoids, from one that does nothing to one that does all that a game asks of it. */
#ifndef RTK_TESTS_GAME_CROWD_H
#define RTK_TESTS_GAME_CROWD_H

#include "support/crowd.h"

typedef enum crowd_sort {
    /* Each character stays at one place in a blend of the walk and the jog. */
    CROWD_LEFT_ALONE,
    /* Each is steered on every tick, raises footsteps, is moved by root motion, and has a
     * controller whose transitions are tested on every tick. */
    CROWD_OF_A_GAME,
    /* Each also has an upper-body layer, a socket and two IK goals that are set on every tick. A
     * tenth of them are in a transition between two blend trees. */
    CROWD_ARMED,
    CROWD_SORTS
} crowd_sort;

enum { CROWD_WALK, CROWD_JOG, CROWD_RUN, CROWD_UPPER_BODY, CROWD_CLIPS };

/* An armed character changes state once in this many ticks, and fades for a tenth of them. */
enum { CROWD_TICKS_A_STATE = 150, CROWD_TICKS_A_FADE = 15 };

typedef struct game_crowd {
    crowd_sort sort;
    rtk_world *world;
    crowd_member *members;
    size_t count;
    size_t footsteps; /* The handlers have heard this many. */
} game_crowd;

/* The crowd must stay at its address. The clips are the model's, by name. */
void game_crowd_open(game_crowd *self, crowd_sort sort, const rtk_model *model,
                     const char *const clips[CROWD_CLIPS], size_t count, int32_t threads);
void game_crowd_close(game_crowd *self);

/* Steers, takes one tick and builds every pose. */
void game_crowd_frame(const game_crowd *self);

/* These give what the crowd is steered by, so that another library can do the same work. */
double crowd_speed(size_t index, int64_t tick);
/* A character hurries in the odd ones of these periods. */
int64_t crowd_period(size_t index, int64_t tick);
/* Where a hand reaches, in the entity's space. Side 0 is the left. */
rtk_vec3 crowd_grip(int side);

#endif
