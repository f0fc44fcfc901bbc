/* Property track: any property of any object, or a parameter of an animator. */
#include "sequence/compiler.h"

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    uint32_t target;
    const char *path = compiler->info->property;
    if (compiler->track->parameter)
        RTK_TRY(rtk_compiler_parameter_path(compiler, &path));
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, NULL, &target));
    return rtk_compiler_drive(compiler, def, &def->value, target, path);
}

const rtk_track_kind rtk_property_track = {"property", .needs_target = true,
                                           .add_section = add_section};
