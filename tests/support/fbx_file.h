/* FBX and BVH files for tests. */
#ifndef RTK_TESTS_FBX_FILE_H
#define RTK_TESTS_FBX_FILE_H

#include <retake/base.h>

/* A skinned and textured mesh with a blend shape, a camera, and a take of two layers. */
extern const char fbx_scene[];
/* Two joints and two frames. */
extern const char bvh_motion[];

/* Writes a text FBX file in the binary form of that version. Free the data with free(). */
rtk_bytes fbx_to_binary(const char *text, uint32_t version, bool compressed);

#endif
