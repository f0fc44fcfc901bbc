/* The broad phase: every shape as it stands in the world, in a tree. All of it is derived. */
#ifndef RTK_PHYSICS_BROAD_PHASE_H
#define RTK_PHYSICS_BROAD_PHASE_H

#include "physics/mesh.h"
#include "physics/shape.h"

/* A shape's derived data. */
typedef struct rtk_collider {
    rtk_hull hull;            /* For a mesh, the box around it. */
    rtk_collision_mesh *mesh; /* Placed by `origin`, the hull's axes and `scale`. */
    dvec origin, scale;
    uint32_t leaf; /* 0 if it takes up no room. */
    bool stirred;
    uint64_t placed_at; /* The store's revision. */
} rtk_collider;

typedef struct rtk_crossing {
    rtk_id trigger, other;
    bool stays;
} rtk_crossing;

typedef struct rtk_broad_phase {
    rtk_observer observer;
    rtk_world *world;
    rtk_tree tree;
    rtk_map meshes;
    uint64_t revision;         /* The store's, when the tree last matched it. */
    RTK_ARRAY(rtk_id) stirred; /* The shapes that may have changed since triggers last looked. */
    RTK_ARRAY(rtk_id) found;   /* Scratch. */
    RTK_ARRAY(rtk_crossing) crossings;
    RTK_ARRAY(rtk_id) awake; /* These watches may have someone to let out, or have to end. */
    size_t sorted_awake;     /* This many of them are in order of age. */
    uint64_t tick_serial;    /* The store's, when this tick began. */
    rtk_caster *caster;
    void *caster_context;
    bool host_is_casting;
} rtk_broad_phase;

extern const rtk_system rtk_physics_system;

/* Brings it up to date, at a cost that follows what has changed. NULL, with the world's error set,
 * when out of memory. */
rtk_broad_phase *rtk_broad_phase_of(rtk_world *world);

static inline rtk_collider *rtk_collider_of(const rtk_shape *shape) {
    return rtk_derived(shape);
}

void rtk_collider_forget(rtk_world *world, const void *shape);

#endif
