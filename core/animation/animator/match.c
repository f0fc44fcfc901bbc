#include "animation/animator/match.h"

#include "animation/animator/root_motion.h"
#include "animation/humanoid/part.h"
#include "animation/machine/context.h"
#include "animation/machine/orphan.h"
#include "animation/model/node_axes.h"
#include "animation/posing/entity_pose.h"
#include "animation/posing/poser.h"
#include "world/events.h"
#include "world/property.h"

#include <retake/character.h>

/* ---- Predicting ---- */

enum { BLENDS_A_CYCLE = 64, MOST_BLENDS = 1024 };

static const rtk_head *latest_head(const rtk_animator_view *view) {
    return rtk_layer_latest(&view->layers[0]);
}

/* Makes the view's samples those of the latest head. */
static rtk_weighed_motion weigh_latest(rtk_animator_view *view) {
    view->weighing->samples.count = 0;
    return rtk_weigh(view, 0, latest_head(view), 1);
}

static rtk_travel travel_between(const rtk_animator_view *view, rtk_step_part part, double from,
                                 double to) {
    const rtk_animation *system = view->system;
    int steps = system->weighing.samples.count > 1
                    ? (int)rtk_clamp(ceil(fabs(to - from) * BLENDS_A_CYCLE), 1, MOST_BLENDS)
                    : 1;
    rtk_travel total = {0};
    for (int step = 0; step < steps; step++) {
        double a = from + (to - from) * step / steps, b = from + (to - from) * (step + 1) / steps;
        rtk_travel sum = {0};
        for (size_t i = 0; i < system->weighing.samples.count; i++) {
            const rtk_sample *sample = &system->weighing.samples.items[i];
            const rtk_root_path *path =
                rtk_root_path_of(view->world, rtk_animated_entity(view), sample->clip, part);
            if (path)
                rtk_travel_accumulate(
                    &sum,
                    rtk_clip_travel(path, sample->clip->loop,
                                    rtk_sample_position(sample, a) * path->duration,
                                    rtk_sample_position(sample, b) * path->duration),
                    sample->weight);
        }
        total = rtk_travel_then(total, rtk_travel_blended(sum));
    }
    return total;
}

/* The entity's place within its parent, once it has travelled from one phase to another. */
static rtk_transform place_after_travel(const rtk_animator_view *view, double from, double to) {
    rtk_transform start = rtk_entity_local(rtk_animated_entity(view));
    rtk_root_scale scale = rtk_root_scale_of(start.scale);
    rtk_travel travel = travel_between(view, RTK_WHOLE_STEPS, from, to);
    if (rtk_stretches_steps(start.scale))
        travel =
            rtk_stretched_travel(&scale, travel, travel_between(view, RTK_SIDE_STEPS, from, to));
    rtk_transform even = {start.position, start.rotation, scale.even};
    rtk_transform moved = rtk_travel_transform(travel), end = rtk_transform_mul(&even, &moved);
    return (rtk_transform){end.position, end.rotation, start.scale};
}

static rtk_transform part_as_seen(const rtk_model *model, const float *pose, int32_t part) {
    return (uint32_t)part < model->skeleton.joint_count
               ? rtk_place_as_seen(&model->skeleton, pose, part)
               : rtk_place_part(model, pose, part);
}

/* In model space, in the pose that the view's samples alone give at that phase. */
static rtk_status part_at(const rtk_animator_view *view, int32_t part, double phase,
                          rtk_transform *out) {
    rtk_world *world = view->world;
    rtk_animation *system = view->system;
    const rtk_model *model = rtk_animated_model(view);
    *out = RTK_NO_TRANSFORM;
    if (!model || part == RTK_PART_ROOT)
        return RTK_OK;
    rtk_rig *rig;
    RTK_TRY(rtk_rig_of(world, &system->rigs, rtk_animated_entity(view)->def.model_key, &rig));
    size_t size = model->skeleton.layout.size;
    rtk_posers *posers = rtk_posers_of(world);
    rtk_poser *poser = posers ? &posers->own : NULL;
    if (!poser ||
        !rtk_array_reserve(&world->allocator, &poser->inputs, system->weighing.samples.count) ||
        !rtk_poser_fit(poser, size))
        return rtk_out_of_memory(&world->error);
    rtk_pose_input *inputs = poser->inputs.items;
    uint32_t count = 0;
    for (size_t i = 0; i < system->weighing.samples.count; i++) {
        const rtk_sample *sample = &system->weighing.samples.items[i];
        if (sample->adds || !sample->clip || !sample->clip->keys->node_count)
            continue;
        inputs[count] = (rtk_pose_input){NULL, rtk_sample_time(sample, phase),
                                         (float)sample->weight, sample->plants_feet};
        RTK_TRY(rtk_rig_clip(world, rig, sample->clip, &inputs[count++].binding));
    }
    float *pose = poser->scratch[0];
    rtk_pose_build(&model->skeleton, rtk_fastest_kernels(), inputs, count, pose, poser->scratch[1]);
    *out = part_as_seen(model, pose, part);
    return RTK_OK;
}

static rtk_status predict(rtk_animator_view *view, int32_t part, double phase, rtk_transform *out) {
    rtk_world *world = view->world;
    const rtk_animator_data *animator = view->animator;
    const rtk_entity_state *entity = rtk_animated_entity(view);
    double now = rtk_head_phase(latest_head(view));
    rtk_transform shown = RTK_NO_TRANSFORM, sampled, then;
    if (part != RTK_PART_ROOT && rtk_animated_model(view)) {
        const rtk_pose *pose;
        RTK_TRY(rtk_pose_of(world, entity, &pose));
        shown = part_as_seen(pose->model, pose->local, part);
    }
    weigh_latest(view);
    RTK_TRY(part_at(view, part, now, &sampled));
    RTK_TRY(part_at(view, part, phase, &then));
    /* What other layers do to the part now, they are taken to do then. A fade will be over. */
    double kept = 1;
    if (rtk_layer_fades(&view->layers[0]) && fabs(phase - now) > RTK_CYCLE_TOLERANCE)
        kept = 0;
    then.position = rtk_vec3_add_scaled(
        then.position, rtk_vec3_sub(shown.position, sampled.position), (float)kept);
    rtk_quat layered = rtk_quat_mul(shown.rotation, rtk_quat_inverse(sampled.rotation));
    then.rotation = rtk_quat_mul(rtk_quat_slerp(RTK_IDENTITY, layered, (float)kept), then.rotation);

    /* The parents come last, since one that is stretched shears all that lies within it. */
    bool moves = animator->def.root_motion || rtk_has_handler(world, animator->object.id, "move");
    rtk_transform placed = moves ? place_after_travel(view, now, phase) : rtk_entity_local(entity);
    *out = rtk_entity_to_world(world, rtk_entity_parent(world, entity),
                               rtk_transform_mul(&placed, &then));
    return rtk_animator_view_status(view);
}

/* The laps to add to a time within one. */
static double lap_for(rtk_animator_view *view, double normalized_time) {
    bool loops = weigh_latest(view).loops;
    return loops && normalized_time <= 1 ? rtk_lap_of(rtk_head_phase(latest_head(view))) : 0;
}

static rtk_status predict_named(rtk_animator_view *view, const char *name, double normalized_time,
                                rtk_transform *out) {
    rtk_error *error = &view->world->error;
    int32_t part = RTK_PART_ROOT;
    RTK_TRY_AT(rtk_find_part(rtk_animated_model(view), name, &part, error), error,
               "predict: part: ");
    if (!(fabs(normalized_time) <= 1e9))
        return rtk_fail(error, RTK_INVALID, "predict: %g is not a usable time", normalized_time);
    return predict(view, part, lap_for(view, normalized_time) + normalized_time, out);
}

rtk_status rtk_animator_predict(rtk_world *world, rtk_animator animator, const char *part,
                                double normalized_time, rtk_transform *out) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    return rtk_animator_close(&view, predict_named(&view, part, normalized_time, out));
}

/* ---- Steering ---- */

static void begin(rtk_match *match, const rtk_transform *unsteered) {
    rtk_vec3 gap = rtk_vec3_sub(match->position, unsteered->position);
    match->position = rtk_vec3_add(unsteered->position, rtk_vec3_mul(gap, match->weight));
    match->rotation = rtk_quat_slerp(unsteered->rotation, match->rotation, match->rotation_weight);
    match->has_begun = true;
}

/* Closes a share of the gap, turning about the part so that the turn does not move it. */
static void close_gap(rtk_world *world, const rtk_entity_state *entity, const rtk_match *match,
                      const rtk_transform *predicted, float share) {
    rtk_quat gap = rtk_quat_mul(match->rotation, rtk_quat_inverse(predicted->rotation));
    rtk_quat turn = rtk_quat_slerp(RTK_IDENTITY, gap, match->rotation_weight > 0 ? share : 0);
    rtk_transform placed = rtk_entity_placed(world, entity);
    rtk_vec3 move = rtk_vec3_scale(rtk_vec3_sub(match->position, predicted->position), share);
    move = rtk_vec3_mul(move,
                        (rtk_vec3){match->weight.x > 0, match->weight.y > 0, match->weight.z > 0});
    rtk_vec3 from_part = rtk_quat_rotate(turn, rtk_vec3_sub(placed.position, predicted->position));
    rtk_vec3 position = rtk_vec3_add(rtk_vec3_add(predicted->position, from_part), move);
    rtk_quat rotation = rtk_quat_normalize(rtk_quat_mul(turn, placed.rotation));
    if (rtk_vec3_finite(position))
        rtk_entity_place(world, entity, &position, &rotation);
}

/* A stretched parent bends the last turn, which leaves the part a little off. */
static rtk_status close_sheared_gap(rtk_animator_view *view, const rtk_match *match) {
    const rtk_entity_state *entity = rtk_animated_entity(view);
    if (match->rotation_weight == 0 || !rtk_entity_parent(view->world, entity))
        return RTK_OK;
    rtk_transform predicted = RTK_NO_TRANSFORM;
    RTK_TRY(predict(view, match->part, match->stop, &predicted));
    close_gap(view->world, entity, match, &predicted, 1);
    return RTK_OK;
}

void rtk_steer_to_target(rtk_world *world, const rtk_animator_data *animator) {
    rtk_animator_view view = rtk_animator_view_of(world, animator);
    rtk_match match = *(const rtk_match *)rtk_items(animator, RTK_ANIMATOR_MATCH);
    const rtk_head *head = latest_head(&view);
    double phase = rtk_head_phase(head);
    bool goes_on = rtk_animated_entity(&view) && head->state == match.state &&
                   head->motion == match.motion &&
                   !(match.has_begun && phase < match.reached - RTK_CYCLE_TOLERANCE);
    bool arrives = phase >= match.stop - RTK_CYCLE_TOLERANCE;
    if (goes_on && (arrives || phase > match.reached)) {
        rtk_transform predicted = RTK_NO_TRANSFORM;
        rtk_status status = predict(&view, match.part, match.stop, &predicted);
        rtk_defer(world, status);
        if (!match.has_begun)
            begin(&match, &predicted);
        if (status == RTK_OK)
            close_gap(world, rtk_animated_entity(&view), &match, &predicted,
                      arrives ? 1
                              : (float)((phase - match.reached) / (match.stop - match.reached)));
        if (status == RTK_OK && arrives)
            rtk_defer(world, close_sheared_gap(&view, &match));
        match.reached = phase;
        *(rtk_match *)rtk_edit_items(animator, RTK_ANIMATOR_MATCH) = match;
    }
    if (!goes_on || arrives)
        rtk_resize_items(animator, RTK_ANIMATOR_MATCH, 0);
}

/* ---- Asking for it ---- */

static const rtk_field match_fields[] = {
    RTK_VEC3(rtk_match_def, weight, "How much of the gap to close, along each axis.",
             .initial = {1, 1, 1}, RTK_RANGE(0, 1), .flags = RTK_UNIFORM),
    RTK_FLOAT(rtk_match_def, rotation_weight, "How much of the turn to make.", .initial = {1},
              RTK_RANGE(0, 1)),
    RTK_DOUBLE(rtk_match_def, start, "The normalized time to start at.", RTK_RANGE(0, 1e9)),
    RTK_DOUBLE(rtk_match_def, stop, "The normalized time to arrive at.", .initial = {1},
               RTK_RANGE(0, 1e9)),
};

const rtk_struct rtk_match_options = {RTK_STRUCT("match", rtk_match_def, match_fields)};

rtk_match_def rtk_match_default(void) {
    rtk_match_def def;
    rtk_struct_defaults(&rtk_match_options, &def);
    return def;
}

static rtk_status read_target(rtk_animator_view *view, const rtk_match_def *def, rtk_match *match) {
    rtk_error *error = &view->world->error;
    RTK_TRY(rtk_struct_check(&rtk_match_options, def, error));
    RTK_TRY_AT(rtk_find_part(rtk_animated_model(view), def->part, &match->part, error), error,
               "part: ");
    if (!def->position && !def->rotation)
        return rtk_fail(error, RTK_INVALID, "it needs a position, a rotation or both");
    if (def->start > def->stop)
        return rtk_fail(error, RTK_INVALID, "start: %g is after stop, %g", def->start, def->stop);
    RTK_TRY(rtk_accept_place(view->world, def->position, def->rotation, &match->position,
                             &match->rotation));
    match->weight = def->position ? def->weight : RTK_ZERO;
    match->rotation_weight = def->rotation ? def->rotation_weight : 0;
    return RTK_OK;
}

static rtk_status start_match(rtk_animator_view *view, const rtk_match_def *def) {
    rtk_world *world = view->world;
    const rtk_head *head = latest_head(view);
    rtk_match match = {.motion = head->motion, .state = head->state};
    RTK_TRY(rtk_expect_animated_entity(view));
    RTK_TRY(read_target(view, def, &match));
    if (rtk_head_is_empty(head))
        return rtk_refuse(world, RTK_INVALID, "nothing is playing");
    double phase = rtk_head_phase(head), lap = lap_for(view, def->stop);
    if (lap + def->stop <= phase && !(weigh_latest(view).loops && def->stop <= 1))
        return rtk_refuse(world, RTK_INVALID, "stop: the state is past %g, at %g", def->stop,
                          phase);
    lap += lap + def->stop <= phase;
    match.reached = rtk_max(lap + def->start, phase);
    match.stop = lap + def->stop;
    RTK_TRY(rtk_resize_items(view->animator, RTK_ANIMATOR_MATCH, 1));
    *(rtk_match *)rtk_edit_items(view->animator, RTK_ANIMATOR_MATCH) = match;
    return RTK_OK;
}

rtk_status rtk_animator_match_target(rtk_world *world, rtk_animator animator,
                                     const rtk_match_def *def) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    rtk_status status =
        def ? start_match(&view, def) : rtk_resize_items(view.animator, RTK_ANIMATOR_MATCH, 0);
    if (status != RTK_OK)
        rtk_error_prepend(&world->error, "match_target: ");
    return rtk_animator_close(&view, status);
}
