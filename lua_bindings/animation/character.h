#ifndef RTKL_ANIMATION_CHARACTER_H
#define RTKL_ANIMATION_CHARACTER_H

#include "lua_bindings/reader.h"

#include <retake/character.h>

/* Reads the table's `root_motion`, if it has one. What it makes stays on the stack. */
void rtkl_read_root_motion(rtkl_reader *reader, int table, rtk_clip_options *options);

/* Adds `gait` to clips. */
void rtkl_open_gaits(lua_State *L);

#endif
