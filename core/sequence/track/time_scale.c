/* Time scale track: slow motion for the whole world, from the next tick on. */
#include "sequence/compiler.h"

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    rtk_value value = def->value.constant;
    if (def->mode == RTK_SECTION_ABSOLUTE &&
        ((value.type == RTK_TYPE_NUMBER && value.number < 0) ||
         (value.type == RTK_TYPE_INTEGER && value.integer < 0)))
        return rtk_fail(compiler->error, RTK_INVALID, "value: a time scale must be at least 0");
    uint32_t world;
    RTK_TRY(rtk_compiler_merge_target(compiler, (rtk_sequence_target){.kind = "world"}, &world));
    return rtk_compiler_drive(compiler, def, &def->value, world, "time_scale");
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    RTK_TRACK_FINISH,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    RTK_SECTION_MIXING,
    {RTK_OPTION_KEYED, RTK_DOUBLE(rtk_section_def, value, "The world's `time_scale`.")},
};

const rtk_track_kind rtk_time_scale_track = {
    {"time_scale", "Slows or speeds the world.", RTK_OPTIONS(track_options),
     RTK_OPTIONS(section_options)},
    .add_section = add_section,
};
