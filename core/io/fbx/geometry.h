/* A geometry is read once, however many nodes draw it. Its faces index points, and skins and blend
 * shapes are given for those. A point becomes a vertex for each normal and UV that it has. */
#ifndef RTK_IO_FBX_GEOMETRY_H
#define RTK_IO_FBX_GEOMETRY_H

#include "io/fbx/reader.h"

/* The faces that have one material. */
typedef struct rtk_fbx_surface {
    rtk_mesh mesh;          /* It has no node, skin or material yet. */
    uint32_t material_slot; /* It is an index into the materials of the node that draws it. */
    const uint32_t *points; /* Each vertex has the index of its point. */
} rtk_fbx_surface;

/* One slider. It passes through in-between shapes on its way to the full one. */
typedef struct rtk_fbx_blend_channel {
    rtk_fbx_animated percent;
    const double *full_percents; /* Each shape has all the weight at its percent. */
    uint32_t shape_count;
} rtk_fbx_blend_channel;

typedef struct rtk_fbx_geometry {
    const rtk_fbx_object *object;
    rtk_extras extras;
    uint32_t point_count;
    rtk_fbx_surface *surfaces;
    uint32_t surface_count;

    rtk_skin skin; /* It has no joints if there is no skin. */
    /* The last joint then stands for the node that draws the mesh, and those points follow it. */
    bool has_loose_points;

    const rtk_fbx_blend_channel **channels;
    uint32_t channel_count, morph_count;
} rtk_fbx_geometry;

/* In this order. */
void rtk_fbx_upgrade_shapes(rtk_fbx *fbx, rtk_fbx_object *geometry);
void rtk_fbx_read_faces(rtk_fbx *fbx, rtk_fbx_geometry *geometry);
void rtk_fbx_read_skin(rtk_fbx *fbx, rtk_fbx_geometry *geometry, int32_t node);
void rtk_fbx_read_shapes(rtk_fbx *fbx, rtk_fbx_geometry *geometry);

/* Writes `morph_count` weights, as they are in the open take or at rest. */
void rtk_fbx_morph_weights(const rtk_fbx_geometry *geometry, double time, float *weights);

#endif
