/* Materials' base colours, and the images behind them. */
#include "base/key.h"
#include "io/fbx/reader.h"
#include "io/texture.h"
#include "io/uri.h"

/* Each renderer has its own name for the base colour. The first that a material has counts. */
static const char *const color_names[] = {
    "Maya|baseColor",        "Maya|base_color",       "3dsMax|Parameters|base_color",
    "3dsMax|main|basecolor", "3dsMax|main|baseColor",
};
static const char *const texture_names[] = {
    "Maya|baseColor",
    "Maya|TEX_color_map",
    "3dsMax|Parameters|base_color_map",
    "3dsMax|main|base_color_map",
    "3dsMax|main|baseColorMap",
    "DiffuseColor",
    "Maya|DiffuseTexture",
};

static uint64_t key_of(const char *text) {
    return rtk_hash_bytes(0, text, strlen(text)) | 1;
}

static const char *path_of(rtk_fbx *fbx, const rtk_fbx_object *object) {
    static const char *const names[] = {"RelativeFilename", "FileName", "Filename"};
    rtk_bytes path = {0};
    for (size_t i = 0; !path.size && i < RTK_COUNT(names); i++)
        path = rtk_fbx_text(rtk_fbx_child(object->record, names[i]), 0);
    return rtk_fbx_keep_text(&fbx->document, path);
}

static const rtk_fbx_record *content_of(const rtk_fbx_object *video) {
    const rtk_fbx_record *content = video ? rtk_fbx_child(video->record, "Content") : NULL;
    return rtk_fbx_text(content, 0).size ? content : NULL;
}

/* An image is embedded only in the first of the videos that name it. */
static void index_video(rtk_fbx *fbx, rtk_fbx_object *video) {
    if (content_of(video) &&
        !rtk_map_put(&fbx->document.draft->arena.allocator, &fbx->videos_by_file_name,
                     key_of(rtk_texture_file_name(path_of(fbx, video))), video))
        rtk_fbx_out_of_memory(&fbx->document);
}

/* Text has it as pieces of base64. A damaged one is no image, and so gives a warning. */
static rtk_bytes embedded_bytes(rtk_fbx *fbx, const rtk_fbx_record *content) {
    if (!content || fbx->document.binary)
        return content ? rtk_fbx_text(content, 0) : (rtk_bytes){0};
    size_t room = 0, size = 0;
    for (size_t i = 0; i < content->value_count; i++)
        room += rtk_fbx_text(content, i).size;
    uint8_t *bytes = rtk_fbx_new(&fbx->document, uint8_t, room);
    for (size_t i = 0; bytes && i < content->value_count; i++) {
        const char *piece = rtk_fbx_keep_text(&fbx->document, rtk_fbx_text(content, i));
        if (rtk_decode_base64(piece, bytes, &size, NULL) != RTK_OK)
            return (rtk_bytes){bytes, 0};
    }
    return (rtk_bytes){bytes, size};
}

static int32_t image_of(rtk_fbx *fbx, const rtk_fbx_object *texture) {
    rtk_fbx_document *document = &fbx->document;
    const rtk_fbx_object *video = rtk_fbx_first_part(texture, RTK_FBX_VIDEO);
    if (!rtk_fbx_spend_on_search(document, texture) || !rtk_fbx_spend_on_search(document, video))
        return RTK_NO_INDEX;
    const char *path = path_of(fbx, texture);
    if (!path[0] && video)
        path = path_of(fbx, video);
    if (!content_of(video))
        video = rtk_map_get(&fbx->videos_by_file_name, key_of(rtk_texture_file_name(path)));
    /* The entry holds the image's index plus two, so that zero can mean new and one left out. */
    rtk_map_entry *known =
        rtk_map_insert(&document->draft->arena.allocator, &fbx->images_by_path, key_of(path));
    if (!known || known->number)
        return known ? (int32_t)known->number - 2 : (rtk_fbx_out_of_memory(document), RTK_NO_INDEX);
    rtk_fbx_spend_on_search(document, video);
    rtk_image image;
    if (!rtk_texture_read(document->draft, path, embedded_bytes(fbx, content_of(video)), &image))
        rtk_fbx_out_of_memory(document);
    bool kept = image.bytes && rtk_fbx_push(document, &fbx->images, image);
    known->number = kept ? fbx->images.count + 1 : 1;
    return (int32_t)known->number - 2;
}

static const rtk_fbx_object *base_texture(rtk_fbx *fbx, const rtk_fbx_object *material) {
    for (size_t i = 0; i < RTK_COUNT(texture_names); i++) {
        for (const rtk_fbx_link *link = material->parts; link; link = link->next_part) {
            if (!rtk_fbx_is(link->property, texture_names[i]))
                continue;
            if (link->part->kind == RTK_FBX_TEXTURE)
                return link->part;
            if (link->part->kind != RTK_FBX_LAYERED_TEXTURE)
                continue;
            if (rtk_fbx_count_parts(link->part, RTK_FBX_TEXTURE) > 1)
                rtk_fbx_warn(
                    &fbx->document,
                    "material '%.100s': all but the first layer of its texture is left out",
                    material->name);
            return rtk_fbx_first_part(link->part, RTK_FBX_TEXTURE);
        }
    }
    return NULL;
}

static rtk_vec3 base_color(const rtk_fbx_objects *objects, const rtk_fbx_object *material) {
    for (size_t i = 0; i < RTK_COUNT(color_names); i++) {
        if (rtk_fbx_property(objects, material, color_names[i]))
            return rtk_fbx_vector(objects, material, color_names[i], RTK_ONE);
    }
    rtk_vec3 color = rtk_fbx_vector(objects, material, "DiffuseColor", RTK_FBX_GREY);
    return rtk_vec3_scale(color, (float)rtk_fbx_real(objects, material, "DiffuseFactor", 1));
}

static void read_material(rtk_fbx *fbx, rtk_fbx_object *object) {
    const rtk_fbx_objects *objects = &fbx->objects;
    rtk_material *material = object->material = rtk_fbx_new(&fbx->document, rtk_material, 1);
    if (!material)
        return;
    const rtk_fbx_object *texture = base_texture(fbx, object);
    *material = rtk_mesh_default().material;
    material->name = object->name;
    material->extras = rtk_fbx_extras(&fbx->document, object);
    material->image = texture ? image_of(fbx, texture) : RTK_NO_INDEX;
    /* In FBX a texture replaces the colour, where ours is multiplied by it. */
    if (material->image == RTK_NO_INDEX) {
        rtk_vec3 color = base_color(objects, object);
        material->color = (rtk_color){color.x, color.y, color.z, 1};
    } else if (!rtk_vec3_equal(rtk_fbx_vector(objects, texture, "Scaling", RTK_ONE), RTK_ONE) ||
               !rtk_vec3_equal(rtk_fbx_vector(objects, texture, "Translation", RTK_ZERO),
                               RTK_ZERO)) {
        rtk_fbx_warn(&fbx->document,
                     "material '%.100s': its texture's tiling and offset are left out",
                     object->name);
    }
}

bool rtk_fbx_read_materials(rtk_fbx *fbx) {
    rtk_fbx_object *first = fbx->objects.items, *end = first + fbx->objects.count;
    for (rtk_fbx_object *object = first; object < end; object++) {
        if (object->kind == RTK_FBX_VIDEO)
            index_video(fbx, object);
    }
    for (rtk_fbx_object *object = first; object < end && rtk_fbx_ok(&fbx->document); object++) {
        if (object->kind == RTK_FBX_MATERIAL)
            read_material(fbx, object);
    }
    return rtk_fbx_ok(&fbx->document);
}
