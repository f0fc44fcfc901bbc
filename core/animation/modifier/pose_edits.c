#include "animation/modifier/pose_edits.h"

#include "animation/posing/entity_pose.h"
#include "world/events.h"
#include "world/property.h"

const rtk_kind rtk_pose_editor_kind = {
    .name = "pose editor",
    .help = "Reads and changes an animator's final pose, from its \"pose\" callbacks.",
    .size = sizeof(rtk_object),
};

void rtk_run_pose_callbacks(rtk_world *world, rtk_id animator) {
    const rtk_object *editor = rtk_first_owned(world, animator, &rtk_pose_editor_kind);
    if (!editor)
        editor = rtk_create(world, &rtk_pose_editor_kind, NULL, animator);
    if (editor)
        rtk_announce(world, &(rtk_event){"pose", animator, 1, {rtk_object_value(editor->id)}});
    else
        rtk_defer(world, world->error.status);
}

void rtk_apply_pose_edits(const rtk_animator_data *animator, const rtk_skeleton *skeleton,
                          float *pose) {
    const rtk_pose_edit *edit = rtk_items(animator, RTK_ANIMATOR_EDITS);
    for (uint32_t left = rtk_item_count(animator, RTK_ANIMATOR_EDITS); left > 0; left--, edit++) {
        /* The entity may have been given another model since. */
        if ((uint32_t)edit->node >= skeleton->joint_count)
            continue;
        uint32_t joint = skeleton->joint_of_node[edit->node];
        const uint32_t starts[] = {[RTK_CHANNEL_POSITION] = skeleton->layout.positions,
                                   [RTK_CHANNEL_ROTATION] = 0,
                                   [RTK_CHANNEL_SCALE] = skeleton->layout.scales};
        if (edit->channel != RTK_CHANNEL_MORPH_WEIGHTS)
            memcpy(pose + starts[edit->channel] + 4 * joint, edit->value, sizeof edit->value);
        else if (edit->morph < skeleton->morphs[joint].count)
            pose[skeleton->morphs[joint].place + edit->morph] = edit->value[0];
    }
}

/* ---- Editing ---- */

/* The room must have been reserved. */
static void keep(const rtk_animator_view *view, rtk_pose_edit edit) {
    rtk_pose_edit *edits = rtk_edit_items(view->animator, RTK_ANIMATOR_EDITS);
    for (uint32_t i = 0; i < rtk_item_count(view->animator, RTK_ANIMATOR_EDITS); i++) {
        if (edits[i].node == edit.node && edits[i].channel == edit.channel &&
            edits[i].morph == edit.morph) {
            edits[i] = edit;
            return;
        }
    }
    rtk_append_item(view->animator, RTK_ANIMATOR_EDITS, &edit);
}

static rtk_status prepare(const rtk_animator_view *view, int32_t node, size_t edits,
                          const rtk_pose **pose) {
    RTK_TRY(
        rtk_pose_with_node(view->world, (rtk_entity){view->animator->object.owner}, node, pose));
    return rtk_reserve_items(view->animator, RTK_ANIMATOR_EDITS,
                             rtk_item_count(view->animator, RTK_ANIMATOR_EDITS) + edits);
}

static rtk_transform parent_in(const rtk_animator_view *view, const rtk_pose *pose, int32_t node,
                               rtk_space space) {
    if (space == RTK_SPACE_LOCAL)
        return RTK_NO_TRANSFORM;
    rtk_transform parent = rtk_pose_node(pose, pose->model->contents.nodes[node].parent);
    if (space == RTK_SPACE_MODEL)
        return parent;
    rtk_transform placed = rtk_entity_placed(view->world, rtk_animated_entity(view));
    return rtk_transform_mul(&placed, &parent);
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
    RTK_TRY(prepare(view, def->node, 3, &pose));

    rtk_transform parent = parent_in(view, pose, def->node, def->space);
    rtk_vec3 p = rtk_transform_inverse_point(&parent, position.vec3);
    rtk_quat r = rtk_quat_normalize(rtk_quat_mul(rtk_quat_inverse(parent.rotation), rotation.quat));
    rtk_vec3 s = rtk_transform_inverse_point(&(rtk_transform){RTK_ZERO, RTK_IDENTITY, parent.scale},
                                             scale.vec3);
    if (def->position)
        keep(view, (rtk_pose_edit){def->node, RTK_CHANNEL_POSITION, 0, {p.x, p.y, p.z, 1}});
    if (def->rotation)
        keep(view, (rtk_pose_edit){def->node, RTK_CHANNEL_ROTATION, 0, {r.x, r.y, r.z, r.w}});
    if (def->scale)
        keep(view, (rtk_pose_edit){def->node, RTK_CHANNEL_SCALE, 0, {s.x, s.y, s.z, 1}});
    return RTK_OK;
}

static rtk_status edit_morphs(const rtk_animator_view *view, int32_t node, const float *weights,
                              uint32_t count) {
    const rtk_pose *pose;
    RTK_TRY(prepare(view, node, count, &pose));
    const rtk_node *named = &pose->model->contents.nodes[node];
    if (count > named->morph_count)
        return rtk_refuse(view->world, RTK_INVALID, "node '%s' has %u morph targets, not %u",
                          named->name, named->morph_count, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!weights || !isfinite(weights[i]))
            return rtk_refuse(view->world, RTK_INVALID, "weights[%u]: it is not finite", i + 1);
    }
    for (uint32_t i = 0; i < count; i++)
        keep(view, (rtk_pose_edit){node, RTK_CHANNEL_MORPH_WEIGHTS, (uint16_t)i, {weights[i]}});
    return RTK_OK;
}

rtk_status rtk_animator_edit_node(rtk_world *world, rtk_animator animator,
                                  const rtk_node_edit *edit) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, edit_node(&view, edit));
}

rtk_status rtk_animator_edit_morph_weights(rtk_world *world, rtk_animator animator, int32_t node,
                                           const float *weights, uint32_t count) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, edit_morphs(&view, node, weights, count));
}
