/* Blend trees, masks and controllers, which say what an animator plays. */
#ifndef RETAKE_CONTROLLER_H
#define RETAKE_CONTROLLER_H

#include <retake/model.h>

RTK_BEGIN_DECLS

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

/* Names the clip to replace, or gives it. A name may also be that of a state that plays one
 * clip. */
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

RTK_END_DECLS

#endif
