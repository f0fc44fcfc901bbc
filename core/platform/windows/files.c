#include "platform/windows/win32.h"

/* One call reads or writes no more than this, since its count has 32 bits. */
static DWORD at_once(size_t size) {
    const DWORD most = 1 << 30;
    return size < most ? (DWORD)size : most;
}

/* Others may go on using the file, as on POSIX. Without backup semantics no folder would open. */
static bool open_as(const char *path, DWORD access, DWORD creation, DWORD flags, rtk_os_file *out) {
    wchar_t wide[RTK_PATH_SIZE];
    if (!rtk_win32_widen(path, wide, RTK_PATH_SIZE))
        return false;
    HANDLE handle =
        CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    creation, FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
    out->handle = (intptr_t)handle;
    return rtk_win32_check(handle != INVALID_HANDLE_VALUE);
}

static bool open_to_ask(const char *path, DWORD flags, rtk_os_file *out) {
    return open_as(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, flags, out);
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

/* ---- Open files ---- */

bool rtk_os_file_open(const char *path, rtk_os_file *out) {
    return open_as(path, GENERIC_READ, OPEN_EXISTING, 0, out);
}

bool rtk_os_file_create(const char *path, rtk_os_file *out) {
    return open_as(path, GENERIC_WRITE, CREATE_NEW, 0, out);
}

bool rtk_os_file_describe(rtk_os_file file, rtk_os_file_info *out) {
    /* Windows counts time in steps of 100 ns from 1601. */
    const int64_t steps_a_second = 10000000, seconds_to_1970 = 11644473600;
    *out = (rtk_os_file_info){.type = RTK_OS_DEVICE};
    if (GetFileType((HANDLE)file.handle) != FILE_TYPE_DISK)
        return true;
    BY_HANDLE_FILE_INFORMATION about;
    if (!rtk_win32_check(GetFileInformationByHandle((HANDLE)file.handle, &about)))
        return false;
    FILETIME written = about.ftLastWriteTime;
    int64_t steps = (int64_t)joined(written.dwHighDateTime, written.dwLowDateTime);
    *out = (rtk_os_file_info){
        .type = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? RTK_OS_FOLDER : RTK_OS_REGULAR,
        .size = joined(about.nFileSizeHigh, about.nFileSizeLow),
        .seconds = steps / steps_a_second - seconds_to_1970,
        .nanoseconds = steps % steps_a_second * 100,
        .identity = joined(about.nFileIndexHigh, about.nFileIndexLow),
    };
    return true;
}

/* A new file takes its permissions from its folder. */
void rtk_os_file_copy_permissions(rtk_os_file file, const char *from_path) {
    (void)file;
    (void)from_path;
}

bool rtk_os_file_read(rtk_os_file file, void *data, size_t size, size_t *done) {
    DWORD count = 1;
    for (*done = 0; *done < size && count; *done += count) {
        if (!rtk_win32_check(ReadFile((HANDLE)file.handle, (char *)data + *done,
                                      at_once(size - *done), &count, NULL)))
            return false;
    }
    return true;
}

bool rtk_os_file_write(rtk_os_file file, const void *data, size_t size) {
    DWORD count;
    for (size_t done = 0; done < size; done += count) {
        if (!rtk_win32_check(WriteFile((HANDLE)file.handle, (const char *)data + done,
                                       at_once(size - done), &count, NULL)))
            return false;
    }
    return true;
}

bool rtk_os_file_sync(rtk_os_file file) {
    return rtk_win32_check(FlushFileBuffers((HANDLE)file.handle));
}

bool rtk_os_file_close(rtk_os_file file) {
    return rtk_win32_check(CloseHandle((HANDLE)file.handle));
}

/* ---- Paths ---- */

bool rtk_os_path_describe(const char *path, rtk_os_file_info *out) {
    rtk_os_file file;
    if (!open_to_ask(path, 0, &file))
        return false;
    bool described = rtk_os_file_describe(file, out);
    rtk_os_file_close(file);
    return described;
}

/* Links and junctions stand for another name. Other reparse points, such as OneDrive's, do not. */
bool rtk_os_path_is_link(const char *path) {
    const DWORD name_surrogate_bit = 1 << 29;
    rtk_os_file file;
    if (!open_to_ask(path, FILE_FLAG_OPEN_REPARSE_POINT, &file))
        return false;
    FILE_ATTRIBUTE_TAG_INFO tag;
    bool is_link =
        GetFileInformationByHandleEx((HANDLE)file.handle, FileAttributeTagInfo, &tag, sizeof tag) &&
        tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && tag.ReparseTag & name_surrogate_bit;
    rtk_os_file_close(file);
    return is_link;
}

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

static bool has_drive(const char *path) {
    return path[0] && path[1] == ':';
}

bool rtk_os_path_is_absolute(const char *path) {
    return is_separator(path[0]) || has_drive(path);
}

const char *rtk_os_path_name(const char *path) {
    const char *name = has_drive(path) ? path + 2 : path;
    for (const char *at = name; *at; at++) {
        if (is_separator(*at))
            name = at + 1;
    }
    return name;
}

bool rtk_os_path_resolve(const char *path, char out[RTK_PATH_SIZE]) {
    rtk_os_file file;
    if (!open_to_ask(path, 0, &file))
        return false;
    wchar_t wide[RTK_PATH_SIZE];
    DWORD length = GetFinalPathNameByHandleW((HANDLE)file.handle, wide, RTK_PATH_SIZE, 0);
    bool found = rtk_win32_check(length != 0);
    rtk_os_file_close(file);
    if (length >= RTK_PATH_SIZE)
        errno = ENAMETOOLONG;
    if (!found || length >= RTK_PATH_SIZE)
        return false;
    /* The answer is \\?\C:\file or \\?\UNC\server\file. Neither form takes forward slashes. */
    wchar_t *plain = wide + 4;
    if (wcsncmp(plain, L"UNC\\", 4) == 0) {
        plain += 2;
        plain[0] = L'\\';
    }
    return rtk_win32_narrow(plain, out, RTK_PATH_SIZE);
}

bool rtk_os_path_replace(const char *from, const char *to) {
    wchar_t wide_from[RTK_PATH_SIZE], wide_to[RTK_PATH_SIZE];
    return rtk_win32_widen(from, wide_from, RTK_PATH_SIZE) &&
           rtk_win32_widen(to, wide_to, RTK_PATH_SIZE) &&
           rtk_win32_check(MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING));
}

bool rtk_os_path_remove(const char *path) {
    wchar_t wide[RTK_PATH_SIZE];
    if (!rtk_win32_widen(path, wide, RTK_PATH_SIZE))
        return false;
    DWORD attributes = GetFileAttributesW(wide);
    bool is_folder = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
    return rtk_win32_check(is_folder ? RemoveDirectoryW(wide) : DeleteFileW(wide));
}

/* ---- Folders ---- */

bool rtk_os_folder_create(const char *path) {
    wchar_t wide[RTK_PATH_SIZE];
    return rtk_win32_widen(path, wide, RTK_PATH_SIZE) &&
           rtk_win32_check(CreateDirectoryW(wide, NULL));
}

bool rtk_os_folder_enter(const char *path) {
    wchar_t wide[RTK_PATH_SIZE];
    return rtk_win32_widen(path, wide, RTK_PATH_SIZE) &&
           rtk_win32_check(SetCurrentDirectoryW(wide));
}

bool rtk_os_folder_list(const char *path, void (*visit)(void *context, const char *name),
                        void *context) {
    wchar_t pattern[RTK_PATH_SIZE];
    if (!rtk_win32_widen(path, pattern, RTK_PATH_SIZE - 2))
        return false;
    wcscat(pattern, *rtk_os_path_name(path) ? L"\\*" : L"*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    /* The root of an empty drive has not even "." in it. */
    if (search == INVALID_HANDLE_VALUE)
        return rtk_win32_check(GetLastError() == ERROR_FILE_NOT_FOUND);
    do {
        char name[RTK_PATH_SIZE];
        if (rtk_win32_narrow(entry.cFileName, name, RTK_PATH_SIZE) && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0)
            visit(context, name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}
