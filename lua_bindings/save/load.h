/* The load of a script's values, which has three steps:
 *
 * 1. Saved values are paired with those of the loading script that stand in the same places. A
 *    paired table or variable will be written in place, so the script's own aliases stay good. One
 *    that is the script's own, such as a file's local without `locals`, will not be written at all.
 * 2. What the saved world needs and has no pair is made. Nothing else sees those values yet.
 * 3. Once nothing can be refused any more, the commit changes the script's values.
 *
 * The helper is a retake.save.Finder. */
#ifndef RTKL_SAVE_LOAD_H
#define RTKL_SAVE_LOAD_H

#include "lua_bindings/save/graph.h"
#include "lua_bindings/save/save.h"

/* These are stack slots, in every step. */
enum {
    RTKL_LOADED = RTKL_HELPER + 1, /* Each node's pair, hint or new value, by its number. */
    RTKL_STACKS,                   /* The values of each of the graph's stacks. */
    RTKL_LAST_LOAD_SLOT = RTKL_STACKS
};

typedef struct rtkl_upvalue {
    const char *name;
    size_t length;
    bool is_of_file;
    bool is_outer; /* Closures of other functions may have the same variable. */
} rtkl_upvalue;

/* The function of the loading script that a saved one means. */
typedef struct rtkl_function {
    bool is_sought, is_found;
    int upvalue_count;
    const rtkl_upvalue *upvalues;

    /* This describes the last prototype that was compared with it. */
    const void *prototype;
    bool is_same, is_twin;
} rtkl_function;

/* A node that waits for its parts, of which it has come to the next. */
typedef struct rtkl_step {
    rtkl_node *node;
    uint32_t next;
} rtkl_step;

typedef struct rtkl_load {
    lua_State *L;
    rtk_save_index *index;
    rtk_world *world, *scratch;
    rtk_bytes section;
    rtk_arena arena;
    rtkl_graph graph;
    bool has_prototypes;
    bool is_edited; /* The script has functions that the saved one had not. */

    rtkl_function *functions; /* By their numbers in the save. A task's cell has 0. */
    rtk_map pairs;            /* The node of each paired value or upvalue, by its address. */
    RTK_ARRAY(rtkl_node *) unfinished; /* They are made, and the commit completes them. */
    RTK_ARRAY(rtkl_step) steps;
} rtkl_load;

/* Pushes the node's pair, hint or new value. A variable's is a closure that has it. */
static inline void rtkl_push_node(const rtkl_load *self, const rtkl_node *node) {
    lua_rawgeti(self->L, RTKL_LOADED, node->number);
}

/* Pops that. */
static inline void rtkl_set_node(const rtkl_load *self, const rtkl_node *node) {
    lua_rawseti(self->L, RTKL_LOADED, node->number);
}

static inline rtkl_node *rtkl_pair_of(const rtkl_load *self, const void *address) {
    return rtk_map_get(&self->pairs, (uintptr_t)address);
}

/* ---- load.c ---- */

void *rtkl_load_allocate(rtkl_load *self, size_t count, size_t item_size);
/* The id that a saved object has in the loading world. */
rtk_id rtkl_loaded_id(const rtkl_load *self, const rtkl_node *object);

/* ---- pairing.c and open_variables.c ---- */

void rtkl_pair_values(rtkl_load *load);
/* Marks as the script's own the paired variables whose functions are still running. */
void rtkl_find_open_variables(rtkl_load *self);

/* ---- making.c ---- */

/* Pushes what a saved value stands for, which is made if need be. A table may still be empty. */
void rtkl_push_loaded(rtkl_load *self, const rtkl_saved *saved);
/* The same for a place whose present value is on top of the stack, and is replaced. */
void rtkl_load_over(rtkl_load *self, const rtkl_saved *saved);
/* Makes all that the unfinished nodes hold. */
void rtkl_make_the_rest(rtkl_load *self);
/* Says that the node's value is made, and that the commit must complete it. */
void rtkl_leave_unfinished(rtkl_load *self, rtkl_node *node);
/* Gives a new constant its contents and their metamethods. */
void rtkl_seal_constant(rtkl_load *self, const rtkl_node *node);

/* ---- closures.c ---- */

/* NULL if the script has none like it. */
const rtkl_function *rtkl_function_of(rtkl_load *self, const rtkl_node *closure);
/* Whether the closure on top of the stack is of that function. */
bool rtkl_is_closure_of(rtkl_load *self, const rtkl_node *closure);
/* The name, the variable and the mark that the closure was saved with for an upvalue, or NULL. */
const rtkl_saved *rtkl_saved_upvalue(const rtkl_node *closure, const rtkl_upvalue *upvalue);
/* Pushes the closure, and makes its variables. */
void rtkl_make_closure(rtkl_load *self, rtkl_node *node);
/* Gives it those variables, and says which of them rewind. */
void rtkl_commit_closure(rtkl_load *self, const rtkl_node *node);

/* ---- commit.c ---- */

void rtkl_commit_values(rtkl_load *self);

#endif
