/* COLLADA, through Assimp. */
#include "io/assimp/scene.h"

#include <assimp/config.h>

#define SYMBOL(function) RTK_SYMBOL(rtk_assimp_functions, function)

static const rtk_symbol symbols[] = {
    SYMBOL(aiGetVersionMajor),       SYMBOL(aiGetVersionMinor),
    SYMBOL(aiCreatePropertyStore),   SYMBOL(aiSetImportPropertyInteger),
    SYMBOL(aiReleasePropertyStore),  SYMBOL(aiImportFileFromMemoryWithProperties),
    SYMBOL(aiGetErrorString),        SYMBOL(aiReleaseImport),
    SYMBOL(aiGetMaterialFloatArray), SYMBOL(aiGetMaterialIntegerArray),
    SYMBOL(aiGetMaterialString),
};

rtk_status rtk_assimp_warn(rtk_assimp *self, const char *format, ...) {
    rtk_error warning;
    va_list arguments;
    va_start(arguments, format);
    rtk_error_set_list(&warning, RTK_OK, format, arguments);
    va_end(arguments);
    return rtk_draft_warn(self->draft, warning.message) ? RTK_OK : rtk_out_of_memory(self->error);
}

void *rtk_assimp_allocate(rtk_assimp *self, size_t count, size_t item_size) {
    self->decoded_bytes += (uint64_t)count * item_size;
    if (self->decoded_bytes > RTK_MAX_DECODED_BYTES)
        return NULL;
    return rtk_arena_allocate(&self->draft->arena, count, item_size);
}

/* Its structs change between minor versions, while the library's name does not. */
static rtk_status load_library(rtk_assimp *self) {
    RTK_TRY(rtk_library_load(RTK_ASSIMP_LIBRARY, symbols, RTK_COUNT(symbols), &self->call,
                             self->error));
    unsigned major = self->call.aiGetVersionMajor(), minor = self->call.aiGetVersionMinor();
    if (major == RTK_ASSIMP_MAJOR && minor == RTK_ASSIMP_MINOR)
        return RTK_OK;
    return rtk_fail(self->error, RTK_IO, "Retake was built for Assimp %d.%d, but found %u.%u",
                    RTK_ASSIMP_MAJOR, RTK_ASSIMP_MINOR, major, minor);
}

static rtk_status refusal(rtk_assimp *self) {
    const char *reason = self->call.aiGetErrorString();
    if (strstr(reason, "bad_alloc"))
        return rtk_out_of_memory(self->error);
    /* Its messages may start with the name that it gives to a file in memory. */
    const char *made_up_name = strstr(reason, "$$$.");
    if (made_up_name && strchr(made_up_name, ':')) {
        reason = strchr(made_up_name, ':') + 1;
        return rtk_fail(self->error, RTK_MALFORMED, "line %s", reason);
    }
    return rtk_fail(self->error, RTK_MALFORMED, "not a valid .%s file: %s",
                    rtk_format_extension(self->format), reason);
}

static rtk_status parse(rtk_assimp *self, bool collada_names) {
    const struct {
        const char *name;
        int value;
    } settings[] = {
        {AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true},
        {AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, collada_names},
    };
    struct aiPropertyStore *store = self->call.aiCreatePropertyStore();
    for (size_t i = 0; i < RTK_COUNT(settings); i++)
        self->call.aiSetImportPropertyInteger(store, settings[i].name, settings[i].value);
    self->scene = self->call.aiImportFileFromMemoryWithProperties(
        (const char *)self->file.data, (unsigned)self->file.size, 0,
        rtk_format_extension(self->format), store);
    /* A scene with no mesh is flagged incomplete, which an animation rightly is. */
    rtk_status status = self->scene && self->scene->mRootNode ? RTK_OK : refusal(self);
    self->call.aiReleasePropertyStore(store);
    return status == RTK_OK ? rtk_assimp_read_nodes(self) : status;
}

static void release(rtk_assimp *self) {
    if (self->scene)
        self->call.aiReleaseImport(self->scene);
    self->scene = NULL;
    rtk_map_free(&self->draft->arena.allocator, &self->nodes_by_name);
    self->nodes_by_name = (rtk_map){0};
}

static bool refers_to_nodes(const struct aiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        if (scene->mMeshes[i]->mNumBones)
            return true;
    }
    return scene->mNumAnimations || scene->mNumCameras;
}

static rtk_status read_scene(rtk_assimp *self) {
    if (self->format == RTK_FORMAT_COLLADA)
        RTK_TRY(rtk_assimp_prepare_collada(self));
    RTK_TRY(parse(self, true));
    /* Assimp finds nodes by name, so where COLLADA's names repeat only its ids will do. */
    if (self->names_repeat && refers_to_nodes(self->scene)) {
        release(self);
        RTK_TRY(parse(self, false));
    }
    RTK_TRY(rtk_assimp_read_cameras(self));
    RTK_TRY(rtk_assimp_read_materials(self));
    RTK_TRY(rtk_assimp_read_meshes(self));
    return rtk_assimp_read_clips(self);
}

/* Nothing is released, because this process is about to end. */
rtk_status rtk_assimp_convert(rtk_assimp *self) {
    rtk_status status = read_scene(self);
    if (self->decoded_bytes > RTK_MAX_DECODED_BYTES)
        return rtk_fail(self->error, RTK_LIMIT, RTK_PAST_DECODED_LIMIT);
    return status;
}

rtk_status rtk_read_with_assimp(rtk_draft *draft, rtk_format format, rtk_bytes file,
                                rtk_error *error) {
    RTK_TRY(rtk_assimp_screen(format, file, error));
    rtk_assimp self = {.draft = draft, .format = format, .file = file, .error = error};
    RTK_TRY(load_library(&self));
    return rtk_assimp_convert_apart(&self);
}
