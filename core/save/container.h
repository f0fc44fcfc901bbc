/* The outside of a save: its header, its checksum and its compression. */
#ifndef RTK_SAVE_CONTAINER_H
#define RTK_SAVE_CONTAINER_H

#include "base/memory.h"

/* The caller frees `out->data`. */
rtk_status rtk_pack_save(const rtk_allocator *allocator, rtk_bytes body, rtk_bytes *out,
                         rtk_error *error);
rtk_status rtk_unpack_save(rtk_arena *arena, rtk_bytes save, uint32_t *version, rtk_bytes *body,
                           rtk_error *error);

#endif
