/* Where a mirror's entries are kept.
 *
 * History copies a whole object when any of it changes, so a large table is cut into slices. The
 * keys decide where the cuts fall. A new key therefore disturbs one slice and not all that follow,
 * and equal tables are cut alike, whatever their past. */
#include "lua_bindings/data/mirror.h"

#include <string.h>

enum { MOST_UNSLICED = 24, USUAL_SLICE = 16, SHORTEST_SLICE = 4, LONGEST_SLICE = 32 };

static const rtkl_slice *slice_at(const rtk_world *world, const rtkl_mirror *mirror, size_t index) {
    const rtk_id *ids = rtk_items(mirror, RTKL_DATA_SLICES);
    return rtk_lookup(world, ids[index], &rtkl_slice_kind);
}

bool rtkl_enter_next_slice(rtkl_entry_cursor *cursor) {
    while (!cursor->left && cursor->slice < rtk_item_count(cursor->mirror, RTKL_DATA_SLICES)) {
        const rtkl_slice *slice = slice_at(cursor->world, cursor->mirror, cursor->slice++);
        if (slice) {
            cursor->next = rtk_items(slice, RTKL_DATA_ENTRIES);
            cursor->left = rtk_item_count(slice, RTKL_DATA_ENTRIES);
        }
    }
    return cursor->left != 0;
}

void rtkl_set_list(lua_State *L, const void *object, unsigned list, const void *items,
                   size_t count) {
    size_t size = count * rtk_kind_of(object)->lists[list].item_size;
    if (count == rtk_item_count(object, list) &&
        (!count || memcmp(items, rtk_items(object, list), size) == 0))
        return;
    rtkl_try(L, rtk_record_of(object)->pool->world, rtk_resize_items(object, list, count));
    if (count)
        memcpy(rtk_edit_items(object, list), items, size);
}

/* Ids and asset keys differ in a replay, so they must not decide anything. */
static bool starts_slice(const rtkl_data_key *key) {
    bool is_repeatable = key->type <= RTK_TYPE_NUMBER || key->type == RTK_TYPE_TEXT;
    return is_repeatable && rtk_hash_word(0, key->content) % USUAL_SLICE == 0;
}

static size_t slice_length(const rtkl_data_entry *entries, size_t left) {
    size_t length = SHORTEST_SLICE;
    while (length < left && length < LONGEST_SLICE && !starts_slice(&entries[length].key))
        length++;
    return length < left ? length : left;
}

/* Takes the next old slice that does not start beyond `last`, and of those the latest that does
 * not start beyond `first`. Any choice would be right, but this one changes the least. */
static const rtkl_slice *reuse_slice(const rtk_world *world, const rtkl_mirror *mirror,
                                     const rtkl_data_key *first, const rtkl_data_key *last,
                                     size_t *next) {
    const rtkl_slice *chosen = NULL;
    for (; *next < rtk_item_count(mirror, RTKL_DATA_SLICES); ++*next) {
        const rtkl_slice *slice = slice_at(world, mirror, *next);
        if (!slice || !rtk_item_count(slice, RTKL_DATA_ENTRIES))
            continue;
        if (rtkl_compare_keys(rtk_items(slice, RTKL_DATA_ENTRIES), chosen ? first : last) > 0)
            break;
        chosen = slice;
    }
    return chosen;
}

static const rtkl_slice *new_slice(lua_State *L, rtkl_data *data, const rtkl_mirror *mirror) {
    rtkl_slice *slice = rtk_create(data->world, &rtkl_slice_kind, NULL, 0);
    if (!slice)
        rtkl_error(L, "out of memory");
    slice->mirror = mirror->object.id;
    data->made_since_sweep++;
    return slice;
}

void rtkl_set_entries(lua_State *L, rtkl_data *data, const rtkl_mirror *mirror) {
    const rtkl_data_entry *entries = data->entries.items;
    size_t count = data->entries.count, next_old = 0;
    bool is_sliced = count > MOST_UNSLICED;
    data->slices.count = 0;
    for (size_t at = 0, length; is_sliced && at < count; at += length) {
        length = slice_length(entries + at, count - at);
        const rtkl_slice *slice = reuse_slice(data->world, mirror, &entries[at].key,
                                              &entries[at + length - 1].key, &next_old);
        if (!slice)
            slice = new_slice(L, data, mirror);
        rtkl_set_list(L, slice, RTKL_DATA_ENTRIES, entries + at, length);
        RTKL_APPEND(L, data, &data->slices, slice->object.id);
    }
    rtkl_set_list(L, mirror, RTKL_DATA_ENTRIES, entries, is_sliced ? 0 : count);
    rtkl_set_list(L, mirror, RTKL_DATA_SLICES, data->slices.items, data->slices.count);
}

void rtkl_sweep_slices(rtkl_data *data) {
    RTK_EACH (rtkl_mirror, mirror, data->world, &rtkl_mirror_kind) {
        for (size_t i = 0; i < rtk_item_count(mirror, RTKL_DATA_SLICES); i++) {
            const rtkl_slice *slice = slice_at(data->world, mirror, i);
            if (slice)
                *(uint64_t *)rtk_derived(slice) = data->walk;
        }
    }
    RTK_EACH (rtkl_slice, slice, data->world, &rtkl_slice_kind) {
        if (*(const uint64_t *)rtk_derived(slice) != data->walk)
            rtk_withdraw(slice);
    }
}
