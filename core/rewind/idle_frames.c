#include "rewind/idle_frames.h"

#include "rewind/frame_log.h"
#include "world/events.h"

/* A short pause is kept whole, so that a replay shows it. */
enum { SHORT_PAUSE_BYTES = 4096, LONGEST_PAUSE_BYTES = 1 << 20 };

void rtk_idle_frames_begin(rtk_idle_frames *self, const rtk_world *world, const rtk_frame *frame,
                           const rtk_buffer *log) {
    self->is_idle = world->paused || frame->dt == 0;
    self->logged_at = log->count;
    self->revision = world->store.revision;
}

/* A frame needs no earlier one to be understood, so a replay does not miss one that did nothing.
 * A callback may have changed what only a script knows. */
static bool had_effect(const rtk_idle_frames *self, const rtk_world *world) {
    return world->store.revision != self->revision || rtk_first(world, &rtk_frame_connection_kind);
}

void rtk_idle_frames_end(rtk_idle_frames *self, const rtk_world *world, rtk_buffer *log,
                         size_t room) {
    if (!self->is_idle || log->count <= self->logged_at)
        return;
    self->is_idle = false;
    bool matters = had_effect(self, world);
    size_t bytes = self->bytes + log->count - self->logged_at;
    if (bytes <= room && bytes <= (matters ? LONGEST_PAUSE_BYTES : SHORT_PAUSE_BYTES)) {
        self->bytes = bytes;
        return;
    }
    log->count = self->logged_at;
    if (matters && !self->has_gap)
        rtk_log_gap(log);
    self->has_gap |= matters;
}
