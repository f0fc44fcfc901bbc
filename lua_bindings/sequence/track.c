/* `retake.track.*`, made from the list of tracks. A track is a plain table with a `type`. */
#include "lua_bindings/data/constant.h"
#include "lua_bindings/sequence/bindings.h"
#include "lua_bindings/userdata.h"

enum { MOST_TYPES = 63, MOST_KEYS = 63 };
/* An event may give this many of its options by place, as in `{time, name, payload}`. */
enum { POSITIONAL_EVENT_OPTIONS = 3 };

/* ---- The keys that a table may have ---- */

typedef struct key_list {
    const char *names[MOST_KEYS + 1];
    size_t count;
} key_list;

static void add_keys_of(key_list *keys, const rtk_track_option *option) {
    rtkl_spelling spelling = rtkl_spelling_of(option);
    for (const char *const *key = spelling.keys; *key && keys->count < MOST_KEYS; key++)
        keys->names[keys->count++] = *key;
}

static void add_keys(key_list *keys, rtk_track_options table) {
    for (size_t i = 0; i < table.count; i++)
        add_keys_of(keys, &table.items[i]);
}

/* A track takes its sections' functions too, for those that give none. NULL if there are none. */
static const rtk_track_option *handler_of(const rtk_track_type_info *type) {
    for (size_t i = 0; i < type->section.count; i++) {
        if (type->section.items[i].form == RTK_OPTION_HANDLER)
            return &type->section.items[i];
    }
    return NULL;
}

/* ---- Reading ---- */

static void read_events(rtkl_reader *reader, const rtk_sequence_def *sequence,
                        const rtk_track_type_info *type, size_t count, rtk_track_def *out) {
    key_list keys = {{RTKL_LIST_PART}, 1};
    add_keys(&keys, type->event);
    rtk_sequence_event *events = rtkl_scratch(reader, count, sizeof *events);
    for (size_t i = 0; i < count; i++) {
        rtkl_option_reader event = {reader, sequence, &events[i]};
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        rtkl_read_struct(reader, -1, NULL, NULL, keys.names);
        for (size_t j = 0; j < type->event.count; j++) {
            const rtk_track_option *option = &type->event.items[j];
            if (j < POSITIONAL_EVENT_OPTIONS)
                rtkl_enter_either(reader, -1, option->field.name, (lua_Integer)j + 1);
            else if (!rtkl_enter(reader, -1, option->field.name))
                continue;
            rtkl_read_option_value(&event, option);
            rtkl_leave(reader);
        }
        rtkl_leave(reader);
    }
    out->events = events;
    out->event_count = count;
}

/* In Lua a section loops as its clip does, unless it says otherwise. */
static void inherit_loop(rtkl_reader *reader, rtk_section_def *section) {
    if (rtkl_enter(reader, -1, "loop"))
        rtkl_leave(reader);
    else
        section->loop = rtk_clip_get_options(section->clip).loop;
}

static void read_sections(rtkl_reader *reader, const rtk_sequence_def *sequence,
                          const rtk_track_type_info *type, size_t count, rtk_track_def *out) {
    int track = lua_gettop(reader->L);
    key_list keys = {{NULL}};
    add_keys(&keys, type->section);
    const rtk_section_def defaults = rtk_section_default();
    bool has_handler = handler_of(type);
    rtk_section_def *sections = rtkl_scratch(reader, count, sizeof *sections);
    for (size_t i = 0; i < count; i++) {
        sections[i] = defaults;
        rtkl_enter_item(reader, track, (lua_Integer)i + 1);
        rtkl_read_struct(reader, -1, NULL, NULL, keys.names);
        rtkl_read_track_options(&(rtkl_option_reader){reader, sequence, &sections[i]},
                                type->section);
        if (sections[i].clip)
            inherit_loop(reader, &sections[i]);
        if (has_handler)
            rtkl_read_custom_section(reader, track, &sections[i]);
        rtkl_leave(reader);
    }
    out->sections = sections;
    out->section_count = count;
}

static rtk_track_type read_type(rtkl_reader *reader) {
    if (!lua_istable(reader->L, -1) || !rtkl_enter(reader, -1, "type"))
        rtkl_reader_expected(reader, -1, "a track, such as retake.track.property { ... }");
    const char *names[MOST_TYPES + 1] = {0};
    for (int i = 0; i < MOST_TYPES && rtk_track_type_describe((rtk_track_type)i); i++)
        names[i] = rtk_track_type_describe((rtk_track_type)i)->name;
    const char *name =
        rtkl_read_value(reader, -1, &(rtk_field){.type = RTK_FIELD_ENUM, .choices = names}).text;
    rtkl_leave(reader);
    return (rtk_track_type)rtk_index_of(names, name);
}

void rtkl_read_track(rtkl_reader *reader, const rtk_sequence_def *sequence, rtk_track_def *out) {
    out->type = read_type(reader);
    const rtk_track_type_info *type = rtk_track_type_describe(out->type);
    key_list keys = {{RTKL_LIST_PART, "type"}, 2};
    add_keys(&keys, type->track);
    if (handler_of(type))
        add_keys_of(&keys, handler_of(type));
    rtkl_read_struct(reader, -1, NULL, NULL, keys.names);
    rtkl_read_track_options(&(rtkl_option_reader){reader, sequence, out}, type->track);

    size_t count = rtkl_read_length(reader, -1);
    if (count > RTK_MAX_SEQUENCE_NODES)
        rtkl_reader_error(reader, "past the limit of %d sections and events",
                          RTK_MAX_SEQUENCE_NODES);
    (type->event.count ? read_events : read_sections)(reader, sequence, type, count, out);
}

/* ---- Describing, for the reference and the editor's types ---- */

/* Adds the option to the list on top of the stack, once for each key that spells it. */
static void append_description(lua_State *L, const rtk_track_option *option) {
    static const char *const form_names[] = {
        [RTK_OPTION_TIME] = "time",       [RTK_OPTION_RANGE_START] = "range",
        [RTK_OPTION_KEYED] = "keyed",     [RTK_OPTION_KEYED_ANY] = "any",
        [RTK_OPTION_PAYLOAD] = "any",     [RTK_OPTION_ALIASES] = "aliases",
        [RTK_OPTION_HANDLER] = "handler",
    };
    rtkl_spelling spelling = rtkl_spelling_of(option);
    for (const char *const *key = spelling.keys; *key; key++) {
        rtkl_push_description(L, &(rtk_struct){.fields = &option->field, .field_count = 1});
        lua_rawgeti(L, -1, 1);
        lua_remove(L, -2);
        rtkl_set_text_if_any(L, "name", *key);
        rtkl_set_text_if_any(L, "form", form_names[option->form]);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
}

static void set_options(lua_State *L, const char *key, rtk_track_options table,
                        const rtk_track_option *inherited) {
    if (!table.count)
        return;
    lua_newtable(L);
    for (size_t i = 0; i < table.count; i++)
        append_description(L, &table.items[i]);
    if (inherited)
        append_description(L, inherited);
    lua_setfield(L, -2, key);
}

static int describe_tracks(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; rtk_track_type_describe((rtk_track_type)i); i++) {
        const rtk_track_type_info *type = rtk_track_type_describe((rtk_track_type)i);
        lua_newtable(L);
        rtkl_set_text_if_any(L, "name", type->name);
        rtkl_set_text_if_any(L, "help", type->help);
        set_options(L, "track", type->track, handler_of(type));
        set_options(L, "section", type->section, NULL);
        set_options(L, "event", type->event, NULL);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

/* ---- Opening ---- */

void rtkl_push_shallow_copy(lua_State *L, int table) {
    table = lua_absindex(L, table);
    rtkl_open_constant(L, table);
    lua_createtable(L, (int)lua_rawlen(L, table), 4);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

static int new_track(lua_State *L) {
    const char *type = lua_tostring(L, lua_upvalueindex(1));
    if (!lua_istable(L, 1))
        rtkl_error(L, "track.%s: expected a table, got %s", type, rtkl_type_name(L, 1));
    rtkl_push_shallow_copy(L, 1);
    rtkl_set_text_if_any(L, "type", type);
    return 1;
}

static const rtkl_member internal_functions[] = {
    RTKL_FUNCTION("describe_tracks", describe_tracks, "fun(): table[]",
                  "Every type of track, with the options of it and of its sections or events."),
    {0},
};

void rtkl_open_tracks(lua_State *L) {
    rtkl_push_group(L, "track");
    for (int i = 0; rtk_track_type_describe((rtk_track_type)i); i++) {
        const char *name = rtk_track_type_describe((rtk_track_type)i)->name;
        lua_pushstring(L, name);
        lua_pushcclosure(L, new_track, 1);
        lua_setfield(L, -2, name);
    }
    lua_pop(L, 1);
    rtkl_declare_options(L, &rtkl_key_options);
    rtkl_add_functions(L, "internal", internal_functions);
}
