/* Runs a fuzz target without libFuzzer, and so with any compiler.
 *
 * usage: NAME_replay FILE...          runs the seeds, every start of each, and then the files
 *        NAME_replay --seeds FOLDER   writes the seeds there */
#include "fuzz/fuzz.h"
#include "io/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *seed_folder;

/* From a block of just that size, so that a sanitizer sees a read past the end. */
static void run(const void *bytes, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    REQUIRE(copy);
    LLVMFuzzerTestOneInput(size ? memcpy(copy, bytes, size) : copy, size);
    free(copy);
}

static void take_seed(const char *name, const void *bytes, size_t size) {
    if (seed_folder) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", seed_folder, name);
        REQUIRE(rtk_file_write(path, &(rtk_bytes){bytes, size}, 1, NULL) == RTK_OK);
        return;
    }
    fprintf(stderr, "seed %s\n", name);
    for (size_t length = 0; length < size; length += 1 + size / 200)
        run(bytes, length);
    run(bytes, size);
}

static void run_file(const char *path) {
    fprintf(stderr, "%s\n", path);
    rtk_arena arena = {0};
    rtk_bytes file;
    REQUIRE(rtk_file_read(&arena, path, &file, NULL) == RTK_OK);
    run(file.data, file.size);
    rtk_arena_free(&arena);
}

int main(int argc, char **argv) {
    if (argc == 3 && !strcmp(argv[1], "--seeds"))
        seed_folder = argv[2];
    fuzz_make_seeds(take_seed);
    for (int i = 1; i < argc && !seed_folder; i++)
        run_file(argv[i]);
    return EXIT_SUCCESS;
}
