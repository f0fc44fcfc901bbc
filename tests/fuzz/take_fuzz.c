/* Takes. Next to no mutation of a file gets past its checksum, so each input is also tried as the
 * body of a file that is sound. */
#include "fuzz/fuzz.h"
#include "io/take/take.h"

#include <retake/retake.h>

#include <lz4.h>
#include <zlib.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES_REPLAYED = 16 };

static rtk_entity populate(rtk_world *world) {
    rtk_entity_def entity = rtk_entity_default();
    rtk_entity hero, hat;
    entity.name = "hero";
    REQUIRE(rtk_entity_create(world, &entity, &hero) == RTK_OK);
    entity.name = "hat";
    entity.parent = hero;
    REQUIRE(rtk_entity_create(world, &entity, &hat) == RTK_OK);
    REQUIRE(rtk_entity_declare(world, hero, "title", rtk_text_value("knight")) == RTK_OK);
    REQUIRE(rtk_entity_declare(world, hero, "aim", rtk_vec2_value((rtk_vec2){1, 2})) == RTK_OK);

    rtk_animator_def animating = rtk_animator_default();
    animating.entity = hero;
    rtk_animator animator;
    REQUIRE(rtk_animator_create(world, &animating, &animator) == RTK_OK);
    REQUIRE(rtk_animator_set(world, animator, "speed", rtk_number_value(2)) == RTK_OK);
    return hero;
}

/* A little of everything that a take holds. */
static rtk_take *record(int ticks) {
    rtk_world *world;
    REQUIRE(rtk_world_create(NULL, &world, NULL) == RTK_OK);
    rtk_entity hero = populate(world);
    rtk_recorder_def def = rtk_recorder_default();
    rtk_recorder recorder;
    REQUIRE(rtk_recorder_create(world, &def, NULL, &recorder) == RTK_OK);
    for (int tick = 0; tick < ticks; tick++) {
        rtk_vec3 place = {(float)tick, 0, (float)ticks};
        REQUIRE(rtk_input_set(world, "move", rtk_vec3_value(place)) == RTK_OK);
        REQUIRE(rtk_input_add(world, "zoom", rtk_number_value(tick)) == RTK_OK);
        REQUIRE(rtk_entity_set_position(world, hero, place) == RTK_OK);
        REQUIRE(rtk_entity_face(world, hero, place) == RTK_OK);
        REQUIRE(rtk_world_step(world, 1) == RTK_OK);
    }
    REQUIRE(rtk_recorder_mark(world, recorder, "end") == RTK_OK);
    rtk_take *take;
    REQUIRE(rtk_take_record(NULL, world, recorder, &take, NULL) == RTK_OK);
    rtk_world_destroy(world);
    return take;
}

static void check_channel(const rtk_take_channel *channel) {
    for (size_t key = 0; key < channel->key_count; key++) {
        REQUIRE(key == 0 || channel->ticks[key - 1] < channel->ticks[key]);
        REQUIRE(rtk_take_value_at(channel, channel->ticks[key]).type == channel->values[key].type);
    }
}

static void replay(const rtk_take_info *info) {
    rtk_world *world;
    REQUIRE(rtk_world_create(NULL, &world, NULL) == RTK_OK);
    for (size_t i = 0; i < info->frame_count && i < MOST_FRAMES_REPLAYED; i++)
        REQUIRE(rtk_world_replay(world, &info->frames[i]) == RTK_OK || *rtk_world_error(world));
    rtk_world_destroy(world);
}

static void use(const rtk_take *take) {
    const rtk_take_info *info = rtk_take_describe(take);
    REQUIRE(info->tick_rate > 0 && info->first_tick <= info->last_tick);
    for (size_t subject = 0; subject < info->subject_count; subject++) {
        for (size_t channel = 0; channel < info->subjects[subject].channel_count; channel++)
            check_channel(&info->subjects[subject].channels[channel]);
    }
    rtk_take_difference difference;
    REQUIRE(!rtk_takes_differ(take, take, (rtk_take_tolerance){0}, &difference));
    replay(info);

    for (int world_space = 0; world_space <= 1; world_space++) {
        rtk_take_sequence_def def = {.world_space = world_space};
        rtk_sequence *sequence = NULL;
        rtk_error error = {0};
        fuzz_accepted(rtk_take_sequence(&fuzz_allocator, take, &def, &sequence, &error), &error);
        rtk_release(sequence);
    }
}

/* NULL if it is refused. */
static rtk_take *decode(const uint8_t *file, size_t size) {
    rtk_take *take = NULL;
    rtk_error error = {0};
    fuzz_accepted(rtk_take_decode(&fuzz_allocator, "fuzz.take", file, size, &take, &error), &error);
    return take;
}

static uint8_t *put_u32(uint8_t *at, size_t number) {
    for (int byte = 0; byte < 4; byte++)
        *at++ = (uint8_t)(number >> (8 * byte));
    return at;
}

/* Wraps it as docs/takes.md says, with zlib's checksum in place of our own. */
static rtk_take *decode_body(const uint8_t *body, size_t size) {
    enum { HEADER = 20, CHECKSUM = 4 };
    static const uint8_t magic[8] = {0x89, 'T', 'A', 'K', 'E', '\r', '\n', 0x1A};
    int room = LZ4_compressBound((int)size);
    uint8_t *file = malloc(HEADER + (size_t)room + CHECKSUM);
    REQUIRE(file);
    size_t packed =
        (size_t)LZ4_compress_default((const char *)body, (char *)file + HEADER, (int)size, room);
    memcpy(file, magic, sizeof magic);
    put_u32(put_u32(put_u32(file + sizeof magic, RTK_TAKE_VERSION), packed), size);
    put_u32(file + HEADER + packed, crc32_z(0, file, HEADER + packed));
    rtk_take *take = decode(file, HEADER + packed + CHECKSUM);
    free(file);
    return take;
}

/* Against a take that differs, as one that is checked in a scenario would. */
static void compare_with_recording(const rtk_take *take) {
    static rtk_take *recording;
    if (!recording)
        recording = record(3);
    rtk_take_difference difference;
    if (rtk_takes_differ(take, recording, (rtk_take_tolerance){0.01, 1}, &difference))
        REQUIRE(difference.kind && difference.name && difference.field);
    if (rtk_takes_differ(recording, take, (rtk_take_tolerance){0}, &difference))
        REQUIRE(difference.kind && difference.name && difference.field);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rtk_take *take = decode(data, size);
    if (!take)
        take = decode_body(data, size);
    if (take) {
        use(take);
        compare_with_recording(take);
    }
    rtk_release(take);
    return 0;
}

void fuzz_make_seeds(fuzz_sink *seed) {
    rtk_take *take = record(4), *again = decode_body(take->body.data, take->body.size);
    REQUIRE(again);
    seed("body", take->body.data, take->body.size);
    rtk_release(again);
    rtk_release(take);

    rtk_arena arena = {0};
    rtk_bytes file;
    const char *path = RETAKE_SOURCE_DIR "/tests/lua/io/version_1.take";
    REQUIRE(rtk_file_read(&arena, path, &file, NULL) == RTK_OK);
    seed("version_1.take", file.data, file.size);
    rtk_arena_free(&arena);
}
