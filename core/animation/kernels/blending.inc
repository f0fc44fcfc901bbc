/* Making one pose of two. This is a part of body.inc. */

/* At a pose's size memcpy uses a string instruction, which the stores that follow must wait for. */
KERNEL void copy(const rtk_pose_layout *layout, float *pose, const float *from) {
    const size_t size = layout->spare;
    RTK_UNROLL(4)
    for (size_t i = 0; i < size; i += LANES)
        lane_store(pose + i, lane_load(from + i));
}

INLINE lane masked(float share, const float *mask, size_t at) {
    if (!mask)
        return lane_splat(share);
    return lane_load(mask + at) * share;
}

INLINE even_turn masked_turn(float share, const float *mask, size_t at) {
    if (!mask)
        return even_turn_at(lane_splat(share));
    return even_turn_at(quad_load(mask + at).x * share);
}

/* LANES rotations as they lie in a pose. Mixing needs only their dot products side by side. */
typedef struct rotation_rows {
    lane parts[4];
} rotation_rows;

INLINE rotation_rows rotations_load(const float *from) {
    const size_t part = LANES;
    return (rotation_rows){{lane_load(from), lane_load(from + part), lane_load(from + 2 * part),
                            lane_load(from + 3 * part)}};
}

INLINE void rotations_store(float *to, rotation_rows value) {
    RTK_UNROLL(4)
    for (size_t i = 0; i < 4; i++)
        lane_store(to + i * LANES, value.parts[i]);
}

INLINE lane rotations_dot(rotation_rows a, rotation_rows b) {
    return lane_sums(a.parts[0] * b.parts[0], a.parts[1] * b.parts[1], a.parts[2] * b.parts[2],
                     a.parts[3] * b.parts[3]);
}

INLINE rotation_rows rotations_scale(rotation_rows a, lane by) {
    return (rotation_rows){{a.parts[0] * SPREAD(by, 0), a.parts[1] * SPREAD(by, 1),
                            a.parts[2] * SPREAD(by, 2), a.parts[3] * SPREAD(by, 3)}};
}

INLINE rotation_rows rotations_add(rotation_rows a, rotation_rows b) {
    return (rotation_rows){{a.parts[0] + b.parts[0], a.parts[1] + b.parts[1],
                            a.parts[2] + b.parts[2], a.parts[3] + b.parts[3]}};
}

enum { JOINTS_A_BATCH = 16 * RTK_LANES };

/* Each step waits for the one before, so it takes three short loops, as store_rotations does. */
INLINE void mix_rotations(size_t first, size_t end, float *pose, const float *from, const float *to,
                          float share, const float *mask, const float *next) {
    struct {
        lane of_from, of_to, scale;
    } groups[JOINTS_A_BATCH / LANES];
    const size_t step = 4 * (size_t)LANES;
    for (size_t i = 0, at = first; at < end; i++, at += step) {
        const lane cosine = rotations_dot(rotations_load(from + at), rotations_load(to + at));
        const lane even = even_share(masked_turn(share, mask, at), lane_flip(cosine, cosine));
        groups[i].of_from = 1.0F - even;
        groups[i].of_to = lane_flip(even, cosine);
    }
    for (size_t i = 0, at = first; at < end; i++, at += step) {
        rtk_prefetch_for_later(next, at * sizeof *next, sizeof(rotation_rows));
        const rotation_rows sum =
            rotations_add(rotations_scale(rotations_load(from + at), groups[i].of_from),
                          rotations_scale(rotations_load(to + at), groups[i].of_to));
        rotations_store(pose + at, sum);
        groups[i].scale = inverse_length(rotations_dot(sum, sum));
    }
    for (size_t i = 0, at = first; at < end; i++, at += step)
        rotations_store(pose + at, rotations_scale(rotations_load(pose + at), groups[i].scale));
}

INLINE void mix_lane(size_t at, float *pose, const float *from, const float *to, float share,
                     const float *mask) {
    lane_store(pose + at, lerp(lane_load(from + at), lane_load(to + at), masked(share, mask, at)));
}

INLINE void mix_all(rtk_pose_layout layout, float *pose, const float *from, const float *to,
                    float share, const float *mask, const float *next) {
    const size_t batch = 4 * (size_t)JOINTS_A_BATCH, end = layout.positions;
    for (size_t at = 0; at < end; at += batch)
        mix_rotations(at, at + batch < end ? at + batch : end, pose, from, to, share, mask, next);
    for (size_t at = layout.positions; at < layout.morph_weights; at += 8 * (size_t)LANES) {
        rtk_prefetch_for_later(next, at * sizeof *next, 8 * sizeof(lane));
        RTK_UNROLL(8)
        for (size_t i = 0; i < 8; i++)
            mix_lane(at + i * LANES, pose, from, to, share, mask);
    }
    for (size_t at = layout.morph_weights; at < layout.spare; at += LANES)
        mix_lane(at, pose, from, to, share, mask);
}

KERNEL void mix(const rtk_pose_layout *layout, float *pose, const float *from, const float *to,
                float share, const float *mask, const float *next) {
    next = next ? next : pose;
    /* Inlined twice, so that the usual case works out its turn once. */
    if (mask)
        mix_all(*layout, pose, from, to, share, mask, next);
    else
        mix_all(*layout, pose, from, to, share, NULL, next);
}

KERNEL void select_covered(const rtk_pose_layout *layout, float *pose, const float *from,
                           const float *mask) {
    const size_t size = layout->spare;
    RTK_UNROLL(4)
    for (size_t i = 0; i < size; i += LANES)
        lane_store(pose + i,
                   lane_if_zero(lane_load(mask + i), lane_load(pose + i), lane_load(from + i)));
}

KERNEL void subtract(const rtk_pose_layout *layout, float *pose, const float *reference) {
    const lane one = lane_splat(1);
    for (size_t i = 0; i < layout->positions; i += 4 * (size_t)LANES) {
        quad q = quad_load(reference + i);
        quad_store(pose + i, product((quad){-q.x, -q.y, -q.z, q.w}, quad_load(pose + i)));
    }
    for (size_t i = layout->positions; i < layout->spare; i += LANES) {
        lane value = lane_load(pose + i), base = lane_load(reference + i);
        bool is_scale = i >= layout->scales && i < layout->morph_weights;
        lane_store(pose + i, is_scale
                                 ? lane_if_zero(base, one, value) / lane_if_zero(base, one, base)
                                 : value - base);
    }
}

KERNEL void add(const rtk_pose_layout *layout, float *pose, const float *difference, float share,
                const float *mask) {
    const lane zero = lane_splat(0), one = lane_splat(1);
    for (size_t i = 0; i < layout->positions; i += 4 * (size_t)LANES) {
        pending turn = short_turn((quad){zero, zero, zero, one}, quad_load(difference + i),
                                  masked_turn(share, mask, i));
        quad_store(pose + i, product(quad_load(pose + i), unit(turn)));
    }
    for (size_t i = layout->positions; i < layout->spare; i += LANES) {
        lane value = lane_load(pose + i), change = lane_load(difference + i);
        lane part = masked(share, mask, i);
        bool is_scale = i >= layout->scales && i < layout->morph_weights;
        lane_store(pose + i, is_scale ? value * lerp(one, change, part) : value + change * part);
    }
}
