/* Materials' base colours, and the images behind them. */
#include "base/scalar.h"
#include "io/gltf/reader.h"
#include "io/uri.h"

#include <string.h>

/* Only images that some base colour uses are read, each once. */
typedef struct image_list {
    rtk_image *kept;
    struct image_slot {
        bool tried;
        int32_t index;
    } * slots; /* One for each of the file's. */
} image_list;

static bool read_image(rtk_gltf *gltf, const json_t *json, rtk_image *image) {
    int32_t view = rtk_gltf_index(gltf, json, "bufferView", "bufferViews");
    const char *uri = rtk_gltf_text(gltf, json, "uri");
    rtk_bytes bytes = view == RTK_NO_INDEX ? (rtk_bytes){0} : gltf->views[view].bytes;
    rtk_error cause;
    if (uri && rtk_uri_read(gltf->draft, uri, &bytes, &cause) != RTK_OK) {
        if (cause.status == RTK_NO_MEMORY)
            return rtk_gltf_fail_with(gltf, json, "uri", &cause);
        rtk_error_prepend(&cause, "left out: ");
        rtk_gltf_warn(gltf, json, cause.message);
        return false;
    }
    *image =
        (rtk_image){rtk_gltf_name(gltf, json), rtk_image_media_type(bytes), bytes.data, bytes.size};
    if (!image->media_type)
        rtk_gltf_warn(gltf, json, "left out, as it is not PNG, JPEG, WebP or KTX2");
    return rtk_gltf_charge(gltf, json, bytes.size) && image->media_type;
}

static int32_t image_of(rtk_gltf *gltf, image_list *images, const json_t *texture) {
    static const char *const other_sources[] = {"EXT_texture_webp", "KHR_texture_basisu"};
    int32_t source = rtk_gltf_index(gltf, texture, "source", "images");
    for (size_t i = 0; i < RTK_COUNT(other_sources) && source == RTK_NO_INDEX; i++)
        source = rtk_gltf_index(gltf, rtk_gltf_extension(gltf, texture, other_sources[i]), "source",
                                "images");
    if (source == RTK_NO_INDEX)
        return RTK_NO_INDEX;

    struct image_slot *slot = &images->slots[source];
    uint32_t *count = &gltf->draft->model.image_count;
    if (!slot->tried) {
        bool read = read_image(gltf, rtk_gltf_get(gltf, "images", source), &images->kept[*count]);
        *slot = (struct image_slot){true, read ? (int32_t)(*count)++ : RTK_NO_INDEX};
    }
    return slot->index;
}

static void read_uv_mapping(rtk_gltf *gltf, const json_t *use, rtk_gltf_material *out) {
    const json_t *transform = rtk_gltf_extension(gltf, use, "KHR_texture_transform");
    const json_t *chooser = rtk_gltf_has(transform, "texCoord") ? transform : use;
    out->uv_set = (uint32_t)rtk_gltf_size(gltf, chooser, "texCoord", 0);
    if (!transform)
        return;
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    rtk_gltf_floats(gltf, transform, "offset", offset, 2);
    rtk_gltf_floats(gltf, transform, "scale", scale, 2);
    double angle = rtk_gltf_float(gltf, transform, "rotation", 0);
    float sine = (float)rtk_sin(angle), cosine = (float)rtk_cos(angle);
    const float rows[2][3] = {{cosine * scale[0], sine * scale[1], offset[0]},
                              {-sine * scale[0], cosine * scale[1], offset[1]}};
    memcpy(out->uv_rows, rows, sizeof rows);
    out->moves_uvs = true;
}

static void read_alpha(rtk_gltf *gltf, const json_t *json, rtk_material *out) {
    if (!rtk_gltf_begin_optional(gltf))
        return;
    const char *mode = rtk_gltf_text(gltf, json, "alphaMode");
    out->alpha_mode = RTK_ALPHA_OPAQUE;
    out->alpha_cutoff = rtk_gltf_float(gltf, json, "alphaCutoff", 0.5F);
    if (mode && !strcmp(mode, "MASK"))
        out->alpha_mode = RTK_ALPHA_MASK;
    else if (mode && !strcmp(mode, "BLEND"))
        out->alpha_mode = RTK_ALPHA_BLEND;
    else if (mode && strcmp(mode, "OPAQUE") != 0)
        rtk_gltf_fail(gltf, json, "alphaMode", "expected OPAQUE, MASK or BLEND, got \"%.40s\"",
                      mode);
    rtk_gltf_end_optional(gltf, "the default is used");
}

static void read_material(rtk_gltf *gltf, image_list *images, const json_t *json,
                          rtk_gltf_material *out) {
    const json_t *glossy = rtk_gltf_extension(gltf, json, "KHR_materials_pbrSpecularGlossiness");
    const json_t *surface = glossy ? glossy : rtk_gltf_object(gltf, json, "pbrMetallicRoughness");
    float color[4] = {1, 1, 1, 1};
    rtk_gltf_floats(gltf, surface, glossy ? "diffuseFactor" : "baseColorFactor", color, 4);
    const json_t *use =
        rtk_gltf_object(gltf, surface, glossy ? "diffuseTexture" : "baseColorTexture");
    int32_t texture = rtk_gltf_index(gltf, use, "index", "textures");

    out->material.name = rtk_gltf_name(gltf, json);
    out->material.extras = rtk_gltf_extras(gltf, json);
    out->material.color = (rtk_color){color[0], color[1], color[2], color[3]};
    out->material.double_sided = rtk_gltf_flag(gltf, json, "doubleSided");
    out->material.image = image_of(gltf, images, rtk_gltf_get(gltf, "textures", texture));
    read_alpha(gltf, json, &out->material);
    read_uv_mapping(gltf, use, out);
}

bool rtk_gltf_read_materials(rtk_gltf *gltf) {
    uint32_t count = rtk_gltf_count(gltf, "materials");
    uint32_t image_count = rtk_gltf_count(gltf, "images");
    image_list images;
    images.kept = rtk_gltf_new(gltf, rtk_image, image_count);
    images.slots = rtk_gltf_new(gltf, struct image_slot, image_count);
    gltf->materials = rtk_gltf_new(gltf, rtk_gltf_material, count);
    for (uint32_t i = 0; i < count && rtk_gltf_ok(gltf); i++)
        read_material(gltf, &images, rtk_gltf_get(gltf, "materials", i), &gltf->materials[i]);
    gltf->draft->model.images = images.kept;
    return rtk_gltf_ok(gltf);
}
