/* glTF and GLB. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model("fuzz.glb", data, size);
    return 0;
}
