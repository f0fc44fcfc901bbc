/* Measures a layer on both sides of an inertial jump: its pose, its root's velocity and the values
 * that it drives. */
#include "animation/animator/root_motion.h"
#include "animation/machine/context.h"
#include "animation/machine/inertia.h"
#include "animation/machine/machine.h"
#include "animation/machine/matcher.h"
#include "animation/posing/settling.h"

enum { POSES_A_SIDE = 4 };

typedef struct noted_value {
    uint32_t layer, index;
    double value[4];
} noted_value;

/* What is kept from the start of a jump to its end. None of it is state. */
typedef struct notes {
    RTK_ARRAY(float) poses; /* The side after the jump, and then each layer's side before it. */
    RTK_ARRAY(noted_value) values;
} notes;

static void free_notes(rtk_world *world, void *context) {
    notes *self = context;
    rtk_array_free(&world->allocator, &self->poses);
    rtk_array_free(&world->allocator, &self->values);
}

static notes *notes_of(rtk_world *world) {
    static const rtk_system system = {.context_size = sizeof(notes), .destroy = free_notes};
    return rtk_system_context(world, &system);
}

static const rtk_skeleton *skeleton_of(const rtk_animator_view *view) {
    const rtk_model *model = rtk_animated_entity(view) ? rtk_animated_model(view) : NULL;
    return model ? &model->skeleton : NULL;
}

/* ---- Where to look ---- */

/* The old motion may end at the jump, so its velocity is taken from just before. That is only as
 * far back as it has played. */
static double seconds_to_look_back(rtk_animator_view *view, uint32_t leader) {
    const rtk_layer *layer = &view->layers[leader];
    const rtk_inertia *inertia = rtk_inertia_of(view, leader);
    view->weighing->samples.count = 0;
    rtk_pace pace = rtk_pace_of(view, leader, rtk_layer_latest(layer));
    double seconds = rtk_layer_latest(layer)->fresh ? 0 : 2 * RTK_OFFSET_STEP;
    if (pace.rate != 0)
        seconds = rtk_min(seconds, fabs(pace.phase / pace.rate));
    if (rtk_layer_fades(layer))
        seconds = rtk_min(seconds, layer->fade_elapsed);
    return inertia ? rtk_min(seconds, inertia->elapsed) : seconds;
}

/* An exit at the end of a loop must leave from its last frame, and not from its first. */
static double cycles_to_look_back(const rtk_animator_view *view, double seconds) {
    return view->now > 0 && seconds > 0 ? 4 * RTK_CYCLE_TOLERANCE : 0;
}

/* ---- Poses ---- */

static rtk_moving_pose side_at(const float *poses, size_t size) {
    return (rtk_moving_pose){poses, {poses + size, poses + 2 * size, poses + 3 * size}};
}

/* The other layers move alike on both sides, so that what this one leaves alone has no offset. */
static rtk_status pose_side(const rtk_animator_view *view, const rtk_jump *jump, uint32_t layer,
                            double look_back, float *poses) {
    size_t size = skeleton_of(view)->layout.size;
    rtk_near_moment moment = {jump->layer, 0, -jump->ahead, view->now,
                              -cycles_to_look_back(view, look_back)};
    RTK_TRY(rtk_pose_near(view, layer, &moment, poses));
    moment.own = -look_back;
    for (size_t i = 1; i < POSES_A_SIDE; i++) {
        if (i == 1 && look_back == 0)
            memcpy(poses + size, poses, size * sizeof *poses);
        else
            RTK_TRY(rtk_pose_near(view, layer, &moment, poses + i * size));
        moment.own += RTK_OFFSET_STEP;
        moment.below += RTK_OFFSET_STEP;
        moment.above += RTK_OFFSET_STEP;
    }
    return RTK_OK;
}

static rtk_status note_poses(const rtk_animator_view *view, const rtk_jump *jump, uint32_t layer,
                             double look_back, notes *kept) {
    size_t side = POSES_A_SIDE * (size_t)skeleton_of(view)->layout.size;
    size_t first = kept->poses.count ? kept->poses.count : side;
    if (!rtk_array_reserve(&view->world->allocator, &kept->poses, first + side))
        return rtk_out_of_memory(&view->world->error);
    kept->poses.count = first + side;
    return pose_side(view, jump, layer, look_back, kept->poses.items + first);
}

static rtk_status keep_offsets(const rtk_inertia *inertia, const rtk_skeleton *skeleton,
                               const float *poses_before, const float *poses_after) {
    const rtk_pose_layout *layout = &skeleton->layout;
    rtk_moving_pose before = side_at(poses_before, layout->size);
    rtk_moving_pose after = side_at(poses_after, layout->size);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        rtk_turn_offset turn;
        if (rtk_measure_turn(&before, &after, joint, &turn))
            RTK_TRY(rtk_append_item(inertia, RTK_INERTIA_TURNS, &turn));
    }
    for (uint32_t place = layout->positions; place < layout->spare;
         place += rtk_place_stride(layout, place)) {
        rtk_vector_offset vector;
        if (rtk_measure_vector(layout, &before, &after, place, &vector))
            RTK_TRY(rtk_append_item(inertia, RTK_INERTIA_VECTORS, &vector));
    }
    return RTK_OK;
}

/* ---- Values ---- */

static rtk_status note_values(rtk_animator_view *view, uint32_t layer, notes *kept) {
    RTK_TRY(rtk_blend_values(view, layer + 1));
    for (uint32_t i = 0; i < view->system->driven.count; i++) {
        noted_value noted = {layer, i};
        memcpy(noted.value, view->system->driven.items[i].value, sizeof noted.value);
        if (!rtk_array_push(&view->world->allocator, &kept->values, noted))
            return rtk_out_of_memory(&view->world->error);
    }
    return RTK_OK;
}

/* A value that only the new motion drives was not noted, and was as it is beneath. */
static const double *value_before(const notes *kept, uint32_t layer, uint32_t index,
                                  const rtk_driven *driven) {
    for (size_t i = 0; i < kept->values.count; i++) {
        if (kept->values.items[i].layer == layer && kept->values.items[i].index == index)
            return kept->values.items[i].value;
    }
    return driven->start;
}

static rtk_status keep_values(rtk_animator_view *view, uint32_t layer, const rtk_inertia *inertia,
                              const notes *kept) {
    RTK_TRY(rtk_blend_values(view, layer + 1));
    const rtk_driven_value *values = rtk_items(view->animator, RTK_ANIMATOR_DRIVEN_VALUES);
    for (uint32_t i = 0; i < view->system->driven.count; i++) {
        const rtk_driven *driven = &view->system->driven.items[i];
        rtk_held_value held = {values[i].path};
        memcpy(held.value, value_before(kept, layer, i, driven), sizeof held.value);
        bool differs = false;
        for (int n = 0; n < 4; n++)
            differs |= held.value[n] != driven->value[n];
        if (differs)
            RTK_TRY(rtk_append_item(inertia, RTK_INERTIA_VALUES, &held));
    }
    return RTK_OK;
}

/* ---- The root ---- */

/* Adds the spans that a head would play in one step, from `look_back` seconds ago. */
static void add_spans(rtk_animator_view *view, uint32_t layer, const rtk_head *head, double weight,
                      double look_back) {
    const rtk_layer *leader = &view->layers[view->layers[layer].leader];
    view->weighing->samples.count = 0;
    rtk_pace pace = rtk_pace_of(view, view->layers[layer].leader, head);
    view->weighing->samples.count = 0;
    rtk_sample_head(view, layer, head, weight);
    for (size_t i = 0; i < view->weighing->samples.count; i++) {
        const rtk_sample *sample = &view->weighing->samples.items[i];
        if (!sample->clip)
            continue;
        double rate, time;
        if (head->frozen) {
            rate = rtk_play_direction(view) * sample->coast.rate;
            time = sample->time + sample->coast.lead + rate * leader->fade_elapsed;
        } else {
            time = rtk_sample_position(sample, pace.phase) * sample->clip->duration;
            rate = rtk_sample_rate(sample, pace.phase, pace.rate) * sample->clip->duration;
        }
        time -= rate * look_back;
        RTK_CONTEXT_PUSH(view, spans,
                         (rtk_span){.clip = sample->clip,
                                    .from = time,
                                    .to = time + rate * RTK_OFFSET_STEP,
                                    .weight = sample->weight,
                                    .warp = sample->is_matched ? rtk_warp_of(view, layer) : NULL,
                                    .layer = layer});
    }
}

/* It is that of all the layers together, without any inertia. */
static rtk_travel root_velocity(rtk_animator_view *view, uint32_t jumping, double look_back,
                                int32_t *joint) {
    size_t first = view->system->spans.count;
    for (uint32_t i = 0; i < view->layer_count; i++) {
        const rtk_layer *leader = &view->layers[view->layers[i].leader];
        double seconds = view->layers[i].leader == jumping ? look_back : 0;
        add_spans(view, i, &leader->current, 1 - rtk_layer_progress(leader), seconds);
        add_spans(view, i, &leader->next, rtk_layer_progress(leader), seconds);
    }
    rtk_travel velocity =
        rtk_chord_add((rtk_travel){0}, rtk_chord_of_spans(view, first, joint), 1 / RTK_OFFSET_STEP);
    view->system->spans.count = first;
    return velocity;
}

static void note_root(rtk_animator_view *view, rtk_jump *jump, double look_back) {
    const rtk_inertia *old = rtk_inertia_of(view, jump->layer);
    jump->root_joint = old ? old->root_joint : RTK_NO_INDEX;
    jump->root_velocity =
        root_velocity(view, jump->layer, rtk_min(look_back, RTK_OFFSET_STEP), &jump->root_joint);
    if (!old)
        return;
    double left = rtk_share_left(rtk_inertia_progress(old));
    jump->root_velocity.x += old->root_velocity.x * left;
    jump->root_velocity.y += old->root_velocity.y * left;
    jump->root_velocity.z += old->root_velocity.z * left;
    jump->root_velocity.yaw += old->root_yaw_rate * left;
}

static void keep_root(rtk_animator_view *view, const rtk_jump *jump, rtk_inertia *inertia) {
    int32_t joint = jump->root_joint;
    rtk_travel before = jump->root_velocity, after = root_velocity(view, jump->layer, 0, &joint);
    rtk_vec3 velocity = {(float)(before.x - after.x), (float)(before.y - after.y),
                         (float)(before.z - after.z)};
    float yaw_rate = (float)(before.yaw - after.yaw);
    if (!rtk_vec3_finite(velocity) || !isfinite(yaw_rate) ||
        (rtk_vec3_equal(velocity, RTK_ZERO) && yaw_rate == 0))
        return;
    inertia->root_velocity = velocity;
    inertia->root_yaw_rate = yaw_rate;
    inertia->root_joint = joint;
}

/* ---- Both sides ---- */

static rtk_status note_before(rtk_animator_view *view, rtk_jump *jump) {
    notes *kept = notes_of(view->world);
    if (!kept)
        return rtk_out_of_memory(&view->world->error);
    kept->poses.count = kept->values.count = 0;
    double look_back = seconds_to_look_back(view, jump->layer);
    note_root(view, jump, look_back);
    for (uint32_t i = jump->layer; i < view->layer_count; i++) {
        if (view->layers[i].leader != jump->layer)
            continue;
        if (skeleton_of(view))
            RTK_TRY(note_poses(view, jump, i, look_back, kept));
        RTK_TRY(note_values(view, i, kept));
    }
    return RTK_OK;
}

static rtk_status keep_differences(rtk_animator_view *view, const rtk_jump *jump, double seconds) {
    const notes *kept = notes_of(view->world);
    const rtk_skeleton *skeleton = skeleton_of(view);
    size_t side = 0;
    for (uint32_t i = jump->layer; i < view->layer_count; i++) {
        if (view->layers[i].leader != jump->layer)
            continue;
        rtk_inertia *inertia = rtk_start_inertia(view, i, seconds);
        if (!inertia)
            return RTK_NO_MEMORY;
        if (i == jump->layer)
            keep_root(view, jump, inertia);
        if (skeleton) {
            side += POSES_A_SIDE * (size_t)skeleton->layout.size;
            RTK_TRY(pose_side(view, jump, i, 0, kept->poses.items));
            RTK_TRY(keep_offsets(inertia, skeleton, kept->poses.items + side, kept->poses.items));
        }
        RTK_TRY(keep_values(view, i, inertia, kept));
    }
    return RTK_OK;
}

void rtk_begin_jump(rtk_animator_view *view, rtk_jump *jump) {
    jump->status = note_before(view, jump);
}

void rtk_end_jump(rtk_animator_view *view, const rtk_jump *jump, double seconds) {
    rtk_status status = jump->status;
    bool cuts = seconds <= RTK_TIME_TOLERANCE;
    if (status == RTK_OK && !cuts)
        status = keep_differences(view, jump, seconds);
    if (status != RTK_OK || cuts)
        rtk_drop_inertia(view, jump->layer);
    /* A pose that cannot be built is an error for whoever reads it. The view's own want of
     * memory is reported by whoever opened it. */
    if (status == RTK_NO_MEMORY && !view->out_of_memory)
        rtk_defer(view->world, status);
}
