/* Where single joints of a local pose are, with no buffers. Shear is dropped, but a parent that is
 * mirrored by a negative scale is allowed for. */
#ifndef RTK_ANIMATION_MODEL_PLACING_H
#define RTK_ANIMATION_MODEL_PLACING_H

#include "animation/model/model.h"
#include "base/maths.h"

static inline int32_t rtk_joint_parent(const rtk_skeleton *skeleton, int32_t joint) {
    return joint < (int32_t)skeleton->root_count ? RTK_NO_INDEX : skeleton->parents[joint];
}

static inline const char *rtk_joint_name(const rtk_model *model, int32_t joint) {
    return model->contents.nodes[model->skeleton.node_of_joint[joint]].name;
}

/* Which of the nodes of its name it is. */
static inline uint32_t rtk_joint_occurrence(const rtk_model *model, int32_t joint) {
    uint32_t occurrence = 0;
    while (rtk_model_find_node(model, rtk_joint_name(model, joint), occurrence) !=
           model->skeleton.node_of_joint[joint])
        occurrence++;
    return occurrence;
}

/* In the space of the joint `above`, or with RTK_NO_INDEX in model space. */
rtk_transform rtk_place_joint(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                              int32_t above);

enum { RTK_LIFTED_POINTS = 4 };

/* Some points and a set of axes, in the space of one joint. The points lie side by side, so that
 * moving all of them costs what moving one does. */
typedef struct rtk_lifted {
    float x[RTK_LIFTED_POINTS], y[RTK_LIFTED_POINTS], z[RTK_LIFTED_POINTS];
    rtk_quat rotation;
    rtk_vec3 scale;
} rtk_lifted;

/* Takes them from the space of `joint` into that of `above`, which is the same or an ancestor. */
void rtk_lift(const rtk_skeleton *skeleton, const float *pose, int32_t joint, int32_t above,
              rtk_lifted *self);

static inline rtk_vec3 rtk_lifted_point(const rtk_lifted *self, size_t index) {
    return (rtk_vec3){self->x[index], self->y[index], self->z[index]};
}

/* The way from model space into a joint's own, shear included. Each array has what one coordinate
 * of a point adds to the new x, y and z, and then padding. */
typedef struct rtk_joint_space {
    float x[4], y[4], z[4], origin[4];
    rtk_vec3 scale; /* This is the joint's in model space, as rtk_place_joint gives it. */
} rtk_joint_space;

/* RTK_NO_INDEX gives model space itself. Under a scale of zero, no point in it is finite. */
rtk_joint_space rtk_space_of_joint(const rtk_skeleton *skeleton, const float *pose, int32_t joint);

static inline rtk_vec3 rtk_point_in_joint(const rtk_joint_space *space, rtk_vec3 point) {
    float in[4];
    RTK_UNROLL(1)
    for (size_t i = 0; i < 4; i++)
        in[i] = (space->x[i] * point.x + space->y[i] * point.y) +
                (space->z[i] * point.z + space->origin[i]);
    return (rtk_vec3){in[0], in[1], in[2]};
}

/* Takes a vector from model space into a joint's, shear included. What a scale of zero flattens
 * comes out as zero. */
rtk_vec3 rtk_vector_in_joint(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                             rtk_vec3 vector);

/* Strictly. */
bool rtk_joint_is_under(const rtk_skeleton *skeleton, int32_t joint, int32_t above);

/* Writes the pose in which the model's skins were bound. Other joints are at rest. */
void rtk_bind_pose(const rtk_model *model, float *pose);

/* The nearest of the six directions along an axis, and of the 24 rotations that keep to them. */
rtk_vec3 rtk_nearest_axis(rtk_vec3 v);
rtk_quat rtk_nearest_square_turn(rtk_quat q);
/* In degrees; 0 if either has no length. */
double rtk_angle_between(rtk_vec3 a, rtk_vec3 b);

#endif
