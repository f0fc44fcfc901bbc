/* One scene uses every system. Each of its allocations is refused in turn: the call gives a status,
 * works when it is made again, and the scene goes on to its end and leaks nothing. */
#include "support/gltf_file.h"
#include "support/test_rig.h"

#include <retake/retake.h>
#include <retake/take.h>

#include <stdlib.h>
#include <unistd.h>

typedef struct scene {
    test_memory memory;
    rtk_allocator allocator;
    int failures;
    const char *model_file, *take_path;

    rtk_model *model;
    rtk_blend_tree *gait;
    rtk_controller *controller;
    rtk_sequence *cutscene;
    rtk_world *world;
    rtk_entity hero, ball;
    rtk_animator animator;
    rtk_brain brain;
    rtk_sequencer player;
    rtk_recorder recorder;
} scene;

static bool failed_once(scene *self, rtk_status status, int line) {
    if (status == RTK_OK)
        return false;
    ck_assert_msg(status == RTK_NO_MEMORY && ++self->failures == 1 &&
                      self->memory.allocations >= self->memory.fail_at,
                  "line %d, with allocation %ld refused: status %d, \"%s\"", line,
                  self->memory.fail_at, status, self->world ? rtk_world_error(self->world) : "");
    return true;
}

#define PERSIST(call)                                                                              \
    do {                                                                                           \
    } while (failed_once(self, (call), __LINE__))

static void make_controller(scene *self) {
    const rtk_clip *wave = rtk_model_find_clip(self->model, "wave");
    rtk_blend_child children[] = {rtk_blend_child_default(), rtk_blend_child_default()};
    children[0].motion = children[1].motion = wave;
    children[0].x = 0;
    children[1].x = 1;
    rtk_blend_tree_def blend = {"gait", RTK_BLEND_1D, {"speed"}, children, 2};
    PERSIST(rtk_blend_tree_create(&self->allocator, &blend, &self->gait, NULL));

    rtk_state_def states[] = {rtk_state_default(), rtk_state_default()};
    states[0].name = "move";
    states[0].motion = self->gait;
    states[1].name = "greet";
    states[1].motion = wave;
    rtk_controller_def def = {.parameters = &(rtk_parameter_def){"speed"}, 1, {states, 2}};
    def.machine.default_state = "move";
    PERSIST(rtk_controller_create(&self->allocator, &def, &self->controller, NULL));
}

static void make_cutscene(scene *self) {
    rtk_section_def glowing = rtk_section_default(), waving = glowing, shot = glowing;
    glowing.value.keys = (rtk_keys){
        .count = 2, .width = 1, .times = (const double[]){0, 2}, .values = (const float[]){8, 0}};
    waving.clip = rtk_model_find_clip(self->model, "wave");
    shot.vcam = "chase";
    const rtk_track_def tracks[] = {
        {RTK_TRACK_PROPERTY, .target = "hero", .property = "glow", .sections = &glowing,
         .section_count = 1},
        {RTK_TRACK_ANIMATION, .target = "hero", .sections = &waving, .section_count = 1},
        {RTK_TRACK_CAMERA, .sections = &shot, .section_count = 1},
        {RTK_TRACK_EVENT, .events = &(rtk_sequence_event){0.05, "flash"}, .event_count = 1},
    };
    rtk_sequence_def def = rtk_sequence_default();
    def.tracks = tracks;
    def.track_count = RTK_COUNT(tracks);
    def.spawnables = &(rtk_spawnable_def){"moth", 0.03, 0.1};
    def.spawnable_count = 1;
    PERSIST(rtk_sequence_create(&self->allocator, &def, &self->cutscene, NULL));
}

static void make_assets(scene *self) {
    rtk_import_def import = rtk_import_default();
    import.path = "hero.gltf";
    import.bytes = self->model_file;
    import.size = strlen(self->model_file);
    import.reduce = 1e-4;
    PERSIST(rtk_model_import(&self->allocator, &import, &self->model, NULL));
    make_controller(self);
    make_cutscene(self);
}

static void add_hero(scene *self) {
    rtk_entity_def hero = rtk_entity_default();
    hero.name = "hero";
    hero.model = self->model;
    PERSIST(rtk_entity_create(self->world, &hero, &self->hero));
    PERSIST(rtk_entity_declare(self->world, self->hero, "glow", rtk_number_value(7)));
    rtk_animator_def animator = rtk_animator_default();
    animator.entity = self->hero;
    animator.controller = self->controller;
    PERSIST(rtk_animator_create(self->world, &animator, &self->animator));
    PERSIST(rtk_animator_set_damped(self->world, self->animator, "speed", 1, 0.5));
    rtk_aim_goal gaze = rtk_aim_goal_default();
    gaze.position = &(rtk_vec3){1, 2, 3};
    PERSIST(rtk_animator_aim(self->world, self->animator, "bone", &gaze));
    rtk_entity socket;
    PERSIST(rtk_entity_socket(self->world, self->hero, 1, &socket));
}

static void add_physics(scene *self) {
    rtk_shape_def shape = rtk_shape_default();
    shape.type = RTK_SHAPE_MESH;
    shape.solid = true;
    PERSIST(rtk_entity_set_shape(self->world, self->hero, &shape));
    rtk_entity_def ball = rtk_entity_default();
    PERSIST(rtk_entity_create(self->world, &ball, &self->ball));
    shape.type = RTK_SHAPE_SPHERE;
    shape.solid = false;
    shape.trigger = true;
    PERSIST(rtk_entity_set_shape(self->world, self->ball, &shape));
    rtk_physics_def physics = rtk_physics_default();
    PERSIST(rtk_entity_set_physics(self->world, self->ball, &physics));
}

static void add_cameras(scene *self) {
    rtk_brain_def brain = rtk_brain_default();
    PERSIST(rtk_brain_create(self->world, &brain, &self->brain));
    rtk_vcam_def def = rtk_vcam_default();
    def.name = "chase";
    def.follow = self->hero.id;
    rtk_vcam vcam;
    PERSIST(rtk_vcam_create(self->world, &def, &vcam));
    const rtk_component_type *types[] = {&rtk_body_orbit, &rtk_aim_composer, &rtk_noise_perlin,
                                         &rtk_extension_deocclude, &rtk_extension_impulse_listener};
    for (size_t i = 0; i < RTK_COUNT(types); i++) {
        rtk_component *component;
        PERSIST(rtk_component_create(&self->allocator, types[i], NULL, &component, NULL));
        PERSIST(rtk_vcam_add(self->world, vcam, component, NULL));
        rtk_release(component);
    }
    rtk_impulse_def impulse = rtk_impulse_default();
    PERSIST(rtk_impulse_create(self->world, &impulse, NULL));
}

static rtk_status greet(void *context, rtk_world *world, const rtk_event *event) {
    (void)event;
    rtk_play_def play = rtk_play_default();
    play.state = "greet";
    play.fade = 0.1;
    return rtk_animator_play(world, ((scene *)context)->animator, &play);
}

static void run(scene *self, int frames) {
    for (int i = 0; i < frames; i++) {
        rtk_mat4 joints[2];
        rtk_camera picture;
        PERSIST(rtk_input_set(self->world, "move", rtk_number_value(i)));
        PERSIST(rtk_world_step(self->world, 1));
        PERSIST(rtk_world_update_poses(self->world));
        PERSIST(rtk_entity_skin_matrices(self->world, self->hero, 0, joints));
        PERSIST(rtk_brain_output(self->world, self->brain, &picture));
    }
}

static void play_cutscene(scene *self) {
    rtk_sequencer_def def = rtk_sequencer_default();
    def.sequence = self->cutscene;
    PERSIST(rtk_sequencer_create(self->world, &def, &self->player));
    PERSIST(rtk_on(self->world, self->player.id, "event", greet, self, NULL));
    PERSIST(rtk_after(self->world, self->hero.id, 0.1, greet, self, NULL));
    PERSIST(rtk_sequencer_play(self->world, self->player));
    run(self, 8);
    PERSIST(rtk_sequencer_stop(self->world, self->player));
    rtk_value glow;
    assert_ok(rtk_get(self->world, self->hero.id, "glow", &glow));
    ck_assert_double_eq(glow.number, 7);
}

static uint64_t hash_of(scene *self) {
    uint64_t hash = 0;
    PERSIST(rtk_world_hash(self->world, NULL, &hash));
    return hash;
}

static void travel_in_time(scene *self) {
    rtk_snapshot snapshot;
    PERSIST(rtk_snapshot_create(self->world, &snapshot));
    uint64_t saved = hash_of(self);
    run(self, 3);
    PERSIST(rtk_snapshot_restore(self->world, snapshot));
    ck_assert_uint_eq(hash_of(self), saved);

    /* A recorder that runs out of memory starts again from empty, and its marker goes too. */
    uint64_t marked;
    int failures;
    do {
        failures = self->failures;
        run(self, 2);
        PERSIST(rtk_recorder_mark(self->world, self->recorder, "here"));
        marked = hash_of(self);
        run(self, 3);
    } while (self->failures != failures);
    PERSIST(rtk_recorder_seek(self->world, self->recorder, rtk_at_marker("here")));
    ck_assert_uint_eq(hash_of(self), marked);
    run(self, 2);
}

static void keep_a_take(scene *self) {
    rtk_take *take, *loaded;
    rtk_sequence *sequence;
    PERSIST(rtk_take_record(&self->allocator, self->world, self->recorder, &take, NULL));
    PERSIST(rtk_take_save(take, self->take_path, NULL));
    PERSIST(rtk_take_load(&self->allocator, self->take_path, &loaded, NULL));
    rtk_take_difference difference;
    ck_assert(!rtk_takes_differ(take, loaded, (rtk_take_tolerance){0}, &difference));
    ck_assert_int_eq(rtk_take_describe(loaded)->last_tick, rtk_world_tick(self->world));
    PERSIST(
        rtk_take_sequence(&self->allocator, loaded, &(rtk_take_sequence_def){0}, &sequence, NULL));
    rtk_release(sequence);
    rtk_release(loaded);
    rtk_release(take);
}

static void play_scene(scene *self) {
    self->allocator = test_allocator(&self->memory);
    make_assets(self);
    rtk_world_def def = rtk_world_default();
    def.allocator = self->allocator;
    PERSIST(rtk_world_create(&def, &self->world, NULL));
    rtk_recorder_def recorder = rtk_recorder_default();
    PERSIST(rtk_recorder_create(self->world, &recorder, NULL, &self->recorder));
    add_hero(self);
    add_physics(self);
    add_cameras(self);
    play_cutscene(self);
    travel_in_time(self);
    keep_a_take(self);

    rtk_world_destroy(self->world);
    rtk_release(self->cutscene);
    rtk_release(self->controller);
    rtk_release(self->gait);
    rtk_release(self->model);
    ck_assert_msg(self->memory.live == 0, "refusing allocation %ld leaks", self->memory.fail_at);
}

START_TEST(a_scene_with_every_system_survives_any_failed_allocation) {
    test_gltf *gltf = gltf_create_character();
    char *model_file = gltf_to_text(gltf), take_path[] = "/tmp/retake_take_XXXXXX";
    close(mkstemp(take_path));
    scene undisturbed = {.model_file = model_file, .take_path = take_path};
    play_scene(&undisturbed);

    long reported = 0;
    for (long refused = 1; refused <= undisturbed.memory.allocations; refused++) {
        scene self = {.memory.fail_at = refused, .model_file = model_file, .take_path = take_path};
        play_scene(&self);
        reported += self.failures;
    }
    /* The few others were for a cache, or to shrink a block. */
    ck_assert_int_gt(reported, undisturbed.memory.allocations * 9 / 10);
    unlink(take_path);
    free(model_file);
    gltf_destroy(gltf);
}
END_TEST

/* Keeps a clip's tracks on times of their own, reduces it, and blends the two. */
static void edit_clips(scene *self, const rig *source) {
    rtk_clip *clip, *reduced;
    rtk_pose *pose;
    PERSIST(rtk_clip_create(&self->allocator, &source->clip_def, &clip, NULL));
    PERSIST(rtk_clip_reduce(&self->allocator, clip, source->model, 0.01, &reduced, NULL));
    PERSIST(rtk_pose_create(&self->allocator, source->model, &pose, NULL));
    PERSIST(rtk_pose_blend(pose, (rtk_weighted_clip[]){{clip, 0, 1}, {reduced, 1, 1}}, 2, NULL));
    rtk_pose_destroy(pose);
    rtk_release(reduced);
    rtk_release(clip);
}

START_TEST(making_clips_survives_any_failed_allocation) {
    rig source;
    open_rig(&source, 8);
    scatter_keys(&source, 1);
    for (uint32_t i = 0; i < source.clip_def.track_count; i++)
        source.tracks[i].keys.count = 4;
    long refused = 1;
    for (bool reached = true; reached; refused++) {
        scene self = {.memory.fail_at = refused};
        self.allocator = test_allocator(&self.memory);
        edit_clips(&self, &source);
        ck_assert_msg(self.memory.live == 0, "refusing allocation %ld leaks", refused);
        reached = self.memory.allocations >= refused;
        ck_assert_int_eq(self.failures, reached);
    }
    ck_assert_int_gt(refused, 50);
    close_rig(&source);
}
END_TEST

TEST_MAIN(a_scene_with_every_system_survives_any_failed_allocation,
          making_clips_survives_any_failed_allocation)
