/* A script's part in a save. scripts/retake/save/ does the work, and these files serve it. */
#ifndef RTKL_SAVE_SAVE_H
#define RTKL_SAVE_SAVE_H

#include "lua_bindings/binding.h"
#include "world/save_index.h"

/* Makes a new world's saves cover its script's values. */
void rtkl_install_saver(lua_State *L, rtk_world *world);
/* Pushes a table that lasts as long as the world. */
void rtkl_push_save_notes(lua_State *L, const rtk_world *world);
/* Pushes the functions through which the Lua half reads and changes one save's world. */
void rtkl_push_save_access(lua_State *L, rtk_save_index *index, rtk_world *scratch);

/* From now on, the definitions of new assets are kept. This gives how many have been so far. */
lua_Integer rtkl_start_recipes(lua_State *L);
/* The asset on top of the stack has just been made from the value at `index`. */
void rtkl_note_shorthand(lua_State *L, const char *kind, int index);
/* Pushes the table of recipes by asset, and then that of builders by name. */
void rtkl_push_recipes(lua_State *L);
/* Pushes a list of the assets that one uses, however indirectly. Host values stay wrapped. */
void rtkl_push_parts(lua_State *L, const rtk_asset *asset);

#endif
