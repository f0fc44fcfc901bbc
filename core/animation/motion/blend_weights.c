/* How each mode of blend tree shares the weight among its children. */
#include "animation/motion/blend_tree.h"
#include "base/scalar.h"

static void normalize(double *weights, uint32_t count) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weights[i];
    for (uint32_t i = 0; total > 0 && i < count; i++)
        weights[i] /= total;
}

static void weigh_line(const rtk_blend_tree *tree, double value, double *weights) {
    rtk_neighbours pair = rtk_neighbours_of(tree, value);
    for (uint32_t i = 0; i < tree->child_count; i++) {
        const rtk_blend_child *child = &tree->children[i];
        weights[i] = child == pair.above ? pair.share : child == pair.below ? 1 - pair.share : 0;
    }
}

static void weigh_direct(const rtk_blend_tree *tree, const double *values, double *weights) {
    for (uint32_t i = 0; i < tree->child_count; i++)
        weights[i] = rtk_clamp(values[i], 0, tree->normalize ? 1e30 : 1);
    if (tree->normalize)
        normalize(weights, tree->child_count);
}

/* Anticlockwise from one angle to another, from 0 up to a whole turn. */
static double turn_between(double from, double to) {
    return to >= from ? to - from : to - from + 2 * RTK_PI;
}

/* The point is so much of each of the two children beside it, and the centre has the rest. */
static void weigh_sector(const rtk_blend_tree *tree, rtk_polar point, double *weights) {
    int32_t centre = RTK_NO_INDEX, behind = 0, ahead = 0;
    double back = INFINITY, forth = INFINITY;
    for (int32_t i = 0; i < (int32_t)tree->child_count; i++) {
        double turn = turn_between(tree->polar[i].angle, point.angle);
        weights[i] = 0;
        if (tree->polar[i].length == 0) {
            centre = i;
            continue;
        }
        if (turn < back) {
            back = turn;
            behind = i;
        }
        if (2 * RTK_PI - turn < forth) {
            forth = 2 * RTK_PI - turn;
            ahead = i;
        }
    }
    /* Across half a turn or more two children span nothing, so each takes what lies along it. */
    bool spans = back + forth < RTK_PI - 1e-6;
    double a = spans ? rtk_sin(forth) / rtk_sin(back + forth) : rtk_cos(rtk_min(back, RTK_PI));
    double b = spans ? rtk_sin(back) / rtk_sin(back + forth) : rtk_cos(rtk_min(forth, RTK_PI));
    a = rtk_max(a, 0) * point.length / tree->polar[behind].length;
    b = rtk_max(b, 0) * point.length / tree->polar[ahead].length;
    double total = rtk_max(a + b, 1), rest = 1 - (a + b) / total;
    weights[behind] += a / total;
    weights[ahead] += b / total;
    if (centre != RTK_NO_INDEX)
        weights[centre] = rest;
    for (uint32_t i = 0; centre == RTK_NO_INDEX && i < tree->child_count; i++)
        weights[i] += rest / tree->child_count;
}

/* How far the point has come on the way from child `i` to child `j`. */
static double cartesian_progress(const rtk_blend_tree *tree, uint32_t i, uint32_t j, double x,
                                 double y) {
    const rtk_blend_child *from = &tree->children[i], *to = &tree->children[j];
    double dx = to->x - from->x, dy = to->y - from->y;
    return ((x - from->x) * dx + (y - from->y) * dy) / rtk_max(dx * dx + dy * dy, 1e-300);
}

/* The short way round. The origin lies in every direction. */
static double signed_turn(rtk_polar from, rtk_polar to) {
    double turn = from.length > 0 && to.length > 0 ? turn_between(from.angle, to.angle) : 0;
    return turn > RTK_PI ? turn - 2 * RTK_PI : turn;
}

/* The same by length and angle, with a radian counting twice a change of the mean length. */
static double polar_progress(const rtk_blend_tree *tree, uint32_t i, uint32_t j, rtk_polar point) {
    rtk_polar from = tree->polar[i], to = tree->polar[j];
    double mean = rtk_max((from.length + to.length) / 2, 1e-150);
    double outwards = (to.length - from.length) / mean, around = 2 * signed_turn(from, to);
    double turned = 2 * signed_turn(from, point);
    /* An opposite child is as near one way round as the other. */
    if (fabs(around) > 2 * RTK_PI - 1e-6)
        around = turned < 0 ? -2 * RTK_PI : 2 * RTK_PI;
    return ((point.length - from.length) / mean * outwards + turned * around) /
           rtk_max(outwards * outwards + around * around, 1e-300);
}

/* Gradient bands: a child fades out on the way to each of the others, and the least counts. */
static void weigh_bands(const rtk_blend_tree *tree, double x, double y, double *weights) {
    bool is_polar = tree->mode == RTK_BLEND_FREEFORM_DIRECTIONAL;
    rtk_polar point = is_polar ? rtk_polar_of(x, y) : (rtk_polar){0, 0};
    uint32_t nearest = 0;
    for (uint32_t i = 0; i < tree->child_count; i++) {
        weights[i] = 1;
        for (uint32_t j = 0; j < tree->child_count; j++) {
            double progress =
                is_polar ? polar_progress(tree, i, j, point) : cartesian_progress(tree, i, j, x, y);
            weights[i] = rtk_min(1 - progress, weights[i]);
        }
        nearest = weights[i] > weights[nearest] ? i : nearest;
    }
    bool outside_every_band = !(weights[nearest] > 0);
    for (uint32_t i = 0; i < tree->child_count; i++)
        weights[i] = outside_every_band ? i == nearest : rtk_max(weights[i], 0);
    normalize(weights, tree->child_count);
}

void rtk_blend_tree_weights(const rtk_blend_tree *tree, const double *values, double *weights) {
    if (tree->mode == RTK_BLEND_1D) {
        weigh_line(tree, values[0], weights);
    } else if (tree->mode == RTK_BLEND_DIRECT) {
        weigh_direct(tree, values, weights);
    } else if (tree->child_count == 1) {
        weights[0] = 1;
    } else {
        double x = rtk_clamp(values[0], -1e30, 1e30), y = rtk_clamp(values[1], -1e30, 1e30);
        if (tree->mode == RTK_BLEND_SIMPLE_DIRECTIONAL)
            weigh_sector(tree, rtk_polar_of(x, y), weights);
        else
            weigh_bands(tree, x, y, weights);
    }
}
