#include "io/take/writer.h"

#include "base/error.h"
#include "base/scalar.h"
#include "base/value.h"

#include <float.h>
#include <string.h>

void rtk_take_put_bytes(rtk_take_writer *self, const void *bytes, size_t size) {
    if (!rtk_array_reserve(self->allocator, &self->bytes, self->bytes.count + size)) {
        self->failed = true;
    } else if (size) {
        memcpy(self->bytes.items + self->bytes.count, bytes, size);
        self->bytes.count += size;
    }
}

void rtk_take_put_unsigned(rtk_take_writer *self, uint64_t number, size_t size) {
    uint8_t bytes[sizeof number];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(number >> (8 * i));
    rtk_take_put_bytes(self, bytes, size);
}

/* A place in the world can overflow where no local one does, and the file must still open. */
static void put_float(rtk_take_writer *self, float number) {
    number = isnan(number) ? 0 : rtk_clampf(number, -FLT_MAX, FLT_MAX);
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    rtk_take_put_unsigned(self, bits, sizeof bits);
}

static void put_double(rtk_take_writer *self, double number) {
    number = isnan(number) ? 0 : rtk_clamp(number, -DBL_MAX, DBL_MAX);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    rtk_take_put_unsigned(self, bits, sizeof bits);
}

void rtk_take_put_text(rtk_take_writer *self, const char *text) {
    rtk_take_put_unsigned(self, strlen(text), 4);
    rtk_take_put_bytes(self, text, strlen(text) + 1);
}

void rtk_take_put_value(rtk_take_writer *self, rtk_value value) {
    if (value.type == RTK_TYPE_BOOL)
        rtk_take_put_unsigned(self, value.boolean, 1);
    else if (value.type == RTK_TYPE_NUMBER)
        put_double(self, value.number);
    else if (value.type == RTK_TYPE_TEXT)
        rtk_take_put_text(self, value.text);
    for (uint32_t i = 0; i < rtk_type_floats(value.type); i++)
        put_float(self, value.floats[i]);
}

static void put_changes(rtk_take_writer *self, const rtk_logged_changes *changes) {
    for (size_t i = 0; i < RTK_COUNT(changes->delta); i++)
        put_double(self, changes->delta[i]);
    rtk_take_put_unsigned(self, changes->toggles, 4);
    rtk_take_put_unsigned(self, changes->was_set, 1);
}

void rtk_take_put_frame(rtk_take_writer *self, const rtk_logged_frame *frame) {
    rtk_take_put_unsigned(self, (uint64_t)frame->tick, 8);
    put_double(self, frame->dt);
    rtk_take_put_unsigned(self,
                          (frame->is_step ? RTK_TAKE_FRAME_IS_STEP : 0) |
                              (frame->paused ? RTK_TAKE_FRAME_PAUSED : 0),
                          1);
    rtk_take_put_unsigned(self, frame->cut_after, 4);
    rtk_take_put_unsigned(self, frame->action_count, 4);
    for (size_t i = 0; i < frame->action_count; i++) {
        const rtk_logged_action *action = &frame->actions[i];
        rtk_take_put_text(self, action->name);
        rtk_take_put_value(self, rtk_vec3_value(action->axis));
        put_double(self, action->value);
        rtk_take_put_unsigned(self, action->delta_is_vector, 1);
        put_changes(self, &action->for_ticks);
        put_changes(self, &action->for_frames);
    }
}
