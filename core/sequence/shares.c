#include "sequence/shares.h"

#include "base/maths.h"
#include "base/value.h"

/* The shares of one depth, over what the deeper ones made. */
typedef struct level {
    const rtk_share *shares;
    size_t count;
    uint32_t depth;
    rtk_value original, beneath;
} level;

static bool is_in(const level *self, const rtk_share *share, bool additive) {
    return share->depth == self->depth && share->weight > 0 &&
           (share->mode == RTK_SECTION_ADDITIVE) == additive;
}

/* What the value beneath is worth in the mean. */
static double shortfall(const level *self) {
    double total = 0;
    for (size_t i = 0; i < self->count; i++)
        total += is_in(self, &self->shares[i], false) ? self->shares[i].weight : 0;
    return rtk_max(1 - total, 0);
}

static double component(rtk_value value, uint32_t index) {
    if (value.type == RTK_TYPE_INTEGER)
        return (double)value.integer;
    return value.type == RTK_TYPE_NUMBER ? value.number : value.floats[index];
}

/* A running mean, which is exact for one share and for equal ones. */
static double mix_component(const level *self, uint32_t index) {
    double total = shortfall(self), mean = component(self->beneath, index), added = 0;
    for (size_t i = 0; i < self->count; i++) {
        const rtk_share *share = &self->shares[i];
        double value = component(share->value, index);
        if (is_in(self, share, true))
            added += value * share->weight;
        if (!is_in(self, share, false))
            continue;
        if (share->mode == RTK_SECTION_RELATIVE)
            value += component(self->original, index);
        mean = total > 0 ? mean + (value - mean) * share->weight / (total + share->weight) : value;
        total += share->weight;
    }
    return mean + added;
}

/* Any multiple of a turn, the short way. */
static rtk_quat scaled_turn(rtk_quat turn, float factor) {
    if (factor == 1)
        return turn;
    rtk_vec3 axis = rtk_vec3_scale((rtk_vec3){turn.x, turn.y, turn.z}, turn.w < 0 ? -1.0F : 1.0F);
    return rtk_quat_axis_angle(rtk_vec3_unit_or(axis, RTK_Y),
                               rtk_quat_angle(RTK_IDENTITY, turn) * factor);
}

/* A turn that is added is about the thing's own axes. */
static rtk_quat mix_rotation(const level *self) {
    double total = shortfall(self);
    rtk_quat mean = self->beneath.quat;
    for (size_t i = 0; i < self->count; i++) {
        const rtk_share *share = &self->shares[i];
        if (!is_in(self, share, false))
            continue;
        rtk_quat value = share->mode == RTK_SECTION_RELATIVE
                             ? rtk_quat_mul(self->original.quat, share->value.quat)
                             : share->value.quat;
        float part = (float)(share->weight / (total + share->weight));
        mean = total > 0 ? rtk_quat_slerp(mean, value, part) : value;
        total += share->weight;
    }
    for (size_t i = 0; i < self->count; i++) {
        const rtk_share *share = &self->shares[i];
        if (is_in(self, share, true))
            mean = rtk_quat_mul(mean, scaled_turn(share->value.quat, share->weight));
    }
    return rtk_quat_normalize(mean);
}

static rtk_value choose(const level *self) {
    rtk_value best = self->beneath;
    double best_weight = shortfall(self);
    for (size_t i = 0; i < self->count; i++) {
        if (is_in(self, &self->shares[i], false) && self->shares[i].weight >= best_weight) {
            best = self->shares[i].value;
            best_weight = self->shares[i].weight;
        }
    }
    return best;
}

static rtk_value mix_level(const level *self) {
    rtk_value mixed = self->beneath;
    if (mixed.type == RTK_TYPE_NUMBER || mixed.type == RTK_TYPE_INTEGER)
        return rtk_number_value(mix_component(self, 0));
    if (mixed.type == RTK_TYPE_QUAT)
        return rtk_quat_value(mix_rotation(self));
    if (!rtk_type_floats(mixed.type))
        return choose(self);
    for (uint32_t i = 0; i < rtk_type_floats(mixed.type); i++)
        mixed.floats[i] = (float)mix_component(self, i);
    return mixed;
}

rtk_value rtk_mix_shares(rtk_value original, const rtk_share *shares, size_t count) {
    level self = {shares, count, 0, original, original};
    uint64_t depths = 0;
    for (size_t i = 0; i < count; i++)
        depths |= UINT64_C(1) << shares[i].depth;
    while (depths >> self.depth > 1)
        self.depth++;
    for (self.depth++; self.depth-- > 0;) {
        if (depths >> self.depth & 1)
            self.beneath = mix_level(&self);
    }
    return self.beneath;
}
