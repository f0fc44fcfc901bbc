/* A copy of a plain value or of tables of them, as state. Aliases and cycles are kept. */
#ifndef RTKL_DATA_PACK_H
#define RTKL_DATA_PACK_H

#include "lua_bindings/binding.h"

#include <retake/rewind.h>

/* What is hashed needs its keys sorted, which costs more. */
typedef enum rtkl_pack_order { RTKL_ANY_ORDER, RTKL_SORTED } rtkl_pack_order;

/* The bytes lie in the userdata on top of the stack, which starts as nil or an earlier call's and
 * is replaced if it is too small. An error starts with `subject` and gives the path. */
rtk_bytes rtkl_pack(lua_State *L, rtk_world *world, int index, const char *subject,
                    rtkl_pack_order order);
/* Whether bytes from a save are safe to unpack. */
bool rtkl_is_packed(const rtk_world *world, rtk_bytes packed);
void rtkl_unpack(lua_State *L, rtk_world *world, rtk_bytes packed);

#endif
