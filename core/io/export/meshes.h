/* Meshes, materials and skins in a .glb. Arrays are written once for each address, so they must
 * outlive it. */
#ifndef RTK_IO_EXPORT_MESHES_H
#define RTK_IO_EXPORT_MESHES_H

#include "io/export/glb.h"

#include <retake/physics.h>

/* One glTF mesh from several that have equally many morph targets. `tint` multiplies colours. */
int32_t rtk_glb_mesh(rtk_glb *glb, const rtk_mesh *meshes, uint32_t count, const rtk_image *images,
                     rtk_color tint);
/* The model's node 0 is the file's `first_node`. */
int32_t rtk_glb_skin(rtk_glb *glb, const rtk_skin *skin, int32_t first_node);

/* The triangles of a box, a sphere or a capsule, in the arena. NULL when out of memory. */
const rtk_mesh *rtk_shape_triangles(rtk_arena *arena, const rtk_shape_def *shape);

#endif
