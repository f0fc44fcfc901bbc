/* The parts of a model by name: nodes that go by a humanoid bone's name, and meshes that an entity
 * hides. */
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
 * is false if there is no such mesh. The entity's own `visible` is a separate matter. */
RTK_API bool rtk_entity_mesh_visible(const rtk_world *world, rtk_entity entity, uint32_t mesh);

RTK_END_DECLS

#endif
