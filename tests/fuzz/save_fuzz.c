/* Saved worlds. An input is a save's body, which gets a right header and checksum, so that changes
 * reach the loader. A world that accepts it must then run. */
#include "fuzz/fuzz.h"
#include "save/container.h"
#include "support/busy_scene.h"

#include <retake/save.h>

static uint64_t hash_of(rtk_world *world) {
    uint64_t hash = 0;
    REQUIRE(rtk_world_hash(world, NULL, &hash) == RTK_OK);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rtk_bytes save = {0};
    REQUIRE(rtk_pack_save(NULL, (rtk_bytes){data, size}, &save, NULL) == RTK_OK);
    busy_scene scene;
    rtk_world_def def = rtk_world_default();
    def.allocator = fuzz_allocator;
    busy_scene_open(&scene, &def);
    uint64_t before = hash_of(scene.world);
    rtk_difference difference;
    (void)rtk_world_difference(scene.world, save, &difference);
    if (rtk_world_deserialize(scene.world, save) == RTK_OK)
        (void)rtk_world_step(scene.world, 3);
    else
        REQUIRE(*rtk_world_error(scene.world) && hash_of(scene.world) == before);
    busy_scene_close(&scene);
    rtk_free(NULL, (void *)save.data);
    return 0;
}

void fuzz_make_seeds(fuzz_sink *seed) {
    busy_scene scene;
    rtk_world_def def = rtk_world_default();
    busy_scene_open(&scene, &def);
    rtk_arena arena = {0};
    rtk_bytes save = {0}, body = {0};
    uint32_t version;
    REQUIRE(rtk_world_step(scene.world, 40) == RTK_OK);
    REQUIRE(rtk_world_serialize(scene.world, &save) == RTK_OK);
    REQUIRE(rtk_unpack_save(&arena, save, &version, &body, NULL) == RTK_OK);
    seed("busy", body.data, body.size);
    rtk_arena_free(&arena);
    busy_scene_close(&scene);
}
