#include "camera/manager/manager.h"

#include "camera/target.h"
#include "world/property.h"

static const rtk_field child_fields[] = {
    RTK_OBJECT(rtk_child, vcam, "vcam", "The child.", .flags = RTK_REQUIRED),
    RTK_TEXT(rtk_child, state, "For a state camera: the state, or sub-machine, that it is for."),
    RTK_DOUBLE(rtk_child, hold, "For a shot list: its seconds, the blend into it included.",
               .initial = {1}, RTK_AT_LEAST(0), .flags = RTK_ENDLESS),
    {"duration", "Of the blend into it.", RTK_FIELD_DOUBLE, offsetof(rtk_child, blend.duration),
     .flags = RTK_HIDDEN, RTK_AT_LEAST(0)},
    {"curve", "Of the blend into it.", RTK_FIELD_CURVE, offsetof(rtk_child, blend.curve),
     .flags = RTK_HIDDEN},
};

const rtk_struct rtk_child_table = {RTK_STRUCT("child", rtk_child, child_fields)};

rtk_value rtk_manager_active(rtk_world *world, const void *object) {
    (void)world;
    return rtk_object_value(rtk_chain_destination(object));
}

rtk_status rtk_manager_create(rtk_world *world, rtk_manager_type type, const rtk_vcam_def *def,
                              rtk_vcam *out) {
    if ((unsigned)type > RTK_MIXER)
        return rtk_refuse(world, RTK_INVALID, "%d is no type of manager", (int)type);
    rtk_blend_def blend = rtk_blend_default(), stored = {0};
    blend.duration = 0.5;
    RTK_TRY(rtk_def_store(world, &rtk_blend_table, &blend, &stored));
    rtk_vcam made;
    RTK_TRY(rtk_vcam_create_of_kind(world, rtk_vcam_kinds[1 + type], def, &made));
    if (type != RTK_MIXER)
        ((rtk_manager *)rtk_edit(rtk_lookup_any(world, made.id)))->default_blend = stored;
    if (out)
        *out = made;
    return RTK_OK;
}

/* ---- Children ---- */

/* Gives each vcam to the manager, noting whose it was; on failure, gives them all back. */
static rtk_status adopt(rtk_world *world, const rtk_vcam_object *self, const rtk_child *children,
                        size_t count, rtk_id *owners) {
    for (size_t i = 0; i < count; i++) {
        const rtk_vcam_object *above = self;
        while (above && above->object.id != children[i].vcam.id)
            above = rtk_manager_of(world, above);
        if (!above)
            continue;
        rtk_error_set(&world->error, RTK_INVALID, "would make a cycle: %s",
                      rtk_label_of(above).text);
        for (const rtk_vcam_object *at = self; at;
             at = at == above ? NULL : rtk_manager_of(world, at))
            rtk_error_append(&world->error, " <- %s", rtk_label_of(at).text);
        return RTK_INVALID;
    }
    rtk_status status = RTK_OK;
    size_t taken = 0;
    for (; taken < count && status == RTK_OK; taken++) {
        const rtk_object *child = rtk_lookup_any(world, children[taken].vcam.id);
        owners[taken] = child->owner;
        status = rtk_set_owner(child, self->object.id);
    }
    const rtk_vcam_object *top = self;
    while (rtk_manager_of(world, top))
        top = rtk_manager_of(world, top);
    if (status == RTK_OK)
        status = rtk_check_no_camera_cycle(world, &top->object);
    while (status != RTK_OK && taken-- > 0)
        rtk_set_owner(rtk_lookup_any(world, children[taken].vcam.id), owners[taken]);
    return status;
}

static rtk_status replace_children(rtk_world *world, const rtk_vcam_object *self,
                                   const rtk_child *children, size_t count, rtk_id *owners,
                                   rtk_map *staying) {
    for (size_t i = 0; i < count; i++) {
        RTK_TRY_AT(rtk_def_check(world, &rtk_child_table, &children[i]), &world->error, "[%zu].",
                   i + 1);
        RTK_TRY(rtk_def_store(world, &rtk_child_table, &children[i], &(rtk_child){0}));
        if (!rtk_map_insert(&world->allocator, staying, children[i].vcam.id))
            return rtk_out_of_memory(&world->error);
    }
    RTK_TRY(rtk_reserve_items(self, RTK_CHILDREN, count));
    RTK_TRY(adopt(world, self, children, count, owners));

    uint32_t old_count;
    const rtk_child *old = rtk_children_of(self, &old_count);
    for (uint32_t i = 0; i < old_count; i++) {
        const rtk_object *child = rtk_lookup_any(world, old[i].vcam.id);
        if (child && child->owner == self->object.id && !rtk_map_find(staying, child->id))
            RTK_TRY(rtk_set_owner(child, 0));
    }
    RTK_TRY(rtk_resize_items(self, RTK_CHILDREN, count));
    rtk_child *stored = rtk_edit_items(self, RTK_CHILDREN);
    for (size_t i = 0; i < count; i++)
        RTK_TRY(rtk_def_store(world, &rtk_child_table, &children[i], &stored[i]));
    return RTK_OK;
}

rtk_status rtk_manager_set_children(rtk_world *world, rtk_vcam manager, const rtk_child *children,
                                    size_t count) {
    const rtk_vcam_object *self = rtk_require_vcam(world, manager.id);
    if (!self)
        return world->error.status;
    if (!rtk_is_manager(self))
        return rtk_refuse(world, RTK_INVALID, "%s is no manager", rtk_label_of(self).text);
    rtk_id *owners = rtk_allocate(&world->allocator, count, sizeof *owners);
    rtk_map staying = {0};
    rtk_status status = owners ? replace_children(world, self, children, count, owners, &staying)
                               : rtk_out_of_memory(&world->error);
    rtk_map_free(&world->allocator, &staying);
    rtk_free(&world->allocator, owners);
    if (status != RTK_OK)
        rtk_error_prepend(&world->error, "%s: children: ", rtk_label_of(self).text);
    return status;
}

size_t rtk_manager_children(const rtk_world *world, rtk_vcam manager, rtk_child *out,
                            size_t capacity) {
    const rtk_vcam_object *self = rtk_lookup_vcam(world, manager.id);
    if (!self || !rtk_is_manager(self))
        return 0;
    uint32_t listed;
    const rtk_child *children = rtk_children_of(self, &listed);
    size_t count = 0;
    for (uint32_t i = 0; i < listed; i++) {
        const rtk_object *child = rtk_lookup_any(world, children[i].vcam.id);
        if (child && child->owner == manager.id && count++ < capacity)
            rtk_def_load(world, &rtk_child_table, &children[i], &out[count - 1]);
    }
    return count;
}

bool rtk_manager_blend(const rtk_world *world, rtk_vcam manager, rtk_blend_progress *out) {
    const rtk_vcam_object *self = rtk_lookup_vcam(world, manager.id);
    return self && rtk_is_manager(self) && rtk_kind_of(self) != &rtk_mixer_kind.kind &&
           rtk_chain_blend(world, self, out);
}

const rtk_vcam_object *rtk_usable_child(const rtk_world *world, const void *manager,
                                        const rtk_child *child) {
    const rtk_vcam_object *vcam = rtk_lookup_vcam(world, child->vcam.id);
    bool is_own = vcam && vcam->object.owner == ((const rtk_object *)manager)->id;
    return is_own && rtk_vcam_is_eligible(vcam) ? vcam : NULL;
}

/* ---- Showing them ---- */

static const rtk_child *entry_shown(const rtk_world *world, const rtk_manager *self) {
    uint32_t count;
    const rtk_child *children = rtk_children_of(self, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (children[i].vcam.id == rtk_chain_destination(self) &&
            rtk_usable_child(world, self, &children[i]))
            return &children[i];
    }
    return NULL;
}

const rtk_child *rtk_be_patient(const rtk_manager *self, const rtk_patience *patience,
                                const rtk_child *wanted, const rtk_camera_step *step) {
    const rtk_child *shown = step->snap ? NULL : entry_shown(step->world, self);
    rtk_patience next = *patience;
    next.shown = rtk_min(next.shown + step->dt, next.min_duration);
    next.wanted = wanted && shown && wanted->vcam.id != shown->vcam.id ? wanted->vcam.id : 0;
    next.wanted_for = next.wanted && next.wanted == patience->wanted
                          ? rtk_min(next.wanted_for + step->dt, next.activate_after)
                          : 0;
    if (!shown || (next.wanted && next.shown >= next.min_duration - RTK_TIME_TOLERANCE &&
                   next.wanted_for >= next.activate_after - RTK_TIME_TOLERANCE)) {
        shown = wanted;
        next = (rtk_patience){next.min_duration, next.activate_after};
    }
    rtk_write(self, patience, &next, sizeof next);
    return shown;
}

void rtk_show_child(rtk_camera_pass *pass, const rtk_manager *self, const rtk_child *child,
                    const rtk_camera_step *step, rtk_camera *camera) {
    rtk_world *world = pass->world;
    const rtk_vcam_object *vcam = child ? rtk_usable_child(world, self, child) : NULL;
    rtk_id previous = rtk_chain_destination(self);
    bool has_own_blend = child && child->blend.curve_key;
    rtk_chain_news news =
        rtk_chain_advance(world, self, vcam ? &vcam->object : NULL,
                          has_own_blend ? &child->blend : &self->default_blend, step->dt, step->up);
    if (vcam && news.switched)
        rtk_vcam_activate(world, vcam, previous, previous ? &self->vcam.state : NULL);
    if (step->snap)
        rtk_chain_finish(self);
    if (news.cut && previous)
        rtk_cache_of(&self->vcam)->jumped = pass->context->passes;
    rtk_show_shots(pass, &self->vcam, step, camera);
}

void rtk_show_shots(rtk_camera_pass *pass, const rtk_vcam_object *self, const rtk_camera_step *step,
                    rtk_camera *camera) {
    for (uint32_t i = 0; i < rtk_item_count(self, RTK_SHOTS); i++) {
        const rtk_vcam_object *child = rtk_lookup_vcam(
            pass->world, ((const rtk_chain_shot *)rtk_items(self, RTK_SHOTS))[i].vcam);
        if (!child)
            continue;
        rtk_vcam_refresh(pass, child);
        if (rtk_is_recent(pass, rtk_cache_of(child)->jumped))
            rtk_cache_of(self)->jumped = pass->context->passes;
    }
    rtk_blend_hint hint = camera->blend_hint;
    if (!rtk_chain_compose(pass->world, self, step->up, camera))
        return;
    camera->rotation = rtk_add_dutch(camera->rotation, -camera->lens.dutch);
    if (hint != RTK_HINT_LINEAR)
        camera->blend_hint = hint;
}
