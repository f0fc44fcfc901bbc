#ifndef RTK_CAMERA_SPLINE_H
#define RTK_CAMERA_SPLINE_H

#include "base/asset.h"

#include <retake/camera.h>

struct rtk_spline {
    rtk_asset asset;
    bool closed;
    size_t span_count;
    const struct rtk_span *spans;
    const double *distances; /* To the start of each slice of each span, and to the end. */
    rtk_keys rolls;          /* These give degrees by distance. A level track has none. */
};

extern const rtk_asset_kind rtk_spline_kind;

#endif
