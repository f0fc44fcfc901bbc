/* What a zipped file claims to hold. It has a directory of its files, which a record near its end
 * leads to. A file that cannot be followed is left for Assimp to refuse. */
#include "io/assimp/scene.h"
#include "io/text.h"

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
            return rtk_fail(error, RTK_LIMIT, "byte %zu: " RTK_PAST_DECODED_LIMIT, at);
        at += ZIP_ENTRY_BYTES;
        for (size_t i = 0; i < 3; i++)
            at += rtk_read_u16(entry + ZIP_LENGTHS_AT + 2 * i);
    }
    return RTK_OK;
}
