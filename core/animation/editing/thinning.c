#include "animation/editing/thinning.h"

#include "base/maths.h"

enum { CUBIC_PROBES = 16, ARC_PROBES = 2 };

/* Leaves room for what a curve does between two probes. */
#define SHARE_OF_SLACK 0.97

static double gap(const rtk_keys *keys, const float *a, const float *b) {
    if (!keys->rotation)
        return rtk_vec3_distance((rtk_vec3){a[0], a[1], a[2]}, (rtk_vec3){b[0], b[1], b[2]});
    return rtk_radians(
        rtk_quat_angle((rtk_quat){a[0], a[1], a[2], a[3]}, (rtk_quat){b[0], b[1], b[2], b[3]}));
}

static bool is_step(const rtk_keys *keys, uint32_t key) {
    const float *value = keys->values + (size_t)key * keys->width;
    bool sudden = rtk_key_mode(keys, key) == RTK_STEP ||
                  keys->times[key + 1] - keys->times[key] < 4 * RTK_TIME_TOLERANCE;
    return sudden && gap(keys, value, value + keys->width) > 0;
}

/* Whether `line` follows the keys from `first` to `last`. */
static bool follows(const rtk_keys *line, const rtk_keys *keys, uint32_t first, uint32_t last,
                    double slack) {
    for (uint32_t key = first; key < last; key++) {
        if (is_step(keys, key))
            return false;
        size_t offset = (size_t)key * keys->width;
        rtk_keys span = {2,
                         keys->width,
                         rtk_key_mode(keys, key),
                         RTK_WRAP_CLAMP,
                         keys->rotation,
                         keys->times + key,
                         keys->values + offset,
                         keys->tangents ? keys->tangents + 2 * offset : NULL};
        int probes = span.interpolation == RTK_CUBIC ? CUBIC_PROBES
                     : keys->rotation                ? ARC_PROBES
                                                     : 1;
        for (int i = 1; i <= probes; i++) {
            double time = span.times[0] + (span.times[1] - span.times[0]) * i / probes;
            float actual[4], simpler[4];
            rtk_keys_sample(&span, time, actual);
            rtk_keys_sample(line, time, simpler);
            if (gap(keys, actual, simpler) > slack)
                return false;
        }
    }
    return true;
}

static bool is_straight(const rtk_keys *keys, uint32_t first, uint32_t last, double slack) {
    size_t width = keys->width;
    double times[2] = {keys->times[first], keys->times[last]};
    float ends[8];
    memcpy(ends, keys->values + first * width, width * sizeof *ends);
    memcpy(ends + width, keys->values + last * width, width * sizeof *ends);
    rtk_keys line = {2, keys->width, RTK_LINEAR, RTK_WRAP_CLAMP, keys->rotation, times, ends};
    return follows(&line, keys, first, last, slack);
}

/* A far key that a line from `first` can run to, or `first`. Strides double and then halve, so
 * that a long straight run is not quadratic. */
static uint32_t end_of_line(const rtk_keys *keys, uint32_t first, double slack) {
    uint32_t end = first;
    bool growing = true;
    for (uint32_t stride = 1; stride; stride = growing ? stride * 2 : stride / 2) {
        if (end + stride < keys->count && is_straight(keys, first, end + stride, slack))
            end += stride;
        else
            growing = false;
    }
    return end;
}

bool rtk_keys_thin(rtk_arena *arena, rtk_keys *keys, double slack) {
    slack *= SHARE_OF_SLACK;
    rtk_key_writer writer;
    if (!rtk_keys_spell_out(arena, keys) || !rtk_key_writer_open(&writer, arena, keys, keys->count))
        return false;
    rtk_keys still = {1,           keys->width, RTK_LINEAR, RTK_WRAP_CLAMP, keys->rotation,
                      keys->times, keys->values};
    if (follows(&still, keys, 0, keys->count - 1, slack)) {
        *keys = still;
        return true;
    }
    for (uint32_t key = 0; key < keys->count;) {
        uint32_t at = rtk_key_writer_copy(&writer, keys, key), end = end_of_line(keys, key, slack);
        if (end > key || key + 1 == keys->count)
            writer.modes[at] = RTK_LINEAR;
        key = end > key ? end : key + 1;
    }
    /* With modes they are kept as they are, and not packed on to shared frames again. */
    writer.keys.modes = writer.modes;
    if (!memchr(writer.modes, RTK_CUBIC, writer.keys.count))
        writer.keys.tangents = NULL;
    *keys = writer.keys;
    return true;
}
