/* Property track: any property of any object, or a parameter of an animator. */
#include "sequence/builder.h"

static rtk_status add_section(rtk_builder *builder, const rtk_section_def *def) {
    uint32_t target;
    const char *path = builder->info->property;
    if (builder->track->parameter) {
        rtk_error whole = {0};
        rtk_error_append(&whole, "animator.parameters.%s", path);
        path = whole.message;
        RTK_TRY(rtk_builder_text(builder, &path));
    }
    RTK_TRY(rtk_builder_target(builder, builder->track->target, NULL, &target));
    return rtk_builder_drive(builder, def, &def->value, target, path);
}

const rtk_track_kind rtk_property_track = {"property", .needs_target = true,
                                           .add_section = add_section};
