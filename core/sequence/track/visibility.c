/* Visibility track: shows or hides an entity. */
#include "sequence/compiler.h"

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    if (def->value.constant.type != RTK_TYPE_NIL && def->value.constant.type != RTK_TYPE_BOOL)
        return rtk_fail(compiler->error, RTK_INVALID, "value: expected a boolean");
    uint32_t target;
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, "entity", &target));
    return rtk_compiler_drive(compiler, def, &def->value, target, "visible");
}

const rtk_track_kind rtk_visibility_track = {"visibility", .needs_target = true,
                                             .add_section = add_section};
