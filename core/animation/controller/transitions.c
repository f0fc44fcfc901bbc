/* Resolves a machine's transitions, and hangs each from the state or machine that it leaves. */
#include "animation/controller/builder.h"

#include <string.h>

static const char *const interrupt_names[] = {
    "any",  "source", "destination", "source_then_destination", "destination_then_source",
    "none", NULL};

static const rtk_field transition_fields[] = {
    RTK_TEXT(rtk_transition_def, from, "A state, a sub-machine, \"any\" or \"entry\".",
             .flags = RTK_REQUIRED),
    RTK_TEXT(rtk_transition_def, to, "A state, a sub-machine or \"exit\".", .flags = RTK_REQUIRED),
    RTK_TEXT(rtk_transition_def, when, "A condition on the parameters and windows."),
    RTK_DOUBLE(rtk_transition_def, exit_time, "When it may start, in cycles of its source.",
               .initial = {RTK_UNSET}),
    RTK_DOUBLE(rtk_transition_def, duration, "In seconds; 0.25 by default.",
               .initial = {RTK_UNSET}),
    RTK_DOUBLE(rtk_transition_def, duration_cycles, "Or in cycles of its source.",
               .initial = {RTK_UNSET}),
    RTK_DOUBLE(rtk_transition_def, offset, "Where the new state starts, in cycles.",
               RTK_RANGE(0, 1e9)),
    RTK_ENUM(rtk_transition_def, blend, rtk_transition_blend_names,
             "How the new state takes over; by default as the controller says."),
    RTK_BOOL(rtk_transition_def, sync, "Whether the new state starts in step with the old one."),
    RTK_ENUM(rtk_transition_def, interrupt, interrupt_names, "Whose transitions may cut it short."),
    RTK_BOOL(rtk_transition_def, ordered, "Whether only earlier ones of its source may.",
             .initial = {true}),
    RTK_BOOL(rtk_transition_def, to_self, "Whether it may restart what is already playing."),
    RTK_BOOL(rtk_transition_def, mute, "Turns it off."),
    RTK_BOOL(rtk_transition_def, solo, "Turns off its source's transitions that are not solo."),
};

const rtk_struct rtk_transition_fields = {
    RTK_STRUCT("transition", rtk_transition_def, transition_fields)};

rtk_transition_def rtk_transition_default(void) {
    rtk_transition_def def;
    rtk_struct_defaults(&rtk_transition_fields, &def);
    return def;
}

/* Looks in the machine, and then in each one around it. */
static rtk_status resolve(const rtk_builder *builder, int32_t machine, const char *path,
                          const char *const *keywords, int32_t *out) {
    const rtk_controller *controller = builder->controller;
    for (int32_t at = machine; at != RTK_NO_INDEX; at = controller->states[at].parent) {
        *out = rtk_state_find(controller, at, path);
        if (*out != RTK_NO_INDEX)
            return RTK_OK;
    }
    rtk_suggestion suggestion = {.wrong = path};
    rtk_suggest_each(&suggestion, keywords);
    for (int32_t at = machine; at != RTK_NO_INDEX; at = controller->states[at].parent)
        rtk_suggest_states(controller, at, &suggestion);
    return rtk_fail_unknown(builder->error, "state", &suggestion);
}

static rtk_status resolve_ends(rtk_builder *builder, int32_t machine, const rtk_transition_def *def,
                               rtk_transition *self) {
    static const char *const origins[] = {"any", "entry", NULL}, *const exits[] = {"exit", NULL};
    self->origin = (rtk_origin)(rtk_index_of(origins, def->from) + 1);
    self->exits = rtk_index_of(exits, def->to) == 0;
    self->source = self->target = machine;
    if (self->origin == RTK_FROM_STATE)
        RTK_TRY_AT(resolve(builder, machine, def->from, origins, &self->source), builder->error,
                   "from: ");
    if (!self->exits)
        RTK_TRY_AT(resolve(builder, machine, def->to, exits, &self->target), builder->error,
                   "to: ");
    if (self->origin == RTK_FROM_ENTRY &&
        (self->target == machine || !rtk_state_within(builder->controller, self->target, machine)))
        return rtk_fail(builder->error, RTK_INVALID, "to: an entry leads into its own machine");
    self->def.to_self |= self->source == self->target && !self->exits;
    return RTK_OK;
}

static rtk_status check_times(const rtk_transition_def *def, rtk_error *error) {
    if (def->duration >= 0 && def->duration_cycles >= 0)
        return rtk_fail(error, RTK_INVALID, "duration: give it in seconds or in cycles, not both");
    if (def->exit_time >= 0 && strcmp(def->from, "entry") == 0)
        return rtk_fail(error, RTK_INVALID, "exit_time: an entry has no time to wait for");
    if (!rtk_is_timed_between(def))
        return RTK_OK;
    if (!(def->earliest >= 0 && isfinite(def->earliest)) ||
        !(def->latest == 0 || def->latest > def->earliest))
        return rtk_fail(error, RTK_INVALID,
                        "between: %g to %g does not run forwards from 0 or later", def->earliest,
                        def->latest);
    if (def->exit_time >= 0)
        return rtk_fail(error, RTK_INVALID, "between: give it or an exit_time, not both");
    if (strcmp(def->from, "entry") == 0)
        return rtk_fail(error, RTK_INVALID, "between: an entry has no time to wait for");
    return RTK_OK;
}

static rtk_status add_transition(rtk_builder *builder, int32_t machine,
                                 const rtk_transition_def *def) {
    rtk_controller *controller = builder->controller;
    rtk_transition *self = &controller->transitions[controller->transition_count++];
    RTK_TRY(rtk_struct_check(&rtk_transition_fields, def, builder->error));
    RTK_TRY(check_times(def, builder->error));
    self->def = *def;
    RTK_TRY(resolve_ends(builder, machine, def, self));
    RTK_TRY(rtk_builder_keep_text(builder, &self->def.from));
    RTK_TRY(rtk_builder_keep_text(builder, &self->def.to));
    RTK_TRY(rtk_builder_keep_text(builder, &self->def.when));
    if (def->when)
        RTK_TRY_AT(rtk_condition_compile(controller, def->when, &self->condition, builder->error),
                   builder->error, "when: ");
    self->has_trigger = rtk_condition_has_trigger(self->condition);
    rtk_builder_digest(builder, &rtk_transition_fields, def);
    const double between[] = {def->earliest, def->latest};
    controller->asset.digest = rtk_hash_bytes(controller->asset.digest, between, sizeof between);
    return RTK_OK;
}

static rtk_status add_for_each_source(rtk_builder *builder, int32_t machine,
                                      const rtk_transition_def *given) {
    if (given->also_from_count && !given->also_from)
        return rtk_fail(builder->error, RTK_INVALID, "from: the list is missing");
    rtk_transition_def def = *given;
    def.also_from = NULL;
    def.also_from_count = 0;
    RTK_TRY(add_transition(builder, machine, &def));
    for (uint32_t i = 0; i < given->also_from_count; i++) {
        def.from = given->also_from[i];
        RTK_TRY(add_transition(builder, machine, &def));
    }
    return RTK_OK;
}

static bool has_sure_entry(const rtk_machine_def *def) {
    for (uint32_t i = 0; i < def->transition_count; i++) {
        if (strcmp(def->transitions[i].from, "entry") == 0 && !def->transitions[i].when)
            return true;
    }
    return false;
}

static rtk_status choose_default(rtk_builder *builder, int32_t machine,
                                 const rtk_machine_def *def) {
    int32_t *chosen = &builder->controller->states[machine].default_state;
    if (!def->default_state) {
        if (def->state_count > 1 && !has_sure_entry(def))
            return rtk_fail(builder->error, RTK_INVALID,
                            "say which state comes first, such as '%s'", def->states[0].name);
        *chosen = def->state_count ? machine + 1 : RTK_NO_INDEX;
        return RTK_OK;
    }
    *chosen = rtk_state_find(builder->controller, machine, def->default_state);
    builder->controller->asset.digest =
        rtk_hash_word(builder->controller->asset.digest, (uint64_t)*chosen);
    if (*chosen != RTK_NO_INDEX)
        return RTK_OK;
    rtk_suggestion suggestion = {.wrong = def->default_state};
    rtk_suggest_states(builder->controller, machine, &suggestion);
    return rtk_fail_unknown(builder->error, "state", &suggestion);
}

static rtk_status add_machine(rtk_builder *builder, int32_t machine, const rtk_machine_def *def) {
    for (uint32_t i = 0; i < def->transition_count; i++)
        RTK_TRY_AT(add_for_each_source(builder, machine, &def->transitions[i]), builder->error,
                   "transitions[%u].", i + 1);
    int32_t inner = machine + 1;
    for (uint32_t i = 0; i < def->state_count; i++) {
        RTK_TRY_AT(add_machine(builder, inner, &def->states[i].machine), builder->error,
                   "states.%s.", def->states[i].name);
        inner = builder->controller->states[inner].end;
    }
    RTK_TRY_AT(choose_default(builder, machine, def), builder->error, "default: ");
    return RTK_OK;
}

static void hang(rtk_state *source, rtk_transition *self) {
    if (self->origin == RTK_FROM_STATE && rtk_state_is_machine(source) && !self->condition &&
        self->def.exit_time < 0 && !rtk_is_timed_between(&self->def)) {
        source->exit = self;
        return;
    }
    const rtk_transition **list =
        self->origin == RTK_FROM_ENTRY ? &source->entries : &source->leaving;
    self->next = *list;
    *list = self;
}

/* Backwards, so that each list ends up in the order given. */
static rtk_status hang_all(rtk_builder *builder, int32_t root, uint32_t first) {
    rtk_controller *controller = builder->controller;
    uint8_t *soloed_origins =
        rtk_allocate(rtk_builder_allocator(builder), controller->states[root].end - root, 1);
    if (!soloed_origins)
        return rtk_out_of_memory(builder->error);
    for (uint32_t i = first; i < controller->transition_count; i++) {
        const rtk_transition *self = &controller->transitions[i];
        soloed_origins[self->source - root] |= self->def.solo << self->origin;
    }
    for (uint32_t i = controller->transition_count; i > first; i--) {
        rtk_transition *self = &controller->transitions[i - 1];
        bool outdone = !self->def.solo && soloed_origins[self->source - root] >> self->origin & 1;
        self->active = !self->def.mute && !outdone;
        if (self->active)
            hang(&controller->states[self->source], self);
    }
    rtk_free(rtk_builder_allocator(builder), soloed_origins);
    return RTK_OK;
}

rtk_status rtk_build_transitions(rtk_builder *builder, int32_t machine,
                                 const rtk_machine_def *def) {
    uint32_t first = builder->controller->transition_count;
    RTK_TRY(add_machine(builder, machine, def));
    return hang_all(builder, machine, first);
}
