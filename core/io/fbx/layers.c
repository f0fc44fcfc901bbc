/* Blending a property's layers at one time. */
#include "io/fbx/layers.h"

#include "io/euler.h"

static rtk_vec3 value_of(const rtk_fbx_driver *driver, double time) {
    rtk_vec3 rest = driver->property->rest;
    float numbers[] = {rest.x, rest.y, rest.z};
    for (int i = 0; i < 3; i++) {
        if (driver->node->curves[i])
            numbers[i] = rtk_fbx_curve_at(driver->node->curves[i], time);
        else if (!isnan(driver->node->defaults[i]))
            numbers[i] = driver->node->defaults[i];
    }
    return (rtk_vec3){numbers[0], numbers[1], numbers[2]};
}

static float weight_of(const rtk_fbx_layer *layer, double time) {
    float percent =
        layer->weight_curve ? rtk_fbx_curve_at(layer->weight_curve, time) : layer->weight;
    return rtk_clampf(percent / 100, 0, 1);
}

static rtk_vec3 blend_numbers(const rtk_fbx_driver *driver, rtk_vec3 below, double time) {
    rtk_vec3 value = value_of(driver, time);
    if (driver->layer->blend == RTK_FBX_OVERRIDE)
        return value;
    float weight = weight_of(driver->layer, time);
    return driver->layer->blend == RTK_FBX_ADD ? rtk_vec3_add_scaled(below, value, weight)
                                               : rtk_vec3_lerp(below, value, weight);
}

rtk_vec3 rtk_fbx_vector_at(const rtk_fbx_animated *property, double time) {
    rtk_vec3 result = property->rest;
    for (const rtk_fbx_driver *driver = property->drivers; driver; driver = driver->next)
        result = blend_numbers(driver, result, time);
    return result;
}

/* A mirror stays one at any weight above zero. */
static rtk_vec3 raised(rtk_vec3 scale, float power) {
    float numbers[] = {scale.x, scale.y, scale.z};
    for (int i = 0; i < 3; i++)
        numbers[i] =
            power > 0 ? copysignf((float)rtk_pow(fabsf(numbers[i]), power), numbers[i]) : 1;
    return (rtk_vec3){numbers[0], numbers[1], numbers[2]};
}

rtk_vec3 rtk_fbx_scaling_at(const rtk_fbx_animated *property, double time) {
    rtk_vec3 result = property->rest;
    for (const rtk_fbx_driver *driver = property->drivers; driver; driver = driver->next) {
        const rtk_fbx_layer *layer = driver->layer;
        if (layer->blend == RTK_FBX_OVERRIDE || !layer->multiplies_scale) {
            result = blend_numbers(driver, result, time);
            continue;
        }
        float weight = weight_of(layer, time);
        result = rtk_vec3_mul(layer->blend == RTK_FBX_ADD ? result : raised(result, 1 - weight),
                              raised(value_of(driver, time), weight));
    }
    return result;
}

rtk_quat rtk_fbx_rotation_at(const rtk_fbx_animated *property, const uint8_t order[3],
                             double time) {
    rtk_vec3 angles = property->rest;
    for (const rtk_fbx_driver *driver = property->drivers; driver; driver = driver->next) {
        const rtk_fbx_layer *layer = driver->layer;
        if (layer->blend == RTK_FBX_OVERRIDE || !layer->composes_rotation) {
            angles = blend_numbers(driver, angles, time);
            continue;
        }
        rtk_quat below = rtk_euler_to_quat(angles, order);
        rtk_quat own = rtk_euler_to_quat(value_of(driver, time), order);
        float weight = weight_of(layer, time);
        rtk_quat blended = layer->blend == RTK_FBX_ADD
                               ? rtk_quat_mul(below, rtk_quat_slerp(RTK_IDENTITY, own, weight))
                               : rtk_quat_slerp(below, own, weight);
        if (!driver->next)
            return blended;
        angles = rtk_euler_from_quat(blended, order);
    }
    return rtk_euler_to_quat(angles, order);
}
