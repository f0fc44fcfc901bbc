/* What a model file's URIs name. Models are not trusted, so only two kinds are followed: `data:`
 * and paths relative to the file. */
#ifndef RTK_IO_URI_H
#define RTK_IO_URI_H

#include "io/file.h"

/* Reads into the arena. `folder` is empty or ends with a slash; with NULL, no file is opened. */
rtk_status rtk_uri_read(rtk_arena *arena, const char *folder, const char *uri, rtk_bytes *out,
                        rtk_error *error);
/* Adds the bytes at `data + *size`, where there must be room for as many as the text has. */
rtk_status rtk_decode_base64(const char *text, uint8_t *data, size_t *size, rtk_error *error);

#endif
