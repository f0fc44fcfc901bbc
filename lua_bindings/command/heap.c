#include "lua_bindings/command/heap.h"

#include "base/prefetch.h"

#include <stdlib.h>
#include <string.h>

/* A block is aligned to 16 bytes if its size is a multiple of that. */
enum { STEP = 8, LARGEST = 256, PAGE_BYTES = 16 << 10 };

#ifdef RETAKE_SANITIZED
/* A sanitizer watches only the blocks that malloc gives out. */
enum { HEAP_BYTES = RTK_CACHE_LINE };
#else
/* A page is never given to another size, so their number is limited. Then malloc takes over. */
enum { HEAP_BYTES = 32 << 20 };
#endif

typedef struct free_block {
    struct free_block *next;
} free_block;

typedef struct size_class {
    free_block *free;
    char *unused, *end; /* This is the rest of its latest page. */
} size_class;

typedef struct heap {
    size_class classes[LARGEST / STEP + 1];
    char *next_page;
    char pages[];
} heap;

static size_t steps_in(size_t size) {
    return (size + STEP - 1) / STEP;
}

static bool owns(const heap *self, const void *block) {
    return (uintptr_t)block - (uintptr_t)self->pages < HEAP_BYTES;
}

static RTK_NO_INLINE void *take_unused(heap *self, size_t size) {
    if (size > LARGEST)
        return malloc(size);
    size_class *class = &self->classes[steps_in(size)];
    size_t bytes = steps_in(size) * STEP;
    if (class->unused == class->end) {
        if (self->pages + HEAP_BYTES - self->next_page < PAGE_BYTES)
            return malloc(size);
        class->unused = self->next_page;
        class->end = class->unused + PAGE_BYTES / bytes * bytes;
        self->next_page += PAGE_BYTES;
    }
    class->unused += bytes;
    return class->unused - bytes;
}

static inline void *take(heap *self, size_t size) {
    free_block *block = size <= LARGEST ? self->classes[steps_in(size)].free : NULL;
    if (!block)
        return take_unused(self, size);
    self->classes[steps_in(size)].free = block->next;
    rtk_prefetch_line(block->next);
    return block;
}

static inline void give_back(heap *self, free_block *block, size_t size) {
    block->next = self->classes[steps_in(size)].free;
    self->classes[steps_in(size)].free = block;
}

static RTK_NO_INLINE void *resize(heap *self, void *block, size_t old_size, size_t size) {
    if (!owns(self, block))
        return realloc(block, size);
    if (steps_in(size) == steps_in(old_size))
        return block;
    void *moved = take(self, size);
    if (moved) {
        memcpy(moved, block, size < old_size ? size : old_size);
        give_back(self, block, old_size);
    }
    return moved;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    heap *self = context;
    if (size)
        return block ? resize(self, block, old_size, size) : take(self, size);
    if (owns(self, block))
        give_back(self, block, old_size);
    else
        free(block);
    return NULL;
}

void *rtkl_use_heap(lua_State *L) {
    heap *self = malloc(sizeof *self + HEAP_BYTES);
    if (self) {
        *self = (heap){.next_page = self->pages + -(uintptr_t)self->pages % RTK_CACHE_LINE};
        lua_setallocf(L, allocate, self);
    }
    return self;
}
