/* Makes the values that the saved world needs. Whatever would change one of the loading script's
 * own values is left for the commit. */
#include "lua_bindings/data/constant.h"
#include "lua_bindings/save/load.h"
#include "lua_bindings/world/handle.h"

void rtkl_leave_unfinished(rtkl_load *self, rtkl_node *node) {
    rtkl_check_memory(self->L, rtk_array_push(&self->world->allocator, &self->unfinished, node));
}

/* ---- Values that need no others. Each of these pushes one. ---- */

static void make_vector(const rtkl_load *self, const rtkl_node *node) {
    rtk_value vector = {.type = (rtk_type)node->vector.type.integer, .floats = {0}};
    memcpy(vector.floats, node->vector.floats.text, node->vector.floats.count);
    rtkl_push_value(self->L, NULL, vector);
}

static void make_settings(const rtkl_load *self, const rtkl_node *node) {
    const rtkl_saved *path = &node->settings.path;
    rtkl_push_object(self->L, self->world, rtkl_loaded_id(self, node->settings.object.node));
    if (!rtkl_push_nested_at(self->L, -1, path->text, path->count))
        rtkl_refuse_saved_values(self->L);
    lua_remove(self->L, -2);
}

/* Calls a method with a field of the node, and with its pair or its hint. */
static void ask(const rtkl_load *self, const char *method, const rtkl_node *node,
                const rtkl_saved *field) {
    rtkl_push_method(self->L, method);
    rtkl_push_saved(self->L, field);
    rtkl_push_node(self, node);
    lua_call(self->L, 3, 1);
}

static void make_constant(const rtkl_load *self, const rtkl_node *node) {
    rtkl_push_method(self->L, "need_constant");
    rtkl_push_saved(self->L, &node->constant.digest);
    rtkl_push_node(self, node);
    rtkl_push_saved(self->L, &node->constant.anchor);
    lua_call(self->L, 4, 1);
}

static void make_asset(rtkl_load *self, rtkl_node *node) {
    if (!node->is_paired) {
        ask(self, "need_asset", node, &node->asset.index);
        return;
    }
    rtkl_leave_unfinished(self, node);
    rtkl_push_node(self, node);
}

/* Lua gives a list's items first, and so does a save. */
static void push_empty_table(lua_State *L, const rtkl_saved *entries) {
    size_t listed = 0, count = entries->count / 2;
    while (listed < count && entries->items[2 * listed].tag == RTKL_TAG_INTEGER &&
           entries->items[2 * listed].integer == (int64_t)listed + 1)
        listed++;
    lua_createtable(L, (int)listed, (int)(count - listed));
}

static void make_table(rtkl_load *self, rtkl_node *node) {
    if (!node->is_own)
        rtkl_leave_unfinished(self, node);
    if (node->is_paired)
        rtkl_push_node(self, node);
    else
        push_empty_table(self->L, &node->table.entries);
}

static void make_variable(rtkl_load *self, rtkl_node *node) {
    if (!node->is_own)
        rtkl_leave_unfinished(self, node);
    if (node->is_paired) {
        rtkl_push_node(self, node);
        return;
    }
    lua_getfield(self->L, RTKL_HELPER, "new_variable");
    lua_call(self->L, 0, 1);
    node->upvalue = 1;
}

/* Pops the node's value. */
static void set_made(const rtkl_load *self, rtkl_node *node) {
    rtkl_set_node(self, node);
    node->is_made = true;
}

static void make(rtkl_load *self, rtkl_node *node) {
    switch (node->sort) {
    case RTKL_NODE_VARIABLE:
        make_variable(self, node);
        break;
    case RTKL_NODE_OBJECT:
        rtkl_push_object(self->L, self->world, rtkl_loaded_id(self, node));
        break;
    case RTKL_NODE_TABLE:
        make_table(self, node);
        break;
    case RTKL_NODE_CLOSURE:
        rtkl_make_closure(self, node);
        break;
    case RTKL_NODE_VECTOR:
        make_vector(self, node);
        break;
    case RTKL_NODE_SETTINGS:
        make_settings(self, node);
        break;
    case RTKL_NODE_LIBRARY:
        ask(self, "need_library", node, &node->name);
        break;
    case RTKL_NODE_NAMED:
        ask(self, "need_named", node, &node->name);
        break;
    case RTKL_NODE_OTHER:
        ask(self, "need_other", node, &node->name);
        break;
    case RTKL_NODE_CONSTANT:
        make_constant(self, node);
        break;
    case RTKL_NODE_ASSET:
        make_asset(self, node);
        break;
    default:
        /* It is a definition that needs itself. */
        rtkl_refuse_saved_values(self->L);
    }
    set_made(self, node);
}

/* ---- Entries ---- */

/* A new table takes its entries at once. For a paired one they are only made. */
static void fill_table(rtkl_load *self, const rtkl_node *node) {
    lua_State *L = self->L;
    const rtkl_saved *entries = &node->table.entries;
    rtkl_push_node(self, node);
    for (const rtkl_saved *key = entries->items; key < entries->items + entries->count; key += 2) {
        if (node->is_paired && key[0].tag != RTKL_TAG_NODE && key[1].tag != RTKL_TAG_NODE)
            continue;
        rtkl_push_loaded(self, key);
        if (lua_isnil(L, -1))
            rtkl_refuse_saved_values(L);
        if (node->is_paired) {
            lua_rawget(L, -2);
            rtkl_load_over(self, key + 1);
            lua_pop(L, 1);
        } else {
            rtkl_push_loaded(self, key + 1);
            lua_rawset(L, -3);
        }
    }
    lua_pop(L, 1);
}

/* ---- Definitions: what a builder reads, which must be whole before it runs ---- */

static bool is_definition(const rtkl_node *node) {
    return node->sort == RTKL_NODE_BUILT || node->sort == RTKL_NODE_NEW_CONSTANT ||
           (node->sort == RTKL_NODE_TABLE && rtkl_has_role(node, "definition"));
}

void rtkl_seal_constant(rtkl_load *self, const rtkl_node *node) {
    rtkl_push_node(self, node);
    rtkl_push_loaded(self, &node->new_constant.contents);
    rtkl_push_loaded(self, &node->new_constant.shown_metatable);
    rtkl_make_constant(self->L, (uint64_t)node->new_constant.digest.integer);
    lua_pop(self->L, 1);
}

static void build_asset(rtkl_load *self, rtkl_node *node) {
    lua_State *L = self->L;
    rtk_saved_asset *saved = rtkl_saved_asset(L, self->index, node->built.index.integer);
    rtkl_push_method(L, "build");
    for (const rtkl_saved *field = &node->built.index; field <= &node->built.arguments; field++)
        rtkl_push_loaded(self, field);
    lua_call(L, 4, 1);
    lua_pushvalue(L, -1);
    rtkl_provide_asset(L, self->index, saved);
    set_made(self, node);
}

/* Tables and constants may hold each other, so each exists before its parts do. */
static void begin_definition(rtkl_load *self, rtkl_node *node) {
    node->is_begun = true;
    if (node->sort == RTKL_NODE_TABLE) {
        make(self, node);
    } else if (node->sort == RTKL_NODE_NEW_CONSTANT) {
        ask(self, "find_constant", node, &node->new_constant.digest);
        if (!lua_isnil(self->L, -1)) {
            set_made(self, node);
            return;
        }
        lua_pop(self->L, 1);
        lua_newtable(self->L);
        set_made(self, node);
        rtkl_leave_unfinished(self, node);
    }
    rtkl_check_memory(self->L,
                      rtk_array_push(&self->world->allocator, &self->steps, (rtkl_step){node}));
}

static void end_definition(rtkl_load *self, rtkl_node *node) {
    if (node->sort == RTKL_NODE_TABLE)
        fill_table(self, node);
    else if (node->sort == RTKL_NODE_BUILT)
        build_asset(self, node);
    else
        rtkl_seal_constant(self, node);
}

static bool is_unbegun_definition(const rtkl_saved *saved) {
    return saved->tag == RTKL_TAG_NODE && !saved->node->is_begun && is_definition(saved->node);
}

/* A save may nest definitions to any depth, so this keeps its own stack. */
static void make_definition(rtkl_load *self, rtkl_node *root) {
    begin_definition(self, root);
    while (self->steps.count) {
        rtkl_step *step = &self->steps.items[self->steps.count - 1];
        rtkl_node *node = step->node;
        rtkl_saved parts = {.count = RTKL_MOST_NODE_FIELDS, .items = node->fields};
        if (node->sort == RTKL_NODE_TABLE)
            parts = node->table.entries;
        while (step->next < parts.count && !is_unbegun_definition(&parts.items[step->next]))
            step->next++;
        if (step->next < parts.count) {
            begin_definition(self, parts.items[step->next].node);
        } else {
            self->steps.count--;
            end_definition(self, node);
        }
    }
}

/* ---- Any value ---- */

void rtkl_push_loaded(rtkl_load *self, const rtkl_saved *saved) {
    if (saved->tag != RTKL_TAG_NODE) {
        rtkl_push_saved(self->L, saved);
        return;
    }
    if (!saved->node->is_made && is_unbegun_definition(saved))
        make_definition(self, saved->node);
    else if (!saved->node->is_made)
        make(self, saved->node);
    rtkl_push_node(self, saved->node);
}

/* A value such as `os` may stay where it is, though a save may put it nowhere else. */
void rtkl_load_over(rtkl_load *self, const rtkl_saved *saved) {
    lua_State *L = self->L;
    if (rtkl_is_node(saved, RTKL_NODE_OTHER) && saved->node->is_paired) {
        rtkl_push_node(self, saved->node);
        bool stays = lua_rawequal(L, -1, -2);
        lua_pop(L, 1);
        if (stays)
            return;
    }
    lua_pop(L, 1);
    rtkl_push_loaded(self, saved);
}

/* ---- What unfinished nodes hold ---- */

static void make_metatable(rtkl_load *self, const rtkl_node *node) {
    lua_State *L = self->L;
    rtkl_push_node(self, node);
    if (!lua_getmetatable(L, -1))
        lua_pushnil(L);
    rtkl_load_over(self, &node->table.metatable);
    if (!lua_istable(L, -1))
        rtkl_refuse_saved_values(L);
    lua_pop(L, 2);
}

static void make_value_of_variable(rtkl_load *self, const rtkl_node *node) {
    rtkl_push_node(self, node);
    lua_getupvalue(self->L, -1, node->upvalue);
    rtkl_load_over(self, &node->variable.value);
    lua_pop(self->L, 2);
}

/* An asset's functions stay what they are, and take their saved variables. */
static void make_values_within(rtkl_load *self, const rtkl_saved *within) {
    for (const rtkl_saved *each = within->items; each < within->items + within->count; each++) {
        if (each->tag == RTKL_TAG_NODE && each->node->is_paired) {
            rtkl_push_loaded(self, each);
            lua_pop(self->L, 1);
        }
    }
}

void rtkl_make_the_rest(rtkl_load *self) {
    for (size_t i = 0; i < self->unfinished.count; i++) {
        const rtkl_node *node = self->unfinished.items[i];
        if (node->sort == RTKL_NODE_TABLE) {
            if (!is_definition(node))
                fill_table(self, node);
            if (node->table.metatable.tag == RTKL_TAG_NODE)
                make_metatable(self, node);
        } else if (node->sort == RTKL_NODE_VARIABLE && node->variable.value.tag == RTKL_TAG_NODE) {
            make_value_of_variable(self, node);
        } else if (node->sort == RTKL_NODE_ASSET) {
            make_values_within(self, &node->asset.within);
        }
    }
}
