#include "rewind/blocks.h"

struct rtk_spare_block {
    struct rtk_spare_block *next;
    size_t size;
};

/* Sizes go up in steps of 16 bytes, and from 256 on in eight steps to each doubling. */
enum { FINEST_STEP = 16, STEPS_TO_DOUBLE = 8 };

static size_t class_of(size_t size, size_t *rounded) {
    size_t step = FINEST_STEP, skipped = 0;
    for (; size > step * 2 * STEPS_TO_DOUBLE; step *= 2)
        skipped += STEPS_TO_DOUBLE;
    size_t steps = size ? (size + step - 1) / step : 1;
    *rounded = steps * step;
    return skipped + steps;
}

size_t rtk_block_size(size_t size) {
    class_of(size, &size);
    return size;
}

void *rtk_block_take(rtk_blocks *blocks, size_t size) {
    size_t class = class_of(size, &size);
    if (class >= RTK_BLOCK_CLASSES)
        return NULL;
    struct rtk_spare_block *block = blocks->spares[class];
    if (block) {
        blocks->spares[class] = block->next;
        blocks->spare -= size;
    } else {
        block = rtk_reallocate(blocks->allocator, NULL, 1, size);
    }
    if (block)
        blocks->used += size;
    return block;
}

static void keep_spare(rtk_blocks *blocks, struct rtk_spare_block *block, size_t size) {
    size_t class = class_of(size, &size);
    *block = (struct rtk_spare_block){blocks->spares[class], size};
    blocks->spares[class] = block;
    blocks->spare += size;
}

void rtk_block_give(rtk_blocks *blocks, void *block, size_t size) {
    if (block) {
        blocks->used -= rtk_block_size(size);
        keep_spare(blocks, block, size);
    }
}

void rtk_blocks_stock(rtk_blocks *blocks, size_t size, size_t count) {
    for (void *block;
         count-- && (block = rtk_reallocate(blocks->allocator, NULL, 1, rtk_block_size(size)));)
        keep_spare(blocks, block, size);
}

void rtk_blocks_trim(rtk_blocks *blocks, size_t most_spare) {
    for (size_t class = RTK_BLOCK_CLASSES; blocks->spare > most_spare && class -- > 0;) {
        while (blocks->spares[class] && blocks->spare > most_spare) {
            struct rtk_spare_block *block = blocks->spares[class];
            blocks->spares[class] = block->next;
            blocks->spare -= block->size;
            rtk_free(blocks->allocator, block);
        }
    }
}
