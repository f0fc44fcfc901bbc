/* Where a script's files are. */
#ifndef RTKL_IO_PATH_H
#define RTKL_IO_PATH_H

#include "lua_bindings/binding.h"

/* An argument that names a file to read: beside the calling script, or else from the working
 * folder. Raises if it is in neither. The result lives on the stack. */
const char *rtkl_check_input_path(lua_State *L, int index, const char *name);

#endif
