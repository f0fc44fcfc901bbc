/* Live views of the structs inside objects: `cam.lens.fov = 40`. */
#include "base/field.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/handle.h"

#include <string.h>

typedef struct nested_userdata {
    const void *tag;
    rtk_property property;
} nested_userdata;

enum { OWNER = 1 };

static const char nested_tag;

/* Resolves the key at 2, and pushes the handle of the object. */
static rtk_property field_named(lua_State *L, const nested_userdata *self) {
    lua_getiuservalue(L, 1, OWNER);
    size_t length = 0;
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : "";
    rtk_property property;
    if (rtk_property_within(&self->property, key, length, &property))
        return property;
    rtk_label label = rtkl_handle_label(L, -1);
    rtk_suggestion suggestion = {.wrong = luaL_tolstring(L, 2, NULL)};
    rtk_suggest_fields(&suggestion, self->property.field->nested);
    rtk_error error;
    rtk_error_set_unknown(&error, "property", &suggestion);
    rtkl_error(L, "%s: %s: %s", label.text, self->property.field->name, error.message);
}

static int nested_index(lua_State *L) {
    rtk_property property = field_named(L, lua_touserdata(L, 1));
    return rtkl_get_property(L, lua_gettop(L), &property);
}

static int nested_newindex(lua_State *L) {
    const nested_userdata *self = lua_touserdata(L, 1);
    rtk_property property = field_named(L, self);
    if (!rtk_field_is_writable(self->property.field))
        rtkl_error(L, "%s: %s: is read-only", rtkl_handle_label(L, -1).text,
                   self->property.field->name);
    return rtkl_set_property(L, lua_gettop(L), &property, self->property.field->name);
}

static int nested_tostring(lua_State *L) {
    const nested_userdata *self = lua_touserdata(L, 1);
    lua_getiuservalue(L, 1, OWNER);
    lua_pushfstring(L, "%s of %s", self->property.field->name, rtkl_handle_label(L, -1).text);
    return 1;
}

int rtkl_push_nested(lua_State *L, int handle, const rtk_property *property) {
    static const luaL_Reg metamethods[] = {{"__index", nested_index},
                                           {"__newindex", nested_newindex},
                                           {"__tostring", nested_tostring},
                                           {0}};
    *(nested_userdata *)lua_newuserdatauv(L, sizeof(nested_userdata), 1) =
        (nested_userdata){&nested_tag, *property};
    lua_pushvalue(L, handle);
    lua_setiuservalue(L, -2, OWNER);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &nested_tag) != LUA_TTABLE) {
        lua_pop(L, 1);
        rtkl_new_class(L, &nested_tag, "settings", metamethods);
    }
    lua_setmetatable(L, -2);
    return 1;
}

bool rtkl_copy_nested(rtkl_reader *reader, int index, const rtk_struct *table, void *def) {
    lua_State *L = reader->L;
    const nested_userdata *source = rtkl_to_tagged(L, index, &nested_tag);
    if (!source || source->property.field->nested != table)
        return false;
    lua_getiuservalue(L, index, OWNER);
    rtk_world *world;
    const void *object = rtkl_check_self(L, -1, NULL, &world);
    if (reader->world && world != reader->world)
        rtkl_reader_error(reader, "%s belongs to another world", rtk_label_of(object).text);
    lua_pop(L, 1);
    rtk_property_load(world, object, &source->property, def);
    return true;
}

/* ---- Paths, by which a save names a view ---- */

/* It seeks the property if it has that, and else the path. */
typedef struct search {
    rtk_property property;
    const char *path;
    size_t length;
} search;

static bool is_sought(lua_State *L, const search *self, const rtk_field *field, size_t base) {
    if (!self->path)
        return field == self->property.field && base == self->property.base;
    return lua_rawlen(L, -1) == self->length &&
           memcmp(lua_tostring(L, -1), self->path, self->length) == 0;
}

/* If it is found, this pushes its path. */
static bool search_struct(lua_State *L, search *self, const rtk_struct *table, size_t base,
                          const char *outer) {
    luaL_checkstack(L, 2, NULL);
    for (size_t i = 0; table && i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (!field->nested || field->flags & RTK_HIDDEN)
            continue;
        const char *path = lua_pushfstring(L, "%s%s%s", outer, *outer ? "." : "", field->name);
        if (is_sought(L, self, field, base)) {
            self->property = (rtk_property){self->property.object, field, table, base, 0};
            return true;
        }
        bool is_within = search_struct(L, self, field->nested, base + field->offset, path);
        lua_remove(L, is_within ? -2 : -1);
        if (is_within)
            return true;
    }
    return false;
}

static bool search_kind(lua_State *L, search *self, const rtk_kind *kind) {
    return search_struct(L, self, kind->fields, 0, "") ||
           search_struct(L, self, kind->def, kind->def_offset, "");
}

bool rtkl_open_nested(lua_State *L, int index) {
    const nested_userdata *view = rtkl_to_tagged(L, index, &nested_tag);
    if (!view)
        return false;
    lua_getiuservalue(L, index, OWNER);
    if (search_kind(L, &(search){view->property}, rtkl_to_handle(L, -1)->kind))
        return true;
    lua_pop(L, 1);
    return false;
}

bool rtkl_push_nested_at(lua_State *L, int handle, const char *path, size_t length) {
    handle = lua_absindex(L, handle);
    const rtkl_handle *owner = rtkl_to_handle(L, handle);
    search self = {{owner ? owner->id : 0}, path, length};
    if (!owner || !search_kind(L, &self, owner->kind))
        return false;
    lua_pop(L, 1);
    return rtkl_push_nested(L, handle, &self.property);
}
