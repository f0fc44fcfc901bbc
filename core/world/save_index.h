/* The objects and assets that a save names by number, and a script's part in saving and loading.
 * It lies below save/ so that a language binding can number its own values in the same way. */
#ifndef RTK_WORLD_SAVE_INDEX_H
#define RTK_WORLD_SAVE_INDEX_H

#include "world/store.h"

typedef struct rtk_saved_asset {
    const char *kind, *name;
    const char *given_name; /* It is the host's, from rtk_world_name_asset, or "". */
    uint64_t digest;
    /* Unless `holder` is 0, the asset with that number uses this one, which has this rank among
     * those of its kind and name there. */
    uint32_t holder, rank;
    bool is_stock;

    /* The rest is not saved. */
    const rtk_asset *asset; /* While loading, it is NULL until it has been found. */
    const rtk_asset *hint;  /* The loading world has this one in the same place. */
    bool is_hint_of_setup;
    bool is_needed; /* An object that a load brings back names it. */

    /* These are for saving. */
    rtk_id user;      /* This is the first of those objects. */
    bool is_of_setup; /* One of them is from the set-up. */
    bool is_scripts;  /* The script's section says how to find it. */
} rtk_saved_asset;

typedef RTK_ARRAY(const rtk_asset *) rtk_asset_list;

/* Numbers count from 1, and 0 is none. */
typedef struct rtk_save_index {
    rtk_world *world;
    RTK_ARRAY(rtk_id) objects;
    RTK_ARRAY(rtk_saved_asset) assets;
    rtk_map numbers; /* While saving, it has them by id and by asset. */

    rtk_asset_list offered; /* While loading, these may be what the save means, likeliest first. */
    rtk_map offered_set, taken;
    void *script_context; /* A script's saver keeps its own state here, until `finish`. */
} rtk_save_index;

void rtk_save_index_free(rtk_save_index *self);

/* Each gives 0 when out of memory. */
uint32_t rtk_number_object(rtk_save_index *self, rtk_id id);
uint32_t rtk_number_asset(rtk_save_index *self, const rtk_asset *asset);
/* Notes which of the numbered assets lie inside others. False when out of memory. */
bool rtk_find_holders(rtk_save_index *self);

/* Adds the asset and all that it uses to the list, but for those that are in the set already. False
 * when out of memory. */
bool rtk_list_assets(const rtk_allocator *allocator, const rtk_asset *asset, rtk_asset_list *list,
                     rtk_map *set);

/* Calls the function for the assets that the world's objects name, oldest object first, until it
 * gives false. It may hear of one asset many times. */
typedef bool rtk_asset_visitor(void *context, const rtk_object *user, const rtk_asset *asset);
bool rtk_each_used_asset(const rtk_world *world, rtk_asset_visitor *visit, void *context);

bool rtk_offer_asset(rtk_save_index *self, const rtk_asset *asset);
/* Looks for an asset with the same content among those offered. If it `may_differ`, as after an
 * edit, one in the same place or with the same name will do. Sets `asset`, and gives it or NULL. */
const rtk_asset *rtk_match_asset(rtk_save_index *self, uint32_t number, bool may_differ);
/* Sets the world's error for an asset that was not found. */
rtk_status rtk_refuse_missing_asset(const rtk_save_index *self, uint32_t number);

/* A script keeps values outside the pools, and writes and reads those itself. */
typedef struct rtk_script_saver {
    const rtk_kind *(*find_kind)(const char *name);
    /* Objects of such a kind only mirror the script's values, so a load leaves them out. */
    bool (*is_mirror)(const rtk_kind *kind);
    rtk_status (*end_setup)(rtk_world *world);

    /* The bytes are good until `finish`. */
    rtk_status (*write)(rtk_save_index *index, rtk_bytes *out);
    /* Finds the assets that it can, and plans its own changes without making any. */
    rtk_status (*prepare)(rtk_save_index *index, rtk_world *scratch, rtk_bytes saved);
    /* Refuses saved state that the world's own inclusion could not be given. */
    rtk_status (*check_included)(const rtk_object *own, const rtk_object *saved);
    rtk_status (*commit)(rtk_save_index *index);
    /* This ends every save and every load, however it went. */
    void (*finish)(rtk_save_index *index);
} rtk_script_saver;

#endif
