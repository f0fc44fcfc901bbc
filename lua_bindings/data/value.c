/* One Lua value as state, and back. */
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/userdata.h"

#include <math.h>
#include <string.h>

static rtk_stored store_userdata(lua_State *L, rtk_world *world, int index) {
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    rtk_value value = rtk_asset_value(rtkl_to_asset(L, index));
    if (handle && handle->home->world == world)
        value = rtk_object_value(handle->id);
    rtk_stored stored = {.type = RTKL_DATA_MIRROR};
    if (value.type != RTK_TYPE_NIL || rtkl_to_vector(L, index, &value))
        rtkl_try(L, world, rtk_value_store(world, value, &stored));
    return stored;
}

rtk_stored rtkl_store_plain_value(lua_State *L, rtk_world *world, int index) {
    rtk_stored stored = {0};
    switch (lua_type(L, index)) {
    case LUA_TNIL:
        return stored;
    case LUA_TBOOLEAN:
        return (rtk_stored){{(uint64_t)lua_toboolean(L, index)}, RTK_TYPE_BOOL};
    case LUA_TNUMBER: {
        if (lua_isinteger(L, index))
            return (rtk_stored){{(uint64_t)lua_tointeger(L, index)}, RTK_TYPE_INTEGER};
        double number = lua_tonumber(L, index);
        if (isnan(number))
            number = NAN; /* Processors disagree on the sign of 0 / 0. */
        memcpy(stored.content, &number, sizeof number);
        stored.type = RTK_TYPE_NUMBER;
        return stored;
    }
    case LUA_TSTRING:
        rtkl_try(
            L, world,
            rtk_intern_bytes(world, lua_tostring(L, index), lua_rawlen(L, index), stored.content));
        stored.type = RTK_TYPE_TEXT;
        return stored;
    case LUA_TUSERDATA:
        return store_userdata(L, world, index);
    default:
        return (rtk_stored){.type = RTKL_DATA_MIRROR};
    }
}

rtk_stored rtkl_mirror_value(lua_State *L, rtk_world *world, int index) {
    rtk_stored stored = rtkl_store_plain_value(L, world, index);
    if (stored.type == RTKL_DATA_MIRROR)
        stored.content[0] = rtkl_mirror_of(L, rtkl_data_of(L, world), index)->object.id;
    return stored;
}

void rtkl_push_mirrored(lua_State *L, rtk_world *world, const rtk_stored *value) {
    uint64_t content = value->content[0];
    if (value->type == RTK_TYPE_TEXT)
        lua_pushlstring(L, rtk_text(world, content), rtk_text_length(world, content));
    else if (value->type == RTKL_DATA_MIRROR)
        rtkl_push_mirror_value(L, rtkl_data_of(L, world), content);
    else
        rtkl_push_value(L, world, rtk_value_load(world, value));
}

/* A recorder stores its first tick before the script can put it in a variable. Without this rule,
 * a rewind to that tick would take the recorder out of the script's hands. */
bool rtkl_is_outside_time(lua_State *L, const rtkl_data *data, int index) {
    const rtkl_handle *handle = data->locals ? rtkl_to_handle(L, index) : NULL;
    return handle && handle->kind->flags & RTK_KIND_UNRECORDED;
}

static int upvalue_type(lua_State *L, int closure, int number) {
    if (!lua_getupvalue(L, closure, number))
        return LUA_TNONE;
    int type = lua_type(L, -1);
    lua_pop(L, 1);
    return type;
}

/* `coroutine.wrap` and `string.gmatch` give C closures, which are known by their upvalues. */
const char *rtkl_cannot_rewind(lua_State *L, int index) {
    if (!lua_iscfunction(L, index))
        return lua_isthread(L, index) ? "a coroutine" : NULL;
    int first = upvalue_type(L, index, 1);
    if (first == LUA_TTHREAD)
        return "a coroutine";
    bool is_gmatch = first == LUA_TSTRING && upvalue_type(L, index, 2) == LUA_TSTRING &&
                     upvalue_type(L, index, 3) == LUA_TUSERDATA;
    return is_gmatch ? "a gmatch iterator" : NULL;
}

bool rtkl_is_bare_table(lua_State *L, int index) {
    int top = lua_gettop(L);
    index = lua_absindex(L, index);
    lua_pushnil(L);
    bool is_bare = !lua_next(L, index) && !lua_getmetatable(L, index);
    lua_settop(L, top);
    return is_bare;
}
