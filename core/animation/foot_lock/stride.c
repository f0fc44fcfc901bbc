#include "animation/foot_lock/stride.h"

#include "animation/humanoid/avatar.h"
#include "animation/machine/context.h"
#include "animation/sampling/root_path.h"

/* ---- Reading the clips ---- */

static bool may_move_legs(const rtk_layer *layer) {
    return layer->weight > 0 && !layer->additive;
}

void rtk_note_clip_times(rtk_animator_view *view, rtk_clip_times *out) {
    out->count = 0;
    for (uint32_t layer = 0; layer < view->layer_count; layer++) {
        if (!may_move_legs(&view->layers[layer]))
            continue;
        rtk_sample_layer(view, layer);
        for (size_t i = 0; i < view->weighing->samples.count && out->count < RTK_NOTED_CLIPS; i++) {
            out->clips[out->count] = view->weighing->samples.items[i].clip;
            out->times[out->count++] = view->weighing->samples.items[i].time;
        }
    }
}

typedef struct reader {
    rtk_animator_view *view;
    rtk_rig *rig;
    const rtk_clip_times *before;
    double dt;
} reader;

/* This is how far the sample's time moved in the tick. One that is new, or has jumped, is taken to
 * go at its own speed. */
static double advance_of(const reader *self, const rtk_sample *sample) {
    const double fastest = 8; /* No clip is taken to play more than this many times too fast. */
    const rtk_clip *clip = sample->clip;
    double advance = self->dt * self->view->animator->def.speed * sample->speed;
    double nearest = fastest * self->dt * rtk_max(fabs(self->view->animator->def.speed), 1);
    for (uint32_t i = 0; i < self->before->count; i++) {
        if (self->before->clips[i] != clip)
            continue;
        double moved = sample->time - self->before->times[i];
        if (clip->loop && clip->duration > 0)
            moved -= clip->duration * floor(moved / clip->duration + 0.5);
        if (fabs(moved) < nearest) {
            nearest = fabs(moved);
            advance = moved;
        }
    }
    return advance;
}

/* A clip that travels in its pose leaves its feet still in the model's space. */
static rtk_vec3 velocity_of(const reader *self, const rtk_sample *sample, const rtk_gait *gait,
                            const rtk_root_path *path) {
    double advance = advance_of(self, sample);
    rtk_travel travel =
        rtk_clip_travel(path, sample->clip->loop, sample->time - advance, sample->time);
    rtk_vec3 moved = {(float)travel.x, 0, (float)travel.z};
    if (gait->info.in_place)
        moved = rtk_vec3_add_scaled(moved, gait->info.velocity, (float)advance);
    return rtk_vec3_scale(moved, (float)(1 / self->dt));
}

/* A sum of clips. Their say in the contacts is not their weight: a little of a walk in an idle
 * makes short steps, and not feet that stay down. */
typedef struct tally {
    rtk_stride stride;
    float say;
} tally;

static const float say_of_standing = 0.1F;

static void add_to(tally *sum, const tally *part, float weight) {
    sum->stride.velocity = rtk_vec3_add_scaled(sum->stride.velocity, part->stride.velocity, weight);
    for (int foot = 0; foot < 2; foot++)
        sum->stride.contact[foot] += part->stride.contact[foot] * weight;
    sum->say += part->say * weight;
}

/* It leaves `out` as it is for a clip that does not drive the legs. */
static rtk_status read_sample(const reader *self, const rtk_sample *sample, tally *out) {
    const rtk_clip_keys *keys = sample->clip ? sample->clip->keys : NULL;
    if (!keys || !(keys->node_count || keys->muscle_track_count))
        return RTK_OK;
    rtk_world *world = self->view->world;
    const rtk_gait *gait = NULL;
    const rtk_binding *binding = NULL;
    RTK_TRY(rtk_rig_clip(world, self->rig, sample->clip, &binding));
    RTK_TRY(rtk_rig_gait(world, self->rig, sample->clip, &gait));
    if (!gait->drives_legs)
        return RTK_OK;
    out->say = gait->info.footfall_count ? 1 : say_of_standing;
    out->stride.velocity = velocity_of(self, sample, gait, binding->root_path);
    for (rtk_foot foot = RTK_LEFT_FOOT; foot <= RTK_RIGHT_FOOT; foot++)
        out->stride.contact[foot] = rtk_gait_is_planted(gait, foot, sample->time) ? out->say : 0;
    return RTK_OK;
}

static rtk_status share_of_legs(const reader *self, const rtk_layer *layer, float *out) {
    rtk_world *world = self->view->world;
    const int32_t *bones = self->rig->model->avatar->joints;
    const float *mask = NULL;
    if (layer->mask)
        RTK_TRY(rtk_rig_mask(world, self->rig, rtk_held(world, layer->mask), &mask));
    *out = (float)layer->weight * (mask ? mask[4 * (size_t)bones[RTK_UPPER_LEG]] : 1);
    return RTK_OK;
}

static rtk_status read_layer(const reader *self, uint32_t layer, tally *total) {
    float share = 0;
    RTK_TRY(share_of_legs(self, &self->view->layers[layer], &share));
    if (!(share > 0))
        return RTK_OK;
    rtk_sample_layer(self->view, layer);
    RTK_TRY(rtk_animator_view_status(self->view));
    tally sum = {0};
    add_to(&sum, total, 1 - share);
    for (size_t i = 0; i < self->view->weighing->samples.count; i++) {
        const rtk_sample *sample = &self->view->weighing->samples.items[i];
        tally part = *total;
        if (sample->adds)
            continue;
        RTK_TRY(read_sample(self, sample, &part));
        add_to(&sum, &part, share * (float)sample->weight);
    }
    *total = sum;
    return RTK_OK;
}

rtk_status rtk_read_stride(rtk_animator_view *view, const rtk_clip_times *before, double dt,
                           rtk_stride *out) {
    reader self = {view, NULL, before, dt};
    RTK_TRY(rtk_rig_of(view->world, &view->system->rigs, rtk_animated_entity(view)->def.model_key,
                       &self.rig));
    tally total = {{.contact = {say_of_standing, say_of_standing}}, say_of_standing};
    for (uint32_t layer = 0; layer < view->layer_count; layer++) {
        if (may_move_legs(&view->layers[layer]))
            RTK_TRY(read_layer(&self, layer, &total));
    }
    *out = total.stride;
    for (int foot = 0; foot < 2; foot++)
        out->contact[foot] = total.say > 0 ? total.stride.contact[foot] / total.say : 1;
    return RTK_OK;
}

/* ---- Warping ---- */

static const float widest_yaw = 60, longest_stride = 1.5F;

/* It is 0 at speeds whose direction and ratio are only noise. */
static float trust_in(rtk_vec3 velocity) {
    return rtk_smoothstep(0.1F, 0.4F, rtk_vec3_length(velocity));
}

/* A character that goes backwards keeps its hips to the front, and the stride is reversed. */
static float wanted_yaw(const rtk_warp_step *step, float present) {
    float angle = (float)rtk_wrap_degrees(rtk_bearing(step->real) - rtk_bearing(step->animated));
    /* The two limits keep the hips from swinging to and fro near the border. */
    if (fabsf(angle) > (angle * present < 0 ? 100 : 115))
        angle = (float)rtk_wrap_degrees(angle + 180);
    return rtk_clampf(angle, -widest_yaw, widest_yaw) * trust_in(step->real) *
           trust_in(step->animated);
}

/* This is what to add to each unit of the animation's stride, before the hips turn. */
static rtk_vec3 wanted_change(const rtk_warp_step *step, float yaw, rtk_vec3 along) {
    float speed = rtk_vec3_length(step->animated), trust = trust_in(step->animated);
    if (trust == 0)
        return RTK_ZERO;
    rtk_vec3 real = rtk_quat_rotate(rtk_quat_axis_angle(RTK_Y, -yaw), step->real);
    if (!step->warps_orientation)
        real = rtk_vec3_scale(along, rtk_vec3_dot(real, along));
    float length = rtk_minf(rtk_vec3_length(real) / speed, longest_stride);
    if (!step->warps_stride) {
        length = 1;
        trust *= step->warps_orientation ? trust_in(real) : 0;
    }
    rtk_vec3 change = rtk_vec3_sub(rtk_vec3_scale(rtk_vec3_unit_or(real, along), length), along);
    return rtk_vec3_scale(change, trust * rtk_smoothstep(0.02F, 0.06F, rtk_vec3_length(change)));
}

typedef struct easing {
    double seconds; /* The gap shrinks by a factor of e in this time. */
    double
        fastest; /* A value changes by at most this in a second, or a foot in the air would pop. */
    float near;  /* It rests this near its target, so steady motion leaves nothing to record. */
} easing;

static void settle(float *value, float target, const easing *by, double dt) {
    float gap = target - *value;
    if (fabsf(gap) > by->near) {
        double change = rtk_min(fabsf(gap) * (1 - rtk_exp(-dt / by->seconds)), by->fastest * dt);
        *value += copysignf(rtk_maxf((float)change, by->near / 2), gap);
    } else if (fabsf(target) < by->near) {
        *value = 0;
    }
}

void rtk_step_warp(rtk_gait_warp *warp, const rtk_warp_step *step) {
    static const easing turning = {0.14, 240, 0.25F}, stretching = {0.08, 4, 0.004F};
    float yaw = step->warps_orientation ? wanted_yaw(step, warp->yaw) : 0;
    settle(&warp->yaw, yaw, &turning, step->dt);
    rtk_vec3 along = rtk_vec3_unit_or(step->animated, RTK_Z);
    rtk_vec3 change = wanted_change(step, warp->yaw, along);
    settle(&warp->per_x.x, change.x * along.x, &stretching, step->dt);
    settle(&warp->per_x.y, change.z * along.x, &stretching, step->dt);
    settle(&warp->per_z.x, change.x * along.z, &stretching, step->dt);
    settle(&warp->per_z.y, change.z * along.z, &stretching, step->dt);
}

bool rtk_warp_is_none(const rtk_gait_warp *warp) {
    return warp->yaw == 0 && warp->per_x.x == 0 && warp->per_x.y == 0 && warp->per_z.x == 0 &&
           warp->per_z.y == 0;
}
