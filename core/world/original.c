#include "world/original.h"

#include "base/value.h"
#include "world/property.h"
#include "world/shift.h"

#include <stdio.h>
#include <string.h>

static const rtk_field original_fields[] = {
    RTK_TEXT(rtk_original, path, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE(rtk_original, value),
};

static const rtk_field claim_fields[] = {
    RTK_STATE_OBJECT(rtk_claim, holder),
    RTK_STATE_UINT64(rtk_claim, channel),
    RTK_STATE(rtk_claim, progress),
};

/* An attach track gives an entity a parent for a while. Its original place is then relative to
 * its original parent. */
static rtk_id original_owner(const rtk_world *world, const rtk_object *object) {
    const rtk_original *parent = rtk_original_of(world, object->id, rtk_name_of("parent"));
    if (!parent)
        return object->owner;
    return parent->value.type == RTK_TYPE_OBJECT ? parent->value.content[0] : 0;
}

static void shift_original(rtk_world *world, void *instance, rtk_vec3 by) {
    rtk_original *self = instance;
    const char *path = rtk_text(world, self->path);
    char whole[256];
    int length = path ? snprintf(whole, sizeof whole, "%s", path) : 0, component = -1;
    if (length > 2 && (size_t)length < sizeof whole && whole[length - 2] == '.')
        component = rtk_type_float_named(RTK_TYPE_VEC3, whole[length - 1]);
    if (component >= 0)
        whole[length - 2] = '\0';
    rtk_property property;
    if (!length || rtk_property_find(world, self->object.owner, whole, &property) != RTK_OK)
        return;
    const rtk_object *object = rtk_lookup_any(world, property.object);
    if (rtk_is_world_point(property.field, original_owner(world, object))) {
        rtk_value value = rtk_shift_value(rtk_value_load(world, &self->value), component, by);
        (void)rtk_value_store(world, value, &self->value); /* Numbers take no memory. */
    }
}

static void tell_holders(rtk_world *world, const void *object) {
    for (uint32_t i = 0; i < rtk_claim_count(object); i++) {
        const void *holder = rtk_lookup_any(world, rtk_claim_at(object, i).holder);
        if (holder && rtk_kind_of(holder)->claimant->loses)
            rtk_kind_of(holder)->claimant->loses(holder, object);
    }
}

static rtk_status check_original(rtk_world *world, const void *object) {
    RTK_EXPECT(world, rtk_claim_count(object) > 0, "claims");
    for (uint32_t i = 0; i < rtk_claim_count(object); i++) {
        rtk_claim claim = rtk_claim_at(object, i);
        const rtk_kind *kind = rtk_kind_of_id(world, claim.holder);
        RTK_EXPECT(world, kind && kind->claimant, "claims.holder");
        const void *holder = rtk_lookup_any(world, claim.holder);
        RTK_EXPECT(world,
                   !holder || !kind->claimant->could_claim ||
                       kind->claimant->could_claim(world, holder, object, claim),
                   "claims.channel");
    }
    return RTK_OK;
}

const rtk_kind rtk_original_kind = {
    .name = "original value",
    .check = check_original,
    .size = sizeof(rtk_original),
    .fields = &(const rtk_struct){RTK_STRUCT("original", rtk_original, original_fields),
                                  .shift = shift_original},
    .lists = {RTK_LIST("claims", rtk_claim, claim_fields)},
    .identity_size = sizeof(rtk_name),
    .destroy = tell_holders,
};

/* ---- Finding ---- */

const rtk_original *rtk_original_of(const rtk_world *world, rtk_id object, rtk_name path) {
    RTK_EACH_OWNED (rtk_original, each, world, object, &rtk_original_kind) {
        if (each->path == path)
            return each;
    }
    return NULL;
}

static uint32_t place_of(const rtk_original *self, rtk_claim claim) {
    const rtk_claim *claims = rtk_items(self, 0);
    uint32_t place = 0;
    while (place < rtk_claim_count(self) &&
           (claims[place].holder != claim.holder ? claims[place].holder < claim.holder
                                                 : claims[place].channel < claim.channel))
        place++;
    return place;
}

const rtk_original *rtk_original_claimed(const rtk_world *world, rtk_id object, rtk_name path,
                                         rtk_claim claim) {
    const rtk_original *self = rtk_original_of(world, object, path);
    for (uint32_t i = 0; self && i < rtk_claim_count(self); i++) {
        if (rtk_claim_at(self, i).holder == claim.holder &&
            rtk_claim_at(self, i).channel == claim.channel)
            return self;
    }
    return NULL;
}

/* It is NULL if the claim is stale. */
static const rtk_kind *kind_of_holder(const rtk_world *world, const rtk_original *self,
                                      uint32_t index) {
    const void *holder = rtk_lookup_any(world, rtk_claim_at(self, index).holder);
    return holder && rtk_kind_of(holder)->claimant->still_holds(holder, self) ? rtk_kind_of(holder)
                                                                              : NULL;
}

/* The kind of the first holder that is not of this one, or NULL. */
static const rtk_kind *other_kind(const rtk_world *world, const rtk_original *self,
                                  const rtk_kind *kind) {
    for (uint32_t i = 0; i < rtk_claim_count(self); i++) {
        const rtk_kind *other = kind_of_holder(world, self, i);
        if (other && other != kind)
            return other;
    }
    return NULL;
}

rtk_value rtk_original_beneath(rtk_world *world, const rtk_original *self, const rtk_kind *kind) {
    const rtk_kind *other = rtk_claim_count(self) > 1 ? other_kind(world, self, kind) : NULL;
    rtk_value value =
        other && other->claimant->value ? other->claimant->value(world, self) : rtk_nil_value();
    return value.type != RTK_TYPE_NIL ? value : rtk_value_load(world, &self->value);
}

/* ---- Saving ---- */

/* Which float of `whole` the path `part` names, as "position.x" does of "position"; or -1. */
static int float_named(const char *whole, rtk_type type, const char *part) {
    size_t length = strlen(whole);
    bool is_part =
        strlen(part) == length + 2 && strncmp(whole, part, length) == 0 && part[length] == '.';
    return is_part ? rtk_type_float_named(type, part[length + 1]) : -1;
}

/* It is false once every holder has written its last value, and the property is the game's
 * again. */
static bool is_being_written(const rtk_world *world, const rtk_original *self) {
    for (uint32_t i = 0; i < rtk_claim_count(self); i++) {
        if (!rtk_claim_at(self, i).progress && kind_of_holder(world, self, i))
            return true;
    }
    return false;
}

/* Gives `value` with what it has in common with another property, which is its part or its
 * whole. */
static rtk_value overlaid(const char *path, rtk_value value, const char *its_path, rtk_value its) {
    int ours = float_named(its_path, its.type, path);
    int theirs = float_named(path, value.type, its_path);
    if (ours >= 0)
        return rtk_number_value(its.floats[ours]);
    if (theirs >= 0)
        value.floats[theirs] = (float)its.number;
    return value;
}

/* Something may be animating a part of the property, or the whole that it is part of. What that one
 * saved is then the original, and the present value is not. */
static rtk_value untouched(const rtk_world *world, rtk_id object, const char *path, rtk_value value,
                           const rtk_kind *kind) {
    RTK_EACH_OWNED (rtk_original, each, world, object, &rtk_original_kind) {
        if (other_kind(world, each, kind) || is_being_written(world, each))
            value = overlaid(path, value, rtk_text(world, each->path),
                             rtk_value_load(world, &each->value));
    }
    return value;
}

void rtk_original_pass_on(rtk_world *world, const rtk_original *self, rtk_value left) {
    const char *path = rtk_text(world, self->path);
    RTK_EACH_OWNED (rtk_original, each, world, self->object.owner, &rtk_original_kind) {
        const char *its_path = rtk_text(world, each->path);
        rtk_value saved = rtk_value_load(world, &each->value);
        if ((float_named(path, left.type, its_path) >= 0 ||
             float_named(its_path, saved.type, path) >= 0) &&
            is_being_written(world, each))
            /* Numbers take no memory. */
            (void)rtk_value_store(world, overlaid(its_path, saved, path, left),
                                  &((rtk_original *)rtk_edit(each))->value);
    }
}

static rtk_status save(rtk_world *world, const rtk_original *self, const char *path,
                       rtk_value present, rtk_id holder) {
    rtk_value value =
        untouched(world, self->object.owner, path, present, rtk_kind_of_id(world, holder));
    rtk_original *saved = rtk_edit(self);
    RTK_TRY(rtk_intern(world, path, &saved->path));
    return rtk_value_store(world, value, &saved->value);
}

/* ---- Claims ---- */

static void drop_stale_claims(const rtk_world *world, const rtk_original *self, rtk_id except) {
    for (uint32_t i = rtk_claim_count(self); i-- > 0;) {
        if (rtk_claim_at(self, i).holder != except && !kind_of_holder(world, self, i))
            rtk_remove_item(self, 0, i);
    }
}

const rtk_original *rtk_original_claim(rtk_world *world, rtk_id object, const char *path,
                                       rtk_value present, rtk_claim claim) {
    const rtk_original *self = rtk_original_of(world, object, rtk_name_of(path));
    if (self)
        drop_stale_claims(world, self, claim.holder);
    else
        self = rtk_create(world, &rtk_original_kind, NULL, object);
    if (!self)
        return NULL;
    bool is_saved =
        rtk_claim_count(self) || save(world, self, path, present, claim.holder) == RTK_OK;
    if (is_saved && rtk_insert_item(self, 0, place_of(self, claim), &claim) == RTK_OK)
        return self;
    if (!rtk_claim_count(self))
        rtk_remove(self);
    return NULL;
}

void rtk_original_note(const rtk_original *self, rtk_claim claim) {
    const rtk_claim *stored = (const rtk_claim *)rtk_items(self, 0) + place_of(self, claim);
    if (stored->progress != claim.progress)
        rtk_write(self, stored, &claim, sizeof claim);
}

void rtk_original_release(const rtk_original *self, rtk_claim claim) {
    rtk_remove_item(self, 0, place_of(self, claim));
    drop_stale_claims(rtk_record_of(self)->pool->world, self, claim.holder);
    if (!rtk_claim_count(self))
        rtk_remove(self);
}
