/* One-shot sounds, and the list of all that is sounding. */
#include "sequence/sound.h"

#include "base/scalar.h"
#include "sequence/sequencer.h"
#include "world/property.h"

RTK_STATE_BEGIN
typedef struct one_shot {
    rtk_object object;
    rtk_sound_def def;
    int64_t subticks_played;
} one_shot;
RTK_STATE_END

static double file_time(const one_shot *self, double seconds_played) {
    return self->def.offset + seconds_played * self->def.rate;
}

static rtk_value get_time(rtk_world *world, const void *object) {
    const one_shot *self = object;
    return rtk_number_value(file_time(self, rtk_seconds_of(world, self->subticks_played)));
}

static const rtk_field sound_options[] = {
    RTK_NAME_OPTION(rtk_sound_def),
    RTK_TEXT(rtk_sound_def, file, "What the host plays, such as a WAV or Ogg file.",
             .flags = RTK_REQUIRED | RTK_READ_ONLY),
    RTK_OBJECT(rtk_sound_def, target, "entity", "The entity that it comes from."),
    RTK_DOUBLE(rtk_sound_def, offset, "How many seconds into the file it starts.",
               RTK_RANGE(0, 1e6), .flags = RTK_READ_ONLY),
    RTK_DOUBLE(rtk_sound_def, rate, "Its speed, which also changes its pitch.", .initial = {1},
               RTK_RANGE(0.001, 1000), .flags = RTK_READ_ONLY),
    RTK_DOUBLE(rtk_sound_def, duration, "The seconds after which it destroys itself.",
               .initial = {10}, RTK_RANGE(0, 1e6)),
    RTK_FLOAT(rtk_sound_def, volume, "What its samples are multiplied by.", .initial = {1},
              RTK_AT_LEAST(0)),
    RTK_BOOL(rtk_sound_def, unscaled, "Whether it ignores the world's `time_scale`."),
};

static const rtk_field sound_fields[] = {
    RTK_GETTER(RTK_FIELD_DOUBLE, "time", get_time, "How many seconds into the file it has come."),
    RTK_STATE(one_shot, subticks_played),
};

static void age_sounds(rtk_world *world, const rtk_step *step);

/* It runs before any callback of the tick, so a sound is first seen at its very start. */
static const rtk_system sound_system = {.stages = {[RTK_STAGE_TICK_START] = age_sounds}};

const rtk_kind rtk_sound_kind = {
    .name = "sound",
    .help = "A sound that plays once.",
    .system = &sound_system,
    .size = sizeof(one_shot),
    .def = &(const rtk_struct){RTK_STRUCT("sound", rtk_sound_def, sound_options)},
    .def_offset = offsetof(one_shot, def),
    .fields = &(const rtk_struct){RTK_STRUCT("sound", one_shot, sound_fields)},
};

static void age_sounds(rtk_world *world, const rtk_step *step) {
    RTK_EACH_RUNNING (one_shot, self, world, &rtk_sound_kind) {
        int64_t elapsed = self->def.unscaled ? RTK_SUBTICKS : step->subticks;
        int64_t life = rtk_subticks_of(world, rtk_max(self->def.duration - RTK_TIME_TOLERANCE, 0));
        if (self->subticks_played >= life - elapsed)
            rtk_remove(self);
        else if (elapsed)
            ((one_shot *)rtk_edit(self))->subticks_played += elapsed;
    }
}

rtk_sound_def rtk_sound_default(void) {
    rtk_sound_def def;
    rtk_struct_defaults(rtk_sound_kind.def, &def);
    return def;
}

rtk_status rtk_sound_create(rtk_world *world, const rtk_sound_def *def, rtk_id *out) {
    const rtk_object *self = rtk_create(world, &rtk_sound_kind, def, 0);
    if (!self)
        return world->error.status;
    if (out)
        *out = self->id;
    return RTK_OK;
}

static rtk_playing_sound describe(rtk_world *world, const one_shot *self) {
    const rtk_sound_def *def = &self->def;
    return (rtk_playing_sound){
        .source = self->object.id,
        .file = rtk_text(world, def->file_key),
        .target = {rtk_alive(world, def->target.id) ? def->target.id : 0},
        .time = get_time(world, self).number,
        .from = def->offset,
        .to = file_time(self, def->duration),
        .rate = def->rate * rtk_clock_speed(world, def->unscaled),
        .volume = def->volume,
    };
}

rtk_status rtk_world_sounds(rtk_world *world, rtk_playing_sound *out, size_t capacity,
                            size_t *count) {
    rtk_sound_list list = {out, capacity};
    RTK_TRY(rtk_list_audio_sections(world, &list));
    RTK_EACH (one_shot, self, world, &rtk_sound_kind)
        rtk_sound_list_add(&list, describe(world, self));
    *count = list.count;
    return RTK_OK;
}
