/* Sorts a clip's tracks into constant, packed and loose, and stores each sort. */
#include "animation/clip_keys.h"

#include "animation/skeleton.h"
#include "base/curve.h"
#include "base/maths.h"

#include <stdlib.h>

static const rtk_asset_kind clip_keys_kind = {.name = "clip keys", .size = sizeof(rtk_clip_keys)};

/* The most that 16 bits may move a position or a scale. */
#define PACKING_TOLERANCE 5e-5
/* The chord of a turn of 11 degrees, up to which a straight line is within 0.002 of slerp. */
#define GENTLE_CHORD 0.096
/* With fewer moving tracks there is little to gain, and float keys are exact. */
enum { FEWEST_PACKED_TRACKS = RTK_LANES };

/* The packed and the loose are in the order of rtk_clip_keys.targets. */
typedef enum storage {
    CONSTANT,
    PACKED_ROTATION,
    PACKED_VECTOR,
    LOOSE,
    VALUE,
    MUSCLE,
    SORTS
} storage;

typedef struct plan {
    rtk_clip_track track;
    uint64_t node_key;
    uint32_t node;
    storage sort;
    double swiftest; /* Of a packed rotation: its widest turn between two keys, as a 4D chord. */
    float least[3], most[3]; /* Of a position or a scale. */
} plan;

typedef struct packer {
    rtk_clip_keys *keys;
    rtk_arena *arena;
    rtk_arena scratch;
    plan *plans;
    uint32_t count;
    plan *sorted[SORTS];
    uint32_t counts[SORTS];
    const plan **nodes; /* The first track of each. */
} packer;

/* ---- Planning ---- */

static bool drives_node(const rtk_clip_track *track) {
    return track->channel <= RTK_CHANNEL_MORPH_WEIGHTS;
}

/* Keeps the last track of each target. */
static bool list_tracks(packer *self, const rtk_clip_track *tracks, uint32_t count) {
    const rtk_allocator *allocator = &self->scratch.allocator;
    rtk_map places = {0};
    self->plans = rtk_arena_new(&self->scratch, plan, count);
    if (!self->plans || !rtk_map_reserve(allocator, &places, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        rtk_clip_track track = tracks[i];
        if (!track.keys.count)
            continue;
        if (drives_node(&track) || track.channel == RTK_CHANNEL_MUSCLE)
            track.keys.rotation =
                track.channel != RTK_CHANNEL_MORPH_WEIGHTS && track.keys.width == 4;
        uint64_t key =
            rtk_node_key(rtk_name_of(track.target), drives_node(&track) ? track.occurrence : 0);
        rtk_map_entry *place = rtk_map_insert(allocator, &places, rtk_node_key(key, track.channel));
        if (!place->number)
            place->number = ++self->count;
        self->plans[place->number - 1] = (plan){.track = track, .node_key = key};
    }
    rtk_map_free(allocator, &places);
    return true;
}

static bool list_nodes(packer *self) {
    const rtk_allocator *allocator = &self->scratch.allocator;
    rtk_map numbers = {0};
    const plan **firsts = rtk_arena_new(&self->scratch, const plan *, self->count);
    if (!firsts || !rtk_map_reserve(allocator, &numbers, self->count))
        return false;
    uint32_t count = 0;
    for (plan *p = self->plans; p < self->plans + self->count; p++) {
        if (!drives_node(&p->track))
            continue;
        rtk_map_entry *entry = rtk_map_insert(allocator, &numbers, p->node_key);
        if (!entry->number) {
            firsts[count] = p;
            entry->number = ++count;
        }
        p->node = (uint32_t)entry->number - 1;
    }
    rtk_map_free(allocator, &numbers);
    self->nodes = firsts;
    self->keys->node_count = count;
    return true;
}

/* A sum, so that the order of the tracks changes nothing. */
static uint64_t digest_of(const packer *self) {
    uint64_t sum = 0;
    for (const plan *p = self->plans; p < self->plans + self->count; p++) {
        const rtk_keys *keys = &p->track.keys;
        size_t bytes = sizeof(float) * keys->count * keys->width;
        uint64_t hash = rtk_hash_word(p->node_key, p->track.channel << 16 | keys->wrap << 8 |
                                                       keys->interpolation);
        hash = rtk_hash_bytes(hash, keys->times, sizeof(double) * keys->count);
        hash = rtk_hash_bytes(hash, keys->values, bytes);
        hash = rtk_hash_bytes(hash, keys->tangents, keys->tangents ? 2 * bytes : 0);
        sum += rtk_hash_bytes(hash, keys->modes, keys->modes ? keys->count : 0);
    }
    return sum;
}

static rtk_quat rotation_at(const float *q) {
    return rtk_quat_normalize((rtk_quat){q[0], q[1], q[2], q[3]});
}

static bool are_opposed(rtk_quat a, rtk_quat b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w < 0;
}

static rtk_quat negated(rtk_quat q) {
    return (rtk_quat){-q.x, -q.y, -q.z, -q.w};
}

static bool has_slopes(const rtk_keys *keys) {
    for (size_t i = 0; keys->tangents && i < 2 * (size_t)keys->count * keys->width; i++) {
        if (keys->tangents[i] != 0)
            return true;
    }
    return false;
}

/* Exporters bake their rounding into keys that were meant to be equal. */
static bool is_still_rotation(const rtk_keys *keys) {
    const float noise = 5e-6F;
    rtk_quat first = rotation_at(keys->values);
    for (size_t i = 1; i < keys->count; i++) {
        rtk_quat q = rotation_at(keys->values + 4 * i);
        if (are_opposed(first, q) && !keys->tangents)
            q = negated(q);
        if (fabsf(q.x - first.x) > noise || fabsf(q.y - first.y) > noise ||
            fabsf(q.z - first.z) > noise || fabsf(q.w - first.w) > noise)
            return false;
    }
    return true;
}

static double widest_chord(const rtk_keys *keys) {
    double least_cosine = 1;
    for (size_t i = 1; i < keys->count; i++) {
        const float *q = keys->values + 4 * i;
        least_cosine =
            rtk_min(least_cosine, fabsf(rtk_quat_dot(rotation_at(q - 4), rotation_at(q))));
    }
    return sqrt(2 - 2 * least_cosine);
}

/* Returns the widest of the three. */
static double measure_ranges(plan *p) {
    const rtk_keys *keys = &p->track.keys;
    double widest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        p->least[axis] = p->most[axis] = keys->values[axis];
        for (size_t i = 1; i < keys->count; i++) {
            p->least[axis] = rtk_minf(p->least[axis], keys->values[3 * i + axis]);
            p->most[axis] = rtk_maxf(p->most[axis], keys->values[3 * i + axis]);
        }
        widest = rtk_max(widest, (double)p->most[axis] - p->least[axis]);
    }
    return widest;
}

/* How far from its parent the clip starts any node, which tells what its units are. */
static double reach_of(const packer *self) {
    double reach = 0;
    for (const plan *p = self->plans; p < self->plans + self->count; p++) {
        const float *v = p->track.keys.values;
        if (p->track.channel == RTK_CHANNEL_POSITION)
            reach = rtk_max(reach, rtk_vec3_exact_length((rtk_vec3){v[0], v[1], v[2]}));
    }
    return reach;
}

static storage best_sort(plan *p, double reach) {
    const rtk_keys *keys = &p->track.keys;
    if (!drives_node(&p->track))
        return p->track.channel == RTK_CHANNEL_MUSCLE ? MUSCLE : VALUE;
    if (p->track.channel == RTK_CHANNEL_MORPH_WEIGHTS)
        return LOOSE;
    if (keys->rotation) {
        if (is_still_rotation(keys) && !has_slopes(keys))
            return CONSTANT;
        p->swiftest = widest_chord(keys);
        return rtk_keys_are_polyline(keys) ? PACKED_ROTATION : LOOSE;
    }
    double range = measure_ranges(p);
    double size = rtk_vec3_exact_length((rtk_vec3){p->most[0], p->most[1], p->most[2]});
    double noise = 1e-5 * rtk_clamp(size, 0.02, 1);
    if (p->track.channel == RTK_CHANNEL_POSITION)
        noise = rtk_max(noise, PACKING_TOLERANCE / 2 * rtk_min(reach, 1));
    if (range <= noise && !has_slopes(keys))
        return CONSTANT;
    bool fine_enough = range / UINT16_MAX / 2 <= PACKING_TOLERANCE;
    return fine_enough && rtk_keys_are_polyline(keys) ? PACKED_VECTOR : LOOSE;
}

static bool is_packed(const plan *p) {
    return p->sort == PACKED_ROTATION || p->sort == PACKED_VECTOR;
}

/* Chooses the frames, and makes loose whatever they do not suit. */
static bool choose_frames(packer *self) {
    const rtk_keys **tracks = rtk_arena_new(&self->scratch, const rtk_keys *, self->count);
    bool *fits = rtk_arena_new(&self->scratch, bool, self->count);
    if (!tracks || !fits)
        return false;
    uint32_t count = 0;
    double reach = reach_of(self);
    for (plan *p = self->plans; p < self->plans + self->count; p++) {
        p->sort = best_sort(p, reach);
        if (is_packed(p))
            tracks[count++] = &p->track.keys;
    }
    if (count >= FEWEST_PACKED_TRACKS) {
        rtk_frame_times *frames = &self->keys->frames;
        if (!rtk_frame_times_choose(&self->scratch.allocator, tracks, count, fits, frames))
            return false;
        void *chosen = (void *)frames->times;
        frames->times = rtk_arena_copy(&self->scratch, chosen, frames->count, sizeof(double));
        rtk_free(&self->scratch.allocator, chosen);
        if (!frames->times)
            return false;
    }
    for (plan *p = self->plans; p < self->plans + self->count; p++) {
        if (is_packed(p) && !*fits++)
            p->sort = LOOSE;
    }
    return true;
}

static int compare_swiftness(const void *left, const void *right) {
    const plan *a = left, *b = right;
    if (a->swiftest != b->swiftest)
        return a->swiftest > b->swiftest ? -1 : 1;
    return (a->node_key > b->node_key) - (a->node_key < b->node_key);
}

static uint32_t put_swift_first(plan *rotations, uint32_t count) {
    qsort(rotations, count, sizeof *rotations, compare_swiftness);
    uint32_t swift = 0;
    while (swift < count && rotations[swift].swiftest > GENTLE_CHORD)
        swift += RTK_LANES;
    return swift;
}

static bool sort_plans(packer *self) {
    plan *sorted = rtk_arena_new(&self->scratch, plan, self->count);
    if (!sorted)
        return false;
    for (storage sort = CONSTANT; sort < SORTS; sort++) {
        self->sorted[sort] = sorted;
        for (uint32_t i = 0; i < self->count; i++) {
            if (self->plans[i].sort == sort)
                *sorted++ = self->plans[i];
        }
        self->counts[sort] = (uint32_t)(sorted - self->sorted[sort]);
    }
    self->keys->swift_count =
        put_swift_first(self->sorted[PACKED_ROTATION], self->counts[PACKED_ROTATION]);
    self->keys->constant_count = self->counts[CONSTANT];
    self->keys->rotation_count = self->counts[PACKED_ROTATION];
    self->keys->vector_count = self->counts[PACKED_VECTOR];
    self->keys->loose_count = self->counts[LOOSE];
    self->keys->value_track_count = self->counts[VALUE];
    self->keys->muscle_track_count = self->counts[MUSCLE];
    return true;
}

/* ---- Storing ---- */

static bool is_unit_scale(const rtk_clip_track *track) {
    const float noise = 1e-6F, *v = track->keys.values;
    return track->channel == RTK_CHANNEL_SCALE && fabsf(v[0] - 1) < noise &&
           fabsf(v[1] - 1) < noise && fabsf(v[2] - 1) < noise;
}

static size_t constant_floats(const packer *self) {
    size_t count = 0;
    for (const plan *p = self->sorted[CONSTANT]; p < self->sorted[CONSTANT + 1]; p++)
        count += is_unit_scale(&p->track) ? 0 : p->track.keys.width;
    return count;
}

static size_t name_bytes(const packer *self) {
    size_t size = 0;
    for (uint32_t i = 0; i < self->keys->node_count; i++)
        size += strlen(self->nodes[i]->track.target) + 1;
    return size;
}

/* One block for all but the float keys: the arena's own guesses would add a tenth to a clip. */
static bool reserve_room(packer *self) {
    const size_t padding = 128;
    const rtk_clip_keys *keys = self->keys;
    size_t frame = sizeof(double) + rtk_packed_frame_size(keys) * sizeof(uint16_t);
    size_t floats = constant_floats(self) + 6 * (size_t)keys->vector_count;
    size_t targets = (size_t)keys->rotation_count + keys->vector_count + keys->loose_count;
    return rtk_arena_reserve(self->arena, keys->frames.count * frame + floats * sizeof(float) +
                                              keys->node_count * (sizeof(uint64_t) + 1) +
                                              name_bytes(self) +
                                              targets * sizeof(rtk_track_target) + padding);
}

static bool store_nodes(packer *self) {
    uint64_t *keys = rtk_arena_new(self->arena, uint64_t, self->keys->node_count);
    char *names = rtk_arena_new(self->arena, char, name_bytes(self));
    if (!keys || !names)
        return false;
    self->keys->node_keys = keys;
    self->keys->node_names = names;
    for (uint32_t i = 0; i < self->keys->node_count; i++) {
        keys[i] = self->nodes[i]->node_key;
        names = stpcpy(names, self->nodes[i]->track.target) + 1;
    }
    return true;
}

static bool store_targets(packer *self) {
    uint32_t count = (uint32_t)(self->sorted[VALUE] - self->sorted[PACKED_ROTATION]);
    const plan *plans = self->sorted[PACKED_ROTATION];
    rtk_track_target *targets = rtk_arena_new(self->arena, rtk_track_target, count);
    for (uint32_t i = 0; targets && i < count; i++)
        targets[i] = (rtk_track_target){plans[i].node, plans[i].track.channel};
    self->keys->targets = targets;
    return targets != NULL;
}

static int compare_targets(const void *left, const void *right) {
    const plan *a = left, *b = right;
    if (a->node != b->node)
        return a->node > b->node ? 1 : -1;
    return (a->track.channel > b->track.channel) - (a->track.channel < b->track.channel);
}

static bool store_constants(packer *self) {
    plan *first = self->sorted[CONSTANT], *end = first + self->counts[CONSTANT];
    qsort(first, self->counts[CONSTANT], sizeof *first, compare_targets);
    uint8_t *channels = rtk_arena_new(self->arena, uint8_t, self->keys->node_count);
    float *next = rtk_arena_new(self->arena, float, constant_floats(self));
    if (!channels || !next)
        return false;
    self->keys->still_channels = channels;
    self->keys->constants = next;
    for (const plan *p = first; p < end; p++) {
        if (is_unit_scale(&p->track)) {
            channels[p->node] |= RTK_UNIT_SCALE;
            continue;
        }
        channels[p->node] |= 1 << p->track.channel;
        rtk_keys_sample(&p->track.keys, p->track.keys.times[0], next);
        next += p->track.keys.width;
    }
    return true;
}

/* Which way round a half turn goes can hang on a dot product of 1e-11, so it is settled here,
 * before rounding: each key takes the sign nearer to the one before. */
static void pack_rotation(const rtk_clip_keys *keys, const plan *p, uint16_t *out) {
    rtk_quat before = {0, 0, 0, 0};
    for (uint32_t frame = 0; frame < keys->frames.count; frame++) {
        float value[4];
        rtk_keys_sample(&p->track.keys, keys->frames.times[frame], value);
        rtk_quat q = rotation_at(value);
        before = are_opposed(before, q) ? negated(q) : q;
        memcpy(value, &before, sizeof value);
        for (size_t i = 0; i < 4; i++)
            out[frame * rtk_packed_frame_size(keys) + i * keys->rotation_count] =
                (uint16_t)lround(value[i] * (double)RTK_PACKED_ONE);
    }
}

static void pack_vector(const rtk_clip_keys *keys, const plan *p, uint16_t *out, float *ranges) {
    size_t plane = keys->vector_count;
    double steps[3];
    for (size_t i = 0; i < 3; i++) {
        steps[i] = ((double)p->most[i] - p->least[i]) / UINT16_MAX;
        ranges[i * plane] = p->least[i];
        ranges[(3 + i) * plane] = (float)steps[i];
    }
    for (uint32_t frame = 0; frame < keys->frames.count; frame++) {
        float value[3];
        rtk_keys_sample(&p->track.keys, keys->frames.times[frame], value);
        for (size_t i = 0; i < 3; i++)
            out[frame * rtk_packed_frame_size(keys) + i * plane] =
                steps[i] > 0 ? (uint16_t)lround(((double)value[i] - p->least[i]) / steps[i]) : 0;
    }
}

static bool store_packed(packer *self) {
    rtk_clip_keys *keys = self->keys;
    if (!keys->frames.count)
        return true;
    size_t size = keys->frames.count * rtk_packed_frame_size(keys);
    float *ranges = rtk_arena_new(self->arena, float, 6 * (size_t)keys->vector_count + RTK_LANES);
    uint16_t *packed = rtk_arena_new(self->arena, uint16_t, size + RTK_LANES);
    keys->frames.times =
        rtk_arena_copy(self->arena, keys->frames.times, keys->frames.count, sizeof(double));
    if (!packed || !ranges || !keys->frames.times)
        return false;
    for (uint32_t i = 0; i < keys->rotation_count; i++)
        pack_rotation(keys, &self->sorted[PACKED_ROTATION][i], packed + i);
    uint16_t *vectors = packed + 4 * (size_t)keys->rotation_count;
    for (uint32_t i = 0; i < keys->vector_count; i++)
        pack_vector(keys, &self->sorted[PACKED_VECTOR][i], vectors + i, ranges + i);
    keys->packed = packed;
    keys->ranges = ranges;
    return true;
}

static bool store_loose(packer *self) {
    rtk_keys *loose = rtk_arena_new(self->arena, rtk_keys, self->counts[LOOSE]);
    self->keys->loose = loose;
    for (uint32_t i = 0; loose && i < self->counts[LOOSE]; i++) {
        loose[i] = self->sorted[LOOSE][i].track.keys;
        if (!rtk_keys_keep(&self->keys->asset, &loose[i]))
            return false;
    }
    return loose != NULL;
}

/* A humanoid's many tracks have the same times, which are kept once. */
static bool store_values(packer *self) {
    uint32_t count = self->counts[VALUE] + self->counts[MUSCLE];
    rtk_clip_track *tracks = rtk_arena_new(self->arena, rtk_clip_track, count);
    if (!tracks)
        return false;
    self->keys->value_tracks = tracks;
    self->keys->muscle_tracks = tracks + self->counts[VALUE];
    const rtk_keys *longest = NULL;
    for (uint32_t i = 0; i < count; i++) {
        tracks[i] = self->sorted[VALUE][i].track;
        rtk_keys *keys = &tracks[i].keys;
        bool shares = longest && keys->count <= longest->count &&
                      memcmp(keys->times, longest->times, keys->count * sizeof(double)) == 0;
        keys->times = shares ? NULL : keys->times;
        tracks[i].target = rtk_arena_text(self->arena, tracks[i].target);
        if (!tracks[i].target || !rtk_keys_keep(&self->keys->asset, keys))
            return false;
        if (shares)
            keys->times = longest->times;
        else if (!longest || keys->count > longest->count)
            longest = keys;
    }
    return true;
}

rtk_clip_keys *rtk_clip_keys_create(const rtk_allocator *allocator, const char *name,
                                    const rtk_clip_track *tracks, uint32_t count) {
    rtk_clip_keys *keys = rtk_asset_create(allocator, &clip_keys_kind, name);
    if (!keys)
        return NULL;
    rtk_arena *arena = &keys->asset.arena;
    packer self = {.keys = keys, .arena = arena, .scratch = {.allocator = arena->allocator}};
    bool ok = list_tracks(&self, tracks, count) && list_nodes(&self) && choose_frames(&self) &&
              sort_plans(&self) && reserve_room(&self) && store_nodes(&self) &&
              store_targets(&self) && store_constants(&self) && store_packed(&self) &&
              store_loose(&self) && store_values(&self);
    if (ok) {
        keys->asset.digest = digest_of(&self);
        /* A name outlasts a change in how a file encodes the same motion. */
        keys->blend_order = *keys->asset.name ? rtk_name_of(name) : keys->asset.digest;
    }
    rtk_arena_free(&self.scratch);
    if (!ok)
        rtk_release(keys);
    return ok ? keys : NULL;
}
