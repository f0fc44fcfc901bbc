#include "platform/platform.h"

#include <dlfcn.h>

void *rtk_os_library_open(const char *file, char *reason, size_t size) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        snprintf(reason, size, "%s", dlerror());
    return library;
}

void *rtk_os_library_find(void *library, const char *name) {
    return dlsym(library, name);
}

void rtk_os_library_close(void *library) {
    dlclose(library);
}
