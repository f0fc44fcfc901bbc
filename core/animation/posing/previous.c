#include "animation/posing/previous.h"

#include "animation/machine/context.h"
#include "animation/posing/entity_pose.h"
#include "animation/posing/modifier.h"
#include "animation/posing/overlay.h"

static const rtk_field previous_fields[] = {
    RTK_PADDING(rtk_previous_pose, unused),
    RTK_STATE(rtk_previous_pose, seconds),
    RTK_STATE(rtk_previous_pose, overlay_weight),
    RTK_STATE_POINT(rtk_previous_pose, space.entity.position),
    RTK_STATE(rtk_previous_pose, space.entity.rotation),
    RTK_STATE(rtk_previous_pose, space.entity.scale),
    RTK_STATE(rtk_previous_pose, space.axes),
    RTK_PADDING(rtk_previous_pose, unused_end),
};

/* Its heads need no check, since they may be of a controller that has been replaced anyway. */
static rtk_status check_previous(rtk_world *world, const void *object) {
    const rtk_id *copies = rtk_items(object, RTK_PREVIOUS_MODIFIERS);
    for (uint32_t i = 0; i < rtk_item_count(object, RTK_PREVIOUS_MODIFIERS); i++) {
        const rtk_kind *kind = rtk_kind_of_id(world, copies[i]);
        const rtk_object *copy = rtk_lookup_any(world, copies[i]);
        RTK_EXPECT(world, kind && rtk_kind_answers_to(kind, "modifier"), "modifiers");
        RTK_EXPECT(world, !copy || copy->owner == ((const rtk_object *)object)->id, "modifiers");
    }
    return RTK_OK;
}

const rtk_kind rtk_previous_pose_kind = {
    .name = "previous pose",
    .check = check_previous,
    .owned_by = "entity",
    .system = &rtk_animation_system,
    .size = sizeof(rtk_previous_pose),
    .fields = RTK_TABLE(rtk_previous_pose, previous_fields),
    .lists =
        {
            [RTK_PREVIOUS_PARAMETERS] = {"parameters", sizeof(rtk_parameter), &rtk_parameter_table},
            [RTK_PREVIOUS_LAYERS] = {"layers", sizeof(rtk_layer), &rtk_layer_table},
            [RTK_PREVIOUS_FROZEN] = {"frozen", sizeof(rtk_still), &rtk_still_table},
            [RTK_PREVIOUS_CLIPS] = {"clips", sizeof(rtk_overlay_clip), &rtk_overlay_clip_table},
            [RTK_PREVIOUS_MODIFIERS] = RTK_LIST_OF("modifiers", rtk_id, RTK_FIELD_OBJECT),
        },
    .identity_size = sizeof(uint64_t),
    .derived_size = sizeof(rtk_pose_cache),
    .forget = rtk_pose_cache_forget,
};

/* With no `from`, the list is emptied. It is an edit only if that changes something. */
static rtk_status copy_list(const void *to, unsigned list, const void *from, unsigned from_list) {
    uint32_t count = from ? rtk_item_count(from, from_list) : 0;
    if (rtk_item_count(to, list) != count)
        RTK_TRY(rtk_resize_items(to, list, count));
    if (count)
        rtk_write(to, rtk_items(to, list), rtk_items(from, from_list),
                  rtk_part_of(from, 1 + from_list).size);
    return RTK_OK;
}

/* ---- Modifiers ---- */

static bool applies(const void *modifier) {
    for (int point = 0; modifier && point < RTK_POSE_POINTS; point++) {
        if (rtk_type_of_modifier(modifier)->apply[point])
            return true;
    }
    return false;
}

static const rtk_object *copy_at(const rtk_world *world, const rtk_previous_pose *self,
                                 uint32_t index) {
    const rtk_id *copies = rtk_items(self, RTK_PREVIOUS_MODIFIERS);
    bool is_listed = index < rtk_item_count(self, RTK_PREVIOUS_MODIFIERS);
    return is_listed ? rtk_lookup_any(world, copies[index]) : NULL;
}

static void drop_copies_from(const rtk_world *world, const rtk_previous_pose *self,
                             uint32_t first) {
    for (uint32_t count; (count = rtk_item_count(self, RTK_PREVIOUS_MODIFIERS)) > first;) {
        if (copy_at(world, self, count - 1))
            rtk_remove(copy_at(world, self, count - 1));
        rtk_remove_item(self, RTK_PREVIOUS_MODIFIERS, count - 1);
    }
}

static rtk_status copy_modifier(rtk_world *world, const rtk_previous_pose *self, uint32_t index,
                                const rtk_object *modifier) {
    const rtk_object *copy = copy_at(world, self, index);
    if (!copy || rtk_kind_of(copy) != rtk_kind_of(modifier)) {
        drop_copies_from(world, self, index);
        RTK_TRY(rtk_reserve_items(self, RTK_PREVIOUS_MODIFIERS, index + 1));
        copy = rtk_create_like(modifier, self->object.id);
        if (!copy)
            return RTK_NO_MEMORY;
        RTK_TRY(rtk_append_item(self, RTK_PREVIOUS_MODIFIERS, &copy->id));
    }
    rtk_write(copy, copy + 1, modifier + 1, rtk_kind_of(modifier)->size - sizeof *modifier);
    for (unsigned list = 0; list + 1 < rtk_part_count(modifier); list++)
        RTK_TRY(copy_list(copy, list, modifier, list));
    return RTK_OK;
}

static rtk_status copy_modifiers(rtk_world *world, const rtk_previous_pose *self,
                                 const rtk_animator_data *animator) {
    uint32_t count = 0;
    for (uint32_t i = 0; animator && i < rtk_modifier_count(animator); i++) {
        if (applies(rtk_modifier_at(animator, i)))
            RTK_TRY(copy_modifier(world, self, count++, rtk_modifier_at(animator, i)));
    }
    drop_copies_from(world, self, count);
    const rtk_entity_state *entity = rtk_lookup(world, self->object.owner, &rtk_entity_kind);
    rtk_model_space space =
        count && entity ? rtk_model_space_of(world, entity) : (rtk_model_space){0};
    rtk_write(self, &self->space, &space, sizeof space);
    return RTK_OK;
}

/* ---- Keeping ---- */

static rtk_status copy_animator(rtk_world *world, const rtk_previous_pose *self,
                                const rtk_animator_data *animator) {
    RTK_TRY(copy_list(self, RTK_PREVIOUS_PARAMETERS, animator, RTK_ANIMATOR_PARAMETERS));
    RTK_TRY(copy_list(self, RTK_PREVIOUS_LAYERS, animator, RTK_ANIMATOR_LAYERS));
    return copy_modifiers(world, self, animator);
}

/* NULL, with the failure deferred, when out of memory. */
static const rtk_previous_pose *require_previous(rtk_world *world, rtk_id entity) {
    const rtk_previous_pose *self = rtk_previous_pose_of(world, entity);
    if (self || !rtk_alive(world, entity))
        return self;
    self = rtk_create(world, &rtk_previous_pose_kind, NULL, entity);
    rtk_defer(world, self ? copy_animator(world, self, rtk_animator_of(world, entity))
                          : world->error.status);
    return self;
}

static void keep(rtk_world *world, const rtk_previous_pose *self) {
    const rtk_animator_data *animator = rtk_animator_of(world, self->object.owner);
    const rtk_overlay *overlay = rtk_overlay_of(world, self->object.owner);
    if (!world->root->def.interpolate || !(animator || overlay)) {
        rtk_remove(self);
        return;
    }
    double weight = overlay ? overlay->weight : 0;
    rtk_write(self, &self->overlay_weight, &weight, sizeof weight);
    rtk_defer(world, copy_list(self, RTK_PREVIOUS_CLIPS, overlay, RTK_OVERLAY_CLIPS));
    rtk_defer(world, copy_animator(world, self, animator));
}

void rtk_keep_previous_poses(rtk_world *world, const rtk_step *step) {
    (void)step;
    if (world->root->def.interpolate) {
        RTK_EACH_RUNNING (rtk_object, animator, world, &rtk_animator_kind)
            require_previous(world, animator->owner);
        RTK_EACH_RUNNING (rtk_object, overlay, world, &rtk_overlay_kind)
            require_previous(world, overlay->owner);
    }
    RTK_EACH_RUNNING (rtk_previous_pose, self, world, &rtk_previous_pose_kind)
        keep(world, self);
}

void rtk_keep_previous_heads(rtk_world *world, const rtk_animator_data *animator, double seconds) {
    const rtk_previous_pose *self = require_previous(world, animator->object.owner);
    if (!self)
        return;
    rtk_write(self, &self->seconds, &seconds, sizeof seconds);
    rtk_defer(world, copy_list(self, RTK_PREVIOUS_FROZEN, animator, RTK_ANIMATOR_FROZEN));
    uint32_t count = rtk_item_count(animator, RTK_ANIMATOR_LAYERS);
    if (rtk_item_count(self, RTK_PREVIOUS_LAYERS) != count) {
        rtk_defer(world, copy_list(self, RTK_PREVIOUS_LAYERS, animator, RTK_ANIMATOR_LAYERS));
        return;
    }
    const rtk_layer *layers = rtk_items(animator, RTK_ANIMATOR_LAYERS);
    const rtk_layer *kept = rtk_items(self, RTK_PREVIOUS_LAYERS);
    for (uint32_t i = 0; i < count; i++) {
        rtk_layer layer = layers[i];
        layer.weight = kept[i].weight;
        rtk_write(self, &kept[i], &layer, sizeof layer);
    }
}

void rtk_expect_overlay(rtk_world *world, rtk_id entity) {
    if (world->root->def.interpolate && world->in_tick)
        require_previous(world, entity);
}
