/* A take's file: a header, the body as one LZ4 block, and a checksum. */
#include "base/error.h"
#include "io/take/take.h"

#include <lz4.h>

#include <string.h>

/* As in PNG, the odd bytes show up a transfer that took the file for text. */
static const uint8_t magic[8] = {0x89, 'T', 'A', 'K', 'E', '\r', '\n', 0x1A};

enum {
    VERSION_AT = 8,
    PACKED_SIZE_AT = 12,
    BODY_SIZE_AT = 16,
    HEADER_SIZE = 20,
    CHECKSUM_SIZE = 4,
    BEST_LZ4_RATIO = 255,
};

/* CRC-32, as in zlib and PNG. */
static uint32_t checksum(const uint8_t *bytes, size_t size) {
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xEDB88320U : 0);
    }
    uint32_t remainder = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        remainder = remainder >> 8 ^ table[(remainder ^ bytes[i]) & 0xFF];
    return ~remainder;
}

static void write_u32(uint8_t *at, size_t number) {
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(number >> (8 * i));
}

size_t rtk_take_encode_bound(const rtk_take *take) {
    return HEADER_SIZE + (size_t)LZ4_compressBound((int)take->body.size) + CHECKSUM_SIZE;
}

size_t rtk_take_encode(const rtk_take *take, void *buffer, size_t capacity) {
    if (!buffer || capacity < rtk_take_encode_bound(take))
        return 0;
    uint8_t *file = buffer;
    int size = (int)take->body.size;
    size_t packed = (size_t)LZ4_compress_default(
        (const char *)take->body.data, (char *)file + HEADER_SIZE, size, LZ4_compressBound(size));
    memcpy(file, magic, sizeof magic);
    write_u32(file + VERSION_AT, take->info.version);
    write_u32(file + PACKED_SIZE_AT, packed);
    write_u32(file + BODY_SIZE_AT, take->body.size);
    write_u32(file + HEADER_SIZE + packed, checksum(file, HEADER_SIZE + packed));
    return HEADER_SIZE + packed + CHECKSUM_SIZE;
}

rtk_status rtk_take_save(const rtk_take *take, const char *path, rtk_error *error) {
    if (!path)
        return rtk_fail(error, RTK_INVALID, "a take needs a path to be saved to");
    const rtk_allocator *allocator = &take->asset.arena.allocator;
    size_t room = rtk_take_encode_bound(take);
    uint8_t *file = rtk_allocate(allocator, room, 1);
    if (!file)
        return rtk_out_of_memory(error);
    rtk_status status =
        rtk_file_write(path, &(rtk_bytes){file, rtk_take_encode(take, file, room)}, 1, error);
    rtk_free(allocator, file);
    return status;
}

static rtk_status check_file(const uint8_t *file, size_t size, rtk_error *error) {
    if (size && memcmp(file, magic, size < sizeof magic ? size : sizeof magic) != 0)
        return rtk_fail(error, RTK_MALFORMED, "is not a take, or its first bytes are damaged");
    if (size < HEADER_SIZE)
        return rtk_fail(error, RTK_MALFORMED, "is cut short: truncated at byte %zu, in the header",
                        size);
    uint32_t version = rtk_read_u32(file + VERSION_AT);
    if (version > RTK_TAKE_VERSION)
        return rtk_fail(
            error, RTK_MALFORMED,
            "is a take of version %u, newer than the version %d that this release reads", version,
            RTK_TAKE_VERSION);
    uint64_t packed = rtk_read_u32(file + PACKED_SIZE_AT);
    uint64_t whole = HEADER_SIZE + packed + CHECKSUM_SIZE;
    if (size < whole)
        return rtk_fail(error, RTK_MALFORMED, "is cut short: truncated at byte %zu of %llu", size,
                        (unsigned long long)whole);
    if (size > whole)
        return rtk_fail(error, RTK_MALFORMED, "is damaged: it goes on past its end at byte %llu",
                        (unsigned long long)whole);
    if (checksum(file, size - CHECKSUM_SIZE) != rtk_read_u32(file + size - CHECKSUM_SIZE))
        return rtk_fail(error, RTK_MALFORMED, "is damaged: its checksum does not match");
    uint32_t body = rtk_read_u32(file + BODY_SIZE_AT);
    if (body > LZ4_MAX_INPUT_SIZE || packed > INT32_MAX)
        return rtk_fail(error, RTK_LIMIT, "its body is past the limit of %d bytes",
                        LZ4_MAX_INPUT_SIZE);
    if (version == 0 || body > packed * BEST_LZ4_RATIO)
        return rtk_fail(error, RTK_MALFORMED, "is damaged: its header is impossible");
    return RTK_OK;
}

static rtk_status unpack(rtk_take *take, const uint8_t *file, rtk_error *error) {
    int size = (int)rtk_read_u32(file + BODY_SIZE_AT);
    char *body = rtk_arena_allocate(&take->asset.arena, (size_t)size, 1);
    if (!body)
        return rtk_out_of_memory(error);
    if (LZ4_decompress_safe((const char *)file + HEADER_SIZE, body,
                            (int)rtk_read_u32(file + PACKED_SIZE_AT), size) != size)
        return rtk_fail(error, RTK_MALFORMED, "is damaged: its body does not unpack");
    take->body = (rtk_bytes){(const uint8_t *)body, (size_t)size};
    take->info.version = rtk_read_u32(file + VERSION_AT);
    return rtk_take_parse(take, error);
}

rtk_status rtk_take_decode(const rtk_allocator *allocator, const char *name, const void *bytes,
                           size_t size, rtk_take **out, rtk_error *error) {
    name = name ? name : "take";
    RTK_TRY_AT(check_file(bytes, bytes ? size : 0, error), error, "%s: ", name);
    rtk_take *take = rtk_asset_create(allocator, &rtk_take_kind, name);
    if (!take)
        return rtk_out_of_memory(error);
    rtk_status status = unpack(take, bytes, error);
    if (status == RTK_OK) {
        *out = take;
    } else {
        rtk_error_prepend(error, "%s: ", name);
        rtk_release(take);
    }
    return status;
}

rtk_status rtk_take_load(const rtk_allocator *allocator, const char *path, rtk_take **out,
                         rtk_error *error) {
    if (!path)
        return rtk_fail(error, RTK_INVALID, "a take needs a path to be loaded from");
    rtk_arena arena = {.allocator = allocator ? *allocator : (rtk_allocator){0}};
    rtk_bytes file;
    rtk_status status = rtk_file_read(&arena, path, &file, error);
    if (status == RTK_OK)
        status = rtk_take_decode(allocator, path, file.data, file.size, out, error);
    rtk_arena_free(&arena);
    return status;
}
