/* An FBX file as a tree of records, which is the same for its binary and its text form. Each record
 * has a name, a list of values and children.
 *
 * The first failure is kept, and from then on every function gives nothing. A reader can therefore
 * go on for a while, and check once. Functions take NULL for a record that is not there. */
#ifndef RTK_IO_FBX_DOCUMENT_H
#define RTK_IO_FBX_DOCUMENT_H

#include "io/draft.h"
#include "io/number.h"

#include <string.h>

typedef enum rtk_fbx_type {
    RTK_FBX_NUMBER,
    RTK_FBX_TEXT,
    RTK_FBX_ARRAY, /* It stays as the file has it until it is needed. */
} rtk_fbx_type;

typedef struct rtk_fbx_value {
    rtk_fbx_type type;
    uint8_t element; /* This letter gives the type of a binary array's numbers. */
    bool compressed;
    union {
        rtk_number number;
        struct {
            rtk_bytes bytes;
            uint32_t count; /* A binary array has this many numbers. */
        };
    };
} rtk_fbx_value;

typedef struct rtk_fbx_record {
    rtk_bytes name; /* It points into the file, and so gives the place for an error too. */
    const rtk_fbx_value *values;
    size_t value_count;
    struct rtk_fbx_record *children, *next;
} rtk_fbx_record;

typedef struct rtk_fbx_document {
    rtk_draft *draft;
    rtk_bytes file;
    bool binary, big_endian;
    int64_t version; /* It is 7400 for FBX 7.4. */
    rtk_fbx_record root;
    rtk_arena scratch; /* It holds decoded arrays, until rtk_fbx_free_scratch. */
    uint64_t allocated_bytes;
    int64_t steps_left;
    rtk_error error;
} rtk_fbx_document;

typedef struct rtk_fbx_numbers {
    const double *items;
    size_t count;
} rtk_fbx_numbers;

static inline bool rtk_fbx_ok(const rtk_fbx_document *document) {
    return document->error.status == RTK_OK;
}

/* These return false. `place` points into the file, or is NULL. */
bool rtk_fbx_fail(rtk_fbx_document *document, rtk_status status, const uint8_t *place,
                  const char *format, ...) RTK_PRINTF(4);
bool rtk_fbx_out_of_memory(rtk_fbx_document *document);
/* A warning that has been given already is not repeated. */
void rtk_fbx_warn(rtk_fbx_document *document, const char *format, ...) RTK_PRINTF(2);
/* Objects can be connected so that a small file asks for endless work. Whatever multiplies counts
 * its steps here, and stops when this returns false. */
bool rtk_fbx_spend(rtk_fbx_document *document, uint64_t steps);

/* Fails past the limit on a file's decoded size. */
void *rtk_fbx_allocate(rtk_fbx_document *document, rtk_arena *arena, size_t count, size_t size);
void rtk_fbx_free_scratch(rtk_fbx_document *document);
#define rtk_fbx_new(document, type, count)                                                         \
    ((type *)rtk_fbx_allocate((document), &(document)->draft->arena, (count), sizeof(type)))
#define rtk_fbx_scratch(document, type, count)                                                     \
    ((type *)rtk_fbx_allocate((document), &(document)->scratch, (count), sizeof(type)))
#define rtk_fbx_push(document, array, ...)                                                         \
    (rtk_array_push(&(document)->draft->arena.allocator, (array), __VA_ARGS__) ||                  \
     rtk_fbx_out_of_memory(document))
/* Copies the bytes with a final zero. Gives "" on failure. */
const char *rtk_fbx_keep_text(rtk_fbx_document *document, rtk_bytes text);

/* Reads the file into `root`, and refuses a version that is too old. */
bool rtk_fbx_parse(rtk_fbx_document *document);
bool rtk_fbx_parse_binary(rtk_fbx_document *document);
bool rtk_fbx_parse_text(rtk_fbx_document *document);
bool rtk_fbx_check_version(rtk_fbx_document *document);

static inline bool rtk_fbx_is(rtk_bytes text, const char *word) {
    return text.size == strlen(word) && (!text.size || !memcmp(text.data, word, text.size));
}

/* Returns the first child of that name, or NULL. */
const rtk_fbx_record *rtk_fbx_child(const rtk_fbx_record *record, const char *name);
/* These read one of a record's values. The text is empty where there is none. */
rtk_bytes rtk_fbx_text(const rtk_fbx_record *record, size_t index);
const rtk_number *rtk_fbx_find_number(const rtk_fbx_record *record, size_t index);
double rtk_fbx_number(const rtk_fbx_record *record, size_t index, double otherwise);
/* Decodes the array of the child of that name into the scratch arena. */
rtk_fbx_numbers rtk_fbx_array(rtk_fbx_document *document, const rtk_fbx_record *record,
                              const char *name);
rtk_fbx_numbers rtk_fbx_decode_binary(rtk_fbx_document *document, const rtk_fbx_value *array);
rtk_fbx_numbers rtk_fbx_decode_text(rtk_fbx_document *document, const rtk_fbx_value *array);

/* Whether a number of the file can index a list of `count` items. */
static inline bool rtk_fbx_is_index(double number, size_t count) {
    return number >= 0 && number < (double)count;
}

#endif
