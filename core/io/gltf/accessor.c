#include "io/gltf/accessor.h"

#include "base/scalar.h"

#include <inttypes.h>
#include <string.h>

/* Small matrices may have padded columns. Nothing in glTF's core uses one, so none is decoded. */
static const struct {
    const char *name;
    uint32_t width;
} types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
             {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};

/* 0 for an unknown type. */
static size_t component_size(uint64_t component) {
    if (component == RTK_GLTF_I8 || component == RTK_GLTF_U8)
        return 1;
    if (component == RTK_GLTF_I16 || component == RTK_GLTF_U16)
        return 2;
    return component == RTK_GLTF_U32 || component == RTK_GLTF_F32 ? 4 : 0;
}

static bool is_unsigned(rtk_gltf_component component) {
    return component == RTK_GLTF_U8 || component == RTK_GLTF_U16 || component == RTK_GLTF_U32;
}

/* ---- Checking ---- */

static bool read_component(rtk_gltf *gltf, const json_t *owner, rtk_gltf_component *out) {
    uint64_t component = rtk_gltf_size(gltf, owner, "componentType", 0);
    if (!rtk_gltf_require(gltf, owner, "componentType"))
        return false;
    if (!component_size(component))
        return rtk_gltf_fail(gltf, owner, "componentType", "%" PRIu64 " is unknown", component);
    *out = (rtk_gltf_component)component;
    return true;
}

static bool read_type(rtk_gltf *gltf, rtk_gltf_accessor *accessor) {
    accessor->type = rtk_gltf_text(gltf, accessor->json, "type");
    if (!rtk_gltf_require(gltf, accessor->json, "type"))
        return false;
    for (size_t i = 0; i < RTK_COUNT(types); i++) {
        if (!strcmp(accessor->type, types[i].name)) {
            accessor->width = types[i].width;
            return true;
        }
    }
    return rtk_gltf_fail(gltf, accessor->json, "type", "\"%.40s\" is unknown", accessor->type);
}

/* Finds a run, whose count and component are set, in the view that `owner` names, if any. */
static bool locate(rtk_gltf *gltf, const json_t *owner, uint32_t width, rtk_gltf_run *run) {
    int32_t index = rtk_gltf_index(gltf, owner, "bufferView", "bufferViews");
    uint64_t offset = rtk_gltf_size(gltf, owner, "byteOffset", 0);
    if (index == RTK_NO_INDEX)
        return rtk_gltf_ok(gltf);
    const rtk_gltf_view *view = &gltf->views[index];
    size_t element = width * component_size(run->component);
    run->stride = view->stride ? view->stride : element;
    if (run->stride < element)
        return rtk_gltf_fail(gltf, owner, NULL,
                             "its elements take %zu bytes, but bufferViews[%d].byteStride is %zu",
                             element, index, run->stride);
    uint64_t end = offset + (run->count ? (uint64_t)(run->count - 1) * run->stride + element : 0);
    if (end > view->bytes.size)
        return rtk_gltf_fail(gltf, owner, NULL,
                             "a count of %u ends at byte %" PRIu64
                             ", past the %zu bytes of bufferViews[%d]",
                             run->count, end, view->bytes.size, index);
    run->first = view->bytes.data + offset;
    return rtk_gltf_ok(gltf);
}

static bool read_sparse(rtk_gltf *gltf, const json_t *sparse, rtk_gltf_accessor *accessor) {
    uint64_t count = rtk_gltf_size(gltf, sparse, "count", 0);
    const json_t *indices = rtk_gltf_object(gltf, sparse, "indices");
    const json_t *values = rtk_gltf_object(gltf, sparse, "values");
    if (!rtk_gltf_require(gltf, sparse, "count") || !rtk_gltf_require(gltf, sparse, "indices") ||
        !rtk_gltf_require(gltf, sparse, "values") ||
        !rtk_gltf_require(gltf, indices, "bufferView") ||
        !rtk_gltf_require(gltf, values, "bufferView") ||
        !read_component(gltf, indices, &accessor->sparse_indices.component))
        return false;
    if (count > accessor->count)
        return rtk_gltf_fail(gltf, sparse, "count", "is %" PRIu64 ", but the accessor has only %u",
                             count, accessor->count);
    if (!is_unsigned(accessor->sparse_indices.component))
        return rtk_gltf_fail(gltf, indices, "componentType", "must be an unsigned integer");
    accessor->sparse_indices.count = accessor->sparse_values.count = (uint32_t)count;
    accessor->sparse_values.component = accessor->dense.component;
    return locate(gltf, indices, 1, &accessor->sparse_indices) &&
           locate(gltf, values, accessor->width, &accessor->sparse_values);
}

static bool read_accessor(rtk_gltf *gltf, const json_t *json, rtk_gltf_accessor *accessor) {
    uint64_t count = rtk_gltf_size(gltf, json, "count", 0);
    const json_t *sparse = rtk_gltf_object(gltf, json, "sparse");
    accessor->json = json;
    accessor->normalized = rtk_gltf_flag(gltf, json, "normalized");
    if (!rtk_gltf_require(gltf, json, "count") || !read_type(gltf, accessor) ||
        !read_component(gltf, json, &accessor->dense.component) ||
        !rtk_gltf_charge(gltf, json, count * accessor->width * sizeof(float)))
        return false;
    accessor->count = accessor->dense.count = (uint32_t)count;
    return locate(gltf, json, accessor->width, &accessor->dense) &&
           (!sparse || read_sparse(gltf, sparse, accessor));
}

bool rtk_gltf_read_accessors(rtk_gltf *gltf) {
    uint32_t count = rtk_gltf_count(gltf, "accessors");
    gltf->accessors = rtk_gltf_new(gltf, rtk_gltf_accessor, count);
    for (uint32_t i = 0; i < count && rtk_gltf_ok(gltf); i++)
        read_accessor(gltf, rtk_gltf_get(gltf, "accessors", i), &gltf->accessors[i]);
    return rtk_gltf_ok(gltf);
}

rtk_gltf_accessor *rtk_gltf_accessor_of(rtk_gltf *gltf, const json_t *owner, const char *key,
                                        const char *type) {
    int32_t index = rtk_gltf_index(gltf, owner, key, "accessors");
    if (index == RTK_NO_INDEX)
        return NULL;
    rtk_gltf_accessor *accessor = &gltf->accessors[index];
    if (!strcmp(accessor->type, type))
        return accessor;
    rtk_gltf_fail(gltf, owner, key, "expected %s, but accessors[%d] is %s", type, index,
                  accessor->type);
    return NULL;
}

/* ---- Decoding ---- */

static uint32_t integer_at(const uint8_t *at, rtk_gltf_component component) {
    size_t size = component_size(component);
    return size == 1 ? *at : size == 2 ? rtk_read_u16(at) : rtk_read_u32(at);
}

static float float_at(const uint8_t *at, rtk_gltf_component component, bool normalized) {
    uint32_t bits = integer_at(at, component);
    float value = (float)bits, largest = (float)UINT32_MAX;
    switch (component) {
    case RTK_GLTF_F32:
        memcpy(&value, &bits, sizeof value);
        return value;
    case RTK_GLTF_I8:
        value = (int8_t)bits;
        largest = INT8_MAX;
        break;
    case RTK_GLTF_I16:
        value = (int16_t)bits;
        largest = INT16_MAX;
        break;
    case RTK_GLTF_U8:
        largest = UINT8_MAX;
        break;
    case RTK_GLTF_U16:
        largest = UINT16_MAX;
        break;
    case RTK_GLTF_U32:
        break;
    }
    return normalized ? rtk_maxf(value / largest, -1) : value;
}

/* Where decoded numbers go: one of the two is set. */
typedef struct destination {
    float *floats;
    uint32_t *integers;
} destination;

static void decode_element(const rtk_gltf_accessor *accessor, const rtk_gltf_run *run,
                           uint32_t from, uint32_t to, destination out) {
    const uint8_t *at = run->first + from * run->stride;
    size_t first = (size_t)to * accessor->width;
    for (uint32_t i = 0; i < accessor->width; i++, at += component_size(run->component)) {
        if (out.floats)
            out.floats[first + i] = float_at(at, run->component, accessor->normalized);
        else
            out.integers[first + i] = integer_at(at, run->component);
    }
}

static bool decode(rtk_gltf *gltf, const rtk_gltf_accessor *accessor, destination out) {
    for (uint32_t i = 0; accessor->dense.first && i < accessor->count; i++)
        decode_element(accessor, &accessor->dense, i, i, out);
    const rtk_gltf_run *indices = &accessor->sparse_indices;
    for (uint32_t i = 0; i < indices->count; i++) {
        uint32_t to = integer_at(indices->first + i * indices->stride, indices->component);
        if (to >= accessor->count)
            return rtk_gltf_fail(gltf, accessor->json, "sparse.indices",
                                 "index %u is past the accessor's %u elements", to,
                                 accessor->count);
        decode_element(accessor, &accessor->sparse_values, i, to, out);
    }
    return true;
}

const float *rtk_gltf_decode_floats(rtk_gltf *gltf, rtk_gltf_accessor *accessor) {
    if (!accessor || accessor->floats)
        return accessor ? accessor->floats : NULL;
    size_t total = (size_t)accessor->count * accessor->width;
    float *floats = rtk_gltf_new(gltf, float, total);
    if (!floats || !decode(gltf, accessor, (destination){.floats = floats}))
        return NULL;
    for (size_t i = 0; i < total; i++) {
        if (!isfinite(floats[i])) {
            rtk_gltf_fail(gltf, accessor->json, NULL, "element %zu is NaN or infinite",
                          i / accessor->width);
            return NULL;
        }
    }
    return accessor->floats = floats;
}

const uint32_t *rtk_gltf_decode_integers(rtk_gltf *gltf, rtk_gltf_accessor *accessor) {
    if (!accessor || accessor->integers)
        return accessor ? accessor->integers : NULL;
    if (!is_unsigned(accessor->dense.component))
        rtk_gltf_fail(gltf, accessor->json, "componentType", "indices must be unsigned integers");
    size_t total = (size_t)accessor->count * accessor->width;
    uint32_t *integers = rtk_gltf_new(gltf, uint32_t, total);
    if (!integers || !decode(gltf, accessor, (destination){.integers = integers}))
        return NULL;
    for (size_t i = 0; i < total; i++) {
        if (integers[i] > accessor->largest_integer)
            accessor->largest_integer = integers[i];
    }
    return accessor->integers = integers;
}

const double *rtk_gltf_decode_times(rtk_gltf *gltf, rtk_gltf_accessor *accessor) {
    if (!accessor || accessor->times)
        return accessor ? accessor->times : NULL;
    const float *floats = rtk_gltf_decode_floats(gltf, accessor);
    double *times = rtk_gltf_new(gltf, double, accessor->count);
    if (!floats || !times)
        return NULL;
    for (uint32_t i = 0; i < accessor->count; i++)
        times[i] = floats[i];
    return accessor->times = times;
}
