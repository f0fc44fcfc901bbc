/* What the compressed parts of a file claim to hold. A file that cannot be followed is left for
 * Assimp to refuse. */
#include "io/assimp/scene.h"
#include "io/text.h"

static rtk_status past_the_limit(size_t at, rtk_error *error) {
    return rtk_fail(error, RTK_LIMIT, "byte %zu: " RTK_PAST_DECODED_LIMIT, at);
}

/* ---- Binary FBX: nested records, each a name, a list of properties and its children ---- */

enum { FBX_VERSION_AT = 23, FBX_HEADER_BYTES = 27, FBX_WIDE_VERSION = 7500, FBX_ARRAY_BYTES = 12 };

static size_t size_of_number(uint8_t type) {
    switch (type) {
    case 'C':
        return 1;
    case 'Y':
        return 2;
    case 'I':
    case 'F':
        return 4;
    case 'D':
    case 'L':
        return 8;
    default:
        return 0;
    }
}

/* The size of one property, or 0. An array, whose type is in lower case, adds to `decoded`. */
static uint64_t measure_property(rtk_bytes rest, uint64_t *decoded) {
    if (!rest.size)
        return 0;
    uint8_t type = rest.data[0];
    if (type == 'S' || type == 'R')
        return rest.size > 4 ? 1 + 4 + (uint64_t)rtk_read_u32(rest.data + 1) : 0;
    if (type < 'a')
        return size_of_number(type) ? 1 + size_of_number(type) : 0;
    if (rest.size <= FBX_ARRAY_BYTES)
        return 0;
    size_t item = size_of_number(type - ('a' - 'A'));
    *decoded += (uint64_t)rtk_read_u32(rest.data + 1) * (item ? item : 1);
    return 1 + FBX_ARRAY_BYTES + (uint64_t)rtk_read_u32(rest.data + 9);
}

rtk_status rtk_assimp_screen_binary_fbx(rtk_bytes file, rtk_error *error) {
    if (file.size < FBX_HEADER_BYTES)
        return RTK_OK;
    /* A record starts with its end, its count of properties and their size. */
    const size_t word = rtk_read_u32(file.data + FBX_VERSION_AT) >= FBX_WIDE_VERSION ? 8 : 4;
    size_t ends[RTK_DEEPEST_FILE_NESTING], depth = 0;
    uint64_t decoded = 0;
    for (uint64_t at = FBX_HEADER_BYTES; at + 3 * word < file.size;) {
        const uint8_t *record = file.data + at;
        size_t end = rtk_read_u32(record);
        while (depth && ends[depth - 1] <= at)
            depth--;
        if (end && depth == RTK_DEEPEST_FILE_NESTING)
            return rtk_fail(error, RTK_LIMIT, "byte %zu: nesting is past the limit of %d deep",
                            (size_t)at, RTK_DEEPEST_FILE_NESTING);
        if (end)
            ends[depth++] = end;
        else if (!depth)
            break;
        at += 3 * word + 1 + record[3 * word];
        for (uint32_t left = rtk_read_u32(record + word); left && at < file.size; left--) {
            uint64_t size = measure_property(rtk_text_skip(file, at), &decoded);
            if (decoded > RTK_MAX_DECODED_BYTES)
                return past_the_limit(at, error);
            at = size ? at + size : file.size;
        }
    }
    return RTK_OK;
}

/* ---- Zip: a directory of its files, found from a record near the end ---- */

enum {
    ZIP_END_BYTES = 22,
    ZIP_DIRECTORY_AT = 16,
    ZIP_ENTRY_BYTES = 46,
    ZIP_SIZE_AT = 24,
    ZIP_LENGTHS_AT = 28, /* Of its name, its extra fields and its comment. */
};

static size_t find_zip_directory(rtk_bytes file) {
    for (size_t size = ZIP_END_BYTES; size <= file.size && size <= ZIP_END_BYTES + UINT16_MAX;
         size++) {
        rtk_bytes end = rtk_text_skip(file, file.size - size);
        if (rtk_text_starts(end, "PK\5\6"))
            return rtk_read_u32(end.data + ZIP_DIRECTORY_AT);
    }
    return file.size;
}

rtk_status rtk_assimp_screen_zip(rtk_bytes file, rtk_error *error) {
    uint64_t decoded = 0;
    for (size_t at = find_zip_directory(file); at + ZIP_ENTRY_BYTES <= file.size;) {
        const uint8_t *entry = file.data + at;
        if (!rtk_text_starts(rtk_text_skip(file, at), "PK\1\2"))
            break;
        /* The greatest size stands for one that 32 bits cannot hold. */
        uint32_t size = rtk_read_u32(entry + ZIP_SIZE_AT);
        decoded += size;
        if (size == UINT32_MAX || decoded > RTK_MAX_DECODED_BYTES)
            return past_the_limit(at, error);
        at += ZIP_ENTRY_BYTES;
        for (size_t i = 0; i < 3; i++)
            at += rtk_read_u16(entry + ZIP_LENGTHS_AT + 2 * i);
    }
    return RTK_OK;
}
