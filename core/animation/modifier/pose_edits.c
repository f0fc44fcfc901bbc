/* What "pose" callbacks do to the final pose. Their edits are state, so building the pose again,
 * after a rewind or on another thread, never calls a script. */
#include "animation/machine/orphan.h"
#include "animation/model/node_axes.h"
#include "animation/model/placing.h"
#include "animation/modifier/stock.h"
#include "animation/posing/entity_pose.h"
#include "world/property.h"

RTK_STATE_BEGIN
typedef struct pose_edit {
    int32_t node;
    int32_t channel; /* An rtk_channel. */
    int32_t morph;   /* Which weight, for that channel. */
    float value[4];  /* Local. */
} pose_edit;
RTK_STATE_END

static const rtk_field edit_fields[] = {
    RTK_INT(pose_edit, node, ""),
    RTK_INT(pose_edit, channel, "", RTK_RANGE(RTK_CHANNEL_POSITION, RTK_CHANNEL_MORPH_WEIGHTS)),
    RTK_INT(pose_edit, morph, ""),
    RTK_STATE(pose_edit, value),
};

static const rtk_struct edit_table = {RTK_STRUCT("edit", pose_edit, edit_fields)};

/* Edits last for a tick. The modifier lasts for one more, as scripts mostly edit on every tick. */
static rtk_status clear_edits(const void *self, const rtk_modifier_step *step) {
    (void)step;
    if (rtk_item_count(self, 0))
        return rtk_resize_items(self, 0, 0);
    rtk_remove(self);
    return RTK_OK;
}

static void apply_edits(const void *self, const rtk_pose_pass *pass) {
    const rtk_skeleton *skeleton = &pass->model->skeleton;
    float *pose = pass->pose;
    const pose_edit *edit = rtk_items(self, 0);
    for (uint32_t left = rtk_item_count(self, 0); left > 0; left--, edit++) {
        /* The entity may have been given another model since. */
        if ((uint32_t)edit->node >= skeleton->joint_count)
            continue;
        uint32_t joint = skeleton->joint_of_node[edit->node];
        const uint32_t starts[] = {[RTK_CHANNEL_POSITION] = skeleton->layout.positions,
                                   [RTK_CHANNEL_ROTATION] = 0,
                                   [RTK_CHANNEL_SCALE] = skeleton->layout.scales};
        if (edit->channel != RTK_CHANNEL_MORPH_WEIGHTS)
            memcpy(pose + starts[edit->channel] + 4 * joint, edit->value, sizeof edit->value);
        else if ((uint32_t)edit->morph < skeleton->morphs[joint].count)
            pose[skeleton->morphs[joint].place + edit->morph] = edit->value[0];
    }
}

const rtk_modifier_type rtk_pose_edits_modifier = {
    RTK_LIST_MODIFIER_KIND("pose_edits", .help = "Holds the edits of this tick's pose.",
                           .lists = {{"edits", sizeof(pose_edit), &edit_table}}),
    .step[RTK_BEFORE_ADVANCE] = clear_edits,
    .apply[RTK_ON_FINAL_POSE] = apply_edits,
};

/* ---- Editing ---- */

/* The room must have been reserved. */
static void keep(const void *self, pose_edit edit) {
    pose_edit *edits = rtk_edit_items(self, 0);
    for (uint32_t i = 0; i < rtk_item_count(self, 0); i++) {
        if (edits[i].node == edit.node && edits[i].channel == edit.channel &&
            edits[i].morph == edit.morph) {
            edits[i] = edit;
            return;
        }
    }
    rtk_append_item(self, 0, &edit);
}

static rtk_status pose_with_node(const rtk_animator_view *view, int32_t node,
                                 const rtk_pose **pose) {
    return rtk_pose_with_node(view->world, (rtk_entity){view->animator->object.owner}, node, pose);
}

/* Takes a place in the model to the world, if that is the space. */
static rtk_transform in_space(const rtk_animator_view *view, rtk_transform place, rtk_space space) {
    if (space == RTK_SPACE_LOCAL || space == RTK_SPACE_MODEL)
        return place;
    return rtk_entity_to_world(view->world, rtk_animated_entity(view), place);
}

/* One transform cannot stand for the parents if they are stretched, since it has no shear. */
static rtk_vec3 point_in_parent(const rtk_animator_view *view, const rtk_pose *pose,
                                const rtk_node_edit *def, rtk_vec3 point) {
    if (def->space == RTK_SPACE_LOCAL)
        return point;
    if (def->space != RTK_SPACE_MODEL) {
        rtk_model_space model = rtk_model_space_of(view->world, rtk_animated_entity(view));
        point = rtk_point_in_model(&model, point);
    }
    const rtk_skeleton *skeleton = &pose->model->skeleton;
    int32_t above = rtk_joint_parent(skeleton, (int32_t)skeleton->joint_of_node[def->node]);
    rtk_joint_space parent = rtk_space_of_joint(skeleton, pose->local, above);
    return rtk_point_in_joint(&parent, point);
}

static bool have_same_signs(rtk_vec3 a, rtk_vec3 b) {
    return (a.x < 0) == (b.x < 0) && (a.y < 0) == (b.y < 0) && (a.z < 0) == (b.z < 0);
}

/* A scale with the signs that the node shows leaves its mirror on the axes where it is stored.
 * Moving the mirror to others would turn the node. */
static rtk_vec3 with_mirror_kept(const rtk_animator_view *view, const rtk_pose *pose,
                                 const rtk_node_edit *def, rtk_vec3 local) {
    if (!have_same_signs(*def->scale,
                         in_space(view, rtk_pose_node(pose, def->node), def->space).scale))
        return local;
    rtk_vec3 own = rtk_pose_local(pose, def->node).scale;
    return (rtk_vec3){own.x < 0 ? -fabsf(local.x) : fabsf(local.x),
                      own.y < 0 ? -fabsf(local.y) : fabsf(local.y),
                      own.z < 0 ? -fabsf(local.z) : fabsf(local.z)};
}

static rtk_status check_part(rtk_world *world, const char *name, rtk_value *value) {
    RTK_TRY_AT(rtk_accept(world, rtk_field_for_type(value->type), value), &world->error,
               "%s: ", name);
    return RTK_OK;
}

static rtk_status edit_node(const rtk_animator_view *view, const rtk_node_edit *def) {
    rtk_value position = rtk_vec3_value(def->position ? *def->position : RTK_ZERO);
    rtk_value rotation = rtk_quat_value(def->rotation ? *def->rotation : RTK_IDENTITY);
    rtk_value scale = rtk_vec3_value(def->scale ? *def->scale : RTK_ONE);
    RTK_TRY(check_part(view->world, "position", &position));
    RTK_TRY(check_part(view->world, "rotation", &rotation));
    RTK_TRY(check_part(view->world, "scale", &scale));
    const rtk_pose *pose;
    RTK_TRY(pose_with_node(view, def->node, &pose));
    const void *self;
    RTK_TRY(
        rtk_modifier_with_room(view->world, view->animator, &rtk_pose_edits_modifier, 3, &self));

    bool is_local = def->space == RTK_SPACE_LOCAL;
    int32_t above = pose->model->contents.nodes[def->node].parent;
    rtk_transform in_model = is_local ? RTK_NO_TRANSFORM : rtk_pose_node(pose, above);
    rtk_transform parent = in_space(view, in_model, def->space);
    rtk_vec3 p = point_in_parent(view, pose, def, position.vec3);
    if (!rtk_vec3_finite(p)) /* A parent has a scale of zero. */
        p = rtk_transform_inverse_point(&parent, position.vec3);
    rtk_quat r = rtk_local_rotation(&parent, rotation.quat);
    /* It keeps its scale, so a mirror in that will be read as one along X. */
    if (!is_local && !def->scale && above != RTK_NO_INDEX)
        r = rtk_mirror_retold(r,
                              rtk_vec3_mul(in_model.scale, rtk_pose_local(pose, def->node).scale));
    rtk_vec3 s = rtk_transform_inverse_point(&(rtk_transform){RTK_ZERO, RTK_IDENTITY, parent.scale},
                                             scale.vec3);
    if (!is_local && def->scale && !def->rotation)
        s = with_mirror_kept(view, pose, def, s);
    if (def->position)
        keep(self, (pose_edit){def->node, RTK_CHANNEL_POSITION, 0, {p.x, p.y, p.z, 1}});
    if (def->rotation)
        keep(self, (pose_edit){def->node, RTK_CHANNEL_ROTATION, 0, {r.x, r.y, r.z, r.w}});
    if (def->scale)
        keep(self, (pose_edit){def->node, RTK_CHANNEL_SCALE, 0, {s.x, s.y, s.z, 1}});
    return RTK_OK;
}

static rtk_status edit_morphs(const rtk_animator_view *view, int32_t node, const float *weights,
                              uint32_t count) {
    const rtk_pose *pose;
    RTK_TRY(pose_with_node(view, node, &pose));
    const rtk_node *named = &pose->model->contents.nodes[node];
    if (count > named->morph_count)
        return rtk_refuse(view->world, RTK_INVALID, "node '%s' has %u morph targets, not %u",
                          named->name, named->morph_count, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!weights || !isfinite(weights[i]))
            return rtk_refuse(view->world, RTK_INVALID, "weights[%u]: it is not finite", i + 1);
    }
    const void *self;
    RTK_TRY(rtk_modifier_with_room(view->world, view->animator, &rtk_pose_edits_modifier, count,
                                   &self));
    for (uint32_t i = 0; i < count; i++)
        keep(self, (pose_edit){node, RTK_CHANNEL_MORPH_WEIGHTS, (int32_t)i, {weights[i]}});
    return RTK_OK;
}

rtk_status rtk_animator_edit_node(rtk_world *world, rtk_animator animator,
                                  const rtk_node_edit *edit) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    return rtk_animator_close(&view, edit_node(&view, edit));
}

rtk_status rtk_animator_edit_morph_weights(rtk_world *world, rtk_animator animator, int32_t node,
                                           const float *weights, uint32_t count) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    return rtk_animator_close(&view, edit_morphs(&view, node, weights, count));
}
