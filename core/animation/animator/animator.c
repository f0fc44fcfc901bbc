#include "animation/animator/animator.h"

#include "animation/animator/match.h"
#include "animation/animator/root_motion.h"
#include "animation/animator/steady.h"
#include "animation/machine/attach.h"
#include "animation/machine/check.h"
#include "animation/machine/context.h"
#include "animation/machine/parameters.h"
#include "animation/machine/queue.h"
#include "animation/machine/value_jumps.h"
#include "animation/posing/modifier.h"
#include "animation/posing/socket.h"
#include "world/events.h"
#include "world/property.h"

void rtk_show_change(rtk_animator_view *view, bool is_jump) {
    if (is_jump)
        rtk_jump_to_values(view);
    else
        rtk_apply_value_tracks(view);
    rtk_move_sockets_of(view->world, rtk_animated_entity(view));
}

static rtk_status set_controller(rtk_world *world, const void *object, rtk_value value) {
    rtk_animator_view view = rtk_animator_view_of(world, object);
    rtk_status status =
        rtk_attach_controller(&view, value.type == RTK_TYPE_ASSET ? value.asset : NULL);
    if (status == RTK_OK)
        rtk_show_change(&view, true);
    return status;
}

static rtk_status set_foot_lock(rtk_world *world, const void *object, rtk_value value) {
    const rtk_animator_data *self = object;
    if (value.boolean)
        RTK_TRY(rtk_start_foot_lock(world, self));
    rtk_write(self, &self->def.foot_lock, &value.boolean, sizeof value.boolean);
    return RTK_OK;
}

static rtk_value get_parameters(rtk_world *world, const void *object) {
    const rtk_object *parameters =
        rtk_first_owned(world, ((const rtk_object *)object)->id, &rtk_parameters_kind);
    return rtk_object_value(parameters ? parameters->id : 0);
}

static rtk_value get_matching(rtk_world *world, const void *object) {
    (void)world;
    return rtk_bool_value(rtk_item_count(object, RTK_ANIMATOR_MATCH) > 0);
}

static const rtk_field animator_options[] = {
    RTK_NAME_OPTION(rtk_animator_def),
    RTK_OBJECT(rtk_animator_def, entity, "entity", "What it animates, and dies with.",
               .flags = RTK_REQUIRED | RTK_READ_ONLY),
    RTK_ASSET(rtk_animator_def, controller, "controller",
              "Its state machines. In another, what has the same name carries on.",
              .set = set_controller),
    RTK_DOUBLE(rtk_animator_def, speed, "Scales its time. Negative plays backwards.",
               .initial = {1}, RTK_RANGE(-1e9, 1e9)),
    RTK_BOOL(rtk_animator_def, unscaled, "Whether it ignores the world's `time_scale`."),
    RTK_BOOL(rtk_animator_def, root_motion, "Whether its clips' travel moves the entity."),
    RTK_BOOL(rtk_animator_def, foot_ik, "As a state's `foot_ik`, for all that it plays."),
    RTK_BOOL(rtk_animator_def, foot_lock, "Holds a humanoid's planted feet where they landed.",
             .set = set_foot_lock),
    RTK_BOOL(rtk_animator_def, stride_warping,
             "With `foot_lock`, fits the length of the steps to the entity's real speed.",
             .initial = {1}),
    RTK_BOOL(rtk_animator_def, orientation_warping,
             "With `foot_lock`, turns the hips and the steps to the entity's real direction.",
             .initial = {1}),
};

static const rtk_field animator_fields[] = {
    RTK_GETTER(RTK_FIELD_OBJECT, "parameters", get_parameters, "Each parameter as a property.",
               .refers_to = "parameters"),
    RTK_VEC3(rtk_animator_data, delta_position, "The last tick's root motion, in the world.",
             .flags = RTK_READ_ONLY),
    RTK_GETTER(RTK_FIELD_QUAT, "delta_rotation", rtk_get_delta_rotation,
               "Its turn, about the entity's up."),
    RTK_GETTER(RTK_FIELD_BOOL, "matching", get_matching,
               "Whether a `match_target` is to come or under way."),
    RTK_FLOAT(rtk_animator_data, delta_yaw, "", .flags = RTK_HIDDEN),
    RTK_STATE_OBJECT_OF(rtk_animator_data, windows, "open windows"),
    RTK_STATE_POINT(rtk_animator_data, shifted),
    RTK_STATE(rtk_animator_data, inertia_count),
    RTK_PADDING(rtk_animator_data, unused),
};

static const rtk_field parameter_fields[] = {
    RTK_TEXT(rtk_parameter, name, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE(rtk_parameter, value),
    RTK_STATE(rtk_parameter, target),
    RTK_STATE(rtk_parameter, seconds),
    RTK_STATE_IN(rtk_parameter, type, RTK_PARAMETER_FLOAT, RTK_PARAMETER_TRIGGER),
    RTK_STATE(rtk_parameter, spent),
    RTK_PADDING(rtk_parameter, unused),
};

static const rtk_field head_fields[] = {
    RTK_STATE_ASSET_OF(rtk_head, motion, "motion", 0),
    RTK_STATE(rtk_head, laps),
    RTK_STATE(rtk_head, fraction),
    RTK_STATE(rtk_head, state),
    RTK_STATE(rtk_head, fresh),
    RTK_STATE(rtk_head, entered),
    RTK_STATE(rtk_head, frozen),
    RTK_STATE(rtk_head, clip),
    RTK_STATE_IN(rtk_head, tempo, 0, 2),
    RTK_STATE(rtk_head, event_source),
};

static const rtk_struct head_table = {RTK_STRUCT("head", rtk_head, head_fields)};

static const rtk_field layer_fields[] = {
    RTK_TEXT(rtk_layer, name, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE_ASSET_OF(rtk_layer, mask, "mask", 0),
    RTK_STATE(rtk_layer, weight),
    RTK_STATE_STRUCT(rtk_layer, current, &head_table),
    RTK_STATE_STRUCT(rtk_layer, next, &head_table),
    RTK_STATE(rtk_layer, fade_elapsed),
    RTK_STATE(rtk_layer, fade_duration),
    RTK_STATE(rtk_layer, transition),
    RTK_STATE(rtk_layer, leader),
    RTK_STATE(rtk_layer, in_model_space),
    RTK_STATE(rtk_layer, additive),
    RTK_STATE(rtk_layer, has_ik),
    RTK_STATE(rtk_layer, in_step),
    RTK_PADDING(rtk_layer, unused),
};

static const rtk_field still_fields[] = {
    RTK_STATE_ASSET_OF(rtk_still, clip, "clip", 0),
    RTK_STATE(rtk_still, time),
    RTK_STATE(rtk_still, weight),
    RTK_STATE(rtk_still, layer),
    RTK_STATE(rtk_still, adds),
    RTK_STATE(rtk_still, plants_feet),
    RTK_STATE(rtk_still, coast.rate),
    RTK_STATE(rtk_still, coast.lead),
};

const rtk_struct rtk_parameter_table = {RTK_STRUCT("parameter", rtk_parameter, parameter_fields)};
const rtk_struct rtk_layer_table = {RTK_STRUCT("layer", rtk_layer, layer_fields)};
const rtk_struct rtk_still_table = {RTK_STRUCT("frozen sample", rtk_still, still_fields)};

static const rtk_field queued_fields[] = {
    RTK_STATE_STRUCT(rtk_queued, head, &head_table),
    RTK_STATE(rtk_queued, fade),
    RTK_STATE(rtk_queued, layer),
    RTK_STATE(rtk_queued, is_inertial),
    RTK_STATE(rtk_queued, syncs),
    RTK_PADDING(rtk_queued, unused),
};

static const rtk_field modifier_fields[] = {
    RTK_STATE_OBJECT_OF(rtk_modifier_slot, modifier, "modifier"),
};

static const rtk_field match_fields[] = {
    RTK_STATE_ASSET(rtk_match, motion),
    RTK_STATE(rtk_match, reached),
    RTK_STATE(rtk_match, stop),
    RTK_STATE_POINT(rtk_match, position),
    RTK_STATE(rtk_match, rotation),
    RTK_STATE(rtk_match, weight),
    RTK_STATE(rtk_match, rotation_weight),
    RTK_STATE(rtk_match, state),
    RTK_STATE(rtk_match, part),
    RTK_STATE(rtk_match, has_begun),
};

static const rtk_event_type animator_events[] = {
    {"event", "name: string, payload: any", "A clip has reached one of its events."},
    {"window", "name: string, open: boolean", "A clip's window has opened or closed."},
    {"enter", "state: string?, layer: string", "A state has started to play."},
    {"exit", "state: string?, layer: string", "A state has faded out."},
    {"move", "position: retake.Vec3, rotation: retake.Quat",
     "Each tick, with its root motion, which is then not applied."},
    {"ik", "layer: string", "Each tick, before a layer's goals are solved."},
    {"pose", "pose: retake.PoseEditor", "Each tick, to edit the final pose."},
    {0},
};

const rtk_kind rtk_animator_kind = {
    .name = "animator",
    .help = "Plays a controller, or single motions, on an entity.",
    .system = &rtk_animation_system,
    .size = sizeof(rtk_animator_data),
    .def = &(const rtk_struct){RTK_STRUCT("animator", rtk_animator_def, animator_options)},
    .def_offset = offsetof(rtk_animator_data, def),
    .fields = &(const rtk_struct){RTK_STRUCT("animator", rtk_animator_data, animator_fields)},
    .dynamic = &rtk_parameter_properties,
    .lists =
        {
            [RTK_ANIMATOR_PARAMETERS] = {"parameters", sizeof(rtk_parameter), &rtk_parameter_table},
            [RTK_ANIMATOR_LAYERS] = {"layers", sizeof(rtk_layer), &rtk_layer_table},
            [RTK_ANIMATOR_FROZEN] = {"frozen", sizeof(rtk_still), &rtk_still_table},
            [RTK_ANIMATOR_QUEUE] = RTK_LIST("queue", rtk_queued, queued_fields),
            [RTK_ANIMATOR_DRIVEN_VALUES] = {"driven values", sizeof(rtk_driven_value),
                                            &rtk_driven_value_table},
            [RTK_ANIMATOR_MODIFIERS] = RTK_LIST("modifiers", rtk_modifier_slot, modifier_fields),
            [RTK_ANIMATOR_MATCH] = RTK_LIST("match", rtk_match, match_fields),
        },
    .events = animator_events,
    .derived_size = sizeof(rtk_animator_cache),
    .claimant = &rtk_animator_claimant,
    .destroy = rtk_abandon_value_tracks,
    .forget = rtk_pose_cache_forget,
    .owned_by = "entity",
    .check = rtk_check_animator,
};

rtk_animator_def rtk_animator_default(void) {
    rtk_animator_def def;
    rtk_struct_defaults(rtk_animator_kind.def, &def);
    return def;
}

static rtk_status equip(rtk_world *world, rtk_animator_data *self,
                        const rtk_controller *controller) {
    if (rtk_animator_of(world, self->object.owner) != self)
        return rtk_refuse(world, RTK_INVALID,
                          "entity: %s already has an animator; destroy it, or set its controller",
                          rtk_label_of(rtk_lookup_any(world, self->object.owner)).text);
    if (!rtk_create(world, &rtk_parameters_kind, NULL, self->object.id))
        return world->error.status;
    self->def.controller_key = 0;
    rtk_animator_view view = rtk_animator_view_of(world, self);
    RTK_TRY_AT(rtk_attach_controller(&view, controller), &world->error, "controller: ");
    if (self->def.foot_lock)
        RTK_TRY_AT(rtk_start_foot_lock(world, self), &world->error, "foot_lock: ");
    rtk_move_sockets_of(world, rtk_animated_entity(&view));
    return RTK_OK;
}

rtk_status rtk_animator_create(rtk_world *world, const rtk_animator_def *def, rtk_animator *out) {
    rtk_animator_data *self = rtk_create(world, &rtk_animator_kind, def, def ? def->entity.id : 0);
    if (!self || !def)
        return world->error.status;
    rtk_status status = equip(world, self, def->controller);
    if (status != RTK_OK) {
        rtk_error_prepend(&world->error, "%s: ", rtk_label_of(self).text);
        rtk_remove(self);
        return status;
    }
    if (out)
        out->id = self->object.id;
    return rtk_settle(world);
}
