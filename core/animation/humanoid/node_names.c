#include "animation/humanoid/part.h"
#include "animation/skeleton/bones.h"
#include "base/error.h"
#include "base/suggest.h"

#include <retake/nodes.h>

/* A node comes before a bone, so that a name never changes its meaning when an avatar is added. */
rtk_status rtk_model_resolve_node(const rtk_model *model, const char *name, int32_t *node,
                                  rtk_error *error) {
    if (!model || !name)
        return rtk_fail(error, RTK_INVALID, "finding a node needs a model and a name");
    *node = rtk_model_find_node(model, name, 0);
    if (*node != RTK_NO_INDEX)
        return RTK_OK;
    if (rtk_index_of(rtk_bone_names, name) >= 0) {
        int32_t joint;
        RTK_TRY(rtk_find_joint(model, name, &joint, error));
        *node = model->skeleton.node_of_joint[joint];
        return RTK_OK;
    }
    rtk_suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; i < model->contents.node_count; i++)
        rtk_suggest(&suggestion, model->contents.nodes[i].name);
    rtk_suggest_each(&suggestion, model->avatar ? rtk_bone_names : NULL);
    return rtk_fail_unknown(error, "node", &suggestion);
}
