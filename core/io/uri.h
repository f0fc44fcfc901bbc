/* What a model file's URIs name. Models are not trusted, so only two kinds are followed: `data:`
 * and paths relative to the file. */
#ifndef RTK_IO_URI_H
#define RTK_IO_URI_H

#include "io/draft.h"

/* Reads into the draft's arena. */
rtk_status rtk_uri_read(rtk_draft *draft, const char *uri, rtk_bytes *out, rtk_error *error);
/* Adds the bytes at `data + *size`, where there must be room for as many as the text has. */
rtk_status rtk_decode_base64(const char *text, uint8_t *data, size_t *size, rtk_error *error);

#endif
