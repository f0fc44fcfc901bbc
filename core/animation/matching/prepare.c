#include "animation/matching/prepare.h"

#include "animation/humanoid/avatar.h"
#include "animation/sampling/gait.h"
#include "animation/sampling/root_path.h"
#include "base/error.h"
#include "base/order.h"

#include <stdlib.h>

static rtk_transform place_of(const rtk_prepared_clip *self, int32_t joint) {
    return rtk_place_joint(&self->figure->model->skeleton, self->pose, joint, RTK_NO_INDEX);
}

static void sample(const rtk_prepared_clip *self, double time) {
    rtk_binding_sample(self->binding, rtk_fastest_kernels(), time, self->pose);
}

rtk_landmarks rtk_landmarks_at(const rtk_prepared_clip *self, uint32_t frame) {
    const rtk_matched_figure *figure = self->figure;
    const int32_t joints[] = {figure->hips, figure->feet[0], figure->feet[1], figure->hands[0],
                              figure->hands[1]};
    double time = rtk_time_of_frame(self, frame);
    rtk_transform root = rtk_travel_transform(rtk_root_place(self->binding->root_path, time));
    sample(self, time);
    rtk_landmarks marks;
    for (int i = 0; i < RTK_LANDMARKS; i++)
        marks.points[i] = rtk_transform_point(&root, place_of(self, joints[i]).position);
    return marks;
}

bool rtk_is_glitch(const rtk_matched_figure *figure, const rtk_landmarks frames[3]) {
    /* A sprinter's foot strays by about half of this from a steady course. */
    const float most_legs = 0.25F;
    for (int i = 0; i < RTK_LANDMARKS; i++) {
        rtk_vec3 steady = rtk_vec3_lerp(frames[0].points[i], frames[2].points[i], 0.5F);
        if (rtk_vec3_distance(frames[1].points[i], steady) > most_legs * figure->size)
            return true;
    }
    return false;
}

/* ---- Changing the clip ---- */

/* Takes over the result of a builder. */
static rtk_status replace_clip(rtk_prepared_clip *self, rtk_status status, rtk_clip *const *made) {
    RTK_TRY(status);
    rtk_release(self->clip);
    self->clip = *made;
    return RTK_OK;
}

/* With no `root`, the clip keeps its root motion. */
static rtk_status derive(rtk_prepared_clip *self, bool loops, const rtk_root_motion_def *root,
                         rtk_error *error) {
    rtk_clip_options options = rtk_clip_get_options(self->clip);
    rtk_root_motion *motion = NULL;
    if (root)
        RTK_TRY(rtk_root_motion_create(self->allocator, root, &motion, error));
    options.loop = loops;
    options.root_motion = root ? motion : options.root_motion;
    rtk_clip *made = NULL;
    rtk_status status = rtk_clip_derive(self->allocator, self->clip, &options, &made, error);
    rtk_release(motion);
    return replace_clip(self, status, &made);
}

static rtk_status bind(rtk_prepared_clip *self, rtk_error *error) {
    double steps = ceil(self->clip->duration * RTK_FRAMES_A_SECOND - 0.01);
    if (steps >= RTK_MAX_MOTION_FRAMES)
        return rtk_fail(error, RTK_LIMIT, "it is past the limit of %d frames",
                        RTK_MAX_MOTION_FRAMES);
    self->steps = (uint32_t)rtk_max(steps, 0);
    rtk_binding_destroy(self->allocator, self->binding);
    self->binding = NULL;
    return rtk_binding_create(self->allocator, self->figure->model, self->clip, &self->binding,
                              error);
}

static rtk_status retarget(rtk_prepared_clip *self, bool mirrored, rtk_error *error) {
    const rtk_avatar *own = self->clip->avatar, *body = self->figure->model->avatar;
    const rtk_humanoid_def def = rtk_humanoid_default();
    rtk_clip *made = NULL;
    if (own && body && !rtk_avatars_share_rig(own, body))
        RTK_TRY(replace_clip(
            self, rtk_clip_make_humanoid(self->allocator, self->clip, &def, &made, error), &made));
    if (mirrored)
        RTK_TRY(
            replace_clip(self, rtk_clip_mirror(self->allocator, self->clip, &made, error), &made));
    return RTK_OK;
}

/* Many captures begin with one frame of a T pose. */
static rtk_status drop_reference_pose(rtk_prepared_clip *self, rtk_error *error) {
    if (self->steps < 3)
        return RTK_OK;
    rtk_landmarks frames[4];
    for (uint32_t i = 0; i < RTK_COUNT(frames); i++)
        frames[i] = rtk_landmarks_at(self, i);
    if (!rtk_is_glitch(self->figure, frames) || rtk_is_glitch(self->figure, frames + 1))
        return RTK_OK;
    rtk_clip *made = NULL;
    RTK_TRY(replace_clip(self,
                         rtk_clip_cut(self->allocator, self->clip, rtk_time_of_frame(self, 1),
                                      self->clip->duration, &made, error),
                         &made));
    return bind(self, error);
}

/* ---- Loops ---- */

/* Seen from the hips, a pose is the same wherever the clip has taken it. */
static rtk_landmarks posture_at(const rtk_prepared_clip *self, uint32_t frame) {
    const rtk_matched_figure *figure = self->figure;
    const int32_t limbs[] = {figure->feet[0], figure->feet[1], figure->hands[0], figure->hands[1]};
    sample(self, rtk_time_of_frame(self, frame));
    rtk_transform hips = place_of(self, figure->hips);
    rtk_landmarks marks = {{{0, hips.position.y, 0}}};
    for (int i = 1; i < RTK_LANDMARKS; i++)
        marks.points[i] =
            rtk_quat_rotate(rtk_quat_inverse(hips.rotation),
                            rtk_vec3_sub(place_of(self, limbs[i - 1]).position, hips.position));
    return marks;
}

/* Some tools leave out the last frame of a loop, so a gap of one frame's movement is allowed. */
static bool ends_meet(const rtk_prepared_clip *self) {
    rtk_landmarks first = posture_at(self, 0), last = posture_at(self, self->steps);
    rtk_landmarks second = posture_at(self, self->steps > 0);
    for (int i = 0; i < RTK_LANDMARKS; i++) {
        float allowed = 0.02F * self->figure->size +
                        1.25F * rtk_vec3_distance(first.points[i], second.points[i]);
        if (rtk_vec3_distance(first.points[i], last.points[i]) > allowed)
            return false;
    }
    return true;
}

/* An animator made such a loop about the origin, and facing as the character is meant to. */
static bool stays_at_origin(const rtk_prepared_clip *self) {
    rtk_vec2 first = rtk_on_ground(rtk_landmarks_at(self, 0).points[0]);
    rtk_vec2 last = rtk_on_ground(rtk_landmarks_at(self, self->steps).points[0]);
    double turn = rtk_clip_travel(self->binding->root_path, false, 0, self->clip->duration).yaw;
    return rtk_ground_length(first) < self->figure->size && fabs(turn) < 30 &&
           rtk_ground_distance(first, last) < 0.1 * self->figure->size;
}

static rtk_status run_in_place(rtk_prepared_clip *self, bool loops, rtk_vec3 velocity,
                               rtk_error *error) {
    rtk_root_motion_def root = {
        .bake_x = true, .bake_y = true, .bake_z = true, .bake_rotation = true};
    if (self->figure->model->avatar && rtk_vec3_equal(velocity, RTK_ZERO)) {
        RTK_TRY(derive(self, loops, &root, error));
        RTK_TRY(bind(self, error));
        rtk_gait *gait;
        RTK_TRY(rtk_gait_of_binding(self->allocator, self->clip, self->binding, &gait, error));
        velocity = gait->info.footfall_count ? gait->info.velocity : RTK_ZERO;
        rtk_release(gait);
    }
    root.velocity = velocity;
    RTK_TRY(derive(self, loops, &root, error));
    return bind(self, error);
}

/* ---- The floor ---- */

/* Gives how far the lowest heel or toe of the sampled pose is above its height when standing. */
static float clearance(const rtk_prepared_clip *self) {
    const rtk_avatar *avatar = self->figure->model->avatar;
    float lowest = INFINITY;
    for (int i = 0; i < 4; i++) {
        int32_t joint = avatar->joints[rtk_sided(i < 2 ? RTK_FOOT : RTK_TOES, (rtk_side)(i % 2))];
        if (joint == RTK_NO_INDEX)
            continue;
        rtk_transform standing =
            rtk_place_joint(&avatar->rig->skeleton, avatar->t_pose, joint, RTK_NO_INDEX);
        lowest = rtk_minf(lowest, place_of(self, joint).position.y - standing.position.y);
    }
    return lowest + 0.0F;
}

/* A runner is in the air for up to half of the time, so the floor is a low quantile. */
static rtk_status stand_on_floor(rtk_prepared_clip *self, rtk_root_motion_def root,
                                 rtk_error *error) {
    float *heights = rtk_allocate(self->allocator, self->steps + 1, sizeof *heights);
    if (!heights)
        return rtk_out_of_memory(error);
    for (uint32_t frame = 0; frame <= self->steps; frame++) {
        sample(self, rtk_time_of_frame(self, frame));
        heights[frame] = clearance(self);
    }
    qsort(heights, self->steps + 1, sizeof *heights, rtk_by_float);
    root.offset.y = self->lift = -heights[self->steps / 4];
    rtk_free(self->allocator, heights);
    return derive(self, self->clip->loop, &root, error);
}

/* ---- The whole ---- */

static rtk_vec3 mirror_image(const rtk_matched_figure *figure, rtk_vec3 vector) {
    rtk_vec3 left = rtk_from_ground(rtk_from_bearing(figure->bearing + 90));
    return rtk_vec3_add_scaled(vector, left, -2 * rtk_vec3_dot(vector, left));
}

/* Mirroring a clip leaves the options of its root motion as they were. */
static rtk_status mirror_root_motion(rtk_prepared_clip *self, rtk_error *error) {
    rtk_root_motion_def root = self->clip->root_motion->def;
    root.velocity = mirror_image(self->figure, root.velocity);
    root.offset = mirror_image(self->figure, root.offset);
    root.turn = 0 - root.turn;
    return derive(self, self->clip->loop, &root, error);
}

static rtk_status find_root_motion(rtk_prepared_clip *self, const rtk_database_clip *source,
                                   bool mirrored, rtk_error *error) {
    const rtk_root_motion *own = source->clip->root_motion;
    const rtk_root_motion_def root = {.node = own ? own->def.node : NULL,
                                      .bake_y = true,
                                      .ground = RTK_BASED_ON_BODY,
                                      .turning = RTK_BASED_ON_BODY,
                                      .smoothing = 0.3F};
    RTK_TRY(derive(self, false, &root, error));
    RTK_TRY(bind(self, error));
    bool loops = source->clip->loop && ends_meet(self);
    if (!rtk_vec3_equal(source->velocity, RTK_ZERO) || (loops && stays_at_origin(self))) {
        rtk_vec3 velocity =
            mirrored ? mirror_image(self->figure, source->velocity) : source->velocity;
        return run_in_place(self, loops, velocity, error);
    }
    if (loops) {
        RTK_TRY(derive(self, true, NULL, error));
        RTK_TRY(bind(self, error));
    } else {
        RTK_TRY(drop_reference_pose(self, error));
    }
    return self->figure->model->avatar ? stand_on_floor(self, root, error) : RTK_OK;
}

rtk_status rtk_prepare_clip(rtk_prepared_clip *self, const rtk_allocator *allocator,
                            const rtk_matched_figure *figure, const rtk_database_clip *source,
                            bool mirrored, rtk_error *error) {
    *self = (rtk_prepared_clip){allocator, figure, (rtk_clip *)source->clip};
    rtk_retain(self->clip);
    self->pose = rtk_allocate(allocator, figure->model->skeleton.layout.size, sizeof *self->pose);
    if (!self->pose)
        return rtk_out_of_memory(error);
    RTK_TRY(retarget(self, mirrored, error));
    if (!source->keep_root_motion)
        return find_root_motion(self, source, mirrored, error);
    if (!source->clip->root_motion)
        return rtk_fail(error, RTK_INVALID, "keep_root_motion: the clip has none");
    if (!rtk_vec3_equal(source->velocity, RTK_ZERO))
        return rtk_fail(error, RTK_INVALID,
                        "velocity: with keep_root_motion, give it in the clip's root_motion");
    if (mirrored)
        RTK_TRY(mirror_root_motion(self, error));
    return bind(self, error);
}

void rtk_prepared_clip_close(rtk_prepared_clip *self) {
    rtk_binding_destroy(self->allocator, self->binding);
    rtk_release(self->clip);
    rtk_free(self->allocator, self->pose);
}
