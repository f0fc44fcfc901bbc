#include "world/events.h"

#include "base/prefetch.h"
#include "world/call_trace.h"
#include "world/draw.h"
#include "world/own_events.h"
#include "world/property.h"

#include <string.h>

RTK_STATE_BEGIN
typedef struct connection {
    rtk_object object;
    rtk_name event;
    rtk_asset_key handler;
} connection;
RTK_STATE_END

/* Derived. Finding each handler of a crowd anew would miss the cache twice. */
typedef struct known_handler {
    rtk_asset_key key;
    const rtk_host_value *function;
} known_handler;

struct rtk_queued_event {
    const char *name;
    rtk_id source;
    rtk_asset_key function; /* 0 for the source's handlers. */
    uint32_t argument_count;
    rtk_stored arguments[RTK_MAX_EVENT_ARGUMENTS];
};

static const rtk_field connection_fields[] = {
    RTK_TEXT(connection, event, "The event that it waits for.", .flags = RTK_READ_ONLY),
    RTK_ASSET(connection, handler, "host value", "", .flags = RTK_HIDDEN | RTK_REQUIRED),
};

static const rtk_struct connection_struct = {
    RTK_STRUCT("connection", connection, connection_fields)};

static rtk_status check_connection(rtk_world *world, const void *object) {
    const connection *self = object;
    const rtk_host_value *handler = rtk_held(world, self->handler);
    RTK_EXPECT(world, handler->def.call && self->event, "handler");
    return RTK_OK;
}

#define CONNECTION_KIND(kind_name)                                                                 \
    {                                                                                              \
        .name = (kind_name), .family = "connection", .help = "Ties a function to an event.",       \
        .flags = RTK_KIND_SCHEDULE, .size = sizeof(connection), .fields = &connection_struct,      \
        .derived_size = sizeof(known_handler), .check = check_connection                           \
    }

const rtk_kind rtk_connection_kind = CONNECTION_KIND("connection");
const rtk_kind rtk_tick_connection_kind = CONNECTION_KIND("tick connection");
const rtk_kind rtk_late_tick_connection_kind = CONNECTION_KIND("late_tick connection");
const rtk_kind rtk_frame_connection_kind = CONNECTION_KIND("frame connection");

/* A world hashes the same with and without a HUD. */
const rtk_kind rtk_draw_connection_kind = {
    .name = "draw connection",
    .family = "connection",
    .help = "Ties a function to an event.",
    .flags = RTK_KIND_SCHEDULE | RTK_KIND_UNHASHED,
    .system = &rtk_draw_system,
    .size = sizeof(connection),
    .fields = &connection_struct,
    .derived_size = sizeof(known_handler),
    .check = check_connection,
};

/* ---- Connecting ---- */

static const rtk_kind *kind_for(const char *event) {
    if (strcmp(event, "tick") == 0)
        return &rtk_tick_connection_kind;
    if (strcmp(event, "late_tick") == 0)
        return &rtk_late_tick_connection_kind;
    if (strcmp(event, "draw") == 0)
        return &rtk_draw_connection_kind;
    return strcmp(event, "frame") == 0 ? &rtk_frame_connection_kind : &rtk_connection_kind;
}

bool rtk_is_built_in_event(const void *source, const char *event) {
    for (const rtk_event_type *type = rtk_kind_of(source)->events; type && type->name; type++) {
        if (strcmp(type->name, event) == 0)
            return true;
    }
    return false;
}

static rtk_status check_event(rtk_world *world, const rtk_object *source, const char *event) {
    if (rtk_is_built_in_event(source, event) || rtk_has_own_event(world, source->id, event))
        return RTK_OK;
    rtk_suggestion suggestion = {.wrong = event};
    for (const rtk_event_type *type = rtk_kind_of(source)->events; type && type->name; type++)
        rtk_suggest(&suggestion, type->name);
    rtk_suggest_own_events(world, source->id, &suggestion);
    return rtk_fail_unknown(&world->error, "event", &suggestion);
}

rtk_status rtk_check_event(rtk_world *world, rtk_id source, const char *event) {
    const rtk_object *object = rtk_require(world, source, NULL);
    if (!object)
        return world->error.status;
    RTK_TRY_AT(check_event(world, object, event), &world->error, "%s: ", rtk_label_of(object).text);
    return RTK_OK;
}

rtk_status rtk_connect(rtk_world *world, rtk_id source, const char *event,
                       const rtk_host_value *handler, rtk_id *out) {
    if (!event || !handler || !handler->def.call)
        return rtk_refuse(world, RTK_INVALID, "a connection needs an event and a function");
    RTK_TRY(rtk_check_event(world, source, event));
    rtk_name name;
    rtk_asset_key key;
    RTK_TRY(rtk_intern(world, event, &name));
    RTK_TRY(rtk_hold(world, handler, &key));
    bool is_own = rtk_has_own_event(world, source, event);
    connection *self =
        rtk_create(world, is_own ? &rtk_connection_kind : kind_for(event), NULL, source);
    if (!self)
        return world->error.status;
    self->event = name;
    self->handler = key;
    if (out)
        *out = self->object.id;
    return RTK_OK;
}

rtk_status rtk_on(rtk_world *world, rtk_id source, const char *event, rtk_handler *handler,
                  void *context, rtk_id *out) {
    rtk_host_value *function;
    RTK_TRY(rtk_host_value_create(&world->allocator, &(rtk_host_value_def){handler, context},
                                  &function, &world->error));
    rtk_status status = rtk_connect(world, source, event, function, out);
    rtk_release(function);
    return status;
}

bool rtk_has_connection(const rtk_world *world, rtk_id source, const char *event) {
    const connection *each = rtk_first_owned(world, source, &rtk_connection_kind);
    rtk_name name = each ? rtk_name_of(event) : 0;
    while (each && each->event != name)
        each = rtk_next(each, RTK_BY_OWNER);
    return each != NULL;
}

bool rtk_has_listening_system(const rtk_world *world) {
    for (size_t i = 0; i < world->systems.count; i++) {
        if (world->systems.items[i].system->listens)
            return true;
    }
    return false;
}

bool rtk_has_handler(const rtk_world *world, rtk_id source, const char *event) {
    if (rtk_has_connection(world, source, event))
        return true;
    for (size_t i = 0; i < world->systems.count; i++) {
        rtk_installed_system each = world->systems.items[i];
        if (each.system->listens && each.system->listens(each.context, source, event))
            return true;
    }
    return false;
}

/* ---- Calling ---- */

bool rtk_call(rtk_world *world, const rtk_host_value *function, const rtk_event *event) {
    if (!function || !function->def.call)
        return true;
    if (world->callback_depth == RTK_MAX_GENERATIONS) {
        rtk_defer(world,
                  rtk_refuse(world, RTK_LIMIT, "'%s' callbacks are nested past the limit of %d",
                             event->name, RTK_MAX_GENERATIONS));
        return false;
    }
    rtk_call_trace *trace = world->callback_depth ? NULL : world->store.trace;
    if (trace)
        rtk_trace_call_begins(trace, event);
    world->error.status = RTK_OK;
    world->callback_depth++;
    rtk_status status = function->def.call(function->def.context, world, event);
    world->callback_depth--;
    if (status != RTK_OK && world->error.status == RTK_OK)
        rtk_error_set(&world->error, status, "a '%s' callback failed", event->name);
    rtk_defer(world, status);
    if (trace)
        rtk_trace_call_done(trace, function, event);
    return status == RTK_OK;
}

static const rtk_host_value *handler_of(const rtk_world *world, const connection *self) {
    known_handler *known = rtk_derived(self);
    if (known->key != self->handler)
        *known = (known_handler){self->handler, rtk_held(world, self->handler)};
    return known->function;
}

static void tell_systems(rtk_world *world, const rtk_event *event, uint64_t revision) {
    for (size_t i = 0; i < world->systems.count; i++) {
        rtk_installed_system each = world->systems.items[i];
        if (each.system->announced)
            each.system->announced(each.context, event, revision);
    }
}

/* A connection made during a walk waits for the next, so that no walk is endless. */

void rtk_announce(rtk_world *world, const rtk_event *event) {
    uint64_t newest = world->store.serial, revision = world->store.revision;
    RTK_EACH_OWNED (connection, each, world, event->source, &rtk_connection_kind) {
        if (rtk_is_newer(each, newest))
            break;
        if (each->event == rtk_name_of(event->name) && rtk_runs(world, each))
            rtk_call(world, handler_of(world, each), event);
    }
    tell_systems(world, event, revision);
}

/* A crowd's callbacks outgrow the caches. While one runs, this fetches the next one's handler, and
 * the connection after that. */
static void fetch_ahead(const connection *running) {
    const rtk_record *next = rtk_record_of(running)->links[RTK_BY_POOL].next;
    if (!next)
        return;
    const known_handler *known = rtk_derived(rtk_object_of(next));
    if (known->function)
        rtk_prefetch(&known->function->def, sizeof(rtk_host_value) - offsetof(rtk_host_value, def));
    if (next->links[RTK_BY_POOL].next)
        rtk_prefetch(next->links[RTK_BY_POOL].next, sizeof *next + sizeof *running + sizeof *known);
}

void rtk_run_connections(rtk_world *world, const rtk_kind *kind, const char *event, double dt) {
    rtk_call_connections(world, kind, event, rtk_number_value(dt));
}

void rtk_call_connections(rtk_world *world, const rtk_kind *kind, const char *event,
                          rtk_value argument) {
    uint64_t newest = world->store.serial, revision = world->store.revision;
    rtk_event call = {.name = event, .argument_count = 1, .arguments = {argument}};
    bool runs_in_rewinds = kind == &rtk_frame_connection_kind || kind == &rtk_draw_connection_kind;
    RTK_EACH (connection, each, world, kind) {
        if (rtk_is_newer(each, newest))
            break;
        fetch_ahead(each);
        call.source = each->object.owner;
        if (runs_in_rewinds || rtk_runs(world, each))
            rtk_call(world, handler_of(world, each), &call);
    }
    call.source = 0;
    if (kind != &rtk_draw_connection_kind)
        tell_systems(world, &call, revision);
}

/* ---- The queue ---- */

rtk_status rtk_count_event(rtk_world *world, const char *event) {
    if (++world->events_this_tick > RTK_MAX_EVENTS_A_TICK)
        return rtk_refuse(world, RTK_LIMIT, "event '%s' is past the limit of %d events a tick",
                          event, RTK_MAX_EVENTS_A_TICK);
    return RTK_OK;
}

static rtk_status enqueue(rtk_world *world, const rtk_host_value *function,
                          const rtk_event *event) {
    RTK_TRY(rtk_count_event(world, event->name));
    struct rtk_queued_event queued = {event->name, event->source, 0, event->argument_count};
    RTK_TRY(rtk_hold(world, function, &queued.function));
    for (uint32_t i = 0; i < event->argument_count; i++)
        RTK_TRY(rtk_value_store(world, event->arguments[i], &queued.arguments[i]));
    return rtk_array_push(&world->allocator, &world->events, queued)
               ? RTK_OK
               : rtk_out_of_memory(&world->error);
}

void rtk_post(rtk_world *world, const rtk_host_value *function, const rtk_event *event) {
    if (function)
        rtk_defer(world, enqueue(world, function, event));
}

void rtk_emit(rtk_world *world, const rtk_event *event) {
    if (rtk_has_handler(world, event->source, event->name))
        rtk_defer(world, enqueue(world, NULL, event));
}

void rtk_warn(rtk_world *world, const char *format, ...) {
    rtk_error warning;
    va_list arguments;
    va_start(arguments, format);
    rtk_error_set_list(&warning, RTK_OK, format, arguments);
    va_end(arguments);
    rtk_event event = {"warning", rtk_world_id(world), 1, {rtk_text_value(warning.message)}};
    if (rtk_has_handler(world, event.source, event.name))
        rtk_emit(world, &event);
    else
        RTK_NOTIFY(world, warned, observer, warning.message)
}

static void deliver(rtk_world *world, struct rtk_queued_event queued) {
    rtk_event event = {queued.name, queued.source, queued.argument_count};
    for (uint32_t i = 0; i < queued.argument_count; i++)
        event.arguments[i] = rtk_value_load(world, &queued.arguments[i]);
    if (!queued.function)
        rtk_announce(world, &event);
    else if (rtk_alive(world, queued.source))
        rtk_call(world, rtk_held(world, queued.function), &event);
}

static rtk_status refuse_endless(rtk_world *world, const struct rtk_queued_event *queued) {
    /* Clips and sequences raise "event", and give the name that their author knows first. */
    bool has_title = queued->argument_count && queued->arguments[0].type == RTK_TYPE_TEXT;
    return rtk_refuse(world, RTK_LIMIT,
                      "event '%s%s%s' is past the limit of %d generations of events raising events",
                      queued->name, has_title ? " " : "",
                      has_title ? rtk_text(world, queued->arguments[0].content[0]) : "",
                      RTK_MAX_GENERATIONS);
}

void rtk_run_events(rtk_world *world) {
    size_t next = 0;
    for (int generation = 0; next < world->events.count; generation++) {
        if (generation == RTK_MAX_GENERATIONS) {
            rtk_defer(world, refuse_endless(world, &world->events.items[next]));
            break;
        }
        for (size_t end = world->events.count; next < end; next++)
            deliver(world, world->events.items[next]);
    }
    world->events.count = 0;
}

rtk_status rtk_settle(rtk_world *world) {
    if (rtk_is_busy(world))
        return RTK_OK;
    rtk_run_events(world);
    world->events_this_tick = 0;
    rtk_sweep(world);
    RTK_NOTIFY(world, settled, observer)
    return rtk_take_deferred(world);
}
