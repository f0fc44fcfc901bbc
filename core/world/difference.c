/* Images of a state, and the first object and field in which another state differs. */
#include "base/field.h"
#include "base/value.h"
#include "world/hash.h"
#include "world/property.h"
#include "world/shared.h"

#include <retake/divergence.h>

#include <stdio.h>
#include <string.h>

typedef struct image_entry {
    uint64_t canonical;
    size_t first_word;
    rtk_label label;
} image_entry;

struct rtk_state_image {
    rtk_allocator allocator;
    RTK_ARRAY(uint64_t) words; /* For each part of each object: its size, then its words. */
    RTK_ARRAY(image_entry) entries;
    rtk_map entry_by_canonical;
};

static bool add_to_image(rtk_world *world, rtk_state_image *image, const void *object) {
    const rtk_allocator *allocator = &world->allocator;
    image_entry entry = {rtk_record_of(object)->canonical, image->words.count,
                         rtk_label_of(object)};
    rtk_map_entry *place = rtk_map_insert(allocator, &image->entry_by_canonical, entry.canonical);
    if (!place)
        return false;
    place->number = image->entries.count;
    for (unsigned i = 0; i < rtk_part_count(object); i++) {
        rtk_part part = rtk_part_of(object, i);
        size_t needed = image->words.count + 1 + rtk_word_count(part);
        if (!rtk_array_reserve(allocator, &image->words, needed))
            return false;
        image->words.items[image->words.count++] = part.size;
        for (size_t word = 0; word < rtk_word_count(part); word++)
            image->words.items[image->words.count++] = rtk_canonical_word(world, part, word);
    }
    return rtk_array_push(allocator, &image->entries, entry);
}

static bool fill_image(rtk_world *world, rtk_state_image *image) {
    for (size_t i = 0; i < world->store.pools.count; i++) {
        RTK_EACH (rtk_object, object, world, world->store.pools.items[i]->kind) {
            if (rtk_record_of(object)->canonical && !add_to_image(world, image, object))
                return false;
        }
    }
    return true;
}

rtk_status rtk_state_image_create(rtk_world *world, const rtk_selection *selection,
                                  rtk_state_image **out) {
    RTK_TRY(rtk_canonicalize(world, selection));
    rtk_state_image *image = rtk_allocate(&world->allocator, 1, sizeof *image);
    if (image)
        *image = (rtk_state_image){.allocator = world->allocator};
    if (!image || !fill_image(world, image)) {
        rtk_state_image_destroy(image);
        return rtk_out_of_memory(&world->error);
    }
    *out = image;
    return RTK_OK;
}

void rtk_state_image_destroy(rtk_state_image *image) {
    if (!image)
        return;
    rtk_allocator allocator = image->allocator;
    rtk_array_free(&allocator, &image->words);
    rtk_array_free(&allocator, &image->entries);
    rtk_map_free(&allocator, &image->entry_by_canonical);
    rtk_free(&allocator, image);
}

/* ---- Naming a byte ---- */

static void name_object(rtk_label label, rtk_difference *out) {
    snprintf(out->object, sizeof out->object, "%s", label.text);
}

static void append(char *text, size_t size, const char *separator, const char *name) {
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s%s", used ? separator : "", name);
}

/* An image has ranks and digests in place of keys, and they would tell a reader nothing. */
static bool can_be_shown(const rtk_field *field) {
    return !rtk_field_is_held(field) && field->type != RTK_FIELD_OBJECT &&
           rtk_field_value_type(field) != RTK_TYPE_NIL;
}

/* `here` and `there` are the same struct in the world and in the image. */
static bool name_field(const rtk_struct *table, size_t offset, const char *here, const char *there,
                       rtk_difference *out) {
    for (size_t i = 0; table && i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (field->flags & RTK_COMPUTED || offset < field->offset ||
            offset >= field->offset + rtk_field_size(field))
            continue;
        append(out->field, sizeof out->field, ".", field->name);
        size_t each = rtk_field_element_size(field);
        size_t skipped = 0;
        if (each && each < rtk_field_size(field)) {
            size_t index = (offset - field->offset) / each;
            size_t used = strlen(out->field);
            snprintf(out->field + used, sizeof out->field - used, "[%zu]", index + 1);
            skipped = index * each;
        }
        if (field->nested) {
            size_t start = field->offset + skipped;
            name_field(field->nested, offset - start, here + start, there + start, out);
        } else if (can_be_shown(field)) {
            rtk_value_format(rtk_field_read(field, here + skipped), out->in_world,
                             sizeof out->in_world);
            rtk_value_format(rtk_field_read(field, there + skipped), out->in_image,
                             sizeof out->in_image);
        }
        return true;
    }
    return false;
}

static void name_in_state(const void *object, size_t offset, const char *there,
                          rtk_difference *out) {
    const rtk_kind *kind = rtk_kind_of(object);
    const char *here = object;
    size_t def = kind->def_offset;
    if (!name_field(&rtk_object_fields, offset, here, there, out) &&
        !name_field(kind->fields, offset, here, there, out) &&
        !(offset >= def && name_field(kind->def, offset - def, here + def, there + def, out)))
        snprintf(out->field, sizeof out->field, "byte %zu of its state", offset);
}

static bool is_plain(const rtk_stored *value) {
    return value->type < RTK_TYPE_OBJECT;
}

/* Shows the two sides of an item's stored value, if that is where the item differs. */
static void show_values(const rtk_world *world, const rtk_list_type *type, size_t offset,
                        const char *here, const char *there, rtk_difference *out) {
    for (size_t i = 0; type->fields && i < type->fields->field_count; i++) {
        const rtk_field *field = &type->fields->fields[i];
        if (field->type != RTK_FIELD_VALUE || offset - field->offset >= sizeof(rtk_stored))
            continue;
        rtk_stored sides[2];
        memcpy(&sides[0], here + field->offset, sizeof *sides);
        memcpy(&sides[1], there + field->offset, sizeof *sides);
        /* An image from another world may name text that this one has never met. */
        if (!is_plain(&sides[0]) || !is_plain(&sides[1]) ||
            (sides[1].type == RTK_TYPE_TEXT && !rtk_text(world, sides[1].content[0])))
            return;
        rtk_value_format(rtk_value_load(world, &sides[0]), out->in_world, sizeof out->in_world);
        rtk_value_format(rtk_value_load(world, &sides[1]), out->in_image, sizeof out->in_image);
    }
}

/* `offset` is at the end of the shorter list when one only goes on further than the other. */
static void name_in_list(rtk_world *world, const void *object, unsigned list, size_t offset,
                         rtk_part there, rtk_difference *out) {
    const rtk_kind *kind = rtk_kind_of(object);
    const rtk_list_type *type = &kind->lists[list];
    rtk_part here = rtk_part_of(object, list + 1);
    size_t item = offset / type->item_size;
    size_t start = item * type->item_size;
    if (kind->locate) {
        const void *named =
            kind->locate(world, object, list ? SIZE_MAX : item, out->field, sizeof out->field);
        name_object(rtk_label_of(named), out);
        if (offset < here.size && offset < there.size)
            show_values(world, type, offset - start, (const char *)here.bytes + start,
                        (const char *)there.bytes + start, out);
    } else if (offset < here.size && offset < there.size) {
        snprintf(out->field, sizeof out->field, "%s[%zu]", type->name, item + 1);
        name_field(type->fields, offset - start, (const char *)here.bytes + start,
                   (const char *)there.bytes + start, out);
    } else {
        snprintf(out->field, sizeof out->field, "the number of %s", type->name);
        snprintf(out->in_world, sizeof out->in_world, "%zu", here.size / type->item_size);
        snprintf(out->in_image, sizeof out->in_image, "%zu", there.size / type->item_size);
    }
}

/* ---- Comparing ---- */

/* The first byte that differs, which is the shorter one's size if none does. */
static size_t first_difference(const rtk_world *world, rtk_part here, rtk_part there) {
    size_t shorter = here.size < there.size ? here.size : there.size;
    for (size_t at = 0; at < shorter; at += sizeof(uint64_t)) {
        uint64_t word = rtk_canonical_word(world, here, at / sizeof word);
        for (size_t byte = 0; byte < sizeof word && at + byte < shorter; byte++) {
            if (((const char *)&word)[byte] != ((const char *)there.bytes)[at + byte])
                return at + byte;
        }
    }
    return shorter;
}

static bool differs(rtk_world *world, const void *object, const uint64_t *words,
                    rtk_difference *out) {
    for (unsigned i = 0; i < rtk_part_count(object); i++) {
        rtk_part here = rtk_part_of(object, i);
        rtk_part there = {words + 1, (size_t)words[0]};
        words += 1 + rtk_word_count(there);
        size_t offset = first_difference(world, here, there);
        if (offset == here.size && offset == there.size)
            continue;
        *out = (rtk_difference){.found = true};
        name_object(rtk_label_of(object), out);
        if (i == 0)
            name_in_state(object, offset, there.bytes, out);
        else
            name_in_list(world, object, i - 1, offset, there, out);
        return true;
    }
    return false;
}

static rtk_difference only_on_one_side(rtk_label object, bool in_world) {
    rtk_difference difference = {.found = true, .field = "alive"};
    name_object(object, &difference);
    snprintf(difference.in_world, sizeof difference.in_world, "%s", in_world ? "true" : "false");
    snprintf(difference.in_image, sizeof difference.in_image, "%s", in_world ? "false" : "true");
    return difference;
}

static void compare_images(rtk_world *world, const rtk_state_image *own,
                           const rtk_state_image *image, rtk_difference *out) {
    rtk_id oldest = UINT64_MAX;
    for (size_t i = 0; i < world->store.pools.count; i++) {
        RTK_EACH (rtk_object, object, world, world->store.pools.items[i]->kind) {
            uint64_t canonical = rtk_record_of(object)->canonical;
            const rtk_map_entry *twin = rtk_map_find(&image->entry_by_canonical, canonical);
            /* If the way to a shared object differs, so does a holder, which says more. */
            if (!canonical || object->id > oldest || (!twin && rtk_is_shared(object)))
                continue;
            if (!twin)
                *out = only_on_one_side(rtk_label_of(object), true);
            if (!twin ||
                differs(world, object,
                        image->words.items + image->entries.items[twin->number].first_word, out))
                oldest = object->id;
        }
    }
    for (size_t i = 0; i < image->entries.count && !out->found; i++) {
        if (!rtk_map_find(&own->entry_by_canonical, image->entries.items[i].canonical))
            *out = only_on_one_side(image->entries.items[i].label, false);
    }
}

rtk_status rtk_state_image_compare(rtk_world *world, const rtk_selection *selection,
                                   const rtk_state_image *image, rtk_difference *out) {
    *out = (rtk_difference){0};
    rtk_state_image *own = NULL;
    RTK_TRY(rtk_state_image_create(world, selection, &own));
    compare_images(world, own, image, out);
    rtk_state_image_destroy(own);
    return RTK_OK;
}
