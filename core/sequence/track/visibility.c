/* Visibility track: shows or hides an entity. */
#include "sequence/compiler.h"

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    if (def->value.constant.type != RTK_TYPE_NIL && def->value.constant.type != RTK_TYPE_BOOL)
        return rtk_fail(compiler->error, RTK_INVALID, "value: expected a boolean");
    uint32_t target;
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, "entity", &target));
    return rtk_compiler_drive(compiler, def, &def->value, target, "visible");
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    RTK_TRACK_TARGET,
    RTK_TRACK_OPTIONAL,
    RTK_TRACK_FINISH,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    {RTK_OPTION_KEYED, RTK_BOOL(rtk_section_def, value, "Whether the entity is visible.")},
};

const rtk_track_kind rtk_visibility_track = {
    {"visibility", "Shows and hides an entity.", RTK_OPTIONS(track_options),
     RTK_OPTIONS(section_options)},
    .add_section = add_section,
};
