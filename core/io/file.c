#include "io/file.h"

#include "base/error.h"

#include <errno.h>

enum { TEMPORARY_NAMES = 1000 };

static rtk_status system_failure(rtk_error *error, const char *verb) {
    char reason[128];
    rtk_os_error_text(errno, reason, sizeof reason);
    return rtk_fail(error, RTK_IO, "cannot %s it: %s", verb, reason);
}

static rtk_status read_all(rtk_arena *arena, rtk_os_file file, rtk_bytes *out, rtk_error *error) {
    rtk_os_file_info about;
    if (!rtk_os_file_describe(file, &about))
        return system_failure(error, "read");
    if (about.type != RTK_OS_REGULAR)
        return rtk_fail(error, RTK_IO, "it is a %s, not a file",
                        about.type == RTK_OS_FOLDER ? "folder" : "pipe or device");
    if (about.size > RTK_MAX_FILE_BYTES)
        return rtk_fail(error, RTK_LIMIT, "its %lld bytes are past the limit of 2 GiB for a file",
                        (long long)about.size);

    size_t size = (size_t)about.size;
    uint8_t *data = rtk_arena_allocate(arena, size, 1);
    if (!data)
        return rtk_out_of_memory(error);
    if (!rtk_os_file_read(file, data, size, &size))
        return system_failure(error, "read");
    *out = (rtk_bytes){data, size};
    return RTK_OK;
}

rtk_status rtk_file_read(rtk_arena *arena, const char *path, rtk_bytes *out, rtk_error *error) {
    rtk_os_file file;
    bool opened = rtk_os_file_open(path, &file);
    rtk_status status = opened ? read_all(arena, file, out, error) : system_failure(error, "open");
    if (opened)
        rtk_os_file_close(file);
    if (status != RTK_OK)
        rtk_error_prepend(error, "%s: ", path);
    return status;
}

static bool write_all(rtk_os_file file, const rtk_bytes *parts, size_t part_count) {
    for (size_t i = 0; i < part_count; i++) {
        if (!rtk_os_file_write(file, parts[i].data, parts[i].size))
            return false;
    }
    return rtk_os_file_sync(file);
}

/* Beside the target, as a rename cannot cross file systems. mkstemp would ignore the umask. */
static bool create_temporary(const char *target, char name[RTK_PATH_SIZE], rtk_os_file *out) {
    for (int attempt = 0; attempt < TEMPORARY_NAMES; attempt++) {
        if ((size_t)snprintf(name, RTK_PATH_SIZE, "%s.%d.tmp", target, attempt) >= RTK_PATH_SIZE) {
            errno = ENAMETOOLONG;
            return false;
        }
        if (rtk_os_file_create(name, out))
            return true;
        if (errno != EEXIST)
            return false;
    }
    return false;
}

static rtk_status replace(const char *target, const rtk_bytes *parts, size_t part_count,
                          rtk_error *error) {
    rtk_os_file_info old;
    bool exists = rtk_os_path_describe(target, &old);
    if (exists && old.type != RTK_OS_REGULAR)
        return rtk_fail(error, RTK_IO, "cannot write it: it is not a regular file");

    char temporary[RTK_PATH_SIZE];
    rtk_os_file file;
    if (!create_temporary(target, temporary, &file))
        return system_failure(error, "write");
    if (exists)
        rtk_os_file_copy_permissions(file, target);
    rtk_status status = RTK_OK;
    if (!write_all(file, parts, part_count))
        status = system_failure(error, "write");
    if (!rtk_os_file_close(file) && status == RTK_OK)
        status = system_failure(error, "write");
    if (status == RTK_OK && !rtk_os_path_replace(temporary, target))
        status = system_failure(error, "replace");
    if (status != RTK_OK)
        rtk_os_path_remove(temporary);
    return status;
}

rtk_status rtk_file_write(const char *path, const rtk_bytes *parts, size_t part_count,
                          rtk_error *error) {
    /* A link stays a link: what it points to is replaced. */
    char resolved[RTK_PATH_SIZE];
    const char *target = rtk_os_path_resolve(path, resolved) ? resolved : path;
    RTK_TRY_AT(replace(target, parts, part_count, error), error, "%s: ", path);
    return RTK_OK;
}
