/* Cutting a face of any number of sides into triangles. */
#ifndef RTK_IO_TRIANGULATE_H
#define RTK_IO_TRIANGULATE_H

#include "base/memory.h"

/* The face is `count` indices into `points`, and has at least three. Writes `count - 2` triangles
 * of the same indices, wound as the face is. An outline that crosses itself still gives that many.
 * Returns false when out of memory. */
bool rtk_triangulate(const rtk_allocator *allocator, const rtk_vec3 *points, const uint32_t *face,
                     uint32_t count, uint32_t *triangles);
/* This also takes its work from a supply. Once that is below zero, the triangles may overlap. */
bool rtk_triangulate_within(const rtk_allocator *allocator, const rtk_vec3 *points,
                            const uint32_t *face, uint32_t count, uint32_t *triangles,
                            int64_t *steps_left);

#endif
