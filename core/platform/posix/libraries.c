#include "platform/platform.h"

#include <dlfcn.h>

void *rtk_os_library_open(const char *file) {
    return dlopen(file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
}

const char *rtk_os_library_error(void) {
    return dlerror();
}

void *rtk_os_library_find(void *library, const char *name) {
    return dlsym(library, name);
}

void rtk_os_library_close(void *library) {
    dlclose(library);
}
