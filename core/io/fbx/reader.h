/* The parts of the FBX reader, which each fill some of the draft. */
#ifndef RTK_IO_FBX_READER_H
#define RTK_IO_FBX_READER_H

#include "base/maths.h"
#include "io/fbx/objects.h"

/* This is the colour of what has no material, or a material that names none. */
#define RTK_FBX_GREY ((rtk_vec3){0.8F, 0.8F, 0.8F})

/* The properties of a model that make its transform. Any of them can be animated. */
typedef enum rtk_fbx_term {
    RTK_FBX_TRANSLATION,
    RTK_FBX_ROTATION,
    RTK_FBX_SCALING,
    RTK_FBX_PRE_ROTATION,
    RTK_FBX_POST_ROTATION,
    RTK_FBX_ROTATION_OFFSET,
    RTK_FBX_ROTATION_PIVOT,
    RTK_FBX_SCALING_OFFSET,
    RTK_FBX_SCALING_PIVOT,
    RTK_FBX_TERM_COUNT,
} rtk_fbx_term;

extern const char *const rtk_fbx_term_names[RTK_FBX_TERM_COUNT];

/* How a model takes on its parent's scale, in the order of the file's InheritType. */
typedef enum rtk_fbx_inheritance {
    RTK_FBX_SCALE_ALONG_OWN_AXES,
    RTK_FBX_SCALE_AS_MATRIX,
    RTK_FBX_IGNORE_SCALE, /* Maya calls this segment scale compensation. */
} rtk_fbx_inheritance;

/* A property of up to three numbers, with what animates it in the take that is being read. */
typedef struct rtk_fbx_animated {
    rtk_vec3 rest;
    struct rtk_fbx_driver *drivers, *last_driver;
} rtk_fbx_animated;

typedef struct rtk_fbx_model {
    rtk_fbx_animated terms[RTK_FBX_TERM_COUNT];
    const uint8_t *rotation_order;
    bool uses_pre_rotation; /* It also says whether the post-rotation and the order count. */
    rtk_fbx_inheritance inheritance;
    bool stretches; /* Its own scale is not uniform, at rest or in some take. */
    bool is_open;   /* The walk of the hierarchy is inside it. */
    int32_t first_node;
    rtk_extras extras;
} rtk_fbx_model;

/* A model has one of these under each of its parents. */
typedef struct rtk_fbx_node {
    rtk_fbx_object *object;
    int32_t parent;
    const rtk_fbx_link *next_child;
    /* A node that does not inherit scale as a matrix does multiplies its own by this one's. */
    int32_t scale_source;
    bool stretches; /* That product is not always uniform. */
    /* No local transform can undo a stretch under a turn. A child that needs this hangs from an
     * added node, which has the inverse scale. */
    int32_t unscaled;
    const struct rtk_fbx_geometry *geometry;
} rtk_fbx_node;

typedef struct rtk_fbx {
    rtk_fbx_document document;
    rtk_fbx_objects objects;
    double ticks_per_second;
    bool from_blender;

    /* From the file's axes to ours: a flip of x if `mirrored`, then the turn. */
    rtk_quat turn;
    bool mirrored;

    /* The draft's nodes are these, and then the nodes that were added. */
    RTK_ARRAY(rtk_fbx_node) placed;
    size_t scene_count; /* The first of those are in the scene, and the rest hang from nothing. */
    RTK_ARRAY(rtk_node) nodes;
    RTK_ARRAY(uint32_t) occurrences; /* Each node has its place among those of its name. */
    RTK_ARRAY(rtk_mesh) meshes;
    RTK_ARRAY(rtk_skin) skins;
    RTK_ARRAY(rtk_image) images;
    RTK_ARRAY(rtk_model_camera) cameras;
    rtk_map name_counts, images_by_path, videos_by_file_name;
    const rtk_mat4 *rest_matrices; /* They are made only for a skin that has no bind pose. */
} rtk_fbx;

/* In this order, after the objects. */
bool rtk_fbx_read_curves(rtk_fbx *fbx);
bool rtk_fbx_read_nodes(rtk_fbx *fbx);
bool rtk_fbx_read_cameras(rtk_fbx *fbx);
bool rtk_fbx_read_materials(rtk_fbx *fbx);
bool rtk_fbx_read_meshes(rtk_fbx *fbx);
bool rtk_fbx_read_clips(rtk_fbx *fbx);

rtk_extras rtk_fbx_extras(rtk_fbx_document *document, const rtk_fbx_object *object);
/* Adds a node that the file does not have, named after its parent. Returns its index, or
 * RTK_NO_INDEX on failure. */
int32_t rtk_fbx_add_child(rtk_fbx *fbx, int32_t parent, const char *suffix, rtk_transform rest);
/* Returns the first node that was made from the object, or RTK_NO_INDEX. */
int32_t rtk_fbx_node_of(const rtk_fbx_object *object);

#endif
