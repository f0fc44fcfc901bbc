/* Checking and sampling keys. */
#include "base/curve.h"
#include "base/error.h"
#include "base/key.h"
#include "base/maths.h"

const char *const rtk_interpolation_names[] = {"linear", "step", "cubic", NULL};
const char *const rtk_wrap_names[] = {"clamp", "loop", "ping_pong", NULL};

static const float *value_of(const rtk_keys *keys, uint32_t key) {
    return keys->values + (size_t)key * keys->width;
}

static rtk_quat rotation_of(const rtk_keys *keys, uint32_t key) {
    const float *q = value_of(keys, key);
    return (rtk_quat){q[0], q[1], q[2], q[3]};
}

static bool all_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i]))
            return false;
    }
    return true;
}

static rtk_status check_key(const rtk_keys *keys, uint32_t key, rtk_error *error) {
    size_t width = keys->width;
    if (!isfinite(keys->times[key]))
        return rtk_fail(error, RTK_INVALID, "its time is NaN or infinite");
    if (key > 0 && keys->times[key] < keys->times[key - 1])
        return rtk_fail(error, RTK_INVALID, "its time, %g, is before that of the key before, %g",
                        keys->times[key], keys->times[key - 1]);
    if (!all_finite(value_of(keys, key), width))
        return rtk_fail(error, RTK_INVALID, "its value is NaN or infinite");
    if (keys->tangents && !all_finite(keys->tangents + 2 * width * key, 2 * width))
        return rtk_fail(error, RTK_INVALID, "a tangent is NaN or infinite");
    if (keys->modes && keys->modes[key] > RTK_CUBIC)
        return rtk_fail(error, RTK_INVALID, "its interpolation is unknown");
    return RTK_OK;
}

rtk_status rtk_keys_check(const rtk_keys *keys, rtk_error *error) {
    if (keys->count > RTK_MAX_KEYS)
        return rtk_fail(error, RTK_LIMIT, "%u keys are past the limit of %d", keys->count,
                        RTK_MAX_KEYS);
    if ((unsigned)keys->interpolation > RTK_CUBIC || (unsigned)keys->wrap > RTK_WRAP_PING_PONG)
        return rtk_fail(error, RTK_INVALID, "the interpolation or wrap is unknown");
    if (!keys->count)
        return RTK_OK;
    if (!keys->times || !keys->values)
        return rtk_fail(error, RTK_INVALID, "the keys' times or values are missing");
    if (!keys->width || (keys->rotation && keys->width != 4))
        return rtk_fail(error, RTK_INVALID, "keys cannot be %u numbers wide", keys->width);
    for (uint32_t key = 0; key < keys->count; key++)
        RTK_TRY_AT(check_key(keys, key, error), error, "key %u: ", key + 1);
    return RTK_OK;
}

static const void *kept(rtk_asset *asset, const void *items, size_t size, bool *ok) {
    if (!items)
        return NULL;
    const void *copy = rtk_arena_copy(&asset->arena, items, size, 1);
    asset->digest = rtk_hash_bytes(asset->digest, items, size);
    *ok = *ok && copy;
    return copy;
}

bool rtk_keys_keep(rtk_asset *asset, rtk_keys *keys) {
    size_t value_bytes = sizeof(float) * keys->count * keys->width;
    bool ok = true;
    keys->times = kept(asset, keys->times, sizeof(double) * keys->count, &ok);
    keys->values = kept(asset, keys->values, value_bytes, &ok);
    keys->tangents = kept(asset, keys->tangents, 2 * value_bytes, &ok);
    keys->modes = kept(asset, keys->modes, keys->count, &ok);
    asset->digest = rtk_hash_word(asset->digest, (uint64_t)keys->interpolation << 8 | keys->wrap);
    return ok;
}

/* q and -q are one rotation; a curve with no tangents of its own takes the nearer. */
static float sign_towards(const rtk_keys *keys, uint32_t key, uint32_t other) {
    bool opposed = keys->rotation && !keys->tangents &&
                   rtk_quat_dot(rotation_of(keys, key), rotation_of(keys, other)) < 0;
    return opposed ? -1.0F : 1.0F;
}

float rtk_keys_automatic_tangent(const rtk_keys *keys, uint32_t key, uint32_t component) {
    if (key == 0 || key + 1 == keys->count)
        return 0;
    double before = keys->times[key] - keys->times[key - 1];
    double after = keys->times[key + 1] - keys->times[key];
    double here = value_of(keys, key)[component];
    double rise_in = here - value_of(keys, key - 1)[component] * sign_towards(keys, key, key - 1);
    double rise_out = value_of(keys, key + 1)[component] * sign_towards(keys, key, key + 1) - here;
    if (before <= 0 || after <= 0 || rise_in * rise_out <= 0)
        return 0;
    /* Up to three times the gentler slope, a Hermite segment cannot overshoot. */
    double steepest = 3 * rtk_min(fabs(rise_in / before), fabs(rise_out / after));
    return (float)rtk_clamp((rise_in + rise_out) / (before + after), -steepest, steepest);
}

static float tangent(const rtk_keys *keys, uint32_t key, bool outgoing, uint32_t component) {
    if (!keys->tangents)
        return rtk_keys_automatic_tangent(keys, key, component);
    return keys->tangents[(2 * (size_t)key + outgoing) * keys->width + component];
}

static void sample_cubic(const rtk_keys *keys, uint32_t key, double t, float *out) {
    double span = keys->times[key + 1] - keys->times[key];
    double arrive = t * t * (3 - 2 * t);
    double leaving = span * t * (1 - t) * (1 - t);
    double landing = span * t * t * (t - 1);
    float sign = sign_towards(keys, key, key + 1);
    for (uint32_t i = 0; i < keys->width; i++) {
        double from = value_of(keys, key)[i];
        double to = value_of(keys, key + 1)[i] * sign;
        out[i] = (float)(from + (to - from) * arrive + leaving * tangent(keys, key, true, i) +
                         landing * sign * tangent(keys, key + 1, false, i));
    }
}

static void sample_linear(const rtk_keys *keys, uint32_t key, double t, float *out) {
    if (keys->rotation) {
        rtk_quat q = rtk_quat_slerp(rotation_of(keys, key), rotation_of(keys, key + 1), (float)t);
        memcpy(out, &q, sizeof q);
        return;
    }
    for (uint32_t i = 0; i < keys->width; i++) {
        double from = value_of(keys, key)[i];
        out[i] = (float)(from + (value_of(keys, key + 1)[i] - from) * t);
    }
}

static double wrapped(const rtk_keys *keys, double time) {
    double first = keys->times[0];
    double length = keys->times[keys->count - 1] - first;
    if (keys->wrap == RTK_WRAP_CLAMP || length <= 0 || !isfinite(time))
        return time;
    double period = keys->wrap == RTK_WRAP_LOOP ? length : 2 * length;
    double phase = fmod(time - first, period);
    if (phase < 0)
        phase += period;
    return first + (phase > length ? period - phase : phase);
}

/* The last key at or before the time, or the first key. */
static uint32_t key_at(const rtk_keys *keys, double time) {
    uint32_t low = 0, high = keys->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (keys->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void rtk_keys_sample(const rtk_keys *keys, double time, float *out) {
    if (!keys->count)
        return;
    time = wrapped(keys, time);
    /* A key a rounding error ahead has been reached: steps land on the tick they were meant for. */
    uint32_t key = key_at(keys, time + RTK_TIME_TOLERANCE);
    rtk_interpolation mode = keys->modes ? keys->modes[key] : keys->interpolation;
    if (mode == RTK_STEP || key + 1 == keys->count || !(time > keys->times[key])) {
        memcpy(out, value_of(keys, key), keys->width * sizeof *out);
    } else {
        double t = (time - keys->times[key]) / (keys->times[key + 1] - keys->times[key]);
        (mode == RTK_CUBIC ? sample_cubic : sample_linear)(keys, key, t, out);
    }
    if (keys->rotation) {
        rtk_quat q = rtk_quat_normalize((rtk_quat){out[0], out[1], out[2], out[3]});
        memcpy(out, &q, sizeof q);
    }
}
