/* A crowd's poses outgrow the caches, and by the next frame a game has used those for other things.
 * So, while one pose is built, what the next few need is fetched. */
#ifndef RTK_ANIMATION_FETCH_AHEAD_H
#define RTK_ANIMATION_FETCH_AHEAD_H

#include "animation/posing/poser.h"

/* Before building the pose of the first of some animators or overlays. Any may be NULL. */
void rtk_fetch_ahead(const rtk_world *world, rtk_poser *poser, const rtk_object *const *sources,
                     size_t count);
/* The same for a pass that reads only where each entity is, and so moves on much sooner. */
void rtk_fetch_places_ahead(const rtk_world *world, const rtk_object *const *sources, size_t count);

/* Fetches what the ticks of the next few animators will read. */
void rtk_fetch_next_animators(const rtk_world *world, const rtk_animator_data *animator);

#endif
