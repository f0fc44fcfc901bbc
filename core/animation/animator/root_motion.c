#include "animation/animator/root_motion.h"

#include "animation/machine/context.h"
#include "animation/posing/overlay.h"
#include "world/events.h"

#include <retake/physics.h>

/* Clips that play together are blended this finely, so that a long tick goes where short ones do.
 */
enum { BLENDS_A_SECOND = 240, MOST_BLENDS = 1024 };

static rtk_travel seen_turned(rtk_travel travel, double degrees) {
    rtk_travel turned = rtk_travel_then((rtk_travel){.yaw = degrees}, travel);
    turned.yaw = travel.yaw;
    return turned;
}

void rtk_travel_accumulate(rtk_travel *sum, rtk_travel travel, double weight) {
    rtk_travel halfway = seen_turned(travel, -travel.yaw / 2);
    *sum = (rtk_travel){sum->x + halfway.x * weight, sum->y + halfway.y * weight,
                        sum->z + halfway.z * weight, sum->yaw + halfway.yaw * weight};
}

rtk_travel rtk_travel_blended(rtk_travel sum) {
    return seen_turned(sum, sum.yaw / 2);
}

static rtk_rig *rig_of(rtk_world *world, const rtk_entity_state *entity) {
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    rtk_rig *rig = NULL;
    if (system && entity && entity->def.model_key)
        rtk_defer(world, rtk_rig_of(world, &system->rigs, entity->def.model_key, &rig));
    return rig;
}

const rtk_root_path *rtk_root_path_of(rtk_world *world, const rtk_entity_state *entity,
                                      const rtk_clip *clip) {
    rtk_rig *rig = clip && clip->root_motion ? rig_of(world, entity) : NULL;
    const rtk_binding *binding = NULL;
    if (rig)
        rtk_defer(world, rtk_rig_clip(world, rig, clip, &binding));
    return binding ? binding->root_path : NULL;
}

/* ---- Measuring ---- */

typedef struct run {
    const rtk_span *first, *end;
    uint32_t layer; /* Those of layers that are synced to it lie between its own. */
} run;

/* Spans that played together. */
static rtk_travel travel_of_stretch(const rtk_animator_view *view, run spans) {
    const rtk_entity_state *entity = rtk_animated_entity(view);
    double longest = 0;
    for (const rtk_span *span = spans.first; span < spans.end; span++)
        longest = rtk_max(longest, span->layer == spans.layer && span->weight < 1
                                       ? fabs(span->to - span->from)
                                       : 0);
    int steps = (int)rtk_clamp(ceil(longest * BLENDS_A_SECOND - 1e-3), 1, MOST_BLENDS);

    rtk_travel total = {0};
    for (int step = 0; step < steps; step++) {
        rtk_travel sum = {0};
        for (const rtk_span *span = spans.first; span < spans.end; span++) {
            if (span->layer != spans.layer)
                continue;
            double length = (span->to - span->from) / steps, from = span->from + length * step;
            rtk_travel travel = rtk_clip_travel(rtk_root_path_of(view->world, entity, span->clip),
                                                span->clip->loop, from, from + length);
            rtk_travel_accumulate(
                &sum, travel, span->weight + span->weight_change * ((step + 0.5) / steps - 0.5));
        }
        total = rtk_travel_then(total, rtk_travel_blended(sum));
    }
    return total;
}

/* A clip that leaves the joint alone leaves it the travel from beneath, too. */
static bool drives_root(const rtk_animator_view *view, const rtk_clip *clip, int32_t joint) {
    if (clip->root_motion)
        return true;
    rtk_rig *rig = rig_of(view->world, rtk_animated_entity(view));
    const rtk_binding *binding = NULL;
    if (!rig || rtk_rig_clip(view->world, rig, clip, &binding) != RTK_OK)
        return false;
    for (uint32_t i = 0; i < binding->keys->node_count; i++) {
        if (binding->joints[i] == joint)
            return true;
    }
    return false;
}

/* A layer's own travel, and the share of the layer that is filled by clips that drive the joint. */
static rtk_travel travel_of_layer(const rtk_animator_view *view, uint32_t layer, int32_t joint,
                                  double *filled) {
    const rtk_span *span = view->system->spans.items;
    const rtk_span *end = span + view->system->spans.count;
    rtk_travel total = {0};
    while (span < end) {
        run together = {span, span, layer};
        double weight = 0, driving = 0;
        for (; span < end && span->start == together.first->start; together.end = ++span) {
            if (span->layer != layer)
                continue;
            weight += span->weight;
            driving += layer > 0 && drives_root(view, span->clip, joint) ? span->weight : 0;
        }
        if (weight > 0) {
            total = rtk_travel_then(total, travel_of_stretch(view, together));
            *filled = rtk_min(driving, 1);
        }
    }
    return total;
}

/* A masked layer moves the root only as far as its mask covers the joint that travels. */
static double share_of(const rtk_animator_view *view, const rtk_layer *layer, int32_t joint) {
    rtk_world *world = view->world;
    rtk_rig *rig = layer->mask ? rig_of(world, rtk_animated_entity(view)) : NULL;
    const float *mask = NULL;
    if (rig)
        rtk_defer(world, rtk_rig_mask(world, rig, rtk_held(world, layer->mask), &mask));
    return layer->weight * (mask ? mask[rig->model->skeleton.layout.positions + 4 * joint] : 1);
}

/* What a sequence lays over the animator takes its share of the travel with it. */
static double share_of_overlay(const rtk_animator_view *view, int32_t joint) {
    const rtk_overlay *overlay = rtk_overlay_of(view->world, view->animator->object.owner);
    double total = 0, driving = 0;
    for (uint32_t i = 0; overlay && i < rtk_item_count(overlay, RTK_OVERLAY_CLIPS); i++) {
        const rtk_overlay_clip *each =
            (const rtk_overlay_clip *)rtk_items(overlay, RTK_OVERLAY_CLIPS) + i;
        total += each->weight;
        driving += drives_root(view, rtk_held(view->world, each->clip), joint) ? each->weight : 0;
    }
    return overlay && driving > 0 ? overlay->weight * (driving / total) : 0;
}

static rtk_travel travel_of_tick(const rtk_animator_view *view) {
    const rtk_root_path *any = NULL;
    for (size_t i = 0; i < view->system->spans.count && !any; i++) {
        const rtk_clip *clip = view->system->spans.items[i].clip;
        if (clip->root_motion)
            any = rtk_root_path_of(view->world, rtk_animated_entity(view), clip);
    }
    rtk_travel total = {0};
    for (uint32_t i = 0; any && i < view->layer_count; i++) {
        const rtk_layer *layer = &view->layers[i];
        double filled = 0, share = share_of(view, layer, any->joint);
        rtk_travel own = travel_of_layer(view, i, any->joint, &filled), sum = {0};
        rtk_travel_accumulate(&sum, total, layer->additive ? 1 : 1 - share * filled);
        rtk_travel_accumulate(&sum, own, share);
        total = rtk_travel_blended(sum);
    }
    rtk_travel shown = {0};
    rtk_travel_accumulate(&shown, total, any ? 1 - share_of_overlay(view, any->joint) : 1);
    return rtk_travel_blended(shown);
}

void rtk_measure_root_motion(rtk_animator_view *view) {
    rtk_travel travel = view->travels ? travel_of_tick(view) : (rtk_travel){0};
    rtk_vec3 delta = rtk_travel_transform((rtk_travel){travel.x, travel.y, travel.z}).position;
    const rtk_entity_state *entity = rtk_animated_entity(view);
    if (!rtk_vec3_equal(delta, RTK_ZERO))
        delta = rtk_entity_vector_to_world(view->world, entity, delta);
    float yaw = (float)fmod(travel.yaw, 360);
    /* An entity that is mirrored across X or Z turns the other way. */
    if (yaw != 0 && entity && (entity->def.scale.x < 0) != (entity->def.scale.z < 0))
        yaw = -yaw;
    const rtk_animator_data *animator = view->animator;
    if (!rtk_vec3_finite(delta) ||
        (rtk_vec3_equal(delta, animator->delta_position) && yaw == animator->delta_yaw))
        return;
    rtk_animator_data *self = rtk_edit(animator);
    self->delta_position = delta;
    self->delta_yaw = yaw;
}

/* ---- Applying ---- */

rtk_value rtk_get_delta_rotation(rtk_world *world, const void *animator) {
    (void)world;
    return rtk_quat_value(
        rtk_quat_axis_angle(RTK_Y, ((const rtk_animator_data *)animator)->delta_yaw));
}

void rtk_apply_root_motion(rtk_world *world, const rtk_animator_data *animator) {
    rtk_id id = animator->object.id, owner = animator->object.owner;
    if (rtk_has_handler(world, id, "move")) {
        rtk_value turn = rtk_get_delta_rotation(world, animator);
        rtk_announce(world,
                     &(rtk_event){"move", id, 2, {rtk_vec3_value(animator->delta_position), turn}});
        return;
    }
    if (!animator->def.root_motion || !rtk_lookup(world, owner, &rtk_entity_kind))
        return;
    if (!rtk_vec3_equal(animator->delta_position, RTK_ZERO))
        rtk_defer(world,
                  rtk_entity_move(world, (rtk_entity){owner}, animator->delta_position, NULL));
    const rtk_entity_state *entity = rtk_lookup(world, owner, &rtk_entity_kind);
    if (entity && animator->delta_yaw != 0) {
        rtk_quat turned = rtk_quat_normalize(
            rtk_quat_mul(entity->def.rotation, rtk_get_delta_rotation(world, animator).quat));
        rtk_entity_place_local(world, entity, NULL, &turned);
    }
}
