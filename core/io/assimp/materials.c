/* Materials' base colours, and the images behind them. */
#include "io/assimp/scene.h"
#include "io/uri.h"

#include <stdlib.h>

static const char *last_part(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++) {
        if (*at == '/' || *at == '\\')
            name = at + 1;
    }
    return name;
}

/* A texture inside the file goes by "*3", or by the name that it once had. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path) {
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        if (path[0] == '*' ? strtoul(path + 1, NULL, 10) == i
                           : !strcmp(last_part(texture->mFilename.data), last_part(path)))
            return texture;
    }
    return NULL;
}

/* The path is often one on its author's machine, and the image now lies beside the model. */
static rtk_status read_bytes(rtk_assimp *self, const char *path, rtk_bytes *out, rtk_error *cause) {
    rtk_arena *arena = &self->draft->arena;
    const struct aiTexture *texture = find_embedded(self->scene, path);
    if (texture) {
        /* With a height it is raw pixels, not a file's bytes. */
        out->size = texture->mHeight ? 0 : texture->mWidth;
        out->data = rtk_arena_copy(arena, texture->pcData, out->size, 1);
        return out->data ? RTK_OK : rtk_out_of_memory(cause);
    }
    rtk_status status = rtk_uri_read(arena, self->folder, path, out, cause);
    if (status == RTK_OK || status == RTK_NO_MEMORY)
        return status;
    return rtk_uri_read(arena, self->folder, last_part(path), out, cause);
}

static rtk_status find_image(rtk_assimp *self, rtk_image *images, const char *path, int32_t *out) {
    uint32_t *count = &self->draft->model.image_count;
    for (uint32_t i = 0; i < *count; i++) {
        if (!strcmp(images[i].name, path)) {
            *out = (int32_t)i;
            return RTK_OK;
        }
    }
    rtk_bytes bytes = {0};
    rtk_error cause;
    const char *name = rtk_arena_text(&self->draft->arena, path);
    rtk_status status = read_bytes(self, path, &bytes, &cause);
    if (!name || status == RTK_NO_MEMORY)
        return rtk_out_of_memory(self->error);
    if (status != RTK_OK)
        return rtk_assimp_warn(self, "texture '%.200s': left out: %s", path, cause.message);
    const char *type = rtk_image_media_type(bytes);
    if (!type)
        return rtk_assimp_warn(
            self, "texture '%.200s': left out, as it is not PNG, JPEG, WebP or KTX2", path);
    images[*count] = (rtk_image){name, type, bytes.data, bytes.size};
    *out = (int32_t)(*count)++;
    return RTK_OK;
}

static rtk_color color_of(const rtk_assimp *self, const struct aiMaterial *source) {
    float color[4] = {1, 1, 1, 1};
    unsigned count = 3;
    if (self->call.aiGetMaterialFloatArray(source, AI_MATKEY_BASE_COLOR, color, &count) !=
        AI_SUCCESS)
        self->call.aiGetMaterialFloatArray(source, AI_MATKEY_COLOR_DIFFUSE, color, &count);
    return (rtk_color){color[0], color[1], color[2], color[3]};
}

static rtk_status read_material(rtk_assimp *self, const struct aiMaterial *source,
                                rtk_image *images, rtk_material *out) {
    const rtk_assimp_functions *call = &self->call;
    struct aiString name = {0}, path = {0};
    int two_sided = 0;
    call->aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    call->aiGetMaterialIntegerArray(source, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    if (call->aiGetMaterialString(source, AI_MATKEY_TEXTURE(aiTextureType_BASE_COLOR, 0), &path) !=
        AI_SUCCESS)
        call->aiGetMaterialString(source, AI_MATKEY_TEXTURE_DIFFUSE(0), &path);

    *out = (rtk_material){rtk_arena_text(&self->draft->arena, name.data), color_of(self, source),
                          RTK_NO_INDEX, two_sided != 0};
    if (!out->name)
        return rtk_out_of_memory(self->error);
    if (path.length)
        RTK_TRY(find_image(self, images, path.data, &out->image));
    /* In these formats a texture replaces the colour, where ours is multiplied by it. */
    if (out->image != RTK_NO_INDEX)
        out->color = (rtk_color){1, 1, 1, 1};
    return RTK_OK;
}

rtk_status rtk_assimp_read_materials(rtk_assimp *self) {
    unsigned count = self->scene->mNumMaterials;
    rtk_image *images = rtk_assimp_new(self, rtk_image, count);
    self->materials = rtk_assimp_new(self, rtk_material, count);
    if (!images || !self->materials)
        return rtk_out_of_memory(self->error);
    self->draft->model.images = images;
    for (unsigned i = 0; i < count; i++)
        RTK_TRY(read_material(self, self->scene->mMaterials[i], images, &self->materials[i]));
    return RTK_OK;
}
