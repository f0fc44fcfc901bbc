/* The events that a game declares for itself, on an entity or on the world. */
#ifndef RTK_WORLD_OWN_EVENTS_H
#define RTK_WORLD_OWN_EVENTS_H

#include "world/store.h"

/* The source of the events owns one object of this kind, which lists their names. */
extern const rtk_kind rtk_own_events_kind;

bool rtk_has_own_event(const rtk_world *world, rtk_id source, const char *name);
void rtk_suggest_own_events(const rtk_world *world, rtk_id source, rtk_suggestion *suggestion);

/* This refuses what rtk_event_declare would, and changes nothing. */
rtk_status rtk_check_own_event(rtk_world *world, const void *source, const char *name);

#endif
