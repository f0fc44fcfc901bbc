/* Adds tracks to a clip, such as a curve for a parameter to one that was imported. */
#include "animation/clip/tracks.h"
#include "base/error.h"

/* Of two tracks with one target, packing keeps the later. */
static bool append(rtk_tracks *tracks, const rtk_clip_track *more, uint32_t count) {
    rtk_clip_track *all =
        rtk_arena_new(&tracks->arena, rtk_clip_track, (size_t)tracks->count + count);
    if (!all)
        return false;
    for (uint32_t i = 0; i < tracks->count + count; i++)
        all[i] = i < tracks->count ? tracks->items[i] : more[i - tracks->count];
    tracks->items = all;
    tracks->count += count;
    return true;
}

rtk_status rtk_clip_add_tracks(const rtk_allocator *allocator, const rtk_clip *source,
                               const rtk_clip_track *tracks, uint32_t count, rtk_clip **out,
                               rtk_error *error) {
    RTK_TRY(rtk_clip_check_tracks(tracks, count, error));
    rtk_clip_options options = rtk_clip_get_options(source);
    rtk_tracks all;
    rtk_status status = rtk_tracks_unpack(&all, allocator, source) && append(&all, tracks, count)
                            ? rtk_tracks_pack(&all, source->duration, &options, out, error)
                            : rtk_out_of_memory(error);
    rtk_arena_free(&all.arena);
    return status;
}
