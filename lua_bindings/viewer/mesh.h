/* Meshes and textures on the graphics card. */
#ifndef RTKV_MESH_H
#define RTKV_MESH_H

#include "lua_bindings/viewer/viewer.h"

#include <retake/animation.h>

/* The shaders' `layout(location)`s. */
enum {
    RTKV_POSITIONS,
    RTKV_NORMALS,
    RTKV_UVS,
    RTKV_JOINTS,
    RTKV_WEIGHTS,
    RTKV_INDICES,
    RTKV_BUFFERS
};

typedef struct rtkv_mesh {
    const rtk_mesh *source; /* NULL for a primitive. */
    GLuint vertex_array, buffers[RTKV_BUFFERS];
    GLuint texture; /* Its model's, or 0. */
    GLsizei element_count;
    rtkv_box *bounds; /* For each joint, of the vertices that it moves; just one if it is rigid. */
} rtkv_mesh;

typedef struct rtkv_model {
    const rtk_model *asset; /* Retained, so that no other model can take its address. */
    rtkv_mesh *meshes;
    GLuint *textures;
    int stagings_left; /* It is freed when this many more have not used it. */
} rtkv_model;

void rtkv_mesh_upload(rtkv_mesh *mesh, const rtk_mesh *source);
void rtkv_mesh_draw(const rtkv_mesh *mesh);
/* Replaces its positions and normals. `scratch` has room for one vector a vertex. */
void rtkv_mesh_morph(const rtkv_mesh *mesh, const float *weights, rtk_vec3 *scratch);

/* If this raises, the model still needs freeing. */
void rtkv_model_upload(lua_State *L, rtkv_model *model, const rtk_model *asset);
void rtkv_model_free(rtkv_model *model);

/* Each reaches from -1 to 1, but for the dome, which is the sphere's upper half. */
typedef enum rtkv_primitive {
    RTKV_CUBE,
    RTKV_SPHERE,
    RTKV_DOME,
    RTKV_TUBE,
    RTKV_PRIMITIVES
} rtkv_primitive;

void rtkv_upload_primitives(rtkv_mesh meshes[RTKV_PRIMITIVES]);

#endif
