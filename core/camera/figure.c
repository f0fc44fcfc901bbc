#include "camera/figure.h"

#include "animation/humanoid/avatar.h"
#include "animation/posing/entity_pose.h"
#include "world/entity.h"
#include "world/events.h"

#include <retake/physics.h>

/* These are an adult's proportions, which stand in for what a model does not tell. */
#define ADULT_SIZE ((rtk_vec3){0.5F, 1.8F, 0.3F})
#define HEADS_IN_HEIGHT 7.5F
#define HEADS_IN_TRUNK 2.6F /* The trunk runs from the hips to the head's joint. */
#define HEAD_WIDTH_IN_HEIGHTS 0.8F
#define SHOULDERS_IN_JOINT_SPANS 1.25F

static float box_reach(const rtk_extent *box, rtk_vec3 direction) {
    float reach = rtk_vec3_dot(box->center, direction);
    for (int i = 0; i < 3; i++)
        reach += fabsf(rtk_vec3_dot(box->half_axes[i], direction));
    return reach;
}

static float head_radius_along(const rtk_figure *figure, rtk_vec3 direction) {
    const rtk_vec3 *axes = figure->head.half_axes;
    return rtk_vec3_length((rtk_vec3){rtk_vec3_dot(axes[0], direction),
                                      rtk_vec3_dot(axes[1], direction),
                                      rtk_vec3_dot(axes[2], direction)});
}

float rtk_head_reach(const rtk_figure *figure, rtk_vec3 direction) {
    return rtk_vec3_dot(figure->head.center, direction) + head_radius_along(figure, direction);
}

static rtk_vec3 axis_of(const rtk_mat4 *matrix, size_t column) {
    const float *m = matrix->m + 4 * column;
    return (rtk_vec3){m[0], m[1], m[2]};
}

static rtk_extent place_box(const rtk_mat4 *matrix, rtk_vec3 center, rtk_vec3 size) {
    return (rtk_extent){rtk_mat4_point(matrix, center),
                        {rtk_vec3_scale(axis_of(matrix, 0), size.x / 2),
                         rtk_vec3_scale(axis_of(matrix, 1), size.y / 2),
                         rtk_vec3_scale(axis_of(matrix, 2), size.z / 2)}};
}

/* ---- A posed model ---- */

static rtk_mat4 node_matrix(const rtk_figure *figure, int32_t node) {
    rtk_mat4 inside = rtk_pose_matrix(figure->pose, node);
    return rtk_mat4_mul(&figure->placement, &inside);
}

static rtk_vec3 node_position(const rtk_figure *figure, int32_t node) {
    rtk_mat4 matrix = node_matrix(figure, node);
    return axis_of(&matrix, 3);
}

/* It is false for a node that draws nothing. A model with no meshes is measured by its joints. */
static bool node_box(const rtk_figure *figure, int32_t node, rtk_extent *out) {
    const rtk_model *model = rtk_pose_model(figure->pose);
    const rtk_node_bounds *bounds = &model->bounds[node];
    if (!model->contents.mesh_count) {
        *out = (rtk_extent){node_position(figure, node)};
        return true;
    }
    if (rtk_bounds_are_empty(bounds))
        return false;
    rtk_mat4 matrix = node_matrix(figure, node);
    *out = place_box(&matrix, rtk_vec3_lerp(bounds->low, bounds->high, 0.5F),
                     rtk_vec3_sub(bounds->high, bounds->low));
    return true;
}

float rtk_body_reach(const rtk_figure *figure, rtk_vec3 direction) {
    float reach = rtk_head_reach(figure, direction);
    if (!figure->pose)
        return rtk_maxf(reach, box_reach(&figure->body, direction));
    rtk_extent box;
    for (uint32_t node = 0; node < rtk_pose_model(figure->pose)->contents.node_count; node++) {
        if (node_box(figure, (int32_t)node, &box))
            reach = rtk_maxf(reach, box_reach(&box, direction));
    }
    return reach;
}

static bool is_within(const rtk_skeleton *skeleton, int32_t node, int32_t top) {
    return top == RTK_NO_INDEX || node == top ||
           rtk_joint_is_under(skeleton, skeleton->joint_of_node[node],
                              skeleton->joint_of_node[top]);
}

/* Gives the box, in a node's axes, around all that hangs from it, such as a head with its helmet.
 * With RTK_NO_INDEX that is the whole model. It is false if they have no size. */
static bool box_around(const rtk_figure *figure, int32_t top, rtk_extent *out) {
    const rtk_model *model = rtk_pose_model(figure->pose);
    rtk_mat4 matrix = top == RTK_NO_INDEX ? figure->placement : node_matrix(figure, top);
    rtk_quat turn = rtk_mat4_to_transform(&matrix).rotation;
    const rtk_vec3 axes[] = {rtk_quat_rotate(turn, RTK_X), rtk_quat_rotate(turn, RTK_Y),
                             rtk_quat_rotate(turn, RTK_Z)};
    float ahead[] = {-INFINITY, -INFINITY, -INFINITY}, behind[] = {-INFINITY, -INFINITY, -INFINITY};
    rtk_vec3 origin = axis_of(&matrix, 3);
    for (int32_t node = 0; node < (int32_t)model->contents.node_count; node++) {
        rtk_extent box;
        if (!is_within(&model->skeleton, node, top) || !node_box(figure, node, &box))
            continue;
        box.center = rtk_vec3_sub(box.center, origin);
        for (int i = 0; i < 3; i++) {
            ahead[i] = rtk_maxf(ahead[i], box_reach(&box, axes[i]));
            behind[i] = rtk_maxf(behind[i], box_reach(&box, rtk_vec3_scale(axes[i], -1)));
        }
    }
    if (!(ahead[0] + behind[0] + ahead[1] + behind[1] + ahead[2] + behind[2] > RTK_TOO_CLOSE))
        return false;
    out->center = origin;
    for (int i = 0; i < 3; i++) {
        out->center = rtk_vec3_add_scaled(out->center, axes[i], (ahead[i] - behind[i]) / 2);
        out->half_axes[i] = rtk_vec3_scale(axes[i], (ahead[i] + behind[i]) / 2);
    }
    return true;
}

static rtk_extent head_on(rtk_vec3 chin, rtk_vec3 upward, float height) {
    rtk_vec3 side = rtk_vec3_perpendicular(upward);
    float radius = HEAD_WIDTH_IN_HEIGHTS * height / 2;
    return (rtk_extent){rtk_vec3_add_scaled(chin, upward, height / 2),
                        {rtk_vec3_scale(side, radius), rtk_vec3_scale(upward, height / 2),
                         rtk_vec3_scale(rtk_vec3_cross(side, upward), radius)}};
}

static void measure_humanoid(rtk_figure *figure, const rtk_model *model) {
    const uint16_t *nodes = model->skeleton.node_of_joint;
    const int32_t *joints = model->avatar->joints;
    figure->hips = node_position(figure, nodes[joints[RTK_HIPS]]);
    figure->half_shoulders =
        SHOULDERS_IN_JOINT_SPANS / 2 *
        rtk_vec3_distance(node_position(figure, nodes[joints[RTK_UPPER_ARM]]),
                          node_position(figure, nodes[joints[rtk_bone_opposite(RTK_UPPER_ARM)]]));
    rtk_vec3 ahead = rtk_quat_rotate(model->avatar->facing, RTK_Z);
    figure->facing =
        rtk_vec3_sub(rtk_mat4_point(&figure->placement, ahead), axis_of(&figure->placement, 3));
    int32_t head = nodes[joints[RTK_HEAD]];
    if (model->contents.mesh_count && box_around(figure, head, &figure->head))
        return;
    rtk_vec3 base = node_position(figure, head), trunk = rtk_vec3_sub(base, figure->hips);
    figure->head =
        head_on(base, rtk_vec3_unit_or(trunk, RTK_Y), rtk_vec3_length(trunk) / HEADS_IN_TRUNK);
}

/* ---- Anything else ---- */

static int32_t node_named_head(const rtk_model *model) {
    for (uint32_t joint = 0; joint < model->contents.node_count; joint++) {
        const char *name = rtk_joint_name(model, (int32_t)joint);
        if (strstr(name, "head") || strstr(name, "Head") || strstr(name, "HEAD"))
            return model->skeleton.node_of_joint[joint];
    }
    return RTK_NO_INDEX;
}

/* What stands upright has a head on top. Anything else is all head, so a close-up shows it
 * whole. */
static void guess_parts(rtk_figure *figure) {
    const rtk_extent *body = &figure->body;
    float half_height = rtk_vec3_length(body->half_axes[1]);
    float across = rtk_vec3_length(body->half_axes[0]), deep = rtk_vec3_length(body->half_axes[2]);
    figure->hips = body->center;
    figure->half_shoulders = rtk_minf(across, deep);
    int32_t head = figure->pose ? node_named_head(rtk_pose_model(figure->pose)) : RTK_NO_INDEX;
    if (head != RTK_NO_INDEX && box_around(figure, head, &figure->head))
        return;
    figure->head = *body;
    if (half_height > 1.5F * rtk_maxf(across, deep)) {
        rtk_vec3 upward = rtk_vec3_unit_or(body->half_axes[1], RTK_Y);
        float height = 2 * half_height / HEADS_IN_HEIGHT;
        figure->head = head_on(rtk_vec3_add_scaled(body->center, upward, half_height - height),
                               upward, height);
    }
}

static rtk_extent box_of_shape(const rtk_world *world, const rtk_target *target,
                               const rtk_mat4 *placement) {
    rtk_shape_def shape = rtk_entity_shape(world, (rtk_entity){target->id});
    float width = 2 * shape.radius;
    switch (shape.type) {
    case RTK_SHAPE_BOX:
        return place_box(placement, shape.center, shape.size);
    case RTK_SHAPE_SPHERE:
        return place_box(placement, shape.center, (rtk_vec3){width, width, width});
    case RTK_SHAPE_CAPSULE:
        return place_box(placement, shape.center,
                         (rtk_vec3){width, rtk_maxf(shape.height, width), width});
    default:
        if (target->radius > 0)
            return place_box(placement, RTK_ZERO, rtk_vec3_scale(RTK_ONE, 2 * target->radius));
        return place_box(placement, (rtk_vec3){0, ADULT_SIZE.y / 2, 0}, ADULT_SIZE);
    }
}

/* A character is often a bare collider with its model on a child. A humanoid wins over a prop. */
static const rtk_entity_state *wearer_of(const rtk_world *world, const rtk_entity_state *entity) {
    const rtk_entity_state *found = entity->def.model_key ? entity : NULL;
    for (const void *at = entity; at && found != entity; at = rtk_next_descendant(entity, at)) {
        const rtk_entity_state *part = rtk_kind_of(at) == &rtk_entity_kind ? at : NULL;
        const rtk_model *model = part ? rtk_held(world, part->def.model_key) : NULL;
        if (model && model->avatar)
            return part;
        if (model && !found &&
            rtk_entity_shape(world, (rtk_entity){entity->object.id}).type == RTK_SHAPE_NONE)
            found = part;
    }
    return found;
}

static rtk_mat4 placement_of(const rtk_world *world, const rtk_entity_state *entity,
                             const rtk_target *target) {
    rtk_transform place = {target->position, target->rotation, RTK_ONE};
    if (entity)
        place = world->in_tick ? rtk_entity_placed(world, entity) : rtk_entity_shown(world, entity);
    return rtk_mat4_from_transform(&place);
}

rtk_figure rtk_measure_figure(rtk_world *world, const rtk_target *target) {
    const rtk_entity_state *entity = rtk_lookup(world, target->id, &rtk_entity_kind);
    const rtk_entity_state *wearer = entity ? wearer_of(world, entity) : NULL;
    rtk_figure figure = {.placement = placement_of(world, wearer ? wearer : entity, target),
                         .facing = rtk_quat_rotate(target->rotation, RTK_Z)};
    if (wearer)
        rtk_defer(world, rtk_shown_pose_of(world, wearer, &figure.pose));
    const rtk_model *model = figure.pose ? rtk_pose_model(figure.pose) : NULL;
    if (model && model->avatar) {
        measure_humanoid(&figure, model);
    } else {
        if (!model || !box_around(&figure, RTK_NO_INDEX, &figure.body)) {
            figure.pose = NULL;
            figure.body = box_of_shape(world, target, &figure.placement);
        }
        guess_parts(&figure);
    }
    rtk_vec3 down = rtk_vec3_unit_or(rtk_vec3_sub(figure.hips, figure.head.center), RTK_ZERO);
    figure.chin = rtk_vec3_add_scaled(figure.head.center, down, head_radius_along(&figure, down));
    rtk_vec3 across = rtk_vec3_cross(rtk_vec3_unit_or(figure.facing, RTK_Z), down);
    figure.head_radius = head_radius_along(&figure, rtk_vec3_unit_or(across, RTK_X));
    return figure;
}
