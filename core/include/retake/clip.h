/* Clips: keyed motion, with its events and windows. A clip needs no world and no model. */
#ifndef RETAKE_CLIP_H
#define RETAKE_CLIP_H

#include <retake/base.h>

RTK_BEGIN_DECLS

typedef struct rtk_clip rtk_clip;
typedef struct rtk_root_motion rtk_root_motion; /* See <retake/character.h>. */

typedef enum rtk_channel {
    RTK_CHANNEL_POSITION,      /* Of a node; keys are 3 wide. */
    RTK_CHANNEL_ROTATION,      /* Of a node; 4 wide, and need not be unit. */
    RTK_CHANNEL_SCALE,         /* Of a node; 3 wide. */
    RTK_CHANNEL_MORPH_WEIGHTS, /* Of a node; one number for each morph target. */
    RTK_CHANNEL_PROPERTY,      /* Of the animated entity; 1 to 4 wide. */
    RTK_CHANNEL_PARAMETER,     /* Of the controller; 1 wide. */
    RTK_CHANNEL_MUSCLE,        /* Of a humanoid; see <retake/humanoid.h>. */
} rtk_channel;

typedef struct rtk_clip_track {
    rtk_channel channel;
    const char *target;  /* The name of the node, property, parameter or muscle. */
    uint32_t occurrence; /* Which of the nodes of that name, from 0, in the model's order. */
    rtk_keys keys;       /* In the clip's seconds. */
} rtk_clip_track;

typedef struct rtk_clip_event {
    double time;
    const char *name;
    rtk_value payload; /* Anything but an object, which belongs to one world. */
} rtk_clip_event;

/* A named stretch of a clip, such as the part of a swing that hurts. */
typedef struct rtk_clip_window {
    double start,
        stop;         /* It is open from `start` until just before `stop`, in the clip's seconds. */
    const char *name; /* Several windows may have the same name. */
} rtk_clip_window;

#define RTK_MAX_MARKERS 64 /* A clip has at most this many sync markers. */

/* A named moment of a loop, such as a footfall. Clips that are synced reach it together. */
typedef struct rtk_clip_marker {
    double time;      /* It is in the clip's seconds. */
    const char *name; /* Found footfalls are called "left" and "right". */
} rtk_clip_marker;

typedef struct rtk_clip_def {
    const char *name;
    double duration; /* Negative, the default: up to the last key or event. */
    bool loop;       /* True by default. */
    /* Of two tracks with one target and channel, the later counts. One with no keys is ignored. */
    const rtk_clip_track *tracks;
    uint32_t track_count;
    const rtk_clip_event *events; /* In any order. */
    uint32_t event_count;
    const rtk_clip_window *windows; /* They may come in any order, and overlap. */
    uint32_t window_count;
    const rtk_clip_marker *markers; /* They may come in any order. */
    uint32_t marker_count;
} rtk_clip_def;

RTK_API rtk_clip_def rtk_clip_default(void);
/* A clip belongs to no skeleton: it plays on any model that has nodes of its names. */
RTK_API rtk_status rtk_clip_create(const rtk_allocator *allocator, const rtk_clip_def *def,
                                   rtk_clip **out, rtk_error *error);

/* What may differ between clips that share their keys. */
typedef struct rtk_clip_options {
    const char *name;
    bool loop;
    const rtk_clip_event *events; /* From rtk_clip_get_options, in order of time. */
    uint32_t event_count;
    /* Of an additive clip, or NULL: the still clip that rtk_clip_make_additive gave it. */
    const rtk_clip *additive_reference;
    const struct rtk_avatar *avatar; /* Of the rig that it was made for, or NULL. */
    bool mirror; /* It plays with left and right exchanged; see rtk_clip_mirror. */
    const rtk_root_motion *root_motion; /* With NULL, its travel stays in the pose. */
    const rtk_clip_window *windows;     /* They stay in the order given. */
    uint32_t window_count;
    const rtk_clip_marker *markers; /* They stay in the order given. */
    uint32_t marker_count;
} rtk_clip_options;

RTK_API rtk_clip_options rtk_clip_get_options(const rtk_clip *clip);
/* A clip that shares the keys of `source`. Start from its options, and change some. */
RTK_API rtk_status rtk_clip_derive(const rtk_allocator *allocator, const rtk_clip *source,
                                   const rtk_clip_options *options, rtk_clip **out,
                                   rtk_error *error);
/* A clip of the same length with more tracks. Each replaces any that has its target and channel. */
RTK_API rtk_status rtk_clip_add_tracks(const rtk_allocator *allocator, const rtk_clip *source,
                                       const rtk_clip_track *tracks, uint32_t count, rtk_clip **out,
                                       rtk_error *error);
RTK_API double rtk_clip_duration(const rtk_clip *clip);
/* The memory it takes with its keys, shared or not. */
RTK_API size_t rtk_clip_bytes(const rtk_clip *clip);

RTK_END_DECLS

#endif
