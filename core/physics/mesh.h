/* A model's triangles at rest, in a tree. All the shapes of a world that use a model share one. */
#ifndef RTK_PHYSICS_MESH_H
#define RTK_PHYSICS_MESH_H

#include "base/map.h"
#include "physics/tree.h"

#include <retake/world.h>

typedef struct rtk_triangle {
    rtk_vec3 corners[3];
} rtk_triangle;

typedef struct rtk_collision_mesh {
    const rtk_model *model;
    size_t users;
    RTK_ARRAY(rtk_triangle) triangles;
    rtk_tree tree; /* In the model's space. */
} rtk_collision_mesh;

/* `meshes` is by model. NULL when out of memory. */
rtk_collision_mesh *rtk_collision_mesh_use(const rtk_allocator *allocator, rtk_map *meshes,
                                           const rtk_model *model);
/* Takes NULL. */
void rtk_collision_mesh_drop(const rtk_allocator *allocator, rtk_map *meshes,
                             rtk_collision_mesh *mesh);

#endif
