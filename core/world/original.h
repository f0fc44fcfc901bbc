/* What a property was before anything animated it. The original belongs to the animated object.
 * The first animator or sequencer to claim the property saves it, and it goes when the last lets
 * go. They share it, so that neither takes a value that the other wrote for the original. */
#ifndef RTK_WORLD_ORIGINAL_H
#define RTK_WORLD_ORIGINAL_H

#include "world/store.h"

RTK_STATE_BEGIN
typedef struct rtk_original {
    rtk_object object;
    rtk_name path;
    rtk_stored value;
} rtk_original;

/* An original keeps a list of these, with the oldest holder first. */
typedef struct rtk_claim {
    rtk_id holder;
    uint64_t channel; /* It tells one holder's claims apart. */
    int64_t progress; /* The holder's own note of what it last wrote. It rewinds with the object. */
} rtk_claim;
RTK_STATE_END

/* A kind whose objects hold claims points to one of these. */
typedef struct rtk_claimant {
    /* A rewind that spares the animated object can end a holder's work without its letting go. */
    bool (*still_holds)(const void *holder, const rtk_original *original);
    /* This is optional, and gives what all the holders of the kind make of the property now. It is
     * nil if they make nothing of it. */
    rtk_value (*value)(rtk_world *world, const rtk_original *original);
    /* This is optional, and says that the claimed object is being destroyed. */
    void (*loses)(const void *holder, const rtk_original *original);
    /* This is optional, and says whether a claim from a save is one that the holder can make. */
    bool (*could_claim)(const rtk_world *world, const void *holder, const rtk_original *original,
                        rtk_claim claim);
} rtk_claimant;

extern const rtk_kind rtk_original_kind;

static inline uint32_t rtk_claim_count(const rtk_original *self) {
    return rtk_item_count(self, 0);
}

static inline rtk_claim rtk_claim_at(const rtk_original *self, uint32_t index) {
    return ((const rtk_claim *)rtk_items(self, 0))[index];
}

/* It is NULL if nothing holds that property. */
const rtk_original *rtk_original_of(const rtk_world *world, rtk_id object, rtk_name path);
/* It is NULL unless that claim is on the property. */
const rtk_original *rtk_original_claimed(const rtk_world *world, rtk_id object, rtk_name path,
                                         rtk_claim claim);

/* Adds a claim that is not there yet. The first one saves `present`, the property's value now.
 * It returns NULL, with the world's error set, when memory runs out. */
const rtk_original *rtk_original_claim(rtk_world *world, rtk_id object, const char *path,
                                       rtk_value present, rtk_claim claim);
/* Stores the `progress` of a claim that is there. */
void rtk_original_note(const rtk_original *self, rtk_claim claim);
/* The holder puts the value back itself. After the last claim the original is dead, but it can
 * still be read. */
void rtk_original_release(const rtk_original *self, rtk_claim claim);

/* The last holder has left this value. Whatever still animates a part of the property, or the whole
 * that it is part of, will put that back. */
void rtk_original_pass_on(rtk_world *world, const rtk_original *self, rtk_value left);

/* What the property would be without the holders of that kind: what others give, or the
 * original. */
rtk_value rtk_original_beneath(rtk_world *world, const rtk_original *self, const rtk_kind *kind);

#endif
