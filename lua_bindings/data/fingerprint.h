/* A quick way to tell that a table has not changed, and that two closures have the same code.
 *
 * Lua has no write barrier for hosts, and `lua_next` costs ten times as much as looking at a slot.
 * So this file, and no other, reads Lua 5.4's own structs. It never writes there, and what it finds
 * only decides whether a value is read again through the public interface. */
#ifndef RTKL_DATA_FINGERPRINT_H
#define RTKL_DATA_FINGERPRINT_H

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

/* Whether this Lua lays its tables out as expected. A host may have changed its own copy. */
bool rtkl_can_fingerprint(lua_State *L);

/* A hash, never 0, of the slots and the metatable of the table that `lua_topointer` gave. It covers
 * addresses, so it must not reach state, and it holds only while what the table held stays
 * alive. */
uint64_t rtkl_fingerprint(const void *address);
/* Starts fetching a table's slots from memory. The table itself should be in the cache by now. */
void rtkl_prefetch_slots(const void *address);

/* Whether this Lua lays its closures out as expected. */
bool rtkl_can_read_prototypes(lua_State *L);
/* An address that the closures of one prototype share, for as long as one of them lives. Without
 * `can_read` it is the closure's own. */
const void *rtkl_prototype_of(lua_State *L, int closure, bool can_read);

/* True only if the upvalue is sure to be a slot of no stack, as when its function has returned. */
bool rtkl_is_closed_upvalue(lua_State *L, int closure, int number);

#endif
