#include "sequence/original.h"

static const rtk_field original_fields[] = {
    RTK_TEXT(rtk_original, path, "", .flags = RTK_HIDDEN),
};

const rtk_kind rtk_original_kind = {
    .name = "original value",
    .size = sizeof(rtk_original),
    .fields = &(const rtk_struct){RTK_STRUCT("original value", rtk_original, original_fields)},
    .lists = {{"claims", sizeof(rtk_claim)}},
    .identity_size = sizeof(rtk_name),
};

const rtk_original *rtk_original_of(const rtk_world *world, rtk_id object, const char *path) {
    rtk_name name = rtk_name_of(path);
    RTK_EACH_OWNED (rtk_original, each, world, object, &rtk_original_kind) {
        if (each->path == name)
            return each;
    }
    return NULL;
}

const rtk_track_channel *rtk_claimant(rtk_world *world, const rtk_original *self, uint32_t index,
                                      rtk_pass *pass) {
    rtk_claim claim = ((const rtk_claim *)rtk_items(self, 0))[index];
    const rtk_sequencer_state *sequencer = rtk_lookup(world, claim.sequencer, &rtk_sequencer_kind);
    if (!sequencer || sequencer->status == RTK_SEQUENCER_STOPPED)
        return NULL;
    *pass = rtk_pass_of(world, sequencer);
    return &pass->sequence->channels.items[claim.channel];
}

static uint32_t place_of(const rtk_original *self, rtk_claim claim) {
    const rtk_claim *claims = rtk_items(self, 0);
    uint32_t place = 0;
    while (place < rtk_item_count(self, 0) &&
           (claims[place].sequencer != claim.sequencer ? claims[place].sequencer < claim.sequencer
                                                       : claims[place].channel < claim.channel))
        place++;
    return place;
}

bool rtk_original_has_claim(const rtk_original *self, rtk_claim claim) {
    const rtk_claim *claims = rtk_items(self, 0);
    uint32_t place = place_of(self, claim);
    return place < rtk_item_count(self, 0) && claims[place].sequencer == claim.sequencer &&
           claims[place].channel == claim.channel;
}

/* A rewind that spares the object can take a sequencer away without its letting go. */
static void drop_stale_claims(const rtk_world *world, const rtk_original *self, rtk_id except) {
    for (uint32_t i = rtk_item_count(self, 0); i-- > 0;) {
        rtk_id id = ((const rtk_claim *)rtk_items(self, 0))[i].sequencer;
        const rtk_sequencer_state *sequencer = rtk_lookup(world, id, &rtk_sequencer_kind);
        if (id != except && (!sequencer || sequencer->status == RTK_SEQUENCER_STOPPED))
            rtk_remove_item(self, 0, i);
    }
}

const rtk_original *rtk_original_claim(rtk_world *world, rtk_id object, const char *path,
                                       const rtk_outlet *outlet, rtk_claim claim) {
    const rtk_original *self = rtk_original_of(world, object, path);
    if (self && rtk_original_has_claim(self, claim))
        return self;
    if (self)
        drop_stale_claims(world, self, claim.sequencer);
    else
        self = rtk_create(world, &rtk_original_kind, NULL, object);
    if (!self)
        return NULL;
    rtk_original *saved = rtk_edit(self);
    bool is_saved = rtk_item_count(self, 0) ||
                    (rtk_intern(world, path, &saved->path) == RTK_OK &&
                     (!outlet || rtk_value_store(world, rtk_outlet_read(world, outlet),
                                                 &saved->value) == RTK_OK));
    if (is_saved && rtk_insert_item(self, 0, place_of(self, claim), &claim) == RTK_OK)
        return self;
    if (!rtk_item_count(self, 0))
        rtk_remove(self);
    return NULL;
}

void rtk_original_release(const rtk_original *self, rtk_claim claim) {
    rtk_remove_item(self, 0, place_of(self, claim));
    drop_stale_claims(rtk_record_of(self)->pool->world, self, claim.sequencer);
    if (!rtk_item_count(self, 0))
        rtk_remove(self);
}
