/* Subtitle track. It changes nothing in the world: what shows is read from the sequencer's time. */
#include "base/utf8.h"
#include "sequence/compiler.h"
#include "sequence/player.h"
#include "sequence/waits.h"

typedef struct subtitle_section {
    const char *text, *speaker;
} subtitle_section;

static const rtk_player subtitle_player = {RTK_PLAY_CUSTOM};

/* ---- What is showing ---- */

static rtk_subtitle describe(const rtk_pass *pass, uint32_t index) {
    const rtk_sequencer_state *sequencer = pass->sequencer;
    const rtk_placement *placement = &pass->sequence->placements.items[index];
    const subtitle_section *self = placement->section->detail;
    rtk_flicks duration = pass->sequence->duration;
    return (rtk_subtitle){
        .sequencer = {sequencer->object.id},
        .section = index,
        .text = self->text,
        .speaker = self->speaker,
        .time = rtk_flicks_to_seconds(sequencer->now),
        .start = rtk_flicks_to_seconds(placement->start),
        .stop = rtk_flicks_to_seconds(placement->stop < duration ? placement->stop : duration),
        .rate = rtk_is_waiting(sequencer) ? 0 : rtk_sequencer_speed(pass),
        .weight = rtk_placement_weight(pass->sequence, placement, sequencer->now),
    };
}

rtk_status rtk_world_subtitles(rtk_world *world, rtk_subtitle *out, size_t capacity,
                               size_t *count) {
    *count = 0;
    RTK_EACH (rtk_sequencer_state, sequencer, world, &rtk_sequencer_kind) {
        if (sequencer->status == RTK_SEQUENCER_STOPPED)
            continue;
        rtk_pass pass = rtk_pass_of(world, sequencer);
        rtk_placements active;
        RTK_TRY(rtk_active_placements(&pass, &active));
        for (size_t i = 0; i < active.count; i++) {
            if (rtk_channel_at(&pass, active.items[i])->player != &subtitle_player)
                continue;
            if (*count < capacity)
                out[*count] = describe(&pass, active.items[i]);
            ++*count;
        }
    }
    return RTK_OK;
}

/* ---- Compiling ---- */

static rtk_status check_utf8(rtk_error *error, const char *option, const char *text) {
    for (const char *at = text; at && *at;) {
        const char *start = at;
        uint32_t codepoint;
        if (!rtk_utf8_next(&at, &codepoint))
            return rtk_fail(error, RTK_INVALID, "%s: is not UTF-8, from byte %d (0x%02X) on",
                            option, (int)(start - text) + 1, (unsigned char)*start);
    }
    return RTK_OK;
}

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    RTK_TRY(check_utf8(compiler->error, "text", def->text));
    RTK_TRY(check_utf8(compiler->error, "speaker", def->speaker));
    subtitle_section self = {def->text, def->speaker};
    RTK_TRY(rtk_compiler_text(compiler, &self.text));
    RTK_TRY(rtk_compiler_text(compiler, &self.speaker));
    rtk_track_channel channel = {&subtitle_player};
    RTK_TRY(rtk_compiler_merge_target(compiler, (rtk_sequence_target){0}, &channel.target));
    rtk_section *section;
    RTK_TRY(rtk_compiler_section(compiler, def, NULL, &section));
    section->detail = rtk_arena_copy(&compiler->sequence->asset.arena, &self, 1, sizeof self);
    if (!section->detail)
        return rtk_out_of_memory(compiler->error);
    return rtk_compiler_place(compiler, section, channel, RTK_NO_TARGET);
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    {RTK_OPTION_PLAIN,
     RTK_TEXT(rtk_section_def, text, "What is said, in UTF-8.", .flags = RTK_REQUIRED)},
    {RTK_OPTION_PLAIN, RTK_TEXT(rtk_section_def, speaker, "Who says it.")},
    RTK_SECTION_UNTIL_RELEASED,
};

const rtk_track_kind rtk_subtitle_track = {
    {"subtitle", "Says which lines of text should be showing.", RTK_OPTIONS(track_options),
     RTK_OPTIONS(section_options)},
    .add_section = add_section,
};
