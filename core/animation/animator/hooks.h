/* An animator's hooks are its handlers for "move", "ik" and "pose", which run on every tick. Few
 * animators of a crowd have any, so each remembers the answer until a connection comes or goes. */
#ifndef RTK_ANIMATION_ANIMATOR_HOOKS_H
#define RTK_ANIMATION_ANIMATOR_HOOKS_H

#include "animation/machine/state.h"
#include "world/events.h"

typedef struct rtk_hooks {
    /* The world had this many connections, and the newest had this revision. */
    uint64_t revision;
    uint32_t count;
    bool are_connected;
} rtk_hooks;

/* It serves one pass over the animators, and starts as zeros and `world`. */
typedef struct rtk_hook_finder {
    const rtk_world *world;
    const rtk_pool *connections;
    size_t pool_count, system_count; /* A callback can add to either. */
    bool systems_listen;
} rtk_hook_finder;

/* When this is true, rtk_has_handler has the last word. */
static inline bool rtk_may_have_hooks(rtk_hook_finder *self, const rtk_animator_data *animator,
                                      rtk_hooks *known) {
    const rtk_world *world = self->world;
    if (self->pool_count != world->store.pools.count || self->system_count != world->systems.count)
        *self = (rtk_hook_finder){world, rtk_pool_of(world, &rtk_connection_kind),
                                  world->store.pools.count, world->systems.count,
                                  rtk_has_listening_system(world)};
    const rtk_pool *pool = self->connections;
    if (self->systems_listen || !pool || !pool->count)
        return self->systems_listen;
    if (known->revision != pool->changes.last->revision || known->count != pool->count) {
        rtk_id id = animator->object.id;
        *known = (rtk_hooks){pool->changes.last->revision, (uint32_t)pool->count,
                             rtk_has_connection(world, id, "move") ||
                                 rtk_has_connection(world, id, "ik") ||
                                 rtk_has_connection(world, id, "pose")};
    }
    return known->are_connected;
}

#endif
