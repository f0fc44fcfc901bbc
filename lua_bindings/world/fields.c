/* retake.fields: an object's field tables, for tools written in Lua. */
#include "base/field.h"
#include "lua_bindings/module.h"

#include <string.h>

static const char *const type_names[] = {
    [RTK_FIELD_BOOL] = "boolean",  [RTK_FIELD_INT] = "integer",     [RTK_FIELD_INT64] = "integer",
    [RTK_FIELD_FLOAT] = "number",  [RTK_FIELD_DOUBLE] = "number",   [RTK_FIELD_VEC2] = "vec2",
    [RTK_FIELD_VEC3] = "vec3",     [RTK_FIELD_DAMPING] = "damping", [RTK_FIELD_QUAT] = "quat",
    [RTK_FIELD_COLOR] = "color",   [RTK_FIELD_ENUM] = "choice",     [RTK_FIELD_TEXT] = "text",
    [RTK_FIELD_ASSET] = "asset",   [RTK_FIELD_CURVE] = "curve",     [RTK_FIELD_OBJECT] = "object",
    [RTK_FIELD_STRUCT] = "struct",
};

static void set(lua_State *L, const char *key, rtk_value value) {
    rtkl_push_value(L, NULL, value);
    lua_setfield(L, -2, key);
}

static rtk_value default_of(lua_State *L, const rtk_struct *table, const rtk_field *field) {
    if (rtk_field_is_held(field))
        return rtk_text_value(field->initial_text);
    void *instance = lua_newuserdatauv(L, table->size, 0);
    rtk_struct_defaults(table, instance);
    rtk_value value = rtk_field_read(field, instance);
    lua_pop(L, 1);
    return value;
}

/* `options` is the definition that the field is part of, or NULL. */
static void push_field(lua_State *L, const rtk_field *field, const rtk_struct *options) {
    luaL_checkstack(L, 4, NULL);
    lua_newtable(L);
    set(L, "name", rtk_text_value(field->name));
    set(L, "type",
        rtk_text_value(field->flags & RTK_NAME_LIST ? "names" : type_names[field->type]));
    set(L, "help", rtk_text_value(field->help));
    set(L, "writable", rtk_bool_value(rtk_field_is_writable(field)));
    set(L, "option", rtk_bool_value(options != NULL));
    if (options && !(field->flags & RTK_COMPUTED))
        set(L, "default", default_of(L, options, field));
    if (field->min != field->max || field->flags & RTK_POSITIVE || field->type == RTK_FIELD_DAMPING)
        set(L, "min", rtk_number_value(field->min));
    if (field->min != field->max && field->max < 1e300)
        set(L, "max", rtk_number_value(field->max));
    if (!field->choices && !field->nested)
        return;

    lua_newtable(L);
    for (size_t i = 0; field->choices && field->choices[i]; i++) {
        lua_pushstring(L, field->choices[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    for (size_t i = 0; field->nested && i < field->nested->field_count; i++) {
        if (field->nested->fields[i].flags & RTK_HIDDEN)
            continue;
        push_field(L, &field->nested->fields[i], options ? field->nested : NULL);
        lua_rawseti(L, -2, luaL_len(L, -2) + 1);
    }
    lua_setfield(L, -2, field->nested ? "fields" : "choices");
}

static int fields(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, NULL, &world);
    const rtk_struct *def = rtk_kind_of(self)->def;
    size_t count = rtk_fields(world, self->id, NULL, 0);
    const rtk_field **listed = lua_newuserdatauv(L, count * sizeof(const rtk_field *), 0);
    rtk_fields(world, self->id, listed, count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        bool is_option = rtk_field_find(def, listed[i]->name, strlen(listed[i]->name)) == listed[i];
        push_field(L, listed[i], is_option ? def : NULL);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION(
        "fields", fields, "fun(object: any): retake.Field[]",
        "Describes an object's properties: each one's `name`, `type`, `help`, `writable`, "
        "`option`, `default`, `min`, `max`, `choices`, and a struct's own `fields`."),
    {0},
};

void rtkl_open_fields(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
}
