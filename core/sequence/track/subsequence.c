/* Sub-sequence track: copies a compiled sequence's placements into its parent's time, so that
 * playing knows nothing of nesting. */
#include "base/key.h"
#include "base/scalar.h"
#include "base/suggest.h"
#include "sequence/compiler.h"

#include <string.h>

/* One use of a child. */
typedef struct nesting {
    rtk_compiler *compiler;
    const rtk_section_def *def;
    const rtk_sequence *child;
    rtk_flicks start, stop, offset; /* `stop` is past the parent's end if it reaches that. */
    uint32_t first_scope;
    uint32_t *targets; /* The parent's for each of the child's. */
} nesting;

static const rtk_allocator *allocator_of(const nesting *self) {
    return &self->compiler->sequence->asset.arena.allocator;
}

static rtk_flicks to_parent_time(const nesting *self, rtk_flicks time) {
    if (self->def->rate == 1)
        return self->start + time - self->offset;
    double elapsed = rtk_clamp((double)(time - self->offset) / self->def->rate, -0x1p61, 0x1p61);
    return self->start + (rtk_flicks)floor(elapsed + 0.5);
}

/* ---- Targets ---- */

/* An alias for "actor" also covers "actor/hand". Gives what follows it, or NULL. */
static const char *after_alias(const rtk_alias *alias, const char *name) {
    size_t length = strlen(alias->name);
    bool matches = name && strncmp(name, alias->name, length) == 0;
    return matches && (!name[length] || name[length] == '/') ? name + length : NULL;
}

static rtk_status check_alias(const nesting *self, const rtk_alias *alias) {
    if (!alias->name || !alias->target)
        return rtk_fail(self->compiler->error, RTK_INVALID, "each needs a name and a target");
    rtk_suggestion suggestion = {.wrong = alias->name};
    for (size_t i = 0; i < self->child->targets.count; i++) {
        if (after_alias(alias, self->child->targets.items[i].name))
            return RTK_OK;
    }
    for (size_t i = 0; i < self->child->targets.count; i++)
        rtk_suggest(&suggestion, self->child->targets.items[i].name);
    return rtk_fail_unknown(self->compiler->error, "target", &suggestion);
}

static rtk_status rename_target(const nesting *self, rtk_sequence_target *target) {
    for (size_t i = 0; i < self->def->binding_count; i++) {
        const char *rest = after_alias(&self->def->bindings[i], target->name);
        if (!rest)
            continue;
        const char *head = self->def->bindings[i].target;
        size_t head_length = strlen(head), rest_size = strlen(rest) + 1;
        char *name =
            rtk_arena_new(&self->compiler->sequence->asset.arena, char, head_length + rest_size);
        if (!name)
            return rtk_out_of_memory(self->compiler->error);
        memcpy(name, head, head_length + 1);
        memcpy(name + head_length, rest, rest_size);
        rtk_compiler_digest(self->compiler, (double)(rtk_name_of(name) & RTK_KEY_PAYLOAD_MASK));
        target->name = name;
        target->spawnable = NULL;
        break;
    }
    return RTK_OK;
}

static rtk_status add_targets(nesting *self) {
    for (size_t i = 0; i < self->def->binding_count; i++)
        RTK_TRY_AT(check_alias(self, &self->def->bindings[i]), self->compiler->error, "bindings: ");
    for (size_t i = 0; i < self->child->targets.count; i++) {
        rtk_sequence_target target = self->child->targets.items[i];
        if (self->compiler->track->optional)
            target.needed_by = NULL;
        RTK_TRY(rename_target(self, &target));
        RTK_TRY(rtk_compiler_merge_target(self->compiler, target, &self->targets[i]));
    }
    return RTK_OK;
}

/* ---- Time ---- */

static rtk_status add_scopes(nesting *self, const rtk_section *section) {
    rtk_sequence *parent = self->compiler->sequence;
    double start = self->def->start, rate = self->def->rate;
    double offset = rtk_flicks_to_seconds(self->offset);
    self->first_scope = (uint32_t)parent->scopes.count;
    for (size_t i = 0; i < self->child->scopes.count; i++) {
        rtk_scope scope = self->child->scopes.items[i];
        scope.section = i ? scope.section : section;
        scope.parent = i ? scope.parent + self->first_scope : 0;
        scope.depth++;
        scope.shift += (offset - start * rate) * scope.scale;
        scope.scale *= rate;
        scope.frozen = rtk_min(start + (scope.frozen - offset) / rate, parent->info.duration);
        if (!rtk_array_push(allocator_of(self), &parent->scopes, scope))
            return rtk_out_of_memory(self->compiler->error);
    }
    return RTK_OK;
}

/* A child that ends before its section does holds its last moment. */
static rtk_status add_placement(const nesting *self, rtk_placement placement) {
    const rtk_sequence *parent = self->compiler->sequence;
    rtk_track_channel channel = self->child->channels.items[placement.channel];
    const rtk_spawnable_def *own = self->child->targets.items[channel.target].spawnable;
    channel.target = self->targets[channel.target];
    bool is_replaced = own && own != parent->targets.items[channel.target].spawnable;
    if (is_replaced && strcmp(placement.section->track->kind, "spawnable") == 0)
        return RTK_OK;

    rtk_flicks start = to_parent_time(self, placement.start);
    rtk_flicks stop =
        placement.stop > self->child->duration ? self->stop : to_parent_time(self, placement.stop);
    placement.start = start > self->start ? start : self->start;
    placement.stop = stop < self->stop ? stop : self->stop;
    placement.scope += self->first_scope;
    if (placement.operand != RTK_NO_TARGET)
        placement.operand = self->targets[placement.operand];
    if (placement.finish == RTK_FINISH_INHERIT)
        placement.finish = self->compiler->track->finish;
    RTK_TRY(rtk_compiler_channel(self->compiler, channel, &placement.channel));
    return rtk_compiler_push(self->compiler, placement);
}

/* An event on a section's stop belongs to whatever plays on from there, unless the child ends. */
static rtk_status add_cue(const nesting *self, rtk_cue cue) {
    rtk_sequence *parent = self->compiler->sequence;
    rtk_flicks last = cue.time == self->child->duration ? self->stop : self->stop - 1;
    cue.time = to_parent_time(self, cue.time);
    cue.order = (uint32_t)parent->cues.count;
    if (cue.time < self->start || cue.time < 0 || cue.time > last || cue.time > parent->duration)
        return RTK_OK;
    return rtk_array_push(allocator_of(self), &parent->cues, cue)
               ? RTK_OK
               : rtk_out_of_memory(self->compiler->error);
}

static rtk_status flatten(nesting *self) {
    rtk_section *section;
    RTK_TRY(rtk_compiler_section(self->compiler, self->def, NULL, &section));
    rtk_compiler_digest(self->compiler, self->def->rate);
    rtk_compiler_digest(self->compiler, self->def->offset);
    RTK_TRY(add_targets(self));
    RTK_TRY(add_scopes(self, section));
    for (size_t i = 0; i < self->child->placements.count; i++)
        RTK_TRY(add_placement(self, self->child->placements.items[i]));
    for (size_t i = 0; i < self->child->cues.count; i++)
        RTK_TRY(add_cue(self, self->child->cues.items[i]));
    return RTK_OK;
}

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    rtk_sequence *parent = compiler->sequence;
    const rtk_sequence *child = def->sequence;
    if (def->binding_count && !def->bindings)
        return rtk_fail(compiler->error, RTK_INVALID, "bindings: must be given");
    if (!(def->rate > 0))
        return rtk_fail(compiler->error, RTK_INVALID, "rate: must be greater than 0, not %g",
                        def->rate);
    if (child->depth == RTK_MAX_SEQUENCE_DEPTH)
        return rtk_fail(compiler->error, RTK_LIMIT, "sub-sequences are nested past the limit of %d",
                        RTK_MAX_SEQUENCE_DEPTH);
    if (parent->depth <= child->depth)
        parent->depth = child->depth + 1;
    parent->has_custom_sections |= child->has_custom_sections;
    parent->has_clip_events |= child->has_clip_events;
    for (size_t i = 0; i < child->warnings.count; i++)
        RTK_TRY(rtk_compiler_warn(compiler, child->warnings.items[i]));

    nesting self = {compiler,
                    def,
                    child,
                    rtk_compiler_flicks(compiler, def->start),
                    rtk_compiler_flicks(compiler, def->stop),
                    rtk_flicks_of(def->offset, child->info.rate)};
    self.stop += self.stop == parent->duration;
    self.targets = rtk_allocate(allocator_of(&self), child->targets.count, sizeof *self.targets);
    rtk_status status = self.targets ? flatten(&self) : rtk_out_of_memory(compiler->error);
    rtk_free(allocator_of(&self), self.targets);
    return status;
}

static double natural_length(const rtk_section_def *def) {
    bool is_valid = rtk_asset_is(def->sequence, &rtk_sequence_kind) && def->rate > 0;
    return is_valid ? (def->sequence->info.duration - def->offset) / def->rate : 0;
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    RTK_TRACK_OPTIONAL,
    RTK_TRACK_FINISH,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    {RTK_OPTION_PLAIN, RTK_ASSET(rtk_section_def, sequence, "sequence", "The sub-sequence to play.",
                                 .flags = RTK_REQUIRED)},
    RTK_SECTION_PLAYBACK,
    {RTK_OPTION_ALIASES,
     RTK_UNTYPED(rtk_section_def, bindings, "Our targets, by the sub-sequence's names for them.")},
};

const rtk_track_kind rtk_sequence_track = {
    {"sequence", "Plays other sequences within this one.", RTK_OPTIONS(track_options),
     RTK_OPTIONS(section_options)},
    .add_section = add_section,
    .natural_length = natural_length,
};
