#include "animation/foot_lock/state.h"

static const rtk_field foot_fields[] = {
    RTK_STATE(rtk_stored_foot, offset),         RTK_STATE(rtk_stored_foot, twist),
    RTK_STATE(rtk_stored_foot, swing),          RTK_STATE(rtk_stored_foot, lift),
    RTK_STATE(rtk_stored_foot, support),        RTK_STATE(rtk_stored_foot, ground),
    RTK_STATE(rtk_stored_foot, drift),          RTK_STATE(rtk_stored_foot, swing_rate),
    RTK_STATE(rtk_stored_foot, is_planted),     RTK_STATE(rtk_stored_foot, is_stepping),
    RTK_PADDING(rtk_stored_foot, unused),       RTK_STATE_POINT(rtk_stored_foot, anchor.point),
    RTK_STATE(rtk_stored_foot, anchor.heading),
};

static const rtk_field footing_fields[] = {
    RTK_STATE_OBJECT(rtk_footing, ground),   RTK_STATE_OBJECT(rtk_footing, parent),
    RTK_STATE_POINT(rtk_footing, position),  RTK_STATE_POINT(rtk_footing, ground_position),
    RTK_STATE(rtk_footing, ground_rotation), RTK_STATE(rtk_footing, seat),
    RTK_STATE(rtk_footing, climb),           RTK_STATE(rtk_footing, warps),
    RTK_STATE(rtk_footing, parent_role),     RTK_STATE(rtk_footing, falling_ticks),
    RTK_STATE(rtk_footing, is_known),        RTK_PADDING(rtk_footing, unused),
};

static const rtk_struct foot_table = {RTK_STRUCT("locked foot", rtk_stored_foot, foot_fields)};
static const rtk_struct footing_table = {RTK_STRUCT("footing", rtk_footing, footing_fields)};

static const rtk_field lock_fields[] = {
    RTK_PADDING(rtk_foot_lock_state, identity),
    RTK_STATE_STRUCT(rtk_foot_lock_state, footing, &footing_table),
    RTK_STATE(rtk_foot_lock_state, yaw),
    RTK_STATE(rtk_foot_lock_state, per_x),
    RTK_STATE(rtk_foot_lock_state, per_z),
    RTK_STATE(rtk_foot_lock_state, drop),
    RTK_STATE_STRUCT(rtk_foot_lock_state, feet, &foot_table),
    RTK_STATE(rtk_foot_lock_state, leg_length),
    RTK_STATE(rtk_foot_lock_state, ball_height),
    RTK_STATE(rtk_foot_lock_state, is_lifted),
    RTK_STATE(rtk_foot_lock_state, holds_hand),
    RTK_PADDING(rtk_foot_lock_state, unused),
};

const rtk_struct rtk_foot_lock_table = {RTK_STRUCT("foot lock", rtk_foot_lock_state, lock_fields)};

/* These are the units of the fixed-point numbers. That of a length is a share of a leg. */
static const float length_unit = 0x1p-14F, angle_unit = 0x1p-4F, share_unit = 0x1p-10F;
/* A step must get on by a few of these in a tick, however slow the motion is. */
static const float progress_unit = 0x1p-15F;

static float loaded(int32_t stored, float unit) {
    return (float)stored * unit;
}

static int32_t fixed(float value, float unit) {
    double count = floor((double)value / unit + 0.5);
    return fabs(count) < 0x1p30 ? (int32_t)count : 0;
}

static rtk_vec2 loaded_pair(const int32_t *stored, float unit) {
    return (rtk_vec2){loaded(stored[0], unit), loaded(stored[1], unit)};
}

static void store_pair(int32_t *stored, rtk_vec2 pair, float unit) {
    stored[0] = fixed(pair.x, unit);
    stored[1] = fixed(pair.y, unit);
}

rtk_foot_lock rtk_load_foot_lock(const rtk_foot_lock_state *state) {
    float length = length_unit * state->leg_length;
    rtk_foot_lock lock = {.warp = {loaded(state->yaw, angle_unit),
                                   loaded_pair(state->per_x, share_unit),
                                   loaded_pair(state->per_z, share_unit)},
                          .drop = loaded(state->drop, length),
                          .leg_length = state->leg_length,
                          .ball_height = state->ball_height};
    for (int side = 0; side < 2; side++) {
        const rtk_stored_foot *foot = &state->feet[side];
        lock.holds_hand[side] = state->holds_hand[side];
        lock.feet[side] = (rtk_locked_foot){.offset = loaded_pair(foot->offset, length),
                                            .twist = loaded(foot->twist, angle_unit),
                                            .drift = foot->drift,
                                            .swing = loaded(foot->swing, progress_unit),
                                            .swing_rate = foot->swing_rate,
                                            .lift = loaded(foot->lift, progress_unit),
                                            .support = loaded(foot->support, progress_unit),
                                            .ground = loaded(foot->ground, length),
                                            .is_planted = foot->is_planted,
                                            .is_stepping = foot->is_stepping};
    }
    return lock;
}

void rtk_store_foot_lock(const rtk_foot_lock *lock, rtk_foot_lock_state *state) {
    float length = length_unit * state->leg_length;
    state->yaw = fixed(lock->warp.yaw, angle_unit);
    store_pair(state->per_x, lock->warp.per_x, share_unit);
    store_pair(state->per_z, lock->warp.per_z, share_unit);
    state->drop = fixed(lock->drop, length);
    for (int side = 0; side < 2; side++) {
        const rtk_locked_foot *foot = &lock->feet[side];
        rtk_stored_foot *stored = &state->feet[side];
        store_pair(stored->offset, foot->offset, length);
        stored->twist = fixed(foot->twist, angle_unit);
        stored->drift = foot->drift;
        stored->swing = fixed(foot->swing, progress_unit);
        stored->swing_rate = foot->swing_rate;
        stored->lift = fixed(foot->lift, progress_unit);
        stored->support = fixed(foot->support, progress_unit);
        stored->ground = fixed(foot->ground, length);
        stored->is_planted = foot->is_planted;
        stored->is_stepping = foot->is_stepping;
        state->holds_hand[side] = lock->holds_hand[side];
    }
}
