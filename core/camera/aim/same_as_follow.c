/* Same as follow: faces the way that its follow target does. */
#include "camera/component.h"
#include "camera/damping.h"

static const rtk_field same_as_follow_fields[] = {
    RTK_FLOAT(rtk_same_as_follow_def, damping, "Seconds to make 99% of a turn.", RTK_AT_LEAST(0)),
};

typedef struct same_as_follow_memory {
    rtk_turn_damper turn;
} same_as_follow_memory;

static const rtk_field same_as_follow_memory_fields[] = {
    RTK_STATE_STRUCT(same_as_follow_memory, turn, &rtk_turn_damper_table),
};

static void same_as_follow_update(void *settings, void *memory, const rtk_camera_step *step,
                                  rtk_camera *camera) {
    const rtk_same_as_follow_def *def = settings;
    same_as_follow_memory *self = memory;
    if (!step->follow.id)
        return;
    rtk_quat goal = rtk_quat_about_face(step->follow.rotation);
    if (step->inherited)
        self->turn = (rtk_turn_damper){.goal = camera->rotation};
    else
        camera->rotation = rtk_damp_rotation(&self->turn, goal, def->damping, step);
}

RTK_COMPONENT(rtk_aim_same_as_follow, RTK_AIM, same_as_follow,
              "Faces the way that its follow target does.",
              .run[RTK_UPDATE] = same_as_follow_update, .aims_first = true);
