/* Brains: what chooses among vcams, and makes one picture of them. */
#ifndef RTK_CAMERA_BRAIN_H
#define RTK_CAMERA_BRAIN_H

#include "camera/detour.h"
#include "camera/vcam.h"

#define RTK_DEFAULT_ASPECT (16.0F / 9)

RTK_STATE_BEGIN
typedef struct rtk_brain_object {
    rtk_object object;
    rtk_brain_def def;
    rtk_camera output;
    rtk_id live;
    bool has_channels; /* Otherwise it sees all. */
    bool has_shown;
    bool jumped;
    uint8_t jumps; /* Counts round and round, since a frame with no tick leaves no record. */
    uint8_t unused[4];
    rtk_quat level; /* Its vcams measure yaw and pitch in these axes, which follow `up`. */
    rtk_detour detour;
} rtk_brain_object;
RTK_STATE_END

/* The chain's lists lie between these. RTK_LIVE has the vcams that are in the picture. */
enum { RTK_CHANNELS = 0, RTK_LIVE = 3 };

extern const rtk_kind rtk_brain_kind;

static inline rtk_vec3 rtk_brain_up(const rtk_brain_object *brain) {
    return rtk_vec3_equal(brain->def.up, RTK_Y) ? RTK_Y : rtk_vec3_unit_or(brain->def.up, RTK_Y);
}

/* Its output; or during a slow rewind, the picture between two that were recorded. */
rtk_camera rtk_brain_shown(const rtk_world *world, const rtk_brain_object *brain);

const rtk_vcam_object *rtk_brain_active(const rtk_world *world, const rtk_brain_object *brain);
bool rtk_brain_sees(const rtk_brain_object *brain, const rtk_vcam_object *vcam);

/* The two halves of its turn in a pass, either side of its vcams' updates. Unless `advances`, the
 * first takes in its overrides but starts no blend and moves none on. */
void rtk_brain_choose(struct rtk_camera_pass *pass, const rtk_brain_object *brain, bool advances);
void rtk_brain_compose(const struct rtk_camera_pass *pass, const rtk_brain_object *brain);

/* Writes each brain's heading into the input, as a frame begins. */
void rtk_latch_headings(rtk_world *world);

#endif
