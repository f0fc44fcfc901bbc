/* Springs swing in the model's space, so they work alike at any scale and far from the origin. Each
 * tick first carries their state into the space in which the entity now stands. */
#include "animation/springs/tick.h"

#include "animation/machine/context.h"
#include "animation/model/placing.h"
#include "animation/posing/model_space.h"
#include "animation/posing/socket.h"
#include "animation/springs/swing.h"

/* ---- Changing spaces ---- */

typedef rtk_vec3 point_map(const rtk_transform *space, rtk_vec3 point);

static rtk_swing mapped(rtk_swing swing, point_map *map, const rtk_transform *space) {
    rtk_transform linear = {RTK_ZERO, space->rotation, space->scale};
    return (rtk_swing){map(space, swing.head), map(&linear, swing.rest), map(&linear, swing.bone),
                       map(&linear, swing.velocity)};
}

static rtk_swing out_of(const rtk_transform *space, rtk_swing swing) {
    return mapped(swing, rtk_transform_point, space);
}

static rtk_swing into(const rtk_transform *space, rtk_swing swing) {
    return mapped(swing, rtk_transform_inverse_point, space);
}

/* ---- One entity ---- */

typedef struct tick {
    const rtk_model *model;
    const rtk_pose *pose;
    rtk_model_space space;
    /* They are the entity's places at both ends of the tick, measured from the second. */
    rtk_transform from, to;
    rtk_transform *animated, *swung; /* Each has the joints in the model's space. */
    rtk_vec3 wind;
    double seconds;
    bool has_moved, is_first;
} tick;

/* A warp is no motion. The entity is taken to go on as in the tick before, so nothing jolts. */
static void follow_entity(tick *self, rtk_springs *springs, uint32_t warps) {
    rtk_transform now = self->space.entity;
    self->from = self->to = now;
    self->to.position = RTK_ZERO;
    if (self->is_first || warps != springs->warps || self->seconds == 0) {
        rtk_vec3 back = rtk_vec3_scale(springs->travel, self->is_first ? 0 : -1);
        self->from.position = rtk_quat_rotate(now.rotation, back);
        springs->travel = RTK_ZERO;
    } else {
        self->from = springs->place;
        self->from.position = rtk_vec3_sub(springs->place.position, now.position);
        springs->travel = rtk_quat_rotate(rtk_quat_inverse(now.rotation),
                                          rtk_vec3_scale(self->from.position, -1));
    }
    self->has_moved = !rtk_vec3_equal(self->from.position, RTK_ZERO) ||
                      !rtk_quat_equal(self->from.rotation, now.rotation) ||
                      !rtk_vec3_equal(self->from.scale, now.scale);
    springs->place = now;
    springs->warps = warps;
}

/* It keeps its strength, as all lengths are the model's. */
static rtk_vec3 pull_in_model(const tick *self, rtk_vec3 gravity) {
    rtk_vec3 pull = rtk_vec3_add(gravity, self->wind);
    return rtk_vec3_scale(rtk_vec3_unit_or(rtk_vector_in_model(&self->space, pull), RTK_ZERO),
                          rtk_vec3_length(pull));
}

/* Returns the bone's new direction in the space of its joint, which `swung` has yet to turn. */
static rtk_vec3 swing_bone(const tick *self, const rtk_spring_bone *bone, rtk_swing *kept) {
    const rtk_skeleton *skeleton = &self->model->skeleton;
    const rtk_spring *spring = bone->spring;
    rtk_transform joint = self->swung[bone->joint];
    rtk_swing_step step = {self->model,
                           spring,
                           self->swung,
                           joint.position,
                           .pull = pull_in_model(self, spring->gravity),
                           .seconds = self->seconds};
    joint.position = RTK_ZERO;
    step.rest = rtk_transform_point(&joint, bone->end);

    const rtk_transform *center = spring->center == RTK_NO_INDEX
                                      ? NULL
                                      : &self->animated[skeleton->joint_of_node[spring->center]];
    rtk_swing swing = *kept;
    if (self->is_first) {
        const rtk_transform *animated = &self->animated[bone->joint];
        rtk_vec3 rest = rtk_vec3_sub(rtk_transform_point(animated, bone->end), animated->position);
        swing = (rtk_swing){animated->position, rest, rest};
    } else if (center) {
        swing = out_of(center, swing);
    } else if (self->has_moved) {
        swing = into(&self->to, out_of(&self->from, swing));
    }
    rtk_swing_advance(&swing, &step);
    *kept = center ? into(center, swing) : swing;
    return rtk_transform_inverse_point(&joint, swing.bone);
}

static rtk_transform under_parent(const tick *self, const rtk_transform *joints, int32_t joint,
                                  const rtk_transform *local) {
    int32_t parent = rtk_joint_parent(&self->model->skeleton, joint);
    return parent == RTK_NO_INDEX ? *local : rtk_transform_mul(&joints[parent], local);
}

/* Parents come first, so each bone hangs from where this tick has put the one above it. */
static void swing_bones(const tick *self, rtk_swing *swings, rtk_bend *bends) {
    const rtk_skeleton *skeleton = &self->model->skeleton;
    const rtk_spring_rig *rig = rtk_spring_rig_of(self->model);
    for (int32_t joint = 0; joint < (int32_t)skeleton->joint_count; joint++) {
        rtk_transform local = rtk_joint_get(skeleton, self->pose->local, (uint32_t)joint);
        self->swung[joint] = self->animated[joint] =
            under_parent(self, self->animated, joint, &local);
    }
    uint32_t next = 0;
    for (int32_t joint = rig->bones[0].joint; next < rig->bone_count; joint++) {
        rtk_transform local = rtk_joint_get(skeleton, self->pose->local, (uint32_t)joint);
        self->swung[joint] = under_parent(self, self->swung, joint, &local);
        const rtk_spring_bone *bone = &rig->bones[next];
        if (bone->joint != joint)
            continue;
        rtk_vec3 bend = rtk_vec3_mul(swing_bone(self, bone, &swings[next]), local.scale);
        bend = rtk_vec3_unit_or(bend, RTK_ZERO);
        bends[next] = (rtk_bend){bend, self->is_first ? bend : bends[next].now};
        local.rotation = rtk_bent_rotation(&local, bone, bend, 1);
        self->swung[joint] = under_parent(self, self->swung, joint, &local);
        next++;
    }
}

static rtk_status swing_entity(rtk_world *world, rtk_springs *springs,
                               const rtk_entity_state *entity, const rtk_step *step) {
    const rtk_model *model = rtk_held(world, entity->def.model_key);
    const rtk_spring_rig *rig = model ? rtk_spring_rig_of(model) : NULL;
    const rtk_animator_data *animator = rtk_animator_of(world, entity->object.id);
    tick self = {model, .space = rtk_model_space_of(world, entity), .wind = springs->wind,
                 .seconds = animator && animator->def.unscaled ? step->unscaled_dt : step->dt,
                 .is_first = springs->model != entity->def.model_key};
    springs->model = 0;
    if (!rig || !rig->bone_count || springs->weight == 0)
        return RTK_OK;
    rtk_status status = rtk_pose_of(world, entity, &self.pose);
    /* A pose that cannot be built is an error for whoever reads it. */
    if (status != RTK_OK)
        return status == RTK_NO_MEMORY ? status : RTK_OK;
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    size_t joint_count = model->skeleton.joint_count;
    if (!rtk_array_reserve(&world->allocator, &system->placed, 2 * joint_count))
        return rtk_out_of_memory(&world->error);
    self.animated = system->placed.items;
    self.swung = self.animated + joint_count;
    RTK_TRY(rtk_resize_items(springs, RTK_SPRINGS_SWINGS, rig->bone_count));
    RTK_TRY(rtk_resize_items(springs, RTK_SPRINGS_BENDS, rig->bone_count));
    follow_entity(&self, springs, rtk_entity_warps(world, entity));
    swing_bones(&self, rtk_edit_items(springs, RTK_SPRINGS_SWINGS),
                rtk_edit_items(springs, RTK_SPRINGS_BENDS));
    springs->model = entity->def.model_key;
    return RTK_OK;
}

/* ---- All of them ---- */

static bool is_off(const rtk_springs *springs) {
    return springs->weight == 0 && !springs->model && !springs->is_lifted;
}

void rtk_lift_springs(rtk_world *world) {
    RTK_EACH_RUNNING (rtk_springs, springs, world, &rtk_springs_kind) {
        if (!is_off(springs))
            ((rtk_springs *)rtk_edit(springs))->is_lifted = true;
    }
}

void rtk_swing_springs(rtk_world *world, const rtk_step *step) {
    RTK_EACH_RUNNING (rtk_springs, springs, world, &rtk_springs_kind) {
        const rtk_entity_state *entity = rtk_lookup(world, springs->object.owner, &rtk_entity_kind);
        if (is_off(springs) || !entity)
            continue;
        /* The swing reads the pose, so the edit that makes that stale must come after it. */
        rtk_defer(world, swing_entity(world, (rtk_springs *)springs, entity, step));
        ((rtk_springs *)rtk_edit(springs))->is_lifted = false;
        rtk_move_sockets_of(world, entity);
    }
}
