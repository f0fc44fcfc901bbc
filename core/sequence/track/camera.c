/* Camera track: each active shot is a layer over those that began before it, and over gameplay. */
#include "base/scalar.h"
#include "camera/brain.h"
#include "sequence/cast.h"
#include "sequence/compiler.h"
#include "sequence/player.h"
#include "sequence/shot.h"

static const rtk_placement *placement_at(const rtk_pass *pass, uint32_t index) {
    return &pass->sequence->placements.items[index];
}

static rtk_status film(const rtk_pass *pass, const rtk_track_channel *channel,
                       rtk_placements active, rtk_id brain, rtk_flicks time) {
    const rtk_track_shot *shot = rtk_track_shot_begin(pass, channel, brain);
    if (!shot)
        return pass->world->error.status;
    /* What lies under a shot at full weight is out of the picture. */
    size_t first = 0;
    for (size_t i = 1; i < active.count; i++) {
        const rtk_placement *placement = placement_at(pass, active.items[i]);
        if (rtk_placement_weight(pass->sequence, placement, time) >= 1 &&
            rtk_living_object(pass, placement->operand))
            first = i;
    }
    uint32_t layers = 0;
    for (size_t i = first; i < active.count; i++) {
        const rtk_placement *placement = placement_at(pass, active.items[i]);
        float weight = rtk_placement_weight(pass->sequence, placement, time);
        rtk_id vcam = rtk_needed_object(pass, placement->operand);
        if (vcam)
            RTK_TRY(
                rtk_track_shot_set_layer(pass->world, shot, layers++, vcam, rtk_minf(weight, 1)));
    }
    return rtk_track_shot_show(pass->world, shot, layers);
}

static void play(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active) {
    rtk_roles brains = rtk_roles_of(pass, channel->target);
    /* A skip has handed the picture back, and must not flash its last shot. */
    for (size_t i = 0; i < brains.count && !pass->is_cut_short; i++) {
        if (rtk_role_object(pass, &brains.items[i]))
            rtk_defer(pass->world,
                      rtk_blame(pass, placement_at(pass, active.items[0])->section->track,
                                film(pass, channel, active, brains.items[i].object,
                                     pass->sequencer->now)));
    }
}

static bool show(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active,
                 rtk_flicks last, rtk_flicks time) {
    (void)last;
    rtk_roles brains = rtk_roles_of(pass, channel->target);
    for (size_t i = 0; i < brains.count; i++) {
        rtk_id id = brains.items[i].object;
        const rtk_brain_object *brain = rtk_lookup(pass->world, id, &rtk_brain_kind);
        if (brain && rtk_blends_on_frames(brain) && rtk_track_shot_of(pass, channel, id))
            rtk_defer(pass->world, film(pass, channel, active, id, time));
    }
    return true;
}

static void leave(const rtk_pass *pass, const rtk_track_channel *channel) {
    rtk_roles brains = rtk_roles_of(pass, channel->target);
    for (size_t i = 0; i < brains.count; i++) {
        const rtk_track_shot *shot = rtk_track_shot_of(pass, channel, brains.items[i].object);
        if (shot)
            rtk_remove(shot);
    }
}

/* The shot whose ease would next have given the picture back, or NULL. */
static const rtk_section *next_to_ease_out(const rtk_pass *pass, const rtk_track_channel *channel) {
    for (uint32_t i = 0; i < channel->count; i++) {
        const rtk_placement *each = placement_at(pass, pass->sequence->by_stop[channel->first + i]);
        if (each->stop > pass->sequencer->now && each->section->ease_out > 0)
            return each->section;
    }
    return NULL;
}

static void hand_back(const rtk_pass *pass, const rtk_track_channel *channel) {
    rtk_roles brains = rtk_roles_of(pass, channel->target);
    for (size_t i = 0; i < brains.count; i++) {
        const rtk_track_shot *shot = rtk_track_shot_of(pass, channel, brains.items[i].object);
        const rtk_section *last = shot ? next_to_ease_out(pass, channel) : NULL;
        if (shot)
            rtk_defer(pass->world, rtk_track_shot_hand_back(pass, shot, last ? last->ease_out : 0,
                                                            last ? last->curve : NULL));
    }
}

static void end(const rtk_pass *pass, const rtk_track_channel *channel) {
    (pass->is_cut_short ? hand_back : leave)(pass, channel);
}

static void explain(const rtk_pass *pass, const rtk_placement *placement, const void *brain,
                    rtk_explanation *out) {
    (void)brain;
    out->value = out->written = rtk_object_value(rtk_living_object(pass, placement->operand));
}

static const rtk_player camera_player = {RTK_PLAY_CAMERAS, NULL,        play, leave, end,
                                         explain,          .show = show};

void rtk_hand_back_shots(const rtk_pass *pass) {
    for (size_t i = 0; i < pass->sequence->channels.count; i++) {
        if (pass->sequence->channels.items[i].player == &camera_player)
            hand_back(pass, &pass->sequence->channels.items[i]);
    }
}

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    rtk_track_channel channel = {&camera_player};
    uint32_t vcam;
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, "brain", &channel.target));
    RTK_TRY(rtk_compiler_target(compiler, def->vcam, "vcam", &vcam));
    rtk_section *section;
    RTK_TRY(rtk_compiler_section(compiler, def, NULL, &section));
    return rtk_compiler_place(compiler, section, channel, vcam);
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    {RTK_OPTION_TARGET,
     {"brain", "The target that shows the shots; by default the oldest brain.", RTK_FIELD_TEXT,
      offsetof(rtk_track_def, target)}},
    RTK_TRACK_OPTIONAL,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    {RTK_OPTION_TARGET,
     RTK_TEXT(rtk_section_def, vcam, "The target that films the shot.", .flags = RTK_REQUIRED)},
};

const rtk_track_kind rtk_camera_track = {
    {"camera", "Cuts and blends between vcams, over a brain's own choice.",
     RTK_OPTIONS(track_options), RTK_OPTIONS(section_options)},
    .overlap = RTK_OVERLAP_IS_COVERED,
    .add_section = add_section,
};
