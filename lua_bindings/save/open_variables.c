/* Without `locals`, a variable of a function that is still running is the script's own, as it is
 * for a task. It is a slot of a stack, so a value that is written to it shows there. */
#include "lua_bindings/save/load.h"
#include "lua_bindings/save/values.h"

static void note_if_open(lua_State *L, void *context) {
    const rtkl_graph *graph = context;
    uintptr_t offset = (uintptr_t)lua_touserdata(L, -1) - (uintptr_t)graph->nodes;
    if (lua_islightuserdata(L, -1) && offset < graph->node_count * sizeof(rtkl_node))
        graph->nodes[offset / sizeof(rtkl_node)].is_own = true;
}

/* Nothing here can fail halfway, so every variable gets its value back. */
void rtkl_find_open_variables(rtkl_load *self) {
    lua_State *L = self->L;
    rtkl_graph *graph = &self->graph;
    rtkl_node *end = graph->nodes + graph->node_count;
    lua_createtable(L, (int)graph->node_count, 0);
    for (rtkl_node *node = graph->nodes; node < end; node++) {
        if (!node->may_be_open)
            continue;
        rtkl_push_node(self, node);
        lua_getupvalue(L, -1, node->upvalue);
        lua_rawseti(L, -3, node->number);
        lua_pushlightuserdata(L, node);
        lua_setupvalue(L, -2, node->upvalue);
        lua_pop(L, 1);
    }
    rtkl_each_running(L, note_if_open, graph);
    for (rtkl_node *node = graph->nodes; node < end; node++) {
        if (!node->may_be_open)
            continue;
        rtkl_push_node(self, node);
        lua_rawgeti(L, -2, node->number);
        lua_setupvalue(L, -2, node->upvalue);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}
