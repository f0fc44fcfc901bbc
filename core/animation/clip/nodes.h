/* The names and the constant values of a clip's nodes. Only binding and editing read them, and they
 * are half of a short reduced clip, which therefore keeps them compressed. */
#ifndef RTK_ANIMATION_CLIP_NODES_H
#define RTK_ANIMATION_CLIP_NODES_H

#include "base/memory.h"

typedef struct rtk_clip_nodes {
    const uint64_t *keys;   /* They come from rtk_node_key. */
    const char *names;      /* They follow one another; see rtk_next_node_name. */
    const float *constants; /* They go by node and then by channel, with no gaps. */
} rtk_clip_nodes;

/* A constant under 1 that is a whole number of these takes two bytes at most. */
#define RTK_CONSTANT_UNIT 0x1p-15F

typedef struct rtk_compressed_nodes {
    uint32_t size; /* It counts this head too. */
    uint32_t plain_size, count, constant_floats;
    char bytes[];
} rtk_compressed_nodes;

const char *rtk_next_node_name(const char *name);
/* Says which of the nodes of that name a key stands for. */
uint32_t rtk_node_occurrence(const char *name, uint64_t key);

/* Both take their memory from the arena, and fail only when they get none. */
const rtk_compressed_nodes *rtk_nodes_compress(rtk_arena *arena, const rtk_clip_nodes *nodes,
                                               uint32_t count, size_t name_bytes,
                                               size_t constant_floats);
bool rtk_nodes_expand(rtk_arena *arena, const rtk_compressed_nodes *self, rtk_clip_nodes *out);

#endif
