/* A node's local transform, from the terms of its model. It is that of the open take at a time, or
 * the rest transform if no take is open. */
#ifndef RTK_IO_FBX_TRANSFORM_H
#define RTK_IO_FBX_TRANSFORM_H

#include "io/fbx/reader.h"

/* The file's RotationOrder is an index into this list. */
extern const uint8_t rtk_fbx_rotation_orders[6][3];

/* These take an index into `placed`. */
rtk_vec3 rtk_fbx_local_position(const rtk_fbx *fbx, int32_t node, double time);
rtk_quat rtk_fbx_local_rotation(const rtk_fbx *fbx, int32_t node, double time);
rtk_vec3 rtk_fbx_local_scale(const rtk_fbx *fbx, int32_t node, double time);
/* This is the scale of the node's `unscaled` child. */
rtk_vec3 rtk_fbx_undoing_scale(const rtk_fbx *fbx, int32_t node, double time);

typedef void rtk_fbx_visitor(void *context, const rtk_fbx_animated *property);

/* These visit every property that the functions above read, animated or not. */
void rtk_fbx_visit_local(const rtk_fbx *fbx, int32_t node, rtk_channel channel,
                         rtk_fbx_visitor *visit, void *context);
void rtk_fbx_visit_inherited_scale(const rtk_fbx *fbx, int32_t node, rtk_fbx_visitor *visit,
                                   void *context);

/* Whether the node hangs from its parent's `unscaled` child. */
bool rtk_fbx_needs_unscaled_parent(const rtk_fbx *fbx, int32_t node);

#endif
