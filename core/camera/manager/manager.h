/* Managers: vcams whose camera comes from their children. */
#ifndef RTK_CAMERA_MANAGER_H
#define RTK_CAMERA_MANAGER_H

#include "camera/chain.h"
#include "camera/schedule.h"

RTK_STATE_BEGIN
/* How every manager's state starts, but the mixer's. */
typedef struct rtk_manager {
    rtk_vcam_object vcam;
    rtk_blend_def default_blend;
} rtk_manager;

/* Keeps a manager whose choice flickers from following it. */
typedef struct rtk_patience {
    double min_duration, activate_after;
    double shown, wanted_for; /* Each counts only as far as its setting. */
    rtk_id wanted;
} rtk_patience;
RTK_STATE_END

enum { RTK_CHILDREN = 3 };

extern const rtk_struct rtk_child_table;
extern const rtk_vcam_kind rtk_state_camera_kind, rtk_clear_shot_kind, rtk_shot_list_kind,
    rtk_mixer_kind;

rtk_value rtk_manager_active(rtk_world *world, const void *object);

/* clang-format off */
#define RTK_MANAGER_FIELDS \
    RTK_VCAM_FIELDS, \
    RTK_NESTED(rtk_manager, default_blend, &rtk_blend_table, "Where none of `blends` applies."), \
    RTK_GETTER(RTK_FIELD_OBJECT, "active", rtk_manager_active, \
               "The child that it is at or heading for.", .refers_to = "vcam")
#define RTK_PATIENCE_FIELDS(type) \
    RTK_INNER_FIELD(RTK_FIELD_DOUBLE, type, patience, min_duration, \
        "The fewest seconds that it stays with a child.", RTK_AT_LEAST(0)), \
    RTK_INNER_FIELD(RTK_FIELD_DOUBLE, type, patience, activate_after, \
        "Seconds for which another must be the choice before it changes.", RTK_AT_LEAST(0)), \
    RTK_STATE(type, patience.shown), \
    RTK_STATE(type, patience.wanted_for), \
    RTK_STATE_OBJECT(type, patience.wanted)
#define RTK_MANAGER_LISTS \
    {RTK_VCAM_LISTS, RTK_CHOOSER_LISTS, \
     [RTK_CHILDREN] = {"children", sizeof(rtk_child), &rtk_child_table}}
/* clang-format on */

static inline const rtk_child *rtk_children_of(const void *manager, uint32_t *count) {
    *count = rtk_item_count(manager, RTK_CHILDREN);
    return rtk_items(manager, RTK_CHILDREN);
}

/* NULL if the entry's vcam is disabled, destroyed or another manager's by now. */
const rtk_vcam_object *rtk_usable_child(const rtk_world *world, const void *manager,
                                        const rtk_child *child);

/* The entry to show, given the one that it would like to. Either may be NULL. */
const rtk_child *rtk_be_patient(const rtk_manager *self, const rtk_patience *patience,
                                const rtk_child *wanted, const rtk_camera_step *step);
/* Heads for the entry, which may be NULL, and gives the camera. */
void rtk_show_child(rtk_camera_pass *pass, const rtk_manager *self, const rtk_child *child,
                    const rtk_camera_step *step, rtk_camera *camera);
/* Updates the vcams of its chain, and gives the camera that they make. */
void rtk_show_shots(rtk_camera_pass *pass, const rtk_vcam_object *self, const rtk_camera_step *step,
                    rtk_camera *camera);

#endif
