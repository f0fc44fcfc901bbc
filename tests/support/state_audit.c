#include "support/state_audit.h"

#include "base/field.h"
#include "world/property.h"

#include <check.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void audit_fault(state_audit *audit, const char *format, ...) {
    char line[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (strstr(audit->text, line))
        return;
    size_t used = strlen(audit->text);
    snprintf(audit->text + used, sizeof audit->text - used, "\n%s", line);
    audit->faults++;
}

/* ---- A struct as a flat list of values ---- */

typedef struct leaf {
    char path[120];
    const char *table; /* The name of the innermost struct around it. */
    size_t offset, size;
    rtk_field_type type;
    bool is_option;
} leaf;

/* It stands for a kind's state, or for an item of one of its lists. */
typedef struct layout {
    char title[120];
    size_t size;
    leaf *leaves;
    size_t count;
} layout;

static void add_leaf(layout *self, const leaf *added) {
    self->leaves = realloc(self->leaves, (self->count + 1) * sizeof *added);
    ck_assert_ptr_nonnull(self->leaves);
    self->leaves[self->count++] = *added;
}

static void add_table(state_audit *audit, layout *self, const rtk_struct *table, const leaf *outer);

static void add_row(state_audit *audit, layout *self, const rtk_struct *table,
                    const rtk_field *field, const leaf *outer) {
    leaf row = {.table = table->name,
                .offset = outer->offset + field->offset,
                .size = rtk_field_size(field),
                .type = field->type,
                .is_option = outer->is_option};
    snprintf(row.path, sizeof row.path, "%.70s%s%.40s", outer->path, *outer->path ? "." : "",
             field->name);
    if (field->type > RTK_FIELD_STRUCT && !(field->flags & RTK_HIDDEN))
        audit_fault(audit, "%s: the type of `%s` is only for hidden rows", self->title, row.path);
    /* An option with a getter is kept elsewhere, so its place in the definition stays empty. */
    if (field->type == RTK_FIELD_PADDING || (row.is_option && field->get)) {
        row.type = RTK_FIELD_PADDING;
        if (row.size)
            add_leaf(self, &row);
        return;
    }
    size_t whole = row.size, each = rtk_field_element_size(field);
    if (!each || whole % each) {
        audit_fault(audit, "%s: `%s` has %zu bytes, but its row's type has %zu", self->title,
                    row.path, whole, each);
        return;
    }
    size_t length = strlen(row.path);
    row.size = each;
    for (size_t i = 0; i < whole / each; i++, row.offset += each) {
        if (whole > each)
            snprintf(row.path + length, sizeof row.path - length, "[%zu]", i);
        if (field->nested)
            add_table(audit, self, field->nested, &row);
        else
            add_leaf(self, &row);
    }
}

static void add_table(state_audit *audit, layout *self, const rtk_struct *table,
                      const leaf *outer) {
    for (size_t i = 0; table && i < table->field_count; i++) {
        if (!(table->fields[i].flags & RTK_COMPUTED))
            add_row(audit, self, table, &table->fields[i], outer);
    }
}

static int by_offset(const void *a, const void *b) {
    const leaf *first = a, *second = b;
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    return strcmp(first->path, second->path);
}

/* Part 0 is the state, and the lists follow it. */
static layout layout_of(state_audit *audit, const rtk_kind *kind, unsigned part) {
    layout self = {0};
    if (part == 0) {
        snprintf(self.title, sizeof self.title, "kind '%s'", kind->name);
        self.size = kind->size;
        add_table(audit, &self, &rtk_object_fields, &(leaf){0});
        add_table(audit, &self, kind->fields, &(leaf){0});
        add_table(audit, &self, kind->def, &(leaf){.offset = kind->def_offset, .is_option = true});
    } else {
        const rtk_list_type *list = &kind->lists[part - 1];
        snprintf(self.title, sizeof self.title, "kind '%s', list '%s'", kind->name, list->name);
        self.size = list->item_size;
        add_table(audit, &self, list->fields, &(leaf){0});
    }
    if (self.count)
        qsort(self.leaves, self.count, sizeof *self.leaves, by_offset);
    return self;
}

static unsigned part_count(const rtk_kind *kind) {
    unsigned count = RTK_MAX_LISTS;
    while (count && !kind->lists[count - 1].name)
        count--;
    return count + 1;
}

/* ---- The tables ---- */

static bool can_hold_key(rtk_field_type type) {
    return type == RTK_FIELD_OBJECT || type == RTK_FIELD_ASSET || type == RTK_FIELD_CURVE ||
           type == RTK_FIELD_TEXT || type == RTK_FIELD_VALUE || type == RTK_FIELD_SMALL_VALUE;
}

/* The compiler may pad a definition, which is a public struct. That hides no state, since only
 * the members that have rows are ever copied from it. */
static bool is_definition_padding(const rtk_kind *kind, size_t start, size_t end) {
    return kind && kind->def && start > kind->def_offset &&
           end <= kind->def_offset + kind->def->size && end - start < sizeof(uint64_t) &&
           end % (end - start < sizeof(uint32_t) ? sizeof(uint32_t) : sizeof(uint64_t)) == 0;
}

/* `kind` is NULL for a list. */
static void check_coverage(state_audit *audit, const layout *self, const rtk_kind *kind) {
    size_t covered = 0;
    const leaf *last = NULL;
    for (size_t i = 0; i <= self->count; i++) {
        const leaf *next = i < self->count ? &self->leaves[i] : NULL;
        size_t start = next ? next->offset : self->size;
        if (start < covered && next)
            audit_fault(audit, "%s: `%s` and `%s` overlap", self->title, last->path, next->path);
        else if (start < covered)
            audit_fault(audit, "%s: `%s` goes past the end", self->title, last->path);
        else if (start > covered && !last)
            audit_fault(audit, "%s: bytes 0 to %zu have no row", self->title, start - 1);
        else if (start > covered && !is_definition_padding(kind, covered, start))
            audit_fault(audit, "%s: bytes %zu to %zu have no row, after `%s` of struct %s",
                        self->title, covered, start - 1, last->path, last->table);
        if (next && next->offset + next->size > covered) {
            covered = next->offset + next->size;
            last = next;
        }
    }
}

static bool has_8_byte_numbers(rtk_field_type type) {
    return type == RTK_FIELD_DOUBLE || type == RTK_FIELD_INT64 || type == RTK_FIELD_UINT64;
}

static void check_leaves(state_audit *audit, const layout *self) {
    for (const leaf *row = self->leaves; row < self->leaves + self->count; row++) {
        if (row->type == RTK_FIELD_PADDING)
            continue;
        if (can_hold_key(row->type) && (row->offset | self->size) % sizeof(uint64_t))
            audit_fault(audit, "%s: the key `%s` is not at a multiple of 8 bytes", self->title,
                        row->path);
        /* Only i386 would place one so, and its hashes would then differ from all others. */
        if (has_8_byte_numbers(row->type) && (row->offset | self->size) % sizeof(uint64_t))
            audit_fault(audit, "%s: the number `%s` is not at a multiple of 8 bytes", self->title,
                        row->path);
        if (strstr(row->path, "unused"))
            audit_fault(audit, "%s: `%s` is not declared as padding", self->title, row->path);
        for (const leaf *other = self->leaves; other < row; other++) {
            if (other->type != RTK_FIELD_PADDING && strcmp(other->path, row->path) == 0)
                audit_fault(audit, "%s: two rows are named `%s`", self->title, row->path);
        }
    }
}

static void check_list_name(state_audit *audit, const rtk_kind *kind, unsigned list) {
    for (unsigned other = 0; other < list; other++) {
        if (kind->lists[other].name && strcmp(kind->lists[other].name, kind->lists[list].name) == 0)
            audit_fault(audit, "kind '%s': two lists are named '%s'", kind->name,
                        kind->lists[list].name);
    }
}

void audit_kind(state_audit *audit, const rtk_kind *kind) {
    for (unsigned part = 0; part < part_count(kind); part++) {
        if (part && !kind->lists[part - 1].name)
            continue;
        if (part)
            check_list_name(audit, kind, part - 1);
        layout self = layout_of(audit, kind, part);
        check_coverage(audit, &self, part ? NULL : kind);
        check_leaves(audit, &self);
        free(self.leaves);
    }
}

/* ---- What objects hold ---- */

static uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool is_zero(const uint8_t *bytes, size_t size) {
    while (size && !bytes[size - 1])
        size--;
    return size == 0;
}

/* Other data can look like a key by chance, but it will not be one that the world knows. */
static bool is_known_key(const rtk_world *world, uint64_t word) {
    return rtk_key_sort_of(word) != RTK_KEY_NONE &&
           (rtk_lookup_any(world, word) || rtk_held(world, word) || rtk_text(world, word));
}

static bool is_key_or_none(uint64_t word, rtk_key_sort sort) {
    return !word || rtk_key_sort_of(word) == sort;
}

static bool value_fits(const rtk_world *world, uint64_t type, uint64_t content) {
    if (type == RTK_TYPE_TEXT)
        return is_key_or_none(content, RTK_KEY_NAME);
    if (type == RTK_TYPE_ASSET)
        return is_key_or_none(content, RTK_KEY_ASSET);
    if (type == RTK_TYPE_OBJECT || type > RTK_TYPE_ASSET)
        return type <= UINT8_MAX && is_key_or_none(content, RTK_KEY_OBJECT);
    return !is_known_key(world, content);
}

static bool fits(const rtk_world *world, const leaf *row, const uint8_t *bytes) {
    switch (row->type) {
    case RTK_FIELD_PADDING:
        return is_zero(bytes, row->size);
    case RTK_FIELD_BOOL:
        return *bytes <= 1;
    case RTK_FIELD_OBJECT:
        return is_key_or_none(word_at(bytes), RTK_KEY_OBJECT);
    case RTK_FIELD_ASSET:
    case RTK_FIELD_CURVE:
        return is_key_or_none(word_at(bytes), RTK_KEY_ASSET);
    case RTK_FIELD_TEXT:
        return is_key_or_none(word_at(bytes), RTK_KEY_NAME);
    case RTK_FIELD_VALUE:
        return value_fits(world, word_at(bytes + offsetof(rtk_stored, type)), word_at(bytes));
    case RTK_FIELD_SMALL_VALUE: {
        uint32_t type;
        memcpy(&type, bytes + sizeof(uint64_t), sizeof type);
        return value_fits(world, type, word_at(bytes));
    }
    default:
        return true;
    }
}

static void check_values(state_audit *audit, const rtk_world *world, const layout *self,
                         const uint8_t *bytes) {
    size_t covered = 0;
    for (const leaf *row = self->leaves; row < self->leaves + self->count; row++) {
        if (!is_zero(bytes + covered, row->offset - covered))
            audit_fault(audit, "%s: bytes %zu to %zu are in use and have no row", self->title,
                        covered, row->offset - 1);
        covered = row->offset + row->size;
        bool starts_word =
            row->offset % sizeof(uint64_t) == 0 && row->offset + sizeof(uint64_t) <= self->size;
        if (starts_word && !can_hold_key(row->type) &&
            is_known_key(world, word_at(bytes + row->offset)))
            audit_fault(audit, "%s: `%s` holds a key, and its row does not say so", self->title,
                        row->path);
        else if (!fits(world, row, bytes + row->offset))
            audit_fault(audit, "%s: `%s` holds something other than its row's type", self->title,
                        row->path);
    }
    if (!is_zero(bytes + covered, self->size - covered))
        audit_fault(audit, "%s: bytes %zu to %zu are in use and have no row", self->title, covered,
                    self->size - 1);
}

void audit_objects(state_audit *audit, rtk_world *world, const rtk_kind *kind) {
    for (unsigned i = 0; i < part_count(kind); i++) {
        layout self = layout_of(audit, kind, i);
        RTK_EACH (rtk_object, object, world, kind) {
            rtk_part part = rtk_part_of(object, i);
            for (size_t at = 0; at < part.size; at += self.size)
                check_values(audit, world, &self, (const uint8_t *)part.bytes + at);
        }
        free(self.leaves);
    }
}
