#include "animation/machine/windows.h"

#include "animation/machine/context.h"
#include "world/events.h"

static const rtk_field window_fields[] = {
    RTK_TEXT(rtk_open_window, name, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE(rtk_open_window, layer),
};

RTK_STATE_BEGIN
typedef struct open_windows {
    rtk_object object;
    uint8_t unused[8];
} open_windows;
RTK_STATE_END

static const rtk_field fields[] = {RTK_PADDING(open_windows, unused)};

/* An identity makes it a value of its animator, which a recorder with `only` brings back too. */
const rtk_kind rtk_open_windows_kind = {
    .name = "open windows",
    .owned_by = "animator",
    .size = sizeof(open_windows),
    .fields = RTK_TABLE(open_windows, fields),
    .identity_size = sizeof(uint64_t),
    .lists = {RTK_LIST("windows", rtk_open_window, window_fields)},
};

/* ---- A place in a clip ---- */

typedef struct place {
    const rtk_clip *clip; /* NULL where no window is open. */
    double cycles; /* This lies just ahead of the head, so that an edge is behind it at once. */
    double rate;   /* The clip's cycles in a second. */
} place;

static place place_of(rtk_animator_view *view, uint32_t layer, const rtk_pace *pace) {
    const rtk_layer *own = &view->layers[layer];
    rtk_weighed_motion mix =
        own->leader == (int32_t)layer
            ? pace->mix
            : rtk_weigh(view, layer, rtk_layer_latest(&view->layers[own->leader]), 1);
    if (!mix.has_windows || own->weight == 0)
        return (place){0};
    const rtk_sample *sample = rtk_heaviest_sample(view->weighing, &mix);
    bool backwards = (pace->rate < 0) != (sample->speed < 0);
    double cycles = rtk_sample_position(sample, pace->phase) +
                    (backwards ? -RTK_CYCLE_TOLERANCE : RTK_CYCLE_TOLERANCE);
    return (place){sample->clip, sample->clip->loop ? cycles - floor(cycles) : cycles,
                   rtk_sample_rate(sample, pace->phase, pace->rate)};
}

static bool is_inside(const place *at, uint32_t window) {
    double time = at->cycles * at->clip->duration;
    return time >= at->clip->windows[window].start && time < at->clip->windows[window].stop;
}

static bool is_in_window(const place *at, rtk_name name) {
    for (uint32_t i = 0; at->clip && i < at->clip->window_count; i++) {
        if (at->clip->window_names[i] == name && is_inside(at, i))
            return true;
    }
    return false;
}

static double cycles_until(const place *at, double time) {
    double cycles = (time / at->clip->duration - at->cycles) * (at->rate < 0 ? -1 : 1);
    return cycles > 0 ? cycles : at->clip->loop ? cycles + 1 : INFINITY;
}

static double wait_for_edge(const place *at, double within) {
    double cycles = INFINITY, rate = fabs(at->rate);
    for (uint32_t i = 0; rate > 0 && i < at->clip->window_count; i++) {
        const rtk_clip_window *window = &at->clip->windows[i];
        cycles = rtk_min(cycles,
                         rtk_min(cycles_until(at, window->start), cycles_until(at, window->stop)));
    }
    return cycles > rate * within ? INFINITY
                                  : rtk_min((cycles + RTK_CYCLE_TOLERANCE) / rate, within);
}

/* ---- The record ---- */

/* Scripts hear of a name once, however many layers have it open. */
static void announce(rtk_animator_view *view, rtk_name name, bool opens) {
    rtk_condition_inputs open = rtk_condition_inputs_of(view);
    uint32_t count = 0;
    for (uint32_t i = 0; i < open.window_count; i++)
        count += open.windows[i].name == name;
    if (count == (opens ? 1 : 0))
        rtk_notice_window(view, rtk_text(view->world, name), opens);
    /* A condition may wait for this, so it ends a steady tick. */
    rtk_edit(view->animator);
}

static rtk_status open_window(rtk_animator_view *view, int64_t layer, const char *name) {
    rtk_open_window window = {.layer = layer};
    RTK_TRY(rtk_intern(view->world, name, &window.name));
    const rtk_object *record = rtk_lookup_any(view->world, view->animator->windows);
    if (!record) {
        record = rtk_create(view->world, &rtk_open_windows_kind, NULL, view->animator->object.id);
        if (!record)
            return RTK_NO_MEMORY;
        ((rtk_animator_data *)rtk_edit(view->animator))->windows = record->id;
    }
    RTK_TRY(rtk_append_item(record, 0, &window));
    announce(view, window.name, true);
    return RTK_OK;
}

static bool is_recorded(const rtk_animator_view *view, int64_t layer, rtk_name name) {
    rtk_condition_inputs open = rtk_condition_inputs_of(view);
    for (uint32_t i = 0; i < open.window_count; i++) {
        if (open.windows[i].layer == layer && open.windows[i].name == name)
            return true;
    }
    return false;
}

/* Makes the layer's part of the record agree with a place. What closes is announced first. */
static void move_to(rtk_animator_view *view, int64_t layer, const place *at) {
    const void *record = rtk_lookup_any(view->world, view->animator->windows);
    if ((at->clip || (record && rtk_item_count(record, 0))) && rtk_gives_up(view))
        return;
    for (uint32_t i = 0; record && i < rtk_item_count(record, 0);) {
        rtk_open_window window = ((const rtk_open_window *)rtk_items(record, 0))[i];
        if (window.layer != layer || is_in_window(at, window.name)) {
            i++;
            continue;
        }
        rtk_remove_item(record, 0, i);
        announce(view, window.name, false);
    }
    for (uint32_t i = 0; at->clip && i < at->clip->window_count; i++) {
        if (is_inside(at, i) && !is_recorded(view, layer, at->clip->window_names[i]))
            rtk_defer(view->world, open_window(view, layer, at->clip->windows[i].name));
    }
}

double rtk_update_windows(rtk_animator_view *view, uint32_t leader, const rtk_pace *pace,
                          double within) {
    double wait = INFINITY;
    for (uint32_t layer = leader; layer < view->layer_count; layer++) {
        if (view->layers[layer].leader != (int32_t)leader)
            continue;
        place at = place_of(view, layer, pace);
        move_to(view, layer, &at);
        wait = at.clip ? rtk_min(wait, wait_for_edge(&at, within)) : wait;
    }
    return wait;
}

void rtk_close_windows(rtk_animator_view *view, uint32_t leader) {
    for (uint32_t layer = leader; view->animator->windows && layer < view->layer_count; layer++) {
        if (view->layers[layer].leader == (int32_t)leader)
            move_to(view, layer, &(place){0});
    }
}

void rtk_show_sequence_windows(rtk_world *world, rtk_id entity, const rtk_clip *clip, double time) {
    const rtk_animator_data *animator = rtk_animator_of(world, entity);
    clip = clip && clip->window_count ? clip : NULL;
    if (!animator || !(clip || animator->windows) || !rtk_runs(world, animator))
        return;
    rtk_animator_view view = rtk_animator_view_of(world, animator);
    move_to(&view, RTK_NO_INDEX,
            &(place){clip, clip ? time / clip->duration + RTK_CYCLE_TOLERANCE : 0});
    rtk_deliver_notices(&view);
    rtk_defer(world, rtk_animator_view_status(&view));
}

/* ---- Asking ---- */

/* This goes by the heads, not by the record, so it is right straight after a call to play. */
static bool is_open(rtk_animator_view *view, rtk_name name) {
    for (uint32_t layer = 0; layer < view->layer_count; layer++) {
        uint32_t leader = (uint32_t)view->layers[layer].leader;
        view->weighing->samples.count = 0;
        rtk_pace pace = rtk_pace_of(view, leader, rtk_layer_latest(&view->layers[leader]));
        place at = place_of(view, layer, &pace);
        if (is_in_window(&at, name))
            return true;
    }
    return is_recorded(view, RTK_NO_INDEX, name);
}

typedef struct name_search {
    rtk_suggestion suggestion;
    bool is_found;
} name_search;

static rtk_status search_windows(void *context, const rtk_motion *motion) {
    name_search *search = context;
    const rtk_clip *clip = rtk_asset_is(motion, &rtk_clip_kind) ? motion : NULL;
    for (uint32_t i = 0; clip && i < clip->window_count; i++) {
        search->is_found |= strcmp(clip->windows[i].name, search->suggestion.wrong) == 0;
        rtk_suggest(&search->suggestion, clip->windows[i].name);
    }
    return RTK_OK;
}

/* It is no error, because a clip that has the window may yet be played. With no controller that is
 * usual, so only a near miss is warned of. Each name is settled once for a controller. */
static rtk_status warn_if_misspelt(rtk_animator_view *view, const char *name) {
    rtk_world *world = view->world;
    const rtk_controller *controller = view->controller;
    rtk_map *settled = &view->system->rigs.warned;
    uint64_t key = rtk_hash_word(rtk_name_of(name), controller ? controller->asset.digest : 0) | 1;
    if (rtk_map_find(settled, key))
        return RTK_OK;
    name_search search = {{.wrong = name}};
    for (size_t i = 0; controller && i < controller->clips.count; i++)
        search_windows(&search, rtk_controller_clip(controller, controller->clips.items[i]));
    for (uint32_t i = 0; i < view->layer_count; i++)
        RTK_TRY(rtk_motion_visit(&world->allocator,
                                 rtk_held(world, rtk_layer_latest(&view->layers[i])->motion),
                                 search_windows, &search, &world->error));
    const char *nearest = search.suggestion.best;
    if (!search.is_found && !controller && !nearest)
        return RTK_OK;
    if (!rtk_map_insert(&world->allocator, settled, key))
        return rtk_out_of_memory(&world->error);
    if (search.is_found)
        return RTK_OK;
    rtk_error unknown = {0};
    rtk_error_set_unknown(&unknown, "window", &search.suggestion);
    rtk_warn(world, "%s: in_window: %s", rtk_label_of(view->animator).text, unknown.message);
    return RTK_OK;
}

rtk_status rtk_animator_in_window(rtk_world *world, rtk_animator animator, const char *name,
                                  bool *out) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    *out = name && is_open(&view, rtk_name_of(name));
    return rtk_animator_close(&view, name && !*out ? warn_if_misspelt(&view, name) : RTK_OK);
}
