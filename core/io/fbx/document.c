#include "io/fbx/document.h"

#include "io/text.h"

enum { OLDEST_VERSION = 7100, NEWEST_VERSION = 7700 };
/* Real files take far less than one step for each of their bytes. */
enum { FREE_STEPS = 10000000, STEPS_PER_BYTE = 16 };

bool rtk_fbx_fail(rtk_fbx_document *document, rtk_status status, const uint8_t *place,
                  const char *format, ...) {
    if (!rtk_fbx_ok(document))
        return false;
    va_list arguments;
    va_start(arguments, format);
    rtk_error_set_list(&document->error, status, format, arguments);
    va_end(arguments);
    if (place && document->binary)
        rtk_error_prepend(&document->error, "byte %td: ", place - document->file.data);
    else if (place)
        rtk_error_prepend(&document->error, "line %zu: ", rtk_text_line(document->file, place));
    return false;
}

bool rtk_fbx_out_of_memory(rtk_fbx_document *document) {
    return rtk_fbx_fail(document, RTK_NO_MEMORY, NULL, "out of memory");
}

void rtk_fbx_warn(rtk_fbx_document *document, const char *format, ...) {
    rtk_draft *draft = document->draft;
    if (draft->warning_count == RTK_MAX_WARNINGS)
        return;
    rtk_error warning;
    va_list arguments;
    va_start(arguments, format);
    rtk_error_set_list(&warning, RTK_OK, format, arguments);
    va_end(arguments);
    for (uint32_t i = 0; i < draft->warning_count; i++) {
        if (!strcmp(draft->warnings[i], warning.message))
            return;
    }
    if (!rtk_draft_warn(draft, warning.message))
        rtk_fbx_out_of_memory(document);
}

bool rtk_fbx_spend(rtk_fbx_document *document, uint64_t steps) {
    document->steps_left -= (int64_t)steps;
    if (document->steps_left < 0)
        rtk_fbx_fail(document, RTK_LIMIT, NULL,
                     "its objects or numbers repeat past the limit for a file of this size");
    return rtk_fbx_ok(document);
}

void *rtk_fbx_allocate(rtk_fbx_document *document, rtk_arena *arena, size_t count, size_t size) {
    document->allocated_bytes += (uint64_t)count * size;
    if (document->allocated_bytes > RTK_MAX_DECODED_BYTES)
        rtk_fbx_fail(document, RTK_LIMIT, NULL, RTK_PAST_DECODED_LIMIT);
    void *block = rtk_fbx_ok(document) ? rtk_arena_allocate(arena, count, size) : NULL;
    if (!block)
        rtk_fbx_out_of_memory(document);
    return block;
}

void rtk_fbx_free_scratch(rtk_fbx_document *document) {
    rtk_arena_free(&document->scratch);
    document->scratch = (rtk_arena){.allocator = document->draft->arena.allocator};
    document->allocated_bytes = document->draft->arena.bytes;
}

const char *rtk_fbx_keep_text(rtk_fbx_document *document, rtk_bytes text) {
    rtk_fbx_spend(document, 1 + text.size / 2);
    char *copy = text.size ? rtk_fbx_new(document, char, text.size + 1) : NULL;
    return copy ? memcpy(copy, text.data, text.size) : "";
}

const rtk_fbx_record *rtk_fbx_child(const rtk_fbx_record *record, const char *name) {
    const rtk_fbx_record *child = record ? record->children : NULL;
    while (child && !rtk_fbx_is(child->name, name))
        child = child->next;
    return child;
}

static const rtk_fbx_value *find_value(const rtk_fbx_record *record, size_t index,
                                       rtk_fbx_type type) {
    bool found = record && index < record->value_count && record->values[index].type == type;
    return found ? &record->values[index] : NULL;
}

rtk_bytes rtk_fbx_text(const rtk_fbx_record *record, size_t index) {
    const rtk_fbx_value *value = find_value(record, index, RTK_FBX_TEXT);
    return value ? value->bytes : (rtk_bytes){(const uint8_t *)"", 0};
}

const rtk_number *rtk_fbx_find_number(const rtk_fbx_record *record, size_t index) {
    const rtk_fbx_value *value = find_value(record, index, RTK_FBX_NUMBER);
    return value ? &value->number : NULL;
}

double rtk_fbx_number(const rtk_fbx_record *record, size_t index, double otherwise) {
    const rtk_number *number = rtk_fbx_find_number(record, index);
    return number ? number->real : otherwise;
}

rtk_fbx_numbers rtk_fbx_array(rtk_fbx_document *document, const rtk_fbx_record *record,
                              const char *name) {
    const rtk_fbx_record *child = rtk_fbx_child(record, name);
    const rtk_fbx_value *array = find_value(child, 0, RTK_FBX_ARRAY);
    /* An array can inflate a thousandfold, and is decoded again for each link to it. */
    if (!child ||
        !rtk_fbx_spend(document, array ? array->count + array->bytes.size : child->value_count))
        return (rtk_fbx_numbers){0};
    if (array)
        return (document->binary ? rtk_fbx_decode_binary : rtk_fbx_decode_text)(document, array);
    /* Some writers give the numbers as the record's own values, as FBX 6 did. */
    double *items = rtk_fbx_scratch(document, double, child->value_count);
    for (size_t i = 0; items && i < child->value_count; i++)
        items[i] = rtk_fbx_number(child, i, 0);
    return (rtk_fbx_numbers){items, items ? child->value_count : 0};
}

bool rtk_fbx_check_version(rtk_fbx_document *document) {
    long long major = document->version / 1000, minor = document->version % 1000 / 100;
    if (document->version < OLDEST_VERSION)
        return rtk_fbx_fail(document, RTK_MALFORMED, NULL,
                            "FBX %lld.%lld is too old: export it again as FBX 2011 (7.1) or later, "
                            "or convert it with Autodesk's FBX Converter",
                            major, minor);
    if (document->version > NEWEST_VERSION)
        rtk_fbx_warn(document, "FBX %lld.%lld is newer than 7.7, and what is new in it is left out",
                     major, minor);
    return rtk_fbx_ok(document);
}

bool rtk_fbx_parse(rtk_fbx_document *document) {
    document->steps_left = FREE_STEPS + STEPS_PER_BYTE * (int64_t)document->file.size;
    document->scratch.allocator = document->draft->arena.allocator;
    document->binary = rtk_text_starts(document->file, "Kaydara FBX Binary");
    return document->binary ? rtk_fbx_parse_binary(document) : rtk_fbx_parse_text(document);
}
