/* A script's part in a save: the values that its world's callbacks, `data` and tasks reach.
 *
 * These files do what must be done for each value. What is decided once for each function, asset
 * or name, they ask of a helper from scripts/retake/save/. */
#ifndef RTKL_SAVE_SAVE_H
#define RTKL_SAVE_SAVE_H

#include "lua_bindings/binding.h"
#include "world/save_index.h"

/* ---- saver.c ---- */

/* Makes a new world's saves cover its script's values. */
void rtkl_install_saver(lua_State *L, rtk_world *world);
/* Pushes a table that lasts as long as the world. */
void rtkl_push_save_notes(lua_State *L, const rtk_world *world);
/* Calls a function of `retake.save` with the access and the values on top of the stack, and leaves
 * the helper that it gives. */
void rtkl_make_helper(lua_State *L, rtk_save_index *index, const char *name, int count);
/* Pops a value, and keeps it until the save or the load has ended. */
void rtkl_keep_for_now(lua_State *L, const rtk_world *world);
void rtkl_push_kept_for_now(lua_State *L, const rtk_world *world);

/* A save or a load has its helper in this stack slot. */
enum { RTKL_HELPER = 2 };

/* Pushes a method of the helper, and the helper as its first argument. */
static inline void rtkl_push_method(lua_State *L, const char *name) {
    lua_getfield(L, RTKL_HELPER, name);
    lua_pushvalue(L, RTKL_HELPER);
}

static inline void rtkl_check_memory(lua_State *L, bool has_enough) {
    if (!has_enough)
        rtkl_error(L, "out of memory");
}

/* ---- access.c ---- */

/* Pushes the functions through which a helper reads one save's world. */
void rtkl_push_save_access(lua_State *L, rtk_save_index *index);
/* The asset with that number in the save. A number that is out of range is refused. */
rtk_saved_asset *rtkl_saved_asset(lua_State *L, const rtk_save_index *index, lua_Integer number);
/* Says that the saved asset is the value on top of the stack, and pops it. */
void rtkl_provide_asset(lua_State *L, const rtk_save_index *index, rtk_saved_asset *saved);

/* ---- standard.c ---- */

/* Pushes a table of the harmless values that every process has, by their names in a save. */
void rtkl_push_standard_values(lua_State *L);

/* ---- survey.c and inventory.c ---- */

/* This is `search` of the access, which has the index as its upvalue. */
int rtkl_survey_values(lua_State *L);
/* Pushes a retake.save.Inventory of what the script has now. */
void rtkl_push_inventory(lua_State *L, rtk_world *world);

/* ---- write.c and load.c: the hooks of an rtk_script_saver ---- */

rtk_status rtkl_write_values(rtk_save_index *index, rtk_bytes *out);
rtk_status rtkl_prepare_load(rtk_save_index *index, rtk_world *scratch, rtk_bytes saved);
rtk_status rtkl_commit_load(rtk_save_index *index);
/* It may be called for a save too. */
void rtkl_free_load(rtk_save_index *index);

/* ---- recipes.c ---- */

/* From now on, the definitions of new assets are kept. This gives how many have been so far. */
lua_Integer rtkl_start_recipes(lua_State *L);
/* The asset on top of the stack has just been made from the value at `index`. */
void rtkl_note_shorthand(lua_State *L, const char *kind, int index);
/* Pushes the table of recipes by asset, and then that of builders by name. */
void rtkl_push_recipes(lua_State *L);
/* Pushes a list of the assets that one uses, however indirectly. Host values stay wrapped. */
void rtkl_push_parts(lua_State *L, const rtk_asset *asset);

#endif
