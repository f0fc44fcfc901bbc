/* Shapes as triangles. */
#include "base/maths.h"
#include "io/export/meshes.h"

enum { SLICES = 24, RINGS_A_CAP = 7, RINGS = 2 * RINGS_A_CAP };

typedef struct builder {
    rtk_mesh *mesh;
    rtk_vec3 *positions, *normals, center;
    uint32_t *indices;
} builder;

static void add_vertex(builder *self, rtk_vec3 position, rtk_vec3 normal) {
    self->positions[self->mesh->vertex_count] = rtk_vec3_add(self->center, position);
    self->normals[self->mesh->vertex_count++] = normal;
}

static void add_triangle(builder *self, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(self->indices + self->mesh->index_count, (uint32_t[]){a, b, c}, 3 * sizeof a);
    self->mesh->index_count += 3;
}

static void build_box(builder *self, rtk_vec3 size) {
    const rtk_vec3 axes[] = {RTK_X, RTK_Y, RTK_Z};
    for (uint32_t face = 0; face < 6; face++) {
        rtk_vec3 normal = rtk_vec3_scale(axes[face % 3], face < 3 ? 1 : -1);
        rtk_vec3 across = axes[(face + 1) % 3], along = rtk_vec3_cross(normal, across);
        for (int corner = 0; corner < 4; corner++) {
            rtk_vec3 at = rtk_vec3_add_scaled(normal, across, corner & 1 ? 1 : -1);
            at = rtk_vec3_add_scaled(at, along, corner & 2 ? 1 : -1);
            add_vertex(self, rtk_vec3_mul(at, rtk_vec3_scale(size, 0.5F)), normal);
        }
        add_triangle(self, 4 * face, 4 * face + 1, 4 * face + 3);
        add_triangle(self, 4 * face, 4 * face + 3, 4 * face + 2);
    }
}

/* Two half spheres, `gap` apart, from the top down. */
static void build_round(builder *self, float radius, float gap) {
    for (uint32_t ring = 0; ring < RINGS; ring++) {
        bool lower = ring >= RINGS_A_CAP;
        double tilt = RTK_PI / 2 * (ring - lower) / (RINGS_A_CAP - 1);
        for (uint32_t slice = 0; slice < SLICES; slice++) {
            double turn = 2 * RTK_PI * slice / SLICES, out = rtk_sin(tilt);
            rtk_vec3 normal = {(float)(out * rtk_sin(turn)), (float)rtk_cos(tilt),
                               (float)(out * rtk_cos(turn))};
            add_vertex(
                self,
                rtk_vec3_add_scaled((rtk_vec3){0, lower ? -gap / 2 : gap / 2, 0}, normal, radius),
                normal);
            if (ring == 0 || (ring == RINGS_A_CAP && gap == 0))
                continue;
            uint32_t here = ring * SLICES + slice, next = ring * SLICES + (slice + 1) % SLICES;
            if (ring + 1 < RINGS)
                add_triangle(self, here, next, next - SLICES);
            if (ring > 1)
                add_triangle(self, here, next - SLICES, here - SLICES);
        }
    }
}

const rtk_mesh *rtk_shape_triangles(rtk_arena *arena, const rtk_shape_def *shape) {
    size_t vertices = shape->type == RTK_SHAPE_BOX ? 24 : RINGS * SLICES;
    builder self = {.center = shape->center};
    self.mesh = rtk_arena_new(arena, rtk_mesh, 1);
    self.positions = rtk_arena_new(arena, rtk_vec3, vertices);
    self.normals = rtk_arena_new(arena, rtk_vec3, vertices);
    self.indices = rtk_arena_new(arena, uint32_t, 6 * vertices);
    if (!self.mesh || !self.positions || !self.normals || !self.indices)
        return NULL;
    *self.mesh = rtk_mesh_default();
    self.mesh->positions = self.positions;
    self.mesh->normals = self.normals;
    self.mesh->indices = self.indices;
    float gap = shape->type == RTK_SHAPE_CAPSULE ? shape->height - 2 * shape->radius : 0;
    if (shape->type == RTK_SHAPE_BOX)
        build_box(&self, shape->size);
    else
        build_round(&self, shape->radius, rtk_maxf(gap, 0));
    return self.mesh;
}
