/* All four systems from C alone. A hero is animated and followed, a sequence blends to a second
 * shot, and the whole is rewound from the middle of that and played again.
 *
 *     cc main.c $(pkg-config --cflags --libs retake-io) -o c_host && ./c_host [scene.take] */
#include <retake/retake.h>
#include <retake/take.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct game {
    rtk_world *world;
    rtk_entity hero;
    rtk_animator animator;
    rtk_brain brain;
    rtk_sequencer cutscene;
    rtk_recorder recorder;
} game;

/* ---- Errors. A call on a world leaves its error there; any other fills one in. ---- */

static rtk_error error;

static void stop(const char *message) {
    fprintf(stderr, "c_host: %s\n", message);
    exit(EXIT_FAILURE);
}

static void check(rtk_status status) {
    if (status != RTK_OK)
        stop(error.message);
}

static void check_in(const game *self, rtk_status status) {
    if (status != RTK_OK)
        stop(rtk_world_error(self->world));
}

/* ---- Assets need no world. Each is copied from its definition, and released by its maker. ---- */

static rtk_model *make_model(void) {
    rtk_node hips = rtk_node_default();
    hips.name = "hips";
    rtk_model_def def = rtk_model_default();
    def.nodes = &hips;
    def.node_count = 1;
    rtk_model *model;
    check(rtk_model_create(NULL, &def, &model, &error));
    return model;
}

static rtk_clip *make_bounce(const char *name, double seconds, float height) {
    const double times[] = {0, seconds / 2, seconds};
    const float places[] = {0, 1, 0, 0, 1 + height, 0, 0, 1, 0};
    rtk_clip_track hips = {
        .channel = RTK_CHANNEL_POSITION,
        .target = "hips",
        .keys = {.count = COUNT(times), .width = 3, .times = times, .values = places},
    };
    rtk_clip_def def = rtk_clip_default();
    def.name = name;
    def.tracks = &hips;
    def.track_count = 1;
    rtk_clip *clip;
    check(rtk_clip_create(NULL, &def, &clip, &error));
    return clip;
}

static rtk_state_def state(const rtk_clip *clip) {
    rtk_state_def def = rtk_state_default();
    def.name = rtk_asset_name(clip);
    def.motion = clip;
    return def;
}

static rtk_transition_def transition(const char *from, const char *to, const char *when) {
    rtk_transition_def def = rtk_transition_default();
    def.from = from;
    def.to = to;
    def.when = when;
    return def;
}

static rtk_controller *make_controller(void) {
    rtk_clip *idle = make_bounce("idle", 2, 0.02F), *walk = make_bounce("walk", 0.5, 0.1F);
    const rtk_parameter_def speed = {"speed", RTK_PARAMETER_FLOAT, 0};
    const rtk_state_def states[] = {state(idle), state(walk)};
    const rtk_transition_def transitions[] = {
        transition("idle", "walk", "speed > 0.1"),
        transition("walk", "idle", "speed <= 0.1"),
    };
    rtk_controller_def def = rtk_controller_default();
    def.parameters = &speed;
    def.parameter_count = 1;
    def.machine = (rtk_machine_def){states, COUNT(states), "idle", transitions, COUNT(transitions)};
    rtk_controller *controller;
    check(rtk_controller_create(NULL, &def, &controller, &error));
    rtk_release(idle);
    rtk_release(walk);
    return controller;
}

static rtk_sequence *make_cutscene(void) {
    rtk_section_def shot = rtk_section_default();
    shot.vcam = "roadside";
    shot.ease_in = 1;
    const rtk_track_def camera = {.type = RTK_TRACK_CAMERA, .sections = &shot, .section_count = 1};
    rtk_sequence_def def = rtk_sequence_default();
    def.duration = 3;
    def.tracks = &camera;
    def.track_count = 1;
    rtk_sequence *sequence;
    check(rtk_sequence_create(NULL, &def, &sequence, &error));
    return sequence;
}

/* ---- Gameplay keeps all its state in the world, so that it rewinds with no more said. ---- */

static rtk_status move_hero(void *context, rtk_world *world, const rtk_event *tick) {
    const game *self = context;
    double dt = tick->arguments[0].number, speed = 2 * rtk_input_read(world, "forward").value;
    rtk_transform place;
    rtk_status status = rtk_entity_transform(world, self->hero, &place);
    if (status != RTK_OK)
        return status;
    place.position.z += (float)(speed * dt);
    status = rtk_entity_set_position(world, self->hero, place.position);
    if (status != RTK_OK)
        return status;
    return rtk_animator_set(world, self->animator, "speed", rtk_number_value(speed));
}

static void add_hero(game *self) {
    rtk_entity_def hero = rtk_entity_default();
    hero.name = "hero";
    hero.model = make_model();
    check_in(self, rtk_entity_create(self->world, &hero, &self->hero));
    rtk_release(hero.model);

    rtk_animator_def animator = rtk_animator_default();
    animator.entity = self->hero;
    animator.controller = make_controller();
    check_in(self, rtk_animator_create(self->world, &animator, &self->animator));
    rtk_release(animator.controller);

    check_in(self, rtk_on(self->world, self->hero.id, "tick", move_hero, self, NULL));
}

static void add_cameras(game *self) {
    rtk_brain_def brain = rtk_brain_default();
    check_in(self, rtk_brain_create(self->world, &brain, &self->brain));

    rtk_follow_def behind = rtk_follow_default();
    behind.offset = (rtk_vec3){0, 2, -5};
    rtk_component *follow, *composer;
    check(rtk_component_create(NULL, &rtk_body_follow, &behind, &follow, &error));
    check(rtk_component_create(NULL, &rtk_aim_composer, NULL, &composer, &error));

    rtk_vcam vcam;
    rtk_vcam_def chase = rtk_vcam_default();
    chase.name = "chase";
    chase.follow = self->hero.id;
    chase.body = follow;
    chase.aim = composer;
    check_in(self, rtk_vcam_create(self->world, &chase, &vcam));

    rtk_vcam_def roadside = rtk_vcam_default();
    roadside.name = "roadside";
    roadside.enabled = false; /* Only the cutscene uses it. */
    roadside.position = (rtk_vec3){4, 1, 6};
    roadside.look_at = self->hero.id;
    roadside.aim = composer;
    check_in(self, rtk_vcam_create(self->world, &roadside, &vcam));

    rtk_release(follow);
    rtk_release(composer);
}

static void add_cutscene(game *self) {
    rtk_sequencer_def def = rtk_sequencer_default();
    def.sequence = make_cutscene();
    check_in(self, rtk_sequencer_create(self->world, &def, &self->cutscene));
    rtk_release(def.sequence);
}

/* ---- Playing ---- */

/* Prints what a renderer would draw, and gives the hash of the whole world. */
static uint64_t report(const game *self, const char *moment) {
    rtk_layer_info layer;
    rtk_transform hips;
    rtk_camera camera;
    uint64_t hash;
    check_in(self, rtk_animator_state(self->world, self->animator, NULL, &layer));
    check_in(self, rtk_entity_node(self->world, self->hero, 0, &hips));
    check_in(self, rtk_brain_output(self->world, self->brain, &camera));
    check_in(self, rtk_world_hash(self->world, NULL, &hash));
    printf("%-13s %.2f s, %s, hips (%.2f, %.2f, %.2f), camera (%.2f, %.2f, %.2f), %016" PRIx64 "\n",
           moment, rtk_world_time(self->world), layer.current.name, hips.position.x,
           hips.position.y, hips.position.z, camera.position.x, camera.position.y,
           camera.position.z, hash);
    return hash;
}

static void play_twice(const game *self) {
    rtk_world *world = self->world;
    check_in(self, rtk_input_set(world, "forward", rtk_number_value(1)));
    check_in(self, rtk_world_run(world, 1));
    check_in(self, rtk_sequencer_play(world, self->cutscene));
    check_in(self, rtk_world_run(world, 0.5));
    check_in(self, rtk_recorder_mark(world, self->recorder, "mid-blend"));
    uint64_t marked = report(self, "marked:");

    check_in(self, rtk_world_run(world, 1.5));
    uint64_t played = report(self, "played:");

    check_in(self, rtk_recorder_seek(world, self->recorder, rtk_at_marker("mid-blend")));
    uint64_t rewound = report(self, "rewound:");

    check_in(self, rtk_world_run(world, 1.5));
    if (report(self, "played again:") != played || rewound != marked)
        stop("the second take differs from the first");
    puts("The hashes match.");
}

static void save_take(const game *self, const char *path) {
    rtk_take *take;
    check(rtk_take_record(NULL, self->world, self->recorder, &take, &error));
    check(rtk_take_save(take, path, &error));
    rtk_release(take);
}

int main(int argc, char **argv) {
    game self = {0};
    check(rtk_world_create(NULL, &self.world, &error));
    add_hero(&self);
    add_cameras(&self);
    add_cutscene(&self);
    rtk_recorder_def recorder = rtk_recorder_default();
    check_in(&self, rtk_recorder_create(self.world, &recorder, NULL, &self.recorder));

    play_twice(&self);
    if (argc > 1)
        save_take(&self, argv[1]);
    rtk_world_destroy(self.world);
    return EXIT_SUCCESS;
}
