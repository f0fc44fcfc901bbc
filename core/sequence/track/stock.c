/* The list of tracks. C's checks, the Lua binding and the reference are made from it. */
#include "sequence/compiler.h"

#define TRACKS(X)                                                                                  \
    X(RTK_TRACK_PROPERTY, rtk_property_track)                                                      \
    X(RTK_TRACK_TRANSFORM, rtk_transform_track)                                                    \
    X(RTK_TRACK_VISIBILITY, rtk_visibility_track)                                                  \
    X(RTK_TRACK_ANIMATION, rtk_animation_track)                                                    \
    X(RTK_TRACK_CAMERA, rtk_camera_track)                                                          \
    X(RTK_TRACK_EVENT, rtk_event_track)                                                            \
    X(RTK_TRACK_SEQUENCE, rtk_sequence_track)                                                      \
    X(RTK_TRACK_ATTACH, rtk_attach_track)                                                          \
    X(RTK_TRACK_TIME_SCALE, rtk_time_scale_track)                                                  \
    X(RTK_TRACK_FADE, rtk_fade_track)                                                              \
    X(RTK_TRACK_CUSTOM, rtk_custom_track)                                                          \
    X(RTK_TRACK_SUBTITLE, rtk_subtitle_track)                                                      \
    X(RTK_TRACK_AUDIO, rtk_audio_track)

#define DECLARE(type, kind) extern const rtk_track_kind kind;
#define LIST(type, kind) [type] = &(kind),

TRACKS(DECLARE)

static const rtk_track_kind *const kinds[] = {TRACKS(LIST)};

const rtk_track_kind *rtk_track_kind_of(rtk_track_type type) {
    return (size_t)type < RTK_COUNT(kinds) ? kinds[type] : NULL;
}

const rtk_track_type_info *rtk_track_type_describe(rtk_track_type type) {
    const rtk_track_kind *kind = rtk_track_kind_of(type);
    return kind ? &kind->info : NULL;
}
