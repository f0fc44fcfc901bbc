/* The parts of a model by name: nodes that go by a humanoid bone's name, meshes that are hidden,
 * lenses and lines. */
#ifndef RETAKE_NODES_H
#define RETAKE_NODES_H

#include <retake/animation.h>

RTK_BEGIN_DECLS

/* Finds the first node of that name, or else the node that is that bone of the model's avatar, such
 * as "right_hand". The result is for rtk_entity_node and rtk_entity_socket. */
RTK_API rtk_status rtk_model_resolve_node(const rtk_model *model, const char *name, int32_t *node,
                                          rtk_error *error);

/* Hides or shows the meshes that have this name, or whose node has. It changes only what is drawn.
 * The name stays hidden when the entity gets another model. */
RTK_API rtk_status rtk_entity_set_mesh_visible(rtk_world *world, rtk_entity entity,
                                               const char *name, bool visible);
/* Replaces all the hidden names. */
RTK_API rtk_status rtk_entity_set_hidden_meshes(rtk_world *world, rtk_entity entity,
                                                const char *const *names, size_t count);
/* Walks the hidden names in alphabetical order, and gives NULL past the last. */
RTK_API const char *rtk_entity_hidden_mesh(const rtk_world *world, rtk_entity entity, size_t index);
/* Says whether a host should draw the mesh at this index in the contents of the entity's model. It
 * is false if there is no such mesh, or if its node is hidden in the entity's drawn pose. The
 * entity's own `visible` is a separate matter. */
RTK_API bool rtk_entity_mesh_visible(const rtk_world *world, rtk_entity entity, uint32_t mesh);

/* It is false if the node, or one above it, is hidden by its `visibility_weight`. The pose is one
 * of this model, or NULL for the rest pose. */
RTK_API bool rtk_model_node_visible(const rtk_model *model, const rtk_pose *pose, int32_t node);
/* One of the model's cameras, with the lens that it has in this pose. Past the last camera, the
 * result's node is RTK_NO_INDEX. */
RTK_API rtk_model_camera rtk_pose_camera(const rtk_pose *pose, uint32_t camera);

struct rtk_spline; /* See <retake/camera.h>. */

/* Makes a smooth spline through one of the model's lines, as it lies in the rest pose. It is in
 * model space, times `placement` unless that is NULL. */
RTK_API rtk_status rtk_model_spline(const rtk_allocator *allocator, const rtk_model *model,
                                    uint32_t line, const rtk_mat4 *placement,
                                    struct rtk_spline **out, rtk_error *error);

RTK_END_DECLS

#endif
