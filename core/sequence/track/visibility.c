/* Visibility track: shows or hides an entity. */
#include "sequence/builder.h"

static rtk_status add_section(rtk_builder *builder, const rtk_section_def *def) {
    if (def->value.constant.type != RTK_TYPE_NIL && def->value.constant.type != RTK_TYPE_BOOL)
        return rtk_fail(builder->error, RTK_INVALID, "value: expected a boolean");
    uint32_t target;
    RTK_TRY(rtk_builder_target(builder, builder->track->target, "entity", &target));
    return rtk_builder_drive(builder, def, &def->value, target, "visible");
}

const rtk_track_kind rtk_visibility_track = {"visibility", .needs_target = true,
                                             .add_section = add_section};
