/* Keeping the four heaviest of a vertex's joints. Both lists start as zeros. */
#ifndef RTK_IO_INFLUENCES_H
#define RTK_IO_INFLUENCES_H

#include <retake/animation.h>

/* Takes the place of the vertex's lightest joint, if it is heavier. */
static inline void rtk_offer_influence(uint16_t *joints, float *weights, uint32_t joint,
                                       float weight) {
    int lightest = 0;
    for (int i = 1; i < RTK_JOINTS_PER_VERTEX; i++) {
        if (weights[i] < weights[lightest])
            lightest = i;
    }
    if (weight > weights[lightest]) {
        joints[lightest] = (uint16_t)joint;
        weights[lightest] = weight;
    }
}

/* A vertex with no weight at all follows the skin's first joint. */
static inline void rtk_normalize_influences(float *weights) {
    double sum = 0;
    for (int i = 0; i < RTK_JOINTS_PER_VERTEX; i++)
        sum += weights[i];
    for (int i = 0; i < RTK_JOINTS_PER_VERTEX; i++)
        weights[i] = sum > 0 ? (float)(weights[i] / sum) : (float)(i == 0);
}

#endif
