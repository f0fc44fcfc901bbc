#include "world/timer.h"

#include "base/scalar.h"
#include "world/events.h"
#include "world/property.h"

RTK_STATE_BEGIN
typedef struct timer {
    rtk_object object;
    rtk_timer_def def;
    int64_t subticks_left;
} timer;
RTK_STATE_END

static rtk_value get_remaining(rtk_world *world, const void *object) {
    return rtk_number_value(
        rtk_max(0, rtk_seconds_of(world, ((const timer *)object)->subticks_left)));
}

static const rtk_field timer_options[] = {
    RTK_NAME_OPTION(rtk_timer_def),
    RTK_ASSET(rtk_timer_def, handler, "host value", "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_DOUBLE(rtk_timer_def, seconds, "Its delay, or its period. A period of 0 is every tick.",
               RTK_AT_LEAST(0), .flags = RTK_READ_ONLY),
    RTK_BOOL(rtk_timer_def, repeats, "Whether it starts again.", .flags = RTK_READ_ONLY),
    RTK_BOOL(rtk_timer_def, unscaled, "Whether it ignores the world's `time_scale`."),
};

static const rtk_field timer_fields[] = {
    RTK_GETTER(RTK_FIELD_DOUBLE, "remaining", get_remaining, "Seconds until it next fires."),
    RTK_INT64(timer, subticks_left, "", .flags = RTK_HIDDEN),
};

static rtk_status check_timer(rtk_world *world, const void *object) {
    const timer *self = object;
    const rtk_host_value *handler = rtk_held(world, self->def.handler_key);
    RTK_EXPECT(world, handler->def.call, "handler");
    RTK_EXPECT(world, self->subticks_left > INT64_MIN / 2, "subticks_left");
    return RTK_OK;
}

const rtk_kind rtk_timer_kind = {
    .name = "timer",
    .help = "Calls a function later, once or again and again.",
    .flags = RTK_KIND_SCHEDULE,
    .size = sizeof(timer),
    .def = &(const rtk_struct){RTK_STRUCT("timer", rtk_timer_def, timer_options)},
    .def_offset = offsetof(timer, def),
    .fields = &(const rtk_struct){RTK_STRUCT("timer", timer, timer_fields)},
    .check = check_timer,
};

rtk_timer_def rtk_timer_default(void) {
    rtk_timer_def def;
    rtk_struct_defaults(rtk_timer_kind.def, &def);
    return def;
}

rtk_status rtk_timer_create(rtk_world *world, rtk_id owner, const rtk_timer_def *def, rtk_id *out) {
    timer *self = rtk_create(world, &rtk_timer_kind, def, owner ? owner : rtk_world_id(world));
    if (!self)
        return world->error.status;
    self->subticks_left = rtk_subticks_of(world, def->seconds);
    if (out)
        *out = self->object.id;
    return RTK_OK;
}

rtk_status rtk_after(rtk_world *world, rtk_id owner, double seconds, rtk_handler *handler,
                     void *context, rtk_id *out) {
    rtk_host_value *function;
    RTK_TRY(rtk_host_value_create(&world->allocator, &(rtk_host_value_def){handler, context},
                                  &function, &world->error));
    rtk_timer_def def = {.handler = function, .seconds = seconds};
    rtk_status status = rtk_timer_create(world, owner, &def, out);
    rtk_release(function);
    return status;
}

static bool is_due(const rtk_world *world, const timer *self) {
    return rtk_is_alive(self) && self->subticks_left <= rtk_subticks_of(world, RTK_TIME_TOLERANCE);
}

static void drop(rtk_world *world, const timer *self, int limit, const char *unit) {
    rtk_defer(world, rtk_refuse(world, RTK_LIMIT, "%s is past the limit of %d %s a tick",
                                rtk_label_of(self).text, limit, unit));
    rtk_remove(self);
}

static void fire(rtk_world *world, const timer *self) {
    const rtk_host_value *handler = rtk_held(world, self->def.handler_key);
    rtk_event event = {.name = "timer", .source = self->object.owner};
    int64_t period = rtk_subticks_of(world, self->def.seconds);
    for (int lap = 0; is_due(world, self); lap++) {
        if (lap == RTK_MAX_GENERATIONS) {
            drop(world, self, RTK_MAX_GENERATIONS, "repeats");
            return;
        }
        if (++world->events_this_tick > RTK_MAX_EVENTS_A_TICK) {
            drop(world, self, RTK_MAX_EVENTS_A_TICK, "events");
            return;
        }
        /* What it is late by counts towards the next time, so a period never drifts. */
        if (self->def.repeats)
            ((timer *)rtk_edit(self))->subticks_left = period ? self->subticks_left + period : 0;
        else
            rtk_remove(self);
        rtk_call(world, handler, &event);
        if (!period)
            return;
    }
}

/* Timers made by this tick's timers fire in it too if they have no delay: a generation later. */
void rtk_run_timers(rtk_world *world, const rtk_step *step) {
    uint64_t newest_of_generation = world->store.serial;
    int generation = 0;
    RTK_EACH_RUNNING (timer, self, world, &rtk_timer_kind) {
        if (rtk_is_newer(self, newest_of_generation)) {
            newest_of_generation = world->store.serial;
            generation++;
        }
        int64_t elapsed = self->def.unscaled ? RTK_SUBTICKS : step->subticks;
        if (generation == 0 && elapsed)
            ((timer *)rtk_edit(self))->subticks_left -= elapsed;
        if (!is_due(world, self))
            continue;
        if (generation < RTK_MAX_GENERATIONS)
            fire(world, self);
        else
            drop(world, self, RTK_MAX_GENERATIONS, "generations of timers with no delay");
    }
}
