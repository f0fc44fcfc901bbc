#include "animation/machine/value_jumps.h"

#include "animation/machine/values.h"
#include "base/value.h"
#include "world/breaks.h"

enum { MOMENTS_A_SPAN = 1 << 20 };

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

static void cut_if_broken(const rtk_animator_view *view, const rtk_span *span,
                          const rtk_clip_track *track) {
    rtk_world *world = view->world;
    rtk_property property;
    if (track->channel != RTK_CHANNEL_PROPERTY || !track->keys.count ||
        rtk_property_find(world, view->animator->object.owner, track->target, &property) != RTK_OK)
        return;
    unsigned parts = rtk_interpolated_parts(world, &property);
    if (!parts)
        return;
    const rtk_entity_state *entity = rtk_lookup(world, property.object, &rtk_entity_kind);
    played_track played = {span, &track->keys, rtk_property_get(world, entity, &property).type};
    if (track->keys.width == rtk_type_floats(played.type) &&
        rtk_has_break(&(rtk_value_curve){value_at, &played}, 0, MOMENTS_A_SPAN))
        rtk_entity_cut(world, entity, parts);
}

void rtk_cut_value_jumps(const rtk_animator_view *view) {
    for (size_t i = 0; view->world->root->def.interpolate && i < view->system->spans.count; i++) {
        const rtk_span *span = &view->system->spans.items[i];
        if (span->weight * view->layers[span->layer].weight == 0)
            continue;
        for (uint32_t n = 0; n < span->clip->keys->value_track_count; n++)
            cut_if_broken(view, span, &span->clip->keys->value_tracks[n]);
    }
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
