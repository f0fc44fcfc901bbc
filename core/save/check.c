/* Refusing loaded state that a later call could not bear. The field tables say most of it, and each
 * kind's own `check` says the rest. Errors are left in the scratch world. */
#include "base/field.h"
#include "base/value.h"
#include "save/loading.h"

#include <math.h>
#include <string.h>

/* ---- Rows ---- */

static rtk_status check_range(rtk_world *world, const rtk_field *field, double number) {
    if (field->min != field->max && (number < field->min || number > field->max))
        return rtk_refuse(world, RTK_MALFORMED, "%.10g is out of range", number);
    return RTK_OK;
}

/* An option or a property must be what a program could have set. Hidden state has only the range of
 * its own row, and may be infinite. */
static rtk_status check_numbers(rtk_world *world, const rtk_row *row, const char *place) {
    const rtk_field *field = row->field;
    bool is_hidden = field->flags & RTK_HIDDEN;
    if ((!is_hidden && !row->is_in_hidden) || field->choices) {
        rtk_value value = field->choices ? rtk_integer_value(rtk_row_integer(row, place))
                                         : rtk_field_read(field, place - field->offset);
        return rtk_field_accept(field, &value, &world->error);
    }
    bool is_real = row->type == RTK_SAVED_FLOAT || row->type == RTK_SAVED_DOUBLE;
    if (!is_real && field->min == field->max)
        return RTK_OK;
    for (uint32_t i = 0; i < row->count; i++, place += row->stride) {
        double number = row->type == RTK_SAVED_FLOAT    ? *(const float *)place
                        : row->type == RTK_SAVED_DOUBLE ? *(const double *)place
                                                        : (double)rtk_row_integer(row, place);
        if (isnan(number))
            return rtk_refuse(world, RTK_MALFORMED, "must be a number, not NaN");
        if (is_hidden)
            RTK_TRY(check_range(world, field, number));
    }
    return RTK_OK;
}

static rtk_status check_key(rtk_world *world, const rtk_row *row, uint64_t key) {
    const rtk_field *field = row->field;
    if (!key)
        return field->flags & RTK_REQUIRED && !row->is_in_hidden
                   ? rtk_refuse(world, RTK_MALFORMED, "is missing")
                   : RTK_OK;
    /* Only a list of bare names may hold names that have no text, since those are only compared. */
    if (row->type == RTK_SAVED_TEXT)
        return row->is_bare || rtk_text(world, key)
                   ? RTK_OK
                   : rtk_refuse(world, RTK_MALFORMED, "its text is missing");
    if (row->type == RTK_SAVED_ASSET) {
        rtk_value asset = rtk_asset_value(rtk_held(world, key));
        return rtk_field_accept(field, &asset, &world->error);
    }
    const rtk_kind *kind = rtk_kind_of_id(world, key);
    if (!rtk_field_takes(field, kind->name, kind->family))
        return rtk_refuse(world, RTK_MALFORMED, "expected %s, got %s", field->refers_to,
                          kind->name);
    return RTK_OK;
}

/* A script's own values may be any number, and of the script's own types. */
static rtk_status check_value(rtk_world *world, const rtk_kind *kind, rtk_stored value) {
    if (kind->flags & RTK_KIND_SHARES)
        return RTK_OK;
    if (value.type > RTK_TYPE_ASSET || (value.type == RTK_TYPE_BOOL && value.content[0] > 1) ||
        (value.type >= RTK_TYPE_TEXT && !value.content[0]) ||
        (value.type == RTK_TYPE_TEXT && !rtk_text(world, value.content[0])))
        return rtk_refuse(world, RTK_MALFORMED, "is no value");
    rtk_value loaded = rtk_value_load(world, &value);
    bool is_nan = loaded.type == RTK_TYPE_NUMBER && isnan(loaded.number);
    for (uint32_t i = 0; i < rtk_type_floats(loaded.type); i++)
        is_nan |= isnan(loaded.floats[i]);
    return is_nan ? rtk_refuse(world, RTK_MALFORMED, "must be a number, not NaN") : RTK_OK;
}

static rtk_status check_row(rtk_world *world, const rtk_kind *kind, const rtk_row *row,
                            const char *place) {
    if (row->type <= RTK_SAVED_DOUBLE || row->type == RTK_SAVED_BYTES)
        return check_numbers(world, row, place);
    for (uint32_t i = 0; i < row->count; i++, place += row->stride) {
        RTK_TRY(row->type == RTK_SAVED_VALUE ? check_value(world, kind, rtk_row_value(row, place))
                                             : check_key(world, row, *(const uint64_t *)place));
    }
    return RTK_OK;
}

/* The sizes that most rows have are compared without a call. */
static bool are_equal(const char *a, const char *b, size_t size) {
    if (size == sizeof(uint32_t))
        return memcmp(a, b, sizeof(uint32_t)) == 0;
    if (size == sizeof(uint64_t))
        return memcmp(a, b, sizeof(uint64_t)) == 0;
    return size == 1 ? *a == *b : memcmp(a, b, size) == 0;
}

/* `passed` is an item of the same layout that has passed, or NULL. In a crowd, most rows are the
 * same as there. */
static rtk_status check_item(rtk_world *world, const rtk_kind *kind, const rtk_layout *layout,
                             const char *item, const char *passed) {
    for (size_t i = 0; i < layout->rows.count; i++) {
        const rtk_row *row = &layout->rows.items[i];
        const char *place = item + row->offset;
        if (!passed || !are_equal(place, passed + row->offset, (size_t)row->count * row->stride))
            RTK_TRY_AT(check_row(world, kind, row, place), &world->error, "%s: ", row->name);
    }
    for (size_t i = 0; i < layout->checks.count; i++) {
        rtk_checked_struct checked = layout->checks.items[i];
        RTK_TRY(checked.table->check(item + checked.offset, &world->error));
    }
    return RTK_OK;
}

static rtk_status check_rows(rtk_world *world, const rtk_kind_layout *kind, const void *object) {
    const rtk_record *previous = rtk_record_of(object)->links[RTK_BY_POOL].previous;
    const void *checked = previous && previous->alive ? rtk_object_of(previous) : NULL;
    RTK_TRY(check_item(world, kind->kind, &kind->parts[0], object, checked));
    for (unsigned list = 0; list + 1 < kind->part_count; list++) {
        const rtk_layout *layout = &kind->parts[list + 1];
        const char *passed =
            checked && rtk_item_count(checked, list) ? rtk_items(checked, list) : NULL;
        for (size_t i = 0; i < rtk_item_count(object, list); i++) {
            const char *item = (const char *)rtk_items(object, list) + i * layout->size;
            RTK_TRY_AT(check_item(world, kind->kind, layout, item, passed), &world->error,
                       "%s[%zu].", layout->name, i + 1);
            passed = item;
        }
    }
    return RTK_OK;
}

/* ---- Owners ---- */

/* Each walk up marks what it passes, and ends where an earlier one has been. */
static rtk_status check_owner(rtk_world *world, const rtk_kind_layout *layout, const void *start) {
    const rtk_kind *kind = layout->kind;
    const rtk_object *object = start;
    /* A partial rewind can leave an object without its owner, but never with one of another
     * kind. */
    const rtk_kind *of_owner = rtk_kind_of_id(world, object->owner);
    const rtk_field owners = {.refers_to = kind->owned_by};
    if (kind->owned_by &&
        (!of_owner || !rtk_field_takes(&owners, of_owner->name, of_owner->family)))
        return rtk_refuse(world, RTK_MALFORMED, "owner: expected %s, got %s", kind->owned_by,
                          of_owner ? of_owner->name : "none");
    if (kind == &rtk_world_kind && (object->owner || object->immune))
        return rtk_refuse(world, RTK_MALFORMED, "a world has no owner, and always rewinds");
    uint32_t walk = ++world->store.walk;
    for (; object && !rtk_record_of(object)->walk; object = rtk_lookup_any(world, object->owner))
        rtk_record_of(object)->walk = walk;
    if (object && rtk_record_of(object)->walk == walk)
        return rtk_refuse(world, RTK_MALFORMED, "owner: it belongs to itself");
    return RTK_OK;
}

static rtk_status check_by_kind(rtk_world *world, const rtk_kind_layout *layout,
                                const void *object) {
    return layout->kind->check ? layout->kind->check(world, object) : RTK_OK;
}

typedef rtk_status object_check(rtk_world *world, const rtk_kind_layout *kind, const void *object);

static rtk_status check_each(const rtk_loading *self, object_check *check) {
    rtk_world *scratch = self->scratch;
    for (uint32_t i = 0; i < self->saved.kind_count; i++) {
        const rtk_kind_layout *layout = self->layouts[i];
        if (!layout)
            continue;
        RTK_EACH (rtk_object, object, scratch, layout->kind) {
            rtk_status status = check(scratch, layout, object);
            if (status == RTK_NO_MEMORY)
                return rtk_out_of_memory(&self->world->error);
            if (status != RTK_OK)
                return rtk_refuse(self->world, RTK_MALFORMED, "the save's %.150s: %.340s",
                                  rtk_label_of(object).text, scratch->error.message);
        }
    }
    return RTK_OK;
}

rtk_status rtk_check_loaded_rows(rtk_loading *self) {
    RTK_TRY(check_each(self, check_rows));
    return check_each(self, check_owner);
}

rtk_status rtk_check_loaded_kinds(rtk_loading *self) {
    return check_each(self, check_by_kind);
}
