/* What a camera track lays over a brain. It belongs to the brain, so that it can outlive its
 * sequencer and blend back to gameplay. */
#ifndef RTK_SEQUENCE_SHOT_H
#define RTK_SEQUENCE_SHOT_H

#include "camera/brain.h"
#include "sequence/sequencer.h"

typedef struct rtk_track_shot rtk_track_shot;

/* The one that a channel of a sequencer is driving, or NULL. */
const rtk_track_shot *rtk_track_shot_of(const rtk_pass *pass, const rtk_track_channel *channel,
                                        rtk_id brain);
/* Makes it if need be. NULL, with the world's error set, on failure. */
const rtk_track_shot *rtk_track_shot_begin(const rtk_pass *pass, const rtk_track_channel *channel,
                                           rtk_id brain);

/* Layers are set from the bottom up, and then the first `count` are shown. */
rtk_status rtk_track_shot_set_layer(rtk_world *world, const rtk_track_shot *self, uint32_t index,
                                    rtk_id vcam, float weight);
rtk_status rtk_track_shot_show(rtk_world *world, const rtk_track_shot *self, uint32_t count);

/* Lets go of it, to fade out over that time; with no curve, by the brain's default blend. If one of
 * its vcams is about to vanish or be restored, the picture as it stands fades in their place. */
rtk_status rtk_track_shot_hand_back(const rtk_pass *pass, const rtk_track_shot *self,
                                    double seconds, const rtk_curve *curve);

/* Moves on those that are fading. */
void rtk_run_shots(rtk_world *world, const rtk_step *step);

/* In track/camera.c: hands back every shot of a sequencer. */
void rtk_hand_back_shots(const rtk_pass *pass);
/* For a frame between ticks: brings the shots that are being handed back to that moment. */
void rtk_show_hand_backs(rtk_world *world);

static inline bool rtk_blends_on_frames(const rtk_brain_object *brain) {
    return brain->def.update != RTK_UPDATE_FIXED && brain->def.blend_update != RTK_BLENDS_FIXED;
}

extern const rtk_kind rtk_track_shot_kind;

/* For a load to renumber. It is NULL unless a track of that sequencer drives the shot. */
uint32_t *rtk_edit_shot_channel(const rtk_track_shot *self, rtk_id sequencer);

#endif
