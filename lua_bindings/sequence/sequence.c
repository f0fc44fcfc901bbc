/* `retake.sequence`, and what can be read of one. */
#include "lua_bindings/module.h"
#include "lua_bindings/sequence/bindings.h"

RTKL_STOCK_ASSET_KIND(sequence_kind, "sequence")

/* ---- Building ---- */

/* As `{ name = time }`, or as a list of `{time, name}` like events. */
static void read_markers(rtkl_reader *reader, rtk_sequence_def *def) {
    size_t count = lua_istable(reader->L, -1) ? lua_rawlen(reader->L, -1) : 0;
    const char **names = count ? NULL : rtkl_read_sorted_keys(reader, -1, &count);
    rtk_sequence_marker *markers = rtkl_scratch(reader, count, sizeof *markers);
    for (size_t i = 0; i < count; i++) {
        if (names) {
            markers[i].name = names[i];
            rtkl_read_time_option(reader, def, names[i], &markers[i].time);
            continue;
        }
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        rtkl_enter_either(reader, -1, "time", 1);
        markers[i].time = rtkl_read_time(reader, def);
        rtkl_leave(reader);
        rtkl_enter_either(reader, -1, "name", 2);
        markers[i].name = rtkl_read_text(reader, -1);
        rtkl_leave(reader);
        rtkl_leave(reader);
    }
    def->markers = markers;
    def->marker_count = count;
}

static void read_tracks(rtkl_reader *reader, rtk_sequence_def *def) {
    def->track_count = rtkl_read_length(reader, -1);
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    rtk_track_def *tracks = rtkl_scratch(reader, def->track_count, sizeof *tracks);
    for (size_t i = 0; i < def->track_count; i++) {
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        rtkl_read_track(reader, def, &tracks[i]);
        rtkl_leave(reader);
    }
    def->tracks = tracks;
}

static void read_name(rtkl_reader *reader, rtk_sequence_def *def) {
    def->name = rtkl_read_text(reader, -1);
}

static void read_rate(rtkl_reader *reader, rtk_sequence_def *def) {
    def->rate = rtkl_read_frame_rate(reader);
}

static void read_duration(rtkl_reader *reader, rtk_sequence_def *def) {
    def->duration = rtkl_read_time(reader, def);
}

static int sequence_new(lua_State *L) {
    /* Each may need those before it. */
    static const char *const keys[] = {"name",   "rate",       "markers", "duration",
                                       "tracks", "spawnables", NULL};
    static void (*const readers[])(rtkl_reader *, rtk_sequence_def *) = {
        read_name, read_rate, read_markers, read_duration, read_tracks, rtkl_read_spawnables};
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "sequence", 1);
    rtkl_read_struct(&reader, 1, NULL, NULL, keys);
    rtk_sequence_def def = rtk_sequence_default();
    for (size_t i = 0; keys[i]; i++) {
        if (rtkl_enter(&reader, 1, keys[i])) {
            readers[i](&reader, &def);
            rtkl_leave(&reader);
        }
    }
    rtk_sequence *sequence = NULL;
    rtk_error error;
    return rtkl_push_built(L, rtk_sequence_create(NULL, &def, &sequence, &error), &sequence,
                           &error);
}

/* ---- Reading ---- */

static const rtk_sequence_info *check_info(lua_State *L) {
    return rtk_sequence_describe(rtkl_check_asset(L, 1, sequence_kind()));
}

static int get_duration(lua_State *L) {
    lua_pushnumber(L, check_info(L)->duration);
    return 1;
}

static int get_rate(lua_State *L) {
    rtk_frame_rate rate = check_info(L)->rate;
    if (rate.denominator == 1)
        lua_pushinteger(L, rate.numerator);
    else
        lua_pushfstring(L, "%d/%d", rate.numerator, rate.denominator);
    return 1;
}

static int get_markers(lua_State *L) {
    const rtk_sequence_info *info = check_info(L);
    lua_createtable(L, 0, (int)info->marker_count);
    for (size_t i = 0; i < info->marker_count; i++)
        rtkl_set_number(L, info->markers[i].name, info->markers[i].time);
    return 1;
}

static void set_media(lua_State *L, const rtk_section_info *section) {
    rtkl_set_text_if_any(L, "text", section->text);
    rtkl_set_text_if_any(L, "speaker", section->speaker);
    if (section->until_released)
        rtkl_set_value(L, NULL, "until_released", rtk_bool_value(true));
    if (!section->file)
        return;
    rtkl_set_text_if_any(L, "file", section->file);
    rtkl_set_number(L, "offset", section->offset);
    rtkl_set_number(L, "rate", section->rate);
    rtkl_set_value(L, NULL, "loop", rtk_bool_value(section->loop));
}

static void push_sections(lua_State *L, const rtk_track_info *track) {
    lua_createtable(L, (int)track->section_count, 0);
    for (size_t i = 0; i < track->section_count; i++) {
        const rtk_section_info *section = &track->sections[i];
        lua_createtable(L, 0, 6);
        rtkl_set_text_if_any(L, "name", section->name);
        rtkl_set_number(L, "start", section->start);
        rtkl_set_number(L, "stop", section->stop);
        rtkl_set_number(L, "ease_in", section->ease_in);
        rtkl_set_number(L, "ease_out", section->ease_out);
        rtkl_set_value(L, NULL, "sequence", rtk_asset_value(section->sequence));
        rtkl_set_value(L, NULL, "spline", rtk_asset_value(section->spline));
        set_media(L, section);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int get_tracks(lua_State *L) {
    const rtk_sequence_info *info = check_info(L);
    lua_createtable(L, (int)info->track_count, 0);
    for (size_t i = 0; i < info->track_count; i++) {
        const rtk_track_info *track = &info->tracks[i];
        lua_createtable(L, 0, 5);
        rtkl_set_text_if_any(L, "kind", track->kind);
        rtkl_set_text_if_any(L, "name", track->name);
        rtkl_set_text_if_any(L, "target", track->target);
        rtkl_set_text_if_any(L, "property", track->property);
        push_sections(L, track);
        lua_setfield(L, -2, "sections");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("sequence", sequence_new,
                  "fun(definition?: retake.SequenceOptions): retake.Sequence",
                  "A timeline of tracks, compiled once, for any sequencer to play."),
    {0},
};

static const rtkl_member members[] = {
    RTKL_PROPERTY("duration", get_duration, NULL, "number", "In seconds."),
    RTKL_PROPERTY("rate", get_rate, NULL, "integer|string",
                  "Frames a second: a whole number, or a fraction such as \"24000/1001\"."),
    RTKL_PROPERTY("markers", get_markers, NULL, "table<string, number>",
                  "Its named times, in seconds."),
    RTKL_PROPERTY("tracks", get_tracks, NULL, "table[]",
                  "For a timeline: each track's and spawnable's `kind`, `name`, `target`, "
                  "`property` and `sections`, each with its `name`, `start` and `stop`."),
    {0},
};

void rtkl_open_sequences(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, sequence_kind(), members);
    rtkl_open_frame_time(L);
    rtkl_open_tracks(L);
    rtkl_open_sequencers(L);
    rtkl_open_sounds(L);
}
