/* Fitting loaded objects to assets that have been edited since the save. State names the parts of
 * a controller or a sequence by number, and the saved outline says what each number meant. Only
 * rows have been checked so far, so no number is trusted. */
#include "animation/animator/match.h"
#include "animation/machine/queue.h"
#include "animation/posing/previous.h"
#include "animation/posing/springs.h"
#include "save/loading.h"
#include "sequence/cast.h"
#include "sequence/claim.h"
#include "sequence/shot.h"

#include <stdlib.h>

typedef struct refit {
    rtk_loading *loading;
    const rtk_object *object;
    rtk_outline then;
    const int32_t *places;     /* These are as from rtk_pair_outlines. */
    uint32_t first, first_now; /* The run of names that is being translated starts here... */
    uint32_t count;            /* ...and the save has this many. */
} refit;

/* It is RTK_NO_INDEX for a part that has gone. */
static int32_t place_now(const refit *self, uint64_t number) {
    int32_t place = number < self->count ? self->places[self->first + number] : RTK_NO_INDEX;
    return place < (int32_t)self->first_now ? RTK_NO_INDEX : place - (int32_t)self->first_now;
}

static rtk_status refuse_missing(const refit *self, uint64_t number) {
    if (number >= self->count)
        return rtk_refuse(self->loading->world, RTK_MALFORMED,
                          "the save's %s names a part that its asset never had",
                          rtk_label_of(self->object).text);
    return rtk_refuse(self->loading->world, RTK_NOT_FOUND,
                      "the save's %s is using %.200s, which is no longer there",
                      rtk_label_of(self->object).text, self->then.names[self->first + number]);
}

/* ---- Animators ---- */

static rtk_status refit_head(const refit *self, rtk_head *head) {
    if (head->state == RTK_NO_INDEX)
        return RTK_OK;
    int32_t state = place_now(self, (uint32_t)head->state);
    if (state == RTK_NO_INDEX)
        return refuse_missing(self, (uint32_t)head->state);
    head->state = state;
    return RTK_OK;
}

static rtk_status refit_layers(const refit *self, const rtk_controller *controller) {
    rtk_layer *layers = rtk_edit_items(self->object, RTK_ANIMATOR_LAYERS);
    uint32_t count = rtk_item_count(self->object, RTK_ANIMATOR_LAYERS);
    for (uint32_t i = 0; i < controller->layer_count; i++) {
        const char *name = controller->layers[i].def.name;
        if (i >= count || layers[i].name != rtk_name_of(name))
            return rtk_refuse(self->loading->world, RTK_NOT_FOUND,
                              "the save's %s has no layer '%.100s' in that place",
                              rtk_label_of(self->object).text, name);
    }
    for (rtk_layer *layer = layers; layer < layers + count; layer++) {
        RTK_TRY(refit_head(self, &layer->current));
        RTK_TRY(refit_head(self, &layer->next));
        /* Transitions have no names. A fade that loses its own goes on as a script's would. */
        if ((uint32_t)layer->transition >= controller->transition_count ||
            controller->transitions[layer->transition].target != rtk_layer_latest(layer)->state)
            layer->transition = RTK_NO_INDEX;
    }
    return RTK_OK;
}

/* The controller's parameters come first, in its order. */
static rtk_status refit_parameters(const refit *self, const rtk_controller *controller) {
    rtk_loading *loading = self->loading;
    for (uint32_t i = 0; i < controller->parameter_count; i++) {
        const rtk_parameter_def *def = &controller->parameters[i];
        rtk_parameter wanted = {.value = def->initial + 0.0, .type = (uint8_t)def->type};
        RTK_TRY(rtk_loading_intern(loading, def->name, &wanted.name));
        const rtk_parameter *saved = rtk_items(self->object, RTK_ANIMATOR_PARAMETERS);
        for (uint32_t at = i; at < rtk_item_count(self->object, RTK_ANIMATOR_PARAMETERS); at++) {
            if (saved[at].name == wanted.name) {
                wanted = saved[at].type == wanted.type ? saved[at] : wanted;
                rtk_remove_item(self->object, RTK_ANIMATOR_PARAMETERS, at);
                break;
            }
        }
        if (rtk_insert_item(self->object, RTK_ANIMATOR_PARAMETERS, i, &wanted) != RTK_OK)
            return rtk_out_of_memory(&loading->world->error);
    }
    return RTK_OK;
}

static rtk_status refit_animator(refit *self, const rtk_controller *controller) {
    const rtk_object *animator = self->object;
    RTK_TRY(refit_layers(self, controller));
    rtk_queued *queue = rtk_edit_items(animator, RTK_ANIMATOR_QUEUE);
    for (uint32_t i = 0; i < rtk_item_count(animator, RTK_ANIMATOR_QUEUE); i++)
        RTK_TRY(refit_head(self, &queue[i].head));
    rtk_match *match = rtk_edit_items(animator, RTK_ANIMATOR_MATCH);
    if (rtk_item_count(animator, RTK_ANIMATOR_MATCH))
        match->state = place_now(self, (uint32_t)match->state);
    /* It only smooths what is drawn until the next tick, which makes it anew. */
    const void *previous = rtk_previous_pose_of(self->loading->scratch, animator->owner);
    if (previous)
        rtk_resize_items(previous, RTK_PREVIOUS_LAYERS, 0);
    return refit_parameters(self, controller);
}

/* ---- Sequencers ---- */

/* An insertion sort, because the objects of one target keep their order. */
static void sort_roles(rtk_role *roles, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        rtk_role moved = roles[i];
        uint32_t at = i;
        for (; at > 0 && roles[at - 1].target > moved.target; at--)
            roles[at] = roles[at - 1];
        roles[at] = moved;
    }
}

/* A binding that nothing asks for any more is dropped. A spawnable would be left behind. */
static rtk_status refit_roles(const refit *self, const void *holder, unsigned list) {
    rtk_role *roles = rtk_edit_items(holder, list);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rtk_item_count(holder, list); i++) {
        int32_t target = place_now(self, roles[i].target);
        if (target == RTK_NO_INDEX && holder == self->object)
            return refuse_missing(self, roles[i].target);
        if (target != RTK_NO_INDEX)
            roles[kept++] = (rtk_role){(uint32_t)target, roles[i].lost, roles[i].object};
    }
    sort_roles(roles, kept);
    return rtk_resize_items(holder, list, kept);
}

static int compare_claims(const void *first, const void *second) {
    const rtk_claim *a = first, *b = second;
    if (a->holder != b->holder)
        return a->holder < b->holder ? -1 : 1;
    return (a->channel > b->channel) - (a->channel < b->channel);
}

static rtk_status refit_claims(const refit *self, const rtk_original *original) {
    rtk_claim *claims = rtk_edit_items(original, 0);
    for (uint32_t i = 0; i < rtk_claim_count(original); i++) {
        if (claims[i].holder != self->object->id)
            continue;
        int32_t channel = place_now(self, claims[i].channel);
        if (channel == RTK_NO_INDEX)
            return refuse_missing(self, claims[i].channel);
        claims[i].channel = (uint64_t)channel;
    }
    if (rtk_claim_count(original) > 1)
        qsort(claims, rtk_claim_count(original), sizeof *claims, compare_claims);
    return RTK_OK;
}

static rtk_status refit_shots(const refit *channels) {
    RTK_EACH (rtk_track_shot, shot, channels->loading->scratch, &rtk_track_shot_kind) {
        uint32_t *channel = rtk_edit_shot_channel(shot, channels->object->id);
        if (channel && place_now(channels, *channel) == RTK_NO_INDEX)
            return refuse_missing(channels, *channel);
        if (channel)
            *channel = (uint32_t)place_now(channels, *channel);
    }
    return RTK_OK;
}

static rtk_status refit_sequencer(refit *targets, const rtk_sequence *sequence) {
    rtk_world *scratch = targets->loading->scratch;
    rtk_sequencer_state *sequencer = rtk_edit(targets->object);
    refit channels = *targets;
    targets->count = channels.first = rtk_outline_target_count(targets->then);
    channels.count -= channels.first;
    channels.first_now = (uint32_t)sequence->targets.count;

    sequencer->now = sequencer->now < sequence->duration ? sequencer->now : sequence->duration;
    if (sequencer->playhead > sequence->duration)
        sequencer->playhead = sequence->duration;
    RTK_TRY(refit_roles(targets, sequencer, RTK_SEQUENCER_SPAWNED));
    RTK_EACH_OWNED (rtk_object, cast, scratch, sequencer->object.id, &rtk_cast_kind)
        RTK_TRY(refit_roles(targets, cast, RTK_CAST_ROLES));
    RTK_EACH (rtk_original, original, scratch, &rtk_original_kind) {
        bool is_spawned = original->path == rtk_name_of(RTK_SPAWNED_PATH);
        RTK_TRY(refit_claims(is_spawned ? targets : &channels, original));
    }
    return refit_shots(&channels);
}

/* ---- Finding what was edited ---- */

static rtk_status refit_object(rtk_loading *loading, const rtk_object *object, uint32_t number) {
    const rtk_asset *asset = loading->index.assets.items[number - 1].asset;
    rtk_arena *arena = &loading->saved.arena;
    rtk_saved_outline *saved = &loading->saved.outlines[number - 1];
    rtk_outline now;
    if (!saved->places && rtk_outline_of(arena, asset, &now))
        saved->places = rtk_pair_outlines(arena, saved->outline, now);
    if (!saved->places)
        return rtk_out_of_memory(&loading->world->error);
    refit self = {loading, object, saved->outline, saved->places, .count = saved->outline.count};
    return asset->kind == &rtk_controller_kind
               ? refit_animator(&self, (const rtk_controller *)asset)
               : refit_sequencer(&self, (const rtk_sequence *)asset);
}

/* The number of the saved asset whose key lies there, if it has been edited; or else 0. */
static uint32_t edited_at(const rtk_loading *self, const rtk_asset_key *place) {
    const rtk_map_entry *entry = rtk_map_find(&self->edited_places, (uintptr_t)place);
    return entry ? (uint32_t)entry->number : 0;
}

rtk_status rtk_refit_loaded(rtk_loading *self) {
    RTK_EACH (rtk_animator_data, animator, self->scratch, &rtk_animator_kind) {
        uint32_t number = edited_at(self, &animator->def.controller_key);
        if (number)
            RTK_TRY(refit_object(self, &animator->object, number));
    }
    RTK_EACH (rtk_sequencer_state, sequencer, self->scratch, &rtk_sequencer_kind) {
        uint32_t number = edited_at(self, &sequencer->def.sequence_key);
        if (number)
            RTK_TRY(refit_object(self, &sequencer->object, number));
    }
    /* The springs of an edited model start again from rest. */
    RTK_EACH (rtk_springs, springs, self->scratch, &rtk_springs_kind) {
        if (edited_at(self, &springs->model))
            ((rtk_springs *)rtk_edit(springs))->model = 0;
    }
    return RTK_OK;
}
