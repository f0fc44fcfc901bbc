#include "animation/clip/quantized_tracks.h"

#include <retake/animation.h>

#include <string.h>

/* Track i lands at 4 * i in a buffer, whose last four floats take the padding. */
static const uint32_t *places_of(rtk_arena *arena, uint32_t first, uint32_t end, uint32_t count) {
    size_t padded = rtk_align_up(count, RTK_LANES);
    uint32_t *places = rtk_arena_new(arena, uint32_t, padded);
    for (uint32_t i = 0; places && i < padded; i++)
        places[i] = 4 * (i >= first && i < end ? i : count);
    return places;
}

bool rtk_quantized_unpack(rtk_arena *arena, const rtk_quantized_tracks *self,
                          rtk_clip_track *tracks) {
    const uint32_t count = self->count, frames = self->frame_count;
    const uint32_t *rotation_places = places_of(arena, 0, self->rotation_count, count);
    const uint32_t *vector_places = places_of(arena, self->rotation_count, count, count);
    float *sampled = rtk_arena_new(arena, float, 4 * ((size_t)count + 1));
    float *values = rtk_arena_allocate(arena, frames, 4 * sizeof(float) * count);
    double *times = rtk_arena_new(arena, double, frames);
    if (!rotation_places || !vector_places || !sampled || !values || !times)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        tracks[i].keys.count = frames;
        tracks[i].keys.times = self->times ? rtk_quantized_part(self, self->times) : times;
        tracks[i].keys.values = values + 4 * (size_t)i * frames;
    }
    for (uint32_t frame = 0; frame < frames; frame++) {
        bool is_last = frame + 1 == frames;
        rtk_quantized_moment moment = rtk_quantized_span(self, frame - is_last, is_last);
        moment.rotation_places = rotation_places;
        moment.vector_places = vector_places;
        rtk_fastest_kernels()->sample_quantized(&moment, sampled);
        times[frame] = self->start + frame / self->rate;
        for (size_t i = 0; i < count; i++) {
            size_t width = tracks[i].keys.width;
            memcpy(values + 4 * i * frames + frame * width, sampled + 4 * i, width * sizeof(float));
        }
    }
    return true;
}
