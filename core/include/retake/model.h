/* Models: nodes, with the meshes, skins, cameras and clips that came with them. */
#ifndef RETAKE_MODEL_H
#define RETAKE_MODEL_H

#include <retake/clip.h>

RTK_BEGIN_DECLS

/* An index that names nothing: a root's parent, the skin of a rigid mesh. */
#define RTK_NO_INDEX (-1)

#define RTK_MAX_NODES 65535
#define RTK_MAX_MORPH_TARGETS 65535   /* Of one node. */
#define RTK_MAX_MORPH_WEIGHTS 1048576 /* Of all a model's nodes together. */

typedef struct rtk_model rtk_model;

/* What an artist attached to a part of a model: glTF's `extras`, or FBX's user properties. They do
 * not change the model's digest, and may nest RTK_MAX_NESTING deep. */
typedef struct rtk_extras {
    const struct rtk_extra *items; /* It is NULL where there are none. */
    uint32_t count;
} rtk_extras;

typedef struct rtk_extra {
    const char *name;   /* It is NULL for an item of a list. */
    rtk_value value;    /* It is never an object or an asset, and is nil if there are `members`. */
    rtk_extras members; /* They are those of a nested table or list. */
} rtk_extra;

/* Returns the first extra of that name, or NULL. */
RTK_API const rtk_extra *rtk_extras_find(rtk_extras extras, const char *name);

typedef struct rtk_node {
    const char *name;   /* May repeat. NULL or "" becomes "node_<its index>". */
    int32_t parent;     /* Earlier or later in the list, or RTK_NO_INDEX. */
    rtk_transform rest; /* Local. The rotation need not be unit. */
    /* Their defaults. Zeros are added for any further morph targets of the node's meshes. */
    const float *morph_weights;
    uint32_t morph_count;
    rtk_extras extras; /* They are the node's own. */
    /* This is 0, or the number of one of its weights, from 1. While that weight is under 0.5, the
     * node and all below it are hidden. */
    uint32_t visibility_weight;
} rtk_node;

/* An image as its file holds it. */
typedef struct rtk_image {
    const char *name;
    const char *media_type; /* Such as "image/png"; "" when unknown. */
    const uint8_t *bytes;
    size_t size;
} rtk_image;

/* What the alpha of a material means. It is that of its colour times that of its image. */
typedef enum rtk_alpha_mode {
    RTK_ALPHA_COLOR,  /* The colour's alpha blends, and the image's is ignored. */
    RTK_ALPHA_OPAQUE, /* It is ignored. */
    RTK_ALPHA_MASK,   /* The surface is solid, with holes where it is under the cutoff. */
    RTK_ALPHA_BLEND,  /* It blends. */
} rtk_alpha_mode;

typedef struct rtk_material {
    const char *name;
    rtk_color color; /* Linear; multiplies the image. */
    int32_t image;   /* Of the base colour, or RTK_NO_INDEX. */
    bool double_sided;
    rtk_extras extras;         /* They are the material's own. */
    rtk_alpha_mode alpha_mode; /* It says how alpha is drawn. */
    float alpha_cutoff;        /* Only RTK_ALPHA_MASK uses it. */
} rtk_material;

/* Offsets, one for each vertex. Either list may be NULL. */
typedef struct rtk_morph_target {
    const char *name;
    const rtk_vec3 *positions;
    const rtk_vec3 *normals;
} rtk_morph_target;

#define RTK_JOINTS_PER_VERTEX 4

/* Triangles of one material, drawn at one node. Meshes that are given the same array share one
 * copy of it, so a shape that is drawn at many nodes is stored once. */
typedef struct rtk_mesh {
    const char *name;
    int32_t node; /* Places it unless it is skinned, and holds its morph weights. */
    int32_t skin; /* Or RTK_NO_INDEX. */
    uint32_t vertex_count;
    const rtk_vec3 *positions;
    const rtk_vec3 *normals; /* Optional. */
    const rtk_vec2 *uvs;     /* Optional. */
    const uint16_t *joints;  /* With a skin: four a vertex, each a place in the skin's joints. */
    const float *weights;    /* With a skin: four a vertex. */
    const uint32_t *indices; /* Three a triangle. With NULL, the vertices in order. */
    uint32_t index_count;
    const rtk_morph_target *morph_targets;
    uint32_t morph_count;
    rtk_material material;
    rtk_extras extras; /* They belong to the shape, wherever it is drawn. */
} rtk_mesh;

typedef struct rtk_skin {
    const char *name;
    const int32_t *joints; /* Nodes. */
    /* One a joint. With NULL, the mesh is bound to the rest pose. */
    const rtk_mat4 *inverse_bind_matrices;
    uint32_t joint_count;
} rtk_skin;

/* A clip animates a lens through weights of the camera's node, which multiply these values. */
typedef enum rtk_lens_weight {
    RTK_LENS_WEIGHT_SIZE, /* It multiplies `fov` or `ortho_size`. */
    RTK_LENS_WEIGHT_NEAR,
    RTK_LENS_WEIGHT_FAR,
    RTK_LENS_WEIGHT_COUNT,
} rtk_lens_weight;

/* A camera in a file. It looks down its node's -Z. */
typedef struct rtk_model_camera {
    const char *name;
    int32_t node;
    bool orthographic;
    float fov;        /* Vertical, in degrees. */
    float ortho_size; /* Half the height. */
    float aspect;     /* 0: the screen's. */
    float near_plane;
    float far_plane; /* May be infinite. */
    /* This is 0 for a fixed lens, or the number of the first rtk_lens_weight in its node, from
     * 1. */
    uint32_t lens_weights;
} rtk_model_camera;

/* A curve in a file, as the points along it. It is not drawn; see rtk_model_spline. */
typedef struct rtk_model_line {
    int32_t node;           /* It places the line and names it. */
    const rtk_vec3 *points; /* They are in the node's space. */
    uint32_t point_count;   /* It is at least 2. */
    bool closed;            /* The last point is joined to the first. */
} rtk_model_line;

typedef struct rtk_model_def {
    const char *name;
    const rtk_node *nodes;
    uint32_t node_count;
    const rtk_mesh *meshes;
    uint32_t mesh_count;
    const rtk_skin *skins;
    uint32_t skin_count;
    const rtk_image *images;
    uint32_t image_count;
    const rtk_model_camera *cameras;
    uint32_t camera_count;
    const rtk_clip *const *clips; /* The model takes its own references. */
    uint32_t clip_count;
    const char *const *warnings; /* What its importer could not use. */
    uint32_t warning_count;
    rtk_extras extras;           /* They belong to the whole scene. */
    const rtk_model_line *lines; /* A node may have several. */
    uint32_t line_count;
    const struct rtk_springs_def *springs; /* It may be NULL; see <retake/springs.h>. */
} rtk_model_def;

RTK_API rtk_node rtk_node_default(void);
RTK_API rtk_mesh rtk_mesh_default(void);
RTK_API rtk_model_def rtk_model_default(void);
RTK_API rtk_status rtk_model_create(const rtk_allocator *allocator, const rtk_model_def *def,
                                    rtk_model **out, rtk_error *error);
/* The model's own copy of its definition, in the order given. No name in it is NULL, rest
 * rotations are unit, and every skin has its matrices. */
RTK_API const rtk_model_def *rtk_model_contents(const rtk_model *model);
/* One of the nodes of that name, counted from 0, or RTK_NO_INDEX. */
RTK_API int32_t rtk_model_find_node(const rtk_model *model, const char *name, uint32_t occurrence);
/* The first clip of that name, borrowed, or NULL. */
RTK_API const rtk_clip *rtk_model_find_clip(const rtk_model *model, const char *name);

RTK_END_DECLS

#endif
