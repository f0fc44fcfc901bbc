/* Tells a track's jumps from its travel, so that `interpolate` draws only the travel. It looks at
 * the values alone, so it holds for stepped keys, the ends of sections, loops and sub-sequences. */
#ifndef RTK_SEQUENCE_JUMPS_H
#define RTK_SEQUENCE_JUMPS_H

#include "sequence/outlet.h"
#include "sequence/sequencer.h"

/* One property, as a function of the sequencer's time. It gives nil where it fails. */
typedef struct rtk_value_curve {
    rtk_value (*at)(const void *context, rtk_flicks time);
    const void *context;
} rtk_value_curve;

/* The parts of an entity's place that the outlet writes. It is 0 unless they are being
 * interpolated. */
unsigned rtk_interpolated_parts(const rtk_world *world, const rtk_outlet *outlet);

/* Whether the pass's write of `value` over `present` is a jump. With no curve, any change is. */
bool rtk_is_jump(const rtk_pass *pass, const rtk_value_curve *curve, rtk_value present,
                 rtk_value value);

#endif
