#include "animation/posing/modifier.h"

#include "animation/humanoid/detached.h"
#include "animation/machine/context.h"

static const rtk_world *world_of(const void *object) {
    return rtk_record_of(object)->pool->world;
}

/* ---- On the tick ---- */

static bool is_busy(const void *modifier) {
    if (!modifier || !rtk_runs(world_of(modifier), modifier))
        return false;
    const rtk_modifier_type *type = rtk_type_of_modifier(modifier);
    if (type->is_busy)
        return type->is_busy(modifier);
    for (int phase = 0; phase < RTK_MODIFIER_PHASES; phase++) {
        if (type->step[phase])
            return true;
    }
    return false;
}

bool rtk_has_busy_modifier(const rtk_animator_data *animator) {
    for (uint32_t i = 0; i < rtk_modifier_count(animator); i++) {
        if (is_busy(rtk_modifier_at(animator, i)))
            return true;
    }
    return false;
}

static bool is_due(const void *modifier, rtk_modifier_phase phase) {
    return is_busy(modifier) && rtk_type_of_modifier(modifier)->step[phase];
}

bool rtk_has_step_due(const rtk_animator_data *animator, rtk_modifier_phase phase) {
    for (uint32_t i = 0; i < rtk_modifier_count(animator); i++) {
        if (is_due(rtk_modifier_at(animator, i), phase))
            return true;
    }
    return false;
}

void rtk_step_modifiers(const rtk_modifier_step *step, rtk_modifier_phase phase) {
    rtk_world *world = step->world;
    if (!rtk_alive(world, step->animator->object.owner))
        return;
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    /* The steps may change the animator's list, so those that are due are noted first. */
    system->stepping.count = 0;
    for (uint32_t i = 0; i < rtk_modifier_count(step->animator); i++) {
        const rtk_object *modifier = rtk_modifier_at(step->animator, i);
        if (is_due(modifier, phase) &&
            !rtk_array_push(&world->allocator, &system->stepping, modifier))
            rtk_defer(world, rtk_out_of_memory(&world->error));
    }
    for (size_t i = 0; i < system->stepping.count; i++) {
        const rtk_object *modifier = system->stepping.items[i];
        if (rtk_is_alive(modifier))
            rtk_defer(world, rtk_type_of_modifier(modifier)->step[phase](modifier, step));
    }
}

/* ---- On the pose ---- */

/* NULL unless the modifier at that index applies something at the point. */
static const void *applying_at(const void *holder, unsigned list, uint32_t index,
                               rtk_pose_point point) {
    const rtk_modifier_slot *slots = rtk_items(holder, list);
    const void *modifier = rtk_lookup_any(world_of(holder), slots[index].modifier);
    return modifier && rtk_type_of_modifier(modifier)->apply[point] ? modifier : NULL;
}

bool rtk_modifies_at(const void *holder, unsigned list, rtk_pose_point point) {
    for (uint32_t i = 0; i < rtk_item_count(holder, list); i++) {
        if (applying_at(holder, list, i, point))
            return true;
    }
    return false;
}

/* Detached hands and feet follow their limbs, so no modifier needs to know of them. */
static void apply(const void *modifier, rtk_pose_point point, const rtk_pose_pass *pass) {
    const rtk_avatar *avatar = pass->model->avatar;
    rtk_joint_hold holds[RTK_LIMB_COUNT];
    bool carries = rtk_has_detached_ends(avatar);
    if (carries)
        rtk_hold_ends(avatar, pass->pose, holds);
    rtk_type_of_modifier(modifier)->apply[point](modifier, pass);
    if (carries)
        rtk_carry_ends(avatar, pass->pose, holds);
}

void rtk_apply_modifiers(const void *holder, unsigned list, rtk_pose_point point,
                         const rtk_pose_pass *pass) {
    for (uint32_t i = 0; i < rtk_item_count(holder, list); i++) {
        const void *modifier = applying_at(holder, list, i, point);
        if (modifier)
            apply(modifier, point, pass);
    }
}

static uint64_t later(uint64_t revision, const void *object) {
    return rtk_revision(object) > revision ? rtk_revision(object) : revision;
}

uint64_t rtk_modifiers_revision(const rtk_animator_data *animator, const rtk_entity_state *entity) {
    uint64_t latest = 0;
    bool reads_place = false;
    for (uint32_t i = 0; i < rtk_modifier_count(animator); i++) {
        const void *modifier = rtk_modifier_at(animator, i);
        if (!modifier)
            continue;
        latest = later(latest, modifier);
        reads_place |= rtk_type_of_modifier(modifier)->reads_place;
    }
    for (; reads_place && entity; entity = rtk_entity_parent(world_of(entity), entity))
        latest = later(latest, entity);
    return latest;
}
