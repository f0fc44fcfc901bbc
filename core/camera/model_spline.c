/* A line in a model's file, as a spline. */
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <retake/camera.h>
#include <retake/nodes.h>

static rtk_mat4 rest_matrix(const rtk_model_def *contents, int32_t node) {
    rtk_mat4 matrix = rtk_mat4_from_transform(&RTK_NO_TRANSFORM);
    for (; node != RTK_NO_INDEX; node = contents->nodes[node].parent) {
        rtk_mat4 local = rtk_mat4_from_transform(&contents->nodes[node].rest);
        matrix = rtk_mat4_mul(&local, &matrix);
    }
    return matrix;
}

rtk_status rtk_model_spline(const rtk_allocator *allocator, const rtk_model *model, uint32_t line,
                            const rtk_mat4 *placement, rtk_spline **out, rtk_error *error) {
    const rtk_model_def *contents = rtk_model_contents(model);
    if (line >= contents->line_count)
        return rtk_fail(error, RTK_NOT_FOUND, "there is no line %llu among the %u of model '%s'",
                        line + 1ULL, contents->line_count, contents->name);
    const rtk_model_line *source = &contents->lines[line];
    rtk_vec3 *points = rtk_allocate(allocator, source->point_count, sizeof *points);
    if (!points)
        return rtk_out_of_memory(error);
    rtk_mat4 matrix = rest_matrix(contents, source->node);
    if (placement)
        matrix = rtk_mat4_mul(placement, &matrix);
    for (uint32_t i = 0; i < source->point_count; i++)
        points[i] = rtk_mat4_point(&matrix, source->points[i]);
    rtk_spline_def def = {contents->nodes[source->node].name, points, source->point_count,
                          source->closed};
    rtk_status status = rtk_spline_create(allocator, &def, out, error);
    rtk_free(allocator, points);
    return status;
}
