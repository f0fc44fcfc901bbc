#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_BLOCK = 4 << 20 };

void fuzz_fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: required %s\n", file, line, condition);
    abort();
}

bool fuzz_accepted(rtk_status status, const rtk_error *error) {
    REQUIRE(status == RTK_OK || (error->status == status && error->message[0]));
    return status == RTK_OK;
}

static void *reallocate_if_small(void *context, void *block, size_t size) {
    (void)context;
    if (!size) {
        free(block);
        return NULL;
    }
    return size > LARGEST_BLOCK ? NULL : realloc(block, size);
}

const rtk_allocator fuzz_allocator = {reallocate_if_small, NULL};

char *fuzz_text(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    return size ? memcpy(text, data, size) : text;
}
