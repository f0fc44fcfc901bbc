#include "animation/posing/between.h"

static double part_way(double earlier, double now, double share) {
    return earlier + (now - earlier) * share;
}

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

bool rtk_show_between_ticks(rtk_playback *playback, rtk_poser *poser) {
    rtk_world *world = playback->world;
    rtk_between between;
    if (!rtk_shown_between(world, playback->animator, &between) || between.share >= 1)
        return true;
    rtk_part earlier = between.earlier[1 + RTK_ANIMATOR_LAYERS];
    if (earlier.size != playback->layer_count * sizeof(rtk_layer))
        return true;
    if (!rtk_array_reserve(poser->weighing.allocator, &poser->between, playback->layer_count))
        return false;
    for (uint32_t i = 0; i < playback->layer_count; i++) {
        poser->between.items[i] = playback->layers[i];
        move_layer_back(&poser->between.items[i], (const rtk_layer *)earlier.bytes + i,
                        between.share);
    }
    playback->layers = poser->between.items;
    return true;
}
