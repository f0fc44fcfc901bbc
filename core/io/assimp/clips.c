/* Animations, as clips. */
#include "io/assimp/scene.h"
#include "io/text.h"

/* What Assimp assumes of a file that names no rate. */
#define USUAL_TICKS_PER_SECOND 25

typedef struct clip_reader {
    rtk_assimp *from;
    double ticks_per_second;
    rtk_clip_track *tracks;
    uint32_t track_count;
    /* Of the track being filled. */
    double *times;
    float *values;
} clip_reader;

static bool start_track(clip_reader *self, int32_t node, rtk_channel channel, uint32_t count,
                        uint32_t width) {
    self->times = rtk_assimp_new(self->from, double, count);
    self->values = rtk_assimp_new(self->from, float, (size_t)count *width);
    self->tracks[self->track_count++] = (rtk_clip_track){
        .channel = channel,
        .target = self->from->nodes[node].name,
        .keys = {.count = count, .width = width, .times = self->times, .values = self->values}};
    return self->times && self->values;
}

/* Keys that Assimp adds within a wide turn may come out of order. */
static void set_time(clip_reader *self, uint32_t key, double ticks) {
    double earliest = key ? self->times[key - 1] : -INFINITY;
    self->times[key] = rtk_max(earliest, ticks / self->ticks_per_second);
}

static rtk_transform in_our_axes(const clip_reader *self, int32_t node, rtk_transform local) {
    bool is_root = self->from->nodes[node].parent == RTK_NO_INDEX;
    return is_root ? rtk_assimp_reorient(self->from, local) : local;
}

static bool read_vectors(clip_reader *self, int32_t node, rtk_channel channel,
                         const struct aiVectorKey *keys, unsigned count) {
    if (!start_track(self, node, channel, count, 3))
        return false;
    for (unsigned i = 0; i < count; i++) {
        rtk_vec3 given = rtk_assimp_vector(keys[i].mValue);
        rtk_transform ours = in_our_axes(self, node, (rtk_transform){given, RTK_IDENTITY, given});
        set_time(self, i, keys[i].mTime);
        memcpy(self->values + 3 * (size_t)i,
               channel == RTK_CHANNEL_SCALE ? &ours.scale : &ours.position, sizeof given);
    }
    return true;
}

static bool read_rotations(clip_reader *self, int32_t node, const struct aiQuatKey *keys,
                           unsigned count) {
    if (!start_track(self, node, RTK_CHANNEL_ROTATION, count, 4))
        return false;
    for (unsigned i = 0; i < count; i++) {
        struct aiQuaternion q = keys[i].mValue;
        rtk_transform ours =
            in_our_axes(self, node, (rtk_transform){.rotation = {q.x, q.y, q.z, q.w}});
        set_time(self, i, keys[i].mTime);
        memcpy(self->values + 4 * (size_t)i, &ours.rotation, sizeof ours.rotation);
    }
    return true;
}

static bool read_channel(clip_reader *self, const struct aiNodeAnim *channel) {
    int32_t node = rtk_assimp_find_node(self->from, channel->mNodeName.data);
    return node == RTK_NO_INDEX ||
           (read_vectors(self, node, RTK_CHANNEL_POSITION, channel->mPositionKeys,
                         channel->mNumPositionKeys) &&
            read_rotations(self, node, channel->mRotationKeys, channel->mNumRotationKeys) &&
            read_vectors(self, node, RTK_CHANNEL_SCALE, channel->mScalingKeys,
                         channel->mNumScalingKeys));
}

static const rtk_mesh *morphed_mesh(const rtk_assimp *from, int32_t node) {
    const rtk_model_def *model = &from->draft->model;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (model->meshes[i].node == node && model->meshes[i].morph_count)
            return &model->meshes[i];
    }
    return NULL;
}

/* A key lists only the targets that have a key of their own then; others go straight between. */
static void fill_weight(clip_reader *self, const struct aiMeshMorphAnim *channel, uint32_t target,
                        float *weights, size_t width) {
    int64_t last = -1;
    for (unsigned i = 0; i < channel->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &channel->mKeys[i];
        unsigned at = 0;
        while (at < key->mNumValuesAndWeights && key->mValues[at] != target)
            at++;
        if (at == key->mNumValuesAndWeights) {
            weights[i * width] = last < 0 ? 0 : weights[(size_t)last * width];
            continue;
        }
        float weight = weights[i * width] = (float)key->mWeights[at];
        for (size_t gap = (size_t)(last + 1); gap < i; gap++) {
            double span = last < 0 ? 0 : self->times[i] - self->times[last];
            double share = span > 0 ? (self->times[gap] - self->times[last]) / span : 1;
            weights[gap * width] = rtk_lerpf(weights[gap * width], weight, (float)share);
        }
        last = i;
    }
}

static bool read_morph_channel(clip_reader *self, const struct aiMeshMorphAnim *channel) {
    int32_t node = rtk_assimp_find_node(self->from, channel->mName.data);
    const rtk_mesh *mesh = morphed_mesh(self->from, node);
    if (!mesh)
        return true;
    uint32_t width = mesh->morph_count;
    if (!start_track(self, node, RTK_CHANNEL_MORPH_WEIGHTS, channel->mNumKeys, width))
        return false;
    for (unsigned i = 0; i < channel->mNumKeys; i++)
        set_time(self, i, channel->mKeys[i].mTime);
    for (uint32_t i = 0; i < width; i++)
        fill_weight(self, channel, i, self->values + i, width);
    return true;
}

static bool read_clip(rtk_assimp *from, struct aiAnimation *const *parts, unsigned part_count,
                      rtk_clip_def *out) {
    size_t most_tracks = 0;
    for (unsigned i = 0; i < part_count; i++)
        most_tracks += 3 * (size_t)parts[i]->mNumChannels + parts[i]->mNumMorphMeshChannels;
    clip_reader self = {from, .tracks = rtk_assimp_new(from, rtk_clip_track, most_tracks)};
    bool ok = self.tracks != NULL;
    *out = rtk_clip_default();
    for (unsigned i = 0; i < part_count; i++) {
        const struct aiAnimation *part = parts[i];
        self.ticks_per_second =
            part->mTicksPerSecond > 0 ? part->mTicksPerSecond : USUAL_TICKS_PER_SECOND;
        for (unsigned j = 0; ok && j < part->mNumChannels; j++)
            ok = read_channel(&self, part->mChannels[j]);
        for (unsigned j = 0; ok && j < part->mNumMorphMeshChannels; j++)
            ok = read_morph_channel(&self, part->mMorphMeshChannels[j]);
        out->duration = rtk_max(out->duration, part->mDuration / self.ticks_per_second);
    }
    out->tracks = self.tracks;
    out->track_count = self.track_count;
    return ok;
}

/* COLLADA holds one motion unless it lists clips: Assimp makes up the rest. */
static bool has_named_clips(const rtk_assimp *self) {
    return self->format == RTK_FORMAT_ZIPPED_COLLADA ||
           rtk_text_after(self->file, "<animation_clip").data != NULL;
}

rtk_status rtk_assimp_read_clips(rtk_assimp *self) {
    struct aiAnimation *const *animations = self->scene->mAnimations;
    unsigned total = self->scene->mNumAnimations;
    bool named = has_named_clips(self);
    unsigned count = named ? total : total > 0;
    rtk_clip_def *clips = rtk_assimp_new(self, rtk_clip_def, count);
    bool ok = clips != NULL;
    for (unsigned i = 0; ok && i < count; i++) {
        ok = read_clip(self, animations + i, named ? 1 : total, &clips[i]);
        clips[i].name = rtk_arena_text(&self->draft->arena, named ? animations[i]->mName.data : "");
        ok = ok && clips[i].name;
    }
    self->draft->clips = clips;
    self->draft->clip_count = count;
    return ok ? RTK_OK : rtk_out_of_memory(self->error);
}
