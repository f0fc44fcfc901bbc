/* What the files that read a sequence from Lua share. */
#ifndef RTKL_SEQUENCE_SEQUENCE_H
#define RTKL_SEQUENCE_SEQUENCE_H

#include "lua_bindings/reader.h"
#include "sequence/sequence.h"

/* Each reads the value on top of the stack. Times need the definition's rate and markers. */
rtk_frame_rate rtkl_read_frame_rate(rtkl_reader *reader);
double rtkl_read_time(rtkl_reader *reader, const rtk_sequence_def *sequence);
/* The name of a target; an object in its place is refused with advice. */
const char *rtkl_read_target(rtkl_reader *reader);
void rtkl_read_track(rtkl_reader *reader, const rtk_sequence_def *sequence, rtk_track_def *out);
/* After the tracks, which show what is a vcam. */
void rtkl_read_spawnables(rtkl_reader *reader, rtk_sequence_def *sequence);

/* Reads `key` of the table on top of the stack, if it is there. */
void rtkl_read_time_option(rtkl_reader *reader, const rtk_sequence_def *sequence, const char *key,
                           double *out);
/* A custom section, on top of the stack, takes the functions that it lacks from its track. */
void rtkl_read_custom_section(rtkl_reader *reader, int track, rtk_section_def *out);

/* Pushes a table with the same keys and values. */
void rtkl_push_shallow_copy(lua_State *L, int table);

void rtkl_open_frame_time(lua_State *L);
void rtkl_open_tracks(lua_State *L);
void rtkl_open_sequencers(lua_State *L);

/* Each sets a field of the table on top of the stack. */

static inline void rtkl_set_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

static inline void rtkl_set_value(lua_State *L, rtk_world *world, const char *key,
                                  rtk_value value) {
    rtkl_push_value(L, world, value);
    lua_setfield(L, -2, key);
}

static inline void rtkl_set_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text && *text ? text : NULL);
    lua_setfield(L, -2, key);
}

#endif
