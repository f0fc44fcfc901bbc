/* A probe is the sphere with which a camera feels for solids. It needs only casts to find its way,
 * so it also works in a world whose casts a host has taken over. */
#ifndef RTK_CAMERA_PROBE_H
#define RTK_CAMERA_PROBE_H

#include "camera/view.h"

#include <retake/physics.h>

typedef struct rtk_probe {
    rtk_world *world;
    const char *layers;
    /* The world has one list of ignored entities, and a probe ignores this many from its start. */
    size_t ignored;
    float radius;
} rtk_probe;

/* This makes older probes invalid. `layers` is the key of a list of names, or 0 for all. */
rtk_probe rtk_probe_open(rtk_world *world, float radius, uint64_t layers);
/* The probe passes through an entity and its children, or through the members of a group. */
void rtk_probe_ignore(rtk_probe *probe, rtk_id target);

/* This is the radius of the smallest sphere around a camera that holds its near plane. */
float rtk_near_radius(const rtk_camera *camera, float aspect);

/* If it hits nothing, the result's `distance` is that of the whole way. */
rtk_hit rtk_probe_cast(const rtk_probe *probe, rtk_vec3 from, rtk_vec3 to);
/* This asks whether a ray with no width gets all the way. */
bool rtk_probe_sees(const rtk_probe *probe, rtk_vec3 from, rtk_vec3 to);
/* These give where the probe ends. One stops at the first solid, and the other slides along it. */
rtk_vec3 rtk_probe_advance(const rtk_probe *probe, rtk_vec3 from, rtk_vec3 to);
rtk_vec3 rtk_probe_slide(const rtk_probe *probe, rtk_vec3 from, rtk_vec3 to);
/* A probe that is nearer to the point than `distance` backs away, along any wall behind it. */
rtk_vec3 rtk_probe_stand_off(const rtk_probe *probe, rtk_vec3 at, rtk_vec3 point, float distance);
/* It moves a probe off the solids that it touches. It returns false if the centre is in one. */
bool rtk_probe_push_out(const rtk_probe *probe, rtk_vec3 *position);

#endif
