/* `retake.system`: what the command needs of the operating system and Lua lacks. */
#ifndef RTKL_COMMAND_SYSTEM_H
#define RTKL_COMMAND_SYSTEM_H

#include "lua_bindings/binding.h"

int rtkl_open_system(lua_State *L);

/* isolate(body, seconds, on_timeout) -> ending, result, output
 *
 * Calls `body` in a process of its own. `ending` is "returned", "timeout", or what else ended the
 * process; `result` is the string that `body` or `on_timeout` returned; `output` is what was
 * printed. */
int rtkl_isolate(lua_State *L);

#endif
