#include "io/texture.h"

#include "io/uri.h"

const char *rtk_texture_file_name(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++) {
        if (*at == '/' || *at == '\\')
            name = at + 1;
    }
    return name;
}

/* Where the path leads nowhere, the image often lies beside the model. */
static rtk_status read_file(rtk_draft *draft, const char *path, rtk_bytes *out, rtk_error *error) {
    rtk_status status = rtk_uri_read(draft, path, out, error);
    if (status == RTK_OK || status == RTK_NO_MEMORY)
        return status;
    return rtk_uri_read(draft, rtk_texture_file_name(path), out, error);
}

bool rtk_texture_read(rtk_draft *draft, const char *path, rtk_bytes embedded, rtk_image *out) {
    rtk_bytes bytes = embedded;
    rtk_error cause;
    rtk_status status = bytes.data ? RTK_OK : read_file(draft, path, &bytes, &cause);
    *out = (rtk_image){0};
    if (status == RTK_NO_MEMORY)
        return false;
    const char *type = status == RTK_OK ? rtk_image_media_type(bytes) : NULL;
    if (type) {
        *out = (rtk_image){rtk_arena_text(&draft->arena, path), type, bytes.data, bytes.size};
        return out->name != NULL;
    }
    rtk_error warning;
    if (status == RTK_OK)
        rtk_error_set(&warning, RTK_OK,
                      "texture '%.200s': left out, as it is not PNG, JPEG, WebP or KTX2", path);
    else
        rtk_error_set(&warning, RTK_OK, "texture '%.200s': left out: %s", path, cause.message);
    return rtk_draft_warn(draft, warning.message);
}
