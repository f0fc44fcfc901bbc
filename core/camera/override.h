/* Overrides: layers over a brain's own choice. */
#ifndef RTK_CAMERA_OVERRIDE_H
#define RTK_CAMERA_OVERRIDE_H

#include "camera/mix.h"
#include "world/store.h"

RTK_STATE_BEGIN
typedef struct rtk_override_object {
    rtk_object object;
    rtk_id brain;
    rtk_id sides[2];    /* 0 is what lies beneath. */
    rtk_camera seen[2]; /* They stand in for vcams that are destroyed. */
    rtk_mix_path path;
    float weight;
    uint32_t unused;
} rtk_override_object;
RTK_STATE_END

extern const rtk_kind rtk_override_kind;

/* A brain's layers that show anything, from the bottom up. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `name` makes a declaration */
#define RTK_EACH_OVERRIDE(name, world, of_brain)                                                   \
    RTK_EACH (rtk_override_object, name, world, &rtk_override_kind)                                \
        if (name->brain == (of_brain)->object.id && (name->sides[0] || name->sides[1]))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Lays it over `picture`, which counts only if `has_picture`. Returns whether there is one now. */
bool rtk_override_compose(rtk_world *world, const rtk_override_object *layer, rtk_vec3 up,
                          bool has_picture, rtk_camera *picture);

#endif
