/* Which format a file is in. */
#ifndef RTK_IO_FORMAT_H
#define RTK_IO_FORMAT_H

#include "io/file.h"

typedef enum rtk_format {
    RTK_FORMAT_UNKNOWN,
    RTK_FORMAT_GLTF,
    RTK_FORMAT_FBX,
    RTK_FORMAT_BVH,
    RTK_FORMAT_COLLADA,
    RTK_FORMAT_ZIPPED_COLLADA,
} rtk_format;

/* By its contents or, where they do not tell, by its extension. With neither it is glTF. */
rtk_format rtk_format_of(const char *path, rtk_bytes file);
/* Without the dot. */
const char *rtk_format_extension(rtk_format format);
/* Such as "image/png", or NULL. By content, which also keeps a model from carrying off just any
 * file as its texture. */
const char *rtk_image_media_type(rtk_bytes image);

#endif
