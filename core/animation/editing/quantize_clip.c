/* Searches for the coarsest steps that keep a clip within a tolerance.
 *
 * Each joint has a price for its error, and the prices give each track its step (levers.h). A round
 * builds the clip and plays it against the source. Joints that stray then raise their prices, and
 * the others lower theirs. Only a clip that was measured within the tolerance is ever kept. */
#include "animation/clip/tracks.h"
#include "animation/editing/deviation.h"
#include "animation/editing/levers.h"
#include "animation/editing/quantizer.h"
#include "animation/editing/timing.h"
#include "base/error.h"

#include <string.h>

/* This share of the tolerance leaves room for what happens between two probes. */
#define MEASURED_SHARE 0.975
/* At this price the steps are as fine as they can usefully be. */
#define HIGHEST_PRICE 1e4
#define LOWEST_PRICE 1e-3

enum {
    FREE_ROUNDS = 8, /* In these, prices fall even while some joint strays. */
    FEWEST_ROUNDS = 16,
    MOST_ROUNDS = 48,
    LAST_ROUND = 96,
    KEYS_IN_ALL_ROUNDS = 2000000, /* A long clip gets fewer rounds. */
    MOST_PIECES = 64,             /* A span of a curve is cut into at most this many frames. */
    CURVE_PROBES = 7,
    MOST_FRAMES_A_KEY = 64,
};

typedef struct search {
    const rtk_reduction *job;
    rtk_tracks source; /* Those that go on the frames come first. */
    uint32_t frame_tracks, swift_count;
    uint64_t key_count; /* It counts their keys. */
    bool has_curves;
    int32_t *joints; /* Each track moves this one, or RTK_NO_INDEX. */
    rtk_pose *poses[2];
    rtk_levers levers;
    double *prices;
    float *worst;        /* These two are by joint. */
    rtk_arena on_frames; /* It holds what goes with the frames that are being tried. */
    rtk_times frames, probes;
    rtk_quantizer quantizer;
    rtk_clip *best;
} search;

/* ---- The tracks ---- */

static bool has_jump(const rtk_keys *keys) {
    for (uint32_t i = 0; i + 1 < keys->count; i++) {
        if (rtk_key_mode(keys, i) == RTK_STEP ||
            keys->times[i + 1] - keys->times[i] < 4 * RTK_TIME_TOLERANCE)
            return true;
    }
    return keys->wrap != RTK_WRAP_CLAMP;
}

/* The order is that of rtk_quantized_tracks. */
typedef enum role { ROTATES, MOVES, STAYS_AS_IT_IS } role;

static role role_of(const rtk_clip_track *track) {
    if (track->channel > RTK_CHANNEL_SCALE || track->keys.count < 2 || has_jump(&track->keys))
        return STAYS_AS_IT_IS;
    return track->channel == RTK_CHANNEL_ROTATION ? ROTATES : MOVES;
}

static bool sort_tracks(search *self) {
    rtk_tracks *source = &self->source;
    const rtk_model *model = self->job->model;
    rtk_clip_track *sorted = rtk_arena_new(&source->arena, rtk_clip_track, source->count);
    self->joints = rtk_arena_new(&source->arena, int32_t, source->count);
    if (!sorted || !self->joints)
        return false;
    uint32_t count = 0;
    for (role wanted = ROTATES; wanted <= STAYS_AS_IT_IS; wanted++) {
        self->frame_tracks = count;
        for (const rtk_clip_track *track = source->items; track < source->items + source->count;
             track++) {
            if (role_of(track) != wanted)
                continue;
            int32_t node = track->channel <= RTK_CHANNEL_SCALE
                               ? rtk_model_find_node(model, track->target, track->occurrence)
                               : RTK_NO_INDEX;
            self->joints[count] = node == RTK_NO_INDEX ? node : model->skeleton.joint_of_node[node];
            sorted[count++] = *track;
        }
    }
    source->items = sorted;
    for (uint32_t i = 0; i < self->frame_tracks; i++) {
        self->key_count += sorted[i].keys.count;
        self->has_curves |= !rtk_keys_are_polyline(&sorted[i].keys);
    }
    return true;
}

/* ---- The frames ---- */

static bool list_frames(search *self, uint32_t pieces) {
    self->frames.count = 0;
    for (uint32_t i = 0; i < self->frame_tracks; i++) {
        if (!rtk_times_add_keys(self->job->allocator, &self->frames, &self->source.items[i].keys))
            return false;
    }
    return rtk_times_settle(self->job->allocator, &self->frames, pieces);
}

/* At a tenth of a millimetre it shows whether a rotation turns evenly between frames, so each does
 * as its source did. The tracks are still in the order in which the source stores them. */
static uint32_t swift_count_of(const search *self) {
    const rtk_clip_keys *keys = self->job->source->keys;
    uint32_t rotations = 0;
    while (rotations < self->frame_tracks && self->source.items[rotations].keys.rotation)
        rotations++;
    if (!self->has_curves && rotations == keys->rotation_count)
        return keys->swift_count;
    if (!self->has_curves && keys->quantized && rotations == keys->quantized->rotation_count)
        return keys->quantized->swift_count;
    return rotations;
}

static bool fit_to_frames(search *self) {
    rtk_arena_free(&self->on_frames);
    self->quantizer = (rtk_quantizer){0};
    if (!self->frame_tracks)
        return true;
    const uint32_t frames = (uint32_t)self->frames.count, count = self->frame_tracks;
    const bool is_even = rtk_times_make_even(&self->frames);
    const double *times = self->frames.items;
    rtk_track_coordinates *tracks = rtk_arena_new(&self->on_frames, rtk_track_coordinates, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!tracks || !rtk_track_coordinates_find(&self->on_frames, &self->source.items[i].keys,
                                                   times, frames, &tracks[i]))
            return false;
    }
    const double rate = (frames - 1) / (times[frames - 1] - times[0]);
    self->quantizer = (rtk_quantizer){
        {is_even ? NULL : times, frames, rate}, times[0], tracks, self->swift_count, count};
    return rtk_quantizer_prepare(&self->quantizer, &self->on_frames);
}

/* A track that jumps is kept as it is, but changes how far the errors above it carry. */
static bool list_probes(search *self) {
    const rtk_allocator *allocator = self->job->allocator;
    self->probes.count = 0;
    for (uint32_t i = self->frame_tracks; i < self->source.count; i++) {
        if (self->joints[i] != RTK_NO_INDEX &&
            !rtk_times_add_keys(allocator, &self->probes, &self->source.items[i].keys))
            return false;
    }
    return rtk_times_settle(allocator, &self->probes, 4) &&
           rtk_times_add_probes(allocator, &self->probes, &self->frames, self->quantizer.tracks,
                                self->frame_tracks, self->has_curves ? CURVE_PROBES : 1);
}

/* ---- One round ---- */

/* It is in the units of the keys, which for a rotation are half radians. */
static double step_of(const search *self, uint32_t index) {
    const rtk_clip_track *track = &self->source.items[index];
    const int32_t joint = self->joints[index];
    double weight = self->levers.of_rotation[joint], unit = 0.5;
    if (track->channel == RTK_CHANNEL_POSITION) {
        weight = self->levers.of_position[joint];
        unit = 1;
    } else if (track->channel == RTK_CHANNEL_SCALE) {
        const float *scale = track->keys.values;
        unit = rtk_max(rtk_maxf(fabsf(scale[0]), rtk_maxf(fabsf(scale[1]), fabsf(scale[2]))), 0.01);
    }
    return rtk_clamp(unit * self->job->tolerance / sqrt(weight + 1e-12), 1e-12, 1e12);
}

static float wanted_step(const search *self, uint32_t index) {
    const rtk_track_coordinates *track = &self->quantizer.tracks[index];
    /* What the model lacks cannot be measured, and keeps 16 bits. */
    if (self->joints[index] == RTK_NO_INDEX)
        return rtk_maxf(track->extent / INT16_MAX, 1e-12F);
    return (float)(step_of(self, index) / (track->is_rotation ? 2 : 1));
}

/* Gives the track its first value alone, rounded to a short number where that does no
 * harm. `value` has room for that. */
static rtk_clip_track standing(const search *self, uint32_t index, float *value) {
    rtk_clip_track track = self->source.items[index];
    rtk_keys_sample(&track.keys, track.keys.times[0], value);
    track.keys = (rtk_keys){.count = 1,
                            .width = track.keys.width,
                            .rotation = track.keys.rotation,
                            .times = track.keys.times,
                            .values = value};
    if (self->joints[index] == RTK_NO_INDEX)
        return track;
    const double slack = step_of(self, index) / 4;
    const float most = INT16_MAX * RTK_CONSTANT_UNIT;
    for (uint32_t i = 0; i < track.keys.width; i++) {
        /* A rotation need not be unit, and so can always fit. */
        float exact = track.keys.rotation ? value[i] * most : value[i];
        float rounded = roundf(exact / RTK_CONSTANT_UNIT) * RTK_CONSTANT_UNIT;
        value[i] = fabsf(rounded - exact) <= slack ? rounded : exact;
    }
    return track;
}

static bool fill_tracks(const search *self, rtk_tracks *out) {
    const uint32_t count = self->source.count;
    float *steps = rtk_arena_new(&out->arena, float, count);
    float(*values)[4] = rtk_arena_allocate(&out->arena, count, sizeof *values);
    out->items = rtk_arena_new(&out->arena, rtk_clip_track, count);
    if (!steps || !values || !out->items)
        return false;
    for (uint32_t i = 0; i < self->frame_tracks; i++)
        steps[i] = wanted_step(self, i);
    if (!(out->quantized = rtk_quantizer_pack(&self->quantizer, &out->arena, steps)))
        return false;
    uint32_t moving = 0, other = out->quantized->count;
    for (uint32_t i = 0; i < count; i++) {
        const rtk_clip_track *track = &self->source.items[i];
        bool has_one_value = i < self->frame_tracks ||
                             (track->channel <= RTK_CHANNEL_SCALE && track->keys.count == 1);
        out->items[steps[i] > 0 ? moving++ : other++] =
            has_one_value ? standing(self, i, values[i]) : *track;
    }
    out->count = count;
    return true;
}

static rtk_status build(const search *self, rtk_clip **out, rtk_error *error) {
    const rtk_clip *source = self->job->source;
    rtk_clip_options options = rtk_clip_get_options(source);
    rtk_tracks tracks = {.arena.allocator = self->source.arena.allocator};
    rtk_levers_weigh(&self->levers, self->prices);
    rtk_status status = fill_tracks(self, &tracks)
                            ? rtk_tracks_pack(&tracks, source->duration, &options, out, error)
                            : rtk_out_of_memory(error);
    rtk_arena_free(&tracks.arena);
    return status;
}

/* Gives the worst error so far, as a share of what is allowed. */
static rtk_status measure(const search *self, const rtk_clip *clip, const rtk_times *times,
                          double *share, rtk_error *error) {
    for (size_t i = 0; i < times->count; i++) {
        RTK_TRY(rtk_pose_sample(self->poses[0], self->job->source, times->items[i], error));
        RTK_TRY(rtk_pose_sample(self->poses[1], clip, times->items[i], error));
        rtk_measure_deviation(self->poses[0], self->poses[1], self->job->radii, self->worst);
    }
    for (uint32_t joint = 0; joint < self->job->model->skeleton.joint_count; joint++)
        *share = rtk_max(*share, self->worst[joint] / (MEASURED_SHARE * self->job->tolerance));
    return RTK_OK;
}

/* The whole size hangs on the version of LZ4, and the choice of a clip must not. */
static uint32_t moving_bytes(const rtk_clip *clip) {
    return clip->keys->quantized ? clip->keys->quantized->size : 0;
}

static rtk_status play_round(search *self, double *share, rtk_error *error) {
    rtk_clip *clip = NULL;
    RTK_TRY(build(self, &clip, error));
    memset(self->worst, 0, self->job->model->skeleton.joint_count * sizeof *self->worst);
    *share = 0;
    rtk_status status = measure(self, clip, &self->frames, share, error);
    /* The probes take most of the time, and only a clip that may be kept needs them. */
    bool is_smaller = !self->best || moving_bytes(clip) < moving_bytes(self->best);
    if (status == RTK_OK && *share <= 1 && is_smaller)
        status = measure(self, clip, &self->probes, share, error);
    bool wins = status == RTK_OK && *share <= 1 && is_smaller;
    rtk_release(wins ? self->best : clip);
    self->best = wins ? clip : self->best;
    return status;
}

/* ---- The search ---- */

static void set_prices(const search *self, double price) {
    for (uint32_t joint = 0; joint < self->job->model->skeleton.joint_count; joint++)
        self->prices[joint] = price;
}

static void adjust_prices(const search *self, bool are_free, bool all_passed) {
    for (uint32_t joint = 0; joint < self->job->model->skeleton.joint_count; joint++) {
        double share = self->worst[joint] / (MEASURED_SHARE * self->job->tolerance);
        double factor = share * share * share;
        if (are_free)
            factor = rtk_clamp(factor, 0.3, 4);
        else if (all_passed)
            factor = rtk_clamp(factor, 0.6, 0.95);
        else
            factor = share > 1 ? rtk_clamp(factor, 1.4, 4) : rtk_clamp(share + 0.15, 0.9, 1);
        self->prices[joint] = rtk_clamp(self->prices[joint] * factor, LOWEST_PRICE, HIGHEST_PRICE);
    }
}

static void take_off_frames(search *self, uint32_t index) {
    const rtk_clip_track track = self->source.items[index];
    const int32_t joint = self->joints[index];
    self->swift_count -= index < self->swift_count;
    for (self->frame_tracks--; index < self->frame_tracks; index++) {
        self->source.items[index] = self->source.items[index + 1];
        self->joints[index] = self->joints[index + 1];
    }
    self->source.items[index] = track;
    self->joints[index] = joint;
}

/* A root that spins round and round, or leaps far, can need more bits than a row has for it. It
 * then keeps float keys, so that the rest of the clip can still be reduced. */
static bool fit_what_can_be(search *self) {
    if (!fit_to_frames(self))
        return false;
    set_prices(self, 1);
    rtk_levers_weigh(&self->levers, self->prices);
    const uint32_t count = self->frame_tracks;
    for (uint32_t i = count; i-- > 0;) {
        if (self->joints[i] != RTK_NO_INDEX &&
            rtk_quantizer_finest_step(&self->quantizer, i) > 2 * wanted_step(self, i))
            take_off_frames(self, i);
    }
    return self->frame_tracks == count || fit_to_frames(self);
}

/* Cuts curves into frames until straight lines leave half the tolerance for rounding. */
static rtk_status choose_frames(search *self, rtk_error *error) {
    for (uint32_t pieces = 1; pieces <= MOST_PIECES; pieces *= 2) {
        if (!list_frames(self, pieces))
            return rtk_out_of_memory(error);
        uint64_t keys = (uint64_t)self->frames.count * self->frame_tracks;
        if (keys > MOST_FRAMES_A_KEY * self->key_count || keys > RTK_MAX_KEYS)
            break;
        rtk_release(self->best);
        self->best = NULL;
        if (!fit_what_can_be(self) || !list_probes(self))
            return rtk_out_of_memory(error);
        set_prices(self, HIGHEST_PRICE);
        double share;
        RTK_TRY(play_round(self, &share, error));
        if (share <= 0.5 || !self->has_curves)
            break;
    }
    return RTK_OK;
}

static rtk_status run(search *self, rtk_error *error) {
    const rtk_reduction *job = self->job;
    rtk_arena *arena = &self->source.arena;
    if (!rtk_tracks_unpack(&self->source, job->allocator, job->source) || !sort_tracks(self) ||
        !(self->prices = rtk_arena_new(arena, double, job->model->skeleton.joint_count)) ||
        !(self->worst = rtk_arena_new(arena, float, job->model->skeleton.joint_count)))
        return rtk_out_of_memory(error);
    self->swift_count = swift_count_of(self);
    self->on_frames.allocator = arena->allocator;
    for (size_t i = 0; i < RTK_COUNT(self->poses); i++)
        RTK_TRY(rtk_pose_create(job->allocator, job->model, &self->poses[i], error));
    RTK_TRY(rtk_levers_open(&self->levers, arena, job, self->poses[0], error));
    RTK_TRY(choose_frames(self, error));
    if (!self->best)
        return RTK_OK;

    double keys = (double)self->frames.count * self->frame_tracks + 1;
    int rounds = (int)rtk_clamp(KEYS_IN_ALL_ROUNDS / keys, FEWEST_ROUNDS, MOST_ROUNDS);
    bool has_passed = false;
    set_prices(self, 1);
    for (int round = 0; round < LAST_ROUND && (round < rounds || !has_passed); round++) {
        double share;
        RTK_TRY(play_round(self, &share, error));
        has_passed |= share <= 1 && round >= FREE_ROUNDS;
        adjust_prices(self, round < FREE_ROUNDS, share <= 1);
    }
    return RTK_OK;
}

rtk_status rtk_clip_quantize(const rtk_reduction *job, rtk_clip **out, rtk_error *error) {
    search self = {job};
    rtk_status status = run(&self, error);
    *out = status == RTK_OK ? self.best : NULL;
    if (status != RTK_OK)
        rtk_release(self.best);
    rtk_pose_destroy(self.poses[0]);
    rtk_pose_destroy(self.poses[1]);
    rtk_array_free(job->allocator, &self.frames);
    rtk_array_free(job->allocator, &self.probes);
    rtk_arena_free(&self.on_frames);
    rtk_arena_free(&self.source.arena);
    return status;
}
