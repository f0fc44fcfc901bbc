#include "sequence/shot.h"

#include "base/scalar.h"
#include "sequence/cast.h"
#include "sequence/player.h"

#include <retake/camera.h>

RTK_STATE_BEGIN
struct rtk_track_shot {
    rtk_object object;
    rtk_id sequencer; /* 0 once it is handed back. */
    rtk_id stand_in;
    rtk_asset_key curve;
    int64_t subticks, subticks_left;
    uint32_t channel;
    uint32_t unscaled;
};

typedef struct layer {
    rtk_override override;
    rtk_vcam vcam;
    double weight;
} layer;
RTK_STATE_END

static void remove_if_alive(const rtk_world *world, rtk_id id) {
    if (id && rtk_alive(world, id))
        rtk_remove(rtk_lookup_any(world, id));
}

static void shot_destroyed(rtk_world *world, const void *object) {
    remove_if_alive(world, ((const rtk_track_shot *)object)->stand_in);
}

static const rtk_field shot_fields[] = {
    RTK_STATE_OBJECT_OF(rtk_track_shot, sequencer, "sequencer"),
    RTK_STATE_OBJECT_OF(rtk_track_shot, stand_in, "vcam"),
    RTK_STATE_ASSET_OF(rtk_track_shot, curve, "curve", 0),
    RTK_STATE(rtk_track_shot, subticks),
    RTK_STATE(rtk_track_shot, subticks_left),
    RTK_STATE(rtk_track_shot, channel),
    RTK_STATE(rtk_track_shot, unscaled),
};

static const rtk_field layer_fields[] = {
    RTK_STATE_OBJECT_OF(layer, override, "override"),
    RTK_STATE_OBJECT_OF(layer, vcam, "vcam"),
    RTK_STATE(layer, weight),
};

static rtk_status check_shot(rtk_world *world, const void *object) {
    const rtk_track_shot *self = object;
    const rtk_sequencer_state *sequencer = rtk_lookup(world, self->sequencer, &rtk_sequencer_kind);
    const rtk_sequence *sequence = sequencer ? rtk_held(world, sequencer->def.sequence_key) : NULL;
    RTK_EXPECT(world, !sequence || self->channel < sequence->channels.count, "channel");
    RTK_EXPECT(world, self->subticks >= 0 && self->subticks_left > INT64_MIN / 2, "subticks");
    return RTK_OK;
}

const rtk_kind rtk_track_shot_kind = {
    .name = "sequence shot",
    .check = check_shot,
    .owned_by = "brain",
    .size = sizeof(rtk_track_shot),
    .fields = &(const rtk_struct){RTK_STRUCT("sequence shot", rtk_track_shot, shot_fields)},
    .lists = {RTK_LIST("layers", layer, layer_fields)},
    .destroy = shot_destroyed,
};

/* ---- While a track drives it ---- */

static uint32_t number_of(const rtk_pass *pass, const rtk_track_channel *channel) {
    return (uint32_t)(channel - pass->sequence->channels.items);
}

uint32_t *rtk_edit_shot_channel(const rtk_track_shot *self, rtk_id sequencer) {
    return self->sequencer == sequencer ? &((rtk_track_shot *)rtk_edit(self))->channel : NULL;
}

const rtk_track_shot *rtk_track_shot_of(const rtk_pass *pass, const rtk_track_channel *channel,
                                        rtk_id brain) {
    RTK_EACH_OWNED (rtk_track_shot, each, pass->world, brain, &rtk_track_shot_kind) {
        if (each->sequencer == pass->sequencer->object.id &&
            each->channel == number_of(pass, channel))
            return each;
    }
    return NULL;
}

const rtk_track_shot *rtk_track_shot_begin(const rtk_pass *pass, const rtk_track_channel *channel,
                                           rtk_id brain) {
    const rtk_track_shot *existing = rtk_track_shot_of(pass, channel, brain);
    rtk_track_shot *self =
        existing ? NULL : rtk_create(pass->world, &rtk_track_shot_kind, NULL, brain);
    if (!self)
        return existing;
    self->sequencer = pass->sequencer->object.id;
    self->channel = number_of(pass, channel);
    return self;
}

static const layer *layers_of(const rtk_track_shot *self) {
    return rtk_items(self, 0);
}

rtk_status rtk_track_shot_set_layer(rtk_world *world, const rtk_track_shot *self, uint32_t index,
                                    rtk_id vcam, float weight) {
    if (index == rtk_item_count(self, 0))
        RTK_TRY(rtk_append_item(self, 0, &(layer){{0}}));
    /* A script can find the override and destroy it, so a layer may need another. */
    if (!rtk_alive(world, layers_of(self)[index].override.id)) {
        rtk_override created;
        RTK_TRY(
            rtk_override_create(world, (rtk_brain){self->object.owner}, self->object.id, &created));
        ((layer *)rtk_edit_items(self, 0))[index].override = created;
    }
    if (layers_of(self)[index].vcam.id != vcam || layers_of(self)[index].weight != weight) {
        layer *changed = (layer *)rtk_edit_items(self, 0) + index;
        *changed = (layer){changed->override, {vcam}, weight};
    }
    return RTK_OK;
}

/* Two shots that fill the picture share one override, which the brain reports as their blend. */
static rtk_status show(rtk_world *world, const rtk_track_shot *self, float strength) {
    const layer *layers = layers_of(self);
    uint32_t count = rtk_item_count(self, 0);
    bool is_pair = count >= 2 && strength == 1 && layers[0].weight == 1;
    for (uint32_t i = 0; i < count; i++) {
        if (!rtk_alive(world, layers[i].override.id))
            continue;
        rtk_vcam none = {0}, own = rtk_alive(world, layers[i].vcam.id) ? layers[i].vcam : none;
        RTK_TRY(
            rtk_override_set(world, layers[i].override, is_pair && i == 1 ? layers[0].vcam : none,
                             is_pair && i == 0 ? none : own, (float)layers[i].weight * strength));
    }
    return RTK_OK;
}

rtk_status rtk_track_shot_show(rtk_world *world, const rtk_track_shot *self, uint32_t count) {
    for (uint32_t last; (last = rtk_item_count(self, 0)) > count;) {
        remove_if_alive(world, layers_of(self)[last - 1].override.id);
        rtk_remove_item(self, 0, last - 1);
    }
    return show(world, self, 1);
}

/* ---- Handing back ---- */

static bool will_change(const rtk_pass *pass, const rtk_track_shot *self) {
    const rtk_sequence *sequence = pass->sequence;
    for (uint32_t target = 0; target < sequence->targets.count; target++) {
        rtk_roles roles = rtk_roles_of(pass, target);
        bool is_driven = sequence->targets.items[target].last_channel != 0;
        for (size_t i = 0; is_driven && i < roles.count; i++) {
            for (uint32_t j = 0; j < rtk_item_count(self, 0); j++) {
                if (layers_of(self)[j].vcam.id == roles.items[i].object)
                    return true;
            }
        }
    }
    return false;
}

static rtk_status freeze(rtk_world *world, const rtk_track_shot *self) {
    rtk_camera picture;
    RTK_TRY(rtk_brain_output(world, (rtk_brain){self->object.owner}, &picture));
    rtk_vcam_def def = rtk_vcam_default();
    def.enabled = false;
    def.position = picture.position;
    def.rotation = picture.rotation;
    def.lens = picture.lens;
    def.lens.dutch = 0; /* It is in the rotation already. */
    rtk_vcam stand_in;
    RTK_TRY(rtk_vcam_create(world, &def, &stand_in));
    ((rtk_track_shot *)rtk_edit(self))->stand_in = stand_in.id;
    RTK_TRY(rtk_track_shot_set_layer(world, self, 0, stand_in.id, 1));
    return rtk_track_shot_show(world, self, 1);
}

static rtk_status begin_fading(const rtk_pass *pass, const rtk_track_shot *self, double seconds,
                               const rtk_curve *curve) {
    rtk_world *world = pass->world;
    if (!curve) {
        rtk_value duration, shape;
        RTK_TRY(rtk_get(world, self->object.owner, "default_blend.duration", &duration));
        RTK_TRY(rtk_get(world, self->object.owner, "default_blend.curve", &shape));
        curve = shape.asset;
        seconds = curve == rtk_stock_curve("cut") ? 0 : duration.number;
    }
    rtk_track_shot *fading = rtk_edit(self);
    fading->sequencer = fading->channel = 0;
    fading->unscaled = pass->sequencer->def.unscaled;
    fading->subticks = fading->subticks_left = rtk_subticks_of(world, seconds);
    RTK_TRY(rtk_hold(world, curve, &fading->curve));
    return fading->subticks && will_change(pass, self) ? freeze(world, self) : RTK_OK;
}

rtk_status rtk_track_shot_hand_back(const rtk_pass *pass, const rtk_track_shot *self,
                                    double seconds, const rtk_curve *curve) {
    rtk_status status = begin_fading(pass, self, seconds, curve);
    if (status != RTK_OK || !self->subticks)
        rtk_remove(self);
    return status;
}

static void show_fade(rtk_world *world, const rtk_track_shot *self, double subticks_left) {
    double progress = rtk_max(1 - subticks_left / (double)self->subticks, 0);
    /* Only a forged save has a fade with no curve. */
    const rtk_curve *curve = rtk_held(world, self->curve);
    float strength = curve ? 1 - rtk_curve_at(curve, progress) : 0;
    rtk_defer(world, show(world, self, rtk_clampf(strength, 0, 1)));
}

static void fade(rtk_world *world, const rtk_track_shot *self, const rtk_step *step) {
    int64_t elapsed = self->unscaled ? RTK_SUBTICKS : step->subticks;
    if (elapsed)
        ((rtk_track_shot *)rtk_edit(self))->subticks_left -= elapsed;
    if (self->subticks_left <= rtk_subticks_of(world, RTK_TIME_TOLERANCE)) {
        rtk_remove(self);
        return;
    }
    show_fade(world, self, (double)self->subticks_left);
}

void rtk_show_hand_backs(rtk_world *world) {
    const rtk_frame_clock *clock = world->frame_clock;
    RTK_EACH_RUNNING (rtk_track_shot, self, world, &rtk_track_shot_kind) {
        const rtk_brain_object *brain = rtk_lookup(world, self->object.owner, &rtk_brain_kind);
        double stride = (double)RTK_SUBTICKS * (self->unscaled ? 1 : clock->time_scale);
        if (!self->sequencer && brain && rtk_blends_on_frames(brain))
            show_fade(world, self, (double)self->subticks_left + stride * (1 - clock->shown));
    }
}

void rtk_run_shots(rtk_world *world, const rtk_step *step) {
    RTK_EACH_RUNNING (rtk_track_shot, self, world, &rtk_track_shot_kind) {
        if (!self->sequencer)
            fade(world, self, step);
        else if (!rtk_channel_is_active(world, self->sequencer, self->channel))
            rtk_remove(self); /* A rewind that spared the brain took its section away. */
    }
}
