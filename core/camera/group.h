/* Groups: one target made of several. */
#ifndef RTK_CAMERA_GROUP_H
#define RTK_CAMERA_GROUP_H

#include "camera/target.h"

RTK_STATE_BEGIN
typedef struct rtk_group_object {
    rtk_object object;
    rtk_target_group_def def;
} rtk_group_object;
RTK_STATE_END

enum { RTK_MEMBERS };

extern const rtk_kind rtk_group_kind;
extern const rtk_struct rtk_group_member_table;

/* Its id is 0 while no member has any weight. */
rtk_sampled_target rtk_sample_group(const rtk_world *world, const rtk_group_object *group);

typedef void rtk_sphere_visitor(void *context, rtk_vec3 center, float radius);

/* The spheres that a shot of the target should take in. A member that is lighter than 1 and than
 * the heaviest is drawn towards the middle, so that it joins and leaves smoothly as its weight
 * changes. */
void rtk_each_sphere(const rtk_world *world, const rtk_target *target, rtk_sphere_visitor *visit,
                     void *context);

#endif
