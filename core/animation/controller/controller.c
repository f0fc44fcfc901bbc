/* Builds a controller: its parameters and layers. */
#include "animation/controller/builder.h"
#include "animation/matching/database.h"
#include "base/field.h"
#include "base/scalar.h"

#include <stdio.h>
#include <string.h>

static void controller_destroy(void *asset) {
    rtk_controller *self = asset;
    const rtk_allocator *allocator = &self->asset.arena.allocator;
    rtk_map_free(allocator, &self->overrides);
    if (self->original != self)
        return;
    rtk_map_free(allocator, &self->parameters_by_name);
    rtk_map_free(allocator, &self->states_by_name);
    rtk_array_free(allocator, &self->clips);
    rtk_array_free(allocator, &self->databases);
}

const rtk_asset_kind rtk_controller_kind = {
    .name = "controller", .size = sizeof(rtk_controller), .destroy = controller_destroy};

const char *const rtk_parameter_type_names[] = {"float", "int", "bool", "trigger", NULL};
const char *const rtk_transition_blend_names[] = {"default", "crossfade", "inertial", NULL};
static const char *const layer_mode_names[] = {"override", "additive", NULL};
static const char *const layer_space_names[] = {"local", "model", NULL};

static const rtk_field layer_fields[] = {
    RTK_TEXT(rtk_layer_def, name, "What calls know it by."),
    RTK_ENUM(rtk_layer_def, mode, layer_mode_names, "Whether it replaces or adds to those below."),
    RTK_DOUBLE(rtk_layer_def, weight, "How much of it shows.", .initial = {1}, RTK_RANGE(0, 1)),
    RTK_ASSET(rtk_layer_def, mask, "mask", "The nodes it moves, each with all below it."),
    RTK_TEXT(rtk_layer_def, sync, "An earlier layer whose machine it follows."),
    RTK_BOOL(rtk_layer_def, ik, "Whether IK goals are solved after it."),
    RTK_BOOL(rtk_layer_def, timing, "With `sync`: whether its motions' lengths count too."),
    RTK_ENUM(rtk_layer_def, space, layer_space_names, "Where its rotations are blended."),
};

const rtk_struct rtk_layer_fields = {RTK_STRUCT("layer", rtk_layer_def, layer_fields)};

rtk_layer_def rtk_layer_default(void) {
    rtk_layer_def def;
    rtk_struct_defaults(&rtk_layer_fields, &def);
    return def;
}

rtk_controller_def rtk_controller_default(void) {
    return (rtk_controller_def){0};
}

/* ---- What the parts share ---- */

rtk_status rtk_builder_keep_text(rtk_builder *builder, const char **text) {
    rtk_asset *asset = &builder->controller->asset;
    if (!*text)
        return RTK_OK;
    asset->digest = rtk_hash_word(asset->digest, rtk_name_of(*text));
    *text = rtk_arena_text(&asset->arena, *text);
    return *text ? RTK_OK : rtk_out_of_memory(builder->error);
}

void rtk_builder_digest(rtk_builder *builder, const rtk_struct *table, const void *def) {
    uint64_t *digest = &builder->controller->asset.digest;
    for (const rtk_field *field = table->fields; field < table->fields + table->field_count;
         field++) {
        if (!rtk_field_is_held(field))
            *digest =
                rtk_hash_bytes(*digest, (const char *)def + field->offset, rtk_field_size(field));
    }
}

const rtk_parameter_def *rtk_controller_parameters(const rtk_controller *controller,
                                                   uint32_t *count) {
    *count = controller->parameter_count;
    return controller->parameters;
}

rtk_status rtk_controller_lacks_parameter(const rtk_controller *controller, const char *name,
                                          rtk_error *error) {
    rtk_suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; i < controller->parameter_count; i++)
        rtk_suggest(&suggestion, controller->parameters[i].name);
    return rtk_fail_unknown(error, "parameter", &suggestion);
}

rtk_status rtk_builder_need_number(rtk_builder *builder, const char *name, int32_t *out) {
    const rtk_controller *controller = builder->controller;
    *out = rtk_controller_parameter(controller, rtk_name_of(name));
    if (*out == RTK_NO_INDEX)
        return rtk_controller_lacks_parameter(controller, name, builder->error);
    rtk_parameter_type type = controller->parameters[*out].type;
    if (type >= RTK_PARAMETER_BOOL)
        return rtk_fail(builder->error, RTK_INVALID, "parameter '%s' is a %s, not a number", name,
                        rtk_parameter_type_names[type]);
    return RTK_OK;
}

/* Sets `*is_new`, or fails for want of memory. */
static rtk_status meet(rtk_builder *builder, const rtk_motion *motion, bool *is_new) {
    rtk_map_entry *entry =
        rtk_map_insert(rtk_builder_allocator(builder), &builder->known_motions, (uintptr_t)motion);
    if (!entry)
        return rtk_out_of_memory(builder->error);
    *is_new = entry->number++ == 0;
    return RTK_OK;
}

static rtk_status note_motion(rtk_builder *builder, const rtk_motion *motion) {
    bool is_new = false;
    RTK_TRY(meet(builder, motion, &is_new));
    const rtk_blend_tree *tree = rtk_as_tree(motion);
    if (!is_new)
        return RTK_OK;
    if (rtk_as_database(motion))
        return rtk_array_push(rtk_builder_allocator(builder), &builder->controller->databases,
                              motion)
                   ? RTK_OK
                   : rtk_out_of_memory(builder->error);
    if (!tree)
        return rtk_array_push(rtk_builder_allocator(builder), &builder->controller->clips, motion)
                   ? RTK_OK
                   : rtk_out_of_memory(builder->error);
    int32_t index;
    for (uint32_t i = 0; i < tree->parameter_count; i++)
        RTK_TRY(rtk_builder_need_number(builder, tree->parameters[i], &index));
    for (uint32_t i = 0; i < tree->child_count; i++)
        RTK_TRY(note_motion(builder, tree->children[i].motion));
    return RTK_OK;
}

rtk_status rtk_builder_keep_motion(rtk_builder *builder, const rtk_motion *motion) {
    if (!motion)
        return RTK_OK;
    if (!rtk_asset_use(&builder->controller->asset, motion))
        return rtk_out_of_memory(builder->error);
    RTK_TRY_AT(note_motion(builder, motion), builder->error, "motion: ");
    return RTK_OK;
}

/* ---- Parameters ---- */

static rtk_status check_initial(const rtk_parameter_def *def, rtk_error *error) {
    double value = def->initial;
    if ((unsigned)def->type > RTK_PARAMETER_TRIGGER)
        return rtk_fail(error, RTK_INVALID, "its type is unknown");
    if (!isfinite(value) || (def->type != RTK_PARAMETER_FLOAT && value != floor(value)) ||
        (def->type == RTK_PARAMETER_INT && fabs(value) > 0x1p53) ||
        (def->type >= RTK_PARAMETER_BOOL && value != 0 && value != 1))
        return rtk_fail(error, RTK_INVALID, "%g is no value for its type, %s", value,
                        rtk_parameter_type_names[def->type]);
    return RTK_OK;
}

static rtk_status add_parameter(rtk_builder *builder, rtk_parameter_def def) {
    rtk_controller *self = builder->controller;
    RTK_TRY(check_initial(&def, builder->error));
    RTK_TRY(rtk_builder_keep_text(builder, &def.name));
    rtk_name name = rtk_name_of(def.name);
    if (rtk_controller_parameter(self, name) != RTK_NO_INDEX)
        return rtk_fail(builder->error, RTK_INVALID, "the name is given twice");
    rtk_map_entry *entry =
        rtk_map_insert(rtk_builder_allocator(builder), &self->parameters_by_name, name);
    if (!entry)
        return rtk_out_of_memory(builder->error);
    entry->number = self->parameter_count;
    self->parameters[self->parameter_count++] = def;
    self->asset.digest = rtk_hash_bytes(rtk_hash_word(self->asset.digest, def.type), &def.initial,
                                        sizeof def.initial);
    return RTK_OK;
}

static rtk_status add_parameters(rtk_builder *builder, const rtk_controller_def *def) {
    for (uint32_t i = 0; i < def->parameter_count; i++) {
        const char *name = def->parameters[i].name;
        if (!name || !*name)
            return rtk_fail(builder->error, RTK_INVALID, "parameters[%u]: it needs a name", i + 1);
        RTK_TRY_AT(add_parameter(builder, def->parameters[i]), builder->error,
                   "parameters.%s: ", name);
    }
    return RTK_OK;
}

/* ---- Layers ---- */

static int32_t find_layer(const rtk_controller *self, const char *name) {
    for (uint32_t i = 0; i < self->layer_count; i++) {
        if (strcmp(self->layers[i].def.name, name) == 0)
            return (int32_t)i;
    }
    return RTK_NO_INDEX;
}

static rtk_status follow_layer(rtk_builder *builder, rtk_controller_layer *layer,
                               const rtk_layer_def *def) {
    rtk_controller *self = builder->controller;
    int32_t followed = find_layer(self, def->sync);
    if (followed == RTK_NO_INDEX) {
        rtk_suggestion suggestion = {.wrong = def->sync};
        for (uint32_t i = 0; i < self->layer_count; i++)
            rtk_suggest(&suggestion, self->layers[i].def.name);
        rtk_error_set_unknown(builder->error, "earlier layer", &suggestion);
        rtk_error_prepend(builder->error, "sync: ");
        return RTK_NOT_FOUND;
    }
    layer->leader = self->layers[followed].leader;
    layer->root = self->layers[followed].root;
    self->layers[layer->leader].has_timed_follower |= def->timing;
    layer->motions = rtk_arena_new(&self->asset.arena, const rtk_motion *,
                                   self->states[layer->root].end - layer->root);
    if (!layer->motions)
        return rtk_out_of_memory(builder->error);
    return rtk_build_synced(builder, layer, layer->root, &def->machine);
}

static rtk_status add_layer(rtk_builder *builder, const rtk_layer_def *def) {
    rtk_controller *self = builder->controller;
    int32_t index = (int32_t)self->layer_count;
    rtk_controller_layer *layer = &self->layers[index];
    char name[32];
    RTK_TRY(rtk_struct_check(&rtk_layer_fields, def, builder->error));
    *layer = (rtk_controller_layer){*def, (int32_t)self->state_count, index};
    layer->def.machine = (rtk_machine_def){0};
    layer->def.sync = NULL;
    layer->def.name = rtk_layer_name(def->name, self->layer_count, name, sizeof name);
    RTK_TRY(rtk_builder_keep_text(builder, &layer->def.name));
    if (find_layer(self, layer->def.name) != RTK_NO_INDEX)
        return rtk_fail(builder->error, RTK_INVALID, "name: there already is a layer '%s'",
                        layer->def.name);
    if (def->timing && !def->sync)
        return rtk_fail(builder->error, RTK_INVALID, "timing: it is for a layer with `sync`");
    if (!rtk_asset_use(&self->asset, def->mask))
        return rtk_out_of_memory(builder->error);
    rtk_builder_digest(builder, &rtk_layer_fields, def);
    if (def->sync) {
        RTK_TRY(follow_layer(builder, layer, def));
    } else {
        RTK_TRY(rtk_build_states(builder, index, &def->machine));
        RTK_TRY(rtk_build_transitions(builder, layer->root, &def->machine));
    }
    self->asset.digest = rtk_hash_word(self->asset.digest, (uint64_t)layer->leader);
    self->layer_count++;
    return RTK_OK;
}

static rtk_status make_room(rtk_builder *builder, const rtk_controller_def *def) {
    rtk_controller *self = builder->controller;
    size_t states = 0, transitions = 0;
    for (uint32_t i = 0; i <= def->layer_count; i++) {
        rtk_machine_size size = {0};
        rtk_status status = rtk_machine_measure(i ? &def->layers[i - 1].machine : &def->machine, 0,
                                                &size, builder->error);
        if (status != RTK_OK && i)
            rtk_error_prepend(builder->error, "layers[%u]: ", i);
        RTK_TRY(status);
        states += size.plain_states + size.machines;
        transitions += size.transitions;
    }
    rtk_arena *arena = &self->asset.arena;
    self->parameters = rtk_arena_new(arena, rtk_parameter_def, def->parameter_count);
    self->layers = rtk_arena_new(arena, rtk_controller_layer, def->layer_count + 1);
    self->states = rtk_arena_new(arena, rtk_state, states);
    self->transitions = rtk_arena_new(arena, rtk_transition, transitions);
    return self->parameters && self->layers && self->states && self->transitions
               ? RTK_OK
               : rtk_out_of_memory(builder->error);
}

/* A condition may test a window of any layer's clips, so this comes last. */
static rtk_status check_windows(const rtk_controller *self, rtk_error *error) {
    for (uint32_t i = 0; i < self->transition_count; i++) {
        const rtk_transition *each = &self->transitions[i];
        RTK_TRY_AT(rtk_condition_check_windows(each->condition, self, error), error,
                   "the transition from '%s' to '%s': when: ", each->def.from, each->def.to);
    }
    return RTK_OK;
}

static rtk_status build(rtk_builder *builder, const rtk_controller_def *def) {
    if ((def->parameter_count && !def->parameters) || (def->layer_count && !def->layers))
        return rtk_fail(builder->error, RTK_INVALID, "a list of parameters or layers is missing");
    if (def->layer_count >= RTK_MAX_LAYERS)
        return rtk_fail(builder->error, RTK_LIMIT, "layers: past the limit of %d layers",
                        RTK_MAX_LAYERS);
    if ((unsigned)def->blend > RTK_TRANSITION_INERTIAL)
        return rtk_fail(builder->error, RTK_INVALID, "blend: it is unknown");
    rtk_controller *self = builder->controller;
    self->is_inertial = def->blend == RTK_TRANSITION_INERTIAL;
    self->asset.digest = rtk_hash_word(self->asset.digest, self->is_inertial);
    RTK_TRY(make_room(builder, def));
    RTK_TRY(add_parameters(builder, def));
    rtk_layer_def base = rtk_layer_default();
    base.machine = def->machine;
    base.ik = def->ik;
    RTK_TRY(add_layer(builder, &base));
    for (uint32_t i = 0; i < def->layer_count; i++)
        RTK_TRY_AT(add_layer(builder, &def->layers[i]), builder->error, "layers[%u].", i + 1);
    return check_windows(self, builder->error);
}

rtk_status rtk_controller_create(const rtk_allocator *allocator, const rtk_controller_def *def,
                                 rtk_controller **out, rtk_error *error) {
    rtk_controller *self = rtk_asset_create(allocator, &rtk_controller_kind, def->name);
    if (!self)
        return rtk_out_of_memory(error);
    self->original = self;
    rtk_builder builder = {self, .error = error};
    rtk_status status = build(&builder, def);
    rtk_map_free(rtk_builder_allocator(&builder), &builder.known_motions);
    if (status == RTK_OK)
        *out = self;
    else
        rtk_release(self);
    return status;
}

const char *rtk_layer_name(const char *given, uint32_t index, char *text, size_t size) {
    if (given && *given)
        return given;
    if (index == 0)
        return "base";
    snprintf(text, size, "layer_%u", index + 1);
    return text;
}
