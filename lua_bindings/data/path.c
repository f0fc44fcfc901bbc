/* Naming a mirrored value for a message, as the script would write it. */
#include "base/value.h"
#include "lua_bindings/data/mirror.h"

#include <string.h>

enum { MOST_STEPS_SHOWN = RTKL_DEEPEST_DATA + 2 };

static void append_key(const rtk_world *world, const rtkl_mirror *mirror, rtkl_data_key key,
                       char *text, size_t size) {
    size_t used = strlen(text);
    char shown[64];
    if (mirror->form == RTKL_FORM_FUNCTION) {
        /* A script knows an upvalue by its name, not by the way to its function. */
        snprintf(text, size, "local %s", rtk_text(world, key.content));
    } else if (key.type == RTKL_DATA_METATABLE) {
        snprintf(text + used, size - used, ".(metatable)");
    } else if (key.type == RTKL_DATA_MIRROR) {
        snprintf(text + used, size - used, "[?]");
    } else if (key.type == RTK_TYPE_TEXT) {
        snprintf(text + used, size - used, ".%s", rtk_text(world, key.content));
    } else {
        rtk_value value = rtk_value_load(world, &(rtk_stored){{key.content}, key.type});
        snprintf(text + used, size - used, "[%s]", rtk_value_format(value, shown, sizeof shown));
    }
}

static const rtkl_data_key *key_of(const rtk_world *world, const rtkl_mirror *parent,
                                   rtk_id child) {
    rtkl_entry_cursor cursor = rtkl_entries_of(world, parent);
    for (const rtkl_data_entry *entry; (entry = rtkl_next_entry(&cursor));) {
        if (entry->value.content[0] == child || entry->key.content == child)
            return &entry->key;
    }
    return NULL;
}

static const void *write_path(const rtk_world *world, const rtkl_mirror *mirror,
                              const rtkl_data_key *key, int steps, char *text, size_t size) {
    rtk_id from = mirror->object.owner ? mirror->object.owner : rtkl_cache_of(mirror)->referrer;
    const rtk_object *start = rtk_lookup_any(world, from);
    if (!start || !steps) {
        start = &mirror->object;
        snprintf(text, size, "...");
    } else if (rtk_kind_of(start) == &rtkl_mirror_kind) {
        const rtkl_mirror *parent = (const rtkl_mirror *)start;
        start = write_path(world, parent, key_of(world, parent, mirror->object.id), steps - 1, text,
                           size);
    } else {
        snprintf(text, size, "%s", mirror->object.owner ? "data" : "(a local)");
        if (rtk_kind_of(start) == &rtkl_locals_kind)
            start = rtk_lookup_any(world, start->owner);
    }
    if (key)
        append_key(world, mirror, *key, text, size);
    return start;
}

const void *rtkl_data_path(const rtk_world *world, const rtkl_mirror *mirror,
                           const rtkl_data_key *key, char *text, size_t size) {
    return write_path(world, mirror, key, MOST_STEPS_SHOWN, text, size);
}

const void *rtkl_locate_entry(rtk_world *world, const void *object, size_t item, char *text,
                              size_t size) {
    const rtkl_data_entry *entries = rtk_items(object, RTKL_DATA_ENTRIES);
    bool exists = item < rtk_item_count(object, RTKL_DATA_ENTRIES);
    const rtkl_mirror *mirror = rtk_kind_of(object) == &rtkl_slice_kind
                                    ? rtkl_find_mirror(world, ((const rtkl_slice *)object)->mirror)
                                    : object;
    return rtkl_data_path(world, mirror, exists ? &entries[item].key : NULL, text, size);
}
