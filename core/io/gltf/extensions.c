/* Which extensions are read, which can be done without, and which stop a file from loading. */
#include "io/gltf/document.h"

#include <stdio.h>
#include <string.h>

/* A name that ends in an underscore stands for all that start with it. */
static const char *const read_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "VRM",
    "VRMC_springBone",
    "VRMC_springBone_extended_collider",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    NULL,
};

/* These only describe the file, or say what a click may hit. */
static const char *const unseen_extensions[] = {
    "KHR_xmp", "KHR_xmp_", "KHR_node_hoverability", "KHR_node_selectability", NULL,
};

/* These change only how a surface looks, so a model is still of use when a file requires one. */
static const char *const cosmetic_extensions[] = {
    "KHR_materials_",  "KHR_texture_", "EXT_texture_", "MSFT_texture_",   "KHR_technique_",
    "KHR_techniques_", "KHR_lights_",  "EXT_lights_",  "VRMC_materials_", NULL,
};

static bool is_among(const char *extension, const char *const *names) {
    for (; *names; names++) {
        size_t length = strlen(*names);
        if (!strncmp(extension, *names, length + ((*names)[length - 1] != '_')))
            return true;
    }
    return false;
}

static bool loses_nothing(const char *extension) {
    return is_among(extension, read_extensions) || is_among(extension, unseen_extensions);
}

bool rtk_gltf_check_extensions(rtk_gltf *gltf) {
    const json_t *required = rtk_gltf_array(gltf, gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name)
            return rtk_gltf_fail(gltf, required, NULL, "expected only strings");
        if (!loses_nothing(name) && !is_among(name, cosmetic_extensions))
            return rtk_gltf_fail(gltf, required, NULL, "%.100s is not supported", name);
    }
    return rtk_gltf_ok(gltf);
}

bool rtk_gltf_warn_of_extensions(rtk_gltf *gltf) {
    const json_t *used = json_object_get(gltf->root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        if (!name || loses_nothing(name))
            continue;
        char warning[200];
        snprintf(warning, sizeof warning, "%.100s is ignored, so the model may look different",
                 name);
        rtk_gltf_warn(gltf, used, warning);
    }
    return rtk_gltf_ok(gltf);
}
