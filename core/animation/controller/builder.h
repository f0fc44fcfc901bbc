/* What the files that build a controller share. */
#ifndef RTK_ANIMATION_BUILDER_H
#define RTK_ANIMATION_BUILDER_H

#include "animation/controller/controller.h"
#include "base/error.h"

typedef struct rtk_builder {
    rtk_controller *controller;
    rtk_map known_motions;
    rtk_error *error;
} rtk_builder;

static inline const rtk_allocator *rtk_builder_allocator(const rtk_builder *builder) {
    return &builder->controller->asset.arena.allocator;
}

/* Swaps text, which may be NULL, for the controller's own copy, and folds it into the digest. */
rtk_status rtk_builder_keep_text(rtk_builder *builder, const char **text);
/* Folds each number that the field table describes into the digest. */
void rtk_builder_digest(rtk_builder *builder, const rtk_struct *table, const void *def);
/* Checks its parameters, and notes its clips. Takes NULL. */
rtk_status rtk_builder_keep_motion(rtk_builder *builder, const rtk_motion *motion);
/* The index of a parameter that must be a float or an int. */
rtk_status rtk_builder_need_number(rtk_builder *builder, const char *name, int32_t *out);

typedef struct rtk_machine_size {
    size_t plain_states, machines, transitions;
} rtk_machine_size;

/* Adds to `size`, and refuses what is past a limit. The calls below rely on it. */
rtk_status rtk_machine_measure(const rtk_machine_def *def, int depth, rtk_machine_size *size,
                               rtk_error *error);
/* Appends a layer's outermost machine and all that is in it. */
rtk_status rtk_build_states(rtk_builder *builder, int32_t layer, const rtk_machine_def *def);
/* Then its transitions and defaults, which may name any of those. */
rtk_status rtk_build_transitions(rtk_builder *builder, int32_t machine, const rtk_machine_def *def);
/* Gives a synced layer the motions that `def` has for the states in one of its leader's
 * machines. */
rtk_status rtk_build_synced(rtk_builder *builder, const rtk_controller_layer *layer,
                            int32_t machine, const rtk_machine_def *def);

#endif
