/* More ways to place a node after the clips are blended: IK on a chain of any length, and
 * constraints that copy another place. Both are state, and hold until they are changed. */
#ifndef RETAKE_CONSTRAINTS_H
#define RETAKE_CONSTRAINTS_H

#include <retake/animation.h>

RTK_BEGIN_DECLS

typedef struct rtk_chain_goal {
    const char
        *root; /* It is the first node that turns. With NULL, a present goal keeps its own. */
    /* These are in the world. With all three NULL, the present goal keeps its own. */
    const rtk_vec3 *position; /* The chain's end reaches for it. */
    const rtk_quat *rotation; /* The end node takes it. It may be NULL. */
    const rtk_vec3 *hint;     /* The middle of the chain points at it. It may be NULL. */
    float weight;             /* It says how far the end goes, from 0 to 1. */
} rtk_chain_goal;

RTK_API rtk_chain_goal rtk_chain_goal_default(void);
/* Bends all the nodes from `root` down to `end`. It is solved as the goals of <retake/character.h>
 * are, just before those of limbs. A NULL goal removes it. */
RTK_API rtk_status rtk_animator_set_chain_ik(rtk_world *world, rtk_animator animator,
                                             const char *end, const rtk_chain_goal *goal);

/* How a constrained node gets to its position. */
typedef enum rtk_constraint_move {
    RTK_MOVE_AUTO, /* A humanoid's hands and feet move as limbs, and other nodes alone. */
    RTK_MOVE_LIMB, /* The two nodes above it bend, so that no bone changes its length. */
    RTK_MOVE_NODE, /* Its own local position changes. */
} rtk_constraint_move;

typedef struct rtk_constraint_def {
    /* The source is an entity, a node of the animator's own model, or that entity's node. With
     * neither, the present constraint keeps its source, offset and turn. */
    rtk_entity entity;
    const char *node;
    rtk_vec3 offset;          /* It is the place to copy, in the source's own space. */
    rtk_quat turn;            /* It is the rotation to copy, in the source's own space. */
    float weight;             /* It scales the other two. */
    float position_weight;    /* It says how much of the position is copied, from 0 to 1. */
    float rotation_weight;    /* It says how much of the rotation is copied, from 0 to 1. */
    rtk_constraint_move move; /* It says how the position is reached. */
} rtk_constraint_def;

RTK_API rtk_constraint_def rtk_constraint_default(void);
/* Has a node or a bone copy a place. Constraints apply after all layers, sequences and IK goals, in
 * the order in which they were first set. A NULL definition removes the node's constraint, and so
 * does the end of its source entity. */
RTK_API rtk_status rtk_animator_constrain(rtk_world *world, rtk_animator animator, const char *node,
                                          const rtk_constraint_def *def);

RTK_END_DECLS

#endif
