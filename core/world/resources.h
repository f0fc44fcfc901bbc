/* The text and assets that a world's state names by key.
 *
 * No feature counts references. Now and then, between frames, the world looks through its state
 * for keys, and lets go of what neither the state nor any history could still name. */
#ifndef RTK_WORLD_RESOURCES_H
#define RTK_WORLD_RESOURCES_H

#include "base/asset.h"
#include "base/map.h"
#include "world/kind.h"

typedef struct rtk_resource {
    const rtk_asset *asset; /* NULL for text. */
    uint64_t key;
    uint64_t first_used, last_used; /* These are epochs. */
    size_t length;
    char text[];
} rtk_resource;

typedef struct rtk_resources {
    rtk_map by_key;
    rtk_map by_asset;
    uint64_t serial;
    /* Counts collections. A state taken in an epoch names only what was there by then, and was
     * used in it or later. */
    uint64_t epoch;
    size_t bytes_since_collection, collect_at;
} rtk_resources;

/* NULL gives 0. */
rtk_status rtk_intern(rtk_world *world, const char *text, rtk_name *out);
rtk_status rtk_intern_bytes(rtk_world *world, const char *text, size_t length, rtk_name *out);
/* NULL for 0, and for a name that was not interned. */
const char *rtk_text(const rtk_world *world, rtk_name name);
size_t rtk_text_length(const rtk_world *world, rtk_name name);

/* Keeps the asset for as long as state or history has the key, for rtk_held. NULL gives 0. */
rtk_status rtk_hold(rtk_world *world, const void *asset, rtk_asset_key *out);

RTK_STATE_BEGIN
/* An rtk_value as state. All zeros is nil. A kind may add types of its own after the last
 * rtk_type, whose content is an object. */
typedef struct rtk_stored {
    uint64_t content[2];
    uint64_t type;
} rtk_stored;
RTK_STATE_END

rtk_status rtk_value_store(rtk_world *world, rtk_value value, rtk_stored *out);
/* An object comes back as it went in, alive or not. */
rtk_value rtk_value_load(const rtk_world *world, const rtk_stored *stored);

void rtk_mark_resources(rtk_world *world, const void *object);
void rtk_collect_resources(rtk_world *world);
void rtk_collect_resources_if_due(rtk_world *world);
void rtk_resources_free(rtk_world *world);

#endif
