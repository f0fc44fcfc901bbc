/* KHR_animation_pointer: the pointers that name something of a node or a camera. */
#include "io/gltf/reader.h"

#include <stdlib.h>
#include <string.h>

/* Returns what follows `prefix` and an index, or NULL. */
static const char *after_index(const char *text, const char *prefix, uint64_t *index) {
    size_t length = strlen(prefix);
    if (strncmp(text, prefix, length) != 0 || text[length] < '0' || text[length] > '9')
        return NULL;
    char *end;
    *index = strtoull(text + length, &end, 10);
    return end;
}

static const struct {
    const char *collection, *prefix, *member;
    rtk_gltf_property property;
} pointers[] = {
    {"nodes", "/nodes/", "/translation", RTK_GLTF_TRANSLATION},
    {"nodes", "/nodes/", "/rotation", RTK_GLTF_ROTATION},
    {"nodes", "/nodes/", "/scale", RTK_GLTF_SCALE},
    {"nodes", "/nodes/", "/weights", RTK_GLTF_WEIGHTS},
    {"nodes", "/nodes/", "/weights/", RTK_GLTF_ONE_WEIGHT},
    {"nodes", "/nodes/", "/extensions/KHR_node_visibility/visible", RTK_GLTF_VISIBLE},
    {"cameras", "/cameras/", "/perspective/yfov", RTK_GLTF_FOV},
    {"cameras", "/cameras/", "/perspective/znear", RTK_GLTF_NEAR},
    {"cameras", "/cameras/", "/perspective/zfar", RTK_GLTF_FAR},
    {"cameras", "/cameras/", "/perspective/aspectRatio", RTK_GLTF_ASPECT},
    {"cameras", "/cameras/", "/orthographic/ymag", RTK_GLTF_ORTHO_SIZE},
    {"cameras", "/cameras/", "/orthographic/znear", RTK_GLTF_NEAR},
    {"cameras", "/cameras/", "/orthographic/zfar", RTK_GLTF_FAR},
    {"cameras", "/cameras/", "/orthographic/xmag", RTK_GLTF_ASPECT},
};

bool rtk_gltf_read_pointer(rtk_gltf *gltf, const json_t *extension, rtk_gltf_target *out) {
    const char *pointer = rtk_gltf_text(gltf, extension, "pointer");
    if (!rtk_gltf_require(gltf, extension, "pointer"))
        return false;
    for (size_t i = 0; i < RTK_COUNT(pointers); i++) {
        uint64_t index = 0, weight = 0;
        const char *rest = after_index(pointer, pointers[i].prefix, &index);
        const char *expected = pointers[i].member;
        if (rest && pointers[i].property == RTK_GLTF_ONE_WEIGHT) {
            rest = after_index(rest, expected, &weight);
            expected = "";
        }
        if (!rest || strcmp(rest, expected) != 0)
            continue;
        if (index >= rtk_gltf_count(gltf, pointers[i].collection))
            return rtk_gltf_fail(gltf, extension, NULL, "%.100s does not exist", pointer);
        *out = (rtk_gltf_target){pointers[i].property, (int32_t)index, weight};
        return true;
    }
    return rtk_gltf_fail(gltf, extension, NULL, "%.100s is not a property that Retake animates",
                         pointer);
}
