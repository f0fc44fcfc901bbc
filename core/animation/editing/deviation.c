#include "animation/editing/deviation.h"

#include "animation/clip/tracks.h"
#include "animation/model/model.h"
#include "base/error.h"
#include "base/maths.h"

typedef struct comparison {
    const rtk_clip *clips[2];
    rtk_pose *poses[2];
    const rtk_yardstick *stick;
    bool near;
} comparison;

bool rtk_clip_is_measurable(const rtk_clip *clip) {
    for (uint32_t i = 0; i < clip->keys->loose_count; i++) {
        const rtk_keys *keys = &clip->keys->loose[i];
        if (keys->interpolation == RTK_CUBIC || keys->modes || keys->wrap != RTK_WRAP_CLAMP)
            return false;
    }
    return clip->keys->moving_count > clip->keys->loose_count;
}

/* No point of the ball moves farther than this. */
static double gap(const rtk_mat4 *a, const rtk_mat4 *b, double radius) {
    double turned = 0, moved = 0;
    for (int i = 0; i < 16; i++) {
        double difference = (double)a->m[i] - b->m[i];
        *(i < 12 ? &turned : &moved) += difference * difference;
    }
    return sqrt(moved) + radius * sqrt(turned);
}

static rtk_status compare(comparison *self, const double *times, uint32_t count, bool *strays,
                          rtk_error *error) {
    const rtk_yardstick *stick = self->stick;
    for (uint32_t half = 0; half + 1 < 2 * count && (self->near || strays); half++) {
        double time = (times[half / 2] + times[(half + 1) / 2]) / 2;
        for (int i = 0; i < 2; i++)
            RTK_TRY(rtk_pose_sample(self->poses[i], self->clips[i], time, error));
        bool near = true;
        for (int32_t node = 0; node < (int32_t)stick->model->contents.node_count && near; node++) {
            rtk_mat4 a = rtk_pose_matrix(self->poses[0], node);
            rtk_mat4 b = rtk_pose_matrix(self->poses[1], node);
            near = gap(&a, &b, stick->radii[node]) <= stick->tolerance;
        }
        self->near = self->near && near;
        if (strays)
            strays[half / 2] = !near || (half % 2 && strays[half / 2]);
    }
    return RTK_OK;
}

/* At the keys of the tracks that are not on the source's frames. */
static rtk_status compare_between_frames(comparison *self, rtk_error *error) {
    const rtk_clip_keys *keys = self->stick->source->keys;
    uint32_t first = keys->rotation_count + keys->vector_count;
    if (first == keys->moving_count)
        return RTK_OK;
    rtk_tracks tracks;
    rtk_status status = rtk_tracks_unpack(&tracks, self->stick->allocator, self->stick->source)
                            ? RTK_OK
                            : rtk_out_of_memory(error);
    for (uint32_t i = first; i < keys->moving_count && status == RTK_OK; i++) {
        const rtk_keys *own = &tracks.items[keys->constant_count + i].keys;
        status = compare(self, own->times, own->count, NULL, error);
    }
    rtk_arena_free(&tracks.arena);
    return status;
}

rtk_status rtk_clip_stays_near(const rtk_yardstick *stick, const rtk_clip *clip, bool *strays,
                               bool *out, rtk_error *error) {
    const rtk_clip_keys *keys = stick->source->keys;
    comparison self = {{stick->source, clip}, {NULL}, stick, true};
    rtk_status status = RTK_OK;
    for (int i = 0; i < 2 && status == RTK_OK; i++)
        status = rtk_pose_create(stick->allocator, stick->model, &self.poses[i], error);
    if (status == RTK_OK)
        status = compare(&self, keys->frames.times, keys->frames.count, strays, error);
    if (status == RTK_OK)
        status = compare_between_frames(&self, error);
    rtk_pose_destroy(self.poses[0]);
    rtk_pose_destroy(self.poses[1]);
    *out = self.near;
    return status;
}
