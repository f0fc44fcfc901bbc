/* Binary FBX. A record starts with the offset of its end, its count of values, their size and its
 * name. Its values and its children follow, and a record of zeros ends a list of children. */
#include "io/fbx/document.h"

#ifndef RTK_NO_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif

enum {
    ENDIAN_AT = 22,
    VERSION_AT = 23,
    HEADER_BYTES = 27,
    FIRST_WIDE_VERSION = 7500, /* From here on, a record's three numbers have 64 bits. */
    MOST_DEFLATION = 1032,     /* No deflated data grows by more than this factor. */
};

typedef struct parser {
    rtk_fbx_document *document;
    const uint8_t *at, *end;
    size_t word;
    uint64_t array_bytes;
} parser;

static uint64_t bits_at(const uint8_t *at, size_t size, bool big_endian) {
    if (!big_endian && size >= 4)
        return rtk_read_u32(at) | (size == 8 ? (uint64_t)rtk_read_u32(at + 4) << 32 : 0);
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | at[big_endian ? i : size - 1 - i];
    return bits;
}

/* An array has the letter of its numbers, in lower case. */
static size_t size_of(uint8_t letter) {
    switch (letter | 0x20) {
    case 'b':
    case 'c':
    case 'z':
        return 1;
    case 'y':
        return 2;
    case 'i':
    case 'f':
        return 4;
    case 'l':
    case 'd':
        return 8;
    default:
        return 0;
    }
}

static rtk_number number_of(uint8_t letter, uint64_t bits) {
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double real;
    } wide = {bits};
    int64_t integer = (int64_t)bits;
    switch (letter | 0x20) {
    case 'f':
        return (rtk_number){.real = narrow.real};
    case 'd':
        return (rtk_number){.real = wide.real};
    case 'y':
        integer = (int16_t)bits;
        break;
    case 'i':
        integer = (int32_t)bits;
        break;
    default:
        break;
    }
    return (rtk_number){(double)integer, integer, true};
}

static rtk_bytes take(parser *self, uint64_t size) {
    if (size > (uint64_t)(self->end - self->at)) {
        rtk_fbx_fail(self->document, RTK_MALFORMED, self->at,
                     "truncated: a record needs more bytes than it has");
        size = 0;
    }
    self->at += size;
    return (rtk_bytes){self->at - size, (size_t)size};
}

static uint64_t take_bits(parser *self, size_t size) {
    rtk_bytes bytes = take(self, size);
    return bits_at(bytes.data, bytes.size, self->document->big_endian);
}

static void parse_array(parser *self, uint8_t letter, rtk_fbx_value *out) {
    const uint8_t *start = self->at;
    *out = (rtk_fbx_value){.type = RTK_FBX_ARRAY, .element = letter};
    out->count = (uint32_t)take_bits(self, 4);
    out->compressed = take_bits(self, 4) != 0;
    out->bytes = take(self, take_bits(self, 4));
    self->array_bytes += (uint64_t)out->count * size_of(letter);
    if (self->array_bytes > RTK_MAX_DECODED_BYTES)
        rtk_fbx_fail(self->document, RTK_LIMIT, start, RTK_PAST_DECODED_LIMIT);
}

static void parse_value(parser *self, rtk_fbx_value *out) {
    const uint8_t *start = self->at;
    uint8_t letter = (uint8_t)take_bits(self, 1);
    if (letter == 'S' || letter == 'R')
        *out = (rtk_fbx_value){.type = RTK_FBX_TEXT, .bytes = take(self, take_bits(self, 4))};
    else if (!size_of(letter))
        rtk_fbx_fail(self->document, RTK_MALFORMED, start, "a value has the unknown type %d",
                     letter);
    else if (letter >= 'a')
        parse_array(self, letter, out);
    else
        out->number = number_of(letter, take_bits(self, size_of(letter)));
}

/* Returns NULL at the end of a list. Otherwise `end` is left at the end of the record. */
static rtk_fbx_record *parse_record(parser *self) {
    rtk_fbx_document *document = self->document;
    const uint8_t *start = self->at;
    uint64_t end = take_bits(self, self->word), count = take_bits(self, self->word);
    uint64_t size = take_bits(self, self->word);
    rtk_bytes name = take(self, take_bits(self, 1));
    if (!end)
        return NULL;
    uint64_t here = (uint64_t)(self->at - document->file.data);
    if (end > document->file.size)
        rtk_fbx_fail(document, RTK_MALFORMED, start,
                     "truncated: a record ends after the file does");
    if (end < here || end > (uint64_t)(self->end - document->file.data) || size > end - here ||
        count > size)
        rtk_fbx_fail(document, RTK_MALFORMED, start, "the sizes of a record do not agree");
    rtk_fbx_record *record = rtk_fbx_new(document, rtk_fbx_record, 1);
    rtk_fbx_value *values = record ? rtk_fbx_new(document, rtk_fbx_value, (size_t)count) : NULL;
    if (!values)
        return NULL;
    *record = (rtk_fbx_record){name, values, (size_t)count};
    self->end = self->at + size;
    for (size_t i = 0; i < count && rtk_fbx_ok(document); i++)
        parse_value(self, &values[i]);
    self->at = self->end;
    self->end = document->file.data + end;
    return record;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
static void parse_children(parser *self, rtk_fbx_record *parent, int depth) {
    const uint8_t *end = self->end;
    for (rtk_fbx_record **link = &parent->children; self->at < end; link = &(*link)->next) {
        const uint8_t *start = self->at;
        self->end = end;
        *link = parse_record(self);
        if (*link && depth == RTK_DEEPEST_FILE_NESTING)
            rtk_fbx_fail(self->document, RTK_LIMIT, start, "nesting is past the limit of %d deep",
                         RTK_DEEPEST_FILE_NESTING);
        if (!*link || !rtk_fbx_ok(self->document))
            break;
        parse_children(self, *link, depth + 1);
    }
    self->at = end;
}

bool rtk_fbx_parse_binary(rtk_fbx_document *document) {
    rtk_bytes file = document->file;
    if (file.size < HEADER_BYTES)
        return rtk_fbx_fail(document, RTK_MALFORMED, NULL, "truncated: it ends inside its header");
    document->big_endian = file.data[ENDIAN_AT] != 0;
    document->version = (int64_t)bits_at(file.data + VERSION_AT, 4, document->big_endian);
    parser self = {document, file.data + HEADER_BYTES, file.data + file.size,
                   document->version >= FIRST_WIDE_VERSION ? 8 : 4};
    if (rtk_fbx_check_version(document))
        parse_children(&self, &document->root, 0);
    return rtk_fbx_ok(document);
}

/* ---- Arrays ---- */

#ifdef RTK_NO_ZLIB

static bool inflate_array(rtk_fbx_document *document, rtk_bytes packed, void *out, size_t size) {
    (void)out, (void)size;
    return rtk_fbx_fail(document, RTK_IO, packed.data,
                        "a compressed array needs zlib: build Retake with -DRETAKE_ZLIB=ON");
}

#else

static void *allocate_for_zlib(void *allocator, unsigned count, unsigned size) {
    return rtk_allocate(allocator, count, size);
}

static void free_for_zlib(void *allocator, void *block) {
    rtk_free(allocator, block);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): zlib writes through it */
static bool inflate_array(rtk_fbx_document *document, rtk_bytes packed, uint8_t *out, size_t size) {
    z_stream stream = {.next_in = packed.data,
                       .avail_in = (unsigned)packed.size,
                       .next_out = out,
                       .avail_out = (unsigned)size,
                       .zalloc = allocate_for_zlib,
                       .zfree = free_for_zlib,
                       .opaque = &document->scratch.allocator};
    int result = inflateInit(&stream);
    if (result == Z_OK)
        result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR)
        return rtk_fbx_out_of_memory(document);
    return (result == Z_STREAM_END && !stream.avail_out) ||
           rtk_fbx_fail(document, RTK_MALFORMED, packed.data, "a compressed array is damaged");
}

#endif

rtk_fbx_numbers rtk_fbx_decode_binary(rtk_fbx_document *document, const rtk_fbx_value *array) {
    size_t size = size_of(array->element), count = array->count;
    if ((uint64_t)count * size >
        (uint64_t)array->bytes.size * (array->compressed ? MOST_DEFLATION : 1))
        rtk_fbx_fail(document, RTK_MALFORMED, array->bytes.data,
                     "an array claims %zu numbers, which its %zu bytes cannot hold", count,
                     array->bytes.size);
    double *items = count ? rtk_fbx_scratch(document, double, count) : NULL;
    if (!items || (array->compressed &&
                   !inflate_array(document, array->bytes, (uint8_t *)items, count * size)))
        return (rtk_fbx_numbers){0};
    /* Going backwards lets inflated numbers widen where they are. */
    const uint8_t *source = array->compressed ? (const uint8_t *)items : array->bytes.data;
    for (size_t i = count; i-- > 0;)
        items[i] =
            number_of(array->element, bits_at(source + i * size, size, document->big_endian)).real;
    return (rtk_fbx_numbers){items, count};
}
