/* What a pose holds in a node's weights besides morphs: its visibility and its camera's lens. */
#include "base/maths.h"

#include <retake/nodes.h>

static const float *weights_of(const rtk_model_def *contents, const rtk_pose *pose, int32_t node) {
    uint32_t count;
    return pose ? rtk_pose_morph_weights(pose, node, &count) : contents->nodes[node].morph_weights;
}

bool rtk_model_node_visible(const rtk_model *model, const rtk_pose *pose, int32_t node) {
    const rtk_model_def *contents = rtk_model_contents(model);
    if ((uint32_t)node >= contents->node_count || (pose && rtk_pose_model(pose) != model))
        return false;
    for (; node != RTK_NO_INDEX; node = contents->nodes[node].parent) {
        uint32_t weight = contents->nodes[node].visibility_weight;
        if (weight && weights_of(contents, pose, node)[weight - 1] < 0.5F)
            return false;
    }
    return true;
}

rtk_model_camera rtk_pose_camera(const rtk_pose *pose, uint32_t camera) {
    const rtk_model_def *contents = rtk_model_contents(rtk_pose_model(pose));
    if (camera >= contents->camera_count)
        return (rtk_model_camera){"", RTK_NO_INDEX};
    rtk_model_camera posed = contents->cameras[camera];
    if (!posed.lens_weights)
        return posed;
    const float *factors = weights_of(contents, pose, posed.node) + posed.lens_weights - 1;
    posed.fov *= factors[RTK_LENS_WEIGHT_SIZE];
    posed.ortho_size *= factors[RTK_LENS_WEIGHT_SIZE];
    posed.near_plane *= factors[RTK_LENS_WEIGHT_NEAR];
    if (isfinite(posed.far_plane))
        posed.far_plane *= factors[RTK_LENS_WEIGHT_FAR];
    return posed;
}
