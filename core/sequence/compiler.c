#include "sequence/compiler.h"

#include "base/curve.h"
#include "base/field.h"
#include "base/scalar.h"
#include "base/value.h"
#include "sequence/values.h"
#include "world/shift.h"

#include <string.h>

/* ---- Copying ---- */

static void digest_word(rtk_compiler *compiler, uint64_t word) {
    compiler->sequence->asset.digest = rtk_hash_word(compiler->sequence->asset.digest, word);
}

void rtk_compiler_digest(rtk_compiler *compiler, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    digest_word(compiler, bits);
}

rtk_status rtk_compiler_text(rtk_compiler *compiler, const char **text) {
    if (!*text)
        return RTK_OK;
    digest_word(compiler, rtk_name_of(*text));
    *text = rtk_arena_text(&compiler->sequence->asset.arena, *text);
    return *text ? RTK_OK : rtk_out_of_memory(compiler->error);
}

rtk_status rtk_compiler_parameter_path(rtk_compiler *compiler, const char **name) {
    rtk_error whole = {0};
    rtk_error_append(&whole, "animator.parameters.%s", *name);
    const char *path = whole.message;
    RTK_TRY(rtk_compiler_text(compiler, &path));
    *name = path;
    return RTK_OK;
}

rtk_status rtk_compiler_use(rtk_compiler *compiler, const void *asset) {
    return rtk_asset_use(&compiler->sequence->asset, asset) ? RTK_OK
                                                            : rtk_out_of_memory(compiler->error);
}

rtk_status rtk_compiler_value(rtk_compiler *compiler, rtk_value *value) {
    if (value->type == RTK_TYPE_NIL)
        return RTK_OK;
    if (value->type == RTK_TYPE_OBJECT || !rtk_field_for_type(value->type))
        return rtk_fail(compiler->error, RTK_INVALID, "a sequence cannot hold %s",
                        rtk_type_name(value->type));
    if (value->type == RTK_TYPE_TEXT)
        return rtk_compiler_text(compiler, &value->text);
    if (value->type == RTK_TYPE_ASSET)
        return rtk_compiler_use(compiler, value->asset);
    if (value->type == RTK_TYPE_BOOL || value->type == RTK_TYPE_INTEGER) {
        digest_word(compiler,
                    value->type == RTK_TYPE_BOOL ? value->boolean : (uint64_t)value->integer);
        return RTK_OK;
    }
    RTK_TRY(rtk_field_accept(rtk_field_for_type(value->type), value, compiler->error));
    if (value->type == RTK_TYPE_NUMBER)
        rtk_compiler_digest(compiler, value->number);
    for (uint32_t i = 0; i < rtk_type_floats(value->type); i++)
        rtk_compiler_digest(compiler, value->floats[i]);
    return RTK_OK;
}

static rtk_status keep_steps(rtk_compiler *compiler, rtk_keyed *keyed) {
    rtk_keys *keys = &keyed->keys;
    *keys = (rtk_keys){.count = keys->count, .times = keys->times};
    if (!keys->times)
        return rtk_fail(compiler->error, RTK_INVALID, "the keys have no times");
    rtk_value *steps =
        rtk_arena_copy(&compiler->sequence->asset.arena, keyed->steps, keys->count, sizeof *steps);
    if (!steps)
        return rtk_out_of_memory(compiler->error);
    keyed->steps = steps;
    for (uint32_t i = 0; i < keys->count; i++) {
        if (!isfinite(keys->times[i]) || (i && keys->times[i] < keys->times[i - 1]))
            return rtk_fail(compiler->error, RTK_INVALID,
                            "key %u: its time is out of order or not finite", i + 1);
        if (steps[i].type != steps[0].type)
            return rtk_fail(compiler->error, RTK_INVALID, "key %u: expected %s, got %s", i + 1,
                            rtk_type_name(steps[0].type), rtk_type_name(steps[i].type));
        RTK_TRY_AT(rtk_compiler_value(compiler, &steps[i]), compiler->error, "key %u: ", i + 1);
    }
    return RTK_OK;
}

rtk_status rtk_compiler_keyed(rtk_compiler *compiler, rtk_keyed *keyed) {
    digest_word(compiler, keyed->facing);
    if (!keyed->keys.count) {
        *keyed = (rtk_keyed){.constant = keyed->constant, .facing = keyed->facing};
        return rtk_compiler_value(compiler, &keyed->constant);
    }
    keyed->constant = rtk_nil_value();
    RTK_TRY(keyed->steps ? keep_steps(compiler, keyed)
                         : rtk_keys_check(&keyed->keys, compiler->error));
    if (keyed->keys.width > 4)
        return rtk_fail(compiler->error, RTK_INVALID, "a key holds up to 4 numbers, not %u",
                        keyed->keys.width);
    return rtk_keys_keep(&compiler->sequence->asset, &keyed->keys)
               ? RTK_OK
               : rtk_out_of_memory(compiler->error);
}

rtk_status rtk_compiler_count(rtk_compiler *compiler, size_t nodes) {
    if (nodes > RTK_MAX_SEQUENCE_NODES - compiler->sequence->nodes)
        return rtk_fail(compiler->error, RTK_LIMIT,
                        "past the limit of %d sections and events, with sub-sequences expanded",
                        RTK_MAX_SEQUENCE_NODES);
    compiler->sequence->nodes += nodes;
    return RTK_OK;
}

/* ---- Targets and channels ---- */

static const rtk_allocator *allocator_of(const rtk_compiler *compiler) {
    return &compiler->sequence->asset.arena.allocator;
}

static rtk_map_entry *entry_for(rtk_compiler *compiler, rtk_map *map, uint64_t a, uint64_t b) {
    return rtk_map_insert(allocator_of(compiler), map, rtk_hash_word(rtk_hash_word(0, a), b) | 1);
}

rtk_status rtk_compiler_merge_target(rtk_compiler *compiler, rtk_sequence_target target,
                                     uint32_t *out) {
    rtk_sequence *sequence = compiler->sequence;
    rtk_map_entry unshared = {0};
    target.last_channel = 0;
    rtk_map_entry *entry = target.spawnable ? &unshared : NULL;
    if (!entry && target.name)
        entry = rtk_map_find(&compiler->spawnables, rtk_name_of(target.name));
    if (!entry)
        entry = entry_for(compiler, &compiler->targets, rtk_name_of(target.name),
                          rtk_name_of(target.kind));
    if (!entry ||
        (!entry->number && !rtk_array_push(allocator_of(compiler), &sequence->targets, target)))
        return rtk_out_of_memory(compiler->error);
    if (!entry->number)
        entry->number = sequence->targets.count;
    *out = (uint32_t)entry->number - 1;
    if (!sequence->targets.items[*out].needed_by)
        sequence->targets.items[*out].needed_by = target.needed_by;
    return RTK_OK;
}

rtk_status rtk_compiler_target(rtk_compiler *compiler, const char *name, const char *kind,
                               uint32_t *out) {
    if (name == compiler->track->target)
        name = compiler->info->target;
    else
        RTK_TRY(rtk_compiler_text(compiler, &name));
    rtk_sequence_target target = {name, kind, compiler->track->optional ? NULL : compiler->info};
    return rtk_compiler_merge_target(compiler, target, out);
}

static rtk_grasp grasp_of(const char *path) {
    static const char *const whole[] = {"position", "world_position", NULL};
    static const char *const height[] = {"position.y", "world_position.y", NULL};
    if (path && rtk_index_of(whole, path) >= 0)
        return RTK_GRASP_POSITION;
    return path && rtk_index_of(height, path) >= 0 ? RTK_GRASP_HEIGHT : RTK_GRASP_NONE;
}

rtk_status rtk_compiler_channel(rtk_compiler *compiler, rtk_track_channel channel, uint32_t *out) {
    rtk_sequence *sequence = compiler->sequence;
    uint64_t what = rtk_hash_word(rtk_name_of(channel.path), (uintptr_t)channel.player);
    rtk_map_entry *entry = entry_for(compiler, &compiler->channels, what, channel.target);
    rtk_sequence_target *target = &sequence->targets.items[channel.target];
    rtk_track_channel empty = {channel.player, channel.target, channel.path,
                               .former_channel = target->last_channel,
                               .grasp = grasp_of(channel.path)};
    if (!entry ||
        (!entry->number && !rtk_array_push(allocator_of(compiler), &sequence->channels, empty)))
        return rtk_out_of_memory(compiler->error);
    if (!entry->number)
        entry->number = target->last_channel = (uint32_t)sequence->channels.count;
    *out = (uint32_t)entry->number - 1;
    return RTK_OK;
}

/* ---- Warnings ---- */

rtk_status rtk_compiler_warn(rtk_compiler *compiler, const char *warning) {
    enum { MOST_WARNINGS = 32 };
    rtk_sequence *sequence = compiler->sequence;
    bool is_wanted = sequence->warnings.count < MOST_WARNINGS;
    for (size_t i = 0; is_wanted && i < sequence->warnings.count; i++)
        is_wanted = strcmp(sequence->warnings.items[i], warning) != 0;
    if (!is_wanted)
        return RTK_OK;
    const char *copy = rtk_arena_text(&sequence->asset.arena, warning);
    return copy && rtk_array_push(allocator_of(compiler), &sequence->warnings, copy)
               ? RTK_OK
               : rtk_out_of_memory(compiler->error);
}

/* ---- Sections ---- */

static double on_a_flick(const rtk_compiler *compiler, double seconds) {
    return rtk_flicks_to_seconds(rtk_compiler_flicks(compiler, seconds));
}

rtk_status rtk_compiler_settle(rtk_compiler *compiler, rtk_section_def *def) {
    if (isinf(def->stop) && def->stop > 0)
        def->stop = rtk_max(compiler->sequence->info.duration, def->start);
    def->start = on_a_flick(compiler, def->start);
    def->stop = on_a_flick(compiler, def->stop);
    if (def->stop < def->start)
        return rtk_fail(compiler->error, RTK_INVALID, "stop (%g) is before start (%g)", def->stop,
                        def->start);
    return rtk_compiler_text(compiler, &def->name);
}

rtk_value rtk_shift_key(const rtk_sampling *sampling, rtk_value value) {
    const rtk_outlet *outlet = sampling->outlet;
    const rtk_object *object = sampling->object;
    if (!outlet || sampling->section->mode != RTK_SECTION_ABSOLUTE ||
        !rtk_is_world_point(outlet->property.field, object->owner))
        return value;
    if (value.type == RTK_TYPE_INTEGER)
        value = rtk_number_value((double)value.integer);
    return rtk_shift_value(value, outlet->component, sampling->pass->sequencer->shifted);
}

static rtk_value sample_keyed(const rtk_sampling *sampling) {
    return rtk_shift_key(sampling, rtk_keyed_at(&sampling->section->keyed, sampling->time));
}

/* A track that lacks the option has been warned of it, and must not act on it. */
static bool takes_until_released(const rtk_compiler *compiler) {
    rtk_track_options options = rtk_track_type_describe(compiler->track->type)->section;
    for (size_t i = 0; i < options.count; i++) {
        if (options.items[i].field.offset == offsetof(rtk_section_def, until_released))
            return true;
    }
    return false;
}

rtk_status rtk_compiler_section(rtk_compiler *compiler, const rtk_section_def *def,
                                const rtk_keyed *keyed, rtk_section **out) {
    rtk_section *section = rtk_arena_new(&compiler->sequence->asset.arena, rtk_section, 1);
    if (!section)
        return rtk_out_of_memory(compiler->error);
    *section = (rtk_section){compiler->info, def->name,  def->start,  def->stop, def->ease_in,
                             def->ease_out,  def->curve, def->weight, def->mode};
    const double numbers[] = {def->start,    def->stop,   def->ease_in,
                              def->ease_out, def->weight, def->mode};
    for (size_t i = 0; i < RTK_COUNT(numbers); i++)
        rtk_compiler_digest(compiler, numbers[i]);
    section->until_released = def->until_released && takes_until_released(compiler);
    if (section->until_released)
        digest_word(compiler, true);
    if (def->curve != rtk_stock_curve("linear"))
        RTK_TRY(rtk_compiler_use(compiler, def->curve));
    *out = section;
    if (!keyed)
        return RTK_OK;
    section->keyed = *keyed;
    section->sample = sample_keyed;
    return rtk_compiler_keyed(compiler, &section->keyed);
}

rtk_status rtk_compiler_push(rtk_compiler *compiler, rtk_placement placement) {
    rtk_sequence *sequence = compiler->sequence;
    if (placement.start < 0)
        placement.start = 0;
    if (placement.stop > sequence->duration)
        placement.stop = sequence->duration + 1;
    if (placement.start < placement.stop &&
        !rtk_array_push(allocator_of(compiler), &sequence->placements, placement))
        return rtk_out_of_memory(compiler->error);
    return RTK_OK;
}

rtk_status rtk_compiler_place(rtk_compiler *compiler, const rtk_section *section,
                              rtk_track_channel channel, uint32_t operand) {
    rtk_placement placement = {section, rtk_compiler_flicks(compiler, section->start),
                               rtk_compiler_flicks(compiler, section->stop), .operand = operand,
                               .finish = compiler->track->finish};
    placement.stop += placement.stop == compiler->sequence->duration;
    RTK_TRY(rtk_compiler_channel(compiler, channel, &placement.channel));
    return rtk_compiler_push(compiler, placement);
}

rtk_status rtk_compiler_drive(rtk_compiler *compiler, const rtk_section_def *def,
                              const rtk_keyed *keyed, uint32_t target, const char *path) {
    if (rtk_keyed_is_empty(keyed))
        return RTK_OK;
    rtk_section *section;
    RTK_TRY(rtk_compiler_section(compiler, def, keyed, &section));
    return rtk_compiler_place(compiler, section, rtk_value_channel(target, path), RTK_NO_TARGET);
}
