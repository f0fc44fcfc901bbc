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
    bool activated;     /* The vcam has just gone live. */
    bool is_repeat;     /* A second update in one frame, whose input the first has had. */
    bool aimed;         /* The aim has run ahead of the body. */
    bool turned;        /* The vcam's rotation has been set since its last update. */
    /* These axes have `up` as their +Y, and turn with it without a twist. Yaw is measured in
     * them. */
    rtk_quat level;
    /* Noise and impulses have moved the camera by this much, from RTK_AFTER_FINALIZE on. */
    rtk_vec3 shake;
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
    /* This is optional, for a body or an extension. It runs after every phase of every component,
     * so nothing can undo what it does. */
    rtk_component_function *constrain;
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

/* All of them, for an editor's menu. The list ends in NULL. */
RTK_API const rtk_component_type *const *rtk_stock_components(void);

/* Where on screen a target is kept. */
typedef struct rtk_zones {
    rtk_vec2 screen, dead_zone, soft_zone;
    float lookahead, lookahead_smoothing;
} rtk_zones;

typedef struct rtk_recenter {
    float wait, time;
    bool enabled;
    uint8_t unused[3];
} rtk_recenter;

/* A direction of view that input turns. A range is its least, then its greatest. */
typedef struct rtk_look {
    RTK_HELD(char, input);
    float yaw, pitch;
    rtk_vec2 yaw_range, pitch_range;
    rtk_vec2 sensitivity, turn_rate;
    rtk_recenter recenter;
    bool turns_with_target;
    uint8_t unused[3];
} rtk_look;

/* This is how a camera gets past a solid that hides its target. */
typedef enum rtk_strategy {
    RTK_PULL_IN,    /* It comes nearer along its line of sight. */
    RTK_SLIDE,      /* It goes round the target if a small turn keeps its distance. */
    RTK_KEEP_HEIGHT /* It comes nearer, but stays as high as it was. */
} rtk_strategy;

typedef enum rtk_sight_target {
    RTK_SIGHT_AUTO, /* It takes the subject, unless that would pull it past what it follows. */
    RTK_SIGHT_FOLLOW,
    RTK_SIGHT_LOOK_AT
} rtk_sight_target;

#define RTK_MAX_IGNORED 8

typedef struct rtk_ignored {
    rtk_id targets[RTK_MAX_IGNORED]; /* Each is an entity with its children, a group, or 0. */
} rtk_ignored;

/* This is how a camera deals with solids. With all zeros, it pulls in at once. */
typedef struct rtk_avoidance {
    RTK_HELD(char, layers);  /* Only solids on these layers count, as "wall|door". NULL is all. */
    rtk_ignored ignore;      /* It passes through these, as it does through its own targets. */
    rtk_strategy strategy;   /* It gets past a solid in this way. */
    rtk_sight_target target; /* It keeps this target in sight. */
    float ease_in;           /* It looks this many seconds ahead, to give way gradually. */
    float max_speed;         /* Solids never move it faster than this, in m/s. 0 is no limit. */
    float patience;          /* A thin or passing solid may hide the target for these seconds. */
    float thin;              /* Solids up to this many metres wide count as thin. */
    bool keep_in_frame;      /* It turns from its aim when the target would leave the picture. */
    uint8_t unused[7];
} rtk_avoidance;

typedef struct rtk_lock_def {
    rtk_vec3 offset, damping;
} rtk_lock_def;

RTK_API extern const rtk_component_type rtk_body_lock;
RTK_API rtk_lock_def rtk_lock_default(void);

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

typedef struct rtk_framing_def {
    rtk_vec3 offset;
    float distance;
    rtk_zones zones;
    rtk_vec3 damping;
} rtk_framing_def;

RTK_API extern const rtk_component_type rtk_body_framing;
RTK_API rtk_framing_def rtk_framing_default(void);

typedef struct rtk_ring {
    float height, radius;
} rtk_ring;

/* All zeros: none. */
typedef struct rtk_rings {
    rtk_ring top, middle, bottom;
} rtk_rings;

typedef struct rtk_orbit_def {
    rtk_look look;
    rtk_vec3 offset;
    float radius;
    rtk_rings rings;
    rtk_vec3 damping;
    float angular_damping;
} rtk_orbit_def;

RTK_API extern const rtk_component_type rtk_body_orbit;
RTK_API rtk_orbit_def rtk_orbit_default(void);

typedef struct rtk_third_person_def {
    rtk_vec3 shoulder;
    float distance;
    rtk_vec3 damping;
    float radius, ease_out;
    bool avoid_solids;
    float min_distance;      /* It goes round rather than nearer to the head, in metres. */
    rtk_avoidance avoidance; /* This says how it deals with solids. */
} rtk_third_person_def;

RTK_API extern const rtk_component_type rtk_body_third_person;
RTK_API rtk_third_person_def rtk_third_person_default(void);

typedef struct rtk_dolly_def {
    RTK_HELD(rtk_spline, spline);
    double progress;
    float speed;
    rtk_vec3 offset;
    float damping;
    bool automatic; /* The property "auto". */
    bool face_ahead;
    float trail; /* With `automatic`, it stays this many metres of track behind its target. */
    /* It leaves its stretch of track for one that is this many metres nearer to its target. */
    float switch_distance;
} rtk_dolly_def;

RTK_API extern const rtk_component_type rtk_body_dolly;
RTK_API rtk_dolly_def rtk_dolly_default(void);

typedef struct rtk_mount_def {
    rtk_vec3 offset;
} rtk_mount_def;

RTK_API extern const rtk_component_type rtk_body_mount;
RTK_API rtk_mount_def rtk_mount_default(void);

typedef struct rtk_look_at_def {
    rtk_vec3 offset;
} rtk_look_at_def;

RTK_API extern const rtk_component_type rtk_aim_look_at;
RTK_API rtk_look_at_def rtk_look_at_default(void);

typedef struct rtk_pan_tilt_def {
    rtk_look look;
    float damping;
} rtk_pan_tilt_def;

RTK_API extern const rtk_component_type rtk_aim_pan_tilt;
RTK_API rtk_pan_tilt_def rtk_pan_tilt_default(void);

typedef struct rtk_same_as_follow_def {
    float damping;
} rtk_same_as_follow_def;

RTK_API extern const rtk_component_type rtk_aim_same_as_follow;
RTK_API rtk_same_as_follow_def rtk_same_as_follow_default(void);

typedef struct rtk_composer_def {
    rtk_vec3 offset;
    rtk_zones zones;
    rtk_vec3 damping;
} rtk_composer_def;

RTK_API extern const rtk_component_type rtk_aim_composer;
RTK_API rtk_composer_def rtk_composer_default(void);

/* One frequency of a noise profile, and its amplitudes in the camera's axes. */
typedef struct rtk_noise_layer {
    float frequency;
    rtk_vec3 position;
    rtk_angles rotation;
} rtk_noise_layer;

typedef struct rtk_noise_profile rtk_noise_profile;

#define RTK_MAX_NOISE_LAYERS 16

RTK_API rtk_status rtk_noise_profile_create(const rtk_allocator *allocator, const char *name,
                                            const rtk_noise_layer *layers, size_t count,
                                            rtk_noise_profile **out, rtk_error *error);
/* "handheld", "drift", "rumble" or "shake"; otherwise NULL. It needs no release. */
RTK_API const rtk_noise_profile *rtk_stock_noise_profile(const char *name);
/* The names that it knows. The list ends in NULL. */
RTK_API const char *const *rtk_stock_noise_names(void);

typedef struct rtk_perlin_def {
    RTK_HELD(rtk_noise_profile, profile);
    float amplitude, frequency;
    int64_t seed;
} rtk_perlin_def;

RTK_API extern const rtk_component_type rtk_noise_perlin;
RTK_API rtk_perlin_def rtk_perlin_default(void);

typedef struct rtk_deocclude_def {
    float radius, min_distance, damping, hold;
    rtk_avoidance avoidance; /* This says how it deals with solids. */
} rtk_deocclude_def;

RTK_API extern const rtk_component_type rtk_extension_deocclude;
RTK_API rtk_deocclude_def rtk_deocclude_default(void);

/* An outline that may be concave. */
typedef struct rtk_polygon rtk_polygon;

#define RTK_MAX_POLYGON_POINTS 1024

typedef enum rtk_plane { RTK_PLANE_AUTO, RTK_PLANE_XY, RTK_PLANE_XZ, RTK_PLANE_ZY } rtk_plane;

/* With RTK_PLANE_AUTO it lies in whichever plane a camera faces most nearly as it starts. */
RTK_API rtk_status rtk_polygon_create(const rtk_allocator *allocator, const rtk_vec2 *points,
                                      size_t count, rtk_plane plane, rtk_polygon **out,
                                      rtk_error *error);

typedef struct rtk_confine_def {
    RTK_HELD(rtk_polygon, polygon);
    rtk_vec3 min, max;
    float damping;
} rtk_confine_def;

RTK_API extern const rtk_component_type rtk_extension_confine;
RTK_API rtk_confine_def rtk_confine_default(void);

typedef enum rtk_group_fit { RTK_FIT_BY_DISTANCE, RTK_FIT_BY_FOV } rtk_group_fit;

typedef struct rtk_group_framing_def {
    float size;
    rtk_group_fit adjust;
    float damping;
    rtk_vec2 distance_range, fov_range, ortho_size_range;
} rtk_group_framing_def;

RTK_API extern const rtk_component_type rtk_extension_group_framing;
RTK_API rtk_group_framing_def rtk_group_framing_default(void);

typedef struct rtk_follow_zoom_def {
    float width, damping;
    rtk_vec2 fov_range;
} rtk_follow_zoom_def;

RTK_API extern const rtk_component_type rtk_extension_follow_zoom;
RTK_API rtk_follow_zoom_def rtk_follow_zoom_default(void);

typedef struct rtk_offset_def {
    rtk_vec3 offset;
    bool before_aim;
} rtk_offset_def;

RTK_API extern const rtk_component_type rtk_extension_offset;
RTK_API rtk_offset_def rtk_offset_default(void);

typedef struct rtk_lock_on_def {
    float angle;     /* The camera stands this many degrees off the line between its targets. */
    float turn_rate; /* It turns by at most this many degrees a second. 0 is no limit. */
} rtk_lock_on_def;

RTK_API extern const rtk_component_type rtk_extension_lock_on;
RTK_API rtk_lock_on_def rtk_lock_on_default(void);

typedef struct rtk_two_fighters_def {
    float angle;     /* There are this many degrees between its view and the fighters' line. */
    float turn_rate; /* It turns by at most this many degrees a second. 0 is no limit. */
} rtk_two_fighters_def;

RTK_API extern const rtk_component_type rtk_extension_two_fighters;
RTK_API rtk_two_fighters_def rtk_two_fighters_default(void);

typedef struct rtk_impulse_listener_def {
    RTK_HELD(char, channel);
    float gain, tilt;
    bool in_camera_axes;
} rtk_impulse_listener_def;

RTK_API extern const rtk_component_type rtk_extension_impulse_listener;
RTK_API rtk_impulse_listener_def rtk_impulse_listener_default(void);

/* Its results are properties: "point", "target", "origin", "direction", "impact", "blocked" and
 * "blocker". */
typedef struct rtk_aim_point_def {
    RTK_HELD(char, layers); /* Only these can be hit, written as "enemy|wall". NULL means all. */
    rtk_vec3 muzzle;        /* Shots start here, in metres in the follow target's axes. */
    rtk_vec2 screen;        /* The crosshair is at this place on screen. */
    float distance;         /* It looks this many metres past the muzzle. */
    bool steady;            /* The crosshair stays on its point while the camera shakes. */
} rtk_aim_point_def;

RTK_API extern const rtk_component_type rtk_extension_aim_point;
RTK_API rtk_aim_point_def rtk_aim_point_default(void);

RTK_END_DECLS

#endif
