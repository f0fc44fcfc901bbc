/* Drops whole frames from a packed clip, which so stays on the fast path. It starts from a few, and
 * halves each span that strays. */
#include "animation/clip/tracks.h"
#include "animation/editing/deviation.h"
#include "base/error.h"

#include <string.h>

enum { WIDEST_SPAN = 16 };

static rtk_status pack_frames(const rtk_allocator *allocator, const rtk_clip *source,
                              const bool *kept, rtk_clip **out, rtk_error *error) {
    const rtk_frame_times *frames = &source->keys->frames;
    rtk_tracks tracks;
    bool ok = rtk_tracks_unpack(&tracks, allocator, source);
    for (uint32_t i = 0; ok && i < tracks.count; i++) {
        rtk_keys *keys = &tracks.items[i].keys;
        if (keys->times != frames->times)
            continue;
        rtk_key_writer writer;
        ok = rtk_key_writer_open(&writer, &tracks.arena, keys, keys->count);
        for (uint32_t frame = 0; ok && frame < frames->count; frame++) {
            if (kept[frame])
                rtk_key_writer_copy(&writer, keys, frame);
        }
        *keys = writer.keys;
    }
    rtk_clip_options options = rtk_clip_get_options(source);
    rtk_status status = ok ? rtk_tracks_pack(&tracks, source->duration, &options, out, error)
                           : rtk_out_of_memory(error);
    rtk_arena_free(&tracks.arena);
    return status;
}

/* False if there was no span to halve. */
static bool halve_spans(bool *kept, const bool *strays, uint32_t count) {
    bool halved = false;
    for (uint32_t first = 0, last = 1; last < count; last++) {
        if (!kept[last])
            continue;
        if (last - first > 1 && memchr(strays + first, true, last - first))
            halved = kept[(first + last) / 2] = true;
        first = last;
    }
    return halved;
}

rtk_status rtk_clip_decimate(const rtk_yardstick *stick, rtk_clip **out, rtk_error *error) {
    uint32_t count = stick->source->keys->frames.count;
    bool *kept = rtk_allocate(stick->allocator, count, 2 * sizeof *kept), near = false;
    if (!kept)
        return rtk_out_of_memory(error);
    for (uint32_t frame = 0; frame < count; frame++)
        kept[frame] = frame % WIDEST_SPAN == 0 || frame + 1 == count;
    rtk_clip *made = NULL;
    rtk_status status;
    do {
        rtk_release(made);
        made = NULL;
        status = pack_frames(stick->allocator, stick->source, kept, &made, error);
        if (status == RTK_OK)
            status = rtk_clip_stays_near(stick, made, kept + count, &near, error);
    } while (status == RTK_OK && !near && halve_spans(kept, kept + count, count));
    rtk_free(stick->allocator, kept);
    *out = status == RTK_OK && near ? made : NULL;
    if (!*out)
        rtk_release(made);
    return status;
}
