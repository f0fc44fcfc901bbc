#include "sequence/jumps.h"

#include "base/value.h"
#include "world/entity.h"

#include <string.h>

static const double negligible = 1e-4;

unsigned rtk_interpolated_parts(const rtk_world *world, const rtk_outlet *outlet) {
    static const struct {
        const char *name;
        unsigned part;
    } properties[] = {{"position", RTK_POSITION},
                      {"world_position", RTK_POSITION},
                      {"rotation", RTK_ROTATION},
                      {"world_rotation", RTK_ROTATION},
                      {"scale", RTK_SCALE}};
    if (!world->root->def.interpolate || !world->in_tick ||
        !rtk_lookup(world, outlet->property.object, &rtk_entity_kind))
        return 0;
    for (size_t i = 0; i < RTK_COUNT(properties); i++) {
        if (strcmp(outlet->property.field->name, properties[i].name) == 0)
            return properties[i].part;
    }
    return 0;
}

static double distance(rtk_value a, rtk_value b) {
    if (a.type != b.type)
        return 0;
    if (a.type == RTK_TYPE_QUAT)
        return rtk_radians(rtk_quat_angle(a.quat, b.quat));
    if (a.type == RTK_TYPE_VEC3)
        return rtk_vec3_distance(a.vec3, b.vec3);
    return a.type == RTK_TYPE_NUMBER ? fabs(a.number - b.number) : 0;
}

static double change_between(const rtk_value_curve *curve, rtk_flicks from, rtk_flicks to) {
    return distance(curve->at(curve->context, from), curve->at(curve->context, to));
}

/* Travel shrinks as the time is halved, and a jump does not. Smooth motion takes two halvings. */
static bool has_break(const rtk_value_curve *curve, rtk_flicks from, rtk_flicks to) {
    rtk_value first = curve->at(curve->context, from), last = curve->at(curve->context, to);
    double least = rtk_max(0.4 * distance(first, last), negligible);
    while (distance(first, last) > least) {
        rtk_flicks middle = from + (to - from) / 2;
        if (middle == from || middle == to)
            return true;
        rtk_value value = curve->at(curve->context, middle);
        if (distance(first, value) > distance(value, last)) {
            to = middle;
            last = value;
        } else {
            from = middle;
            first = value;
        }
    }
    return false;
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
           2 * travel + negligible;
}

bool rtk_is_jump(const rtk_pass *pass, const rtk_value_curve *curve, rtk_value present,
                 rtk_value value) {
    double change = distance(present, value);
    if (change <= negligible)
        return false;
    if (!curve || pass->jumped || pass->origin_jumped || pass->previous == RTK_NOWHERE)
        return true;
    if (pass->range_from != pass->previous)
        return jumps_at_lap(pass, curve, change);
    return pass->previous != pass->sequencer->now &&
           has_break(curve, pass->previous, pass->sequencer->now);
}
