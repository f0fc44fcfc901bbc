/* The kinds that mirror Lua values, and which mirror stands for which value. */
#include "lua_bindings/data/mirror.h"

#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/userdata.h"

/* ---- The kinds ---- */

static const rtk_field key_fields[] = {
    {"value", "", RTK_FIELD_SMALL_VALUE, offsetof(rtkl_data_key, content), .flags = RTK_HIDDEN},
    RTK_STATE(rtkl_data_key, order),
};

static const rtk_struct key_table = {RTK_STRUCT("key", rtkl_data_key, key_fields)};

static const rtk_field entry_fields[] = {
    RTK_STATE_STRUCT(rtkl_data_entry, key, &key_table),
    RTK_STATE(rtkl_data_entry, value),
};

static const rtk_field mirror_fields[] = {
    RTK_STATE_UINT64(rtkl_mirror, digest), RTK_STATE_ASSET(rtkl_mirror, value),
    RTK_STATE(rtkl_mirror, form),          RTK_STATE(rtkl_mirror, unread),
    RTK_PADDING(rtkl_mirror, unused),
};

const rtk_kind rtkl_mirror_kind = {
    .name = "data",
    .flags = RTK_KIND_SHARED | RTK_KIND_SHARES,
    .size = sizeof(rtkl_mirror),
    .fields = RTK_TABLE(rtkl_mirror, mirror_fields),
    .lists = {[RTKL_DATA_ENTRIES] = RTK_LIST("entries", rtkl_data_entry, entry_fields),
              [RTKL_DATA_SLICES] = RTK_LIST_OF("slices", rtk_id, RTK_FIELD_OBJECT)},
    .derived_size = sizeof(rtkl_mirror_cache),
    .identity_size = sizeof(uint64_t),
    .locate = rtkl_locate_entry,
};

static const rtk_field slice_fields[] = {RTK_STATE_OBJECT(rtkl_slice, mirror)};

const rtk_kind rtkl_slice_kind = {
    .name = "data slice",
    .flags = RTK_KIND_SHARED | RTK_KIND_SHARES,
    .size = sizeof(rtkl_slice),
    .fields = RTK_TABLE(rtkl_slice, slice_fields),
    .lists = {[RTKL_DATA_ENTRIES] = RTK_LIST("entries", rtkl_data_entry, entry_fields)},
    .derived_size = sizeof(uint64_t), /* The last sweep that found it listed. */
    .locate = rtkl_locate_entry,
};

/* ---- Values and their ids ---- */

rtk_id rtkl_mirror_id(lua_State *L, const rtkl_data *data, int index) {
    index = lua_absindex(L, index);
    rtkl_push_data_table(L, data, RTKL_IDS);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    rtk_id id = (rtk_id)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return id;
}

void rtkl_push_mirror_value(lua_State *L, const rtkl_data *data, rtk_id id) {
    luaL_checkstack(L, 4, NULL);
    rtkl_push_data_table(L, data, RTKL_IDS);
    lua_rawgeti(L, -1, (lua_Integer)id);
    lua_remove(L, -2);
}

static void tie(lua_State *L, const rtkl_data *data, const rtkl_mirror *mirror, int index) {
    index = lua_absindex(L, index);
    rtkl_cache_of(mirror)->address = lua_topointer(L, index);
    rtkl_push_data_table(L, data, RTKL_IDS);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, (lua_Integer)mirror->object.id);
    lua_pushvalue(L, index);
    lua_pushinteger(L, (lua_Integer)mirror->object.id);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void rtkl_link_mirror(lua_State *L, rtkl_data *data, const rtkl_mirror *mirror) {
    if (rtkl_cache_of(mirror)->address)
        return;
    rtkl_push_asset(L, rtk_held(data->world, mirror->value));
    tie(L, data, mirror, -1);
    lua_pop(L, 1);
}

/* ---- Making a mirror ---- */

static void notice_new_libraries(lua_State *L, rtkl_data *data) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    uint64_t loaded =
        data->can_fingerprint ? rtkl_fingerprint(lua_topointer(L, -1)) : data->walk + 1;
    lua_pop(L, 1);
    if (loaded != data->libraries)
        rtkl_fix_libraries(L);
    data->libraries = loaded;
}

static rtkl_form form_of(lua_State *L, int index) {
    uint64_t digest;
    rtk_value vector;
    if (rtkl_cannot_rewind(L, index))
        return RTKL_FORM_OPAQUE;
    if (lua_iscfunction(L, index) || rtkl_to_vector(L, index, &vector) ||
        rtkl_is_fixed(L, index, &digest))
        return RTKL_FORM_FIXED;
    if (lua_istable(L, index))
        return RTKL_FORM_TABLE;
    return lua_isfunction(L, index) ? RTKL_FORM_FUNCTION : RTKL_FORM_OPAQUE;
}

/* History may still name the id that the value had, so a mirror comes back under it. */
static const rtkl_mirror *admit(rtk_world *world, const rtkl_mirror *state) {
    if (state->object.id) {
        rtk_part parts[1 + RTK_MAX_LISTS] = {{state, sizeof *state}};
        return rtk_restore_object(world, parts) == RTK_OK
                   ? rtkl_find_mirror(world, state->object.id)
                   : NULL;
    }
    rtkl_mirror *mirror = rtk_create(world, &rtkl_mirror_kind, NULL, state->object.owner);
    if (mirror) {
        rtk_object header = mirror->object;
        *mirror = *state;
        mirror->object = header;
    }
    return mirror;
}

const rtkl_mirror *rtkl_mirror_of(lua_State *L, rtkl_data *data, int index) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    index = lua_absindex(L, index);
    rtk_world *world = data->world;
    rtk_id id = rtkl_mirror_id(L, data, index);
    const rtkl_mirror *mirror = id ? rtkl_find_mirror(world, id) : NULL;
    if (mirror)
        return mirror;

    notice_new_libraries(L, data);
    rtkl_mirror state = {{id, rtkl_data_owner(data, lua_topointer(L, index))},
                         .form = (uint8_t)form_of(L, index)};
    state.digest = state.form == RTKL_FORM_TABLE ? 0 : rtkl_digest(L, index, 0);
    state.unread = state.form == RTKL_FORM_FUNCTION ||
                   (state.form == RTKL_FORM_TABLE && !rtkl_is_bare_table(L, index));
    rtkl_try(L, world, rtk_hold(world, rtkl_push_host_value(L, index), &state.value));
    lua_pop(L, 1);
    mirror = admit(world, &state);
    if (!mirror)
        rtkl_error(L, "out of memory");
    tie(L, data, mirror, index);
    data->made_since_sweep++;
    return mirror;
}
