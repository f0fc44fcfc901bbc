/* What the files of this folder share. They call the wide forms of Windows' functions, so paths
 * are UTF-8 whatever the code page of the host is. */
#ifndef RTK_PLATFORM_WINDOWS_WIN32_H
#define RTK_PLATFORM_WINDOWS_WIN32_H

#include "platform/platform.h"

#include <errno.h>
#include <windows.h>

static inline int rtk_win32_errno(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_DIR_NOT_EMPTY:
        return ENOTEMPTY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_PARAMETER:
        return EINVAL;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    default:
        return EIO;
    }
}

/* Takes what a function of Windows returned, and after a failure sets `errno`. */
static inline bool rtk_win32_check(BOOL succeeded) {
    if (!succeeded)
        errno = rtk_win32_errno(GetLastError());
    return succeeded;
}

static inline bool rtk_win32_widen(const char *text, wchar_t *out, int size) {
    return rtk_win32_check(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, out, size));
}

static inline bool rtk_win32_narrow(const wchar_t *text, char *out, int size) {
    return rtk_win32_check(WideCharToMultiByte(CP_UTF8, 0, text, -1, out, size, NULL, NULL));
}

#endif
