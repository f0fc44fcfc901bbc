/* The parts of the glTF reader, which each fill some of the draft. */
#ifndef RTK_IO_GLTF_READER_H
#define RTK_IO_GLTF_READER_H

#include "io/gltf/accessor.h"

/* What later parts need to know of a node, beyond its rtk_node. */
typedef struct rtk_gltf_node {
    const json_t *json;
    uint32_t occurrence; /* Among the nodes of its name. */
    bool shown;          /* It is in the scene that the file opens with. */
} rtk_gltf_node;

typedef struct rtk_gltf_material {
    rtk_material material;
    uint32_t uv_set;
    /* KHR_texture_transform, as the rows of an affine map. Quantised files rely on it. */
    bool moves_uvs;
    float uv_rows[2][3];
} rtk_gltf_material;

/* In this order, after the accessors. */
bool rtk_gltf_read_nodes(rtk_gltf *gltf);
bool rtk_gltf_read_cameras(rtk_gltf *gltf);
bool rtk_gltf_read_skins(rtk_gltf *gltf);
bool rtk_gltf_read_materials(rtk_gltf *gltf);
bool rtk_gltf_read_meshes(rtk_gltf *gltf);
bool rtk_gltf_read_animations(rtk_gltf *gltf);

rtk_extras rtk_gltf_extras(rtk_gltf *gltf, const json_t *owner);

/* A primitive as a mesh that has no node or skin yet. */
typedef struct rtk_gltf_primitive {
    rtk_mesh mesh;
    const json_t *attributes;
    rtk_morph_target *targets; /* The mesh's, which have no names yet. */
    uint32_t largest_joint;
} rtk_gltf_primitive;

/* False also where there is nothing to draw, which is no failure. `previous` may be NULL. */
bool rtk_gltf_read_primitive(rtk_gltf *gltf, const json_t *json, const rtk_gltf_primitive *previous,
                             rtk_gltf_primitive *out);
/* An attribute with one element for each of the mesh's vertices. NULL if absent, or on failure. */
rtk_gltf_accessor *rtk_gltf_attribute(rtk_gltf *gltf, const json_t *attributes, const char *name,
                                      const char *type, const rtk_mesh *mesh);
/* Fills in its joints and weights, if it has any. */
bool rtk_gltf_read_influences(rtk_gltf *gltf, rtk_gltf_primitive *primitive);

#endif
