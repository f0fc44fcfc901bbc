/* A track has a key wherever one of its curves has. Where the way between two keys is not straight,
 * it also has one on every frame, or several. Keys that were baked already are joined directly:
 * their angles may flip, and following them would make a spin. */
#include "io/fbx/bake.h"

#define LEAST_SAMPLE_RATE 60
/* A track that has this many keys in every second, and at least this many in all, was baked,
 * unless somebody has shaped its tangents. */
#define LEAST_BAKED_RATE 15
#define FEWEST_BAKED_KEYS 8
/* A key's value holds for this many seconds on either side of a jump, so that rounding a time does
 * not change what is seen then. */
#define JUMP_MARGIN 1e-4
#define STRAIGHTNESS 1e-5F

typedef struct track {
    rtk_fbx_baker *baker;
    rtk_fbx_sampler *sample;
    int32_t node;
    uint32_t width;
    bool is_rotation, was_baked;
} track;

/* ---- Moments ---- */

static bool is_jump(const rtk_fbx_key *from, rtk_fbx_segment segment) {
    return from->value != from[1].value &&
           (from->segment == segment || from[1].time - from->time < RTK_TIME_TOLERANCE);
}

static rtk_fbx_moment moment_of(const rtk_fbx_curve *curve, size_t index) {
    const rtk_fbx_key *key = &curve->keys[index];
    return (rtk_fbx_moment){key->time, index > 0 && is_jump(key - 1, RTK_FBX_HOLD),
                            index + 1 < curve->count && is_jump(key, RTK_FBX_HOLD_NEXT)};
}

static void append(rtk_fbx_baker *self, rtk_fbx_moment moment) {
    rtk_fbx_moment *end = self->merged.items + self->merged.count;
    if (self->merged.count && moment.time - end[-1].time < RTK_TIME_TOLERANCE) {
        end[-1].jumps_before |= moment.jumps_before;
        end[-1].jumps_after |= moment.jumps_after;
    } else {
        self->merged.items[self->merged.count++] = moment;
    }
}

static void merge_curve(rtk_fbx_baker *self, const rtk_fbx_curve *curve) {
    rtk_fbx_document *document = &self->fbx->document;
    size_t known = self->moments.count;
    if (!curve || !rtk_fbx_spend(document, (known + curve->count) / 4))
        return;
    if (!rtk_array_reserve(&document->scratch.allocator, &self->merged, known + curve->count) ||
        !rtk_array_reserve(&document->scratch.allocator, &self->moments, known + curve->count)) {
        rtk_fbx_out_of_memory(document);
        return;
    }
    self->sample_cost++;
    self->has_user_tangents |= curve->has_user_tangents;
    self->merged.count = 0;
    for (size_t i = 0, key = 0; i < known || key < curve->count;) {
        if (key == curve->count ||
            (i < known && self->moments.items[i].time < curve->keys[key].time))
            append(self, self->moments.items[i++]);
        else
            append(self, moment_of(curve, key++));
    }
    self->moments.count = self->merged.count;
    memcpy(self->moments.items, self->merged.items, self->merged.count * sizeof(rtk_fbx_moment));
}

void rtk_fbx_bake_from(void *context, const rtk_fbx_animated *property) {
    rtk_fbx_baker *self = context;
    self->sample_cost++;
    for (const rtk_fbx_driver *driver = property->drivers; driver; driver = driver->next) {
        self->sample_cost++;
        merge_curve(self, driver->layer->weight_curve);
        for (int i = 0; i < 3; i++)
            merge_curve(self, driver->node->curves[i]);
    }
}

static bool was_baked(const rtk_fbx_baker *self) {
    const rtk_fbx_moment *moments = self->moments.items;
    for (size_t i = 1; i < self->moments.count; i++) {
        if ((moments[i].time - moments[i - 1].time) * LEAST_BAKED_RATE > 1.01)
            return false;
    }
    return self->moments.count >= FEWEST_BAKED_KEYS && !self->has_user_tangents;
}

/* ---- Keys ---- */

static uint64_t cost_of(const track *self) {
    return 1 + (self->baker->sample_cost + self->width) / 8;
}

/* Takes the value at `time`, for a key at `key_time`. */
static bool add_key(const track *self, double time, double key_time) {
    rtk_fbx_baker *baker = self->baker;
    rtk_fbx_document *document = &baker->fbx->document;
    size_t at = baker->times.count * self->width;
    if (!rtk_fbx_spend(document, cost_of(self)))
        return false;
    if (!rtk_array_reserve(&document->scratch.allocator, &baker->values, at + self->width))
        return rtk_fbx_out_of_memory(document);
    self->sample(baker->fbx, self->node, time, baker->values.items + at);
    return rtk_fbx_push(document, &baker->times, key_time);
}

static bool lies_between(const track *self, const float *from, const float *to, const float *probe,
                         float share) {
    if (self->is_rotation) {
        rtk_quat q[3];
        memcpy(&q[0], from, sizeof *q);
        memcpy(&q[1], to, sizeof *q);
        memcpy(&q[2], probe, sizeof *q);
        return rtk_quat_angle(rtk_quat_slerp(q[0], q[1], share), q[2]) < rtk_degrees(STRAIGHTNESS);
    }
    for (uint32_t i = 0; i < self->width; i++) {
        float miss = fabsf(rtk_lerpf(from[i], to[i], share) - probe[i]);
        if (miss > STRAIGHTNESS * rtk_maxf(fabsf(from[i]), fabsf(to[i])))
            return false;
    }
    return true;
}

/* A cubic cannot meet a line at all of these, and they divide no whole turn or cycle evenly. */
static bool is_straight(const track *self, double start, double stop) {
    static const float shares[] = {0.1459F, 0.5279F, 0.8197F};
    rtk_fbx_baker *baker = self->baker;
    size_t count = baker->times.count;
    bool straight = add_key(self, stop, stop);
    for (size_t i = 0; straight && i < RTK_COUNT(shares); i++) {
        straight = add_key(self, start + (stop - start) * shares[i], stop);
        const float *from = baker->values.items + (count - 1) * self->width,
                    *to = from + self->width;
        straight = straight && lies_between(self, from, to, to + (i + 1) * self->width, shares[i]);
    }
    baker->times.count = count;
    return straight;
}

/* Adds the keys between the last one and `stop`. Samples thin out as the file's supply runs low. */
static void fill_gap(const track *self, double stop) {
    rtk_fbx_baker *baker = self->baker;
    double start = baker->times.items[baker->times.count - 1], origin = baker->take->start;
    double baked_rate =
        self->was_baked ? rtk_min(LEAST_BAKED_RATE, baker->frame_rate) : baker->frame_rate;
    if ((stop - start) * baked_rate < 1.01 || is_straight(self, start, stop))
        return;
    double rate = baker->frame_rate * ceil(LEAST_SAMPLE_RATE / baker->frame_rate - 0.01);
    double most = floor((double)baker->spare_samples / 4 / (double)cost_of(self));
    if ((stop - start) * rate > most) {
        rate = most / (stop - start);
        rtk_fbx_warn(
            &baker->fbx->document,
            "its curves are too long to sample on every frame, so some detail is left out");
    }
    double first = floor((start - origin + JUMP_MARGIN) * rate) + 1;
    for (int64_t i = 0; (double)i < most; i++) {
        double time = origin + (first + (double)i) / rate;
        if (!(time > start && time < stop - JUMP_MARGIN) || !add_key(self, time, time))
            break;
        baker->spare_samples -= (int64_t)cost_of(self);
    }
}

/* A frame's time is a sum, which rounding may put on either side of a jump that is keyed on that
 * frame. The frame shows that side, as it does where the curve itself is sampled. */
static double time_shown(const rtk_fbx_baker *baker, rtk_fbx_moment moment, double margin) {
    double start = baker->take->start, rate = baker->frame_rate;
    double miss = start + round((moment.time - start) * rate) / rate - moment.time;
    if (fabs(miss) > RTK_TIME_TOLERANCE)
        return moment.time;
    if (miss < 0 && moment.jumps_before)
        return moment.time - margin;
    return miss > 0 && moment.jumps_after ? moment.time + margin : moment.time;
}

/* `room` is the time to the nearer of its neighbours. */
static bool add_moment(const track *self, rtk_fbx_moment moment, double room) {
    double time = moment.time, margin = rtk_min(JUMP_MARGIN, room / 4);
    double shown = time_shown(self->baker, moment, margin);
    bool jumps_before = moment.jumps_before || shown > time;
    bool jumps_after = (moment.jumps_after || shown < time) && time < self->baker->take->stop;
    if (self->baker->times.count) {
        fill_gap(self, jumps_before ? time - margin : time);
        if (jumps_before &&
            !(add_key(self, time - margin, time - margin) && add_key(self, shown, time - margin)))
            return false;
    }
    return add_key(self, shown, time) &&
           (!jumps_after ||
            (add_key(self, shown, time + margin) && add_key(self, time + margin, time + margin)));
}

/* The take's two ends are moments as well, and what lies beyond them is cut off. */
static void add_keys(const track *self) {
    const rtk_fbx_take *take = self->baker->take;
    const rtk_fbx_moment *next = self->baker->moments.items;
    const rtk_fbx_moment *end = next + self->baker->moments.count;
    rtk_fbx_moment moment = {take->start};
    for (; next < end && next->time < take->start + RTK_TIME_TOLERANCE; next++)
        moment.jumps_after = next->jumps_after && next->time > take->start - RTK_TIME_TOLERANCE;
    for (double before = -INFINITY; moment.time < take->stop;) {
        rtk_fbx_moment following = {take->stop};
        if (next < end && next->time < take->stop + RTK_TIME_TOLERANCE)
            following = *next++;
        if (following.time > take->stop - RTK_TIME_TOLERANCE)
            following.time = take->stop;
        if (!add_moment(self, moment, rtk_min(moment.time - before, following.time - moment.time)))
            return;
        before = moment.time;
        moment = following;
        if (moment.time == take->stop)
            add_moment(self, moment, moment.time - before);
    }
}

rtk_keys rtk_fbx_bake(rtk_fbx_baker *baker, rtk_fbx_sampler *sample, int32_t node, uint32_t width,
                      bool is_rotation) {
    const track self = {baker, sample, node, width, is_rotation, was_baked(baker)};
    baker->times.count = 0;
    if (baker->moments.count && baker->take->start < baker->take->stop)
        add_keys(&self);
    else
        add_key(&self, baker->take->start, baker->take->start);
    baker->moments.count = baker->sample_cost = 0;
    baker->has_user_tangents = false;

    size_t count = baker->times.count;
    double *times = rtk_fbx_new(&baker->fbx->document, double, count);
    float *values = rtk_fbx_new(&baker->fbx->document, float, count *width);
    if (!values)
        return (rtk_keys){0};
    for (size_t i = 0; i < count; i++)
        times[i] = baker->times.items[i] - baker->take->start;
    memcpy(values, baker->values.items, count * width * sizeof *values);
    return (rtk_keys){.count = (uint32_t)count, .width = width, .times = times, .values = values};
}

void rtk_fbx_baker_free(rtk_fbx_baker *baker) {
    const rtk_allocator *allocator = &baker->fbx->document.scratch.allocator;
    rtk_array_free(allocator, &baker->moments);
    rtk_array_free(allocator, &baker->merged);
    rtk_array_free(allocator, &baker->times);
    rtk_array_free(allocator, &baker->values);
}
