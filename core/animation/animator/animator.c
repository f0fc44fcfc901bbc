#include "animation/animator/animator.h"

#include "animation/animator/match.h"
#include "animation/animator/root_motion.h"
#include "animation/animator/steady.h"
#include "animation/machine/attach.h"
#include "animation/machine/context.h"
#include "animation/machine/parameters.h"
#include "animation/machine/queue.h"
#include "animation/posing/socket.h"
#include "world/events.h"
#include "world/property.h"

void rtk_show_change(rtk_animator_view *view) {
    rtk_apply_value_tracks(view);
    rtk_move_sockets_of(view->world, rtk_animated_entity(view));
}

static rtk_status set_controller(rtk_world *world, const void *object, rtk_value value) {
    rtk_animator_view view = rtk_animator_view_of(world, object);
    rtk_status status =
        rtk_attach_controller(&view, value.type == RTK_TYPE_ASSET ? value.asset : NULL);
    if (status == RTK_OK)
        rtk_show_change(&view);
    return status;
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
};

#define INNER(type, owner, member)                                                                 \
    RTK_FIELD(RTK_FIELD_##type, owner, member, "", .flags = RTK_HIDDEN)

static const rtk_field parameter_fields[] = {
    INNER(TEXT, rtk_parameter, name),
    INNER(DOUBLE, rtk_parameter, value),
    INNER(DOUBLE, rtk_parameter, target),
    INNER(DOUBLE, rtk_parameter, seconds),
};

static const rtk_field layer_fields[] = {
    INNER(TEXT, rtk_layer, name),
    INNER(ASSET, rtk_layer, mask),
    INNER(DOUBLE, rtk_layer, weight),
    INNER(ASSET, rtk_layer, current.motion),
    INNER(DOUBLE, rtk_layer, current.laps),
    INNER(DOUBLE, rtk_layer, current.fraction),
    INNER(INT, rtk_layer, current.state),
    INNER(ASSET, rtk_layer, next.motion),
    INNER(DOUBLE, rtk_layer, next.laps),
    INNER(DOUBLE, rtk_layer, next.fraction),
    INNER(INT, rtk_layer, next.state),
    INNER(DOUBLE, rtk_layer, fade_elapsed),
    INNER(DOUBLE, rtk_layer, fade_duration),
    INNER(INT, rtk_layer, transition),
};

static const rtk_field still_fields[] = {
    INNER(ASSET, rtk_still, clip),       INNER(DOUBLE, rtk_still, time),
    INNER(FLOAT, rtk_still, weight),     INNER(FLOAT, rtk_still, coast.rate),
    INNER(FLOAT, rtk_still, coast.lead),
};

static const rtk_struct still_table = {RTK_STRUCT("clip", rtk_still, still_fields)};

static const rtk_field queued_fields[] = {
    INNER(ASSET, rtk_queued, head.motion),
    INNER(INT, rtk_queued, head.state),
    INNER(DOUBLE, rtk_queued, fade),
};

static const rtk_field original_fields[] = {INNER(TEXT, rtk_original, name)};

static const rtk_field modifier_fields[] = {INNER(OBJECT, rtk_modifier_slot, modifier)};

static const rtk_field match_fields[] = {
    INNER(DOUBLE, rtk_match, reached),
    INNER(VEC3, rtk_match, position),
    INNER(QUAT, rtk_match, rotation),
};

#define LIST(name, type, fields)                                                                   \
    {                                                                                              \
        (name), sizeof(type), &(const rtk_struct) {                                                \
            RTK_STRUCT(name, type, fields)                                                         \
        }                                                                                          \
    }

static const rtk_event_type animator_events[] = {
    {"event", "name: string, payload: any", "A clip has reached one of its events."},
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
            [RTK_ANIMATOR_PARAMETERS] = LIST("parameters", rtk_parameter, parameter_fields),
            [RTK_ANIMATOR_LAYERS] = LIST("layers", rtk_layer, layer_fields),
            [RTK_ANIMATOR_FROZEN] = {"frozen", sizeof(rtk_still), &still_table},
            [RTK_ANIMATOR_QUEUE] = LIST("queue", rtk_queued, queued_fields),
            [RTK_ANIMATOR_ORIGINALS] = LIST("originals", rtk_original, original_fields),
            [RTK_ANIMATOR_MODIFIERS] = LIST("modifiers", rtk_modifier_slot, modifier_fields),
            [RTK_ANIMATOR_MATCH] = LIST("match", rtk_match, match_fields),
        },
    .events = animator_events,
    .derived_size = sizeof(rtk_animator_cache),
    .forget = rtk_pose_cache_forget,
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
