/* How a public call on an animator begins and ends. */
#include "animation/machine/context.h"
#include "world/events.h"

rtk_animator_view rtk_animator_view_of(rtk_world *world, const rtk_animator_data *animator) {
    return rtk_animator_view_in(world, rtk_system_context(world, &rtk_animation_system), animator);
}

rtk_status rtk_animator_open(rtk_world *world, rtk_animator animator, rtk_animator_view *out) {
    const rtk_animator_data *self = rtk_require(world, animator.id, &rtk_animator_kind);
    if (!self)
        return world->error.status == RTK_DEAD ? RTK_DEAD : RTK_INVALID;
    *out = rtk_animator_view_of(world, self);
    return RTK_OK;
}

rtk_status rtk_animator_close(rtk_animator_view *view, rtk_status status) {
    rtk_world *world = view->world;
    if (view->system->notices.count)
        rtk_deliver_notices(view);
    RTK_TRY_AT(status == RTK_OK ? rtk_animator_view_status(view) : status, &world->error,
               "%s: ", rtk_label_of(view->animator).text);
    return world->events.count || world->deferred.status != RTK_OK ? rtk_settle(world) : RTK_OK;
}

rtk_status rtk_find_layer(const rtk_animator_view *view, const char *name, uint32_t *out) {
    rtk_name key = name ? rtk_name_of(name) : view->layers[0].name;
    for (*out = 0; *out < view->layer_count; ++*out) {
        if (view->layers[*out].name == key)
            return RTK_OK;
    }
    rtk_suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; i < view->layer_count; i++)
        rtk_suggest(&suggestion, rtk_text(view->world, view->layers[i].name));
    return rtk_fail_unknown(&view->world->error, "layer", &suggestion);
}

const char *rtk_head_name(const rtk_animator_view *view, const rtk_head *head) {
    const rtk_state *state = rtk_head_state(view, head);
    const rtk_asset *motion = rtk_held(view->world, head->motion);
    return state ? state->path : motion && *motion->name ? motion->name : NULL;
}
