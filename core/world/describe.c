/* Tells a tool, such as a tuning panel, what properties an object has. */
#include "base/field.h"
#include "world/property.h"

#include <string.h>

static size_t list_fields(const void *object, const rtk_struct *table, const rtk_struct *overriding,
                          const rtk_field **out, size_t capacity, size_t count) {
    rtk_world *world = rtk_record_of(object)->pool->world;
    for (size_t i = 0; table && i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (field->flags & RTK_HIDDEN ||
            rtk_own_field(world, object, field->name, strlen(field->name)) ||
            rtk_field_find(overriding, field->name, strlen(field->name)))
            continue;
        if (count < capacity)
            out[count] = field;
        count++;
    }
    return count;
}

size_t rtk_fields(const rtk_world *world, rtk_id object, const rtk_field **out, size_t capacity) {
    const rtk_object *self = rtk_lookup_any(world, object);
    if (!self)
        return 0;
    const rtk_kind *kind = rtk_kind_of(self);
    size_t options = list_fields(self, kind->def, kind->fields, out, capacity, 0);
    return list_fields(self, kind->fields, NULL, out, capacity, options);
}
