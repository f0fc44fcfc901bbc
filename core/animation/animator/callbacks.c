#include "animation/animator/callbacks.h"

#include "animation/machine/context.h"
#include "animation/posing/socket.h"
#include "world/events.h"

const rtk_kind rtk_pose_editor_kind = {
    .name = "pose editor",
    .owned_by = "animator",
    .help = "Reads and changes an animator's final pose, from its \"pose\" callbacks.",
    .size = sizeof(rtk_object),
};

/* Whatever a script reads next must find the sockets on the nodes. */
static void move_sockets(rtk_world *world, const rtk_animator_data *animator) {
    const rtk_entity_state *entity = rtk_lookup(world, animator->object.owner, &rtk_entity_kind);
    if (entity)
        rtk_move_sockets_of(world, entity);
}

static void warn_of_no_ik_layer(rtk_world *world, const rtk_animator_data *animator) {
    rtk_animator_view view = rtk_animator_view_of(world, animator);
    if (!view.controller)
        return;
    uint64_t key = rtk_hash_word(rtk_name_of("ik"), ~view.controller->asset.digest);
    if (rtk_is_news(world, &view.system->rigs, key))
        rtk_warn(
            world,
            "%s has an ik handler or planted feet, but no layer of its controller has ik = true",
            rtk_label_of(animator).text);
}

static void set_goals(const rtk_modifier_step *step) {
    const rtk_animator_data *animator = step->animator;
    bool has_ik = false;
    for (uint32_t layer = 0; rtk_is_alive(animator); layer++) {
        rtk_animator_view view = rtk_animator_view_of(step->world, animator);
        if (layer >= view.layer_count)
            break;
        if (!rtk_layer_has_ik(&view, layer))
            continue;
        has_ik = true;
        rtk_value name = rtk_text_value(rtk_text(step->world, view.layers[layer].name));
        /* The edits change nothing, but make the pose stale on either side of the calls. */
        view.system->in_ik_callback = rtk_edit(animator);
        view.system->ik_layer = (int32_t)layer;
        rtk_step_modifiers(step, RTK_BEFORE_IK);
        if (rtk_has_handler(step->world, animator->object.id, "ik"))
            move_sockets(step->world, animator);
        rtk_announce(step->world, &(rtk_event){"ik", animator->object.id, 1, {name}});
        view.system->in_ik_callback = NULL;
        rtk_edit(animator);
    }
    if (!has_ik && rtk_is_alive(animator))
        warn_of_no_ik_layer(step->world, animator);
}

static void edit_pose(rtk_world *world, rtk_id animator) {
    const rtk_object *editor = rtk_first_owned(world, animator, &rtk_pose_editor_kind);
    if (!editor)
        editor = rtk_create(world, &rtk_pose_editor_kind, NULL, animator);
    if (editor)
        rtk_announce(world, &(rtk_event){"pose", animator, 1, {rtk_object_value(editor->id)}});
    else
        rtk_defer(world, world->error.status);
}

void rtk_run_pose_callbacks(const rtk_modifier_step *step) {
    rtk_id id = step->animator->object.id;
    if (rtk_has_handler(step->world, id, "ik") || rtk_has_step_due(step->animator, RTK_BEFORE_IK))
        set_goals(step);
    if (rtk_is_alive(step->animator) && rtk_modifier_count(step->animator))
        rtk_step_modifiers(step, RTK_AFTER_IK);
    move_sockets(step->world, step->animator);
    if (!rtk_has_handler(step->world, id, "pose"))
        return;
    edit_pose(step->world, id);
    move_sockets(step->world, step->animator);
}
