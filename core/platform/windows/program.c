#include "platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>

static UINT console_code_page;

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(console_code_page);
}

void rtk_os_prepare_streams(void) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* A console's lines end in CR LF, which text mode makes LF. */
    if (!rtk_os_is_terminal(stdin))
        _setmode(_fileno(stdin), _O_BINARY);
    /* The console outlives this program, so it gets its own code page back. */
    console_code_page = GetConsoleOutputCP();
    if (console_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

double rtk_os_now(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

bool rtk_os_executable_path(char out[RTK_PATH_SIZE]) {
    wchar_t wide[RTK_PATH_SIZE];
    DWORD length = GetModuleFileNameW(NULL, wide, RTK_PATH_SIZE);
    return rtk_win32_check(length && length < RTK_PATH_SIZE) &&
           rtk_win32_narrow(wide, out, RTK_PATH_SIZE);
}

int64_t rtk_os_process_id(void) {
    return GetCurrentProcessId();
}

/* A console shows colours and moves its cursor only once it is asked to. */
bool rtk_os_is_terminal(FILE *stream) {
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    return GetConsoleMode(handle, &mode) &&
           (stream == stdin || SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING));
}

/* The manifest makes the C library's text UTF-8. */
bool rtk_os_set_variable(const char *name, const char *value) {
    return _putenv_s(name, value ? value : "") == 0;
}
