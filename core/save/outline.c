#include "save/outline.h"

#include "animation/controller/controller.h"
#include "base/key.h"
#include "sequence/sequence.h"

#include <stdio.h>
#include <string.h>

static const char target_word[] = "target";

/* These names are a part of the format, and are also what an error shows. */
static bool add(rtk_arena *arena, rtk_outline *self, const char *sort, const char *whole,
                const char *part) {
    part = part ? part : "";
    size_t size = strlen(sort) + strlen(whole) + strlen(part) + sizeof " '.'";
    char *name = rtk_arena_allocate(arena, size, 1);
    if (name)
        snprintf(name, size, "%s '%s%s%s'", sort, whole, *part ? "." : "", part);
    self->names[self->count++] = name;
    return name != NULL;
}

static bool outline_controller(rtk_arena *arena, const rtk_controller *controller,
                               rtk_outline *out) {
    out->names = rtk_arena_new(arena, const char *, (size_t)controller->state_count + 1);
    bool ok = out->names != NULL;
    for (uint32_t i = 0; ok && i < controller->state_count; i++) {
        const rtk_state *state = &controller->states[i];
        ok = add(arena, out, "state", controller->layers[state->layer].def.name, state->path);
    }
    return ok;
}

static const char *name_of_target(const rtk_sequence *sequence, uint32_t index) {
    if (index == RTK_NO_TARGET)
        return "";
    const rtk_sequence_target *target = &sequence->targets.items[index];
    return target->name ? target->name : target->kind ? target->kind : "";
}

static bool outline_sequence(rtk_arena *arena, const rtk_sequence *sequence, rtk_outline *out) {
    out->names =
        rtk_arena_new(arena, const char *, sequence->targets.count + sequence->channels.count + 1);
    bool ok = out->names != NULL;
    for (uint32_t i = 0; ok && i < sequence->targets.count; i++)
        ok = add(arena, out, target_word, name_of_target(sequence, i),
                 sequence->targets.items[i].kind);
    for (uint32_t i = 0; ok && i < sequence->channels.count; i++) {
        const rtk_track_channel *channel = &sequence->channels.items[i];
        const char *path = channel->path;
        if (!path && channel->count)
            path = sequence->placements.items[channel->first].section->track->kind;
        ok = add(arena, out, "track", name_of_target(sequence, channel->target), path);
    }
    return ok;
}

bool rtk_outline_of(rtk_arena *arena, const rtk_asset *asset, rtk_outline *out) {
    *out = (rtk_outline){0};
    if (asset->kind == &rtk_controller_kind)
        return outline_controller(arena, (const rtk_controller *)asset, out);
    return asset->kind != &rtk_sequence_kind ||
           outline_sequence(arena, (const rtk_sequence *)asset, out);
}

uint32_t rtk_outline_target_count(rtk_outline outline) {
    uint32_t count = 0;
    while (count < outline.count &&
           strncmp(outline.names[count], target_word, strlen(target_word)) == 0)
        count++;
    return count;
}

const int32_t *rtk_pair_outlines(rtk_arena *arena, rtk_outline then, rtk_outline now) {
    int32_t *places = rtk_arena_new(arena, int32_t, (size_t)then.count + 1);
    /* Equal names are chained, and a name's entry has the first that is still free, from 1. */
    uint32_t *next = rtk_arena_new(arena, uint32_t, (size_t)now.count + 1);
    rtk_map first = {0};
    if (!places || !next || !rtk_map_reserve(&arena->allocator, &first, now.count))
        return NULL;
    for (uint32_t i = now.count; i > 0; i--) {
        rtk_map_entry *entry = rtk_map_insert(NULL, &first, rtk_name_of(now.names[i - 1]));
        next[i] = (uint32_t)entry->number;
        entry->number = i;
    }
    for (uint32_t i = 0; i < then.count; i++) {
        rtk_map_entry *entry = rtk_map_find(&first, rtk_name_of(then.names[i]));
        places[i] = entry ? (int32_t)entry->number - 1 : -1;
        if (entry)
            entry->number = next[entry->number];
    }
    rtk_map_free(&arena->allocator, &first);
    return places;
}
