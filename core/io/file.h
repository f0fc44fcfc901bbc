/* Reading and writing whole files. Errors start with the path. */
#ifndef RTK_IO_FILE_H
#define RTK_IO_FILE_H

#include "base/memory.h"

#include <retake/io.h>

#define RTK_MAX_FILE_BYTES (UINT64_C(2) << 30)
#define RTK_MAX_DECODED_BYTES (UINT64_C(4) << 30)
#define RTK_PAST_DECODED_LIMIT "decoded, the file would be past the limit of 4 GiB"

/* Reads into the arena. Takes regular files only, as a pipe or a device may never end. */
rtk_status rtk_file_read(rtk_arena *arena, const char *path, rtk_bytes *out, rtk_error *error);

/* Files are little-endian, and need not be aligned. */
static inline uint16_t rtk_read_u16(const uint8_t *at) {
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t rtk_read_u32(const uint8_t *at) {
    return rtk_read_u16(at) | (uint32_t)rtk_read_u16(at + 2) << 16;
}

#endif
