/* The kernels, written once over `lane`: one float, or a vector of LANES of them. Each lane sees
 * the same operations in the same order at any width, which is why the bits agree.
 *
 * The including file supplies KERNEL and INLINE, `lane`, `quad` (x, y, z and w lanes), the lane_
 * and quad_ functions, SPREAD(), `fields` with its two functions, and place_under_parents(). */

/* This way round, `to` can come straight from memory. */
INLINE lane lerp(lane from, lane to, lane share) {
    return from - (from - to) * share;
}

INLINE lane dot(quad a, quad b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

INLINE quad product(quad a, quad b) {
    return (quad){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                  (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                  (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                  (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

/* A straight line between two rotations turns fastest in its middle. To turn evenly, as slerp does,
 * the share becomes (1 + tan(u h) / tan(h)) / 2, where u = 2 share - 1 and h is half their arc.
 * This is that as a quartic in 1 - cos(2 h), fitted to within 0.003 degrees up to a half turn. */
typedef struct even_turn {
    lane share, linear, square, cube, fourth;
} even_turn;

INLINE even_turn even_turn_at(lane share) {
    lane u = (share + share) - 1.0F;
    lane v = u * u;
    lane bend = u * (v - 1.0F) * 0.5F;
    return (even_turn){share, bend * (1.0F / 6), bend * (0.034224F + v * 0.041655F),
                       bend * (0.004888F + v * (-0.00835F + v * -0.003151F)),
                       bend * (0.008985F + v * (0.017806F + v * 0.021886F))};
}

INLINE lane even_share(even_turn turn, lane cosine) {
    lane gap = 1.0F - cosine, squared = gap * gap;
    return (turn.share + gap * turn.linear) +
           squared * ((turn.square + gap * turn.cube) + squared * turn.fourth);
}

/* A rotation, and what will make it unit. */
typedef struct pending {
    quad sum;
    lane scale;
} pending;

/* Padding may be all zeros; no real length notices what keeps it from dividing by that. */
INLINE lane inverse_length(lane squared) {
    return 1.0F / lane_sqrt(squared + 1e-30F);
}

INLINE pending weighted_sum(quad a, lane of_a, quad b, lane of_b) {
    quad sum = {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                a.w * of_a + b.w * of_b};
    return (pending){sum, inverse_length(dot(sum, sum))};
}

INLINE quad unit(pending q) {
    return (quad){q.sum.x * q.scale, q.sum.y * q.scale, q.sum.z * q.scale, q.sum.w * q.scale};
}

INLINE pending short_turn(quad from, quad to, even_turn turn) {
    lane cosine = dot(from, to), share = even_share(turn, lane_flip(cosine, cosine));
    return weighted_sum(from, 1.0F - share, to, lane_flip(share, cosine));
}

/* ---- Sampling ---- */

/* At a pose's size memcpy uses a string instruction, which the stores that follow must wait for. */
KERNEL void copy(const rtk_pose_layout *layout, float *pose, const float *from) {
    const size_t size = layout->spare;
    RTK_UNROLL(4)
    for (size_t i = 0; i < size; i += LANES)
        lane_store(pose + i, lane_load(from + i));
}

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

/* ---- Quantized tracks ---- */

/* Finds the plane that starts at `bit` of a row, and moves that past it. */
INLINE rtk_bit_plane next_plane(const uint8_t *nibbles, size_t *bit) {
    uint32_t both;
    memcpy(&both, nibbles, sizeof both);
    const uint64_t widths = (both | (uint64_t)both << 28) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    /* This product gives each byte the sum of those up to it. */
    const uint64_t ends = (widths + *bit % 8) * UINT64_C(0x0101010101010101);
    const rtk_bit_plane plane = {*bit / 8, ends - widths, widths};
    *bit = 8 * plane.byte + (size_t)(ends >> 56);
    return plane;
}

typedef struct key_pair {
    lane from, to;
} key_pair;

INLINE key_pair coordinate(const rtk_quantized_moment *moment, rtk_bit_plane plane, size_t axis,
                           size_t at) {
    const size_t count = moment->count;
    const lane step = lane_from_high_halves(moment->scales + at);
    const lane unit = lane_from_high_halves(moment->scales + count + at);
    const int8_t *anchors = moment->anchors + axis * count + at;
    const lane start = lane_from_bytes(anchors) * unit;
    const lane rise = lane_from_bytes(anchors + 3 * count) * unit - start;
    const fields found = fields_of(plane, at % RTK_LANES);
    return (key_pair){(start + rise * moment->from_along) + fields_read(found, moment->from) * step,
                      (start + rise * moment->to_along) + fields_read(found, moment->to) * step};
}

typedef struct span {
    key_pair x, y, z;
} span;

/* Undoing the projection gives (x, y, z, 1 - length), which has this length. */
INLINE lane unprojected_length(lane x, lane y, lane z) {
    return ((x * x + y * y) + (z * z + 1.0F)) * 0.5F;
}

/* The result is not unit, and is still between its `left` and its `right`. */
INLINE quad between_rows(const span *keys, even_turn turn, size_t swift_lanes) {
    static const float ones_first[2 * RTK_LANES] = {1, 1, 1, 1, 1, 1, 1, 1};
    const key_pair x = keys->x, y = keys->y, z = keys->z;
    const lane from_length = unprojected_length(x.from, y.from, z.from);
    const lane to_length = unprojected_length(x.to, y.to, z.to);
    const quad from = {x.from, y.from, z.from, 1.0F - from_length};
    const quad to = {x.to, y.to, z.to, 1.0F - to_length};
    const lane side = dot(from, to);
    lane share = turn.share;
    if (swift_lanes) {
        const lane gap = 1.0F - lane_flip(side, side) / (from_length * to_length);
        const size_t gentle_lanes = swift_lanes < RTK_LANES ? RTK_LANES - swift_lanes : 0;
        share = even_share(turn, 1.0F - gap * lane_load(ones_first + gentle_lanes));
    }
    /* Each is weighted by the other's length, in place of being divided by its own. */
    const lane of_from = (1.0F - share) * to_length, of_to = lane_flip(share, side) * from_length;
    return (quad){from.x * of_from + to.x * of_to, from.y * of_from + to.y * of_to,
                  from.z * of_from + to.z * of_to, from.w * of_from + to.w * of_to};
}

INLINE pending in_basis(const rtk_quantized_moment *moment, quad sum, size_t at) {
    const uint16_t *bases = (const uint16_t *)moment->bases + at;
    const size_t plane = moment->rotation_count;
    const quad turned = product(product(unpack_rotations(bases, plane), sum),
                                unpack_rotations(bases + 4 * plane, plane));
    return (pending){turned, inverse_length(dot(turned, turned))};
}

INLINE void store_vectors(const rtk_quantized_moment *moment, const span *keys, size_t at,
                          float *pose) {
    const key_pair x = keys->x, y = keys->y, z = keys->z;
    const size_t plane = moment->count - moment->rotation_count;
    const float *centers = moment->centers + at - moment->rotation_count;
    const lane share = lane_splat(moment->share);
    quad value = {lane_load(centers) + lerp(x.from, x.to, share),
                  lane_load(centers + plane) + lerp(y.from, y.to, share),
                  lane_load(centers + 2 * plane) + lerp(z.from, z.to, share), lane_splat(1)};
    quad_scatter(pose, moment->vector_places + at, value);
}

enum { TRACKS_A_BATCH = 8 * RTK_LANES };

/* Reads the tracks from `first` up to `end`, which start at `bit` of the rows. */
INLINE void read_rows(const rtk_quantized_moment *moment, size_t first, size_t end, size_t *bit,
                      span *out) {
    const uint8_t *widths = moment->widths + first / RTK_LANES * 12;
    for (size_t group = first; group < end; group += RTK_LANES, widths += 12) {
        const rtk_bit_plane xs = next_plane(widths, bit), ys = next_plane(widths + 4, bit);
        const rtk_bit_plane zs = next_plane(widths + 8, bit);
        for (size_t index = 0; index < RTK_LANES && group + index < end; index += LANES, out++) {
            out->x = coordinate(moment, xs, 0, group + index);
            out->y = coordinate(moment, ys, 1, group + index);
            out->z = coordinate(moment, zs, 2, group + index);
        }
    }
}

/* Each step of a rotation waits for the one before. In short loops, the processor can work on
 * several groups at once. */
INLINE void store_rotations(const rtk_quantized_moment *moment, const span *keys, size_t first,
                            size_t end, float *pose) {
    const even_turn turn = even_turn_at(lane_splat(moment->share));
    const size_t count = (end - first + LANES - 1) / LANES;
    pending results[TRACKS_A_BATCH / LANES];
    const size_t swift = moment->swift_count;
    for (size_t i = 0, at = first; i < count; i++, at += LANES)
        results[i].sum = between_rows(&keys[i], turn, swift > at ? swift - at : 0);
    for (size_t i = 0; i < count; i++)
        results[i] = in_basis(moment, results[i].sum, first + i * LANES);
    for (size_t i = 0; i < count; i++)
        quad_scatter(pose, moment->rotation_places + first + i * LANES, unit(results[i]));
}

/* Rotations and vectors share groups, since most clips move only a vector or two. */
KERNEL void sample_quantized(const rtk_quantized_moment *restrict moment, float *restrict pose) {
    const size_t count = moment->count, rotations = moment->rotation_count;
    span keys[TRACKS_A_BATCH / LANES];
    for (size_t first = 0, bit = 0; first < count; first += TRACKS_A_BATCH) {
        const size_t end = first + TRACKS_A_BATCH < count ? first + TRACKS_A_BATCH : count;
        read_rows(moment, first, end, &bit, keys);
        if (first < rotations)
            store_rotations(moment, keys, first, rotations < end ? rotations : end, pose);
        const size_t vectors = rotations > first ? rotations / LANES * LANES : first;
        for (size_t at = vectors; rotations < end && at < end; at += LANES)
            store_vectors(moment, &keys[(at - first) / LANES], at, pose);
    }
}

/* ---- Blending ---- */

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
typedef struct rotations {
    lane parts[4];
} rotations;

INLINE rotations rotations_load(const float *from) {
    const size_t part = LANES;
    return (rotations){{lane_load(from), lane_load(from + part), lane_load(from + 2 * part),
                        lane_load(from + 3 * part)}};
}

INLINE void rotations_store(float *to, rotations value) {
    RTK_UNROLL(4)
    for (size_t i = 0; i < 4; i++)
        lane_store(to + i * LANES, value.parts[i]);
}

INLINE lane rotations_dot(rotations a, rotations b) {
    return lane_sums(a.parts[0] * b.parts[0], a.parts[1] * b.parts[1], a.parts[2] * b.parts[2],
                     a.parts[3] * b.parts[3]);
}

INLINE rotations rotations_scale(rotations a, lane by) {
    return (rotations){{a.parts[0] * SPREAD(by, 0), a.parts[1] * SPREAD(by, 1),
                        a.parts[2] * SPREAD(by, 2), a.parts[3] * SPREAD(by, 3)}};
}

INLINE rotations rotations_add(rotations a, rotations b) {
    return (rotations){{a.parts[0] + b.parts[0], a.parts[1] + b.parts[1], a.parts[2] + b.parts[2],
                        a.parts[3] + b.parts[3]}};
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
        rtk_prefetch_for_later(next, at * sizeof *next, sizeof(rotations));
        const rotations sum =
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
        lane_store(pose + i, is_scale ? lane_if_zero(base, one, value) / lane_if_zero(base, one, base)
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

/* ---- Matrices ---- */

/* A joint's own axes stay in their lanes, so only its model-space matrix is ever stored. */
KERNEL void to_model(const rtk_pose_layout *layout, const rtk_lineage *lineage, uint32_t count,
                     const float *pose, rtk_mat4 *matrices, const rtk_mat4 *next) {
    static const rtk_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    for (size_t i = 0; i < lineage->root_count; i++)
        matrices[i] = identity;
    const float *positions = pose + layout->positions, *scales = pose + layout->scales;
    const size_t joints = (count + (size_t)RTK_LANES - 1) / RTK_LANES * RTK_LANES;
    const uint32_t *parents = lineage->parents;
    const lane zero = lane_splat(0);
    next = next ? next : matrices;
    for (size_t i = 0; i < joints; i += LANES) {
        rtk_prefetch_for_later(next, i * sizeof *next, LANES * sizeof *next);
        quad q = quad_load(pose + 4 * i), s = quad_load(scales + 4 * i);
        lane x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
        lane xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
        lane xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
        lane wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
        quad x = {(1.0F - (yy + zz)) * s.x, (xy + wz) * s.x, (xz - wy) * s.x, zero};
        quad y = {(xy - wz) * s.y, (1.0F - (xx + zz)) * s.y, (yz + wx) * s.y, zero};
        quad z = {(xz + wy) * s.z, (yz - wx) * s.z, (1.0F - (xx + yy)) * s.z, zero};
        place_under_parents(matrices, i, parents + i, x, y, z, positions + 4 * i);
    }
}

#define KERNEL_SET(name)                                                                           \
    { (name), copy, sample_packed, sample_quantized, mix, select_covered, subtract, add, to_model }
