#include "animation/machine/samples.h"

#include "animation/machine/matcher.h"
#include "animation/machine/parameters.h"

typedef struct weigher {
    rtk_animator_view *view;
    const rtk_controller *overrider; /* NULL unless clips may have replacements. */
    size_t first;
    const rtk_blend_tree *synced; /* It is the outermost synced tree around the motion, or NULL. */
} weigher;

static inline void push_sample(rtk_animator_view *view, rtk_sample sample) {
    rtk_weighing *weighing = view->weighing;
    if (!rtk_array_push(weighing->allocator, &weighing->samples, sample))
        view->out_of_memory = true;
}

/* Equal samples are merged, so that a clip is sampled once. */
static inline void add_sample(const weigher *self, rtk_sample sample) {
    rtk_weighing *weighing = self->view->weighing;
    if (self->synced && sample.clip)
        sample.sync = rtk_sync_track_of(self->synced, sample.clip);
    if (self->overrider)
        sample.clip = rtk_controller_clip(self->overrider, sample.clip);
    for (size_t i = self->first; i < weighing->samples.count; i++) {
        rtk_sample *other = &weighing->samples.items[i];
        if (other->clip == sample.clip && other->speed == sample.speed &&
            other->offset == sample.offset && other->adds == sample.adds &&
            other->plants_feet == sample.plants_feet && other->sync == sample.sync) {
            other->weight += sample.weight;
            return;
        }
    }
    push_sample(self->view, sample);
}

static inline double value_of(const weigher *self, rtk_name name) {
    const rtk_parameter *parameter = rtk_find_parameter(self->view, name);
    return parameter ? parameter->value : 0;
}

static void weigh_tree(const weigher *self, const rtk_blend_tree *tree, const rtk_sample *share);

static inline void weigh_motion(const weigher *self, const rtk_motion *motion, rtk_sample share) {
    if (rtk_as_tree(motion)) {
        rtk_sample whole = share;
        weigh_tree(self, motion, &whole);
    } else if (motion || !share.adds) {
        share.clip = motion;
        add_sample(self, share);
    }
}

/* It writes in place. A struct that is built in parts and then copied whole stalls the
 * processor. */
static inline void share_with_child(const rtk_blend_child *child, const rtk_sample *share,
                                    double weight, bool adds, rtk_sample *out) {
    *out = (rtk_sample){0};
    out->clip = child->motion;
    out->weight = share->weight * weight;
    out->speed = share->speed * child->speed;
    out->offset = share->offset + child->cycle_offset;
    out->adds = share->adds || adds;
    out->plants_feet = share->plants_feet;
}

static inline void weigh_child(const weigher *self, const rtk_blend_child *child,
                               const rtk_sample *share, double weight, bool adds) {
    if (!child || !(weight > 0))
        return;
    rtk_sample own;
    share_with_child(child, share, weight, adds, &own);
    weigh_motion(self, child->motion, own);
}

static void weigh_all_children(const weigher *self, const rtk_blend_tree *tree,
                               const rtk_sample *share) {
    rtk_animator_view *view = self->view;
    rtk_weighing *weighing = view->weighing;
    size_t values = weighing->weights.count, weights = values + tree->parameter_count;
    if (!rtk_array_reserve(weighing->allocator, &weighing->weights, weights + tree->child_count)) {
        view->out_of_memory = true;
        return;
    }
    weighing->weights.count = weights + tree->child_count;
    for (uint32_t i = 0; i < tree->parameter_count; i++)
        weighing->weights.items[values + i] = value_of(self, tree->parameter_keys[i]);
    rtk_blend_tree_weights(tree, weighing->weights.items + values,
                           weighing->weights.items + weights);

    bool adds = tree->mode == RTK_BLEND_DIRECT && !tree->normalize, has_weight = false;
    for (uint32_t i = 0; i < tree->child_count; i++) {
        double weight = weighing->weights.items[weights + i];
        has_weight |= weight > 0;
        weigh_child(self, &tree->children[i], share, weight, adds);
    }
    if (adds || !has_weight)
        weigh_motion(self, NULL, *share);
    weighing->weights.count = values;
}

/* A line, by far the commonest, needs no list of weights. */
static void weigh_tree(const weigher *self, const rtk_blend_tree *tree, const rtk_sample *share) {
    if (tree->sync && !self->synced) {
        weigh_tree(&(weigher){self->view, self->overrider, self->first, tree}, tree, share);
        return;
    }
    if (tree->mode != RTK_BLEND_1D) {
        weigh_all_children(self, tree, share);
        return;
    }
    rtk_neighbours pair = rtk_neighbours_of(tree, value_of(self, tree->parameter_keys[0]));
    weigh_child(self, pair.below, share, 1 - pair.share, false);
    weigh_child(self, pair.above, share, pair.share, false);
}

static inline const rtk_motion *motion_of(const rtk_animator_view *view, uint32_t layer,
                                          const rtk_head *head) {
    const rtk_state *state = rtk_head_state(view, head);
    if (view->layers[layer].leader == (int32_t)layer)
        return state ? state->def.motion : rtk_held(view->world, head->motion);
    const rtk_controller_layer *synced = &view->controller->layers[layer];
    return state ? synced->motions[head->state - synced->root] : NULL;
}

static inline bool is_clip(const rtk_blend_child *child) {
    return child && rtk_asset_is(child->motion, &rtk_clip_kind);
}

/* Most heads of a crowd stand between two clips of a line, with nothing to merge or replace. False,
 * having done nothing, for any other. */
static inline bool weigh_two_clips(const weigher *self, const rtk_blend_tree *tree,
                                   const rtk_sample *share) {
    rtk_weighing *weighing = self->view->weighing;
    if (!tree || tree->mode != RTK_BLEND_1D || tree->sync || self->overrider ||
        self->first + 2 > weighing->samples.capacity)
        return false;
    rtk_neighbours pair = rtk_neighbours_of(tree, value_of(self, tree->parameter_keys[0]));
    if (!is_clip(pair.below) || !is_clip(pair.above) || pair.below->motion == pair.above->motion ||
        !(pair.share > 0 && pair.share < 1))
        return false;
    rtk_sample *samples = weighing->samples.items + self->first;
    share_with_child(pair.below, share, 1 - pair.share, false, &samples[0]);
    share_with_child(pair.above, share, pair.share, false, &samples[1]);
    weighing->samples.count += 2;
    return true;
}

static void weigh_database(const weigher *self, const rtk_motion_database *database,
                           const rtk_head *head, const rtk_sample *share) {
    rtk_database_place place = rtk_head_place(database, head);
    bool has_clip = rtk_head_has_clip(database, head);
    push_sample(self->view, (rtk_sample){.clip = database->clips.items[place.clip].clip,
                                         .weight = share->weight,
                                         .speed = has_clip ? head->tempo : 1,
                                         .offset = has_clip ? 0 : place.fraction,
                                         .plants_feet = share->plants_feet,
                                         .is_matched = database->def.warp});
}

/* Returns where its samples start. */
static inline size_t weigh_head(rtk_animator_view *view, uint32_t layer, const rtk_head *head,
                                double weight) {
    const rtk_state *state = rtk_head_state(view, head);
    bool overrides = state && view->controller->overrides.count;
    const weigher self = {view, overrides ? view->controller : NULL, view->weighing->samples.count};
    const rtk_motion *motion = motion_of(view, layer, head);
    const rtk_sample share = {.weight = weight,
                              .speed = state && state->def.speed < 0 ? -1 : 1,
                              .offset = state ? state->def.cycle_offset : 0,
                              .plants_feet =
                                  view->animator->def.foot_ik || (state && state->def.foot_ik)};
    if (weigh_two_clips(&self, rtk_as_tree(motion), &share))
        return self.first;
    if (rtk_as_database(motion))
        weigh_database(&self, motion, head, &share);
    else
        weigh_motion(&self, motion, share);
    return self.first;
}

rtk_weighed_motion rtk_weigh(rtk_animator_view *view, uint32_t layer, const rtk_head *head,
                             double weight) {
    rtk_weighed_motion mix = {weigh_head(view, layer, head, weight)};
    mix.end = view->weighing->samples.count;
    double timed_weight = 0;
    for (size_t i = mix.first; i < mix.end; i++) {
        const rtk_sample *sample = &view->weighing->samples.items[i];
        if (!sample->clip || sample->clip->duration == 0)
            continue;
        double seconds = sample->weight * sample->clip->duration / fabs(sample->speed);
        if (sample->sync) {
            seconds /= rtk_sample_cycles(sample);
            mix.is_synced = true;
        }
        mix.duration += seconds;
        mix.loops |= sample->clip->loop;
        mix.has_windows |= sample->clip->window_count > 0;
        timed_weight += sample->weight;
    }
    mix.duration = timed_weight > 0 ? mix.duration / timed_weight : 0;
    return mix;
}

static void sample_frozen(rtk_animator_view *view, uint32_t layer, double weight) {
    rtk_part frozen =
        view->frozen.size ? view->frozen : rtk_part_of(view->animator, 1 + RTK_ANIMATOR_FROZEN);
    const rtk_still *stills = frozen.bytes;
    for (size_t i = 0; i < frozen.size / sizeof *stills; i++) {
        if (stills[i].layer == (int32_t)layer)
            push_sample(view, (rtk_sample){.clip = rtk_held(view->world, stills[i].clip),
                                           .weight = stills[i].weight * weight,
                                           .time = stills[i].time,
                                           .adds = stills[i].adds,
                                           .plants_feet = stills[i].plants_feet,
                                           .coast = stills[i].coast});
    }
}

void rtk_sample_head(rtk_animator_view *view, uint32_t layer, const rtk_head *head, double weight) {
    if (!(weight > 0))
        return;
    if (head->frozen) {
        sample_frozen(view, layer, weight);
        return;
    }
    size_t first = weigh_head(view, layer, head, weight);
    for (size_t i = first; i < view->weighing->samples.count; i++) {
        rtk_sample *sample = &view->weighing->samples.items[i];
        if (!sample->clip)
            continue;
        bool repeats = sample->clip->loop && !sample->sync;
        sample->time = rtk_sample_time(sample, repeats ? head->fraction : rtk_head_phase(head));
    }
}

void rtk_sample_layer(rtk_animator_view *view, uint32_t layer) {
    const rtk_layer *leader = &view->layers[view->layers[layer].leader];
    double progress = rtk_layer_progress(leader);
    view->weighing->samples.count = 0;
    rtk_sample_head(view, layer, &leader->current, 1 - progress);
    if (progress > 0)
        rtk_sample_head(view, layer, &leader->next, progress);
}
