/* The unit meshes from which shapes and bones are drawn. */
#include "lua_bindings/viewer/mesh.h"

enum { SEGMENTS = 28, RINGS = 14, MOST_VERTICES = (SEGMENTS + 1) * (RINGS + 1) };

typedef struct builder {
    rtk_vec3 positions[MOST_VERTICES], normals[MOST_VERTICES];
    uint32_t indices[6 * MOST_VERTICES];
    uint32_t vertex_count, index_count;
} builder;

static void add_vertex(builder *self, rtk_vec3 position, rtk_vec3 normal) {
    self->positions[self->vertex_count] = position;
    self->normals[self->vertex_count++] = normal;
}

/* Between the vertices `lower` and `upper`, and the two that follow them. */
static void add_quad(builder *self, uint32_t lower, uint32_t upper) {
    uint32_t corners[] = {lower, lower + 1, upper + 1, lower, upper + 1, upper};
    memcpy(self->indices + self->index_count, corners, sizeof corners);
    self->index_count += 6;
}

/* Joins the ring below it, if there is one. `rise` is the y of its normals. */
static void add_ring(builder *self, float y, float radius, float rise) {
    uint32_t first = self->vertex_count;
    for (uint32_t i = 0; i <= SEGMENTS; i++) {
        float angle = 2 * GLM_PIf * (float)(i % SEGMENTS) / SEGMENTS;
        float x = radius * sinf(angle), z = radius * cosf(angle);
        add_vertex(self, (rtk_vec3){x, y, z}, (rtk_vec3){x, rise, z});
        if (first && i < SEGMENTS)
            add_quad(self, first - SEGMENTS - 1 + i, first + i);
    }
}

static void add_sphere_from(builder *self, int first_ring) {
    for (int ring = first_ring; ring <= RINGS; ring++) {
        float latitude = GLM_PIf * ((float)ring / RINGS - 0.5f);
        add_ring(self, sinf(latitude), cosf(latitude), sinf(latitude));
    }
}

static void add_cube(builder *self) {
    static const rtk_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int face = 0; face < 6; face++) {
        rtk_vec3 normal = rtk_vec3_scale(axes[face % 3], face < 3 ? 1 : -1);
        rtk_vec3 across = axes[(face + 1) % 3], along = rtk_vec3_cross(normal, across);
        add_quad(self, self->vertex_count, self->vertex_count + 2);
        for (int corner = 0; corner < 4; corner++) {
            rtk_vec3 side = rtk_vec3_add_scaled(normal, across, corner & 1 ? 1 : -1);
            add_vertex(self, rtk_vec3_add_scaled(side, along, corner & 2 ? 1 : -1), normal);
        }
    }
}

void rtkv_upload_primitives(rtkv_mesh meshes[RTKV_PRIMITIVES]) {
    for (int primitive = 0; primitive < RTKV_PRIMITIVES; primitive++) {
        builder built = {0};
        if (primitive == RTKV_CUBE) {
            add_cube(&built);
        } else if (primitive == RTKV_TUBE) {
            add_ring(&built, -1, 1, 0);
            add_ring(&built, 1, 1, 0);
        } else {
            add_sphere_from(&built, primitive == RTKV_DOME ? RINGS / 2 : 0);
        }
        rtkv_mesh_upload(&meshes[primitive], &(rtk_mesh){.vertex_count = built.vertex_count,
                                                         .positions = built.positions,
                                                         .normals = built.normals,
                                                         .indices = built.indices,
                                                         .index_count = built.index_count});
    }
}
