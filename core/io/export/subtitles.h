/* The subtitles that a run has shown, and their SubRip (.srt) file. */
#ifndef RTK_IO_EXPORT_SUBTITLES_H
#define RTK_IO_EXPORT_SUBTITLES_H

#include "base/error.h"
#include "base/memory.h"

#include <retake/sequence.h>

/* One showing of a subtitle. Its times are seconds of the export. */
typedef struct rtk_shown_subtitle {
    rtk_id sequencer;
    uint32_t section;
    const char *text, *speaker;
    double start, stop;
    double due; /* It stops then, if its sequencer goes on as it last did. */
    bool is_showing;
} rtk_shown_subtitle;

typedef struct rtk_subtitle_log {
    rtk_arena arena;
    RTK_ARRAY(rtk_shown_subtitle) shown;
    RTK_ARRAY(rtk_subtitle) present;
    size_t first_showing; /* All before this one have stopped. */
} rtk_subtitle_log;

/* Notes what the world shows at `time`. The last call was for `previous_time`. */
rtk_status rtk_subtitle_log_note(rtk_subtitle_log *log, rtk_world *world, double time,
                                 double previous_time, rtk_error *error);
rtk_status rtk_subtitle_log_save_srt(const rtk_subtitle_log *log, const char *path,
                                     rtk_error *error);
void rtk_subtitle_log_free(rtk_subtitle_log *log);

#endif
