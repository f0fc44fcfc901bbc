/* One property of one node, sampled frame by frame. It takes keys only while it changes. */
#ifndef RTK_IO_EXPORT_CHANNEL_H
#define RTK_IO_EXPORT_CHANNEL_H

#include "io/export/glb.h"

typedef struct rtk_baked_channel {
    const char *path; /* glTF's name for it: a node's property or, for a lens, a camera's. */
    int32_t index;    /* Of the node or the camera. */
    uint32_t width;
    const char *projection; /* Of a lens; otherwise NULL. */
    RTK_ARRAY(float) times;
    RTK_ARRAY(float) values;
} rtk_baked_channel;

typedef struct rtk_baked_frame {
    float time, previous_time;
    bool jump; /* Hold the old value until just before, and do not glide. */
} rtk_baked_frame;

void rtk_channel_sample(rtk_glb *glb, rtk_baked_channel *channel, rtk_baked_frame frame,
                        const void *floats);
/* Writes its first value to its node or camera and, if it ever changed or `always`, its keys to the
 * animation, held until `end`. */
void rtk_channel_write(rtk_glb *glb, rtk_baked_channel *channel, json_t *animation, float end,
                       bool always);
void rtk_channel_free(rtk_glb *glb, rtk_baked_channel *channel);

#endif
