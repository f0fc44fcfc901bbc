/* Names in masks that stand for parts of a humanoid, whatever its nodes are called. */
#ifndef RTK_HUMANOID_BODY_PARTS_H
#define RTK_HUMANOID_BODY_PARTS_H

#include "animation/humanoid/avatar.h"

/* A part or a bone that is not the name of one of the model's nodes. */
bool rtk_is_body_part(const rtk_model *model, const char *name);
/* Sets weights[4 * joint] for the joints at which the part starts. Where it ends, those that are
 * still negative get 0. */
void rtk_weigh_body_part(const rtk_avatar *avatar, const char *name, float weight, float *weights);

#endif
