/* `events` and `emit`, on the world and on entities. */
#include "world/own_events.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/bindings.h"
#include "world/entity.h"

static int get_events(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, NULL, &world);
    lua_newtable(L);
    const char *name;
    for (size_t i = 0; (name = rtk_declared_event(world, self->id, i)); i++) {
        lua_pushstring(L, name);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* All are read before any is declared, so that a refusal changes nothing. */
static int declare_events(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, NULL, &world);
    rtkl_reader reader;
    rtkl_reader_open_for(&reader, L, world, self);
    rtkl_descend(&reader, "events", 0);
    rtkl_read_struct(&reader, 3, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    size_t count = rtkl_read_length(&reader, 3);
    const char **names = rtkl_scratch(&reader, count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(&reader, 3, (lua_Integer)i + 1);
        names[i] = rtkl_read_text(&reader, -1);
        if (rtk_check_own_event(world, self, names[i]) != RTK_OK)
            rtkl_reader_error(&reader, "%s", rtk_world_error(world));
        rtkl_leave(&reader);
    }
    for (size_t i = 0; i < count; i++)
        rtkl_try(L, world, rtk_event_declare(world, self->id, names[i]));
    return 0;
}

/* A handler in C can read what the core has a type for. Any other value is wrapped, and the wrapper
 * stays on the stack, so a handler in Lua gets the very same value. */
static rtk_value to_argument(lua_State *L, int index, const rtk_world *world) {
    rtk_value vector;
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    int type = lua_type(L, index);
    if (type == LUA_TNIL)
        return rtk_nil_value();
    if (type == LUA_TBOOLEAN)
        return rtk_bool_value(lua_toboolean(L, index));
    if (type == LUA_TNUMBER)
        return lua_isinteger(L, index) ? rtk_integer_value(lua_tointeger(L, index))
                                       : rtk_number_value(lua_tonumber(L, index));
    if (type == LUA_TSTRING && strlen(lua_tostring(L, index)) == lua_rawlen(L, index))
        return rtk_text_value(lua_tostring(L, index));
    if (handle && handle->home->world == world)
        return rtk_object_value(handle->id);
    if (rtkl_to_vector(L, index, &vector))
        return vector;
    const rtk_asset *asset = rtkl_to_asset(L, index);
    return rtk_asset_value(asset ? (const void *)asset : rtkl_push_host_value(L, index));
}

static int emit(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, NULL, &world);
    const char *name = rtkl_check_text(L, 2, "emit: event");
    int count = lua_gettop(L) - 2;
    rtk_value arguments[RTK_MAX_EVENT_ARGUMENTS];
    for (int i = 0; i < count && i < RTK_MAX_EVENT_ARGUMENTS; i++)
        arguments[i] = to_argument(L, 3 + i, world);
    rtkl_try(L, world, rtk_event_emit(world, self->id, name, arguments, (size_t)count));
    return 0;
}

static const rtkl_member members[] = {
    RTKL_PROPERTY("events", get_events, declare_events, "string[]",
                  "Declares events of its own, in addition to any earlier ones. Reads as a copy."),
    RTKL_FUNCTION("emit", emit, "fun(event: string, ...: any)",
                  "Calls the handlers of a declared event at once, with up to four arguments."),
    {0},
};

void rtkl_open_own_events(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, members);
    rtkl_extend(L, &rtk_entity_kind, members);
}
