/* Models, clips, poses, blend trees and controllers, which need no world, and the animators that
 * play them in one.
 *
 * Every builder checks its whole definition and copies it, so the caller's memory is free again
 * once it returns. Errors count from 1, as Lua does: "nodes[3]: ...". */
#ifndef RETAKE_ANIMATION_H
#define RETAKE_ANIMATION_H

#include <retake/world.h>

RTK_BEGIN_DECLS

/* An index that names nothing: a root's parent, the skin of a rigid mesh. */
#define RTK_NO_INDEX (-1)

#define RTK_MAX_NODES 65535
#define RTK_MAX_MORPH_TARGETS 65535   /* Of one node. */
#define RTK_MAX_MORPH_WEIGHTS 1048576 /* Of all a model's nodes together. */

/* ---- Clips ---- */

typedef struct rtk_clip rtk_clip;
typedef struct rtk_root_motion rtk_root_motion; /* See <retake/character.h>. */

typedef enum rtk_channel {
    RTK_CHANNEL_POSITION,      /* Of a node; keys are 3 wide. */
    RTK_CHANNEL_ROTATION,      /* Of a node; 4 wide, and need not be unit. */
    RTK_CHANNEL_SCALE,         /* Of a node; 3 wide. */
    RTK_CHANNEL_MORPH_WEIGHTS, /* Of a node; one number for each morph target. */
    RTK_CHANNEL_PROPERTY,      /* Of the animated entity; 1 to 4 wide. */
    RTK_CHANNEL_PARAMETER,     /* Of the controller; 1 wide. */
    RTK_CHANNEL_MUSCLE,        /* Of a humanoid; see <retake/humanoid.h>. */
} rtk_channel;

typedef struct rtk_clip_track {
    rtk_channel channel;
    const char *target;  /* The name of the node, property, parameter or muscle. */
    uint32_t occurrence; /* Which of the nodes of that name, from 0, in the model's order. */
    rtk_keys keys;       /* In the clip's seconds. */
} rtk_clip_track;

typedef struct rtk_clip_event {
    double time;
    const char *name;
    rtk_value payload; /* Anything but an object, which belongs to one world. */
} rtk_clip_event;

/* A named stretch of a clip, such as the part of a swing that hurts. */
typedef struct rtk_clip_window {
    double start,
        stop;         /* It is open from `start` until just before `stop`, in the clip's seconds. */
    const char *name; /* Several windows may have the same name. */
} rtk_clip_window;

#define RTK_MAX_MARKERS 64 /* A clip has at most this many sync markers. */

/* A named moment of a loop, such as a footfall. Clips that are synced reach it together. */
typedef struct rtk_clip_marker {
    double time;      /* It is in the clip's seconds. */
    const char *name; /* Found footfalls are called "left" and "right". */
} rtk_clip_marker;

typedef struct rtk_clip_def {
    const char *name;
    double duration; /* Negative, the default: up to the last key or event. */
    bool loop;       /* True by default. */
    /* Of two tracks with one target and channel, the later counts. One with no keys is ignored. */
    const rtk_clip_track *tracks;
    uint32_t track_count;
    const rtk_clip_event *events; /* In any order. */
    uint32_t event_count;
    const rtk_clip_window *windows; /* They may come in any order, and overlap. */
    uint32_t window_count;
    const rtk_clip_marker *markers; /* They may come in any order. */
    uint32_t marker_count;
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
    /* Of an additive clip, or NULL: the still clip that rtk_clip_make_additive gave it. */
    const rtk_clip *additive_reference;
    const struct rtk_avatar *avatar; /* Of the rig that it was made for, or NULL. */
    bool mirror; /* It plays with left and right exchanged; see rtk_clip_mirror. */
    const rtk_root_motion *root_motion; /* With NULL, its travel stays in the pose. */
    const rtk_clip_window *windows;     /* They stay in the order given. */
    uint32_t window_count;
    const rtk_clip_marker *markers; /* They stay in the order given. */
    uint32_t marker_count;
} rtk_clip_options;

RTK_API rtk_clip_options rtk_clip_get_options(const rtk_clip *clip);
/* A clip that shares the keys of `source`. Start from its options, and change some. */
RTK_API rtk_status rtk_clip_derive(const rtk_allocator *allocator, const rtk_clip *source,
                                   const rtk_clip_options *options, rtk_clip **out,
                                   rtk_error *error);
/* A clip of the same length with more tracks. Each replaces any that has its target and channel. */
RTK_API rtk_status rtk_clip_add_tracks(const rtk_allocator *allocator, const rtk_clip *source,
                                       const rtk_clip_track *tracks, uint32_t count, rtk_clip **out,
                                       rtk_error *error);
RTK_API double rtk_clip_duration(const rtk_clip *clip);
/* The memory it takes with its keys, shared or not. */
RTK_API size_t rtk_clip_bytes(const rtk_clip *clip);

/* ---- Models ---- */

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
    /* This is 0 for a fixed lens, or the number of the first rtk_lens_weight in its node, from 1.
     */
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
/* The model whose nodes the pose places. It is borrowed from the pose. */
RTK_API const rtk_model *rtk_pose_model(const rtk_pose *pose);
/* A hash of the model and of every local transform and morph weight, bit for bit. A world's hash
 * leaves poses out, so this is how two runs compare them. It may change between releases. */
RTK_API uint64_t rtk_pose_hash(const rtk_pose *pose);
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

/* ---- Clips made from clips. Each keeps its source's options. ---- */

/* The stretch from `start` to `stop`, with its events, moved to begin at 0. */
RTK_API rtk_status rtk_clip_cut(const rtk_allocator *allocator, const rtk_clip *source,
                                double start, double stop, rtk_clip **out, rtk_error *error);

/* What a change is measured from: a pose, or else a clip (by default the source) at a time. */
typedef struct rtk_additive_def {
    const rtk_pose *pose;
    const rtk_clip *clip;
    double time;
} rtk_additive_def;

RTK_API rtk_additive_def rtk_additive_default(void);
/* On an additive layer, the clip adds its change from that reference. */
RTK_API rtk_status rtk_clip_make_additive(const rtk_allocator *allocator, const rtk_clip *source,
                                          const rtk_additive_def *def, rtk_clip **out,
                                          rtk_error *error);

typedef struct rtk_reduce_def {
    const rtk_model *model; /* The error is measured on it, in its space and its units. */
    double tolerance;       /* No point near a node strays farther than this from its path. */
    /* Points count up to this far from their node. With 0 it is 0.03, or a fortieth of the longest
     * bone if that is more. All of a mesh that has no skin counts too. */
    double distance;
} rtk_reduce_def;

/* Stores the clip in as few bytes as the tolerance allows. A step is never smoothed. */
RTK_API rtk_status rtk_clip_reduce_with(const rtk_allocator *allocator, const rtk_clip *source,
                                        const rtk_reduce_def *def, rtk_clip **out,
                                        rtk_error *error);
/* This is the same, with the usual `distance`. */
RTK_API rtk_status rtk_clip_reduce(const rtk_allocator *allocator, const rtk_clip *source,
                                   const rtk_model *model, double tolerance, rtk_clip **out,
                                   rtk_error *error);

/* ---- Blend trees ---- */

/* A motion is an rtk_clip or an rtk_blend_tree. */
typedef void rtk_motion;
typedef struct rtk_blend_tree rtk_blend_tree;

#define RTK_MAX_NESTING 32         /* Of blend trees, of sub-machines, and of brackets. */
#define RTK_MAX_EXPANDED 1000000   /* Nodes of a tree; transitions of a layer. */
#define RTK_MAX_STATES 4096        /* Of one layer. */
#define RTK_MAX_LAYERS 256         /* Of one controller or animator. */
#define RTK_MAX_TRANSITION_HOPS 64 /* Transitions that one layer takes in one tick. */

typedef enum rtk_blend_mode {
    RTK_BLEND_1D,
    RTK_BLEND_SIMPLE_DIRECTIONAL,   /* One child in each direction, and perhaps one at (0, 0). */
    RTK_BLEND_FREEFORM_DIRECTIONAL, /* Several speeds in a direction. */
    RTK_BLEND_FREEFORM_CARTESIAN,   /* Two parameters that are no direction. */
    RTK_BLEND_DIRECT,               /* A parameter for each child's weight. */
} rtk_blend_mode;

typedef struct rtk_blend_child {
    const rtk_motion *motion;
    double x, y;           /* Where it has all the weight. One dimension uses `x` alone. */
    const char *parameter; /* In a direct tree. */
    double speed;          /* Not 0. Negative plays it backwards. */
    double cycle_offset;   /* In cycles: lines its footfalls up with the others'. */
} rtk_blend_child;

typedef struct rtk_blend_tree_def {
    const char *name;
    rtk_blend_mode mode;
    const char *parameters[2];       /* For x and y. */
    const rtk_blend_child *children; /* In any order. */
    uint32_t child_count;
    bool normalize; /* A direct tree's weights are shares of their sum. */
    /* Its clips reach their markers together. A clip with none uses its footfalls or its events. */
    bool sync;
    /* Each child is placed at its clip's ground speed, or at its velocity along X and Z. */
    bool thresholds_from_speed;
    const rtk_model *model; /* Gaits are found on it, or with NULL on each clip's own rig. */
} rtk_blend_tree_def;

RTK_API rtk_blend_child rtk_blend_child_default(void);
RTK_API rtk_blend_tree_def rtk_blend_tree_default(void);
/* Its children stay in phase: a cycle lasts the weighted mean of theirs. */
RTK_API rtk_status rtk_blend_tree_create(const rtk_allocator *allocator,
                                         const rtk_blend_tree_def *def, rtk_blend_tree **out,
                                         rtk_error *error);
/* The tree's own copy of its definition, with the children in the order given. What it points to
 * lasts as long as the tree. A parameter that the mode does not use is NULL. */
RTK_API rtk_blend_tree_def rtk_blend_tree_contents(const rtk_blend_tree *tree);
/* Writes a weight for each child, in the order given. `values` has one number for each dimension,
 * or in a direct tree for each child. */
RTK_API void rtk_blend_tree_weights(const rtk_blend_tree *tree, const double *values,
                                    double *weights);

/* ---- Controllers ---- */

typedef struct rtk_controller rtk_controller;

typedef enum rtk_parameter_type {
    RTK_PARAMETER_FLOAT,
    RTK_PARAMETER_INT,
    RTK_PARAMETER_BOOL,
    RTK_PARAMETER_TRIGGER,
} rtk_parameter_type;

typedef struct rtk_parameter_def {
    const char *name;
    rtk_parameter_type type;
    double initial; /* 0 or 1 for a bool or a trigger. */
} rtk_parameter_def;

/* Whose transitions may cut a transition short. All but the last let those from "any" do so. */
typedef enum rtk_interrupt {
    RTK_INTERRUPT_ANY,
    RTK_INTERRUPT_SOURCE,
    RTK_INTERRUPT_DESTINATION,
    RTK_INTERRUPT_SOURCE_THEN_DESTINATION,
    RTK_INTERRUPT_DESTINATION_THEN_SOURCE,
    RTK_INTERRUPT_NONE,
} rtk_interrupt;

/* How one motion gives way to the next. */
typedef enum rtk_transition_blend {
    RTK_TRANSITION_DEFAULT,   /* It is the controller's, and failing that a cross-fade. */
    RTK_TRANSITION_CROSSFADE, /* Both motions play, and the weight passes from one to the other. */
    /* Only the new motion plays. Each joint keeps its place and velocity, and settles into it. */
    RTK_TRANSITION_INERTIAL,
} rtk_transition_blend;

/* A negative exit time or duration is one that was left out. */
#define RTK_UNSET (-1.0)

typedef struct rtk_transition_def {
    /* Names or "paths/like/this", looked up in its machine and then in those around it. `from` may
     * be "any" or "entry", and `to` may be "exit". */
    const char *from, *to;
    const char *when;       /* Such as "jump and (speed > 0.1 or not grounded)". Optional. */
    double exit_time;       /* In cycles. Up to 1 it comes on every cycle; above, once. */
    double duration;        /* In seconds; 0.25 if neither duration is set. */
    double duration_cycles; /* In cycles of the state that it leaves. */
    double offset;          /* Where the new state starts, in cycles. */
    rtk_interrupt interrupt;
    bool ordered; /* Of the source's transitions, only earlier ones interrupt. True by default. */
    bool to_self; /* From "any" or a machine, it may restart what is already playing. */
    bool mute, solo;
    /* It may start at any time between these two, in cycles of the state that it leaves. A `latest`
     * of 0 sets no end. If `latest` is at most 1, they come again on every cycle of a loop. */
    double earliest, latest;
    /* It leaves these states too, as if it had been listed once for each. */
    const char *const *also_from;
    uint32_t also_from_count;
    rtk_transition_blend blend; /* It says how the new state takes over. */
    bool sync; /* The new state starts in step with the old one, by their markers. */
} rtk_transition_def;

typedef struct rtk_state_def rtk_state_def;

typedef struct rtk_machine_def {
    const rtk_state_def *states;
    uint32_t state_count;
    const char *default_state;             /* May be NULL when there is only one. */
    const rtk_transition_def *transitions; /* Earlier ones win, and outer machines' before inner. */
    uint32_t transition_count;
} rtk_machine_def;

struct rtk_state_def {
    const char *name;
    const rtk_motion *motion;    /* With none, the layers beneath show through. */
    rtk_machine_def machine;     /* With any states, this is a sub-machine and has no motion. */
    double speed;                /* Negative plays the motion from its end to its start. */
    const char *speed_parameter; /* Multiplies the speed. Optional. */
    double cycle_offset;
    bool foot_ik; /* Keeps the feet of humanoid clips where their source had them. */
    const char *const *tags;
    uint32_t tag_count;
    /* Optional, and called with the tick's events. Each gets the animator, and then the state's
     * path or, for `on_update`, the tick's seconds. */
    const rtk_host_value *on_enter, *on_update, *on_exit;
};

/* The nodes that a layer moves. */
typedef struct rtk_mask rtk_mask;

/* A weight from 0 to 1 for a node and all below it, as far as the next that is listed. */
typedef struct rtk_mask_node {
    const char *name;
    float weight;
} rtk_mask_node;

RTK_API rtk_status rtk_mask_create(const rtk_allocator *allocator, const rtk_mask_node *nodes,
                                   uint32_t count, rtk_mask **out, rtk_error *error);

typedef enum rtk_layer_mode { RTK_LAYER_OVERRIDE, RTK_LAYER_ADDITIVE } rtk_layer_mode;

/* In model space, a layer's joints keep their heading however the joints above them turn. */
typedef enum rtk_layer_space { RTK_LAYER_LOCAL_SPACE, RTK_LAYER_MODEL_SPACE } rtk_layer_space;

typedef struct rtk_layer_def {
    const char *name;
    rtk_layer_mode mode;
    double weight;
    const rtk_mask *mask; /* NULL for all nodes. */
    /* The name of an earlier layer whose machine this one follows. Its own `machine` then has no
     * transitions, and gives motions for that layer's states. */
    const char *sync;
    bool timing; /* With `sync`: its motions' lengths count too, by its weight. */
    rtk_machine_def machine;
    bool ik;               /* Goals are solved after it. */
    rtk_layer_space space; /* Its rotations are blended in this space. */
} rtk_layer_def;

typedef struct rtk_controller_def {
    const char *name;
    const rtk_parameter_def *parameters;
    uint32_t parameter_count;
    rtk_machine_def machine;     /* Of the first layer, "base". */
    const rtk_layer_def *layers; /* Those above it. */
    uint32_t layer_count;
    bool ik; /* Of the first layer. */
    /* Its transitions, and its animators' calls to play, use this unless they give their own. */
    rtk_transition_blend blend;
} rtk_controller_def;

RTK_API rtk_transition_def rtk_transition_default(void);
RTK_API rtk_state_def rtk_state_default(void);
RTK_API rtk_layer_def rtk_layer_default(void);
RTK_API rtk_controller_def rtk_controller_default(void);
/* A mistake comes with its path and the nearest valid name. */
RTK_API rtk_status rtk_controller_create(const rtk_allocator *allocator,
                                         const rtk_controller_def *def, rtk_controller **out,
                                         rtk_error *error);

/* Names the clip to replace, or gives it. A name may also be that of a state that plays one clip.
 */
typedef struct rtk_clip_override {
    const char *name;
    const rtk_clip *clip;
    const rtk_clip *replacement;
} rtk_clip_override;

/* A controller that shares the machines of `source`, so that an animator can change from one to the
 * other at any moment. With no `name` it keeps the source's. */
RTK_API rtk_status rtk_controller_derive(const rtk_allocator *allocator,
                                         const rtk_controller *source, const char *name,
                                         const rtk_clip_override *overrides, uint32_t count,
                                         rtk_controller **out, rtk_error *error);
/* The controller's parameters, in the order given. The list lasts as long as the controller. */
RTK_API const rtk_parameter_def *rtk_controller_parameters(const rtk_controller *controller,
                                                           uint32_t *count);
/* Writes Graphviz text as snprintf does, and returns its whole length. */
RTK_API size_t rtk_controller_graph(const rtk_controller *controller, char *text, size_t size);

/* ---- Animators ----
 *
 * Wherever a layer is named, NULL is the first. */

typedef struct rtk_animator {
    rtk_id id;
} rtk_animator;

typedef struct rtk_animator_def {
    RTK_HELD(char, name);
    rtk_entity entity;                    /* Its owner. An entity has at most one animator. */
    RTK_HELD(rtk_controller, controller); /* With none, it plays whatever it is told to. */
    double speed;                         /* May be negative. */
    bool unscaled;
    bool root_motion; /* Its clips' travel moves the entity. */
    bool foot_ik;     /* As a state's, for all that it plays. */
    bool foot_lock;   /* It holds a humanoid's planted feet where they landed. */
    /* With `foot_lock`, these fit the steps to the entity's real speed, and to its direction. */
    bool stride_warping, orientation_warping;
} rtk_animator_def;

RTK_API rtk_animator_def rtk_animator_default(void);
RTK_API rtk_status rtk_animator_create(rtk_world *world, const rtk_animator_def *def,
                                       rtk_animator *out);

/* Parameters. Without a controller, setting one declares it. They are also properties, by the path
 * "parameters.<name>". */
RTK_API rtk_status rtk_animator_set(rtk_world *world, rtk_animator animator, const char *name,
                                    rtk_value value);
RTK_API rtk_status rtk_animator_get(rtk_world *world, rtk_animator animator, const char *name,
                                    rtk_value *out);
/* From now on a float closes 99% of its gap to `target` every `damping` seconds. */
RTK_API rtk_status rtk_animator_set_damped(rtk_world *world, rtk_animator animator,
                                           const char *name, double target, double damping);
/* It waits until a transition uses it, or for `expires` seconds, which may be INFINITY. */
RTK_API rtk_status rtk_animator_trigger(rtk_world *world, rtk_animator animator, const char *name,
                                        double expires);
RTK_API rtk_status rtk_animator_reset_trigger(rtk_world *world, rtk_animator animator,
                                              const char *name);

typedef struct rtk_play_def {
    /* One of these, or neither to play nothing. A state is a path, a name that only one state has,
     * or failing those a clip of the entity's model. */
    const char *state;
    const rtk_motion *motion;
    const char *layer; /* With NULL, a state is looked for in every layer. */
    double fade;       /* Seconds to cross-fade. */
    double time;       /* Seconds into the motion. With RTK_UNSET, what is playing goes on. */
    rtk_transition_blend blend; /* It says how the seconds of `fade` are used. */
    bool sync;                  /* It starts in step with what is playing, by their markers. */
} rtk_play_def;

RTK_API rtk_play_def rtk_play_default(void);
/* Takes effect at once. */
RTK_API rtk_status rtk_animator_play(rtk_world *world, rtk_animator animator,
                                     const rtk_play_def *def);

/* Plays it once all that is playing or queued on its layer has reached the end of a cycle.
 * rtk_animator_play empties the queue. */
RTK_API rtk_status rtk_animator_queue(rtk_world *world, rtk_animator animator,
                                      const rtk_play_def *def);

/* A layer on top, with no states, to play motions on. */
RTK_API rtk_status rtk_animator_add_layer(rtk_world *world, rtk_animator animator,
                                          const rtk_layer_def *def);
RTK_API rtk_status rtk_animator_set_layer_weight(rtk_world *world, rtk_animator animator,
                                                 const char *layer, double weight);
/* From 0; NULL past the last. */
RTK_API const char *rtk_animator_layer_name(const rtk_world *world, rtk_animator animator,
                                            uint32_t index);

typedef struct rtk_state_info {
    const char *name;        /* A state's path or a motion's name; NULL when there is neither. */
    double normalized_time;  /* Cycles since it started, counting on past 1. */
    double duration;         /* Of one cycle of its motion, in seconds. */
    double time;             /* The product of those two. */
    const char *const *tags; /* With those of the machines around it. */
    uint32_t tag_count;
} rtk_state_info;

typedef struct rtk_layer_info {
    const char *name;
    double weight;
    rtk_state_info current, next;
    bool in_transition;
    double progress; /* From 0 to 1. */
} rtk_layer_info;

/* Text that comes back is good until the world next steps. */
RTK_API rtk_status rtk_animator_state(rtk_world *world, rtk_animator animator, const char *layer,
                                      rtk_layer_info *out);
/* Whether a window of that name is open in what any layer plays or is fading to. The "window" event
 * gives the name and whether it opens. A name that seems to be misspelt is warned of once. */
RTK_API rtk_status rtk_animator_in_window(rtk_world *world, rtk_animator animator, const char *name,
                                          bool *out);
RTK_API bool rtk_state_has_tag(const rtk_state_info *state, const char *tag);
/* Writes up to `capacity` of the clips that a layer shows, with their weights within it, and gives
 * how many there are. */
RTK_API rtk_status rtk_animator_clips(rtk_world *world, rtk_animator animator, const char *layer,
                                      rtk_weighted_clip *out, uint32_t capacity, uint32_t *count);

/* Editing the final pose, usually from a "pose" callback, whose event has the animator as its
 * source. Edits are state, and last until the animator's next tick. */

typedef enum rtk_space { RTK_SPACE_LOCAL, RTK_SPACE_MODEL, RTK_SPACE_WORLD } rtk_space;

typedef struct rtk_node_edit {
    int32_t node;
    rtk_space space;
    const rtk_vec3 *position; /* Each may be NULL, to leave it as it is. */
    const rtk_quat *rotation;
    const rtk_vec3 *scale;
} rtk_node_edit;

RTK_API rtk_status rtk_animator_edit_node(rtk_world *world, rtk_animator animator,
                                          const rtk_node_edit *edit);
/* The first `count` of the node's weights. */
RTK_API rtk_status rtk_animator_edit_morph_weights(rtk_world *world, rtk_animator animator,
                                                   int32_t node, const float *weights,
                                                   uint32_t count);

/* ---- The poses of entities ----
 *
 * A pose is derived from state when it is read, so it follows every change and every rewind. */

/* Gives the pose to draw, which with `interpolate` is of the same moment as rtk_entity_matrix. It
 * is borrowed until the world next changes. An entity that nothing animates is at rest. */
RTK_API rtk_status rtk_entity_pose(rtk_world *world, rtk_entity entity, const rtk_pose **out);
/* Gives the pose as the last tick left it, which goes with rtk_entity_transform. */
RTK_API rtk_status rtk_entity_tick_pose(rtk_world *world, rtk_entity entity, const rtk_pose **out);
/* Gives one of its model's nodes in world space, as the last tick left it. */
RTK_API rtk_status rtk_entity_node(rtk_world *world, rtk_entity entity, int32_t node,
                                   rtk_transform *out);
/* A child entity, named for the node, that follows it. Asking again gives the same one. */
RTK_API rtk_status rtk_entity_socket(rtk_world *world, rtk_entity entity, int32_t node,
                                     rtk_entity *out);
/* One matrix for each joint of one of its model's skins: in world space, placed as it is drawn. */
RTK_API rtk_status rtk_entity_skin_matrices(rtk_world *world, rtk_entity entity, uint32_t skin,
                                            rtk_mat4 *out);
/* Builds every stale pose now, on all the world's threads or through the host's parallel-for. */
RTK_API rtk_status rtk_world_update_poses(rtk_world *world);

RTK_END_DECLS

#endif
