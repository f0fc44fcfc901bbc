/* Pairs saved values with those of the loading script that stand in the same places. */
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/save/load.h"
#include "lua_bindings/save/values.h"
#include "lua_bindings/task/task.h"
#include "lua_bindings/userdata.h"

/* The script's own values are paired first, and the items of lists last. */
typedef enum priority { OWN, HELD, NAMED, LISTED, RANKS } priority;

/* These are stack slots. */
enum { ANCHORS = RTKL_LAST_LOAD_SLOT + 1, PROPOSED };

typedef struct proposal {
    rtkl_node *node;
    int live; /* Its place in PROPOSED. */
    struct proposal *next;
} proposal;

typedef struct pairing {
    rtkl_load *load;
    lua_State *L;
    struct {
        proposal *first, *last;
    } queues[RANKS];
    int proposed;
} pairing;

/* The other sorts say all that they are, and need no counterpart. */
static bool seeks_pair(const rtkl_saved *saved) {
    enum {
        SORTS = 1 << RTKL_NODE_TABLE | 1 << RTKL_NODE_CLOSURE | 1 << RTKL_NODE_OTHER |
                1 << RTKL_NODE_ASSET | 1 << RTKL_NODE_CONSTANT
    };
    return saved->tag == RTKL_TAG_NODE && !saved->node->is_paired && SORTS & 1 << saved->node->sort;
}

/* Pops a live value. The pair is made when its turn comes, and if it still can be. */
static void propose(pairing *self, const rtkl_saved *saved, priority rank) {
    if (!seeks_pair(saved) || lua_isnil(self->L, -1)) {
        lua_pop(self->L, 1);
        return;
    }
    proposal *new = rtkl_load_allocate(self->load, 1, sizeof *new);
    *new = (proposal){saved->node, ++self->proposed, NULL};
    lua_rawseti(self->L, PROPOSED, new->live);
    *(self->queues[rank].first ? &self->queues[rank].last->next : &self->queues[rank].first) = new;
    self->queues[rank].last = new;
}

/* ---- Pairs. These leave the live value on top of the stack. ---- */

static void accept(const pairing *self, rtkl_node *node) {
    lua_pushvalue(self->L, -1);
    rtkl_set_node(self->load, node);
}

static void claim(const pairing *self, rtkl_node *node, const void *address) {
    rtkl_load *load = self->load;
    rtkl_check_memory(self->L,
                      rtk_map_put(&load->world->allocator, &load->pairs, (uintptr_t)address, node));
    accept(self, node);
    node->is_paired = true;
}

/* The saved closure has the variable as its upvalue `used`, and the live one as `number`. */
static void pair_variable(pairing *self, const rtkl_node *closure, int used, rtkl_node *variable,
                          int number) {
    const void *id = lua_upvalueid(self->L, -1, number);
    if (!id || rtkl_pair_of(self->load, id))
        return;
    claim(self, variable, id);
    variable->upvalue = (uint8_t)number;
    variable->user = (uint32_t)closure->closure.function.integer;
    variable->user_upvalue = (uint8_t)used;
    variable->is_own = self->load->functions[variable->user].upvalues[used - 1].is_of_file &&
                       variable->variable.is_state.tag == RTKL_TAG_FALSE;
    variable->may_be_open = !variable->is_own &&
                            variable->variable.is_state.tag == RTKL_TAG_FALSE &&
                            !rtkl_is_closed_upvalue(self->L, -1, number);
    if (seeks_pair(&variable->variable.value)) {
        lua_getupvalue(self->L, -1, number);
        propose(self, &variable->variable.value, variable->is_own ? OWN : NAMED);
    }
}

static rtkl_node *unpaired_variable(const rtkl_node *closure, const rtkl_upvalue *upvalue) {
    const rtkl_saved *saved = rtkl_saved_upvalue(closure, upvalue);
    rtkl_node *variable = saved ? saved[RTKL_UPVALUE_VARIABLE].node : NULL;
    return variable && !variable->is_paired ? variable : NULL;
}

static void pair_closure(pairing *self, rtkl_node *node) {
    const rtkl_function *function =
        rtkl_is_closure_of(self->load, node) ? rtkl_function_of(self->load, node) : NULL;
    if (!function)
        return;
    claim(self, node, lua_topointer(self->L, -1));
    for (int number = 1; number <= function->upvalue_count; number++) {
        rtkl_node *variable = unpaired_variable(node, &function->upvalues[number - 1]);
        if (variable)
            pair_variable(self, node, number, variable, number);
    }
}

static void pair_table(pairing *self, rtkl_node *node, priority rank) {
    lua_State *L = self->L;
    claim(self, node, lua_topointer(L, -1));
    node->is_own = rank == OWN && !rtkl_has_role(node, "state");
    if (seeks_pair(&node->table.metatable) && lua_getmetatable(L, -1))
        propose(self, &node->table.metatable, node->is_own ? OWN : NAMED);
    const rtkl_saved *entries = &node->table.entries;
    for (const rtkl_saved *key = entries->items; key < entries->items + entries->count; key += 2) {
        if (key->tag == RTKL_TAG_NODE || !seeks_pair(key + 1))
            continue;
        rtkl_push_saved(L, key);
        lua_rawget(L, -2);
        propose(self, key + 1, node->is_own ? OWN : key->tag == RTKL_TAG_STRING ? NAMED : LISTED);
    }
}

/* What a module or a constant holds must not be overwritten with another's contents. */
static bool may_overwrite(lua_State *L, const rtkl_saved *anchor, priority rank) {
    if (rank == OWN || anchor->tag == RTKL_TAG_STRING)
        return true;
    lua_pushvalue(L, -1);
    bool is_anchored = lua_rawget(L, ANCHORS) != LUA_TNIL;
    lua_pop(L, 1);
    return !is_anchored;
}

/* The first hint stands. The helper also needs a constant's, to find the parts of that constant. */
static void take_hint(const pairing *self, rtkl_node *node) {
    lua_State *L = self->L;
    if (node->has_hint)
        return;
    node->has_hint = true;
    accept(self, node);
    if (node->sort == RTKL_NODE_CONSTANT) {
        lua_getfield(L, RTKL_HELPER, "hints");
        lua_pushvalue(L, -2);
        lua_rawseti(L, -2, node->constant.digest.integer);
        lua_pop(L, 1);
    }
}

static void try_pair(pairing *self, rtkl_node *node, priority rank) {
    lua_State *L = self->L;
    rtkl_sort sort = rtkl_sort_of(L, -1, self->load->world);
    /* Version 1 may hold a library such as `os` as a table. It must not be written over. */
    if (node->sort == RTKL_NODE_TABLE && sort == RTKL_OTHER && lua_istable(L, -1) &&
        node->table.anchor.tag == RTKL_TAG_STRING && !rtkl_has_role(node, "definition"))
        node->sort = RTKL_NODE_OTHER;

    if ((node->sort == RTKL_NODE_ASSET && sort == RTKL_ASSET) ||
        (node->sort == RTKL_NODE_CONSTANT && sort == RTKL_CONSTANT)) {
        take_hint(self, node);
    } else if (node->sort == RTKL_NODE_OTHER && (sort == RTKL_OTHER || sort == RTKL_CLOSURE)) {
        accept(self, node);
        node->is_paired = true;
    } else if (rtkl_pair_of(self->load, lua_topointer(L, -1))) {
        return;
    } else if (node->sort == RTKL_NODE_CLOSURE && sort == RTKL_CLOSURE &&
               may_overwrite(L, &node->closure.anchor, rank)) {
        pair_closure(self, node);
    } else if (node->sort == RTKL_NODE_TABLE && sort == RTKL_TABLE &&
               !rtkl_has_role(node, "definition") && may_overwrite(L, &node->table.anchor, rank)) {
        pair_table(self, node, rank);
    }
}

static void settle(pairing *self, priority last) {
    for (priority rank = OWN; rank <= last;) {
        const proposal *next = self->queues[rank].first;
        if (!next) {
            rank++;
            continue;
        }
        self->queues[rank].first = next->next;
        if (!next->node->is_paired) {
            lua_rawgeti(self->L, PROPOSED, next->live);
            try_pair(self, next->node, rank);
            lua_pop(self->L, 1);
        }
        rank = OWN;
    }
}

/* ---- Roots ---- */

/* An object's `data` is paired whatever else holds it. */
static void pair_data(pairing *self) {
    lua_State *L = self->L;
    const rtkl_load *load = self->load;
    int top = lua_gettop(L), present = top + 1, former = top + 2;
    rtkl_push_world(L, load->world, RTKL_WORLD_DATA);
    rtkl_push_world(L, load->world, RTKL_WORLD_FORMER_DATA);
    for (uint32_t i = 0; i < load->graph.data.count; i++, lua_settop(L, former)) {
        const rtkl_saved *row = load->graph.data.items[i].items;
        lua_Integer owner = (lua_Integer)rtkl_loaded_id(load, row[0].node);
        bool has_data =
            lua_rawgeti(L, present, owner) != LUA_TNIL || lua_rawgeti(L, former, owner) != LUA_TNIL;
        if (has_data && rtkl_is_node(&row[1], RTKL_NODE_TABLE) && !row[1].node->is_paired &&
            !rtkl_has_role(row[1].node, "definition") && !rtkl_pair_of(load, lua_topointer(L, -1)))
            pair_table(self, row[1].node, NAMED);
    }
    lua_settop(L, top);
}

static bool is_closure(const rtkl_saved *saved) {
    return rtkl_is_node(saved, RTKL_NODE_CLOSURE);
}

static void propose_held(pairing *self) {
    const rtkl_load *load = self->load;
    for (uint32_t i = 0; i < load->graph.held.count; i++) {
        const rtkl_saved *row = load->graph.held.items[i].items;
        rtkl_push_asset(self->L, rtkl_saved_asset(self->L, load->index, row[0].integer)->hint);
        propose(self, &row[1], is_closure(&row[1]) ? HELD : NAMED);
    }
}

/* These count from 0. A stack has a condition and then its frames; see task/capture.c. */
typedef struct frame {
    int64_t function, first_register, end;
} frame;

enum { FRAME_VARARGS = 2, FRAME_REGISTERS, FRAME_HEAD };

typedef int64_t count_reader(void *values, int64_t place);

static int64_t saved_count(void *values, int64_t place) {
    const rtkl_saved *saved = &((const rtkl_saved *)values)->items[place];
    return saved->tag == RTKL_TAG_INTEGER ? saved->integer : -1;
}

static int64_t live_count(void *L, int64_t place) {
    lua_rawgeti(L, -1, place + 1);
    int64_t count = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return count;
}

/* Its function is 0 if there is none. */
static frame outermost_frame(void *values, int64_t length, count_reader *count_at) {
    frame last = {.end = 1};
    while (last.end + FRAME_HEAD <= length) {
        int64_t varargs = count_at(values, last.end + FRAME_VARARGS);
        int64_t registers = count_at(values, last.end + FRAME_REGISTERS);
        int64_t room = length - last.end - FRAME_HEAD;
        if (varargs < 0 || registers < 0 || varargs > room || registers > room - varargs)
            return (frame){0};
        int64_t first_register = last.end + FRAME_HEAD + varargs;
        last = (frame){last.end, first_register, first_register + registers};
    }
    return last;
}

/* A task may have gone into other calls since, but it is still in its own function. */
static void propose_frames(pairing *self, const rtkl_saved *values, const rtk_object *stack) {
    lua_State *L = self->L;
    frame saved = outermost_frame((void *)values, values->count, saved_count);
    frame live = outermost_frame(L, rtkl_push_task_values(L, self->load->world, stack), live_count);
    if (saved.function && live.function) {
        lua_rawgeti(L, -1, live.function + 1);
        propose(self, &values->items[saved.function], HELD);
    }
    while (saved.first_register < saved.end && live.first_register < live.end && saved.function &&
           live.function) {
        lua_rawgeti(L, -1, ++live.first_register);
        propose(self, &values->items[saved.first_register++], LISTED);
    }
    lua_pop(L, 1);
}

static void propose_stacks(pairing *self) {
    const rtkl_load *load = self->load;
    for (uint32_t i = 0; i < load->graph.stacks.count; i++) {
        const rtkl_saved *row = load->graph.stacks.items[i].items;
        const rtk_object *stack =
            rtk_lookup(load->world, rtkl_loaded_id(load, row[0].node), &rtkl_task_stack_kind);
        if (stack)
            propose_frames(self, &row[1], stack);
    }
}

static const rtkl_saved *anchor_of(const rtkl_node *node) {
    switch (node->sort) {
    case RTKL_NODE_TABLE:
    case RTKL_NODE_CLOSURE:
    case RTKL_NODE_CONSTANT:
        return &node->fields[0];
    default:
        return node->sort == RTKL_NODE_ASSET ? &node->asset.anchor : NULL;
    }
}

static void propose_anchored(pairing *self) {
    lua_State *L = self->L;
    const rtkl_graph *graph = &self->load->graph;
    lua_getfield(L, RTKL_HELPER, "anchored");
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const rtkl_saved *anchor = anchor_of(&graph->nodes[i]);
        if (!anchor || anchor->tag != RTKL_TAG_STRING)
            continue;
        rtkl_push_saved(L, anchor);
        lua_gettable(L, -2);
        propose(self, &(rtkl_saved){RTKL_TAG_NODE, .node = &graph->nodes[i]}, OWN);
    }
    lua_pop(L, 1);
}

/* ---- What no root leads to ---- */

/* The functions inside an asset are the script's own. */
static void pair_asset(pairing *self, rtkl_node *node) {
    lua_State *L = self->L;
    const rtkl_saved *within = &node->asset.within;
    rtkl_push_method(L, "find_asset");
    rtkl_push_saved(L, &node->asset.index);
    rtkl_push_node(self->load, node);
    lua_call(L, 3, 1);
    if (rtkl_to_asset(L, -1)) {
        accept(self, node);
        node->is_paired = true;
        rtkl_push_values_within(L, rtkl_to_asset(L, -1));
        for (uint32_t i = 0; i < within->count; i++) {
            lua_rawgeti(L, -1, i + 1);
            propose(self, &within->items[i], OWN);
        }
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

/* A load leaves such a variable as it is, so its value must be paired with no other. */
static bool is_own_variable(const rtkl_upvalue *upvalue, const rtkl_node *variable) {
    return upvalue->is_of_file && variable->variable.is_state.tag == RTKL_TAG_FALSE &&
           seeks_pair(&variable->variable.value);
}

/* A closure that was made during play may capture a variable that the set-up's closures have
 * too. */
static void pair_outer_variables(pairing *self, const rtkl_node *node, bool only_own) {
    lua_State *L = self->L;
    const rtkl_function *function = rtkl_function_of(self->load, node);
    for (int used = 1; function && used <= function->upvalue_count; used++) {
        const rtkl_upvalue *upvalue = &function->upvalues[used - 1];
        rtkl_node *variable = upvalue->is_outer ? unpaired_variable(node, upvalue) : NULL;
        if (!variable || (only_own && !is_own_variable(upvalue, variable)))
            continue;
        rtkl_push_method(L, only_own ? "find_sole_variable" : "find_variable");
        rtkl_push_saved(L, &node->closure.function);
        lua_pushinteger(L, used);
        lua_call(L, 3, 2);
        int number = (int)lua_tointeger(L, -1);
        lua_pop(L, 1);
        if (number)
            pair_variable(self, node, used, variable, number);
        lua_pop(L, 1);
    }
}

/* The world may hold another of a file's tables than at set-up, such as another class or weapon. So
 * those go by their variables, before any place in the world can claim them. */
static void pair_own_values(pairing *self) {
    const rtkl_graph *graph = &self->load->graph;
    settle(self, HELD);
    for (uint32_t i = 0; i < graph->node_count && !rtkl_has_locals(self->load->world); i++) {
        if (graph->nodes[i].sort == RTKL_NODE_CLOSURE && !graph->nodes[i].is_paired) {
            pair_outer_variables(self, &graph->nodes[i], true);
            settle(self, HELD);
        }
    }
}

void rtkl_pair_values(rtkl_load *load) {
    lua_State *L = load->L;
    pairing self = {load, L};
    if (!load->graph.node_count)
        return;
    rtkl_check_memory(
        L, rtk_map_reserve(&load->world->allocator, &load->pairs, load->graph.node_count));
    lua_getfield(L, RTKL_HELPER, "anchors");
    lua_createtable(L, (int)load->graph.node_count, 0);
    pair_data(&self);
    propose_held(&self);
    propose_stacks(&self);
    propose_anchored(&self);
    pair_own_values(&self);
    settle(&self, LISTED);
    for (uint32_t i = 0; i < load->graph.node_count; i++) {
        rtkl_node *node = &load->graph.nodes[i];
        if (node->sort == RTKL_NODE_ASSET && node->asset.within.count)
            pair_asset(&self, node);
        else if (node->sort == RTKL_NODE_CLOSURE && !node->is_paired)
            pair_outer_variables(&self, node, false);
        settle(&self, LISTED);
    }
    rtkl_find_open_variables(load);
    lua_settop(L, RTKL_LAST_LOAD_SLOT);
}
