/* Property track: any property of any object, or a parameter of an animator. */
#include "sequence/cast.h"
#include "sequence/compiler.h"
#include "sequence/values.h"

static rtk_value sample_object(const rtk_sampling *sampling) {
    return rtk_object_value(rtk_living_object(sampling->pass, sampling->placement->operand));
}

/* A sequence belongs to no world, so it names an object by a target. */
static rtk_status drive_with_object(rtk_compiler *compiler, const rtk_section_def *def,
                                    rtk_track_channel channel) {
    if (!rtk_keyed_is_empty(&def->value))
        return rtk_fail(compiler->error, RTK_INVALID, "give an object or a value, not both");
    uint32_t object;
    rtk_section *section;
    RTK_TRY(rtk_compiler_target(compiler, def->object, NULL, &object));
    RTK_TRY(rtk_compiler_section(compiler, def, NULL, &section));
    section->sample = sample_object;
    return rtk_compiler_place(compiler, section, channel, object);
}

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    uint32_t target;
    const char *path = compiler->info->property;
    if (compiler->track->parameter)
        RTK_TRY(rtk_compiler_parameter_path(compiler, &path));
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, NULL, &target));
    if (def->object)
        return drive_with_object(compiler, def, rtk_value_channel(target, path));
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
    {RTK_OPTION_TARGET,
     RTK_TEXT(rtk_section_def, object, "The target that a property such as `follow` is set to.")},
};

const rtk_track_kind rtk_property_track = {
    {"property", "Animates a `property` of its `target`, or its animator's `parameter`.",
     RTK_OPTIONS(track_options), RTK_OPTIONS(section_options)},
    .add_section = add_section,
    .check = check,
};
