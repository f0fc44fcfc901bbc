#include "animation/model/placing.h"

/* This is rtk_quat_rotate for a loop over points that lie side by side. */
static inline rtk_vec3 rotated(const float *r, float x, float y, float z) {
    float a = r[1] * z - r[2] * y, b = r[2] * x - r[0] * z, c = r[0] * y - r[1] * x;
    a += a, b += b, c += c;
    return (rtk_vec3){(x + a * r[3]) + (r[1] * c - r[2] * b),
                      (y + b * r[3]) + (r[2] * a - r[0] * c),
                      (z + c * r[3]) + (r[0] * b - r[1] * a)};
}

rtk_joint_space rtk_space_of_joint(const rtk_skeleton *skeleton, const float *pose, int32_t joint) {
    rtk_joint_space space = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, .scale = RTK_ONE};
    for (; joint != RTK_NO_INDEX; joint = rtk_joint_parent(skeleton, joint)) {
        const float *r = pose + 4 * (size_t)joint;
        const float *p = r + skeleton->layout.positions, *s = r + skeleton->layout.scales;
        const float shrink[] = {1 / s[0], 1 / s[1], 1 / s[2]};
        RTK_UNROLL(1)
        for (size_t i = 0; i < 4; i++) {
            rtk_vec3 row =
                rotated(r, space.x[i] * shrink[0], space.y[i] * shrink[1], space.z[i] * shrink[2]);
            space.x[i] = row.x;
            space.y[i] = row.y;
            space.z[i] = row.z;
            space.origin[i] -= (row.x * p[0] + row.y * p[1]) + row.z * p[2];
        }
        space.scale = rtk_vec3_mul((rtk_vec3){s[0], s[1], s[2]}, space.scale);
    }
    return space;
}

void rtk_lift(const rtk_skeleton *skeleton, const float *restrict pose, int32_t joint,
              int32_t above, rtk_lifted *restrict self) {
    for (; joint != above; joint = rtk_joint_parent(skeleton, joint)) {
        const float *r = pose + 4 * (size_t)joint;
        const float *p = r + skeleton->layout.positions, *s = r + skeleton->layout.scales;
        RTK_UNROLL(1)
        for (size_t i = 0; i < RTK_LIFTED_POINTS; i++) {
            rtk_vec3 turned = rotated(r, self->x[i] * s[0], self->y[i] * s[1], self->z[i] * s[2]);
            self->x[i] = p[0] + turned.x;
            self->y[i] = p[1] + turned.y;
            self->z[i] = p[2] + turned.z;
        }
        rtk_vec3 scale = {s[0], s[1], s[2]};
        if (rtk_minf(rtk_minf(s[0], s[1]), s[2]) < 0)
            self->rotation = rtk_quat_reflect(self->rotation, scale);
        self->rotation = rtk_quat_mul((rtk_quat){r[0], r[1], r[2], r[3]}, self->rotation);
        self->scale = rtk_vec3_mul(scale, self->scale);
    }
}

rtk_transform rtk_place_joint(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                              int32_t above) {
    if (joint == above)
        return RTK_NO_TRANSFORM;
    rtk_transform own = rtk_joint_get(skeleton, pose, (uint32_t)joint);
    int32_t parent = rtk_joint_parent(skeleton, joint);
    if (parent == above)
        return own;
    rtk_lifted lifted = {
        {own.position.x}, {own.position.y}, {own.position.z}, own.rotation, own.scale};
    rtk_lift(skeleton, pose, parent, above, &lifted);
    return (rtk_transform){rtk_lifted_point(&lifted, 0), rtk_quat_normalize(lifted.rotation),
                           lifted.scale};
}

rtk_vec3 rtk_vector_in_joint(const rtk_skeleton *skeleton, const float *pose, int32_t joint,
                             rtk_vec3 vector) {
    rtk_joint_space space = rtk_space_of_joint(skeleton, pose, joint);
    memset(space.origin, 0, sizeof space.origin);
    rtk_vec3 exact = rtk_point_in_joint(&space, vector);
    if (rtk_vec3_finite(exact))
        return exact;
    rtk_transform flat = rtk_place_joint(skeleton, pose, joint, RTK_NO_INDEX);
    flat.position = RTK_ZERO;
    return rtk_transform_inverse_point(&flat, vector);
}

bool rtk_joint_is_under(const rtk_skeleton *skeleton, int32_t joint, int32_t above) {
    if (joint <= above)
        return false;
    while (joint > above)
        joint = rtk_joint_parent(skeleton, joint);
    return joint == above;
}

rtk_vec3 rtk_nearest_axis(rtk_vec3 v) {
    float x = fabsf(v.x), y = fabsf(v.y), z = fabsf(v.z);
    if (y >= x && y >= z)
        return (rtk_vec3){0, v.y < 0 ? -1 : 1, 0};
    return x >= z ? (rtk_vec3){v.x < 0 ? -1 : 1, 0, 0} : (rtk_vec3){0, 0, v.z < 0 ? -1 : 1};
}

rtk_quat rtk_nearest_square_turn(rtk_quat q) {
    rtk_vec3 y = rtk_nearest_axis(rtk_quat_rotate(q, RTK_Y));
    rtk_vec3 x = rtk_nearest_axis(rtk_vec3_flatten(rtk_quat_rotate(q, RTK_X), y));
    return rtk_quat_from_axes(x, y, rtk_vec3_cross(x, y));
}

double rtk_angle_between(rtk_vec3 a, rtk_vec3 b) {
    a = rtk_vec3_unit_or(a, RTK_ZERO);
    b = rtk_vec3_unit_or(b, RTK_ZERO);
    return rtk_degrees(rtk_atan2(rtk_vec3_exact_length(rtk_vec3_cross(a, b)), rtk_vec3_dot(a, b)));
}

/* ---- The bind pose ---- */

static bool is_plain(const rtk_transform *transform) {
    return rtk_vec3_finite(transform->position) && rtk_vec3_finite(transform->scale) &&
           transform->scale.x > 0 && transform->scale.y > 0 && transform->scale.z > 0;
}

static bool are_alike(float a, float b) {
    return fabsf(a - b) <= 0.1F * rtk_maxf(a, b);
}

/* A skin's space may have other axes and units than the model's, so the top of the skin takes from
 * it only what agrees with the rest pose. */
static void bind_top(const rtk_skeleton *skeleton, float *pose, int32_t joint,
                     const rtk_mat4 *matrix) {
    rtk_transform bound = rtk_mat4_to_transform(matrix);
    rtk_transform rest = rtk_place_joint(skeleton, skeleton->rest, joint, RTK_NO_INDEX);
    if (!is_plain(&bound) || !is_plain(&rest))
        return;
    rtk_quat axes =
        rtk_nearest_square_turn(rtk_quat_mul(rest.rotation, rtk_quat_inverse(bound.rotation)));
    rtk_transform parent =
        rtk_place_joint(skeleton, skeleton->rest, rtk_joint_parent(skeleton, joint), RTK_NO_INDEX);
    rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
    local.rotation = rtk_local_rotation(&parent, rtk_quat_mul(axes, bound.rotation));
    rtk_vec3 position = rtk_quat_rotate(axes, bound.position);
    if (are_alike(bound.scale.y, rest.scale.y) &&
        rtk_vec3_distance(position, rest.position) < rtk_vec3_length(rest.position) / 2)
        local.position = rtk_transform_inverse_point(&parent, position);
    rtk_joint_set(skeleton, pose, (uint32_t)joint, &local);
}

static void bind_child(const rtk_skeleton *skeleton, float *pose, int32_t joint,
                       const rtk_mat4 *matrix) {
    rtk_transform bound = rtk_mat4_to_transform(matrix);
    rtk_transform local = rtk_joint_get(skeleton, pose, (uint32_t)joint);
    /* Matrices that disagree about a bone's length describe no pose of this skeleton. */
    if (is_plain(&bound) && is_plain(&local) &&
        are_alike(rtk_vec3_length(bound.position), rtk_vec3_length(local.position)))
        local.rotation = bound.rotation;
    rtk_joint_set(skeleton, pose, (uint32_t)joint, &local);
}

/* The parent is most often just before it in the list. */
static int32_t place_in_skin(const rtk_skin *skin, uint32_t from, int32_t node) {
    for (uint32_t step = 1; node != RTK_NO_INDEX && step < skin->joint_count; step++) {
        uint32_t place = (from + skin->joint_count - step) % skin->joint_count;
        if (skin->joints[place] == node)
            return (int32_t)place;
    }
    return RTK_NO_INDEX;
}

void rtk_bind_pose(const rtk_model *model, float *pose) {
    const rtk_skeleton *skeleton = &model->skeleton;
    const rtk_model_def *contents = &model->contents;
    const uint32_t most_joints = 4096; /* The search for parents is quadratic at worst. */
    memcpy(pose, skeleton->rest, skeleton->layout.size * sizeof *pose);
    const rtk_skin *largest = NULL;
    for (uint32_t i = 0; i < contents->skin_count; i++) {
        if (!largest || contents->skins[i].joint_count > largest->joint_count)
            largest = &contents->skins[i];
    }
    for (uint32_t i = 0; largest && largest->joint_count <= most_joints && i < largest->joint_count;
         i++) {
        int32_t node = largest->joints[i], joint = skeleton->joint_of_node[node];
        int32_t parent = place_in_skin(largest, i, contents->nodes[node].parent);
        rtk_mat4 matrix = rtk_mat4_inverse(&largest->inverse_bind_matrices[i]);
        if (parent != RTK_NO_INDEX) {
            matrix = rtk_mat4_mul(&largest->inverse_bind_matrices[parent], &matrix);
            bind_child(skeleton, pose, joint, &matrix);
            continue;
        }
        int32_t above = contents->nodes[node].parent;
        while (above != RTK_NO_INDEX && place_in_skin(largest, i, above) == RTK_NO_INDEX)
            above = contents->nodes[above].parent;
        if (above == RTK_NO_INDEX)
            bind_top(skeleton, pose, joint, &matrix);
    }
}
