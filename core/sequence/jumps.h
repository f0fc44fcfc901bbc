/* Tells a track's jumps from its travel, so that `interpolate` draws only the travel. It looks at
 * the values alone, so it holds for stepped keys, the ends of sections, loops and sub-sequences. */
#ifndef RTK_SEQUENCE_JUMPS_H
#define RTK_SEQUENCE_JUMPS_H

#include "sequence/sequencer.h"
#include "world/breaks.h"

/* Whether the pass's write of `value` over `present` is a jump. The curve is of the sequencer's
 * time. With none, any change is a jump. */
bool rtk_is_jump(const rtk_pass *pass, const rtk_value_curve *curve, rtk_value present,
                 rtk_value value);

#endif
