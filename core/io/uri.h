/* What a model file's URIs name. Models are not trusted, so only two kinds are followed: `data:`
 * and paths relative to the file. */
#ifndef RTK_IO_URI_H
#define RTK_IO_URI_H

#include "io/file.h"

/* Reads into the arena. `folder` is empty or ends with a slash; with NULL, no file is opened. */
rtk_status rtk_uri_read(rtk_arena *arena, const char *folder, const char *uri, rtk_bytes *out,
                        rtk_error *error);

#endif
