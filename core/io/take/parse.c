/* Reading a take's body. After the first fault every read gives zero, so the code below can follow
 * the format straight through. */
#include "base/error.h"
#include "base/key.h"
#include "base/maths.h"
#include "base/value.h"
#include "io/take/take.h"

/* The fewest bytes that each takes, which bounds a count before memory is taken for it. */
enum { MARKER_BYTES = 13, FRAME_BYTES = 25, ACTION_BYTES = 84 };
enum { SUBJECT_BYTES = 14, CHANNEL_BYTES = 10, KEY_BYTES = 5 };

typedef struct parser {
    rtk_take *take;
    size_t at;
    const char *part;
    rtk_status status;
    rtk_error *error;
} parser;

static void expect(parser *self, bool condition, const char *fault) {
    if (!condition && self->status == RTK_OK)
        self->status = rtk_fail(self->error, RTK_MALFORMED, "%s, at byte %zu of the body: %s",
                                self->part, self->at, fault);
}

static size_t bytes_left(const parser *self) {
    return self->take->body.size - self->at;
}

static const uint8_t *get_bytes(parser *self, size_t count) {
    expect(self, count <= bytes_left(self), "it ends too soon");
    if (self->status != RTK_OK)
        return NULL;
    self->at += count;
    return self->take->body.data + self->at - count;
}

static uint64_t get_unsigned(parser *self, size_t size) {
    const uint8_t *bytes = get_bytes(self, size);
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < size; i++)
        number |= (uint64_t)bytes[i] << (8 * i);
    return number;
}

static bool get_bool(parser *self) {
    return get_unsigned(self, 1) != 0;
}

static float get_float(parser *self) {
    uint32_t bits = (uint32_t)get_unsigned(self, sizeof bits);
    float number;
    memcpy(&number, &bits, sizeof number);
    expect(self, isfinite(number), "a number is NaN or infinite");
    return number;
}

static double get_double(parser *self) {
    uint64_t bits = get_unsigned(self, sizeof bits);
    double number;
    memcpy(&number, &bits, sizeof number);
    expect(self, isfinite(number), "a number is NaN or infinite");
    return number;
}

static int64_t get_tick(parser *self, int64_t low, int64_t high) {
    uint64_t tick = get_unsigned(self, sizeof tick);
    expect(self, tick >= (uint64_t)low && tick <= (uint64_t)high, "a tick is out of range");
    return self->status == RTK_OK ? (int64_t)tick : low;
}

static const char *get_text(parser *self) {
    size_t length = (size_t)get_unsigned(self, 4);
    const char *text = (const char *)get_bytes(self, length + 1);
    expect(self, text && memchr(text, '\0', length + 1) == text + length,
           "a name has the wrong length");
    return self->status == RTK_OK ? text : "";
}

static void *get_room(parser *self, size_t count, size_t item_size) {
    rtk_arena *arena = &self->take->asset.arena;
    if (self->status == RTK_OK &&
        arena->bytes + (uint64_t)count * item_size > RTK_MAX_DECODED_BYTES)
        self->status =
            rtk_fail(self->error, RTK_LIMIT, "%s: past the limit of 4 GiB decoded", self->part);
    void *room = self->status == RTK_OK ? rtk_arena_allocate(arena, count, item_size) : NULL;
    if (!room && self->status == RTK_OK)
        self->status = rtk_out_of_memory(self->error);
    return room;
}

/* A count, and room for that many. The count is 0 after a fault. */
static void *get_list(parser *self, size_t least_bytes, size_t item_size, size_t *count) {
    *count = (size_t)get_unsigned(self, 4);
    expect(self, *count <= bytes_left(self) / least_bytes, "a count is impossible");
    void *items = get_room(self, *count, item_size);
    if (!items)
        *count = 0;
    return items;
}

static void get_markers(parser *self, rtk_take_info *info) {
    self->part = "markers";
    rtk_marker *markers = get_list(self, MARKER_BYTES, sizeof *markers, &info->marker_count);
    for (size_t i = 0; i < info->marker_count; i++) {
        markers[i].name = get_text(self);
        markers[i].tick = get_tick(self, info->first_tick, info->last_tick);
    }
    info->markers = markers;
}

static void get_changes(parser *self, rtk_logged_changes *changes) {
    for (size_t i = 0; i < RTK_COUNT(changes->delta); i++)
        changes->delta[i] = get_double(self);
    changes->toggles = (uint32_t)get_unsigned(self, 4);
    changes->was_set = get_bool(self);
}

static void get_action(parser *self, rtk_logged_action *action) {
    action->name = get_text(self);
    action->axis.x = get_float(self);
    action->axis.y = get_float(self);
    action->axis.z = get_float(self);
    action->value = get_double(self);
    action->delta_is_vector = get_bool(self);
    get_changes(self, &action->for_ticks);
    get_changes(self, &action->for_frames);
}

static void get_frames(parser *self, rtk_take_info *info) {
    self->part = "frames";
    rtk_logged_frame *frames = get_list(self, FRAME_BYTES, sizeof *frames, &info->frame_count);
    for (size_t i = 0; i < info->frame_count; i++) {
        rtk_logged_frame *frame = &frames[i];
        frame->tick = get_tick(self, i ? frames[i - 1].tick : info->first_tick, info->last_tick);
        frame->has_tick = true;
        frame->dt = get_double(self);
        expect(self, frame->dt >= 0, "a dt is negative");
        uint64_t flags = get_unsigned(self, 1);
        frame->is_step = flags & RTK_TAKE_FRAME_IS_STEP;
        frame->paused = flags & RTK_TAKE_FRAME_PAUSED;
        frame->cut_after = (uint32_t)get_unsigned(self, 4);
        rtk_logged_action *actions =
            get_list(self, ACTION_BYTES, sizeof *actions, &frame->action_count);
        for (size_t action = 0; action < frame->action_count; action++)
            get_action(self, &actions[action]);
        frame->actions = actions;
    }
    info->frames = frames;
}

static rtk_value get_value(parser *self, rtk_type type) {
    if (type == RTK_TYPE_BOOL)
        return rtk_bool_value(get_bool(self));
    if (type == RTK_TYPE_NUMBER)
        return rtk_number_value(get_double(self));
    if (type == RTK_TYPE_TEXT)
        return rtk_text_value(get_text(self));
    rtk_value value = {.type = type};
    for (uint32_t i = 0; i < rtk_type_floats(type); i++)
        value.floats[i] = get_float(self);
    return value;
}

static void get_channel(parser *self, const rtk_take_info *info, rtk_take_channel *channel) {
    channel->field = get_text(self);
    uint64_t type = get_unsigned(self, 1);
    expect(self, type >= RTK_TAKE_BOOL && type < RTK_TAKE_TYPE_END, "a type is unknown");
    int64_t *ticks = get_list(self, KEY_BYTES, sizeof *ticks, &channel->key_count);
    rtk_value *values = get_room(self, channel->key_count, sizeof *values);
    for (size_t i = 0; i < channel->key_count && values && self->status == RTK_OK; i++) {
        uint64_t wait = get_unsigned(self, 4);
        ticks[i] = (i ? ticks[i - 1] : info->first_tick) + (int64_t)wait;
        expect(self, (wait || !i) && ticks[i] <= info->last_tick, "a key's tick is out of range");
        values[i] = get_value(self, rtk_take_value_types[type]);
    }
    channel->ticks = ticks;
    channel->values = values;
}

static void get_subjects(parser *self, rtk_take_info *info) {
    self->part = "subjects";
    rtk_take_subject *subjects =
        get_list(self, SUBJECT_BYTES, sizeof *subjects, &info->subject_count);
    for (size_t i = 0; i < info->subject_count; i++) {
        subjects[i].kind = get_text(self);
        subjects[i].name = get_text(self);
        rtk_take_channel *channels =
            get_list(self, CHANNEL_BYTES, sizeof *channels, &subjects[i].channel_count);
        for (size_t channel = 0; channel < subjects[i].channel_count; channel++)
            get_channel(self, info, &channels[channel]);
        subjects[i].channels = channels;
    }
    info->subjects = subjects;
}

rtk_status rtk_take_parse(rtk_take *take, rtk_error *error) {
    const int64_t latest_tick = INT64_C(1) << 53;
    parser self = {take, .part = "the clock", .error = error};
    rtk_take_info *info = &take->info;
    uint64_t tick_rate = get_unsigned(&self, 4);
    expect(&self, tick_rate >= 1 && tick_rate <= 1000, "the tick rate is out of range");
    info->tick_rate = (int32_t)(tick_rate & INT32_MAX);
    info->first_tick = get_tick(&self, 0, latest_tick);
    info->last_tick = get_tick(&self, info->first_tick, latest_tick);
    get_markers(&self, info);
    get_frames(&self, info);
    get_subjects(&self, info);
    expect(&self, bytes_left(&self) == 0, "more follows the last subject");
    if (self.status == RTK_OK && !rtk_take_index_subjects(take))
        return rtk_out_of_memory(error);
    take->asset.digest = rtk_hash_bytes(0, take->body.data, take->body.size);
    return self.status;
}
