/* A save's script section, read into a graph whose nodes are known to fit each other. */
#ifndef RTKL_SAVE_GRAPH_H
#define RTKL_SAVE_GRAPH_H

#include "base/memory.h"
#include "lua_bindings/save/format.h"

#include <string.h>

typedef struct rtkl_node rtkl_node;

/* A saved value. Any integer has RTKL_TAG_INTEGER. */
typedef struct rtkl_saved {
    rtkl_tag tag;
    uint32_t count; /* Of a string's bytes, or of a list's items. */
    union {
        int64_t integer;
        double number;
        const char *text; /* It lies in the save, and has no 0 at its end. */
        rtkl_node *node;
        const struct rtkl_saved *items;
    };
} rtkl_saved;

typedef enum rtkl_node_sort {
    RTKL_NODE_VARIABLE,
    RTKL_NODE_OBJECT,
    RTKL_NODE_TABLE,
    RTKL_NODE_CLOSURE,
    RTKL_NODE_VECTOR,
    RTKL_NODE_LIBRARY,
    RTKL_NODE_NAMED,
    RTKL_NODE_OTHER,
    RTKL_NODE_CONSTANT,
    RTKL_NODE_NEW_CONSTANT,
    RTKL_NODE_ASSET,
    RTKL_NODE_BUILT,
    RTKL_NODE_SETTINGS,
} rtkl_node_sort;

enum { RTKL_MOST_NODE_FIELDS = 5 };

struct rtkl_node {
    rtkl_node_sort sort;
    uint32_t number;
    /* docs/save_format.md describes these. A library, a named value and any other have a name. */
    union {
        rtkl_saved fields[RTKL_MOST_NODE_FIELDS], name;
        struct {
            rtkl_saved is_state, value;
        } variable;
        struct {
            rtkl_saved index;
        } object;
        struct {
            rtkl_saved anchor, role, borrowed, metatable, entries;
        } table;
        struct {
            rtkl_saved anchor, function, roles, has_marks, upvalues;
        } closure;
        struct {
            rtkl_saved type, floats;
        } vector;
        struct {
            rtkl_saved anchor, digest;
        } constant;
        struct {
            rtkl_saved digest, contents, shown_metatable;
        } new_constant;
        struct {
            rtkl_saved index, anchor, within;
        } asset;
        struct {
            rtkl_saved index, builder, arguments;
        } built;
        struct {
            rtkl_saved object, path;
        } settings;
    };

    /* The rest is what a load has found out; see load.h. */
    bool is_paired, is_own, is_begun, is_made;
    bool has_hint;    /* The script has an asset or a constant in its place. */
    bool may_be_open; /* The variable may belong to a function that is still running. */
    bool is_harmless; /* The variable's present value gives a save no power. */
    uint8_t upvalue;  /* A variable stands for a closure that has it under this number. */
    uint8_t user_upvalue;
    union {
        uint32_t user; /* A variable was paired as `user_upvalue` of this saved function. */
        rtk_id owner;  /* A table is this object's `data`. */
    };
};

/* The items of the last four lists are pairs. */
typedef struct rtkl_graph {
    rtkl_saved locals; /* It is nil if C made the saved world. */
    rtkl_saved functions, digests;
    rtkl_node *nodes;
    uint32_t node_count;
    rtkl_saved held, data, stacks, modules;
} rtkl_graph;

/* The graph lies in the arena, and points into the bytes. */
void rtkl_read_graph(lua_State *L, rtk_arena *arena, rtk_bytes section, rtkl_graph *out);

/* Pushes a plain value or a list of such. A node pushes nil. */
void rtkl_push_saved(lua_State *L, const rtkl_saved *saved);
/* `retake.internal.saved_functions`. */
int rtkl_list_saved_functions(lua_State *L);

static inline bool rtkl_is_node(const rtkl_saved *saved, rtkl_node_sort sort) {
    return saved->tag == RTKL_TAG_NODE && saved->node->sort == sort;
}

static inline bool rtkl_is_text(const rtkl_saved *saved, const char *text, size_t length) {
    return saved->count == length && memcmp(saved->text, text, length) == 0;
}

static inline bool rtkl_has_role(const rtkl_node *table, const char *role) {
    return rtkl_is_text(&table->table.role, role, strlen(role));
}

#endif
