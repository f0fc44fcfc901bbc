/* The whole interface as plain tables, from which the editor's types and the reference are made. */
#include "base/field.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/handle.h"

static const char *const type_names[] = {
    [RTK_FIELD_BOOL] = "boolean",    [RTK_FIELD_INT] = "integer",   [RTK_FIELD_INT64] = "integer",
    [RTK_FIELD_FLOAT] = "number",    [RTK_FIELD_DOUBLE] = "number", [RTK_FIELD_VEC2] = "vec2",
    [RTK_FIELD_VEC3] = "vec3",       [RTK_FIELD_QUAT] = "quat",     [RTK_FIELD_COLOR] = "color",
    [RTK_FIELD_DAMPING] = "damping", [RTK_FIELD_ENUM] = "enum",     [RTK_FIELD_TEXT] = "string",
    [RTK_FIELD_ASSET] = "asset",     [RTK_FIELD_CURVE] = "curve",   [RTK_FIELD_OBJECT] = "object",
    [RTK_FIELD_STRUCT] = "struct",
};

static void set(lua_State *L, const char *key, rtk_value value) {
    rtkl_push_value(L, NULL, value);
    lua_setfield(L, -2, key);
}

static void set_text(lua_State *L, const char *key, const char *text) {
    set(L, key, rtk_text_value(text));
}

static void append(lua_State *L) {
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void set_names(lua_State *L, const char *key, const char *const *names) {
    if (!names)
        return;
    lua_newtable(L);
    for (; *names; names++) {
        lua_pushstring(L, *names);
        append(L);
    }
    lua_setfield(L, -2, key);
}

static void set_default(lua_State *L, const rtk_field *field) {
    rtk_value value = rtk_field_default(field);
    if (field->type == RTK_FIELD_CURVE)
        value = rtk_text_value(field->initial_text);
    if (field->type != RTK_FIELD_OBJECT && field->type != RTK_FIELD_ASSET)
        set(L, "default", value);
}

static void push_field(lua_State *L, const rtk_field *field) {
    lua_newtable(L);
    set_text(L, "name", field->name);
    set_text(L, "help", field->help);
    set_text(L, "type", field->flags & RTK_NAME_LIST ? "string[]?" : type_names[field->type]);
    set_text(L, "refers_to", field->refers_to);
    set(L, "writable", rtk_bool_value(rtk_field_is_writable(field)));
    set(L, "required", rtk_bool_value(field->flags & RTK_REQUIRED));
    set(L, "uniform", rtk_bool_value(field->flags & RTK_UNIFORM));
    set(L, "positive", rtk_bool_value(field->flags & RTK_POSITIVE));
    if (field->min != field->max) {
        set(L, "min", rtk_number_value(field->min));
        set(L, "max", field->max < 1e300 ? rtk_number_value(field->max) : rtk_nil_value());
    }
    set_names(L, "choices", field->choices);
    if (field->nested) {
        rtkl_push_description(L, field->nested);
        lua_setfield(L, -2, "nested");
    } else if (!(field->flags & RTK_COMPUTED)) {
        set_default(L, field);
    }
}

void rtkl_push_description(lua_State *L, const rtk_struct *table) {
    luaL_checkstack(L, 8, NULL);
    lua_newtable(L);
    set_text(L, "name", table ? table->name : NULL);
    for (size_t i = 0; table && i < table->field_count; i++) {
        if (!(table->fields[i].flags & RTK_HIDDEN)) {
            push_field(L, &table->fields[i]);
            append(L);
        }
    }
}

static void set_members(lua_State *L, const rtkl_member *members) {
    lua_newtable(L);
    for (const rtkl_member *member = members; member && member->name; member++) {
        lua_newtable(L);
        set_text(L, "name", member->name);
        set_text(L, "signature", member->type);
        set_text(L, "help", member->help);
        set(L, "is_function", rtk_bool_value(member->call));
        set(L, "writable", rtk_bool_value(member->set));
        append(L);
    }
    lua_setfield(L, -2, "members");
}

static void set_kind(lua_State *L, const rtk_kind *kind) {
    set_text(L, "kind", kind->name);
    set_text(L, "family", kind->family);
    set_text(L, "help", kind->help);
    set(L, "is_dynamic", rtk_bool_value(kind->dynamic));
    rtkl_push_description(L, kind->def);
    lua_setfield(L, -2, "options");
    rtkl_push_description(L, kind->fields);
    lua_setfield(L, -2, "fields");
    lua_newtable(L);
    for (const rtk_event_type *event = kind->events; event && event->name; event++) {
        lua_newtable(L);
        set_text(L, "name", event->name);
        set_text(L, "parameters", event->parameters);
        set_text(L, "help", event->help);
        append(L);
    }
    lua_setfield(L, -2, "events");
}

static void push_declaration(lua_State *L, const rtkl_declaration *declaration) {
    lua_newtable(L);
    if (declaration->kind)
        set_kind(L, declaration->kind);
    if (declaration->asset_kind) {
        set_text(L, "asset", declaration->asset_kind->name);
        set_text(L, "family", declaration->asset_kind->family);
    }
    if (declaration->options) {
        rtkl_push_description(L, declaration->options);
        lua_setfield(L, -2, "options");
    }
    set_text(L, "group", declaration->group);
    set_members(L, declaration->members);
}

static int describe(lua_State *L) {
    static const rtk_kind any_object = {.name = "object",
                                        .help = "What every object of a world has.",
                                        .fields = &rtk_object_fields};
    lua_settop(L, 0);
    rtkl_push_declarations(L);
    lua_newtable(L);
    push_declaration(L, &(rtkl_declaration){&any_object, .members = rtkl_object_members});
    append(L);
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) != LUA_TNIL; i++) {
        const rtkl_declaration *declaration = lua_touserdata(L, -1);
        lua_pop(L, 1);
        push_declaration(L, declaration);
        append(L);
    }
    lua_pop(L, 1);
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("describe", describe, "fun(): table[]",
                  "Every kind, asset and function, with its field tables and members."),
    {0},
};

void rtkl_open_descriptions(lua_State *L) {
    rtkl_add_functions(L, "internal", functions);
}
