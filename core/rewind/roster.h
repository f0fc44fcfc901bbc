/* Which of the objects that a recorder lists are alive. A game may add every bullet that it fires,
 * so a tick must not look at the dead, and they must be forgotten once nothing can bring them
 * back. */
#ifndef RTK_REWIND_ROSTER_H
#define RTK_REWIND_ROSTER_H

#include "rewind/tracker.h"

/* It starts as all zeros. */
typedef struct rtk_roster {
    rtk_map living;    /* It gives whether each is covered, as the coverage's list does. */
    rtk_map dead;      /* It gives the store's serial number when each went. */
    uint64_t revision; /* The store had this one when the dead were last looked for. */
    size_t prune_at;
} rtk_roster;

/* Notes what the list now says of an object, and whether it is alive. False when out of memory. */
bool rtk_roster_note(rtk_roster *self, rtk_world *world, const rtk_coverage *coverage, rtk_id id);
void rtk_roster_note_removal(rtk_roster *self, rtk_world *world, rtk_id id);
/* Finds those that a restore has brought back. False when out of memory. */
bool rtk_roster_find_revived(rtk_roster *self, rtk_world *world, const rtk_coverage *coverage);
/* Now and then, takes off the list the dead that none of the trackers can have a copy of. */
void rtk_roster_prune(rtk_roster *self, rtk_coverage *coverage, const rtk_tracker *trackers);
void rtk_roster_free(rtk_roster *self, const rtk_allocator *allocator);

#endif
