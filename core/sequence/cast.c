#include "sequence/cast.h"

#include "sequence/player.h"
#include "world/events.h"

/* An owner goes last, so its sequencer is still there to be wound down. */
static void cast_destroyed(rtk_world *world, const void *object) {
    const rtk_sequencer_state *sequencer =
        rtk_lookup(world, ((const rtk_object *)object)->owner, &rtk_sequencer_kind);
    if (!sequencer || sequencer->status == RTK_SEQUENCER_STOPPED)
        return;
    rtk_pass pass = rtk_pass_of(world, sequencer);
    pass.is_cut_short = true;
    ((rtk_sequencer_state *)rtk_edit(sequencer))->status = RTK_SEQUENCER_STOPPED;
    rtk_let_go(&pass);
}

static const rtk_field role_fields[] = {
    RTK_STATE(rtk_role, target),
    RTK_STATE(rtk_role, lost),
    RTK_STATE_OBJECT(rtk_role, object),
};

const rtk_struct rtk_role_table = {RTK_STRUCT("role", rtk_role, role_fields)};

static const rtk_field choice_fields[] = {
    RTK_TEXT(rtk_cast_choice, target, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE_TEXT(rtk_cast_choice, path),
    RTK_STATE_OBJECT(rtk_cast_choice, object),
    RTK_STATE(rtk_cast_choice, optional),
    RTK_STATE(rtk_cast_choice, order),
};

rtk_status rtk_check_saved_roles(rtk_world *world, const void *sequencer, rtk_part roles) {
    const rtk_sequence *sequence =
        rtk_held(world, ((const rtk_sequencer_state *)sequencer)->def.sequence_key);
    const rtk_role *items = roles.bytes;
    for (size_t i = 0; i < roles.size / sizeof *items; i++) {
        RTK_EXPECT(world, items[i].target < sequence->targets.count, "target");
        RTK_EXPECT(world, !i || items[i - 1].target <= items[i].target, "target");
        /* A track trusts that it is bound to the kind of object that it asked for. */
        const char *wanted = sequence->targets.items[items[i].target].kind;
        const rtk_kind *kind = rtk_kind_of_id(world, items[i].object);
        RTK_EXPECT(world, !wanted || !kind || rtk_kind_answers_to(kind, wanted), "object");
    }
    return RTK_OK;
}

static rtk_status check_cast(rtk_world *world, const void *object) {
    const void *sequencer = rtk_lookup_any(world, ((const rtk_object *)object)->owner);
    return sequencer
               ? rtk_check_saved_roles(world, sequencer, rtk_part_of(object, 1 + RTK_CAST_ROLES))
               : RTK_OK;
}

const rtk_kind rtk_cast_kind = {
    .name = "cast",
    .check = check_cast,
    .owned_by = "sequencer",
    .flags = RTK_KIND_INSEPARABLE,
    .size = sizeof(rtk_object),
    .lists = {[RTK_CAST_ROLES] = {"roles", sizeof(rtk_role), &rtk_role_table},
              [RTK_CAST_CHOICES] = RTK_LIST("bindings", rtk_cast_choice, choice_fields)},
    .destroy = cast_destroyed,
};

rtk_roles rtk_roles_in(const void *object, unsigned list, uint32_t target, size_t *place) {
    const rtk_role *roles = rtk_items(object, list);
    size_t count = rtk_item_count(object, list), low = 0, high = count;
    /* Usually each target has one role, so its place is its number. */
    if (target < count && roles[target].target == target &&
        (!target || roles[target - 1].target < target))
        low = high = target;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (roles[middle].target < target)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < count && roles[high].target == target)
        high++;
    if (place)
        *place = low;
    return (rtk_roles){high > low ? roles + low : NULL, high - low};
}

bool rtk_is_recast(const rtk_pass *pass, uint32_t target) {
    return rtk_roles_in(pass->cast, RTK_CAST_ROLES, target, NULL).count > 0;
}

rtk_roles rtk_roles_of(const rtk_pass *pass, uint32_t target) {
    rtk_roles bound = rtk_roles_in(pass->cast, RTK_CAST_ROLES, target, NULL);
    return bound.count ? bound : rtk_roles_in(pass->sequencer, RTK_SEQUENCER_SPAWNED, target, NULL);
}

static void mark_lost(const void *holder, unsigned list, rtk_id object) {
    for (uint32_t i = 0; i < rtk_item_count(holder, list); i++) {
        if (((const rtk_role *)rtk_items(holder, list))[i].object == object)
            ((rtk_role *)rtk_edit_items(holder, list))[i].lost |= RTK_LOSS_REPORTED;
    }
}

static void report_loss(const rtk_pass *pass, const rtk_role *role) {
    const rtk_sequence_target *target = &pass->sequence->targets.items[role->target];
    const char *name = target->name ? target->name : target->kind;
    mark_lost(pass->cast, RTK_CAST_ROLES, role->object);
    mark_lost(pass->sequencer, RTK_SEQUENCER_SPAWNED, role->object);
    if (rtk_has_handler(pass->world, pass->sequencer->object.id, "lost")) {
        rtk_emit(pass->world,
                 &(rtk_event){"lost", pass->sequencer->object.id, 1, {rtk_text_value(name)}});
    } else if (target->needed_by) {
        rtk_warn(pass->world, "%s: %s: target '%.100s' was destroyed in mid-play",
                 rtk_label_of(pass->sequencer).text, target->needed_by->label, name);
    }
}

const rtk_object *rtk_role_object(const rtk_pass *pass, const rtk_role *role) {
    const rtk_object *object = role->object ? rtk_lookup_any(pass->world, role->object) : NULL;
    if (!object && role->object && !(role->lost & RTK_LOSS_REPORTED))
        report_loss(pass, role);
    return object;
}

rtk_id rtk_living_object(const rtk_pass *pass, uint32_t target) {
    rtk_roles roles = rtk_roles_of(pass, target);
    for (size_t i = 0; i < roles.count; i++) {
        if (roles.items[i].object && rtk_alive(pass->world, roles.items[i].object))
            return roles.items[i].object;
    }
    return 0;
}

rtk_status rtk_sequencer_bound_objects(rtk_world *world, rtk_sequencer sequencer,
                                       rtk_bound_object *out, size_t capacity, size_t *count) {
    const rtk_sequencer_state *self = rtk_require(world, sequencer.id, &rtk_sequencer_kind);
    if (!self)
        return world->error.status;
    rtk_pass pass = rtk_pass_of(world, self);
    *count = 0;
    for (uint32_t target = 0; target < pass.sequence->targets.count; target++) {
        const char *name = pass.sequence->targets.items[target].name;
        if (!name || !rtk_living_object(&pass, target))
            continue;
        rtk_roles roles = rtk_roles_of(&pass, target);
        for (size_t i = 0; i < roles.count; i++, ++*count) {
            if (*count < capacity)
                out[*count] = (rtk_bound_object){name, i, roles.items[i].object};
        }
    }
    return RTK_OK;
}

rtk_id rtk_needed_object(const rtk_pass *pass, uint32_t target) {
    rtk_roles roles = rtk_roles_of(pass, target);
    for (size_t i = 0; i < roles.count; i++) {
        if (rtk_role_object(pass, &roles.items[i]))
            return roles.items[i].object;
    }
    return 0;
}
