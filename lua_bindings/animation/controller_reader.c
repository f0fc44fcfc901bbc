/* `retake.controller`: from nested tables to a definition. Each function reads the value on top. */
#include "lua_bindings/animation/controller.h"

#include <string.h>

#define MACHINE_KEYS "default", "states", "transitions"

static const rtk_field flag_field = {.type = RTK_FIELD_BOOL};

static uint32_t read_list_length(rtkl_reader *reader) {
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    return (uint32_t)rtkl_read_length(reader, -1);
}

/* ---- Parameters ---- */

const char *const rtkl_parameter_types[] = {"float", "int", "bool", "trigger", NULL};

static rtk_parameter_type read_type(rtkl_reader *reader) {
    static const rtk_field type = {
        .type = RTK_FIELD_ENUM, .choices = rtkl_parameter_types, .flags = RTK_REQUIRED};
    return (rtk_parameter_type)rtk_index_of(rtkl_parameter_types,
                                            rtkl_read_value(reader, -1, &type).text);
}

static void read_parameter(rtkl_reader *reader, rtk_parameter_def *def) {
    if (!lua_istable(reader->L, -1)) {
        def->type = read_type(reader);
        return;
    }
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART, "type", "default"));
    rtkl_enter_either(reader, -1, "type", 1);
    def->type = read_type(reader);
    rtkl_leave(reader);
    if (rtkl_enter_either(reader, -1, "default", 2))
        def->initial = def->type >= RTK_PARAMETER_BOOL
                           ? rtkl_read_value(reader, -1, &flag_field).boolean
                           : rtkl_read_number(reader, -1);
    rtkl_leave(reader);
}

static void read_parameters(rtkl_reader *reader, rtk_controller_def *def) {
    size_t count;
    const char **names = rtkl_read_sorted_keys(reader, -1, &count);
    rtk_parameter_def *parameters = rtkl_scratch(reader, count, sizeof *parameters);
    for (size_t i = 0; i < count; i++) {
        parameters[i].name = names[i];
        rtkl_enter(reader, -1, names[i]);
        read_parameter(reader, &parameters[i]);
        rtkl_leave(reader);
    }
    def->parameters = parameters;
    def->parameter_count = (uint32_t)count;
}

/* ---- Machines ---- */

/* In a table, a time is left out by leaving it out. */
static void refuse_negative(rtkl_reader *reader, const char *key) {
    static const rtk_field time = {.type = RTK_FIELD_DOUBLE, RTK_AT_LEAST(0)};
    if (rtkl_enter(reader, -1, key)) {
        rtkl_read_value(reader, -1, &time);
        rtkl_leave(reader);
    }
}

/* False, having read nothing, unless `from` is a list. */
static bool read_sources(rtkl_reader *reader, rtk_transition_def *def) {
    if (!rtkl_enter(reader, -1, "from"))
        return false;
    bool is_list = lua_istable(reader->L, -1);
    if (is_list) {
        rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
        size_t count = rtkl_read_length(reader, -1);
        if (!count)
            rtkl_reader_error(reader, "the list names no state");
        const char **names = rtkl_scratch(reader, count, sizeof *names);
        for (size_t i = 0; i < count; i++) {
            rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
            names[i] = rtkl_read_text(reader, -1);
            rtkl_leave(reader);
        }
        def->from = names[0];
        def->also_from = names + 1;
        def->also_from_count = (uint32_t)count - 1;
    }
    rtkl_leave(reader);
    return is_list;
}

static void read_between(rtkl_reader *reader, rtk_transition_def *def) {
    if (!rtkl_enter(reader, -1, "between"))
        return;
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    size_t count = rtkl_read_length(reader, -1);
    if (count < 1 || count > 2)
        rtkl_reader_error(reader, "expected {earliest, latest} or {earliest}, in cycles");
    double *times[] = {&def->earliest, &def->latest};
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        *times[i] = rtkl_read_number(reader, -1);
        rtkl_leave(reader);
    }
    if (count == 2 && def->latest == 0)
        rtkl_reader_error(reader, "the latest time must be above 0");
    rtkl_leave(reader);
}

static rtk_transition_def read_transition(rtkl_reader *reader) {
    rtk_transition_def def = rtk_transition_default();
    const char *interrupt = rtkl_read_text_at(reader, -1, "interrupt");
    bool both = interrupt && strcmp(interrupt, "both") == 0;
    const char *own_keys[5] = {"self", "between"}, **next_key = own_keys + 2;
    if (both)
        *next_key++ = "interrupt";
    if (read_sources(reader, &def))
        *next_key = "from";
    rtkl_read_struct(reader, -1, transition_fields(), &def, own_keys);
    read_between(reader, &def);
    if (both)
        def.interrupt = RTK_INTERRUPT_SOURCE_THEN_DESTINATION;
    if (rtkl_enter(reader, -1, "self")) {
        def.to_self = rtkl_read_value(reader, -1, &flag_field).boolean;
        rtkl_leave(reader);
    }
    refuse_negative(reader, "exit_time");
    refuse_negative(reader, "duration");
    refuse_negative(reader, "duration_cycles");
    return def;
}

/* What one layer's tables have come to so far. Tables that are used twice count twice. */
typedef struct tally {
    size_t states, transitions;
    int depth;
} tally;

/* Without the path, which may be too long to leave room for the cause. */
static void check_limit(rtkl_reader *reader, size_t count, int limit, const char *what) {
    if (count <= (size_t)limit)
        return;
    reader->depth = reader->depth > 4 ? 4 : reader->depth;
    rtkl_reader_error(reader, "past the limit of %d %s", limit, what);
}

static void read_tags(rtkl_reader *reader, rtk_state_def *def) {
    bool is_list = lua_istable(reader->L, -1);
    def->tag_count = is_list ? read_list_length(reader) : 1;
    const char **tags = rtkl_scratch(reader, def->tag_count, sizeof *tags);
    for (uint32_t i = 0; is_list && i < def->tag_count; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        tags[i] = rtkl_read_text(reader, -1);
        rtkl_leave(reader);
    }
    if (!is_list)
        tags[0] = rtkl_read_text(reader, -1);
    def->tags = tags;
}

static const rtk_host_value *read_callback(rtkl_reader *reader, const char *key) {
    if (!rtkl_enter(reader, -1, key))
        return NULL;
    const rtk_host_value *function = rtkl_read_function(reader, -1);
    rtkl_leave(reader);
    return function;
}

static rtk_machine_def read_machine(rtkl_reader *reader, tally *so_far);

static rtk_state_def read_state(rtkl_reader *reader, tally *so_far) {
    static const rtk_field motion = {.type = RTK_FIELD_ASSET, .refers_to = "motion"};
    rtk_state_def def = rtk_state_default();
    if (!lua_istable(reader->L, -1)) {
        def.motion = rtkl_read_value(reader, -1, &motion).asset;
        return def;
    }
    if (rtkl_enter(reader, -1, "speed")) {
        def.speed_parameter =
            lua_type(reader->L, -1) == LUA_TSTRING ? lua_tostring(reader->L, -1) : NULL;
        rtkl_leave(reader);
    }
    rtkl_read_struct(reader, -1, state_fields(), &def,
                     RTKL_KEYS(MACHINE_KEYS, "tags", "tag", "on_enter", "on_update", "on_exit",
                               def.speed_parameter ? "speed" : NULL));
    if (rtkl_enter(reader, -1, "tags") || rtkl_enter(reader, -1, "tag")) {
        read_tags(reader, &def);
        rtkl_leave(reader);
    }
    def.on_enter = read_callback(reader, "on_enter");
    def.on_update = read_callback(reader, "on_update");
    def.on_exit = read_callback(reader, "on_exit");
    so_far->depth++;
    def.machine = read_machine(reader, so_far);
    so_far->depth--;
    return def;
}

static void read_states(rtkl_reader *reader, tally *so_far, rtk_machine_def *def) {
    check_limit(reader, (size_t)so_far->depth, RTK_MAX_NESTING, "nested sub-machines");
    size_t count;
    const char **names = rtkl_read_sorted_keys(reader, -1, &count);
    rtk_state_def *states = rtkl_scratch(reader, count, sizeof *states);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter(reader, -1, names[i]);
        states[i] = read_state(reader, so_far);
        states[i].name = names[i];
        rtkl_leave(reader);
        so_far->states += !states[i].machine.state_count;
        check_limit(reader, so_far->states, RTK_MAX_STATES, "states a layer");
    }
    def->states = states;
    def->state_count = (uint32_t)count;
}

static void read_transitions(rtkl_reader *reader, tally *so_far, rtk_machine_def *def) {
    def->transition_count = read_list_length(reader);
    so_far->transitions += def->transition_count;
    check_limit(reader, so_far->transitions, RTK_MAX_EXPANDED, "transitions a layer");
    rtk_transition_def *transitions =
        rtkl_scratch(reader, def->transition_count, sizeof *transitions);
    for (uint32_t i = 0; i < def->transition_count; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        transitions[i] = read_transition(reader);
        rtkl_leave(reader);
    }
    def->transitions = transitions;
}

static rtk_machine_def read_machine(rtkl_reader *reader, tally *so_far) {
    rtk_machine_def def = {.default_state = rtkl_read_text_at(reader, -1, "default")};
    if (rtkl_enter(reader, -1, "states")) {
        read_states(reader, so_far, &def);
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, -1, "transitions")) {
        read_transitions(reader, so_far, &def);
        rtkl_leave(reader);
    }
    return def;
}

/* ---- Layers ---- */

/* Pushes a copy of the table without its list part. */
static void push_named_part(lua_State *L, size_t length) {
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, -3);) {
        bool is_listed = lua_isinteger(L, -2) && (uint64_t)lua_tointeger(L, -2) - 1 < length;
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        if (is_listed)
            lua_pop(L, 2);
        else
            lua_rawset(L, -4);
    }
}

/* One node's name, or a list of them, with `name = weight` for those that are not whole. */
static rtk_mask_node *read_mask_nodes(rtkl_reader *reader, size_t *count) {
    static const rtk_field weight = {.type = RTK_FIELD_FLOAT, RTK_RANGE(0, 1)};
    lua_State *L = reader->L;
    if (!lua_istable(L, -1)) {
        rtk_mask_node *only = rtkl_scratch(reader, *count = 1, sizeof *only);
        *only = (rtk_mask_node){rtkl_read_text(reader, -1), 1};
        return only;
    }
    size_t listed = rtkl_read_length(reader, -1), named;
    push_named_part(L, listed);
    const char **names = rtkl_read_sorted_keys(reader, -1, &named);
    lua_pop(L, 1);
    rtk_mask_node *nodes = rtkl_scratch(reader, *count = listed + named, sizeof *nodes);
    for (size_t i = 0; i < listed; i++) {
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        nodes[i] = (rtk_mask_node){rtkl_read_text(reader, -1), 1};
        rtkl_leave(reader);
    }
    for (size_t i = 0; i < named; i++) {
        rtkl_enter(reader, -1, names[i]);
        double share = lua_isboolean(L, -1) ? lua_toboolean(L, -1)
                                            : rtkl_read_value(reader, -1, &weight).number;
        nodes[listed + i] = (rtk_mask_node){names[i], (float)share};
        rtkl_leave(reader);
    }
    return nodes;
}

static bool push_mask(rtkl_reader *reader, int index, void *unused) {
    (void)unused;
    size_t count;
    lua_pushvalue(reader->L, index);
    const rtk_mask_node *nodes = read_mask_nodes(reader, &count);
    lua_pop(reader->L, 1);
    rtk_mask *mask = NULL;
    rtk_error error;
    return rtkl_push_built(reader->L, rtk_mask_create(NULL, nodes, (uint32_t)count, &mask, &error),
                           &mask, &error);
}

const rtkl_shorthand rtkl_mask_shorthand = {"mask", push_mask};

rtk_layer_def rtkl_read_layer(rtkl_reader *reader) {
    rtk_layer_def def = rtk_layer_default();
    rtkl_read_struct(reader, -1, layer_fields(), &def, RTKL_KEYS(MACHINE_KEYS, "mask"));
    if (rtkl_enter(reader, -1, "mask")) {
        def.mask = rtkl_read_short_asset(reader, -1, "mask");
        rtkl_leave(reader);
    }
    def.machine = read_machine(reader, &(tally){0});
    return def;
}

static void read_layers(rtkl_reader *reader, rtk_controller_def *def) {
    def->layer_count = read_list_length(reader);
    check_limit(reader, def->layer_count + 1, RTK_MAX_LAYERS, "layers");
    rtk_layer_def *layers = rtkl_scratch(reader, def->layer_count, sizeof *layers);
    for (uint32_t i = 0; i < def->layer_count; i++) {
        rtkl_enter_item(reader, -1, i + 1);
        layers[i] = rtkl_read_layer(reader);
        rtkl_leave(reader);
    }
    def->layers = layers;
}

rtk_transition_blend rtkl_read_transition_blend(rtkl_reader *reader, int index) {
    static const char *const names[] = {"default", "crossfade", "inertial", NULL};
    static const rtk_field field = {.type = RTK_FIELD_ENUM, .choices = names};
    if (!rtkl_enter(reader, index, "blend"))
        return RTK_TRANSITION_DEFAULT;
    int blend = rtk_index_of(names, rtkl_read_value(reader, -1, &field).text);
    rtkl_leave(reader);
    return (rtk_transition_blend)blend;
}

int rtkl_controller_new(lua_State *L) {
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "controller", 1);
    lua_pushvalue(L, 1);
    static const rtk_field fields[] = {RTK_BOOL(rtk_controller_def, ik, "Of the first layer.")};
    static const rtk_struct options = {RTK_STRUCT("controller", rtk_controller_def, fields)};
    rtk_controller_def def = rtk_controller_default();
    rtkl_read_struct(&reader, -1, &options, &def,
                     RTKL_KEYS(MACHINE_KEYS, "name", "parameters", "layers", "blend"));
    def.blend = rtkl_read_transition_blend(&reader, -1);
    def.name = rtkl_read_text_at(&reader, -1, "name");
    if (rtkl_enter(&reader, -1, "parameters")) {
        read_parameters(&reader, &def);
        rtkl_leave(&reader);
    }
    def.machine = read_machine(&reader, &(tally){0});
    if (rtkl_enter(&reader, -1, "layers")) {
        read_layers(&reader, &def);
        rtkl_leave(&reader);
    }
    rtk_controller *controller;
    rtk_error error;
    if (rtk_controller_create(NULL, &def, &controller, &error) != RTK_OK)
        rtkl_reader_error(&reader, "%s", error.message);
    return rtkl_push_built(L, RTK_OK, &controller, &error);
}
