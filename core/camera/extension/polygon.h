/* Polygons, and fitting a rectangle inside one. */
#ifndef RTK_CAMERA_EXTENSION_POLYGON_H
#define RTK_CAMERA_EXTENSION_POLYGON_H

#include "base/asset.h"

#include <retake/camera_components.h>

struct rtk_polygon {
    rtk_asset asset;
    const rtk_vec2 *points;
    size_t count;
    rtk_plane plane;
};

extern const rtk_asset_kind rtk_polygon_kind;

/* The nearest centre at which a rectangle of that half size lies wholly inside. One that fits
 * nowhere is shrunk until it does. */
rtk_vec2 rtk_polygon_confine(const rtk_polygon *polygon, rtk_vec2 center, rtk_vec2 half);

#endif
