/* Keeps a humanoid's feet on uneven ground.
 *
 * Clips are made for a level floor at the entity's height. On each tick this finds the real ground
 * under each foot, raises or lowers the foot by the difference, and sinks the hips as far as the
 * lower foot needs. It does so through IK goals, which an "ik" callback can then change. */
#include "animation/humanoid/avatar.h"
#include "animation/machine/orphan.h"
#include "animation/modifier/foot_lock.h"

#include <retake/character.h>
#include <retake/physics.h>

RTK_STATE_BEGIN
/* The point that a foot last stood on, in the solid's own space and as a height in the world. */
typedef struct foothold {
    rtk_id solid;
    rtk_vec3 point;
    float height;
} foothold;

typedef struct foot_placement {
    rtk_object object;
    rtk_foot_placement_def def;
    double left, right; /* Each foot's ground. It is in the world, so a step up does not jolt it. */
    int64_t has_begun;
    foothold left_hold, right_hold;
} foot_placement;
RTK_STATE_END

static const rtk_field options[] = {
    RTK_DOUBLE(rtk_foot_placement_def, reach,
               "How far above and below the entity to look for ground.", .initial = {0.5},
               RTK_AT_LEAST(0)),
    RTK_DOUBLE(rtk_foot_placement_def, damping, "Seconds for a foot to settle on a new height.",
               .initial = {0.15}, RTK_AT_LEAST(0)),
};

/* Scripts may use a foot placement as they would a connection. */
static rtk_value get_event(rtk_world *world, const void *object) {
    (void)world, (void)object;
    return rtk_text_value("ik");
}

static const rtk_field foothold_fields[] = {
    RTK_STATE_OBJECT(foothold, solid),
    RTK_STATE(foothold, point),
    RTK_STATE(foothold, height),
};

static const rtk_struct foothold_table = {RTK_STRUCT("foothold", foothold, foothold_fields)};

static const rtk_field fields[] = {
    RTK_GETTER(RTK_FIELD_TEXT, "event", get_event, "The event that it runs just before."),
    RTK_DOUBLE(foot_placement, left, "", .flags = RTK_HIDDEN),
    RTK_DOUBLE(foot_placement, right, "", .flags = RTK_HIDDEN),
    RTK_INT64(foot_placement, has_begun, "", .flags = RTK_HIDDEN),
    RTK_STATE_STRUCT(foot_placement, left_hold, &foothold_table),
    RTK_STATE_STRUCT(foot_placement, right_hold, &foothold_table),
};

static void shift_heights(rtk_world *world, void *instance, rtk_vec3 by) {
    (void)world;
    foot_placement *self = instance;
    self->left += by.y;
    self->right += by.y;
    self->left_hold.height += by.y;
    self->right_hold.height += by.y;
}

/* The shortest turn from straight up to a surface's normal. */
static rtk_quat tilt_to(rtk_vec3 normal) {
    return rtk_quat_axis_angle(rtk_vec3_cross(RTK_Y, normal),
                               rtk_degrees(rtk_acos(rtk_min(normal.y, 1))));
}

static const rtk_model *humanoid_of(const rtk_world *world, const rtk_animator_data *animator) {
    const rtk_entity_state *entity = rtk_lookup(world, animator->object.owner, &rtk_entity_kind);
    const rtk_model *model = entity ? rtk_held(world, entity->def.model_key) : NULL;
    return model && model->avatar ? model : NULL;
}

static float height_now(const rtk_world *world, const rtk_entity_state *solid, rtk_vec3 point) {
    return rtk_entity_to_world(world, solid, (rtk_transform){point, RTK_IDENTITY, RTK_ONE})
        .position.y;
}

/* Damping is for a change of ground. A solid that moves carries the foot with no delay. */
static double rise_of(const rtk_world *world, const foothold *hold) {
    const rtk_entity_state *solid = rtk_lookup(world, hold->solid, &rtk_entity_kind);
    return solid ? height_now(world, solid, hold->point) - hold->height : 0;
}

static foothold foothold_at(const rtk_world *world, const rtk_hit *hit) {
    const rtk_entity_state *solid =
        hit->found ? rtk_lookup(world, hit->entity.id, &rtk_entity_kind) : NULL;
    if (!solid)
        return (foothold){0};
    rtk_vec3 point = rtk_entity_vector_from_world(
        world, solid, rtk_vec3_sub(hit->position, rtk_entity_placed(world, solid).position));
    return (foothold){solid->object.id, point, height_now(world, solid, point)};
}

/* Sets one foot's goal, and updates the height of its ground. */
static rtk_status place_foot(const foot_placement *self, const rtk_modifier_step *step,
                             rtk_bone foot, double floor, double *height, foothold *hold) {
    rtk_world *world = step->world;
    rtk_entity entity = {step->animator->object.owner};
    const rtk_model *model = humanoid_of(world, step->animator);
    if (!model)
        return RTK_OK;
    rtk_transform ankle;
    RTK_TRY(rtk_entity_node(world, entity,
                            model->skeleton.node_of_joint[model->avatar->joints[foot]], &ankle));
    double reach = self->def.reach;
    rtk_vec3 shown = ankle.position;
    RTK_TRY(rtk_foresee_ankle(step, foot != RTK_FOOT, &shown));
    rtk_ray down = {{shown.x, (float)(floor + reach), shown.z},
                    {0, -1, 0},
                    (float)(2 * reach),
                    .filter = {&entity, 1}};
    rtk_hit hit;
    RTK_TRY(rtk_raycast(world, &down, &hit));

    *height += rise_of(world, hold);
    *hold = foothold_at(world, &hit);
    double ground = hit.found ? hit.position.y : floor;
    double share = self->has_begun ? rtk_damp_share(self->def.damping, step->dt) : 1;
    *height = rtk_clamp(share == 1 ? ground : *height + (ground - *height) * share, floor - reach,
                        floor + reach);
    ankle.position.y += (float)(*height - floor);
    if (hit.found)
        ankle.rotation = rtk_quat_mul(tilt_to(hit.normal), ankle.rotation);
    rtk_limb_goal goal = rtk_limb_goal_default();
    goal.position = &ankle.position;
    goal.rotation = &ankle.rotation;
    return rtk_animator_set_ik(world, (rtk_animator){step->animator->object.id},
                               rtk_bone_names[foot], &goal);
}

static rtk_status place_feet(const void *object, const rtk_modifier_step *step) {
    const foot_placement *self = object;
    rtk_world *world = step->world;
    if (!humanoid_of(world, step->animator))
        return RTK_OK;
    double floor =
        rtk_entity_placed(world, rtk_lookup(world, step->animator->object.owner, &rtk_entity_kind))
            .position.y;
    foot_placement next = *self;
    RTK_TRY(
        place_foot(self, step, rtk_sided(RTK_FOOT, RTK_LEFT), floor, &next.left, &next.left_hold));
    RTK_TRY(place_foot(self, step, rtk_sided(RTK_FOOT, RTK_RIGHT), floor, &next.right,
                       &next.right_hold));
    /* A host's caster may have destroyed it. */
    if (!rtk_is_alive(self))
        return RTK_OK;
    next.has_begun = true;
    rtk_write(self, self, &next, sizeof *self);
    double sink = rtk_min(rtk_min(next.left, next.right) - floor, 0);
    return rtk_animator_set_body_offset(world, (rtk_animator){step->animator->object.id},
                                        (rtk_vec3){0, (float)sink, 0});
}

static const rtk_struct option_table = {
    RTK_STRUCT("foot placement", rtk_foot_placement_def, options)};
static const rtk_struct field_table = {RTK_STRUCT("foot placement", foot_placement, fields),
                                       .shift = shift_heights};

const rtk_modifier_type rtk_foot_placement_modifier = {
    RTK_MODIFIER_KIND("foot_placement", foot_placement,
                      .help = "Keeps a humanoid's feet on uneven ground.", .def = &option_table,
                      .def_offset = offsetof(foot_placement, def), .fields = &field_table),
    .step[RTK_BEFORE_IK] = place_feet,
};

bool rtk_placed_ground(const rtk_animator_data *animator, rtk_side side, double *height) {
    const foot_placement *self = rtk_modifier_of(animator, &rtk_foot_placement_modifier);
    if (!self || !self->has_begun)
        return false;
    *height = side == RTK_LEFT ? self->left : self->right;
    return true;
}

rtk_foot_placement_def rtk_foot_placement_default(void) {
    rtk_foot_placement_def def;
    rtk_struct_defaults(&option_table, &def);
    return def;
}

static rtk_status plant_feet(const rtk_animator_view *view, const rtk_foot_placement_def *def,
                             rtk_id *out) {
    if (!humanoid_of(view->world, view->animator))
        return rtk_refuse(view->world, RTK_INVALID, "plant_feet: the model has no avatar");
    const rtk_object *self =
        rtk_modifier_add(view->world, view->animator, &rtk_foot_placement_modifier, def);
    if (!self)
        return view->world->error.status;
    if (out)
        *out = self->id;
    return RTK_OK;
}

rtk_status rtk_animator_plant_feet(rtk_world *world, rtk_animator animator,
                                   const rtk_foot_placement_def *def, rtk_id *out) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    return rtk_animator_close(&view, plant_feet(&view, def, out));
}
