#include "animation/clip/tracks.h"

#include "animation/clip/packed_rotation.h"
#include "base/curve.h"
#include "base/error.h"
#include "base/maths.h"

static rtk_clip_track empty_track(const rtk_clip_nodes *nodes, const char *const *names,
                                  rtk_track_target target) {
    rtk_clip_track track = {(rtk_channel)target.channel, names[target.node],
                            rtk_node_occurrence(names[target.node], nodes->keys[target.node])};
    track.keys.rotation = track.channel == RTK_CHANNEL_ROTATION;
    track.keys.width = track.keys.rotation ? 4 : 3;
    return track;
}

/* `index` counts the packed rotations, and then the packed vectors. */
static bool unpack_frames(rtk_arena *arena, const rtk_clip_keys *keys, uint32_t index,
                          rtk_keys *out) {
    float *value = rtk_arena_new(arena, float, (size_t)keys->frames.count * out->width);
    out->count = keys->frames.count;
    out->times = keys->frames.times;
    out->values = value;
    size_t rotations = keys->rotation_count, vectors = keys->vector_count;
    for (uint32_t frame = 0; value && frame < out->count; frame++) {
        const uint16_t *packed = keys->packed + frame * rtk_packed_frame_size(keys);
        if (out->rotation)
            rtk_unpack_rotation((const int16_t *)packed + index, rotations, value);
        for (size_t i = 0; !out->rotation && i < 3; i++) {
            size_t at = i * vectors + index - rotations;
            value[i] = keys->ranges[at] +
                       keys->ranges[3 * vectors + at] * (float)packed[4 * rotations + at];
        }
        value += out->width;
    }
    return value != NULL;
}

/* The tracks are in the order of their targets. */
static bool unpack_moving(rtk_arena *arena, const rtk_clip_keys *keys, rtk_clip_track *tracks) {
    for (uint32_t i = 0; i < keys->rotation_count + keys->vector_count; i++, tracks++) {
        if (!unpack_frames(arena, keys, i, &tracks->keys))
            return false;
    }
    for (uint32_t i = 0; i < keys->loose_count; i++)
        tracks[rtk_quantized_count(keys->quantized) + i].keys = keys->loose[i];
    return !keys->quantized || rtk_quantized_unpack(arena, keys->quantized, tracks);
}

static void unpack_constants(const rtk_clip_keys *keys, const rtk_clip_nodes *nodes,
                             const char *const *names, rtk_clip_track *out) {
    static const double start = 0;
    static const float ones[] = {1, 1, 1};
    const float *constant = nodes->constants;
    for (uint32_t node = 0; node < keys->node_count; node++) {
        unsigned still = keys->still_channels[node];
        for (unsigned channel = 0; channel <= RTK_CHANNEL_SCALE; channel++) {
            bool is_unit = channel == RTK_CHANNEL_SCALE && still & RTK_UNIT_SCALE;
            if (!is_unit && !(still & 1U << channel))
                continue;
            *out = empty_track(nodes, names, (rtk_track_target){node, channel});
            out->keys.count = 1;
            out->keys.times = &start;
            out->keys.values = is_unit ? ones : constant;
            constant += is_unit ? 0 : out->keys.width;
            out++;
        }
    }
}

bool rtk_tracks_unpack(rtk_tracks *tracks, const rtk_allocator *allocator, const rtk_clip *clip) {
    const rtk_clip_keys *keys = clip->keys;
    uint32_t moving = keys->moving_count;
    uint32_t others = keys->value_track_count + keys->muscle_track_count;
    *tracks = (rtk_tracks){.count = keys->constant_count + moving + others};
    if (allocator)
        tracks->arena.allocator = *allocator;
    tracks->items = rtk_arena_new(&tracks->arena, rtk_clip_track, tracks->count);
    const char **names = rtk_arena_new(&tracks->arena, const char *, keys->node_count);
    rtk_clip_nodes nodes;
    if (!tracks->items || !names || !rtk_clip_open_nodes(keys, &tracks->arena, &nodes))
        return false;
    for (uint32_t i = 0; i < keys->node_count; i++)
        names[i] = i ? rtk_next_node_name(names[i - 1]) : nodes.names;
    unpack_constants(keys, &nodes, names, tracks->items);
    rtk_clip_track *track = tracks->items + keys->constant_count;
    for (uint32_t i = 0; i < moving; i++)
        track[i] = empty_track(&nodes, names, keys->targets[i]);
    for (uint32_t i = 0; i < others; i++)
        track[moving + i] = keys->value_tracks[i];
    return unpack_moving(&tracks->arena, keys, track);
}

rtk_status rtk_tracks_pack(const rtk_tracks *tracks, double duration,
                           const rtk_clip_options *options, rtk_clip **out, rtk_error *error) {
    const rtk_allocator *allocator = &tracks->arena.allocator;
    rtk_clip_def def = rtk_clip_default();
    def.name = options->name;
    def.duration = duration;
    def.tracks = tracks->items;
    def.track_count = tracks->count;
    rtk_clip *plain;
    RTK_TRY(rtk_clip_pack(allocator, &def, tracks->quantized, &plain, error));
    rtk_status status = rtk_clip_derive(allocator, plain, options, out, error);
    rtk_release(plain);
    return status;
}

static bool has_cubics(const rtk_keys *keys) {
    return keys->modes ? memchr(keys->modes, RTK_CUBIC, keys->count) != NULL
                       : keys->interpolation == RTK_CUBIC;
}

bool rtk_key_writer_open(rtk_key_writer *writer, rtk_arena *arena, const rtk_keys *like,
                         uint32_t capacity) {
    size_t floats = (size_t)capacity * like->width;
    bool cubic = has_cubics(like);
    *writer = (rtk_key_writer){*like};
    writer->keys.count = 0;
    writer->keys.times = writer->times = rtk_arena_new(arena, double, capacity);
    writer->keys.values = writer->values = rtk_arena_new(arena, float, floats);
    writer->keys.tangents = writer->tangents =
        cubic ? rtk_arena_new(arena, float, 2 * floats) : NULL;
    writer->modes = rtk_arena_new(arena, uint8_t, capacity);
    writer->keys.modes = like->modes ? writer->modes : NULL;
    return writer->times && writer->values && writer->modes && (writer->tangents || !cubic);
}

uint32_t rtk_key_writer_copy(rtk_key_writer *writer, const rtk_keys *source, uint32_t key) {
    size_t width = source->width, at = writer->keys.count++;
    writer->times[at] = source->times[key];
    writer->modes[at] = (uint8_t)rtk_key_mode(source, key);
    memcpy(writer->values + at * width, source->values + key * width, width * sizeof(float));
    if (writer->tangents && source->tangents)
        memcpy(writer->tangents + 2 * at * width, source->tangents + 2 * width * key,
               2 * width * sizeof(float));
    return (uint32_t)at;
}

/* With tangents of its own, a curve no longer picks the nearer of q and -q by itself. */
static void keep_to_one_side(float *rotations, uint32_t count) {
    for (float *q = rotations + 4; q < rotations + 4 * (size_t)count; q += 4) {
        bool opposed = q[0] * q[-4] + q[1] * q[-3] + q[2] * q[-2] + q[3] * q[-1] < 0;
        for (int i = 0; opposed && i < 4; i++)
            q[i] = -q[i];
    }
}

bool rtk_keys_spell_out(rtk_arena *arena, rtk_keys *keys) {
    if (keys->tangents || !has_cubics(keys))
        return true;
    rtk_key_writer writer;
    if (!rtk_key_writer_open(&writer, arena, keys, keys->count))
        return false;
    for (uint32_t key = 0; key < keys->count; key++)
        rtk_key_writer_copy(&writer, keys, key);
    if (keys->rotation)
        keep_to_one_side(writer.values, keys->count);
    keys->values = writer.values;
    for (uint32_t key = 0; writer.tangents && key < keys->count; key++) {
        float *incoming = writer.tangents + 2 * (size_t)key * keys->width;
        for (uint32_t i = 0; i < keys->width; i++)
            incoming[i] = incoming[keys->width + i] = rtk_keys_automatic_tangent(keys, key, i);
    }
    *keys = writer.keys;
    return true;
}
