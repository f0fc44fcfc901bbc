/* The cut list as OpenTimelineIO: a video track for each brain, and a clip for each shot. */
#include "io/export/cut_list.h"

#include "base/scalar.h"

#include <retake/io.h>

#include <math.h>

typedef struct timeline_writer {
    const rtk_cut_list *list;
    double fps, end;
} timeline_writer;

/* Editors work in whole frames, and a shot begins on the first one that shows it. */
static double frame_of(const timeline_writer *self, double time) {
    return fabs(ceil((time - RTK_TIME_TOLERANCE) * self->fps));
}

static json_t *rational_time(const timeline_writer *self, double frames) {
    return json_pack("{sssfsf}", "OTIO_SCHEMA", "RationalTime.1", "rate", self->fps, "value",
                     frames);
}

static json_t *time_range(const timeline_writer *self, double first, double end) {
    return json_pack("{sssoso}", "OTIO_SCHEMA", "TimeRange.1", "start_time",
                     rational_time(self, first), "duration", rational_time(self, end - first));
}

/* Gives an object with the members that every item has, and those of `own`. It takes over `range`
 * and `own`, and is NULL if anything found no memory. */
static json_t *item(const timeline_writer *self, const char *schema, const char *name,
                    json_t *range, json_t *own) {
    json_t *object = json_pack("{sssosos{}s[]s[]sb}", "OTIO_SCHEMA", schema, "name",
                               rtk_json_text(&self->list->arena.allocator, name), "source_range",
                               range, "metadata", "effects", "markers", "enabled", true);
    if (json_object_update_new(object, own) == 0)
        return object;
    json_decref(object);
    return NULL;
}

/* A clip has no media yet. Its range is its place in the whole run, as a render would number it. */
static json_t *clip(const timeline_writer *self, const rtk_cut *cut, double first, double end) {
    static const char key[] = "DEFAULT_MEDIA";
    return item(self, "Clip.2", cut->vcam_name, time_range(self, first, end),
                json_pack("{s{s{sfsf}}s{s{sssss{}sn}}ss}", "metadata", "retake", "blend_in",
                          cut->blend_in, "blend_out", cut->blend_out, "media_references", key,
                          "OTIO_SCHEMA", "MissingReference.1", "name", "", "metadata",
                          "available_range", "active_media_reference_key", key));
}

static size_t next_of_brain(const rtk_cut_list *list, size_t index) {
    size_t next = index + 1;
    while (next < list->cuts.count && list->cuts.items[next].brain != list->cuts.items[index].brain)
        next++;
    return next;
}

static json_t *track(const timeline_writer *self, size_t first_cut) {
    const rtk_cut *cuts = self->list->cuts.items;
    size_t count = self->list->cuts.count;
    json_t *children = json_array();
    bool ok = true;
    double first = frame_of(self, cuts[first_cut].time);
    if (first > 0)
        ok = !json_array_append_new(
            children, item(self, "Gap.1", "", time_range(self, 0, first), json_object()));
    for (size_t i = first_cut, next; ok && i < count; i = next) {
        next = next_of_brain(self->list, i);
        double end = frame_of(self, next < count ? cuts[next].time : self->end);
        if (end > first)
            ok = !json_array_append_new(children, clip(self, &cuts[i], first, end));
        first = end;
    }
    if (!ok) {
        json_decref(children);
        return NULL;
    }
    return item(self, "Track.1", cuts[first_cut].brain_name, json_null(),
                json_pack("{ssso}", "kind", "Video", "children", children));
}

static bool is_first_of_brain(const rtk_cut_list *list, size_t index) {
    for (size_t i = 0; i < index; i++) {
        if (list->cuts.items[i].brain == list->cuts.items[index].brain)
            return false;
    }
    return true;
}

static json_t *timeline(const timeline_writer *self, const char *name) {
    json_t *tracks = json_array();
    for (size_t i = 0; i < self->list->cuts.count; i++) {
        if (is_first_of_brain(self->list, i) && json_array_append_new(tracks, track(self, i))) {
            json_decref(tracks);
            return NULL;
        }
    }
    json_t *stack =
        item(self, "Stack.1", "tracks", json_null(), json_pack("{so}", "children", tracks));
    return json_pack("{sssos{}soso}", "OTIO_SCHEMA", "Timeline.1", "name",
                     rtk_json_text(&self->list->arena.allocator, name), "metadata",
                     "global_start_time", rational_time(self, 0), "tracks", stack);
}

rtk_status rtk_cut_list_save_otio(const rtk_cut_list *list, const char *path, double end,
                                  rtk_frame_rate rate, rtk_error *error) {
    const timeline_writer self = {list, (double)rate.numerator / rate.denominator, end};
    json_t *root = timeline(&self, rtk_os_path_name(path));
    size_t size = root ? json_dumpb(root, NULL, 0, JSON_INDENT(4)) : 0;
    char *text = size ? rtk_allocate(&list->arena.allocator, size, 1) : NULL;
    bool ok = text && json_dumpb(root, text, size, JSON_INDENT(4)) == size;
    const rtk_bytes parts[] = {{(const uint8_t *)text, size}, {(const uint8_t *)"\n", 1}};
    rtk_status status =
        ok ? rtk_file_write(path, parts, RTK_COUNT(parts), error) : rtk_out_of_memory(error);
    rtk_free(&list->arena.allocator, text);
    json_decref(root);
    return status;
}
