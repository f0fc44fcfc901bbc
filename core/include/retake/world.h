/* The world: its clock, objects, properties, entities, input, timers and events.
 *
 * A world belongs to one thread at a time. Any number of worlds may exist. */
#ifndef RETAKE_WORLD_H
#define RETAKE_WORLD_H

#include <retake/base.h>

RTK_BEGIN_DECLS

/* ---- The world ---- */

typedef struct rtk_world_def {
    int32_t tick_rate;
    int32_t threads;
    int64_t seed;
    double time_scale;
    double max_frame_time;
    bool interpolate;
    bool paused;
    rtk_allocator allocator;
} rtk_world_def;

RTK_API rtk_world_def rtk_world_default(void);
RTK_API rtk_status rtk_world_create(const rtk_world_def *def, rtk_world **out, rtk_error *error);
/* Not from inside one of its callbacks. Takes NULL. */
RTK_API void rtk_world_destroy(rtk_world *world);

/* Builds poses and advances a crowd's animators through the host's job system, as `jobs` jobs (from
 * 1 to 256) that share the work, in place of the world's own threads; NULL goes back to those. A
 * tick may use it too, but no job runs a callback. The results are the same. */
RTK_API rtk_status rtk_world_set_parallel_for(rtk_world *world, rtk_parallel_for *parallel_for,
                                              void *context, uint32_t jobs);

/* The message of the last call that failed. */
RTK_API const char *rtk_world_error(const rtk_world *world);
/* For a callback to return: records the message and gives RTK_CALLBACK. */
RTK_API rtk_status rtk_world_fail(rtk_world *world, const char *message);

/* The world as an object: the one with its properties, and its own events and timers. */
RTK_API rtk_id rtk_world_id(const rtk_world *world);

/* A tick runs input, timers, "tick" callbacks, sequencers, animators, physics, events and
 * "late_tick" callbacks. The frame stage runs "frame" callbacks, cameras and their events. When a
 * callback fails, its frame is completed and recorded, and the first failure is returned. */

/* Runs frames of exactly one tick each. */
RTK_API rtk_status rtk_world_step(rtk_world *world, int64_t frames);
/* As many such frames as fit in the unscaled seconds, to the nearest. */
RTK_API rtk_status rtk_world_run(rtk_world *world, double seconds);
/* One frame of a real loop: the ticks that have come due, then the frame stage. */
RTK_API rtk_status rtk_world_update(rtk_world *world, double dt);

/* The number of the tick that is running or ran last; 0 before the first. */
RTK_API int64_t rtk_world_tick(const rtk_world *world);
RTK_API double rtk_world_time(const rtk_world *world);

/* Within this many metres of the origin along each axis, positions are good to a quarter of a
 * millimetre. The first entity that is moved beyond it brings a warning. */
#define RTK_USABLE_RANGE 4096

/* Makes the point `offset` the origin, by subtracting it from every point in the world's state.
 * It then calls the handlers of "origin_shifted". Call it between frames, or from a timer, an
 * event, or a "tick", "late_tick" or "frame" callback. */
RTK_API rtk_status rtk_world_shift_origin(rtk_world *world, rtk_vec3 offset);

/* Seeded and recorded. From 0 up to but not including 1; from low to high inclusive. */
RTK_API double rtk_random(rtk_world *world);
RTK_API int64_t rtk_random_integer(rtk_world *world, int64_t low, int64_t high);

/* Some of a world's objects, each with all that belongs to it. With no `only`, it is everything. */
typedef struct rtk_selection {
    const rtk_id *only;
    size_t only_count;
    const rtk_id *except;
    size_t except_count;
} rtk_selection;

/* Equal for equal states, within one release. The selection may be NULL. */
RTK_API rtk_status rtk_world_hash(rtk_world *world, const rtk_selection *selection, uint64_t *out);

/* ---- Any object ---- */

RTK_API bool rtk_alive(const rtk_world *world, rtk_id object);
/* Destroys it and all that belongs to it. Destroying what is already gone does nothing. */
RTK_API rtk_status rtk_destroy(rtk_world *world, rtk_id object);
/* Such as "entity", also once it is dead. */
RTK_API const char *rtk_kind_name(const rtk_world *world, rtk_id object);

/* The oldest object with that name or "parent/child" path, or 0. `kind` may be NULL. */
RTK_API rtk_id rtk_find(const rtk_world *world, const char *path, const char *kind);
/* Writes up to `capacity` objects of a kind, oldest first, and returns how many there are. */
RTK_API size_t rtk_objects(const rtk_world *world, const char *kind, rtk_id *out, size_t capacity);

/* Everything that Lua reads or writes as a property, by the same path: "priority", "lens.fov",
 * "body.damping". Text that comes back is good until the world next steps. */
RTK_API rtk_status rtk_get(rtk_world *world, rtk_id object, const char *path, rtk_value *out);
RTK_API rtk_status rtk_set(rtk_world *world, rtk_id object, const char *path, rtk_value value);
/* Writes up to `capacity` of the fields that describe its properties, options first, and returns
 * how many there are. They last for ever. */
RTK_API size_t rtk_fields(const rtk_world *world, rtk_id object, const rtk_field **out,
                          size_t capacity);
/* Walks the properties that an entity has declared, or an animator's parameters: the name of one,
 * with its value in `out` unless that is NULL; or NULL past the last. */
RTK_API const char *rtk_own_property(rtk_world *world, rtk_id object, size_t index, rtk_value *out);

/* ---- Events and timers ----
 *
 * Connections and timers are objects: they rewind, they die with their owner, and rtk_destroy ends
 * them. `out` may be NULL. A rewind can bring one back, so `context` must last as long as the
 * world; the forms that take an rtk_host_value say when it is no longer needed. */

RTK_API rtk_status rtk_on(rtk_world *world, rtk_id source, const char *event, rtk_handler *handler,
                          void *context, rtk_id *out);
RTK_API rtk_status rtk_connect(rtk_world *world, rtk_id source, const char *event,
                               const rtk_host_value *handler, rtk_id *out);

/* Gives an object an event of the game's own. Declaring it again does nothing. */
RTK_API rtk_status rtk_event_declare(rtk_world *world, rtk_id source, const char *name);
/* Walks an object's declared events, oldest first, and gives NULL past the last. */
RTK_API const char *rtk_declared_event(const rtk_world *world, rtk_id source, size_t index);
/* Calls the handlers of a declared event before it returns, with up to RTK_MAX_EVENT_ARGUMENTS
 * arguments. Inside a frame, a handler's failure is returned when the frame ends. */
RTK_API rtk_status rtk_event_emit(rtk_world *world, rtk_id source, const char *name,
                                  const rtk_value *arguments, size_t count);

typedef struct rtk_timer_def {
    RTK_HELD(char, name);
    RTK_HELD(rtk_host_value, handler);
    double seconds;
    bool repeats;
    bool unscaled;
} rtk_timer_def;

RTK_API rtk_timer_def rtk_timer_default(void);
RTK_API rtk_status rtk_timer_create(rtk_world *world, rtk_id owner, const rtk_timer_def *def,
                                    rtk_id *out);
RTK_API rtk_status rtk_after(rtk_world *world, rtk_id owner, double seconds, rtk_handler *handler,
                             void *context, rtk_id *out);

/* ---- Input ---- */

/* An action's value is a boolean, a number or a vector, and stays until it is set again. */
RTK_API rtk_status rtk_input_set(rtk_world *world, const char *action, rtk_value value);
/* Adds a number or a vector, such as a mouse's travel, to the action's delta. */
RTK_API rtk_status rtk_input_add(rtk_world *world, const char *action, rtk_value delta);

typedef struct rtk_action {
    rtk_vec3 axis;   /* +x right, +z forward. A number or a boolean is its x. */
    double value;    /* The number, 0 or 1 for a boolean, or a vector's length. */
    rtk_value delta; /* A number or a vec3, as was added. */
    bool down, pressed, released;
} rtk_action;

/* Each edge and delta reaches ticks exactly once, and frames once. Inside a tick this gives the
 * tick's view, and elsewhere the frame's. An action that was never set is at rest. */
RTK_API rtk_action rtk_input_read(const rtk_world *world, const char *action);

/* ---- Entities ---- */

typedef struct rtk_entity {
    rtk_id id;
} rtk_entity;

typedef struct rtk_model rtk_model;

#define RTK_MAX_ENTITIES (1 << 24)
#define RTK_MAX_ENTITY_DEPTH 4096

typedef struct rtk_entity_def {
    RTK_HELD(char, name);
    RTK_HELD(rtk_model, model);
    rtk_entity parent;
    rtk_vec3 position;
    rtk_quat rotation;
    rtk_vec3 scale;
    rtk_color color;
    bool visible;
    /* This names the collision layer that it is on. NULL means "default". */
    RTK_HELD(char, layer);
    /* Its moves, its body and its trigger meet only these layers, written as "enemy|wall", unless
     * they have a list of their own. NULL means all layers, and "" means none. */
    RTK_HELD(char, layers);
} rtk_entity_def;

RTK_API rtk_entity_def rtk_entity_default(void);
RTK_API rtk_status rtk_entity_create(rtk_world *world, const rtk_entity_def *def, rtk_entity *out);

/* Gives it a property of its own, which keeps the type of its first value. It may have the name of
 * a built-in property that release 1 lacked, and then takes that one's place on this entity. */
RTK_API rtk_status rtk_entity_declare(rtk_world *world, rtk_entity entity, const char *name,
                                      rtk_value value);

/* Writes up to `capacity` of its children, oldest first, and returns how many there are. */
RTK_API size_t rtk_entity_children(const rtk_world *world, rtk_entity entity, rtk_entity *out,
                                   size_t capacity);

/* Relative to its parent. */
RTK_API rtk_status rtk_entity_set_position(rtk_world *world, rtk_entity entity, rtk_vec3 position);
RTK_API rtk_status rtk_entity_set_rotation(rtk_world *world, rtk_entity entity, rtk_quat rotation);

/* The rest are in world space. */
RTK_API rtk_status rtk_entity_transform(rtk_world *world, rtk_entity entity, rtk_transform *out);
/* Where to draw it: between the last two ticks, if the world interpolates. */
RTK_API rtk_status rtk_entity_matrix(rtk_world *world, rtk_entity entity, rtk_mat4 *out);
/* Turns its +Z along the direction, upright. A zero direction leaves it as it is. */
RTK_API rtk_status rtk_entity_face(rtk_world *world, rtk_entity entity, rtk_vec3 direction);
/* Teleports it: cameras follow without lag, and nothing is interpolated. Either may be NULL. */
RTK_API rtk_status rtk_entity_warp(rtk_world *world, rtk_entity entity, const rtk_vec3 *position,
                                   const rtk_quat *rotation);

RTK_END_DECLS

#endif
