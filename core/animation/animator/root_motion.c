#include "animation/animator/root_motion.h"

#include "animation/machine/context.h"
#include "animation/matching/warp.h"
#include "animation/posing/overlay.h"
#include "world/events.h"

#include <retake/physics.h>

void rtk_travel_accumulate(rtk_travel *sum, rtk_travel travel, double weight) {
    *sum = rtk_chord_add(*sum, rtk_chord_of(travel), weight);
}

rtk_travel rtk_travel_blended(rtk_travel sum) {
    return rtk_travel_of_chord(sum);
}

static inline rtk_rig *rig_of(rtk_world *world, rtk_animation *system,
                              const rtk_entity_state *entity) {
    if (!system || !entity || !entity->def.model_key)
        return NULL;
    rtk_rig *rig = rtk_map_get(&system->rigs.by_model, entity->def.model_key);
    if (!rig)
        rtk_defer(world, rtk_rig_of(world, &system->rigs, entity->def.model_key, &rig));
    return rig;
}

static inline const rtk_root_path *path_on(rtk_world *world, rtk_rig *rig, const rtk_clip *clip) {
    if (!rig || !clip->root_motion)
        return NULL;
    const rtk_bound *bound = rtk_rig_find(world, rig, clip);
    const rtk_binding *binding = bound ? bound->binding : NULL;
    if (!bound)
        rtk_defer(world, rtk_rig_clip(world, rig, clip, &binding));
    return binding ? binding->root_path : NULL;
}

const rtk_root_path *rtk_root_path_of(rtk_world *world, const rtk_entity_state *entity,
                                      const rtk_clip *clip, rtk_step_part part) {
    if (!clip || !clip->root_motion)
        return NULL;
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    rtk_rig *rig = rig_of(world, system, entity);
    const rtk_root_path *path = path_on(world, rig, clip);
    if (!path || part == RTK_WHOLE_STEPS)
        return path;
    const rtk_root_path *side = NULL;
    rtk_defer(world, rtk_rig_side_path(world, rig, clip, &side));
    return side;
}

/* ---- Measuring. Every travel here is a chord. ---- */

/* Clips that play together are blended in steps, so that a long tick goes where short ones do. A
 * fade, whose weights change within a step, needs finer ones. An uneven scale stretches each step,
 * after any warp, so under one even a lone clip goes in steps. */
enum { BLENDS_A_SECOND = 60, BLENDS_A_CLIP_SECOND = 30, FINER_IN_A_FADE = 4, MOST_BLENDS = 1024 };

typedef struct gauge {
    rtk_animator_view *view;
    rtk_rig *rig;
    int32_t joint;                /* This one travels. */
    size_t first_span;            /* The system's spans count from this one on. */
    const rtk_root_scale *uneven; /* NULL unless the entity's scale stretches its steps. */
} gauge;

typedef struct run {
    const rtk_span *first, *end;
    uint32_t layer; /* Those of layers that are synced to it lie between its own. */
} run;

/* Binding is for the world's own thread. */
static inline bool can_use(const gauge *self, const void *asset) {
    return !self->view->is_early ||
           (self->rig && rtk_rig_find(self->view->world, self->rig, asset)) ||
           !rtk_gives_up(self->view);
}

static rtk_travel chord_then(rtk_travel first, rtk_travel second) {
    return rtk_chord_add(rtk_travel_turned(first, rtk_heading_of(-second.yaw / 2)),
                         rtk_travel_turned(second, rtk_heading_of(first.yaw / 2)), 1);
}

static inline double blends_for(const gauge *self, const rtk_span *span) {
    if ((span->weight >= 1 && !self->uneven) || !span->path)
        return 0;
    double blends = rtk_max(span->seconds * BLENDS_A_SECOND,
                            fabs(span->to - span->from) * BLENDS_A_CLIP_SECOND);
    return span->weight_change != 0 ? blends * FINER_IN_A_FADE : blends;
}

static inline rtk_travel stretched(const gauge *self, rtk_travel chord) {
    return self->uneven ? rtk_stretched_chord(self->uneven, chord) : chord;
}

/* Blends the spans from one share of their time to another. */
static inline rtk_travel chord_of_step(const gauge *self, run spans, double from, double to) {
    rtk_travel sum = {0};
    for (const rtk_span *span = spans.first; span < spans.end; span++) {
        if (span->layer != spans.layer)
            continue;
        double length = span->to - span->from;
        rtk_travel own = rtk_clip_chord(span->path, span->clip->loop, span->from + length * from,
                                        span->from + length * to);
        if (span->warp)
            own = rtk_warp_travel(span->warp, own, length * (to - from));
        sum = rtk_chord_add(sum, own, span->weight + span->weight_change * ((from + to - 1) / 2));
    }
    return stretched(self, sum);
}

/* The spans played together. */
static rtk_travel chord_of_run(const gauge *self, run spans, double blends) {
    const double rounding = 1e-3;
    if (blends <= 1 + rounding)
        return chord_of_step(self, spans, 0, 1);
    double steps = rtk_min(ceil(blends - rounding), MOST_BLENDS);
    rtk_travel total = {0};
    for (int step = 0; step < (int)steps; step++)
        total = chord_then(total, chord_of_step(self, spans, step / steps, (step + 1) / steps));
    return total;
}

/* A clip that leaves the joint alone leaves it the travel from beneath, too. */
static bool drives_root(const gauge *self, const rtk_clip *clip) {
    if (clip->root_motion)
        return true;
    const rtk_binding *binding = NULL;
    if (!can_use(self, clip) ||
        rtk_rig_clip(self->view->world, self->rig, clip, &binding) != RTK_OK)
        return false;
    for (uint32_t i = 0; i < binding->keys->node_count; i++) {
        if (binding->joints[i] == self->joint)
            return true;
    }
    return false;
}

/* A layer's own travel, and the share of the layer that is filled by clips that drive the joint. */
static rtk_travel chord_of_layer(const gauge *self, uint32_t layer, double *filled) {
    const rtk_animation *system = self->view->system;
    const rtk_span *span = system->spans.items + self->first_span;
    const rtk_span *end = system->spans.items + system->spans.count;
    rtk_travel total = {0};
    for (bool has_begun = false; span < end;) {
        run together = {span, span, layer};
        double weight = 0, driving = 0, blends = 0;
        for (; span < end && span->start == together.first->start; together.end = ++span) {
            if (span->layer != layer)
                continue;
            weight += span->weight;
            blends = rtk_max(blends, blends_for(self, span));
            if (layer > 0 && drives_root(self, span->clip))
                driving += span->weight;
        }
        if (weight > 0) {
            rtk_travel chord = chord_of_run(self, together, blends);
            total = has_begun ? chord_then(total, chord) : chord;
            has_begun = true;
            *filled = rtk_min(driving, 1);
        }
    }
    return total;
}

/* A masked layer moves the root only as far as its mask covers the joint that travels. */
static double share_of(const gauge *self, const rtk_layer *layer) {
    if (!layer->mask)
        return layer->weight;
    rtk_world *world = self->view->world;
    const float *mask = NULL;
    const rtk_mask *asset = rtk_held(world, layer->mask);
    if (can_use(self, asset))
        rtk_defer(world, rtk_rig_mask(world, self->rig, asset, &mask));
    size_t place = self->rig->model->skeleton.layout.positions + 4 * (size_t)self->joint;
    return layer->weight * (mask ? mask[place] : 1);
}

/* What a sequence lays over the animator takes its share of the travel with it. */
static double share_of_overlay(const gauge *self, const rtk_overlay *overlay) {
    const rtk_overlay_clip *clips = rtk_items(overlay, RTK_OVERLAY_CLIPS);
    double total = 0, driving = 0;
    for (uint32_t i = 0; i < rtk_item_count(overlay, RTK_OVERLAY_CLIPS); i++) {
        total += clips[i].weight;
        if (drives_root(self, rtk_held(self->view->world, clips[i].clip)))
            driving += clips[i].weight;
    }
    return driving > 0 ? overlay->weight * (driving / total) : 0;
}

static inline rtk_travel chord_of_layers(gauge *self) {
    rtk_animator_view *view = self->view;
    for (size_t i = view->system->spans.count; i-- > self->first_span;) {
        rtk_span *span = &view->system->spans.items[i];
        span->path = span->clip->root_motion && can_use(self, span->clip)
                         ? path_on(view->world, self->rig, span->clip)
                         : NULL;
        self->joint = span->path ? span->path->joint : self->joint;
    }
    rtk_travel total = {0};
    if (self->joint == RTK_NO_INDEX)
        return total;
    for (uint32_t i = 0; i < view->layer_count; i++) {
        const rtk_layer *layer = &view->layers[i];
        double filled = 0, share = share_of(self, layer);
        if (share == 0)
            continue;
        rtk_travel own = chord_of_layer(self, i, &filled);
        if (filled > 0 && !layer->additive)
            total = rtk_chord_add((rtk_travel){0}, total, 1 - share * filled);
        total = rtk_chord_add(total, own, share);
    }
    return total;
}

rtk_travel rtk_chord_of_spans(rtk_animator_view *view, size_t first, int32_t *joint) {
    gauge self = {view, rig_of(view->world, view->system, rtk_animated_entity(view)), RTK_NO_INDEX,
                  first};
    rtk_travel total = chord_of_layers(&self);
    *joint = self.joint != RTK_NO_INDEX ? self.joint : *joint;
    return total;
}

static rtk_travel travel_of_tick(rtk_animator_view *view, const rtk_entity_state *entity,
                                 const rtk_root_scale *uneven) {
    gauge self = {view, NULL, RTK_NO_INDEX, .uneven = uneven};
    if (!view->is_early)
        self.rig = rig_of(view->world, view->system, entity);
    else
        self.rig = rtk_map_get(&view->system->rigs.by_model, entity->def.model_key);
    rtk_travel total = chord_of_layers(&self);
    if (view->drifts && self.rig) {
        total = rtk_chord_add(total, stretched(&self, view->system->drift.travel), 1);
        self.joint = view->system->drift.joint;
    }
    if (self.joint == RTK_NO_INDEX)
        return total;
    const rtk_overlay *overlay = rtk_overlay_of(view->world, entity->object.id);
    if (overlay)
        total = rtk_chord_add((rtk_travel){0}, total, 1 - share_of_overlay(&self, overlay));
    return rtk_travel_of_chord(total);
}

static rtk_root_delta delta_of_tick(rtk_animator_view *view, const rtk_entity_state *entity) {
    rtk_root_scale scale = rtk_root_scale_of(entity->def.scale);
    rtk_travel travel =
        travel_of_tick(view, entity, rtk_stretches_steps(entity->def.scale) ? &scale : NULL);
    rtk_vec3 move = {(float)travel.x, (float)travel.y, (float)travel.z};
    if (!rtk_vec3_equal(move, RTK_ZERO))
        move = rtk_entity_vector_to_world(
            view->world, rtk_entity_parent(view->world, entity),
            rtk_quat_rotate(entity->def.rotation, rtk_vec3_mul(move, scale.even)));
    float yaw = (float)(fabs(travel.yaw) < 360 ? travel.yaw : fmod(travel.yaw, 360));
    /* An entity that is mirrored across X or Z turns the other way. */
    bool is_mirrored = (scale.even.x < 0) != (scale.even.z < 0);
    return (rtk_root_delta){move, yaw != 0 && is_mirrored ? -yaw : yaw};
}

void rtk_measure_root_motion(rtk_animator_view *view) {
    const rtk_entity_state *entity = rtk_animated_entity(view);
    rtk_root_delta delta =
        view->travels && entity ? delta_of_tick(view, entity) : (rtk_root_delta){0};
    if (!rtk_vec3_finite(delta.position))
        return;
    if (view->is_early)
        view->system->early_delta = delta;
    else
        rtk_set_root_delta(view->animator, delta);
}

void rtk_set_root_delta(const rtk_animator_data *animator, rtk_root_delta delta) {
    if (rtk_vec3_equal(delta.position, animator->delta_position) &&
        delta.yaw == animator->delta_yaw)
        return;
    rtk_animator_data *self = rtk_edit(animator);
    self->delta_position = delta.position;
    self->delta_yaw = delta.yaw;
}

/* ---- Applying ---- */

static inline rtk_quat delta_rotation_of(const rtk_animator_data *animator) {
    rtk_heading half = rtk_heading_of(animator->delta_yaw / 2);
    return (rtk_quat){0, (float)half.sine, 0, (float)half.cosine};
}

rtk_value rtk_get_delta_rotation(rtk_world *world, const void *animator) {
    (void)world;
    return rtk_quat_value(delta_rotation_of(animator));
}

void rtk_announce_root_motion(rtk_world *world, const rtk_animator_data *animator) {
    rtk_value move = rtk_vec3_value(animator->delta_position);
    rtk_value turn = rtk_quat_value(delta_rotation_of(animator));
    rtk_announce(world, &(rtk_event){"move", animator->object.id, 2, {move, turn}});
}

void rtk_apply_root_motion(rtk_world *world, const rtk_animator_data *animator) {
    rtk_id owner = animator->object.owner;
    const rtk_entity_state *entity = rtk_lookup(world, owner, &rtk_entity_kind);
    if (!entity)
        return;
    if (!rtk_vec3_equal(animator->delta_position, RTK_ZERO))
        rtk_defer(world,
                  rtk_entity_move(world, (rtk_entity){owner}, animator->delta_position, NULL));
    if (animator->delta_yaw != 0 && rtk_is_alive(entity)) {
        rtk_quat turned =
            rtk_quat_normalize(rtk_quat_mul(entity->def.rotation, delta_rotation_of(animator)));
        rtk_entity_place_local(world, entity, NULL, &turned);
    }
}
