/* Vcams as state. A manager's state starts with a vcam's. */
#ifndef RTK_CAMERA_VCAM_H
#define RTK_CAMERA_VCAM_H

#include "camera/component.h"

/* What a vcam last saw of one of its targets. */
typedef struct rtk_sighting {
    rtk_id id;
    rtk_vec3 position;
    uint32_t warps;
} rtk_sighting;

RTK_STATE_BEGIN
typedef struct rtk_vcam_object {
    rtk_object object;
    rtk_vcam_def def; /* Its position and rotation are where the body and aim have got to. */
    rtk_id components[RTK_EXTENSION];
    rtk_camera state;
    rtk_sighting followed, watched;
    int64_t order;        /* Among equal priorities, the highest wins. */
    double missed;        /* Seconds since its turn in the round robin. */
    rtk_id predecessor;   /* While `activating`. */
    rtk_id focused;       /* This was its `focus_target` at its last update. */
    rtk_vec3 focus_lag;   /* The focus still has this far to go to that target. */
    uint32_t fingerprint; /* Of its targets, while a smart brain watches them. */
    uint8_t frame_moves;  /* Tick moves that it takes to outweigh their last move on a frame. */
    bool on_ticks;
    bool is_current; /* False until its first update, and again once it has been left out. */
    bool activating, inheriting;
    bool was_turned; /* Its rotation has been set since its last update. */
    bool is_outside; /* It has a volume, and its target is not in it. */
    uint8_t unused[1];
} rtk_vcam_object;
RTK_STATE_END

/* Numbers of passes and frames, which mean nothing beyond the present frame. */
typedef struct rtk_vcam_cache {
    uint64_t visited, jumped, moved_on_tick;
    uint64_t searched;
    bool was_warned;         /* It has been reported that nobody can enter its volume. */
    bool has_checked_states; /* A state camera has looked for misspelt states. */
} rtk_vcam_cache;

enum { RTK_EXTENSIONS };
enum { RTK_UNWATCHED }; /* This fingerprint says that its targets have not been looked at. */

struct rtk_camera_pass;

typedef struct rtk_vcam_kind {
    rtk_kind kind;
    /* A manager's: gives the camera that the pipeline starts from. */
    void (*manage)(struct rtk_camera_pass *pass, const rtk_vcam_object *self,
                   const rtk_camera_step *step, rtk_camera *camera);
} rtk_vcam_kind;

extern const rtk_vcam_kind rtk_plain_vcam_kind;
/* The plain kind, then the managers in the order of rtk_manager_type. Ends in NULL. */
extern const rtk_vcam_kind *const rtk_vcam_kinds[];

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` makes a declaration */
#define RTK_EACH_VCAM(name, world)                                                                 \
    for (const rtk_vcam_kind *const *name##_kind = rtk_vcam_kinds; *name##_kind; name##_kind++)    \
        RTK_EACH (rtk_vcam_object, name, world, &(*name##_kind)->kind)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What all kinds of vcam share. */
extern const rtk_struct rtk_vcam_options;
extern const rtk_struct rtk_sighting_table;
extern const rtk_dynamic_properties rtk_vcam_properties;
void rtk_vcam_changed(rtk_world *world, void *object, const rtk_field *field);

/* clang-format off */
#define RTK_VCAM_FIELDS \
    RTK_NESTED(rtk_vcam_object, state, &rtk_camera_table, "What it shows, as of its last update.", \
               .flags = RTK_READ_ONLY), \
    RTK_STATE_OBJECT(rtk_vcam_object, components), \
    RTK_STATE_STRUCT(rtk_vcam_object, followed, &rtk_sighting_table), \
    RTK_STATE_STRUCT(rtk_vcam_object, watched, &rtk_sighting_table), \
    RTK_STATE_IN(rtk_vcam_object, order, 0, 0x1p62), \
    RTK_STATE(rtk_vcam_object, missed), \
    RTK_STATE_OBJECT_OF(rtk_vcam_object, predecessor, "vcam"), \
    RTK_STATE_OBJECT(rtk_vcam_object, focused), \
    RTK_STATE(rtk_vcam_object, focus_lag), \
    RTK_STATE(rtk_vcam_object, fingerprint), \
    RTK_STATE(rtk_vcam_object, frame_moves), \
    RTK_STATE(rtk_vcam_object, on_ticks), \
    RTK_STATE(rtk_vcam_object, is_current), \
    RTK_STATE(rtk_vcam_object, activating), \
    RTK_STATE(rtk_vcam_object, inheriting), \
    RTK_STATE(rtk_vcam_object, was_turned), \
    RTK_STATE(rtk_vcam_object, is_outside), \
    RTK_PADDING(rtk_vcam_object, unused)
/* clang-format on */
void rtk_vcam_give_back_order(rtk_world *world, const void *object);
rtk_status rtk_check_vcam(rtk_world *world, const void *object);
#define RTK_VCAM_KIND                                                                              \
    .family = "vcam", .system = &rtk_camera_system, .def = &rtk_vcam_options,                      \
    .def_offset = offsetof(rtk_vcam_object, def), .dynamic = &rtk_vcam_properties,                 \
    .derived_size = sizeof(rtk_vcam_cache), .changed = rtk_vcam_changed,                           \
    .destroy = rtk_vcam_give_back_order, .check = rtk_check_vcam
#define RTK_VCAM_LISTS [RTK_EXTENSIONS] = RTK_LIST_OF("extensions", rtk_id, RTK_FIELD_OBJECT)

extern const rtk_system rtk_camera_system;

static inline bool rtk_is_vcam(const void *object) {
    return object && rtk_kind_of(object)->def == &rtk_vcam_options;
}

static inline const rtk_vcam_object *rtk_lookup_vcam(const rtk_world *world, rtk_id id) {
    const void *object = id ? rtk_lookup_any(world, id) : NULL;
    return rtk_is_vcam(object) ? object : NULL;
}

/* NULL, with the world's error set, unless it is a living vcam of any kind. */
const rtk_vcam_object *rtk_require_vcam(rtk_world *world, rtk_id id);

static inline rtk_vcam_cache *rtk_cache_of(const rtk_vcam_object *vcam) {
    return rtk_derived(vcam);
}

static inline bool rtk_is_manager(const rtk_vcam_object *vcam) {
    return ((const rtk_vcam_kind *)rtk_kind_of(vcam))->manage != NULL;
}

/* Whether a brain or a manager may choose it. */
static inline bool rtk_vcam_is_eligible(const rtk_vcam_object *vcam) {
    return vcam->def.enabled && !vcam->is_outside;
}

/* A manager owns its children. */
static inline const rtk_vcam_object *rtk_manager_of(const rtk_world *world,
                                                    const rtk_vcam_object *vcam) {
    return rtk_lookup_vcam(world, vcam->object.owner);
}

rtk_status rtk_vcam_create_of_kind(rtk_world *world, const rtk_vcam_kind *kind,
                                   const rtk_vcam_def *def, rtk_vcam *out);

/* Whether `a` would be chosen ahead of `b`, which may be NULL. */
bool rtk_vcam_outranks(const rtk_vcam_object *a, const rtk_vcam_object *b);
/* Makes sure that the next vcam to be raised comes ahead of this one, which a rewind has spared. */
void rtk_keep_order_above(rtk_world *world, const rtk_vcam_object *vcam);

/* It has gone live after `previous`. `picture` is what to inherit from, or NULL. */
void rtk_vcam_activate(rtk_world *world, const rtk_vcam_object *vcam, rtk_id previous,
                       const rtk_camera *picture);

#endif
