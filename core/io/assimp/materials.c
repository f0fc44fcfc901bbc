/* Materials' base colours, and the images behind them. */
#include "io/assimp/scene.h"
#include "io/texture.h"

#include <stdlib.h>

/* A texture inside the file goes by "*3", or by the name that it once had. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path) {
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        if (path[0] == '*' ? strtoul(path + 1, NULL, 10) == i
                           : !strcmp(rtk_texture_file_name(texture->mFilename.data),
                                     rtk_texture_file_name(path)))
            return texture;
    }
    return NULL;
}

static rtk_status find_image(rtk_assimp *self, rtk_image *images, const char *path, int32_t *out) {
    uint32_t *count = &self->draft->model.image_count;
    for (uint32_t i = 0; i < *count; i++) {
        if (!strcmp(images[i].name, path)) {
            *out = (int32_t)i;
            return RTK_OK;
        }
    }
    const struct aiTexture *texture = find_embedded(self->scene, path);
    rtk_bytes embedded = {0};
    if (texture) {
        /* With a height it is raw pixels, not a file's bytes. */
        embedded.size = texture->mHeight ? 0 : texture->mWidth;
        embedded.data = rtk_arena_copy(&self->draft->arena, texture->pcData, embedded.size, 1);
    }
    if ((texture && !embedded.data) ||
        !rtk_texture_read(self->draft, path, embedded, &images[*count]))
        return rtk_out_of_memory(self->error);
    if (images[*count].bytes)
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
    /* In COLLADA a texture replaces the colour, where ours is multiplied by it. */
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
