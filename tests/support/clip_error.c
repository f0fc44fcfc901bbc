#include "support/clip_error.h"

#include "base/maths.h"
#include "support/bench.h"

static double node_error(const rtk_mat4 *a, const rtk_mat4 *b, double distance) {
    double worst = 0;
    for (const float *p = a->m, *q = b->m; p < a->m + 12; p += 4, q += 4) {
        double length = rtk_vec3_exact_length((rtk_vec3){p[0], p[1], p[2]});
        double reach = length > 0 ? distance / length : 0, ahead = 0, behind = 0;
        for (int i = 0; i < 3; i++) {
            double moved = (double)a->m[12 + i] - b->m[12 + i], turned = reach * (p[i] - q[i]);
            ahead += (moved + turned) * (moved + turned);
            behind += (moved - turned) * (moved - turned);
        }
        worst = isnan(ahead) ? INFINITY : rtk_max(worst, rtk_max(ahead, behind));
    }
    return sqrt(worst);
}

double clip_error(const rtk_model *model, const rtk_clip *source, const rtk_clip *reduced,
                  double distance, uint32_t samples) {
    rtk_pose *exact, *near;
    MUST(rtk_pose_create(NULL, model, &exact, NULL));
    MUST(rtk_pose_create(NULL, model, &near, NULL));
    double worst = 0;
    for (uint32_t i = 0; i <= samples; i++) {
        double time = rtk_clip_duration(source) * i / samples;
        MUST(rtk_pose_sample(exact, source, time, NULL));
        MUST(rtk_pose_sample(near, reduced, time, NULL));
        for (int32_t node = 0; node < (int32_t)rtk_model_contents(model)->node_count; node++) {
            rtk_mat4 a = rtk_pose_matrix(exact, node), b = rtk_pose_matrix(near, node);
            worst = rtk_max(worst, node_error(&a, &b, distance));
        }
    }
    rtk_pose_destroy(exact);
    rtk_pose_destroy(near);
    return worst;
}
