/* From a path or bytes to a model. */
#include "io/draft.h"
#include "io/text.h"

#include <retake/io.h>

#include <math.h>
#include <string.h>

/* A copy of the first `length` bytes, with room for one more. */
static char *start_of(rtk_arena *arena, const char *text, size_t length) {
    char *copy = rtk_arena_allocate(arena, length + 2, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

static const char *model_name(rtk_arena *arena, const char *path) {
    const char *name = rtk_os_path_name(path), *dot = strrchr(name, '.');
    return dot && dot > name ? start_of(arena, name, (size_t)(dot - name)) : name;
}

/* Empty, or ending in a separator. */
static const char *folder_prefix(rtk_arena *arena, const char *folder, const char *path) {
    if (!folder)
        return start_of(arena, path, (size_t)(rtk_os_path_name(path) - path));
    size_t length = strlen(folder);
    char *prefix = start_of(arena, folder, length);
    if (prefix && *rtk_os_path_name(folder))
        prefix[length] = '/';
    return prefix;
}

static rtk_status read_format(rtk_draft *draft, const char *path, rtk_bytes file,
                              rtk_error *error) {
    if (!file.size)
        return rtk_fail(error, RTK_MALFORMED, "the file is empty");
    if (rtk_text_starts(file, "version https://git-lfs"))
        return rtk_fail(error, RTK_MALFORMED, "a Git LFS pointer, not a model: run git lfs pull");
    rtk_format format = rtk_format_of(path, file);
    if (format == RTK_FORMAT_GLTF)
        return rtk_read_gltf(draft, file, error);
    if (format == RTK_FORMAT_UNKNOWN)
        return rtk_fail(error, RTK_MALFORMED, "it is not glTF, FBX, BVH or COLLADA");
    if (!rtk_text_to_utf8(&draft->arena, &file))
        return rtk_out_of_memory(error);
    if (rtk_text_starts(file, "\xEF\xBB\xBF"))
        file = rtk_text_skip(file, 3);
    if (format == RTK_FORMAT_FBX)
        return rtk_read_fbx(draft, file, error);
    if (format == RTK_FORMAT_BVH)
        return rtk_read_bvh(draft, file, error);
#ifdef RTK_ASSIMP_LIBRARY
    draft->read_file = NULL; /* The host's function must not run in a child process. */
    return rtk_read_with_assimp(draft, format, file, error);
#else
    return rtk_fail(error, RTK_IO, ".%s files need Assimp: build Retake with -DRETAKE_ASSIMP=ON",
                    rtk_format_extension(format));
#endif
}

static rtk_status decode(rtk_draft *draft, const rtk_import_def *def, rtk_bytes file,
                         rtk_model **out, rtk_error *error) {
    if (file.size > RTK_MAX_FILE_BYTES)
        return rtk_fail(error, RTK_LIMIT, "its %zu bytes are past the limit of 2 GiB for a file",
                        file.size);
    const char *name = model_name(&draft->arena, def->path);
    const char *folder = folder_prefix(&draft->arena, def->folder, def->path);
    if (!name || !folder)
        return rtk_out_of_memory(error);
    draft->folder = def->bytes && !def->folder ? NULL : folder;
    draft->read_file = def->read_file;
    draft->read_context = def->read_context;
    RTK_TRY(read_format(draft, def->path, file, error));
    RTK_TRY(rtk_draft_rescale(draft, draft->unit * def->scale, error));
    return rtk_draft_build(draft, name, def->reduce, out, error);
}

static rtk_status import(rtk_draft *draft, const rtk_import_def *def, rtk_model **out,
                         rtk_error *error) {
    rtk_bytes file = {def->bytes, def->size};
    if (!def->bytes)
        RTK_TRY(rtk_file_read(&draft->arena, def->path, &file, error));
    RTK_TRY_AT(decode(draft, def, file, out, error), error, "%s: ", def->path);
    return RTK_OK;
}

rtk_import_def rtk_import_default(void) {
    return (rtk_import_def){.scale = 1};
}

rtk_status rtk_model_import(const rtk_allocator *allocator, const rtk_import_def *def,
                            rtk_model **out, rtk_error *error) {
    if (!def || !out || (!def->path && !def->bytes))
        return rtk_fail(error, RTK_INVALID, "a model needs a path or bytes, and a place to go");
    if (!(def->scale > 0) || !isfinite(def->scale))
        return rtk_fail(error, RTK_INVALID, "scale: must be above 0, got %g", def->scale);
    if (!(def->reduce >= 0) || !isfinite(def->reduce))
        return rtk_fail(error, RTK_INVALID, "reduce: must be 0 or more, got %g", def->reduce);
    rtk_import_def named = *def;
    if (!named.path)
        named.path = "model";
    rtk_draft draft = {.model = rtk_model_default(), .unit = 1};
    if (allocator)
        draft.arena.allocator = *allocator;
    rtk_status status = import(&draft, &named, out, error);
    rtk_arena_free(&draft.arena);
    if (draft.borrowed)
        draft.return_borrowed(draft.borrowed);
    return status;
}

rtk_status rtk_model_load(const rtk_allocator *allocator, const char *path, rtk_model **out,
                          rtk_error *error) {
    rtk_import_def def = rtk_import_default();
    def.path = path;
    return rtk_model_import(allocator, &def, out, error);
}
