/* Turns whatever a take's curves work out to, such as a rotation about a pivot, into linear
 * keys. */
#ifndef RTK_IO_FBX_BAKE_H
#define RTK_IO_FBX_BAKE_H

#include "io/fbx/layers.h"

/* A time at which one of a track's curves has a key. */
typedef struct rtk_fbx_moment {
    double time;
    bool jumps_before, jumps_after;
} rtk_fbx_moment;

typedef void rtk_fbx_sampler(const rtk_fbx *fbx, int32_t node, double time, float *out);

/* It starts as zeros with its first four members set, and serves any number of tracks. */
typedef struct rtk_fbx_baker {
    rtk_fbx *fbx;
    double frame_rate;
    const rtk_fbx_take *take;
    int64_t spare_samples; /* The file may take this many more between its keys. */

    /* These belong to the next track. */
    RTK_ARRAY(rtk_fbx_moment) moments, merged;
    uint64_t sample_cost;
    bool has_user_tangents;
    RTK_ARRAY(double) times;
    RTK_ARRAY(float) values;
} rtk_fbx_baker;

/* Notes a property that the next track depends on. The context is the baker. */
void rtk_fbx_bake_from(void *context, const rtk_fbx_animated *property);
/* Makes that track's keys in the draft, in seconds from the take's start. */
rtk_keys rtk_fbx_bake(rtk_fbx_baker *baker, rtk_fbx_sampler *sample, int32_t node, uint32_t width,
                      bool is_rotation);
void rtk_fbx_baker_free(rtk_fbx_baker *baker);

#endif
