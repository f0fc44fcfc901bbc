#include "world/save_index.h"

#include "world/setup.h"

#include <string.h>

void rtk_save_index_free(rtk_save_index *self) {
    const rtk_allocator *allocator = &self->world->allocator;
    rtk_array_free(allocator, &self->objects);
    rtk_array_free(allocator, &self->assets);
    rtk_array_free(allocator, &self->offered);
    rtk_map_free(allocator, &self->numbers);
    rtk_map_free(allocator, &self->offered_set);
    rtk_map_free(allocator, &self->taken);
}

static bool is_host_value(const rtk_asset *asset) {
    return asset->kind == &rtk_host_value_kind;
}

/* ---- Numbering ---- */

uint32_t rtk_number_object(rtk_save_index *self, rtk_id id) {
    rtk_map_entry *entry = rtk_map_insert(&self->world->allocator, &self->numbers, id);
    if (entry && !entry->number && rtk_array_push(&self->world->allocator, &self->objects, id))
        entry->number = self->objects.count;
    return entry ? (uint32_t)entry->number : 0;
}

/* rtk_on and rtk_after wrap the same function anew each time. */
static uint64_t identity_of(const rtk_asset *asset) {
    if (!is_host_value(asset))
        return (uintptr_t)asset;
    const rtk_host_value_def *def = &((const rtk_host_value *)asset)->def;
    return rtk_hash_word(rtk_hash_word(0, (uintptr_t)def->call), (uintptr_t)def->context) | 1;
}

static const char *given_name_of(rtk_world *world, const rtk_asset *asset) {
    const rtk_world_setup *setup = rtk_setup_of(world);
    for (size_t i = 0; i < setup->named.count; i++) {
        if (identity_of(setup->named.items[i].asset) == identity_of(asset))
            return setup->named.items[i].name;
    }
    return "";
}

uint32_t rtk_number_asset(rtk_save_index *self, const rtk_asset *asset) {
    const rtk_allocator *allocator = &self->world->allocator;
    rtk_map_entry *entry = rtk_map_insert(allocator, &self->numbers, identity_of(asset));
    if (!entry || entry->number)
        return entry ? (uint32_t)entry->number : 0;
    rtk_saved_asset saved = {.kind = asset->kind->name,
                             .name = asset->name,
                             .given_name = given_name_of(self->world, asset),
                             .digest = asset->digest,
                             .is_stock = rtk_asset_is_stock(asset),
                             .asset = asset};
    if (rtk_array_push(allocator, &self->assets, saved))
        entry->number = self->assets.count;
    return (uint32_t)entry->number;
}

/* ---- Assets inside assets ---- */

static bool add_once(const rtk_allocator *allocator, const rtk_asset *asset, rtk_asset_list *list,
                     rtk_map *set) {
    return rtk_map_find(set, (uintptr_t)asset) ||
           (rtk_map_insert(allocator, set, (uintptr_t)asset) &&
            rtk_array_push(allocator, list, asset));
}

bool rtk_list_assets(const rtk_allocator *allocator, const rtk_asset *asset, rtk_asset_list *list,
                     rtk_map *set) {
    size_t next = list->count;
    bool ok = add_once(allocator, asset, list, set);
    for (; ok && next < list->count; next++) {
        const rtk_asset *user = list->items[next];
        for (size_t i = 0; ok && i < user->uses.count; i++)
            ok = add_once(allocator, user->uses.items[i], list, set);
    }
    return ok;
}

static bool list_within(const rtk_save_index *self, const rtk_asset *holder, rtk_asset_list *out) {
    rtk_map set = {0};
    out->count = 0;
    bool ok = rtk_list_assets(&self->world->allocator, holder, out, &set);
    rtk_map_free(&self->world->allocator, &set);
    return ok;
}

static bool is_of_kind(const rtk_saved_asset *saved, const rtk_asset *asset) {
    return asset && strcmp(saved->kind, asset->kind->name) == 0;
}

static bool is_namesake(const rtk_saved_asset *saved, const rtk_asset *asset) {
    return is_of_kind(saved, asset) && strcmp(saved->name, asset->name) == 0;
}

static void note_holder(rtk_save_index *self, uint32_t holder, const rtk_asset_list *within) {
    for (size_t i = 1; i < within->count; i++) {
        const rtk_map_entry *entry = rtk_map_find(&self->numbers, (uintptr_t)within->items[i]);
        rtk_saved_asset *saved = entry ? &self->assets.items[entry->number - 1] : NULL;
        if (!saved || saved->holder)
            continue;
        saved->holder = holder;
        for (size_t before = 1; before < i; before++)
            saved->rank += is_namesake(saved, within->items[before]);
    }
}

bool rtk_find_holders(rtk_save_index *self) {
    rtk_asset_list within = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < self->assets.count; i++) {
        const rtk_asset *holder = self->assets.items[i].asset;
        if (holder->uses.count && (ok = list_within(self, holder, &within)))
            note_holder(self, i + 1, &within);
    }
    rtk_array_free(&self->world->allocator, &within);
    return ok;
}

/* ---- The assets of a world ---- */

typedef struct asset_search {
    const rtk_world *world;
    rtk_asset_visitor *visit;
    void *context;
    uint64_t last; /* A crowd names the same model over and over. */
} asset_search;

static bool search_part(asset_search *self, const rtk_object *object, rtk_part part) {
    const uint64_t *words = part.bytes;
    for (size_t i = 0; i < part.size / sizeof *words; i++) {
        if (rtk_key_sort_of(words[i]) != RTK_KEY_ASSET || words[i] == self->last)
            continue;
        self->last = words[i];
        const rtk_asset *asset = rtk_held(self->world, words[i]);
        if (asset && !self->visit(self->context, object, asset))
            return false;
    }
    return true;
}

bool rtk_each_used_asset(const rtk_world *world, rtk_asset_visitor *visit, void *context) {
    for (size_t i = 0; i < world->store.pools.count; i++) {
        asset_search search = {world, visit, context};
        RTK_EACH (rtk_object, object, world, world->store.pools.items[i]->kind) {
            for (unsigned part = 0; part < rtk_part_count(object); part++) {
                if (!search_part(&search, object, rtk_part_of(object, part)))
                    return false;
            }
        }
    }
    return true;
}

/* ---- Matching ---- */

bool rtk_offer_asset(rtk_save_index *self, const rtk_asset *asset) {
    return rtk_list_assets(&self->world->allocator, asset, &self->offered, &self->offered_set);
}

static bool is_equal(const rtk_saved_asset *saved, const rtk_asset *asset) {
    return asset && asset->digest == saved->digest && is_of_kind(saved, asset);
}

/* Equal assets that were apart stay apart where they can, because scripts compare them. */
static const rtk_asset *find_equal(const rtk_save_index *self, const rtk_saved_asset *saved) {
    const rtk_asset *taken = NULL;
    for (size_t i = 0; i < self->offered.count; i++) {
        const rtk_asset *each = self->offered.items[i];
        if (!is_equal(saved, each))
            continue;
        if (!rtk_map_find(&self->taken, (uintptr_t)each))
            return each;
        taken = taken ? taken : each;
    }
    return taken;
}

static const rtk_asset *find_in_holder(rtk_save_index *self, rtk_saved_asset *saved,
                                       bool may_differ, unsigned depth);

/* An asset that the save names by its content is no edited form of another. */
static bool is_spoken_for(const rtk_save_index *self, const rtk_asset *asset) {
    for (size_t i = 0; i < self->assets.count; i++) {
        if (is_equal(&self->assets.items[i], asset))
            return true;
    }
    return false;
}

/* A name will do only if it leaves no doubt. */
static const rtk_asset *find_namesake(const rtk_save_index *self, const rtk_saved_asset *saved) {
    const rtk_asset *found = NULL;
    for (size_t i = 0; i < self->offered.count && *saved->name; i++) {
        const rtk_asset *each = self->offered.items[i];
        if (!is_namesake(saved, each) || is_spoken_for(self, each))
            continue;
        if (found && found->digest != each->digest)
            return NULL;
        found = found ? found : each;
    }
    return found;
}

static const rtk_asset *search(rtk_save_index *self, rtk_saved_asset *saved, bool may_differ,
                               unsigned depth) {
    if (strcmp(saved->kind, rtk_host_value_kind.name) == 0)
        return saved->is_hint_of_setup && is_of_kind(saved, saved->hint) ? saved->hint : NULL;
    if (is_equal(saved, saved->hint))
        return saved->hint;
    const rtk_asset *within = find_in_holder(self, saved, may_differ, depth);
    const rtk_asset *equal = is_equal(saved, within) ? within : find_equal(self, saved);
    if (equal || !may_differ)
        return equal;
    if (is_namesake(saved, saved->hint) && !is_spoken_for(self, saved->hint))
        return saved->hint;
    return within ? within : find_namesake(self, saved);
}

static const rtk_asset *match(rtk_save_index *self, uint32_t number, bool may_differ,
                              unsigned depth) {
    rtk_saved_asset *saved = &self->assets.items[number - 1];
    if (saved->asset || *saved->given_name)
        return saved->asset;
    saved->asset = search(self, saved, may_differ, depth);
    /* The set only helps to choose among equals, so it can do without an entry. */
    if (saved->asset)
        rtk_map_insert(&self->world->allocator, &self->taken, (uintptr_t)saved->asset);
    return saved->asset;
}

static const rtk_asset *find_in_holder(rtk_save_index *self, rtk_saved_asset *saved,
                                       bool may_differ, unsigned depth) {
    enum { DEEPEST_HOLDER = 16 };
    const rtk_asset *holder = saved->holder && depth < DEEPEST_HOLDER
                                  ? match(self, saved->holder, may_differ, depth + 1)
                                  : NULL;
    const rtk_asset *found = NULL;
    rtk_asset_list within = {0};
    if (holder && list_within(self, holder, &within)) {
        for (size_t i = 1, rank = 0; i < within.count && !found; i++) {
            if (is_namesake(saved, within.items[i]) && rank++ == saved->rank)
                found = within.items[i];
        }
    }
    rtk_array_free(&self->world->allocator, &within);
    return found;
}

const rtk_asset *rtk_match_asset(rtk_save_index *self, uint32_t number, bool may_differ) {
    return match(self, number, may_differ, 0);
}

rtk_status rtk_refuse_missing_asset(const rtk_save_index *self, uint32_t number) {
    const rtk_saved_asset *saved = &self->assets.items[number - 1];
    if (*saved->given_name)
        return rtk_refuse(self->world, RTK_NOT_FOUND,
                          "the save needs what the host named '%.100s', and this world has no "
                          "such name",
                          saved->given_name);
    if (strcmp(saved->kind, rtk_host_value_kind.name) == 0)
        return rtk_refuse(self->world, RTK_NOT_FOUND,
                          "the save needs a function of the host's that has no name; give it one "
                          "with rtk_world_name_function before saving and before loading");
    if (!*saved->name)
        return rtk_refuse(self->world, RTK_NOT_FOUND,
                          "the save needs a %.60s with no name, and this world has none like it",
                          saved->kind);
    return rtk_refuse(self->world, RTK_NOT_FOUND,
                      "the save needs %.60s '%.100s', and this world has none that matches it",
                      saved->kind, saved->name);
}
