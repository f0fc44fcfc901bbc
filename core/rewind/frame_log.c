/* A frame is a byte of flags, its `dt` unless that is one tick, and its actions that are not at
 * rest. An action is its number among the world's, which never changes, and its words that are not
 * 0. */
#include "rewind/frame_log.h"

enum { IS_STEP = 1 << 0, PAUSED = 1 << 1, UNFINISHED = 1 << 2, USUAL_DT = 1 << 3, GAP = 1 << 4 };

/* Where a live action's inputs lie. Its views follow, and are worked out from these. */
enum {
    INPUTS_START = offsetof(rtk_live_action, axis),
    INPUT_WORDS = (offsetof(rtk_live_action, tick_view) - INPUTS_START) / sizeof(uint32_t),
    LONGEST_ACTION = 2 * RTK_LONGEST_VARINT + INPUT_WORDS * sizeof(uint32_t),
};

_Static_assert(INPUT_WORDS <= 64, "a mask has a bit for each word");

/* ---- Writing ---- */

static void copy_unseen(rtk_unseen_input *to, const rtk_unseen_input *from) {
    memcpy(to->delta, from->delta, sizeof to->delta);
    to->toggles = from->toggles;
    to->was_set = from->was_set;
}

static uint8_t *put_action(uint8_t *out, size_t number, const rtk_live_action *live) {
    rtk_live_action unpadded;
    memset(&unpadded, 0, sizeof unpadded);
    unpadded.axis = live->axis;
    unpadded.value = live->value;
    unpadded.delta_is_vector = live->delta_is_vector;
    copy_unseen(&unpadded.unseen_by_tick, &live->unseen_by_tick);
    copy_unseen(&unpadded.unseen_by_frame, &live->unseen_by_frame);

    uint32_t words[INPUT_WORDS];
    memcpy(words, (const char *)&unpadded + INPUTS_START, sizeof words);
    uint64_t mask = 0;
    size_t count = 0;
    for (size_t i = 0; i < INPUT_WORDS; i++) {
        mask |= (uint64_t)(words[i] != 0) << i;
        if (words[i])
            words[count++] = words[i];
    }
    if (!mask)
        return out;
    out = rtk_put_varint(rtk_put_varint(out, number + 1), mask);
    memcpy(out, words, count * sizeof *words);
    return out + count * sizeof *words;
}

rtk_status rtk_log_frame(rtk_world *world, const rtk_frame *frame, rtk_buffer *log) {
    size_t needed = log->count + 2 + sizeof frame->dt + world->input.count * LONGEST_ACTION;
    if (!rtk_array_reserve(&world->allocator, log, needed))
        return rtk_out_of_memory(&world->error);
    uint8_t *out = log->items + log->count;
    bool is_usual = frame->dt == 1.0 / world->root->def.tick_rate;
    *out++ = (uint8_t)((frame->is_step ? IS_STEP : 0) | (world->paused ? PAUSED : 0) |
                       (is_usual ? USUAL_DT : 0));
    if (!is_usual) {
        memcpy(out, &frame->dt, sizeof frame->dt);
        out += sizeof frame->dt;
    }
    for (size_t i = 0; i < world->input.count; i++)
        out = put_action(out, i, &world->input.items[i]);
    *out++ = 0;
    log->count = (size_t)(out - log->items);
    return RTK_OK;
}

rtk_status rtk_log_unfinished(rtk_world *world, rtk_buffer *log) {
    return rtk_array_push(&world->allocator, log, UNFINISHED) ? RTK_OK
                                                              : rtk_out_of_memory(&world->error);
}

void rtk_log_gap(rtk_buffer *log) {
    log->items[log->count++] = GAP;
}

/* ---- Reading ---- */

bool rtk_read_gap(const uint8_t **in) {
    bool found = **in == GAP;
    *in += found;
    return found;
}

bool rtk_read_unfinished(const uint8_t **in) {
    bool found = **in == UNFINISHED;
    *in += found;
    return found;
}

static rtk_logged_changes logged(const rtk_unseen_input *unseen) {
    const double *delta = unseen->delta;
    return (rtk_logged_changes){{delta[0], delta[1], delta[2]}, unseen->toggles, unseen->was_set};
}

static rtk_logged_action get_action(const uint8_t **in, const char *name) {
    uint32_t words[INPUT_WORDS] = {0};
    uint64_t mask = rtk_get_varint(in);
    for (size_t i = 0; i < INPUT_WORDS; i++) {
        if (mask >> i & 1) {
            memcpy(&words[i], *in, sizeof *words);
            *in += sizeof *words;
        }
    }
    rtk_live_action live = {0};
    memcpy((char *)&live + INPUTS_START, words, sizeof words);
    return (rtk_logged_action){.name = name,
                               .axis = live.axis,
                               .value = live.value,
                               .delta_is_vector = live.delta_is_vector,
                               .for_ticks = logged(&live.unseen_by_tick),
                               .for_frames = logged(&live.unseen_by_frame)};
}

rtk_status rtk_read_frame(rtk_log_reader *reader, const uint8_t **in) {
    rtk_world *world = reader->world;
    if (!rtk_array_reserve(&world->allocator, &reader->actions, world->input.count))
        return rtk_out_of_memory(&world->error);
    uint8_t flags = *(*in)++;
    rtk_logged_frame *frame = &reader->frame;
    *frame = (rtk_logged_frame){.dt = 1.0 / world->root->def.tick_rate,
                                .is_step = flags & IS_STEP,
                                .paused = flags & PAUSED,
                                .actions = reader->actions.items};
    if (!(flags & USUAL_DT)) {
        memcpy(&frame->dt, *in, sizeof frame->dt);
        *in += sizeof frame->dt;
    }
    for (size_t number; (number = rtk_get_varint(in));)
        reader->actions.items[frame->action_count++] =
            get_action(in, world->input.items[number - 1].text);
    return RTK_OK;
}

void rtk_log_reader_free(rtk_log_reader *reader) {
    rtk_array_free(&reader->world->allocator, &reader->actions);
}
