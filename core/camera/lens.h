/* Lenses: their settings, what they take in, their focus, and the lens between two others. */
#ifndef RTK_CAMERA_LENS_H
#define RTK_CAMERA_LENS_H

#include <retake/camera.h>

extern const rtk_struct rtk_lens_table;

/* The height in metres of what the lens takes in at a depth. */
float rtk_view_height(const rtk_lens *lens, float depth);
/* The `fov` that takes in that height at that depth, within the lens's range. */
float rtk_fov_for(float height, float depth);

/* A view is `base + slope * depth` metres high. A perspective one has no base, an orthographic one
 * has no slope, and a blend between the two has both. */
typedef struct rtk_view_spread {
    float base, slope;
} rtk_view_spread;

rtk_view_spread rtk_spread_of(const rtk_lens *lens);
/* Whether it has any base, so that a place on screen is more than a direction. */
static inline bool rtk_lens_is_flat(const rtk_lens *lens) {
    return lens->projection == RTK_ORTHOGRAPHIC || lens->flat_depth > 0;
}

/* `weight` is b's. `depths` are those of the subject in each picture, or zeros if there is none. */
rtk_lens rtk_mix_lenses(const rtk_lens *a, const rtk_lens *b, float weight, const float depths[2]);
/* Between projections, makes `fov` and `ortho_size` true at this depth. The picture is the same. */
void rtk_match_lens_at(rtk_lens *lens, float depth);

/* Call this after moving or turning a finished camera, so that it keeps its point in focus. */
void rtk_refocus(rtk_camera *camera);

#endif
