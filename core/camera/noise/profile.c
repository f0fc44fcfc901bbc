#include "camera/noise/profile.h"

#include "base/error.h"
#include "base/key.h"
#include "base/suggest.h"

const rtk_asset_kind rtk_noise_profile_kind = {.name = "noise_profile",
                                               .size = sizeof(rtk_noise_profile)};

static const rtk_field angle_fields[] = {
    RTK_FLOAT(rtk_angles, yaw, "In degrees."),
    RTK_FLOAT(rtk_angles, pitch, "In degrees."),
    RTK_FLOAT(rtk_angles, roll, "In degrees."),
};

static const rtk_struct angle_table = {RTK_STRUCT("angles", rtk_angles, angle_fields)};

static const rtk_field layer_fields[] = {
    RTK_FLOAT(rtk_noise_layer, frequency, "Swings a second.", .initial = {1}, RTK_RANGE(0, 1e4)),
    RTK_VEC3(rtk_noise_layer, position, "The most that it moves the camera, in metres.",
             .flags = RTK_UNIFORM),
    RTK_NESTED(rtk_noise_layer, rotation, &angle_table, "The most that it turns it."),
};

const rtk_struct rtk_noise_layer_table = {RTK_STRUCT("layer", rtk_noise_layer, layer_fields)};

static const rtk_noise_layer handheld[] = {
    {0.3F, {0, 0, 0}, {1.1F, 0.9F, 0.4F}},
    {1.7F, {0, 0, 0}, {0.2F, 0.25F, 0.1F}},
};
static const rtk_noise_layer drift[] = {{0.12F, {0.15F, 0.1F, 0.05F}, {1.5F, 1, 0.8F}}};
static const rtk_noise_layer rumble[] = {{19, {0.008F, 0.015F, 0}, {0.05F, 0.15F, 0.1F}}};
static const rtk_noise_layer shake[] = {
    {5, {0.08F, 0.08F, 0.03F}, {1.2F, 1.2F, 1.5F}},
    {13, {0.03F, 0.03F, 0}, {0.4F, 0.4F, 0.3F}},
};

#define STOCK(number, stock_layers)                                                                \
    {                                                                                              \
        {.kind = &rtk_noise_profile_kind, .name = #stock_layers, .digest = (number)},              \
            (stock_layers), RTK_COUNT(stock_layers)                                                \
    }

static const rtk_noise_profile stock[] = {STOCK(101, handheld), STOCK(102, drift),
                                          STOCK(103, rumble), STOCK(104, shake)};

const char *const *rtk_stock_noise_names(void) {
    static const char *const names[] = {"handheld", "drift", "rumble", "shake", NULL};
    return names;
}

const rtk_noise_profile *rtk_stock_noise_profile(const char *name) {
    int index = name ? rtk_index_of(rtk_stock_noise_names(), name) : -1;
    return index < 0 ? NULL : &stock[index];
}

rtk_status rtk_noise_profile_create(const rtk_allocator *allocator, const char *name,
                                    const rtk_noise_layer *layers, size_t count,
                                    rtk_noise_profile **out, rtk_error *error) {
    if (count > RTK_MAX_NOISE_LAYERS)
        return rtk_fail(error, RTK_LIMIT, "noise_profile: past the limit of %d layers",
                        RTK_MAX_NOISE_LAYERS);
    if (!count || !layers)
        return rtk_fail(error, RTK_INVALID, "noise_profile: needs at least one layer");
    for (size_t i = 0; i < count; i++)
        RTK_TRY_AT(rtk_struct_check(&rtk_noise_layer_table, &layers[i], error), error,
                   "noise_profile[%zu].", i + 1);
    rtk_noise_profile *self = rtk_asset_create(allocator, &rtk_noise_profile_kind, name);
    if (self)
        self->layers = rtk_arena_copy(&self->asset.arena, layers, count, sizeof *layers);
    if (!self || !self->layers) {
        rtk_release(self);
        return rtk_out_of_memory(error);
    }
    self->count = count;
    self->asset.digest = rtk_hash_bytes(self->asset.digest, layers, count * sizeof *layers);
    *out = self;
    return RTK_OK;
}
