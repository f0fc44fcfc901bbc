/* The rows that the option tables of several tracks share. */
#ifndef RTK_SEQUENCE_TRACK_OPTIONS_H
#define RTK_SEQUENCE_TRACK_OPTIONS_H

#include "base/curve.h"
#include "sequence/sequence.h"

#include <math.h>

extern const char *const rtk_section_mode_names[];

/* clang-format off */
#define RTK_OPTIONS(rows) {(rows), RTK_COUNT(rows)}
/* This is the field of a member whose form says all there is to say of its type. */
#define RTK_UNTYPED(owner, member, help) RTK_FIELD(RTK_FIELD_STRUCT, owner, member, help)
#define RTK_ANY_TIME RTK_RANGE(-RTK_MAX_SEQUENCE_SECONDS, RTK_MAX_SEQUENCE_SECONDS)

/* ---- Members of rtk_track_def ---- */

#define RTK_TRACK_BASICS \
    {RTK_OPTION_PLAIN, RTK_TEXT(rtk_track_def, name, "What messages call it.")}, \
    {RTK_OPTION_PLAIN, RTK_BOOL(rtk_track_def, mute, "It does nothing.")}
#define RTK_TRACK_TARGET \
    {RTK_OPTION_TARGET, RTK_TEXT(rtk_track_def, target, \
        "A name or a path, unless the sequencer's `bindings` say otherwise.", .flags = RTK_REQUIRED)}
#define RTK_TRACK_OPTIONAL \
    {RTK_OPTION_PLAIN, RTK_BOOL(rtk_track_def, optional, "What it names need not exist.")}
#define RTK_TRACK_FINISH \
    {RTK_OPTION_PLAIN, RTK_ENUM(rtk_track_def, finish, rtk_finish_names, \
        "What becomes of what it animated.")}

/* ---- Members of rtk_section_def ---- */

#define RTK_SECTION_TIMES \
    {RTK_OPTION_PLAIN, RTK_TEXT(rtk_section_def, name, "What listings call it.")}, \
    {RTK_OPTION_TIME, RTK_DOUBLE(rtk_section_def, start, "Its first moment.", RTK_ANY_TIME)}, \
    {RTK_OPTION_TIME, RTK_DOUBLE(rtk_section_def, stop, "The moment after its last.", \
        .initial = {INFINITY}, .flags = RTK_ENDLESS)}
#define RTK_SECTION_EASES \
    {RTK_OPTION_PLAIN, RTK_FLOAT(rtk_section_def, weight, "Its share.", \
        .initial = {1}, RTK_RANGE(0, 1e6))}, \
    {RTK_OPTION_TIME, RTK_DOUBLE(rtk_section_def, ease_in, "How long its weight takes to rise.", \
        RTK_AT_LEAST(0))}, \
    {RTK_OPTION_TIME, RTK_DOUBLE(rtk_section_def, ease_out, "How long its weight takes to fall.", \
        RTK_AT_LEAST(0))}, \
    {RTK_OPTION_PLAIN, RTK_CURVE(rtk_section_def, curve, "The shape of its eases.", \
        .initial_text = "linear")}
#define RTK_SECTION_INTERPOLATION \
    {RTK_OPTION_KEY_STYLE, RTK_ENUM(rtk_keys, interpolation, rtk_interpolation_names, \
        "From each key to the next.")}
#define RTK_SECTION_MIXING \
    {RTK_OPTION_PLAIN, RTK_ENUM(rtk_section_def, mode, rtk_section_mode_names, \
        "How its value joins the others.")}, \
    RTK_SECTION_INTERPOLATION, \
    {RTK_OPTION_KEY_STYLE, RTK_ENUM(rtk_keys, wrap, rtk_wrap_names, \
        "What it does outside its keys.")}
#define RTK_SECTION_PLAYBACK \
    {RTK_OPTION_TIME, RTK_DOUBLE(rtk_section_def, offset, \
        "How far into its clip, file or sequence it starts.", RTK_ANY_TIME)}, \
    {RTK_OPTION_PLAIN, RTK_DOUBLE(rtk_section_def, rate, "The speed of its clip, file or sequence.", \
        .initial = {1}, RTK_RANGE(-1e6, 1e6))}
#define RTK_SECTION_UNTIL_RELEASED \
    {RTK_OPTION_PLAIN, RTK_BOOL(rtk_section_def, until_released, \
        "It loops, and the sequencer waits in it, until `release` is called.")}
/* clang-format on */

#endif
