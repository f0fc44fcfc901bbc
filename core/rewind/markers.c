#include "rewind/markers.h"

#include "rewind/recorder.h"

static const rtk_stored_marker *markers_of(const void *recorder) {
    return rtk_items(recorder, RTK_MARKERS);
}

static size_t count_of(const void *recorder) {
    return rtk_item_count(recorder, RTK_MARKERS);
}

static rtk_map *ticks_of(const void *recorder) {
    return &(*(rtk_recording **)rtk_derived(recorder))->marked_ticks;
}

/* The number of markers that are at that tick or before it. */
static size_t count_up_to(const void *recorder, int64_t tick) {
    size_t low = 0, high = count_of(recorder);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (markers_of(recorder)[middle].tick <= tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void remove_marker(const void *recorder, size_t index) {
    rtk_map_remove(ticks_of(recorder), markers_of(recorder)[index].name);
    rtk_remove_item(recorder, RTK_MARKERS, index);
}

rtk_status rtk_find_marker(rtk_world *world, const void *recorder, const char *name, int64_t *out) {
    if (!name)
        return rtk_refuse(world, RTK_INVALID, "the marker's name is missing");
    const rtk_map_entry *entry = rtk_map_find(ticks_of(recorder), rtk_name_of(name));
    if (entry) {
        *out = (int64_t)entry->number;
        return RTK_OK;
    }
    rtk_suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < count_of(recorder); i++)
        rtk_suggest(&suggestion, rtk_text(world, markers_of(recorder)[i].name));
    return rtk_fail_unknown(&world->error, "marker", &suggestion);
}

void rtk_keep_markers(const void *recorder, int64_t first, int64_t last) {
    while (count_of(recorder) && markers_of(recorder)[count_of(recorder) - 1].tick > last)
        remove_marker(recorder, count_of(recorder) - 1);
    while (count_of(recorder) && markers_of(recorder)->tick < first)
        remove_marker(recorder, 0);
}

rtk_status rtk_recorder_mark(rtk_world *world, rtk_recorder recorder, const char *name) {
    const rtk_recording *recording = rtk_require_recording(world, recorder);
    if (!recording)
        return world->error.status;
    const void *self = rtk_lookup_any(world, recorder.id);
    if (!name)
        return rtk_refuse(world, RTK_INVALID, "%s: mark: the name is missing",
                          rtk_label_of(self).text);
    if (recording->timeline->is_suspended)
        return RTK_OK;
    rtk_stored_marker marker = {.tick = world->root->tick};
    RTK_TRY(rtk_intern(world, name, &marker.name));
    RTK_TRY(rtk_reserve_items(self, RTK_MARKERS, count_of(self) + 1));
    if (!rtk_map_reserve(&world->allocator, ticks_of(self), count_of(self) + 1))
        return rtk_out_of_memory(&world->error);
    const rtk_map_entry *old = rtk_map_find(ticks_of(self), marker.name);
    if (old) {
        size_t index = count_up_to(self, (int64_t)old->number) - 1;
        while (markers_of(self)[index].name != marker.name)
            index--;
        remove_marker(self, index);
    }
    rtk_map_insert(NULL, ticks_of(self), marker.name)->number = (uint64_t)marker.tick;
    return rtk_insert_item(self, RTK_MARKERS, count_up_to(self, marker.tick), &marker);
}

size_t rtk_recorder_markers(const rtk_world *world, rtk_recorder recorder, rtk_marker *out,
                            size_t capacity) {
    const void *self = rtk_lookup(world, recorder.id, &rtk_recorder_kind);
    size_t count = self ? count_of(self) : 0;
    for (size_t i = 0; i < count && i < capacity; i++)
        out[i] = (rtk_marker){rtk_text(world, markers_of(self)[i].name), markers_of(self)[i].tick};
    return count;
}
