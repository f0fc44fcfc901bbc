/* Walking nested tables. All access is raw, so no script runs while a definition is read.
 * A constant looks empty to raw access, so its contents take its place on the stack. */
#include "lua_bindings/reader.h"

#include "base/field.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/userdata.h"

#include <stdlib.h>
#include <string.h>

void rtkl_reader_open(rtkl_reader *reader, lua_State *L, rtk_world *world, const char *subject) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushnil(L);
    reader->L = L;
    reader->world = world;
    reader->subject = subject;
    reader->name = NULL;
    reader->object = NULL;
    reader->anchors = lua_gettop(L);
    reader->depth = 0;
}

void rtkl_reader_open_for(rtkl_reader *reader, lua_State *L, rtk_world *world, const void *object) {
    rtkl_reader_open(reader, L, world, NULL);
    reader->object = object;
}

void rtkl_reader_open_table(rtkl_reader *reader, lua_State *L, rtk_world *world,
                            const char *subject, int index) {
    index = lua_absindex(L, index);
    if (index > lua_gettop(L))
        lua_settop(L, index);
    if (lua_isnil(L, index)) {
        lua_newtable(L);
        lua_replace(L, index);
    }
    rtkl_reader_open(reader, L, world, subject);
    if (!lua_istable(L, index))
        rtkl_reader_expected(reader, index, "a table of options");
    rtkl_open_constant(L, index);
    lua_pushliteral(L, "name");
    if (lua_rawget(L, index) == LUA_TSTRING)
        reader->name = lua_tostring(L, -1);
    lua_pop(L, 1);
}

void rtkl_reader_error(const rtkl_reader *reader, const char *format, ...) {
    rtk_error place = {0}, cause;
    rtk_error_append(&place, "%s",
                     reader->object ? rtk_label_of(reader->object).text : reader->subject);
    if (reader->name)
        rtk_error_append(&place, " '%.100s'", reader->name);
    for (int i = 0; i < reader->depth; i++) {
        if (reader->path[i].key)
            rtk_error_append(&place, "%s%s", i ? "." : ": ", reader->path[i].key);
        else
            rtk_error_append(&place, "[%lld]", (long long)reader->path[i].index);
    }
    va_list arguments;
    va_start(arguments, format);
    rtk_error_set_list(&cause, RTK_INVALID, format, arguments);
    va_end(arguments);
    rtkl_error(reader->L, "%s: %s", place.message, cause.message);
}

void rtkl_reader_expected(const rtkl_reader *reader, int index, const char *expected) {
    rtkl_reader_error(reader, "expected %s, got %s", expected, rtkl_type_name(reader->L, index));
}

static void check_table(const rtkl_reader *reader, int index) {
    if (!lua_istable(reader->L, index))
        rtkl_reader_expected(reader, index, "a table");
    rtkl_open_constant(reader->L, index);
}

void rtkl_descend(rtkl_reader *reader, const char *key, lua_Integer index) {
    if (reader->depth == RTKL_DEEPEST_PATH)
        rtkl_reader_error(reader, "tables are nested past the limit of %d", RTKL_DEEPEST_PATH);
    luaL_checkstack(reader->L, LUA_MINSTACK, NULL);
    reader->path[reader->depth].key = key;
    reader->path[reader->depth++].index = index;
}

bool rtkl_enter(rtkl_reader *reader, int table, const char *key) {
    lua_State *L = reader->L;
    table = lua_absindex(L, table);
    check_table(reader, table);
    lua_pushstring(L, key);
    if (lua_rawget(L, table) == LUA_TNIL) {
        lua_pop(L, 1);
        return false;
    }
    rtkl_descend(reader, key, 0);
    rtkl_open_constant(L, -1);
    return true;
}

void rtkl_enter_item(rtkl_reader *reader, int table, lua_Integer index) {
    check_table(reader, table);
    lua_rawgeti(reader->L, table, index);
    rtkl_descend(reader, NULL, index);
    rtkl_open_constant(reader->L, -1);
}

bool rtkl_enter_either(rtkl_reader *reader, int table, const char *key, lua_Integer index) {
    if (!rtkl_enter(reader, table, key))
        rtkl_enter_item(reader, table, index);
    return !lua_isnil(reader->L, -1);
}

void rtkl_leave(rtkl_reader *reader) {
    lua_pop(reader->L, 1);
    reader->depth--;
}

void rtkl_anchor(const rtkl_reader *reader) {
    lua_State *L = reader->L;
    if (lua_isnil(L, reader->anchors)) {
        lua_newtable(L);
        lua_replace(L, reader->anchors);
    }
    lua_rawseti(L, reader->anchors, (lua_Integer)lua_rawlen(L, reader->anchors) + 1);
}

void *rtkl_scratch(rtkl_reader *reader, size_t count, size_t item_size) {
    if (item_size && count > PTRDIFF_MAX / item_size)
        rtkl_reader_error(reader, "out of memory");
    void *block = lua_newuserdatauv(reader->L, count * item_size, 0);
    rtkl_anchor(reader);
    return memset(block, 0, count * item_size);
}

size_t rtkl_read_length(rtkl_reader *reader, int index) {
    lua_State *L = reader->L;
    index = lua_absindex(L, index);
    check_table(reader, index);
    lua_Integer count = 0, last = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) > 0) {
            count++;
            last = lua_tointeger(L, -2) > last ? lua_tointeger(L, -2) : last;
        }
    }
    for (lua_Integer i = 1; count != last && i < last; i++) {
        rtkl_enter_item(reader, index, i);
        if (lua_isnil(L, -1))
            rtkl_reader_error(reader, "is nil");
        rtkl_leave(reader);
    }
    return (size_t)count;
}

static int compare_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char **rtkl_read_sorted_keys(rtkl_reader *reader, int index, size_t *count) {
    lua_State *L = reader->L;
    index = lua_absindex(L, index);
    check_table(reader, index);
    size_t total = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), total++) {
        if (lua_type(L, -2) != LUA_TSTRING)
            rtkl_reader_expected(reader, -2, "names as its keys");
        rtkl_read_text(reader, -2);
    }
    const char **keys = rtkl_scratch(reader, total, sizeof *keys);
    *count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (*count < total && lua_type(L, -2) == LUA_TSTRING)
            keys[(*count)++] = lua_tostring(L, -2);
    }
    qsort(keys, *count, sizeof *keys, compare_text);
    return keys;
}

static const rtk_host_value *read_host_value(rtkl_reader *reader, int index) {
    rtkl_close_constant(reader->L, index);
    const rtk_host_value *value = rtkl_push_host_value(reader->L, index);
    rtkl_anchor(reader);
    return value;
}

const rtk_host_value *rtkl_read_function(rtkl_reader *reader, int index) {
    if (!lua_isfunction(reader->L, index))
        rtkl_reader_expected(reader, index, "a function");
    return read_host_value(reader, index);
}

rtk_value rtkl_read_payload(rtkl_reader *reader, int index) {
    int type = lua_type(reader->L, index);
    rtk_value vector;
    if (rtkl_to_vector(reader->L, index, &vector))
        return vector;
    if (type == LUA_TNONE || type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER ||
        type == LUA_TSTRING)
        return rtkl_read_value(reader, index, NULL);
    return rtk_asset_value(read_host_value(reader, index));
}

/* A name that is like none of them is no slip of the finger, so all are listed. */
static _Noreturn void refuse_key(const rtkl_reader *reader, const char *key,
                                 const rtk_struct *fields, const char *const *other_keys) {
    rtk_suggestion suggestion = {.wrong = key};
    rtk_error all = {0}, error;
    for (size_t i = 0; fields && i < fields->field_count; i++) {
        if (!(fields->fields[i].flags & RTK_HIDDEN))
            rtk_error_append(&all, "%s%s", *all.message ? ", " : "", fields->fields[i].name);
    }
    rtk_suggest_fields(&suggestion, fields);
    for (const char *const *other = other_keys; other && *other; other++) {
        if (strcmp(*other, RTKL_LIST_PART) == 0 || rtk_field_find(fields, *other, strlen(*other)))
            continue;
        rtk_suggest(&suggestion, *other);
        rtk_error_append(&all, "%s%s", *all.message ? ", " : "", *other);
    }
    rtk_error_set_unknown(&error, "option", &suggestion);
    if (!suggestion.best || suggestion.distance > 2)
        rtk_error_append(&error, "; the options are %s", all.message);
    rtkl_reader_error(reader, "%s", error.message);
}

static void check_keys(rtkl_reader *reader, int table, const rtk_struct *fields,
                       const char *const *other_keys) {
    lua_State *L = reader->L;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && lua_tointeger(L, -2) > 0 &&
            rtk_index_of(other_keys, RTKL_LIST_PART) >= 0)
            continue;
        if (lua_type(L, -2) != LUA_TSTRING)
            rtkl_reader_error(reader, "expected named options, got one at [%s]",
                              luaL_tolstring(L, -2, NULL));
        size_t length;
        const char *key = lua_tolstring(L, -2, &length);
        if (!rtk_field_find(fields, key, length) && rtk_index_of(other_keys, key) < 0)
            refuse_key(reader, key, fields, other_keys);
    }
}

void rtkl_read_struct(rtkl_reader *reader, int index, const rtk_struct *fields, void *def,
                      const char *const *other_keys) {
    index = lua_absindex(reader->L, index);
    check_table(reader, index);
    check_keys(reader, index, fields, other_keys);
    rtkl_read_fields(reader, index, fields, def, other_keys);
}

void rtkl_read_fields(rtkl_reader *reader, int index, const rtk_struct *fields, void *def,
                      const char *const *other_keys) {
    index = lua_absindex(reader->L, index);
    for (size_t i = 0; fields && i < fields->field_count; i++) {
        const rtk_field *field = &fields->fields[i];
        if (field->flags & (RTK_HIDDEN | RTK_COMPUTED) ||
            rtk_index_of(other_keys, field->name) >= 0 || !rtkl_enter(reader, index, field->name))
            continue;
        if (!field->nested)
            rtk_field_write(field, def, rtkl_read_value(reader, -1, field));
        else
            rtkl_read_nested(reader, -1, field->nested, (char *)def + field->offset);
        rtkl_leave(reader);
    }
}

/* ---- Shorthands ---- */

static const char shorthands_key;

void rtkl_add_shorthand(lua_State *L, const rtkl_shorthand *shorthand) {
    rtkl_push_registry_table(L, &shorthands_key, NULL);
    lua_pushlightuserdata(L, (void *)shorthand);
    lua_setfield(L, -2, shorthand->name);
    lua_pop(L, 1);
}

static bool read_shorthand(rtkl_reader *reader, int index, const char *name, void *out) {
    lua_State *L = reader->L;
    index = lua_absindex(L, index);
    rtkl_push_registry_table(L, &shorthands_key, NULL);
    lua_getfield(L, -1, name);
    const rtkl_shorthand *shorthand = lua_touserdata(L, -1);
    lua_pop(L, 2);
    return shorthand && shorthand->read(reader, index, out);
}

const void *rtkl_read_short_asset(rtkl_reader *reader, int index, const char *kind) {
    index = lua_absindex(reader->L, index);
    if (!read_shorthand(reader, index, kind, NULL))
        return NULL;
    rtkl_note_shorthand(reader->L, kind, index);
    const void *asset = rtkl_to_asset(reader->L, -1);
    rtkl_anchor(reader);
    return asset;
}

void rtkl_read_nested(rtkl_reader *reader, int index, const rtk_struct *table, void *def) {
    rtkl_open_constant(reader->L, index);
    if (!rtkl_copy_nested(reader, index, table, def) &&
        !read_shorthand(reader, index, table->name, def))
        rtkl_read_struct(reader, index, table, def, NULL);
}
