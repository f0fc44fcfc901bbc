/* Blend shapes. Every shape of a channel, in-between or full, is a morph target of its own, and
 * has the channel's name. */
#include "io/fbx/geometry.h"
#include "io/fbx/layers.h"

typedef struct shape_reader {
    rtk_fbx *fbx;
    rtk_fbx_geometry *geometry;
    rtk_vec3 *offsets; /* It has one for each point. */
    uint32_t target;   /* This one is being read. */
} shape_reader;

static rtk_fbx_blend_channel *read_channel(rtk_fbx *fbx, rtk_fbx_object *object) {
    rtk_fbx_document *document = &fbx->document;
    if (object->blend_channel)
        return object->blend_channel;
    size_t count = rtk_fbx_count_parts(object, RTK_FBX_SHAPE);
    rtk_fbx_numbers given = rtk_fbx_array(document, object->record, "FullWeights");
    double *percents = rtk_fbx_new(document, double, count);
    rtk_fbx_blend_channel *channel = rtk_fbx_new(document, rtk_fbx_blend_channel, 1);
    if (!channel)
        return NULL;
    for (size_t i = 0; i < count; i++)
        percents[i] = given.count >= count && !fbx->from_blender
                          ? given.items[i]
                          : 100 * (double)(i + 1) / (double)count;
    double percent = rtk_fbx_number(rtk_fbx_child(object->record, "DeformPercent"), 0, 0);
    channel->percent.rest.x = (float)rtk_fbx_real(&fbx->objects, object, "DeformPercent", percent);
    channel->full_percents = percents;
    channel->shape_count = (uint32_t)count;
    return object->blend_channel = channel;
}

/* Returns whether any point moves. Blender gives its vertex groups as a percent for each point. */
static bool read_offsets(shape_reader *self, rtk_fbx_numbers indices, rtk_fbx_numbers offsets,
                         rtk_fbx_numbers percents) {
    uint32_t point_count = self->geometry->point_count;
    bool moves = false;
    memset(self->offsets, 0, point_count * sizeof *self->offsets);
    for (size_t i = 0; i < indices.count && i < offsets.count / 3; i++) {
        const double *xyz = offsets.items + 3 * i;
        double share = percents.count == indices.count ? percents.items[i] / 100 : 1;
        rtk_vec3 offset = {(float)(xyz[0] * share), (float)(xyz[1] * share),
                           (float)(xyz[2] * share)};
        if (!rtk_fbx_is_index(indices.items[i], point_count) || !rtk_vec3_finite(offset))
            continue;
        self->offsets[(size_t)indices.items[i]] = offset;
        moves |= !rtk_vec3_equal(offset, RTK_ZERO);
    }
    return moves;
}

static const rtk_vec3 *spread_to_vertices(shape_reader *self, const rtk_fbx_surface *surface) {
    rtk_fbx_spend(&self->fbx->document, surface->mesh.vertex_count);
    rtk_vec3 *offsets = rtk_fbx_new(&self->fbx->document, rtk_vec3, surface->mesh.vertex_count);
    for (uint32_t i = 0; offsets && i < surface->mesh.vertex_count; i++)
        offsets[i] = self->offsets[surface->points[i]];
    return offsets;
}

static rtk_morph_target *target_of(const shape_reader *self, const rtk_fbx_surface *surface) {
    return (rtk_morph_target *)&surface->mesh.morph_targets[self->target];
}

static void read_shape(shape_reader *self, const rtk_fbx_object *shape, const char *name,
                       rtk_fbx_numbers percents) {
    rtk_fbx_document *document = &self->fbx->document;
    rtk_fbx_surface *first = self->geometry->surfaces, *end = first + self->geometry->surface_count;
    rtk_fbx_numbers indices = rtk_fbx_array(document, shape->record, "Indexes");
    read_offsets(self, indices, rtk_fbx_array(document, shape->record, "Vertices"), percents);
    for (rtk_fbx_surface *surface = first; surface < end; surface++)
        *target_of(self, surface) =
            (rtk_morph_target){.name = name, .positions = spread_to_vertices(self, surface)};
    if (first->mesh.normals &&
        read_offsets(self, indices, rtk_fbx_array(document, shape->record, "Normals"), percents)) {
        for (rtk_fbx_surface *surface = first; surface < end; surface++)
            target_of(self, surface)->normals = spread_to_vertices(self, surface);
    }
    self->target++;
}

static void read_shapes_of(shape_reader *self, const rtk_fbx_object *channel) {
    rtk_fbx_document *document = &self->fbx->document;
    rtk_fbx_numbers percents =
        rtk_fbx_array(document, self->fbx->from_blender ? channel->record : NULL, "FullWeights");
    RTK_FBX_EACH_PART (link, channel, RTK_FBX_SHAPE) {
        if (rtk_fbx_spend_on_search(document, link->part) &&
            rtk_fbx_spend(document, self->geometry->point_count / 16))
            read_shape(self, link->part, channel->name, percents);
    }
}

static size_t list_channels(rtk_fbx *fbx, const rtk_fbx_object *geometry, rtk_fbx_object **out) {
    size_t count = 0;
    RTK_FBX_EACH_PART (deformer, geometry, RTK_FBX_BLEND_SHAPE) {
        for (const rtk_fbx_link *link = deformer->part->parts;
             link && rtk_fbx_spend(&fbx->document, 1); link = link->next_part) {
            if (link->part->kind == RTK_FBX_BLEND_CHANNEL && out)
                out[count] = link->part;
            count += link->part->kind == RTK_FBX_BLEND_CHANNEL;
        }
    }
    return count;
}

void rtk_fbx_read_shapes(rtk_fbx *fbx, rtk_fbx_geometry *geometry) {
    rtk_fbx_document *document = &fbx->document;
    size_t count = list_channels(fbx, geometry->object, NULL);
    rtk_fbx_object **objects = count ? rtk_fbx_scratch(document, rtk_fbx_object *, count) : NULL;
    geometry->channels =
        objects ? rtk_fbx_new(document, const rtk_fbx_blend_channel *, count) : NULL;
    if (!geometry->channels)
        return;
    list_channels(fbx, geometry->object, objects);
    for (size_t i = 0; i < count && rtk_fbx_ok(document); i++) {
        const rtk_fbx_blend_channel *channel = read_channel(fbx, objects[i]);
        geometry->channels[geometry->channel_count++] = channel;
        geometry->morph_count += channel ? channel->shape_count : 0;
        if (geometry->morph_count > RTK_MAX_MORPH_TARGETS)
            rtk_fbx_fail(document, RTK_LIMIT, objects[i]->record->name.data,
                         "a mesh's morph targets are past the limit of %d", RTK_MAX_MORPH_TARGETS);
    }
    rtk_fbx_spend(document, (uint64_t)geometry->morph_count * geometry->surface_count);
    for (uint32_t i = 0; i < geometry->surface_count; i++) {
        rtk_mesh *mesh = &geometry->surfaces[i].mesh;
        mesh->morph_targets = rtk_fbx_new(document, rtk_morph_target, geometry->morph_count);
        mesh->morph_count = geometry->morph_count;
    }
    shape_reader self = {fbx, geometry, rtk_fbx_scratch(document, rtk_vec3, geometry->point_count)};
    for (size_t i = 0; i < count && rtk_fbx_spend_on_search(document, objects[i]); i++)
        read_shapes_of(&self, objects[i]);
}

/* ---- Weights ---- */

/* A place on a channel's slider. The mesh's own shape is at 0 percent, and has no index. */
typedef struct stop {
    double percent;
    int64_t shape;
} stop;

/* Finds the nearest stop on one side of `percent`, and one at infinity if there is none. */
static stop next_stop(const rtk_fbx_blend_channel *channel, double percent, double direction) {
    stop nearest = {direction * INFINITY, RTK_NO_INDEX};
    for (int64_t i = RTK_NO_INDEX; i < channel->shape_count; i++) {
        double own = i == RTK_NO_INDEX ? 0 : channel->full_percents[i];
        if (direction * (own - percent) > 0 && direction * (own - nearest.percent) < 0)
            nearest = (stop){own, i};
    }
    return nearest;
}

/* The two stops around the slider share the weight. Past either end, the last two go on. */
static void weigh_channel(const rtk_fbx_blend_channel *channel, double time, float *weights) {
    double percent = rtk_fbx_vector_at(&channel->percent, time).x;
    stop low = next_stop(channel, percent, -1);
    if (isinf(low.percent))
        low = next_stop(channel, -INFINITY, 1);
    stop high = next_stop(channel, low.percent, 1);
    if (isinf(high.percent)) {
        high = low;
        low = next_stop(channel, high.percent, -1);
    }
    double share = isinf(low.percent) ? 0 : (percent - low.percent) / (high.percent - low.percent);
    memset(weights, 0, channel->shape_count * sizeof *weights);
    if (low.shape != RTK_NO_INDEX)
        weights[low.shape] = (float)(1 - share);
    if (high.shape != RTK_NO_INDEX)
        weights[high.shape] = (float)share;
}

void rtk_fbx_morph_weights(const rtk_fbx_geometry *geometry, double time, float *weights) {
    for (uint32_t i = 0; i < geometry->channel_count; i++) {
        weigh_channel(geometry->channels[i], time, weights);
        weights += geometry->channels[i]->shape_count;
    }
}
