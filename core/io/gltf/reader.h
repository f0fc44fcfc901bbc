/* The parts of the glTF reader, which each fill some of the draft. */
#ifndef RTK_IO_GLTF_READER_H
#define RTK_IO_GLTF_READER_H

#include "io/gltf/accessor.h"

typedef struct rtk_gltf_instances {
    rtk_transform *places;
    uint32_t count;
} rtk_gltf_instances;

/* What later parts need to know of a node, beyond its rtk_node. */
typedef struct rtk_gltf_node {
    const json_t *json;
    uint32_t occurrence; /* Among the nodes of its name. */
    bool shown;          /* It is in the scene that the file opens with. */
    rtk_node *kept;      /* It is the draft's node. */
    uint32_t morph_target_count;
    rtk_gltf_instances instances; /* Each of these is to get a node of its own. */
    /* While an animation is read, these are the channels for its weights, and their track. */
    struct rtk_gltf_weight_channel *weight_channels;
    rtk_clip_track *weight_track;
    /* The nodes that hold one of the file's cameras form a list. */
    rtk_model_camera *camera;
    struct rtk_gltf_node *next_with_camera;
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
bool rtk_gltf_read_vrm(rtk_gltf *gltf);
bool rtk_gltf_read_cameras(rtk_gltf *gltf);
bool rtk_gltf_read_skins(rtk_gltf *gltf);
bool rtk_gltf_read_materials(rtk_gltf *gltf);
bool rtk_gltf_read_meshes(rtk_gltf *gltf);
bool rtk_gltf_read_lines(rtk_gltf *gltf);
bool rtk_gltf_read_springs(rtk_gltf *gltf);
bool rtk_gltf_read_animations(rtk_gltf *gltf);
/* It comes last, as the nodes that it adds are not in the file. */
bool rtk_gltf_spread_instances(rtk_gltf *gltf);

rtk_extras rtk_gltf_extras(rtk_gltf *gltf, const json_t *owner);

typedef enum rtk_gltf_property {
    RTK_GLTF_TRANSLATION,
    RTK_GLTF_ROTATION,
    RTK_GLTF_SCALE,
    RTK_GLTF_WEIGHTS,
    RTK_GLTF_ONE_WEIGHT,
    RTK_GLTF_VISIBLE,
    RTK_GLTF_FOV, /* This and those after it belong to a camera. */
    RTK_GLTF_ORTHO_SIZE,
    RTK_GLTF_NEAR,
    RTK_GLTF_FAR,
    RTK_GLTF_ASPECT,
} rtk_gltf_property;

/* What a channel animates. */
typedef struct rtk_gltf_target {
    rtk_gltf_property property;
    int32_t index;   /* It names a node or a camera that exists. */
    uint64_t weight; /* It is for RTK_GLTF_ONE_WEIGHT, and is not yet checked. */
} rtk_gltf_target;

bool rtk_gltf_read_pointer(rtk_gltf *gltf, const json_t *extension, rtk_gltf_target *out);
/* Turns the position or rotation keys of a root, if the file faces backwards. */
void rtk_gltf_turn_root_keys(rtk_gltf *gltf, int32_t node, rtk_keys *keys);

enum {
    RTK_GLTF_POINTS,
    RTK_GLTF_LINES,
    RTK_GLTF_LINE_LOOP,
    RTK_GLTF_LINE_STRIP,
    RTK_GLTF_TRIANGLES,
    RTK_GLTF_TRIANGLE_STRIP,
    RTK_GLTF_TRIANGLE_FAN,
};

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
/* Gives data to the accessors in `attributes`, and makes an accessor of the triangles. */
bool rtk_gltf_decode_draco(rtk_gltf *gltf, const json_t *extension, const json_t *attributes,
                           rtk_gltf_accessor *indices);
/* Replaces each of the node's meshes with all the copies of it, or sets the node's `instances`. */
void rtk_gltf_read_instances(rtk_gltf *gltf, rtk_gltf_node *node, rtk_mesh *meshes, uint32_t count,
                             uint64_t bytes_per_use);
/* Fills in its joints and weights, if it has any. */
bool rtk_gltf_read_influences(rtk_gltf *gltf, rtk_gltf_primitive *primitive);

#endif
