/* An FBX animation curve: one number over time. */
#ifndef RTK_IO_FBX_CURVE_H
#define RTK_IO_FBX_CURVE_H

#include "io/fbx/document.h"

typedef enum rtk_fbx_segment {
    RTK_FBX_LINEAR,
    RTK_FBX_CUBIC,
    RTK_FBX_HOLD,      /* The key's value lasts until the next key. */
    RTK_FBX_HOLD_NEXT, /* The next key's value starts right after this key. */
} rtk_fbx_segment;

/* A handle of a Bezier curve. */
typedef struct rtk_fbx_tangent {
    float slope;  /* It is in units a second. */
    float weight; /* The handle spans this share of its segment's time. */
} rtk_fbx_tangent;

typedef struct rtk_fbx_key {
    double time;
    float value;
    rtk_fbx_segment segment; /* It leads to the next key. */
    rtk_fbx_tangent in, out;
} rtk_fbx_key;

/* What a curve does before its first key or after its last. */
typedef struct rtk_fbx_extrapolation {
    char mode;          /* It is the file's letter. */
    double repetitions; /* It may be infinite. */
} rtk_fbx_extrapolation;

typedef struct rtk_fbx_curve {
    rtk_fbx_key *keys; /* They are in order of time. */
    size_t count;
    rtk_fbx_extrapolation before, after;
    size_t cursor; /* Curves are sampled in order, so the search starts at the last key found. */
    bool has_user_tangents;
} rtk_fbx_curve;

/* Returns NULL on failure, and for a curve with no keys. */
rtk_fbx_curve *rtk_fbx_read_curve(rtk_fbx_document *document, const rtk_fbx_record *record,
                                  double ticks_per_second);
float rtk_fbx_curve_at(rtk_fbx_curve *curve, double time);

#endif
