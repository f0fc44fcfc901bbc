/* Sampling the quantized tracks of a reduced clip. This is a part of body.inc. */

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
