/* A curve's value at any time. */
#include "io/fbx/curve.h"

#include "base/scalar.h"

enum { KEEP_SLOPE = 'K', REPEAT = 'R', MIRROR = 'M', ACCUMULATE = 'A' };

static double bezier(double p0, double p1, double p2, double p3, double t) {
    double u = 1 - t;
    return u * u * (u * p0 + 3 * t * p1) + t * t * (3 * u * p2 + t * p3);
}

/* Weighted handles bend time too. This is Newton's method, kept inside a shrinking bracket. */
static double parameter_at(double share, double x1, double x2) {
    double low = 0, high = 1, t = share;
    for (int i = 0; i < 32; i++) {
        double miss = bezier(0, x1, x2, 1, t) - share, u = 1 - t;
        if (fabs(miss) < 1e-7)
            break;
        *(miss < 0 ? &low : &high) = t;
        t -= miss / (3 * (u * u * x1 + 2 * u * t * (x2 - x1) + t * t * (1 - x2)));
        t = t > low && t < high ? t : (low + high) / 2;
    }
    return t;
}

static double between(const rtk_fbx_key *from, const rtk_fbx_key *to, double time) {
    double span = to->time - from->time, share = (time - from->time) / span;
    if (time - from->time < RTK_TIME_TOLERANCE || from->segment == RTK_FBX_HOLD)
        return from->value;
    if (from->segment == RTK_FBX_HOLD_NEXT)
        return to->value;
    if (from->segment == RTK_FBX_LINEAR)
        return from->value + ((double)to->value - from->value) * share;
    return bezier(from->value, from->value + span * from->out.weight * from->out.slope,
                  to->value - span * to->in.weight * to->in.slope, to->value,
                  parameter_at(share, from->out.weight, 1 - to->in.weight));
}

static bool is_in_segment(const rtk_fbx_curve *curve, size_t index, double time) {
    return index < curve->count && curve->keys[index].time <= time &&
           (index + 1 == curve->count || time < curve->keys[index + 1].time);
}

/* A time that rounding has put just before a key is at that key. */
static double inside(rtk_fbx_curve *curve, double time) {
    double rounded = time + RTK_TIME_TOLERANCE;
    if (is_in_segment(curve, curve->cursor + 1, rounded)) {
        curve->cursor++;
    } else if (!is_in_segment(curve, curve->cursor, rounded)) {
        curve->cursor = 0;
        for (size_t end = curve->count; end - curve->cursor > 1;) {
            size_t middle = (curve->cursor + end) / 2;
            *(curve->keys[middle].time <= rounded ? &curve->cursor : &end) = middle;
        }
    }
    const rtk_fbx_key *key = &curve->keys[curve->cursor];
    return curve->cursor + 1 == curve->count ? key->value : between(key, key + 1, time);
}

/* `edge` is the key that the time lies beyond, and `opposite` is at the curve's other end. */
static double outside(rtk_fbx_curve *curve, rtk_fbx_extrapolation how, const rtk_fbx_key *edge,
                      const rtk_fbx_key *opposite, double time) {
    double period = edge->time - opposite->time, beyond = time - edge->time;
    if (how.mode == KEEP_SLOPE)
        return edge->value + beyond * (beyond < 0 ? edge->out.slope : edge->in.slope);
    bool repeats = how.mode == REPEAT || how.mode == MIRROR || how.mode == ACCUMULATE;
    if (!repeats || how.repetitions == 0 || period == 0)
        return edge->value;
    double cycles =
        rtk_min(beyond / period + RTK_TIME_TOLERANCE / 2 / fabs(period), how.repetitions);
    double whole = rtk_min(floor(cycles), how.repetitions - 1), share = cycles - whole;
    if (how.mode == MIRROR && fmod(whole, 2) == 0)
        share = 1 - share;
    double rise = how.mode == ACCUMULATE ? (double)edge->value - opposite->value : 0;
    return inside(curve, opposite->time + share * period) + rise * (whole + 1);
}

float rtk_fbx_curve_at(rtk_fbx_curve *curve, double time) {
    const rtk_fbx_key *first = curve->keys, *last = first + curve->count - 1;
    if (time < first->time - RTK_TIME_TOLERANCE)
        return (float)outside(curve, curve->before, first, last, time);
    if (time > last->time + RTK_TIME_TOLERANCE)
        return (float)outside(curve, curve->after, last, first, time);
    return (float)inside(curve, time);
}
