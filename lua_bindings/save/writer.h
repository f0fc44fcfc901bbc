/* Writes all that a world's callbacks, `data` and tasks reach, as a graph of numbered nodes. The
 * helper is a retake.save.Namer. */
#ifndef RTKL_SAVE_WRITER_H
#define RTKL_SAVE_WRITER_H

#include "base/stream.h"
#include "lua_bindings/save/format.h"
#include "lua_bindings/save/save.h"

/* These are stack slots. */
enum {
    RTKL_WRITER_VALUES = RTKL_HELPER + 1, /* What each node stands for, by its number. */
    RTKL_WRITER_SETUP_ROOTS, /* The set of values that an object from the set-up holds. */
    RTKL_WRITER_ANCHORS,
    RTKL_WRITER_DEFINITIONS,
    RTKL_WRITER_BORROWED,
    RTKL_WRITER_MIRROR_IDS,
    RTKL_WRITER_MARKS,
    RTKL_WRITER_STAND_INS, /* A table for each light userdata. */
    RTKL_WRITER_FUNCTIONS, /* What the helper has said of each prototype. */
};

typedef struct rtkl_numbered {
    bool is_variable;
    bool is_state;  /* Any closure that has the variable may say so. */
    size_t flag_at; /* That goes here, once it is known. */
} rtkl_numbered;

typedef struct rtkl_writer {
    lua_State *L;
    rtk_save_index *index;
    rtk_world *world;
    bool has_locals, has_prototypes;
    bool is_in_modules; /* All that the world itself reaches has been written. */
    RTK_ARRAY(rtkl_numbered) nodes;
    size_t written;
    rtk_map numbers; /* By the address of a value or of an upvalue. */
    rtk_sink head, body, tail, *out;
    rtk_bytes result;
} rtkl_writer;

/* ---- Bytes ---- */

static inline void rtkl_put_tagged(rtkl_writer *self, unsigned tag, uint64_t word, size_t size) {
    rtk_sink_fixed(self->out, tag, 1);
    rtk_sink_fixed(self->out, word, size);
}

static inline void rtkl_put_flag(rtkl_writer *self, bool flag) {
    rtkl_put_tagged(self, flag ? RTKL_TAG_TRUE : RTKL_TAG_FALSE, 0, 0);
}

static inline void rtkl_put_integer(rtkl_writer *self, lua_Integer value) {
    if (value >= 0 && value <= UINT8_MAX - RTKL_TAG_SMALL)
        rtkl_put_tagged(self, RTKL_TAG_SMALL + (unsigned)value, 0, 0);
    else
        rtkl_put_tagged(self, RTKL_TAG_INTEGER, (uint64_t)value, sizeof(int64_t));
}

static inline void rtkl_put_bytes(rtkl_writer *self, const void *bytes, size_t size) {
    rtkl_put_tagged(self, RTKL_TAG_STRING, size, sizeof(uint32_t));
    rtk_sink_bytes(self->out, bytes, size);
}

static inline void rtkl_put_text(rtkl_writer *self, const char *text) {
    rtkl_put_bytes(self, text, strlen(text));
}

/* Gives the place of its length, for rtkl_end_list. */
static inline size_t rtkl_put_list(rtkl_writer *self, size_t count) {
    rtkl_put_tagged(self, RTKL_TAG_LIST, count, sizeof(uint32_t));
    return self->out->bytes.count - sizeof(uint32_t);
}

static inline void rtkl_end_list(rtkl_writer *self, size_t length_at, size_t count) {
    for (size_t i = 0; i < sizeof(uint32_t) && !self->out->has_failed; i++)
        self->out->bytes.items[length_at + i] = (uint8_t)(count >> 8 * i);
}

/* ---- nodes.c ---- */

/* Writes the value at `index`. Unless it is plain, that is the number of a node which will
 * follow. */
void rtkl_put_value(rtkl_writer *self, int index);
void rtkl_put_popped(rtkl_writer *self);
/* Pops a list of values. */
void rtkl_put_values(rtkl_writer *self, int count);
/* Writes the nodes that have been mentioned, and those that these mention. */
void rtkl_write_waiting_nodes(rtkl_writer *self);
/* Once all are written, this says of each variable whether it is state. */
void rtkl_flag_variables(rtkl_writer *self);

#endif
