/* Noise profiles: the frequencies and amplitudes of a shake. */
#ifndef RTK_CAMERA_NOISE_PROFILE_H
#define RTK_CAMERA_NOISE_PROFILE_H

#include "base/asset.h"

#include <retake/camera_components.h>

struct rtk_noise_profile {
    rtk_asset asset;
    const rtk_noise_layer *layers;
    size_t count;
};

extern const rtk_asset_kind rtk_noise_profile_kind;
extern const rtk_struct rtk_noise_layer_table;

#endif
