#include "io/export/channel.h"

#include "base/scalar.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

/* How long a jump takes, as a share of its frame. A sampler has no steps among linear keys. */
#define JUMP_SHARE 0.01F

static bool is_path(const rtk_baked_channel *channel, const char *path) {
    return !strcmp(channel->path, path);
}

/* With no floats, it repeats the last key. Times must rise. */
static float *add_key(rtk_glb *glb, rtk_baked_channel *channel, float time, const void *floats) {
    size_t width = channel->width, end = channel->values.count;
    if (channel->times.count && !(time > channel->times.items[channel->times.count - 1]))
        return NULL;
    if (!rtk_glb_check(glb, rtk_array_reserve(&glb->allocator, &channel->values, end + width) &&
                                rtk_array_push(&glb->allocator, &channel->times, time)))
        return NULL;
    float *value = channel->values.items + end;
    channel->values.count += width;
    return memcpy(value, floats ? floats : value - width, width * sizeof *value);
}

void rtk_channel_sample(rtk_glb *glb, rtk_baked_channel *channel, rtk_baked_frame frame,
                        const void *floats) {
    size_t width = channel->width;
    if (channel->times.count) {
        if (!memcmp(channel->values.items + channel->values.count - width, floats,
                    width * sizeof(float)))
            return;
        float moment =
            rtk_maxf((frame.time - frame.previous_time) * JUMP_SHARE, frame.time * 2 * FLT_EPSILON);
        add_key(glb, channel, frame.jump ? frame.time - moment : frame.previous_time, NULL);
    }
    float *value = add_key(glb, channel, frame.time, floats);
    for (size_t i = 0; value && i < width; i++)
        value[i] = isnan(value[i]) ? 0 : rtk_clampf(value[i], -FLT_MAX, FLT_MAX);
}

/* Some importers interpolate each component by itself, and would go the long way round. */
static void keep_to_one_side(float *rotations, size_t count) {
    for (float *q = rotations + 4; q < rotations + 4 * count; q += 4) {
        bool opposed = q[0] * q[-4] + q[1] * q[-3] + q[2] * q[-2] + q[3] * q[-1] < 0;
        for (int i = 0; opposed && i < 4; i++)
            q[i] = -q[i];
    }
}

static void write_first_value(rtk_glb *glb, const rtk_baked_channel *channel) {
    const float *value = channel->values.items;
    if (!channel->projection) {
        rtk_glb_set(glb, rtk_glb_node(glb, channel->index), channel->path,
                    rtk_glb_floats(glb, value, channel->width));
        return;
    }
    json_t *camera = json_array_get(json_object_get(glb->root, "cameras"), (size_t)channel->index);
    rtk_glb_set(glb, json_object_get(camera, channel->projection), channel->path,
                json_real(*value));
}

/* Core glTF cannot animate a lens. Readers without the extension keep its first value. */
static json_t *target_of(rtk_glb *glb, const rtk_baked_channel *channel) {
    static const char extension[] = "KHR_animation_pointer";
    if (!channel->projection)
        return json_pack("{siss}", "node", channel->index, "path", channel->path);
    char pointer[64];
    snprintf(pointer, sizeof pointer, "/cameras/%d/%s/%s", channel->index, channel->projection,
             channel->path);
    rtk_glb_set(glb, glb->root, "extensionsUsed", json_pack("[s]", extension));
    return json_pack("{sss{s{ss}}}", "path", "pointer", "extensions", extension, "pointer",
                     pointer);
}

void rtk_channel_write(rtk_glb *glb, rtk_baked_channel *channel, json_t *animation, float end,
                       bool always) {
    if (!channel->times.count)
        return;
    write_first_value(glb, channel);
    if (channel->times.count == 1 && !always)
        return;
    add_key(glb, channel, end, NULL);
    uint32_t count = (uint32_t)channel->times.count;
    if (is_path(channel, "rotation"))
        keep_to_one_side(channel->values.items, count);
    uint32_t width = is_path(channel, "weights") ? 1 : channel->width;
    int32_t input = rtk_glb_accessor(
        glb, (rtk_glb_array){channel->times.items, count, 1, RTK_GLTF_F32, .bounded = true});
    int32_t output = rtk_glb_accessor(
        glb, (rtk_glb_array){channel->values.items, (uint32_t)(channel->values.count / width),
                             width, RTK_GLTF_F32});
    int32_t sampler = rtk_glb_append(glb, animation, "samplers",
                                     json_pack("{sisi}", "input", input, "output", output));
    rtk_glb_append(glb, animation, "channels",
                   json_pack("{siso}", "sampler", sampler, "target", target_of(glb, channel)));
}

void rtk_channel_free(rtk_glb *glb, rtk_baked_channel *channel) {
    rtk_array_free(&glb->allocator, &channel->times);
    rtk_array_free(&glb->allocator, &channel->values);
}
