#include "animation/posing/entity_pose.h"

#include "animation/machine/context.h"
#include "animation/machine/inertia.h"
#include "animation/machine/windings.h"
#include "animation/posing/compose.h"
#include "animation/posing/fetch_ahead.h"
#include "animation/posing/modifier.h"
#include "animation/posing/springs.h"

enum { POSES_A_BATCH = 16 };

void rtk_pose_cache_forget(rtk_world *world, const void *object) {
    (void)world;
    rtk_pose_destroy(((rtk_pose_cache *)rtk_derived(object))->pose);
}

static inline uint64_t modifiers_revision(const rtk_composition *self) {
    uint64_t springs = self->springs ? rtk_revision(self->springs) : 0;
    uint64_t others = self->animator && rtk_modifier_count(self->animator)
                          ? rtk_modifiers_revision(self->animator, self->entity)
                          : 0;
    return springs > others ? springs : others;
}

static rtk_status make_pose(rtk_composition *self, rtk_pose_cache *cache) {
    if (self->poser->is_parallel)
        return RTK_BUSY;
    rtk_world *world = self->world;
    RTK_TRY(rtk_rig_of(world, &self->system->rigs, self->entity->def.model_key, &self->rig));
    if (cache->pose && cache->pose->model == self->rig->model)
        return RTK_OK;
    rtk_pose_destroy(cache->pose);
    *cache = (rtk_pose_cache){.updated_period = cache->updated_period};
    return rtk_pose_create(&world->allocator, self->rig->model, &cache->pose, &world->error);
}

/* It is NULL for an entity that nothing moves. */
static inline rtk_pose_cache *cache_of(const rtk_composition *self) {
    if (self->interval && self->interval->previous)
        return rtk_derived(self->interval->previous);
    const void *holder = self->animator ? (const void *)self->animator : self->overlay;
    if (self->springs && (!holder || self->spring_lag > 0)) {
        rtk_springs_cache *own = rtk_derived(self->springs);
        return self->spring_lag > 0 ? &own->drawn : &own->simulated;
    }
    return holder ? rtk_derived(holder) : NULL;
}

/* A seek can change the windings of an overlay that is otherwise the same. */
static uint64_t overlay_revision(const rtk_composition *self) {
    const rtk_windings *windings = rtk_windings_of(self->world, self->entity->object.id);
    uint64_t own = rtk_revision(self->overlay);
    return windings && rtk_revision(windings) > own ? rtk_revision(windings) : own;
}

/* The same holds for the inertia of an animator. */
static inline uint64_t animator_revision(const rtk_composition *self) {
    uint64_t own = rtk_revision(self->animator);
    uint64_t inertia =
        self->animator->inertia_count ? rtk_inertia_revision(self->world, self->animator) : 0;
    return inertia > own ? inertia : own;
}

static inline rtk_pose_stamp stamp_of(const rtk_composition *self) {
    const rtk_previous_pose *previous = self->interval ? self->interval->previous : NULL;
    return (rtk_pose_stamp){self->animator ? animator_revision(self) : 0,
                            self->overlay ? overlay_revision(self) : 0, modifiers_revision(self),
                            previous ? rtk_revision(previous) : 0,
                            self->interval ? self->interval->share : 1 - self->spring_lag};
}

static inline bool stamps_equal(rtk_pose_stamp a, rtk_pose_stamp b) {
    return a.animator_revision == b.animator_revision && a.overlay_revision == b.overlay_revision &&
           a.modifiers_revision == b.modifiers_revision &&
           a.previous_revision == b.previous_revision && a.share == b.share;
}

static inline rtk_status hold(rtk_pose_cache *cache, uint64_t period) {
    if (period)
        cache->held_period = period;
    return RTK_OK;
}

/* Builds the pose of an entity that something animates, unless it is up to date. */
static inline rtk_status refresh(rtk_composition *self) {
    rtk_pose_cache *cache = cache_of(self);
    self->rig = rtk_map_get(&self->system->rigs.by_model, self->entity->def.model_key);
    if (!self->rig || !cache->pose || cache->pose->model != self->rig->model)
        RTK_TRY(make_pose(self, cache));
    self->pose = cache->pose;
    if (self->detail.period && cache->held_period == self->detail.period)
        return RTK_OK;
    const rtk_model *model = self->rig->model;
    uint32_t joints =
        rtk_joints_to_pose(&model->skeleton, model->joint_sizes, self->detail.joint_size);
    rtk_pose_stamp fresh = stamp_of(self);
    /* No revision stands for what history holds, so a pose from there is never kept. */
    if (self->interval && !self->interval->previous)
        fresh = (rtk_pose_stamp){0};
    else if (stamps_equal(cache->stamp, fresh) && !self->notes_windings &&
             cache->pose->posed_count >= joints)
        return hold(cache, self->detail.period);
    cache->pose->posed_count = joints;
    rtk_status status = rtk_compose(self);
    if (status != RTK_OK) {
        *cache = (rtk_pose_cache){cache->pose};
        return status;
    }
    cache->stamp = fresh;
    cache->held_period = self->detail.period;
    return RTK_OK;
}

/* A slow rewind has no simulation, so all that it gives of a pose is as drawn. */
static inline void find_moment(rtk_composition *self, bool as_drawn, rtk_interval *interval) {
    const rtk_world *world = self->world;
    const void *source = self->animator ? (const void *)self->animator : self->entity;
    if (!(as_drawn && world->root->def.interpolate) && rtk_runs(world, source))
        return;
    if (rtk_find_interval(world, self->entity->object.id, self->animator, self->overlay, interval))
        self->interval = interval;
    else if (self->springs)
        self->spring_lag = 1 - rtk_shown_share(world, self->springs);
}

static rtk_status take_rest_pose(rtk_composition *self) {
    rtk_world *world = self->world;
    RTK_TRY(rtk_rig_of(world, &self->system->rigs, self->entity->def.model_key, &self->rig));
    if (!self->rig->rest)
        RTK_TRY(
            rtk_pose_create(&world->allocator, self->rig->model, &self->rig->rest, &world->error));
    self->pose = self->rig->rest;
    return RTK_OK;
}

/* A pose that is SHOWN is exact, between two ticks. One that is DRAWN is at its detail level. */
typedef enum purpose { SIMULATED, SHOWN, DRAWN, FOR_WINDINGS } purpose;

static rtk_status pose_for(rtk_world *world, const rtk_entity_state *entity, purpose wanted,
                           const rtk_pose **out) {
    if (!entity->def.model_key)
        return rtk_refuse(world, RTK_INVALID, "%s has no model", rtk_label_of(entity).text);
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    rtk_posers *posers = rtk_posers_of(world);
    if (!system || !posers)
        return RTK_NO_MEMORY;
    rtk_composition self = {world,
                            system,
                            &posers->own,
                            entity,
                            rtk_animator_of(world, entity->object.id),
                            rtk_overlay_of(world, entity->object.id)};
    self.springs = rtk_springs_of(world, entity->object.id);
    rtk_interval interval;
    find_moment(&self, wanted == SHOWN || wanted == DRAWN, &interval);
    if (wanted == DRAWN)
        self.detail = rtk_choose_detail(rtk_detail_for_drawing(world), entity);
    self.notes_windings = wanted == FOR_WINDINGS && !self.interval;
    RTK_TRY_AT(cache_of(&self) ? refresh(&self) : take_rest_pose(&self), &world->error,
               "%s: ", rtk_label_of(entity).text);
    *out = self.pose;
    return RTK_OK;
}

rtk_status rtk_pose_of(rtk_world *world, const rtk_entity_state *entity, const rtk_pose **out) {
    return pose_for(world, entity, SIMULATED, out);
}

rtk_status rtk_shown_pose_of(rtk_world *world, const rtk_entity_state *entity,
                             const rtk_pose **out) {
    return pose_for(world, entity, SHOWN, out);
}

rtk_status rtk_note_windings_of(rtk_world *world, const rtk_entity_state *entity) {
    const rtk_pose *pose;
    rtk_status status = pose_for(world, entity, FOR_WINDINGS, &pose);
    /* A pose that cannot be built is an error for whoever reads it. */
    return status == RTK_NO_MEMORY ? status : RTK_OK;
}

/* ---- All at once ---- */

typedef struct update {
    rtk_world *world;
    rtk_animation *system;
    rtk_posers *posers;
    bool has_overlays, has_springs;
    bool as_drawn;
    const rtk_detail *detail; /* It may be NULL. */
} update;

/* A source is an animator, or the overlay of an entity that has none. */
static rtk_status refresh_source(const update *all, rtk_poser *poser, size_t index) {
    const rtk_object *source = all->posers->sources.items[index];
    rtk_composition self = {all->world, all->system, poser,
                            rtk_lookup(all->world, source->owner, &rtk_entity_kind)};
    if (!self.entity || !self.entity->def.model_key)
        return RTK_OK;
    if (rtk_kind_of(source) == &rtk_animator_kind)
        self.animator = (const rtk_animator_data *)source;
    if (all->detail)
        self.detail = all->posers->details.items[index];
    if (all->has_overlays)
        self.overlay = rtk_overlay_of(all->world, source->owner);
    if (all->has_springs)
        self.springs = rtk_springs_of(all->world, source->owner);
    rtk_interval interval;
    find_moment(&self, all->as_drawn, &interval);
    rtk_status status = refresh(&self);
    if (status != RTK_OK && !poser->is_parallel)
        rtk_error_prepend(&all->world->error, "%s: ", rtk_label_of(self.entity).text);
    return status;
}

/* Strikes out those that it has done. */
static void refresh_some(void *context, size_t begin, size_t end, uint32_t worker) {
    const update *all = context;
    rtk_poser *poser = &all->posers->of_workers.items[worker];
    const rtk_object **sources = all->posers->sources.items;
    for (size_t i = begin; i < end; i++) {
        rtk_fetch_ahead(all->world, poser, sources + begin, i - begin, end - begin);
        if (refresh_source(all, poser, i) == RTK_OK)
            sources[i] = NULL;
    }
}

/* Chooses the levels of the sources from `first` on, and drops those whose poses are still held. */
static bool keep_due_sources(const update *all, size_t first) {
    rtk_posers *posers = all->posers;
    const rtk_object **sources = posers->sources.items;
    size_t count = posers->sources.count, kept = first;
    if (!all->detail || first == count)
        return true;
    if (!rtk_array_reserve(&all->world->allocator, &posers->details, count))
        return false;
    rtk_fetch_places(all->world, sources + first, count - first);
    for (size_t i = first; i < count; i++) {
        const rtk_entity_state *entity =
            rtk_lookup(all->world, sources[i]->owner, &rtk_entity_kind);
        rtk_pose_detail detail = rtk_choose_detail(entity ? all->detail : NULL, entity);
        rtk_pose_cache *cache = rtk_derived(sources[i]);
        if (detail.period && cache->updated_period == detail.period)
            continue;
        cache->updated_period = detail.period;
        posers->details.items[kept] = detail;
        sources[kept++] = sources[i];
    }
    posers->sources.count = kept;
    return true;
}

/* Levels are chosen a batch at a time, while the listing has the animators in the cache. */
static bool list_sources(const update *all) {
    enum { BATCH = 64 };
    rtk_world *world = all->world;
    rtk_posers *posers = all->posers;
    size_t chosen = posers->sources.count = 0;
    RTK_EACH (rtk_object, animator, world, &rtk_animator_kind) {
        rtk_fetch_down_pool(animator);
        if (!rtk_array_push(&world->allocator, &posers->sources, animator))
            return false;
        if (posers->sources.count < chosen + BATCH)
            continue;
        if (!keep_due_sources(all, chosen))
            return false;
        chosen = posers->sources.count;
    }
    RTK_EACH (rtk_object, overlay, world, &rtk_overlay_kind) {
        if (!rtk_animator_of(world, overlay->owner) &&
            !rtk_array_push(&world->allocator, &posers->sources, overlay))
            return false;
    }
    return keep_due_sources(all, chosen);
}

static update start_update(rtk_world *world) {
    update all = {world, rtk_system_context(world, &rtk_animation_system)};
    all.posers = rtk_posers_of(world);
    all.has_overlays = rtk_first(world, &rtk_overlay_kind) != NULL;
    all.has_springs = rtk_first(world, &rtk_springs_kind) != NULL;
    return all;
}

static rtk_status refresh_sources(update all) {
    rtk_world *world = all.world;
    rtk_posers *posers = all.posers;
    size_t count = posers->sources.count;
    uint32_t workers = rtk_parallel_width(&world->parallel);
    if (workers > 1 && count > POSES_A_BATCH) {
        if (!rtk_posers_ready_workers(posers, workers))
            return rtk_out_of_memory(&world->error);
        rtk_parallel_run(&world->parallel, count, POSES_A_BATCH, refresh_some, &all);
    }
    /* One entity that fails keeps no other from being built. */
    rtk_status failure = RTK_OK;
    for (size_t i = 0; i < count; i++) {
        if (!posers->sources.items[i])
            continue;
        rtk_fetch_ahead(world, &posers->own, posers->sources.items, i, count);
        rtk_status status = refresh_source(&all, &posers->own, i);
        failure = status == RTK_OK ? failure : status;
    }
    return failure;
}

rtk_status rtk_world_update_poses(rtk_world *world) {
    update all = start_update(world);
    all.as_drawn = true;
    all.detail = rtk_detail_for_drawing(world);
    if (!all.system || !all.posers || !list_sources(&all))
        return rtk_out_of_memory(&world->error);
    return refresh_sources(all);
}

void rtk_prepare_poses(rtk_world *world, bool (*is_needed)(const rtk_world *, rtk_id entity)) {
    update all = start_update(world);
    if (!all.system || !all.posers)
        return;
    all.posers->sources.count = 0;
    RTK_EACH_RUNNING (rtk_object, animator, world, &rtk_animator_kind) {
        if (is_needed(world, animator->owner) &&
            !rtk_array_push(&world->allocator, &all.posers->sources, animator))
            break;
    }
    (void)refresh_sources(all);
}

static rtk_status require_pose(rtk_world *world, rtk_entity entity, purpose wanted,
                               const rtk_pose **out) {
    const rtk_entity_state *self = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!self)
        return world->error.status == RTK_DEAD ? RTK_DEAD : RTK_INVALID;
    return pose_for(world, self, wanted, out);
}

rtk_status rtk_entity_pose(rtk_world *world, rtk_entity entity, const rtk_pose **out) {
    return require_pose(world, entity, DRAWN, out);
}

rtk_status rtk_entity_tick_pose(rtk_world *world, rtk_entity entity, const rtk_pose **out) {
    return require_pose(world, entity, SIMULATED, out);
}

rtk_status rtk_pose_with_node(rtk_world *world, rtk_entity entity, int32_t node,
                              const rtk_pose **out) {
    RTK_TRY(rtk_entity_tick_pose(world, entity, out));
    if ((uint32_t)node >= (*out)->model->contents.node_count)
        return rtk_refuse(world, RTK_NOT_FOUND, "%s: its model has no node at index %d",
                          rtk_label_of(rtk_lookup_any(world, entity.id)).text, node);
    return RTK_OK;
}

rtk_status rtk_entity_node(rtk_world *world, rtk_entity entity, int32_t node, rtk_transform *out) {
    const rtk_pose *pose;
    RTK_TRY(rtk_pose_with_node(world, entity, node, &pose));
    const rtk_entity_state *self = rtk_lookup(world, entity.id, &rtk_entity_kind);
    *out = rtk_entity_to_world(world, self, rtk_pose_node(pose, node));
    return RTK_OK;
}

rtk_status rtk_entity_skin_matrices(rtk_world *world, rtk_entity entity, uint32_t skin,
                                    rtk_mat4 *out) {
    const rtk_pose *pose;
    rtk_mat4 placement;
    RTK_TRY(rtk_entity_pose(world, entity, &pose));
    if (skin >= pose->model->contents.skin_count)
        return rtk_refuse(world, RTK_NOT_FOUND, "%s: its model has no skin at index %u",
                          rtk_label_of(rtk_lookup_any(world, entity.id)).text, skin);
    RTK_TRY(rtk_entity_matrix(world, entity, &placement));
    rtk_pose_skin_matrices(pose, &pose->model->contents.skins[skin], &placement, out);
    return RTK_OK;
}
