#include "base/asset.h"
#include "base/map.h"
#include "support/test.h"

START_TEST(a_map_agrees_with_a_plain_array) {
    enum { KEYS = 300 };
    uint64_t plain[KEYS + 1] = {0};
    uint64_t seed = 1;
    rtk_map map = {0};
    for (uint64_t round = 1; round < 20000; round++) {
        uint64_t key = 1 + (uint64_t)(test_random(&seed) * KEYS);
        const rtk_map_entry *entry = rtk_map_find(&map, key);
        ck_assert_uint_eq(entry ? entry->number : 0, plain[key]);
        plain[key] = test_random(&seed) < 0.5 ? round : 0;
        if (plain[key])
            rtk_map_insert(NULL, &map, key)->number = round;
        else
            rtk_map_remove(&map, key);
    }
    rtk_map_free(NULL, &map);
}
END_TEST

START_TEST(an_arena_aligns_wide_blocks_and_frees_everything) {
    test_memory memory = {0};
    rtk_arena arena = {.allocator = test_allocator(&memory)};
    for (size_t size = 1; size < 3000; size += 31) {
        void *room = rtk_arena_allocate(&arena, size, 1);
        ck_assert_uint_eq((uintptr_t)room % (size % 32 ? 8 : 32), 0);
        memset(room, 0xFF, size);
    }
    ck_assert_ptr_null(rtk_arena_allocate(&arena, SIZE_MAX / 2, 4));
    rtk_arena_free(&arena);
    ck_assert_int_eq(memory.live, 0);
}
END_TEST

START_TEST(an_arena_takes_the_same_memory_wherever_its_blocks_lie) {
    rtk_arena arenas[8] = {0};
    for (size_t size = 32; size < 2000; size += 8) {
        for (size_t i = 0; i < RTK_COUNT(arenas); i++) {
            ck_assert_ptr_nonnull(rtk_arena_allocate(&arenas[i], size % 200, 1));
            ck_assert_uint_eq(arenas[i].bytes, arenas[0].bytes);
        }
    }
    for (size_t i = 0; i < RTK_COUNT(arenas); i++)
        rtk_arena_free(&arenas[i]);
}
END_TEST

START_TEST(a_long_chain_of_assets_is_freed_with_its_last_reference) {
    static const rtk_asset_kind link_kind = {.name = "link", .size = sizeof(rtk_asset)};
    test_memory memory = {0};
    rtk_allocator allocator = test_allocator(&memory);
    rtk_asset *newest = NULL;
    for (int i = 0; i < 200000; i++) {
        rtk_asset *link = rtk_asset_create(&allocator, &link_kind, NULL);
        rtk_asset_use(link, newest);
        rtk_release(newest);
        newest = link;
    }
    ck_assert_int_ge(memory.live, 200000);
    rtk_release(newest);
    ck_assert_int_eq(memory.live, 0);
}
END_TEST

TEST_MAIN(a_map_agrees_with_a_plain_array, an_arena_aligns_wide_blocks_and_frees_everything,
          an_arena_takes_the_same_memory_wherever_its_blocks_lie,
          a_long_chain_of_assets_is_freed_with_its_last_reference)
