/* A world's life, its own properties, and who has joined it. */
#include "world/world.h"

#include "base/scalar.h"
#include "world/entity.h"
#include "world/events.h"

enum { MOST_THREADS = 256 };

static rtk_value get_threads(rtk_world *world, const void *object) {
    (void)object;
    return rtk_integer_value(rtk_parallel_width(&world->parallel));
}

static rtk_value get_paused(rtk_world *world, const void *object) {
    (void)object;
    return rtk_bool_value(world->paused);
}

static rtk_status set_paused(rtk_world *world, const void *object, rtk_value value) {
    (void)object;
    world->paused = value.boolean;
    return RTK_OK;
}

static rtk_status set_interpolate(rtk_world *world, const void *object, rtk_value value) {
    bool starts = value.boolean && !world->root->def.interpolate;
    ((rtk_root *)rtk_edit(object))->def.interpolate = value.boolean;
    if (starts) {
        world->settled_revision = 0;
        rtk_settle_entities(world);
    }
    return RTK_OK;
}

static rtk_value get_time(rtk_world *world, const void *object) {
    (void)object;
    return rtk_number_value(rtk_world_time(world));
}

static rtk_value get_unscaled_time(rtk_world *world, const void *object) {
    (void)object;
    return rtk_number_value((double)world->root->tick / world->root->def.tick_rate);
}

static rtk_value get_resimulating(rtk_world *world, const void *object) {
    (void)object;
    return rtk_bool_value(world->is_resimulating);
}

static rtk_value get_origin(rtk_world *world, const void *object) {
    (void)object;
    const double *origin = world->root->origin;
    return rtk_vec3_value((rtk_vec3){(float)origin[0], (float)origin[1], (float)origin[2]});
}

static rtk_value get_input(rtk_world *world, const void *object) {
    (void)object;
    return rtk_object_value(((const rtk_object *)rtk_first(world, &rtk_input_kind))->id);
}

/* One table reads the host's definition and describes the settings in state. */
#define IN_BOTH(member) (offsetof(rtk_world_def, member) == offsetof(rtk_world_settings, member))
_Static_assert(IN_BOTH(tick_rate) && IN_BOTH(threads) && IN_BOTH(seed) && IN_BOTH(time_scale) &&
                   IN_BOTH(max_frame_time) && IN_BOTH(interpolate) && IN_BOTH(paused),
               "rtk_world_settings must begin as rtk_world_def does");

static const rtk_field world_options[] = {
    RTK_INT(rtk_world_def, tick_rate, "Ticks a second.", .initial = {60}, RTK_RANGE(1, 1000),
            .flags = RTK_READ_ONLY | RTK_MAX_IS_LIMIT),
    RTK_INT(rtk_world_def, threads,
            "How many build poses and advance animators. The results are the same for any.",
            .initial = {1}, RTK_RANGE(1, MOST_THREADS), .flags = RTK_READ_ONLY | RTK_MAX_IS_LIMIT,
            .get = get_threads),
    RTK_INT64(rtk_world_def, seed, "Of `world:random`.", .initial = {1}, .flags = RTK_READ_ONLY),
    RTK_DOUBLE(rtk_world_def, time_scale, "Scales each tick's `dt`. Ticks keep coming.",
               .initial = {1}, RTK_RANGE(0, 1e6), .flags = RTK_MAX_IS_LIMIT),
    RTK_DOUBLE(rtk_world_def, max_frame_time, "The longest `dt` that `world:update` acts on.",
               .initial = {0.25}, RTK_RANGE(0, 1e6), .flags = RTK_POSITIVE),
    RTK_BOOL(rtk_world_def, interpolate, "Whether entities are drawn between the last two ticks.",
             .set = set_interpolate),
    RTK_BOOL(rtk_world_def, paused, "Frames run and ticks do not. It is never rewound.",
             .get = get_paused, .set = set_paused),
};

/* The table ends before the allocator, which the world keeps outside its state. */
static const rtk_struct world_options_table = {"world", offsetof(rtk_world_settings, unused),
                                               world_options, RTK_COUNT(world_options)};

static const rtk_field world_fields[] = {
    RTK_STATE_ROW("unused", RTK_FIELD_PADDING, rtk_root, def.unused, NULL),
    RTK_INT64(rtk_root, tick, "The tick that is running or ran last; 0 before the first.",
              .flags = RTK_READ_ONLY),
    RTK_GETTER(RTK_FIELD_DOUBLE, "time", get_time, "Seconds so far, under `time_scale`."),
    RTK_GETTER(RTK_FIELD_DOUBLE, "unscaled_time", get_unscaled_time, "Seconds of ticks so far."),
    RTK_GETTER(RTK_FIELD_BOOL, "resimulating", get_resimulating,
               "Whether this tick has run before, and is running again after a rollback."),
    {"input", "Its actions.", RTK_FIELD_OBJECT, .flags = RTK_COMPUTED | RTK_REQUIRED,
     .refers_to = "input", .get = get_input},
    RTK_GETTER(RTK_FIELD_VEC3, "origin", get_origin,
               "The sum of all that `shift_origin` was given."),
    RTK_STATE_ROW("total_shift", RTK_FIELD_DOUBLE, rtk_root, origin, NULL),
    RTK_INT64(rtk_root, subticks, "", .flags = RTK_HIDDEN, RTK_AT_LEAST(0)),
    RTK_INT64(rtk_root, random_draws, "", .flags = RTK_HIDDEN, RTK_RANGE(0, 0x1p62)),
};

static rtk_status check_clock(rtk_world *world, const void *object) {
    int64_t tick = ((const rtk_root *)object)->tick;
    RTK_EXPECT(world, tick >= 0 && tick <= INT64_C(1) << 53, "tick");
    return RTK_OK;
}

const rtk_kind rtk_world_kind = {
    .name = "world",
    .check = check_clock,
    .help = "Owns all state, and runs the clock.",
    .size = sizeof(rtk_root),
    .def = &world_options_table,
    .def_offset = offsetof(rtk_root, def),
    .fields = &(const rtk_struct){RTK_STRUCT("world", rtk_root, world_fields)},
    .events = (const rtk_event_type[]){RTK_CLOCK_EVENTS,
                                       {"origin_shifted", "offset: retake.Vec3",
                                        "Subtract this from the points that you keep."},
                                       {"warning", "message: string",
                                        "A likely mistake. With no handler, Lua prints it."},
                                       {0}},
};

static const rtk_field frame_clock_fields[] = {
    RTK_STATE_IN(rtk_frame_clock, owed, -1, 2),
    RTK_STATE_IN(rtk_frame_clock, shown, 0, 2),
    RTK_STATE(rtk_frame_clock, has_warned_of_range),
    RTK_STATE_IN(rtk_frame_clock, unshown_ticks, 0, 1e9),
    RTK_STATE_IN(rtk_frame_clock, time_scale, 0, 1e6),
};

const rtk_kind rtk_frame_clock_kind = {
    .name = "frame clock",
    .owned_by = "world",
    .flags = RTK_KIND_UNHASHED | RTK_KIND_INSEPARABLE,
    .size = sizeof(rtk_frame_clock),
    .fields = RTK_TABLE(rtk_frame_clock, frame_clock_fields),
};

rtk_world_def rtk_world_default(void) {
    rtk_world_def def = {0};
    rtk_struct_defaults(rtk_world_kind.def, &def);
    return def;
}

static rtk_status populate(rtk_world *world, const rtk_world_def *def) {
    world->root = rtk_create(world, &rtk_world_kind, def, 0);
    if (!world->root)
        return world->error.status;
    world->frame_clock = rtk_create(world, &rtk_frame_clock_kind, NULL, rtk_world_id(world));
    if (!world->frame_clock || !rtk_create(world, &rtk_input_kind, NULL, rtk_world_id(world)))
        return world->error.status;
    world->paused = def->paused;
    if (def->threads > 1) {
        world->parallel.workers = rtk_workers_create(&world->allocator, (uint32_t)def->threads);
        if (!world->parallel.workers)
            return rtk_refuse(world, RTK_NO_MEMORY, "could not start %d threads", def->threads);
    }
    return RTK_OK;
}

rtk_status rtk_world_create(const rtk_world_def *def, rtk_world **out, rtk_error *error) {
    rtk_world_def chosen = def ? *def : rtk_world_default();
    rtk_world *world = rtk_allocate(&chosen.allocator, 1, sizeof *world);
    if (!world)
        return rtk_out_of_memory(error);
    world->allocator = chosen.allocator;
    rtk_status status = populate(world, &chosen);
    if (status == RTK_OK) {
        *out = world;
        return RTK_OK;
    }
    if (error)
        *error = world->error;
    rtk_world_destroy(world);
    return status;
}

void rtk_world_destroy(rtk_world *world) {
    if (!world)
        return;
    while (world->observers) {
        rtk_observer *observer = world->observers;
        world->observers = observer->next;
        if (observer->world_ends)
            observer->world_ends(observer);
    }
    rtk_store_free(world);
    for (size_t i = world->systems.count; i-- > 0;) {
        rtk_installed_system installed = world->systems.items[i];
        if (installed.system->destroy)
            installed.system->destroy(world, installed.context);
        rtk_free(&world->allocator, installed.context);
    }
    rtk_resources_free(world);
    rtk_workers_destroy(world->parallel.workers);
    rtk_allocator allocator = world->allocator;
    rtk_array_free(&allocator, &world->systems);
    rtk_array_free(&allocator, &world->events);
    rtk_array_free(&allocator, &world->reparented);
    rtk_map_free(&allocator, &world->reparented_by_id);
    rtk_array_free(&allocator, &world->input);
    rtk_free(&allocator, world);
}

rtk_id rtk_world_id(const rtk_world *world) {
    return world->root->object.id;
}

rtk_status rtk_world_set_parallel_for(rtk_world *world, rtk_parallel_for *parallel_for,
                                      void *context, uint32_t jobs) {
    if (parallel_for && (jobs < 1 || jobs > MOST_THREADS))
        return rtk_refuse(world, RTK_INVALID, "world: jobs: must be from 1 to %d, not %u",
                          MOST_THREADS, jobs);
    world->parallel = (rtk_parallel){world->parallel.workers, parallel_for, context, jobs};
    return RTK_OK;
}

/* ---- Errors ---- */

const char *rtk_world_error(const rtk_world *world) {
    return world->error.message;
}

rtk_status rtk_world_fail(rtk_world *world, const char *message) {
    return rtk_refuse(world, RTK_CALLBACK, "%s", message ? message : "a callback failed");
}

void rtk_defer(rtk_world *world, rtk_status status) {
    if (status != RTK_OK && world->deferred.status == RTK_OK) {
        world->deferred = world->error;
        world->deferred.status = status;
    }
}

rtk_status rtk_take_deferred(rtk_world *world) {
    rtk_status status = world->deferred.status;
    if (status != RTK_OK) {
        world->error = world->deferred;
        world->deferred.status = RTK_OK;
    }
    return status;
}

/* ---- Systems and observers ---- */

void *rtk_system_context(rtk_world *world, const rtk_system *system) {
    for (size_t i = 0; i < world->systems.count; i++) {
        if (world->systems.items[i].system == system)
            return world->systems.items[i].context;
    }
    rtk_installed_system added = {system, rtk_allocate(&world->allocator, 1, system->context_size)};
    if (!added.context || !rtk_array_push(&world->allocator, &world->systems, added)) {
        rtk_free(&world->allocator, added.context);
        (void)rtk_out_of_memory(&world->error);
        return NULL;
    }
    for (int stage = 0; stage < RTK_STAGE_COUNT; stage++) {
        if (system->stages[stage])
            world->stages[stage] = system->stages[stage];
    }
    if (system->open)
        system->open(world, added.context);
    return added.context;
}

static rtk_observer **link_to(rtk_world *world, const rtk_observer *observer) {
    rtk_observer **link = &world->observers;
    while (*link && *link != observer)
        link = &(*link)->next;
    return link;
}

void rtk_observe(rtk_world *world, rtk_observer *observer) {
    observer->next = NULL;
    *link_to(world, NULL) = observer;
}

void rtk_stop_observing(rtk_world *world, rtk_observer *observer) {
    rtk_observer **link = link_to(world, observer);
    if (*link)
        *link = observer->next;
}

rtk_status rtk_gather(rtk_world *world) {
    rtk_error first = {.status = RTK_OK};
    for (rtk_observer *observer = world->observers; observer; observer = observer->next) {
        rtk_status status = observer->gather ? observer->gather(observer) : RTK_OK;
        if (status != RTK_OK && first.status == RTK_OK)
            rtk_error_set(&first, status, "%s", world->error.message);
    }
    if (first.status != RTK_OK)
        world->error = first;
    return first.status;
}
