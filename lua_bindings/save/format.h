/* The bytes of a save's script section; see docs/save_format.md. */
#ifndef RTKL_SAVE_FORMAT_H
#define RTKL_SAVE_FORMAT_H

#include "lua_bindings/binding.h"

#include <stdlib.h>

/* These numbers are in saves. A tag from the last up is itself an integer. */
typedef enum rtkl_tag {
    RTKL_TAG_NIL,
    RTKL_TAG_FALSE,
    RTKL_TAG_TRUE,
    RTKL_TAG_INTEGER,
    RTKL_TAG_FLOAT,
    RTKL_TAG_STRING,
    RTKL_TAG_NODE,
    RTKL_TAG_LIST,
    RTKL_TAG_SMALL
} rtkl_tag;

/* Version 1 lacks the last part, which lists modules. */
enum { RTKL_SECTION_PARTS = 8 };

/* A saved closure has these for each upvalue. */
enum { RTKL_UPVALUE_NAME, RTKL_UPVALUE_VARIABLE, RTKL_UPVALUE_MARK, RTKL_UPVALUE_ITEMS };

static inline _Noreturn void rtkl_refuse_saved_values(lua_State *L) {
    lua_pushliteral(L, "the save's script values are malformed");
    lua_error(L);
    abort(); /* Lua does not declare that lua_error never returns. */
}

#endif
