#include "support/reference_pose.h"

#include "base/maths.h"

#include <stdlib.h>

static int32_t node_of(const rtk_model_def *model, const rtk_clip_track *track) {
    uint32_t seen = 0;
    for (uint32_t i = 0; track->channel <= RTK_CHANNEL_SCALE && i < model->node_count; i++) {
        if (strcmp(model->nodes[i].name, track->target) == 0 && seen++ == track->occurrence)
            return (int32_t)i;
    }
    return RTK_NO_INDEX;
}

reference_clip reference_bind(const rtk_model_def *model, const rtk_clip_def *clip) {
    reference_clip self = {model, clip, calloc(clip->track_count + 1, sizeof(int32_t))};
    for (uint32_t i = 0; i < clip->track_count; i++)
        self.nodes[i] = node_of(model, &clip->tracks[i]);
    return self;
}

void reference_free(reference_clip *clip) {
    free(clip->nodes);
}

void reference_sample(const reference_clip *clip, double time, rtk_transform *locals) {
    for (uint32_t i = 0; i < clip->model->node_count; i++)
        locals[i] = clip->model->nodes[i].rest;
    for (uint32_t i = 0; i < clip->clip->track_count; i++) {
        const rtk_clip_track *track = &clip->clip->tracks[i];
        if (clip->nodes[i] == RTK_NO_INDEX)
            continue;
        rtk_transform *local = &locals[clip->nodes[i]];
        float v[4];
        rtk_keys_sample(&track->keys, time, v);
        if (track->channel == RTK_CHANNEL_POSITION)
            local->position = (rtk_vec3){v[0], v[1], v[2]};
        else if (track->channel == RTK_CHANNEL_SCALE)
            local->scale = (rtk_vec3){v[0], v[1], v[2]};
        else
            local->rotation = (rtk_quat){v[0], v[1], v[2], v[3]};
    }
}

void reference_mix(rtk_transform *locals, const rtk_transform *others, float share,
                   uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        locals[i].position = rtk_vec3_lerp(locals[i].position, others[i].position, share);
        locals[i].rotation = rtk_quat_slerp(locals[i].rotation, others[i].rotation, share);
        locals[i].scale = rtk_vec3_lerp(locals[i].scale, others[i].scale, share);
    }
}

void reference_to_model(const rtk_model_def *model, const rtk_transform *locals, rtk_mat4 *out) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        out[i] = rtk_mat4_from_transform(&locals[i]);
        if (model->nodes[i].parent != RTK_NO_INDEX)
            out[i] = rtk_mat4_mul(&out[model->nodes[i].parent], &out[i]);
    }
}
