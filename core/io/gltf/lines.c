/* Primitives of lines, joined into paths that can become splines. */
#include "base/maths.h"
#include "io/gltf/reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct path {
    rtk_model_line line;
    struct path *next;
} path;

typedef struct path_list {
    path *first, *last;
    uint32_t count;
} path_list;

/* A path that ends where it starts is closed, and does not keep that point twice. */
static void add_path(rtk_gltf *gltf, path_list *list, const rtk_vec3 *points, uint32_t count,
                     bool closed) {
    bool returns = count > 3 && rtk_vec3_equal(points[0], points[count - 1]);
    bool has_length = false;
    for (uint32_t i = 1; i < count && !has_length; i++)
        has_length = rtk_vec3_distance(points[0], points[i]) > 0;
    path *added = has_length ? rtk_gltf_new(gltf, path, 1) : NULL;
    if (!added)
        return;
    added->line = (rtk_model_line){0, points, count - returns, closed || returns};
    *(list->last ? &list->last->next : &list->first) = added;
    list->last = added;
    list->count++;
}

/* ---- Loose segments. Ends 2n and 2n + 1 are those of segment n. ---- */

typedef struct junction {
    uint32_t degree;
    uint32_t ends[2]; /* They are the first two that meet here. */
} junction;

typedef struct network {
    const rtk_vec3 *positions;
    uint32_t *vertex_of_end, end_count;
    junction *junctions; /* There is one for each vertex. */
    bool *walked;        /* There is one for each segment. */
    rtk_vec3 *free_points;
} network;

static void join(network *self, uint32_t end, uint32_t vertex) {
    junction *at = &self->junctions[vertex];
    if (at->degree < 2)
        at->ends[at->degree] = end;
    at->degree++;
    self->vertex_of_end[end] = vertex;
}

typedef struct loose_end {
    rtk_vec3 position;
    uint32_t end;
} loose_end;

static int by_position(const void *left, const void *right) {
    const loose_end *a = left, *b = right;
    const float p[] = {a->position.x, a->position.y, a->position.z};
    const float q[] = {b->position.x, b->position.y, b->position.z};
    for (size_t i = 0; i < RTK_COUNT(p); i++) {
        if (p[i] != q[i])
            return p[i] < q[i] ? -1 : 1;
    }
    return (a->end > b->end) - (a->end < b->end);
}

/* Some exporters give each segment its own vertices. Only loose ends are welded, so that a curve
 * which crosses itself stays one path. */
static void weld_loose_ends(network *self, loose_end *loose) {
    size_t count = 0;
    for (uint32_t end = 0; end < self->end_count; end++) {
        uint32_t vertex = self->vertex_of_end[end];
        if (self->junctions[vertex].degree == 1)
            loose[count++] = (loose_end){self->positions[vertex], end};
    }
    qsort(loose, count, sizeof *loose, by_position);
    for (size_t i = 1; i < count; i++) {
        if (rtk_vec3_equal(loose[i].position, loose[i - 1].position))
            join(self, loose[i].end, self->vertex_of_end[loose[i - 1].end]);
    }
}

static void walk(rtk_gltf *gltf, network *self, uint32_t end, path_list *list) {
    rtk_vec3 *points = self->free_points;
    uint32_t count = 0;
    points[count++] = self->positions[self->vertex_of_end[end]];
    while (!self->walked[end / 2]) {
        self->walked[end / 2] = true;
        uint32_t far_end = end ^ 1, vertex = self->vertex_of_end[far_end];
        points[count++] = self->positions[vertex];
        const junction *at = &self->junctions[vertex];
        if (at->degree == 2)
            end = at->ends[at->ends[0] == far_end];
    }
    self->free_points += count;
    add_path(gltf, list, points, count, false);
}

/* Paths run between tips and forks, in the direction of their segments where that is possible.
 * What is left after them is loops. */
static void chain_segments(rtk_gltf *gltf, network *self, path_list *list) {
    enum { FORWARDS, BACKWARDS, LOOPS, PASSES };
    for (int pass = FORWARDS; pass < PASSES; pass++) {
        for (uint32_t end = pass == BACKWARDS; end < self->end_count; end += 2) {
            bool starts = pass == LOOPS || self->junctions[self->vertex_of_end[end]].degree != 2;
            if (starts && !self->walked[end / 2])
                walk(gltf, self, end, list);
        }
    }
}

/* ---- Reading ---- */

static void read_primitive(rtk_gltf *gltf, const json_t *json, uint64_t mode, path_list *list) {
    const json_t *attributes = rtk_gltf_object(gltf, json, "attributes");
    rtk_gltf_accessor *vertices = rtk_gltf_accessor_of(gltf, attributes, "POSITION", "VEC3");
    rtk_gltf_accessor *indices = rtk_gltf_accessor_of(gltf, json, "indices", "SCALAR");
    if (!rtk_gltf_require(gltf, attributes, "POSITION"))
        return;
    uint32_t count = indices ? indices->count : vertices->count;
    rtk_gltf_charge(gltf, json,
                    (sizeof(path) + sizeof(loose_end)) * (uint64_t)count +
                        sizeof(junction) * (uint64_t)vertices->count);
    const rtk_vec3 *positions = (const rtk_vec3 *)rtk_gltf_decode_floats(gltf, vertices);
    const uint32_t *order = rtk_gltf_decode_integers(gltf, indices);
    if (indices && indices->largest_integer >= vertices->count)
        rtk_gltf_fail(gltf, json, "indices", "index %u is past the %u vertices",
                      indices->largest_integer, vertices->count);
    rtk_vec3 *points = rtk_gltf_new(gltf, rtk_vec3, count);
    if (!points)
        return;
    if (mode != RTK_GLTF_LINES) {
        for (uint32_t i = 0; i < count; i++)
            points[i] = positions[order ? order[i] : i];
        add_path(gltf, list, points, count, mode == RTK_GLTF_LINE_LOOP);
        return;
    }
    network self = {positions, .end_count = count - count % 2, .free_points = points};
    self.vertex_of_end = rtk_gltf_new(gltf, uint32_t, count);
    self.junctions = rtk_gltf_new(gltf, junction, vertices->count);
    self.walked = rtk_gltf_new(gltf, bool, count / 2);
    loose_end *loose = rtk_gltf_new(gltf, loose_end, count);
    if (!loose)
        return;
    for (uint32_t end = 0; end < self.end_count; end++)
        join(&self, end, order ? order[end] : end);
    weld_loose_ends(&self, loose);
    chain_segments(gltf, &self, list);
}

static void read_paths(rtk_gltf *gltf, const json_t *mesh, path_list *list) {
    const json_t *primitives = rtk_gltf_array(gltf, mesh, "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *json = rtk_gltf_item(gltf, primitives, i);
        uint64_t mode = rtk_gltf_size(gltf, json, "mode", RTK_GLTF_TRIANGLES);
        if (mode == RTK_GLTF_POINTS || mode >= RTK_GLTF_TRIANGLES || !rtk_gltf_begin_optional(gltf))
            continue;
        read_primitive(gltf, json, mode, list);
        rtk_gltf_end_optional(gltf, "the lines are left out");
    }
}

static path_list paths_at(rtk_gltf *gltf, const path_list *lists, uint32_t node) {
    int32_t mesh = rtk_gltf_index(gltf, gltf->nodes[node].json, "mesh", "meshes");
    return mesh != RTK_NO_INDEX && gltf->nodes[node].shown ? lists[mesh] : (path_list){0};
}

bool rtk_gltf_read_lines(rtk_gltf *gltf) {
    rtk_model_def *model = &gltf->draft->model;
    uint32_t mesh_count = rtk_gltf_count(gltf, "meshes");
    path_list *lists = rtk_gltf_new(gltf, path_list, mesh_count);
    for (uint32_t i = 0; i < mesh_count && rtk_gltf_ok(gltf); i++)
        read_paths(gltf, rtk_gltf_get(gltf, "meshes", i), &lists[i]);

    uint64_t total = 0;
    for (uint32_t node = 0; node < model->node_count && rtk_gltf_ok(gltf); node++)
        total += paths_at(gltf, lists, node).count;
    rtk_gltf_charge(gltf, NULL, total * sizeof(rtk_model_line));
    rtk_model_line *lines = rtk_gltf_new(gltf, rtk_model_line, (size_t)total);
    for (uint32_t node = 0; lines && node < model->node_count; node++) {
        for (const path *at = paths_at(gltf, lists, node).first; at; at = at->next) {
            lines[model->line_count] = at->line;
            lines[model->line_count++].node = (int32_t)node;
        }
    }
    model->lines = lines;
    return rtk_gltf_ok(gltf);
}
