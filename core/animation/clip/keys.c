/* Stores each sort of track, as planned. */
#include "animation/clip/keys.h"

#include "animation/clip/key_plan.h"
#include "animation/clip/packed_rotation.h"
#include "base/curve.h"
#include "base/error.h"
#include "base/key.h"

#include <stdlib.h>

static const rtk_asset_kind clip_keys_kind = {.name = "clip keys", .size = sizeof(rtk_clip_keys)};

typedef struct packer {
    rtk_clip_keys *keys;
    rtk_arena *arena;
    const rtk_quantized_tracks *quantized;
    rtk_clip_plan plan;
    /* These three are in the plan's scratch, until their size is known. */
    rtk_clip_nodes nodes;
    const rtk_compressed_nodes *compressed;
    const uint8_t *still_channels;
} packer;

/* A sum, so that the order of the tracks changes nothing. */
static uint64_t digest_of(const packer *self) {
    uint64_t sum = 0;
    for (const rtk_track_plan *p = self->plan.tracks; p < self->plan.tracks + self->plan.count;
         p++) {
        const rtk_keys *keys = &p->track.keys;
        size_t bytes = sizeof(float) * keys->count * keys->width;
        uint64_t hash = rtk_hash_word(p->node_key, p->track.channel << 16 | keys->wrap << 8 |
                                                       keys->interpolation);
        hash = rtk_hash_bytes(hash, keys->times, sizeof(double) * keys->count);
        hash = rtk_hash_bytes(hash, keys->values, bytes);
        hash = rtk_hash_bytes(hash, keys->tangents, keys->tangents ? 2 * bytes : 0);
        sum += rtk_hash_bytes(hash, keys->modes, keys->modes ? keys->count : 0);
    }
    for (uint32_t i = 0; i < self->plan.quantized_count; i++)
        sum =
            rtk_hash_word(sum, self->plan.tracks[i].node_key + self->plan.tracks[i].track.channel);
    return self->quantized ? rtk_hash_bytes(sum, self->quantized, self->quantized->size) : sum;
}

static void take_counts(rtk_clip_keys *keys, const rtk_clip_plan *plan) {
    keys->node_count = plan->node_count;
    keys->frames = plan->frames;
    keys->swift_count = plan->swift_count;
    keys->constant_count = plan->counts[RTK_CONSTANT_TRACK];
    keys->rotation_count = plan->counts[RTK_PACKED_ROTATION];
    keys->vector_count = plan->counts[RTK_PACKED_VECTOR];
    keys->loose_count = plan->counts[RTK_LOOSE_TRACK];
    keys->moving_count =
        (uint32_t)(plan->sorted[RTK_VALUE_TRACK] - plan->sorted[RTK_PACKED_ROTATION]);
    keys->value_track_count = plan->counts[RTK_VALUE_TRACK];
    keys->muscle_track_count = plan->counts[RTK_MUSCLE_TRACK];
}

static bool is_unit_scale(const rtk_clip_track *track) {
    const float noise = 1e-6F, *v = track->keys.values;
    return track->channel == RTK_CHANNEL_SCALE && fabsf(v[0] - 1) < noise &&
           fabsf(v[1] - 1) < noise && fabsf(v[2] - 1) < noise;
}

static size_t constant_floats(const packer *self) {
    size_t count = 0;
    for (const rtk_track_plan *p = self->plan.sorted[RTK_CONSTANT_TRACK];
         p < self->plan.sorted[RTK_CONSTANT_TRACK + 1]; p++)
        count += is_unit_scale(&p->track) ? 0 : p->track.keys.width;
    return count;
}

static size_t name_bytes(const packer *self) {
    size_t size = 0;
    for (uint32_t i = 0; i < self->keys->node_count; i++)
        size += strlen(self->plan.nodes[i]->track.target) + 1;
    return size;
}

/* Both with the padding that kernels read. */
static size_t range_floats(const rtk_clip_keys *keys) {
    return 6 * (size_t)keys->vector_count + RTK_LANES;
}

static size_t packed_numbers(const rtk_clip_keys *keys) {
    return keys->frames.count * rtk_packed_frame_size(keys) + RTK_LANES;
}

/* One block for all but the float keys: the arena's own guesses would add a tenth to a clip. */
static bool reserve_room(packer *self) {
    const rtk_clip_keys *keys = self->keys;
    const bool is_plain = !self->compressed, has_frames = keys->frames.count;
    const size_t sizes[] = {
        is_plain ? keys->node_count * sizeof *keys->node_keys : self->compressed->size,
        is_plain ? name_bytes(self) : strlen(self->nodes.names) + 1,
        is_plain ? constant_floats(self) * sizeof *keys->constants : 0,
        keys->moving_count * sizeof *keys->targets,
        keys->node_count * sizeof *keys->still_channels,
        has_frames ? range_floats(keys) * sizeof *keys->ranges : 0,
        has_frames ? packed_numbers(keys) * sizeof *keys->packed : 0,
        keys->frames.count * sizeof *keys->frames.times,
        rtk_quantized_count(self->quantized) ? self->quantized->size : 0,
    };
    size_t room = 0;
    for (size_t i = 0; i < RTK_COUNT(sizes); i++)
        room += rtk_arena_room_for(sizes[i]);
    return rtk_arena_reserve(self->arena, room);
}

static bool list_names(packer *self) {
    uint64_t *keys = rtk_arena_new(&self->plan.scratch, uint64_t, self->keys->node_count);
    char *names = rtk_arena_new(&self->plan.scratch, char, name_bytes(self) + 1);
    if (!keys || !names)
        return false;
    self->nodes.keys = keys;
    self->nodes.names = names;
    for (uint32_t i = 0; i < self->keys->node_count; i++) {
        keys[i] = self->plan.nodes[i]->node_key;
        const char *name = self->plan.nodes[i]->track.target;
        size_t size = strlen(name) + 1;
        memcpy(names, name, size);
        names += size;
    }
    return true;
}

static bool compress_nodes(packer *self) {
    if (self->quantized)
        self->compressed =
            rtk_nodes_compress(&self->plan.scratch, &self->nodes, self->keys->node_count,
                               name_bytes(self), constant_floats(self));
    return self->compressed || !self->quantized;
}

static bool store_nodes(packer *self) {
    rtk_clip_keys *keys = self->keys;
    keys->still_channels = rtk_arena_copy(self->arena, self->still_channels, keys->node_count, 1);
    if (self->compressed) {
        keys->compressed_nodes =
            rtk_arena_copy(self->arena, self->compressed, self->compressed->size, 1);
        keys->node_names = rtk_arena_text(self->arena, self->nodes.names);
        return keys->still_channels && keys->compressed_nodes && keys->node_names;
    }
    keys->node_keys =
        rtk_arena_copy(self->arena, self->nodes.keys, keys->node_count, sizeof(uint64_t));
    keys->node_names = rtk_arena_copy(self->arena, self->nodes.names, name_bytes(self), 1);
    keys->constants =
        rtk_arena_copy(self->arena, self->nodes.constants, constant_floats(self), sizeof(float));
    return keys->still_channels && keys->node_keys && keys->node_names && keys->constants;
}

static bool store_targets(packer *self) {
    uint32_t count = self->keys->moving_count;
    const rtk_track_plan *plans = self->plan.sorted[RTK_PACKED_ROTATION];
    rtk_track_target *targets = rtk_arena_new(self->arena, rtk_track_target, count);
    for (uint32_t i = 0; targets && i < count; i++)
        targets[i] = (rtk_track_target){plans[i].node, plans[i].track.channel};
    self->keys->targets = targets;
    return targets != NULL;
}

static int compare_targets(const void *left, const void *right) {
    const rtk_track_plan *a = left, *b = right;
    if (a->node != b->node)
        return a->node > b->node ? 1 : -1;
    return (a->track.channel > b->track.channel) - (a->track.channel < b->track.channel);
}

static bool list_constants(packer *self) {
    rtk_track_plan *first = self->plan.sorted[RTK_CONSTANT_TRACK],
                   *end = first + self->plan.counts[RTK_CONSTANT_TRACK];
    qsort(first, self->plan.counts[RTK_CONSTANT_TRACK], sizeof *first, compare_targets);
    uint8_t *channels = rtk_arena_new(&self->plan.scratch, uint8_t, self->keys->node_count);
    float *next = rtk_arena_new(&self->plan.scratch, float, constant_floats(self));
    if (!channels || !next)
        return false;
    self->still_channels = channels;
    self->nodes.constants = next;
    for (const rtk_track_plan *p = first; p < end; p++) {
        if (is_unit_scale(&p->track)) {
            channels[p->node] |= RTK_UNIT_SCALE;
            continue;
        }
        channels[p->node] |= 1 << p->track.channel;
        /* Making a rounded rotation unit would undo the rounding, so that waits for its use. */
        if (self->quantized)
            memcpy(next, p->track.keys.values, p->track.keys.width * sizeof *next);
        else
            rtk_keys_sample(&p->track.keys, p->track.keys.times[0], next);
        next += p->track.keys.width;
    }
    return true;
}

static void pack_rotation(const rtk_clip_keys *keys, const rtk_track_plan *p, uint16_t *out) {
    rtk_quat before = {0, 0, 0, 0};
    for (uint32_t frame = 0; frame < keys->frames.count; frame++) {
        float value[4];
        rtk_keys_sample(&p->track.keys, keys->frames.times[frame], value);
        rtk_pack_rotation(value, &before, (int16_t *)out + frame * rtk_packed_frame_size(keys),
                          keys->rotation_count);
    }
}

static void pack_vector(const rtk_clip_keys *keys, const rtk_track_plan *p, uint16_t *out,
                        float *ranges) {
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
    float *ranges = rtk_arena_new(self->arena, float, range_floats(keys));
    uint16_t *packed = rtk_arena_new(self->arena, uint16_t, packed_numbers(keys));
    keys->frames.times =
        rtk_arena_copy(self->arena, keys->frames.times, keys->frames.count, sizeof(double));
    if (!packed || !ranges || !keys->frames.times)
        return false;
    for (uint32_t i = 0; i < keys->rotation_count; i++)
        pack_rotation(keys, &self->plan.sorted[RTK_PACKED_ROTATION][i], packed + i);
    uint16_t *vectors = packed + 4 * (size_t)keys->rotation_count;
    for (uint32_t i = 0; i < keys->vector_count; i++)
        pack_vector(keys, &self->plan.sorted[RTK_PACKED_VECTOR][i], vectors + i, ranges + i);
    keys->packed = packed;
    keys->ranges = ranges;
    return true;
}

static bool store_quantized(packer *self) {
    if (!rtk_quantized_count(self->quantized))
        return true;
    self->keys->quantized = rtk_arena_copy(self->arena, self->quantized, self->quantized->size, 1);
    return self->keys->quantized != NULL;
}

static bool store_loose(packer *self) {
    rtk_keys *loose = rtk_arena_new(self->arena, rtk_keys, self->plan.counts[RTK_LOOSE_TRACK]);
    self->keys->loose = loose;
    for (uint32_t i = 0; loose && i < self->plan.counts[RTK_LOOSE_TRACK]; i++) {
        loose[i] = self->plan.sorted[RTK_LOOSE_TRACK][i].track.keys;
        if (!rtk_keys_keep(&self->keys->asset, &loose[i]))
            return false;
    }
    return loose != NULL;
}

/* A humanoid's many tracks have the same times, which are kept once. */
static bool store_values(packer *self) {
    uint32_t count = self->plan.counts[RTK_VALUE_TRACK] + self->plan.counts[RTK_MUSCLE_TRACK];
    rtk_clip_track *tracks = rtk_arena_new(self->arena, rtk_clip_track, count);
    if (!tracks)
        return false;
    self->keys->value_tracks = tracks;
    self->keys->muscle_tracks = tracks + self->plan.counts[RTK_VALUE_TRACK];
    const rtk_keys *longest = NULL;
    for (uint32_t i = 0; i < count; i++) {
        tracks[i] = self->plan.sorted[RTK_VALUE_TRACK][i].track;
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

static bool store(packer *self) {
    take_counts(self->keys, &self->plan);
    return list_names(self) && list_constants(self) && compress_nodes(self) && reserve_room(self) &&
           store_nodes(self) && store_targets(self) && store_packed(self) &&
           store_quantized(self) && store_loose(self) && store_values(self);
}

rtk_clip_keys *rtk_clip_keys_create(const rtk_allocator *allocator, const char *name,
                                    const rtk_clip_track *tracks, uint32_t count,
                                    const rtk_quantized_tracks *quantized) {
    rtk_clip_keys *keys = rtk_asset_create(allocator, &clip_keys_kind, name);
    if (!keys)
        return NULL;
    rtk_arena *arena = &keys->asset.arena;
    packer self = {keys, arena, quantized, {{arena->allocator}, rtk_quantized_count(quantized)}};
    bool ok = rtk_clip_plan_make(&self.plan, tracks, count) && store(&self);
    if (ok) {
        keys->asset.digest = digest_of(&self);
        /* A name outlasts a change in how a file encodes the same motion. */
        keys->blend_order = *keys->asset.name ? rtk_name_of(name) : keys->asset.digest;
    }
    rtk_arena_free(&self.plan.scratch);
    if (!ok)
        rtk_release(keys);
    return ok ? keys : NULL;
}

bool rtk_clip_open_nodes(const rtk_clip_keys *keys, rtk_arena *scratch, rtk_clip_nodes *out) {
    *out = (rtk_clip_nodes){keys->node_keys, keys->node_names, keys->constants};
    if (!keys->compressed_nodes)
        return true;
    if (!rtk_nodes_expand(scratch, keys->compressed_nodes, out))
        return false;
    float *next = (float *)out->constants;
    for (uint32_t node = 0; node < keys->node_count; node++) {
        const unsigned still = keys->still_channels[node];
        next += still & RTK_STILL_POSITION ? 3 : 0;
        if (still & RTK_STILL_ROTATION) {
            rtk_quat unit = rtk_key_rotation(next);
            memcpy(next, &unit, sizeof unit);
            next += 4;
        }
        next += still & RTK_STILL_SCALE ? 3 : 0;
    }
    return true;
}
