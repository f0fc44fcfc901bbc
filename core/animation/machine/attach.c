#include "animation/machine/attach.h"

#include "animation/machine/context.h"
#include "animation/machine/machine.h"
#include "animation/machine/matcher.h"
#include "animation/machine/parameters.h"
#include "animation/machine/windows.h"

/* ---- Motions ---- */

static rtk_status check_database(const rtk_animator_view *view, const rtk_controller *controller,
                                 const rtk_motion_database *database) {
    RTK_TRY(rtk_check_database(view, database));
    for (size_t i = 0; i < database->clips.count; i++)
        RTK_TRY(rtk_check_tracks(view, controller, database->clips.items[i].clip));
    return RTK_OK;
}

static rtk_status check_part(void *context, const rtk_motion *motion) {
    rtk_animator_view *view = context;
    if (rtk_as_database(motion))
        return check_database(view, view->controller, motion);
    return rtk_as_tree(motion) ? RTK_OK : rtk_check_tracks(view, view->controller, motion);
}

static rtk_status declare(rtk_animator_view *view, const char *name) {
    if (rtk_find_parameter(view, rtk_name_of(name)))
        return RTK_OK;
    return rtk_declare_parameter(view, name, RTK_PARAMETER_FLOAT);
}

static rtk_status declare_part(void *context, const rtk_motion *motion) {
    rtk_animator_view *view = context;
    const rtk_blend_tree *tree = rtk_as_tree(motion);
    for (uint32_t i = 0; tree && i < tree->parameter_count; i++)
        RTK_TRY(declare(view, tree->parameters[i]));
    const rtk_motion_database *database = rtk_as_database(motion);
    for (size_t i = 0; database && i < database->clips.count; i++)
        RTK_TRY(declare_part(view, database->clips.items[i].clip));
    if (!rtk_asset_is(motion, &rtk_clip_kind) || view->controller)
        return RTK_OK;
    const rtk_clip_keys *keys = ((const rtk_clip *)motion)->keys;
    for (uint32_t i = 0; i < keys->value_track_count; i++) {
        if (keys->value_tracks[i].channel == RTK_CHANNEL_PARAMETER)
            RTK_TRY(declare(view, keys->value_tracks[i].target));
    }
    return RTK_OK;
}

rtk_status rtk_attach_motion(rtk_animator_view *view, const rtk_motion *motion) {
    rtk_world *world = view->world;
    RTK_TRY(rtk_motion_visit(&world->allocator, motion, check_part, view, &world->error));
    return rtk_motion_visit(&world->allocator, motion, declare_part, view, &world->error);
}

/* ---- Controllers ---- */

/* The lists that a new controller calls for, made aside until nothing more can fail. */
typedef struct refit {
    const rtk_animator_view *old;
    const rtk_controller *controller;
    rtk_parameter *parameters;
    rtk_layer *layers;
    uint32_t parameter_count, layer_count;
    int16_t new_place[RTK_MAX_LAYERS]; /* Of each old layer whose heads carry on; otherwise -1. */
} refit;

static rtk_status refit_parameters(refit *self) {
    const rtk_animator_view *old = self->old;
    const rtk_controller *controller = self->controller;
    for (uint32_t i = 0; controller && i < controller->parameter_count; i++) {
        const rtk_parameter_def *def = &controller->parameters[i];
        rtk_parameter fresh = {.value = def->initial + 0.0, .type = (uint8_t)def->type};
        RTK_TRY(rtk_intern(old->world, def->name, &fresh.name));
        const rtk_parameter *known = rtk_find_parameter(old, fresh.name);
        self->parameters[self->parameter_count++] =
            known && known->type == fresh.type ? *known : fresh;
    }
    for (uint32_t i = old->controller ? old->controller->parameter_count : 0;
         i < old->parameter_count; i++) {
        if (!controller ||
            rtk_controller_parameter(controller, old->parameters[i].name) == RTK_NO_INDEX)
            self->parameters[self->parameter_count++] = old->parameters[i];
    }
    return RTK_OK;
}

rtk_status rtk_layer_from_def(const rtk_animator_view *view, const rtk_layer_def *def,
                              int32_t leader, rtk_layer *out) {
    *out = (rtk_layer){.weight = def->weight,
                       .current = RTK_NO_HEAD,
                       .next = RTK_NO_HEAD,
                       .transition = RTK_NO_INDEX,
                       .leader = (uint8_t)leader,
                       .in_model_space = def->space == RTK_LAYER_MODEL_SPACE,
                       .additive = def->mode == RTK_LAYER_ADDITIVE,
                       .has_ik = def->ik};
    RTK_TRY_AT(rtk_check_mask(view->world, rtk_animated_entity(view), def->mask),
               &view->world->error, "layer '%s': mask: ", def->name);
    RTK_TRY(rtk_intern(view->world, def->name, &out->name));
    return rtk_hold(view->world, def->mask, &out->mask);
}

/* False unless the new layer has a plain state of the same path. */
static bool translate_head(const refit *self, uint32_t layer, rtk_head *head) {
    const rtk_state *state = rtk_head_state(self->old, head);
    if (!state || !self->controller)
        return false;
    head->state =
        rtk_state_find(self->controller, self->controller->layers[layer].root, state->path);
    return head->state != RTK_NO_INDEX &&
           !rtk_state_is_machine(&self->controller->states[head->state]);
}

static void carry_heads(refit *self, uint32_t old_index, uint32_t index) {
    rtk_layer *layer = &self->layers[index], carried = self->old->layers[old_index];
    if (layer->leader != (int32_t)index || !translate_head(self, index, &carried.current) ||
        (rtk_layer_fades(&carried) && !translate_head(self, index, &carried.next)))
        return;
    layer->current = carried.current;
    layer->next = carried.next;
    layer->fade_elapsed = carried.fade_elapsed;
    layer->fade_duration = carried.fade_duration;
    layer->in_step = carried.in_step;
    self->new_place[old_index] = (int16_t)index;
}

static int32_t find_refitted(const refit *self, rtk_name name) {
    for (uint32_t i = 0; i < self->layer_count; i++) {
        if (self->layers[i].name == name)
            return (int32_t)i;
    }
    return RTK_NO_INDEX;
}

static rtk_status refit_layers(refit *self) {
    const rtk_animator_view *old = self->old;
    const rtk_controller *controller = self->controller;
    const rtk_layer_def bare = {.name = "base", .weight = 1};
    self->layer_count = controller ? controller->layer_count : 1;
    for (uint32_t i = 0; i < self->layer_count; i++)
        RTK_TRY(rtk_layer_from_def(old, controller ? &controller->layers[i].def : &bare,
                                   controller ? controller->layers[i].leader : 0,
                                   &self->layers[i]));
    for (uint32_t i = 0; i < old->layer_count; i++) {
        int32_t index = find_refitted(self, old->layers[i].name);
        self->new_place[i] = RTK_NO_INDEX;
        if (index != RTK_NO_INDEX) {
            carry_heads(self, i, (uint32_t)index);
        } else if (!old->controller || i >= old->controller->layer_count) {
            if (self->layer_count == RTK_MAX_LAYERS)
                return rtk_refuse(old->world, RTK_LIMIT, "past the limit of %d layers",
                                  RTK_MAX_LAYERS);
            self->new_place[i] = (int16_t)self->layer_count;
            self->layers[self->layer_count] = old->layers[i];
            self->layers[self->layer_count++].leader = (uint8_t)self->new_place[i];
        }
    }
    return RTK_OK;
}

static void leave_old_states(rtk_animator_view *view, const refit *self) {
    for (uint32_t i = 0; i < view->layer_count; i++) {
        rtk_close_windows(view, i);
        if (self->new_place[i] == RTK_NO_INDEX)
            rtk_switch_layer(view, i, &(rtk_switch){RTK_NO_HEAD, .keeps_source = true});
    }
    /* Their text and callbacks are the old controller's. */
    rtk_deliver_notices(view);
    rtk_resize_items(view->animator, RTK_ANIMATOR_QUEUE, 0);
    for (uint32_t i = rtk_item_count(view->animator, RTK_ANIMATOR_FROZEN); i > 0; i--) {
        rtk_still *still = (rtk_still *)rtk_edit_items(view->animator, RTK_ANIMATOR_FROZEN) + i - 1;
        still->layer = self->new_place[still->layer];
        if (still->layer == RTK_NO_INDEX)
            rtk_remove_item(view->animator, RTK_ANIMATOR_FROZEN, i - 1);
    }
}

static void replace_items(const void *object, unsigned list, const void *items, size_t count) {
    rtk_resize_items(object, list, count);
    if (count)
        memcpy(rtk_edit_items(object, list), items,
               count * rtk_kind_of(object)->lists[list].item_size);
}

static rtk_status install(rtk_animator_view *view, refit *self, rtk_asset_key key) {
    const rtk_animator_data *animator = view->animator;
    RTK_TRY(refit_parameters(self));
    RTK_TRY(refit_layers(self));
    RTK_TRY(rtk_reserve_items(animator, RTK_ANIMATOR_PARAMETERS, self->parameter_count));
    RTK_TRY(rtk_reserve_items(animator, RTK_ANIMATOR_LAYERS, self->layer_count));
    *view = rtk_animator_view_of(view->world, animator);

    leave_old_states(view, self);
    replace_items(animator, RTK_ANIMATOR_PARAMETERS, self->parameters, self->parameter_count);
    replace_items(animator, RTK_ANIMATOR_LAYERS, self->layers, self->layer_count);
    ((rtk_animator_data *)rtk_edit(animator))->def.controller_key = key;
    *view = rtk_animator_view_of(view->world, animator);
    for (uint32_t i = 0; self->controller && i < self->controller->layer_count; i++) {
        rtk_layer *layer = rtk_edit_layer(view, i);
        int32_t first = rtk_enter_state(view, self->controller->layers[i].root, false);
        if (layer->leader == (int32_t)i && rtk_head_is_empty(&layer->current))
            layer->current = rtk_head_at(first, 0, 0);
    }
    return RTK_OK;
}

rtk_status rtk_attach_controller(rtk_animator_view *view, const rtk_controller *controller) {
    rtk_world *world = view->world;
    const rtk_controller *old = view->controller;
    for (size_t i = 0; controller && i < controller->clips.count; i++)
        RTK_TRY(rtk_check_tracks(view, controller,
                                 rtk_controller_clip(controller, controller->clips.items[i])));
    for (size_t i = 0; controller && i < controller->databases.count; i++) {
        RTK_TRY(check_database(view, controller, controller->databases.items[i]));
        if (!rtk_require_matcher(view))
            return world->error.status;
    }
    rtk_asset_key key;
    RTK_TRY(rtk_hold(world, controller, &key));
    if (view->layer_count &&
        (old ? old->original : NULL) == (controller ? controller->original : NULL)) {
        ((rtk_animator_data *)rtk_edit(view->animator))->def.controller_key = key;
        view->controller = controller;
        return RTK_OK;
    }
    size_t parameters = view->parameter_count + (controller ? controller->parameter_count : 0);
    size_t layers = view->layer_count + (controller ? controller->layer_count : 1);
    refit self = {view, controller,
                  rtk_allocate(&world->allocator, parameters, sizeof(rtk_parameter)),
                  rtk_allocate(&world->allocator, layers, sizeof(rtk_layer))};
    rtk_status status = self.parameters && self.layers ? install(view, &self, key)
                                                       : rtk_out_of_memory(&world->error);
    rtk_free(&world->allocator, self.parameters);
    rtk_free(&world->allocator, self.layers);
    return status;
}
