/* Classes and their members, and the functions of the module. */
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"

static const char declarations_key, references_key;

void rtkl_new_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    if (!mode)
        return;
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

void rtkl_push_registry_table(lua_State *L, const void *key, const char *mode) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, key) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    rtkl_new_weak_table(L, mode);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

int rtkl_reference_of(lua_State *L, const void *key) {
    rtkl_push_registry_table(L, &references_key, NULL);
    if (lua_rawgetp(L, -1, key) == LUA_TNIL) {
        lua_rawgetp(L, LUA_REGISTRYINDEX, key);
        lua_pushinteger(L, luaL_ref(L, LUA_REGISTRYINDEX));
        lua_copy(L, -1, -2);
        lua_rawsetp(L, -3, key);
    }
    int reference = (int)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return reference;
}

static void append(lua_State *L, int list) {
    lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
}

void rtkl_push_declarations(lua_State *L) {
    rtkl_push_registry_table(L, &declarations_key, NULL);
}

void rtkl_declare(lua_State *L, rtkl_declaration declaration) {
    rtkl_push_declarations(L);
    *(rtkl_declaration *)lua_newuserdatauv(L, sizeof declaration, 0) = declaration;
    append(L, -2);
    lua_pop(L, 1);
}

void rtkl_declare_options(lua_State *L, const rtk_struct *options) {
    rtkl_declare(L, (rtkl_declaration){.options = options});
}

void rtkl_new_class(lua_State *L, const void *kind, const char *name, const luaL_Reg *metamethods) {
    luaL_checkstack(L, 8, NULL);
    lua_createtable(L, 2, 6);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    /* Hidden from scripts, so that a metamethod is only ever called on its own kind. */
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
    lua_newtable(L);
    lua_rawseti(L, -2, RTKL_CLASS_OPTIONS);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, RTKL_CLASS_MEMBERS);
    luaL_setfuncs(L, metamethods, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, kind);
}

void rtkl_add_members(lua_State *L, const rtkl_member *members) {
    lua_rawgeti(L, -1, RTKL_CLASS_OPTIONS);
    lua_rawgeti(L, -2, RTKL_CLASS_MEMBERS);
    for (const rtkl_member *member = members; member && member->name; member++) {
        if (member->call)
            lua_pushcfunction(L, member->call);
        else
            lua_pushlightuserdata(L, (void *)member);
        lua_setfield(L, -2, member->name);
        if (member->set) {
            lua_pushstring(L, member->name);
            append(L, -3);
        }
    }
    lua_pop(L, 2);
}

void rtkl_suggest_members(lua_State *L, int members, rtk_suggestion *suggestion) {
    members = lua_absindex(L, members);
    for (lua_pushnil(L); lua_next(L, members); lua_pop(L, 1))
        rtk_suggest(suggestion, lua_tostring(L, -2));
}

static int refuse_unknown(lua_State *L) {
    rtk_suggestion suggestion = {.wrong = luaL_tolstring(L, 2, NULL)};
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING)
            rtk_suggest(&suggestion, lua_tostring(L, -2));
    }
    rtk_error error;
    rtk_error_set_unknown(&error, lua_tostring(L, lua_upvalueindex(1)), &suggestion);
    rtkl_error(L, "retake: %s", error.message);
}

bool rtkl_push_group(lua_State *L, const char *group) {
    rtkl_push_module(L);
    bool is_new = !luaL_getsubtable(L, -1, group);
    if (is_new) {
        lua_createtable(L, 0, 1);
        lua_pushstring(L, group);
        lua_pushcclosure(L, refuse_unknown, 1);
        lua_setfield(L, -2, "__index");
        lua_setmetatable(L, -2);
    }
    lua_remove(L, -2);
    return is_new;
}

void rtkl_add_functions(lua_State *L, const char *group, const rtkl_member *members) {
    int top = lua_gettop(L);
    if (group)
        rtkl_push_group(L, group);
    else
        rtkl_push_module(L);
    for (const rtkl_member *member = members; member->name; member++) {
        lua_pushcfunction(L, member->call);
        lua_setfield(L, -2, member->name);
    }
    lua_settop(L, top);
    rtkl_declare(L, (rtkl_declaration){.group = group, .members = members});
}
