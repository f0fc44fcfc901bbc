/* Root motion in an animation track: the route that its clips trace, as a function of time.
 *
 * The route is cut at knots: where a section starts or stops, and often wherever clips blend.
 * Where it stands at each knot is worked out once for a model, so any time costs one stretch. */
#include "sequence/track/root_motion.h"

#include "animation/animator/root_motion.h"
#include "animation/clip/clip.h"
#include "sequence/track/animation.h"
#include "world/entity.h"

#include <stdlib.h>

enum { KNOTS_AN_EASE = 16 };

/* One section's part in the route. */
typedef struct rtk_leg {
    const rtk_section *section;
    rtk_clip_play play;
    bool travels; /* One that does not still takes its share of a cross-fade. */
    size_t order;
    size_t outlasted_by; /* The nearest earlier leg that stops later, counting from 1, or 0. */
} leg;

typedef struct walker {
    rtk_world *world;
    const rtk_entity_state *entity;
    const rtk_route *route;
    rtk_step_part part;
} walker;

/* Of the first `count` legs, the last that has not stopped by that time, counting from 1, or 0. */
static size_t last_going(const leg *legs, size_t count, double time) {
    while (count && legs[count - 1].section->stop <= time)
        count = legs[count - 1].outlasted_by;
    return count;
}

/* ---- Travel ---- */

static rtk_travel leg_travel(const walker *self, const leg *each, double from, double to) {
    const rtk_clip_play *play = &each->play;
    const rtk_root_path *root =
        each->travels ? rtk_root_path_of(self->world, self->entity, play->clip, self->part) : NULL;
    if (!root)
        return (rtk_travel){0};
    rtk_clip_place first = rtk_clip_place_after(play, from - each->section->start, false);
    rtk_clip_place last = rtk_clip_place_after(play, to - each->section->start, false);
    return rtk_root_travel(root, first.time, last.time, last.laps - first.laps, play->from,
                           play->from + play->length);
}

/* From a knot to a time no later than the next: the mean of the legs, by their weights midway. */
static rtk_travel stretch(const walker *self, const rtk_route_knot *from, double to) {
    const rtk_route *route = self->route;
    rtk_travel sum = {0};
    double total = 0;
    for (size_t left = from->started; (left = last_going(route->legs, left, from->time)); left--) {
        const leg *each = &route->legs[left - 1];
        double weight = rtk_section_weight(each->section, (from->time + to) / 2);
        rtk_travel_accumulate(&sum, leg_travel(self, each, from->time, to), weight);
        total += weight;
    }
    total = rtk_max(total, 1);
    return rtk_travel_blended(
        (rtk_travel){sum.x / total, sum.y / total, sum.z / total, sum.yaw / total});
}

/* Kept beside the sequencer. NULL when out of memory. */
static const rtk_travel *places_at_knots(const walker *self, const rtk_sequencer_state *sequencer) {
    rtk_map *cache = &((rtk_sequencer_cache *)rtk_derived(sequencer))->root_paths;
    const rtk_allocator *allocator = &self->world->allocator;
    const rtk_route *route = self->route;
    uint64_t key = rtk_root_path_key(route, self->part, self->entity->def.model_key);
    rtk_travel *places = rtk_map_get(cache, key);
    if (places)
        return places;
    places = rtk_allocate(allocator, route->knot_count, sizeof *places);
    if (!places || !rtk_map_put(allocator, cache, key, places)) {
        rtk_free(allocator, places);
        return NULL;
    }
    places[0] = (rtk_travel){0};
    for (size_t i = 1; i < route->knot_count; i++)
        places[i] = rtk_travel_then(places[i - 1],
                                    stretch(self, &route->knots[i - 1], route->knots[i].time));
    return places;
}

rtk_travel rtk_route_travel(const rtk_sampling *sampling, const rtk_placement *placement,
                            rtk_step_part part, rtk_flicks outer_time) {
    const rtk_pass *pass = sampling->pass;
    double time = rtk_scope_time(&pass->sequence->scopes.items[placement->scope], outer_time);
    walker self = {pass->world, sampling->object, placement->section->detail, part};
    const rtk_travel *places = places_at_knots(&self, pass->sequencer);
    if (!places) {
        rtk_defer(self.world, rtk_out_of_memory(&self.world->error));
        return (rtk_travel){0};
    }
    size_t low = 0, high = self.route->knot_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (self.route->knots[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    const rtk_route_knot *last = &self.route->knots[low];
    return time > last->time ? rtk_travel_then(places[low], stretch(&self, last, time))
                             : places[low];
}

/* It sets out the way that the entity would face without root motion. */
static rtk_value sample_position(const rtk_sampling *sampling) {
    if (rtk_kind_of(sampling->object) != &rtk_entity_kind)
        return rtk_nil_value();
    rtk_vec3 own = rtk_sampled_scale(sampling);
    rtk_root_scale scale = rtk_root_scale_of(own);
    rtk_travel travel = rtk_chained_travel(sampling, RTK_WHOLE_STEPS);
    if (rtk_stretches_steps(own))
        travel = rtk_stretched_travel(&scale, travel, rtk_chained_travel(sampling, RTK_SIDE_STEPS));
    rtk_vec3 move = rtk_vec3_mul(rtk_travel_transform(travel).position, scale.even);
    return rtk_vec3_value(rtk_quat_rotate(rtk_steady_rotation(sampling), move));
}

/* A mirrored entity turns the other way. */
static rtk_value sample_rotation(const rtk_sampling *sampling) {
    rtk_travel travel = rtk_chained_travel(sampling, RTK_WHOLE_STEPS);
    rtk_quat turn = rtk_travel_transform(travel).rotation;
    return rtk_quat_value(travel.yaw == 0 ? turn
                                          : rtk_quat_reflect(turn, rtk_sampled_scale(sampling)));
}

/* ---- Compiling ---- */

static int compare_legs(const void *first, const void *second) {
    const leg *a = first, *b = second;
    double gap = a->section->start - b->section->start;
    return gap != 0 ? (gap > 0) - (gap < 0) : (a->order > b->order) - (a->order < b->order);
}

static int compare_knots(const void *first, const void *second) {
    double gap = ((const rtk_route_knot *)first)->time - ((const rtk_route_knot *)second)->time;
    return (gap > 0) - (gap < 0);
}

/* With no `out` it only counts. */
static size_t knots_of(const rtk_section *section, rtk_route_knot *out) {
    size_t count = 0;
    double length = section->stop - section->start;
    const double ends[] = {section->start, section->stop};
    const double eases[] = {rtk_min(section->ease_in, length), -rtk_min(section->ease_out, length)};
    for (size_t end = 0; end < RTK_COUNT(ends); end++) {
        for (int i = 0; i <= (eases[end] != 0 ? KNOTS_AN_EASE : 0); i++, count++) {
            if (out)
                out[count].time = ends[end] + eases[end] * i / KNOTS_AN_EASE;
        }
    }
    return count;
}

/* Whether, after that knot, anything plays but one leg at its full weight. */
static bool blends_after(const rtk_route *route, const rtk_route_knot *from) {
    size_t last = last_going(route->legs, from->started, from->time);
    if (!last)
        return false;
    return last_going(route->legs, last - 1, from->time) ||
           rtk_section_weight(route->legs[last - 1].section, (from->time + from[1].time) / 2) < 1;
}

/* Cuts long blends into short ones. With no `out` it only counts. */
static size_t refine_knots(const rtk_route *route, rtk_route_knot *out) {
    size_t count = 0;
    for (size_t i = 0; i < route->knot_count; i++) {
        const rtk_route_knot *from = &route->knots[i];
        double length = i + 1 < route->knot_count ? from[1].time - from->time : 0;
        int steps = rtk_blend_steps(length);
        if (steps > 1 && !blends_after(route, from))
            steps = 1;
        for (int step = 0; out && step < steps; step++)
            out[count + (size_t)step] = (rtk_route_knot){
                from->time + (step ? length * step / steps : 0), from->started, step > 0};
        count += (size_t)steps;
    }
    return count;
}

static rtk_status tie_knots(rtk_compiler *compiler, rtk_route *route) {
    for (size_t i = 0; i < route->leg_count; i++)
        route->knot_count += knots_of(route->legs[i].section, NULL);
    rtk_route_knot *knots =
        rtk_arena_new(&compiler->sequence->asset.arena, rtk_route_knot, route->knot_count);
    if (!knots)
        return rtk_out_of_memory(compiler->error);
    for (size_t i = 0, written = 0; i < route->leg_count; i++)
        written += knots_of(route->legs[i].section, knots + written);
    qsort(knots, route->knot_count, sizeof *knots, compare_knots);
    for (size_t i = 0, started = 0; i < route->knot_count; i++) {
        while (started < route->leg_count && route->legs[started].section->start <= knots[i].time)
            started++;
        knots[i] = (rtk_route_knot){knots[i].time, started};
    }
    route->knots = knots;
    size_t count = refine_knots(route, NULL);
    if (count == route->knot_count)
        return RTK_OK;
    knots = rtk_arena_new(&compiler->sequence->asset.arena, rtk_route_knot, count);
    if (!knots)
        return rtk_out_of_memory(compiler->error);
    route->knot_count = refine_knots(route, knots);
    route->knots = knots;
    return RTK_OK;
}

static bool travels(const rtk_section_def *def) {
    return def->root_motion && def->clip->root_motion;
}

static rtk_status trace(rtk_compiler *compiler, const rtk_section_def *sections, rtk_route *route) {
    route->leg_count = compiler->track->section_count;
    leg *legs = rtk_arena_new(&compiler->sequence->asset.arena, leg, route->leg_count);
    if (!legs)
        return rtk_out_of_memory(compiler->error);
    for (size_t i = 0; i < route->leg_count; i++) {
        rtk_section *section;
        RTK_TRY(rtk_compiler_section(compiler, &sections[i], NULL, &section));
        legs[i] = (leg){section, rtk_clip_play_of(&sections[i]), travels(&sections[i]), i};
        rtk_compiler_digest(compiler, legs[i].travels);
    }
    qsort(legs, route->leg_count, sizeof *legs, compare_legs);
    for (size_t i = 0; i < route->leg_count; i++)
        legs[i].outlasted_by = last_going(legs, i, legs[i].section->stop);
    route->legs = legs;
    return tie_knots(compiler, route);
}

rtk_status rtk_add_root_motion(rtk_compiler *compiler, const rtk_section_def *sections) {
    /* From the first section that travels to the last of any. */
    rtk_section_def whole = rtk_section_default();
    whole.mode = RTK_SECTION_ADDITIVE;
    whole.start = INFINITY;
    whole.stop = -INFINITY;
    for (size_t i = 0; i < compiler->track->section_count; i++) {
        whole.start = travels(&sections[i]) ? rtk_min(whole.start, sections[i].start) : whole.start;
        whole.stop = rtk_max(whole.stop, sections[i].stop);
    }
    if (isinf(whole.start))
        return RTK_OK;
    /* What it has carried over must hold from the first moment of each pass to the last. */
    if (compiler->track->accumulate) {
        whole.start = rtk_min(whole.start, 0);
        whole.stop = rtk_max(whole.stop, compiler->sequence->info.duration);
        rtk_compiler_digest(compiler, true);
    }
    rtk_route *route = rtk_arena_new(&compiler->sequence->asset.arena, rtk_route, 1);
    if (!route)
        return rtk_out_of_memory(compiler->error);
    uint32_t target;
    RTK_TRY(trace(compiler, sections, route));
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, NULL, &target));
    for (int turns = 0; turns < 2; turns++) {
        rtk_section *section;
        RTK_TRY(rtk_compiler_section(compiler, &whole, NULL, &section));
        section->name = "root motion";
        section->sample = turns ? sample_rotation : sample_position;
        section->detail = route;
        section->accumulates = compiler->track->accumulate;
        RTK_TRY(rtk_compiler_place(compiler, section,
                                   rtk_value_channel(target, turns ? "rotation" : "position"),
                                   RTK_NO_TARGET));
    }
    return RTK_OK;
}

/* ---- The limit ---- */

static rtk_status check_overlap(const rtk_sequence *sequence, const rtk_track_channel *channel,
                                rtk_error *error) {
    const rtk_placement *placements = sequence->placements.items + channel->first, *route = NULL;
    for (uint32_t i = 0; i < channel->count && !route; i++) {
        const rtk_section *section = placements[i].section;
        if (section->sample == sample_position || section->sample == sample_rotation)
            route = &placements[i];
    }
    for (uint32_t i = 0; route && i < channel->count; i++) {
        size_t count = rtk_span_list(sequence, rtk_span_at(sequence, placements[i].start, 0),
                                     channel->first, channel->count, NULL);
        if (count > RTK_MOST_ROOT_TRACKS)
            return rtk_fail(error, RTK_LIMIT,
                            "%s: root motion: %zu tracks move its target at %g s, past the limit "
                            "of %d at once",
                            route->section->track->label, count,
                            rtk_flicks_to_seconds(placements[i].start), RTK_MOST_ROOT_TRACKS);
    }
    return RTK_OK;
}

rtk_status rtk_check_root_motion(const rtk_sequence *sequence, rtk_error *error) {
    for (size_t i = 0; i < sequence->channels.count; i++) {
        if (sequence->channels.items[i].count > RTK_MOST_ROOT_TRACKS)
            RTK_TRY(check_overlap(sequence, &sequence->channels.items[i], error));
    }
    return RTK_OK;
}
