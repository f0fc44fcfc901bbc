/* Attach track: gives an entity another parent, and perhaps a place on it. */
#include "sequence/cast.h"
#include "sequence/compiler.h"
#include "sequence/values.h"

static rtk_value sample_parent(const rtk_sampling *sampling) {
    return rtk_object_value(rtk_living_object(sampling->pass, sampling->placement->operand));
}

/* A place on a parent that is not there means nothing. */
static rtk_value sample_place(const rtk_sampling *sampling) {
    if (sample_parent(sampling).type == RTK_TYPE_NIL)
        return rtk_nil_value();
    return rtk_keyed_at(&sampling->section->keyed, sampling->time);
}

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    if (!def->parent)
        return rtk_fail(compiler->error, RTK_INVALID, "parent: must be given");
    uint32_t target, parent;
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, "entity", &target));
    RTK_TRY(rtk_compiler_target(compiler, def->parent, "entity", &parent));
    rtk_section *section;
    RTK_TRY(rtk_compiler_section(compiler, def, NULL, &section));
    section->sample = sample_parent;
    RTK_TRY(rtk_compiler_place(compiler, section, rtk_value_channel(target, "parent"), parent));

    const rtk_keyed *keyed[] = {&def->position, &def->rotation};
    const char *const properties[] = {"position", "rotation"};
    for (size_t i = 0; i < RTK_COUNT(keyed); i++) {
        if (rtk_keyed_is_empty(keyed[i]))
            continue;
        RTK_TRY_AT(rtk_compiler_section(compiler, def, keyed[i], &section), compiler->error,
                   "%s: ", properties[i]);
        section->sample = sample_place;
        RTK_TRY(rtk_compiler_place(compiler, section, rtk_value_channel(target, properties[i]),
                                   parent));
    }
    return RTK_OK;
}

const rtk_track_kind rtk_attach_track = {"attach", .needs_target = true,
                                         .add_section = add_section};
