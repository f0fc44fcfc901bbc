#include "animation/modifier/stock.h"

#define ADDRESS(word) &rtk_##word##_modifier,
const rtk_modifier_type *const rtk_stock_modifiers[] = {RTK_STOCK_MODIFIERS(ADDRESS) NULL};

static const rtk_field list_modifier_fields[] = {RTK_PADDING(rtk_list_modifier, unused)};

const rtk_struct rtk_list_modifier_table = {
    RTK_STRUCT("modifier", rtk_list_modifier, list_modifier_fields)};

static size_t rank_of(const rtk_modifier_type *type) {
    size_t rank = 0;
    while (rtk_stock_modifiers[rank] && rtk_stock_modifiers[rank] != type)
        rank++;
    return rank;
}

const void *rtk_modifier_of(const rtk_animator_data *animator, const rtk_modifier_type *type) {
    for (uint32_t i = 0; i < rtk_modifier_count(animator); i++) {
        const void *modifier = rtk_modifier_at(animator, i);
        if (modifier && rtk_type_of_modifier(modifier) == type)
            return modifier;
    }
    return NULL;
}

/* A new modifier goes after the others of its type. */
static uint32_t place_for(const rtk_animator_data *animator, const rtk_modifier_type *type) {
    for (uint32_t i = 0; i < rtk_modifier_count(animator); i++) {
        const void *other = rtk_modifier_at(animator, i);
        if (other && rank_of(rtk_type_of_modifier(other)) > rank_of(type))
            return i;
    }
    return rtk_modifier_count(animator);
}

void *rtk_modifier_add(rtk_world *world, const rtk_animator_data *animator,
                       const rtk_modifier_type *type, const void *def) {
    if (rtk_reserve_items(animator, RTK_ANIMATOR_MODIFIERS, rtk_modifier_count(animator) + 1) !=
        RTK_OK)
        return NULL;
    rtk_object *modifier = rtk_create(world, &type->kind, def, animator->object.id);
    if (modifier)
        rtk_insert_item(animator, RTK_ANIMATOR_MODIFIERS, place_for(animator, type),
                        &(rtk_modifier_slot){modifier->id});
    return modifier;
}

rtk_status rtk_modifier_with_room(rtk_world *world, const rtk_animator_data *animator,
                                  const rtk_modifier_type *type, size_t count, const void **out) {
    const void *old = rtk_modifier_of(animator, type);
    *out = old ? old : rtk_modifier_add(world, animator, type, NULL);
    if (!*out)
        return RTK_NO_MEMORY;
    rtk_status status = rtk_reserve_items(*out, 0, rtk_item_count(*out, 0) + count);
    if (status != RTK_OK && !old)
        rtk_remove(*out);
    return status;
}

/* It is the count of modifiers if this one is not listed. */
static uint32_t index_of(const rtk_animator_data *animator, const void *modifier) {
    uint32_t index = 0;
    while (index < rtk_modifier_count(animator) && rtk_modifier_at(animator, index) != modifier)
        index++;
    return index;
}

static const rtk_animator_data *animator_of(const rtk_world *world, const rtk_object *modifier) {
    return rtk_lookup(world, modifier->owner, &rtk_animator_kind);
}

void rtk_modifier_leave(rtk_world *world, const void *modifier) {
    const rtk_animator_data *animator = animator_of(world, modifier);
    if (animator && index_of(animator, modifier) < rtk_modifier_count(animator))
        rtk_remove_item(animator, RTK_ANIMATOR_MODIFIERS, index_of(animator, modifier));
}

void rtk_relist_modifiers(rtk_world *world) {
    for (const rtk_modifier_type *const *type = rtk_stock_modifiers; *type; type++) {
        if ((*type)->kind.identity_size)
            continue;
        RTK_EACH_RUNNING (rtk_object, modifier, world, &(*type)->kind) {
            const rtk_animator_data *animator = animator_of(world, modifier);
            if (animator && index_of(animator, modifier) == rtk_modifier_count(animator))
                rtk_defer(world, rtk_insert_item(animator, RTK_ANIMATOR_MODIFIERS,
                                                 place_for(animator, *type),
                                                 &(rtk_modifier_slot){modifier->id}));
        }
    }
}
