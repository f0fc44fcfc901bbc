/* Single values, from the core to Lua and back. */
#include "base/value.h"
#include "base/field.h"
#include "base/maths.h"
#include "base/name_list.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/userdata.h"
#include "world/property.h"

/* ---- To Lua ---- */

void rtkl_push_value(lua_State *L, rtk_world *world, rtk_value value) {
    switch (value.type) {
    case RTK_TYPE_BOOL:
        lua_pushboolean(L, value.boolean);
        break;
    case RTK_TYPE_INTEGER:
        lua_pushinteger(L, value.integer);
        break;
    case RTK_TYPE_NUMBER:
        lua_pushnumber(L, value.number);
        break;
    case RTK_TYPE_VEC2:
        rtkl_push_vec3(L, (rtk_vec3){value.vec2.x, value.vec2.y, 0});
        break;
    case RTK_TYPE_VEC3:
        rtkl_push_vec3(L, value.vec3);
        break;
    case RTK_TYPE_QUAT:
        rtkl_push_quat(L, value.quat);
        break;
    case RTK_TYPE_COLOR:
        rtkl_push_color(L, value.color);
        break;
    case RTK_TYPE_TEXT:
        lua_pushstring(L, value.text);
        break;
    case RTK_TYPE_OBJECT:
        rtkl_push_object(L, world, value.object);
        break;
    case RTK_TYPE_ASSET:
        rtkl_push_asset(L, value.asset);
        break;
    default:
        lua_pushnil(L);
    }
}

void rtkl_push_floats(lua_State *L, const float *numbers, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void rtkl_push_names(lua_State *L, const char *list) {
    if (!list) {
        lua_pushnil(L);
        return;
    }
    lua_newtable(L);
    for (lua_Integer count = 1; *list; list += *list == *RTK_NAME_SEPARATOR) {
        size_t length = strcspn(list, RTK_NAME_SEPARATOR);
        lua_pushlstring(L, list, length);
        lua_rawseti(L, -2, count++);
        list += length;
    }
}

const char *rtkl_type_name(lua_State *L, int index) {
    int type =
        lua_type(L, index) == LUA_TUSERDATA ? luaL_getmetafield(L, index, "__name") : LUA_TNIL;
    if (type == LUA_TNIL)
        return luaL_typename(L, index);
    /* The metatable keeps the string. */
    const char *name = type == LUA_TSTRING ? lua_tostring(L, -1) : "userdata";
    lua_pop(L, 1);
    return name;
}

/* ---- Vectors, rotations and colours written as tables ---- */

static bool has_any(lua_State *L, int table, const char *const *keys) {
    bool found = false;
    for (; *keys && !found; keys++) {
        lua_pushstring(L, *keys);
        found = lua_rawget(L, table) != LUA_TNIL;
        lua_pop(L, 1);
    }
    return found;
}

static const char *const vector_keys[] = {"x", "y", "z", "w", NULL};
static const char *const color_keys[] = {"r", "g", "b", "a", NULL};
static const char *const angle_keys[] = {"yaw", "pitch", "roll", NULL};

static float read_component(rtkl_reader *reader) {
    static const rtk_field component = {.type = RTK_FIELD_FLOAT};
    float number = (float)rtkl_read_value(reader, -1, &component).number;
    rtkl_leave(reader);
    return number;
}

/* What is left out keeps the value that it has. */
static void read_named(rtkl_reader *reader, int table, const char *const *keys, uint32_t count,
                       float *out) {
    const char *allowed[5] = {0};
    memcpy(allowed, keys, count * sizeof *keys);
    rtkl_read_struct(reader, table, NULL, NULL, allowed);
    for (uint32_t i = 0; i < count; i++) {
        if (rtkl_enter(reader, table, keys[i]))
            out[i] = read_component(reader);
    }
}

static rtk_type type_it_looks_like(lua_State *L, int table) {
    size_t length = lua_rawlen(L, table);
    if (has_any(L, table, angle_keys) || has_any(L, table, RTKL_KEYS("w")))
        return RTK_TYPE_QUAT;
    if (length == 4 || has_any(L, table, color_keys))
        return RTK_TYPE_COLOR;
    return length == 2 ? RTK_TYPE_VEC2 : RTK_TYPE_VEC3;
}

static rtk_value read_table(rtkl_reader *reader, int table, const rtk_field *field) {
    lua_State *L = reader->L;
    rtk_type type = field ? rtk_field_value_type(field) : type_it_looks_like(L, table);
    uint32_t count = rtk_type_floats(type);
    rtk_value value = {.type = type, .floats = {0, 0, 0, count == 4}};
    size_t length = lua_rawlen(L, table);
    if (length) {
        bool is_short_form = (type == RTK_TYPE_COLOR && length == 3) ||
                             (field && field->type == RTK_FIELD_DAMPING && length == 2);
        /* A bound given in x and y alone leaves z open. */
        if (field && field->flags & RTK_ENDLESS && type == RTK_TYPE_VEC3 && length == 2) {
            value = rtk_field_default(field);
            is_short_form = true;
        }
        if (length != count && !is_short_form)
            rtkl_reader_error(reader, "expected %s, got a list of %zu",
                              type == RTK_TYPE_QUAT ? "a quat or { yaw =, pitch =, roll = }"
                                                    : rtk_type_name(type),
                              length);
        for (size_t i = 0; i < length; i++) {
            rtkl_enter_item(reader, table, (lua_Integer)i + 1);
            value.floats[i] = read_component(reader);
        }
    } else if (type == RTK_TYPE_QUAT && !has_any(L, table, vector_keys)) {
        read_named(reader, table, angle_keys, 3, value.floats);
        rtk_angles angles = {value.floats[0], value.floats[1], value.floats[2]};
        bool looks_back = field && field->flags & RTK_LOOKS_BACK;
        value.quat = looks_back ? rtk_camera_facing(angles) : rtk_facing(angles);
    } else {
        const char *const *keys = type == RTK_TYPE_COLOR ? color_keys : vector_keys;
        read_named(reader, table, keys, count, value.floats);
        if (!has_any(L, table, keys))
            rtkl_reader_error(reader, "expected %s, got an empty table", rtk_type_name(type));
    }
    return value;
}

/* ---- From Lua ---- */

static const char *expected_by(const rtk_field *field) {
    if (!field)
        return "a boolean, number, string, vector, rotation, colour, object or asset";
    if (field->type == RTK_FIELD_CURVE)
        return "a curve or its name";
    if (field->flags & RTK_NAME_LIST)
        return "a list of names";
    return field->refers_to ? field->refers_to : rtk_type_name(rtk_field_value_type(field));
}

static rtk_value read_userdata(rtkl_reader *reader, int index, const rtk_field *field) {
    lua_State *L = reader->L;
    rtk_value vector;
    if (rtkl_to_vector(L, index, &vector))
        return vector;
    if (rtkl_to_asset(L, index))
        return rtk_asset_value(rtkl_to_asset(L, index));
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    if (handle && !reader->world && !field)
        rtkl_reader_error(reader,
                          "cannot hold %s, because it belongs to one world and an asset does not; "
                          "set the property from a callback",
                          rtkl_handle_label(L, index).text);
    if (!handle || !reader->world || (field && field->type != RTK_FIELD_OBJECT))
        rtkl_reader_expected(reader, index, expected_by(field));
    if (handle->home->world != reader->world)
        rtkl_reader_error(reader, "%s belongs to another world", rtkl_handle_label(L, index).text);
    if (!rtk_alive(reader->world, handle->id))
        rtkl_reader_error(reader, "%s has been destroyed", rtkl_handle_label(L, index).text);
    return rtk_object_value(handle->id);
}

static rtk_value read_names(rtkl_reader *reader, int table) {
    lua_State *L = reader->L;
    rtkl_read_struct(reader, table, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    size_t count = rtkl_read_length(reader, table);
    lua_pushliteral(L, "");
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(reader, table, (lua_Integer)i + 1);
        const char *name = rtkl_read_text(reader, -1);
        if (!rtk_name_can_be_listed(name))
            rtkl_reader_error(reader, "a name cannot be empty or have a '|' in it");
        rtkl_leave(reader);
        lua_pushstring(L, i ? RTK_NAME_SEPARATOR : "");
        lua_pushstring(L, name);
        lua_concat(L, 3);
    }
    rtk_value list = rtk_text_value(lua_tostring(L, -1));
    rtkl_anchor(reader);
    return list;
}

static rtk_value read_unchecked(rtkl_reader *reader, int index, const rtk_field *field) {
    lua_State *L = reader->L;
    rtkl_open_constant(L, index);
    if (field && field->type == RTK_FIELD_ASSET && field->refers_to) {
        const void *asset = rtkl_read_short_asset(reader, index, field->refers_to);
        if (asset)
            return rtk_asset_value(asset);
    }
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return rtk_nil_value();
    case LUA_TBOOLEAN:
        return rtk_bool_value(lua_toboolean(L, index));
    case LUA_TNUMBER:
        if (field && field->choices)
            break;
        return lua_isinteger(L, index) ? rtk_integer_value(lua_tointeger(L, index))
                                       : rtk_number_value(lua_tonumber(L, index));
    case LUA_TSTRING:
        if (strlen(lua_tostring(L, index)) != lua_rawlen(L, index))
            rtkl_reader_error(reader, "must not hold a zero byte");
        return rtk_text_value(lua_tostring(L, index));
    case LUA_TUSERDATA:
        return read_userdata(reader, index, field);
    case LUA_TTABLE:
        if (field && field->flags & RTK_NAME_LIST)
            return read_names(reader, index);
        if (!field || rtk_type_floats(rtk_field_value_type(field)))
            return read_table(reader, index, field);
        break;
    case LUA_TFUNCTION:
        if (field && field->type == RTK_FIELD_ASSET && rtk_field_takes(field, "host value", NULL))
            return rtk_asset_value(rtkl_read_function(reader, index));
        break;
    default:
        break;
    }
    rtkl_reader_expected(reader, index, expected_by(field));
}

rtk_value rtkl_read_value(rtkl_reader *reader, int index, const rtk_field *field) {
    rtk_value value = read_unchecked(reader, lua_absindex(reader->L, index), field);
    rtk_value checked = value;
    const rtk_field *rule = field ? field : rtk_field_for_type(value.type);
    rtk_error own;
    rtk_error *error = reader->world ? &reader->world->error : &own;
    if (rule && (reader->world ? rtk_accept(reader->world, rule, &checked)
                               : rtk_field_accept(rule, &checked, error)) != RTK_OK)
        rtkl_reader_error(reader, "%s", error->message);
    return !field && value.type == RTK_TYPE_INTEGER ? value : checked;
}

double rtkl_read_number(rtkl_reader *reader, int index) {
    return rtkl_read_value(reader, index, rtk_field_for_type(RTK_TYPE_NUMBER)).number;
}

const char *rtkl_read_text(rtkl_reader *reader, int index) {
    if (lua_type(reader->L, index) != LUA_TSTRING)
        rtkl_reader_expected(reader, index, "a string");
    return rtkl_read_value(reader, index, rtk_field_for_type(RTK_TYPE_TEXT)).text;
}

const char *rtkl_read_text_at(rtkl_reader *reader, int index, const char *key) {
    if (!rtkl_enter(reader, index, key))
        return NULL;
    const char *text = rtkl_read_text(reader, -1);
    rtkl_leave(reader);
    return text;
}

/* ---- Arguments ---- */

static rtk_value check_argument(lua_State *L, int index, const char *name, rtk_world *world,
                                const rtk_field *field) {
    int top = lua_gettop(L);
    index = lua_absindex(L, index);
    if (index > top) {
        luaL_checkstack(L, index - top, NULL);
        lua_settop(L, index);
    }
    rtkl_reader reader;
    rtkl_reader_open(&reader, L, world, name);
    rtk_value value = rtkl_read_value(&reader, index, field);
    lua_settop(L, top);
    return value;
}

rtk_value rtkl_check_value(lua_State *L, int index, const char *name, const rtk_field *field) {
    return check_argument(L, index, name, NULL, field);
}

rtk_id rtkl_check_object(lua_State *L, int index, const char *name, rtk_world *world,
                         const char *kinds) {
    rtk_field field = {.type = RTK_FIELD_OBJECT, .refers_to = kinds, .flags = RTK_REQUIRED};
    return check_argument(L, index, name, world, &field).object;
}

const char *rtkl_check_text(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TSTRING)
        rtkl_error(L, "%s: expected a string, got %s", name, rtkl_type_name(L, index));
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length)
        rtkl_error(L, "%s: must not hold a zero byte", name);
    return text;
}

rtk_vec3 rtkl_check_vec3(lua_State *L, int index, const char *name) {
    rtk_value value;
    if (rtkl_to_vector(L, index, &value) && value.type == RTK_TYPE_VEC3 &&
        rtk_vec3_finite(value.vec3))
        return value.vec3;
    return rtkl_check_value(L, index, name, rtk_field_for_type(RTK_TYPE_VEC3)).vec3;
}

rtk_quat rtkl_check_quat(lua_State *L, int index, const char *name) {
    return rtkl_check_value(L, index, name, rtk_field_for_type(RTK_TYPE_QUAT)).quat;
}
