/* Layers that a script adds and weighs while the animator runs. */
#include "animation/animator/animator.h"
#include "animation/machine/attach.h"
#include "animation/machine/context.h"
#include "animation/posing/flips.h"

static rtk_status add_layer(rtk_animator_view *view, rtk_layer_def def) {
    rtk_world *world = view->world;
    char name[32];
    uint32_t existing;
    RTK_TRY(rtk_struct_check(&rtk_layer_fields, &def, &world->error));
    if (def.sync || def.timing || def.machine.state_count || def.machine.transition_count ||
        def.machine.default_state)
        return rtk_refuse(world, RTK_INVALID,
                          "states, transitions and sync belong in a controller; play motions on a "
                          "layer that is added");
    if (view->layer_count == RTK_MAX_LAYERS)
        return rtk_refuse(world, RTK_LIMIT, "past the limit of %d layers", RTK_MAX_LAYERS);
    def.name = rtk_layer_name(def.name, view->layer_count, name, sizeof name);
    if (rtk_find_layer(view, def.name, &existing) == RTK_OK)
        return rtk_refuse(world, RTK_INVALID, "name: there already is a layer '%s'", def.name);
    rtk_layer layer;
    RTK_TRY(rtk_layer_from_def(view, &def, (int32_t)view->layer_count, &layer));
    return rtk_append_item(view->animator, RTK_ANIMATOR_LAYERS, &layer);
}

static rtk_status set_weight(rtk_animator_view *view, const char *name, double weight) {
    uint32_t layer;
    RTK_TRY(rtk_find_layer(view, name, &layer));
    if (!(weight >= 0 && weight <= 1))
        return rtk_refuse(view->world, RTK_INVALID, "weight: must be from 0 to 1, not %g", weight);
    double old = view->layers[layer].weight;
    if (old != weight) {
        rtk_edit_layer(view, layer)->weight = weight + 0.0;
        rtk_watch_layer_weight(view, layer, old);
        rtk_show_change(view, false);
    }
    return RTK_OK;
}

rtk_status rtk_animator_add_layer(rtk_world *world, rtk_animator animator,
                                  const rtk_layer_def *def) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, add_layer(&view, *def));
}

rtk_status rtk_animator_set_layer_weight(rtk_world *world, rtk_animator animator, const char *layer,
                                         double weight) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, set_weight(&view, layer, weight));
}
