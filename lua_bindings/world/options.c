/* The options of `world:noun { ... }`: a kind's definition, and any other property it can set. */
#include "base/field.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/userdata.h"
#include "world/property.h"

#include <string.h>

enum { MOST_LATE_OPTIONS = 63 };

/* The options that are set once the object exists, in that order. Ends in NULL. */
typedef struct late_options {
    const char *names[MOST_LATE_OPTIONS + 1];
    size_t count;
} late_options;

static void add(late_options *options, const char *name) {
    if (options->count < MOST_LATE_OPTIONS && rtk_index_of(options->names, name) < 0)
        options->names[options->count++] = name;
}

static void add_fields(late_options *options, const rtk_struct *table, const rtk_struct *def) {
    for (size_t i = 0; table && i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (!(field->flags & RTK_HIDDEN) && rtk_field_is_writable(field) &&
            !rtk_field_find(def, field->name, strlen(field->name)))
            add(options, field->name);
    }
}

static late_options late_options_of(lua_State *L, const rtk_kind *kind) {
    late_options options = {{0}};
    rtkl_push_class(L, kind);
    lua_rawgeti(L, -1, RTKL_CLASS_OPTIONS);
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TSTRING; i++) {
        add(&options, lua_tostring(L, -1));
        lua_pop(L, 1);
    }
    lua_pop(L, 3);
    add_fields(&options, kind->fields, kind->def);
    add_fields(&options, &rtk_object_fields, kind->def);
    return options;
}

/* Setting one may do what cannot be undone, such as a seek, so wrong numbers are caught first. */
static void check_late_numbers(rtkl_reader *reader, int index, const rtk_kind *kind,
                               const late_options *late) {
    for (const char *const *name = late->names; *name; name++) {
        const rtk_field *field = rtk_field_find(kind->fields, *name, strlen(*name));
        bool is_number =
            field && (field->type == RTK_FIELD_INT64 || field->type == RTK_FIELD_DOUBLE);
        if (is_number && rtkl_enter(reader, index, *name)) {
            rtkl_read_value(reader, -1, field);
            rtkl_leave(reader);
        }
    }
}

void rtkl_read_options(lua_State *L, int index, rtk_world *world, const rtk_kind *kind, void *def) {
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, kind->name, index);
    late_options late = late_options_of(L, kind);
    rtkl_read_struct(&reader, index, kind->def, def, late.names);
    check_late_numbers(&reader, index, kind, &late);
}

static int set_late_options(lua_State *L) {
    late_options late = late_options_of(L, rtkl_to_handle(L, 1)->kind);
    for (size_t i = 0; i < late.count; i++) {
        lua_pushstring(L, late.names[i]);
        if (lua_rawget(L, 2) != LUA_TNIL)
            lua_setfield(L, 1, late.names[i]);
        lua_settop(L, 2);
    }
    return 0;
}

int rtkl_push_created(lua_State *L, int index, rtk_world *world, rtk_id id) {
    index = lua_absindex(L, index);
    rtkl_push_object(L, world, id);
    lua_pushcfunction(L, set_late_options);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, index);
    if (lua_pcall(L, 2, 0, 0) == LUA_OK)
        return 1;
    if (id != rtk_world_id(world))
        rtk_destroy(world, id);
    return lua_error(L);
}
