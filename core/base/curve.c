/* Curves as assets, and the stock ones. */
#include "base/curve.h"

#include "base/error.h"
#include "base/suggest.h"

const rtk_asset_kind rtk_curve_kind = {.name = "curve", .size = sizeof(rtk_curve)};

static const double unit_times[] = {0, 1};
static const float unit_values[] = {0, 1};

/* Each stock curve is one Hermite segment, so its slopes at the two ends say everything. */
#define STOCK(number, curve_name, curve_values, leaving, landing)                                  \
    {                                                                                              \
        .asset = {.kind = &rtk_curve_kind, .name = (curve_name), .digest = (number)},              \
        .keys = {.count = 2,                                                                       \
                 .width = 1,                                                                       \
                 .interpolation = RTK_CUBIC,                                                       \
                 .times = unit_times,                                                              \
                 .values = (curve_values),                                                         \
                 .tangents = (const float[]){0, (leaving), (landing), 0}},                         \
    }

static const float cut_values[] = {1, 1};

static const rtk_curve stock_curves[] = {
    STOCK(1, "cut", cut_values, 0, 0),          STOCK(2, "linear", unit_values, 1, 1),
    STOCK(3, "ease_in", unit_values, 0, 1),     STOCK(4, "ease_out", unit_values, 1, 0),
    STOCK(5, "ease_in_out", unit_values, 0, 0), STOCK(6, "hard_in", unit_values, 0, 3),
    STOCK(7, "hard_out", unit_values, 3, 0),
};

const char *const rtk_stock_curve_names[] = {"cut",         "linear",  "ease_in",  "ease_out",
                                             "ease_in_out", "hard_in", "hard_out", NULL};

const rtk_curve *rtk_stock_curve(const char *name) {
    int index = name ? rtk_index_of(rtk_stock_curve_names, name) : -1;
    return index < 0 ? NULL : &stock_curves[index];
}

rtk_status rtk_curve_create(const rtk_allocator *allocator, const char *name, const rtk_keys *keys,
                            rtk_curve **out, rtk_error *error) {
    RTK_TRY(rtk_keys_check(keys, error));
    if (!keys->count || keys->width != 1)
        return rtk_fail(error, RTK_INVALID, "a curve needs at least one key, of one number each");
    rtk_curve *curve = rtk_asset_create(allocator, &rtk_curve_kind, name);
    if (!curve)
        return rtk_out_of_memory(error);
    curve->keys = *keys;
    if (!rtk_keys_keep(&curve->asset, &curve->keys)) {
        rtk_release(curve);
        return rtk_out_of_memory(error);
    }
    *out = curve;
    return RTK_OK;
}

float rtk_curve_at(const rtk_curve *curve, double time) {
    float value = 0;
    rtk_keys_sample(&curve->keys, time, &value);
    return value;
}
