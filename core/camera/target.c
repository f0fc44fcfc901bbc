#include "camera/target.h"

#include "camera/group.h"
#include "camera/schedule.h"
#include "world/entity.h"

rtk_id rtk_follow_of(const rtk_world *world, const rtk_vcam_object *vcam) {
    while (vcam && !vcam->def.follow)
        vcam = rtk_manager_of(world, vcam);
    return vcam ? vcam->def.follow : 0;
}

rtk_id rtk_look_at_of(const rtk_world *world, const rtk_vcam_object *vcam) {
    while (vcam && !vcam->def.look_at)
        vcam = rtk_manager_of(world, vcam);
    return vcam ? vcam->def.look_at : 0;
}

rtk_sampled_target rtk_sample_target(const rtk_world *world, const rtk_object *object) {
    if (!object)
        return (rtk_sampled_target){.target.rotation = RTK_IDENTITY};
    if (rtk_kind_of(object) == &rtk_entity_kind) {
        const rtk_entity_state *entity = (const rtk_entity_state *)object;
        rtk_transform place =
            world->in_tick ? rtk_entity_placed(world, entity) : rtk_entity_shown(world, entity);
        return (rtk_sampled_target){{object->id, place.position, place.rotation, 0},
                                    rtk_entity_warps(world, entity)};
    }
    if (!rtk_is_vcam(object))
        return rtk_sample_group(world, (const rtk_group_object *)object);
    const rtk_vcam_object *vcam = (const rtk_vcam_object *)object;
    return (rtk_sampled_target){
        {object->id, vcam->state.position, rtk_quat_about_face(vcam->state.rotation), 0},
        vcam->followed.warps};
}

bool rtk_target_edited_since(const rtk_world *world, rtk_id target, uint64_t revision) {
    const rtk_object *object = rtk_lookup_any(world, target);
    if (object && rtk_kind_of(object) == &rtk_group_kind) {
        const rtk_group_member *members = rtk_items(object, RTK_MEMBERS);
        for (uint32_t i = 0; i < rtk_item_count(object, RTK_MEMBERS); i++) {
            if (rtk_target_edited_since(world, members[i].target, revision))
                return true;
        }
    }
    for (; object; object = rtk_lookup(world, object->owner, &rtk_entity_kind)) {
        if (rtk_revision(object) > revision)
            return true;
    }
    return false;
}

/* ---- Cycles ---- */

typedef struct search {
    rtk_world *world;
    uint64_t number;
    const rtk_object *path[RTK_MAX_CAMERA_DEPTH];
} search;

static rtk_status refuse_cycle(const search *self, size_t first, size_t depth) {
    rtk_error *error = &self->world->error;
    rtk_error_set(error, RTK_INVALID, "would make a cycle: ");
    for (size_t i = first; i < depth; i++)
        rtk_error_append(error, "%s -> ", rtk_label_of(self->path[i]).text);
    rtk_error_append(error, "%s", rtk_label_of(self->path[first]).text);
    return RTK_INVALID;
}

static rtk_status visit(search *self, rtk_id id, size_t depth) {
    rtk_world *world = self->world;
    const rtk_object *object = rtk_lookup_any(world, id);
    if (!rtk_is_vcam(object))
        return RTK_OK;
    for (size_t i = 0; i < depth; i++) {
        if (self->path[i] == object)
            return refuse_cycle(self, i, depth);
    }
    const rtk_vcam_object *vcam = (const rtk_vcam_object *)object;
    if (rtk_cache_of(vcam)->searched == self->number)
        return RTK_OK;
    if (depth == RTK_MAX_CAMERA_DEPTH)
        return rtk_refuse(world, RTK_LIMIT, "vcams would depend on vcams past the limit of %d deep",
                          RTK_MAX_CAMERA_DEPTH);
    rtk_cache_of(vcam)->searched = self->number;
    self->path[depth] = object;
    RTK_TRY(visit(self, rtk_follow_of(world, vcam), depth + 1));
    RTK_TRY(visit(self, rtk_look_at_of(world, vcam), depth + 1));
    for (const rtk_vcam_kind *const *kind = rtk_vcam_kinds; *kind; kind++) {
        RTK_EACH_OWNED (rtk_object, child, world, id, &(*kind)->kind)
            RTK_TRY(visit(self, child->id, depth + 1));
    }
    return RTK_OK;
}

rtk_status rtk_check_no_camera_cycle(rtk_world *world, const rtk_object *changed) {
    search self = {world, ++rtk_camera_context_of(world)->searches};
    return visit(&self, changed->id, 0);
}
