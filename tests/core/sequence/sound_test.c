#include "support/test.h"

#include <retake/sequence.h>
#include <retake/sound.h>

/* A question that waits for an answer, over a looping wind and a bell that rings once. */
static rtk_status start_scene(rtk_world *world, rtk_sequencer *player) {
    rtk_section_def line = rtk_section_default(), wind = line;
    line.text = "Wer da?";
    line.speaker = "Wächter";
    line.stop = 1;
    line.until_released = true;
    wind.file = "wind.ogg";
    wind.loop_sound = true;
    wind.volume.constant = rtk_number_value(0.25);
    const rtk_track_def tracks[] = {{RTK_TRACK_SUBTITLE, .sections = &line, .section_count = 1},
                                    {RTK_TRACK_AUDIO, .sections = &wind, .section_count = 1}};
    rtk_sequence_def def = rtk_sequence_default();
    def.duration = 2;
    def.tracks = tracks;
    def.track_count = 2;
    rtk_sequence *sequence;
    RTK_TRY(rtk_sequence_create(NULL, &def, &sequence, NULL));
    rtk_sequencer_def options = rtk_sequencer_default();
    options.sequence = sequence;
    rtk_status status = rtk_sequencer_create(world, &options, player);
    rtk_release(sequence);
    RTK_TRY(status);
    RTK_TRY(rtk_sequencer_play(world, *player));
    rtk_sound_def bell = rtk_sound_default();
    bell.file = "bell.wav";
    return rtk_sound_create(world, &bell, NULL);
}

START_TEST(a_host_reads_subtitles_and_sounds_and_releases_a_wait) {
    rtk_world *world;
    rtk_world_def def = rtk_world_default();
    rtk_sequencer player;
    assert_ok(rtk_world_create(&def, &world, NULL));
    assert_ok(start_scene(world, &player));
    assert_ok(rtk_world_step(world, 180));

    rtk_subtitle subtitle;
    size_t count;
    assert_ok(rtk_world_subtitles(world, &subtitle, 1, &count));
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(subtitle.speaker, "Wächter");
    ck_assert_double_eq(subtitle.rate, 0);

    rtk_playing_sound sounds[2] = {0};
    assert_ok(rtk_world_sounds(world, sounds, 1, &count));
    ck_assert_uint_eq(count, 2);
    ck_assert_ptr_null(sounds[1].file);
    assert_ok(rtk_world_sounds(world, sounds, 2, &count));
    ck_assert_str_eq(sounds[0].file, "wind.ogg");
    ck_assert_double_eq_tol(sounds[0].time, 3, 1e-9);
    ck_assert_float_eq(sounds[0].volume, 0.25F);
    ck_assert_str_eq(sounds[1].file, "bell.wav");
    ck_assert_double_eq(sounds[1].time, 3);

    bool released;
    assert_ok(rtk_sequencer_release(world, player, &released));
    ck_assert(released);
    assert_ok(rtk_world_step(world, 1));
    assert_ok(rtk_world_subtitles(world, NULL, 0, &count));
    ck_assert_uint_eq(count, 0);
    rtk_world_destroy(world);
}

TEST_MAIN(a_host_reads_subtitles_and_sounds_and_releases_a_wait)
