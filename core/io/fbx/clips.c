/* Takes, as clips. */
#include "io/fbx/bake.h"
#include "io/fbx/geometry.h"
#include "io/fbx/transform.h"

/* This supply of samples keeps a small file with a very long take from loading slowly. */
enum { FREE_SAMPLES = 1000000, SAMPLES_PER_BYTE = 1 };

typedef struct clip_reader {
    rtk_fbx_baker baker;
    RTK_ARRAY(rtk_clip_track) tracks;
} clip_reader;

static double frame_rate_of(const rtk_fbx_objects *objects) {
    enum { CUSTOM = 14 };
    static const double by_time_mode[] = {
        30, 120, 100,        60,          50,
        48, 30,  30,         30 / 1.001,  30 / 1.001,
        25, 24,  1000,       24 / 1.001,  [CUSTOM] = 24,
        96, 72,  60 / 1.001, 120 / 1.001,
    };
    int mode = rtk_fbx_choice(objects, &objects->settings, "TimeMode", RTK_COUNT(by_time_mode), 0);
    double custom = rtk_fbx_real(objects, &objects->settings, "CustomFrameRate", 0);
    return mode == CUSTOM && custom >= 1 && custom <= 1000 ? custom : by_time_mode[mode];
}

#define SAMPLER(name, type, function)                                                              \
    static void name(const rtk_fbx *fbx, int32_t node, double time, float *out) {                  \
        type value = function(fbx, node, time);                                                    \
        memcpy(out, &value, sizeof value);                                                         \
    }

SAMPLER(sample_position, rtk_vec3, rtk_fbx_local_position)
SAMPLER(sample_rotation, rtk_quat, rtk_fbx_local_rotation)
SAMPLER(sample_scale, rtk_vec3, rtk_fbx_local_scale)
SAMPLER(sample_undoing_scale, rtk_vec3, rtk_fbx_undoing_scale)

static void sample_weights(const rtk_fbx *fbx, int32_t node, double time, float *out) {
    rtk_fbx_morph_weights(fbx->placed.items[node].geometry, time, out);
}

static void add_track(clip_reader *self, int32_t node, rtk_channel channel, rtk_keys keys) {
    rtk_fbx *fbx = self->baker.fbx;
    rtk_clip_track track = {.channel = channel,
                            .target = fbx->nodes.items[node].name,
                            .occurrence = fbx->occurrences.items[node],
                            .keys = keys};
    rtk_fbx_spend(&fbx->document, 16 + strlen(track.target) / 4);
    (void)rtk_fbx_push(&fbx->document, &self->tracks, track);
}

typedef struct search {
    uint64_t visited;
    bool found;
} search;

static void look_for_drivers(void *context, const rtk_fbx_animated *property) {
    search *self = context;
    self->visited++;
    self->found |= property->drivers != NULL;
}

static bool is_animated(rtk_fbx *fbx, search done) {
    return rtk_fbx_spend(&fbx->document, 1 + done.visited / 16) && done.found;
}

/* A node that moves at all gets all three tracks, so that it looks the same on any model. */
static void read_transform(clip_reader *self, int32_t node) {
    static rtk_fbx_sampler *const samplers[] = {sample_position, sample_rotation, sample_scale};
    rtk_fbx *fbx = self->baker.fbx;
    search drivers = {0};
    for (rtk_channel channel = RTK_CHANNEL_POSITION; channel <= RTK_CHANNEL_SCALE; channel++)
        rtk_fbx_visit_local(fbx, node, channel, look_for_drivers, &drivers);
    if (!is_animated(fbx, drivers))
        return;
    for (rtk_channel channel = RTK_CHANNEL_POSITION; channel <= RTK_CHANNEL_SCALE; channel++) {
        bool turns = channel == RTK_CHANNEL_ROTATION;
        rtk_fbx_visit_local(fbx, node, channel, rtk_fbx_bake_from, &self->baker);
        add_track(self, node, channel,
                  rtk_fbx_bake(&self->baker, samplers[channel], node, turns ? 4 : 3, turns));
    }
}

static void read_unscaled_child(clip_reader *self, int32_t node) {
    rtk_fbx *fbx = self->baker.fbx;
    search drivers = {0};
    rtk_fbx_visit_inherited_scale(fbx, node, look_for_drivers, &drivers);
    if (!is_animated(fbx, drivers))
        return;
    rtk_fbx_visit_inherited_scale(fbx, node, rtk_fbx_bake_from, &self->baker);
    add_track(self, fbx->placed.items[node].unscaled, RTK_CHANNEL_SCALE,
              rtk_fbx_bake(&self->baker, sample_undoing_scale, node, 3, false));
}

static void read_weights(clip_reader *self, int32_t node, const rtk_fbx_geometry *geometry) {
    search drivers = {0};
    for (uint32_t i = 0; i < geometry->channel_count; i++)
        look_for_drivers(&drivers, &geometry->channels[i]->percent);
    if (!is_animated(self->baker.fbx, drivers))
        return;
    for (uint32_t i = 0; i < geometry->channel_count; i++)
        rtk_fbx_bake_from(&self->baker, &geometry->channels[i]->percent);
    add_track(self, node, RTK_CHANNEL_MORPH_WEIGHTS,
              rtk_fbx_bake(&self->baker, sample_weights, node, geometry->morph_count, false));
}

static rtk_clip_def read_clip(clip_reader *self, const char *name) {
    rtk_fbx *fbx = self->baker.fbx;
    self->tracks.count = 0;
    for (int32_t i = 0; (size_t)i < fbx->placed.count && rtk_fbx_ok(&fbx->document); i++) {
        const rtk_fbx_node *node = &fbx->placed.items[i];
        read_transform(self, i);
        if (node->unscaled != RTK_NO_INDEX)
            read_unscaled_child(self, i);
        if (node->geometry && node->geometry->morph_count)
            read_weights(self, i, node->geometry);
    }
    rtk_clip_track *tracks = rtk_fbx_new(&fbx->document, rtk_clip_track, self->tracks.count);
    for (size_t i = 0; tracks && i < self->tracks.count; i++)
        tracks[i] = self->tracks.items[i];
    rtk_clip_def clip = rtk_clip_default();
    clip.name = name;
    clip.duration = self->baker.take->stop - self->baker.take->start;
    clip.tracks = tracks;
    clip.track_count = (uint32_t)self->tracks.count;
    return clip;
}

/* Those that move something come first, so that the first clip is one worth playing. */
static void keep_clips(rtk_fbx *fbx, const rtk_clip_def *found, size_t count) {
    rtk_draft *draft = fbx->document.draft;
    rtk_clip_def *clips = rtk_fbx_new(&fbx->document, rtk_clip_def, count);
    draft->clips = clips;
    for (int moving = 1; clips && moving >= 0; moving--) {
        for (size_t i = 0; i < count; i++) {
            if ((found[i].track_count > 0) == moving)
                clips[draft->clip_count++] = found[i];
        }
    }
}

bool rtk_fbx_read_clips(rtk_fbx *fbx) {
    rtk_fbx_document *document = &fbx->document;
    rtk_fbx_take take;
    clip_reader self = {{fbx, frame_rate_of(&fbx->objects), &take,
                         FREE_SAMPLES + SAMPLES_PER_BYTE * (int64_t)document->file.size}};
    RTK_ARRAY(rtk_clip_def) clips = {0};
    for (size_t i = 0; i < fbx->objects.count && rtk_fbx_ok(document); i++) {
        const rtk_fbx_object *stack = &fbx->objects.items[i];
        if (stack->kind != RTK_FBX_STACK)
            continue;
        take = rtk_fbx_open_take(fbx, stack);
        /* Most tools write a take even where nothing is animated. */
        if (!take.is_empty)
            (void)rtk_fbx_push(document, &clips, read_clip(&self, stack->name));
        rtk_fbx_close_take(fbx, &take);
    }
    keep_clips(fbx, clips.items, clips.count);
    rtk_array_free(&document->scratch.allocator, &clips);
    rtk_array_free(&document->scratch.allocator, &self.tracks);
    rtk_fbx_baker_free(&self.baker);
    return rtk_fbx_ok(document);
}
