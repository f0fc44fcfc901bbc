#ifndef RTK_REWIND_SNAPSHOT_H
#define RTK_REWIND_SNAPSHOT_H

#include "world/kind.h"

extern const rtk_kind rtk_snapshot_kind;

#endif
