#include "lua_bindings/world/declarations.h"

#include "lua_bindings/reader.h"
#include "lua_bindings/world/handle.h"
#include "world/property.h"

#include <string.h>

static bool is_taken(rtk_world *world, const void *object, const char *name) {
    return rtkl_is_reserved(rtk_kind_of(object), name) ||
           rtk_own_field(world, object, name, strlen(name));
}

/* All are read before any is declared, so that a refusal changes nothing. */
int rtkl_declare_properties(lua_State *L, rtk_world *world, const rtk_object *object,
                            rtkl_declarer *declare) {
    rtkl_reader reader;
    rtkl_reader_open_for(&reader, L, world, object);
    rtkl_descend(&reader, "properties", 0);
    size_t count;
    const char **names = rtkl_read_sorted_keys(&reader, 3, &count);
    rtk_value *values = rtkl_scratch(&reader, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter(&reader, 3, names[i]);
        if (!*names[i] || strchr(names[i], '.') || is_taken(world, object, names[i]))
            rtkl_reader_error(&reader, "the name is already in use, empty, or has a dot in it");
        values[i] = rtkl_read_value(&reader, -1, NULL);
        rtkl_leave(&reader);
    }
    for (size_t i = 0; i < count; i++)
        rtkl_try(L, world, declare(world, object->id, names[i], values[i]));
    return 0;
}
