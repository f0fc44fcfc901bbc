/* Frames, rates and timecodes. */
#include "base/error.h"
#include "lua_bindings/sequence/bindings.h"

#include <string.h>

rtk_frame_rate rtkl_read_frame_rate(rtkl_reader *reader) {
    rtk_frame_rate rate = {0};
    rtk_error error;
    rtk_status status = lua_type(reader->L, -1) == LUA_TSTRING
                            ? rtk_frame_rate_parse(rtkl_read_text(reader, -1), &rate, &error)
                            : rtk_frame_rate_of(rtkl_read_number(reader, -1), &rate, &error);
    if (status != RTK_OK)
        rtkl_reader_error(reader, "%s", error.message);
    return rate;
}

double rtkl_read_time(rtkl_reader *reader, const rtk_sequence_def *sequence) {
    static const rtk_field any_time = {.type = RTK_FIELD_DOUBLE, .flags = RTK_ENDLESS};
    if (lua_type(reader->L, -1) != LUA_TSTRING)
        return rtkl_read_value(reader, -1, &any_time).number;
    const char *text = rtkl_read_text(reader, -1);
    double seconds = 0;
    rtk_error error;
    if (rtk_sequence_def_time(sequence, text, &seconds, &error) != RTK_OK)
        rtkl_reader_error(reader, "%s", error.message);
    return seconds;
}

void rtkl_read_time_option(rtkl_reader *reader, const rtk_sequence_def *sequence, const char *key,
                           double *out) {
    if (rtkl_enter(reader, -1, key)) {
        *out = rtkl_read_time(reader, sequence);
        rtkl_leave(reader);
    }
}

static rtk_frame_rate check_rate(lua_State *L, int index, const char *name) {
    rtkl_reader reader;
    rtkl_reader_open(&reader, L, NULL, name);
    lua_pushvalue(L, index);
    return rtkl_read_frame_rate(&reader);
}

static int64_t check_frame(lua_State *L, int index, const char *name) {
    return rtkl_check_value(L, index, name, &(rtk_field){.type = RTK_FIELD_INT64}).integer;
}

static int convert_frame(lua_State *L) {
    lua_settop(L, 4);
    rtk_frame_time time = {check_frame(L, 1, "convert_frame: frame"), 0};
    time.subframe = lua_isnil(L, 2) ? 0 : rtkl_check_number(L, 2, "convert_frame: subframe");
    rtk_frame_rate from = check_rate(L, 3, "convert_frame: from_rate");
    rtk_frame_rate to = check_rate(L, 4, "convert_frame: to_rate");
    rtk_error error;
    if (rtk_convert_frame(time, from, to, &time, &error) != RTK_OK)
        rtkl_error(L, "convert_frame: %s", error.message);
    lua_pushinteger(L, time.frame);
    lua_pushnumber(L, time.subframe);
    return 2;
}

static int timecode(lua_State *L) {
    lua_settop(L, 3);
    int64_t frame = check_frame(L, 1, "timecode: frame");
    rtk_frame_rate rate = check_rate(L, 2, "timecode: rate");
    bool drops = !lua_isnil(L, 3) && rtkl_check_value(L, 3, "timecode: drop_frame",
                                                      &(rtk_field){.type = RTK_FIELD_BOOL})
                                         .boolean;
    rtk_timecode code;
    rtk_error error;
    if (rtk_timecode_of(frame, rate, drops, &code, &error) != RTK_OK)
        rtkl_error(L, "timecode: %s", error.message);
    lua_pushstring(L, code.text);
    return 1;
}

static int timecode_frame(lua_State *L) {
    lua_settop(L, 2);
    const char *text = rtkl_check_text(L, 1, "timecode_frame: timecode");
    int64_t frame = 0;
    rtk_error error;
    if (rtk_timecode_parse(text, check_rate(L, 2, "timecode_frame: rate"), &frame, &error) !=
        RTK_OK)
        rtkl_error(L, "timecode_frame: %s", error.message);
    lua_pushinteger(L, frame);
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("convert_frame", convert_frame,
                  "fun(frame: integer, subframe: number?, from_rate: number|string, "
                  "to_rate: number|string): integer, number",
                  "The frame and subframe of the same moment at another rate, exactly."),
    RTKL_FUNCTION("timecode", timecode,
                  "fun(frame: integer, rate: number|string, drop_frame?: boolean): string",
                  "A frame as \"hh:mm:ss:ff\", or with drop-frame \"hh:mm:ss;ff\"."),
    RTKL_FUNCTION("timecode_frame", timecode_frame,
                  "fun(timecode: string, rate: number|string): integer",
                  "The frame that a timecode names."),
    {0},
};

void rtkl_open_frame_time(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
}
