/* Changes a draft's unit of length. Lengths change and no node's scale does, so that bones, root
 * travel and meshes are all in metres wherever they are read. */
#include "base/key.h"
#include "base/map.h"
#include "base/maths.h"
#include "io/draft.h"

#include <retake/springs.h>

typedef struct scaler {
    rtk_arena *arena;
    double factor;
    rtk_map copies; /* What was shared stays shared. */
    bool failed;
} scaler;

static float times(const scaler *self, float length) {
    return (float)(length * self->factor);
}

/* A copy, as a file may use one array both for lengths and for something else. */
static const void *scaled_vectors(scaler *self, const void *vectors, size_t count) {
    if (!vectors)
        return NULL;
    uint64_t key = rtk_hash_word(rtk_hash_word(0, (uintptr_t)vectors), count) | 1;
    float *copy = rtk_map_get(&self->copies, key);
    if (copy)
        return copy;
    copy = rtk_arena_copy(self->arena, vectors, count, sizeof(rtk_vec3));
    self->failed |= !copy || !rtk_map_put(&self->arena->allocator, &self->copies, key, copy);
    for (size_t i = 0; copy && i < 3 * count; i++)
        copy[i] = times(self, copy[i]);
    return copy;
}

static void *copy_list(scaler *self, const void *items, size_t count, size_t item_size) {
    void *copy = items ? rtk_arena_copy(self->arena, items, count, item_size) : NULL;
    self->failed |= items && !copy;
    return copy;
}

static void scale_meshes(scaler *self, rtk_model_def *model) {
    rtk_mesh *meshes = copy_list(self, model->meshes, model->mesh_count, sizeof *meshes);
    for (uint32_t i = 0; meshes && i < model->mesh_count; i++) {
        rtk_mesh *mesh = &meshes[i];
        rtk_morph_target *targets =
            copy_list(self, mesh->morph_targets, mesh->morph_count, sizeof *targets);
        for (uint32_t j = 0; targets && j < mesh->morph_count; j++)
            targets[j].positions = scaled_vectors(self, targets[j].positions, mesh->vertex_count);
        mesh->morph_targets = targets;
        mesh->positions = scaled_vectors(self, mesh->positions, mesh->vertex_count);
    }
    model->meshes = meshes;
}

static void scale_skins(scaler *self, rtk_model_def *model) {
    rtk_skin *skins = copy_list(self, model->skins, model->skin_count, sizeof *skins);
    for (uint32_t i = 0; skins && i < model->skin_count; i++) {
        rtk_mat4 *binds =
            copy_list(self, skins[i].inverse_bind_matrices, skins[i].joint_count, sizeof *binds);
        for (uint32_t joint = 0; binds && joint < skins[i].joint_count; joint++) {
            for (int at = 12; at < 15; at++)
                binds[joint].m[at] = times(self, binds[joint].m[at]);
        }
        skins[i].inverse_bind_matrices = binds;
    }
    model->skins = skins;
}

static void scale_nodes(scaler *self, rtk_model_def *model) {
    rtk_node *nodes = copy_list(self, model->nodes, model->node_count, sizeof *nodes);
    for (uint32_t i = 0; nodes && i < model->node_count; i++) {
        rtk_vec3 *at = &nodes[i].rest.position;
        *at = (rtk_vec3){times(self, at->x), times(self, at->y), times(self, at->z)};
    }
    model->nodes = nodes;
}

static void scale_cameras(scaler *self, rtk_model_def *model) {
    rtk_model_camera *cameras =
        copy_list(self, model->cameras, model->camera_count, sizeof *cameras);
    for (uint32_t i = 0; cameras && i < model->camera_count; i++) {
        cameras[i].ortho_size = times(self, cameras[i].ortho_size);
        cameras[i].near_plane = times(self, cameras[i].near_plane);
        cameras[i].far_plane = times(self, cameras[i].far_plane);
    }
    model->cameras = cameras;
}

static void scale_lines(scaler *self, rtk_model_def *model) {
    rtk_model_line *lines = copy_list(self, model->lines, model->line_count, sizeof *lines);
    for (uint32_t i = 0; lines && i < model->line_count; i++)
        lines[i].points = scaled_vectors(self, lines[i].points, lines[i].point_count);
    model->lines = lines;
}

static void scale_clip(scaler *self, rtk_clip_def *clip) {
    rtk_clip_track *tracks = copy_list(self, clip->tracks, clip->track_count, sizeof *tracks);
    for (uint32_t i = 0; tracks && i < clip->track_count; i++) {
        rtk_keys *keys = &tracks[i].keys;
        if (tracks[i].channel != RTK_CHANNEL_POSITION)
            continue;
        keys->values = scaled_vectors(self, keys->values, keys->count);
        keys->tangents = scaled_vectors(self, keys->tangents, 2 * (size_t)keys->count);
    }
    clip->tracks = tracks;
}

/* Their forces are speeds, so those change with the lengths. */
static void scale_springs(scaler *self, rtk_model_def *model) {
    rtk_springs_def *def = model->springs ? copy_list(self, model->springs, 1, sizeof *def) : NULL;
    if (!def)
        return;
    float factor = (float)self->factor;
    rtk_spring *springs = copy_list(self, def->springs, def->spring_count, sizeof *springs);
    for (uint32_t i = 0; springs && i < def->spring_count; i++) {
        springs[i].stiffness *= factor;
        springs[i].gravity = rtk_vec3_scale(springs[i].gravity, factor);
        springs[i].radius *= factor;
        springs[i].tip *= factor;
    }
    rtk_spring_collider *colliders =
        copy_list(self, def->colliders, def->collider_count, sizeof *colliders);
    for (uint32_t i = 0; colliders && i < def->collider_count; i++) {
        colliders[i].offset = rtk_vec3_scale(colliders[i].offset, factor);
        colliders[i].tail = rtk_vec3_scale(colliders[i].tail, factor);
        colliders[i].radius *= factor;
    }
    def->springs = springs;
    def->colliders = colliders;
    model->springs = def;
}

rtk_status rtk_draft_rescale(rtk_draft *draft, double factor, rtk_error *error) {
    if (factor == 1)
        return RTK_OK;
    scaler self = {.arena = &draft->arena, .factor = factor};
    scale_nodes(&self, &draft->model);
    scale_meshes(&self, &draft->model);
    scale_skins(&self, &draft->model);
    scale_cameras(&self, &draft->model);
    scale_springs(&self, &draft->model);
    scale_lines(&self, &draft->model);
    rtk_clip_def *clips = copy_list(&self, draft->clips, draft->clip_count, sizeof *clips);
    for (uint32_t i = 0; clips && i < draft->clip_count; i++)
        scale_clip(&self, &clips[i]);
    draft->clips = clips;
    rtk_map_free(&draft->arena.allocator, &self.copies);
    return self.failed ? rtk_out_of_memory(error) : RTK_OK;
}
