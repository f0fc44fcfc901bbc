/* Enough physics for cameras and prototypes: shapes, casts, triggers, a swept move, and bodies that
 * fall and bounce. It is not a physics engine: nothing pushes anything else, stacks or is jointed.
 *
 * Everything here is in world space. Where two results tie, the older entity wins. */
#ifndef RETAKE_PHYSICS_H
#define RETAKE_PHYSICS_H

#include <retake/world.h>

RTK_BEGIN_DECLS

/* ---- Shapes ---- */

typedef enum rtk_shape_type {
    RTK_SHAPE_NONE,
    RTK_SHAPE_BOX,
    RTK_SHAPE_SPHERE,
    RTK_SHAPE_CAPSULE, /* Along the entity's Y. */
    RTK_SHAPE_MESH,    /* A model's triangles at rest, two-sided and hollow. */
} rtk_shape_type;

/* In the entity's space: it turns and scales with it, so a sphere may become an ellipsoid. */
typedef struct rtk_shape_def {
    RTK_HELD(rtk_model, model); /* Of a mesh. With NULL, the entity's own. */
    rtk_shape_type type;
    rtk_vec3 center;
    rtk_vec3 size; /* Of a box, in full. */
    float radius;  /* Of a sphere or a capsule. */
    float height;  /* Of a capsule, caps included. Less than twice the radius makes a sphere. */
    /* For rtk_entity_move. */
    float step_height;
    float slope_limit;
    bool solid;   /* It stops casts, moves and bodies. With no type, so does the entity's model. */
    bool trigger; /* The entity gets "enter" and "exit" events, with the other entity. */
    bool carries; /* If it is solid, it takes along the walkers and bodies that stand on it. */
    uint8_t unused[1];
    /* A trigger notices only these layers. With NULL, the entity's `layers` count. */
    RTK_HELD(char, trigger_layers);
} rtk_shape_def;

RTK_API rtk_shape_def rtk_shape_default(void);
/* Replaces the entity's shape. NULL takes it away. */
RTK_API rtk_status rtk_entity_set_shape(rtk_world *world, rtk_entity entity,
                                        const rtk_shape_def *def);
/* The default, whose type is RTK_SHAPE_NONE, for an entity that has none or is gone. */
RTK_API rtk_shape_def rtk_entity_shape(const rtk_world *world, rtk_entity entity);

/* Writes up to `capacity` of the entities that were inside a trigger after the last tick, in the
 * order of entering, and returns how many there are. */
RTK_API size_t rtk_trigger_inside(const rtk_world *world, rtk_entity trigger, rtk_entity *out,
                                  size_t capacity);

/* ---- Casts and overlaps. None changes the world's state. ---- */

typedef enum rtk_among {
    RTK_AMONG_SOLIDS,
    RTK_AMONG_SHAPES, /* All but triggers that are not solid. */
    RTK_AMONG_ALL,
} rtk_among;

/* What a query sees. All zeros is every solid. */
typedef struct rtk_filter {
    const rtk_entity *ignore; /* Each with all its children. Ids of anything else do no harm. */
    size_t ignore_count;
    rtk_among among;
    /* Only entities on these layers count, written as "enemy|wall". NULL means all layers. */
    const char *layers;
} rtk_filter;

typedef struct rtk_ray {
    rtk_vec3 from;
    rtk_vec3 direction; /* Of any length. Zero hits nothing. */
    float distance;     /* May be infinite. */
    float radius;       /* Above 0, a sphere is cast. */
    rtk_filter filter;
} rtk_ray;

typedef struct rtk_hit {
    bool found;
    rtk_entity entity; /* A host's cast may leave it 0. */
    rtk_vec3 position; /* On the surface. */
    rtk_vec3 normal;
    float distance; /* That the ray, or the sphere's centre, travelled. */
} rtk_hit;

/* The nearest hit. A shape that `from` lies inside is not hit. One that the sphere starts partly
 * in is hit at distance 0 if the cast leads further in. */
RTK_API rtk_status rtk_raycast(rtk_world *world, const rtk_ray *ray, rtk_hit *out);

/* The entities whose shapes touch a sphere. Writes up to `capacity`, oldest first, and gives how
 * many there are in `count`. The filter may be NULL. */
RTK_API rtk_status rtk_overlap_sphere(rtk_world *world, rtk_vec3 center, float radius,
                                      const rtk_filter *filter, rtk_entity *out, size_t capacity,
                                      size_t *count);

/* The oldest solid that the point is inside, or an id of 0. A mesh has an inside where its faces
 * surround the point and face away from it; one side may be open. The filter may be NULL. */
RTK_API rtk_status rtk_solid_at(rtk_world *world, rtk_vec3 point, const rtk_filter *filter,
                                rtk_entity *out);

/* Gets a checked ray with a unit direction, and a zeroed hit. To fail, return rtk_world_fail(...).
 * A cast that it makes itself goes to the world's own shapes. */
typedef rtk_status rtk_caster(void *context, rtk_world *world, const rtk_ray *ray, rtk_hit *out);

/* Hands every cast to the host, those of cameras, moves and bodies included; NULL takes them back.
 * This is not state, and a replay repeats only if the host's answers do. */
RTK_API rtk_status rtk_world_set_caster(rtk_world *world, rtk_caster *caster, void *context);

/* ---- Moving ---- */

typedef struct rtk_move_result {
    bool grounded; /* It ends on ground within its slope limit. */
    bool wall;     /* Something too steep or too tall was in its way. */
    bool ceiling;
    rtk_vec3 normal;   /* Of the ground, or else of the last thing it hit, or else zero. */
    rtk_entity entity; /* Likewise. */
} rtk_move_result;

/* Sweeps the entity's shape: it slides along solids, climbs steps and slopes, and keeps to the
 * ground on the way down. With no shape it just moves. `out` may be NULL. */
RTK_API rtk_status rtk_entity_move(rtk_world *world, rtk_entity entity, rtk_vec3 motion,
                                   rtk_move_result *out);
/* The same, but only solids on these layers are in its way. With NULL, the entity's own count. */
RTK_API rtk_status rtk_entity_move_among(rtk_world *world, rtk_entity entity, rtk_vec3 motion,
                                         const char *layers, rtk_move_result *out);

/* ---- Bodies ---- */

typedef struct rtk_physics_def {
    rtk_vec3 velocity;
    rtk_vec3 spin; /* An axis, as long as the degrees it turns in a second. */
    float gravity; /* Along -Y. */
    float bounce;
    float friction;
    /* It collides only with these layers. With NULL, the entity's `layers` count. */
    RTK_HELD(char, layers);
} rtk_physics_def;

RTK_API rtk_physics_def rtk_physics_default(void);
/* Makes the entity fall and bounce off solids, or with NULL stop. */
RTK_API rtk_status rtk_entity_set_physics(rtk_world *world, rtk_entity entity,
                                          const rtk_physics_def *def);
/* Its object, or 0. rtk_get also reaches it from the entity, as "physics.velocity". */
RTK_API rtk_id rtk_entity_physics(const rtk_world *world, rtk_entity entity);

RTK_END_DECLS

#endif
