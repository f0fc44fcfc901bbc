/* What riggers' names say about a node. */
#ifndef RTK_HUMANOID_NAMES_H
#define RTK_HUMANOID_NAMES_H

#include "animation/skeleton/bones.h"

typedef struct rtk_hint {
    rtk_bone likely, possible; /* Left bones, a finger's first, or RTK_NO_BONE. */
    rtk_side side;
    bool helper; /* A control, a twist bone, a socket or an end marker. */
} rtk_hint;

#define RTK_NO_HINT ((rtk_hint){RTK_NO_BONE, RTK_NO_BONE, RTK_NO_SIDE, false})

rtk_hint rtk_hint_of(const char *name);
bool rtk_names_twist_bone(const char *name);
/* Writes the name with left and right exchanged. False if it has no side, or does not fit. */
bool rtk_opposite_name(const char *name, char *out, size_t size);

#endif
