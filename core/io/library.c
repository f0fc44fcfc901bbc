#include "io/library.h"

#include <dlfcn.h>
#include <string.h>

rtk_status rtk_library_load(const char *file, const rtk_symbol *symbols, size_t count,
                            void *functions, rtk_error *error) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return rtk_fail(error, RTK_IO, "it needs a library that cannot be loaded: %s", dlerror());
    rtk_status status = RTK_OK;
    for (size_t i = 0; i < count && status == RTK_OK; i++) {
        void *address = dlsym(library, symbols[i].name);
        memcpy((char *)functions + symbols[i].offset, &address, sizeof address);
        if (!address)
            status = rtk_fail(error, RTK_IO, "%s has no function %s", file, symbols[i].name);
    }
    dlclose(library);
    return status;
}
