/* The `locals` option: finding the functions of callbacks, and which of their upvalues rewind. */
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"

#include <string.h>

RTK_STATE_BEGIN
typedef struct locals {
    rtk_object object;
    uint8_t unused[8]; /* An owner has only one, so it needs no more identity than this. */
} locals;
RTK_STATE_END

enum { FUNCTIONS };

static const rtk_field locals_fields[] = {RTK_PADDING(locals, unused)};

const rtk_kind rtkl_locals_kind = {
    .name = "locals",
    .flags = RTK_KIND_SHARES,
    .size = sizeof(locals),
    .fields = RTK_TABLE(locals, locals_fields),
    .lists = {[FUNCTIONS] = RTK_LIST_OF("functions", rtk_stored, RTK_FIELD_VALUE)},
    .identity_size = sizeof(uint64_t),
};

/* ---- Upvalues ---- */

/* Both of these give a mark for each of the script's upvalues, which is a plus if it rewinds. */

/* The last upvalue of a closure that a task made has a name such as "(task)+-", with a plus for
 * each local of the task. Any other closure gives NULL. */
static const char *marks_from_task(lua_State *L, int closure) {
    static const char prefix[] = "(task)";
    const char *last = "";
    int number = 0;
    for (const char *name; (name = lua_getupvalue(L, closure, ++number)); lua_pop(L, 1))
        last = name;
    return strncmp(last, prefix, strlen(prefix)) == 0 ? last + strlen(prefix) : NULL;
}

/* It is NULL until a walk has met the closure. The table keeps the string alive. */
static const char *settled_marks(lua_State *L, const rtkl_data *data, int closure) {
    closure = lua_absindex(L, closure);
    rtkl_push_data_table(L, data, RTKL_UPVALUE_MARKS);
    lua_pushvalue(L, closure);
    lua_rawget(L, -2);
    const char *marks = lua_tostring(L, -1);
    lua_pop(L, 2);
    return marks;
}

void rtkl_settle_upvalues(lua_State *L, rtkl_data *data, const rtkl_mirror *function,
                          bool is_of_task) {
    rtkl_push_mirror_value(L, data, function->object.id);
    int closure = lua_gettop(L);
    if (!settled_marks(L, data, closure)) {
        const char *marks = marks_from_task(L, closure);
        rtkl_push_data_table(L, data, RTKL_UPVALUE_MARKS);
        lua_pushvalue(L, closure);
        lua_pushstring(L, marks ? marks : "");
        if (is_of_task && data->tasks)
            data->tasks->mark_upvalues(L, data->world, closure);
        lua_rawset(L, -3);
    }
    lua_settop(L, closure - 1);
    rtkl_cache_of(function)->has_met_walk = true;
}

void rtkl_review_upvalues(lua_State *L, rtkl_data *data, const rtkl_mirror *function) {
    rtkl_push_mirror_value(L, data, function->object.id);
    int closure = lua_gettop(L);
    const char *marks = settled_marks(L, data, closure);
    if (marks && strchr(marks, '?')) {
        rtkl_push_data_table(L, data, RTKL_UPVALUE_MARKS);
        lua_pushvalue(L, closure);
        lua_pushstring(L, marks);
        data->tasks->mark_upvalues(L, data->world, closure);
        lua_rawset(L, -3);
    }
    lua_settop(L, closure - 1);
    rtkl_cache_of(function)->was_reported = true;
}

static bool is_marked(lua_State *L, const rtkl_data *data, int closure, int number) {
    const char *marks = settled_marks(L, data, closure);
    return marks && (size_t)number <= strlen(marks) && marks[number - 1] == '+';
}

/* The globals belong to the host and to every world, so no one world may rewind them. */
const char *rtkl_next_upvalue(lua_State *L, const rtkl_data *data, int closure, int *number) {
    for (const char *name; (name = lua_getupvalue(L, closure, ++*number)); lua_pop(L, 1)) {
        bool is_scripts = strcmp(name, "_ENV") != 0 && strncmp(name, "(task", strlen("(task")) != 0;
        if (is_scripts && (data->locals || is_marked(L, data, closure, *number)))
            return name;
    }
    return NULL;
}

static int is_closed(lua_State *L) {
    int number = (int)luaL_checkinteger(L, 2);
    luaL_argexpected(L, lua_isfunction(L, 1) && !lua_iscfunction(L, 1), 1, "Lua function");
    luaL_argcheck(L, lua_getupvalue(L, 1, number), 2, "no such upvalue");
    lua_pushboolean(L, rtkl_is_closed_upvalue(L, 1, number));
    return 1;
}

/* ---- Callbacks ---- */

/* A sequence or a controller may hold functions at any depth. A custom section keeps its
 * functions in a table, and a payload is a table that callbacks reach, so tables count too. */
static void add_functions(lua_State *L, rtkl_data *data, const rtk_asset *asset) {
    if (!asset || !asset->has_host_values)
        return;
    for (size_t i = 0; i < asset->uses.count; i++)
        add_functions(L, data, asset->uses.items[i]);
    if (!rtk_asset_is(asset, &rtk_host_value_kind))
        return;
    rtkl_push_asset(L, asset);
    /* A callback that a task made keeps the task's locals, which outlive the task. */
    bool is_of_task = lua_isfunction(L, -1) && marks_from_task(L, lua_gettop(L));
    if (is_of_task || (data->locals && (lua_isfunction(L, -1) || lua_istable(L, -1)))) {
        rtk_stored function = rtkl_mirror_value(L, data->world, -1);
        RTKL_APPEND(L, data, &data->functions, function);
    }
    lua_pop(L, 1);
}

static void list_functions(lua_State *L, rtkl_data *data, const rtk_object *object) {
    rtk_world *world = data->world;
    data->functions.count = 0;
    for (unsigned i = 0; i < rtk_part_count(object); i++) {
        rtk_part part = rtk_part_of(object, i);
        for (size_t at = 0; at + sizeof(uint64_t) <= part.size; at += sizeof(uint64_t)) {
            uint64_t word;
            memcpy(&word, (const char *)part.bytes + at, sizeof word);
            if (rtk_key_sort_of(word) == RTK_KEY_ASSET)
                add_functions(L, data, rtk_held(world, word));
        }
    }
    const void *list = rtk_first_owned(world, object->id, &rtkl_locals_kind);
    if (!data->functions.count) {
        if (list)
            rtk_withdraw(list);
        return;
    }
    data->callbacks_changed |= !list;
    if (!list)
        list = rtk_create(world, &rtkl_locals_kind, NULL, object->id);
    if (!list)
        rtkl_error(L, "out of memory");
    rtkl_set_list(L, list, FUNCTIONS, data->functions.items, data->functions.count);
}

void rtkl_list_callback_owners(lua_State *L, rtkl_data *data) {
    if (!data->callbacks_changed)
        return;
    data->callback_owners.count = 0;
    RTK_EACH (rtk_object, list, data->world, &rtkl_locals_kind)
        RTKL_APPEND(L, data, &data->callback_owners, list->owner);
    rtkl_sort_ids(data->callback_owners.items, data->callback_owners.count);
    data->callbacks_changed = false;
}

/* Any object that names a function has a callback, so no feature needs to declare its own. */
void rtkl_find_callbacks(lua_State *L, rtkl_data *data) {
    const rtk_store *store = &data->world->store;
    if (!data->locals && !data->tasks)
        return;
    for (size_t i = 0; i < store->pools.count; i++) {
        const rtk_pool *pool = store->pools.items[i];
        if (pool->kind->flags & (RTK_KIND_SHARED | RTK_KIND_UNHASHED) || pool->kind->identity_size)
            continue;
        RTK_EACH_CHANGED (rtk_object, object, pool, data->callbacks_revision) {
            if (!rtk_record_of(object)->unrecorded)
                list_functions(L, data, object);
        }
    }
    data->callbacks_revision = store->revision;
    rtkl_list_callback_owners(L, data);
}

/* ---- The option ---- */

bool rtkl_has_locals(const rtk_world *world) {
    const rtkl_data *data = rtkl_home_of(world)->data;
    return data && data->locals;
}

static int get_locals(lua_State *L) {
    lua_pushboolean(L, rtkl_has_locals(rtkl_check_world(L, 1)));
    return 1;
}

static int set_locals(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    bool wanted =
        rtkl_check_value(L, 3, "world: locals", &(rtk_field){.type = RTK_FIELD_BOOL}).boolean;
    if (wanted == rtkl_has_locals(world))
        return 0;
    if (rtkl_home_of(world)->data || world->root->tick)
        rtkl_error(L, "world: locals: cannot be changed now; give it to `retake.world`");
    rtkl_data_of(L, world)->locals = true;
    return 0;
}

static const rtkl_member world_members[] = {
    RTKL_PROPERTY("locals", get_locals, set_locals, "boolean",
                  "Whether the upvalues of callbacks and tasks, and the tables that they reach, "
                  "are recorded and hashed. Give it when the world is made."),
    {0},
};

static const rtkl_member internal_functions[] = {
    RTKL_FUNCTION("is_closed", is_closed, "fun(closure: function, number: integer): boolean",
                  "True only if the upvalue is sure to be a slot of no stack."),
    {0},
};

void rtkl_open_locals(lua_State *L) {
    rtkl_add_functions(L, "internal", internal_functions);
    rtkl_extend(L, &rtk_world_kind, world_members);
}
