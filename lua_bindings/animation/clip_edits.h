/* The options of `clip:with` that make new keys. Each gives the clip as it is if the table at
 * `table` lacks its option; what it makes lives until the call ends. */
#ifndef RTKL_ANIMATION_CLIP_EDITS_H
#define RTKL_ANIMATION_CLIP_EDITS_H

#include "lua_bindings/animation/model.h"

const rtk_clip *rtkl_apply_range(rtkl_reader *reader, int table, const rtk_clip *clip);
const rtk_clip *rtkl_apply_reduce(rtkl_reader *reader, int table, const rtk_clip *clip);
const rtk_clip *rtkl_apply_additive(rtkl_reader *reader, int table, const rtk_clip *clip);

const rtk_clip *rtkl_apply_humanoid(rtkl_reader *reader, int table, const rtk_clip *clip);
const rtk_clip *rtkl_apply_mirror(rtkl_reader *reader, int table, const rtk_clip *clip);

/* A distance, or true for a millimetre and false for 0. */
double rtkl_read_tolerance(rtkl_reader *reader, int index);

#endif
