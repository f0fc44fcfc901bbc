/* What the Lua half may ask of a world that is being saved or loaded. The class retake.save.Access
 * in scripts/retake/save/init.lua describes each function. */
#include "lua_bindings/data/constant.h"
#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/save/encoding.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/task/key_order.h"
#include "lua_bindings/task/task.h"
#include "lua_bindings/userdata.h"
#include "world/events.h"

#include <string.h>

static rtk_save_index *index_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

static rtk_world *world_of(lua_State *L) {
    return index_of(L)->world;
}

static size_t check_number(lua_State *L, size_t count) {
    lua_Integer number = lua_tointeger(L, 1);
    if (number < 1 || (uint64_t)number > count)
        rtkl_refuse_saved_values(L);
    return (size_t)number;
}

static rtk_saved_asset *check_saved_asset(lua_State *L) {
    return &index_of(L)->assets.items[check_number(L, index_of(L)->assets.count) - 1];
}

static int push_number(lua_State *L, const char *sort, uint32_t number) {
    if (!number)
        rtkl_error(L, "out of memory");
    lua_pushstring(L, sort);
    lua_pushinteger(L, number);
    return 2;
}

/* ---- Values ---- */

static int classify(lua_State *L) {
    const rtkl_handle *handle = rtkl_to_handle(L, 1);
    rtk_value vector;
    uint64_t digest;
    if (handle && handle->home->world == world_of(L)) {
        lua_pushliteral(L, "object");
    } else if (rtkl_to_asset(L, 1)) {
        lua_pushliteral(L, "asset");
    } else if (rtkl_to_vector(L, 1, &vector)) {
        lua_pushliteral(L, "vector");
        lua_pushinteger(L, vector.type);
        lua_pushlstring(L, (const char *)vector.floats,
                        (vector.type == RTK_TYPE_VEC3 ? 3 : 4) * sizeof(float));
        return 3;
    } else if (rtkl_is_fixed(L, 1, &digest)) {
        lua_pushstring(L, rtkl_push_constant_contents(L, 1) ? "constant" : "other");
        lua_pushinteger(L, (lua_Integer)digest);
        return 2;
    } else if (lua_istable(L, 1) || (lua_isfunction(L, 1) && !lua_iscfunction(L, 1))) {
        lua_pushstring(L, lua_istable(L, 1) ? "table" : "closure");
    } else {
        lua_pushliteral(L, "other");
    }
    return 1;
}

static int is_state(lua_State *L) {
    rtk_world *world = world_of(L);
    lua_pushboolean(L, rtkl_home_of(world)->data &&
                           rtkl_find_mirror(world, rtkl_mirror_id(L, rtkl_data_of(L, world), 1)));
    return 1;
}

static int cannot_rewind(lua_State *L) {
    lua_pushstring(L, rtkl_cannot_rewind(L, 1));
    return 1;
}

static int warn(lua_State *L) {
    rtk_warn(world_of(L), "%s", luaL_checkstring(L, 1));
    return 0;
}

static int make_vector(lua_State *L) {
    size_t size;
    const char *floats = luaL_checklstring(L, 2, &size);
    lua_Integer type = luaL_checkinteger(L, 1);
    if (type < RTK_TYPE_VEC3 || type > RTK_TYPE_COLOR || size > 4 * sizeof(float))
        rtkl_refuse_saved_values(L);
    rtk_value vector = {.type = (rtk_type)type, .floats = {0}};
    memcpy(vector.floats, floats, size);
    rtkl_push_value(L, NULL, vector);
    return 1;
}

static int keys_of(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    lua_pushinteger(L, rtkl_push_ordered_keys(L, 1));
    return 2;
}

static int number_of(lua_State *L) {
    const rtkl_handle *handle = rtkl_to_handle(L, 1);
    return handle ? push_number(L, "object", rtk_number_object(index_of(L), handle->id))
                  : push_number(L, "asset",
                                rtk_number_asset(index_of(L), rtkl_check_asset(L, 1, NULL)));
}

static int object_at(lua_State *L) {
    rtk_id id = index_of(L)->objects.items[check_number(L, index_of(L)->objects.count) - 1];
    rtkl_push_object(L, world_of(L), id);
    return 1;
}

/* ---- Assets ---- */

static int needed_assets(lua_State *L) {
    lua_newtable(L);
    for (size_t i = 0, count = 0; i < index_of(L)->assets.count; i++) {
        if (index_of(L)->assets.items[i].is_needed) {
            lua_pushinteger(L, (lua_Integer)i + 1);
            lua_rawseti(L, -2, (lua_Integer)++count);
        }
    }
    return 1;
}

static int asset_at(lua_State *L) {
    const rtk_saved_asset *saved = check_saved_asset(L);
    lua_pushboolean(L, strcmp(saved->kind, rtk_host_value_kind.name) == 0);
    rtkl_push_asset(L, saved->asset);
    rtkl_push_asset(L, saved->hint);
    return 3;
}

static int values_within(lua_State *L) {
    const rtk_asset *asset = rtkl_check_asset(L, 1, NULL);
    lua_newtable(L);
    if (!asset->has_host_values)
        return 1;
    rtkl_push_parts(L, asset);
    for (lua_Integer i = 1, count = 0; lua_rawgeti(L, 3, i) != LUA_TNIL; i++, lua_settop(L, 3)) {
        if (rtk_asset_is(rtkl_to_asset(L, -1), &rtk_host_value_kind)) {
            rtkl_push_asset(L, rtkl_to_asset(L, -1));
            lua_rawseti(L, 2, ++count);
        }
    }
    lua_settop(L, 2);
    return 1;
}

static int all_held(lua_State *L) {
    const rtk_store *store = &world_of(L)->store;
    lua_Integer count = 0;
    uint64_t last = 0;
    lua_newtable(L);
    for (size_t i = 0; i < store->pools.count; i++) {
        const rtk_kind *kind = store->pools.items[i]->kind;
        RTK_EACH (rtk_object, object, world_of(L), kind) {
            for (unsigned part = 0; kind != &rtkl_mirror_kind && part < rtk_part_count(object);
                 part++) {
                rtk_part bytes = rtk_part_of(object, part);
                const uint64_t *words = bytes.bytes;
                for (size_t at = 0; at < bytes.size / sizeof *words; at++) {
                    /* A crowd names the same model over and over. */
                    if (rtk_key_sort_of(words[at]) != RTK_KEY_ASSET || words[at] == last)
                        continue;
                    last = words[at];
                    rtkl_push_asset(L, rtk_held(world_of(L), words[at]));
                    lua_rawseti(L, -2, lua_isnil(L, -1) ? count + 1 : ++count);
                }
            }
        }
    }
    return 1;
}

static int parts_of(lua_State *L) {
    rtkl_push_parts(L, rtkl_check_asset(L, 1, NULL));
    return 1;
}

static int offer(lua_State *L) {
    if (!rtk_offer_asset(index_of(L), rtkl_check_asset(L, 1, NULL)))
        rtkl_error(L, "out of memory");
    return 0;
}

static int match(lua_State *L) {
    rtk_saved_asset *saved = check_saved_asset(L);
    uint32_t number = (uint32_t)lua_tointeger(L, 1);
    if (rtkl_to_asset(L, 2))
        saved->hint = rtkl_to_asset(L, 2);
    const rtk_asset *found = rtk_match_asset(index_of(L), number, lua_toboolean(L, 3));
    rtkl_push_asset(L, found);
    if (found)
        return 1;
    rtk_refuse_missing_asset(index_of(L), number);
    lua_pushstring(L, rtk_world_error(world_of(L)));
    return 2;
}

/* Most callbacks stay where they are, and so need no new wrapper. */
static const void *wrap_value(lua_State *L, int index, const rtk_asset *hint) {
    if (lua_isfunction(L, index) && hint && hint->kind == &rtk_host_value_kind) {
        rtkl_push_asset(L, hint);
        if (lua_rawequal(L, index, -1))
            return hint;
    }
    return rtkl_push_host_value(L, index);
}

/* The world holds it at once, since nothing else may keep it until the load is done. */
static int provide(lua_State *L) {
    rtk_saved_asset *saved = check_saved_asset(L);
    const void *asset = strcmp(saved->kind, rtk_host_value_kind.name) == 0
                            ? wrap_value(L, 2, saved->hint)
                            : rtkl_check_asset(L, 2, NULL);
    rtk_asset_key key;
    rtkl_try(L, world_of(L), rtk_hold(world_of(L), asset, &key));
    saved->asset = asset;
    return 0;
}

/* ---- `data` and tasks ---- */

static int all_data(lua_State *L) {
    lua_newtable(L);
    for (int slot = RTKL_WORLD_FORMER_DATA; slot >= RTKL_WORLD_DATA; slot--) {
        rtkl_push_world(L, world_of(L), slot);
        for (lua_pushnil(L); lua_next(L, 2); lua_rawset(L, 1)) {
            rtkl_push_object(L, world_of(L), (rtk_id)lua_tointeger(L, -2));
            lua_insert(L, -2);
        }
        lua_pop(L, 1);
    }
    return 1;
}

static int set_data(lua_State *L) {
    rtk_id owner = rtkl_to_handle(L, 1)->id;
    rtkl_data *data = rtkl_data_of(L, world_of(L));
    if (lua_istable(L, 2) && rtk_alive(data->world, owner))
        rtkl_adopt_data(L, data, owner);
    else
        rtkl_disown_data(L, data, owner);
    return 0;
}

static int all_stacks(lua_State *L) {
    static const rtk_kind *const kinds[] = {&rtkl_task_stack_kind, &rtkl_task_result_kind};
    bool is_saved = lua_toboolean(L, 1);
    rtk_world *world = is_saved ? lua_touserdata(L, lua_upvalueindex(2)) : world_of(L);
    lua_newtable(L);
    for (size_t i = 0; i < RTK_COUNT(kinds); i++) {
        RTK_EACH (rtk_object, object, world, kinds[i]) {
            const rtk_stored *values = rtk_items(object, RTKL_TASK_VALUES);
            int count = is_saved ? 0 : (int)rtk_item_count(object, RTKL_TASK_VALUES);
            lua_createtable(L, count, 3);
            for (int at = 0; at < count; at++) {
                rtkl_push_mirrored(L, world, &values[at]);
                lua_rawseti(L, -2, at + 1);
            }
            lua_pushinteger(L, count);
            lua_setfield(L, -2, "n");
            lua_pushboolean(L, kinds[i] == &rtkl_task_stack_kind);
            lua_setfield(L, -2, "has_frames");
            rtkl_push_object(L, world_of(L), object->id);
            lua_setfield(L, -2, "object");
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
    }
    return 1;
}

static int set_stack(lua_State *L) {
    rtk_world *world;
    const rtk_object *stack = rtkl_check_self(L, 1, NULL, &world);
    int count = (int)luaL_checkinteger(L, 3);
    lua_State *values = lua_newthread(L);
    if (!lua_checkstack(values, count + 1))
        rtkl_error(L, "out of memory");
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, 2, i);
        lua_xmove(L, values, 1);
    }
    rtkl_set_task_hooks(L, world, &rtkl_hooks_of_tasks);
    rtkl_store_values(L, world, stack, values, count);
    return 0;
}

static int set_borrowed(lua_State *L) {
    rtkl_push_borrowed_tables(L);
    lua_pushvalue(L, 1);
    if (lua_toboolean(L, 2))
        rtkl_push_host_value(L, 1);
    else
        lua_pushboolean(L, false);
    lua_rawset(L, -3);
    return 0;
}

static int get_marks(lua_State *L) {
    if (lua_toboolean(L, 1) || rtkl_home_of(world_of(L))->data)
        rtkl_push_data_table(L, rtkl_data_of(L, world_of(L)), RTKL_UPVALUE_MARKS);
    else
        lua_newtable(L);
    return 1;
}

/* Pushes each class's table of members, by the name of its kind. */
static void push_classes(lua_State *L) {
    lua_newtable(L);
    int classes = lua_gettop(L);
    rtkl_push_declarations(L);
    for (lua_Integer i = 1; lua_rawgeti(L, classes + 1, i) != LUA_TNIL; i++) {
        const rtkl_declaration *each = lua_touserdata(L, -1);
        const void *kind = each->kind ? (const void *)each->kind : each->asset_kind;
        if (kind && lua_rawgetp(L, LUA_REGISTRYINDEX, kind) == LUA_TTABLE) {
            lua_rawgeti(L, -1, RTKL_CLASS_MEMBERS);
            lua_setfield(L, classes, each->kind ? each->kind->name : each->asset_kind->name);
        }
        lua_settop(L, classes + 1);
    }
    lua_settop(L, classes);
}

void rtkl_push_save_access(lua_State *L, rtk_save_index *index, rtk_world *scratch) {
    static const luaL_Reg functions[] = {{"classify", classify},
                                         {"make_vector", make_vector},
                                         {"keys_of", keys_of},
                                         {"number_of", number_of},
                                         {"object_at", object_at},
                                         {"needed_assets", needed_assets},
                                         {"asset_at", asset_at},
                                         {"values_within", values_within},
                                         {"all_held", all_held},
                                         {"parts_of", parts_of},
                                         {"offer", offer},
                                         {"match", match},
                                         {"provide", provide},
                                         {"all_data", all_data},
                                         {"set_data", set_data},
                                         {"all_stacks", all_stacks},
                                         {"set_stack", set_stack},
                                         {"set_borrowed", set_borrowed},
                                         {"get_marks", get_marks},
                                         {"is_state", is_state},
                                         {"cannot_rewind", cannot_rewind},
                                         {"warn", warn},
                                         {0}};
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    int access = lua_gettop(L);
    lua_pushlightuserdata(L, index);
    lua_pushlightuserdata(L, scratch);
    luaL_setfuncs(L, functions, 2);
    rtkl_push_recipes(L);
    lua_setfield(L, access, "builders");
    lua_setfield(L, access, "recipes");
    rtkl_push_borrowed_tables(L);
    lua_setfield(L, access, "borrowed");
    rtkl_push_save_notes(L, index->world);
    lua_setfield(L, access, "notes");
    push_classes(L);
    lua_setfield(L, access, "classes");
    lua_pushboolean(L, rtkl_has_locals(index->world));
    lua_setfield(L, access, "locals");
}
