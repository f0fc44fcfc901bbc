/* A named part of a character: the entity, the body as a whole, a bone or a node. */
#ifndef RTK_ANIMATION_HUMANOID_PART_H
#define RTK_ANIMATION_HUMANOID_PART_H

#include "animation/model/model.h"

/* In place of a joint. */
enum { RTK_PART_ROOT = -2, RTK_PART_BODY = -3 };

/* A humanoid bone's joint, or failing that a node's. */
rtk_status rtk_find_joint(const rtk_model *model, const char *name, int32_t *joint,
                          rtk_error *error);
/* The same, or "root" or "body". The model may be NULL. */
rtk_status rtk_find_part(const rtk_model *model, const char *name, int32_t *part, rtk_error *error);
/* In model space. The body is at the centre of mass, and turns with the hips from their T pose. */
rtk_transform rtk_place_part(const rtk_model *model, const float *pose, int32_t part);

#endif
