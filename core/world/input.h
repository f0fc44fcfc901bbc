/* Input: a live buffer that the host fills, and that each tick and each frame latches.
 *
 * The buffer is never rewound. The only input in state is which actions the ticks last saw down,
 * so that their edges still alternate after a seek. */
#ifndef RTK_WORLD_INPUT_H
#define RTK_WORLD_INPUT_H

#include "base/memory.h"
#include "world/kind.h"

#include <retake/world.h>

/* What has happened to an action that one of the two clocks has yet to see. */
typedef struct rtk_unseen_input {
    double delta[3];
    uint32_t toggles; /* Between up and down. */
    bool was_set;
} rtk_unseen_input;

enum { RTK_LONGEST_ACTION_NAME = 63 };

typedef struct rtk_live_action {
    char text[RTK_LONGEST_ACTION_NAME + 1];
    rtk_name name;
    rtk_vec3 axis;
    double value;
    bool delta_is_vector;
    rtk_unseen_input unseen_by_tick, unseen_by_frame;
    rtk_action tick_view, frame_view;
} rtk_live_action;

/* Plain data: a copy taken as a frame begins is all the input needed to run that frame again. */
typedef RTK_ARRAY(rtk_live_action) rtk_input;

extern const rtk_kind rtk_input_kind;

/* Finds the action, or adds it at rest. Actions move when one is added, and never leave. */
rtk_status rtk_input_action(rtk_world *world, const char *text, rtk_live_action **out);

void rtk_input_latch_tick(rtk_world *world);
void rtk_input_latch_frame(rtk_world *world);

#endif
