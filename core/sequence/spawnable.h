/* What keeps a spawnable and its sequencer in step when a rewind takes back only one of them. */
#ifndef RTK_SEQUENCE_SPAWNABLE_H
#define RTK_SEQUENCE_SPAWNABLE_H

#include "sequence/claim.h"

/* Notes that the game, and no rewind, has destroyed a spawnable. Such a one stays away. */
void rtk_note_destroyed_spawnable(const void *sequencer, const rtk_original *original);
/* Destroys the owner of an RTK_SPAWNED_PATH claim if its sequencer no longer knows of it. */
void rtk_remove_stranded_spawnable(rtk_world *world, const rtk_original *mark);
/* Spawns again what a rewind has taken from the sequencer. Failures are deferred. */
void rtk_replace_spawnables(const rtk_pass *pass);

#endif
