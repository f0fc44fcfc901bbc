/* From a recorder to a take: each tick is shown in the world, and what has changed is noted. */
#include "base/error.h"
#include "base/key.h"
#include "base/map.h"
#include "io/take/fields.h"
#include "io/take/writer.h"

#include <lz4.h>

#include <string.h>

typedef struct channel {
    uint64_t identity; /* Of its name and type. */
    rtk_take_writer head, keys;
    size_t key_count, last_value_at;
    int64_t last_tick;
} channel;

typedef struct subject {
    rtk_take_writer head;
    RTK_ARRAY(channel) channels;
    int64_t seen_at;
    bool is_living;
} subject;

typedef struct recording {
    const rtk_allocator *allocator;
    rtk_take_writer frames;
    size_t frame_count;
    RTK_ARRAY(subject) subjects;
    rtk_map subject_numbers;  /* From 1, by id and name. */
    RTK_ARRAY(size_t) living; /* These subjects were seen on the last tick. */
    RTK_ARRAY(rtk_id) ids;
    int64_t first_tick, tick;
    subject *current;
    bool failed;
} recording;

static rtk_take_type take_type_of(rtk_type type) {
    rtk_take_type found = RTK_TAKE_BOOL;
    while (found < RTK_TAKE_TYPE_END && rtk_take_value_types[found] != type)
        found++;
    return found;
}

static channel *channel_for(recording *self, const char *prefix, const char *name,
                            rtk_take_type type) {
    subject *owner = self->current;
    uint64_t identity =
        rtk_hash_bytes(rtk_hash_bytes(type, prefix, strlen(prefix)), name, strlen(name));
    for (size_t i = 0; i < owner->channels.count; i++) {
        if (owner->channels.items[i].identity == identity)
            return &owner->channels.items[i];
    }
    channel added = {identity, {self->allocator}, {self->allocator}, .last_tick = self->first_tick};
    if (!rtk_array_push(self->allocator, &owner->channels, added))
        return NULL;
    channel *last = &owner->channels.items[owner->channels.count - 1];
    rtk_take_put_unsigned(&last->head, strlen(prefix) + strlen(name), 4);
    rtk_take_put_bytes(&last->head, prefix, strlen(prefix));
    rtk_take_put_bytes(&last->head, name, strlen(name) + 1);
    rtk_take_put_unsigned(&last->head, type, 1);
    return last;
}

/* The key is written, and taken back if its bytes are those of the one before. */
static void note(void *context, const char *prefix, const char *name, rtk_value value) {
    recording *self = context;
    if (value.type == RTK_TYPE_INTEGER)
        value = rtk_number_value((double)value.integer);
    if (take_type_of(value.type) == RTK_TAKE_TYPE_END)
        return;
    channel *target = channel_for(self, prefix, name, take_type_of(value.type));
    if (!target) {
        self->failed = true;
        return;
    }
    rtk_take_writer *keys = &target->keys;
    size_t key_at = keys->bytes.count;
    rtk_take_put_unsigned(keys, (uint64_t)(self->tick - target->last_tick), 4);
    size_t value_at = keys->bytes.count;
    rtk_take_put_value(keys, value);
    size_t size = keys->bytes.count - value_at;
    if (target->key_count && !keys->failed && size == key_at - target->last_value_at &&
        memcmp(keys->bytes.items + value_at, keys->bytes.items + target->last_value_at, size) ==
            0) {
        keys->bytes.count = key_at;
        return;
    }
    target->key_count++;
    target->last_value_at = value_at;
    target->last_tick = self->tick;
}

static subject *subject_for(recording *self, rtk_id id, const char *kind, const char *name) {
    rtk_map_entry *entry = rtk_map_insert(self->allocator, &self->subject_numbers,
                                          rtk_hash_word(id, rtk_name_of(name)));
    if (entry && !entry->number &&
        rtk_array_push(self->allocator, &self->subjects, (subject){{self->allocator}})) {
        entry->number = self->subjects.count;
        rtk_take_put_text(&self->subjects.items[entry->number - 1].head, kind);
        rtk_take_put_text(&self->subjects.items[entry->number - 1].head, name);
    }
    return entry && entry->number ? &self->subjects.items[entry->number - 1] : NULL;
}

static bool note_subjects(recording *self, rtk_world *world, const rtk_subject_type *type) {
    size_t count = rtk_objects(world, type->kind, NULL, 0);
    if (!rtk_array_reserve(self->allocator, &self->ids, count))
        return false;
    rtk_objects(world, type->kind, self->ids.items, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = type->name(world, self->ids.items[i]);
        if (!name)
            continue;
        self->current = subject_for(self, self->ids.items[i], type->kind, name);
        if (!self->current)
            return false;
        size_t number = (size_t)(self->current - self->subjects.items);
        if (!self->current->is_living && !rtk_array_push(self->allocator, &self->living, number))
            return false;
        self->current->is_living = true;
        self->current->seen_at = self->tick;
        note(self, "", "alive", rtk_bool_value(true));
        type->fields(world, self->ids.items[i], note, self);
    }
    return true;
}

/* A recorder with `only` leaves the clock alone, so the ticks are counted here. */
static rtk_status note_tick(void *context, rtk_world *world) {
    recording *self = context;
    for (const rtk_subject_type *type = rtk_subject_types; type->kind && !self->failed; type++)
        self->failed |= !note_subjects(self, world, type);
    size_t kept = 0;
    for (size_t i = 0; i < self->living.count; i++) {
        self->current = &self->subjects.items[self->living.items[i]];
        self->current->is_living = self->current->seen_at == self->tick;
        if (self->current->is_living)
            self->living.items[kept++] = self->living.items[i];
        else
            note(self, "", "alive", rtk_bool_value(false));
    }
    self->living.count = kept;
    self->tick++;
    return RTK_OK;
}

static rtk_status note_frame(void *context, const rtk_logged_frame *frame) {
    recording *self = context;
    rtk_take_put_frame(&self->frames, frame);
    self->frame_count++;
    return RTK_OK;
}

/* ---- The body ---- */

static void move_into(rtk_take_writer *body, rtk_take_writer *piece) {
    rtk_take_put_bytes(body, piece->bytes.items, piece->bytes.count);
    body->failed |= piece->failed;
    rtk_array_free(piece->allocator, &piece->bytes);
}

static void put_markers(rtk_take_writer *body, const rtk_world *world, rtk_recorder recorder) {
    size_t count = rtk_recorder_markers(world, recorder, NULL, 0);
    rtk_marker *markers = rtk_allocate(body->allocator, count, sizeof *markers);
    body->failed |= !markers;
    if (!markers)
        return;
    rtk_recorder_markers(world, recorder, markers, count);
    rtk_take_put_unsigned(body, count, 4);
    for (size_t i = 0; i < count; i++) {
        rtk_take_put_text(body, markers[i].name);
        rtk_take_put_unsigned(body, (uint64_t)markers[i].tick, 8);
    }
    rtk_free(body->allocator, markers);
}

/* Frees the recording as it goes. */
static void put_recording(rtk_take_writer *body, recording *self) {
    rtk_take_put_unsigned(body, self->frame_count, 4);
    move_into(body, &self->frames);
    rtk_take_put_unsigned(body, self->subjects.count, 4);
    for (size_t i = 0; i < self->subjects.count; i++) {
        subject *each = &self->subjects.items[i];
        move_into(body, &each->head);
        rtk_take_put_unsigned(body, each->channels.count, 4);
        for (size_t j = 0; j < each->channels.count; j++) {
            move_into(body, &each->channels.items[j].head);
            rtk_take_put_unsigned(body, each->channels.items[j].key_count, 4);
            move_into(body, &each->channels.items[j].keys);
        }
        rtk_array_free(self->allocator, &each->channels);
    }
    body->failed |= self->failed;
    rtk_array_free(self->allocator, &self->subjects);
    rtk_array_free(self->allocator, &self->living);
    rtk_array_free(self->allocator, &self->ids);
    rtk_map_free(self->allocator, &self->subject_numbers);
}

static rtk_status write_body(rtk_take_writer *body, rtk_world *world, rtk_recorder recorder) {
    rtk_value rate, first, last;
    RTK_TRY(rtk_get(world, rtk_world_id(world), "tick_rate", &rate));
    RTK_TRY(rtk_get(world, recorder.id, "first_tick", &first));
    RTK_TRY(rtk_get(world, recorder.id, "last_tick", &last));
    rtk_take_put_unsigned(body, (uint64_t)rate.integer, 4);
    rtk_take_put_unsigned(body, (uint64_t)first.integer, 8);
    rtk_take_put_unsigned(body, (uint64_t)last.integer, 8);
    put_markers(body, world, recorder);

    recording self = {
        body->allocator, {body->allocator}, .first_tick = first.integer, .tick = first.integer};
    rtk_status status = rtk_recorder_each_frame(world, recorder, note_frame, &self);
    if (status == RTK_OK)
        status = rtk_recorder_each_tick(world, recorder, note_tick, &self);
    put_recording(body, &self);
    return status;
}

static rtk_status read_back(rtk_take *take, const rtk_take_writer *body, rtk_error *error) {
    if (body->bytes.count > LZ4_MAX_INPUT_SIZE)
        return rtk_fail(error, RTK_LIMIT, "the take is past the limit of %d bytes",
                        LZ4_MAX_INPUT_SIZE);
    take->body.data = rtk_arena_copy(&take->asset.arena, body->bytes.items, body->bytes.count, 1);
    take->body.size = body->bytes.count;
    take->info.version = RTK_TAKE_VERSION;
    return take->body.data && !body->failed ? rtk_take_parse(take, error)
                                            : rtk_out_of_memory(error);
}

rtk_status rtk_take_record(const rtk_allocator *allocator, rtk_world *world, rtk_recorder recorder,
                           rtk_take **out, rtk_error *error) {
    rtk_take *take = rtk_asset_create(allocator, &rtk_take_kind, NULL);
    if (!take)
        return rtk_out_of_memory(error);
    rtk_take_writer body = {allocator};
    rtk_status status = write_body(&body, world, recorder);
    if (status == RTK_OK)
        status = read_back(take, &body, error);
    else
        rtk_error_set(error, status, "%s", rtk_world_error(world));
    rtk_array_free(allocator, &body.bytes);
    if (status == RTK_OK)
        *out = take;
    else
        rtk_release(take);
    return status;
}
