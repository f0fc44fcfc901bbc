/* Cameras: vcams that work out shots, and brains that choose and blend them.
 *
 * A camera looks down its -Z. On screen (0, 0) is the centre and ±0.5 the edges, +x right and +y
 * up. Every setting is also a property for rtk_get and rtk_set: "lens.fov", "body.damping". */
#ifndef RETAKE_CAMERA_H
#define RETAKE_CAMERA_H

#include <retake/world.h>

RTK_BEGIN_DECLS

/* ---- What a camera shows ---- */

typedef enum rtk_projection { RTK_PERSPECTIVE, RTK_ORTHOGRAPHIC } rtk_projection;

/* The size of a camera's film, in millimetres. Zeros stand for 36 by 24. */
typedef struct rtk_sensor {
    float width, height;
} rtk_sensor;

typedef struct rtk_lens {
    rtk_projection projection;
    float fov;        /* Vertical. */
    float ortho_size; /* Half the height. */
    float near_plane; /* The property "near". */
    float far_plane;  /* The property "far". May be infinite. */
    float dutch;      /* Positive drops the right side. */
    /* This is in millimetres. It sets `fov` by the sensor's height; with 0, it follows `fov`. */
    float focal_length;
    rtk_sensor sensor;
    rtk_vec2 shift;       /* It slides the picture right and up, in its own widths and heights. */
    float aperture;       /* This is the f-number. Zero stands for 16. */
    float focus_distance; /* This depth is sharp, in metres. Zero stands for 10. */
    bool physical;        /* It was given a focal length, which blends and a new sensor go by. */
    uint8_t unused[7];
    /* A blend between projections sets these two, which are otherwise 0. The view is then
     * `flatness` of the way from perspective to orthographic, and `fov` and `ortho_size` give its
     * size at `flat_depth` metres. The matrix and rtk_camera_project allow for them. */
    float flatness, flat_depth;
    rtk_vec3 resolved; /* This tells rtk_lens_resolve what has changed since it last ran. */
} rtk_lens;

/* Makes `fov` and `focal_length` agree, by whichever was changed, and replaces the zeros that stand
 * for a default. Vcams do this themselves, also after their components have run. */
RTK_API void rtk_lens_resolve(rtk_lens *lens);

/* The path of a blend: straight, or around the subject. */
typedef enum rtk_blend_hint {
    RTK_HINT_LINEAR,
    RTK_HINT_SPHERICAL,
    RTK_HINT_CYLINDRICAL
} rtk_blend_hint;

typedef struct rtk_camera {
    rtk_vec3 position;
    rtk_quat rotation; /* The dutch is part of it, once the pipeline has run. */
    rtk_lens lens;
    rtk_vec3 subject; /* The point that it tracks, if `has_subject`. */
    rtk_blend_hint blend_hint;
    bool has_subject;
    bool watches_subject; /* It looks at the subject, and does not merely follow it. */
    bool has_focus;       /* Its `focus_distance` is the depth of `focus`. */
    uint8_t unused[1];
    rtk_vec3 focus; /* This is the point in the world that it keeps sharp. */
    /* This is the point that must stay in sight. It is the subject, unless the followed target
     * matters more. */
    rtk_vec3 anchor;
} rtk_camera;

typedef enum rtk_depth_range { RTK_DEPTH_MINUS_ONE_TO_ONE, RTK_DEPTH_ZERO_TO_ONE } rtk_depth_range;

/* Screen x, screen y, and the depth in front of the camera. */
RTK_API rtk_vec3 rtk_camera_project(const rtk_camera *camera, float aspect, rtk_vec3 point);
RTK_API rtk_vec3 rtk_camera_unproject(const rtk_camera *camera, float aspect, rtk_vec3 screen);
RTK_API rtk_mat4 rtk_camera_view_matrix(const rtk_camera *camera);
RTK_API rtk_mat4 rtk_camera_projection_matrix(const rtk_camera *camera, float aspect,
                                              rtk_depth_range depth);
/* Turns it to look along the direction, with its horizon level to the unit vector `up`. A zero
 * direction only levels it. */
RTK_API void rtk_camera_face(rtk_camera *camera, rtk_vec3 direction, rtk_vec3 up);

/* ---- Vcams ---- */

typedef struct rtk_vcam {
    rtk_id id;
} rtk_vcam;

/* A body, an aim, a noise or an extension, as an asset: see <retake/camera_components.h>. */
typedef struct rtk_component rtk_component;

/* How often an enabled vcam updates while it is not in the picture. */
typedef enum rtk_standby {
    RTK_STANDBY_ALWAYS,
    RTK_STANDBY_ROUND_ROBIN,
    RTK_STANDBY_NEVER
} rtk_standby;

/* Of vcams that follow, look at or manage vcams. */
#define RTK_MAX_CAMERA_DEPTH 64

typedef struct rtk_vcam_def {
    RTK_HELD(char, name);
    RTK_HELD(char, channel);
    RTK_HELD(rtk_component, body);
    RTK_HELD(rtk_component, aim);
    RTK_HELD(rtk_component, noise);
    rtk_id follow, look_at; /* Each an entity, a group or a vcam. */
    double priority;
    rtk_vec3 position;
    rtk_quat rotation;
    rtk_lens lens;
    rtk_standby standby;
    rtk_blend_hint blend_hint;
    float weight;
    bool enabled;
    bool inherit_position;
    uint8_t unused[6];
    rtk_id focus_target;   /* The lens keeps this entity, group or vcam in focus. */
    rtk_vec3 focus_offset; /* This is the point to keep sharp, in metres in the target's axes. */
    float focus_damping;   /* The focus takes these seconds to go 99% of the way to a new target. */
    rtk_id volume;         /* It may be chosen only while a target is inside this entity's shape. */
    rtk_id volume_target;  /* This is who must be inside; with 0, `follow`, or else `look_at`. */
    double volume_margin;  /* The target has left once it is this many metres outside. */
} rtk_vcam_def;

RTK_API rtk_vcam_def rtk_vcam_default(void);
RTK_API rtk_status rtk_vcam_create(rtk_world *world, const rtk_vcam_def *def, rtk_vcam *out);
/* A vcam with the name and lens of one of the cameras in the entity's model, which it rides on. */
RTK_API rtk_status rtk_entity_vcam(rtk_world *world, rtk_entity entity, uint32_t camera,
                                   rtk_vcam *out);
/* Makes a live component from the asset, which replaces the body, aim or noise, or joins the
 * extensions. It is an object: rtk_set tunes it and rtk_destroy removes it. `out` may be NULL. */
RTK_API rtk_status rtk_vcam_add(rtk_world *world, rtk_vcam vcam, const rtk_component *component,
                                rtk_id *out);
/* Replaces all its extensions with live ones made from these, which run in this order. */
RTK_API rtk_status rtk_vcam_set_extensions(rtk_world *world, rtk_vcam vcam,
                                           const rtk_component *const *extensions, size_t count);
/* Writes up to `capacity` of its live extensions, in order, and returns how many there are. */
RTK_API size_t rtk_vcam_extensions(const rtk_world *world, rtk_vcam vcam, rtk_id *out,
                                   size_t capacity);
/* As of its last update, with noise and extensions. */
RTK_API rtk_status rtk_vcam_state(rtk_world *world, rtk_vcam vcam, rtk_camera *out);
/* Its next update forgets all damping. */
RTK_API rtk_status rtk_vcam_snap(rtk_world *world, rtk_vcam vcam);
/* Puts it ahead of the others of its priority. */
RTK_API rtk_status rtk_vcam_prioritize(rtk_world *world, rtk_vcam vcam);

/* Gives it a property of its own, of the value's type, for rtk_get, rtk_set and tracks. Such
 * properties blend as the cameras do. */
RTK_API rtk_status rtk_vcam_declare(rtk_world *world, rtk_vcam vcam, const char *name,
                                    rtk_value value);
/* The value of such a property in what a brain or a vcam shows, or nil if it has none. */
RTK_API rtk_value rtk_camera_property(rtk_world *world, rtk_id camera, const char *name);
/* Walks them all. It gives the name of one, or NULL past the last. `out` may be NULL. */
RTK_API const char *rtk_camera_property_at(rtk_world *world, rtk_id camera, size_t index,
                                           rtk_value *out);

/* ---- Brains ---- */

typedef struct rtk_brain {
    rtk_id id;
} rtk_brain;

/* When a brain's vcams update. */
typedef enum rtk_update_mode {
    RTK_UPDATE_SMART, /* Each on the clock on which its targets move. */
    RTK_UPDATE_LATE,  /* On frames. */
    RTK_UPDATE_FIXED, /* On ticks. */
    RTK_UPDATE_MANUAL /* In rtk_brain_advance. */
} rtk_update_mode;

typedef enum rtk_blend_clock {
    RTK_BLENDS_AUTO, /* On ticks if the vcams are RTK_UPDATE_FIXED, and otherwise on frames. */
    RTK_BLENDS_LATE,
    RTK_BLENDS_FIXED
} rtk_blend_clock;

/* Past this many unfinished blends, the oldest collapse into one stored camera. */
#define RTK_MAX_CHAINED_BLENDS 8

typedef struct rtk_blend_def {
    RTK_HELD(rtk_curve, curve);
    double duration;
} rtk_blend_def;

typedef struct rtk_blend_rule {
    RTK_HELD(char, from); /* A vcam's name; NULL or "*" for any. */
    RTK_HELD(char, to);
    rtk_blend_def blend;
} rtk_blend_rule;

typedef struct rtk_brain_def {
    RTK_HELD(char, name);
    rtk_blend_def default_blend;
    float aspect;
    rtk_vec3 up;
    rtk_update_mode update;
    rtk_blend_clock blend_update;
    bool unscaled;
    bool avoid_solids; /* Its blends and overrides go round solids. */
    uint8_t unused[6];
    /* They go round solids on these layers, as "wall|door". With NULL, the live vcam's count. */
    RTK_HELD(char, layers);
} rtk_brain_def;

RTK_API rtk_blend_def rtk_blend_default(void);
RTK_API rtk_brain_def rtk_brain_default(void);
/* Its events are "activated" (vcam, previous), "cut" (vcam) and "blend_finished" (vcam). Among its
 * properties are "active", "live" and "jumped". */
RTK_API rtk_status rtk_brain_create(rtk_world *world, const rtk_brain_def *def, rtk_brain *out);
/* Replaces the rules of a brain or a manager. An exact pair wins, then a rule that names the
 * incoming camera, then one that names the outgoing one, then "*" to "*". */
RTK_API rtk_status rtk_set_blends(rtk_world *world, rtk_id chooser, const rtk_blend_rule *rules,
                                  size_t count);
/* Writes up to `capacity` of its rules, in order, and returns how many there are. A name is NULL
 * for any vcam. Names and curves are borrowed until the world next steps. */
RTK_API size_t rtk_blend_rules(const rtk_world *world, rtk_id chooser, rtk_blend_rule *out,
                               size_t capacity);
/* It sees only the vcams on these channels; with NULL, all. */
RTK_API rtk_status rtk_brain_set_channels(rtk_world *world, rtk_brain brain,
                                          const char *const *channels, size_t count);
/* False if it sees all channels. Otherwise it writes up to `capacity` names, which are good until
 * the world next steps, and gives how many there are in `count`. */
RTK_API bool rtk_brain_channels(const rtk_world *world, rtk_brain brain, const char **out,
                                size_t capacity, size_t *count);
/* One frame of a brain whose update is RTK_UPDATE_MANUAL. */
RTK_API rtk_status rtk_brain_advance(rtk_world *world, rtk_brain brain, double dt);

RTK_API rtk_status rtk_brain_output(rtk_world *world, rtk_brain brain, rtk_camera *out);
/* Whether the vcam has a share in the picture. */
RTK_API bool rtk_brain_is_live(const rtk_world *world, rtk_brain brain, rtk_vcam vcam);

typedef struct rtk_blend_progress {
    rtk_vcam from, to; /* `from` is none when it is itself a blend, or is gone. */
    double time, duration;
    float weight; /* Of `to`. */
} rtk_blend_progress;

/* False if there is none. An override between two cameras counts as a blend of duration 1. */
RTK_API bool rtk_brain_blend(const rtk_world *world, rtk_brain brain, rtk_blend_progress *out);
/* Turns an input axis (+x right, +z forward) to the camera's heading. Ticks get the heading that
 * their frame began with, which is logged with the input: a replay goes by the recorded one. */
RTK_API rtk_status rtk_brain_relative(rtk_world *world, rtk_brain brain, rtk_vec3 axis,
                                      rtk_vec3 *out);

/* ---- Overrides: layers over a brain's own choice, the newest on top ---- */

typedef struct rtk_override {
    rtk_id id;
} rtk_override;

/* It shows nothing until it is set. It dies and rewinds with `owner`, which is the brain if 0;
 * rtk_destroy releases it. If the brain dies first, it does nothing. */
RTK_API rtk_status rtk_override_create(rtk_world *world, rtk_brain brain, rtk_id owner,
                                       rtk_override *out);
/* `weight`, from 0 to 1, is b's. Either may be disabled; none, {0}, is whatever lies beneath. It
 * fires no event, so a stage may call it, and setting the same again changes nothing. */
RTK_API rtk_status rtk_override_set(rtk_world *world, rtk_override layer, rtk_vcam a, rtk_vcam b,
                                    float weight);

/* ---- Groups: one target made of several ---- */

typedef struct rtk_target_group {
    rtk_id id;
} rtk_target_group;

/* Of groups in groups. */
#define RTK_MAX_GROUP_DEPTH 8

typedef enum rtk_group_center { RTK_CENTER_OF_WEIGHT, RTK_CENTER_OF_BOUNDS } rtk_group_center;

typedef struct rtk_target_group_def {
    RTK_HELD(char, name);
    rtk_quat rotation;
    rtk_group_center center;
    uint8_t unused[4];
} rtk_target_group_def;

typedef struct rtk_group_member {
    rtk_id target; /* An entity or a group. */
    float weight, radius;
} rtk_group_member;

RTK_API rtk_target_group_def rtk_target_group_default(void);
RTK_API rtk_status rtk_target_group_create(rtk_world *world, const rtk_target_group_def *def,
                                           rtk_target_group *out);
/* Adding a member again changes its weight and radius. One that is destroyed counts for nothing. */
RTK_API rtk_status rtk_target_group_add(rtk_world *world, rtk_target_group group,
                                        rtk_group_member member);
/* Replaces all its members. */
RTK_API rtk_status rtk_target_group_set(rtk_world *world, rtk_target_group group,
                                        const rtk_group_member *members, size_t count);
RTK_API rtk_status rtk_target_group_remove(rtk_world *world, rtk_target_group group, rtk_id target);
/* Writes up to `capacity` of its living members, in order, and returns how many there are. */
RTK_API size_t rtk_target_group_members(const rtk_world *world, rtk_target_group group,
                                        rtk_group_member *out, size_t capacity);

/* ---- Managers: vcams that choose or mix other vcams ---- */

typedef enum rtk_manager_type {
    RTK_STATE_CAMERA, /* By the state of its "animator". */
    RTK_CLEAR_SHOT,   /* The child with the clearest view. */
    RTK_SHOT_LIST,    /* Each in turn. */
    RTK_MIXER         /* All at once, each by its own "weight". */
} rtk_manager_type;

typedef struct rtk_child {
    rtk_vcam vcam;
    RTK_HELD(char, state); /* For a state camera: a state's path, or NULL for any other. */
    double hold;           /* For a shot list: its seconds, the blend into it included. */
    rtk_blend_def blend;   /* Into it. With no curve, the manager's own. */
} rtk_child;

/* Its settings beyond a vcam's are properties: "default_blend.duration", "animator", "loop". */
RTK_API rtk_status rtk_manager_create(rtk_world *world, rtk_manager_type type,
                                      const rtk_vcam_def *def, rtk_vcam *out);
/* Replaces its list, in which a vcam may stand more than once. A child belongs to its manager:
 * brains do not choose it, it dies with it, and it takes the manager's targets if it has none. */
RTK_API rtk_status rtk_manager_set_children(rtk_world *world, rtk_vcam manager,
                                            const rtk_child *children, size_t count);
/* Writes up to `capacity` entries of its list, in order, and returns how many there are. It leaves
 * out a child that is destroyed, or that another manager has taken. States and curves are borrowed
 * until the world next steps. */
RTK_API size_t rtk_manager_children(const rtk_world *world, rtk_vcam manager, rtk_child *out,
                                    size_t capacity);
/* The blend between two of its children. False if there is none, as in a mixer. */
RTK_API bool rtk_manager_blend(const rtk_world *world, rtk_vcam manager, rtk_blend_progress *out);

/* ---- Impulses: shakes that spread from a point to the vcams that listen ---- */

typedef enum rtk_impulse_shape {
    RTK_IMPULSE_BUMP,
    RTK_IMPULSE_RECOIL,
    RTK_IMPULSE_EXPLOSION,
    RTK_IMPULSE_RUMBLE
} rtk_impulse_shape;

typedef struct rtk_impulse_def {
    RTK_HELD(char, name);
    RTK_HELD(char, channel);
    RTK_HELD(rtk_curve, curve);
    double duration;
    rtk_vec3 position, direction;
    float strength, radius, inner_radius, speed;
    rtk_impulse_shape shape;
    bool unscaled;
    uint8_t unused[3];
} rtk_impulse_def;

RTK_API rtk_impulse_def rtk_impulse_default(void);
/* It destroys itself when it has passed. `out` may be NULL. */
RTK_API rtk_status rtk_impulse_create(rtk_world *world, const rtk_impulse_def *def, rtk_id *out);

/* ---- Splines ---- */

typedef struct rtk_spline rtk_spline;

#define RTK_MAX_SPLINE_POINTS 1000000

typedef struct rtk_spline_def {
    const char *name;
    const rtk_vec3 *points; /* It passes through each. */
    size_t point_count;
    bool closed;
    bool straight; /* Lines from point to point, in place of a smooth curve. */
    /* This is NULL, or the degrees of roll at each point. Positive drops the right side. */
    const float *rolls;
} rtk_spline_def;

typedef struct rtk_spline_point {
    rtk_vec3 position;
    rtk_vec3 tangent; /* Unit. */
    float roll;       /* The track banks by this many degrees. */
} rtk_spline_point;

RTK_API rtk_status rtk_spline_create(const rtk_allocator *allocator, const rtk_spline_def *def,
                                     rtk_spline **out, rtk_error *error);
RTK_API double rtk_spline_length(const rtk_spline *spline);
RTK_API bool rtk_spline_is_closed(const rtk_spline *spline);
/* `progress` is the share of the length, so equal steps are equal distances. Outside 0 to 1 a
 * closed spline goes round again, and an open one stops. */
RTK_API rtk_spline_point rtk_spline_at(const rtk_spline *spline, double progress);
/* The progress of its nearest point. */
RTK_API double rtk_spline_nearest(const rtk_spline *spline, rtk_vec3 point);
/* The same, but only on the stretch around `progress`, so that a follower does not leap to another
 * part of the track that passes nearby. The stretch grows with the distance to the point. */
RTK_API double rtk_spline_nearest_from(const rtk_spline *spline, rtk_vec3 point, double progress);

RTK_END_DECLS

#endif
