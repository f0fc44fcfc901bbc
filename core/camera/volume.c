#include "camera/volume.h"

#include "camera/target.h"
#include "physics/query.h"
#include "world/events.h"

/* Feet that stand on a volume's floor are inside it, however their height was rounded. */
#define SKIN 1e-3

static bool has_inside(const rtk_shape *shape) {
    return shape && shape->def.type != RTK_SHAPE_NONE && shape->def.type != RTK_SHAPE_MESH;
}

rtk_status rtk_check_volume(rtk_world *world, rtk_id volume) {
    if (!volume || has_inside(rtk_shape_of(world, volume)))
        return RTK_OK;
    return rtk_refuse(world, RTK_INVALID, "%s needs a box, a sphere or a capsule as its shape",
                      rtk_label_of(rtk_lookup_any(world, volume)).text);
}

static rtk_id visitor_of(const rtk_world *world, const rtk_vcam_object *vcam) {
    rtk_id id = vcam->def.volume_target ? vcam->def.volume_target : rtk_follow_of(world, vcam);
    return id ? id : rtk_look_at_of(world, vcam);
}

/* An entity counts where it is simulated, so that ticks and frames agree about the boundary. */
static rtk_vec3 place_of(const rtk_world *world, const rtk_object *visitor) {
    if (rtk_kind_of(visitor) == &rtk_entity_kind)
        return rtk_entity_placed(world, (const rtk_entity_state *)visitor).position;
    return rtk_sample_target(world, visitor).target.position;
}

static bool is_inside(rtk_world *world, const rtk_vcam_object *vcam) {
    const rtk_object *visitor = rtk_lookup_any(world, visitor_of(world, vcam));
    const rtk_shape *shape = rtk_shape_of(world, vcam->def.volume);
    /* Asking for the broad phase brings the shape's collider up to date. */
    if (!visitor || !has_inside(shape) || !rtk_broad_phase_of(world))
        return false;
    double reach = SKIN + (vcam->is_outside ? 0 : vcam->def.volume_margin);
    rtk_hull point = rtk_hull_sphere(dvec_from(place_of(world, visitor)), reach);
    rtk_contact contact;
    return !rtk_hulls_apart(&point, &rtk_collider_of(shape)->hull, &contact) || contact.gap <= 0;
}

void rtk_watch_volume(rtk_world *world, const rtk_vcam_object *vcam) {
    bool is_outside = vcam->def.volume && !is_inside(world, vcam);
    if (is_outside == vcam->is_outside)
        return;
    ((rtk_vcam_object *)rtk_edit(vcam))->is_outside = is_outside;
    if (!is_outside)
        rtk_defer(world, rtk_vcam_prioritize(world, (rtk_vcam){vcam->object.id}));
}

void rtk_watch_volumes(rtk_world *world) {
    RTK_EACH_VCAM(vcam, world) {
        if (!vcam->def.volume || !rtk_runs(world, vcam))
            continue;
        rtk_watch_volume(world, vcam);
        if (!visitor_of(world, vcam) && !rtk_cache_of(vcam)->was_warned) {
            rtk_cache_of(vcam)->was_warned = true;
            rtk_warn(world, "%s has a volume, but no volume_target, follow or look_at to enter it",
                     rtk_label_of(vcam).text);
        }
    }
}
