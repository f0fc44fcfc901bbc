/* History's memory. Blocks that are given back wait for the next request of their size, so that a
 * full ring takes nothing more from the allocator. */
#ifndef RTK_REWIND_BLOCKS_H
#define RTK_REWIND_BLOCKS_H

#include "base/memory.h"

enum { RTK_BLOCK_CLASSES = 256 };

/* Starts as zeros and an allocator. */
typedef struct rtk_blocks {
    const rtk_allocator *allocator;
    size_t used, spare; /* Bytes. */
    struct rtk_spare_block *spares[RTK_BLOCK_CLASSES];
} rtk_blocks;

/* What a request for `size` bytes really takes. */
size_t rtk_block_size(size_t size);
/* Not zeroed. NULL when out of memory. */
void *rtk_block_take(rtk_blocks *blocks, size_t size);
/* `size` is as it was taken. Takes NULL. */
void rtk_block_give(rtk_blocks *blocks, void *block, size_t size);
/* Adds spare blocks, as far as memory allows. */
void rtk_blocks_stock(rtk_blocks *blocks, size_t size, size_t count);
/* Frees spare blocks until they come to at most that many bytes. */
void rtk_blocks_trim(rtk_blocks *blocks, size_t most_spare);

#endif
