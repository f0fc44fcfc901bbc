/* The index that makes a tick cost what is active, not what exists. */
#include "sequence/player.h"

#include <stdlib.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* ---- Ordering ---- */

typedef struct ranked {
    int64_t ranks[3];
    uint32_t index;
} ranked;

static int compare_ranked(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    for (size_t i = 0; i < RTK_COUNT(a->ranks); i++) {
        if (a->ranks[i] != b->ranks[i])
            return COMPARE(a->ranks[i], b->ranks[i]);
    }
    return COMPARE(a->index, b->index);
}

static int compare_cues(const void *first, const void *second) {
    const rtk_cue *a = first, *b = second;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const rtk_flicks *)a, *(const rtk_flicks *)b);
}

static bool sort_placements(rtk_sequence *self, rtk_arena *scratch) {
    uint32_t count = (uint32_t)self->placements.count;
    rtk_placement *placements = self->placements.items;
    const rtk_placement *unsorted = rtk_arena_copy(scratch, placements, count, sizeof *placements);
    ranked *order = rtk_arena_new(scratch, ranked, count);
    uint32_t *by_stop = rtk_arena_new(&self->asset.arena, uint32_t, count);
    if (!unsorted || !order || !by_stop)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        int64_t stage = self->channels.items[unsorted[i].channel].player->stage;
        int64_t depth = self->scopes.items[unsorted[i].scope].depth;
        order[i] = (ranked){{stage << 32 | unsorted[i].channel, -depth, unsorted[i].start}, i};
    }
    qsort(order, count, sizeof *order, compare_ranked);
    for (uint32_t i = 0; i < count; i++) {
        placements[i] = unsorted[order[i].index];
        rtk_track_channel *channel = &self->channels.items[placements[i].channel];
        if (!channel->count++)
            channel->first = i;
        channel->some_keep |= placements[i].finish == RTK_FINISH_KEEP;
        channel->some_inherit |= placements[i].finish == RTK_FINISH_INHERIT;
        channel->some_require |= !placements[i].section->is_optional;
        channel->some_accumulate |= placements[i].section->accumulates;
        order[i] = (ranked){{channel->first, placements[i].stop}, i};
    }
    qsort(order, count, sizeof *order, compare_ranked);
    for (uint32_t i = 0; i < count; i++)
        by_stop[i] = order[i].index;
    self->by_stop = by_stop;
    return true;
}

/* ---- Building ---- */

static bool find_starts(rtk_sequence *self, rtk_arena *scratch) {
    size_t total = 2 * self->placements.count + 1;
    rtk_flicks *times = rtk_arena_new(scratch, rtk_flicks, total);
    if (!times)
        return false;
    for (size_t i = 0; i < self->placements.count; i++) {
        times[2 * i] = self->placements.items[i].start;
        times[2 * i + 1] = self->placements.items[i].stop;
    }
    qsort(times, total, sizeof *times, compare_times);
    uint32_t count = 1;
    for (size_t i = 1; i < total; i++) {
        if (times[i] != times[count - 1])
            times[count++] = times[i];
    }
    self->spans.count = count;
    self->spans.starts = rtk_arena_copy(&self->asset.arena, times, count, sizeof *times);
    return self->spans.starts != NULL;
}

/* Lists packed end to end. They are filled twice: to count while there are no items, then to
 * store. */
typedef struct lists {
    uint32_t *first, *items;
} lists;

static void put(lists *self, size_t list, uint32_t item) {
    if (self->items)
        self->items[self->first[list + 1]++] = item;
    else
        self->first[list + 2]++;
}

static bool make_room(lists *self, size_t count, rtk_arena *arena) {
    for (size_t i = 1; i < count + 2; i++)
        self->first[i] += self->first[i - 1];
    self->items = rtk_arena_new(arena, uint32_t, self->first[count + 1]);
    return self->items != NULL;
}

static void fill(const rtk_sequence *self, lists *nodes, lists *edges) {
    for (uint32_t i = 0; i < self->placements.count; i++) {
        size_t low = (size_t)rtk_span_at(self, self->placements.items[i].start, 0);
        size_t high = (size_t)rtk_span_at(self, self->placements.items[i].stop, (int64_t)low);
        put(edges, low, i);
        put(edges, high, i);
        for (low += self->spans.count, high += self->spans.count; low < high; low /= 2, high /= 2) {
            if (low % 2)
                put(nodes, low++, i);
            if (high % 2)
                put(nodes, --high, i);
        }
    }
}

static bool index_spans(rtk_sequence *self) {
    rtk_arena *arena = &self->asset.arena;
    size_t count = self->spans.count;
    lists nodes = {rtk_arena_new(arena, uint32_t, 2 * count + 2)};
    lists edges = {rtk_arena_new(arena, uint32_t, count + 2)};
    if (!nodes.first || !edges.first)
        return false;
    fill(self, &nodes, &edges);
    if (!make_room(&nodes, 2 * count, arena) || !make_room(&edges, count, arena))
        return false;
    fill(self, &nodes, &edges);
    self->spans = (rtk_spans){self->spans.count, self->spans.starts, nodes.first,
                              nodes.items,       edges.first,        edges.items};
    return true;
}

bool rtk_spans_build(rtk_sequence *sequence) {
    if (sequence->cues.count)
        qsort(sequence->cues.items, sequence->cues.count, sizeof(rtk_cue), compare_cues);
    rtk_arena scratch = {.allocator = sequence->asset.arena.allocator};
    bool built = sort_placements(sequence, &scratch) && find_starts(sequence, &scratch) &&
                 index_spans(sequence);
    rtk_arena_free(&scratch);
    return built;
}

/* ---- Reading ---- */

int64_t rtk_span_at(const rtk_sequence *sequence, rtk_flicks time, int64_t near) {
    const rtk_flicks *starts = sequence->spans.starts;
    int64_t low = -1, high = sequence->spans.count;
    if (near > 0 && starts[near - 1] <= time)
        low = near - 1;
    if (near + 2 < high && time < starts[near + 2])
        high = near + 2;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        if (starts[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static const uint32_t *first_at_least(const uint32_t *low, const uint32_t *high, uint32_t item) {
    while (low < high) {
        const uint32_t *middle = low + (high - low) / 2;
        if (*middle < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* From the back, so that it needs no second buffer. */
static void merge(uint32_t *list, size_t count, const uint32_t *added, size_t added_count) {
    for (size_t to = count + added_count; added_count;) {
        bool takes_own = count && list[count - 1] > added[added_count - 1];
        list[--to] = takes_own ? list[--count] : added[--added_count];
    }
}

size_t rtk_span_list(const rtk_sequence *sequence, int64_t span, uint32_t first, uint32_t count,
                     uint32_t *out) {
    const rtk_spans *spans = &sequence->spans;
    size_t total = 0;
    for (size_t node = span < 0 ? 0 : (size_t)span + spans->count; node; node /= 2) {
        const uint32_t *low = spans->node_items + spans->node_first[node];
        const uint32_t *high = spans->node_items + spans->node_first[node + 1];
        if (count < sequence->placements.count) {
            low = first_at_least(low, high, first);
            high = first_at_least(low, high, first + count);
        }
        if (out)
            merge(out, total, low, (size_t)(high - low));
        total += (size_t)(high - low);
    }
    return total;
}

rtk_placements rtk_span_edges(const rtk_sequence *sequence, int64_t span, int64_t other_span) {
    const rtk_spans *spans = &sequence->spans;
    uint32_t low = spans->edge_first[(span < other_span ? span : other_span) + 1];
    uint32_t high = spans->edge_first[(span < other_span ? other_span : span) + 1];
    return (rtk_placements){spans->edge_items + low, high - low};
}
