/* Whether a new process will find all that a save names. */
#ifndef RTK_SAVE_NAMES_H
#define RTK_SAVE_NAMES_H

#include "world/save_index.h"

/* Refuses an asset or a function of the host's that has no name and is not from the set-up. */
rtk_status rtk_check_names(const rtk_save_index *index);

#endif
