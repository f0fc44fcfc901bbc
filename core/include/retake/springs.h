/* Springs: nodes that swing by themselves, for hair, tails and capes, as VRM defines them.
 *
 * They are part of a model, and a VRM file brings its own. Every entity with such a model swings
 * them, with or without an animator. Lengths are in the model's space: the entity's scale changes
 * them, and a node's scale changes only what is given in that node's own space. */
#ifndef RETAKE_SPRINGS_H
#define RETAKE_SPRINGS_H

#include <retake/animation.h>

RTK_BEGIN_DECLS

typedef enum rtk_spring_shape {
    RTK_SPRING_SPHERE,
    RTK_SPRING_CAPSULE,
    RTK_SPRING_PLANE,
} rtk_spring_shape;

/* A shape on a node, which pushes springs away. It is no solid of the world. */
typedef struct rtk_spring_collider {
    int32_t node;           /* The collider moves with this node. */
    rtk_spring_shape shape; /* It decides which of the other members count. */
    rtk_vec3 offset; /* In the node's space, it is the centre, one end, or a point on the plane. */
    rtk_vec3 tail;   /* In the node's space, it is the centre of a capsule's other end. */
    rtk_vec3 normal; /* In the node's space, it points to the free side of a plane. */
    float radius;    /* It is in metres. */
    bool inside;     /* A sphere or a capsule then keeps springs in, and not out. */
} rtk_spring_collider;

typedef struct rtk_spring {
    int32_t node; /* This node swings. Without `towards`, so does every node below it. */
    /* With a node below `node`, the two are the ends of one rigid bone, and nothing else swings.
     * With RTK_NO_INDEX, each bone ends at its node's first child, or else after `tip`. */
    int32_t towards;
    int32_t center;   /* Motion of this node causes no swing. It may be RTK_NO_INDEX. */
    float stiffness;  /* Each 60th of a second adds this many m/s towards the animated pose. */
    float drag;       /* Each 60th of a second takes this share of the velocity away. */
    rtk_vec3 gravity; /* It pulls in the world's space, and has the unit of `stiffness`. */
    float radius;     /* The end of each bone stays this many metres from the colliders. */
    float tip;        /* It is the length in metres of a bone whose node has no child. */
    const uint32_t *colliders; /* They are the indices of the colliders that it meets. */
    uint32_t collider_count;   /* It is the length of `colliders`. */
} rtk_spring;

typedef struct rtk_springs_def {
    const rtk_spring *springs;            /* Where two cover a node, the later one counts. */
    uint32_t spring_count;                /* It is the length of `springs`. */
    const rtk_spring_collider *colliders; /* The springs name them by index. */
    uint32_t collider_count;              /* It is the length of `colliders`. */
} rtk_springs_def;

RTK_API rtk_spring rtk_spring_default(void);
RTK_API rtk_spring_collider rtk_spring_collider_default(void);

/* Makes a model that shares all else with `source`, and has these springs in place of its own. */
RTK_API rtk_status rtk_model_with_springs(const rtk_allocator *allocator, const rtk_model *source,
                                          const rtk_springs_def *def, rtk_model **out,
                                          rtk_error *error);

/* Returns the object that swings the entity's springs, or 0 if its model has none. Its properties
 * are "weight" and "wind". */
RTK_API rtk_id rtk_entity_springs(const rtk_world *world, rtk_entity entity);
/* Puts that object's springs at rest in the animated pose. */
RTK_API rtk_status rtk_springs_reset(rtk_world *world, rtk_id springs);

RTK_END_DECLS

#endif
