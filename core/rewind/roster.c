#include "rewind/roster.h"

enum { FEWEST_TO_PRUNE = 64 };

bool rtk_roster_note(rtk_roster *self, rtk_world *world, const rtk_coverage *coverage, rtk_id id) {
    const rtk_map_entry *listed = rtk_map_find(&coverage->listed, id);
    if (!listed)
        return true;
    bool is_alive = rtk_alive(world, id);
    rtk_map_entry *entry =
        rtk_map_insert(&world->allocator, is_alive ? &self->living : &self->dead, id);
    if (!entry)
        return false;
    entry->number = is_alive ? listed->number : world->store.serial;
    if (is_alive)
        rtk_map_remove(&self->dead, id);
    return true;
}

/* When memory is short it stays among the living, where it does no harm. */
void rtk_roster_note_removal(rtk_roster *self, rtk_world *world, rtk_id id) {
    rtk_map_entry *entry =
        rtk_map_find(&self->living, id) ? rtk_map_insert(&world->allocator, &self->dead, id) : NULL;
    if (entry) {
        entry->number = world->store.serial;
        rtk_map_remove(&self->living, id);
    }
}

bool rtk_roster_find_revived(rtk_roster *self, rtk_world *world, const rtk_coverage *coverage) {
    for (size_t i = 0; self->dead.count && i < world->store.pools.count; i++) {
        RTK_EACH_CHANGED (rtk_object, object, world->store.pools.items[i], self->revision) {
            if (!rtk_roster_note(self, world, coverage, object->id))
                return false;
        }
    }
    self->revision = world->store.revision;
    return true;
}

static bool may_be_kept(const rtk_map_entry *dead, const rtk_tracker *tracker) {
    uint64_t born = (dead->key & RTK_KEY_PAYLOAD_MASK) >> RTK_POOL_BITS;
    for (; tracker; tracker = tracker->next) {
        if (born <= tracker->newest.serial && dead->number >= tracker->oldest.serial)
            return true;
    }
    return false;
}

void rtk_roster_prune(rtk_roster *self, rtk_coverage *coverage, const rtk_tracker *trackers) {
    if (self->dead.count < self->prune_at + FEWEST_TO_PRUNE)
        return;
    for (size_t i = 0; i < self->dead.capacity; i++) {
        const rtk_map_entry *entry = &self->dead.entries[i];
        while (entry->key && !may_be_kept(entry, trackers)) {
            rtk_map_remove(&coverage->listed, entry->key);
            rtk_map_remove(&self->dead, entry->key);
        }
    }
    self->prune_at = 2 * self->dead.count;
}

void rtk_roster_free(rtk_roster *self, const rtk_allocator *allocator) {
    rtk_map_free(allocator, &self->living);
    rtk_map_free(allocator, &self->dead);
}
