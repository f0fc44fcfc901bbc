#include "save/layout.h"

#include "base/field.h"
#include "world/property.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_ROW_NAME = 200 };

typedef struct place {
    char name[LONGEST_ROW_NAME];
    uint32_t offset;
    bool is_option, is_hidden;
} place;

static rtk_saved_type type_of(const rtk_field *field, const rtk_layout *layout) {
    switch (field->type) {
    case RTK_FIELD_BOOL:
        return RTK_SAVED_BOOL;
    case RTK_FIELD_FLOAT:
    case RTK_FIELD_VEC2:
    case RTK_FIELD_VEC3:
    case RTK_FIELD_DAMPING:
    case RTK_FIELD_QUAT:
    case RTK_FIELD_COLOR:
        return RTK_SAVED_FLOAT;
    case RTK_FIELD_DOUBLE:
        return RTK_SAVED_DOUBLE;
    case RTK_FIELD_OBJECT:
        return RTK_SAVED_OBJECT;
    case RTK_FIELD_ASSET:
    case RTK_FIELD_CURVE:
        return RTK_SAVED_ASSET;
    case RTK_FIELD_TEXT:
        return RTK_SAVED_TEXT;
    case RTK_FIELD_VALUE:
    case RTK_FIELD_SMALL_VALUE:
        return RTK_SAVED_VALUE;
    case RTK_FIELD_UINT8:
        return layout->size == 1 || field->size >= sizeof(uint64_t) ? RTK_SAVED_BYTES
                                                                    : RTK_SAVED_INTEGER;
    default:
        return RTK_SAVED_INTEGER;
    }
}

/* With no arena this only counts, so that each array can then be allocated once. */
static bool add_row(rtk_arena *arena, rtk_layout *self, const rtk_field *field, const place *at,
                    bool is_in_hidden) {
    rtk_row row = {.field = field, .type = type_of(field, self), .offset = at->offset};
    row.stride =
        (uint32_t)(row.type == RTK_SAVED_FLOAT ? sizeof(float) : rtk_field_element_size(field));
    row.count = (uint32_t)rtk_field_size(field) / row.stride;
    row.is_in_hidden = is_in_hidden;
    row.is_bare = rtk_field_size(field) == self->size;
    if (arena) {
        row.name = rtk_arena_text(arena, at->name);
        self->rows.items[self->rows.count] = row;
    }
    self->rows.count++;
    return !arena || row.name;
}

static bool add_table(rtk_arena *arena, rtk_layout *self, const rtk_struct *table,
                      const place *outer);

static bool add_field(rtk_arena *arena, rtk_layout *self, const rtk_field *field,
                      const place *outer) {
    place at = {.offset = outer->offset + field->offset, .is_option = outer->is_option};
    at.is_hidden = outer->is_hidden || field->flags & RTK_HIDDEN;
    int length = snprintf(at.name, sizeof at.name, "%.120s%s%.50s", outer->name,
                          *outer->name ? "." : "", field->name);
    if (!field->nested)
        return add_row(arena, self, field, &at, outer->is_hidden);
    /* The first of an array has no index, so a struct may become an array in a later release. */
    size_t count = rtk_field_size(field) / field->nested->size;
    for (size_t i = 0; i < count; i++, at.offset += (uint32_t)field->nested->size) {
        if (i)
            snprintf(at.name + length, sizeof at.name - (size_t)length, "[%u]", (unsigned)i + 1);
        if (!add_table(arena, self, field->nested, &at))
            return false;
    }
    return true;
}

static bool add_table(rtk_arena *arena, rtk_layout *self, const rtk_struct *table,
                      const place *outer) {
    if (table && table->check && !outer->is_hidden) {
        if (arena)
            self->checks.items[self->checks.count] = (rtk_checked_struct){table, outer->offset};
        self->checks.count++;
    }
    for (size_t i = 0; table && i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        /* The save's index has the id. An option with a getter is kept somewhere else. */
        bool is_elsewhere = (outer->is_option && field->get) ||
                            (table == &rtk_object_fields && strcmp(field->name, "id") == 0);
        if (rtk_field_holds_data(field) && !is_elsewhere && !add_field(arena, self, field, outer))
            return false;
    }
    return true;
}

static bool add_part(rtk_arena *arena, rtk_layout *self, const rtk_kind *kind, unsigned part) {
    self->rows.count = self->checks.count = 0;
    if (part)
        return add_table(arena, self, kind->lists[part - 1].fields, &(place){.offset = 0});
    return add_table(arena, self, &rtk_object_fields, &(place){.offset = 0}) &&
           add_table(arena, self, kind->fields, &(place){.offset = 0}) &&
           add_table(arena, self, kind->def,
                     &(place){.offset = (uint32_t)kind->def_offset, .is_option = true});
}

const rtk_kind_layout *rtk_lay_out(rtk_arena *arena, const rtk_kind *kind) {
    rtk_kind_layout *self = rtk_arena_new(arena, rtk_kind_layout, 1);
    if (!self)
        return NULL;
    self->kind = kind;
    for (unsigned part = 0; part <= RTK_MAX_LISTS && (!part || kind->lists[part - 1].item_size);
         part++) {
        rtk_layout *layout = &self->parts[self->part_count++];
        layout->name = part ? kind->lists[part - 1].name : "";
        layout->size = part ? kind->lists[part - 1].item_size : kind->size;
        add_part(NULL, layout, kind, part);
        layout->rows.items = rtk_arena_new(arena, rtk_row, layout->rows.count + 1);
        layout->checks.items = rtk_arena_new(arena, rtk_checked_struct, layout->checks.count + 1);
        if (!layout->rows.items || !layout->checks.items || !add_part(arena, layout, kind, part))
            return NULL;
    }
    return self;
}

/* ---- Single values ---- */

int64_t rtk_row_integer(const rtk_row *row, const void *at) {
    switch (row->field->type) {
    case RTK_FIELD_INT8:
        return *(const int8_t *)at;
    case RTK_FIELD_BOOL:
    case RTK_FIELD_UINT8:
        return *(const uint8_t *)at;
    case RTK_FIELD_INT16:
        return *(const int16_t *)at;
    case RTK_FIELD_UINT16:
        return *(const uint16_t *)at;
    case RTK_FIELD_INT:
    case RTK_FIELD_ENUM:
        return *(const int32_t *)at;
    case RTK_FIELD_UINT32:
        return *(const uint32_t *)at;
    default:
        return *(const int64_t *)at;
    }
}

bool rtk_row_set_integer(const rtk_row *row, void *at, int64_t value) {
    if (row->type == RTK_SAVED_BOOL && value != 0 && value != 1)
        return false;
    if (row->stride == sizeof(uint8_t))
        *(uint8_t *)at = (uint8_t)value;
    else if (row->stride == sizeof(uint16_t))
        *(uint16_t *)at = (uint16_t)value;
    else if (row->stride == sizeof(uint32_t))
        *(uint32_t *)at = (uint32_t)value;
    else
        *(int64_t *)at = value;
    return rtk_row_integer(row, at) == value;
}

rtk_stored rtk_row_value(const rtk_row *row, const void *at) {
    if (row->field->type == RTK_FIELD_VALUE)
        return *(const rtk_stored *)at;
    const uint64_t *content = at;
    return (rtk_stored){{*content}, *(const uint32_t *)(content + 1)};
}
