#include "sequence/outlet.h"

#include "base/field.h"
#include "base/maths.h"
#include "base/value.h"

#include <stdio.h>

/* For a path such as "position.x". */
static bool find_component(rtk_world *world, rtk_id object, const char *path, rtk_outlet *out) {
    char whole[256];
    size_t length = strlen(path);
    if (length < 3 || length >= sizeof whole || path[length - 2] != '.')
        return false;
    snprintf(whole, sizeof whole, "%.*s", (int)length - 2, path);
    if (rtk_property_find(world, object, whole, &out->property) != RTK_OK)
        return false;
    rtk_type type = rtk_field_value_type(out->property.field);
    int component = rtk_type_float_named(type, path[length - 1]);
    if (component < 0)
        return false;
    out->component = component;
    return true;
}

rtk_status rtk_outlet_find(rtk_world *world, rtk_id object, const char *path, rtk_outlet *out) {
    *out = (rtk_outlet){.component = -1};
    if (!find_component(world, object, path, out))
        RTK_TRY(rtk_property_find(world, object, path, &out->property));
    const rtk_field *field = out->property.field;
    if (rtk_field_is_writable(field) && !field->nested)
        return RTK_OK;
    return rtk_refuse(world, RTK_INVALID, "%s: %s: %s",
                      rtk_label_of(rtk_lookup_any(world, object)).text, path,
                      field->nested ? "is animated one field at a time" : "is read-only");
}

rtk_type rtk_outlet_type(const rtk_outlet *outlet) {
    rtk_type type = rtk_field_value_type(outlet->property.field);
    return outlet->component >= 0 || type == RTK_TYPE_INTEGER ? RTK_TYPE_NUMBER : type;
}

/* Unlike a property's own conversions, these allow for a value that is only a difference. */
static rtk_value converted(const rtk_outlet *outlet, const rtk_section *section, rtk_value value) {
    const rtk_field *field = outlet->property.field;
    rtk_type wanted = rtk_outlet_type(outlet);
    bool is_whole = section->mode == RTK_SECTION_ABSOLUTE;
    if (value.type == RTK_TYPE_INTEGER)
        value = rtk_number_value((double)value.integer);
    if (value.type == RTK_TYPE_NUMBER && wanted != RTK_TYPE_NUMBER &&
        (field->type == RTK_FIELD_DAMPING || field->flags & RTK_UNIFORM)) {
        float each = (float)value.number;
        return (rtk_value){.type = wanted, .floats = {each, each, each, each}};
    }
    if (value.type == RTK_TYPE_VEC3 && wanted == RTK_TYPE_COLOR)
        return rtk_color_value((rtk_color){value.vec3.x, value.vec3.y, value.vec3.z, is_whole});
    if (value.type == RTK_TYPE_VEC3 && wanted == RTK_TYPE_VEC2)
        return rtk_vec2_value((rtk_vec2){value.vec3.x, value.vec3.y});
    if (value.type == RTK_TYPE_COLOR && wanted == RTK_TYPE_QUAT)
        return rtk_quat_value(rtk_quat_normalize(value.quat));
    if (value.type == RTK_TYPE_QUAT && section->keyed.facing && field->flags & RTK_LOOKS_BACK) {
        rtk_quat q = value.quat;
        return rtk_quat_value(is_whole ? rtk_quat_about_face(q) : (rtk_quat){-q.x, q.y, -q.z, q.w});
    }
    return value;
}

rtk_status rtk_outlet_adapt(rtk_world *world, const rtk_outlet *outlet, const rtk_section *section,
                            rtk_value *value) {
    const rtk_field *field = outlet->property.field;
    rtk_type wanted = rtk_outlet_type(outlet);
    *value = converted(outlet, section, *value);
    bool can_mix = wanted == RTK_TYPE_NUMBER || rtk_type_floats(wanted);
    if (!can_mix && section->mode != RTK_SECTION_ABSOLUTE)
        return rtk_refuse(world, RTK_INVALID, "%s cannot be additive or relative",
                          rtk_type_name(wanted));
    if (!can_mix)
        return rtk_accept(world, field, value);
    if (value->type != wanted)
        return rtk_refuse(world, RTK_INVALID, "expected %s, got %s", rtk_type_name(wanted),
                          rtk_type_name(value->type));
    return RTK_OK;
}

rtk_value rtk_outlet_read(rtk_world *world, const rtk_outlet *outlet) {
    const void *object = rtk_lookup_any(world, outlet->property.object);
    rtk_value value = rtk_property_get(world, object, &outlet->property);
    return outlet->component < 0 ? value : rtk_number_value(value.floats[outlet->component]);
}

static double in_range(const rtk_field *field, double number) {
    if (field->min != field->max)
        number = rtk_clamp(number, field->min, field->max);
    if (field->flags & RTK_POSITIVE && !(number > 0))
        return 1e-6;
    return field->type == RTK_FIELD_DAMPING ? rtk_max(number, 0) : number;
}

static rtk_value as_stored(const rtk_field *field, rtk_value value) {
    for (uint32_t i = 0; i < rtk_type_floats(value.type); i++)
        value.floats[i] = (float)in_range(field, value.floats[i]);
    if (value.type != RTK_TYPE_NUMBER)
        return value;
    double number = in_range(field, value.number);
    if (rtk_field_value_type(field) == RTK_TYPE_INTEGER)
        return rtk_integer_value((int64_t)floor(rtk_clamp(number, -0x1p62, 0x1p62) + 0.5));
    return rtk_number_value(field->type == RTK_FIELD_FLOAT ? (float)number : number);
}

rtk_value rtk_outlet_fit(const rtk_outlet *outlet, rtk_value value) {
    return as_stored(outlet->property.field, value);
}

bool rtk_outlet_is_continuous(const rtk_outlet *outlet) {
    rtk_type type = rtk_field_value_type(outlet->property.field);
    return !outlet->property.field->set && (type == RTK_TYPE_NUMBER || rtk_type_floats(type));
}

static bool is_near(double a, double b) {
    return fabs(a - b) <= 1e-6 * rtk_max(fabs(a), 1);
}

bool rtk_outlet_holds(rtk_world *world, const rtk_outlet *outlet, rtk_value value) {
    rtk_value present = rtk_outlet_read(world, outlet);
    value = as_stored(outlet->property.field, value);
    bool holds = value.type != RTK_TYPE_NUMBER || is_near(value.number, present.number);
    for (uint32_t i = 0; i < rtk_type_floats(value.type); i++)
        holds = holds && is_near(value.floats[i], present.floats[i]);
    return holds;
}

static bool are_equal(rtk_value a, rtk_value b) {
    if (a.type != b.type)
        return false;
    switch (a.type) {
    case RTK_TYPE_BOOL:
        return a.boolean == b.boolean;
    case RTK_TYPE_INTEGER:
        return a.integer == b.integer;
    case RTK_TYPE_NUMBER:
        return a.number == b.number;
    case RTK_TYPE_TEXT:
        return strcmp(a.text, b.text) == 0;
    case RTK_TYPE_OBJECT:
        return a.object == b.object;
    case RTK_TYPE_ASSET:
        return a.asset == b.asset;
    default:
        return memcmp(a.floats, b.floats, rtk_type_floats(a.type) * sizeof *a.floats) == 0;
    }
}

rtk_status rtk_outlet_write(rtk_world *world, const rtk_outlet *outlet, rtk_value value) {
    const void *object = rtk_lookup_any(world, outlet->property.object);
    if (!object)
        return RTK_OK;
    rtk_value present = rtk_property_get(world, object, &outlet->property);
    if (outlet->component >= 0) {
        float part = (float)value.number;
        value = present;
        value.floats[outlet->component] = part;
    }
    if (value.type == RTK_TYPE_OBJECT && !rtk_alive(world, value.object))
        value = rtk_nil_value();
    value = as_stored(outlet->property.field, value);
    /* An absent object reads as nil too, and a rewind can bring it back. */
    bool clears = value.type == RTK_TYPE_NIL && outlet->property.field->type == RTK_FIELD_OBJECT;
    return are_equal(value, present) && !clears
               ? RTK_OK
               : rtk_property_set(world, object, &outlet->property, value);
}
