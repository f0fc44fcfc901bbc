/* Makes glTF files for tests. JSON is written with single quotes, which spares the backslashes. */
#ifndef RTK_TESTS_GLTF_FILE_H
#define RTK_TESTS_GLTF_FILE_H

#include "support/test.h"

#include <retake/io.h>

#include <jansson.h>

typedef struct test_gltf {
    json_t *root;
    uint8_t data[1 << 16]; /* The one buffer. */
    size_t size;
} test_gltf;

enum { GLTF_I8 = 5120, GLTF_U8, GLTF_I16, GLTF_U16, GLTF_U32 = 5125, GLTF_F32 };

typedef struct gltf_encoding {
    int component;
    bool normalized;
    size_t gap; /* Bytes of rubbish before and between the elements. */
    enum { DENSE, SPARSE_OVER_ZEROS, SPARSE_OVER_VIEW } storage;
} gltf_encoding;

/* `members` are added to those that every file has. */
test_gltf *gltf_create(const char *members);
void gltf_destroy(test_gltf *gltf);
/* Sets the value at a path such as "nodes/0/name"; "-" appends. An empty text removes it. */
void gltf_set(test_gltf *gltf, const char *path, const char *format, ...) RTK_PRINTF(3);

/* Each gives the new view's or accessor's index. */
int gltf_add_view(test_gltf *gltf, const void *bytes, size_t size);
int gltf_add_encoded(test_gltf *gltf, const char *type, const float *numbers, size_t count,
                     gltf_encoding encoding);
#define gltf_add_as(gltf, type, component, ...)                                                    \
    gltf_add_encoded((gltf), (type), (const float[]){__VA_ARGS__},                                 \
                     RTK_COUNT(((const float[]){__VA_ARGS__})), (gltf_encoding){(component)})
#define gltf_add(gltf, type, ...) gltf_add_as((gltf), (type), GLTF_F32, __VA_ARGS__)
/* Adds a channel and its sampler to an animation that exists. */
void gltf_animate(test_gltf *gltf, int animation, int node, const char *path,
                  const char *interpolation, int input, int output);

/* One of everything that the reader reads: a textured, skinned and morphed triangle, a camera, and
 * a clip with a cubic channel and a sparse one. */
test_gltf *gltf_create_character(void);

/* Both are freed with free(). The text has the buffer in base64, unless it has a URI already. */
uint8_t *gltf_to_binary(const test_gltf *gltf, size_t *size);
char *gltf_to_text(const test_gltf *gltf);

rtk_status import_bytes(const void *bytes, size_t size, rtk_model **out, rtk_error *error);
/* As a .glb called "test.glb". */
rtk_status gltf_try_import(const test_gltf *gltf, rtk_model **out, rtk_error *error);
/* It must succeed. Destroys `gltf`. */
rtk_model *gltf_finish(test_gltf *gltf);

#endif
