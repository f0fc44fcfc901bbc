/* Fade track, and the world's one fade, whose properties it drives. */
#include "sequence/compiler.h"
#include "sequence/sequencer.h"
#include "world/property.h"

RTK_STATE_BEGIN
typedef struct fade {
    rtk_object object;
    rtk_fade def;
    uint32_t unused;
} fade;
RTK_STATE_END

static const rtk_field fade_options[] = {
    RTK_FLOAT(rtk_fade, amount, "How much of the picture it hides.", RTK_RANGE(0, 1)),
    RTK_COLOR(rtk_fade, color, "What it fades to.", .initial = {0, 0, 0, 1}),
};

static const rtk_field fade_fields[] = {RTK_PADDING(fade, unused)};

const rtk_kind rtk_fade_kind = {
    .name = "fade",
    .size = sizeof(fade),
    .def = &(const rtk_struct){RTK_STRUCT("fade", rtk_fade, fade_options)},
    .def_offset = offsetof(fade, def),
    .fields = RTK_TABLE(fade, fade_fields),
};

static const rtk_fade clear = {0, {0, 0, 0, 1}};

rtk_fade rtk_world_fade(const rtk_world *world) {
    const fade *self = rtk_first(world, &rtk_fade_kind);
    if (!self)
        return clear;
    /* Sampling the track changes scratch memory and no state. */
    rtk_value amount = rtk_value_as_drawn((rtk_world *)world, self, "amount");
    return (rtk_fade){amount.type == RTK_TYPE_NUMBER ? (float)amount.number : self->def.amount,
                      self->def.color};
}

rtk_status rtk_world_set_fade(rtk_world *world, rtk_fade wanted) {
    const fade *self = rtk_first(world, &rtk_fade_kind);
    if (!self)
        return rtk_create(world, &rtk_fade_kind, &wanted, rtk_world_id(world))
                   ? RTK_OK
                   : world->error.status;
    RTK_TRY_AT(rtk_def_check(world, rtk_fade_kind.def, &wanted), &world->error, "fade: ");
    ((fade *)rtk_edit(self))->def = wanted;
    return RTK_OK;
}

static rtk_status provide(rtk_world *world, rtk_id *out) {
    if (!rtk_first(world, &rtk_fade_kind))
        RTK_TRY(rtk_world_set_fade(world, clear));
    *out = ((const rtk_object *)rtk_first(world, &rtk_fade_kind))->id;
    return RTK_OK;
}

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    uint32_t target;
    RTK_TRY(rtk_compiler_merge_target(
        compiler, (rtk_sequence_target){.kind = "fade", .provide = provide}, &target));
    const rtk_keyed *amount = &def->value;
    /* With neither a value nor keys, not even an empty list of them, its eases are the fade. */
    const rtk_keyed full = {rtk_number_value(1)};
    if (!amount->keys.count && !amount->keys.times && amount->constant.type == RTK_TYPE_NIL)
        amount = &full;
    if (rtk_keyed_is_empty(amount))
        return RTK_OK;
    RTK_TRY(rtk_compiler_drive(compiler, def, amount, target, "amount"));

    /* The amount alone eases, or a fade to white would come through grey. */
    rtk_section_def steady = *def;
    steady.ease_in = steady.ease_out = 0;
    steady.weight = 1;
    steady.mode = RTK_SECTION_ABSOLUTE;
    return rtk_compiler_drive(compiler, &steady, &(rtk_keyed){rtk_color_value(def->color)}, target,
                              "color");
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    RTK_TRACK_FINISH,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    RTK_SECTION_MIXING,
    {RTK_OPTION_KEYED,
     RTK_DOUBLE(rtk_section_def, value, "How much of the picture it hides; 1 unless given.")},
    {RTK_OPTION_PLAIN,
     RTK_COLOR(rtk_section_def, color, "What it fades to.", .initial = {0, 0, 0, 1})},
};

const rtk_track_kind rtk_fade_track = {
    {"fade", "Fades the picture to a colour.", RTK_OPTIONS(track_options),
     RTK_OPTIONS(section_options)},
    .add_section = add_section,
};
