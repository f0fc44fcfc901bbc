/* Two fighters: keeps the camera side on to the line between two targets. */
#include "camera/extension/steering.h"
#include "camera/group.h"

static const rtk_field two_fighters_fields[] = {
    RTK_FLOAT(rtk_two_fighters_def, angle, "Degrees between its view and their line.",
              .initial = {90}, RTK_RANGE(-180, 180)),
    RTK_FLOAT(rtk_two_fighters_def, turn_rate,
              "The most that it turns in a second, in degrees. 0 is no limit.", RTK_AT_LEAST(0)),
};

typedef struct two_fighters_memory {
    bool has_warned;
} two_fighters_memory;

static const rtk_field two_fighters_memory_fields[] = {RTK_STATE(two_fighters_memory, has_warned)};

/* It takes whichever side is nearer, so that it stays put when they swap places. */
static void two_fighters_before(void *settings, void *memory, const rtk_camera_step *step,
                                rtk_camera *camera) {
    (void)camera;
    two_fighters_memory *self = memory;
    const rtk_two_fighters_def *def = settings;
    rtk_group_member pair[2] = {{0}};
    if (rtk_lookup(step->world, step->follow.id, &rtk_group_kind)) {
        rtk_target_group_members(step->world, (rtk_target_group){step->follow.id}, pair, 2);
    } else {
        pair[0].target = step->follow.id;
        pair[1].target = step->look_at.id;
    }
    float yaw;
    if (rtk_yaw_between(step, pair[0].target, pair[1].target, &yaw))
        rtk_steer(step, yaw + def->angle, 180, def->turn_rate, &self->has_warned);
}

RTK_COMPONENT(rtk_extension_two_fighters, RTK_EXTENSION, two_fighters,
              "Turns an orbit or a pan-tilt side on to the first two members of the group that it "
              "follows, or to `follow` and `look_at`.",
              .run[RTK_BEFORE] = two_fighters_before);
