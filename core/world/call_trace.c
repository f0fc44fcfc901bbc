#include "world/call_trace.h"

#include <stdio.h>
#include <string.h>

/* Only a whole hash sees a script's tables. A frame's calls get one until they have used this. */
enum { MOST_OBJECTS_HASHED_A_FRAME = 20000 };

/* Ids and asset keys differ in a replay, so they count only as being there. */
static uint64_t digest_part(uint64_t digest, rtk_part part) {
    for (size_t at = 0; at < part.size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        size_t left = part.size - at;
        memcpy(&word, (const char *)part.bytes + at, left < sizeof word ? left : sizeof word);
        rtk_key_sort sort = rtk_key_sort_of(word);
        digest =
            rtk_hash_word(digest, sort == RTK_KEY_OBJECT || sort == RTK_KEY_ASSET ? sort : word);
    }
    return digest;
}

static uint64_t digest_object(const void *object) {
    uint64_t digest = 0;
    for (unsigned i = 0; i < rtk_part_count(object); i++)
        digest = digest_part(digest, rtk_part_of(object, i));
    return digest;
}

/* The counts show what was destroyed. Mirrors are left out, as they change when they are read. */
static uint64_t digest_edits(const rtk_call_trace *self) {
    const uint32_t left_out = RTK_KIND_UNHASHED | RTK_KIND_UNRECORDED | RTK_KIND_SHARES;
    const rtk_store *store = &self->world->store;
    uint64_t sum = self->result;
    for (size_t i = 0; i < store->pools.count; i++) {
        const rtk_pool *pool = store->pools.items[i];
        if (pool->kind->flags & left_out)
            continue;
        /* A recorder's connections outlive a seek, so their number would mislead. */
        sum += pool->kind->flags & RTK_KIND_SCHEDULE ? 0 : pool->count;
        RTK_EACH_CHANGED (rtk_object, object, pool, self->revision)
            sum += rtk_record_of(object)->unrecorded ? 0 : digest_object(object);
    }
    return sum;
}

/* A table may hold for a moment what cannot be recorded, so a failure here is no error. */
static uint64_t hash_or_zero(rtk_world *world) {
    uint64_t hash;
    return rtk_world_hash(world, NULL, &hash) == RTK_OK ? hash : 0;
}

static rtk_status add_call(rtk_call_trace *self) {
    rtk_world *world = self->world;
    rtk_traced_call call = {digest_edits(self)};
    if (self->hashed < MOST_OBJECTS_HASHED_A_FRAME) {
        self->hashed += world->store.objects.count;
        call.hash = hash_or_zero(world);
    }
    return rtk_array_push(&world->allocator, &self->calls, call) ? RTK_OK
                                                                 : rtk_out_of_memory(&world->error);
}

static bool differs(rtk_call_trace *self, rtk_traced_call first) {
    return first.edits != digest_edits(self) ||
           (first.hash && first.hash != hash_or_zero(self->world));
}

void rtk_trace_call_begins(rtk_call_trace *self, const rtk_event *event) {
    if (self->depth++)
        return;
    self->result = 0;
    self->name[0] = '\0';
    const void *source = self->report ? rtk_lookup_any(self->world, event->source) : NULL;
    self->source = source ? rtk_label_of(source) : (rtk_label){"a destroyed object"};
    self->revision = self->world->store.revision;
}

void rtk_trace_result(rtk_call_trace *self, rtk_part result) {
    self->result = digest_part(self->result, result);
}

void rtk_trace_call_done(rtk_call_trace *self, const rtk_host_value *function,
                         const rtk_event *event) {
    rtk_rewind_report *report = self->report;
    if (--self->depth)
        return;
    if (!report) {
        rtk_defer(self->world, add_call(self));
        return;
    }
    if (self->next == self->end || !differs(self, self->calls.items[self->next++]))
        return;
    self->next = self->end;
    if (*self->name) {
        snprintf(report->caller, sizeof report->caller, "%s", self->name);
    } else if (function->asset.kind) {
        report->callback = function;
        snprintf(report->caller, sizeof report->caller, "'%.40s' callback of %s", event->name,
                 self->source.text);
    } else {
        bool has_place = event->argument_count && event->arguments[0].type == RTK_TYPE_TEXT;
        snprintf(report->caller, sizeof report->caller, "%s%s%.200s", self->source.text,
                 has_place ? " at " : "", has_place ? event->arguments[0].text : "");
    }
}
