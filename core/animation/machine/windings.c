#include "animation/machine/windings.h"

#include "animation/machine/context.h"

enum { MOST_WINDINGS = 1024 };

/* A gap is followed from a quarter turn on. This is the `w` of such a quaternion. */
static const float far_apart = 0.7071F;
static const float negligible_degrees = 0.02F;

static const rtk_field windings_fields[] = {
    RTK_PADDING(rtk_windings, unused),
    RTK_STATE(rtk_windings, ease_end),
    RTK_STATE(rtk_windings, crossfade_share),
};

static const rtk_field gap_fields[] = {
    RTK_STATE(rtk_joint_gap, fade),
    RTK_STATE(rtk_joint_gap, joint),
    RTK_STATE(rtk_joint_gap, turn),
    RTK_STATE(rtk_joint_gap, correction),
};

static const rtk_field winding_fields[] = {
    RTK_STATE(rtk_winding, fade),
    RTK_STATE(rtk_winding, joint),
    RTK_STATE(rtk_winding, degrees),
    RTK_STATE(rtk_winding, end),
};

static const rtk_field weight_fade_fields[] = {
    RTK_STATE(rtk_weight_fade, layer),
    RTK_STATE(rtk_weight_fade, end),
    RTK_STATE(rtk_weight_fade, still_ticks),
};

const rtk_kind rtk_windings_kind = {
    .name = "fade windings",
    .owned_by = "entity",
    .system = &rtk_animation_system,
    .size = sizeof(rtk_windings),
    .fields = RTK_TABLE(rtk_windings, windings_fields),
    .lists = {[RTK_WINDING_GAPS] = RTK_LIST("gaps", rtk_joint_gap, gap_fields),
              [RTK_WINDING_TURNS] = RTK_LIST("windings", rtk_winding, winding_fields),
              [RTK_WINDING_WEIGHT_FADES] =
                  RTK_LIST("weight fades", rtk_weight_fade, weight_fade_fields)},
    .identity_size = sizeof(uint64_t),
};

/* ---- From one fade to the next ---- */

static rtk_status add_winding(const rtk_windings *self, const rtk_winding *winding) {
    return rtk_item_count(self, RTK_WINDING_TURNS) < MOST_WINDINGS
               ? rtk_append_item(self, RTK_WINDING_TURNS, winding)
               : RTK_OK;
}

static void drop_gaps(const rtk_windings *self, int32_t fade) {
    const rtk_joint_gap *gaps = rtk_items(self, RTK_WINDING_GAPS);
    for (uint32_t i = rtk_item_count(self, RTK_WINDING_GAPS); i-- > 0;) {
        if (gaps[i].fade == fade)
            rtk_remove_item(self, RTK_WINDING_GAPS, i);
    }
}

static void wind_down(const rtk_windings *self, int32_t fade, float kept) {
    const rtk_winding *windings = rtk_items(self, RTK_WINDING_TURNS);
    for (uint32_t i = rtk_item_count(self, RTK_WINDING_TURNS); i-- > 0;) {
        if (windings[i].fade != fade)
            continue;
        rtk_vec3 degrees = rtk_vec3_scale(windings[i].degrees, kept);
        if (rtk_vec3_length(degrees) < negligible_degrees)
            rtk_remove_item(self, RTK_WINDING_TURNS, i);
        else
            rtk_write(self, &windings[i].degrees, &degrees, sizeof degrees);
    }
}

void rtk_unwind(const rtk_windings *self, int32_t fade, float kept) {
    drop_gaps(self, fade);
    wind_down(self, fade, kept);
}

/* A frozen blend has no two sides, so the corrections of its gaps go on as windings. */
static rtk_status hand_over(const rtk_windings *self, int32_t fade, float kept) {
    const rtk_joint_gap *gaps = rtk_items(self, RTK_WINDING_GAPS);
    for (uint32_t i = 0; kept > 0 && i < rtk_item_count(self, RTK_WINDING_GAPS); i++) {
        rtk_winding winding = {fade, gaps[i].joint, rtk_vec3_scale(gaps[i].correction, 1 / kept),
                               1};
        if (gaps[i].fade == fade)
            RTK_TRY(add_winding(self, &winding));
    }
    rtk_unwind(self, fade, kept);
    return RTK_OK;
}

void rtk_hand_over_windings(const rtk_animator_view *view, uint32_t leader) {
    const rtk_windings *self = rtk_windings_of(view->world, view->animator->object.owner);
    const rtk_layer *old = &view->layers[leader];
    float kept = rtk_layer_fades(old) ? (float)(1 - rtk_layer_progress(old)) : 0;
    for (uint32_t i = leader; self && i < view->layer_count; i++) {
        if (view->layers[i].leader != (int32_t)leader)
            continue;
        rtk_defer(view->world, hand_over(self, (int32_t)i, kept));
        /* The share of clips goes on through an interruption, and so does the way to rest. */
        if (!rtk_layer_fades(old))
            rtk_unwind(self, rtk_rest_fade_name(i), 0);
    }
}

void rtk_unwind_overlay(const rtk_world *world, rtk_id entity) {
    const rtk_windings *self = rtk_windings_of(world, entity);
    if (self) {
        rtk_unwind(self, RTK_OVERLAY_EASE, 0);
        rtk_unwind(self, RTK_OVERLAY_CROSSFADE, 0);
    }
}

/* ---- Layers' weights ---- */

const rtk_weight_fade *rtk_find_weight_fade(const rtk_windings *self, uint32_t layer) {
    const rtk_weight_fade *fades = rtk_items(self, RTK_WINDING_WEIGHT_FADES);
    for (uint32_t i = 0; i < rtk_item_count(self, RTK_WINDING_WEIGHT_FADES); i++) {
        if (fades[i].layer == layer)
            return &fades[i];
    }
    return NULL;
}

rtk_status rtk_continue_weight_fade(const rtk_windings *self, uint32_t layer, bool rises) {
    rtk_weight_fade fade = {layer, rises ? 1 : 0};
    const rtk_weight_fade *old = rtk_find_weight_fade(self, layer);
    if (!old)
        return rtk_append_item(self, RTK_WINDING_WEIGHT_FADES, &fade);
    rtk_write(self, old, &fade, sizeof fade);
    return RTK_OK;
}

void rtk_age_weight_fades(const rtk_windings *self, int32_t tick_rate) {
    const double resting_from = 0.25, unwinding_for = 0.5; /* In seconds. */
    for (uint32_t i = rtk_item_count(self, RTK_WINDING_WEIGHT_FADES); i-- > 0;) {
        rtk_weight_fade *fade =
            (rtk_weight_fade *)rtk_edit_items(self, RTK_WINDING_WEIGHT_FADES) + i;
        int32_t name = rtk_weight_fade_name(fade->layer);
        double ticks_left = (resting_from + unwinding_for) * tick_rate - fade->still_ticks++;
        if (ticks_left < unwinding_for * tick_rate)
            wind_down(self, name, ticks_left > 1 ? (float)(1 - 1 / ticks_left) : 0);
        if (ticks_left <= 0) {
            drop_gaps(self, name);
            rtk_remove_item(self, RTK_WINDING_WEIGHT_FADES, i);
        }
    }
}

bool rtk_age_mask_windings(const rtk_windings *self, int32_t tick_rate) {
    const float step = 360 / 0.75F / (float)tick_rate;
    const rtk_winding *windings = rtk_items(self, RTK_WINDING_TURNS);
    bool any_left = false;
    for (uint32_t i = rtk_item_count(self, RTK_WINDING_TURNS); i-- > 0;) {
        if (windings[i].fade > rtk_mask_fade_name(UINT16_MAX))
            continue;
        float length = rtk_vec3_length(windings[i].degrees);
        if (length <= step) {
            rtk_remove_item(self, RTK_WINDING_TURNS, i);
            continue;
        }
        rtk_vec3 degrees = rtk_vec3_scale(windings[i].degrees, 1 - step / length);
        rtk_write(self, &windings[i].degrees, &degrees, sizeof degrees);
        any_left = true;
    }
    return any_left;
}

/* ---- Within a fade ---- */

static float share_at(const rtk_pose_fade *fade, size_t joint) {
    return fade->mask ? fade->share * fade->mask[4 * joint] : fade->share;
}

static rtk_quat rotation_in(const float *pose, size_t joint) {
    return (rtk_quat){pose[4 * joint], pose[4 * joint + 1], pose[4 * joint + 2],
                      pose[4 * joint + 3]};
}

static void set_rotation(float *pose, size_t joint, rtk_quat rotation) {
    memcpy(pose + 4 * joint, &rotation, sizeof rotation);
}

static rtk_quat turn_between(rtk_quat from, rtk_quat to) {
    rtk_quat q = rtk_quat_mul(rtk_quat_inverse(from), to);
    return q.w < 0 ? (rtk_quat){-q.x, -q.y, -q.z, -q.w} : q;
}

static rtk_vec3 axis_of(rtk_quat turn) {
    return rtk_vec3_unit_or((rtk_vec3){turn.x, turn.y, turn.z}, RTK_Y);
}

static rtk_quat short_way(const rtk_pose_fade *fade, uint32_t joint) {
    return turn_between(rotation_in(fade->from, joint), rotation_in(fade->to, joint));
}

static rtk_quat blend_two_sides(const rtk_pose_fade *fade, uint32_t joint) {
    return rtk_quat_mul(
        rotation_in(fade->from, joint),
        rtk_quat_slerp(RTK_IDENTITY, short_way(fade, joint), share_at(fade, joint)));
}

/* The turn from the pose's rotation to the plain blend of the fade's two sides. */
static rtk_vec3 correction_of(const rtk_pose_fade *fade, uint32_t joint, const float *pose) {
    rtk_quat turn = turn_between(rotation_in(pose, joint), blend_two_sides(fade, joint));
    double degrees = rtk_quat_angle(RTK_IDENTITY, turn);
    return degrees < negligible_degrees ? RTK_ZERO : rtk_vec3_scale(axis_of(turn), (float)degrees);
}

/* The entity may have been given another model since. */
static bool belongs(const rtk_pose_fade *fade, int32_t name, uint32_t joint) {
    return name == fade->fade && joint < fade->joint_count;
}

static bool has_changed_sides(const rtk_joint_gap *gap, const rtk_pose_fade *fade,
                              rtk_winding *out) {
    if (!belongs(fade, gap->fade, gap->joint))
        return false;
    rtk_quat turn = short_way(fade, gap->joint);
    *out = (rtk_winding){fade->fade, gap->joint, rtk_vec3_scale(axis_of(turn), 360), fade->end};
    return rtk_quat_dot(turn, gap->turn) < 0;
}

rtk_status rtk_note_windings(const rtk_windings *self, const rtk_pose_fade *fade,
                             const float *all_at_once) {
    const rtk_joint_gap *gaps = rtk_items(self, RTK_WINDING_GAPS);
    for (uint32_t i = 0; i < rtk_item_count(self, RTK_WINDING_GAPS); i++) {
        rtk_winding winding;
        if (has_changed_sides(&gaps[i], fade, &winding))
            RTK_TRY(add_winding(self, &winding));
    }
    drop_gaps(self, fade->fade);
    for (uint32_t joint = 0; joint < fade->joint_count; joint++) {
        rtk_joint_gap gap = {fade->fade, joint, short_way(fade, joint)};
        if (all_at_once)
            gap.correction = correction_of(fade, joint, all_at_once);
        if (gap.turn.w < far_apart || !rtk_vec3_equal(gap.correction, RTK_ZERO))
            RTK_TRY(rtk_append_item(self, RTK_WINDING_GAPS, &gap));
    }
    return RTK_OK;
}

static void wind(const rtk_winding *winding, const rtk_pose_fade *fade, float *pose) {
    float share = share_at(fade, winding->joint);
    rtk_quat turn = rtk_quat_axis_angle(rtk_vec3_unit_or(winding->degrees, RTK_Y),
                                        rtk_vec3_length(winding->degrees) * (winding->end - share));
    set_rotation(pose, winding->joint,
                 rtk_quat_normalize(rtk_quat_mul(rotation_in(pose, winding->joint), turn)));
}

/* A pose between two ticks may lie across a change of sides from the last that was noted. */
void rtk_apply_windings(const rtk_windings *self, const rtk_pose_fade *fade, float *pose) {
    const rtk_joint_gap *gaps = rtk_items(self, RTK_WINDING_GAPS);
    for (uint32_t i = 0; i < rtk_item_count(self, RTK_WINDING_GAPS); i++) {
        /* At exactly half a turn, the kernels' rounding may choose the other side. */
        if (belongs(fade, gaps[i].fade, gaps[i].joint) && short_way(fade, gaps[i].joint).w < 1e-4F)
            set_rotation(pose, gaps[i].joint, blend_two_sides(fade, gaps[i].joint));
        rtk_winding unnoted;
        if (has_changed_sides(&gaps[i], fade, &unnoted))
            wind(&unnoted, fade, pose);
    }
    const rtk_winding *windings = rtk_items(self, RTK_WINDING_TURNS);
    for (uint32_t i = rtk_item_count(self, RTK_WINDING_TURNS); i-- > 0;) {
        if (belongs(fade, windings[i].fade, windings[i].joint))
            wind(&windings[i], fade, pose);
    }
}
