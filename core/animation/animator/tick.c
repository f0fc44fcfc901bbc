#include "animation/animator/tick.h"

#include "animation/animator/root_motion.h"
#include "animation/machine/context.h"
#include "animation/machine/inertia.h"
#include "animation/machine/machine.h"
#include "animation/machine/parameters.h"
#include "animation/machine/value_jumps.h"

/* Work that only some ticks have. The full tick and the steady one both go by these two tables, so
 * a new chore cannot be skipped by mistake. */
typedef struct chore {
    bool (*is_due)(const rtk_animator_view *view);
    void (*run)(rtk_animator_view *view, double seconds, double dt);
    bool can_be_early; /* Its `run` writes nothing to the world while the view is early. */
} chore;

static void damp_parameters(rtk_animator_view *view, double seconds, double dt) {
    (void)seconds;
    rtk_damp_parameters(view, dt);
}

static void expire_triggers(rtk_animator_view *view, double seconds, double dt) {
    (void)seconds;
    rtk_expire_triggers(view, dt);
}

static bool has_inertia(const rtk_animator_view *view) {
    return view->animator->inertia_count > 0;
}

static void drop_spent_inertia(rtk_animator_view *view, double seconds, double dt) {
    (void)seconds, (void)dt;
    rtk_drop_spent_inertia(view);
}

static bool has_root_motion(const rtk_animator_view *view) {
    return view->travels || rtk_has_root_delta(view->animator);
}

static void measure_root_motion(rtk_animator_view *view, double seconds, double dt) {
    (void)seconds, (void)dt;
    rtk_measure_root_motion(view);
}

static bool has_values(const rtk_animator_view *view) {
    return view->drives_values || rtk_item_count(view->animator, RTK_ANIMATOR_DRIVEN_VALUES);
}

static void apply_values(rtk_animator_view *view, double seconds, double dt) {
    (void)seconds, (void)dt;
    rtk_advance_to_values(view);
}

static bool has_update_callbacks(const rtk_animator_view *view) {
    return view->controller && view->controller->has_update_callbacks;
}

static bool has_notices(const rtk_animator_view *view) {
    return view->has_events || view->system->notices.count;
}

static void deliver_notices(rtk_animator_view *view, double seconds, double dt) {
    (void)seconds, (void)dt;
    if (view->system->notices.count)
        rtk_deliver_notices(view);
}

static const chore before_advancing[] = {
    {rtk_has_timed_parameters, damp_parameters},
    {has_inertia, drop_spent_inertia},
};

static const chore after_advancing[] = {
    {has_root_motion, measure_root_motion, .can_be_early = true},
    {rtk_has_timed_parameters, expire_triggers},
    {has_values, apply_values},
    {has_update_callbacks, rtk_notice_updates},
    {has_notices, deliver_notices, .can_be_early = true},
};

static inline bool any_is_due(const chore *chores, size_t count, const rtk_animator_view *view) {
    for (size_t i = 0; i < count; i++) {
        if (chores[i].is_due(view))
            return true;
    }
    return false;
}

bool rtk_has_chores(const rtk_animator_view *view) {
    return any_is_due(before_advancing, RTK_COUNT(before_advancing), view) ||
           any_is_due(after_advancing, RTK_COUNT(after_advancing), view);
}

static inline void run_chores(const chore *chores, size_t count, rtk_animator_view *view,
                              double seconds, double dt) {
    RTK_UNROLL(8)
    for (size_t i = 0; i < count; i++) {
        if (chores[i].is_due(view) && (chores[i].can_be_early || !rtk_gives_up(view)))
            chores[i].run(view, seconds, dt);
    }
}

void rtk_tick_in_full(rtk_animator_view *view, double seconds, double dt) {
    view->system->spans.count = 0;
    run_chores(before_advancing, RTK_COUNT(before_advancing), view, seconds, dt);
    for (uint32_t layer = 0; layer < view->layer_count; layer++) {
        if (view->is_early && view->out_of_memory)
            return;
        if (view->layers[layer].leader != (int32_t)layer)
            continue;
        if (layer > 0)
            rtk_rearm_triggers(view);
        rtk_advance_layer(view, layer, seconds);
    }
    run_chores(after_advancing, RTK_COUNT(after_advancing), view, seconds, dt);
    if (view->out_of_memory && !view->is_early)
        rtk_defer(view->world, rtk_animator_view_status(view));
}
