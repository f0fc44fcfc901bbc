/* `retake.system`: what the command needs of the operating system and Lua lacks. */
#ifndef RTKL_COMMAND_SYSTEM_H
#define RTKL_COMMAND_SYSTEM_H

#include "lua_bindings/binding.h"

int rtkl_open_system(lua_State *L);

/* spawn(mode, program, ...) -> file, or nil and why not
 *
 * With "w" the file is the program's input, and with "r" its output and errors. "rw" gives
 * its output and then its input. Closing that output closes both. */
int rtkl_spawn(lua_State *L);
/* Pushes a list of the arguments from `first` on, which ends in NULL. There must be one. */
const char **rtkl_push_words(lua_State *L, int first);

/* isolate(seconds, module, ...) -> ending, result, output
 *
 * Calls the module's `run` with the other strings, in a process of its own. That process may be a
 * fresh one, so the strings must say all that it needs. After the seconds, the module's
 * `on_timeout` is called from wherever `run` is. `ending` is "returned", "timeout", or what else
 * ended the process; `result` is the string that either function returned; `output` is what was
 * printed. */
int rtkl_isolate(lua_State *L);
/* Is that process, given the module's name and the strings. Returns its exit status. */
int rtkl_work_in_isolation(lua_State *L, const char *const *words, FILE *result);

#endif
