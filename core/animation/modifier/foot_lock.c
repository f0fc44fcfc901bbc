/* Holds a humanoid's planted feet where they landed. The work is in animation/foot_lock. */
#include "animation/modifier/foot_lock.h"

#include "animation/foot_lock/footing.h"
#include "animation/foot_lock/steps.h"
#include "animation/modifier/goals.h"
#include "animation/posing/entity_pose.h"
#include "animation/posing/model_space.h"
#include "animation/posing/overlay.h"
#include "animation/sampling/sole.h"

/* NULL unless the model is a humanoid whose legs have a length. */
static const rtk_avatar *avatar_of(const rtk_animator_view *view) {
    const rtk_model *model = rtk_animated_entity(view) ? rtk_animated_model(view) : NULL;
    return model && model->avatar && model->avatar->leg_length > 0 ? model->avatar : NULL;
}

static rtk_ground_motion motion_of(const rtk_foot_lock_state *self, const rtk_animator_view *view,
                                   double dt) {
    const double fastest = 40; /* It is in leg lengths a second. */
    return rtk_ground_motion_of(view->world, rtk_animated_entity(view), &self->footing,
                                (float)((1 + fastest * dt) * self->leg_length));
}

/* ---- Anchors ---- */

/* It gives a planted foot the offset and the twist that keep it on its anchor. True if it
 * pivots. */
static bool hold(rtk_locked_foot *foot, const rtk_posed_leg *leg, const rtk_model_space *space,
                 const rtk_foot_anchor *anchor) {
    foot->offset =
        rtk_on_ground(rtk_vec3_sub(rtk_point_in_model(space, anchor->point), leg->warped));
    float heading = rtk_bearing(rtk_vector_in_model(space, anchor->heading));
    float twist = (float)rtk_wrap_degrees(heading - leg->heading);
    foot->twist = rtk_clampf(twist, -RTK_WIDEST_TWIST, RTK_WIDEST_TWIST);
    return foot->twist != twist;
}

static rtk_foot_anchor anchor_at(const rtk_animator_view *view, const rtk_locked_foot *foot,
                                 const rtk_posed_leg *leg) {
    const rtk_entity_state *entity = rtk_animated_entity(view);
    rtk_transform ball = {rtk_vec3_add(leg->warped, rtk_from_ground(foot->offset)), RTK_IDENTITY,
                          RTK_ONE};
    rtk_quat turn = rtk_quat_axis_angle(RTK_Y, leg->heading + foot->twist);
    return (rtk_foot_anchor){
        rtk_entity_to_world(view->world, entity, ball).position,
        rtk_entity_vector_to_world(view->world, entity, rtk_quat_rotate(turn, RTK_Z))};
}

/* After a warp, a planted foot keeps its offset and is anchored anew. */
static void step_anchored_feet(rtk_foot_lock_state *next, const rtk_animator_view *view,
                               const rtk_ground_motion *motion, rtk_foot_lock *lock,
                               rtk_feet_step *step) {
    rtk_model_space space = rtk_model_space_of(view->world, rtk_animated_entity(view));
    bool was_held[2], pivots[2];
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        rtk_locked_foot *foot = &lock->feet[side];
        step->last_offsets[side] = foot->offset;
        was_held[side] = foot->is_planted && motion->is_known;
        if (was_held[side])
            next->feet[side].anchor = rtk_carry_anchor(motion, next->feet[side].anchor);
        pivots[side] =
            was_held[side] && hold(foot, &step->legs[side], &space, &next->feet[side].anchor);
    }
    if (step->dt > 0)
        rtk_step_feet(lock, step);
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        const rtk_locked_foot *foot = &lock->feet[side];
        if (!foot->is_planted || (was_held[side] && !pivots[side]))
            continue;
        rtk_foot_anchor anchor = anchor_at(view, foot, &step->legs[side]);
        next->feet[side].anchor.heading = anchor.heading;
        if (!was_held[side])
            next->feet[side].anchor.point = anchor.point;
    }
}

/* ---- The tick ---- */

static rtk_status begin_tick(const void *object, const rtk_modifier_step *step) {
    rtk_animator_view view = rtk_animator_view_of(step->world, step->animator);
    rtk_note_clip_times(&view, rtk_derived(object));
    ((rtk_foot_lock_state *)rtk_edit(object))->is_lifted = true;
    return RTK_OK;
}

/* A sequence must look the same however it came to a time, so it has the feet to itself. */
static bool is_on(const rtk_animator_view *view) {
    const rtk_overlay *overlay = rtk_overlay_of(view->world, view->animator->object.owner);
    return view->animator->def.foot_lock && !(overlay && overlay->weight > 0);
}

static bool has_goal(const rtk_animator_data *animator, int32_t joint) {
    const void *limbs = rtk_modifier_of(animator, &rtk_limb_ik_modifier);
    size_t size = rtk_limb_ik_modifier.kind.lists[0].item_size;
    for (uint32_t i = 0; limbs && i < rtk_item_count(limbs, 0); i++) {
        const rtk_goal *goal = (const void *)((const char *)rtk_items(limbs, 0) + i * size);
        if (goal->joint == joint && goal->weight > 0)
            return true;
    }
    return false;
}

/* Foot placement's goals only follow the ground, but any other goal says where the foot is. */
static void read_goals(rtk_foot_lock *lock, const rtk_footing *footing,
                       const rtk_animator_view *view, const int32_t *bones, rtk_feet_step *feet) {
    const rtk_entity_state *entity = rtk_animated_entity(view);
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        double height = 0;
        bool is_placed = rtk_placed_ground(view->animator, side, &height);
        rtk_vec3 rise = {0, (float)(height - footing->position.y), 0};
        lock->feet[side].ground =
            is_placed ? rtk_entity_vector_from_world(view->world, entity, rise).y : 0;
        int32_t foot = bones[rtk_sided(RTK_FOOT, side)];
        lock->holds_hand[side] = has_goal(view->animator, bones[rtk_sided(RTK_HAND, side)]);
        feet->is_off[side] = !is_on(view) || rtk_is_airborne(footing) ||
                             (!is_placed && has_goal(view->animator, foot));
    }
}

static void warp_gait(rtk_foot_lock *lock, const rtk_animator_def *def, rtk_vec3 travel,
                      rtk_feet_step *feet) {
    rtk_vec3 velocity = rtk_vec3_scale(rtk_level(travel), 1 / feet->dt);
    feet->speed = rtk_vec3_length(velocity);
    bool may_warp = !feet->is_off[RTK_LEFT] && !feet->is_off[RTK_RIGHT];
    rtk_warp_step step = {rtk_vec3_scale(feet->stride.velocity, 1 / lock->leg_length),
                          rtk_vec3_scale(velocity, 1 / lock->leg_length),
                          may_warp && def->stride_warping, may_warp && def->orientation_warping,
                          feet->dt};
    rtk_step_warp(&lock->warp, &step);
}

static rtk_status advance(const rtk_foot_lock_state *self, const rtk_modifier_step *step,
                          rtk_foot_lock_state *next) {
    rtk_animator_view view = rtk_animator_view_of(step->world, step->animator);
    const rtk_entity_state *entity = rtk_animated_entity(&view);
    const rtk_avatar *avatar = avatar_of(&view);
    rtk_ground_motion motion = motion_of(next, &view, step->dt);
    rtk_feet_step feet = {.dt = (float)step->dt};
    if (feet.dt > 0)
        RTK_TRY(rtk_read_stride(&view, rtk_derived(self), step->dt, &feet.stride));
    rtk_footing_step footing = {step->world,
                                entity,
                                &motion,
                                step->dt,
                                avatar->leg_length + fabsf(avatar->ankle_height),
                                rtk_vec3_length(feet.stride.velocity) > 0.1F * avatar->leg_length};
    RTK_TRY(rtk_find_footing(&next->footing, &footing));
    /* A host's caster may have destroyed it, or changed the model. */
    if (!rtk_is_alive(self) || avatar_of(&view) != avatar)
        return RTK_OK;

    rtk_foot_lock lock = rtk_load_foot_lock(next);
    read_goals(&lock, &next->footing, &view, avatar->joints, &feet);
    if (motion.is_known && feet.dt > 0)
        warp_gait(&lock, &step->animator->def, motion.travel, &feet);
    /* The feet must be held against the warp as it is stored. */
    rtk_store_foot_lock(&lock, next);
    lock = rtk_load_foot_lock(next);
    const rtk_pose *pose;
    RTK_TRY(rtk_pose_of(step->world, entity, &pose));
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++)
        feet.legs[side] = rtk_leg_of(&lock, avatar, pose->local, side);
    step_anchored_feet(next, &view, &motion, &lock, &feet);
    rtk_store_foot_lock(&lock, next);
    return RTK_OK;
}

static bool changes_nothing(const rtk_foot_lock *self) {
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        const rtk_locked_foot *foot = &self->feet[side];
        if (foot->is_planted || foot->swing > 0 || foot->lift > 0 || foot->support > 0)
            return false;
    }
    return self->drop == 0 && rtk_warp_is_none(&self->warp);
}

static rtk_status end_tick(const void *object, const rtk_modifier_step *step) {
    const rtk_foot_lock_state *self = object;
    rtk_animator_view view = rtk_animator_view_of(step->world, step->animator);
    const rtk_avatar *avatar = avatar_of(&view);
    /* One that was made during this tick has noted no times, and starts with the next. */
    if (!self->is_lifted)
        return RTK_OK;
    rtk_foot_lock_state next = *self;
    if (!avatar || avatar->leg_length != self->leg_length)
        next = (rtk_foot_lock_state){self->object, .leg_length = avatar ? avatar->leg_length : 0,
                                     .ball_height = avatar ? rtk_ball_height(avatar) : 0};
    rtk_status status = avatar ? advance(self, step, &next) : RTK_OK;
    if (!rtk_is_alive(self))
        return status;
    next.is_lifted = false;
    rtk_write(self, self, &next, sizeof next);
    rtk_foot_lock lock = rtk_load_foot_lock(self);
    if (!step->animator->def.foot_lock && changes_nothing(&lock))
        rtk_remove(self);
    /* A pose that cannot be built is an error for whoever reads it. */
    return status == RTK_NOT_FOUND ? RTK_OK : status;
}

/* ---- The pose ---- */

static void apply_lock(const void *object, const rtk_pose_pass *pass) {
    const rtk_foot_lock_state *self = object;
    const rtk_avatar *avatar = pass->model->avatar;
    if (self->is_lifted || !avatar || avatar->leg_length != self->leg_length)
        return;
    rtk_foot_lock lock = rtk_load_foot_lock(self);
    if (!changes_nothing(&lock))
        rtk_pose_legs(&lock, pass->model, pass->pose);
}

const rtk_modifier_type rtk_foot_lock_modifier = {
    RTK_MODIFIER_KIND("foot_lock", rtk_foot_lock_state,
                      .help = "Holds a humanoid's planted feet where they landed.",
                      .fields = &rtk_foot_lock_table, .identity_size = sizeof(uint64_t),
                      .derived_size = sizeof(rtk_clip_times)),
    .step = {[RTK_BEFORE_ADVANCE] = begin_tick, [RTK_AFTER_IK] = end_tick},
    .apply[RTK_ON_FINAL_POSE] = apply_lock,
};

rtk_status rtk_start_foot_lock(rtk_world *world, const rtk_animator_data *animator) {
    rtk_animator_view view = rtk_animator_view_of(world, animator);
    if (!avatar_of(&view))
        return rtk_refuse(world, RTK_INVALID,
                          "the entity's model has no avatar, so it has no feet");
    if (rtk_modifier_of(animator, &rtk_foot_lock_modifier))
        return RTK_OK;
    return rtk_modifier_add(world, animator, &rtk_foot_lock_modifier, NULL) ? RTK_OK
                                                                            : world->error.status;
}

rtk_status rtk_foresee_ankle(const rtk_modifier_step *step, rtk_side side, rtk_vec3 *position) {
    const rtk_foot_lock_state *self = rtk_modifier_of(step->animator, &rtk_foot_lock_modifier);
    rtk_animator_view view = rtk_animator_view_of(step->world, step->animator);
    const rtk_avatar *avatar = avatar_of(&view);
    if (!self || !self->is_lifted || !avatar || avatar->leg_length != self->leg_length)
        return RTK_OK;
    const rtk_entity_state *entity = rtk_animated_entity(&view);
    const rtk_pose *pose;
    RTK_TRY(rtk_pose_of(step->world, entity, &pose));
    rtk_foot_lock lock = rtk_load_foot_lock(self);
    rtk_locked_foot *foot = &lock.feet[side];
    rtk_posed_leg leg = rtk_leg_of(&lock, avatar, pose->local, side);
    rtk_ground_motion motion = motion_of(self, &view, step->dt);
    if (foot->is_planted && motion.is_known) {
        rtk_model_space space = rtk_model_space_of(step->world, entity);
        rtk_foot_anchor anchor = rtk_carry_anchor(&motion, self->feet[side].anchor);
        hold(foot, &leg, &space, &anchor);
    }
    rtk_transform ankle = {rtk_place_foot(foot, &leg, lock.drop).ankle, RTK_IDENTITY, RTK_ONE};
    *position = rtk_entity_to_world(step->world, entity, ankle).position;
    return RTK_OK;
}
