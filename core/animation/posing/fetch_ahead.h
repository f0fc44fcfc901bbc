/* A crowd's poses outgrow the caches, and by the next frame a game has used those for other things.
 * So, while one pose is built, what the next few need is fetched. */
#ifndef RTK_ANIMATION_FETCH_AHEAD_H
#define RTK_ANIMATION_FETCH_AHEAD_H

#include "animation/posing/poser.h"

/* Call it before building the pose of each of some animators or overlays. Any may be NULL. */
void rtk_fetch_ahead(const rtk_world *world, rtk_poser *poser, const rtk_object *const *sources,
                     size_t index, size_t count);
/* Fetches what choosing the detail levels of a batch of them will read. */
void rtk_fetch_places(const rtk_world *world, const rtk_object *const *sources, size_t count);

/* A walk along a pool learns of each object only from the one before. But they mostly lie in order,
 * so this guesses where one is that comes a little later. */
static inline void rtk_fetch_down_pool(const void *object) {
    enum { AHEAD = 16 };
    const rtk_record *record = rtk_record_of(object);
    uintptr_t guess = (uintptr_t)record + AHEAD * record->pool->block_size;
    /* NOLINTBEGIN(performance-no-int-to-ptr): the guess may lie outside the pool's memory */
    rtk_prefetch_line((const void *)guess);
    rtk_prefetch_line((const void *)(guess + offsetof(rtk_record, alive)));
    /* NOLINTEND(performance-no-int-to-ptr) */
}

/* Fetches what the ticks of the next few animators will read. */
void rtk_fetch_next_animators(const rtk_world *world, const rtk_animator_data *animator);

#endif
