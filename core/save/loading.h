/* A save on its way into a world. It is first read into a scratch world, which has the same pools
 * and keys, so that all of it can be checked before the real one changes. */
#ifndef RTK_SAVE_LOADING_H
#define RTK_SAVE_LOADING_H

#include "save/directory.h"
#include "world/setup.h"

/* A place in the scratch world that waits for the key of an asset. */
typedef struct rtk_asset_place {
    void *place;
    uint32_t number;
} rtk_asset_place;

typedef struct rtk_loading {
    rtk_world *world, *scratch;
    const rtk_world_setup *setup;
    /* Otherwise it is only compared, so mirrors are read too and no asset has to be found. */
    bool is_for_real;
    rtk_directory saved;
    /* These go by a kind's number in the save. Each is NULL for a kind that this release lacks. */
    const rtk_kind_layout *layouts[RTK_MAX_POOLS];
    rtk_save_index index;
    RTK_ARRAY(rtk_asset_place) asset_places;
    rtk_map edited_places; /* It has the number for each of those whose asset has since changed. */
} rtk_loading;

/* ---- scratch.c ---- */

/* Reads the directory, and makes the scratch world with its pools and text. Close it in any
 * case. */
rtk_status rtk_loading_open(rtk_loading *self, rtk_world *world, rtk_bytes save, bool is_for_real);
void rtk_loading_close(rtk_loading *self);
/* Holds the asset, which may be NULL, under the same key in both worlds. */
rtk_status rtk_loading_hold(rtk_loading *self, const void *asset, rtk_asset_key *out);
/* The same for text. */
rtk_status rtk_loading_intern(rtk_loading *self, const char *text, rtk_name *out);
/* Whether the objects of the kind only mirror a script's values. */
bool rtk_loading_is_mirror(const rtk_loading *self, const rtk_kind *kind);

/* ---- ids.c ---- */

/* Gives each saved object the id that it will have, in `index.objects`. */
rtk_status rtk_choose_ids(rtk_loading *self);

/* ---- read.c ---- */

/* Brings the saved objects into the scratch world, all but the keys of their assets. */
rtk_status rtk_read_state(rtk_loading *loading);

/* ---- check.c ---- */

/* These refuse a scratch world that a later call could not bear. The first goes by the field tables
 * and by owners. The second runs each kind's own check, which relies on the first. */
rtk_status rtk_check_loaded_rows(rtk_loading *self);
rtk_status rtk_check_loaded_kinds(rtk_loading *self);

/* ---- refit.c ---- */

/* Between those two, this fits the objects to assets that have been edited since the save. */
rtk_status rtk_refit_loaded(rtk_loading *self);

#endif
