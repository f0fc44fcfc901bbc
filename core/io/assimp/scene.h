/* A COLLADA scene that Assimp has parsed, being turned into a draft. */
#ifndef RTK_IO_ASSIMP_SCENE_H
#define RTK_IO_ASSIMP_SCENE_H

#include "base/map.h"
#include "base/maths.h"
#include "io/draft.h"
#include "io/library.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <assimp/version.h>

typedef struct rtk_assimp_functions {
    RTK_IMPORTED(aiGetVersionMajor);
    RTK_IMPORTED(aiGetVersionMinor);
    RTK_IMPORTED(aiCreatePropertyStore);
    RTK_IMPORTED(aiSetImportPropertyInteger);
    RTK_IMPORTED(aiReleasePropertyStore);
    RTK_IMPORTED(aiImportFileFromMemoryWithProperties);
    RTK_IMPORTED(aiGetErrorString);
    RTK_IMPORTED(aiReleaseImport);
    RTK_IMPORTED(aiGetMaterialFloatArray);
    RTK_IMPORTED(aiGetMaterialIntegerArray);
    RTK_IMPORTED(aiGetMaterialString);
} rtk_assimp_functions;

typedef struct rtk_assimp {
    rtk_assimp_functions call;
    rtk_draft *draft;
    rtk_format format;
    rtk_bytes file;
    rtk_error *error;
    const struct aiScene *scene;
    uint64_t decoded_bytes; /* Asked of rtk_assimp_allocate. */

    rtk_quat turn; /* It leads from the file's axes to ours. */

    rtk_node *nodes;               /* These are the draft's. */
    const struct aiNode **sources; /* Each node was made from one of these. */
    uint32_t source_count;
    rtk_map nodes_by_name; /* The first of each. */
    bool names_repeat;
    rtk_material *materials;
} rtk_assimp;

/* Refuses what would exhaust Assimp's stack or memory before it found the fault. */
rtk_status rtk_assimp_screen(rtk_format format, rtk_bytes file, rtk_error *error);
rtk_status rtk_assimp_screen_zip(rtk_bytes file, rtk_error *error);

/* Parses the file and fills in the draft. The second does so in another process. */
rtk_status rtk_assimp_convert(rtk_assimp *self);
rtk_status rtk_assimp_convert_apart(const rtk_assimp *reader);

/* Replaces the file with one that Assimp can read, and warns of what that leaves out. */
rtk_status rtk_assimp_prepare_collada(rtk_assimp *self);

/* In this order. */
rtk_status rtk_assimp_read_nodes(rtk_assimp *self);
rtk_status rtk_assimp_read_cameras(rtk_assimp *self);
rtk_status rtk_assimp_read_materials(rtk_assimp *self);
rtk_status rtk_assimp_read_meshes(rtk_assimp *self);
rtk_status rtk_assimp_read_clips(rtk_assimp *self);

/* Or RTK_NO_INDEX. */
int32_t rtk_assimp_find_node(const rtk_assimp *self, const char *name);
/* A root's transform in our axes. Those below it need no change. */
rtk_transform rtk_assimp_reorient(const rtk_assimp *self, rtk_transform root);
rtk_mat4 rtk_assimp_matrix(const struct aiMatrix4x4 *matrix);
rtk_status rtk_assimp_warn(rtk_assimp *self, const char *format, ...) RTK_PRINTF(2);

static inline rtk_vec3 rtk_assimp_vector(struct aiVector3D v) {
    return (rtk_vec3){v.x, v.y, v.z};
}

/* In the draft's arena. NULL when out of memory, or past the limit on a file's decoded size. */
void *rtk_assimp_allocate(rtk_assimp *self, size_t count, size_t item_size);
#define rtk_assimp_new(self, type, count)                                                          \
    ((type *)rtk_assimp_allocate((self), (count), sizeof(type)))

#endif
