/* Defaults and checks from the tracks' option tables. Every type of track shares one definition
 * struct, so a member that one table lacks is described by the table of another type. */
#include "sequence/track_options.h"

#include "base/field.h"
#include "sequence/compiler.h"

#include <string.h>

const char *const rtk_section_mode_names[] = {"absolute", "additive", "relative", NULL};

/* ---- One option ---- */

/* Whether the member has the type that its field says. */
static bool is_field(const rtk_track_option *option) {
    rtk_option_form form = option->form;
    return form == RTK_OPTION_PLAIN || form == RTK_OPTION_TIME || form == RTK_OPTION_TARGET ||
           form == RTK_OPTION_RANGE_START || form == RTK_OPTION_RANGE_STOP;
}

/* How many bytes of the definition it takes up. */
static size_t size_of(const rtk_track_option *option) {
    switch (option->form) {
    case RTK_OPTION_KEYED:
    case RTK_OPTION_KEYED_ANY:
        return sizeof(rtk_keyed);
    case RTK_OPTION_KEY_STYLE:
        return 0;
    case RTK_OPTION_PAYLOAD:
        return sizeof(rtk_value);
    case RTK_OPTION_ALIASES:
    case RTK_OPTION_HANDLER:
        return 2 * sizeof(void *);
    default:
        return rtk_field_is_held(&option->field) ? sizeof(void *) : rtk_field_size(&option->field);
    }
}

/* Zero does not count, since a program may fill in a struct without asking for the defaults. */
static bool is_set(const rtk_track_option *option, const void *def, const void *defaults) {
    static const char zeros[sizeof(rtk_keyed)];
    const void *member = (const char *)def + option->field.offset;
    if (option->form == RTK_OPTION_KEYED || option->form == RTK_OPTION_KEYED_ANY)
        return !rtk_keyed_is_empty(member);
    if (option->form == RTK_OPTION_PAYLOAD)
        return ((const rtk_value *)member)->type != RTK_TYPE_NIL;
    return memcmp(member, (const char *)defaults + option->field.offset, size_of(option)) != 0 &&
           memcmp(member, zeros, size_of(option)) != 0;
}

static rtk_status check_option(const rtk_track_option *option, const void *def, bool is_needed,
                               rtk_error *error) {
    if (!is_field(option))
        return RTK_OK;
    rtk_value value = rtk_field_read(&option->field, def);
    if (is_needed || value.type != RTK_TYPE_NIL)
        RTK_TRY_AT(rtk_field_accept(&option->field, &value, error), error,
                   "%s: ", option->field.name);
    return RTK_OK;
}

/* ---- Tables ---- */

typedef enum level { TRACK, SECTION } level;

/* It is empty past the last type. */
static rtk_track_options table_of(int type, level at) {
    const rtk_track_type_info *info = rtk_track_type_describe((rtk_track_type)type);
    return !info ? (rtk_track_options){0} : at == TRACK ? info->track : info->section;
}

rtk_section_def rtk_section_default(void) {
    rtk_section_def def;
    memset(&def, 0, sizeof def);
    for (int type = 0; rtk_track_kind_of((rtk_track_type)type); type++) {
        rtk_track_options table = table_of(type, SECTION);
        for (size_t i = 0; i < table.count; i++) {
            const rtk_field *field = &table.items[i].field;
            const double *initial = field->initial;
            bool is_zero = !field->initial_text && initial[0] == 0 && initial[1] == 0 &&
                           initial[2] == 0 && initial[3] == 0;
            if (!is_zero && is_field(&table.items[i]))
                rtk_field_write(field, &def, rtk_field_default(field));
        }
    }
    return def;
}

/* A copy of a definition, in which each member that has been checked goes back to its default. */
typedef struct unchecked {
    level at;
    void *def;
    const void *defaults;
    size_t size;
} unchecked;

static rtk_status tick_off(rtk_compiler *compiler, const unchecked *rest,
                           const rtk_track_option *option) {
    /* A muted track may be unfinished, so its sections need nothing. */
    bool is_needed = rest->at == TRACK || !compiler->track->mute;
    RTK_TRY(check_option(option, rest->def, is_needed, compiler->error));
    memcpy((char *)rest->def + option->field.offset,
           (const char *)rest->defaults + option->field.offset, size_of(option));
    return RTK_OK;
}

static rtk_status warn_of(rtk_compiler *compiler, level at, const rtk_track_option *option) {
    rtk_error warning = {0};
    rtk_error_append(&warning, "%s: '%s' is not an option of %s", compiler->info->label,
                     option->field.name, at == TRACK ? "this type of track" : "its sections");
    return rtk_compiler_warn(compiler, warning.message);
}

static rtk_status check_options(rtk_compiler *compiler, const unchecked *rest) {
    rtk_track_options own = table_of((int)compiler->track->type, rest->at);
    for (size_t i = 0; i < own.count; i++)
        RTK_TRY(tick_off(compiler, rest, &own.items[i]));
    /* Usually nothing is left. Padding that differs only costs the search below. */
    if (memcmp(rest->def, rest->defaults, rest->size) == 0)
        return RTK_OK;
    for (int type = 0; rtk_track_kind_of((rtk_track_type)type); type++) {
        rtk_track_options other = table_of(type, rest->at);
        for (size_t i = 0; i < other.count; i++) {
            if (!is_set(&other.items[i], rest->def, rest->defaults))
                continue;
            RTK_TRY(tick_off(compiler, rest, &other.items[i]));
            RTK_TRY(warn_of(compiler, rest->at, &other.items[i]));
        }
    }
    return RTK_OK;
}

rtk_status rtk_check_track_options(rtk_compiler *compiler) {
    static const rtk_track_def defaults;
    rtk_track_def rest = *compiler->track;
    rest.type = defaults.type;
    rest.sections = NULL;
    rest.events = NULL;
    rest.section_count = rest.event_count = 0;
    return check_options(compiler, &(unchecked){TRACK, &rest, &defaults, sizeof rest});
}

rtk_status rtk_check_section_options(rtk_compiler *compiler, const rtk_section_def *def) {
    rtk_section_def rest = *def;
    return check_options(compiler, &(unchecked){SECTION, &rest, &compiler->defaults, sizeof rest});
}

rtk_status rtk_check_section_times(const rtk_section_def *def, rtk_error *error) {
    static const rtk_track_option times[] = {RTK_SECTION_TIMES};
    for (size_t i = 0; i < RTK_COUNT(times); i++)
        RTK_TRY(check_option(&times[i], def, true, error));
    return RTK_OK;
}
