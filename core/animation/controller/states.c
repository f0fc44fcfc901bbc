/* Lays a layer's states and sub-machines out in one list, and finds them by path. */
#include "animation/controller/builder.h"
#include "animation/matching/database.h"

#include <stdio.h>
#include <string.h>

static const rtk_field state_fields[] = {
    RTK_ASSET(rtk_state_def, motion, "motion", "A clip, a blend tree or a motion database."),
    RTK_DOUBLE(rtk_state_def, speed, "Negative plays the motion backwards.", .initial = {1},
               RTK_RANGE(-1e9, 1e9)),
    RTK_TEXT(rtk_state_def, speed_parameter, "A parameter that multiplies the speed."),
    RTK_DOUBLE(rtk_state_def, cycle_offset, "Where in its cycle the motion starts.",
               RTK_RANGE(-1e9, 1e9)),
    RTK_BOOL(rtk_state_def, foot_ik, "Keeps humanoid clips' feet where their source had them."),
    RTK_ASSET(rtk_state_def, on_enter, "host value", "Called when it starts to play."),
    RTK_ASSET(rtk_state_def, on_update, "host value", "Called on each tick that it plays."),
    RTK_ASSET(rtk_state_def, on_exit, "host value", "Called when it has faded out."),
};

const rtk_struct rtk_state_fields = {RTK_STRUCT("state", rtk_state_def, state_fields)};

rtk_state_def rtk_state_default(void) {
    rtk_state_def def;
    rtk_struct_defaults(&rtk_state_fields, &def);
    return def;
}

/* ---- Finding ---- */

static uint64_t child_key(int32_t machine, const char *name, size_t length) {
    return rtk_hash_word(rtk_name_of_bytes(name, length), (uint64_t)machine) | 1;
}

int32_t rtk_state_find(const rtk_controller *controller, int32_t machine, const char *path) {
    for (;;) {
        size_t length = strcspn(path, "/");
        const rtk_map_entry *entry =
            rtk_map_find(&controller->states_by_name, child_key(machine, path, length));
        if (!entry)
            return RTK_NO_INDEX;
        machine = (int32_t)entry->number;
        if (!path[length])
            return machine;
        path += length + 1;
    }
}

void rtk_suggest_states(const rtk_controller *controller, int32_t machine,
                        rtk_suggestion *suggestion) {
    const rtk_state *outer = &controller->states[machine];
    size_t prefix = *outer->path ? strlen(outer->path) + 1 : 0;
    for (int32_t i = machine + 1; i < outer->end; i++)
        rtk_suggest(suggestion, controller->states[i].path + prefix);
}

/* ---- Building ---- */

rtk_status rtk_machine_measure(const rtk_machine_def *def, int depth, rtk_machine_size *size,
                               rtk_error *error) {
    if ((def->state_count && !def->states) || (def->transition_count && !def->transitions))
        return rtk_fail(error, RTK_INVALID, "a list of states or transitions is missing");
    if (depth > RTK_MAX_NESTING)
        return rtk_fail(error, RTK_LIMIT, "sub-machines are nested past the limit of %d",
                        RTK_MAX_NESTING);
    size->machines++;
    for (uint32_t i = 0; i < def->transition_count && size->transitions <= RTK_MAX_EXPANDED; i++)
        size->transitions += 1 + (size_t)def->transitions[i].also_from_count;
    if (size->transitions > RTK_MAX_EXPANDED)
        return rtk_fail(error, RTK_LIMIT, "past the limit of %d transitions a layer",
                        RTK_MAX_EXPANDED);
    for (uint32_t i = 0; i < def->state_count; i++) {
        if (def->states[i].machine.state_count)
            RTK_TRY(rtk_machine_measure(&def->states[i].machine, depth + 1, size, error));
        else if (++size->plain_states > RTK_MAX_STATES)
            return rtk_fail(error, RTK_LIMIT, "past the limit of %d states a layer",
                            RTK_MAX_STATES);
    }
    return RTK_OK;
}

/* Its own, and then those of the machines around it. */
static rtk_status keep_tags(rtk_builder *builder, rtk_state_def *def, const rtk_state_def *outer) {
    for (uint32_t i = 0; i < def->tag_count; i++) {
        if (!def->tags || !def->tags[i])
            return rtk_fail(builder->error, RTK_INVALID, "tags[%u]: it is missing", i + 1);
    }
    const char **tags = rtk_arena_new(&builder->controller->asset.arena, const char *,
                                      def->tag_count + outer->tag_count);
    if (!tags)
        return rtk_out_of_memory(builder->error);
    for (uint32_t i = 0; i < def->tag_count; i++) {
        tags[i] = def->tags[i];
        RTK_TRY(rtk_builder_keep_text(builder, &tags[i]));
    }
    for (uint32_t i = 0; i < outer->tag_count; i++)
        tags[def->tag_count++] = outer->tags[i];
    def->tags = tags;
    return RTK_OK;
}

static rtk_status keep_path(rtk_builder *builder, rtk_state *state) {
    rtk_controller *controller = builder->controller;
    const char *outer = controller->states[state->parent].path;
    size_t size = strlen(outer) + strlen(state->def.name) + 2;
    char *path = rtk_arena_new(&controller->asset.arena, char, size);
    if (!path)
        return rtk_out_of_memory(builder->error);
    snprintf(path, size, "%s%s%s", outer, *outer ? "/" : "", state->def.name);
    state->path = path;
    return rtk_builder_keep_text(builder, &state->def.name);
}

static rtk_status check_state(const rtk_state_def *def, rtk_error *error) {
    RTK_TRY(rtk_struct_check(&rtk_state_fields, def, error));
    const rtk_machine_def *machine = &def->machine;
    if (!machine->state_count && (machine->transition_count || machine->default_state))
        return rtk_fail(error, RTK_INVALID,
                        "states: only a sub-machine has transitions or a default, and it needs "
                        "states; a state's transitions go in the machine around it");
    if (machine->state_count &&
        (def->motion || def->speed != 1 || def->speed_parameter || def->cycle_offset != 0))
        return rtk_fail(error, RTK_INVALID,
                        "motion: a sub-machine has no motion, speed or offset of its own");
    return RTK_OK;
}

static rtk_status add_states(rtk_builder *builder, int32_t machine, const rtk_machine_def *def);

static rtk_status add_state(rtk_builder *builder, int32_t machine, const rtk_state_def *def) {
    rtk_controller *controller = builder->controller;
    int32_t index = (int32_t)controller->state_count++;
    rtk_state *state = &controller->states[index];
    RTK_TRY(check_state(def, builder->error));
    *state = (rtk_state){*def, .layer = controller->states[machine].layer, .parent = machine,
                         .default_state = RTK_NO_INDEX, .speed_parameter = RTK_NO_INDEX};
    state->def.machine = (rtk_machine_def){0};
    RTK_TRY(keep_path(builder, state));
    RTK_TRY(keep_tags(builder, &state->def, &controller->states[machine].def));
    RTK_TRY(rtk_builder_keep_text(builder, &state->def.speed_parameter));
    RTK_TRY(rtk_builder_keep_motion(builder, def->motion));
    if (def->speed_parameter)
        RTK_TRY_AT(rtk_builder_need_number(builder, def->speed_parameter, &state->speed_parameter),
                   builder->error, "speed_parameter: ");
    rtk_asset *asset = &controller->asset;
    if (!rtk_asset_use(asset, def->on_enter) || !rtk_asset_use(asset, def->on_update) ||
        !rtk_asset_use(asset, def->on_exit))
        return rtk_out_of_memory(builder->error);
    controller->has_update_callbacks |= def->on_update != NULL;
    rtk_builder_digest(builder, &rtk_state_fields, def);
    return add_states(builder, index, &def->machine);
}

static rtk_status claim_name(rtk_builder *builder, int32_t machine, const char *name) {
    static const char *const reserved[] = {"any", "entry", "exit", "", NULL};
    rtk_controller *controller = builder->controller;
    if (rtk_index_of(reserved, name) >= 0 || strchr(name, '/'))
        return rtk_fail(builder->error, RTK_INVALID,
                        "a state cannot be named '%s': a name has no '/', and is not empty, any, "
                        "entry or exit",
                        name);
    rtk_map_entry *entry =
        rtk_map_insert(rtk_builder_allocator(builder), &controller->states_by_name,
                       child_key(machine, name, strlen(name)));
    if (!entry)
        return rtk_out_of_memory(builder->error);
    if (entry->number)
        return rtk_fail(builder->error, RTK_INVALID, "'%s' is given twice", name);
    entry->number = controller->state_count;
    return RTK_OK;
}

static rtk_status add_states(rtk_builder *builder, int32_t machine, const rtk_machine_def *def) {
    for (uint32_t i = 0; i < def->state_count; i++) {
        const char *name = def->states[i].name ? def->states[i].name : "";
        RTK_TRY_AT(claim_name(builder, machine, name), builder->error, "states: ");
        RTK_TRY_AT(add_state(builder, machine, &def->states[i]), builder->error, "states.%s.",
                   name);
    }
    builder->controller->states[machine].end = (int32_t)builder->controller->state_count;
    return RTK_OK;
}

rtk_status rtk_build_states(rtk_builder *builder, int32_t layer, const rtk_machine_def *def) {
    int32_t root = (int32_t)builder->controller->state_count++;
    builder->controller->states[root] = (rtk_state){.def = {.name = ""},
                                                    .path = "",
                                                    .layer = layer,
                                                    .parent = RTK_NO_INDEX,
                                                    .default_state = RTK_NO_INDEX};
    return add_states(builder, root, def);
}

/* ---- Synced layers ---- */

static rtk_status sync_state(rtk_builder *builder, const rtk_controller_layer *layer, int32_t state,
                             const rtk_state_def *def) {
    RTK_TRY(rtk_struct_check(&rtk_state_fields, def, builder->error));
    if (def->speed != 1 || def->speed_parameter || def->cycle_offset != 0 || def->tag_count ||
        def->on_enter || def->on_update || def->on_exit)
        return rtk_fail(builder->error, RTK_INVALID,
                        "motion: that is all that a synced layer gives a state");
    if (rtk_as_database(def->motion))
        return rtk_fail(builder->error, RTK_INVALID,
                        "motion: a motion database cannot follow another layer");
    if (def->motion && rtk_state_is_machine(&builder->controller->states[state]))
        return rtk_fail(builder->error, RTK_INVALID, "motion: a sub-machine has none of its own");
    RTK_TRY(rtk_builder_keep_motion(builder, def->motion));
    layer->motions[state - layer->root] = def->motion;
    builder->controller->asset.digest =
        rtk_hash_word(builder->controller->asset.digest, (uint64_t)state);
    return rtk_build_synced(builder, layer, state, &def->machine);
}

rtk_status rtk_build_synced(rtk_builder *builder, const rtk_controller_layer *layer,
                            int32_t machine, const rtk_machine_def *def) {
    if (def->transition_count || def->default_state)
        return rtk_fail(builder->error, RTK_INVALID,
                        "%s: a synced layer has those of the layer it follows",
                        def->default_state ? "default" : "transitions");
    for (uint32_t i = 0; i < def->state_count; i++) {
        const char *name = def->states[i].name ? def->states[i].name : "";
        int32_t state = rtk_state_find(builder->controller, machine, name);
        if (state == RTK_NO_INDEX) {
            rtk_suggestion suggestion = {.wrong = name};
            rtk_suggest_states(builder->controller, machine, &suggestion);
            rtk_error_set_unknown(builder->error, "state", &suggestion);
            rtk_error_prepend(builder->error, "states.%s: ", name);
            return RTK_NOT_FOUND;
        }
        RTK_TRY_AT(sync_state(builder, layer, state, &def->states[i]), builder->error, "states.%s.",
                   name);
    }
    return RTK_OK;
}
