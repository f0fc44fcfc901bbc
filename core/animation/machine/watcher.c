#include "animation/machine/watcher.h"

#include "animation/machine/context.h"
#include "animation/machine/windows.h"

rtk_status rtk_watch_animators(rtk_world *world, const rtk_animator_watcher *watcher) {
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    if (!system)
        return world->error.status;
    system->watcher = watcher ? *watcher : (rtk_animator_watcher){0};
    return RTK_OK;
}

rtk_status rtk_tell_watcher(const rtk_animator_view *view, uint32_t index,
                            const rtk_switch *change) {
    rtk_world *world = view->world;
    const rtk_layer *layer = &view->layers[index];
    const rtk_head *left = change->keeps_source ? &layer->current : rtk_layer_latest(layer);
    rtk_condition_inputs inputs = rtk_condition_inputs_of(view);
    rtk_parameter_value *values =
        rtk_allocate(&world->allocator, view->parameter_count + 1, sizeof *values);
    const char **windows =
        (const char **)rtk_allocate(&world->allocator, inputs.window_count + 1, sizeof *windows);
    bool has_room = values && windows;
    if (has_room) {
        for (uint32_t i = 0; i < view->parameter_count; i++) {
            /* The transition has used up its triggers already. */
            const rtk_parameter *each = &view->parameters[i];
            values[i] = (rtk_parameter_value){rtk_text(world, each->name), each->type,
                                              each->spent ? 1 : each->value};
        }
        for (uint32_t i = 0; i < inputs.window_count; i++)
            windows[i] = rtk_text(world, inputs.windows[i].name);
        rtk_state_change told = {.animator = {view->animator->object.id},
                                 .layer = rtk_text(world, layer->name),
                                 .from = rtk_head_name(view, left),
                                 .to = rtk_head_name(view, &change->head),
                                 .transition = change->transition,
                                 .cycles = rtk_head_phase(left),
                                 .seconds = change->fade,
                                 .interrupts =
                                     rtk_layer_fades(layer) || layer->transition != RTK_NO_INDEX,
                                 .parameters = values,
                                 .open_windows = windows,
                                 .parameter_count = view->parameter_count,
                                 .open_window_count = inputs.window_count};
        view->system->watcher.state_changes(view->system->watcher.context, &told);
    }
    rtk_free(&world->allocator, values);
    rtk_free(&world->allocator, (void *)windows);
    return has_room ? RTK_OK : rtk_out_of_memory(&world->error);
}
