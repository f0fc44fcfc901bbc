#include "world/breaks.h"

#include "base/value.h"
#include "world/entity.h"

#include <string.h>

unsigned rtk_interpolated_parts(const rtk_world *world, const rtk_property *property) {
    static const struct {
        const char *name;
        unsigned part;
    } properties[] = {{"position", RTK_POSITION},
                      {"world_position", RTK_POSITION},
                      {"rotation", RTK_ROTATION},
                      {"world_rotation", RTK_ROTATION},
                      {"scale", RTK_SCALE}};
    if (!world->root->def.interpolate || !world->in_tick ||
        !rtk_lookup(world, property->object, &rtk_entity_kind))
        return 0;
    for (size_t i = 0; i < RTK_COUNT(properties); i++) {
        if (strcmp(property->field->name, properties[i].name) == 0)
            return properties[i].part;
    }
    return 0;
}

double rtk_place_distance(rtk_value a, rtk_value b) {
    if (a.type != b.type)
        return 0;
    if (a.type == RTK_TYPE_QUAT)
        return rtk_radians(rtk_quat_angle(a.quat, b.quat));
    if (a.type == RTK_TYPE_VEC3)
        return rtk_vec3_distance(a.vec3, b.vec3);
    return a.type == RTK_TYPE_NUMBER ? fabs(a.number - b.number) : 0;
}

/* Travel shrinks as the time is halved, and a jump does not. Smooth motion takes two halvings. */
bool rtk_has_break(const rtk_value_curve *curve, int64_t from, int64_t to) {
    rtk_value first = curve->at(curve->context, from), last = curve->at(curve->context, to);
    double least = rtk_max(0.4 * rtk_place_distance(first, last), RTK_NEGLIGIBLE_MOVE);
    while (rtk_place_distance(first, last) > least) {
        int64_t middle = from + (to - from) / 2;
        if (middle == from || middle == to)
            return true;
        rtk_value value = curve->at(curve->context, middle);
        if (rtk_place_distance(first, value) > rtk_place_distance(value, last)) {
            to = middle;
            last = value;
        } else {
            from = middle;
            first = value;
        }
    }
    return false;
}
