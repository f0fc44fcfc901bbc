#include "base/memory.h"

#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>

enum { WIDE_ALIGNMENT = 32, SMALLEST_BLOCK = 256 };

#ifdef RTK_FUZZING
/* An arena hides overruns from AddressSanitizer, unless each allocation has a block to itself. */
enum { LARGEST_SHARED_BLOCK = 0 };
#else
enum { LARGEST_SHARED_BLOCK = 16384 };
#endif

struct rtk_arena_block {
    struct rtk_arena_block *next;
    size_t used, size;
    /* The members above come to 12 bytes where a pointer has 4. */
    _Alignas(8) unsigned char bytes[];
};

static bool overflows(size_t count, size_t item_size) {
    return item_size && count > PTRDIFF_MAX / item_size;
}

void *rtk_reallocate(const rtk_allocator *allocator, void *block, size_t count, size_t item_size) {
    if (overflows(count, item_size))
        return NULL;
    size_t size = count && item_size ? count * item_size : 1;
    if (allocator && allocator->reallocate)
        return allocator->reallocate(allocator->context, block, size);
    return realloc(block, size);
}

void *rtk_allocate(const rtk_allocator *allocator, size_t count, size_t item_size) {
    void *block = rtk_reallocate(allocator, NULL, count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

void rtk_free(const rtk_allocator *allocator, void *block) {
    if (!block)
        return;
    if (allocator && allocator->reallocate)
        allocator->reallocate(allocator->context, block, 0);
    else
        free(block);
}

bool rtk_grow(const rtk_allocator *allocator, void *items, size_t *capacity, size_t needed,
              size_t item_size) {
    size_t roomy = *capacity + *capacity / 2;
    if (roomy < needed)
        roomy = needed;
    void *block;
    memcpy(&block, items, sizeof block);
    block = rtk_reallocate(allocator, block, roomy, item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = roomy;
    return true;
}

static size_t alignment_for(size_t size) {
    return size && size % WIDE_ALIGNMENT == 0 ? WIDE_ALIGNMENT : sizeof(uint64_t);
}

/* With the most padding that any address could need, so that sizes are the same on every run. */
size_t rtk_arena_room_for(size_t size) {
    return rtk_align_up(size, sizeof(uint64_t)) + alignment_for(size) - sizeof(uint64_t);
}

static void *take(struct rtk_arena_block *block, size_t size) {
    size_t start = block->used, end = start + rtk_arena_room_for(size);
    if (end > block->size || (block->used && !LARGEST_SHARED_BLOCK))
        return NULL;
    block->used = end;
    start += -(uintptr_t)(block->bytes + start) % alignment_for(size);
    RTK_POISON(block->bytes + start + size, block->size - start - size);
    return block->bytes + start;
}

static struct rtk_arena_block *add_block(rtk_arena *arena, struct rtk_arena_block **link,
                                         size_t size) {
    struct rtk_arena_block *block = rtk_allocate(&arena->allocator, 1, sizeof *block + size);
    if (!block)
        return NULL;
    block->size = size;
    block->next = *link;
    arena->bytes += sizeof *block + size;
    return *link = block;
}

bool rtk_arena_reserve(rtk_arena *arena, size_t size) {
    return !overflows(size, 1) && add_block(arena, &arena->blocks, size) != NULL;
}

void *rtk_arena_allocate(rtk_arena *arena, size_t count, size_t item_size) {
    if (overflows(count, item_size))
        return NULL;
    size_t size = count * item_size;
    void *room = arena->blocks ? take(arena->blocks, size) : NULL;
    if (room)
        return room;

    size_t shared = SMALLEST_BLOCK + arena->bytes / 8;
    if (shared > LARGEST_SHARED_BLOCK)
        shared = LARGEST_SHARED_BLOCK;
    bool exclusive = rtk_arena_room_for(size) >= shared;
    /* A full block goes second, so that what is left of the first stays in use. */
    struct rtk_arena_block **link =
        exclusive && arena->blocks ? &arena->blocks->next : &arena->blocks;
    struct rtk_arena_block *block =
        add_block(arena, link, exclusive ? rtk_arena_room_for(size) : shared);
    return block ? take(block, size) : NULL;
}

void *rtk_arena_copy(rtk_arena *arena, const void *items, size_t count, size_t item_size) {
    void *copy = rtk_arena_allocate(arena, count, item_size);
    if (copy && count)
        memcpy(copy, items, count * item_size);
    return copy;
}

const char *rtk_arena_text(rtk_arena *arena, const char *text) {
    return text && *text ? rtk_arena_copy(arena, text, strlen(text) + 1, 1) : "";
}

void rtk_arena_free(rtk_arena *arena) {
    /* The arena may live in one of its own blocks. */
    rtk_arena old = *arena;
    *arena = (rtk_arena){.allocator = old.allocator};
    while (old.blocks) {
        struct rtk_arena_block *next = old.blocks->next;
        rtk_free(&old.allocator, old.blocks);
        old.blocks = next;
    }
}
