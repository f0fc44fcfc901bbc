/* Reading a track, a section or an event by the option table of its type of track. */
#include "base/field.h"
#include "lua_bindings/sequence/bindings.h"
#include "lua_bindings/userdata.h"

#include <string.h>

const char *rtkl_read_target(rtkl_reader *reader) {
    if (rtkl_to_handle(reader->L, -1))
        rtkl_reader_error(reader, "a sequence belongs to no world: give a name here, and the "
                                  "object in the sequencer's `bindings`");
    return rtkl_read_text(reader, -1);
}

/* ---- Keys ---- */

static bool is_value(const rtk_track_option *option) {
    return (option->form == RTK_OPTION_KEYED || option->form == RTK_OPTION_KEYED_ANY) &&
           strcmp(option->field.name, "value") == 0;
}

rtkl_spelling rtkl_spelling_of(const rtk_track_option *option) {
    switch (option->form) {
    case RTK_OPTION_RANGE_START:
        return (rtkl_spelling){{"range"}};
    case RTK_OPTION_RANGE_STOP:
        return (rtkl_spelling){{NULL}};
    case RTK_OPTION_HANDLER:
        return (rtkl_spelling){{"update", "on_enter", "on_exit"}};
    default:
        return (rtkl_spelling){{option->field.name, is_value(option) ? "keys" : NULL}};
    }
}

/* ---- Options with a form of their own ---- */

static void *member_of(const rtkl_option_reader *self, const rtk_track_option *option) {
    return (char *)self->def + option->field.offset;
}

/* An offset into a sub-sequence is a time of that one, with its rate and markers. */
static double read_time(const rtkl_option_reader *self, const rtk_track_option *option) {
    const rtk_section_def *section = self->def;
    if (strcmp(option->field.name, "offset") != 0 || !section->sequence)
        return rtkl_read_time(self->reader, self->sequence);
    rtk_sequence_def inner = rtkl_times_of(section->sequence);
    return rtkl_read_time(self->reader, &inner);
}

static double read_range_end(const rtkl_option_reader *self, lua_Integer end) {
    if (rtkl_read_length(self->reader, -1) != 2)
        rtkl_reader_error(self->reader, "expected {from, to}");
    rtkl_enter_item(self->reader, -1, end);
    double time = rtkl_read_time(self->reader, self->sequence);
    rtkl_leave(self->reader);
    return time;
}

static void read_keyed(const rtkl_option_reader *self, const rtk_track_option *option,
                       bool must_be_keys) {
    rtk_keyed *keyed = member_of(self, option);
    keyed->keys = self->style;
    rtkl_read_keyed(self->reader, self->sequence,
                    option->form == RTK_OPTION_KEYED ? &option->field : NULL, must_be_keys, keyed);
}

static void read_aliases(rtkl_reader *reader, const rtk_alias **out, size_t *count) {
    const char **names = rtkl_read_sorted_keys(reader, -1, count);
    rtk_alias *aliases = rtkl_scratch(reader, *count, sizeof *aliases);
    for (size_t i = 0; i < *count; i++) {
        rtkl_enter(reader, -1, names[i]);
        aliases[i] = (rtk_alias){names[i], rtkl_read_target(reader)};
        rtkl_leave(reader);
    }
    *out = aliases;
}

/* ---- Any option ---- */

void rtkl_read_option_value(rtkl_option_reader *self, const rtk_track_option *option) {
    rtkl_reader *reader = self->reader;
    const rtk_field *field = &option->field;
    void *member = member_of(self, option);
    switch (option->form) {
    case RTK_OPTION_PLAIN:
        rtk_field_write(field, self->def, rtkl_read_value(reader, -1, field));
        break;
    case RTK_OPTION_TIME:
        *(double *)member = read_time(self, option);
        break;
    case RTK_OPTION_RANGE_START:
    case RTK_OPTION_RANGE_STOP:
        *(double *)member = read_range_end(self, option->form == RTK_OPTION_RANGE_START ? 1 : 2);
        break;
    case RTK_OPTION_TARGET:
        *(const char **)member = rtkl_read_target(reader);
        break;
    case RTK_OPTION_KEYED:
    case RTK_OPTION_KEYED_ANY:
        read_keyed(self, option, false);
        break;
    case RTK_OPTION_KEY_STYLE:
        rtk_field_write(field, &self->style, rtkl_read_value(reader, -1, field));
        break;
    case RTK_OPTION_PAYLOAD:
        *(rtk_value *)member = rtkl_read_payload(reader, -1);
        break;
    case RTK_OPTION_ALIASES:
        read_aliases(reader, member, (size_t *)((const rtk_alias **)member + 1));
        break;
    case RTK_OPTION_HANDLER: /* The track's reader deals with it, since it may be inherited. */
        break;
    }
}

static void read_option(rtkl_option_reader *self, const rtk_track_option *option) {
    rtkl_reader *reader = self->reader;
    bool is_range = option->form == RTK_OPTION_RANGE_START || option->form == RTK_OPTION_RANGE_STOP;
    bool is_given = rtkl_enter(reader, -1, is_range ? "range" : option->field.name);
    if (is_given) {
        rtkl_read_option_value(self, option);
        rtkl_leave(reader);
    }
    if (is_value(option) && rtkl_enter(reader, -1, "keys")) {
        read_keyed(self, option, true);
        rtkl_leave(reader);
        if (is_given)
            rtkl_reader_error(reader, "give a value or keys, not both");
    }
}

void rtkl_read_track_options(rtkl_option_reader *self, rtk_track_options table) {
    /* The style comes first, since every keyed option starts from it. */
    for (size_t i = 0; i < table.count; i++) {
        if (table.items[i].form == RTK_OPTION_KEY_STYLE)
            read_option(self, &table.items[i]);
    }
    for (size_t i = 0; i < table.count; i++) {
        if (table.items[i].form != RTK_OPTION_KEY_STYLE)
            read_option(self, &table.items[i]);
    }
}
