#include "io/gltf/document.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* glTF's own members lie no deeper than this. */
enum { DEEPEST_PLACE = 12, ITEM_KEY_SIZE = 24 };

/* ---- Failures ---- */

/* Searching for the place on failure spares every reader from carrying a path. It is written
 * backwards, as the search unwinds. */
static bool prepend_place(const json_t *at, const json_t *wanted, int depth, rtk_error *error) {
    if (at == wanted)
        return true;
    if (depth == DEEPEST_PLACE)
        return false;
    for (size_t i = 0; i < json_array_size(at); i++) {
        if (prepend_place(json_array_get(at, i), wanted, depth + 1, error)) {
            rtk_error_prepend(error, "[%zu]", i);
            return true;
        }
    }
    json_t *object = (json_t *)at;
    for (void *i = json_object_iter(object); i; i = json_object_iter_next(object, i)) {
        if (prepend_place(json_object_iter_value(i), wanted, depth + 1, error)) {
            rtk_error_prepend(error, "%s%s", depth ? "." : "", json_object_iter_key(i));
            return true;
        }
    }
    return false;
}

bool rtk_gltf_failed_for(rtk_gltf *gltf, const json_t *owner, const char *key) {
    bool nested = owner && owner != gltf->root;
    if (key || nested)
        rtk_error_prepend(&gltf->error, "%s%s: ", key && nested && key[0] != '[' ? "." : "",
                          key ? key : "");
    /* The search is slow, and nobody would read its result. */
    bool is_dropped = gltf->is_optional && gltf->draft->warning_count == RTK_MAX_WARNINGS;
    if (nested && !is_dropped)
        prepend_place(gltf->root, owner, 0, &gltf->error);
    return false;
}

bool rtk_gltf_fail_with(rtk_gltf *gltf, const json_t *owner, const char *key,
                        const rtk_error *cause) {
    if (!rtk_gltf_ok(gltf))
        return false;
    gltf->error = *cause;
    /* What a builder calls an invalid argument came from the file. */
    if (cause->status == RTK_INVALID || cause->status == RTK_NOT_FOUND)
        gltf->error.status = RTK_MALFORMED;
    return rtk_gltf_failed_for(gltf, owner, key);
}

bool rtk_gltf_fail(rtk_gltf *gltf, const json_t *owner, const char *key, const char *format, ...) {
    rtk_error cause;
    va_list arguments;
    va_start(arguments, format);
    rtk_error_set_list(&cause, RTK_MALFORMED, format, arguments);
    va_end(arguments);
    return rtk_gltf_fail_with(gltf, owner, key, &cause);
}

bool rtk_gltf_limit(rtk_gltf *gltf, const json_t *owner, const char *key, uint64_t count,
                    uint64_t limit, const char *what) {
    if (count <= limit)
        return rtk_gltf_ok(gltf);
    rtk_error cause;
    rtk_error_set(&cause, RTK_LIMIT, "%" PRIu64 " %s are past the limit of %" PRIu64, count, what,
                  limit);
    return rtk_gltf_fail_with(gltf, owner, key, &cause);
}

void rtk_gltf_warn(rtk_gltf *gltf, const json_t *owner, const char *warning) {
    if (!rtk_gltf_ok(gltf) || gltf->draft->warning_count == RTK_MAX_WARNINGS)
        return;
    rtk_error placed;
    rtk_error_set(&placed, RTK_OK, ": %s", warning);
    prepend_place(gltf->root, owner, 0, &placed);
    if (!rtk_draft_warn(gltf->draft, placed.message))
        rtk_error_set(&gltf->error, RTK_NO_MEMORY, "out of memory");
}

bool rtk_gltf_begin_optional(rtk_gltf *gltf) {
    return gltf->is_optional = rtk_gltf_ok(gltf);
}

bool rtk_gltf_end_optional(rtk_gltf *gltf, const char *loss) {
    gltf->is_optional = false;
    if (rtk_gltf_ok(gltf) || gltf->error.status == RTK_NO_MEMORY)
        return rtk_gltf_ok(gltf);
    rtk_error_prepend(&gltf->error, "%s: ", loss);
    bool warned = rtk_draft_warn(gltf->draft, gltf->error.message);
    gltf->error = warned ? (rtk_error){RTK_OK} : (rtk_error){RTK_NO_MEMORY, "out of memory"};
    return false;
}

/* ---- Memory ---- */

bool rtk_gltf_charge(rtk_gltf *gltf, const json_t *owner, uint64_t bytes) {
    if (bytes <= RTK_MAX_DECODED_BYTES - gltf->decoded_bytes) {
        gltf->decoded_bytes += bytes;
        return rtk_gltf_ok(gltf);
    }
    rtk_error cause = {RTK_LIMIT, RTK_PAST_DECODED_LIMIT};
    return rtk_gltf_fail_with(gltf, owner, NULL, &cause);
}

void *rtk_gltf_allocate(rtk_gltf *gltf, size_t count, size_t item_size) {
    if (!rtk_gltf_ok(gltf))
        return NULL;
    void *block = rtk_arena_allocate(&gltf->draft->arena, count, item_size);
    if (!block)
        rtk_error_set(&gltf->error, RTK_NO_MEMORY, "out of memory");
    return block;
}

/* ---- Members ---- */

static const char *type_name(json_type type) {
    static const char *const names[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number",  [JSON_TRUE] = "a boolean",
        [JSON_FALSE] = "a boolean",  [JSON_NULL] = "null",
    };
    return names[type];
}

static const json_t *member(const json_t *owner, const char *key) {
    const json_t *value = json_object_get(owner, key);
    return json_is_null(value) ? NULL : value;
}

/* A member by its key or, with none, an array's item by its position. */
typedef struct slot {
    const json_t *owner;
    const char *key;
    size_t position;
} slot;

static const char *slot_key(slot at, char item_key[ITEM_KEY_SIZE]) {
    if (at.key)
        return at.key;
    snprintf(item_key, ITEM_KEY_SIZE, "[%zu]", at.position);
    return item_key;
}

/* Every number is parsed as JSON_REAL, and JSON_TRUE stands for both booleans. */
static const json_t *typed(rtk_gltf *gltf, slot at, json_type type) {
    const json_t *value = at.key ? member(at.owner, at.key) : json_array_get(at.owner, at.position);
    if (!value || (json_is_false(value) ? JSON_TRUE : json_typeof(value)) == type)
        return value;
    rtk_gltf_fail(gltf, at.owner, slot_key(at, (char[ITEM_KEY_SIZE]){0}), "expected %s, got %s",
                  type_name(type), type_name(json_typeof(value)));
    return NULL;
}

static bool whole_number(rtk_gltf *gltf, slot at, uint64_t *out) {
    const json_t *value = typed(gltf, at, JSON_REAL);
    if (!value)
        return false;
    double number = json_real_value(value);
    if (number < 0 || number != floor(number))
        return rtk_gltf_fail(gltf, at.owner, slot_key(at, (char[ITEM_KEY_SIZE]){0}),
                             "expected a whole number from 0, got %.15g", number);
    /* Far past every limit, yet small enough that sums and strides cannot overflow. */
    if (number > 0x1p48) {
        rtk_error cause;
        rtk_error_set(&cause, RTK_LIMIT, "%g is past the limit of what a file may hold", number);
        return rtk_gltf_fail_with(gltf, at.owner, slot_key(at, (char[ITEM_KEY_SIZE]){0}), &cause);
    }
    *out = (uint64_t)number;
    return true;
}

static float single(rtk_gltf *gltf, slot at, float fallback) {
    const json_t *value = typed(gltf, at, JSON_REAL);
    if (!value)
        return fallback;
    if (fabs(json_real_value(value)) <= FLT_MAX)
        return (float)json_real_value(value);
    rtk_gltf_fail(gltf, at.owner, slot_key(at, (char[ITEM_KEY_SIZE]){0}),
                  "%g is too large for a float", json_real_value(value));
    return fallback;
}

static int32_t index_in(rtk_gltf *gltf, slot at, const char *collection) {
    uint64_t index = 0;
    if (!whole_number(gltf, at, &index))
        return RTK_NO_INDEX;
    uint32_t count = rtk_gltf_count(gltf, collection);
    if (index < count)
        return (int32_t)index;
    rtk_gltf_fail(gltf, at.owner, slot_key(at, (char[ITEM_KEY_SIZE]){0}),
                  "%s[%" PRIu64 "] does not exist: the file has %u", collection, index, count);
    return RTK_NO_INDEX;
}

bool rtk_gltf_has(const json_t *owner, const char *key) {
    return member(owner, key) != NULL;
}

bool rtk_gltf_require(rtk_gltf *gltf, const json_t *owner, const char *key) {
    return member(owner, key) ? rtk_gltf_ok(gltf) : rtk_gltf_fail(gltf, owner, key, "is missing");
}

const json_t *rtk_gltf_object(rtk_gltf *gltf, const json_t *owner, const char *key) {
    return typed(gltf, (slot){owner, key}, JSON_OBJECT);
}

const json_t *rtk_gltf_array(rtk_gltf *gltf, const json_t *owner, const char *key) {
    return typed(gltf, (slot){owner, key}, JSON_ARRAY);
}

const char *rtk_gltf_text(rtk_gltf *gltf, const json_t *owner, const char *key) {
    return json_string_value(typed(gltf, (slot){owner, key}, JSON_STRING));
}

const char *rtk_gltf_keep_text(rtk_gltf *gltf, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    char *copy = size > 1 ? rtk_gltf_new(gltf, char, size) : NULL;
    return copy ? memcpy(copy, text, size) : "";
}

const char *rtk_gltf_name(rtk_gltf *gltf, const json_t *owner) {
    return rtk_gltf_keep_text(gltf, rtk_gltf_text(gltf, owner, "name"));
}

const json_t *rtk_gltf_item(rtk_gltf *gltf, const json_t *array, size_t position) {
    return typed(gltf, (slot){array, NULL, position}, JSON_OBJECT);
}

const json_t *rtk_gltf_extension(rtk_gltf *gltf, const json_t *owner, const char *name) {
    return rtk_gltf_object(gltf, rtk_gltf_object(gltf, owner, "extensions"), name);
}

bool rtk_gltf_flag(rtk_gltf *gltf, const json_t *owner, const char *key) {
    const json_t *value = typed(gltf, (slot){owner, key}, JSON_TRUE);
    return json_is_true(value);
}

uint64_t rtk_gltf_size(rtk_gltf *gltf, const json_t *owner, const char *key, uint64_t fallback) {
    uint64_t size = fallback;
    whole_number(gltf, (slot){owner, key}, &size);
    return size;
}

float rtk_gltf_float(rtk_gltf *gltf, const json_t *owner, const char *key, float fallback) {
    return single(gltf, (slot){owner, key}, fallback);
}

bool rtk_gltf_floats(rtk_gltf *gltf, const json_t *owner, const char *key, float *out,
                     size_t count) {
    const json_t *array = rtk_gltf_array(gltf, owner, key);
    if (!array)
        return false;
    if (json_array_size(array) != count)
        return rtk_gltf_fail(gltf, owner, key, "expected %zu numbers, got %zu", count,
                             json_array_size(array));
    for (size_t i = 0; i < count; i++)
        out[i] = single(gltf, (slot){array, NULL, i}, out[i]);
    return true;
}

uint32_t rtk_gltf_count(rtk_gltf *gltf, const char *collection) {
    return (uint32_t)json_array_size(rtk_gltf_array(gltf, gltf->root, collection));
}

const json_t *rtk_gltf_get(rtk_gltf *gltf, const char *collection, int64_t index) {
    if (index == RTK_NO_INDEX)
        return NULL;
    return rtk_gltf_item(gltf, rtk_gltf_array(gltf, gltf->root, collection), (size_t)index);
}

int32_t rtk_gltf_index(rtk_gltf *gltf, const json_t *owner, const char *key,
                       const char *collection) {
    return index_in(gltf, (slot){owner, key}, collection);
}

int32_t rtk_gltf_index_at(rtk_gltf *gltf, const json_t *array, size_t position,
                          const char *collection) {
    return index_in(gltf, (slot){array, NULL, position}, collection);
}
