#include "save/container.h"

#include "base/error.h"
#include "base/key.h"
#include "base/stream.h"

#include <lz4.h>
#include <retake/save.h>

static const uint8_t magic[8] = {0x89, 'R', 'S', 'A', 'V', '\r', '\n', 0x1A};

enum { NAME_SIZE = 5 }; /* This much of the magic comes before its line end. */

enum { HEADER_SIZE = sizeof magic + 3 * sizeof(uint32_t), CHECKSUM_SIZE = sizeof(uint64_t) };

/* LZ4 cannot do better than this, so a small file cannot ask for much memory. */
enum { BEST_RATIO = 255 };

bool rtk_is_save(rtk_bytes bytes) {
    return bytes.size >= sizeof magic && memcmp(bytes.data, magic, sizeof magic) == 0;
}

rtk_status rtk_pack_save(const rtk_allocator *allocator, rtk_bytes body, rtk_bytes *out,
                         rtk_error *error) {
    if (body.size > RTK_MAX_SAVE_BYTES)
        return rtk_fail(error, RTK_LIMIT, "the save would be past the limit of 1 GiB");
    int room = LZ4_compressBound((int)body.size);
    rtk_sink save = {allocator};
    if (!rtk_array_reserve(allocator, &save.bytes, HEADER_SIZE + (size_t)room + CHECKSUM_SIZE))
        return rtk_out_of_memory(error);
    int packed = LZ4_compress_default((const char *)body.data,
                                      (char *)save.bytes.items + HEADER_SIZE, (int)body.size, room);
    rtk_sink_bytes(&save, magic, sizeof magic);
    rtk_sink_fixed(&save, RTK_SAVE_VERSION, sizeof(uint32_t));
    rtk_sink_fixed(&save, body.size, sizeof(uint32_t));
    rtk_sink_fixed(&save, (uint64_t)packed, sizeof(uint32_t));
    save.bytes.count += (size_t)packed;
    rtk_sink_fixed(&save, rtk_hash_bytes(0, save.bytes.items, save.bytes.count), CHECKSUM_SIZE);
    *out = (rtk_bytes){save.bytes.items, save.bytes.count};
    return RTK_OK;
}

rtk_status rtk_unpack_save(rtk_arena *arena, rtk_bytes save, uint32_t *version, rtk_bytes *body,
                           rtk_error *error) {
    /* The magic's line end is there to show a copy that was made as text. */
    if (!rtk_is_save(save) && save.size >= sizeof magic && memcmp(save.data, magic, NAME_SIZE) == 0)
        return rtk_fail(error, RTK_MALFORMED,
                        "the save is damaged: its line ends were changed, as if it were text");
    if (!rtk_is_save(save))
        return rtk_fail(error, RTK_MALFORMED, "it is %s", save.size ? "not a save" : "empty");
    rtk_source in = {save.data + sizeof magic, save.data + save.size};
    *version = (uint32_t)rtk_source_fixed(&in, sizeof(uint32_t));
    if (!in.has_failed && (*version == 0 || *version > RTK_SAVE_VERSION))
        return rtk_fail(error, RTK_MALFORMED,
                        "the save has format version %u, and this release reads up to %d", *version,
                        RTK_SAVE_VERSION);
    uint64_t size = rtk_source_fixed(&in, sizeof(uint32_t));
    rtk_bytes packed = rtk_source_bytes(&in, rtk_source_fixed(&in, sizeof(uint32_t)));
    uint64_t checksum = rtk_source_fixed(&in, CHECKSUM_SIZE);
    if (in.has_failed)
        return rtk_fail(error, RTK_MALFORMED, "the save is truncated: it ends after %zu bytes",
                        save.size);
    if (rtk_source_left(&in))
        return rtk_fail(error, RTK_MALFORMED, "the save is damaged: %zu %s its end",
                        rtk_source_left(&in),
                        rtk_source_left(&in) == 1 ? "byte follows" : "bytes follow");
    if (checksum != rtk_hash_bytes(0, save.data, save.size - CHECKSUM_SIZE))
        return rtk_fail(error, RTK_MALFORMED, "the save is damaged: its checksum is wrong");
    if (size > RTK_MAX_SAVE_BYTES || packed.size > (size_t)LZ4_compressBound(RTK_MAX_SAVE_BYTES))
        return rtk_fail(error, RTK_LIMIT, "the save is past the limit of 1 GiB");
    if (size / BEST_RATIO > packed.size)
        return rtk_fail(error, RTK_MALFORMED, "the save is damaged: its size is wrong");

    char *unpacked = rtk_arena_allocate(arena, (size_t)size + 1, 1);
    if (!unpacked)
        return rtk_out_of_memory(error);
    if (LZ4_decompress_safe((const char *)packed.data, unpacked, (int)packed.size, (int)size) !=
        (int)size)
        return rtk_fail(error, RTK_MALFORMED, "the save is damaged: it cannot be unpacked");
    *body = (rtk_bytes){(const uint8_t *)unpacked, (size_t)size};
    return RTK_OK;
}
