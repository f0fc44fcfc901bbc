/* Reading values out of takes, and comparing two. */
#include "io/take/take.h"

#include "base/maths.h"
#include "base/value.h"

const rtk_asset_kind rtk_take_kind = {.name = "take", .size = sizeof(rtk_take)};

const rtk_type rtk_take_value_types[RTK_TAKE_TYPE_END] = {
    [RTK_TAKE_BOOL] = RTK_TYPE_BOOL, [RTK_TAKE_NUMBER] = RTK_TYPE_NUMBER,
    [RTK_TAKE_VEC2] = RTK_TYPE_VEC2, [RTK_TAKE_VEC3] = RTK_TYPE_VEC3,
    [RTK_TAKE_QUAT] = RTK_TYPE_QUAT, [RTK_TAKE_COLOR] = RTK_TYPE_COLOR,
    [RTK_TAKE_TEXT] = RTK_TYPE_TEXT,
};

const rtk_take_info *rtk_take_describe(const rtk_take *take) {
    return &take->info;
}

const rtk_take_channel *rtk_take_find_channel(const rtk_take_subject *subject, const char *field) {
    for (size_t i = 0; subject && i < subject->channel_count; i++) {
        if (strcmp(subject->channels[i].field, field) == 0)
            return &subject->channels[i];
    }
    return NULL;
}

static size_t keys_up_to(const rtk_take_channel *channel, int64_t tick) {
    size_t low = 0, high = channel ? channel->key_count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (channel->ticks[middle] <= tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rtk_value rtk_take_value_at(const rtk_take_channel *channel, int64_t tick) {
    size_t count = keys_up_to(channel, tick);
    return count ? channel->values[count - 1] : rtk_nil_value();
}

static int64_t next_key(const rtk_take_channel *channel, int64_t tick) {
    size_t count = keys_up_to(channel, tick);
    return channel && count < channel->key_count ? channel->ticks[count] : INT64_MAX;
}

int64_t rtk_take_next_change(const rtk_take_channel *a, const rtk_take_channel *b, int64_t tick) {
    int64_t of_a = next_key(a, tick), of_b = next_key(b, tick);
    return of_a < of_b ? of_a : of_b;
}

/* ---- Comparing ---- */

static bool are_close(rtk_value a, rtk_value b, rtk_take_tolerance tolerance) {
    if (a.type != b.type || a.type == RTK_TYPE_NIL)
        return a.type == b.type;
    if (a.type == RTK_TYPE_BOOL)
        return a.boolean == b.boolean;
    if (a.type == RTK_TYPE_TEXT)
        return strcmp(a.text, b.text) == 0;
    if (a.type == RTK_TYPE_QUAT)
        return rtk_quat_angle(a.quat, b.quat) <= tolerance.degrees;
    if (a.type == RTK_TYPE_NUMBER)
        return fabs(a.number - b.number) <= tolerance.distance;
    double sum = 0;
    for (uint32_t i = 0; i < rtk_type_floats(a.type); i++)
        sum += ((double)a.floats[i] - b.floats[i]) * ((double)a.floats[i] - b.floats[i]);
    return sqrt(sum) <= tolerance.distance;
}

typedef struct comparison {
    rtk_take_tolerance tolerance;
    int64_t first;
    rtk_take_difference earliest; /* Its tick is one past the last while there is none. */
} comparison;

static void compare_field(comparison *self, const rtk_take_subject *expected,
                          const rtk_take_subject *actual, const char *field) {
    const rtk_take_subject *either = expected ? expected : actual;
    const rtk_take_channel *wanted = rtk_take_find_channel(expected, field);
    const rtk_take_channel *got = rtk_take_find_channel(actual, field);
    bool is_life = strcmp(field, "alive") == 0;
    for (int64_t tick = self->first; tick < self->earliest.tick;) {
        rtk_value a = rtk_take_value_at(wanted, tick), b = rtk_take_value_at(got, tick);
        if (is_life) {
            a = rtk_bool_value(a.type == RTK_TYPE_BOOL && a.boolean);
            b = rtk_bool_value(b.type == RTK_TYPE_BOOL && b.boolean);
        }
        if (!are_close(a, b, self->tolerance))
            self->earliest = (rtk_take_difference){tick, either->kind, either->name, field, a, b};
        tick = rtk_take_next_change(wanted, got, tick);
    }
}

bool rtk_takes_differ(const rtk_take *expected, const rtk_take *actual,
                      rtk_take_tolerance tolerance, rtk_take_difference *out) {
    const rtk_take_info *a = &expected->info, *b = &actual->info;
    int64_t end = (a->last_tick < b->last_tick ? a->last_tick : b->last_tick) + 1;
    /* A take's first tick is where it found the world, not something that it ran. */
    int64_t first = (a->first_tick > b->first_tick ? a->first_tick : b->first_tick) + 1;
    comparison self = {tolerance, first, {end}};
    for (size_t i = 0; i < a->subject_count; i++) {
        const rtk_take_subject *subject = &a->subjects[i];
        const rtk_take_subject *other = rtk_take_counterpart(expected, subject, actual);
        for (size_t channel = 0; channel < subject->channel_count; channel++)
            compare_field(&self, subject, other, subject->channels[channel].field);
    }
    for (size_t i = 0; i < b->subject_count; i++) {
        if (!rtk_take_counterpart(actual, &b->subjects[i], expected))
            compare_field(&self, NULL, &b->subjects[i], "alive");
    }
    if (out)
        *out = self.earliest;
    return self.earliest.tick < end;
}
