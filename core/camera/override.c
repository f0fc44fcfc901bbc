#include "camera/override.h"

#include "camera/brain.h"
#include "camera/properties.h"

/* A weight that moves further at once has been sought, and its blend sets out anew. */
#define LONGEST_STRIDE 0.25F

static const rtk_field override_fields[] = {
    RTK_OBJECT(rtk_override_object, brain, "brain", "Whose layer it is.", .flags = RTK_READ_ONLY),
    {"a", "The vcam at weight 0.", RTK_FIELD_OBJECT, offsetof(rtk_override_object, sides[0]),
     .flags = RTK_READ_ONLY, .refers_to = "vcam"},
    {"b", "The vcam at weight 1.", RTK_FIELD_OBJECT, offsetof(rtk_override_object, sides[1]),
     .flags = RTK_READ_ONLY, .refers_to = "vcam"},
    RTK_FLOAT(rtk_override_object, weight, "Of `b`.", RTK_RANGE(0, 1)),
    RTK_STATE_STRUCT(rtk_override_object, seen, &rtk_camera_table),
    RTK_STATE_STRUCT(rtk_override_object, path, &rtk_mix_path_table),
    RTK_PADDING(rtk_override_object, unused),
};

const rtk_kind rtk_override_kind = {
    .name = "override",
    .help = "A layer over a brain's own choice of camera.",
    .size = sizeof(rtk_override_object),
    .fields = &(const rtk_struct){RTK_STRUCT("override", rtk_override_object, override_fields)},
};

rtk_status rtk_override_create(rtk_world *world, rtk_brain brain, rtk_id owner, rtk_override *out) {
    if (!rtk_require(world, brain.id, &rtk_brain_kind))
        return world->error.status;
    rtk_override_object *self =
        rtk_create(world, &rtk_override_kind, NULL, owner ? owner : brain.id);
    if (!self)
        return world->error.status;
    self->brain = brain.id;
    if (out)
        out->id = self->object.id;
    return RTK_OK;
}

rtk_status rtk_override_set(rtk_world *world, rtk_override layer, rtk_vcam a, rtk_vcam b,
                            float weight) {
    const rtk_override_object *self = rtk_require(world, layer.id, &rtk_override_kind);
    if (!self)
        return world->error.status;
    if (!(weight >= 0 && weight <= 1))
        return rtk_refuse(world, RTK_INVALID, "override: weight: must be from 0 to 1, not %g",
                          weight);
    rtk_override_object next = *self;
    const rtk_id sides[] = {a.id, b.id};
    for (size_t i = 0; i < RTK_COUNT(sides); i++) {
        if (sides[i] == self->sides[i])
            continue;
        const rtk_vcam_object *vcam = sides[i] ? rtk_require_vcam(world, sides[i]) : NULL;
        if (sides[i] && !vcam)
            return world->error.status;
        next.sides[i] = sides[i];
        next.seen[i] = vcam ? vcam->state : (rtk_camera){0};
        next.path = (rtk_mix_path){0};
    }
    if (fabsf(weight - self->weight) > LONGEST_STRIDE)
        next.path = (rtk_mix_path){0};
    next.weight = weight;
    rtk_write(self, self, &next, sizeof next);
    return RTK_OK;
}

bool rtk_override_compose(rtk_world *world, const rtk_override_object *layer, rtk_vec3 up,
                          bool has_picture, rtk_camera *picture) {
    rtk_override_object next = *layer;
    rtk_camera sides[2] = {0};
    bool has_side[2];
    for (size_t i = 0; i < RTK_COUNT(sides); i++) {
        const rtk_vcam_object *vcam = rtk_lookup_vcam(world, layer->sides[i]);
        if (vcam)
            next.seen[i] = vcam->state;
        has_side[i] = layer->sides[i] || has_picture;
        if (has_side[i])
            sides[i] = layer->sides[i] ? next.seen[i] : *picture;
    }
    /* With nothing beneath, the one side that it has is the whole picture. */
    size_t first = layer->weight < 1 ? 0 : 1, last = layer->weight > 0 ? 1 : 0;
    if (has_side[first] && has_side[last])
        *picture = rtk_mix_cameras(&sides[first], &sides[last], layer->weight, up, &next.path);
    else if (has_side[first] || has_side[last])
        *picture = sides[has_side[first] ? first : last];
    if (rtk_runs(world, layer))
        rtk_write(layer, layer, &next, sizeof next);
    rtk_compose_override_properties(world, layer, has_picture);
    return has_side[first] || has_side[last];
}
