/* Only pairs with a stirred shape are tested. Testing more would change nothing, so it does not
 * matter that a rewind stirs shapes that the first run left alone. */
#include "physics/trigger.h"

#include "physics/journey.h"
#include "physics/query.h"
#include "world/events.h"

#include <stdlib.h>

static bool any_watch(const rtk_world *world) {
    const rtk_pool *pool = rtk_pool_of(world, &rtk_watch_kind);
    return pool && pool->count;
}

rtk_status rtk_set_watching(rtk_world *world, rtk_id entity, bool watching) {
    if (!watching || rtk_first_owned(world, entity, &rtk_watch_kind))
        return RTK_OK;
    bool is_first = !any_watch(world);
    if (!rtk_create(world, &rtk_watch_kind, NULL, entity))
        return world->error.status;
    if (!is_first)
        return RTK_OK;
    /* What was there before this tick sets out from here, so a blade that is switched on in a tick
     * sweeps the rest of it. */
    const rtk_broad_phase *broad_phase = rtk_system_context(world, &rtk_physics_system);
    RTK_EACH (rtk_shape, shape, world, &rtk_shape_kind) {
        ((rtk_shape *)rtk_edit(shape))->seen = false;
        if (world->in_tick && !rtk_is_newer(shape, broad_phase->tick_serial))
            rtk_sight_shape(world, shape);
    }
    return RTK_OK;
}

size_t rtk_trigger_inside(const rtk_world *world, rtk_entity trigger, rtk_entity *out,
                          size_t capacity) {
    const rtk_object *watch = rtk_first_owned(world, trigger.id, &rtk_watch_kind);
    size_t count = 0;
    for (uint32_t i = 0; watch && i < rtk_item_count(watch, RTK_INSIDE); i++) {
        rtk_id other = ((const rtk_id *)rtk_items(watch, RTK_INSIDE))[i];
        if (rtk_alive(world, other) && count++ < capacity)
            out[count - 1].id = other;
    }
    return count;
}

/* ---- Where shapes have come from ---- */

void rtk_sight_shape(rtk_world *world, const rtk_shape *shape) {
    if (shape && !shape->seen && any_watch(world))
        rtk_defer(world, rtk_note_place(world, shape));
}

rtk_status rtk_sight_newcomers(rtk_world *world) {
    ((rtk_broad_phase *)rtk_system_context(world, &rtk_physics_system))->tick_serial =
        world->store.serial;
    if (!any_watch(world))
        return RTK_OK;
    const rtk_broad_phase *broad_phase = rtk_broad_phase_of(world);
    if (!broad_phase)
        return RTK_NO_MEMORY;
    for (size_t i = 0; i < broad_phase->stirred.count; i++) {
        const rtk_shape *shape = rtk_lookup(world, broad_phase->stirred.items[i], &rtk_shape_kind);
        if (shape && rtk_runs(world, shape))
            rtk_sight_shape(world, shape);
    }
    return RTK_OK;
}

/* ---- One pair ---- */

typedef struct pair_query {
    rtk_query query;
    bool touches, passed;
} pair_query;

static void meet_pair(rtk_query *query, const rtk_hull *obstacle, rtk_piece piece) {
    (void)piece;
    pair_query *self = (pair_query *)query;
    rtk_contact contact;
    rtk_impact impact;
    if (!rtk_hulls_apart(query->hull, obstacle, &contact) || contact.gap <= 0)
        self->touches = true;
    else if (rtk_hull_sweep(query->hull, query->search.path, obstacle, 0, &impact))
        self->passed = true;
}

/* `back` is the other's, as the trigger sees it. Of two meshes, the other counts as its box. */
static pair_query test_pair(const rtk_shape *trigger, const rtk_shape *other, dvec back) {
    bool swap = rtk_collider_of(other)->mesh && !rtk_collider_of(trigger)->mesh;
    pair_query self = {{.meet = meet_pair}};
    rtk_query_aim(&self.query, &rtk_collider_of(swap ? trigger : other)->hull,
                  rtk_path_of(dvec_scale(back, swap ? -1 : 1)), 0);
    rtk_query_shape(&self.query, swap ? other : trigger);
    return self;
}

static pair_query test_journeys(rtk_world *world, const rtk_shape *trigger,
                                const rtk_shape *other) {
    rtk_journey its, theirs;
    rtk_journey_of(world, trigger, &its);
    rtk_journey_of(world, other, &theirs);
    bool curved = its.curved || theirs.curved;
    bool swap = rtk_collider_of(other)->mesh && !rtk_collider_of(trigger)->mesh;
    const rtk_journey *mover = swap ? &its : &theirs, *obstacle = swap ? &theirs : &its;
    /* The floor that a trigger stands on has not entered it, even if the trigger turns. */
    if (other->def.solid && !its.moved && !theirs.moved &&
        (!curved || rtk_journeys_cross(world, mover, obstacle, true)))
        return (pair_query){0};
    pair_query pair =
        test_pair(trigger, other, curved ? DVEC_ZERO : dvec_sub(theirs.back, its.back));
    if (curved && !pair.touches)
        pair.passed = rtk_journeys_cross(world, mover, obstacle, false);
    return pair;
}

static bool takes_room(const rtk_shape *shape) {
    return shape && rtk_is_alive(shape) && rtk_collider_of(shape)->leaf;
}

static const char *layers_noticed_by(const rtk_world *world, const rtk_shape *trigger) {
    const rtk_entity_state *entity = rtk_lookup(world, trigger->object.owner, &rtk_entity_kind);
    rtk_name own = trigger->def.trigger_layers_key;
    return rtk_text(world, own || !entity ? own : entity->def.layers_key);
}

static bool can_notice(const rtk_world *world, const rtk_shape *trigger, const rtk_shape *other) {
    return takes_room(trigger) && takes_room(other) && trigger->def.trigger &&
           !other->def.trigger &&
           rtk_is_on_layers(world, other->object.owner, layers_noticed_by(world, trigger)) &&
           !rtk_is_within(world, trigger->object.owner, other->object.owner) &&
           !rtk_is_within(world, other->object.owner, trigger->object.owner);
}

static void emit(rtk_world *world, const char *name, rtk_id trigger, rtk_id other) {
    rtk_emit(world, &(rtk_event){name, trigger, 1, {rtk_object_value(other)}});
}

/* ---- Entering ---- */

typedef struct entry_search {
    rtk_search search;
    rtk_broad_phase *broad_phase;
    const rtk_shape *stirred;
    bool out_of_memory;
} entry_search;

static void visit_neighbour(rtk_search *search, const void *neighbour) {
    entry_search *self = (entry_search *)search;
    rtk_world *world = self->broad_phase->world;
    const rtk_shape *trigger = self->stirred->def.trigger ? self->stirred : neighbour;
    const rtk_shape *other = self->stirred->def.trigger ? neighbour : self->stirred;
    if (!can_notice(world, trigger, other))
        return;
    const rtk_object *watch = rtk_first_owned(world, trigger->object.owner, &rtk_watch_kind);
    if (!watch || !rtk_runs(world, watch) || rtk_watch_holds(world, watch, other->object.owner))
        return;
    pair_query pair = test_journeys(world, trigger, other);
    rtk_crossing crossing = {watch->id, other->object.owner, pair.touches};
    if ((pair.touches || pair.passed) &&
        !rtk_array_push(&world->allocator, &self->broad_phase->crossings, crossing))
        self->out_of_memory = true;
}

/* The search is widened by the longest journey of any trigger, to meet those that have passed. */
static bool find_crossings(rtk_broad_phase *broad_phase) {
    rtk_world *world = broad_phase->world;
    rtk_journey its;
    double widest = 0;
    for (size_t i = 0; i < broad_phase->stirred.count; i++) {
        const rtk_shape *shape = rtk_lookup(world, broad_phase->stirred.items[i], &rtk_shape_kind);
        if (!takes_room(shape) || !shape->def.trigger)
            continue;
        rtk_journey_of(world, shape, &its);
        widest = rtk_max(widest, dvec_length(its.back) + rtk_journey_stray(world, &its));
    }
    entry_search self = {.broad_phase = broad_phase};
    for (size_t i = 0; i < broad_phase->stirred.count; i++) {
        self.stirred = rtk_lookup(world, broad_phase->stirred.items[i], &rtk_shape_kind);
        if (!takes_room(self.stirred))
            continue;
        const rtk_hull *hull = &rtk_collider_of(self.stirred)->hull;
        rtk_journey_of(world, self.stirred, &its);
        double margin = rtk_journey_stray(world, &its);
        if ((its.moved || its.curved) && !self.stirred->def.trigger)
            margin += widest;
        self.search = (rtk_search){hull->center,
                                   dvec_add(rtk_hull_extent(hull), (dvec){margin, margin, margin}),
                                   rtk_path_of(its.back), visit_neighbour};
        rtk_tree_search(&broad_phase->tree, &self.search);
    }
    return !self.out_of_memory;
}

static int by_age(const void *first, const void *second) {
    const rtk_crossing *a = first, *b = second;
    if (a->trigger != b->trigger)
        return a->trigger < b->trigger ? -1 : 1;
    return (a->other > b->other) - (a->other < b->other);
}

static rtk_status let_in(rtk_broad_phase *broad_phase) {
    rtk_crossing *crossings = broad_phase->crossings.items;
    if (broad_phase->crossings.count > 1)
        qsort(crossings, broad_phase->crossings.count, sizeof *crossings, by_age);
    for (size_t i = 0; i < broad_phase->crossings.count; i++) {
        if (i && by_age(&crossings[i - 1], &crossings[i]) == 0)
            continue;
        const rtk_object *watch = rtk_lookup_any(broad_phase->world, crossings[i].trigger);
        if (crossings[i].stays)
            RTK_TRY(rtk_append_item(watch, RTK_INSIDE, &crossings[i].other));
        emit(broad_phase->world, "enter", watch->owner, crossings[i].other);
        if (!crossings[i].stays)
            emit(broad_phase->world, "exit", watch->owner, crossings[i].other);
    }
    return RTK_OK;
}

/* ---- Leaving ---- */

static bool is_still_inside(const rtk_world *world, const rtk_shape *trigger, rtk_id entity) {
    const rtk_shape *other = rtk_shape_of(world, entity);
    if (!can_notice(world, trigger, other))
        return false;
    bool stirred = rtk_collider_of(trigger)->stirred || rtk_collider_of(other)->stirred;
    return !stirred || test_pair(trigger, other, DVEC_ZERO).touches;
}

static void let_out(rtk_world *world, const rtk_object *watch) {
    const rtk_shape *trigger = rtk_shape_of(world, watch->owner);
    const rtk_id *inside = rtk_items(watch, RTK_INSIDE);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rtk_item_count(watch, RTK_INSIDE); i++) {
        rtk_id other = inside[i];
        if (is_still_inside(world, trigger, other))
            rtk_write(watch, &inside[kept++], &other, sizeof other);
        else
            emit(world, "exit", watch->owner, other);
    }
    (void)rtk_resize_items(watch, RTK_INSIDE, kept); /* A list shrinks without taking memory. */
    if (!trigger || !trigger->def.trigger)
        rtk_remove(watch);
}

/* A shape that is being rewound stays stirred until it runs again. */
static void calm(rtk_broad_phase *broad_phase, bool watched) {
    size_t kept = 0;
    for (size_t i = 0; i < broad_phase->stirred.count; i++) {
        const rtk_shape *shape =
            rtk_lookup(broad_phase->world, broad_phase->stirred.items[i], &rtk_shape_kind);
        if (!shape || !rtk_collider_of(shape)->stirred)
            continue;
        if (!rtk_runs(broad_phase->world, shape))
            broad_phase->stirred.items[kept++] = shape->object.id;
        else if (watched)
            rtk_defer(broad_phase->world, rtk_note_place(broad_phase->world, shape));
        rtk_collider_of(shape)->stirred = false;
    }
    broad_phase->stirred.count = kept;
    for (size_t i = 0; i < kept; i++)
        rtk_collider_of(
            rtk_lookup(broad_phase->world, broad_phase->stirred.items[i], &rtk_shape_kind))
            ->stirred = true;
}

/* Nothing notes places once the last trigger is off. A rewind with `only` may switch it on again,
 * and it must not then sweep shapes from where they were long ago. */
static void forget_places(rtk_world *world) {
    RTK_EACH (rtk_shape, shape, world, &rtk_shape_kind) {
        if (shape->seen)
            ((rtk_shape *)rtk_edit(shape))->seen = false;
    }
}

rtk_status rtk_run_triggers(rtk_world *world) {
    bool watched = any_watch(world);
    rtk_broad_phase *broad_phase =
        watched ? rtk_broad_phase_of(world) : rtk_system_context(world, &rtk_physics_system);
    if (!broad_phase)
        return RTK_NO_MEMORY;
    broad_phase->crossings.count = 0;
    if (watched && !find_crossings(broad_phase))
        return rtk_out_of_memory(&world->error);
    rtk_visit_watches(broad_phase, let_out);
    RTK_TRY(let_in(broad_phase));
    calm(broad_phase, watched);
    if (watched && !any_watch(world))
        forget_places(world);
    return RTK_OK;
}
