/* What the files that read a sequence from Lua share. */
#ifndef RTKL_SEQUENCE_BINDINGS_H
#define RTKL_SEQUENCE_BINDINGS_H

#include "lua_bindings/reader.h"
#include "lua_bindings/stock.h"

#include <retake/sequence.h>

/* A definition with only the sequence's rate and markers, which is all that times need. */
static inline rtk_sequence_def rtkl_times_of(const rtk_sequence *sequence) {
    const rtk_sequence_info *info = rtk_sequence_describe(sequence);
    return (rtk_sequence_def){
        .rate = info->rate, .markers = info->markers, .marker_count = info->marker_count};
}

/* Each reads the value on top of the stack. Times need the definition's rate and markers. */
rtk_frame_rate rtkl_read_frame_rate(rtkl_reader *reader);
double rtkl_read_time(rtkl_reader *reader, const rtk_sequence_def *sequence);
/* The name of a target; an object in its place is refused with advice. */
const char *rtkl_read_target(rtkl_reader *reader);
void rtkl_read_track(rtkl_reader *reader, const rtk_sequence_def *sequence, rtk_track_def *out);
/* With no field, its values may be of any type. `out->keys` comes with its interpolation and
 * wrap. */
void rtkl_read_keyed(rtkl_reader *reader, const rtk_sequence_def *sequence, const rtk_field *field,
                     bool must_be_keys, rtk_keyed *out);
/* After the tracks, which show what is a vcam. */
void rtkl_read_spawnables(rtkl_reader *reader, rtk_sequence_def *sequence);

/* Reads `key` of the table on top of the stack, if it is there. */
void rtkl_read_time_option(rtkl_reader *reader, const rtk_sequence_def *sequence, const char *key,
                           double *out);
/* A custom section, on top of the stack, takes the functions that it lacks from its track. */
void rtkl_read_custom_section(rtkl_reader *reader, int track, rtk_section_def *out);

/* These are the named options of a list of keys. */
extern const rtk_struct rtkl_key_options;

/* This reads one track, section or event into `def`. */
typedef struct rtkl_option_reader {
    rtkl_reader *reader;
    const rtk_sequence_def *sequence;
    void *def;
    rtk_keys style; /* Each keyed option starts with this interpolation and wrap. */
} rtkl_option_reader;

/* Lua writes an option with these keys, which end with NULL. */
typedef struct rtkl_spelling {
    const char *keys[4];
} rtkl_spelling;

rtkl_spelling rtkl_spelling_of(const rtk_track_option *option);
/* Reads the options that the table on top of the stack gives. It does not refuse other keys. */
void rtkl_read_track_options(rtkl_option_reader *self, rtk_track_options table);
/* Reads the value on top of the stack as that option. */
void rtkl_read_option_value(rtkl_option_reader *self, const rtk_track_option *option);

/* Pushes a table with the same keys and values. */
void rtkl_push_shallow_copy(lua_State *L, int table);

void rtkl_open_frame_time(lua_State *L);
void rtkl_open_tracks(lua_State *L);
void rtkl_open_sequencers(lua_State *L);
void rtkl_open_sounds(lua_State *L);

/* Each sets a field of the table on top of the stack. */

static inline void rtkl_set_value(lua_State *L, rtk_world *world, const char *key,
                                  rtk_value value) {
    rtkl_push_value(L, world, value);
    lua_setfield(L, -2, key);
}

static inline void rtkl_set_text_if_any(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text && *text ? text : NULL);
    lua_setfield(L, -2, key);
}

#endif
