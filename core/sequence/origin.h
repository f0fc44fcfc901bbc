/* What a sequencer's origin does to the values that it places. */
#ifndef RTK_SEQUENCE_ORIGIN_H
#define RTK_SEQUENCE_ORIGIN_H

#include "sequence/sequencer.h"

/* The space that a sequence plays in. */
typedef struct rtk_scene_space {
    rtk_transform place;
    bool takes_scale; /* It may then be sheared, which only the matrix shows. */
    rtk_mat4 matrix;
} rtk_scene_space;

/* False if the object is not moved by the sequencer's origin. */
bool rtk_origin_for(const rtk_pass *pass, const void *object, rtk_scene_space *out);
/* These take a point, a difference and an object's rotation from that space to the world. */
rtk_vec3 rtk_origin_point(const rtk_scene_space *origin, rtk_vec3 point);
rtk_vec3 rtk_origin_vector(const rtk_scene_space *origin, rtk_vec3 vector);
rtk_quat rtk_origin_turn(const rtk_scene_space *origin, const void *object, rtk_quat rotation);

/* A track keeps its last value early in a tick, and the origin may move later in that tick. */
typedef struct rtk_kept_place {
    rtk_id sequencer, object;
    uint32_t channel;
    float share; /* The origin places this much of the value. */
    rtk_value value;
    uint32_t jumps; /* Those of the origin, as the value was kept. */
    rtk_scene_space origin;
} rtk_kept_place;

/* Has a value that was just kept follow the origin for the rest of the tick. */
rtk_status rtk_note_kept_place(const rtk_pass *pass, const rtk_track_channel *channel,
                               const rtk_object *object, rtk_value value, float share);

#endif
