/* The parts of a vcam's pipeline: the stock ones, and how a host defines its own.
 *
 * A type and its checked definition make an asset. A vcam that is given the asset gets a live
 * component, whose properties are the definition's fields:
 *
 *     rtk_follow_def follow = rtk_follow_default();
 *     follow.offset = (rtk_vec3){0, 2, -5};
 *     rtk_component_create(NULL, &rtk_body_follow, &follow, &body, &error);
 *     rtk_vcam_add(world, vcam, body, NULL);
 *     rtk_release(body); */
#ifndef RETAKE_CAMERA_COMPONENTS_H
#define RETAKE_CAMERA_COMPONENTS_H

#include <retake/camera.h>

RTK_BEGIN_DECLS

/* ---- Component types ---- */

typedef enum rtk_slot { RTK_BODY, RTK_AIM, RTK_NOISE, RTK_EXTENSION } rtk_slot;

/* When a component's functions run. */
typedef enum rtk_phase {
    RTK_ON_ACTIVATE, /* Any component, before the first update since its vcam went live. */
    RTK_ON_WARP,     /* Any component, before the first update since a target was warped. */
    RTK_UPDATE,      /* A body, an aim or a noise. The rest are for extensions. */
    RTK_BEFORE,
    RTK_AFTER_BODY,
    RTK_AFTER_AIM,
    RTK_AFTER_NOISE,
    RTK_AFTER_FINALIZE,
    RTK_PHASE_COUNT
} rtk_phase;

typedef struct rtk_target {
    rtk_id id; /* 0: there is none, or it is gone. */
    rtk_vec3 position;
    rtk_quat rotation; /* It faces its +Z. */
    float radius;      /* Of a group. */
} rtk_target;

/* What one update of a vcam has to go on. */
typedef struct rtk_camera_step {
    rtk_world *world;
    rtk_vcam vcam;
    rtk_id component;
    double dt; /* May be 0. */
    float aspect;
    rtk_vec3 up;
    rtk_target follow;
    rtk_target look_at; /* The follow target, if the vcam was given none to look at. */
    rtk_vcam previous;  /* For RTK_ON_ACTIVATE: the camera that was live. */
    rtk_vec3 warp;      /* How far the target was warped. */
    bool snap;          /* Go straight into place: memory is new, or out of date. */
    bool warped;        /* The targets' move since last time is not motion. */
    bool inherited;     /* The camera has been put where the last one was: start from there. */
    bool aimed;         /* The aim has run ahead of the body. */
} rtk_camera_step;

/* `settings` and `memory` are the live component's own, and rewind. What a body does to the camera,
 * and an aim to its rotation, is where the next update starts; all else lasts for this one only. */
typedef void rtk_component_function(void *settings, void *memory, const rtk_camera_step *step,
                                    rtk_camera *camera);

/* Of settings and memory together, in bytes. */
#define RTK_MAX_COMPONENT_SIZE 1024

/* It must outlive every asset and world that uses it. */
typedef struct rtk_component_type {
    const char *name; /* Unique: "body.spiral". */
    const char *help;
    rtk_slot slot;
    const rtk_struct *settings;
    /* Starts as zeros. It holds no pointers, and its padding is never written. */
    size_t memory_size;
    const rtk_struct *memory; /* Optional: names for divergence reports. */
    rtk_component_function *run[RTK_PHASE_COUNT];
    bool aims_first;      /* An aim that needs no position, and so runs ahead of the body. */
    const void *internal; /* NULL. */
} rtk_component_type;

/* A NULL definition stands for the defaults. */
RTK_API rtk_status rtk_component_create(const rtk_allocator *allocator,
                                        const rtk_component_type *type, const void *def,
                                        rtk_component **out, rtk_error *error);

/* For a component's functions: what the `member_key` of an RTK_HELD setting stands for. */
RTK_API const char *rtk_camera_step_text(const rtk_camera_step *step, uint64_t key);
RTK_API const void *rtk_camera_step_asset(const rtk_camera_step *step, uint64_t key);
/* The frame is completed, and then fails with this message. */
RTK_API void rtk_camera_step_fail(const rtk_camera_step *step, const char *message);

/* ---- The stock components. Their field tables say what each setting means. ---- */

/* Where on screen a target is kept. */
typedef struct rtk_zones {
    rtk_vec2 screen, dead_zone, soft_zone;
    float lookahead, lookahead_smoothing;
} rtk_zones;

typedef enum rtk_follow_binding {
    RTK_BIND_WORLD,
    RTK_BIND_YAW,
    RTK_BIND_NO_ROLL,
    RTK_BIND_FULL,
    RTK_BIND_ON_ASSIGN,
    RTK_BIND_LAZY
} rtk_follow_binding;

typedef struct rtk_follow_def {
    rtk_vec3 offset;
    rtk_follow_binding binding;
    rtk_vec3 damping;
    float angular_damping;
} rtk_follow_def;

RTK_API extern const rtk_component_type rtk_body_follow;
RTK_API rtk_follow_def rtk_follow_default(void);

typedef struct rtk_composer_def {
    rtk_vec3 offset;
    rtk_zones zones;
    rtk_vec3 damping;
} rtk_composer_def;

RTK_API extern const rtk_component_type rtk_aim_composer;
RTK_API rtk_composer_def rtk_composer_default(void);

RTK_END_DECLS

#endif
