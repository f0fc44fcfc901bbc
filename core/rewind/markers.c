#include "rewind/markers.h"

#include "rewind/recorder.h"

static const rtk_stored_marker *markers_of(const void *recorder) {
    return rtk_items(recorder, RTK_MARKERS);
}

static size_t count_of(const void *recorder) {
    return rtk_item_count(recorder, RTK_MARKERS);
}

static size_t index_of(const void *recorder, rtk_name name) {
    size_t index = 0;
    while (index < count_of(recorder) && markers_of(recorder)[index].name != name)
        index++;
    return index;
}

rtk_status rtk_find_marker(rtk_world *world, const void *recorder, const char *name, int64_t *out) {
    if (!name)
        return rtk_refuse(world, RTK_INVALID, "the marker's name is missing");
    size_t index = index_of(recorder, rtk_name_of(name));
    if (index < count_of(recorder)) {
        *out = markers_of(recorder)[index].tick;
        return RTK_OK;
    }
    rtk_suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < count_of(recorder); i++)
        rtk_suggest(&suggestion, rtk_text(world, markers_of(recorder)[i].name));
    return rtk_fail_unknown(&world->error, "marker", &suggestion);
}

void rtk_keep_markers(const void *recorder, int64_t first, int64_t last) {
    while (count_of(recorder) && markers_of(recorder)[count_of(recorder) - 1].tick > last)
        rtk_remove_item(recorder, RTK_MARKERS, count_of(recorder) - 1);
    while (count_of(recorder) && markers_of(recorder)->tick < first)
        rtk_remove_item(recorder, RTK_MARKERS, 0);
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
    size_t index = index_of(self, marker.name);
    if (index < count_of(self))
        rtk_remove_item(self, RTK_MARKERS, index);
    index = count_of(self);
    while (index && markers_of(self)[index - 1].tick > marker.tick)
        index--;
    return rtk_insert_item(self, RTK_MARKERS, index, &marker);
}

size_t rtk_recorder_markers(const rtk_world *world, rtk_recorder recorder, rtk_marker *out,
                            size_t capacity) {
    const void *self = rtk_lookup(world, recorder.id, &rtk_recorder_kind);
    size_t count = self ? count_of(self) : 0;
    for (size_t i = 0; i < count && i < capacity; i++)
        out[i] = (rtk_marker){rtk_text(world, markers_of(self)[i].name), markers_of(self)[i].tick};
    return count;
}
