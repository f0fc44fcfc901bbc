/* glTF files that use the extensions that the reader knows, for tests and as seeds for fuzzing. */
#ifndef RTK_TESTS_GLTF_EXTENDED_H
#define RTK_TESTS_GLTF_EXTENDED_H

#include "support/gltf_file.h"

/* Adds a channel of KHR_animation_pointer, and its sampler, to the first animation. */
void gltf_animate_pointer(test_gltf *gltf, const char *pointer, const char *interpolation,
                          int input, int output);

/* It has a hidden node, a masked triangle with two instances and a morph target, a square of loose
 * lines, and a camera. Its clip zooms, and morphs the triangle while it hides it. */
test_gltf *gltf_create_level(void);
/* It is a body of the 15 required bones, whose nodes have no names. Version 0 faces -Z. */
test_gltf *gltf_create_vrm(int version);

#endif
