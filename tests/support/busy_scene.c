#include "support/busy_scene.h"

#include "base/error.h"
#include "base/maths.h"
#include "support/bench.h"

#include <retake/character.h>

static const char *node_name(const busy_scene *self, size_t node) {
    return rtk_model_contents(self->assets.model)->nodes[node].name;
}

static void add_layer(busy_scene *self, rtk_animator animator, rtk_layer_mode mode) {
    rtk_mask *mask;
    MUST(rtk_mask_create(NULL, &(rtk_mask_node){node_name(self, 2), 0.8F}, 1, &mask, NULL));
    rtk_layer_def layer = rtk_layer_default();
    layer.name = "over";
    layer.mode = mode;
    layer.weight = 0.5;
    layer.mask = mask;
    MUST(rtk_animator_add_layer(self->world, animator, &layer));
    rtk_release(mask);
    rtk_play_def play = rtk_play_default();
    play.motion = self->assets.clips[1];
    play.layer = "over";
    MUST(rtk_animator_play(self->world, animator, &play));
}

static void add_aimer(busy_scene *self, rtk_entity entity) {
    rtk_animator_def def = rtk_animator_default();
    def.entity = entity;
    rtk_animator animator;
    MUST(rtk_animator_create(self->world, &def, &animator));
    rtk_play_def play = rtk_play_default();
    play.motion = self->assets.clips[0];
    MUST(rtk_animator_play(self->world, animator, &play));
    rtk_aim_goal aim = rtk_aim_goal_default();
    aim.position = &(rtk_vec3){3, 2, 1};
    MUST(rtk_animator_aim(self->world, animator, node_name(self, 5), &aim));
}

static void add_characters(busy_scene *self) {
    for (size_t i = 0; i < BUSY_CHARACTERS; i++) {
        self->characters[i] = crowd_add(self->world, &self->assets, i);
        if (i % 3)
            add_layer(self, self->characters[i].animator,
                      i % 3 == 1 ? RTK_LAYER_OVERRIDE : RTK_LAYER_ADDITIVE);
    }
    rtk_entity socket;
    MUST(rtk_entity_socket(self->world, self->characters[1].entity, 7, &socket));
    MUST(rtk_set(self->world, self->characters[2].entity.id, "name", rtk_text_value("actor")));

    rtk_entity_def def = rtk_entity_default();
    def.model = self->assets.model;
    rtk_entity aimer, held;
    MUST(rtk_entity_create(self->world, &def, &aimer));
    add_aimer(self, aimer);
    MUST(rtk_entity_socket(self->world, aimer, 6, &held));
}

static rtk_entity add_shape(busy_scene *self, rtk_shape_type type, float height, bool trigger) {
    rtk_entity_def def = rtk_entity_default();
    def.position.y = height;
    rtk_entity entity;
    MUST(rtk_entity_create(self->world, &def, &entity));
    rtk_shape_def shape = rtk_shape_default();
    shape.type = type;
    shape.size = (rtk_vec3){20, 1, 20};
    shape.solid = type == RTK_SHAPE_BOX && !trigger;
    shape.trigger = trigger;
    MUST(rtk_entity_set_shape(self->world, entity, &shape));
    return entity;
}

static void add_physics(busy_scene *self) {
    add_shape(self, RTK_SHAPE_BOX, -0.5F, false);
    add_shape(self, RTK_SHAPE_BOX, 2, true);
    self->ball = add_shape(self, RTK_SHAPE_SPHERE, 4, false);
    rtk_physics_def physics = rtk_physics_default();
    physics.bounce = 0.6F;
    MUST(rtk_entity_set_physics(self->world, self->ball, &physics));
}

static void add_cameras(busy_scene *self) {
    rtk_brain_def brain = rtk_brain_default();
    brain.default_blend.duration = 0.5;
    MUST(rtk_brain_create(self->world, &brain, NULL));
    const rtk_component_type *types[] = {&rtk_body_orbit, &rtk_aim_composer, &rtk_noise_perlin,
                                         &rtk_extension_deocclude};
    for (size_t i = 0; i < RTK_COUNT(self->vcams); i++) {
        rtk_vcam_def def = rtk_vcam_default();
        def.follow = def.look_at = i ? self->ball.id : self->characters[0].entity.id;
        MUST(rtk_vcam_create(self->world, &def, &self->vcams[i]));
        for (size_t j = 0; j < RTK_COUNT(types); j++) {
            rtk_component *component;
            MUST(rtk_component_create(NULL, types[j], NULL, &component, NULL));
            MUST(rtk_vcam_add(self->world, self->vcams[i], component, NULL));
            rtk_release(component);
        }
    }
}

static void add_sequence(busy_scene *self) {
    rtk_section_def moving = rtk_section_default(), acting = moving;
    moving.position.keys = (rtk_keys){2, 3, .times = (const double[]){0, 1},
                                      .values = (const float[]){0, 0, 0, 1, 0, 3}};
    acting.clip = self->assets.clips[1];
    acting.ease_in = 0.5;
    const rtk_track_def tracks[] = {
        {RTK_TRACK_TRANSFORM, .target = "actor", .sections = &moving, .section_count = 1},
        {RTK_TRACK_ANIMATION, .target = "actor", .sections = &acting, .section_count = 1},
        {RTK_TRACK_EVENT, .events = &(rtk_sequence_event){0.25, "flash"}, .event_count = 1},
    };
    rtk_sequence_def def = rtk_sequence_default();
    def.tracks = tracks;
    def.track_count = RTK_COUNT(tracks);
    rtk_sequence *sequence;
    MUST(rtk_sequence_create(NULL, &def, &sequence, NULL));
    rtk_sequencer_def options = rtk_sequencer_default();
    options.sequence = sequence;
    options.repeats = INFINITY;
    rtk_sequencer player;
    MUST(rtk_sequencer_create(self->world, &options, &player));
    MUST(rtk_sequencer_play(self->world, player));
    rtk_release(sequence);
}

static rtk_status direct(void *context, rtk_world *world, const rtk_event *event) {
    (void)event;
    const busy_scene *self = context;
    int64_t beat = rtk_world_tick(world) % BUSY_CYCLE;
    RTK_TRY(rtk_input_set(world, "jump", rtk_bool_value(beat < 10)));
    const crowd_member *next = &self->characters[beat % BUSY_CHARACTERS];
    RTK_TRY(rtk_animator_set_damped(world, next->animator, "speed", rtk_random(world), 0.3));
    if (beat % (BUSY_CYCLE / 2))
        return RTK_OK;
    rtk_play_def restart = rtk_play_default();
    restart.state = "move";
    restart.time = 0;
    restart.fade = 0.25;
    RTK_TRY(rtk_animator_play(world, self->characters[0].animator, &restart));
    RTK_TRY(rtk_set(world, self->ball.id, "physics.velocity", rtk_vec3_value((rtk_vec3){0, 6, 0})));
    return rtk_vcam_prioritize(world, self->vcams[beat != 0]);
}

void busy_scene_open(busy_scene *self, const rtk_world_def *def) {
    self->assets = crowd_assets_random(21);
    MUST(rtk_world_create(def, &self->world, NULL));
    add_characters(self);
    add_physics(self);
    add_cameras(self);
    add_sequence(self);
    MUST(rtk_on(self->world, rtk_world_id(self->world), "tick", direct, self, NULL));
}

void busy_scene_close(busy_scene *self) {
    rtk_world_destroy(self->world);
    crowd_assets_free(&self->assets);
}
