/* Moving state when the world's origin shifts.
 *
 * The field tables say what to move: rows that are flagged as points, and whatever a table's
 * `shift` function knows of. So this works on history's copies as well as on living objects. */
#ifndef RTK_WORLD_SHIFT_H
#define RTK_WORLD_SHIFT_H

#include "base/maths.h"
#include "world/store.h"

/* Adds `by` to every point in an object's state and lists, which the caller may write. */
void rtk_shift_parts(rtk_world *world, const rtk_kind *kind, const rtk_part *parts, rtk_vec3 by);
void rtk_shift_object(const void *object, rtk_vec3 by);
void rtk_shift_objects(rtk_world *world, rtk_vec3 by);

/* Whether the field is a point in world space, for an object with this owner. */
static inline bool rtk_is_world_point(const rtk_field *field, rtk_id owner) {
    return field->flags & RTK_WORLD_POINT || (field->flags & RTK_PARENT_POINT && !owner);
}

/* Moves a point, or with a `component` from 0 one of its coordinates. Others are left alone. */
rtk_value rtk_shift_value(rtk_value value, int component, rtk_vec3 by);

RTK_STATE_BEGIN
/* An asset that holds points, such as a spline, cannot be changed. So its user keeps how far it
 * has moved. Another asset that takes its place starts from the present origin. */
typedef struct rtk_asset_shift {
    rtk_asset_key asset;
    rtk_vec3 offset;
    uint32_t unused;
} rtk_asset_shift;
RTK_STATE_END

extern const rtk_struct rtk_asset_shift_table;

static inline rtk_vec3 rtk_asset_offset(const rtk_asset_shift *self, rtk_asset_key asset) {
    return self->asset == asset ? self->offset : RTK_ZERO;
}

static inline void rtk_shift_asset(rtk_asset_shift *self, rtk_asset_key asset, rtk_vec3 by) {
    *self = (rtk_asset_shift){asset, rtk_vec3_add(rtk_asset_offset(self, asset), by)};
}

#endif
