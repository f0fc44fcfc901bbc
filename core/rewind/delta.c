/* A delta is a run of entries. Each has a varint of its slot's distance from the last and its
 * operation, then the parts' sizes if they changed, then a token for each lane that was guessed
 * wrong. A token is a byte: five bits of lanes to skip and three of code. */
#include "rewind/delta.h"

#include "base/prefetch.h"

enum { CHANGE, RESHAPE, REMOVE, OPERATION_BITS = 2 };

enum {
    STOPPED, /* The lane did not change. Codes 1 to 4 are followed by that many bytes of error. */
    ONE_LESS = 5,
    ONE_MORE,
    CONTROL,
    CODE_BITS = 3,
    LONGEST_SKIP = 31,
    END = CONTROL,
    LONG_SKIP = 1 << CODE_BITS | CONTROL, /* Followed by a varint. */
};

enum {
    MOST_BYTES_A_LANE = 6,
    MOST_HEADER_BYTES = RTK_LONGEST_VARINT * (RTK_MAX_PARTS + 3),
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
    if (lane_count > trend->capacity &&
        !rtk_grow(allocator, &trend->lanes, &trend->capacity, lane_count, sizeof(uint32_t)))
        return NULL;
    trend->run = coder->run;
    trend->moving = 0;
    memset(trend->lanes, 0, lane_count * sizeof(uint32_t));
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
        rtk_free(allocator, coder->trends.items[i].lanes);
    rtk_array_free(allocator, &coder->trends);
}

/* ---- Writing ---- */

typedef struct writer {
    uint8_t *out;
    size_t next_lane; /* The one after the last token's. */
    uint32_t *lanes, *trend;
    uint64_t was_moving, moving;
} writer;

static inline void put_token(writer *self, size_t lane, uint32_t change, uint32_t error) {
    size_t skip = lane - self->next_lane;
    self->next_lane = lane + 1;
    if (skip > LONGEST_SKIP) {
        *self->out++ = LONG_SKIP;
        self->out = rtk_put_varint(self->out, skip);
        skip = 0;
    }
    uint32_t folded = rtk_fold_sign(error);
    unsigned length = (39 - rtk_leading_zeros32(folded)) / 8;
    unsigned code = folded <= 2 ? ONE_LESS - 1 + folded : length;
    length = folded <= 2 || !change ? 0 : length;
    uint8_t *out = self->out;
    out[0] = (uint8_t)(skip << CODE_BITS | (change ? code : STOPPED));
    out[1] = (uint8_t)folded;
    out[2] = (uint8_t)(folded >> 8);
    out[3] = (uint8_t)(folded >> 16);
    out[4] = (uint8_t)(folded >> 24);
    self->out = out + 1 + length;
}

static inline void put_group(writer *self, size_t lane, rtk_u32x4 now) {
    uint64_t bit = UINT64_C(1) << lane / GROUP % 64;
    rtk_u32x4 change = rtk_u32x4_sub(now, rtk_u32x4_load(self->lanes + lane));
    if (!rtk_u32x4_is_zero(change))
        self->moving |= bit;
    else if (!(self->was_moving & bit))
        return;
    rtk_u32x4 error = rtk_u32x4_sub(change, rtk_u32x4_load(self->trend + lane));
    rtk_u32x4_store(self->lanes + lane, now);
    rtk_u32x4_store(self->trend + lane, change);
    RTK_UNROLL(4)
    for (size_t i = 0; i < GROUP; i++) {
        if (RTK_LANE(error, i))
            put_token(self, lane + i, RTK_LANE(change, i), RTK_LANE(error, i));
    }
}

static rtk_u32x4 last_group(const char *bytes, size_t size) {
    uint64_t halves[2] = {0};
    if (size == sizeof *halves) /* As it nearly always is, and then this needs no call. */
        memcpy(halves, bytes, sizeof *halves);
    else
        memcpy(halves, bytes, size);
    return rtk_u32x4_of_halves(halves[0], halves[1]);
}

static uint8_t *put_lanes(uint8_t *out, const rtk_part *parts, size_t count, rtk_copy *copy,
                          rtk_trend *trend) {
    writer self = {out, 0, copy->lanes, trend->lanes, trend->moving};
    size_t lane = 0;
    for (size_t i = 0; i < count; i++) {
        const char *bytes = parts[i].bytes;
        size_t left = parts[i].size;
        for (; left >= RTK_PART_ALIGNMENT;
             left -= RTK_PART_ALIGNMENT, bytes += RTK_PART_ALIGNMENT, lane += GROUP)
            put_group(&self, lane, rtk_u32x4_load(bytes));
        if (left) {
            put_group(&self, lane, last_group(bytes, left));
            lane += GROUP;
        }
    }
    trend->moving = self.moving;
    *self.out++ = END;
    return self.out;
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
    enum { WORTH_FETCHING = 8 * RTK_CACHE_LINE };
    const char *copy = (const char *)rtk_table_get(&coder->table, slot);
    if (!copy || slot >= coder->trends.count)
        return;
    size_t size = rtk_kind_of(object)->size;
    for (unsigned i = 1; i < rtk_part_count(object); i++)
        size += rtk_part_of(object, i).size;
    for (size_t at = 0; at < size + RTK_CACHE_LINE && at < WORTH_FETCHING; at += RTK_CACHE_LINE)
        RTK_PREFETCH_TO_WRITE(copy + at);
    const rtk_trend *trend = &coder->trends.items[slot];
    if (trend->moving)
        RTK_PREFETCH_TO_WRITE(trend->lanes + (size_t)rtk_trailing_zeros64(trend->moving) * GROUP);
}

bool rtk_encode_object(rtk_coder *coder, size_t slot, const void *object, rtk_buffer *delta) {
    const rtk_copy *old = rtk_table_get(&coder->table, slot);
    if (old && rtk_copy_equals(old, object))
        return true;
    uint32_t sizes[RTK_MAX_PARTS], part_count = rtk_part_count(object);
    bool reshaped = !old;
    rtk_part filled[RTK_MAX_PARTS]; /* Most lists are empty. */
    size_t filled_count = 0;
    for (uint32_t i = 0; i < part_count; i++) {
        filled[filled_count] = rtk_part_of(object, i);
        sizes[i] = (uint32_t)filled[filled_count].size;
        filled_count += sizes[i] != 0;
        reshaped = reshaped || sizes[i] != rtk_copy_sizes(old)[i];
    }
    rtk_copy *copy = reshaped
                         ? rtk_table_reshape(coder->blocks, &coder->table, slot, sizes, part_count)
                         : rtk_table_edit(coder->blocks, &coder->table, slot);
    if (!copy)
        return false;
    if (!delta) {
        overwrite(copy, object);
        return true;
    }

    rtk_trend *trend = trend_of(coder, slot, copy->lane_count, reshaped);
    uint8_t *out = put_header(coder, slot, reshaped ? RESHAPE : CHANGE, copy->lane_count, delta);
    if (!trend || !out)
        return false;
    if (reshaped) {
        *out++ = (uint8_t)part_count;
        for (uint32_t i = 0; i < part_count; i++)
            out = rtk_put_varint(out, sizes[i]);
    }
    delta->count = (size_t)(put_lanes(out, filled, filled_count, copy, trend) - delta->items);
    if (reshaped) /* A jump from nothing is no trend. */
        trend->run--;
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

static const uint8_t *correct_trend(const uint8_t *in, uint32_t *trend) {
    static const struct {
        uint32_t length, mask, folded, kept;
    } codes[] = {
        [STOPPED] = {0, 0, 0, 0},
        [1] = {1, 0xFF, 0, UINT32_MAX},
        [2] = {2, 0xFFFF, 0, UINT32_MAX},
        [3] = {3, 0xFFFFFF, 0, UINT32_MAX},
        [4] = {4, UINT32_MAX, 0, UINT32_MAX},
        [ONE_LESS] = {0, 0, 1, UINT32_MAX},
        [ONE_MORE] = {0, 0, 2, UINT32_MAX},
        [CONTROL] = {0, 0, 0, 0},
    };
    for (unsigned token; (token = *in++) != END;) {
        if (token == LONG_SKIP) {
            trend += rtk_get_varint(&in);
            continue;
        }
        unsigned code = token % (1 << CODE_BITS);
        uint32_t bytes = in[0] | in[1] << 8 | in[2] << 16 | (uint32_t)in[3] << 24;
        in += codes[code].length;
        trend += token >> CODE_BITS;
        *trend = (*trend & codes[code].kept) +
                 rtk_unfold_sign((bytes & codes[code].mask) | codes[code].folded);
        trend++;
    }
    return in;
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
        if (!trend)
            return false;
        const uint32_t *changes = trend->lanes;
        in = correct_trend(in, trend->lanes);
        trend->moving = UINT64_MAX;
        for (size_t lane = 0, count = copy->lane_count; lane < count; lane += GROUP) {
            rtk_u32x4 before = rtk_u32x4_load(copy->lanes + lane);
            rtk_u32x4_store(copy->lanes + lane,
                            rtk_u32x4_add(before, rtk_u32x4_load(changes + lane)));
        }
        if (reshaped)
            trend->run--;
    }
    return true;
}
