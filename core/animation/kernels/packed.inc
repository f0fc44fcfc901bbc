/* Sampling packed tracks. This is a part of body.inc. */

INLINE quad unpack_rotations(const uint16_t *x, size_t plane) {
    return (quad){lane_from_signed(x), lane_from_signed(x + plane), lane_from_signed(x + 2 * plane),
                  lane_from_signed(x + 3 * plane)};
}

/* In packed units, which normalising removes. */
INLINE void store_between_frames(const rtk_frame_pair *frames, size_t at, const even_turn *turn,
                                 float *pose) {
    quad from = unpack_rotations(frames->from + at, frames->rotation_count);
    quad to = unpack_rotations(frames->to + at, frames->rotation_count);
    lane share = turn ? even_share(*turn, dot(from, to) * (1 / (RTK_PACKED_ONE * RTK_PACKED_ONE)))
                      : lane_splat(frames->share);
    quad_scatter(pose, frames->rotation_places + at,
                 unit(weighted_sum(from, 1.0F - share, to, share)));
}

INLINE lane sample_component(const rtk_frame_pair *frames, size_t at) {
    const size_t rotations = 4 * (size_t)frames->rotation_count;
    const float *least = frames->ranges + at, *step = least + 3 * (size_t)frames->vector_count;
    lane steps = lerp(lane_from_unsigned(frames->from + rotations + at),
                      lane_from_unsigned(frames->to + rotations + at), lane_splat(frames->share));
    return lane_load(least) + steps * lane_load(step);
}

KERNEL void sample_packed(const rtk_frame_pair *restrict frames, float *restrict pose) {
    const size_t count = frames->rotation_count, plane = frames->vector_count;
    const size_t swift_count = frames->swift_count < count ? frames->swift_count : count;
    size_t at = 0;
    if (swift_count) {
        const even_turn turn = even_turn_at(lane_splat(frames->share));
        for (; at < swift_count; at += LANES)
            store_between_frames(frames, at, &turn, pose);
    }
    for (; at < count; at += LANES)
        store_between_frames(frames, at, NULL, pose);
    for (at = 0; at < plane; at += LANES) {
        quad value = {sample_component(frames, at), sample_component(frames, plane + at),
                      sample_component(frames, 2 * plane + at), lane_splat(1)};
        quad_scatter(pose, frames->vector_places + at, value);
    }
}
