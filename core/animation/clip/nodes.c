#include "animation/clip/nodes.h"

#include "animation/skeleton/skeleton.h"

#include <lz4.h>
#include <math.h>
#include <string.h>

const char *rtk_next_node_name(const char *name) {
    return name + strlen(name) + 1;
}

uint32_t rtk_node_occurrence(const char *name, uint64_t key) {
    const rtk_name hashed = rtk_name_of(name);
    uint32_t occurrence = 0;
    while (occurrence < RTK_MAX_NODES && rtk_node_key(hashed, occurrence) != key)
        occurrence++;
    return occurrence;
}

/* The plain form has each node's occurrence, which stands for its key, then two bits for the form
 * of each constant, then the names, and then the constants. */
typedef enum form { ZERO, ONE_BYTE, TWO_BYTES, WHOLE_FLOAT } form;

static size_t forms_size(size_t constant_floats) {
    return (constant_floats + 3) / 4;
}

static form write_constant(float value, uint8_t **next) {
    const float units = value / RTK_CONSTANT_UNIT;
    if (units != floorf(units) || fabsf(units) > INT16_MAX) {
        memcpy(*next, &value, sizeof value);
        *next += sizeof value;
        return WHOLE_FLOAT;
    }
    form shortest = units == 0 ? ZERO : fabsf(units) <= INT8_MAX ? ONE_BYTE : TWO_BYTES;
    for (unsigned i = 0; i < shortest; i++)
        *(*next)++ = (uint8_t)((uint16_t)(int16_t)units >> 8 * i);
    return shortest;
}

static float read_constant(form stored, const uint8_t **next) {
    const uint8_t *bytes = *next;
    float value = 0;
    if (stored == WHOLE_FLOAT)
        memcpy(&value, bytes, sizeof value);
    else if (stored == TWO_BYTES)
        value = (float)(int16_t)(bytes[0] | bytes[1] << 8) * RTK_CONSTANT_UNIT;
    else if (stored == ONE_BYTE)
        value = (float)(int8_t)bytes[0] * RTK_CONSTANT_UNIT;
    *next += stored == WHOLE_FLOAT ? sizeof value : stored;
    return value;
}

/* Returns its size. */
static size_t write_plain(const rtk_clip_nodes *nodes, uint32_t count, size_t constant_floats,
                          uint16_t *plain) {
    const char *name = nodes->names;
    for (uint32_t i = 0; i < count; i++, name = rtk_next_node_name(name))
        plain[i] = (uint16_t)rtk_node_occurrence(name, nodes->keys[i]);
    uint8_t *forms = (uint8_t *)(plain + count), *next = forms + forms_size(constant_floats);
    memcpy(next, nodes->names, (size_t)(name - nodes->names));
    next += name - nodes->names;
    for (size_t i = 0; i < constant_floats; i++)
        forms[i / 4] |= (uint8_t)(write_constant(nodes->constants[i], &next) << i % 4 * 2);
    return (size_t)(next - (uint8_t *)plain);
}

const rtk_compressed_nodes *rtk_nodes_compress(rtk_arena *arena, const rtk_clip_nodes *nodes,
                                               uint32_t count, size_t name_bytes,
                                               size_t constant_floats) {
    const size_t most = count * sizeof(uint16_t) + forms_size(constant_floats) + name_bytes +
                        constant_floats * sizeof(float);
    if (most > LZ4_MAX_INPUT_SIZE)
        return NULL;
    const int room = LZ4_compressBound((int)most);
    uint16_t *plain = rtk_arena_allocate(arena, most, 1);
    rtk_compressed_nodes *self =
        plain ? rtk_arena_allocate(arena, 1, sizeof *self + (size_t)room) : NULL;
    if (!self)
        return NULL;
    self->plain_size = (uint32_t)write_plain(nodes, count, constant_floats, plain);
    int used = LZ4_compress_default((const char *)plain, self->bytes, (int)self->plain_size, room);
    self->size = (uint32_t)sizeof *self + (uint32_t)used;
    self->count = count;
    self->constant_floats = (uint32_t)constant_floats;
    return self;
}

bool rtk_nodes_expand(rtk_arena *arena, const rtk_compressed_nodes *self, rtk_clip_nodes *out) {
    uint16_t *plain = rtk_arena_allocate(arena, self->plain_size, 1);
    uint64_t *keys = rtk_arena_new(arena, uint64_t, self->count);
    float *constants = rtk_arena_new(arena, float, self->constant_floats);
    if (!plain || !keys || !constants)
        return false;
    LZ4_decompress_safe(self->bytes, (char *)plain, (int)(self->size - sizeof *self),
                        (int)self->plain_size);
    const uint8_t *forms = (const uint8_t *)(plain + self->count);
    const char *name = (const char *)forms + forms_size(self->constant_floats);
    *out = (rtk_clip_nodes){keys, name, constants};
    for (uint32_t i = 0; i < self->count; i++, name = rtk_next_node_name(name))
        keys[i] = rtk_node_key(rtk_name_of(name), plain[i]);
    const uint8_t *next = (const uint8_t *)name;
    for (size_t i = 0; i < self->constant_floats; i++)
        constants[i] = read_constant((form)(forms[i / 4] >> i % 4 * 2 & 3), &next);
    return true;
}
