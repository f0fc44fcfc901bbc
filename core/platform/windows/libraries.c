#include "platform/windows/win32.h"

void *rtk_os_library_open(const char *file, char *reason, size_t size) {
    wchar_t wide[RTK_PATH_SIZE];
    HMODULE library = rtk_win32_widen(file, wide, RTK_PATH_SIZE) ? LoadLibraryW(wide) : NULL;
    DWORD code = GetLastError();
    if (!library && code == ERROR_MOD_NOT_FOUND)
        snprintf(reason, size, "%s, or a DLL that it needs, is not beside the program", file);
    else if (!library)
        snprintf(reason, size, "%s: Windows gave error %lu", file, code);
    return library;
}

void *rtk_os_library_find(void *library, const char *name) {
    FARPROC function = GetProcAddress(library, name);
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}

/* FreeLibrary would unload the code, and the handle costs nothing. */
void rtk_os_library_close(void *library) {
    (void)library;
}
