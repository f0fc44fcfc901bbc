/* Saved closures. An upvalue goes by its name, because an edit may have added or moved others. */
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/save/load.h"
#include "lua_bindings/save/values.h"

/* ---- Their functions ---- */

/* Pushes a method of the helper, with the number of the closure's function as its first
 * argument. */
static void push_method_for(lua_State *L, const char *name, const rtkl_node *closure) {
    rtkl_push_method(L, name);
    lua_pushinteger(L, closure->closure.function.integer);
}

static bool get_flag(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

/* The list of them is on top of the stack. */
static void read_upvalues(rtkl_load *self, rtkl_function *function) {
    lua_State *L = self->L;
    function->upvalue_count = (int)lua_rawlen(L, -1);
    rtkl_upvalue *upvalues = rtkl_load_allocate(self, lua_rawlen(L, -1), sizeof *upvalues);
    for (int i = 0; i < function->upvalue_count; i++, lua_pop(L, 2)) {
        lua_rawgeti(L, -1, i + 1);
        upvalues[i].is_of_file = get_flag(L, "is_of_file");
        upvalues[i].is_outer = upvalues[i].is_of_file || get_flag(L, "is_inherited");
        lua_getfield(L, -1, "name");
        upvalues[i].name = rtk_arena_text(&self->arena, lua_tolstring(L, -1, &upvalues[i].length));
        rtkl_check_memory(L, upvalues[i].name != NULL);
    }
    function->upvalues = upvalues;
}

const rtkl_function *rtkl_function_of(rtkl_load *self, const rtkl_node *closure) {
    lua_State *L = self->L;
    rtkl_function *function = &self->functions[closure->closure.function.integer];
    if (!function->is_sought) {
        push_method_for(L, "upvalues_of", closure);
        lua_call(L, 2, 1);
        function->is_sought = true;
        function->is_found = lua_istable(L, -1);
        if (function->is_found)
            read_upvalues(self, function);
        lua_pop(L, 1);
    }
    return function->is_found ? function : NULL;
}

static bool is_made_by_task(const rtkl_node *closure) {
    return closure->closure.roles.tag == RTKL_TAG_STRING;
}

bool rtkl_is_closure_of(rtkl_load *self, const rtkl_node *closure) {
    lua_State *L = self->L;
    rtkl_function *function = &self->functions[closure->closure.function.integer];
    const void *prototype = rtkl_prototype_of(L, -1, self->has_prototypes);
    if (function->prototype != prototype) {
        push_method_for(L, "is_closure_of", closure);
        lua_pushvalue(L, -4);
        lua_call(L, 3, 2);
        function->prototype = prototype;
        function->is_same = lua_toboolean(L, -2);
        function->is_twin = lua_toboolean(L, -1);
        lua_pop(L, 2);
    }
    return function->is_same && function->is_twin == is_made_by_task(closure);
}

/* ---- Their upvalues ---- */

const rtkl_saved *rtkl_saved_upvalue(const rtkl_node *closure, const rtkl_upvalue *upvalue) {
    const rtkl_saved *list = &closure->closure.upvalues;
    for (uint32_t i = 0; i < list->count; i += RTKL_UPVALUE_ITEMS) {
        if (rtkl_is_text(&list->items[i + RTKL_UPVALUE_NAME], upvalue->name, upvalue->length))
            return &list->items[i];
    }
    return NULL;
}

/* Pushes a plus for each of the function's present upvalues that rewinds, and else a minus. */
static void push_marks(lua_State *L, const rtkl_node *closure, const rtkl_function *function) {
    char marks[UINT8_MAX];
    for (int i = 0; i < function->upvalue_count; i++) {
        const rtkl_saved *saved = rtkl_saved_upvalue(closure, &function->upvalues[i]);
        marks[i] = saved && rtkl_is_text(&saved[RTKL_UPVALUE_MARK], "+", 1) ? '+' : '-';
    }
    lua_pushlstring(L, marks, (size_t)function->upvalue_count);
}

/* The same for those that are a task's locals. The saved roles also have a place for `_ENV`. */
static void push_roles(lua_State *L, const rtkl_node *closure, const rtkl_function *function) {
    const rtkl_saved *saved_roles = &closure->closure.roles;
    char roles[UINT8_MAX];
    size_t unsaved = 0;
    for (int i = 0; i < function->upvalue_count; i++) {
        const rtkl_saved *saved = rtkl_saved_upvalue(closure, &function->upvalues[i]);
        size_t place = saved ? (size_t)(saved - closure->closure.upvalues.items) : 0;
        place = place / RTKL_UPVALUE_ITEMS + unsaved;
        roles[i] =
            saved && place < saved_roles->count && saved_roles->text[place] == '+' ? '+' : '-';
        unsaved += !saved;
    }
    lua_pushlstring(L, roles, (size_t)function->upvalue_count);
}

/* A save could otherwise hand `os` to a function by giving it the variable that holds `os`. */
static void check_sharing(const rtkl_load *self, const rtkl_node *closure, int number,
                          rtkl_node *variable) {
    lua_State *L = self->L;
    if (!variable->is_paired || variable->is_harmless ||
        (variable->user == closure->closure.function.integer && variable->user_upvalue == number))
        return;
    int top = lua_gettop(L);
    push_method_for(L, "check_sharing", closure);
    lua_pushinteger(L, number);
    lua_pushinteger(L, variable->user);
    lua_pushinteger(L, variable->user_upvalue);
    rtkl_push_node(self, variable);
    lua_getupvalue(L, -1, variable->upvalue);
    lua_remove(L, -2);
    variable->is_harmless = rtkl_sort_of(L, -1, self->world) != RTKL_OTHER;
    if (!variable->is_harmless) {
        lua_call(L, 6, 1);
        variable->is_harmless = lua_toboolean(L, -1);
    }
    lua_settop(L, top);
}

/* ---- Making and committing ---- */

static void instantiate(lua_State *L, const rtkl_node *node, const rtkl_function *function) {
    push_method_for(L, "instantiate", node);
    if (is_made_by_task(node) || !node->closure.function.integer)
        push_roles(L, node, function);
    else
        lua_pushboolean(L, false);
    lua_call(L, 3, 1);
}

/* An upvalue that the save lacks is the script's globals, or a variable that an edit has added. */
static void join_unsaved(lua_State *L, const rtkl_node *node, int number) {
    push_method_for(L, "need_unsaved", node);
    lua_pushinteger(L, number);
    lua_call(L, 3, 2);
    lua_upvaluejoin(L, -3, number, -2, (int)lua_tointeger(L, -1));
    lua_pop(L, 2);
}

void rtkl_make_closure(rtkl_load *self, rtkl_node *node) {
    lua_State *L = self->L;
    const rtkl_function *function = rtkl_function_of(self, node);
    if (!function) {
        push_method_for(L, "explain_missing", node);
        lua_call(L, 2, 1);
        lua_error(L);
        return;
    }
    if (node->is_paired)
        rtkl_push_node(self, node);
    else
        instantiate(L, node, function);
    for (int number = 1; number <= function->upvalue_count; number++) {
        const rtkl_saved *saved = rtkl_saved_upvalue(node, &function->upvalues[number - 1]);
        if (saved) {
            check_sharing(self, node, number, saved[RTKL_UPVALUE_VARIABLE].node);
            rtkl_push_loaded(self, &saved[RTKL_UPVALUE_VARIABLE]);
            lua_pop(L, 1);
        } else if (!node->is_paired) {
            join_unsaved(L, node, number);
        }
    }
    rtkl_leave_unfinished(self, node);
}

/* The closure is on top of the stack. Gives false if it had every variable already. */
static bool join_variables(const rtkl_load *self, const rtkl_node *node,
                           const rtkl_function *function) {
    lua_State *L = self->L;
    bool has_changed = false;
    for (int number = 1; number <= function->upvalue_count; number++) {
        const rtkl_saved *saved = rtkl_saved_upvalue(node, &function->upvalues[number - 1]);
        const rtkl_node *variable = saved ? saved[RTKL_UPVALUE_VARIABLE].node : NULL;
        if (!variable)
            continue;
        rtkl_push_node(self, variable);
        if (lua_upvalueid(L, -2, number) != lua_upvalueid(L, -1, variable->upvalue)) {
            lua_upvaluejoin(L, -2, number, -1, variable->upvalue);
            has_changed = true;
        }
        lua_pop(L, 1);
    }
    return has_changed;
}

void rtkl_commit_closure(rtkl_load *self, const rtkl_node *node) {
    lua_State *L = self->L;
    const rtkl_function *function = rtkl_function_of(self, node);
    rtkl_push_node(self, node);
    if (join_variables(self, node, function) && node->is_paired) {
        lua_getfield(L, RTKL_HELPER, "drop_twin");
        lua_pushvalue(L, -2);
        lua_pushboolean(L, is_made_by_task(node));
        lua_call(L, 2, 0);
    }
    if (node->closure.has_marks.tag == RTKL_TAG_TRUE) {
        rtkl_push_data_table(L, rtkl_data_of(L, self->world), RTKL_UPVALUE_MARKS);
        lua_pushvalue(L, -2);
        push_marks(L, node, function);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}
