/* Animation track: clips laid over an entity's animator. */
#include "sequence/compiler.h"

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    (void)def;
    return rtk_fail(compiler->error, RTK_INVALID, "animation tracks are not available yet");
}

const rtk_track_kind rtk_animation_track = {"animation", .add_section = add_section};
