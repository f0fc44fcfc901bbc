/* Shots by name: a body that places and turns its vcam from the real size and pose of actors.
 *
 * The vcam's `look_at` is the subject. Its `follow`, if that is someone else, is the other actor,
 * whom the subject faces. Such a vcam needs no aim:
 *
 *     rtk_shot_def shot = rtk_shot_default();
 *     shot.type = RTK_SHOT_CLOSE_UP;
 *     rtk_component_create(NULL, &rtk_body_shot, &shot, &body, &error);
 *     def.body = body;
 *     def.look_at = knight.id;
 *     def.follow = queen.id;
 *     def.lens.focal_length = 85; */
#ifndef RETAKE_SHOTS_H
#define RETAKE_SHOTS_H

#include <retake/camera_components.h>

RTK_BEGIN_DECLS

typedef enum rtk_shot_type {
    RTK_SHOT_CLOSE_UP,          /* It shows the head and shoulders. */
    RTK_SHOT_MEDIUM,            /* It shows the subject from the hips up. */
    RTK_SHOT_FULL,              /* It shows the whole subject. */
    RTK_SHOT_OVER_THE_SHOULDER, /* It shows the subject past the other actor's head. */
    RTK_SHOT_TWO_SHOT           /* It shows both actors, at least from the hips up. */
} rtk_shot_type;

/* This is a side of the line between two actors, as the older of them sees it when facing the
 * other. It is therefore the same side in every shot of the two, whoever the subject is. */
typedef enum rtk_shot_side { RTK_SIDE_LEFT, RTK_SIDE_RIGHT } rtk_shot_side;

typedef struct rtk_shot_def {
    rtk_shot_type type;
    rtk_shot_side side;
    float angle;     /* It stands these degrees round from the line; -1 lets the shot choose. */
    float elevation; /* It looks down by this many degrees; negative is a low angle. */
    float headroom;  /* This share of the picture's height is left above the head. */
    float
        look_room; /* The subject is moved by this share of the width, away from where it looks. */
    float dead_zone; /* A pose may change by this share of the height before the camera moves. */
    float damping;   /* It takes these seconds to follow 99% of a change of pose or of the line. */
    bool auto_focus; /* It keeps the subject's face in focus. */
} rtk_shot_def;

RTK_API extern const rtk_component_type rtk_body_shot;
RTK_API rtk_shot_def rtk_shot_default(void);

RTK_END_DECLS

#endif
