/* Allocation, growing arrays and arenas. Nothing here aborts: failure is NULL or false. */
#ifndef RTK_BASE_MEMORY_H
#define RTK_BASE_MEMORY_H

#include <retake/base.h>

/* Zeroed room for `count` items. Asking for none still gives a block, so NULL always is failure. */
void *rtk_allocate(const rtk_allocator *allocator, size_t count, size_t item_size);
/* Keeps the block on failure. */
void *rtk_reallocate(const rtk_allocator *allocator, void *block, size_t count, size_t item_size);
void rtk_free(const rtk_allocator *allocator, void *block);

static inline size_t rtk_align_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

/* A growing array, which starts as all zeros. */
#define RTK_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a declaration */                       \
        size_t count, capacity;                                                                    \
    }

bool rtk_grow(const rtk_allocator *allocator, void *items, size_t *capacity, size_t needed,
              size_t item_size);

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may well be pointers */
#define rtk_array_reserve(allocator, array, needed)                                                \
    ((needed) <= (array)->capacity ||                                                              \
     rtk_grow((allocator), (void *)&(array)->items, &(array)->capacity, (needed),                  \
              sizeof(*(array)->items)))
/* NOLINTEND(bugprone-sizeof-expression) */
#define rtk_array_push(allocator, array, ...)                                                      \
    (rtk_array_reserve((allocator), (array), (array)->count + 1)                                   \
         ? ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true)                \
         : false)
#define rtk_array_free(allocator, array)                                                           \
    (rtk_free((allocator), (void *)(array)->items), (array)->items = NULL,                         \
     (array)->count = (array)->capacity = 0)

/* Many allocations that are freed together. It starts as zeros, with an allocator if wanted. */
typedef struct rtk_arena {
    rtk_allocator allocator;
    struct rtk_arena_block *blocks;
    size_t bytes;
} rtk_arena;

/* Zeroed. Aligned to 32 bytes when the size is a multiple of that, and otherwise to 8. */
void *rtk_arena_allocate(rtk_arena *arena, size_t count, size_t item_size);
/* Takes the next `size` bytes as one block, so that a builder who knows its needs wastes none. */
bool rtk_arena_reserve(rtk_arena *arena, size_t size);
/* What one allocation takes of a block. */
size_t rtk_arena_room_for(size_t size);
void *rtk_arena_copy(rtk_arena *arena, const void *items, size_t count, size_t item_size);
/* Copies NULL as "". */
const char *rtk_arena_text(rtk_arena *arena, const char *text);
void rtk_arena_free(rtk_arena *arena);

#define rtk_arena_new(arena, type, count)                                                          \
    ((type *)rtk_arena_allocate((arena), (count), sizeof(type)))

#endif
