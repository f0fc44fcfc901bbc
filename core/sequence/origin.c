/* A sequencer's origin, and keeping its tracks on one that moves. */
#include "sequence/values.h"
#include "world/entity.h"

#include <string.h>

/* Each round lets one more sequencer stand on what another has placed. */
enum { MOST_ROUNDS = 16 };

rtk_origin_place rtk_find_origin(const rtk_world *world, const rtk_sequencer_state *self,
                                 bool as_drawn) {
    rtk_id id = self->def.origin.id;
    const rtk_entity_state *entity = id ? rtk_lookup(world, id, &rtk_entity_kind) : NULL;
    if (!entity)
        return (rtk_origin_place){RTK_ZERO, RTK_IDENTITY};
    rtk_transform place =
        as_drawn ? rtk_entity_shown(world, entity) : rtk_entity_placed(world, entity);
    rtk_origin_place found = {place.position, place.rotation};
    for (; entity; entity = rtk_entity_parent(world, entity))
        found.jumps += entity->cuts;
    return found;
}

bool rtk_note_origin(rtk_pass *pass) {
    const rtk_sequencer_state *self = pass->sequencer;
    rtk_origin_place now = rtk_find_origin(pass->world, self, false);
    bool has_moved = !rtk_origin_equal(&now, &self->placed_origin);
    pass->origin_jumped = now.jumps != self->placed_origin.jumps;
    rtk_write(self, &self->placed_origin, &now, sizeof now);
    rtk_write(self, &self->shown_origin, &now, sizeof now);
    return has_moved;
}

/* A child's place is relative to its parent, which the origin has already moved. */
bool rtk_origin_for(const rtk_pass *pass, const void *object, rtk_transform *out) {
    const rtk_sequencer_def *def = &pass->sequencer->def;
    const rtk_origin_place *place = pass->origin ? pass->origin : &pass->sequencer->placed_origin;
    *out = (rtk_transform){def->origin_position, def->origin_rotation, RTK_ONE};
    if (def->origin.id && def->origin.id != ((const rtk_object *)object)->id)
        *out = rtk_transform_mul(&(rtk_transform){place->position, place->rotation, RTK_ONE}, out);
    if (rtk_vec3_equal(out->position, RTK_ZERO) && rtk_quat_equal(out->rotation, RTK_IDENTITY))
        return false;
    return rtk_kind_of(object) != &rtk_entity_kind || !rtk_entity_parent(pass->world, object);
}

/* ---- Following ---- */

static bool is_placed_by_origin(const rtk_track_channel *channel) {
    return channel->player == &rtk_value_player &&
           (strcmp(channel->path, "position") == 0 || strcmp(channel->path, "rotation") == 0);
}

static rtk_status place_again(const rtk_pass *pass) {
    rtk_placements rest;
    RTK_TRY(rtk_active_placements(pass, &rest));
    while (rest.count) {
        const rtk_track_channel *channel = rtk_channel_at(pass, rest.items[0]);
        rtk_placements own = rtk_next_channel_placements(pass, &rest);
        if (is_placed_by_origin(channel))
            channel->player->play(pass, channel, own);
    }
    rtk_apply_values(pass);
    return RTK_OK;
}

bool rtk_follow_origin(rtk_world *world, const rtk_sequencer_state *self) {
    if (!self->def.origin.id || self->status == RTK_SEQUENCER_STOPPED)
        return false;
    rtk_pass pass = rtk_pass_of(world, self);
    if (!rtk_note_origin(&pass))
        return false;
    pass.context->is_evaluating = true;
    rtk_defer(world, place_again(&pass));
    pass.context->is_evaluating = false;
    return true;
}

void rtk_follow_origins(rtk_world *world, const rtk_step *step) {
    (void)step;
    bool any_moved = true;
    for (int round = 0; round < MOST_ROUNDS && any_moved; round++) {
        any_moved = false;
        RTK_EACH_RUNNING (rtk_sequencer_state, self, world, &rtk_sequencer_kind)
            any_moved |= rtk_follow_origin(world, self);
    }
}
