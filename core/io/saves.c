/* Saved worlds as files. */
#include "base/error.h"
#include "io/file.h"

#include <retake/io.h>
#include <retake/save.h>

static rtk_status report(rtk_error *error, rtk_status status, const char *path,
                         const rtk_world *world) {
    return status == RTK_OK ? RTK_OK
                            : rtk_fail(error, status, "%s: %s", path, rtk_world_error(world));
}

rtk_status rtk_world_save(rtk_world *world, const char *path, rtk_error *error) {
    if (!path || !*path)
        return rtk_fail(error, RTK_INVALID, "a save needs a path");
    rtk_bytes save;
    RTK_TRY(report(error, rtk_world_serialize(world, &save), path, world));
    return rtk_file_write(path, &save, 1, error);
}

rtk_status rtk_world_load(const rtk_allocator *allocator, rtk_world *world, const char *path,
                          rtk_error *error) {
    if (!path || !*path)
        return rtk_fail(error, RTK_INVALID, "a save needs a path");
    rtk_arena arena = {.allocator = allocator ? *allocator : (rtk_allocator){0}};
    rtk_bytes save;
    rtk_status status = rtk_file_read(&arena, path, &save, error);
    if (status == RTK_OK)
        status = report(error, rtk_world_deserialize(world, save), path, world);
    rtk_arena_free(&arena);
    return status;
}
