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

static rtk_status check(const rtk_track_def *def, rtk_error *error) {
    if (!def->property == !def->parameter)
        return rtk_fail(error, RTK_INVALID, "property: give one property, or one parameter");
    return RTK_OK;
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    RTK_TRACK_TARGET,
    RTK_TRACK_OPTIONAL,
    RTK_TRACK_FINISH,
    {RTK_OPTION_PLAIN, RTK_TEXT(rtk_track_def, property, "The path of what it animates.")},
    {RTK_OPTION_PLAIN,
     RTK_TEXT(rtk_track_def, parameter, "The animator's parameter that it animates.")},
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    RTK_SECTION_MIXING,
    {RTK_OPTION_KEYED_ANY, RTK_UNTYPED(rtk_section_def, value, "What the property is set to.")},
};

const rtk_track_kind rtk_property_track = {
    {"property", "Animates a `property` of its `target`, or its animator's `parameter`.",
     RTK_OPTIONS(track_options), RTK_OPTIONS(section_options)},
    .add_section = add_section,
    .check = check,
};
