/* BVH. */
#include "fuzz/fuzz.h"
#include "support/fbx_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model("fuzz.bvh", data, size);
    return 0;
}

void fuzz_make_seeds(fuzz_sink *seed) {
    seed("motion.bvh", bvh_motion, strlen(bvh_motion));
}
