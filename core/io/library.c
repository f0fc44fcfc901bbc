#include "io/library.h"

#include <string.h>

rtk_status rtk_library_load(const char *file, const rtk_symbol *symbols, size_t count,
                            void *functions, rtk_error *error) {
    char reason[sizeof error->message];
    void *library = rtk_os_library_open(file, reason, sizeof reason);
    if (!library)
        return rtk_fail(error, RTK_IO, "it needs a library that cannot be loaded: %s", reason);
    rtk_status status = RTK_OK;
    for (size_t i = 0; i < count && status == RTK_OK; i++) {
        void *address = rtk_os_library_find(library, symbols[i].name);
        memcpy((char *)functions + symbols[i].offset, &address, sizeof address);
        if (!address)
            status = rtk_fail(error, RTK_IO, "%s has no function %s", file, symbols[i].name);
    }
    rtk_os_library_close(library);
    return status;
}
