#include "support/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double cpu_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

double wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

void give_up(const char *what, const char *detail) {
    (void)fprintf(stderr, "%s: %s\n", what, detail);
    exit(1);
}

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *reallocate_and_weigh(void *context, void *block, size_t size) {
    size_t *bytes = context;
    block_header *header = block ? (block_header *)block - 1 : NULL;
    *bytes += size - (header ? header->size : 0);
    if (!size) {
        free(header);
        return NULL;
    }
    header = realloc(header, sizeof *header + size);
    if (!header)
        give_up("out of memory", "realloc");
    header->size = size;
    return header + 1;
}

rtk_allocator weighing_allocator(size_t *bytes) {
    return (rtk_allocator){reallocate_and_weigh, bytes};
}
