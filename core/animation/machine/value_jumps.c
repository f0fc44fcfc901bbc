#include "animation/machine/value_jumps.h"

#include "animation/machine/values.h"
#include "base/value.h"
#include "world/breaks.h"

/* A time just short of a loop's end counts as that end, so the inside of a span keeps clear of it.
 */
enum { MOMENTS_A_SPAN = 1 << 20, INSIDE_FROM = 1 << 12, INSIDE_TO = MOMENTS_A_SPAN - INSIDE_FROM };

typedef struct played_track {
    const rtk_span *span;
    const rtk_keys *keys;
    rtk_type type;
} played_track;

static rtk_value value_at(const void *context, int64_t moment) {
    const played_track *self = context;
    const rtk_span *span = self->span;
    double length = span->clip->duration;
    double time = span->from + (span->to - span->from) * (double)moment / MOMENTS_A_SPAN;
    time -= span->clip->loop && length > 0 ? rtk_lap_of(time / length) * length : 0;
    rtk_value value = {.type = self->type};
    rtk_keys_sample(self->keys, rtk_clamp(time, 0, length), value.floats);
    return value;
}

static unsigned part_of(const rtk_animator_view *view, const rtk_clip_track *track) {
    rtk_property property;
    if (track->channel != RTK_CHANNEL_PROPERTY || !track->keys.count ||
        rtk_property_find(view->world, view->animator->object.owner, track->target, &property) !=
            RTK_OK)
        return 0;
    return rtk_interpolated_parts(view->world, &property);
}

void rtk_note_cut_parts(rtk_animator_view *view, uint32_t leader) {
    for (uint32_t layer = leader; view->world->root->def.interpolate && layer < view->layer_count;
         layer++) {
        if (view->layers[layer].leader != (int32_t)leader || view->layers[layer].weight == 0)
            continue;
        rtk_sample_layer(view, layer);
        for (size_t i = 0; i < view->weighing->samples.count; i++) {
            const rtk_clip *clip = view->weighing->samples.items[i].clip;
            for (uint32_t n = 0; clip && n < clip->keys->value_track_count; n++)
                view->cut_parts |= part_of(view, &clip->keys->value_tracks[n]);
        }
    }
}

/* What a tick's spans have done to one part of the entity's place. */
typedef struct course {
    double travel;
    bool may_jump;
} course;

static void follow_track(const rtk_animator_view *view, const rtk_span *span,
                         const rtk_clip_track *track, unsigned part, rtk_type type, course *out) {
    double weight = span->weight * view->layers[span->layer].weight;
    if (weight == 0 || track->keys.width != rtk_type_floats(type) || part_of(view, track) != part)
        return;
    played_track played = {span, &track->keys, type};
    rtk_value_curve curve = {value_at, &played};
    bool breaks = rtk_has_break(&curve, 0, MOMENTS_A_SPAN);
    out->may_jump |= breaks;
    /* A loop that is left just as it ends has only travelled. */
    if (!breaks || !rtk_has_break(&curve, INSIDE_FROM, INSIDE_TO))
        out->travel += weight * rtk_place_distance(value_at(&played, INSIDE_FROM),
                                                   value_at(&played, INSIDE_TO));
}

/* A break that a layer hides, or a cut to a clip that carries on, leaves only the travel. */
static unsigned part_if_jumped(const rtk_animator_view *view, unsigned part, rtk_value before,
                               rtk_value after) {
    double change = rtk_place_distance(before, after);
    if (change <= RTK_NEGLIGIBLE_MOVE)
        return 0;
    course found = {.may_jump = (view->cut_parts & part) != 0};
    for (size_t i = 0; i < view->system->spans.count; i++) {
        const rtk_span *span = &view->system->spans.items[i];
        for (uint32_t n = 0; n < span->clip->keys->value_track_count; n++)
            follow_track(view, span, &span->clip->keys->value_tracks[n], part, after.type, &found);
    }
    return found.may_jump && change > 2 * found.travel + RTK_NEGLIGIBLE_MOVE ? part : 0;
}

void rtk_advance_to_values(rtk_animator_view *view) {
    const rtk_entity_state *entity =
        view->world->root->def.interpolate ? rtk_animated_entity(view) : NULL;
    rtk_transform from = entity ? rtk_entity_local(entity) : RTK_NO_TRANSFORM;
    rtk_apply_value_tracks(view);
    if (!entity)
        return;
    rtk_transform to = rtk_entity_local(entity);
    unsigned parts =
        part_if_jumped(view, RTK_POSITION, rtk_vec3_value(from.position),
                       rtk_vec3_value(to.position)) |
        part_if_jumped(view, RTK_ROTATION, rtk_quat_value(from.rotation),
                       rtk_quat_value(to.rotation)) |
        part_if_jumped(view, RTK_SCALE, rtk_vec3_value(from.scale), rtk_vec3_value(to.scale));
    if (parts)
        rtk_entity_cut(view->world, entity, parts);
}

void rtk_jump_to_values(rtk_animator_view *view) {
    rtk_world *world = view->world;
    const rtk_entity_state *entity = rtk_animated_entity(view);
    rtk_transform before = entity ? rtk_entity_local(entity) : RTK_NO_TRANSFORM;
    rtk_apply_value_tracks(view);
    if (!entity || !world->root->def.interpolate)
        return;
    unsigned parts = (rtk_vec3_equal(before.position, entity->def.position) ? 0 : RTK_POSITION) |
                     (rtk_quat_equal(before.rotation, entity->def.rotation) ? 0 : RTK_ROTATION) |
                     (rtk_vec3_equal(before.scale, entity->def.scale) ? 0 : RTK_SCALE);
    if (parts && world->in_tick)
        rtk_entity_cut(world, entity, parts);
}
