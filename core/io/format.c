#include "io/format.h"

#include "base/error.h"
#include "io/text.h"

#include <string.h>

static const struct {
    const char *extension, *start;
    rtk_format format;
} formats[] = {
    {"glb", "glTF", RTK_FORMAT_GLTF},
    {"gltf", "{", RTK_FORMAT_GLTF},
    {"vrm", NULL, RTK_FORMAT_GLTF},
    {"vrma", NULL, RTK_FORMAT_GLTF},
    {"fbx", "Kaydara FBX Binary", RTK_FORMAT_FBX},
    {"fbx", "; FBX", RTK_FORMAT_FBX},
    {"bvh", "HIERARCHY", RTK_FORMAT_BVH},
    {"dae", "<COLLADA", RTK_FORMAT_COLLADA},
    {"zae", NULL, RTK_FORMAT_ZIPPED_COLLADA},
};

enum { XML_PROLOGUE_BYTES = 1024 };

static rtk_format format_by_content(rtk_bytes file) {
    rtk_bytes text = rtk_text_trim(file);
    for (size_t i = 0; i < RTK_COUNT(formats); i++) {
        if (formats[i].start && rtk_text_starts(text, formats[i].start))
            return formats[i].format;
    }
    if (text.size > XML_PROLOGUE_BYTES)
        text.size = XML_PROLOGUE_BYTES;
    bool collada = rtk_text_starts(text, "<?xml") && rtk_text_after(text, "<COLLADA").data;
    return collada ? RTK_FORMAT_COLLADA : RTK_FORMAT_UNKNOWN;
}

rtk_format rtk_format_of(const char *path, rtk_bytes file) {
    rtk_format format = format_by_content(file);
    if (format != RTK_FORMAT_UNKNOWN)
        return format;
    const char *dot = strrchr(rtk_os_path_name(path), '.');
    if (!dot)
        return RTK_FORMAT_GLTF;
    for (size_t i = 0; i < RTK_COUNT(formats); i++) {
        if (rtk_os_equal_ignoring_case(dot + 1, formats[i].extension, strlen(dot)))
            return formats[i].format;
    }
    return RTK_FORMAT_UNKNOWN;
}

const char *rtk_format_extension(rtk_format format) {
    for (size_t i = 0; i < RTK_COUNT(formats); i++) {
        if (formats[i].format == format)
            return formats[i].extension;
    }
    return "";
}

const char *rtk_image_media_type(rtk_bytes image) {
    static const struct {
        size_t offset;
        const char *signature, *type;
    } kinds[] = {{0, "\x89PNG", "image/png"},
                 {0, "\xFF\xD8\xFF", "image/jpeg"},
                 {8, "WEBP", "image/webp"},
                 {0, "\xABKTX 20", "image/ktx2"}};
    for (size_t i = 0; i < RTK_COUNT(kinds); i++) {
        if (image.size > kinds[i].offset &&
            rtk_text_starts(rtk_text_skip(image, kinds[i].offset), kinds[i].signature))
            return kinds[i].type;
    }
    return NULL;
}
