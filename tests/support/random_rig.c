#include "support/random_rig.h"

#include "support/test.h"

#include <stdio.h>

static rtk_vec3 random_direction(uint64_t *seed) {
    float xyz[3];
    for (size_t i = 0; i < 3; i++)
        xyz[i] = (float)test_random(seed) - 0.5F;
    return rtk_vec3_unit_or((rtk_vec3){xyz[0], xyz[1], xyz[2]}, RTK_Y);
}

rtk_quat random_rotation(uint64_t *seed) {
    rtk_vec3 axis = random_direction(seed);
    return rtk_quat_axis_angle(axis, 720 * test_random(seed));
}

rtk_model_def random_skeleton(rtk_arena *arena, uint64_t *seed, uint32_t count) {
    rtk_node *nodes = rtk_arena_new(arena, rtk_node, count);
    for (uint32_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "joint_%u", i);
        nodes[i] = rtk_node_default();
        nodes[i].name = rtk_arena_text(arena, name);
        nodes[i].parent = (int32_t)(i % 4 ? i : i / 4) - 1;
        nodes[i].rest.position = rtk_vec3_scale(random_direction(seed), 0.2F);
        nodes[i].rest.rotation = random_rotation(seed);
    }
    return (rtk_model_def){.name = "rig", .nodes = nodes, .node_count = count};
}

static rtk_clip_track random_track(rtk_arena *arena, uint64_t *seed, const rtk_node *node,
                                   rtk_channel channel, rtk_keys keys, bool moves) {
    keys.rotation = channel == RTK_CHANNEL_ROTATION;
    keys.width = keys.rotation ? 4 : 3;
    float *values = rtk_arena_new(arena, float, (size_t)keys.count *keys.width);
    keys.values = values;
    rtk_vec3 axis = random_direction(seed);
    double phase = 2 * RTK_PI * test_random(seed);
    double reach = 10 + 50 * test_random(seed);
    for (size_t i = 0; i < keys.count; i++) {
        double swing = moves ? rtk_sin(phase + 9 * keys.times[i]) : 0;
        rtk_quat q = rtk_quat_mul(node->rest.rotation, rtk_quat_axis_angle(axis, reach * swing));
        /* Files flip signs from key to key as they please. */
        if (test_random(seed) < 0.2)
            q = (rtk_quat){-q.x, -q.y, -q.z, -q.w};
        rtk_vec3 rest = channel == RTK_CHANNEL_SCALE ? node->rest.scale : node->rest.position;
        rtk_vec3 v = rtk_vec3_add_scaled(rest, axis, 0.2F * (float)swing);
        memcpy(values + i * keys.width, keys.rotation ? (void *)&q : (void *)&v,
               keys.width * sizeof *values);
    }
    return (rtk_clip_track){.channel = channel, .target = node->name, .keys = keys};
}

rtk_clip_def random_motion(rtk_arena *arena, uint64_t *seed, const rtk_model_def *model,
                           uint32_t frames) {
    double *times = rtk_arena_new(arena, double, frames);
    for (uint32_t i = 0; i < frames; i++)
        times[i] = (float)(i / 30.0);
    rtk_keys keys = {.count = frames, .times = times};
    rtk_clip_def def = rtk_clip_default();
    def.track_count = 3 * model->node_count;
    rtk_clip_track *track = rtk_arena_new(arena, rtk_clip_track, def.track_count);
    def.tracks = track;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const rtk_node *node = &model->nodes[i];
        *track++ = random_track(arena, seed, node, RTK_CHANNEL_POSITION, keys, i % 16 == 0);
        *track++ = random_track(arena, seed, node, RTK_CHANNEL_ROTATION, keys, true);
        *track++ = random_track(arena, seed, node, RTK_CHANNEL_SCALE, keys, i % 32 == 31);
    }
    return def;
}
