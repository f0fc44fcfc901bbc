#include "rewind/restore.h"

#include "rewind/inclusion.h"
#include "rewind/old_origin.h"
#include "world/shift.h"

/* Ids have no use for their top bit, so a suspect carries there what is to become of it. */
#define CHOSEN (UINT64_C(1) << 63)

static const rtk_object *find_recorded(const void *tracker, rtk_id id) {
    const rtk_copy *copy = rtk_tracker_find(tracker, id);
    return copy ? rtk_copy_object(copy) : NULL;
}

static const rtk_object *find_living_or_recorded(const void *context, rtk_id id) {
    const rtk_tracker *tracker = context;
    const rtk_object *object = rtk_lookup_any(tracker->world, id);
    return object ? object : find_recorded(tracker, id);
}

/* ---- Choosing ---- */

static bool is_value(const rtk_world *world, rtk_id id) {
    const rtk_kind *kind = rtk_kind_of_id(world, id);
    return kind->identity_size || kind->flags & RTK_KIND_TRANSIENT;
}

/* `only` writes to objects that exist both then and now. */
static bool is_covered_then_and_now(const rtk_tracker *tracker, const rtk_coverage *coverage,
                                    rtk_id id) {
    const rtk_world *world = tracker->world;
    const rtk_object *then = find_recorded(tracker, id), *now = rtk_lookup_any(world, id);
    if (!then || !now)
        return false;
    /* A child that has left since is still covered, unless it has become immune. */
    return rtk_covers(world, coverage, now) ||
           (rtk_covers(world, &(rtk_coverage){.is_partial = false}, now) &&
            rtk_covers_in(coverage, then, find_recorded, tracker));
}

/* A value comes and goes with the object that holds it. */
static bool partial_restore_takes(const rtk_tracker *tracker, const rtk_coverage *coverage,
                                  rtk_id id) {
    const rtk_world *world = tracker->world;
    if (rtk_belongs_to_clock(rtk_kind_of_id(world, id)))
        return false;
    rtk_object_finder *find = find_recorded(tracker, id) ? find_recorded : find_living_or_recorded;
    while (id && is_value(world, id)) {
        const rtk_object *value = find(tracker, id);
        /* A task can be listed or left out by itself, whatever becomes of its owner. */
        if (value && (value->immune || rtk_map_find(&coverage->listed, id)))
            return rtk_alive(world, value->owner) && rtk_covers_in(coverage, value, find, tracker);
        id = value ? value->owner : 0;
    }
    return is_covered_then_and_now(tracker, coverage, id);
}

static bool takes_owner_of(const rtk_tracker *tracker, const rtk_coverage *coverage,
                           const rtk_object *owned) {
    return coverage->is_partial ? is_covered_then_and_now(tracker, coverage, owned->owner)
                                : rtk_covers_in(coverage, owned, find_living_or_recorded, tracker);
}

/* One that has an owner, then or else now, goes with it. The rest all go back, and stay if they are
 * new, because only their keeper can tell who holds them. */
static bool takes_shared(const rtk_tracker *tracker, const rtk_coverage *coverage,
                         const rtk_object *object) {
    const rtk_object *then = find_recorded(tracker, object->id);
    const rtk_object *owned = then && then->owner ? then : object;
    return owned->owner ? takes_owner_of(tracker, coverage, owned) : then != NULL;
}

static bool takes(const rtk_tracker *tracker, const rtk_restore *how, const rtk_object *object) {
    const rtk_kind *kind = rtk_kind_of_id(tracker->world, object->id);
    if (rtk_is_inclusion(kind) || (kind == &rtk_frame_clock_kind && how->keeps_frame_clock))
        return false;
    if (kind->flags & RTK_KIND_SHARED)
        return takes_shared(tracker, how->coverage, object);
    if (how->coverage->is_partial)
        return partial_restore_takes(tracker, how->coverage, object->id);
    return rtk_covers_in(how->coverage, object, find_living_or_recorded, tracker);
}

/* All is decided before anything changes, since coverage follows owners. */
static void choose(rtk_tracker *tracker, const rtk_restore *how, bool has_same_origin) {
    size_t kept = 0;
    for (size_t i = 0; i < tracker->suspects.count; i++) {
        rtk_id id = tracker->suspects.items[i];
        const rtk_object *object = rtk_lookup_any(tracker->world, id);
        const rtk_copy *copy = rtk_tracker_find(tracker, id);
        if (object ? copy && has_same_origin && rtk_copy_equals(copy, object) : !copy)
            continue;
        bool chosen = takes(tracker, how, object ? object : rtk_copy_object(copy));
        tracker->suspects.items[kept++] = chosen ? id | CHOSEN : id;
    }
    tracker->suspects.count = kept;
}

/* ---- Writing ---- */

/* A shared object stays as it is if its owner then is left out. Whoever has taken it over since
 * must still give it up. */
static rtk_status disown_spared(const rtk_tracker *tracker, const rtk_coverage *coverage) {
    for (size_t i = 0; i < tracker->suspects.count; i++) {
        rtk_id id = tracker->suspects.items[i];
        const rtk_object *now = id & CHOSEN ? NULL : rtk_lookup_any(tracker->world, id);
        if (!now || !now->owner || !(rtk_kind_of(now)->flags & RTK_KIND_SHARED))
            continue;
        const rtk_object *then = find_recorded(tracker, id);
        if (then && then->owner != now->owner && takes_owner_of(tracker, coverage, now))
            RTK_TRY(rtk_set_owner(now, 0));
    }
    return RTK_OK;
}

static rtk_status write_object(rtk_world *world, const rtk_copy *copy) {
    rtk_part parts[RTK_MAX_PARTS];
    rtk_copy_parts(copy, parts);
    return rtk_restore_object(world, parts);
}

/* Brent's way of finding a loop: it needs no marks, and ends soon in one that is further up. */
static bool owns_itself(const rtk_world *world, const rtk_object *start) {
    const rtk_object *milestone = start;
    size_t steps = 0;
    for (const rtk_object *at = start; (at = rtk_lookup_any(world, at->owner));) {
        if (at == start || at == milestone)
            return at == start;
        steps++;
        if ((steps & (steps - 1)) == 0)
            milestone = at;
    }
    return false;
}

/* What was spared may since have become the child of what used to be its own. */
static rtk_status untangle(const rtk_tracker *tracker) {
    rtk_status status = RTK_OK;
    for (size_t i = 0; i < tracker->suspects.count; i++) {
        rtk_id id = tracker->suspects.items[i];
        const rtk_object *object = id & CHOSEN ? rtk_lookup_any(tracker->world, id ^ CHOSEN) : NULL;
        if (object && owns_itself(tracker->world, object) && rtk_set_owner(object, 0) != RTK_OK)
            status = RTK_NO_MEMORY;
    }
    return status;
}

static rtk_status write_chosen(rtk_tracker *tracker, const rtk_coverage *coverage) {
    rtk_world *world = tracker->world;
    for (size_t i = 0; i < tracker->suspects.count; i++) {
        rtk_id id = tracker->suspects.items[i];
        if (!(id & CHOSEN))
            continue;
        const rtk_copy *copy = rtk_tracker_find(tracker, id ^ CHOSEN);
        const rtk_object *object = rtk_lookup_any(world, id ^ CHOSEN);
        if (copy)
            RTK_TRY(write_object(world, copy));
        else
            rtk_withdraw(object);
        /* `rewindable` steers rewinds, so it is not itself rewound. */
        if (copy && object && object->immune && !coverage->overrides_immunity)
            ((rtk_object *)rtk_edit(object))->immune = false;
    }
    return RTK_OK;
}

/* ---- Across a shift of the origin ---- */

/* If the origin goes back, what is spared moves with it. If it stays, this gives what to add to
 * each object that is written. */
static rtk_vec3 reconcile_origins(rtk_tracker *tracker, const rtk_restore *how) {
    rtk_vec3 offset = rtk_offset_to_present(tracker, &tracker->coder.table);
    if (rtk_vec3_equal(offset, RTK_ZERO))
        return offset;
    if (!takes(tracker, how, &tracker->world->root->object)) {
        tracker->suspects_all = true;
        return offset;
    }
    rtk_shift_objects(tracker->world, rtk_vec3_sub(RTK_ZERO, offset));
    return RTK_ZERO;
}

static void shift_chosen(const rtk_tracker *tracker, rtk_vec3 offset) {
    for (size_t i = 0; i < tracker->suspects.count; i++) {
        rtk_id id = tracker->suspects.items[i];
        const rtk_object *object = id & CHOSEN ? rtk_lookup_any(tracker->world, id ^ CHOSEN) : NULL;
        if (object)
            rtk_shift_object(object, offset);
    }
}

/* ---- Restoring ---- */

rtk_status rtk_restore_world(rtk_tracker *tracker, const rtk_restore *how) {
    rtk_world *world = tracker->world;
    rtk_interest covered = rtk_interest_in(how->coverage);
    covered.is_restore = true;
    /* What cannot be recorded is no reason not to go back. */
    if (rtk_gather_only(world, &covered) == RTK_NO_MEMORY)
        return RTK_NO_MEMORY;
    rtk_sweep(world);
    rtk_vec3 offset = reconcile_origins(tracker, how);
    bool has_same_origin = rtk_vec3_equal(offset, RTK_ZERO);
    if (!rtk_tracker_list_suspects(tracker))
        return rtk_out_of_memory(&world->error);
    choose(tracker, how, has_same_origin);
    rtk_status status = disown_spared(tracker, how->coverage);
    if (status == RTK_OK)
        status = write_chosen(tracker, how->coverage);
    if (untangle(tracker) != RTK_OK)
        status = RTK_NO_MEMORY;
    if (!has_same_origin)
        shift_chosen(tracker, offset);

    /* What was written has been edited, and so stays suspect without being listed. */
    size_t kept = 0;
    for (size_t i = 0; i < tracker->suspects.count; i++) {
        if (!(tracker->suspects.items[i] & CHOSEN))
            tracker->suspects.items[kept++] = tracker->suspects.items[i];
    }
    tracker->suspects.count = kept;
    tracker->suspects_all |= status != RTK_OK;

    rtk_sweep(world);
    world->store.interest = &covered;
    RTK_NOTIFY(world, restored, observer)
    world->store.interest = NULL;
    rtk_restore_inclusions(tracker, how->coverage, how->recorder);
    return status;
}

void rtk_restore_frame_clock(const rtk_tracker *tracker) {
    const rtk_frame_clock *clock = tracker->world->frame_clock;
    const rtk_copy *copy = rtk_tracker_find(tracker, clock->object.id);
    if (copy)
        memcpy(rtk_edit(clock), copy->lanes, sizeof *clock);
}
