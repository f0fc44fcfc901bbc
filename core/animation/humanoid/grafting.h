/* Maps a rig whose hands or feet may hang from the root as IK controls. */
#ifndef RTK_HUMANOID_GRAFTING_H
#define RTK_HUMANOID_GRAFTING_H

#include "animation/model/model.h"

/* As rtk_map_bones. It also tries the rig with each such control moved under its limb. */
rtk_status rtk_map_with_grafts(const rtk_allocator *allocator, const rtk_model *model,
                               const float *pose, int32_t *joints, rtk_error *error);

#endif
