/* Saved worlds. An input is a save's body, which gets a right header and checksum, so that changes
 * reach the loader. A world that accepts it must then run. The kinds and values that only scripts
 * have are forged by tests/lua/save/forgeries_scenario.lua. */
#include "fuzz/fuzz.h"
#include "save/container.h"
#include "support/busy_scene.h"

#include <retake/save.h>

/* The rest would only make each run slower and each input longer. */
enum { KEPT_CHARACTERS = 3 };

static uint64_t hash_of(rtk_world *world) {
    uint64_t hash = 0;
    REQUIRE(rtk_world_hash(world, NULL, &hash) == RTK_OK);
    return hash;
}

static void open_scene(busy_scene *scene, int64_t ticks) {
    rtk_world_def def = rtk_world_default();
    def.allocator = fuzz_allocator;
    def.interpolate = true;
    busy_scene_open(scene, &def);
    for (size_t i = KEPT_CHARACTERS; i < BUSY_CHARACTERS; i++) {
        REQUIRE(rtk_destroy(scene->world, scene->characters[i].entity.id) == RTK_OK);
        scene->characters[i] = scene->characters[i % KEPT_CHARACTERS];
    }
    REQUIRE(rtk_world_step(scene->world, ticks) == RTK_OK);
}

/* A callback may well fail, since what it uses may be missing from the save. */
static void go_on(const busy_scene *scene) {
    for (size_t i = 0; i < KEPT_CHARACTERS; i++) {
        const rtk_pose *pose;
        (void)rtk_world_update(scene->world, 0.02);
        (void)rtk_entity_pose(scene->world, scene->characters[i].entity, &pose);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* A refusal changes nothing, so one scene serves until a save is accepted. */
    static busy_scene scene;
    if (!scene.world)
        open_scene(&scene, 0);
    rtk_bytes save = {0};
    REQUIRE(rtk_pack_save(NULL, (rtk_bytes){data, size}, &save, NULL) == RTK_OK);
    uint64_t before = hash_of(scene.world);
    rtk_difference difference;
    (void)rtk_world_difference(scene.world, save, &difference);
    if (rtk_world_deserialize(scene.world, save) == RTK_OK) {
        go_on(&scene);
        busy_scene_close(&scene);
        scene.world = NULL;
    } else {
        REQUIRE(*rtk_world_error(scene.world) && hash_of(scene.world) == before);
    }
    rtk_free(NULL, (void *)save.data);
    return 0;
}

void fuzz_make_seeds(fuzz_sink *seed) {
    busy_scene scene;
    open_scene(&scene, BUSY_CYCLE / 2 + 5);
    rtk_arena arena = {0};
    rtk_bytes save = {0}, body = {0};
    uint32_t version;
    REQUIRE(rtk_world_serialize(scene.world, &save) == RTK_OK);
    REQUIRE(rtk_unpack_save(&arena, save, &version, &body, NULL) == RTK_OK);
    seed("mid-blend", body.data, body.size);
    rtk_arena_free(&arena);
    busy_scene_close(&scene);
}
