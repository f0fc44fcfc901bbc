/* Custom track: tells a host's function when its section is entered, updated and left. The calls
 * wait in the queue of events, so that they may do anything to the sequencer that made them. */
#include "sequence/cast.h"
#include "sequence/compiler.h"
#include "sequence/player.h"
#include "world/events.h"

#include <math.h>

typedef struct custom {
    rtk_section_handler *handler;
    const rtk_host_value *context;
    rtk_value payload;
} custom;

/* The world holds the sequence until it next collects, which is never while events wait. */
struct rtk_custom_call {
    const custom *section;
    rtk_section_update update;
};

static const rtk_player custom_player;

/* ---- Calling ---- */

static rtk_status deliver(void *unused, rtk_world *world, const rtk_event *event) {
    (void)unused;
    const rtk_sequence_context *context = rtk_system_context(world, &rtk_sequence_system);
    struct rtk_custom_call call = context->calls.items[event->arguments[0].integer];
    const rtk_host_value *host = call.section->context;
    if (call.update.phase != RTK_SECTION_EXIT && call.update.target &&
        !rtk_alive(world, call.update.target))
        return RTK_OK;
    return call.section->handler(host ? rtk_host_value_context(host) : NULL, world, &call.update);
}

static const rtk_host_value courier = {{.kind = &rtk_host_value_kind, .name = ""}, {deliver}};

static void post(const rtk_pass *pass, struct rtk_custom_call call) {
    rtk_world *world = pass->world;
    if (!world->events.count)
        pass->context->calls.count = 0;
    rtk_value index = rtk_integer_value((int64_t)pass->context->calls.count);
    if (world->events_this_tick <= RTK_MAX_EVENTS_A_TICK &&
        !rtk_array_push(&world->allocator, &pass->context->calls, call))
        rtk_defer(world, rtk_out_of_memory(&world->error));
    else
        rtk_post(world, &courier, &(rtk_event){"custom track", rtk_world_id(world), 1, {index}});
}

typedef struct stretch {
    rtk_flicks from, to;
} stretch;

static void call(const rtk_pass *pass, const rtk_placement *placement, rtk_section_phase phase,
                 stretch times) {
    const rtk_sequence *sequence = pass->sequence;
    const rtk_sequencer_state *sequencer = pass->sequencer;
    const rtk_scope *scope = &sequence->scopes.items[placement->scope];
    const rtk_section *section = placement->section;
    const custom *self = section->detail;
    rtk_section_update update = {
        .phase = phase,
        .sequencer = {sequencer->object.id},
        .name = section->name,
        .payload = self->payload,
        .time = rtk_scope_time(scope, times.to),
        .previous_time = rtk_scope_time(scope, times.from),
        .start = section->start,
        .stop = section->stop,
        .rate = fabs(sequencer->def.rate) * scope->scale,
        .direction = rtk_sequencer_direction(sequencer),
        .status = (rtk_sequencer_status)sequencer->status,
        .jumped = pass->jumped,
        .weight = rtk_placement_weight(sequence, placement, times.to),
    };
    uint32_t target = sequence->channels.items[placement->channel].target;
    rtk_roles roles = rtk_roles_of(pass, target);
    /* A spawnable's section is entered just before its object appears. */
    if (!sequence->targets.items[target].name || (!roles.count && phase != RTK_SECTION_UPDATE)) {
        post(pass, (struct rtk_custom_call){self, update});
        return;
    }
    for (size_t i = 0; i < roles.count; i++) {
        update.target = roles.items[i].object;
        if (update.target && (phase == RTK_SECTION_EXIT || rtk_role_object(pass, &roles.items[i])))
            post(pass, (struct rtk_custom_call){self, update});
    }
}

/* ---- Entering and leaving ---- */

static rtk_flicks inside(const rtk_placement *placement, rtk_flicks time) {
    return time < placement->start  ? placement->start
           : time > placement->stop ? placement->stop
                                    : time;
}

/* One that is played right through in a tick is still entered, updated once and left. */
static void cross(const rtk_pass *pass, const rtk_placement *placement, stretch times, bool played,
                  bool is_near_end) {
    bool was_in = rtk_placement_covers(placement, times.from);
    bool is_in = rtk_placement_covers(placement, times.to);
    if (!played && !was_in && !is_in)
        return;
    stretch own = {inside(placement, times.from == RTK_NOWHERE ? times.to : times.from),
                   inside(placement, times.to == RTK_NOWHERE ? times.from : times.to)};
    if (is_near_end) {
        call(pass, placement, RTK_SECTION_ENTER, (stretch){own.from, is_in ? own.to : own.from});
        return;
    }
    if (!was_in)
        call(pass, placement, RTK_SECTION_UPDATE, own);
    call(pass, placement, RTK_SECTION_EXIT, own);
}

void rtk_cross_custom_sections(const rtk_pass *pass, rtk_flicks from, rtk_flicks to, bool played) {
    const rtk_sequence *sequence = pass->sequence;
    if (!sequence->has_custom_sections)
        return;
    int64_t span = rtk_span_at(sequence, from, 0), last = rtk_span_at(sequence, to, span);
    int64_t step = span < last ? 1 : -1;
    for (; span != last; span += step) {
        rtk_placements edges = rtk_span_edges(sequence, span, span + step);
        rtk_flicks edge = sequence->spans.starts[step > 0 ? span + 1 : span];
        /* Where one section gives way to another, the first is left before the second is
         * entered. */
        for (size_t i = 0; i < 2 * edges.count; i++) {
            uint32_t index = edges.items[i % edges.count];
            const rtk_placement *placement = &sequence->placements.items[index];
            bool enters = (step > 0 ? placement->start : placement->stop) == edge;
            if (rtk_channel_at(pass, index)->player == &custom_player &&
                enters == (i >= edges.count))
                cross(pass, placement, (stretch){from, to}, played, enters);
        }
    }
}

static void play(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active) {
    (void)channel;
    for (size_t i = 0; i < active.count && !pass->is_idle; i++)
        call(pass, &pass->sequence->placements.items[active.items[i]], RTK_SECTION_UPDATE,
             (stretch){pass->range_from, pass->sequencer->now});
}

static const rtk_player custom_player = {RTK_PLAY_CUSTOM, .play = play};

/* ---- Compiling ---- */

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    if (!def->handler)
        return rtk_fail(compiler->error, RTK_INVALID, "it needs a function to call");
    custom *self = rtk_arena_new(&compiler->sequence->asset.arena, custom, 1);
    if (!self)
        return rtk_out_of_memory(compiler->error);
    *self = (custom){def->handler, def->context, def->payload};
    RTK_TRY(rtk_compiler_use(compiler, self->context));
    RTK_TRY_AT(rtk_compiler_value(compiler, &self->payload), compiler->error, "payload: ");
    rtk_track_channel channel = {&custom_player};
    RTK_TRY(compiler->track->target
                ? rtk_compiler_target(compiler, compiler->track->target, NULL, &channel.target)
                : rtk_compiler_merge_target(compiler, (rtk_sequence_target){0}, &channel.target));
    rtk_section *section;
    RTK_TRY(rtk_compiler_section(compiler, def, NULL, &section));
    section->detail = self;
    compiler->sequence->has_custom_sections = true;
    return rtk_compiler_place(compiler, section, channel, RTK_NO_TARGET);
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    {RTK_OPTION_TARGET,
     RTK_TEXT(rtk_track_def, target, "The name or path of what its functions are given.")},
    RTK_TRACK_OPTIONAL,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    {RTK_OPTION_PAYLOAD, RTK_UNTYPED(rtk_section_def, payload, "What its functions are given.")},
    {RTK_OPTION_HANDLER,
     RTK_UNTYPED(rtk_section_def, handler, "What is called as it is entered, updated and left.")},
};

const rtk_track_kind rtk_custom_track = {
    {"custom", "Calls `on_enter`, `update` and `on_exit` for its sections.",
     RTK_OPTIONS(track_options), RTK_OPTIONS(section_options)},
    .add_section = add_section,
};
