/* For a builder whose own arguments would not make its asset again in another process. */
#ifndef RTKL_SAVE_RECIPES_H
#define RTKL_SAVE_RECIPES_H

#include "lua_bindings/binding.h"

/* Pops `count` arguments, with which a load calls `builder` to make the new asset below them. */
void rtkl_note_recipe(lua_State *L, const char *builder, int count);

#endif
