/* What a partial rewind leaves behind when it takes back only one side of a claim. */
#include "animation/posing/overlay.h"
#include "sequence/spawnable.h"
#include "sequence/values.h"

static bool is_stale(rtk_world *world, rtk_claim claim) {
    if (rtk_kind_of_id(world, claim.holder) != &rtk_sequencer_kind)
        return false;
    rtk_pass pass;
    const rtk_track_channel *channel = rtk_claiming_channel(world, claim, &pass);
    return !channel ||
           !(rtk_claim_is_current(&pass, channel, claim) || rtk_channel_holds(&pass, channel));
}

static rtk_status put_back(rtk_world *world, const rtk_original *original, rtk_claim claim) {
    const rtk_sequencer_state *sequencer = rtk_lookup(world, claim.holder, &rtk_sequencer_kind);
    if (sequencer && sequencer->finished) {
        rtk_pass pass = rtk_pass_of(world, sequencer);
        return rtk_write_as_finished(&pass, &pass.sequence->channels.items[claim.channel],
                                     original);
    }
    rtk_outlet outlet;
    if (rtk_outlet_find(world, original->object.owner, rtk_text(world, original->path), &outlet) !=
        RTK_OK)
        return RTK_OK;
    rtk_value left = rtk_sequencer_claimant.value(world, original);
    return rtk_outlet_write(
        world, &outlet, left.type != RTK_TYPE_NIL ? left : rtk_value_load(world, &original->value));
}

/* A release may take other stale claims with it, so the search starts again after each. */
static void release_stale(rtk_world *world, const rtk_original *original) {
    for (uint32_t i = 0; rtk_is_alive(original) && i < rtk_claim_count(original);) {
        rtk_claim claim = rtk_claim_at(original, i++);
        if (!is_stale(world, claim))
            continue;
        rtk_original_release(original, claim);
        if (original->path != rtk_name_of(RTK_OVERLAY_PATH))
            rtk_defer(world, put_back(world, original, claim));
        i = 0;
    }
}

/* The object may have gone back into a section that its sequencer has left, or the other way. */
static void renew_kept(rtk_world *world, const rtk_original *original) {
    for (uint32_t i = 0; rtk_is_alive(original) && i < rtk_claim_count(original); i++) {
        rtk_pass pass;
        rtk_claim claim = rtk_claim_at(original, i);
        const rtk_track_channel *channel = rtk_claiming_channel(world, claim, &pass);
        if (channel && !rtk_claim_is_current(&pass, channel, claim))
            rtk_defer(world, rtk_write_kept_anew(&pass, channel, original));
    }
}

void rtk_release_stale_claims(rtk_world *world, rtk_sequence_context *context) {
    if (!context->has_restored)
        return;
    /* What a rewind still holds has to wait until it lets go. */
    context->has_restored = world->driver != NULL;
    RTK_EACH_RUNNING (rtk_original, original, world, &rtk_original_kind) {
        if (original->path == rtk_name_of(RTK_SPAWNED_PATH)) {
            rtk_remove_stranded_spawnable(world, original);
        } else {
            release_stale(world, original);
            renew_kept(world, original);
        }
    }
    RTK_EACH_RUNNING (rtk_sequencer_state, sequencer, world, &rtk_sequencer_kind) {
        rtk_pass pass = rtk_pass_of(world, sequencer);
        rtk_replace_spawnables(&pass);
    }
    RTK_EACH_RUNNING (rtk_object, overlay, world, &rtk_overlay_kind) {
        const rtk_entity_state *entity = rtk_lookup(world, overlay->owner, &rtk_entity_kind);
        if (entity && !rtk_original_of(world, overlay->owner, rtk_name_of(RTK_OVERLAY_PATH)))
            rtk_defer(world, rtk_overlay_set(world, entity, NULL, 0, 0));
    }
}
