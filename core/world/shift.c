#include "world/shift.h"

#include "base/field.h"

static const rtk_field asset_shift_fields[] = {
    RTK_STATE_ASSET(rtk_asset_shift, asset),
    RTK_STATE(rtk_asset_shift, offset),
    RTK_PADDING(rtk_asset_shift, unused),
};

const rtk_struct rtk_asset_shift_table = {
    RTK_STRUCT("asset shift", rtk_asset_shift, asset_shift_fields)};

typedef struct shifting {
    rtk_world *world;
    rtk_id owner;
    rtk_vec3 by;
} shifting;

static bool may_hold_points(const rtk_field *field) {
    return (field->nested || field->flags & (RTK_WORLD_POINT | RTK_PARENT_POINT)) &&
           !(field->flags & (RTK_COMPUTED | RTK_NO_POINTS));
}

static void shift_struct(const shifting *self, const rtk_struct *table, char *instance) {
    for (size_t i = 0; table && i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (!may_hold_points(field))
            continue;
        size_t size = rtk_field_size(field), stride = rtk_field_element_size(field);
        for (size_t at = 0; stride && at < size; at += stride) {
            void *element = instance + field->offset + at;
            if (field->nested)
                shift_struct(self, field->nested, element);
            else if (rtk_is_world_point(field, self->owner))
                *(rtk_vec3 *)element = rtk_vec3_add(*(rtk_vec3 *)element, self->by);
        }
    }
    if (table && table->shift)
        table->shift(self->world, instance, self->by);
}

void rtk_shift_parts(rtk_world *world, const rtk_kind *kind, const rtk_part *parts, rtk_vec3 by) {
    char *state = (char *)parts[0].bytes;
    shifting self = {world, ((const rtk_object *)parts[0].bytes)->owner, by};
    shift_struct(&self, kind->def, state + kind->def_offset);
    shift_struct(&self, kind->fields, state);
    for (unsigned list = 0; list < RTK_MAX_LISTS && kind->lists[list].item_size; list++) {
        for (size_t at = 0; at < parts[1 + list].size; at += kind->lists[list].item_size)
            shift_struct(&self, kind->lists[list].fields, (char *)parts[1 + list].bytes + at);
    }
}

void rtk_shift_object(const void *object, rtk_vec3 by) {
    rtk_part parts[1 + RTK_MAX_LISTS] = {{rtk_edit(object), rtk_kind_of(object)->size}};
    for (unsigned i = 1; i < rtk_part_count(object); i++)
        parts[i] = rtk_part_of(object, i);
    rtk_shift_parts(rtk_record_of(object)->pool->world, rtk_kind_of(object), parts, by);
}

static bool has_points(const rtk_struct *table) {
    for (size_t i = 0; table && i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (may_hold_points(field) && (!field->nested || has_points(field->nested)))
            return true;
    }
    return table && table->shift;
}

static bool kind_has_points(const rtk_kind *kind) {
    for (unsigned list = 0; list < RTK_MAX_LISTS; list++) {
        if (has_points(kind->lists[list].fields))
            return true;
    }
    return has_points(kind->def) || has_points(kind->fields);
}

void rtk_shift_objects(rtk_world *world, rtk_vec3 by) {
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *kind = world->store.pools.items[i]->kind;
        if (!kind_has_points(kind))
            continue;
        RTK_EACH (rtk_object, object, world, kind)
            rtk_shift_object(object, by);
    }
}

rtk_value rtk_shift_value(rtk_value value, int component, rtk_vec3 by) {
    if (value.type == RTK_TYPE_VEC3)
        value.vec3 = rtk_vec3_add(value.vec3, by);
    else if (value.type == RTK_TYPE_NUMBER && component >= 0)
        value.number += rtk_vec3_value(by).floats[component];
    return value;
}
