/* Reads a curve's keys, and works out the tangents that the file leaves to its reader. */
#include "base/scalar.h"
#include "io/fbx/curve.h"

enum {
    CONSTANT = 0x2,
    CUBIC = 0x8,
    CONSTANT_NEXT = 0x100,
    TENSION_CONTINUITY_BIAS = 0x200,
    USER_TANGENTS = 0x400,
    FLAT_BESIDE_EQUAL = 0x1000,
    TIME_INDEPENDENT = 0x2000,
    NO_OVERSHOOT = 0x4000,
    WEIGHTED_OUT = 0x1000000,
    WEIGHTED_NEXT_IN = 0x2000000,
};
enum { FIRST_VERSION_WITH_BITS_IN_TEXT = 7200, STEPS_PER_KEY = 4 };

#define USUAL_WEIGHT (1.0F / 3)

/* A run of keys shares one of these. The numbers are usually the key's outgoing slope, the next
 * key's incoming slope, and both their weights packed into one. */
typedef struct key_style {
    uint32_t flags;
    union {
        float numbers[3];
        uint32_t bits[3];
    };
} key_style;

/* The slopes of the straight lines to a key's neighbours, and the seconds that they span. */
typedef struct chords {
    double in, out, seconds_in, seconds_out;
} chords;

static chords chords_at(const rtk_fbx_curve *curve, size_t index) {
    const rtk_fbx_key *key = &curve->keys[index];
    const rtk_fbx_key *previous = key - (index > 0), *next = key + (index + 1 < curve->count);
    chords c = {.seconds_in = key->time - previous->time, .seconds_out = next->time - key->time};
    c.in = c.seconds_in > 0 ? ((double)key->value - previous->value) / c.seconds_in : 0;
    c.out = c.seconds_out > 0 ? ((double)next->value - key->value) / c.seconds_out : 0;
    return c;
}

/* These are the tangents of a Kochanek-Bartels spline. */
static void set_tcb_slopes(rtk_fbx_key *key, chords c, const key_style *style) {
    double tension = style->numbers[0], continuity = style->numbers[1], bias = style->numbers[2];
    double share = (1 - tension) / (c.seconds_in > 0 && c.seconds_out > 0 ? 2 : 1);
    double behind = share * (1 + bias) * c.in, ahead = share * (1 - bias) * c.out;
    key->in.slope = (float)(behind * (1 - continuity) + ahead * (1 + continuity));
    key->out.slope = (float)(behind * (1 + continuity) + ahead * (1 - continuity));
}

/* Past 500 percent, a bias also steepens the slope by a fixed law. */
static double steepening(double bias) {
    double excess = rtk_max(fabs(bias) / 100 - 5, 0);
    return 40 * excess * excess;
}

static double inner_slope(const rtk_fbx_key *key, chords c, uint32_t flags, double bias) {
    double share_in = c.seconds_in / (c.seconds_in + c.seconds_out);
    double slope = c.in * share_in + c.out * (1 - share_in);
    if (!(flags & TIME_INDEPENDENT)) {
        slope = (c.in + c.out) / 2;
        double pull = (bias > 0 ? c.out : c.in) - slope;
        slope +=
            pull * fabs(bias) / 100 + copysign(steepening(bias), fabs(pull) > 1e-5 ? pull : bias);
    }
    if (!(flags & NO_OVERSHOOT))
        return slope;
    /* Neither handle may reach past the value of its neighbour. */
    double sign = slope < 0 ? -1 : 1;
    double most_in = key->in.weight > 0 ? sign * c.in / key->in.weight : 0;
    double most_out = key->out.weight > 0 ? sign * c.out / key->out.weight : 0;
    return sign * rtk_clamp(rtk_min(most_in, most_out), 0, fabs(slope));
}

/* Where the slopes are automatic, the file's numbers are biases towards one neighbour. */
static void set_automatic_slopes(rtk_fbx_key *key, chords c, uint32_t flags) {
    double bias_in = -key->in.slope, bias_out = key->out.slope;
    bool has_in = c.seconds_in > 0, has_out = c.seconds_out > 0;
    bool beside_equal = (has_in && c.in == 0) || (has_out && c.out == 0);
    key->in.slope = key->out.slope = 0;
    if (flags & FLAT_BESIDE_EQUAL && beside_equal)
        return;
    if (has_in && has_out) {
        key->in.slope = (float)inner_slope(key, c, flags, bias_in);
        key->out.slope = (float)inner_slope(key, c, flags, bias_out);
    } else if (!(flags & NO_OVERSHOOT)) {
        double bias = has_in ? bias_in : bias_out;
        double extra = flags & TIME_INDEPENDENT ? 0 : copysign(steepening(bias), bias);
        key->in.slope = key->out.slope = (float)(c.in + c.out + extra);
    }
}

static float unpack_weight(uint32_t bits) {
    return (float)(bits & 0xFFFF) / 10000;
}

/* The key before this one has already set its incoming tangent. */
static void shape_key(rtk_fbx_curve *curve, size_t index, const key_style *style) {
    rtk_fbx_key *key = &curve->keys[index];
    rtk_fbx_tangent next_in = key->out = (rtk_fbx_tangent){0, USUAL_WEIGHT};
    chords c = chords_at(curve, index);
    uint32_t flags = style->flags;
    if (flags & CONSTANT) {
        key->segment = flags & CONSTANT_NEXT ? RTK_FBX_HOLD_NEXT : RTK_FBX_HOLD;
    } else if (flags & CUBIC) {
        key->segment = RTK_FBX_CUBIC;
        key->out.slope = style->numbers[0];
        if (flags & WEIGHTED_OUT)
            key->out.weight = unpack_weight(style->bits[2]);
        if (flags & WEIGHTED_NEXT_IN)
            next_in.weight = unpack_weight(style->bits[2] >> 16);
        next_in.slope = flags & TENSION_CONTINUITY_BIAS ? 0 : style->numbers[1];
        if (flags & TENSION_CONTINUITY_BIAS)
            set_tcb_slopes(key, c, style);
        else if (!(flags & USER_TANGENTS))
            set_automatic_slopes(key, c, flags);
        curve->has_user_tangents |= (flags & USER_TANGENTS) != 0;
    } else {
        key->out.slope = next_in.slope = (float)c.out;
    }
    if (index + 1 < curve->count)
        key[1].in = next_in;
}

static uint32_t bits_of(double integer) {
    return fabs(integer) <= UINT32_MAX ? (uint32_t)(int64_t)integer : 0;
}

/* Keys that have no style are linear. */
static void shape_keys(rtk_fbx_document *document, const rtk_fbx_record *record,
                       rtk_fbx_curve *curve) {
    rtk_fbx_numbers flags = rtk_fbx_array(document, record, "KeyAttrFlags");
    rtk_fbx_numbers numbers = rtk_fbx_array(document, record, "KeyAttrDataFloat");
    rtk_fbx_numbers runs = rtk_fbx_array(document, record, "KeyAttrRefCount");
    bool given_as_bits = !document->binary && document->version >= FIRST_VERSION_WITH_BITS_IN_TEXT;
    key_style style = {0};
    double left = 0;
    curve->keys[0].in.weight = USUAL_WEIGHT;
    for (size_t i = 0, run = 0; i < curve->count; i++) {
        for (; !(left > 0) && run < runs.count && run < flags.count; run++) {
            style = (key_style){.flags = bits_of(flags.items[run])};
            for (size_t j = 0; j < 3 && 4 * run + j < numbers.count; j++) {
                if (given_as_bits)
                    style.bits[j] = bits_of(numbers.items[4 * run + j]);
                else
                    style.numbers[j] = (float)numbers.items[4 * run + j];
            }
            left = runs.items[run];
        }
        shape_key(curve, i, &style);
        left--;
    }
}

static rtk_fbx_extrapolation read_extrapolation(const rtk_fbx_record *record) {
    const rtk_fbx_record *type = rtk_fbx_child(record, "Type");
    rtk_bytes word = rtk_fbx_text(type, 0);
    double letter = word.size ? word.data[0] : rtk_fbx_number(type, 0, 0);
    double repetitions = rtk_fbx_number(rtk_fbx_child(record, "Repetition"), 0, -1);
    return (rtk_fbx_extrapolation){(char)(rtk_fbx_is_index(letter, 128) ? letter : 0),
                                   repetitions >= 0 ? repetitions : INFINITY};
}

rtk_fbx_curve *rtk_fbx_read_curve(rtk_fbx_document *document, const rtk_fbx_record *record,
                                  double ticks_per_second) {
    rtk_fbx_numbers times = rtk_fbx_array(document, record, "KeyTime");
    rtk_fbx_numbers values = rtk_fbx_array(document, record, "KeyValueFloat");
    if (times.count != values.count)
        rtk_fbx_fail(document, RTK_MALFORMED, record->name.data,
                     "a curve has %zu times, but %zu values", times.count, values.count);
    rtk_fbx_spend(document, STEPS_PER_KEY * (uint64_t)times.count);
    rtk_fbx_curve *curve = times.count ? rtk_fbx_new(document, rtk_fbx_curve, 1) : NULL;
    rtk_fbx_key *keys = curve ? rtk_fbx_new(document, rtk_fbx_key, times.count) : NULL;
    if (!keys)
        return NULL;
    for (size_t i = 0; i < times.count; i++) {
        keys[i] = (rtk_fbx_key){times.items[i] / ticks_per_second, (float)values.items[i]};
        if (!isfinite(keys[i].time) || (i && keys[i].time < keys[i - 1].time)) {
            rtk_fbx_fail(document, RTK_MALFORMED, record->name.data,
                         "key %zu of a curve is out of order", i + 1);
            return NULL;
        }
    }
    *curve = (rtk_fbx_curve){keys, times.count,
                             read_extrapolation(rtk_fbx_child(record, "Pre-Extrapolation")),
                             read_extrapolation(rtk_fbx_child(record, "Post-Extrapolation"))};
    shape_keys(document, record, curve);
    return curve;
}
