#include "physics/broad_phase.h"

#include "physics/body.h"
#include "physics/trigger.h"

/* The room that a leaf gets once it has moved, so that most moves leave the tree alone. */
static const double LEEWAY = 0.2;

static void axes_of(rtk_quat q, dvec *axes) {
    double x = q.x, y = q.y, z = q.z, w = q.w, s = 2 / (x * x + y * y + z * z + w * w);
    axes[0] = (dvec){1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)};
    axes[1] = (dvec){s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)};
    axes[2] = (dvec){s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)};
}

/* False if it takes up no room. */
static bool form(rtk_collider *self, const rtk_shape_def *def, const rtk_transform *placed) {
    rtk_hull *hull = &self->hull;
    *hull = (rtk_hull){0};
    axes_of(placed->rotation, hull->axes);
    self->scale = dvec_from(placed->scale);
    self->origin = dvec_add(dvec_from(placed->position),
                            dvec_out_of(hull->axes, dvec_mul(dvec_from(def->center), self->scale)));
    hull->center = self->origin;
    dvec stretch = dvec_abs(self->scale);
    if (self->mesh && self->mesh->tree.root) {
        rtk_bounds bounds = self->mesh->tree.nodes.items[self->mesh->tree.root].bounds;
        dvec middle = dvec_mul(rtk_bounds_center(bounds), self->scale);
        hull->center = dvec_add(self->origin, dvec_out_of(hull->axes, middle));
        hull->half = dvec_mul(rtk_bounds_extent(bounds), stretch);
    } else if (def->type == RTK_SHAPE_BOX) {
        hull->half = dvec_mul(dvec_scale(dvec_from(def->size), 0.5), stretch);
    } else if (def->type == RTK_SHAPE_SPHERE || def->type == RTK_SHAPE_CAPSULE) {
        rtk_hull_round(hull, dvec_scale(stretch, def->radius));
        if (def->type == RTK_SHAPE_CAPSULE)
            hull->half.y = rtk_max(def->height / 2.0 - def->radius, 0) * stretch.y;
    } else {
        return false;
    }
    return rtk_vec3_finite(placed->position) && rtk_vec3_finite(placed->scale);
}

static bool choose_mesh(rtk_broad_phase *broad_phase, const rtk_shape *shape,
                        const rtk_entity_state *entity) {
    rtk_collider *self = rtk_collider_of(shape);
    const rtk_model *model = NULL;
    if (shape->def.type == RTK_SHAPE_MESH || shape->def.type == RTK_SHAPE_NONE)
        model = rtk_held(broad_phase->world,
                         shape->def.model_key ? shape->def.model_key : entity->def.model_key);
    if (model == (self->mesh ? self->mesh->model : NULL))
        return true;
    const rtk_allocator *allocator = &broad_phase->world->allocator;
    rtk_collision_mesh_drop(allocator, &broad_phase->meshes, self->mesh);
    self->mesh = model ? rtk_collision_mesh_use(allocator, &broad_phase->meshes, model) : NULL;
    return self->mesh || !model;
}

static void take_out(rtk_broad_phase *broad_phase, rtk_collider *collider) {
    if (collider->leaf)
        rtk_tree_remove(&broad_phase->tree, collider->leaf);
    collider->leaf = 0;
}

static bool file(rtk_broad_phase *broad_phase, const rtk_shape *shape) {
    rtk_collider *self = rtk_collider_of(shape);
    dvec extent = rtk_hull_extent(&self->hull);
    if (self->leaf) {
        rtk_bounds room = broad_phase->tree.nodes.items[self->leaf].bounds;
        rtk_bounds needed = rtk_bounds_around(self->hull.center, extent);
        if (dvec_least(dvec_sub(needed.low, room.low)) >= 0 &&
            dvec_least(dvec_sub(room.high, needed.high)) >= 0)
            return true;
        take_out(broad_phase, self);
        extent = dvec_add(extent, (dvec){LEEWAY, LEEWAY, LEEWAY});
    }
    self->leaf = rtk_tree_insert(&broad_phase->world->allocator, &broad_phase->tree,
                                 rtk_bounds_around(self->hull.center, extent), shape);
    return self->leaf;
}

/* False when out of memory. */
static bool place(rtk_broad_phase *broad_phase, const rtk_shape *shape) {
    rtk_world *world = broad_phase->world;
    if (!shape || rtk_collider_of(shape)->placed_at == world->store.revision)
        return true;
    rtk_collider *self = rtk_collider_of(shape);
    if (!self->stirred &&
        !rtk_array_push(&world->allocator, &broad_phase->stirred, shape->object.id))
        return false;
    self->stirred = true;
    const rtk_entity_state *entity = rtk_lookup(world, shape->object.owner, &rtk_entity_kind);
    if (entity && !choose_mesh(broad_phase, shape, entity))
        return false;
    rtk_transform placed = entity ? rtk_entity_placed(world, entity) : RTK_NO_TRANSFORM;
    if (!entity || !form(self, &shape->def, &placed))
        take_out(broad_phase, self);
    else if (!file(broad_phase, shape))
        return false;
    self->placed_at = world->store.revision;
    return true;
}

static bool place_all_below(rtk_broad_phase *broad_phase, const rtk_object *entity) {
    if (!rtk_first_owned(broad_phase->world, entity->id, &rtk_entity_kind))
        return place(broad_phase, rtk_shape_of(broad_phase->world, entity->id));
    for (const void *at = entity; at; at = rtk_next_descendant(entity, at)) {
        if (rtk_kind_of(at) == &rtk_shape_kind && !place(broad_phase, at))
            return false;
    }
    return true;
}

/* The watch of a shape that is no longer a trigger has to end, even if it is empty. */
static bool wake_watch_of(rtk_broad_phase *broad_phase, const rtk_object *shape) {
    return rtk_wake_watch(broad_phase,
                          rtk_first_owned(broad_phase->world, shape->owner, &rtk_watch_kind));
}

static bool catch_up(rtk_broad_phase *broad_phase) {
    const rtk_world *world = broad_phase->world;
    const rtk_pool *shapes = rtk_pool_of(world, &rtk_shape_kind);
    const rtk_pool *entities = rtk_pool_of(world, &rtk_entity_kind);
    const rtk_pool *watches = rtk_pool_of(world, &rtk_watch_kind);
    if (!shapes)
        return true;
    bool fits = true;
    RTK_EACH_CHANGED (rtk_shape, shape, shapes, broad_phase->revision) {
        fits = fits && place(broad_phase, shape);
        if (watches && !shape->def.trigger)
            fits = fits && wake_watch_of(broad_phase, &shape->object);
    }
    RTK_EACH_CHANGED (rtk_object, entity, entities, broad_phase->revision)
        fits = fits && place_all_below(broad_phase, entity);
    /* A rewind may have changed what a trigger holds and nothing else. */
    RTK_EACH_CHANGED (rtk_object, watch, watches, broad_phase->revision) {
        fits = fits && place(broad_phase, rtk_shape_of(world, watch->owner)) &&
               rtk_wake_watch(broad_phase, watch);
    }
    return fits;
}

rtk_broad_phase *rtk_broad_phase_of(rtk_world *world) {
    rtk_broad_phase *broad_phase = rtk_system_context(world, &rtk_physics_system);
    if (!broad_phase || broad_phase->revision == world->store.revision)
        return broad_phase;
    if (!catch_up(broad_phase)) {
        (void)rtk_out_of_memory(&world->error);
        return NULL;
    }
    broad_phase->revision = world->store.revision;
    return broad_phase;
}

void rtk_collider_forget(rtk_world *world, const void *shape) {
    rtk_broad_phase *broad_phase = rtk_system_context(world, &rtk_physics_system);
    take_out(broad_phase, rtk_collider_of(shape));
    rtk_collision_mesh_drop(&world->allocator, &broad_phase->meshes, rtk_collider_of(shape)->mesh);
}

static void run_triggers(rtk_world *world, const rtk_step *step) {
    (void)step;
    rtk_defer(world, rtk_run_triggers(world));
}

static void start_tick(rtk_world *world, const rtk_step *step) {
    (void)step;
    rtk_defer(world, rtk_sight_newcomers(world));
}

/* When memory is short, the next catching up looks at everything instead. */
static void note_removal(rtk_observer *observer, const void *object) {
    rtk_broad_phase *broad_phase = (rtk_broad_phase *)observer;
    if (rtk_kind_of(object) == &rtk_shape_kind && !wake_watch_of(broad_phase, object))
        broad_phase->revision = 0;
}

static void open_broad_phase(rtk_world *world, void *context) {
    rtk_broad_phase *broad_phase = context;
    broad_phase->world = world;
    broad_phase->observer.removed = note_removal;
    rtk_observe(world, &broad_phase->observer);
}

static void destroy(rtk_world *world, void *context) {
    rtk_broad_phase *broad_phase = context;
    rtk_array_free(&world->allocator, &broad_phase->tree.nodes);
    rtk_array_free(&world->allocator, &broad_phase->stirred);
    rtk_array_free(&world->allocator, &broad_phase->found);
    rtk_array_free(&world->allocator, &broad_phase->crossings);
    rtk_array_free(&world->allocator, &broad_phase->awake);
    rtk_map_free(&world->allocator, &broad_phase->meshes);
}

const rtk_system rtk_physics_system = {
    .stages = {[RTK_STAGE_TICK_START] = start_tick,
               [RTK_STAGE_PHYSICS] = rtk_run_bodies,
               [RTK_STAGE_TRIGGERS] = run_triggers},
    .context_size = sizeof(rtk_broad_phase),
    .open = open_broad_phase,
    .destroy = destroy,
};
