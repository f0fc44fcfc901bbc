/* Animations: each becomes a clip's definition, with a track for each channel. */
#include "base/scalar.h"
#include "io/gltf/weights.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct clip_reader {
    rtk_gltf *gltf;
    rtk_clip_track *tracks;
    uint32_t track_count;
    int32_t *weighted_nodes; /* These have channels for their weights. */
    uint32_t weighted_count;
    uint64_t key_count;
} clip_reader;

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

static rtk_clip_track *add_track(clip_reader *self, rtk_channel channel, int32_t node) {
    const rtk_gltf_node *target = &self->gltf->nodes[node];
    rtk_gltf_charge(self->gltf, target->json, strlen(target->kept->name));
    rtk_clip_track *track = &self->tracks[self->track_count++];
    *track = (rtk_clip_track){channel, target->kept->name, target->occurrence};
    return track;
}

static void add_weights(clip_reader *self, int32_t node, uint32_t first, rtk_keys keys) {
    rtk_gltf_node *target = &self->gltf->nodes[node];
    rtk_gltf_charge(self->gltf, target->json, sizeof(rtk_gltf_weight_channel));
    rtk_gltf_weight_channel *added = rtk_gltf_new(self->gltf, rtk_gltf_weight_channel, 1);
    if (!added)
        return;
    if (!target->weight_channels) {
        target->weight_track = add_track(self, RTK_CHANNEL_MORPH_WEIGHTS, node);
        self->weighted_nodes[self->weighted_count++] = node;
    }
    /* Of two channels for the same weights, the later counts. */
    rtk_gltf_weight_channel **place = &target->weight_channels;
    while (*place && (*place)->first < first)
        place = &(*place)->next;
    bool replaces = *place && (*place)->first == first;
    *added = (rtk_gltf_weight_channel){first, keys, replaces ? (*place)->next : *place};
    *place = added;
}

static void read_transform(clip_reader *self, const json_t *sampler, rtk_gltf_target target) {
    rtk_keys keys = {.rotation = target.property == RTK_GLTF_ROTATION};
    if (!read_keys(self->gltf, sampler, keys.rotation ? "VEC4" : "VEC3", &keys, &self->key_count))
        return;
    rtk_channel channel = keys.rotation                       ? RTK_CHANNEL_ROTATION
                          : target.property == RTK_GLTF_SCALE ? RTK_CHANNEL_SCALE
                                                              : RTK_CHANNEL_POSITION;
    if (channel != RTK_CHANNEL_SCALE)
        rtk_gltf_turn_root_keys(self->gltf, target.index, &keys);
    add_track(self, channel, target.index)->keys = keys;
}

static void read_morphs(clip_reader *self, const json_t *json, const json_t *sampler,
                        rtk_gltf_target target) {
    uint32_t count = self->gltf->nodes[target.index].morph_target_count;
    rtk_keys keys = {.width = target.property == RTK_GLTF_WEIGHTS ? count : 1};
    if (target.weight >= count)
        rtk_gltf_warn(self->gltf, json,
                      count ? "left out, as its node has no such morph target"
                            : "left out, as its node has no morph targets");
    else if (read_keys(self->gltf, sampler, "SCALAR", &keys, &self->key_count))
        add_weights(self, target.index, (uint32_t)target.weight, keys);
}

static void read_visibility(clip_reader *self, const json_t *sampler, int32_t node) {
    rtk_keys keys = {0};
    if (!read_keys(self->gltf, sampler, "SCALAR", &keys, &self->key_count))
        return;
    float *flags = rtk_gltf_new(self->gltf, float, keys.count);
    for (uint32_t i = 0; flags && keys.values && i < keys.count; i++)
        flags[i] = keys.values[i] != 0 ? 1 : 0;
    rtk_node *kept = self->gltf->nodes[node].kept;
    if (!kept->visibility_weight)
        kept->visibility_weight = rtk_gltf_add_weights(self->gltf, node, 1, 1);
    add_weights(self, node, kept->visibility_weight - 1,
                (rtk_keys){keys.count, 1, RTK_STEP, .times = keys.times, .values = flags});
}

static const float *divided(rtk_gltf *gltf, const float *numbers, size_t count, double divisor) {
    float *quotients = numbers ? rtk_gltf_new(gltf, float, count) : NULL;
    for (size_t i = 0; quotients && i < count; i++)
        quotients[i] = (float)rtk_clamp(numbers[i] / divisor, -1e30, 1e30);
    return quotients;
}

/* The weights multiply the lens at rest, so they have no unit and need no rescaling. */
static void read_lens(clip_reader *self, const json_t *json, const json_t *sampler,
                      rtk_gltf_target target) {
    rtk_gltf *gltf = self->gltf;
    const rtk_gltf_node *holder = gltf->camera_holders[target.index];
    rtk_keys keys = {0};
    /* A brain has an aspect of its own. */
    if (!holder || target.property == RTK_GLTF_ASPECT ||
        !read_keys(gltf, sampler, "SCALAR", &keys, &self->key_count))
        return;
    const rtk_model_camera *lens = holder->camera;
    rtk_lens_weight weight = RTK_LENS_WEIGHT_SIZE;
    double rest = target.property == RTK_GLTF_FOV ? lens->fov / rtk_degrees(1) : lens->ortho_size;
    if (target.property == RTK_GLTF_NEAR || target.property == RTK_GLTF_FAR) {
        weight = target.property == RTK_GLTF_NEAR ? RTK_LENS_WEIGHT_NEAR : RTK_LENS_WEIGHT_FAR;
        rest = target.property == RTK_GLTF_NEAR ? lens->near_plane : lens->far_plane;
    }
    if (!isnormal(rest))
        rtk_gltf_fail(gltf, json, NULL, "the camera needs a value for it at rest, other than 0");
    keys.values = divided(gltf, keys.values, keys.count, rest);
    keys.tangents = divided(gltf, keys.tangents, 2 * (size_t)keys.count, rest);
    for (; holder && rtk_gltf_ok(gltf); holder = holder->next_with_camera) {
        rtk_model_camera *camera = holder->camera;
        if (!camera->lens_weights)
            camera->lens_weights =
                rtk_gltf_add_weights(gltf, camera->node, RTK_LENS_WEIGHT_COUNT, 1);
        rtk_gltf_charge(gltf, json, keys.count * (sizeof(double) + sizeof(float)));
        add_weights(self, camera->node, camera->lens_weights - 1 + weight, keys);
    }
}

static void read_target(clip_reader *self, const json_t *json, const json_t *sampler,
                        rtk_gltf_target target) {
    if (target.property <= RTK_GLTF_SCALE)
        read_transform(self, sampler, target);
    else if (target.property <= RTK_GLTF_ONE_WEIGHT)
        read_morphs(self, json, sampler, target);
    else if (target.property == RTK_GLTF_VISIBLE)
        read_visibility(self, sampler, target.index);
    else
        read_lens(self, json, sampler, target);
}

static void read_pointer(clip_reader *self, const json_t *json, const json_t *sampler) {
    rtk_gltf *gltf = self->gltf;
    if (!rtk_gltf_begin_optional(gltf))
        return;
    const json_t *pointer =
        rtk_gltf_extension(gltf, json_object_get(json, "target"), "KHR_animation_pointer");
    rtk_gltf_target target;
    if (!pointer)
        rtk_gltf_warn(gltf, json, "left out, as it moves no node");
    else if (rtk_gltf_read_pointer(gltf, pointer, &target))
        read_target(self, json, sampler, target);
    rtk_gltf_end_optional(gltf, "a channel is left out");
}

static void read_channel(clip_reader *self, const json_t *json, const json_t *samplers) {
    static const char *const paths[] = {[RTK_GLTF_TRANSLATION] = "translation",
                                        [RTK_GLTF_ROTATION] = "rotation",
                                        [RTK_GLTF_SCALE] = "scale",
                                        [RTK_GLTF_WEIGHTS] = "weights"};
    rtk_gltf *gltf = self->gltf;
    const json_t *target = rtk_gltf_object(gltf, json, "target");
    uint64_t number = rtk_gltf_size(gltf, json, "sampler", 0);
    int32_t node = rtk_gltf_index(gltf, target, "node", "nodes");
    const char *path = rtk_gltf_text(gltf, target, "path");
    if (!rtk_gltf_require(gltf, json, "target") || !rtk_gltf_require(gltf, json, "sampler") ||
        !rtk_gltf_require(gltf, target, "path"))
        return;
    if (number >= json_array_size(samplers)) {
        rtk_gltf_fail(gltf, json, "sampler",
                      "samplers[%" PRIu64 "] does not exist: the animation has %zu", number,
                      json_array_size(samplers));
        return;
    }
    const json_t *sampler = rtk_gltf_item(gltf, samplers, (size_t)number);
    size_t property = 0;
    while (property < RTK_COUNT(paths) && strcmp(path, paths[property]) != 0)
        property++;
    if (node == RTK_NO_INDEX)
        read_pointer(self, json, sampler);
    else if (property < RTK_COUNT(paths))
        read_target(self, json, sampler, (rtk_gltf_target){(rtk_gltf_property)property, node});
    else
        rtk_gltf_fail(gltf, target, "path",
                      "expected translation, rotation, scale or weights, got \"%.40s\"", path);
}

static void read_animation(rtk_gltf *gltf, const json_t *json, rtk_clip_def *clip) {
    const json_t *channels = rtk_gltf_array(gltf, json, "channels");
    const json_t *samplers = rtk_gltf_array(gltf, json, "samplers");
    /* A channel for a camera makes a track at each node that holds it. */
    size_t most = json_array_size(channels) + gltf->draft->model.camera_count;
    rtk_gltf_charge(gltf, json, most * sizeof(rtk_clip_track));
    clip_reader self = {gltf, rtk_gltf_new(gltf, rtk_clip_track, most)};
    self.weighted_nodes = rtk_gltf_new(gltf, int32_t, most);
    for (size_t i = 0; i < json_array_size(channels) && rtk_gltf_ok(gltf); i++)
        read_channel(&self, rtk_gltf_item(gltf, channels, i), samplers);
    for (uint32_t i = 0; i < self.weighted_count && rtk_gltf_ok(gltf); i++) {
        rtk_gltf_node *node = &gltf->nodes[self.weighted_nodes[i]];
        node->weight_track->keys =
            rtk_gltf_merge_weights(gltf, self.weighted_nodes[i], node->weight_channels);
        node->weight_channels = NULL;
    }
    *clip = rtk_clip_default();
    clip->name = rtk_gltf_name(gltf, json);
    clip->tracks = self.tracks;
    clip->track_count = self.track_count;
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
