/* A delta is a run of entries, each of these parts:
 *
 *   - a varint of its slot's distance from the last, and its operation;
 *   - if it is reshaped, the number of parts and their sizes;
 *   - unless the same lanes move as last time, those that start or stop, as varints of the gaps
 *     between them, and then a zero;
 *   - for each lane that moves, its error as five bits of length and that many bits. */
#include "rewind/delta.h"

#include "base/prefetch.h"

enum { SAME_LANES, OTHER_LANES, RESHAPE, REMOVE, OPERATION_BITS = 2 };

/* A length up to LONGEST_PLAIN is that of the folded error, whose leading one is not written. */
enum {
    LENGTH_BITS = 5,
    LONGEST_PLAIN = 29,
    /* A float that was widened to a double has only three bits in the lower of its lanes. */
    TOP_BITS_ONLY = 30,
    TOP_BITS = 3,
    WHOLE_LANE = 31,
};

enum {
    MOST_BYTES_A_LANE = 10,
    MOST_HEADER_BYTES = RTK_LONGEST_VARINT * (RTK_MAX_PARTS + 3) + sizeof(uint64_t),
    GROUP = RTK_PART_ALIGNMENT / sizeof(uint32_t),
};

_Static_assert(sizeof(rtk_u32x4) == RTK_PART_ALIGNMENT, "a group of lanes is one vector");

/* ---- Trends ---- */

static rtk_trend *start_trend(rtk_coder *coder, size_t slot, size_t lane_count) {
    const rtk_allocator *allocator = coder->blocks->allocator;
    if (!rtk_array_reserve(allocator, &coder->trends, slot + 1))
        return NULL;
    while (coder->trends.count <= slot)
        coder->trends.items[coder->trends.count++] = (rtk_trend){.run = coder->run - 1};
    rtk_trend *trend = &coder->trends.items[slot];
    /* With room for every lane, a history that has filled its ring allocates nothing more. */
    if (!rtk_array_reserve(allocator, &trend->moving, lane_count))
        return NULL;
    trend->run = coder->run;
    trend->moving.count = 0;
    return trend;
}

static inline rtk_trend *trend_of(rtk_coder *coder, size_t slot, size_t lane_count, bool reshaped) {
    if (!reshaped && slot < coder->trends.count && coder->trends.items[slot].run == coder->run)
        return &coder->trends.items[slot];
    return start_trend(coder, slot, lane_count);
}

void rtk_coder_free(rtk_coder *coder) {
    const rtk_allocator *allocator = coder->blocks->allocator;
    rtk_table_clear(coder->blocks, &coder->table);
    for (size_t i = 0; i < coder->trends.count; i++)
        rtk_array_free(allocator, &coder->trends.items[i].moving);
    rtk_array_free(allocator, &coder->trends);
    rtk_array_free(allocator, &coder->changes);
}

/* ---- Finding what has changed ---- */

/* It writes an item either way, and keeps it only if the lane has changed. */
static inline rtk_lane_change *note_lane(rtk_lane_change *out, size_t lane, uint32_t change) {
    *out = (rtk_lane_change){(uint32_t)lane, change};
    return out + (change != 0);
}

static inline rtk_lane_change *compare_group(rtk_lane_change *out, const uint32_t *lanes,
                                             size_t lane, rtk_u32x4 now) {
    rtk_u32x4 change = rtk_u32x4_sub(now, rtk_u32x4_load(lanes + lane));
    if (rtk_u32x4_is_zero(change))
        return out;
    RTK_UNROLL(4)
    for (size_t i = 0; i < GROUP; i++)
        out = note_lane(out, lane + i, RTK_LANE(change, i));
    return out;
}

static inline rtk_u32x4 last_group(const char *bytes, size_t size) {
    uint64_t halves[2] = {0};
    if (size == sizeof *halves) /* As it nearly always is, and then this needs no call. */
        memcpy(halves, bytes, sizeof *halves);
    else
        memcpy(halves, bytes, size);
    return rtk_u32x4_of_halves(halves[0], halves[1]);
}

static inline rtk_lane_change *compare_part(rtk_lane_change *out, const uint32_t *lanes,
                                            size_t first, rtk_part part) {
    const char *bytes = part.bytes;
    size_t whole = part.size / RTK_PART_ALIGNMENT * GROUP, rest = part.size % RTK_PART_ALIGNMENT;
    for (size_t i = 0; i < whole; i += GROUP)
        out = compare_group(out, lanes, first + i, rtk_u32x4_load(bytes + i * sizeof *lanes));
    return rest ? compare_group(out, lanes, first + whole,
                                last_group(bytes + part.size - rest, rest))
                : out;
}

typedef enum comparison { SAME_SHAPE, OTHER_SHAPE, NO_MEMORY } comparison;

/* For a copy of the same shape, it lists the lanes that differ in the coder's `changes`. */
static comparison compare(rtk_coder *coder, const rtk_copy *copy, const void *object) {
    if (!rtk_array_reserve(coder->blocks->allocator, &coder->changes, copy->lane_count + 1))
        return NO_MEMORY;
    const rtk_kind *kind = rtk_kind_of(object);
    const rtk_list *lists = rtk_lists_of(object);
    const uint32_t *sizes = rtk_copy_sizes(copy);
    rtk_lane_change *out = coder->changes.items;
    size_t lane = 0;
    for (uint32_t i = 0, count = copy->part_count; i < count; i++) {
        if (i && !(sizes[i] | lists[i - 1].count)) /* Most lists are empty. */
            continue;
        rtk_part part =
            i ? (rtk_part){lists[i - 1].items, lists[i - 1].count * kind->lists[i - 1].item_size}
              : (rtk_part){object, kind->size};
        if (part.size != sizes[i])
            return OTHER_SHAPE;
        out = compare_part(out, copy->lanes, lane, part);
        lane += rtk_lanes_for(part.size);
    }
    coder->changes.count = (size_t)(out - coder->changes.items);
    return SAME_SHAPE;
}

/* ---- Writing ---- */

static bool has_same_lanes(const rtk_coder *coder, const rtk_trend *trend) {
    if (trend->moving.count != coder->changes.count)
        return false;
    uint32_t difference = 0;
    for (size_t i = 0; i < coder->changes.count; i++)
        difference |= trend->moving.items[i].lane ^ coder->changes.items[i].lane;
    return !difference;
}

/* Gives the trend the lanes of `changes`, each with what it is expected to change by. */
static void follow_lanes(rtk_trend *trend, const rtk_lane_change *changes, size_t count) {
    rtk_lane_change *moving = trend->moving.items;
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < trend->moving.count; i++) {
        while (next < count && changes[next].lane < moving[i].lane)
            next++;
        if (next < count && changes[next].lane == moving[i].lane)
            moving[kept++] = moving[i];
    }
    for (size_t i = count; i-- > 0;) {
        bool goes_on = kept && moving[kept - 1].lane == changes[i].lane;
        moving[i] = goes_on ? moving[--kept] : (rtk_lane_change){changes[i].lane};
    }
    trend->moving.count = count;
}

static uint8_t *put_starts_and_stops(uint8_t *out, const rtk_coder *coder, const rtk_trend *trend) {
    const rtk_lane_change *was = trend->moving.items, *is = coder->changes.items;
    uint32_t passed = 0;
    for (size_t i = 0, j = 0; i < trend->moving.count || j < coder->changes.count;) {
        uint32_t old = i < trend->moving.count ? was[i].lane : UINT32_MAX;
        uint32_t now = j < coder->changes.count ? is[j].lane : UINT32_MAX;
        i += old <= now;
        j += now <= old;
        if (old != now) {
            uint32_t next = (old < now ? old : now) + 1;
            out = rtk_put_varint(out, next - passed);
            passed = next;
        }
    }
    *out++ = 0;
    return out;
}

typedef struct code {
    uint64_t bits;
    unsigned count;
} code;

static inline code code_of(uint32_t error) {
    uint32_t folded = rtk_fold_sign(error);
    if (!folded)
        return (code){0, LENGTH_BITS};
    unsigned below = 31 - (unsigned)rtk_leading_zeros32(folded);
    if (below < LONGEST_PLAIN)
        return (code){((uint64_t)(folded ^ 1U << below) << LENGTH_BITS) + below + 1,
                      LENGTH_BITS + below};
    if (error << TOP_BITS)
        return (code){(uint64_t)error << LENGTH_BITS | WHOLE_LANE, LENGTH_BITS + 32};
    return (code){error >> (32 - TOP_BITS) << LENGTH_BITS | TOP_BITS_ONLY, LENGTH_BITS + TOP_BITS};
}

/* Brings the copy and its trend up to date as it goes. */
static uint8_t *put_errors(uint8_t *out, const rtk_lane_change *changes, rtk_copy *copy,
                           rtk_trend *trend) {
    rtk_lane_change *moving = trend->moving.items;
    code pending = {0, 0};
    for (size_t i = 0, count = trend->moving.count; i < count; i++) {
        uint32_t change = changes[i].change;
        code next = code_of(change - moving[i].change);
        moving[i].change = change;
        copy->lanes[moving[i].lane] += change;
        pending = (code){pending.bits | next.bits << pending.count, pending.count + next.count};
        memcpy(out, &pending.bits, sizeof pending.bits); /* Its lowest byte comes first. */
        out += pending.count / 8;
        pending = (code){pending.bits >> (pending.count & ~7U), pending.count % 8};
    }
    return out + (pending.count > 0);
}

static uint8_t *put_header(rtk_coder *coder, size_t slot, unsigned operation, size_t lane_count,
                           rtk_buffer *delta) {
    size_t needed = delta->count + MOST_HEADER_BYTES + lane_count * MOST_BYTES_A_LANE;
    if (!rtk_array_reserve(coder->blocks->allocator, delta, needed))
        return NULL;
    uint64_t distance = rtk_fold_sign((uint32_t)(slot - (delta->count ? coder->last_slot : 0)));
    coder->last_slot = slot;
    return rtk_put_varint(delta->items + delta->count, distance << OPERATION_BITS | operation);
}

static void overwrite(rtk_copy *copy, const void *object) {
    uint32_t *lanes = copy->lanes;
    for (uint32_t i = 0; i < copy->part_count; i++) {
        rtk_part part = rtk_part_of(object, i);
        if (part.size)
            memcpy(lanes, part.bytes, part.size);
        lanes += rtk_lanes_for(part.size);
    }
}

void rtk_coder_prefetch(const rtk_coder *coder, size_t slot, const void *object) {
    enum { LINES_OF_A_COPY = 6 }; /* Its size is in the copy, which has not arrived yet. */
    const char *copy = (const char *)rtk_table_get(&coder->table, slot);
    if (!copy || slot >= coder->trends.count)
        return;
    for (size_t i = 0; i < LINES_OF_A_COPY; i++)
        RTK_PREFETCH_TO_WRITE(copy + i * RTK_CACHE_LINE);
    RTK_PREFETCH_TO_WRITE(coder->trends.items[slot].moving.items);
    rtk_prefetch(object, rtk_kind_of(object)->size + RTK_CACHE_LINE);
}

static rtk_copy *reshape_to(rtk_coder *coder, size_t slot, const void *object) {
    uint32_t sizes[RTK_MAX_PARTS], part_count = rtk_part_count(object);
    for (uint32_t i = 0; i < part_count; i++)
        sizes[i] = (uint32_t)rtk_part_of(object, i).size;
    const rtk_copy *old = rtk_table_get(&coder->table, slot);
    if (old && memcmp(sizes, rtk_copy_sizes(old), part_count * sizeof *sizes) == 0)
        return rtk_table_edit(coder->blocks, &coder->table, slot);
    return rtk_table_reshape(coder->blocks, &coder->table, slot, sizes, part_count);
}

static bool copy_object(rtk_coder *coder, size_t slot, const void *object) {
    const rtk_copy *old = rtk_table_get(&coder->table, slot);
    if (old && rtk_copy_equals(old, object))
        return true;
    rtk_copy *copy = reshape_to(coder, slot, object);
    if (copy)
        overwrite(copy, object);
    return copy != NULL;
}

bool rtk_encode_object(rtk_coder *coder, size_t slot, const void *object, rtk_buffer *delta) {
    if (!delta)
        return copy_object(coder, slot, object);
    const rtk_copy *old = rtk_table_get(&coder->table, slot);
    comparison found = old ? compare(coder, old, object) : OTHER_SHAPE;
    if (found == NO_MEMORY || (found == SAME_SHAPE && !coder->changes.count))
        return found == SAME_SHAPE;
    bool reshaped = found == OTHER_SHAPE;
    rtk_copy *copy = reshaped ? reshape_to(coder, slot, object)
                              : rtk_table_edit(coder->blocks, &coder->table, slot);
    if (!copy || (reshaped && compare(coder, copy, object) == NO_MEMORY))
        return false;

    rtk_trend *trend = trend_of(coder, slot, copy->lane_count, reshaped);
    if (!trend)
        return false;
    unsigned operation = reshaped                       ? RESHAPE
                         : has_same_lanes(coder, trend) ? SAME_LANES
                                                        : OTHER_LANES;
    uint8_t *out = put_header(coder, slot, operation, copy->lane_count, delta);
    if (!out)
        return false;
    if (reshaped) {
        *out++ = (uint8_t)copy->part_count;
        for (uint32_t i = 0; i < copy->part_count; i++)
            out = rtk_put_varint(out, rtk_copy_sizes(copy)[i]);
        trend->run--; /* A jump from nothing is no trend. */
    }
    if (operation != SAME_LANES) {
        out = put_starts_and_stops(out, coder, trend);
        follow_lanes(trend, coder->changes.items, coder->changes.count);
    }
    delta->count = (size_t)(put_errors(out, coder->changes.items, copy, trend) - delta->items);
    return true;
}

bool rtk_encode_removal(rtk_coder *coder, size_t slot, rtk_buffer *delta) {
    if (delta) {
        const uint8_t *end = put_header(coder, slot, REMOVE, 0, delta);
        if (!end)
            return false;
        delta->count = (size_t)(end - delta->items);
    }
    return rtk_table_remove(coder->blocks, &coder->table, slot);
}

/* ---- Reading ---- */

/* The coder's `changes` have room for every lane. */
static const uint8_t *get_starts_and_stops(const uint8_t *in, rtk_coder *coder, rtk_trend *trend) {
    const rtk_lane_change *was = trend->moving.items, *end = was + trend->moving.count;
    rtk_lane_change *out = coder->changes.items;
    for (uint32_t passed = 0, gap; (gap = (uint32_t)rtk_get_varint(&in));) {
        passed += gap;
        while (was < end && was->lane < passed - 1)
            *out++ = *was++;
        if (was < end && was->lane == passed - 1)
            was++;
        else
            *out++ = (rtk_lane_change){passed - 1};
    }
    while (was < end)
        *out++ = *was++;
    trend->moving.count = (size_t)(out - coder->changes.items);
    memcpy(trend->moving.items, coder->changes.items, trend->moving.count * sizeof *out);
    return in;
}

static inline uint32_t get_error(const uint8_t *in, size_t *place) {
    uint64_t bits;
    memcpy(&bits, in + *place / 8, sizeof bits);
    bits >>= *place % 8;
    unsigned length = bits % (1 << LENGTH_BITS);
    uint32_t rest = (uint32_t)(bits >> LENGTH_BITS);
    *place += LENGTH_BITS;
    if (!length)
        return 0;
    if (length > LONGEST_PLAIN) {
        *place += length == WHOLE_LANE ? 32 : TOP_BITS;
        return length == WHOLE_LANE ? rest : rest << (32 - TOP_BITS);
    }
    uint32_t leading = 1U << (length - 1);
    *place += length - 1;
    return rtk_unfold_sign(leading | (rest & (leading - 1)));
}

static const uint8_t *get_errors(const uint8_t *in, rtk_copy *copy, rtk_trend *trend) {
    rtk_lane_change *moving = trend->moving.items;
    size_t place = 0; /* It counts bits. */
    for (size_t i = 0, count = trend->moving.count; i < count; i++) {
        moving[i].change += get_error(in, &place);
        copy->lanes[moving[i].lane] += moving[i].change;
    }
    return in + (place + 7) / 8;
}

static rtk_copy *read_shape(rtk_coder *coder, size_t slot, const uint8_t **in) {
    uint32_t sizes[RTK_MAX_PARTS], part_count = *(*in)++;
    for (uint32_t i = 0; i < part_count; i++)
        sizes[i] = (uint32_t)rtk_get_varint(in);
    return rtk_table_reshape(coder->blocks, &coder->table, slot, sizes, part_count);
}

bool rtk_decode(rtk_coder *coder, const uint8_t *delta, size_t size) {
    uint32_t slot = 0;
    for (const uint8_t *in = delta; in < delta + size;) {
        uint64_t header = rtk_get_varint(&in);
        unsigned operation = header % (1 << OPERATION_BITS);
        slot += rtk_unfold_sign((uint32_t)(header >> OPERATION_BITS));
        if (operation == REMOVE) {
            if (!rtk_table_remove(coder->blocks, &coder->table, slot))
                return false;
            continue;
        }
        bool reshaped = operation == RESHAPE;
        rtk_copy *copy = reshaped ? read_shape(coder, slot, &in)
                                  : rtk_table_edit(coder->blocks, &coder->table, slot);
        rtk_trend *trend = copy ? trend_of(coder, slot, copy->lane_count, reshaped) : NULL;
        if (!trend ||
            !rtk_array_reserve(coder->blocks->allocator, &coder->changes, copy->lane_count + 1))
            return false;
        if (operation != SAME_LANES)
            in = get_starts_and_stops(in, coder, trend);
        in = get_errors(in, copy, trend);
        if (reshaped)
            trend->run--;
    }
    return true;
}
