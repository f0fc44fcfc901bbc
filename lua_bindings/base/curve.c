/* Keys, and `retake.curve`. */
#include "base/curve.h"
#include "base/field.h"
#include "base/value.h"
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "world/property.h"

#include <string.h>

typedef struct key_reader {
    rtkl_reader *reader;
    const rtk_field *field;
    rtk_keys *keys;
    bool values_are_lists;
} key_reader;

static const rtk_field interpolation_field = {.type = RTK_FIELD_ENUM,
                                              .choices = rtk_interpolation_names};

static void read_list(const key_reader *self, float *out) {
    static const rtk_field number = {.type = RTK_FIELD_FLOAT};
    rtkl_reader *reader = self->reader;
    uint32_t width = self->keys->width;
    if (width == 1 && lua_type(reader->L, -1) == LUA_TNUMBER) {
        *out = (float)rtkl_read_value(reader, -1, &number).number;
        return;
    }
    if (rtkl_read_length(reader, -1) != width)
        rtkl_reader_error(reader, "expected a list of %u numbers", width);
    for (uint32_t i = 0; i < width; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        out[i] = (float)rtkl_read_value(reader, -1, &number).number;
        rtkl_leave(reader);
    }
}

/* The first value decides the type of the rest. */
static void read_key_value(key_reader *self, float *out) {
    if (self->values_are_lists) {
        read_list(self, out);
        return;
    }
    rtk_value value = rtkl_read_value(self->reader, -1, self->field);
    if (!self->field)
        self->field = rtk_field_for_type(value.type);
    if (value.type == RTK_TYPE_NUMBER || value.type == RTK_TYPE_INTEGER)
        *out = value.type == RTK_TYPE_NUMBER ? (float)value.number : (float)value.integer;
    else if (rtk_type_floats(value.type))
        memcpy(out, value.floats, rtk_type_floats(value.type) * sizeof *out);
    else
        rtkl_reader_expected(self->reader, -1, "a number, vector, rotation or colour");
    self->keys->width = rtk_type_floats(value.type) ? rtk_type_floats(value.type) : 1;
    self->keys->rotation = value.type == RTK_TYPE_QUAT;
}

/* A tangent is a slope, so it has no range and is never normalised. */
static bool read_tangent(const key_reader *self, const char *name, float *out) {
    rtkl_reader *reader = self->reader;
    if (!rtkl_enter(reader, -1, name))
        return false;
    rtk_value vector;
    if (rtkl_to_vector(reader->L, -1, &vector) && self->keys->width <= rtk_type_floats(vector.type))
        memcpy(out, vector.floats, self->keys->width * sizeof *out);
    else
        read_list(self, out);
    rtkl_leave(reader);
    return true;
}

static bool any_key_has(rtkl_reader *reader, int list, uint32_t count, const char *const *names) {
    bool found = false;
    for (uint32_t key = 0; key < count && !found; key++) {
        rtkl_enter_item(reader, list, key + 1);
        for (const char *const *name = names; *name && !found; name++) {
            found = rtkl_enter(reader, -1, *name);
            if (found)
                rtkl_leave(reader);
        }
        rtkl_leave(reader);
    }
    return found;
}

/* Keys that give no tangent of their own get the automatic one. */
static void read_tangents(const key_reader *self, int list) {
    rtk_keys *keys = self->keys;
    size_t width = keys->width;
    float *tangents = rtkl_scratch(self->reader, 2 * width * keys->count, sizeof *tangents);
    for (uint32_t key = 0; key < keys->count; key++) {
        float *in = tangents + 2 * width * key, *out = in + width;
        rtkl_enter_item(self->reader, list, key + 1);
        if (!read_tangent(self, "tangent", in)) {
            for (uint32_t i = 0; i < width; i++)
                in[i] = rtk_keys_automatic_tangent(keys, key, i);
        }
        memcpy(out, in, width * sizeof *out);
        read_tangent(self, "in_tangent", in);
        read_tangent(self, "out_tangent", out);
        rtkl_leave(self->reader);
    }
    keys->tangents = tangents;
}

static void read_modes(rtkl_reader *reader, int list, rtk_keys *keys) {
    uint8_t *modes = rtkl_scratch(reader, keys->count, 1);
    for (uint32_t key = 0; key < keys->count; key++) {
        modes[key] = keys->interpolation;
        rtkl_enter_item(reader, list, key + 1);
        if (rtkl_enter(reader, -1, "interpolation")) {
            const char *name = rtkl_read_value(reader, -1, &interpolation_field).text;
            modes[key] = (uint8_t)rtk_index_of(rtk_interpolation_names, name);
            rtkl_leave(reader);
        }
        rtkl_leave(reader);
    }
    keys->modes = modes;
}

rtk_type rtkl_read_keys(rtkl_reader *reader, int index, const rtk_field *field,
                        rtkl_time_reader *read_time, void *context, rtk_keys *keys) {
    index = lua_absindex(reader->L, index);
    size_t count = rtkl_read_length(reader, index);
    if (count > RTK_MAX_KEYS)
        rtkl_reader_error(reader, "%zu keys are past the limit of %d", count, RTK_MAX_KEYS);
    key_reader self = {reader, field, keys, keys->width != 0};
    double *times = rtkl_scratch(reader, count, sizeof *times);
    float *values = rtkl_scratch(reader, count, (keys->width ? keys->width : 4) * sizeof *values);
    for (size_t key = 0; key < count; key++) {
        rtkl_enter_item(reader, index, (lua_Integer)key + 1);
        rtkl_read_struct(
            reader, -1, NULL, NULL,
            RTKL_KEYS(RTKL_LIST_PART, "interpolation", "tangent", "in_tangent", "out_tangent"));
        if (lua_rawlen(reader->L, -1) != 2)
            rtkl_reader_error(reader, "a key is {time, value}, with any tangents given by name");
        rtkl_enter_item(reader, -1, 1);
        times[key] = read_time ? read_time(reader, -1, context) : rtkl_read_number(reader, -1);
        rtkl_leave(reader);
        rtkl_enter_item(reader, -1, 2);
        read_key_value(&self, values + key * keys->width);
        rtkl_leave(reader);
        rtkl_leave(reader);
    }
    keys->count = (uint32_t)count;
    keys->times = times;
    keys->values = values;
    if (any_key_has(reader, index, keys->count, RTKL_KEYS("interpolation")))
        read_modes(reader, index, keys);
    if (any_key_has(reader, index, keys->count, RTKL_KEYS("tangent", "in_tangent", "out_tangent")))
        read_tangents(&self, index);
    rtk_error error;
    if (rtk_keys_check(keys, &error) != RTK_OK)
        rtkl_reader_error(reader, "%s", error.message);
    return self.field ? rtk_field_value_type(self.field) : RTK_TYPE_NIL;
}

static const rtk_field curve_options[] = {
    RTK_ENUM(rtk_keys, interpolation, rtk_interpolation_names, "From each key to the next."),
    RTK_ENUM(rtk_keys, wrap, rtk_wrap_names, "What it does outside its keys."),
};

static const rtk_struct curve_struct = {RTK_STRUCT("curve", rtk_keys, curve_options)};

static int curve_new(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) {
        rtkl_push_asset(
            L, rtkl_check_value(L, 1, "curve", &(rtk_field){.type = RTK_FIELD_CURVE}).asset);
        return 1;
    }
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "curve", 1);
    rtk_keys keys = {0};
    rtkl_read_struct(&reader, 1, &curve_struct, &keys, RTKL_KEYS(RTKL_LIST_PART, "name"));
    rtkl_read_keys(&reader, 1, rtk_field_for_type(RTK_TYPE_NUMBER), NULL, NULL, &keys);
    rtk_curve *curve;
    rtk_error error;
    return rtkl_push_built(L, rtk_curve_create(NULL, reader.name, &keys, &curve, &error), &curve,
                           &error);
}

static int curve_at(lua_State *L) {
    const rtk_curve *curve = rtkl_check_asset(L, 1, &rtk_curve_kind);
    lua_pushnumber(L, rtk_curve_at(curve, rtkl_check_number(L, 2, "curve: time")));
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("curve", curve_new, "fun(keys: retake.CurveOptions|string): retake.Curve",
                  "A curve through `{time, value}` keys, or a stock curve by name."),
    {0},
};

static const rtkl_member members[] = {
    RTKL_FUNCTION("at", curve_at, "fun(time: number): number", "Its value at that time."),
    {0},
};

void rtkl_open_curves(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, &rtk_curve_kind, members);
    rtkl_declare_options(L, &curve_struct);
}
