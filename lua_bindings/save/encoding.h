/* The bytes of a save's script section; see docs/save_format.md. */
#ifndef RTKL_SAVE_ENCODING_H
#define RTKL_SAVE_ENCODING_H

#include "lua_bindings/binding.h"

/* These numbers are in saves. A tag from the last up is itself an integer. */
enum {
    RTKL_TAG_NIL,
    RTKL_TAG_FALSE,
    RTKL_TAG_TRUE,
    RTKL_TAG_INTEGER,
    RTKL_TAG_FLOAT,
    RTKL_TAG_STRING,
    RTKL_TAG_NODE,
    RTKL_TAG_LIST,
    RTKL_TAG_SMALL
};

enum { RTKL_DEEPEST_LIST = 8, RTKL_CODING_SLOTS = 4 * RTKL_DEEPEST_LIST };

static inline _Noreturn void rtkl_refuse_saved_values(lua_State *L) {
    rtkl_error(L, "the save's script values are malformed");
}

extern const rtkl_member rtkl_save_encoding_functions[], rtkl_save_decoding_functions[];

#endif
