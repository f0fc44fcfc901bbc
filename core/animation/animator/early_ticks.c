#include "animation/animator/early_ticks.h"

#include "animation/animator/root_motion.h"
#include "animation/animator/steady.h"
#include "animation/animator/tick.h"
#include "animation/machine/context.h"
#include "animation/posing/fetch_ahead.h"
#include "animation/posing/overlay.h"

enum { FEWEST_WORTH_SHARING = 64, TICKS_A_BATCH = 16 };
/* An animator that needs more room than this waits for its turn. */
enum { MOST_LAYERS = 8, MOST_SAMPLES = 48, MOST_WEIGHTS = 64 };

typedef struct early_tick {
    const rtk_animator_data *animator;
    rtk_id id;
    uint32_t first_layer;
    bool is_done, moves_heads;
    rtk_root_delta delta;
} early_tick;

struct rtk_early_ticks {
    rtk_world *world;
    const rtk_animation *system;
    rtk_step step;
    const rtk_pool *entities;
    uint64_t revision; /* The workers saw the store at this one. */
    RTK_ARRAY(early_tick) ticks;
    RTK_ARRAY(rtk_layer) layers;
    size_t next; /* No tick before this one is asked for again. */
};

static void free_ticks(rtk_world *world, void *context) {
    rtk_early_ticks *self = context;
    rtk_array_free(&world->allocator, &self->ticks);
    rtk_array_free(&world->allocator, &self->layers);
}

/* ---- On the workers ---- */

static void run_one(const rtk_early_ticks *self, rtk_animation *own, early_tick *tick) {
    const rtk_animator_data *animator = tick->animator;
    double dt = animator->def.unscaled ? self->step.unscaled_dt : self->step.dt;
    double seconds = dt * fabs(animator->def.speed);
    if (rtk_is_steady(animator, seconds) || rtk_overlay_of(self->world, animator->object.owner))
        return;
    rtk_fetch_next_animators(self->world, animator);
    rtk_animator_view view = rtk_animator_view_in(self->world, own, animator);
    const rtk_layer *before = view.layers;
    size_t bytes = view.layer_count * sizeof *before;
    view.layers = memcpy(self->layers.items + tick->first_layer, before, bytes);
    view.is_early = true;
    own->early_delta = (rtk_root_delta){animator->delta_position, animator->delta_yaw};
    rtk_tick_in_full(&view, seconds, dt);
    tick->is_done = !view.out_of_memory;
    tick->moves_heads = memcmp(view.layers, before, bytes) != 0;
    tick->delta = own->early_delta;
}

static void *refuse(void *context, void *block, size_t size) {
    (void)context, (void)block, (void)size;
    return NULL;
}

static void run_some(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    static const rtk_allocator no_memory = {refuse};
    const rtk_early_ticks *self = context;
    rtk_sample samples[MOST_SAMPLES];
    rtk_span spans[MOST_SAMPLES];
    double weights[MOST_WEIGHTS];
    rtk_animation own = {
        .rigs = self->system->rigs,
        .weighing = {&no_memory, {samples, 0, MOST_SAMPLES}, {weights, 0, MOST_WEIGHTS}},
        .spans = {spans, 0, MOST_SAMPLES}};
    for (size_t i = begin; i < end; i++)
        run_one(self, &own, &self->ticks.items[i]);
}

/* ---- On the world's thread ---- */

static bool list_animators(rtk_early_ticks *self) {
    const rtk_allocator *allocator = &self->world->allocator;
    uint32_t layers = 0;
    self->ticks.count = self->next = 0;
    RTK_EACH_RUNNING (rtk_animator_data, animator, self->world, &rtk_animator_kind) {
        uint32_t count = rtk_item_count(animator, RTK_ANIMATOR_LAYERS);
        if (!count || count > MOST_LAYERS)
            continue;
        if (!rtk_array_push(allocator, &self->ticks,
                            (early_tick){animator, animator->object.id, layers}))
            return false;
        layers += count;
    }
    return rtk_array_reserve(allocator, &self->layers, layers);
}

rtk_early_ticks *rtk_run_early_ticks(rtk_world *world, const rtk_step *step, size_t expected) {
    static const rtk_system system = {.context_size = sizeof(rtk_early_ticks),
                                      .destroy = free_ticks};
    if (expected < FEWEST_WORTH_SHARING || rtk_parallel_width(&world->parallel) < 2)
        return NULL;
    rtk_early_ticks *self = rtk_system_context(world, &system);
    if (!self)
        return NULL;
    self->world = world;
    self->system = rtk_system_context(world, &rtk_animation_system);
    self->step = *step;
    self->entities = rtk_pool_of(world, &rtk_entity_kind);
    self->revision = world->store.revision;
    if (!list_animators(self))
        return NULL;
    rtk_parallel_run(&world->parallel, self->ticks.count, TICKS_A_BATCH, run_some, self);
    return self;
}

static bool has_changes(const rtk_early_ticks *self, const rtk_pool *pool) {
    return pool && pool->changes.last && pool->changes.last->revision > self->revision;
}

/* The value tracks of an earlier animator can write to any object. */
static bool is_stale(const rtk_early_ticks *self, const rtk_animator_data *animator) {
    const rtk_world *world = self->world;
    if (rtk_revision(animator) > self->revision ||
        has_changes(self, rtk_pool_of(world, &rtk_overlay_kind)))
        return true;
    if (!has_changes(self, self->entities))
        return false;
    const rtk_entity_state *entity = rtk_lookup(world, animator->object.owner, &rtk_entity_kind);
    while (entity && rtk_revision(entity) <= self->revision)
        entity = rtk_entity_parent(world, entity);
    return entity != NULL;
}

bool rtk_take_early_tick(rtk_early_ticks *self, const rtk_animator_data *animator) {
    if (!self)
        return false;
    /* The pool is in order of id. */
    while (self->next < self->ticks.count && self->ticks.items[self->next].id < animator->object.id)
        self->next++;
    if (self->next == self->ticks.count)
        return false;
    const early_tick *tick = &self->ticks.items[self->next];
    if (tick->id != animator->object.id || !tick->is_done || is_stale(self, animator))
        return false;
    if (tick->moves_heads)
        memcpy(rtk_edit_items(animator, RTK_ANIMATOR_LAYERS),
               self->layers.items + tick->first_layer,
               rtk_item_count(animator, RTK_ANIMATOR_LAYERS) * sizeof(rtk_layer));
    rtk_set_root_delta(animator, tick->delta);
    return true;
}
