/* The scratch world that a save is read into. */
#include "camera/component.h"
#include "save/loading.h"
#include "world/catalog.h"

bool rtk_loading_is_mirror(const rtk_loading *self, const rtk_kind *kind) {
    return self->setup->script && self->setup->script->is_mirror(kind);
}

rtk_status rtk_loading_hold(rtk_loading *self, const void *asset, rtk_asset_key *out) {
    RTK_TRY(rtk_hold(self->world, asset, out));
    if (!asset)
        return RTK_OK;
    self->scratch->resources.serial = (*out & RTK_KEY_PAYLOAD_MASK) - 1;
    return rtk_hold(self->scratch, asset, out) == RTK_OK ? RTK_OK
                                                         : rtk_out_of_memory(&self->world->error);
}

rtk_status rtk_loading_intern(rtk_loading *self, const char *text, rtk_name *out) {
    RTK_TRY(rtk_intern(self->world, text, out));
    return rtk_intern(self->scratch, text, out) == RTK_OK ? RTK_OK
                                                          : rtk_out_of_memory(&self->world->error);
}

/* A host's own type of component has no kind until a world meets it, so the host names one. */
static const rtk_kind *find_named_component(const rtk_loading *self, const char *name) {
    for (size_t i = 0; i < self->setup->named.count; i++) {
        const rtk_asset *asset = self->setup->named.items[i].asset;
        if (asset->kind->family == rtk_component_asset_kinds->family &&
            strcmp(asset->name, name) == 0)
            return rtk_component_kind_in(self->world, (const rtk_component *)asset);
    }
    return NULL;
}

static const rtk_kind *find_kind(const rtk_loading *self, const char *name) {
    const rtk_store *store = &self->world->store;
    for (size_t i = 0; i < store->pools.count; i++) {
        if (strcmp(store->pools.items[i]->kind->name, name) == 0)
            return store->pools.items[i]->kind;
    }
    const rtk_script_saver *script = self->setup->script;
    const rtk_kind *kind = script ? script->find_kind(name) : rtk_stock_kind(name);
    return kind ? kind : find_named_component(self, name);
}

static rtk_status make_pools(rtk_loading *self) {
    rtk_world *world = self->world;
    for (uint32_t i = 0; i < self->saved.kind_count; i++) {
        const rtk_saved_kind *saved = &self->saved.kinds[i];
        const rtk_kind *kind = find_kind(self, saved->name);
        if (!kind && saved->object_count)
            return rtk_refuse(world, RTK_NOT_FOUND,
                              "the save holds objects of the unknown kind '%.100s'", saved->name);
        if (!kind)
            continue;
        if (kind->flags & RTK_KIND_UNRECORDED && saved->object_count)
            return rtk_refuse(world, RTK_MALFORMED, "a save cannot hold a %s", kind->name);
        if (!rtk_require_pool(world, kind))
            return world->error.status;
        self->layouts[i] = rtk_lay_out(&self->saved.arena, kind);
        if (!self->layouts[i])
            return rtk_out_of_memory(&world->error);
    }
    for (size_t i = 0; i < world->store.pools.count; i++) {
        if (!rtk_require_pool(self->scratch, world->store.pools.items[i]->kind))
            return rtk_out_of_memory(&world->error);
    }
    return RTK_OK;
}

/* The real world drops the text again if nothing comes to name it. */
static rtk_status intern_texts(rtk_loading *self) {
    for (uint32_t i = 0; i < self->saved.text_count; i++) {
        rtk_bytes text = self->saved.texts[i].bytes;
        rtk_name key;
        if (!text.data)
            continue;
        RTK_TRY(rtk_intern_bytes(self->world, (const char *)text.data, text.size, &key));
        if (rtk_intern_bytes(self->scratch, (const char *)text.data, text.size, &key) != RTK_OK)
            return rtk_out_of_memory(&self->world->error);
    }
    return RTK_OK;
}

rtk_status rtk_loading_open(rtk_loading *self, rtk_world *world, rtk_bytes save, bool is_for_real) {
    *self = (rtk_loading){.world = world,
                          .setup = rtk_setup_of(world),
                          .is_for_real = is_for_real,
                          .saved.arena.allocator = world->allocator,
                          .index.world = world};
    if (!self->setup)
        return RTK_NO_MEMORY;
    RTK_TRY(rtk_read_directory(&self->saved, save, &world->error));
    if (self->saved.script.size && !self->setup->script)
        return rtk_refuse(world, RTK_INVALID,
                          "the save is of a world that a script made, and this one is not");
    if (!rtk_array_reserve(&world->allocator, &self->index.assets, self->saved.asset_count))
        return rtk_out_of_memory(&world->error);
    for (uint32_t i = 0; i < self->saved.asset_count; i++)
        self->index.assets.items[self->index.assets.count++] = self->saved.assets[i];

    rtk_world_def def = rtk_world_default();
    def.allocator = world->allocator;
    RTK_TRY(rtk_world_create(&def, &self->scratch, &world->error));
    RTK_TRY(make_pools(self));
    RTK_TRY(intern_texts(self));
    return rtk_choose_ids(self);
}

void rtk_loading_close(rtk_loading *self) {
    rtk_world_destroy(self->scratch);
    rtk_array_free(&self->world->allocator, &self->asset_places);
    rtk_map_free(&self->world->allocator, &self->edited_places);
    rtk_save_index_free(&self->index);
    rtk_arena_free(&self->saved.arena);
}
