/* The images of FBX and COLLADA files, which name them by paths on their author's machine. */
#ifndef RTK_IO_TEXTURE_H
#define RTK_IO_TEXTURE_H

#include "io/draft.h"

/* Returns what follows the last separator of any system. */
const char *rtk_texture_file_name(const char *path);
/* Makes an image of the `embedded` bytes or, if their data is NULL, of the file. One that cannot be
 * used is a warning, and leaves `out->bytes` NULL. Returns false
 * when out of memory. */
bool rtk_texture_read(rtk_draft *draft, const char *path, rtk_bytes embedded, rtk_image *out);

#endif
