/* Animations: each becomes a clip's definition, with a track for each channel. */
#include "io/gltf/reader.h"

#include <inttypes.h>
#include <string.h>

typedef struct target_path {
    const char *name, *type;
    rtk_channel channel;
} target_path;

static const target_path *find_path(const char *name) {
    static const target_path paths[] = {{"translation", "VEC3", RTK_CHANNEL_POSITION},
                                        {"rotation", "VEC4", RTK_CHANNEL_ROTATION},
                                        {"scale", "VEC3", RTK_CHANNEL_SCALE},
                                        {"weights", "SCALAR", RTK_CHANNEL_MORPH_WEIGHTS}};
    for (size_t i = 0; i < RTK_COUNT(paths); i++) {
        if (!strcmp(name, paths[i].name))
            return &paths[i];
    }
    return NULL;
}

static rtk_interpolation read_interpolation(rtk_gltf *gltf, const json_t *sampler) {
    const char *name = rtk_gltf_text(gltf, sampler, "interpolation");
    if (!name || !strcmp(name, "LINEAR"))
        return RTK_LINEAR;
    if (!strcmp(name, "STEP"))
        return RTK_STEP;
    if (strcmp(name, "CUBICSPLINE") != 0)
        rtk_gltf_fail(gltf, sampler, "interpolation",
                      "expected LINEAR, STEP or CUBICSPLINE, got \"%.40s\"", name);
    return RTK_CUBIC;
}

/* glTF stores each cubic key as incoming tangent, value, outgoing tangent. */
static void split_tangents(rtk_gltf *gltf, rtk_keys *keys) {
    size_t width = keys->width, bytes = width * sizeof(float);
    float *values = rtk_gltf_new(gltf, float, keys->count *width);
    float *tangents = rtk_gltf_new(gltf, float, keys->count *width * 2);
    for (size_t key = 0; values && tangents && key < keys->count; key++) {
        const float *stored = keys->values + key * width * 3;
        memcpy(tangents + key * width * 2, stored, bytes);
        memcpy(values + key * width, stored + width, bytes);
        memcpy(tangents + key * width * 2 + width, stored + width * 2, bytes);
    }
    keys->values = values;
    keys->tangents = tangents;
}

/* `keys` comes with its width if it is of morph weights, which are stored as scalars. */
static bool read_keys(rtk_gltf *gltf, const json_t *sampler, const char *type, rtk_keys *keys,
                      uint64_t *keys_in_clip) {
    rtk_gltf_accessor *input = rtk_gltf_accessor_of(gltf, sampler, "input", "SCALAR");
    rtk_gltf_accessor *output = rtk_gltf_accessor_of(gltf, sampler, "output", type);
    keys->interpolation = read_interpolation(gltf, sampler);
    if (!rtk_gltf_require(gltf, sampler, "input") || !rtk_gltf_require(gltf, sampler, "output"))
        return false;
    keys->count = input->count;
    keys->width = keys->width ? keys->width : output->width;
    *keys_in_clip += keys->count;
    if (!rtk_gltf_limit(gltf, sampler, "input", *keys_in_clip, RTK_MAX_KEYS, "keys in one clip"))
        return false;

    bool cubic = keys->interpolation == RTK_CUBIC;
    uint64_t numbers = (uint64_t)keys->count * keys->width * (cubic ? 3 : 1);
    if (output->count != numbers / output->width)
        return rtk_gltf_fail(gltf, sampler, "output", "has %u elements, but %u keys need %" PRIu64,
                             output->count, keys->count, numbers / output->width);
    /* Channels may share their accessors, but each track is stored by itself. */
    if (!rtk_gltf_charge(gltf, sampler, numbers * sizeof(float) + keys->count * sizeof(double)))
        return false;
    keys->times = rtk_gltf_decode_times(gltf, input);
    if (!keys->times)
        return rtk_gltf_failed_for(gltf, sampler, "input");
    keys->values = rtk_gltf_decode_floats(gltf, output);
    if (!keys->values)
        return rtk_gltf_failed_for(gltf, sampler, "output");
    if (cubic)
        split_tangents(gltf, keys);

    rtk_error cause;
    if (rtk_gltf_ok(gltf) && rtk_keys_check(keys, &cause) != RTK_OK)
        return rtk_gltf_fail_with(gltf, sampler, "input", &cause);
    return rtk_gltf_ok(gltf);
}

/* False also for a channel that is left out, which is no failure. */
static bool read_channel(rtk_gltf *gltf, const json_t *json, const json_t *samplers,
                         rtk_clip_track *track, uint64_t *keys_in_clip) {
    const json_t *target = rtk_gltf_object(gltf, json, "target");
    uint64_t sampler = rtk_gltf_size(gltf, json, "sampler", 0);
    int32_t index = rtk_gltf_index(gltf, target, "node", "nodes");
    const char *path_name = rtk_gltf_text(gltf, target, "path");
    if (!rtk_gltf_require(gltf, json, "target") || !rtk_gltf_require(gltf, json, "sampler") ||
        !rtk_gltf_require(gltf, target, "path"))
        return false;
    if (sampler >= json_array_size(samplers))
        return rtk_gltf_fail(gltf, json, "sampler",
                             "samplers[%" PRIu64 "] does not exist: the animation has %zu", sampler,
                             json_array_size(samplers));
    if (index == RTK_NO_INDEX) {
        rtk_gltf_warn(gltf, json, "left out, as it moves no node");
        return false;
    }
    const target_path *path = find_path(path_name);
    if (!path)
        return rtk_gltf_fail(gltf, target, "path",
                             "expected translation, rotation, scale or weights, got \"%.40s\"",
                             path_name);

    const rtk_node *node = &gltf->draft->model.nodes[index];
    bool morphs = path->channel == RTK_CHANNEL_MORPH_WEIGHTS;
    if (morphs && !node->morph_count) {
        rtk_gltf_warn(gltf, json, "left out, as its node has no morph targets");
        return false;
    }
    *track = (rtk_clip_track){path->channel, node->name, gltf->nodes[index].occurrence};
    track->keys.width = morphs ? node->morph_count : 0;
    track->keys.rotation = path->channel == RTK_CHANNEL_ROTATION;
    return rtk_gltf_charge(gltf, json, strlen(node->name)) &&
           read_keys(gltf, rtk_gltf_item(gltf, samplers, (size_t)sampler), path->type, &track->keys,
                     keys_in_clip);
}

static void read_animation(rtk_gltf *gltf, const json_t *json, rtk_clip_def *clip) {
    const json_t *channels = rtk_gltf_array(gltf, json, "channels");
    const json_t *samplers = rtk_gltf_array(gltf, json, "samplers");
    rtk_clip_track *tracks = rtk_gltf_new(gltf, rtk_clip_track, json_array_size(channels));
    *clip = rtk_clip_default();
    clip->name = rtk_gltf_name(gltf, json);
    clip->tracks = tracks;
    uint64_t keys_in_clip = 0;
    for (size_t i = 0; i < json_array_size(channels) && rtk_gltf_ok(gltf); i++) {
        const json_t *channel = rtk_gltf_item(gltf, channels, i);
        if (read_channel(gltf, channel, samplers, &tracks[clip->track_count], &keys_in_clip))
            clip->track_count++;
    }
}

bool rtk_gltf_read_animations(rtk_gltf *gltf) {
    uint32_t count = rtk_gltf_count(gltf, "animations");
    rtk_clip_def *clips = rtk_gltf_new(gltf, rtk_clip_def, count);
    for (uint32_t i = 0; i < count && rtk_gltf_ok(gltf); i++)
        read_animation(gltf, rtk_gltf_get(gltf, "animations", i), &clips[i]);
    gltf->draft->clips = clips;
    gltf->draft->clip_count = count;
    return rtk_gltf_ok(gltf);
}
