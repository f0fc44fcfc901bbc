#include "animation/posing/between.h"

#include "animation/machine/inertia.h"
#include "animation/machine/machine.h"

static double part_way(double earlier, double now, double share) {
    return earlier + (now - earlier) * share;
}

/* ---- The interval ---- */

static void read_history(const rtk_world *world, const rtk_animator_data *animator,
                         const rtk_overlay *overlay, rtk_interval *out) {
    rtk_between recorded;
    if (animator && rtk_shown_between(world, animator, &recorded) && recorded.share < 1) {
        double scale = animator->def.unscaled ? 1 : world->root->def.time_scale;
        out->share = recorded.share;
        out->seconds = scale * fabs(animator->def.speed) / world->root->def.tick_rate;
        out->parameters = recorded.earlier[1 + RTK_ANIMATOR_PARAMETERS];
        out->layers = recorded.earlier[1 + RTK_ANIMATOR_LAYERS];
        out->frozen = recorded.earlier[1 + RTK_ANIMATOR_FROZEN];
    }
    if (overlay && rtk_shown_between(world, overlay, &recorded) && recorded.share < 1) {
        out->share = recorded.share;
        out->overlay_weight = ((const rtk_overlay *)recorded.earlier[0].bytes)->weight;
        out->clips = recorded.earlier[1 + RTK_OVERLAY_CLIPS];
    }
}

bool rtk_find_interval(const rtk_world *world, rtk_id entity, const rtk_animator_data *animator,
                       const rtk_overlay *overlay, rtk_interval *out) {
    const rtk_previous_pose *previous = rtk_previous_pose_of(world, entity);
    *out = (rtk_interval){.share = 1};
    if (previous)
        *out = (rtk_interval){
            rtk_shown_share(world, animator ? &animator->object : rtk_lookup_any(world, entity)),
            previous->seconds,
            rtk_part_of(previous, 1 + RTK_PREVIOUS_PARAMETERS),
            rtk_part_of(previous, 1 + RTK_PREVIOUS_LAYERS),
            rtk_part_of(previous, 1 + RTK_PREVIOUS_FROZEN),
            rtk_part_of(previous, 1 + RTK_PREVIOUS_CLIPS),
            previous->overlay_weight,
            previous};
    else if (world->driver)
        read_history(world, animator, overlay, out);
    return out->share < 1;
}

/* ---- Animators ---- */

typedef struct layer_interval {
    rtk_animator_view *view;
    const rtk_interval *interval;
    uint32_t index;
    const rtk_layer *earlier;
} layer_interval;

static bool plays_the_same(const rtk_head *a, const rtk_head *b) {
    return a->motion == b->motion && a->state == b->state && a->clip == b->clip && !a->frozen &&
           !b->frozen;
}

/* The cycles that a head covers in the whole tick, at its present pace. */
static double cycles_at_pace(const layer_interval *self, const rtk_head *head) {
    self->view->weighing->samples.count = 0;
    return rtk_pace_of(self->view, self->index, head).rate * self->interval->seconds;
}

/* A head that began within the tick has no earlier place. It goes back at its own pace, as far as
 * the start of its motion. */
static void move_back(const layer_interval *self, rtk_head *head, const rtk_head *earlier) {
    if (head->fresh || head->frozen || rtk_head_is_empty(head))
        return;
    double left = 1 - self->interval->share, paced = cycles_at_pace(self, head);
    double travel = (head->laps - earlier->laps) + (head->fraction - earlier->fraction);
    /* History does not say whether a script started the head again, but a long way does. */
    bool has_run = plays_the_same(head, earlier) && travel * paced >= 0 &&
                   (self->interval->previous || fabs(travel) < 0.5);
    double back = (has_run ? travel : paced) * left;
    if (!has_run && rtk_head_phase(head) >= 0)
        back = rtk_min(back, rtk_head_phase(head));
    rtk_turn_head(head, -back);
}

/* Whether a fade that ended in the tick is still going at the moment that is shown. */
static bool is_before_fade_ends(const layer_interval *self, const rtk_layer *layer) {
    const rtk_layer *earlier = self->earlier;
    double left = earlier->fade_duration - earlier->fade_elapsed;
    return rtk_layer_fades(earlier) && !rtk_layer_fades(layer) && !layer->current.fresh &&
           plays_the_same(&layer->current, &earlier->next) &&
           left <= self->interval->seconds + RTK_TIME_TOLERANCE &&
           left > self->interval->seconds * self->interval->share;
}

static void reopen_fade(const layer_interval *self, rtk_layer *layer) {
    const rtk_layer *earlier = self->earlier;
    double share = self->interval->share;
    layer->next = layer->current;
    move_back(self, &layer->next, &earlier->next);
    layer->current = earlier->current;
    rtk_turn_head(&layer->current, cycles_at_pace(self, &earlier->current) * share);
    layer->fade_duration = earlier->fade_duration;
    layer->fade_elapsed = earlier->fade_elapsed + self->interval->seconds * share;
}

/* A head that jumped in the tick goes back only as far as the jump; see settling.c for the rest. */
static bool move_back_to_jump(const layer_interval *self, rtk_layer *layer) {
    const rtk_inertia *inertia = rtk_inertia_of(self->view, self->index);
    double seconds = self->interval->seconds;
    if (!inertia || !(seconds > 0) || inertia->elapsed > seconds + RTK_TIME_TOLERANCE)
        return false;
    double back = rtk_min(1 - self->interval->share, inertia->elapsed / seconds);
    rtk_turn_head(&layer->current, -cycles_at_pace(self, &layer->current) * back);
    return true;
}

static void move_layer_back(const layer_interval *self, rtk_layer *layer) {
    const rtk_layer *earlier = self->earlier;
    bool has_faded_in = rtk_layer_fades(earlier) &&
                        plays_the_same(&layer->current, &earlier->next) &&
                        (!rtk_layer_fades(layer) || layer->fade_elapsed < earlier->fade_elapsed);
    if (!move_back_to_jump(self, layer))
        move_back(self, &layer->current, has_faded_in ? &earlier->next : &earlier->current);
    if (!rtk_layer_fades(layer))
        return;
    move_back(self, &layer->next, has_faded_in ? &RTK_NO_HEAD : &earlier->next);
    layer->fade_elapsed =
        rtk_max(layer->fade_elapsed - self->interval->seconds * (1 - self->interval->share), 0);
}

/* Adds the frozen samples of a layer, and of those that are synced to it. */
static bool show_frozen(const rtk_animator_view *view, uint32_t leader, rtk_part frozen,
                        rtk_poser *poser) {
    const rtk_still *stills = frozen.bytes;
    for (size_t i = 0; i < frozen.size / sizeof *stills; i++) {
        if ((uint32_t)stills[i].layer < view->layer_count &&
            view->layers[stills[i].layer].leader == (int32_t)leader &&
            !rtk_array_push(poser->weighing.allocator, &poser->frozen, stills[i]))
            return false;
    }
    return true;
}

static bool show_parameters(rtk_animator_view *view, const rtk_interval *interval,
                            rtk_poser *poser) {
    const rtk_parameter *earlier = interval->parameters.bytes;
    if (!rtk_array_reserve(poser->weighing.allocator, &poser->parameters, view->parameter_count))
        return false;
    for (uint32_t i = 0; i < view->parameter_count; i++) {
        rtk_parameter shown = view->parameters[i];
        if (i < interval->parameters.size / sizeof shown && earlier[i].name == shown.name &&
            shown.type == RTK_PARAMETER_FLOAT)
            shown.value = part_way(earlier[i].value, shown.value, interval->share);
        poser->parameters.items[i] = shown;
    }
    view->parameters = poser->parameters.items;
    return true;
}

/* The earlier heads may be of a controller that has been replaced since. */
static bool has_state(const rtk_animator_view *view, uint32_t layer, const rtk_head *head) {
    return head->state == RTK_NO_INDEX ||
           (view->controller && (uint32_t)head->state < view->controller->state_count &&
            layer < view->controller->layer_count &&
            view->controller->states[head->state].layer == (int32_t)layer);
}

bool rtk_show_animator(rtk_animator_view *view, const rtk_interval *interval, rtk_poser *poser) {
    if (interval->layers.size != view->layer_count * sizeof(rtk_layer))
        return true;
    if (!rtk_array_reserve(poser->weighing.allocator, &poser->layers, view->layer_count))
        return false;
    poser->frozen.count = 0;
    for (uint32_t i = 0; i < view->layer_count; i++) {
        layer_interval self = {view, interval, i, (const rtk_layer *)interval->layers.bytes + i};
        rtk_layer *layer = &poser->layers.items[i];
        *layer = view->layers[i];
        layer->weight = part_way(self.earlier->weight, layer->weight, interval->share);
        if (layer->leader != (int32_t)i)
            continue;
        rtk_part frozen = rtk_part_of(view->animator, 1 + RTK_ANIMATOR_FROZEN);
        if (is_before_fade_ends(&self, layer) && has_state(view, i, &self.earlier->current)) {
            reopen_fade(&self, layer);
            frozen = interval->frozen;
        } else {
            move_layer_back(&self, layer);
        }
        if (!show_frozen(view, i, frozen, poser))
            return false;
    }
    view->layers = poser->layers.items;
    view->frozen = (rtk_part){poser->frozen.items, poser->frozen.count * sizeof(rtk_still)};
    return !view->out_of_memory && show_parameters(view, interval, poser);
}

/* ---- Overlays ---- */

/* Its time, some strides on. */
static double time_after(const rtk_overlay_clip *clip, double strides) {
    double time = clip->time + clip->stride * strides - clip->from;
    if (strides == 0 || clip->stride == 0)
        return clip->time;
    if (clip->loops && clip->length > 0 && fabs(time - clip->length / 2) > clip->length / 2 + 1e-6)
        time -= floor(time / clip->length) * clip->length;
    return clip->from + rtk_clamp(time, 0, clip->length);
}

static bool goes_on_from(const rtk_overlay_clip *clip, const rtk_overlay_clip *earlier) {
    double gap = time_after(clip, -1) - earlier->time;
    if (clip->loops && clip->length > 0)
        gap = remainder(gap, clip->length);
    return clip->clip == earlier->clip && fabs(gap) < 1e-4;
}

typedef struct clip_lists {
    const rtk_overlay_clip *now, *earlier;
    size_t count, earlier_count;
} clip_lists;

/* NULL for a clip that began in the tick. Equal clips are told apart by their order. */
static const rtk_overlay_clip *earlier_of(const clip_lists *lists, size_t index) {
    const rtk_overlay_clip *found = NULL;
    for (size_t i = 0; i < lists->earlier_count; i++) {
        if ((!found || i == index) && goes_on_from(&lists->now[index], &lists->earlier[i]))
            found = &lists->earlier[i];
    }
    return found;
}

static bool has_ended(const clip_lists *lists, const rtk_overlay_clip *earlier) {
    for (size_t i = 0; i < lists->count; i++) {
        if (goes_on_from(&lists->now[i], earlier))
            return false;
    }
    return true;
}

/* An ease brings a clip in or out by a little in a tick, and a cut does it all at once. */
static bool is_cut(const clip_lists *lists) {
    double begun = 0, ended = 0;
    for (size_t i = 0; i < lists->count; i++)
        begun += earlier_of(lists, i) ? 0 : lists->now[i].weight;
    for (size_t i = 0; i < lists->earlier_count; i++)
        ended += has_ended(lists, &lists->earlier[i]) ? lists->earlier[i].weight : 0;
    return rtk_max(begun, ended) > 0.499;
}

static bool show_clip(const rtk_world *world, const rtk_overlay_clip *clip, double strides,
                      double weight, rtk_poser *poser) {
    rtk_sample sample = {rtk_held(world, clip->clip), weight, .time = time_after(clip, strides)};
    return rtk_array_push(poser->weighing.allocator, &poser->overlaid, sample);
}

bool rtk_show_overlay(const rtk_world *world, const rtk_overlay *overlay,
                      const rtk_interval *interval, rtk_poser *poser, float *weight) {
    clip_lists lists = {0};
    if (overlay)
        lists = (clip_lists){.now = rtk_items(overlay, RTK_OVERLAY_CLIPS),
                             .count = rtk_item_count(overlay, RTK_OVERLAY_CLIPS)};
    if (interval) {
        lists.earlier = interval->clips.bytes;
        lists.earlier_count = interval->clips.size / sizeof *lists.earlier;
    }
    double share = interval ? interval->share : 1;
    bool eases = interval && !is_cut(&lists);
    *weight = overlay ? (float)overlay->weight : 0;
    if (eases)
        *weight = (float)part_way(interval->overlay_weight, *weight, share);

    poser->overlaid.count = 0;
    for (size_t i = 0; eases && i < lists.earlier_count; i++) {
        const rtk_overlay_clip *clip = &lists.earlier[i];
        if (has_ended(&lists, clip) &&
            !show_clip(world, clip, share, clip->weight * (1 - share), poser))
            return false;
    }
    for (size_t i = 0; i < lists.count; i++) {
        const rtk_overlay_clip *clip = &lists.now[i], *earlier = earlier_of(&lists, i);
        double shown =
            eases ? part_way(earlier ? earlier->weight : 0, clip->weight, share) : clip->weight;
        if (!show_clip(world, clip, share - 1, shown, poser))
            return false;
    }
    return true;
}
