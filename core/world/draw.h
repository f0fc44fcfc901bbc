/* The "draw" event and the list that its handlers fill. The list is derived, so it is neither
 * recorded nor hashed: it is drawn again from whatever state a rewind brings. */
#ifndef RTK_WORLD_DRAW_H
#define RTK_WORLD_DRAW_H

#include "world/store.h"

#include <retake/draw.h>

extern const rtk_system rtk_draw_system;
/* A world's one object of this kind is the argument of its "draw" handlers. */
extern const rtk_kind rtk_draw_kind;
extern const rtk_struct rtk_drawing_table;

#endif
