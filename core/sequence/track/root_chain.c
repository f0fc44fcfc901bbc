/* The root motion of all the tracks and sub-sequences that move one entity, as one path.
 *
 * Each route goes on from where those before it ended, and where they overlap their speeds blend.
 * A route that is given a mark of its own starts a new chain. As within a route, the places at
 * knots are worked out once for a model, so that a seek gives what playing gives. */
#include "animation/animator/root_motion.h"
#include "sequence/track/root_motion.h"
#include "world/entity.h"

#include <stdlib.h>

enum { KNOTS_AN_OVERLAP = 16 };

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct knot {
    uint32_t chain;
    rtk_flicks time;
    rtk_travel place;
} knot;

/* One block, kept beside the sequencer. */
typedef struct chains {
    uint32_t *chain_of; /* For each placement of the channel. */
    size_t knot_count;
    knot knots[]; /* By chain, then by time. */
} chains;

typedef struct walker {
    const rtk_sampling *sampling;
    const rtk_sequence *sequence;
    const rtk_track_channel *channel;
    rtk_step_part part;
    const chains *chains;
} walker;

typedef struct active_list {
    uint32_t items[RTK_MOST_ROOT_TRACKS];
    size_t count;
} active_list;

/* A sequence with more than fit is refused when it is built. */
static void list_active(const rtk_sequence *sequence, const rtk_track_channel *channel,
                        rtk_flicks time, active_list *out) {
    int64_t span = rtk_span_at(sequence, time, 0);
    out->count = rtk_span_list(sequence, span, channel->first, channel->count, out->items);
}

static const rtk_placement *placement_at(const walker *self, uint32_t index) {
    return &self->sequence->placements.items[index];
}

static size_t place_in_channel(const walker *self, const rtk_placement *placement) {
    return (size_t)(placement - placement_at(self, self->channel->first));
}

static bool is_route(const walker *self, const rtk_placement *placement) {
    return placement->section->sample == self->sampling->section->sample;
}

static void list_routes(const walker *self, uint32_t chain, rtk_flicks time, active_list *out) {
    list_active(self->sequence, self->channel, time, out);
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        const rtk_placement *each = placement_at(self, out->items[i]);
        if (is_route(self, each) && self->chains->chain_of[place_in_channel(self, each)] == chain)
            out->items[kept++] = out->items[i];
    }
    out->count = kept;
}

/* ---- Travel ---- */

static rtk_travel route_between(const walker *self, const rtk_placement *route, rtk_flicks from,
                                rtk_flicks to) {
    return rtk_travel_then(
        rtk_travel_inverse(rtk_route_travel(self->sampling, route, self->part, from)),
        rtk_route_travel(self->sampling, route, self->part, to));
}

/* Midway to the next knot. One that stands still holds no other back. */
static double weight_after(const walker *self, const rtk_placement *route, const knot *from) {
    walker whole = *self;
    whole.part = RTK_WHOLE_STEPS;
    rtk_travel way = route_between(&whole, route, from->time, from[1].time);
    if (fabs(way.x) + fabs(way.y) + fabs(way.z) + fabs(way.yaw) < 1e-9)
        return 0;
    return rtk_placement_weight(self->sequence, route, (from->time + from[1].time) / 2);
}

static uint32_t depth_of(const walker *self, uint32_t placement) {
    return self->sequence->scopes.items[placement_at(self, placement)->scope].depth;
}

/* As with poses, a sub-sequence has what its parents' routes leave. */
static rtk_travel blend(const walker *self, const active_list *routes, const knot *from,
                        rtk_flicks to) {
    rtk_travel sum = {0};
    double total = 0, left = 1;
    for (size_t i = routes->count; i-- > 0;) {
        if (i + 1 < routes->count &&
            depth_of(self, routes->items[i]) != depth_of(self, routes->items[i + 1]))
            left = rtk_max(1 - total, 0);
        const rtk_placement *route = placement_at(self, routes->items[i]);
        double weight = weight_after(self, route, from) * left;
        rtk_travel_accumulate(&sum, route_between(self, route, from->time, to), weight);
        total += weight;
    }
    return total > 0 ? rtk_travel_blended((rtk_travel){sum.x / total, sum.y / total, sum.z / total,
                                                       sum.yaw / total})
                     : sum;
}

/* From a knot to a time no later than the next. */
static rtk_travel place_after(const walker *self, const knot *from, rtk_flicks to) {
    active_list routes = {.count = 0};
    if (to > from->time)
        list_routes(self, from->chain, from->time, &routes);
    if (!routes.count)
        return from->place;
    const rtk_placement *first = placement_at(self, routes.items[0]);
    return rtk_travel_then(from->place, routes.count == 1
                                            ? route_between(self, first, from->time, to)
                                            : blend(self, &routes, from, to));
}

static int compare_knots(const void *first, const void *second) {
    const knot *a = first, *b = second;
    return a->chain != b->chain ? COMPARE(a->chain, b->chain) : COMPARE(a->time, b->time);
}

static rtk_travel place_at(const walker *self, uint32_t chain, rtk_flicks time) {
    const knot *knots = self->chains->knots, sought = {chain, time};
    size_t low = 0, high = self->chains->knot_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_knots(&knots[middle], &sought) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low && knots[low - 1].chain == chain ? place_after(self, &knots[low - 1], time)
                                                : knots[low].place;
}

/* ---- Linking routes ---- */

typedef struct route_link {
    const rtk_placement *route;
    uint32_t chain;       /* The index of its first link. */
    rtk_flicks shared_to; /* From its start to here, an earlier one is still going. */
    rtk_flicks cut_to;    /* Earlier links have cut their overlaps into steps as far as here. */
    bool overlaps;
} route_link;

static int compare_links(const void *first, const void *second) {
    const rtk_placement *a = ((const route_link *)first)->route;
    const rtk_placement *b = ((const route_link *)second)->route;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a, b);
}

/* Whether the entity stands, as a route starts, on a mark that was not the earlier route's. */
static bool has_own_mark(const walker *self, const rtk_placement *route,
                         const rtk_placement *earlier) {
    active_list active;
    list_active(self->sequence, rtk_sibling_channel(self->sampling, "position"), route->start,
                &active);
    for (size_t i = 0; i < active.count; i++) {
        const rtk_placement *mark = placement_at(self, active.items[i]);
        bool is_new = mark->start >= earlier->stop ||
                      (mark->start > earlier->start && mark->scope != earlier->scope);
        if (mark->section->mode == RTK_SECTION_ABSOLUTE && is_new)
            return true;
    }
    return false;
}

/* Each route follows on from whichever before it stops last. Returns how many there are. */
static uint32_t link_routes(const walker *self, route_link *links) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->channel->count; i++) {
        const rtk_placement *each = placement_at(self, self->channel->first + i);
        if (is_route(self, each))
            links[count++] = (route_link){each};
    }
    qsort(links, count, sizeof *links, compare_links);
    route_link *leader = links;
    rtk_flicks cut_to = 0; /* It is of the leader's chain. */
    for (uint32_t i = 1; i < count; i++) {
        route_link *each = &links[i];
        bool outlasts = each->route->stop >= leader->route->stop;
        each->chain = has_own_mark(self, each->route, leader->route) ? i : leader->chain;
        if (each->chain == leader->chain && each->route->start < leader->route->stop) {
            each->overlaps = leader->overlaps = true;
            each->shared_to = outlasts ? leader->route->stop : each->route->stop;
            each->cut_to = cut_to;
            cut_to = each->shared_to > cut_to ? each->shared_to : cut_to;
        } else if (outlasts) {
            cut_to = 0;
        }
        leader = outlasts ? each : leader;
    }
    return count;
}

static size_t tie(const route_link *link, rtk_flicks time, knot *knots, size_t count) {
    if (time < link->route->start || time > link->route->stop)
        return count;
    if (knots)
        knots[count] = (knot){link->chain, time};
    return count + 1;
}

/* A long overlap leaves out what is already cut, so that many at once cost no more knots. */
static size_t cut_overlap(const route_link *link, knot *knots, size_t count) {
    rtk_flicks from = link->route->start;
    int steps = KNOTS_AN_OVERLAP;
    if (rtk_blend_steps(rtk_flicks_to_seconds(link->shared_to - from)) > steps) {
        from = link->cut_to > from ? link->cut_to : from;
        steps = rtk_blend_steps(rtk_flicks_to_seconds(link->shared_to - from));
    }
    rtk_flicks step = (link->shared_to - from) / steps;
    for (int i = 1; i < steps && step > 0; i++)
        count = tie(link, from + step * i, knots, count);
    return count;
}

/* Adds to `count` knots, and returns how many there then are. With no `knots` it only counts. */
static size_t tie_knots(const walker *self, const route_link *link, knot *knots, size_t count) {
    count = tie(link, link->route->start, knots, tie(link, link->route->stop, knots, count));
    count = cut_overlap(link, knots, count);
    const rtk_route *route = link->route->section->detail;
    for (size_t i = 0; link->overlaps && i < route->knot_count; i++) {
        if (!route->knots[i].is_filler)
            count = tie(link, rtk_outermost_time(self->sequence, link->route, route->knots[i].time),
                        knots, count);
    }
    return count;
}

static chains *chains_of_links(walker self, const route_link *links, uint32_t count) {
    size_t knot_count = 0;
    for (uint32_t i = 0; i < count; i++)
        knot_count = tie_knots(&self, &links[i], NULL, knot_count);
    size_t size =
        sizeof(chains) + knot_count * sizeof(knot) + self.channel->count * sizeof(uint32_t);
    chains *made = rtk_allocate(&self.sampling->pass->world->allocator, 1, size);
    if (!made)
        return NULL;
    *made = (chains){.chain_of = (uint32_t *)(made->knots + knot_count)};
    for (uint32_t i = 0; i < count; i++) {
        made->chain_of[place_in_channel(&self, links[i].route)] = links[i].chain;
        made->knot_count = tie_knots(&self, &links[i], made->knots, made->knot_count);
    }
    qsort(made->knots, knot_count, sizeof(knot), compare_knots);
    self.chains = made;
    for (knot *each = made->knots; each < made->knots + knot_count; each++)
        each->place =
            each > made->knots && each[-1].chain == each->chain
                ? place_after(&self, each - 1, each->time)
                : rtk_route_travel(self.sampling, links[each->chain].route, self.part, each->time);
    return made;
}

/* NULL when out of memory. */
static const chains *chains_of(const walker *self) {
    const rtk_pass *pass = self->sampling->pass;
    const rtk_allocator *allocator = &pass->world->allocator;
    const rtk_entity_state *entity = self->sampling->object;
    rtk_map *cache = &((rtk_sequencer_cache *)rtk_derived(pass->sequencer))->root_paths;
    uint64_t key = rtk_root_path_key(self->channel, self->part, entity->def.model_key);
    chains *found = rtk_map_get(cache, key);
    if (found)
        return found;
    route_link *links = rtk_allocate(allocator, self->channel->count, sizeof *links);
    found = links ? chains_of_links(*self, links, link_routes(self, links)) : NULL;
    rtk_free(allocator, links);
    if (found && rtk_map_put(allocator, cache, key, found))
        return found;
    rtk_free(allocator, found);
    return NULL;
}

/* ---- Sampling ---- */

static rtk_travel earlier_laps(const walker *self, uint32_t chain) {
    const rtk_sequencer_state *sequencer = self->sampling->pass->sequencer;
    if (!self->channel->some_accumulate || !sequencer->wraps)
        return (rtk_travel){0};
    rtk_play_range range = rtk_sequencer_range(sequencer, self->sequence);
    rtk_travel lap = rtk_travel_then(place_at(self, chain, range.high),
                                     rtk_travel_inverse(place_at(self, chain, range.low)));
    return rtk_travel_repeated(lap, (double)sequencer->wraps);
}

/* Every route that is active adds the chain's travel by its weight, so each gives only a part. */
static rtk_travel part_of(const walker *self, uint32_t chain, rtk_travel whole) {
    rtk_flicks time = self->sampling->outer_time;
    active_list routes;
    list_routes(self, chain, time - (time == self->sampling->placement->stop), &routes);
    double total = 0;
    for (size_t i = 0; i < routes.count; i++)
        total += rtk_placement_weight(self->sequence, placement_at(self, routes.items[i]), time);
    if (routes.count < 2 || total <= 1)
        return whole;
    return (rtk_travel){whole.x / total, whole.y / total, whole.z / total,
                        remainder(whole.yaw, 360) / total};
}

rtk_travel rtk_chained_travel(const rtk_sampling *sampling, rtk_step_part part) {
    const rtk_entity_state *entity = sampling->object;
    if (rtk_kind_of(entity) != &rtk_entity_kind || !entity->def.model_key)
        return (rtk_travel){0};
    const rtk_pass *pass = sampling->pass;
    walker self = {sampling, pass->sequence,
                   &pass->sequence->channels.items[sampling->placement->channel], part};
    self.chains = chains_of(&self);
    if (!self.chains) {
        rtk_defer(pass->world, rtk_out_of_memory(&pass->world->error));
        return (rtk_travel){0};
    }
    uint32_t chain = self.chains->chain_of[place_in_channel(&self, sampling->placement)];
    return part_of(
        &self, chain,
        rtk_travel_then(earlier_laps(&self, chain), place_at(&self, chain, sampling->outer_time)));
}
