#include "animation/humanoid/part.h"

#include "animation/humanoid/muscles.h"
#include "base/error.h"
#include "base/suggest.h"

rtk_status rtk_find_joint(const rtk_model *model, const char *name, int32_t *joint,
                          rtk_error *error) {
    if (!name || !model)
        return rtk_fail(error, RTK_INVALID, name ? "the entity has no model" : "must be given");
    const rtk_avatar *avatar = rtk_model_avatar(model);
    rtk_bone bone = rtk_bone_named(name);
    *joint = avatar && bone != RTK_NO_BONE ? avatar->joints[bone] : RTK_NO_INDEX;
    int32_t node = *joint == RTK_NO_INDEX ? rtk_model_find_node(model, name, 0) : RTK_NO_INDEX;
    if (node != RTK_NO_INDEX)
        *joint = model->skeleton.joint_of_node[node];
    if (*joint != RTK_NO_INDEX)
        return RTK_OK;
    if (bone != RTK_NO_BONE)
        return rtk_fail(error, RTK_NOT_FOUND, "'%s' is a humanoid bone, but model '%s' %s", name,
                        model->asset.name, avatar ? "lacks it" : "has no avatar");
    rtk_suggestion suggestion = {.wrong = name};
    rtk_suggest_each(&suggestion, avatar ? rtk_bone_names : NULL);
    for (uint32_t i = 0; i < model->contents.node_count; i++)
        rtk_suggest(&suggestion, model->contents.nodes[i].name);
    return rtk_fail_unknown(error, "bone or node", &suggestion);
}

rtk_status rtk_find_part(const rtk_model *model, const char *name, int32_t *part,
                         rtk_error *error) {
    if (!name || strcmp(name, "root") == 0)
        *part = RTK_PART_ROOT;
    else if (model && rtk_model_avatar(model) && strcmp(name, "body") == 0)
        *part = RTK_PART_BODY;
    else
        return rtk_find_joint(model, name, part, error);
    return RTK_OK;
}

rtk_transform rtk_place_part(const rtk_model *model, const float *pose, int32_t part) {
    const rtk_avatar *avatar = model ? rtk_model_avatar(model) : NULL;
    if (part == RTK_PART_BODY && avatar) {
        rtk_muscles muscles;
        rtk_stance stance;
        rtk_muscles_read(avatar, pose, &muscles, &stance);
        rtk_quat hips = rtk_quat_mul(avatar->facing, muscles.rotation);
        return (rtk_transform){rtk_point_from_body(avatar, muscles.position),
                               rtk_quat_mul(hips, rtk_quat_inverse(avatar->facing)), RTK_ONE};
    }
    /* The entity may have been given another model since the part was found. */
    if (!model || (uint32_t)part >= model->skeleton.joint_count)
        return RTK_NO_TRANSFORM;
    return rtk_place_joint(&model->skeleton, pose, part, RTK_NO_INDEX);
}
