/* Comparing a world with a save. The hash knows an asset only by its digest, so the scratch world
 * gets a stand-in for each, and nothing has to be found. */
#include "save/loading.h"

#include <retake/save.h>

static const rtk_asset_kind stand_in_kind = {.name = "stand-in", .size = sizeof(rtk_asset)};

static bool give_stand_ins(const rtk_loading *self) {
    bool ok = true;
    for (size_t i = 0; ok && i < self->asset_places.count; i++) {
        rtk_asset_place waiting = self->asset_places.items[i];
        rtk_saved_asset *saved = &self->index.assets.items[waiting.number - 1];
        rtk_asset *made =
            saved->asset ? NULL : rtk_asset_create(&self->world->allocator, &stand_in_kind, NULL);
        if (made) {
            made->digest = saved->digest;
            saved->asset = made;
        }
        rtk_asset_key key = 0;
        ok = saved->asset && rtk_hold(self->scratch, saved->asset, &key) == RTK_OK;
        memcpy(waiting.place, &key, sizeof key);
        rtk_release(made);
    }
    return ok;
}

/* The hash knows a recorder by its kind and its name. */
static bool add_outsiders(rtk_loading *self) {
    for (uint32_t i = 0; i < self->saved.object_count; i++) {
        const rtk_saved_object *saved = &self->saved.objects[i];
        const rtk_kind *kind = rtk_kind_of_id(self->scratch, self->index.objects.items[i]);
        if (saved->presence != RTK_SAVED_OUTSIDE || !kind || !(kind->flags & RTK_KIND_UNRECORDED))
            continue;
        rtk_object *state = rtk_arena_allocate(&self->saved.arena, 1, kind->size);
        if (!state)
            return false;
        state->id = self->index.objects.items[i];
        state->name = saved->name ? self->saved.texts[saved->name - 1].key : 0;
        rtk_part parts[1 + RTK_MAX_LISTS] = {{state, kind->size}};
        if (rtk_restore_object(self->scratch, parts) != RTK_OK)
            return false;
    }
    return true;
}

static rtk_status compare(rtk_loading *self, rtk_difference *out) {
    RTK_TRY(rtk_read_state(self));
    /* Stand-ins take keys that no default has taken. */
    self->scratch->resources.serial = self->world->resources.serial;
    rtk_state_image *image = NULL;
    if (!give_stand_ins(self) || !add_outsiders(self) ||
        rtk_state_image_create(self->scratch, NULL, &image) != RTK_OK)
        return rtk_out_of_memory(&self->world->error);
    rtk_status status = rtk_state_image_compare(self->world, NULL, image, out);
    rtk_state_image_destroy(image);
    return status;
}

rtk_status rtk_world_difference(rtk_world *world, rtk_bytes save, rtk_difference *out) {
    *out = (rtk_difference){0};
    if (rtk_is_busy(world))
        return rtk_refuse(world, RTK_BUSY, "a world cannot be compared from inside a callback");
    rtk_loading self;
    rtk_status status = rtk_loading_open(&self, world, save, false);
    if (status == RTK_OK)
        status = compare(&self, out);
    rtk_loading_close(&self);
    return status;
}
