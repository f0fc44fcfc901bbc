#include "platform/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

_Static_assert(PATH_MAX <= RTK_PATH_SIZE, "realpath writes up to PATH_MAX bytes");

static rtk_os_file_info info_of(const struct stat *status) {
    return (rtk_os_file_info){
        .type = S_ISREG(status->st_mode)   ? RTK_OS_REGULAR
                : S_ISDIR(status->st_mode) ? RTK_OS_FOLDER
                                           : RTK_OS_DEVICE,
        .size = (uint64_t)status->st_size,
        .seconds = status->st_mtim.tv_sec,
        .nanoseconds = status->st_mtim.tv_nsec,
        .identity = status->st_ino,
    };
}

/* ---- Open files ---- */

bool rtk_os_file_open(const char *path, rtk_os_file *out) {
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    out->handle = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return out->handle >= 0;
}

bool rtk_os_file_create(const char *path, rtk_os_file *out) {
    out->handle = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return out->handle >= 0;
}

bool rtk_os_file_describe(rtk_os_file file, rtk_os_file_info *out) {
    struct stat status;
    if (fstat((int)file.handle, &status) != 0)
        return false;
    *out = info_of(&status);
    return true;
}

void rtk_os_file_copy_permissions(rtk_os_file file, const char *from_path) {
    struct stat status;
    if (stat(from_path, &status) == 0)
        fchmod((int)file.handle, status.st_mode & 0777);
}

bool rtk_os_file_read(rtk_os_file file, void *data, size_t size, size_t *done) {
    for (*done = 0; *done < size;) {
        ssize_t count = read((int)file.handle, (char *)data + *done, size - *done);
        if (count == 0)
            break;
        if (count > 0)
            *done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool rtk_os_file_write(rtk_os_file file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write((int)file.handle, (const char *)data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool rtk_os_file_sync(rtk_os_file file) {
    return fsync((int)file.handle) == 0;
}

bool rtk_os_file_close(rtk_os_file file) {
    return close((int)file.handle) == 0;
}

/* ---- Paths ---- */

bool rtk_os_path_describe(const char *path, rtk_os_file_info *out) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *out = info_of(&status);
    return true;
}

bool rtk_os_path_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool rtk_os_path_is_absolute(const char *path) {
    return path[0] == '/';
}

const char *rtk_os_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool rtk_os_path_resolve(const char *path, char out[RTK_PATH_SIZE]) {
    return realpath(path, out) != NULL;
}

bool rtk_os_path_replace(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool rtk_os_path_remove(const char *path) {
    return remove(path) == 0;
}

/* ---- Folders ---- */

bool rtk_os_folder_create(const char *path) {
    return mkdir(path, 0777) == 0;
}

bool rtk_os_folder_enter(const char *path) {
    return chdir(path) == 0;
}

bool rtk_os_folder_list(const char *path, void (*visit)(void *context, const char *name),
                        void *context) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    }
    closedir(folder);
    return true;
}
