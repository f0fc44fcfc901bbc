#include "base/field.h"

#include "base/curve.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/value.h"

#include <float.h>

static const struct {
    size_t size;
    rtk_type value_type;
} layouts[] = {
    [RTK_FIELD_BOOL] = {sizeof(bool), RTK_TYPE_BOOL},
    [RTK_FIELD_INT] = {sizeof(int32_t), RTK_TYPE_INTEGER},
    [RTK_FIELD_INT64] = {sizeof(int64_t), RTK_TYPE_INTEGER},
    [RTK_FIELD_FLOAT] = {sizeof(float), RTK_TYPE_NUMBER},
    [RTK_FIELD_DOUBLE] = {sizeof(double), RTK_TYPE_NUMBER},
    [RTK_FIELD_VEC2] = {sizeof(rtk_vec2), RTK_TYPE_VEC2},
    [RTK_FIELD_VEC3] = {sizeof(rtk_vec3), RTK_TYPE_VEC3},
    [RTK_FIELD_DAMPING] = {sizeof(rtk_vec3), RTK_TYPE_VEC3},
    [RTK_FIELD_QUAT] = {sizeof(rtk_quat), RTK_TYPE_QUAT},
    [RTK_FIELD_COLOR] = {sizeof(rtk_color), RTK_TYPE_COLOR},
    [RTK_FIELD_ENUM] = {sizeof(int32_t), RTK_TYPE_TEXT},
    [RTK_FIELD_TEXT] = {sizeof(uint64_t), RTK_TYPE_TEXT},
    [RTK_FIELD_ASSET] = {sizeof(uint64_t), RTK_TYPE_ASSET},
    [RTK_FIELD_CURVE] = {sizeof(uint64_t), RTK_TYPE_ASSET},
    [RTK_FIELD_OBJECT] = {sizeof(rtk_id), RTK_TYPE_OBJECT},
    [RTK_FIELD_STRUCT] = {0, RTK_TYPE_NIL},
    [RTK_FIELD_INT8] = {sizeof(int8_t), RTK_TYPE_INTEGER},
    [RTK_FIELD_INT16] = {sizeof(int16_t), RTK_TYPE_INTEGER},
    [RTK_FIELD_UINT8] = {sizeof(uint8_t), RTK_TYPE_INTEGER},
    [RTK_FIELD_UINT16] = {sizeof(uint16_t), RTK_TYPE_INTEGER},
    [RTK_FIELD_UINT32] = {sizeof(uint32_t), RTK_TYPE_INTEGER},
    [RTK_FIELD_UINT64] = {sizeof(uint64_t), RTK_TYPE_INTEGER},
    [RTK_FIELD_VALUE] = {RTK_STORED_VALUE_SIZE, RTK_TYPE_NIL},
    [RTK_FIELD_SMALL_VALUE] = {sizeof(uint64_t) + sizeof(uint32_t), RTK_TYPE_NIL},
    [RTK_FIELD_PADDING] = {0, RTK_TYPE_NIL},
};

size_t rtk_field_element_size(const rtk_field *field) {
    return field->nested ? field->nested->size : layouts[field->type].size;
}

size_t rtk_field_size(const rtk_field *field) {
    return field->size ? field->size : rtk_field_element_size(field);
}

rtk_type rtk_field_value_type(const rtk_field *field) {
    return layouts[field->type].value_type;
}

const rtk_field *rtk_field_find(const rtk_struct *table, const char *name, size_t length) {
    for (size_t i = 0; table && length && i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        /* Every spawn asks this many times, and the first letter settles most of it. */
        if (*field->name == *name && strncmp(field->name, name, length) == 0 &&
            strlen(field->name) == length && !(field->flags & RTK_HIDDEN))
            return field;
    }
    return NULL;
}

void rtk_suggest_fields(rtk_suggestion *suggestion, const rtk_struct *table) {
    for (size_t i = 0; table && i < table->field_count; i++) {
        if (!(table->fields[i].flags & RTK_HIDDEN))
            rtk_suggest(suggestion, table->fields[i].name);
    }
}

bool rtk_field_takes(const rtk_field *field, const char *kind, const char *family) {
    if (!field->refers_to)
        return true;
    for (const char *name = field->refers_to; *name; name += *name == '|') {
        size_t length = strcspn(name, "|");
        if ((strncmp(name, kind, length) == 0 && !kind[length]) ||
            (family && strncmp(name, family, length) == 0 && !family[length]))
            return true;
        name += length;
    }
    return false;
}

/* ---- Checking ---- */

static rtk_status check_number(const rtk_field *field, double number, rtk_error *error) {
    if (isnan(number))
        return rtk_fail(error, RTK_INVALID, "must be a number, not NaN");
    if (isinf(number) && !(field->flags & RTK_ENDLESS))
        return rtk_fail(error, RTK_INVALID, "must be finite, not %g", number);
    if (field->type == RTK_FIELD_FLOAT && isfinite(number) && fabs(number) > FLT_MAX)
        return rtk_fail(error, RTK_INVALID, "%g is out of range", number);
    /* A float is judged as it will be stored, so that what was accepted stays acceptable. */
    bool single = field->type != RTK_FIELD_DOUBLE && field->type != RTK_FIELD_INT &&
                  field->type != RTK_FIELD_INT64;
    double stored = single ? (float)number : number;
    if (field->flags & RTK_POSITIVE && stored <= 0)
        return rtk_fail(error, RTK_INVALID, "must be greater than 0, not %g", number);
    if (field->type == RTK_FIELD_DAMPING && number < 0)
        return rtk_fail(error, RTK_INVALID, "must be at least 0, not %g", number);
    if (field->min == field->max)
        return RTK_OK;
    if (field->flags & RTK_MAX_IS_LIMIT && stored > field->max)
        return rtk_fail(error, RTK_LIMIT, "%.10g is past the limit: it must be from %.10g to %.10g",
                        number, field->min, field->max);
    bool open_ended = field->max > FLT_MAX;
    bool below = stored < (single ? (float)field->min : field->min);
    if (open_ended && below)
        return rtk_fail(error, RTK_INVALID, "must be at least %g, not %g", field->min, number);
    if (!open_ended && (below || stored > (single ? (float)field->max : field->max)))
        return rtk_fail(error, RTK_INVALID, "must be from %.*g to %.*g, not %.10g", single ? 7 : 10,
                        field->min, single ? 7 : 10, field->max, number);
    return RTK_OK;
}

static rtk_status accept_choice(const rtk_field *field, rtk_value *value, rtk_error *error) {
    if (value->type == RTK_TYPE_INTEGER) {
        for (int64_t i = 0; field->choices[i]; i++) {
            if (i == value->integer) {
                *value = rtk_text_value(field->choices[i]);
                return RTK_OK;
            }
        }
        return rtk_fail(error, RTK_INVALID, "%lld is none of its choices",
                        (long long)value->integer);
    }
    if (rtk_index_of(field->choices, value->text) >= 0)
        return RTK_OK;
    rtk_suggestion suggestion = {.wrong = value->text};
    rtk_suggest_each(&suggestion, field->choices);
    rtk_error_set_unknown(error, "choice", &suggestion);
    for (size_t i = 0; field->choices[i]; i++)
        rtk_error_append(error, "%s%s", i ? ", " : "; the choices are ", field->choices[i]);
    return RTK_NOT_FOUND;
}

static rtk_status accept_asset(const rtk_field *field, rtk_value *value, rtk_error *error) {
    if (value->type == RTK_TYPE_TEXT) {
        RTK_TRY(accept_choice(&(rtk_field){.choices = rtk_stock_curve_names}, value, error));
        *value = rtk_asset_value(rtk_stock_curve(value->text));
    }
    const rtk_asset_kind *kind = ((const rtk_asset *)value->asset)->kind;
    bool is_curve = field->type == RTK_FIELD_CURVE;
    if (is_curve ? kind != &rtk_curve_kind : !rtk_field_takes(field, kind->name, kind->family))
        return rtk_fail(error, RTK_INVALID, "expected %s, got %s",
                        is_curve ? "curve" : field->refers_to, kind->name);
    return RTK_OK;
}

static rtk_status accept_floats(const rtk_field *field, rtk_value *value, rtk_error *error) {
    for (uint32_t i = 0; i < rtk_type_floats(value->type); i++)
        RTK_TRY(check_number(field, value->floats[i], error));
    if (value->type == RTK_TYPE_QUAT) {
        if (rtk_quat_equal(value->quat, (rtk_quat){0}))
            return rtk_fail(error, RTK_INVALID, "(0, 0, 0, 0) is not a rotation");
        value->quat = rtk_quat_normalize(value->quat);
    }
    return RTK_OK;
}

/* The conversions that lose nothing. */
static rtk_value converted(const rtk_field *field, rtk_value value) {
    rtk_type wanted = rtk_field_value_type(field);
    if (value.type == RTK_TYPE_INTEGER && wanted != RTK_TYPE_INTEGER && !field->choices)
        value = rtk_number_value((double)value.integer);
    if (value.type == RTK_TYPE_NUMBER) {
        if (wanted == RTK_TYPE_INTEGER && fabs(value.number) < 0x1p63 &&
            value.number == floor(value.number))
            return rtk_integer_value((int64_t)value.number);
        if (field->type == RTK_FIELD_DAMPING || field->flags & RTK_UNIFORM) {
            float each = (float)value.number;
            return (rtk_value){.type = wanted, .floats = {each, each, each, each}};
        }
    }
    if (value.type == RTK_TYPE_VEC3 && wanted == RTK_TYPE_COLOR)
        return rtk_color_value((rtk_color){value.vec3.x, value.vec3.y, value.vec3.z, 1});
    if (value.type == RTK_TYPE_VEC3 && wanted == RTK_TYPE_VEC2 && value.vec3.z == 0)
        return rtk_vec2_value((rtk_vec2){value.vec3.x, value.vec3.y});
    return value;
}

/* Most writes of a running game. */
static bool needs_no_checks(const rtk_field *field, const rtk_value *value) {
    if (field->min != field->max || field->flags & RTK_POSITIVE)
        return false;
    if (field->type == RTK_FIELD_DOUBLE)
        return value->type == RTK_TYPE_NUMBER && isfinite(value->number);
    return field->type == RTK_FIELD_VEC3 && value->type == RTK_TYPE_VEC3 &&
           rtk_vec3_finite(value->vec3);
}

rtk_status rtk_field_accept(const rtk_field *field, rtk_value *value, rtk_error *error) {
    if (needs_no_checks(field, value))
        return RTK_OK;
    *value = converted(field, *value);
    rtk_type wanted = rtk_field_value_type(field);
    if (value->type == RTK_TYPE_NIL && (rtk_field_is_held(field) || wanted == RTK_TYPE_OBJECT)) {
        bool has_default = field->type == RTK_FIELD_CURVE && field->initial_text;
        if (field->flags & RTK_REQUIRED || has_default)
            return rtk_fail(error, RTK_INVALID, "must be given");
        return RTK_OK;
    }
    bool by_other_name = (field->type == RTK_FIELD_ENUM && value->type == RTK_TYPE_INTEGER) ||
                         (field->type == RTK_FIELD_CURVE && value->type == RTK_TYPE_TEXT);
    if (value->type != wanted && !by_other_name)
        return rtk_fail(error, RTK_INVALID, "expected %s, got %s",
                        field->refers_to ? field->refers_to : rtk_type_name(wanted),
                        rtk_type_name(value->type));

    switch (field->type) {
    case RTK_FIELD_INT:
        if (value->integer < INT32_MIN || value->integer > INT32_MAX)
            return rtk_fail(error, RTK_INVALID, "%lld is out of range", (long long)value->integer);
        return check_number(field, (double)value->integer, error);
    case RTK_FIELD_INT64:
        return check_number(field, (double)value->integer, error);
    case RTK_FIELD_FLOAT:
    case RTK_FIELD_DOUBLE:
        return check_number(field, value->number, error);
    case RTK_FIELD_ENUM:
        return accept_choice(field, value, error);
    case RTK_FIELD_ASSET:
    case RTK_FIELD_CURVE:
        return accept_asset(field, value, error);
    default:
        return accept_floats(field, value, error);
    }
}

/* ---- Reading and writing ---- */

rtk_value rtk_field_read(const rtk_field *field, const void *instance) {
    const void *place = (const char *)instance + field->offset;
    switch (field->type) {
    case RTK_FIELD_INT:
        return rtk_integer_value(*(const int32_t *)place);
    case RTK_FIELD_INT8:
        return rtk_integer_value(*(const int8_t *)place);
    case RTK_FIELD_INT16:
        return rtk_integer_value(*(const int16_t *)place);
    case RTK_FIELD_UINT8:
        return rtk_integer_value(*(const uint8_t *)place);
    case RTK_FIELD_UINT16:
        return rtk_integer_value(*(const uint16_t *)place);
    case RTK_FIELD_UINT32:
        return rtk_integer_value(*(const uint32_t *)place);
    case RTK_FIELD_VALUE:
    case RTK_FIELD_SMALL_VALUE:
        return rtk_nil_value();
    case RTK_FIELD_FLOAT:
        return rtk_number_value(*(const float *)place);
    case RTK_FIELD_ENUM: {
        /* A number that is no choice stays a number, for rtk_field_accept to refuse. */
        rtk_value choice = rtk_integer_value(*(const int32_t *)place);
        accept_choice(field, &choice, NULL);
        return choice;
    }
    case RTK_FIELD_TEXT:
        return rtk_text_value(*(const char *const *)place);
    case RTK_FIELD_ASSET:
    case RTK_FIELD_CURVE:
        return rtk_asset_value(*(const void *const *)place);
    case RTK_FIELD_OBJECT:
        return rtk_object_value(*(const rtk_id *)place);
    default: {
        rtk_value value = {.type = rtk_field_value_type(field)};
        memcpy(value.floats, place, layouts[field->type].size);
        return value;
    }
    }
}

void rtk_field_write(const rtk_field *field, void *instance, rtk_value value) {
    void *place = (char *)instance + field->offset;
    /* The member may be a plain pointer, which can be narrower than the key of an RTK_HELD. */
    size_t size = rtk_field_is_held(field) ? sizeof(void *) : layouts[field->type].size;
    if (value.type == RTK_TYPE_NIL)
        memset(place, 0, size);
    else if (field->type == RTK_FIELD_INT)
        *(int32_t *)place = (int32_t)value.integer;
    else if (field->type == RTK_FIELD_FLOAT)
        *(float *)place = (float)value.number;
    else if (field->type == RTK_FIELD_ENUM)
        *(int32_t *)place = rtk_index_of(field->choices, value.text);
    else
        memcpy(place, value.floats, size);
}

rtk_value rtk_field_default(const rtk_field *field) {
    const double *initial = field->initial;
    switch (field->type) {
    case RTK_FIELD_BOOL:
        return rtk_bool_value(initial[0] != 0);
    case RTK_FIELD_INT:
    case RTK_FIELD_INT64:
        return rtk_integer_value((int64_t)initial[0]);
    case RTK_FIELD_FLOAT:
    case RTK_FIELD_DOUBLE:
        return rtk_number_value(initial[0]);
    case RTK_FIELD_ENUM:
        return rtk_text_value(field->choices[(size_t)initial[0]]);
    case RTK_FIELD_TEXT:
        return rtk_text_value(field->initial_text);
    case RTK_FIELD_CURVE:
        return rtk_asset_value(rtk_stock_curve(field->initial_text));
    default: {
        rtk_value value = {.type = rtk_field_value_type(field)};
        for (size_t i = 0; i < RTK_COUNT(value.floats); i++)
            value.floats[i] = (float)initial[i];
        if (value.type == RTK_TYPE_QUAT)
            value.quat = rtk_quat_normalize(value.quat);
        return value;
    }
    }
}

void rtk_struct_defaults(const rtk_struct *table, void *instance) {
    memset(instance, 0, table->size);
    for (size_t i = 0; i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (!rtk_field_holds_data(field))
            continue;
        if (field->nested)
            rtk_struct_defaults(field->nested, (char *)instance + field->offset);
        else
            rtk_field_write(field, instance, rtk_field_default(field));
    }
}

/* Goals are checked on every tick, and are mostly weights in their range and names left out. */
static inline bool is_plainly_valid(const rtk_field *field, const void *instance) {
    const void *place = (const char *)instance + field->offset;
    if (field->flags)
        return false;
    if (field->type == RTK_FIELD_TEXT)
        return true;
    return field->type == RTK_FIELD_FLOAT && *(const float *)place >= field->min &&
           *(const float *)place <= rtk_min(field->max, FLT_MAX) && field->min >= -FLT_MAX;
}

rtk_status rtk_struct_check(const rtk_struct *table, const void *instance, rtk_error *error) {
    for (size_t i = 0; i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (is_plainly_valid(field, instance) || !rtk_field_holds_data(field))
            continue;
        if (field->nested) {
            RTK_TRY_AT(
                rtk_struct_check(field->nested, (const char *)instance + field->offset, error),
                error, "%s.", field->name);
        } else {
            rtk_value value = rtk_field_read(field, instance);
            RTK_TRY_AT(rtk_field_accept(field, &value, error), error, "%s: ", field->name);
        }
    }
    return table->check ? table->check(instance, error) : RTK_OK;
}
