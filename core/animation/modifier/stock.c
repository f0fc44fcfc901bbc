#include "animation/modifier/stock.h"

#define ADDRESS(word) &rtk_##word##_modifier,
const rtk_modifier_type *const rtk_stock_modifiers[] = {RTK_STOCK_MODIFIERS(ADDRESS) NULL};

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

void rtk_modifier_leave(rtk_world *world, const void *modifier) {
    const rtk_animator_data *animator =
        rtk_lookup(world, ((const rtk_object *)modifier)->owner, &rtk_animator_kind);
    for (uint32_t i = 0; animator && i < rtk_modifier_count(animator); i++) {
        if (rtk_modifier_at(animator, i) == modifier) {
            rtk_remove_item(animator, RTK_ANIMATOR_MODIFIERS, i);
            return;
        }
    }
}
