#include "animation/sampling/root_smoothing.h"

/* The path as it was, with room on both sides for the laps before and after a loop. */
typedef struct padded_path {
    const rtk_travel *places; /* It points at step 0. */
    int32_t first, last;
} padded_path;

/* Fits a line to the places near a step, and gives its value there. Unlike a plain mean, that keeps
 * the speed at the ends of a clip, where all the neighbours lie on one side. */
static rtk_travel fit_line(const padded_path *path, int32_t step, int32_t radius) {
    int32_t from = step - radius < path->first ? path->first - step : -radius;
    int32_t to = step + radius > path->last ? path->last - step : radius;
    double moments[3] = {0};
    rtk_travel sums[2] = {{0}};
    for (int32_t i = from; i <= to; i++) {
        double across = (double)i / (radius + 1), bump = 1 - across * across, weight = bump * bump;
        const rtk_travel *place = &path->places[step + i];
        for (int power = 0; power < 2; power++, weight *= across) {
            moments[power] += weight;
            sums[power].x += weight * place->x;
            sums[power].y += weight * place->y;
            sums[power].z += weight * place->z;
            sums[power].yaw += weight * place->yaw;
        }
        moments[2] += weight;
    }
    double determinant = moments[0] * moments[2] - moments[1] * moments[1];
    double a = moments[2] / determinant, b = -moments[1] / determinant;
    return (rtk_travel){a * sums[0].x + b * sums[1].x, a * sums[0].y + b * sums[1].y,
                        a * sums[0].z + b * sums[1].z, a * sums[0].yaw + b * sums[1].yaw};
}

static void add_laps(rtk_travel *places, int32_t steps, int32_t margin) {
    rtk_travel on = rtk_travel_then(places[steps], rtk_travel_inverse(places[0]));
    rtk_travel back = rtk_travel_inverse(on);
    for (int32_t i = 1; i <= margin; i++) {
        places[steps + i] = rtk_travel_then(on, places[i]);
        places[-i] = rtk_travel_then(back, places[steps - i]);
    }
}

bool rtk_smooth_root_path(const rtk_allocator *allocator, rtk_root_path *path, bool loops,
                          double seconds) {
    enum { WIDEST_RADIUS = 1024 };
    int32_t steps = (int32_t)path->step_count;
    int32_t radius =
        path->duration > 0 ? (int32_t)rtk_min(seconds / path->duration * steps, WIDEST_RADIUS) : 0;
    if (radius == 0)
        return true;
    int32_t margin = loops ? 2 * radius : 0;
    rtk_travel *room =
        rtk_allocate(allocator, path->step_count + 1 + 2 * (size_t)margin, sizeof *room);
    if (!room)
        return false;
    for (int32_t step = 0; step <= steps; step++)
        room[margin + step] = path->steps[step].place;
    add_laps(room + margin, steps, margin);
    const padded_path old = {room + margin, -margin, steps + margin};
    const rtk_root_motion_def *def = &path->settings->def;
    for (int32_t step = 0; step <= steps; step++) {
        rtk_travel *place = &path->steps[step].place, fitted = fit_line(&old, step, radius);
        /* What is baked is constant, and rounding must not make it travel. */
        *place =
            (rtk_travel){def->bake_x ? place->x : fitted.x, def->bake_y ? place->y : fitted.y,
                         def->bake_z ? place->z : fitted.z,
                         def->bake_rotation ? place->yaw : fit_line(&old, step, 2 * radius).yaw};
        path->steps[step].half_yaw = rtk_heading_of(place->yaw / 2);
    }
    rtk_free(allocator, room);
    return true;
}
