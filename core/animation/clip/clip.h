/* A clip: keys that it may share with others, and how it plays them. */
#ifndef RTK_ANIMATION_CLIP_CLIP_H
#define RTK_ANIMATION_CLIP_CLIP_H

#include "animation/clip/keys.h"
#include "base/key.h"

struct rtk_clip {
    rtk_asset asset;
    const rtk_clip_keys *keys;
    double duration;
    bool loop;
    const rtk_clip_event *events; /* From 0 to the duration, by time and then as given. */
    uint32_t event_count;
    uint32_t window_count;
    const rtk_clip_window *windows;     /* From 0 to the duration, as given. */
    const rtk_name *window_names;       /* The key of each one's name. */
    const rtk_clip_marker *markers;     /* They are from 0 to the duration, as given. */
    const rtk_clip *additive_reference; /* Or NULL: an additive layer then takes its first frame. */
    const struct rtk_avatar *avatar;    /* Of the humanoid that it came with, or NULL. */
    const rtk_root_motion *root_motion; /* Or NULL. */
    bool mirror;
    uint32_t marker_count;
};

extern const rtk_asset_kind rtk_clip_kind;

/* As rtk_clip_create, but see rtk_clip_keys_create for `quantized`. */
rtk_status rtk_clip_pack(const rtk_allocator *allocator, const rtk_clip_def *def,
                         const rtk_quantized_tracks *quantized, rtk_clip **out, rtk_error *error);

/* Refuses tracks that a clip cannot hold, and says which. */
rtk_status rtk_clip_check_tracks(const rtk_clip_track *tracks, uint32_t count, rtk_error *error);

/* In the order of rtk_channel, ending in NULL. */
extern const char *const rtk_channel_names[];

#endif
