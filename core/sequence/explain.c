/* What a sequencer is doing at present, for a person to read. */
#include "sequence/cast.h"
#include "sequence/player.h"

static rtk_explanation explain(const rtk_pass *pass, uint32_t index, rtk_id bound) {
    const rtk_sequence *sequence = pass->sequence;
    const rtk_placement *placement = &sequence->placements.items[index];
    const rtk_track_channel *channel = rtk_channel_at(pass, index);
    const rtk_sequence_target *target = &sequence->targets.items[channel->target];
    const rtk_object *object = bound ? rtk_lookup_any(pass->world, bound) : NULL;
    rtk_flicks stop = placement->stop > sequence->duration ? sequence->duration : placement->stop;
    rtk_explanation out = {
        .track = placement->section->track,
        .sequence = sequence->scopes.items[placement->scope].sequence->asset.name,
        .section = placement->section->name,
        .target = target->name ? target->name : target->kind,
        .property = channel->path,
        .start = rtk_flicks_to_seconds(placement->start),
        .stop = rtk_flicks_to_seconds(stop),
        .weight = rtk_placement_weight(sequence, placement, pass->sequencer->now),
        .object = object ? bound : 0,
    };
    if (object && channel->player->explain)
        channel->player->explain(pass, placement, object, &out);
    return out;
}

rtk_status rtk_sequencer_explain(rtk_world *world, rtk_sequencer sequencer, rtk_explanation *out,
                                 size_t capacity, size_t *count) {
    const rtk_sequencer_state *self = rtk_require(world, sequencer.id, &rtk_sequencer_kind);
    if (!self)
        return world->error.status;
    rtk_pass pass = rtk_pass_of(world, self);
    rtk_placements active = {0};
    if (self->status != RTK_SEQUENCER_STOPPED)
        RTK_TRY(rtk_active_placements(&pass, &active));
    *count = 0;
    for (size_t i = 0; i < active.count; i++) {
        rtk_roles roles = rtk_roles_of(&pass, rtk_channel_at(&pass, active.items[i])->target);
        for (size_t j = 0; j == 0 || j < roles.count; j++, ++*count) {
            if (*count < capacity)
                out[*count] =
                    explain(&pass, active.items[i], roles.count ? roles.items[j].object : 0);
        }
    }
    return RTK_OK;
}
