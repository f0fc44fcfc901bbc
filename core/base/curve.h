/* Keys and curves: what the library itself needs beyond the public calls. */
#ifndef RTK_BASE_CURVE_H
#define RTK_BASE_CURVE_H

#include "base/asset.h"

struct rtk_curve {
    rtk_asset asset;
    rtk_keys keys;
};

extern const rtk_asset_kind rtk_curve_kind;

/* In the order of their enums, ending in NULL. */
extern const char *const rtk_interpolation_names[];
extern const char *const rtk_wrap_names[];
extern const char *const rtk_stock_curve_names[];

/* Points the view at copies in the asset, and folds them into its digest. */
bool rtk_keys_keep(rtk_asset *asset, rtk_keys *keys);
/* The slope that one component of a key gets when no tangents are given. */
float rtk_keys_automatic_tangent(const rtk_keys *keys, uint32_t key, uint32_t component);

#endif
