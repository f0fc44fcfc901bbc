#include "sequence/jumps.h"

static double change_between(const rtk_value_curve *curve, rtk_flicks from, rtk_flicks to) {
    return rtk_place_distance(curve->at(curve->context, from), curve->at(curve->context, to));
}

/* A loop that ends where it began, or whose root motion accumulates, only travels. */
static bool jumps_at_lap(const rtk_pass *pass, const rtk_value_curve *curve, double change) {
    const rtk_sequencer_state *self = pass->sequencer;
    rtk_play_range range = rtk_sequencer_range(self, pass->sequence);
    rtk_flicks end =
        self->def.ping_pong ? pass->range_from : range.low + range.high - pass->range_from;
    double travel = change_between(curve, pass->previous, end) +
                    change_between(curve, pass->range_from, self->now);
    return rtk_min(change, change_between(curve, pass->previous, self->now)) >
           2 * travel + RTK_NEGLIGIBLE_MOVE;
}

bool rtk_is_jump(const rtk_pass *pass, const rtk_value_curve *curve, rtk_value present,
                 rtk_value value) {
    double change = rtk_place_distance(present, value);
    if (change <= RTK_NEGLIGIBLE_MOVE)
        return false;
    if (!curve || pass->jumped || pass->origin_jumped || pass->previous == RTK_NOWHERE)
        return true;
    if (pass->range_from != pass->previous)
        return jumps_at_lap(pass, curve, change);
    return pass->previous != pass->sequencer->now &&
           rtk_has_break(curve, pass->previous, pass->sequencer->now);
}
