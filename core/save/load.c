/* Loading a save: all that can be refused comes first, and then the world changes at once. */
#include "rewind/inclusion.h"
#include "rewind/playhead.h"
#include "save/loading.h"
#include "world/events.h"

#include <retake/camera_components.h>
#include <retake/rollback.h>
#include <retake/save.h>

/* ---- Assets ---- */

static const rtk_asset *find_by_name(const rtk_loading *self, const rtk_saved_asset *saved) {
    const rtk_asset *found = NULL;
    for (size_t i = 0; i < self->setup->named.count; i++) {
        if (strcmp(self->setup->named.items[i].name, saved->given_name) == 0)
            found = self->setup->named.items[i].asset;
    }
    if (!found && saved->is_stock) {
        bool is_curve = strcmp(saved->kind, "curve") == 0;
        found = is_curve ? (const void *)rtk_stock_curve(saved->name)
                         : (const void *)rtk_stock_noise_profile(saved->name);
    }
    return found && strcmp(found->kind->name, saved->kind) == 0 ? found : NULL;
}

static bool offer_used_asset(void *index, const rtk_object *user, const rtk_asset *asset) {
    (void)user;
    return asset->kind == &rtk_host_value_kind || rtk_offer_asset(index, asset);
}

/* They are offered oldest first, so that the choice among equals does not depend on a map. A script
 * offers the world's assets along with its own. */
static bool offer_held_assets(rtk_loading *self) {
    bool ok =
        self->setup->script || rtk_each_used_asset(self->world, offer_used_asset, &self->index);
    for (size_t i = 0; ok && i < self->setup->named.count; i++)
        ok = rtk_offer_asset(&self->index, self->setup->named.items[i].asset);
    return ok;
}

static rtk_status find_assets(rtk_loading *self) {
    rtk_save_index *index = &self->index;
    for (size_t i = 0; i < index->assets.count; i++)
        index->assets.items[i].asset = find_by_name(self, &index->assets.items[i]);
    if (!offer_held_assets(self))
        return rtk_out_of_memory(&self->world->error);
    if (self->setup->script)
        RTK_TRY(self->setup->script->prepare(index, self->scratch, self->saved.script));
    for (size_t i = 0; i < self->asset_places.count; i++) {
        rtk_asset_place waiting = self->asset_places.items[i];
        const rtk_asset *asset = rtk_match_asset(index, waiting.number, true);
        rtk_asset_key key;
        if (!asset)
            return rtk_refuse_missing_asset(index, waiting.number);
        RTK_TRY(rtk_loading_hold(self, asset, &key));
        memcpy(waiting.place, &key, sizeof key);
        if (asset->digest == index->assets.items[waiting.number - 1].digest)
            continue;
        rtk_map_entry *edited =
            rtk_map_insert(&self->world->allocator, &self->edited_places, (uintptr_t)waiting.place);
        if (!edited)
            return rtk_out_of_memory(&self->world->error);
        edited->number = waiting.number;
    }
    return RTK_OK;
}

/* ---- The host's own state ---- */

/* An inclusion has its host's functions beside it, so the real one stays and takes the saved
 * lists. They are paired by name, and then in order. */
static const rtk_object *counterpart_of(const rtk_loading *self, const rtk_object *saved) {
    const rtk_kind *kind = rtk_kind_of(saved);
    size_t rank = 0;
    RTK_EACH (rtk_object, each, self->scratch, kind)
        rank += each->id < saved->id && each->name == saved->name;
    RTK_EACH (rtk_object, each, self->world, kind) {
        if (each->name == saved->name && rank-- == 0)
            return each;
    }
    return NULL;
}

static rtk_status each_inclusion(const rtk_loading *self,
                                 rtk_status (*visit)(const rtk_loading *, const rtk_object *)) {
    for (size_t i = 0; i < self->scratch->store.pools.count; i++) {
        const rtk_kind *kind = self->scratch->store.pools.items[i]->kind;
        if (!rtk_is_inclusion(kind))
            continue;
        RTK_EACH (rtk_object, saved, self->scratch, kind)
            RTK_TRY(visit(self, saved));
    }
    return RTK_OK;
}

static rtk_status check_inclusion(const rtk_loading *self, const rtk_object *saved) {
    const rtk_object *own = counterpart_of(self, saved);
    if (!own)
        return rtk_refuse(self->world, RTK_NOT_FOUND,
                          "the save holds %s, and this world includes no such state",
                          rtk_label_of(saved).text);
    if (self->setup->script)
        RTK_TRY_AT(self->setup->script->check_included(own, saved), &self->world->error,
                   "the save's %s: ", rtk_label_of(saved).text);
    return RTK_OK;
}

static rtk_status take_lists(const rtk_loading *self, const rtk_object *saved) {
    const rtk_object *own = rtk_edit(counterpart_of(self, saved));
    for (unsigned list = 0; list + 1 < rtk_part_count(own); list++) {
        rtk_list old = rtk_lists_of(own)[list];
        rtk_lists_of(own)[list] = rtk_lists_of(saved)[list];
        rtk_lists_of(saved)[list] = old;
    }
    return RTK_OK;
}

static rtk_status hand_back(const rtk_loading *self, const rtk_object *saved) {
    const rtk_object *own = counterpart_of(self, saved);
    if (own)
        rtk_hand_back_latest(own);
    return RTK_OK;
}

/* ---- Changing the world ---- */

static bool stays(const void *object) {
    const rtk_kind *kind = rtk_kind_of(object);
    return rtk_record_of(object)->unrecorded || rtk_is_inclusion(kind) || kind == &rtk_world_kind ||
           kind == &rtk_frame_clock_kind;
}

static bool comes(const rtk_kind *kind) {
    return !rtk_is_inclusion(kind);
}

/* What came before the load is no past of the loaded world. */
static void restart_history(rtk_world *world, rtk_timeline *timeline) {
    timeline->requests.count = 0;
    if (timeline->recordings)
        rtk_gather_everything(world);
    for (rtk_recording *each = timeline->recordings; each; each = each->next)
        rtk_defer(world, rtk_recording_restart(each));
}

static rtk_status commit(rtk_loading *self) {
    rtk_world *world = self->world;
    rtk_timeline *timeline = rtk_pool_of(world, &rtk_recorder_kind) ? rtk_timeline_of(world) : NULL;
    if (rtk_pool_of(world, &rtk_recorder_kind) && !timeline)
        return RTK_NO_MEMORY;
    RTK_TRY(rtk_end_setup(world));
    for (rtk_recording *each = timeline ? timeline->recordings : NULL; each; each = each->next)
        RTK_TRY(rtk_playhead_resume(each));
    RTK_TRY(rtk_take_objects(world, self->scratch, stays, comes));

    world->has_restored = false;
    rtk_world_end_resimulation(world);
    RTK_NOTIFY(world, restored, observer)
    if (self->setup->script)
        rtk_defer(world, self->setup->script->commit(&self->index));
    each_inclusion(self, take_lists);
    each_inclusion(self, hand_back);
    if (timeline)
        restart_history(world, timeline);
    return RTK_OK;
}

static rtk_status load(rtk_loading *self) {
    RTK_TRY(rtk_read_state(self));
    RTK_TRY(find_assets(self));
    RTK_TRY(rtk_check_loaded_rows(self));
    RTK_TRY(rtk_refit_loaded(self));
    RTK_TRY(rtk_check_loaded_kinds(self));
    RTK_TRY(each_inclusion(self, check_inclusion));
    return commit(self);
}

/* A failure that comes after the world has changed is deferred. */
static rtk_status load_bytes(rtk_world *world, rtk_bytes save) {
    rtk_loading self;
    rtk_status status = rtk_loading_open(&self, world, save, true);
    if (status == RTK_OK)
        status = load(&self);
    if (self.setup && self.setup->script)
        self.setup->script->finish(&self.index);
    rtk_loading_close(&self);
    return status;
}

/* ---- The way back ---- */

/* A host's `restore` needs the loaded world, so it fails too late for a refusal. The caller frees
 * the bytes. There are none if the world includes nothing, or cannot be saved. */
static rtk_status save_way_back(rtk_world *world, rtk_bytes *out) {
    if (!rtk_first(world, &rtk_inclusion_kind) && !rtk_first(world, &rtk_host_state_kind))
        return RTK_OK;
    rtk_world_setup *setup = rtk_setup_of(world);
    if (!setup)
        return RTK_NO_MEMORY;
    /* The host's last save must stay good, and may be the very one that is being loaded. */
    uint8_t *last_save = setup->last_save;
    setup->last_save = NULL;
    rtk_status status = rtk_world_serialize(world, out);
    setup->last_save = last_save;
    if (status != RTK_OK)
        *out = (rtk_bytes){0};
    return status == RTK_NO_MEMORY ? status : RTK_OK;
}

static rtk_status go_back(rtk_world *world, rtk_bytes way_back) {
    rtk_status status = rtk_settle(world);
    rtk_error failure = world->error;
    if (way_back.size && load_bytes(world, way_back) == RTK_OK)
        (void)rtk_settle(world);
    else
        rtk_error_prepend(&failure, "the save is loaded, but: ");
    world->error = failure;
    return status;
}

rtk_status rtk_world_deserialize(rtk_world *world, rtk_bytes save) {
    if (rtk_is_busy(world))
        return rtk_refuse(world, RTK_BUSY, "a world cannot be deserialized from inside a callback");
    rtk_bytes way_back = {0};
    RTK_TRY(save_way_back(world, &way_back));
    rtk_status status = load_bytes(world, save);
    if (status == RTK_OK)
        status = world->deferred.status == RTK_OK ? rtk_settle(world) : go_back(world, way_back);
    rtk_free(&world->allocator, (void *)way_back.data);
    return status;
}
