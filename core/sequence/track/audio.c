/* Audio track. It changes nothing in the world: what sounds is read from the sequencer's time. */
#include "base/scalar.h"
#include "sequence/cast.h"
#include "sequence/compiler.h"
#include "sequence/player.h"
#include "sequence/sound.h"
#include "sequence/waits.h"

typedef struct audio_section {
    const char *file;
    double offset, rate;
    bool loop;
} audio_section;

/* Asking for the target reports its loss, as for any other track. */
static void play(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active) {
    (void)active;
    rtk_needed_object(pass, channel->target);
}

static const rtk_player audio_player = {RTK_PLAY_CUSTOM, .play = play};

/* ---- What is sounding ---- */

static double file_time(const rtk_section *section, double own_time) {
    const audio_section *self = section->detail;
    return self->offset + (own_time - section->start) * self->rate;
}

static rtk_playing_sound describe(const rtk_pass *pass, uint32_t index) {
    const rtk_sequencer_state *sequencer = pass->sequencer;
    const rtk_placement *placement = &pass->sequence->placements.items[index];
    const rtk_scope *scope = &pass->sequence->scopes.items[placement->scope];
    const rtk_section *section = placement->section;
    const audio_section *self = section->detail;
    /* The playhead runs evenly even when the picture is locked to frames. */
    double time = rtk_scope_time(scope, sequencer->playhead);
    double waited = self->loop ? rtk_own_time_waited(pass, placement) : 0;
    bool is_frozen = scope->depth && rtk_flicks_to_seconds(sequencer->playhead) >= scope->frozen;
    bool is_still = rtk_is_waiting(sequencer) ? !self->loop : is_frozen;
    rtk_value volume = rtk_keyed_at(&section->keyed, time);
    return (rtk_playing_sound){
        .source = sequencer->object.id,
        .section = index,
        .file = self->file,
        .time = file_time(section, time + waited),
        .from = file_time(section, rtk_scope_time(scope, placement->start)),
        .to = file_time(section, rtk_scope_time(scope, placement->stop) + waited),
        .rate = is_still ? 0 : rtk_sequencer_speed(pass) * scope->scale * self->rate,
        .volume = rtk_placement_weight(pass->sequence, placement, sequencer->playhead) *
                  (volume.type == RTK_TYPE_NUMBER ? (float)rtk_max(volume.number, 0) : 1),
        .loop = self->loop,
    };
}

static rtk_status list_sections(const rtk_pass *pass, rtk_sound_list *list) {
    rtk_placements active;
    RTK_TRY(rtk_active_placements(pass, &active));
    for (size_t i = 0; i < active.count; i++) {
        const rtk_track_channel *channel = rtk_channel_at(pass, active.items[i]);
        if (channel->player != &audio_player)
            continue;
        rtk_playing_sound sound = describe(pass, active.items[i]);
        sound.target.id = rtk_living_object(pass, channel->target);
        if (sound.target.id || !pass->sequence->targets.items[channel->target].name)
            rtk_sound_list_add(list, sound);
    }
    return RTK_OK;
}

rtk_status rtk_list_audio_sections(rtk_world *world, rtk_sound_list *list) {
    RTK_EACH (rtk_sequencer_state, sequencer, world, &rtk_sequencer_kind) {
        if (sequencer->status == RTK_SEQUENCER_STOPPED)
            continue;
        rtk_pass pass = rtk_pass_of(world, sequencer);
        RTK_TRY(list_sections(&pass, list));
    }
    return RTK_OK;
}

/* ---- Compiling ---- */

static rtk_status read_volume(const rtk_section_def *def, rtk_keyed *out, rtk_error *error) {
    *out = def->volume;
    if (out->constant.type == RTK_TYPE_INTEGER)
        out->constant = rtk_number_value((double)out->constant.integer);
    bool is_number = out->keys.count ? out->keys.width == 1 && !out->steps
                                     : out->constant.type == RTK_TYPE_NUMBER;
    if (!is_number && !rtk_keyed_is_empty(out))
        return rtk_fail(error, RTK_INVALID, "volume: expected a number, or keys of numbers");
    return RTK_OK;
}

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    if (!(def->rate > 0))
        return rtk_fail(compiler->error, RTK_INVALID, "rate: must be greater than 0, not %g",
                        def->rate);
    rtk_keyed volume;
    RTK_TRY(read_volume(def, &volume, compiler->error));
    audio_section self = {def->file, def->offset, def->rate,
                          def->loop_sound || def->until_released};
    RTK_TRY(rtk_compiler_text(compiler, &self.file));
    const double numbers[] = {self.offset, self.rate, self.loop};
    for (size_t i = 0; i < RTK_COUNT(numbers); i++)
        rtk_compiler_digest(compiler, numbers[i]);
    rtk_track_channel channel = {&audio_player};
    RTK_TRY(compiler->track->target
                ? rtk_compiler_target(compiler, compiler->track->target, "entity", &channel.target)
                : rtk_compiler_merge_target(compiler, (rtk_sequence_target){0}, &channel.target));
    rtk_section *section;
    RTK_TRY_AT(rtk_compiler_section(compiler, def, &volume, &section), compiler->error, "volume: ");
    section->detail = rtk_arena_copy(&compiler->sequence->asset.arena, &self, 1, sizeof self);
    if (!section->detail)
        return rtk_out_of_memory(compiler->error);
    return rtk_compiler_place(compiler, section, channel, RTK_NO_TARGET);
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    {RTK_OPTION_TARGET,
     RTK_TEXT(rtk_track_def, target, "The name or path of the entity that it comes from.")},
    RTK_TRACK_OPTIONAL,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    {RTK_OPTION_PLAIN,
     RTK_TEXT(rtk_section_def, file, "What the host plays, such as a WAV or Ogg file.",
              .flags = RTK_REQUIRED)},
    RTK_SECTION_PLAYBACK,
    {RTK_OPTION_KEYED,
     RTK_DOUBLE(rtk_section_def, volume, "What its samples are multiplied by; 1 unless given.",
                RTK_AT_LEAST(0))},
    RTK_SECTION_INTERPOLATION,
    {RTK_OPTION_PLAIN,
     {"loop", "Whether the file repeats.", RTK_FIELD_BOOL, offsetof(rtk_section_def, loop_sound)}},
    RTK_SECTION_UNTIL_RELEASED,
};

const rtk_track_kind rtk_audio_track = {
    {"audio", "Says which files should be sounding.", RTK_OPTIONS(track_options),
     RTK_OPTIONS(section_options)},
    .add_section = add_section,
};
