/* Models, clips and poses. None of these needs a world.
 *
 * Every builder checks its whole definition and copies it, so the caller's memory is free again
 * once it returns. Errors count from 1, as Lua does: "nodes[3]: ...". */
#ifndef RETAKE_ANIMATION_H
#define RETAKE_ANIMATION_H

#include <retake/base.h>

RTK_BEGIN_DECLS

/* An index that names nothing: a root's parent, the skin of a rigid mesh. */
#define RTK_NO_INDEX (-1)

#define RTK_MAX_NODES 65535
#define RTK_MAX_MORPH_TARGETS 65535   /* Of one node. */
#define RTK_MAX_MORPH_WEIGHTS 1048576 /* Of all a model's nodes together. */

/* ---- Clips ---- */

typedef struct rtk_clip rtk_clip;

typedef enum rtk_channel {
    RTK_CHANNEL_POSITION,      /* Of a node; keys are 3 wide. */
    RTK_CHANNEL_ROTATION,      /* Of a node; 4 wide, and need not be unit. */
    RTK_CHANNEL_SCALE,         /* Of a node; 3 wide. */
    RTK_CHANNEL_MORPH_WEIGHTS, /* Of a node; one number for each morph target. */
    RTK_CHANNEL_PROPERTY,      /* Of the animated entity; 1 to 4 wide. */
    RTK_CHANNEL_PARAMETER,     /* Of the controller; 1 wide. */
} rtk_channel;

typedef struct rtk_clip_track {
    rtk_channel channel;
    const char *target;  /* The name of the node, property or parameter. */
    uint32_t occurrence; /* Which of the nodes of that name, from 0, in the model's order. */
    rtk_keys keys;       /* In the clip's seconds. */
} rtk_clip_track;

typedef struct rtk_clip_event {
    double time;
    const char *name;
    rtk_value payload; /* Anything but an object, which belongs to one world. */
} rtk_clip_event;

typedef struct rtk_clip_def {
    const char *name;
    double duration; /* Negative, the default: up to the last key or event. */
    bool loop;       /* True by default. */
    /* Of two tracks with one target and channel, the later counts. One with no keys is ignored. */
    const rtk_clip_track *tracks;
    uint32_t track_count;
    const rtk_clip_event *events; /* In any order. */
    uint32_t event_count;
} rtk_clip_def;

RTK_API rtk_clip_def rtk_clip_default(void);
/* A clip belongs to no skeleton: it plays on any model that has nodes of its names. */
RTK_API rtk_status rtk_clip_create(const rtk_allocator *allocator, const rtk_clip_def *def,
                                   rtk_clip **out, rtk_error *error);

/* What may differ between clips that share their keys. */
typedef struct rtk_clip_options {
    const char *name;
    bool loop;
    const rtk_clip_event *events; /* From rtk_clip_get_options, in order of time. */
    uint32_t event_count;
} rtk_clip_options;

RTK_API rtk_clip_options rtk_clip_get_options(const rtk_clip *clip);
/* A clip that shares the keys of `source`. Start from its options, and change some. */
RTK_API rtk_status rtk_clip_derive(const rtk_allocator *allocator, const rtk_clip *source,
                                   const rtk_clip_options *options, rtk_clip **out,
                                   rtk_error *error);
RTK_API double rtk_clip_duration(const rtk_clip *clip);
/* The memory it takes with its keys, shared or not. */
RTK_API size_t rtk_clip_bytes(const rtk_clip *clip);

/* ---- Models ---- */

typedef struct rtk_model rtk_model;

typedef struct rtk_node {
    const char *name;   /* May repeat. NULL or "" becomes "node_<its index>". */
    int32_t parent;     /* Earlier or later in the list, or RTK_NO_INDEX. */
    rtk_transform rest; /* Local. The rotation need not be unit. */
    /* Their defaults. Zeros are added for any further morph targets of the node's meshes. */
    const float *morph_weights;
    uint32_t morph_count;
} rtk_node;

/* An image as its file holds it. */
typedef struct rtk_image {
    const char *name;
    const char *media_type; /* Such as "image/png"; "" when unknown. */
    const uint8_t *bytes;
    size_t size;
} rtk_image;

typedef struct rtk_material {
    const char *name;
    rtk_color color; /* Linear; multiplies the image. */
    int32_t image;   /* Of the base colour, or RTK_NO_INDEX. */
    bool double_sided;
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
} rtk_mesh;

typedef struct rtk_skin {
    const char *name;
    const int32_t *joints; /* Nodes. */
    /* One a joint. With NULL, the mesh is bound to the rest pose. */
    const rtk_mat4 *inverse_bind_matrices;
    uint32_t joint_count;
} rtk_skin;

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
} rtk_model_camera;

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

/* ---- Poses ---- */

/* Where each node of one model is. A pose keeps its model, and is for one thread at a time. */
typedef struct rtk_pose rtk_pose;

typedef struct rtk_weighted_clip {
    const rtk_clip *clip;
    double time; /* Seconds. It does not loop: outside its keys a track holds the nearest. */
    float weight;
} rtk_weighted_clip;

/* It starts as the rest pose. */
RTK_API rtk_status rtk_pose_create(const rtk_allocator *allocator, const rtk_model *model,
                                   rtk_pose **out, rtk_error *error);
RTK_API void rtk_pose_destroy(rtk_pose *pose);
/* What the clip leaves out is at rest, as is everything with NULL. A clip that moves nodes, but
 * none that the model has, is refused. */
RTK_API rtk_status rtk_pose_sample(rtk_pose *pose, const rtk_clip *clip, double time,
                                   rtk_error *error);
/* Weights are shares of their sum, and not negative. With no weight at all it is the rest pose. */
RTK_API rtk_status rtk_pose_blend(rtk_pose *pose, const rtk_weighted_clip *clips, uint32_t count,
                                  rtk_error *error);

/* These take a node's index in the model; any other number gives the identity, or no weights. */

/* In its parent's space. */
RTK_API rtk_transform rtk_pose_local(const rtk_pose *pose, int32_t node);
/* In model space, with any shear. */
RTK_API rtk_mat4 rtk_pose_matrix(const rtk_pose *pose, int32_t node);
/* In model space. The position is exact; shear is dropped. */
RTK_API rtk_transform rtk_pose_node(const rtk_pose *pose, int32_t node);
/* Borrowed until the pose changes. */
RTK_API const float *rtk_pose_morph_weights(const rtk_pose *pose, int32_t node, uint32_t *count);
/* For each joint of one of the model's skins: `placement` (NULL for none) times its model-space
 * matrix times its inverse bind matrix. */
RTK_API void rtk_pose_skin_matrices(const rtk_pose *pose, const rtk_skin *skin,
                                    const rtk_mat4 *placement, rtk_mat4 *out);

RTK_END_DECLS

#endif
