/* The state camera: shows the child that goes with an animator's state. */
#include "camera/manager/manager.h"
#include "world/events.h"

#include <retake/machines.h>

RTK_STATE_BEGIN
typedef struct state_camera {
    rtk_manager manager;
    rtk_id animator;
    RTK_HELD(char, layer);
    rtk_patience patience;
} state_camera;
RTK_STATE_END

static const rtk_field fields[] = {
    RTK_MANAGER_FIELDS,
    RTK_OBJECT(state_camera, animator, "animator", "Whose state it goes by."),
    RTK_TEXT(state_camera, layer, "Of that animator; with nil, the first."),
    RTK_PATIENCE_FIELDS(state_camera),
};

/* In a transition it is the state ahead, so that camera and animation blend together. */
static const char *present_state(rtk_world *world, const state_camera *self) {
    if (!rtk_alive(world, self->animator))
        return NULL;
    rtk_layer_info layer;
    rtk_status status = rtk_animator_state(world, (rtk_animator){self->animator},
                                           rtk_text(world, self->layer_key), &layer);
    if (status == RTK_OK)
        return layer.in_transition ? layer.next.name : layer.current.name;
    rtk_error_prepend(&world->error, "%s: layer: ", rtk_label_of(self).text);
    rtk_defer(world, status);
    return NULL;
}

/* Higher for more of the path: 0 for an entry that is for any state, and -1 for another's. */
static int closeness(const char *entry, const char *state) {
    if (!entry || strcmp(entry, "*") == 0)
        return 0;
    size_t length = strlen(entry);
    bool matches =
        state && strncmp(entry, state, length) == 0 && (!state[length] || state[length] == '/');
    return matches ? (int)length : -1;
}

/* With no entry for the state, it stays as it is, or starts with its first child. */
static const rtk_child *entry_for(rtk_world *world, const state_camera *self, const char *state) {
    uint32_t count;
    const rtk_child *children = rtk_children_of(self, &count), *best = NULL;
    const rtk_vcam_object *best_vcam = NULL;
    int best_closeness = -2;
    for (uint32_t i = 0; i < count; i++) {
        const rtk_vcam_object *vcam = rtk_usable_child(world, self, &children[i]);
        if (!vcam)
            continue;
        int close = closeness(rtk_text(world, children[i].state_key), state);
        bool wins_tie = close < 0 ? vcam->object.id == rtk_chain_destination(self)
                                  : best_vcam && vcam->def.priority > best_vcam->def.priority;
        if (close > best_closeness || (close == best_closeness && wins_tie)) {
            best = &children[i];
            best_vcam = vcam;
            best_closeness = close;
        }
    }
    return best;
}

/* A script may play motions that the controller lacks, so only a near miss counts as a mistake. */
static void warn_if_misspelt(rtk_world *world, const state_camera *self,
                             const rtk_controller *controller, const char *entry) {
    rtk_suggestion suggestion = {.wrong = entry};
    rtk_state_outline state;
    for (uint32_t i = 0; rtk_controller_state(controller, i, &state); i++) {
        if (closeness(entry, state.path) >= 0)
            return;
        rtk_suggest(&suggestion, state.path);
    }
    if (!suggestion.best)
        return;
    rtk_error unknown = {0};
    rtk_error_set_unknown(&unknown, "state", &suggestion);
    rtk_warn(world, "%s: states: %s", rtk_label_of(self).text, unknown.message);
}

static void check_states_once(rtk_world *world, const state_camera *self) {
    rtk_value controller;
    if (rtk_cache_of(&self->manager.vcam)->has_checked_states || !rtk_alive(world, self->animator))
        return;
    rtk_cache_of(&self->manager.vcam)->has_checked_states = true;
    if (rtk_get(world, self->animator, "controller", &controller) != RTK_OK ||
        controller.type != RTK_TYPE_ASSET)
        return;
    uint32_t count;
    const rtk_child *children = rtk_children_of(self, &count);
    for (uint32_t i = 0; i < count; i++)
        warn_if_misspelt(world, self, controller.asset, rtk_text(world, children[i].state_key));
}

static void manage(rtk_camera_pass *pass, const rtk_vcam_object *vcam, const rtk_camera_step *step,
                   rtk_camera *camera) {
    const state_camera *self = (const state_camera *)vcam;
    check_states_once(pass->world, self);
    const rtk_child *wanted = entry_for(pass->world, self, present_state(pass->world, self));
    const rtk_child *shown = rtk_be_patient(&self->manager, &self->patience, wanted, step);
    rtk_show_child(pass, &self->manager, shown, step, camera);
}

const rtk_vcam_kind rtk_state_camera_kind = {
    {.name = "state_camera",
     .help = "A vcam that shows the child that goes with an animator's state.",
     .size = sizeof(state_camera),
     .fields = &(const rtk_struct){RTK_STRUCT("state_camera", state_camera, fields)},
     .lists = RTK_MANAGER_LISTS,
     RTK_VCAM_KIND},
    manage,
};
