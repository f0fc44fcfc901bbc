#include "camera/look.h"

static const rtk_field recenter_fields[] = {
    RTK_BOOL(rtk_recenter, enabled, "Whether it returns at all."),
    RTK_FLOAT(rtk_recenter, wait, "Seconds without input before it does.", .initial = {1},
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_recenter, time, "Seconds to go 99% of the way.", .initial = {1}, RTK_AT_LEAST(0)),
};

const rtk_struct rtk_recenter_table = {RTK_STRUCT("recenter", rtk_recenter, recenter_fields)};

static const rtk_field memory_fields[] = {
    RTK_STATE(rtk_look_memory, home),
    RTK_STATE(rtk_look_memory, left_at),
    RTK_STATE_STRUCT(rtk_look_memory, yaw, &rtk_number_damper_table),
    RTK_STATE_STRUCT(rtk_look_memory, pitch, &rtk_number_damper_table),
    RTK_STATE(rtk_look_memory, idle),
    RTK_STATE(rtk_look_memory, has_home),
};

const rtk_struct rtk_look_memory_table = {RTK_STRUCT("look", rtk_look_memory, memory_fields)};

rtk_status rtk_check_look(const rtk_look *look, rtk_error *error) {
    RTK_TRY(rtk_check_range("yaw_range", look->yaw_range, error));
    return rtk_check_range("pitch_range", look->pitch_range, error);
}

float rtk_target_heading(const rtk_camera_step *step) {
    if (!step->follow.id)
        return 0;
    return rtk_view_angles(rtk_quat_about_face(step->follow.rotation), step->level).x;
}

void rtk_look_along(rtk_look *look, rtk_quat rotation, const rtk_camera_step *step) {
    rtk_vec2 angles = rtk_view_angles(rotation, step->level);
    look->yaw = angles.x - (look->turns_with_target ? rtk_target_heading(step) : 0);
    look->pitch = angles.y;
}

/* To the right is towards a lower yaw. */
static void take_input(rtk_look *look, const rtk_camera_step *step) {
    const char *name = look->input_key ? rtk_camera_step_text(step, look->input_key) : NULL;
    if (!name || step->is_repeat)
        return;
    rtk_action action = rtk_input_read(step->world, name);
    rtk_vec3 delta = action.delta.type == RTK_TYPE_VEC3 ? action.delta.vec3
                                                        : (rtk_vec3){(float)action.delta.number};
    rtk_vec3 held = rtk_vec3_scale(action.axis, (float)step->dt);
    float across = delta.x * look->sensitivity.x + held.x * look->turn_rate.x;
    float upward =
        (delta.y + delta.z) * look->sensitivity.y + (held.y + held.z) * look->turn_rate.y;
    if (across != 0 && isfinite(across))
        look->yaw = fmodf(look->yaw - across, 360);
    if (isfinite(upward))
        look->pitch += upward;
}

static void recenter(rtk_look *look, rtk_look_memory *memory, rtk_vec2 home, double dt) {
    double spare = memory->idle + dt - look->recenter.wait;
    memory->idle = (float)rtk_min(memory->idle + dt, look->recenter.wait);
    if (spare <= 0)
        return;
    rtk_decay decay = rtk_decay_over(look->recenter.time, rtk_min(spare, dt));
    look->yaw = home.x + rtk_close_gap(decay, remainderf(look->yaw - home.x, 360), 0);
    look->pitch = home.y + rtk_close_gap(decay, look->pitch - home.y, 0);
}

static void apply_limits(rtk_look *look) {
    look->pitch = rtk_clampf(look->pitch, look->pitch_range.x, look->pitch_range.y);
    rtk_vec2 range = look->yaw_range;
    if (range.y - range.x >= 360 || (look->yaw >= range.x && look->yaw <= range.y))
        return;
    float middle = (range.x + range.y) / 2;
    look->yaw = rtk_clampf(middle + remainderf(look->yaw - middle, 360), range.x, range.y);
}

rtk_vec2 rtk_look_update(rtk_look *look, rtk_look_memory *memory, bool behind, float damping,
                         const rtk_camera_step *step) {
    if (!memory->has_home)
        memory->home = memory->left_at = (rtk_vec2){look->yaw, look->pitch};
    memory->has_home = true;
    take_input(look, step);
    if (look->yaw != memory->left_at.x || look->pitch != memory->left_at.y) {
        memory->idle = 0;
    } else if (look->recenter.enabled) {
        rtk_vec2 home = memory->home;
        if (behind)
            home.x = look->turns_with_target ? 0 : rtk_target_heading(step);
        recenter(look, memory, home, step->dt);
    }
    apply_limits(look);
    memory->left_at = (rtk_vec2){look->yaw, look->pitch};

    float yaw = look->yaw + (look->turns_with_target ? rtk_target_heading(step) : 0);
    return (rtk_vec2){rtk_damp_cyclic(&memory->yaw, yaw, 360, damping, step),
                      rtk_damp_number(&memory->pitch, look->pitch, damping, step)};
}
