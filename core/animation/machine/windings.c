#include "animation/machine/windings.h"

#include "animation/machine/context.h"

enum { MOST_WINDINGS = 1024 };

/* A gap is followed from a quarter turn on. This is the `w` of such a quaternion. */
static const float far_apart = 0.7071F;

static const rtk_field windings_fields[] = {
    RTK_PADDING(rtk_windings, unused),
    RTK_STATE(rtk_windings, ease_end),
    RTK_STATE(rtk_windings, crossfade_share),
};

static const rtk_field gap_fields[] = {
    RTK_STATE(rtk_joint_gap, fade),
    RTK_STATE(rtk_joint_gap, joint),
    RTK_STATE(rtk_joint_gap, turn),
};

static const rtk_field winding_fields[] = {
    RTK_STATE(rtk_winding, fade),
    RTK_STATE(rtk_winding, joint),
    RTK_STATE(rtk_winding, degrees),
    RTK_STATE(rtk_winding, end),
};

const rtk_kind rtk_windings_kind = {
    .name = "fade windings",
    .system = &rtk_animation_system,
    .size = sizeof(rtk_windings),
    .fields = RTK_TABLE(rtk_windings, windings_fields),
    .lists = {[RTK_WINDING_GAPS] = RTK_LIST("gaps", rtk_joint_gap, gap_fields),
              [RTK_WINDING_TURNS] = RTK_LIST("windings", rtk_winding, winding_fields)},
    .identity_size = sizeof(uint64_t),
};

/* ---- From one fade to the next ---- */

static void drop_gaps(const rtk_windings *self, int32_t fade) {
    const rtk_joint_gap *gaps = rtk_items(self, RTK_WINDING_GAPS);
    for (uint32_t i = rtk_item_count(self, RTK_WINDING_GAPS); i-- > 0;) {
        if (gaps[i].fade == fade)
            rtk_remove_item(self, RTK_WINDING_GAPS, i);
    }
}

void rtk_unwind(const rtk_windings *self, int32_t fade, float kept) {
    const float negligible_degrees = 0.01F;
    drop_gaps(self, fade);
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

void rtk_hand_over_windings(const rtk_animator_view *view, uint32_t leader) {
    const rtk_windings *self = rtk_windings_of(view->world, view->animator->object.owner);
    const rtk_layer *old = &view->layers[leader];
    float kept = rtk_layer_fades(old) ? (float)(1 - rtk_layer_progress(old)) : 0;
    for (uint32_t i = leader; self && i < view->layer_count; i++) {
        if (view->layers[i].leader == (int32_t)leader)
            rtk_unwind(self, (int32_t)i, kept);
    }
}

void rtk_unwind_overlay(const rtk_world *world, rtk_id entity) {
    const rtk_windings *self = rtk_windings_of(world, entity);
    if (self) {
        rtk_unwind(self, RTK_OVERLAY_EASE, 0);
        rtk_unwind(self, RTK_OVERLAY_CROSSFADE, 0);
    }
}

/* ---- Within a fade ---- */

static rtk_quat rotation_in(const float *pose, size_t joint) {
    return (rtk_quat){pose[4 * joint], pose[4 * joint + 1], pose[4 * joint + 2],
                      pose[4 * joint + 3]};
}

static void set_rotation(float *pose, size_t joint, rtk_quat rotation) {
    memcpy(pose + 4 * joint, &rotation, sizeof rotation);
}

static rtk_quat short_way(const rtk_pose_fade *fade, uint32_t joint) {
    rtk_quat q = rtk_quat_mul(rtk_quat_inverse(rotation_in(fade->from, joint)),
                              rotation_in(fade->to, joint));
    return q.w < 0 ? (rtk_quat){-q.x, -q.y, -q.z, -q.w} : q;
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
    rtk_vec3 axis = rtk_vec3_unit_or((rtk_vec3){turn.x, turn.y, turn.z}, RTK_Y);
    *out = (rtk_winding){fade->fade, gap->joint, rtk_vec3_scale(axis, 360), fade->end};
    return rtk_quat_dot(turn, gap->turn) < 0;
}

rtk_status rtk_note_windings(const rtk_windings *self, const rtk_pose_fade *fade) {
    const rtk_joint_gap *gaps = rtk_items(self, RTK_WINDING_GAPS);
    for (uint32_t i = 0; i < rtk_item_count(self, RTK_WINDING_GAPS); i++) {
        rtk_winding winding;
        if (has_changed_sides(&gaps[i], fade, &winding) &&
            rtk_item_count(self, RTK_WINDING_TURNS) < MOST_WINDINGS)
            RTK_TRY(rtk_append_item(self, RTK_WINDING_TURNS, &winding));
    }
    drop_gaps(self, fade->fade);
    for (uint32_t joint = 0; joint < fade->joint_count; joint++) {
        rtk_joint_gap gap = {fade->fade, joint, short_way(fade, joint)};
        if (gap.turn.w < far_apart)
            RTK_TRY(rtk_append_item(self, RTK_WINDING_GAPS, &gap));
    }
    return RTK_OK;
}

static void wind(const rtk_winding *winding, float share, float *pose) {
    rtk_quat turn = rtk_quat_axis_angle(rtk_vec3_unit_or(winding->degrees, RTK_Y),
                                        rtk_vec3_length(winding->degrees) * (winding->end - share));
    set_rotation(pose, winding->joint,
                 rtk_quat_normalize(rtk_quat_mul(rotation_in(pose, winding->joint), turn)));
}

/* A blend of more than two clips changes sides at moments of its own. So, as a gap widens, the
 * joint goes over to the plain blend of the fade's two sides. */
static void blend_two_sides(const rtk_pose_fade *fade, uint32_t joint, float *pose) {
    const float changeover = 0.2F;
    float trust = rtk_clampf((far_apart - short_way(fade, joint).w) / changeover, 0, 1);
    rtk_quat turn = rtk_quat_slerp(RTK_IDENTITY, short_way(fade, joint), fade->share);
    rtk_quat plain = rtk_quat_mul(rotation_in(fade->from, joint), turn);
    set_rotation(pose, joint, rtk_quat_slerp(rotation_in(pose, joint), plain, trust));
}

/* A pose between two ticks may lie across a change of sides from the last that was noted. */
void rtk_apply_windings(const rtk_windings *self, const rtk_pose_fade *fade, float *pose) {
    const rtk_joint_gap *gaps = rtk_items(self, RTK_WINDING_GAPS);
    for (uint32_t i = 0; i < rtk_item_count(self, RTK_WINDING_GAPS); i++) {
        rtk_winding unnoted;
        if (belongs(fade, gaps[i].fade, gaps[i].joint))
            blend_two_sides(fade, gaps[i].joint, pose);
        if (has_changed_sides(&gaps[i], fade, &unnoted))
            wind(&unnoted, fade->share, pose);
    }
    const rtk_winding *windings = rtk_items(self, RTK_WINDING_TURNS);
    for (uint32_t i = rtk_item_count(self, RTK_WINDING_TURNS); i-- > 0;) {
        if (belongs(fade, windings[i].fade, windings[i].joint))
            wind(&windings[i], fade->share, pose);
    }
}
