/* FBX, as text and as binary. */
#include "fuzz/fuzz.h"
#include "support/fbx_file.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model("fuzz.fbx", data, size);
    return 0;
}

static void add_binary(fuzz_sink *seed, const char *name, uint32_t version, bool compressed) {
    rtk_bytes file = fbx_to_binary(fbx_scene, version, compressed);
    seed(name, file.data, file.size);
    free((void *)file.data);
}

void fuzz_make_seeds(fuzz_sink *seed) {
    seed("text.fbx", fbx_scene, strlen(fbx_scene));
    add_binary(seed, "binary.fbx", 7400, false);
    add_binary(seed, "compressed.fbx", 7700, true);
}
