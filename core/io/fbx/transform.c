/* FBX scales a point about the scaling pivot and adds the scaling offset. It then turns the point
 * about the rotation pivot, and adds the rotation offset and the translation. All of that is one
 * scale, one rotation and one position. */
#include "io/fbx/transform.h"

#include "io/euler.h"
#include "io/fbx/layers.h"

const char *const rtk_fbx_term_names[RTK_FBX_TERM_COUNT] = {
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation",  "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot",
};

const uint8_t rtk_fbx_rotation_orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                               {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

static const rtk_fbx_model *model_of(const rtk_fbx *fbx, int32_t node) {
    return fbx->placed.items[node].object->model;
}

static int32_t parent_of(const rtk_fbx *fbx, int32_t node) {
    return fbx->placed.items[node].parent;
}

/* ---- A model's own transform ---- */

static bool is_zero(const rtk_fbx_animated *property) {
    return !property->drivers && rtk_vec3_equal(property->rest, RTK_ZERO);
}

static bool has_pivots(const rtk_fbx_model *model) {
    return !is_zero(&model->terms[RTK_FBX_ROTATION_PIVOT]) ||
           !is_zero(&model->terms[RTK_FBX_SCALING_OFFSET]) ||
           !is_zero(&model->terms[RTK_FBX_SCALING_PIVOT]);
}

static rtk_vec3 own_scale(const rtk_fbx_model *model, double time) {
    return rtk_fbx_scaling_at(&model->terms[RTK_FBX_SCALING], time);
}

static rtk_quat own_rotation(const rtk_fbx_model *model, double time) {
    const rtk_fbx_animated *pre = &model->terms[RTK_FBX_PRE_ROTATION];
    const rtk_fbx_animated *post = &model->terms[RTK_FBX_POST_ROTATION];
    const uint8_t *xyz = rtk_fbx_rotation_orders[0];
    rtk_quat turn =
        rtk_fbx_rotation_at(&model->terms[RTK_FBX_ROTATION], model->rotation_order, time);
    if (model->uses_pre_rotation && !is_zero(pre))
        turn = rtk_quat_mul(rtk_euler_to_quat(rtk_fbx_vector_at(pre, time), xyz), turn);
    if (model->uses_pre_rotation && !is_zero(post))
        turn = rtk_quat_mul(
            turn, rtk_quat_inverse(rtk_euler_to_quat(rtk_fbx_vector_at(post, time), xyz)));
    return turn;
}

static rtk_vec3 own_position(const rtk_fbx_model *model, double time) {
    const rtk_fbx_animated *terms = model->terms;
    rtk_vec3 moved = rtk_vec3_add(rtk_fbx_vector_at(&terms[RTK_FBX_TRANSLATION], time),
                                  rtk_fbx_vector_at(&terms[RTK_FBX_ROTATION_OFFSET], time));
    if (!has_pivots(model))
        return moved;
    rtk_vec3 turn_about = rtk_fbx_vector_at(&terms[RTK_FBX_ROTATION_PIVOT], time);
    rtk_vec3 scale_about = rtk_fbx_vector_at(&terms[RTK_FBX_SCALING_PIVOT], time);
    rtk_vec3 origin = rtk_vec3_sub(scale_about, rtk_vec3_mul(scale_about, own_scale(model, time)));
    origin = rtk_vec3_add(origin, rtk_fbx_vector_at(&terms[RTK_FBX_SCALING_OFFSET], time));
    origin = rtk_quat_rotate(own_rotation(model, time), rtk_vec3_sub(origin, turn_about));
    return rtk_vec3_add(rtk_vec3_add(origin, turn_about), moved);
}

/* ---- What it takes from its parent ---- */

/* This is the scale along the node's own axes, with all that it has inherited in that way. */
static rtk_vec3 inherited_scale(const rtk_fbx *fbx, int32_t node, double time) {
    rtk_vec3 product = RTK_ONE;
    for (; node != RTK_NO_INDEX; node = fbx->placed.items[node].scale_source)
        product = rtk_vec3_mul(product, own_scale(model_of(fbx, node), time));
    return product;
}

/* Nothing can undo a scale of zero, so what is under it vanishes too. */
static rtk_vec3 inverse_scale(rtk_vec3 scale) {
    float numbers[] = {scale.x, scale.y, scale.z};
    for (int i = 0; i < 3; i++)
        numbers[i] = fabsf(numbers[i]) > 1e-12F ? 1 / numbers[i] : 1;
    return (rtk_vec3){numbers[0], numbers[1], numbers[2]};
}

rtk_vec3 rtk_fbx_undoing_scale(const rtk_fbx *fbx, int32_t node, double time) {
    return inverse_scale(inherited_scale(fbx, node, time));
}

bool rtk_fbx_needs_unscaled_parent(const rtk_fbx *fbx, int32_t node) {
    int32_t parent = parent_of(fbx, node);
    return parent != RTK_NO_INDEX && fbx->placed.items[parent].stretches &&
           model_of(fbx, node)->inheritance != RTK_FBX_SCALE_AS_MATRIX;
}

static bool divides_by_parent(const rtk_fbx *fbx, int32_t node) {
    return parent_of(fbx, node) != RTK_NO_INDEX &&
           model_of(fbx, node)->inheritance == RTK_FBX_IGNORE_SCALE;
}

/* A root is brought into our axes, and so whatever is under it is too. */
rtk_vec3 rtk_fbx_local_position(const rtk_fbx *fbx, int32_t node, double time) {
    rtk_vec3 position = own_position(model_of(fbx, node), time);
    if (rtk_fbx_needs_unscaled_parent(fbx, node))
        return rtk_vec3_mul(position, inherited_scale(fbx, parent_of(fbx, node), time));
    if (parent_of(fbx, node) != RTK_NO_INDEX)
        return position;
    position.x = fbx->mirrored ? -position.x : position.x;
    return rtk_quat_rotate(fbx->turn, position);
}

rtk_quat rtk_fbx_local_rotation(const rtk_fbx *fbx, int32_t node, double time) {
    rtk_quat q = own_rotation(model_of(fbx, node), time);
    if (parent_of(fbx, node) != RTK_NO_INDEX)
        return q;
    return rtk_quat_mul(fbx->turn, fbx->mirrored ? (rtk_quat){q.x, -q.y, -q.z, q.w} : q);
}

rtk_vec3 rtk_fbx_local_scale(const rtk_fbx *fbx, int32_t node, double time) {
    if (rtk_fbx_needs_unscaled_parent(fbx, node))
        return inherited_scale(fbx, node, time);
    rtk_vec3 scale = own_scale(model_of(fbx, node), time);
    if (divides_by_parent(fbx, node))
        return rtk_vec3_mul(scale,
                            inverse_scale(own_scale(model_of(fbx, parent_of(fbx, node)), time)));
    if (parent_of(fbx, node) == RTK_NO_INDEX && fbx->mirrored)
        scale.x = -scale.x;
    return scale;
}

/* ---- What those depend on ---- */

void rtk_fbx_visit_inherited_scale(const rtk_fbx *fbx, int32_t node, rtk_fbx_visitor *visit,
                                   void *context) {
    for (; node != RTK_NO_INDEX; node = fbx->placed.items[node].scale_source)
        visit(context, &model_of(fbx, node)->terms[RTK_FBX_SCALING]);
}

static bool moves_channel(const rtk_fbx_model *model, int term, rtk_channel channel) {
    if (channel == RTK_CHANNEL_POSITION)
        return has_pivots(model) || term == RTK_FBX_TRANSLATION || term == RTK_FBX_ROTATION_OFFSET;
    if (channel == RTK_CHANNEL_SCALE)
        return term == RTK_FBX_SCALING;
    return term == RTK_FBX_ROTATION || term == RTK_FBX_PRE_ROTATION ||
           term == RTK_FBX_POST_ROTATION;
}

void rtk_fbx_visit_local(const rtk_fbx *fbx, int32_t node, rtk_channel channel,
                         rtk_fbx_visitor *visit, void *context) {
    const rtk_fbx_model *model = model_of(fbx, node);
    for (int term = 0; term < RTK_FBX_TERM_COUNT; term++) {
        if (moves_channel(model, term, channel))
            visit(context, &model->terms[term]);
    }
    if (channel == RTK_CHANNEL_ROTATION)
        return;
    int32_t parent = parent_of(fbx, node);
    if (rtk_fbx_needs_unscaled_parent(fbx, node))
        rtk_fbx_visit_inherited_scale(
            fbx, channel == RTK_CHANNEL_SCALE ? fbx->placed.items[node].scale_source : parent,
            visit, context);
    else if (channel == RTK_CHANNEL_SCALE && divides_by_parent(fbx, node))
        visit(context, &model_of(fbx, parent)->terms[RTK_FBX_SCALING]);
}
