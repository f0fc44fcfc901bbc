#include "animation/posing/between.h"

static double part_way(double earlier, double now, double share) {
    return earlier + (now - earlier) * share;
}

/* ---- Animators ---- */

/* A head that has been started again or given something else to play has no way between. */
static bool move_back(rtk_head *head, const rtk_head *earlier, double share) {
    if (head->motion != earlier->motion || head->state != earlier->state || head->frozen ||
        earlier->frozen)
        return false;
    double travel = (head->laps - earlier->laps) + (head->fraction - earlier->fraction);
    if (fabs(travel) < 0.5) {
        double fraction = head->fraction - travel * (1 - share);
        head->laps += floor(fraction);
        head->fraction = fraction - floor(fraction);
    }
    return true;
}

static void move_layer_back(rtk_layer *layer, const rtk_layer *earlier, double share) {
    layer->weight = part_way(earlier->weight, layer->weight, share);
    if (!move_back(&layer->current, &earlier->current, share) && rtk_layer_fades(earlier))
        move_back(&layer->current, &earlier->next, share);
    if (rtk_layer_fades(layer) && rtk_layer_fades(earlier) &&
        move_back(&layer->next, &earlier->next, share))
        layer->fade_elapsed = part_way(earlier->fade_elapsed, layer->fade_elapsed, share);
}

bool rtk_show_between_ticks(rtk_animator_view *view, rtk_poser *poser) {
    rtk_world *world = view->world;
    rtk_between between;
    if (!rtk_shown_between(world, view->animator, &between) || between.share >= 1)
        return true;
    rtk_part earlier = between.earlier[1 + RTK_ANIMATOR_LAYERS];
    if (earlier.size != view->layer_count * sizeof(rtk_layer))
        return true;
    if (!rtk_array_reserve(poser->weighing.allocator, &poser->between, view->layer_count))
        return false;
    for (uint32_t i = 0; i < view->layer_count; i++) {
        poser->between.items[i] = view->layers[i];
        move_layer_back(&poser->between.items[i], (const rtk_layer *)earlier.bytes + i,
                        between.share);
    }
    view->layers = poser->between.items;
    return true;
}

/* ---- Overlays ---- */

double rtk_overlay_weight_shown(const rtk_world *world, const rtk_overlay *overlay) {
    rtk_between between;
    if (!rtk_shown_between(world, overlay, &between) || between.share >= 1)
        return overlay->weight;
    const rtk_overlay *earlier = between.earlier[0].bytes;
    return part_way(earlier->weight, overlay->weight, between.share);
}

/* The short way, and infinite for another clip or another part of it. */
static double travel_between(const rtk_overlay_clip *earlier, const rtk_overlay_clip *now) {
    if (earlier->clip != now->clip || earlier->from != now->from || earlier->length != now->length)
        return INFINITY;
    double travel = now->time - earlier->time;
    return now->loops && now->length > 0 ? remainder(travel, now->length) : travel;
}

static rtk_overlay_clip moved_back(rtk_overlay_clip clip, const rtk_overlay_clip *earlier,
                                   double share) {
    double time = clip.time - travel_between(earlier, &clip) * (1 - share);
    if (clip.loops && time < clip.from)
        time += clip.length;
    else if (clip.loops && time > clip.from + clip.length)
        time -= clip.length;
    clip.time = time;
    clip.weight = (float)part_way(earlier->weight, clip.weight, share);
    return clip;
}

/* It has come from the nearest place in the same clip, unless that was half a cycle away. */
rtk_overlay_clip rtk_overlay_clip_shown(const rtk_world *world, const rtk_overlay *overlay,
                                        uint32_t index) {
    const rtk_overlay_clip *now = rtk_items(overlay, RTK_OVERLAY_CLIPS);
    rtk_overlay_clip shown = now[index];
    rtk_between between;
    if (!rtk_shown_between(world, overlay, &between) || between.share >= 1)
        return shown;
    rtk_part list = between.earlier[1 + RTK_OVERLAY_CLIPS];
    const rtk_overlay_clip *earlier = list.bytes;
    double nearest = shown.length / 2;
    for (size_t i = 0; i < list.size / sizeof *earlier; i++) {
        double distance = fabs(travel_between(&earlier[i], &now[index]));
        if (distance < nearest || (distance == nearest && i == index)) {
            nearest = distance;
            shown = moved_back(now[index], &earlier[i], between.share);
        }
    }
    return shown;
}
