/* Animators, which play clips and controllers in a world, and the poses that they give entities.
 * It includes the headers of those assets, which need no world.
 *
 * Every builder checks its whole definition and copies it, so the caller's memory is free again
 * once it returns. Errors count from 1, as Lua does: "nodes[3]: ...". */
#ifndef RETAKE_ANIMATION_H
#define RETAKE_ANIMATION_H

#include <retake/clip_edits.h>
#include <retake/controller.h>
#include <retake/pose.h>
#include <retake/world.h>

RTK_BEGIN_DECLS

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
