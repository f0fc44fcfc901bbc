/* Turns the frames in which each foot is down into footfalls. */
#include "animation/sampling/gait.h"

#include "animation/humanoid/avatar.h"
#include "animation/sampling/gait_trail.h"
#include "base/error.h"

#include <retake/humanoid.h>

/* A shorter lift is a stumble in the data, and a shorter touch is a scuff. Both are in seconds. */
static const double shortest_swing = 0.1, shortest_stance = 0.03;

static const rtk_asset_kind gait_kind = {.name = "gait", .size = sizeof(rtk_gait)};

/* One foot's frames. In a cycle the last is the first again, and indices go round. */
typedef struct contacts {
    bool *planted;
    uint32_t count;
    bool is_cycle;
} contacts;

static bool starts_run(const contacts *self, uint32_t frame) {
    if (frame == 0 && !self->is_cycle)
        return false;
    return self->planted[frame] != self->planted[(frame + self->count - 1) % self->count];
}

/* This is the first frame after the run. In a cycle it may lie in the next lap. */
static uint32_t end_of_run(const contacts *self, uint32_t start) {
    uint32_t end = start, limit = self->is_cycle ? start + self->count : self->count;
    while (end < limit && self->planted[end % self->count] == self->planted[start])
        end++;
    return end;
}

/* A run that the end of the clip cuts short may really be a long one, so it stays. */
static void drop_short_runs(const contacts *self, bool planted, double least_frames) {
    for (uint32_t start = 0; start < self->count; start++) {
        if (self->planted[start] != planted || !starts_run(self, start))
            continue;
        uint32_t end = end_of_run(self, start);
        if (end - start >= least_frames || (!self->is_cycle && end == self->count))
            continue;
        for (uint32_t frame = start; frame < end; frame++)
            self->planted[frame % self->count] = !planted;
    }
}

static bool lands_at(const contacts *self, uint32_t frame) {
    return self->planted[frame] && starts_run(self, frame);
}

/* It returns how often the foot lands. */
static uint32_t find_contacts(const contacts *self, const rtk_trail *trail, rtk_side side,
                              rtk_vec3 implied) {
    for (uint32_t frame = 0; frame < self->count; frame++)
        self->planted[frame] = rtk_trail_is_planted(trail, frame, side, implied);
    if (trail->step_seconds > 0) {
        drop_short_runs(self, false, shortest_swing / trail->step_seconds);
        drop_short_runs(self, true, shortest_stance / trail->step_seconds);
    }
    if (self->is_cycle)
        self->planted[self->count] = self->planted[0];
    uint32_t landings = 0;
    for (uint32_t frame = 0; frame < self->count; frame++)
        landings += lands_at(self, frame);
    return landings;
}

static bool list_footfalls(rtk_gait *self, const contacts *feet, uint32_t count) {
    rtk_footfall *next = rtk_arena_allocate(&self->asset.arena, count + 1, sizeof *next);
    self->info.footfalls = next;
    self->info.footfall_count = count;
    for (uint32_t frame = 0; next && frame < feet->count; frame++) {
        for (rtk_foot foot = RTK_LEFT_FOOT; foot <= RTK_RIGHT_FOOT; foot++) {
            if (!lands_at(&feet[foot], frame))
                continue;
            uint32_t last = end_of_run(&feet[foot], frame) - 1;
            *next++ = (rtk_footfall){self->duration * frame / self->steps,
                                     self->duration * last / self->steps, foot};
        }
    }
    return next != NULL;
}

/* Feet that slide together, as in a fall or a lunge, take no steps. */
static bool take_turns(const contacts *feet) {
    uint32_t alone[2] = {0}, together = 0;
    for (uint32_t frame = 0; frame < feet->count; frame++) {
        bool left = feet[RTK_LEFT].planted[frame], right = feet[RTK_RIGHT].planted[frame];
        alone[RTK_LEFT] += left && !right;
        alone[RTK_RIGHT] += right && !left;
        together += left && right;
    }
    uint32_t fewer = alone[alone[RTK_RIGHT] < alone[RTK_LEFT]];
    return 6 * fewer > alone[RTK_LEFT] + alone[RTK_RIGHT] + together;
}

static bool read_trail(rtk_gait *self, const rtk_trail *trail, bool loops) {
    bool is_cycle = loops && rtk_trail_is_cycle(trail);
    contacts feet[2];
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        bool *planted = rtk_arena_allocate(&self->asset.arena, trail->steps + 1, sizeof *planted);
        if (!planted)
            return false;
        feet[side] = (contacts){planted, trail->steps + !is_cycle, is_cycle};
        self->planted[side] = planted;
    }
    self->steps = trail->steps;

    float distance = rtk_trail_distance(trail);
    rtk_vec3 implied = distance > 0 ? RTK_ZERO : rtk_trail_implied_velocity(trail);
    uint32_t left = find_contacts(&feet[RTK_LEFT], trail, RTK_LEFT, implied);
    uint32_t right = find_contacts(&feet[RTK_RIGHT], trail, RTK_RIGHT, implied);
    if (!(left + right > 0 && take_turns(feet)) && !rtk_vec3_equal(implied, RTK_ZERO)) {
        implied = RTK_ZERO;
        left = find_contacts(&feet[RTK_LEFT], trail, RTK_LEFT, implied);
        right = find_contacts(&feet[RTK_RIGHT], trail, RTK_RIGHT, implied);
    }
    self->info = (rtk_gait_info){rtk_vec3_length(implied), implied, .in_place = !(distance > 0)};
    if (distance > 0) {
        self->info.speed = (float)(distance / self->duration);
        self->info.velocity = rtk_vec3_scale(rtk_trail_travel(trail), (float)(1 / self->duration));
    }
    return list_footfalls(self, feet, left + right);
}

static bool drives_legs(const rtk_binding *binding) {
    const int32_t *bones = binding->model->avatar->joints;
    for (uint32_t i = 0; i < binding->keys->node_count; i++) {
        if (binding->joints[i] == bones[RTK_UPPER_LEG] ||
            binding->joints[i] == bones[rtk_sided(RTK_UPPER_LEG, RTK_RIGHT)])
            return true;
    }
    return false;
}

rtk_status rtk_gait_of_binding(const rtk_allocator *allocator, const rtk_clip *clip,
                               const rtk_binding *binding, rtk_gait **out, rtk_error *error) {
    rtk_gait *self = rtk_asset_create(allocator, &gait_kind, clip->asset.name);
    if (!self)
        return rtk_out_of_memory(error);
    self->duration = clip->duration;
    self->drives_legs = drives_legs(binding);
    self->asset.digest = rtk_hash_word(clip->asset.digest, binding->model->asset.digest);
    rtk_trail trail;
    bool is_read = rtk_trail_open(&trail, allocator, binding, clip->duration) &&
                   read_trail(self, &trail, clip->loop);
    rtk_trail_close(&trail, allocator);
    if (!is_read) {
        rtk_release(self);
        return rtk_out_of_memory(error);
    }
    *out = self;
    return RTK_OK;
}

static bool is_for_other_legs(const rtk_clip *clip, const rtk_binding *binding) {
    return clip->avatar && binding->unmatched_count && !clip->keys->muscle_track_count &&
           !drives_legs(binding) && !rtk_avatars_share_rig(clip->avatar, binding->model->avatar);
}

static rtk_status create_on(const rtk_allocator *allocator, const rtk_model *model,
                            const rtk_clip *clip, rtk_gait **out, rtk_error *error) {
    if (!model->avatar)
        return rtk_fail(error, RTK_INVALID, "gait: model '%s' has no avatar, so it has no feet",
                        model->asset.name);
    rtk_binding *binding = NULL;
    RTK_TRY_AT(rtk_binding_create(allocator, model, clip, &binding, error), error, "gait: ");
    /* Two rigs often share only a name such as "root", and the clip would then seem to stand. */
    rtk_status status =
        is_for_other_legs(clip, binding)
            ? rtk_fail(error, RTK_INVALID, "gait: clip '%s' moves no leg of model '%s'%s",
                       clip->asset.name, model->asset.name, rtk_retargeting_hint(clip, model))
            : rtk_gait_of_binding(allocator, clip, binding, out, error);
    rtk_binding_destroy(allocator, binding);
    return status;
}

rtk_status rtk_gait_create(const rtk_allocator *allocator, const rtk_model *model,
                           const rtk_clip *clip, rtk_gait **out, rtk_error *error) {
    if (!clip)
        return rtk_fail(error, RTK_INVALID, "gait: it needs a clip");
    if (model)
        return create_on(allocator, model, clip, out, error);
    if (!clip->avatar)
        return rtk_fail(
            error, RTK_INVALID,
            "gait: clip '%s' did not come with a humanoid; give the model that plays it",
            clip->asset.name);
    rtk_model *own = NULL;
    RTK_TRY(rtk_model_with_avatar(allocator, clip->avatar->rig, clip->avatar, &own, error));
    rtk_status status = create_on(allocator, own, clip, out, error);
    rtk_release(own);
    return status;
}

rtk_gait_info rtk_gait_describe(const rtk_gait *gait) {
    return gait->info;
}

bool rtk_gait_is_planted(const rtk_gait *gait, rtk_foot foot, double time) {
    double share = time > 0 && gait->duration > 0 ? rtk_min(time / gait->duration, 1) : 0;
    return gait->planted[foot != RTK_LEFT_FOOT][(uint32_t)(share * gait->steps + 0.5)];
}
