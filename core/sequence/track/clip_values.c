/* The tracks that an animation section's clip has for properties and parameters. Each becomes a
 * section of that property's own, and so is mixed, restored and kept as any other. */
#include "animation/clip/clip.h"
#include "animation/machine/rig.h"
#include "base/value.h"
#include "sequence/track/animation.h"
#include "sequence/values.h"

typedef struct clip_value {
    const rtk_clip_play *play;
    const rtk_keys *keys;
} clip_value;

/* A clip's keys are bare numbers, which take the type of whatever they drive. */
static bool suits(const rtk_keys *keys, rtk_type type) {
    if (type == RTK_TYPE_BOOL || type == RTK_TYPE_NUMBER)
        return keys->width == 1;
    return keys->width == rtk_type_floats(type) || (type == RTK_TYPE_COLOR && keys->width == 3);
}

static rtk_value sample(const rtk_sampling *sampling) {
    const clip_value *self = sampling->section->detail;
    rtk_value value = {.type = rtk_outlet_type(sampling->outlet), .floats = {0, 0, 0, 1}};
    if (!suits(self->keys, value.type))
        return rtk_nil_value();
    double lead = rtk_clip_lead(sampling->pass, sampling->placement, self->play);
    rtk_keys_sample(self->keys,
                    rtk_clip_time_in(self->play, sampling->section, sampling->time, lead),
                    value.floats);
    if (value.type == RTK_TYPE_QUAT)
        return rtk_quat_value(rtk_quat_normalize(value.quat));
    if (value.type == RTK_TYPE_BOOL)
        return rtk_bool_value(value.floats[0] >= 0.5F);
    return rtk_shift_key(sampling,
                         value.type == RTK_TYPE_NUMBER ? rtk_number_value(value.floats[0]) : value);
}

static rtk_status add_value(rtk_compiler *compiler, const rtk_section_def *def,
                            const rtk_clip_track *track, const rtk_clip_play *play) {
    const char *path = track->target;
    uint32_t target;
    rtk_section *section;
    if (track->channel == RTK_CHANNEL_PARAMETER)
        RTK_TRY(rtk_compiler_parameter_path(compiler, &path));
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, "entity", &target));
    RTK_TRY(rtk_compiler_section(compiler, def, NULL, &section));
    section->mode = RTK_SECTION_ABSOLUTE;
    section->is_optional = true;
    section->sample = sample;
    section->detail = rtk_arena_copy(&compiler->sequence->asset.arena,
                                     &(clip_value){play, &track->keys}, 1, sizeof(clip_value));
    if (!section->detail)
        return rtk_out_of_memory(compiler->error);
    return rtk_compiler_place(compiler, section, rtk_value_channel(target, path), RTK_NO_TARGET);
}

rtk_status rtk_add_clip_values(rtk_compiler *compiler, const rtk_section_def *def,
                               const rtk_clip_play *play) {
    const rtk_clip_keys *keys = play->clip->keys;
    for (uint32_t i = 0; i < keys->value_track_count; i++) {
        if (keys->value_tracks[i].keys.count)
            RTK_TRY(add_value(compiler, def, &keys->value_tracks[i], play));
    }
    return RTK_OK;
}

void rtk_warn_of_clip_values(rtk_world *world, const rtk_entity_state *entity,
                             const rtk_clip *clip) {
    for (uint32_t i = 0; i < clip->keys->value_track_count; i++) {
        const rtk_clip_track *track = &clip->keys->value_tracks[i];
        rtk_outlet outlet;
        if (track->channel == RTK_CHANNEL_PROPERTY &&
            (rtk_outlet_find(world, entity->object.id, track->target, &outlet) != RTK_OK ||
             !suits(&track->keys, rtk_outlet_type(&outlet))))
            rtk_warn_of_track(world, entity, clip, "property", track->target);
    }
}
