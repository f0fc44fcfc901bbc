#include "base/field.h"
#include "support/test.h"

#include <retake/sequence.h>
#include <stdio.h>

typedef struct scene {
    rtk_world *world;
    int warnings;
    char last[256];
} scene;

static rtk_status note_warning(void *context, rtk_world *world, const rtk_event *event) {
    (void)world;
    scene *self = context;
    self->warnings++;
    snprintf(self->last, sizeof self->last, "%s", event->arguments[0].text);
    return RTK_OK;
}

static rtk_status build(rtk_track_def track, const rtk_section_def *sections, size_t count,
                        rtk_sequence **out, rtk_error *error) {
    track.sections = sections;
    track.section_count = count;
    rtk_sequence_def def = rtk_sequence_default();
    def.duration = 1;
    def.tracks = &track;
    def.track_count = 1;
    return rtk_sequence_create(NULL, &def, out, error);
}

/* Plays the sequence in a world with a lamp, and takes over the caller's reference. */
static rtk_sequencer play(scene *self, rtk_sequence *sequence) {
    *self = (scene){0};
    rtk_world_def world = rtk_world_default();
    rtk_entity_def lamp = rtk_entity_default();
    lamp.name = "lamp";
    rtk_sequencer_def def = rtk_sequencer_default();
    def.sequence = sequence;
    rtk_sequencer player;
    assert_ok(rtk_world_create(&world, &self->world, NULL));
    assert_ok(rtk_entity_create(self->world, &lamp, &(rtk_entity){0}));
    assert_ok(rtk_on(self->world, rtk_world_id(self->world), "warning", note_warning, self, NULL));
    assert_ok(rtk_sequencer_create(self->world, &def, &player));
    assert_ok(rtk_sequencer_play(self->world, player));
    rtk_release(sequence);
    return player;
}

static rtk_section_def half_speed(void) {
    rtk_section_def section = rtk_section_default();
    section.value.constant = rtk_number_value(0.5);
    return section;
}

START_TEST(an_option_that_a_section_lacks_is_warned_of_once_and_the_track_plays) {
    rtk_section_def sections[] = {half_speed(), half_speed()};
    sections[0].vcam = sections[1].vcam = "crane";
    rtk_sequence *sequence;
    assert_ok(build((rtk_track_def){RTK_TRACK_TIME_SCALE, "slow"}, sections, 2, &sequence, NULL));
    scene self;
    play(&self, sequence);
    assert_ok(rtk_world_step(self.world, 3));
    ck_assert_int_eq(self.warnings, 1);
    assert_contains(self.last, "time_scale track 'slow': 'vcam' is not an option of its sections");
    rtk_value scale;
    assert_ok(rtk_get(self.world, rtk_world_id(self.world), "time_scale", &scale));
    ck_assert_double_eq(scale.number, 0.5);
    rtk_world_destroy(self.world);
}

START_TEST(an_option_that_a_track_lacks_is_warned_of_from_a_sub_sequence) {
    rtk_section_def slow = half_speed(), nested = rtk_section_default();
    rtk_sequence *child, *parent;
    assert_ok(
        build((rtk_track_def){RTK_TRACK_TIME_SCALE, .accumulate = true}, &slow, 1, &child, NULL));
    nested.sequence = child;
    assert_ok(build((rtk_track_def){RTK_TRACK_SEQUENCE}, &nested, 1, &parent, NULL));
    rtk_release(child);
    scene self;
    play(&self, parent);
    ck_assert_int_eq(self.warnings, 1);
    assert_contains(self.last, "'accumulate' is not an option of this type of track");
    rtk_world_destroy(self.world);
}

START_TEST(defaults_and_zeros_are_not_warned_of) {
    const rtk_section_def sections[] = {half_speed(),
                                        {.stop = 1, .weight = 1, .value = {rtk_number_value(2)}}};
    rtk_sequence *sequence;
    assert_ok(build((rtk_track_def){RTK_TRACK_TIME_SCALE}, sections, 2, &sequence, NULL));
    scene self;
    play(&self, sequence);
    ck_assert_int_eq(self.warnings, 0);
    rtk_world_destroy(self.world);
}

START_TEST(the_tables_refuse_what_is_missing_or_out_of_range) {
    rtk_sequence *sequence;
    rtk_error error;
    rtk_section_def section = rtk_section_default();
    ck_assert_int_eq(build((rtk_track_def){RTK_TRACK_CAMERA}, &section, 1, &sequence, &error),
                     RTK_INVALID);
    assert_contains(error.message, "tracks[1][1]: vcam: must be given");
    ck_assert_int_eq(build((rtk_track_def){RTK_TRACK_VISIBILITY}, &section, 1, &sequence, &error),
                     RTK_INVALID);
    assert_contains(error.message, "tracks[1]: target: must be given");
    assert_ok(build((rtk_track_def){RTK_TRACK_CAMERA, .mute = true}, &section, 1, &sequence, NULL));
    rtk_release(sequence);
    section.ease_in = -1;
    ck_assert_int_eq(build((rtk_track_def){RTK_TRACK_VISIBILITY, .target = "lamp"}, &section, 1,
                           &sequence, &error),
                     RTK_INVALID);
    assert_contains(error.message, "ease_in: must be at least 0");
}

/* All types share one struct of defaults, so tables that list one member must agree on it. */
START_TEST(every_table_agrees_with_the_default_section) {
    const rtk_section_def defaults = rtk_section_default();
    int type = 0;
    for (; rtk_track_type_describe((rtk_track_type)type); type++) {
        rtk_track_options table = rtk_track_type_describe((rtk_track_type)type)->section;
        for (size_t i = 0; i < table.count; i++) {
            rtk_option_form form = table.items[i].form;
            ck_assert_str_ne(table.items[i].field.help, "");
            if (form > RTK_OPTION_TARGET)
                continue;
            rtk_section_def own = defaults;
            rtk_field_write(&table.items[i].field, &own, rtk_field_default(&table.items[i].field));
            uint32_t at = table.items[i].field.offset;
            ck_assert_mem_eq((char *)&own + at, (const char *)&defaults + at,
                             rtk_field_size(&table.items[i].field));
        }
    }
    ck_assert_int_gt(type, RTK_TRACK_CUSTOM);
}

START_TEST(a_host_reads_what_a_target_is_bound_to) {
    rtk_section_def section = rtk_section_default();
    section.value.constant = rtk_bool_value(false);
    rtk_sequence *sequence;
    assert_ok(build((rtk_track_def){RTK_TRACK_VISIBILITY, .target = "lamp"}, &section, 1, &sequence,
                    NULL));
    scene self;
    rtk_sequencer player = play(&self, sequence);
    rtk_bound_object bound[2];
    size_t count;
    assert_ok(rtk_sequencer_bound_objects(self.world, player, bound, 2, &count));
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(bound[0].target, "lamp");
    ck_assert_uint_eq(bound[0].object, rtk_find(self.world, "lamp", NULL));
    rtk_world_destroy(self.world);
}

TEST_MAIN(an_option_that_a_section_lacks_is_warned_of_once_and_the_track_plays,
          an_option_that_a_track_lacks_is_warned_of_from_a_sub_sequence,
          defaults_and_zeros_are_not_warned_of, the_tables_refuse_what_is_missing_or_out_of_range,
          every_table_agrees_with_the_default_section, a_host_reads_what_a_target_is_bound_to)
