#include "world/input.h"

#include "base/maths.h"
#include "world/property.h"

enum { DOWN };

const rtk_kind rtk_input_kind = {
    .name = "input",
    .owned_by = "world",
    .help = "Named actions, set by a host, the viewer or a scenario.",
    .flags = RTK_KIND_INSEPARABLE,
    .size = sizeof(rtk_object),
    .lists = {[DOWN] = RTK_LIST_OF("actions down", rtk_name, RTK_FIELD_TEXT)},
};

static rtk_live_action *find_action(const rtk_world *world, const char *text) {
    rtk_name name = rtk_name_of(text);
    for (size_t i = 0; i < world->input.count; i++) {
        if (world->input.items[i].name == name)
            return &world->input.items[i];
    }
    return NULL;
}

rtk_status rtk_input_action(rtk_world *world, const char *text, rtk_live_action **out) {
    if (!text)
        return rtk_refuse(world, RTK_INVALID, "input: the action's name is missing");
    if (strlen(text) > RTK_LONGEST_ACTION_NAME)
        return rtk_refuse(world, RTK_LIMIT, "input: '%.80s' is past the limit of %d bytes", text,
                          RTK_LONGEST_ACTION_NAME);
    if (!find_action(world, text)) {
        rtk_live_action added = {.name = rtk_name_of(text)};
        memcpy(added.text, text, strlen(text) + 1);
        if (!rtk_array_push(&world->allocator, &world->input, added))
            return rtk_out_of_memory(&world->error);
    }
    *out = find_action(world, text);
    return RTK_OK;
}

/* Checks what is being given to an action, and finds or adds the action. */
static rtk_status open_action(rtk_world *world, const char *text, rtk_value *given,
                              rtk_live_action **out) {
    if (given->type == RTK_TYPE_VEC2)
        *given = rtk_vec3_value((rtk_vec3){given->vec2.x, given->vec2.y, 0});
    static const rtk_field number = {.type = RTK_FIELD_FLOAT};
    const rtk_field *field =
        given->type == RTK_TYPE_VEC3 ? rtk_field_for_type(given->type) : &number;
    RTK_TRY_AT(rtk_accept(world, field, given), &world->error, "input '%s': ", text ? text : "");
    return rtk_input_action(world, text, out);
}

rtk_status rtk_input_set(rtk_world *world, const char *action, rtk_value value) {
    if (value.type == RTK_TYPE_BOOL || value.type == RTK_TYPE_NIL)
        value = rtk_number_value(value.type == RTK_TYPE_BOOL && value.boolean);
    rtk_live_action *live;
    RTK_TRY(open_action(world, action, &value, &live));
    bool was_down = live->value != 0;
    bool is_vector = value.type == RTK_TYPE_VEC3;
    live->axis = is_vector ? value.vec3 : (rtk_vec3){(float)value.number, 0, 0};
    live->value = is_vector ? rtk_vec3_exact_length(value.vec3) : value.number;
    bool toggled = was_down != (live->value != 0);
    live->unseen_by_tick.toggles += toggled;
    live->unseen_by_frame.toggles += toggled;
    live->unseen_by_tick.was_set = true;
    return RTK_OK;
}

rtk_status rtk_input_add(rtk_world *world, const char *action, rtk_value delta) {
    rtk_live_action *live;
    RTK_TRY(open_action(world, action, &delta, &live));
    live->delta_is_vector = delta.type == RTK_TYPE_VEC3;
    for (int i = 0; i < (live->delta_is_vector ? 3 : 1); i++) {
        double amount = live->delta_is_vector ? delta.floats[i] : delta.number;
        live->unseen_by_tick.delta[i] += amount;
        live->unseen_by_frame.delta[i] += amount;
    }
    return RTK_OK;
}

/* A view holds one press and one release at most; any more wait their turn. */
static rtk_action latch(const rtk_live_action *live, rtk_unseen_input *unseen) {
    bool down = live->value != 0;
    bool was_down = down != (unseen->toggles % 2 == 1);
    uint32_t seen = unseen->toggles < 2 ? unseen->toggles : 2;
    const double *delta = unseen->delta;
    rtk_action view = {
        .axis = live->axis,
        .value = live->value,
        .delta = live->delta_is_vector
                     ? rtk_vec3_value((rtk_vec3){(float)delta[0], (float)delta[1], (float)delta[2]})
                     : rtk_number_value(delta[0]),
        .down = down,
        .pressed = seen == 2 || (seen == 1 && !was_down),
        .released = seen == 2 || (seen == 1 && was_down),
    };
    *unseen = (rtk_unseen_input){.toggles = unseen->toggles - seen};
    return view;
}

/* Where the name is or belongs in the list, which is sorted so that its order has no past. */
static uint32_t place_among_down(const rtk_object *state, rtk_name name) {
    const rtk_name *names = rtk_items(state, DOWN);
    uint32_t place = 0;
    while (place < rtk_item_count(state, DOWN) && names[place] < name)
        place++;
    return place;
}

static bool down_before_toggles(const rtk_live_action *live) {
    return (live->value != 0) != (live->unseen_by_tick.toggles % 2 == 1);
}

void rtk_input_latch_tick(rtk_world *world) {
    const rtk_object *state = rtk_first(world, &rtk_input_kind);
    for (size_t i = 0; i < world->input.count; i++) {
        rtk_live_action *live = &world->input.items[i];
        rtk_unseen_input *unseen = &live->unseen_by_tick;
        if (!rtk_runs(world, state)) {
            live->tick_view = latch(live, unseen);
            continue;
        }
        uint32_t place = place_among_down(state, live->name);
        bool listed = place < rtk_item_count(state, DOWN) &&
                      ((const rtk_name *)rtk_items(state, DOWN))[place] == live->name;
        /* After a seek, edges count from what the ticks had seen by then. */
        if (listed != down_before_toggles(live))
            unseen->toggles = unseen->toggles ? unseen->toggles - 1 : unseen->was_set;
        live->tick_view = latch(live, unseen);
        if (listed && !down_before_toggles(live))
            rtk_remove_item(state, DOWN, place);
        else if (!listed && down_before_toggles(live))
            rtk_defer(world, rtk_insert_item(state, DOWN, place, &live->name));
    }
}

void rtk_input_latch_frame(rtk_world *world) {
    for (size_t i = 0; i < world->input.count; i++) {
        rtk_live_action *live = &world->input.items[i];
        live->frame_view = latch(live, &live->unseen_by_frame);
    }
}

rtk_action rtk_input_read(const rtk_world *world, const char *action) {
    const rtk_live_action *live = find_action(world, action);
    rtk_action view = {0};
    if (live)
        view = world->in_tick ? live->tick_view : live->frame_view;
    if (live && !world->in_tick) {
        view.axis = live->axis;
        view.value = live->value;
        view.down = live->value != 0;
    }
    if (view.delta.type == RTK_TYPE_NIL)
        view.delta = live && live->delta_is_vector ? rtk_vec3_value(RTK_ZERO) : rtk_number_value(0);
    return view;
}
