#include "support/test.h"

#include <retake/camera.h>
#include <retake/sequence.h>

/* A lamp that dims under a nested sequence, with a spawned vcam, an event and a custom section. */
typedef struct scene {
    test_memory memory;
    rtk_allocator allocator;
    rtk_world *world;
    rtk_entity lamp;
    rtk_brain brain;
    rtk_sequence *child, *sequence;
    rtk_host_value *context;
    rtk_sequencer player;
    int events, updates;
} scene;

static rtk_status count_event(void *context, rtk_world *world, const rtk_event *event) {
    (void)world;
    ((scene *)context)->events += strcmp(event->arguments[0].text, "flash") == 0;
    return RTK_OK;
}

static rtk_status count_update(void *context, rtk_world *world, const rtk_section_update *update) {
    (void)world;
    ((scene *)context)->updates += update->phase == RTK_SECTION_UPDATE;
    return RTK_OK;
}

static rtk_status spawn_crane(void *context, rtk_world *world, rtk_id *out) {
    (void)context;
    rtk_vcam_def def = rtk_vcam_default();
    def.position = (rtk_vec3){0, 9, 0};
    def.enabled = false;
    rtk_vcam crane = {0};
    rtk_status status = rtk_vcam_create(world, &def, &crane);
    *out = crane.id;
    return status;
}

static rtk_status build_child(scene *self) {
    rtk_section_def dimming = rtk_section_default();
    dimming.value.keys = (rtk_keys){
        .count = 2, .width = 1, .times = (const double[]){0, 2}, .values = (const float[]){8, 0}};
    rtk_track_def track = {RTK_TRACK_PROPERTY, .target = "light", .property = "intensity",
                           .sections = &dimming, .section_count = 1};
    rtk_sequence_def def = rtk_sequence_default();
    def.tracks = &track;
    def.track_count = 1;
    return rtk_sequence_create(&self->allocator, &def, &self->child, NULL);
}

static rtk_status build_sequence(scene *self) {
    RTK_TRY(rtk_host_value_create(&self->allocator, &(rtk_host_value_def){.context = self},
                                  &self->context, NULL));
    rtk_section_def nested = rtk_section_default(), shot = nested, custom = nested;
    nested.sequence = self->child;
    nested.bindings = &(rtk_alias){"light", "key"};
    nested.binding_count = 1;
    shot.vcam = "crane";
    custom.handler = count_update;
    custom.context = self->context;
    const rtk_track_def tracks[] = {
        {RTK_TRACK_SEQUENCE, .sections = &nested, .section_count = 1},
        {RTK_TRACK_CAMERA, .sections = &shot, .section_count = 1},
        {RTK_TRACK_CUSTOM, .sections = &custom, .section_count = 1},
        {RTK_TRACK_EVENT, .events = &(rtk_sequence_event){0.25, "flash"}, .event_count = 1},
    };
    const rtk_spawnable_def spawnables[] = {
        {"crane", 0, INFINITY, .spawn = spawn_crane},
        {"moth", 0.5, 1.5, .links = &(rtk_alias){"parent", "key"}, .link_count = 1},
    };
    rtk_sequence_def def = rtk_sequence_default();
    def.tracks = tracks;
    def.track_count = RTK_COUNT(tracks);
    def.spawnables = spawnables;
    def.spawnable_count = RTK_COUNT(spawnables);
    return rtk_sequence_create(&self->allocator, &def, &self->sequence, NULL);
}

static void open_world(scene *self) {
    *self = (scene){.allocator = test_allocator(&self->memory)};
    rtk_world_def def = rtk_world_default();
    def.allocator = self->allocator;
    rtk_entity_def lamp = rtk_entity_default();
    rtk_brain_def brain = rtk_brain_default();
    assert_ok(rtk_world_create(&def, &self->world, NULL));
    assert_ok(rtk_entity_create(self->world, &lamp, &self->lamp));
    assert_ok(rtk_entity_declare(self->world, self->lamp, "intensity", rtk_number_value(7)));
    assert_ok(rtk_brain_create(self->world, &brain, &self->brain));
}

static rtk_status start(scene *self, double repeats) {
    RTK_TRY(build_child(self));
    RTK_TRY(build_sequence(self));
    rtk_sequencer_def def = rtk_sequencer_default();
    def.sequence = self->sequence;
    def.repeats = repeats;
    RTK_TRY(rtk_sequencer_create(self->world, &def, &self->player));
    RTK_TRY(rtk_on(self->world, self->player.id, "event", count_event, self, NULL));
    RTK_TRY(rtk_sequencer_bind(self->world, self->player,
                               &(rtk_target_binding){"key", &self->lamp.id, 1}, 1));
    return rtk_sequencer_play(self->world, self->player);
}

static void close_scene(scene *self) {
    rtk_world_destroy(self->world);
    rtk_release(self->sequence);
    rtk_release(self->child);
    rtk_release(self->context);
    ck_assert_int_eq(self->memory.live, 0);
}

static rtk_value get(rtk_world *world, rtk_id object, const char *path) {
    rtk_value value;
    assert_ok(rtk_get(world, object, path, &value));
    return value;
}

START_TEST(a_host_plays_a_scene_and_stops_it) {
    scene self;
    open_world(&self);
    assert_ok(start(&self, 0));
    assert_ok(rtk_world_run(self.world, 0.75));
    rtk_camera picture;
    assert_ok(rtk_brain_output(self.world, self.brain, &picture));
    assert_vec3(picture.position, 0, 9, 0, 1e-6);
    ck_assert_double_eq(get(self.world, self.lamp.id, "intensity").number, 5);
    ck_assert_uint_eq(get(self.world, rtk_find(self.world, "moth", NULL), "parent").object,
                      self.lamp.id);
    ck_assert_int_eq(self.events, 1);
    ck_assert_int_eq(self.updates, 1 + 45);

    assert_ok(rtk_sequencer_stop(self.world, self.player));
    ck_assert_double_eq(get(self.world, self.lamp.id, "intensity").number, 7);
    ck_assert_uint_eq(rtk_find(self.world, "crane", NULL), 0);
    ck_assert_int_eq(rtk_sequencer_seek(self.world, self.player, NAN), RTK_INVALID);
    assert_ok(rtk_destroy(self.world, self.lamp.id));
    ck_assert_int_eq(rtk_sequencer_play(self.world, self.player), RTK_DEAD);
    assert_contains(rtk_world_error(self.world), "target 'key'");
    close_scene(&self);
}

START_TEST(a_steady_loop_allocates_nothing) {
    scene self;
    open_world(&self);
    assert_ok(start(&self, INFINITY));
    assert_ok(rtk_world_run(self.world, 4));
    long before = self.memory.allocations;
    assert_ok(rtk_world_run(self.world, 4));
    ck_assert_int_eq(self.memory.allocations, before);
    close_scene(&self);
}

START_TEST(any_allocation_may_fail) {
    for (long refused = 1;; refused++) {
        scene self;
        open_world(&self);
        self.memory.fail_at = self.memory.allocations + refused;
        rtk_status status = start(&self, 0);
        if (status == RTK_OK)
            status = rtk_world_run(self.world, 0.6);
        if (status == RTK_OK)
            status = rtk_sequencer_skip(self.world, self.player);
        bool was_refused = self.memory.allocations >= self.memory.fail_at;
        ck_assert(status == RTK_OK || (status == RTK_NO_MEMORY && was_refused));
        self.memory.fail_at = 0;
        assert_ok(rtk_destroy(self.world, self.player.id));
        assert_ok(rtk_world_step(self.world, 1));
        ck_assert_double_eq(get(self.world, self.lamp.id, "intensity").number, 7);
        close_scene(&self);
        if (!was_refused)
            break;
    }
}

/* 86,400 s is 2,071,528 frames and 472/1001 of one. The tick rate shares no factor with either. */
START_TEST(a_day_of_looping_does_not_drift) {
    rtk_world_def settings = rtk_world_default();
    settings.tick_rate = 17;
    settings.time_scale = 10;
    rtk_world *world;
    assert_ok(rtk_world_create(&settings, &world, NULL));
    rtk_sequence_def def = rtk_sequence_default();
    def.rate = (rtk_frame_rate){24000, 1001};
    assert_ok(rtk_time_parse("100f", def.rate, &def.duration, NULL));
    rtk_sequencer_def options = rtk_sequencer_default();
    rtk_sequence *sequence;
    assert_ok(rtk_sequence_create(NULL, &def, &sequence, NULL));
    options.sequence = sequence;
    options.repeats = INFINITY;
    rtk_sequencer player;
    assert_ok(rtk_sequencer_create(world, &options, &player));
    assert_ok(rtk_sequencer_play(world, player));
    assert_ok(rtk_world_run(world, 8640));
    ck_assert_int_eq(get(world, player.id, "lap").integer, 20715);
    ck_assert_int_eq(get(world, player.id, "frame").integer, 28);
    ck_assert_double_eq(get(world, player.id, "subframe").number, 472.0 / 1001);
    rtk_release(sequence);
    rtk_world_destroy(world);
}

START_TEST(a_million_nodes_are_the_limit) {
    enum { EVENTS = 999, USES = 1000 };
    static rtk_sequence_event events[EVENTS];
    static rtk_section_def uses[USES];
    for (int i = 0; i < EVENTS; i++)
        events[i] = (rtk_sequence_event){i, "tick"};
    rtk_track_def tracks[] = {{RTK_TRACK_EVENT, .events = events, .event_count = EVENTS},
                              {RTK_TRACK_SEQUENCE, .sections = uses, .section_count = USES}};
    rtk_sequence_def def = rtk_sequence_default();
    def.tracks = tracks;
    def.track_count = 1;
    rtk_sequence *child, *parent;
    assert_ok(rtk_sequence_create(NULL, &def, &child, NULL));
    for (int i = 0; i < USES; i++) {
        uses[i] = rtk_section_default();
        uses[i].sequence = child;
    }
    def.track_count = 2;
    tracks[0].event_count = 0;
    assert_ok(rtk_sequence_create(NULL, &def, &parent, NULL));
    rtk_release(parent);
    tracks[0].event_count = 1;
    rtk_error error;
    ck_assert_int_eq(rtk_sequence_create(NULL, &def, &parent, &error), RTK_LIMIT);
    assert_contains(error.message, "limit of 1000000");
    rtk_release(child);
}

TEST_MAIN(a_host_plays_a_scene_and_stops_it, a_steady_loop_allocates_nothing,
          any_allocation_may_fail, a_day_of_looping_does_not_drift, a_million_nodes_are_the_limit)
