#include "rewind/coverage.h"

/* Owners from two different times can form a loop, so no walk up is trusted to end. */
enum { LONGEST_WALK = 4 * RTK_MAX_ENTITY_DEPTH };

rtk_status rtk_coverage_list(rtk_world *world, rtk_coverage *coverage, rtk_id id, bool covered) {
    if (!rtk_kind_of_id(world, id))
        return rtk_refuse(world, RTK_INVALID, "expected an object of this world");
    if (id == rtk_world_id(world) && !covered && !coverage->is_partial)
        return rtk_refuse(world, RTK_INVALID,
                          "the world itself cannot be excepted: use `only` to spare the clock");
    rtk_map_entry *entry = rtk_map_insert(&world->allocator, &coverage->listed, id);
    if (!entry)
        return rtk_out_of_memory(&world->error);
    entry->number = covered;
    return RTK_OK;
}

rtk_status rtk_coverage_select(rtk_world *world, rtk_coverage *coverage,
                               const rtk_selection *selection) {
    coverage->is_partial = selection->only != NULL;
    for (size_t i = 0; selection->only && i < selection->only_count; i++)
        RTK_TRY_AT(rtk_coverage_list(world, coverage, selection->only[i], true), &world->error,
                   "only[%zu]: ", i + 1);
    for (size_t i = 0; selection->except && i < selection->except_count; i++)
        RTK_TRY_AT(rtk_coverage_list(world, coverage, selection->except[i], false), &world->error,
                   "except[%zu]: ", i + 1);
    return RTK_OK;
}

bool rtk_covers_in(const rtk_coverage *coverage, const rtk_object *object, rtk_object_finder *find,
                   const void *context) {
    const rtk_map_entry *nearest = NULL;
    for (int walked = 0; object && walked < LONGEST_WALK; walked++) {
        if (object->immune && !coverage->overrides_immunity)
            return false;
        if (!nearest)
            nearest = rtk_map_find(&coverage->listed, object->id);
        object = object->owner ? find(context, object->owner) : NULL;
    }
    return nearest ? nearest->number : !coverage->is_partial;
}

static const rtk_object *find_living(const void *world, rtk_id id) {
    return rtk_lookup_any(world, id);
}

bool rtk_covers(const rtk_world *world, const rtk_coverage *coverage, const rtk_object *object) {
    return !rtk_record_of(object)->unrecorded &&
           rtk_covers_in(coverage, object, find_living, world);
}

bool rtk_restores(const rtk_coverage *coverage, const rtk_object *object) {
    return !(coverage->is_partial && rtk_kind_of(object)->flags & RTK_KIND_SCHEDULE) &&
           rtk_covers(rtk_record_of(object)->pool->world, coverage, object);
}

static bool is_restored(const void *coverage, const rtk_object *object) {
    return rtk_restores(coverage, object);
}

rtk_interest rtk_interest_in(const rtk_coverage *coverage) {
    return (rtk_interest){is_restored, coverage};
}
