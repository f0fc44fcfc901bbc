/* A take as a sequence. */
#include "base/error.h"
#include "base/key.h"
#include "base/map.h"
#include "base/scalar.h"
#include "base/suggest.h"
#include "base/value.h"
#include "io/take/take.h"

#include <float.h>
#include <string.h>

typedef struct builder {
    const rtk_take_info *info;
    rtk_take_sequence_def def;
    rtk_arena arena;
    RTK_ARRAY(rtk_track_def) tracks;
    bool failed;
} builder;

static void *room(builder *self, size_t count, size_t item_size) {
    void *block = rtk_arena_allocate(&self->arena, count, item_size);
    self->failed |= !block;
    return block;
}

static double seconds_at(const rtk_take_info *info, int64_t tick) {
    return (double)(tick - info->first_tick) / info->tick_rate;
}

static rtk_keyed stepped(builder *self, const rtk_take_channel *channel) {
    double *times = room(self, channel->key_count, sizeof *times);
    for (size_t i = 0; times && i < channel->key_count; i++)
        times[i] = seconds_at(self->info, channel->ticks[i]);
    return (rtk_keyed){
        .keys = {(uint32_t)channel->key_count, .interpolation = RTK_STEP, .times = times},
        .steps = channel->values};
}

/* A value that stood still gets a second key, on the tick before it moves again. */
static rtk_keyed keyed(builder *self, const rtk_take_channel *channel) {
    if (!channel || !channel->key_count)
        return (rtk_keyed){0};
    rtk_type type = channel->values[0].type;
    if (type == RTK_TYPE_BOOL || type == RTK_TYPE_TEXT)
        return stepped(self, channel);
    rtk_keys keys = {.width = type == RTK_TYPE_NUMBER ? 1 : rtk_type_floats(type),
                     .rotation = type == RTK_TYPE_QUAT};
    double *times = room(self, 2 * channel->key_count, sizeof *times);
    float *values = room(self, 2 * channel->key_count, keys.width * sizeof *values);
    for (size_t i = 0; times && values && i < channel->key_count; i++) {
        rtk_value value = channel->values[i];
        if (type == RTK_TYPE_NUMBER)
            value.floats[0] = (float)rtk_clamp(value.number, -FLT_MAX, FLT_MAX);
        int64_t from = channel->ticks[i];
        int64_t until = i + 1 < channel->key_count ? channel->ticks[i + 1] - 1 : from;
        for (int key = 0; key < (until > from ? 2 : 1); key++, keys.count++) {
            times[keys.count] = seconds_at(self->info, key ? until : from);
            memcpy(values + (size_t)keys.count * keys.width, value.floats,
                   keys.width * sizeof *values);
        }
    }
    keys.times = times;
    keys.values = values;
    return (rtk_keyed){.keys = keys};
}

/* Returns its one section, to be filled. */
static rtk_section_def *add_track(builder *self, rtk_track_def track) {
    rtk_section_def *section = room(self, 1, sizeof *section);
    track.optional = true;
    track.sections = section;
    track.section_count = 1;
    if (!section || !rtk_array_push(&self->arena.allocator, &self->tracks, track)) {
        self->failed = true;
        return NULL;
    }
    *section = rtk_section_default();
    return section;
}

static void add_value_track(builder *self, rtk_track_def track, const rtk_take_channel *channel) {
    rtk_section_def *section = add_track(self, track);
    if (section)
        section->value = keyed(self, channel);
}

static void add_transform(builder *self, const rtk_take_subject *subject) {
    rtk_section_def *section =
        add_track(self, (rtk_track_def){RTK_TRACK_TRANSFORM, .target = subject->name});
    if (!section)
        return;
    bool local = !self->def.world_space && rtk_take_find_channel(subject, "local_position");
    section->position =
        keyed(self, rtk_take_find_channel(subject, local ? "local_position" : "position"));
    section->rotation =
        keyed(self, rtk_take_find_channel(subject, local ? "local_rotation" : "rotation"));
    section->scale = keyed(self, rtk_take_find_channel(subject, "scale"));
}

static bool is_true(const rtk_take_channel *channel, int64_t tick) {
    rtk_value value = rtk_take_value_at(channel, tick);
    return value.type == RTK_TYPE_BOOL && value.boolean;
}

/* What did not exist is hidden. What was always shown gets no track. */
static void add_visibility(builder *self, const rtk_take_subject *subject) {
    const rtk_take_channel *alive = rtk_take_find_channel(subject, "alive");
    const rtk_take_channel *visible = rtk_take_find_channel(subject, "visible");
    if (!alive || !visible)
        return;
    size_t most = 1 + alive->key_count + visible->key_count;
    int64_t *ticks = room(self, most, sizeof *ticks);
    rtk_value *values = room(self, most, sizeof *values);
    rtk_take_channel shown = {"", ticks, values};
    for (int64_t tick = self->info->first_tick; ticks && values && tick != INT64_MAX;) {
        ticks[shown.key_count] = tick;
        values[shown.key_count++] = rtk_bool_value(is_true(alive, tick) && is_true(visible, tick));
        tick = rtk_take_next_change(alive, visible, tick);
    }
    if (shown.key_count > 1 || (shown.key_count && !values[0].boolean))
        add_value_track(self, (rtk_track_def){RTK_TRACK_VISIBILITY, .target = subject->name},
                        &shown);
}

static const char *after_prefix(const char *field, const char *prefix) {
    return strncmp(field, prefix, strlen(prefix)) == 0 ? field + strlen(prefix) : NULL;
}

static void add_subject(builder *self, const rtk_take_subject *subject) {
    /* A brain's properties are the result of a blend, which nothing can set. */
    if (strcmp(subject->kind, "brain") == 0)
        return;
    if (strcmp(subject->kind, "entity") == 0) {
        add_transform(self, subject);
        add_visibility(self, subject);
    }
    for (size_t i = 0; i < subject->channel_count; i++) {
        const rtk_take_channel *channel = &subject->channels[i];
        rtk_track_def track = {RTK_TRACK_PROPERTY, .target = subject->name,
                               .property = after_prefix(channel->field, RTK_TAKE_PROPERTY),
                               .parameter = after_prefix(channel->field, RTK_TAKE_PARAMETER)};
        if (track.property || track.parameter)
            add_value_track(self, track, channel);
    }
}

static bool is_wanted(const rtk_take_sequence_def *def, const char *name) {
    for (size_t i = 0; i < def->only_count; i++) {
        if (def->only[i] && strcmp(def->only[i], name) == 0)
            return true;
    }
    return !def->only;
}

static rtk_status check_names(const builder *self, const rtk_take *take, rtk_error *error) {
    for (size_t i = 0; i < self->def.only_count; i++) {
        if (self->def.only[i] && rtk_take_has_subject(take, self->def.only[i]))
            continue;
        rtk_suggestion suggestion = {.wrong = self->def.only[i]};
        for (size_t subject = 0; subject < self->info->subject_count; subject++)
            rtk_suggest(&suggestion, self->info->subjects[subject].name);
        return rtk_fail_unknown(error, "subject", &suggestion);
    }
    return RTK_OK;
}

static void add_subjects(builder *self) {
    rtk_map seen = {0};
    for (size_t i = 0; i < self->info->subject_count; i++) {
        const rtk_take_subject *subject = &self->info->subjects[i];
        rtk_map_entry *namesakes =
            rtk_map_insert(&self->arena.allocator, &seen,
                           rtk_hash_word(rtk_hash_word(0, rtk_name_of(subject->kind)),
                                         rtk_name_of(subject->name)));
        self->failed |= !namesakes;
        if (namesakes && namesakes->number++ == 0 && is_wanted(&self->def, subject->name))
            add_subject(self, subject);
    }
    rtk_map_free(&self->arena.allocator, &seen);
}

/* A take's name is the path that it was read by. It comes last, so that no hash depends on it. */
static rtk_status create_named(const rtk_allocator *allocator, const rtk_sequence_def *def,
                               const rtk_take *take, rtk_sequence **out, rtk_error *error) {
    rtk_sequence *sequence;
    RTK_TRY(rtk_sequence_create(allocator, def, &sequence, error));
    rtk_asset *asset = (rtk_asset *)sequence;
    const char *name = rtk_arena_text(&asset->arena, take->asset.name);
    if (!name) {
        rtk_release(sequence);
        return rtk_out_of_memory(error);
    }
    asset->name = name;
    *out = sequence;
    return RTK_OK;
}

rtk_status rtk_take_sequence(const rtk_allocator *allocator, const rtk_take *take,
                             const rtk_take_sequence_def *def, rtk_sequence **out,
                             rtk_error *error) {
    const rtk_take_info *info = &take->info;
    builder self = {info, def ? *def : (rtk_take_sequence_def){0}};
    self.arena.allocator = allocator ? *allocator : (rtk_allocator){0};
    RTK_TRY_AT(check_names(&self, take, error), error, "take: sequence: only: ");
    add_subjects(&self);
    rtk_sequence_marker *markers = room(&self, info->marker_count, sizeof *markers);
    for (size_t i = 0; markers && i < info->marker_count; i++)
        markers[i] =
            (rtk_sequence_marker){info->markers[i].name, seconds_at(info, info->markers[i].tick)};

    rtk_sequence_def sequence = rtk_sequence_default();
    sequence.rate = (rtk_frame_rate){info->tick_rate, 1};
    sequence.duration = seconds_at(info, info->last_tick);
    sequence.tracks = self.tracks.items;
    sequence.track_count = self.tracks.count;
    sequence.markers = markers;
    sequence.marker_count = info->marker_count;
    rtk_status status = self.failed ? rtk_out_of_memory(error)
                                    : create_named(allocator, &sequence, take, out, error);
    rtk_array_free(allocator, &self.tracks);
    rtk_arena_free(&self.arena);
    return status;
}
