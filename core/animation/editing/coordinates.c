#include "animation/editing/coordinates.h"

#include "animation/clip/packed_rotation.h"

enum { JACOBI_TURNS = 12 };

/* The projection runs off to infinity at w = -1, which is a whole turn from the mean. */
#define LOWEST_W (-0.6F)

/* `before` is the last frame's rotation, or the identity, and is updated. Staying on its side keeps
 * the coordinates smooth, until a rotation has turned so far that they must jump. */
static void project(rtk_quat q, rtk_quat *before, float *out) {
    q = rtk_on_side_of(*before, q);
    *before = q = q.w < LOWEST_W ? rtk_on_side_of(RTK_IDENTITY, q) : q;
    out[0] = q.x / (1 + q.w);
    out[1] = q.y / (1 + q.w);
    out[2] = q.z / (1 + q.w);
}

static rtk_quat mean_of(const rtk_quat *rotations, uint32_t count) {
    rtk_quat sum = rotations[0], q = sum;
    for (uint32_t i = 1; i < count; i++) {
        q = rtk_on_side_of(q, rotations[i]);
        sum = (rtk_quat){sum.x + q.x, sum.y + q.y, sum.z + q.z, sum.w + q.w};
    }
    /* Whole spins cancel out, and have no mean. */
    return rtk_quat_dot(sum, sum) > 0.01F ? rtk_quat_normalize(sum) : rotations[0];
}

/* Jacobi's method: it gives the rotation whose axes make the symmetric matrix diagonal. */
static rtk_quat diagonalize(double matrix[3][3]) {
    rtk_quat axes = RTK_IDENTITY;
    for (int turn = 0; turn < JACOBI_TURNS; turn++) {
        const int about = turn % 3, a = (turn + 1) % 3, b = (turn + 2) % 3;
        if (matrix[a][b] == 0)
            continue;
        double lean = (matrix[a][a] - matrix[b][b]) / (2 * matrix[a][b]);
        double tangent = (lean < 0 ? -1 : 1) / (fabs(lean) + sqrt(lean * lean + 1));
        double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
        double with_a = matrix[about][a], with_b = matrix[about][b];
        matrix[a][a] += tangent * matrix[a][b];
        matrix[b][b] -= tangent * matrix[a][b];
        matrix[a][b] = matrix[b][a] = 0;
        matrix[about][a] = matrix[a][about] = cosine * with_a + sine * with_b;
        matrix[about][b] = matrix[b][about] = cosine * with_b - sine * with_a;
        float half[4] = {0, 0, 0, (float)(1 + cosine)};
        half[about] = (float)sine;
        axes = rtk_quat_mul(axes, rtk_key_rotation(half));
    }
    return rtk_quat_normalize(axes);
}

/* These are the axes about which it turns most and least from frame to frame. */
static rtk_quat principal_axes(const rtk_quat *rotations, uint32_t count, rtk_quat mean) {
    double spread[3][3] = {{0}};
    float before[3] = {0}, now[3];
    rtk_quat side = RTK_IDENTITY;
    for (uint32_t frame = 0; frame < count; frame++) {
        project(rtk_quat_mul(rtk_quat_inverse(mean), rotations[frame]), &side, now);
        for (int i = 0; frame && i < 9; i++)
            spread[i / 3][i % 3] +=
                (double)(now[i / 3] - before[i / 3]) * (now[i % 3] - before[i % 3]);
        memcpy(before, now, sizeof now);
    }
    return diagonalize(spread);
}

/* Returns the inverse of what the kernels will read. */
static rtk_quat keep_in_basis(rtk_quat q, int16_t *out) {
    float parts[] = {q.x, q.y, q.z, q.w};
    rtk_pack_rotation(parts, &(rtk_quat){0}, out, 1);
    rtk_unpack_rotation(out, 1, parts);
    return rtk_quat_inverse(rtk_key_rotation(parts));
}

static void find_for_rotation(rtk_track_coordinates *self, const rtk_quat *rotations,
                              uint32_t count) {
    rtk_quat mean = mean_of(rotations, count), axes = principal_axes(rotations, count, mean);
    rtk_quat left = keep_in_basis(rtk_quat_mul(mean, axes), self->basis);
    rtk_quat right = keep_in_basis(rtk_quat_inverse(axes), self->basis + 4);
    rtk_quat side = RTK_IDENTITY;
    for (uint32_t frame = 0; frame < count; frame++)
        project(rtk_quat_normalize(rtk_quat_mul(rtk_quat_mul(left, rotations[frame]), right)),
                &side, self->frames[frame]);
}

static void center_vector(rtk_track_coordinates *self, uint32_t count) {
    for (int axis = 0; axis < 3; axis++) {
        float least = self->frames[0][axis], most = least;
        for (uint32_t frame = 1; frame < count; frame++) {
            least = rtk_minf(least, self->frames[frame][axis]);
            most = rtk_maxf(most, self->frames[frame][axis]);
        }
        self->center[axis] = least / 2 + most / 2;
        for (uint32_t frame = 0; frame < count; frame++)
            self->frames[frame][axis] -= self->center[axis];
    }
}

bool rtk_track_coordinates_find(rtk_arena *arena, const rtk_keys *keys, const double *times,
                                uint32_t frame_count, rtk_track_coordinates *out) {
    *out = (rtk_track_coordinates){.is_rotation = keys->rotation};
    out->frames = rtk_arena_allocate(arena, frame_count, sizeof *out->frames);
    rtk_quat *rotations =
        out->frames ? rtk_allocate(&arena->allocator, frame_count, sizeof *rotations) : NULL;
    if (!rotations)
        return false;
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        float value[4] = {0};
        rtk_keys_sample(keys, times[frame], value);
        memcpy(&rotations[frame], value, sizeof *rotations);
        memcpy(out->frames[frame], value, sizeof *out->frames);
    }
    if (keys->rotation)
        find_for_rotation(out, rotations, frame_count);
    else
        center_vector(out, frame_count);
    rtk_free(&arena->allocator, rotations);
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        for (int axis = 0; axis < 3; axis++) {
            float value = out->frames[frame][axis];
            out->extent = rtk_maxf(out->extent, fabsf(value));
            out->drift[axis] = rtk_maxf(out->drift[axis], fabsf(value - out->frames[0][axis]));
        }
    }
    return true;
}
