/* A take is a stack of layers. Each layer has a curve node for each property that it animates, and
 * a curve node has a curve for each of the property's numbers. */
#ifndef RTK_IO_FBX_LAYERS_H
#define RTK_IO_FBX_LAYERS_H

#include "io/fbx/curve.h"
#include "io/fbx/reader.h"

typedef struct rtk_fbx_curve_node {
    rtk_fbx_curve *curves[3];
    float defaults[3]; /* One stands in for a missing curve. It is NaN if it is missing too. */
} rtk_fbx_curve_node;

typedef enum rtk_fbx_blend { RTK_FBX_ADD, RTK_FBX_OVERRIDE, RTK_FBX_MIX } rtk_fbx_blend;

typedef struct rtk_fbx_layer {
    rtk_fbx_blend blend;
    bool composes_rotation; /* Otherwise each angle is blended as any number is. */
    bool multiplies_scale;
    float weight;                /* It is in percent. */
    rtk_fbx_curve *weight_curve; /* It is NULL unless the weight is animated. */
} rtk_fbx_layer;

typedef struct rtk_fbx_driver {
    const rtk_fbx_layer *layer;
    const rtk_fbx_curve_node *node;
    struct rtk_fbx_driver *next; /* It is on a higher layer. */
    rtk_fbx_animated *property;
    struct rtk_fbx_driver *next_in_take;
} rtk_fbx_driver;

typedef struct rtk_fbx_take {
    rtk_fbx_driver *drivers;
    bool is_empty;      /* It has no curve node, not even one that is left out. */
    double start, stop; /* They are seconds on the file's clock. */
} rtk_fbx_take;

/* Gives every property that the take animates its drivers, which are in the scratch arena. */
rtk_fbx_take rtk_fbx_open_take(rtk_fbx *fbx, const rtk_fbx_object *stack);
/* Puts those properties back to rest. */
void rtk_fbx_close_take(rtk_fbx *fbx, const rtk_fbx_take *take);

/* These give a property's value in the open take, or at rest if there is none. */
rtk_vec3 rtk_fbx_vector_at(const rtk_fbx_animated *property, double time);
rtk_vec3 rtk_fbx_scaling_at(const rtk_fbx_animated *property, double time);
rtk_quat rtk_fbx_rotation_at(const rtk_fbx_animated *property, const uint8_t order[3], double time);

#endif
