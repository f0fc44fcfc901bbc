/* Rollback: telling a tick that runs again from a new one. <retake/rewind.h> has the snapshots. */
#ifndef RETAKE_ROLLBACK_H
#define RETAKE_ROLLBACK_H

#include <retake/world.h>

RTK_BEGIN_DECLS

/* Whether the tick that is running, or ran last, had run before a restore or a seek took the world
 * back. Skip sounds and other effects outside the world then. State must not depend on it. */
RTK_API bool rtk_world_is_resimulating(const rtk_world *world);
/* Makes the ticks from here on count as new, as they should after going back to a checkpoint. The
 * end of a recorder's rewind does this by itself, and so does loading a save. */
RTK_API void rtk_world_end_resimulation(rtk_world *world);

RTK_END_DECLS

#endif
