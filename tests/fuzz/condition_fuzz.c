/* The conditions of transitions: compiled, drawn, and tested by an animator. */
#include "fuzz/fuzz.h"

#include <retake/animation.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const rtk_parameter_def parameters[] = {
    {"speed", RTK_PARAMETER_FLOAT, 0.5},
    {"lives", RTK_PARAMETER_INT, 3},
    {"grounded", RTK_PARAMETER_BOOL, 1},
    {"jump", RTK_PARAMETER_TRIGGER, 1},
};

/* Of two states, with the condition between them. NULL if it is refused. */
static rtk_controller *compile(const char *condition) {
    rtk_clip_def swing = rtk_clip_default();
    swing.windows = &(rtk_clip_window){0, 1, "hit"};
    swing.window_count = 1;
    rtk_clip *clip;
    REQUIRE(rtk_clip_create(NULL, &swing, &clip, NULL) == RTK_OK);
    rtk_state_def states[] = {rtk_state_default(), rtk_state_default()};
    states[0].name = "before";
    states[0].motion = clip;
    states[1].name = "after";
    rtk_transition_def transition = rtk_transition_default();
    transition.from = "before";
    transition.to = "after";
    transition.when = condition;
    transition.duration = 0;
    rtk_controller_def def = rtk_controller_default();
    def.parameters = parameters;
    def.parameter_count = RTK_COUNT(parameters);
    def.machine = (rtk_machine_def){states, RTK_COUNT(states), "before", &transition, 1};

    rtk_controller *controller = NULL;
    rtk_error error = {0};
    fuzz_accepted(rtk_controller_create(&fuzz_allocator, &def, &controller, &error), &error);
    rtk_release(clip);
    return controller;
}

static bool is_taken(const rtk_controller *controller) {
    rtk_world *world;
    REQUIRE(rtk_world_create(NULL, &world, NULL) == RTK_OK);
    rtk_entity_def entity = rtk_entity_default();
    rtk_animator_def def = rtk_animator_default();
    def.controller = controller;
    rtk_animator animator;
    rtk_layer_info layer;
    REQUIRE(rtk_entity_create(world, &entity, &def.entity) == RTK_OK);
    REQUIRE(rtk_animator_create(world, &def, &animator) == RTK_OK);
    REQUIRE(rtk_world_step(world, 1) == RTK_OK);
    REQUIRE(rtk_animator_state(world, animator, NULL, &layer) == RTK_OK);
    bool taken = !strcmp(layer.current.name, "after");
    rtk_world_destroy(world);
    return taken;
}

/* Exactly one of a condition and its opposite holds. */
static void check_against_opposite(const rtk_controller *controller, const char *condition) {
    size_t size = strlen(condition) + sizeof "not ()";
    char *text = malloc(size);
    REQUIRE(text);
    snprintf(text, size, "not (%s)", condition);
    rtk_controller *opposite = compile(text);
    bool taken = is_taken(controller);
    /* It may be one level too deep. */
    REQUIRE(!opposite || is_taken(opposite) != taken);
    rtk_release(opposite);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *condition = fuzz_text(data, size);
    rtk_controller *controller = compile(condition);
    if (controller) {
        char graph[256];
        REQUIRE(rtk_controller_graph(controller, graph, sizeof graph) >= strlen(graph));
        check_against_opposite(controller, condition);
    }
    rtk_release(controller);
    free(condition);
    return 0;
}

void fuzz_make_seeds(fuzz_sink *seed) {
    static const char *const texts[] = {
        "jump and (speed > 0.1 or not grounded)",
        "not in_window('hit') or jump",
        "lives == 3 and speed <= -1.5e-3",
        "not not (((lives ~= speed)))",
        "grounded == false or 2 >= lives or speed < .5",
    };
    for (size_t i = 0; i < RTK_COUNT(texts); i++) {
        rtk_controller *controller = compile(texts[i]);
        REQUIRE(controller);
        rtk_release(controller);
        char name[32];
        snprintf(name, sizeof name, "condition_%zu", i);
        seed(name, texts[i], strlen(texts[i]));
    }
}
