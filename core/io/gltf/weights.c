#include "io/gltf/weights.h"

#include "base/order.h"

#include <stdlib.h>
#include <string.h>

/* A curve that must share its keys with another channel becomes this many lines for each key. */
enum { PIECES_OF_A_CURVE = 16 };

uint32_t rtk_gltf_add_weights(rtk_gltf *gltf, int32_t node, uint32_t count, float rest) {
    rtk_node *kept = gltf->nodes[node].kept;
    uint32_t first = kept->morph_count, total = first + count;
    float *weights = rtk_gltf_new(gltf, float, total);
    if (!weights)
        return 0;
    for (uint32_t i = 0; i < total; i++)
        weights[i] = i < first ? kept->morph_weights[i] : rest;
    kept->morph_weights = weights;
    kept->morph_count = total;
    return first + 1;
}

/* Puts each row of `from` into a wider row, whose other numbers are `rest`, or else zero. */
static const float *widen(rtk_gltf *gltf, const rtk_gltf_weight_channel *channel, const float *from,
                          size_t rows, const float *rest) {
    size_t given = channel->keys.width, width = channel->first + given, total = rows * width;
    if (!from || !rtk_gltf_charge(gltf, NULL, (uint64_t)rows * width * sizeof(float)))
        return NULL;
    float *wide = rtk_gltf_new(gltf, float, total);
    for (size_t row = 0; wide && row < rows; row++) {
        if (rest)
            memcpy(wide + row * width, rest, channel->first * sizeof *wide);
        memcpy(wide + row * width + channel->first, from + row * given, given * sizeof *wide);
    }
    return wide;
}

static unsigned pieces_of(const rtk_keys *keys) {
    return keys->interpolation == RTK_CUBIC ? PIECES_OF_A_CURVE : 1;
}

static void gather_times(const rtk_gltf_weight_channel *channels, double *times) {
    size_t count = 0;
    for (const rtk_gltf_weight_channel *at = channels; at; at = at->next) {
        const rtk_keys *keys = &at->keys;
        for (uint32_t key = 0; key < keys->count; key++) {
            double start = keys->times[key], stop = keys->times[key + (key + 1 < keys->count)];
            for (unsigned piece = 0; piece < pieces_of(keys); piece++)
                times[count++] = start + (stop - start) * piece / pieces_of(keys);
        }
    }
    qsort(times, count, sizeof *times, rtk_by_double);
}

/* The channels that step are read at `step_time`, and the others at `time`. */
static void sample(const rtk_gltf_weight_channel *channels, double time, double step_time,
                   float *out) {
    for (const rtk_gltf_weight_channel *at = channels; at; at = at->next)
        rtk_keys_sample(&at->keys, at->keys.interpolation == RTK_STEP ? step_time : time,
                        out + at->first);
}

/* A step becomes two keys at the same time. */
static rtk_keys resample(rtk_gltf *gltf, const rtk_gltf_weight_channel *channels,
                         const float *rest) {
    uint64_t moments = 0, channel_count = 0;
    size_t width = 0;
    for (const rtk_gltf_weight_channel *at = channels; at; at = at->next, channel_count++) {
        moments += (uint64_t)at->keys.count * pieces_of(&at->keys);
        width = width > at->first + at->keys.width ? width : at->first + at->keys.width;
    }
    /* Channels may overlap, and each of them is work at every key. */
    uint64_t row_bytes = (width + channel_count) * sizeof(float) + sizeof(double);
    if (!rtk_gltf_limit(gltf, NULL, "animations", 2 * moments, RTK_MAX_KEYS, "keys in one clip") ||
        !rtk_gltf_charge(gltf, NULL, 2 * moments * row_bytes))
        return (rtk_keys){0};
    size_t most = 2 * (size_t)moments, numbers = most * width, row = width * sizeof(float);
    double *sorted = rtk_gltf_new(gltf, double, most / 2),
           *times = rtk_gltf_new(gltf, double, most);
    float *values = rtk_gltf_new(gltf, float, numbers);
    if (!values)
        return (rtk_keys){0};
    gather_times(channels, sorted);
    uint32_t count = 0;
    for (size_t i = 0; i < moments; i++) {
        if (i && sorted[i] == sorted[i - 1])
            continue;
        float *before = memcpy(values + count * width, rest, row);
        float *after = memcpy(before + width, rest, row);
        sample(channels, sorted[i], sorted[i - (i > 0)], before);
        sample(channels, sorted[i], sorted[i], after);
        times[count] = times[count + 1] = sorted[i];
        count += memcmp(before, after, row) == 0 ? 1 : 2;
    }
    return (rtk_keys){count, (uint32_t)width, RTK_LINEAR, .times = times, .values = values};
}

rtk_keys rtk_gltf_merge_weights(rtk_gltf *gltf, int32_t node,
                                const rtk_gltf_weight_channel *channels) {
    const float *rest = gltf->nodes[node].kept->morph_weights;
    if (channels->next)
        return resample(gltf, channels, rest);
    rtk_keys keys = channels->keys;
    if (channels->first) {
        keys.values = widen(gltf, channels, keys.values, keys.count, rest);
        keys.tangents = widen(gltf, channels, keys.tangents, 2 * (size_t)keys.count, NULL);
        keys.width += channels->first;
    }
    return keys;
}
