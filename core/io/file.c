#include "io/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEMPORARY_NAMES = 1000 };

static rtk_status system_failure(rtk_error *error, const char *verb) {
    char reason[128] = "";
    strerror_r(errno, reason, sizeof reason);
    return rtk_fail(error, RTK_IO, "cannot %s it: %s", verb, reason);
}

static rtk_status read_all(rtk_arena *arena, int file, rtk_bytes *out, rtk_error *error) {
    struct stat about;
    if (fstat(file, &about) != 0)
        return system_failure(error, "read");
    if (!S_ISREG(about.st_mode))
        return rtk_fail(error, RTK_IO, "it is a %s, not a file",
                        S_ISDIR(about.st_mode) ? "folder" : "pipe or device");
    if ((uint64_t)about.st_size > RTK_MAX_FILE_BYTES)
        return rtk_fail(error, RTK_LIMIT, "its %lld bytes are past the limit of 2 GiB for a file",
                        (long long)about.st_size);

    size_t size = (size_t)about.st_size, done = 0;
    uint8_t *data = rtk_arena_allocate(arena, size, 1);
    if (!data)
        return rtk_out_of_memory(error);
    while (done < size) {
        ssize_t count = read(file, data + done, size - done);
        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return system_failure(error, "read");
    }
    *out = (rtk_bytes){data, done};
    return RTK_OK;
}

rtk_status rtk_file_read(rtk_arena *arena, const char *path, rtk_bytes *out, rtk_error *error) {
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    rtk_status status =
        file < 0 ? system_failure(error, "open") : read_all(arena, file, out, error);
    if (file >= 0)
        close(file);
    if (status != RTK_OK)
        rtk_error_prepend(error, "%s: ", path);
    return status;
}

static bool write_all(int file, const rtk_bytes *parts, size_t part_count) {
    for (size_t i = 0; i < part_count; i++) {
        for (size_t done = 0; done < parts[i].size;) {
            ssize_t count = write(file, parts[i].data + done, parts[i].size - done);
            if (count >= 0)
                done += (size_t)count;
            else if (errno != EINTR)
                return false;
        }
    }
    return true;
}

/* Beside the target, as a rename cannot cross file systems. mkstemp would ignore the umask. */
static int create_temporary(const char *target, char *name, size_t room) {
    for (int attempt = 0; attempt < TEMPORARY_NAMES; attempt++) {
        if ((size_t)snprintf(name, room, "%s.%d.tmp", target, attempt) >= room) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

static rtk_status replace(const char *target, const rtk_bytes *parts, size_t part_count,
                          rtk_error *error) {
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return rtk_fail(error, RTK_IO, "cannot write it: it is not a regular file");

    char temporary[PATH_MAX];
    int file = create_temporary(target, temporary, sizeof temporary);
    if (file < 0)
        return system_failure(error, "write");
    if (exists)
        fchmod(file, old.st_mode & 0777);
    rtk_status status = RTK_OK;
    if (!write_all(file, parts, part_count) || fsync(file) != 0)
        status = system_failure(error, "write");
    if (close(file) != 0 && status == RTK_OK)
        status = system_failure(error, "write");
    if (status == RTK_OK && rename(temporary, target) != 0)
        status = system_failure(error, "replace");
    if (status != RTK_OK)
        unlink(temporary);
    return status;
}

rtk_status rtk_file_write(const char *path, const rtk_bytes *parts, size_t part_count,
                          rtk_error *error) {
    /* A link stays a link: what it points to is replaced. */
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    RTK_TRY_AT(replace(target, parts, part_count, error), error, "%s: ", path);
    return RTK_OK;
}
