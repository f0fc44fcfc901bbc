/* Layers that a script adds and weighs while the animator runs. */
#include "animation/animator/attach.h"
#include "animation/animator/system.h"

static rtk_status add_layer(rtk_playback *playback, rtk_layer_def def) {
    rtk_world *world = playback->world;
    char name[32];
    uint32_t existing;
    RTK_TRY(rtk_struct_check(&rtk_layer_fields, &def, &world->error));
    if (def.sync || def.timing || def.machine.state_count || def.machine.transition_count ||
        def.machine.default_state)
        return rtk_refuse(world, RTK_INVALID,
                          "states, transitions and sync belong in a controller; play motions on a "
                          "layer that is added");
    if (playback->layer_count == RTK_MAX_LAYERS)
        return rtk_refuse(world, RTK_LIMIT, "past the limit of %d layers", RTK_MAX_LAYERS);
    def.name = rtk_layer_name(def.name, playback->layer_count, name, sizeof name);
    if (rtk_playback_find_layer(playback, def.name, &existing) == RTK_OK)
        return rtk_refuse(world, RTK_INVALID, "name: there already is a layer '%s'", def.name);
    rtk_layer layer;
    RTK_TRY(rtk_layer_from_def(playback, &def, (int32_t)playback->layer_count, &layer));
    return rtk_append_item(playback->animator, RTK_ANIMATOR_LAYERS, &layer);
}

static rtk_status set_weight(rtk_playback *playback, const char *name, double weight) {
    uint32_t layer;
    RTK_TRY(rtk_playback_find_layer(playback, name, &layer));
    if (!(weight >= 0 && weight <= 1))
        return rtk_refuse(playback->world, RTK_INVALID, "weight: must be from 0 to 1, not %g",
                          weight);
    if (playback->layers[layer].weight != weight) {
        rtk_edit_layer(playback, layer)->weight = weight + 0.0;
        rtk_show_change(playback);
    }
    return RTK_OK;
}

rtk_status rtk_animator_add_layer(rtk_world *world, rtk_animator animator,
                                  const rtk_layer_def *def) {
    rtk_playback playback;
    RTK_TRY(rtk_playback_open(world, animator, &playback));
    return rtk_playback_close(&playback, add_layer(&playback, *def));
}

rtk_status rtk_animator_set_layer_weight(rtk_world *world, rtk_animator animator, const char *layer,
                                         double weight) {
    rtk_playback playback;
    RTK_TRY(rtk_playback_open(world, animator, &playback));
    return rtk_playback_close(&playback, set_weight(&playback, layer, weight));
}
