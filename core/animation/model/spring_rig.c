#include "animation/model/spring_rig.h"

#include "animation/model/placing.h"
#include "base/error.h"

static const char *const shape_names[] = {"sphere", "capsule", "plane", NULL};

static const rtk_field collider_fields[] = {
    RTK_ENUM(rtk_spring_collider, shape, shape_names, "What it is."),
    RTK_VEC3(rtk_spring_collider, offset, "Its centre or first end, in the node's space."),
    RTK_VEC3(rtk_spring_collider, tail, "A capsule's other end, in the node's space."),
    RTK_VEC3(rtk_spring_collider, normal, "The free side of a plane, in the node's space.",
             .initial = {0, 0, 1}),
    RTK_FLOAT(rtk_spring_collider, radius, "In metres.", RTK_AT_LEAST(0)),
    RTK_BOOL(rtk_spring_collider, inside, "Whether it keeps springs in, and not out."),
};

static const rtk_field spring_fields[] = {
    RTK_FLOAT(rtk_spring, stiffness, "How hard it returns to the animated pose.", .initial = {1},
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_spring, drag, "The share of its velocity that it loses in a 60th of a second.",
              .initial = {0.5}, RTK_RANGE(0, 1)),
    RTK_VEC3(rtk_spring, gravity, "A pull in the world, in the unit of `stiffness`."),
    RTK_FLOAT(rtk_spring, radius, "How far each bone's end stays from colliders.", RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_spring, tip, "The length of a bone whose node has no child.", .initial = {0.07},
              RTK_AT_LEAST(0)),
};

const rtk_struct rtk_spring_options = {RTK_STRUCT("spring", rtk_spring, spring_fields)};
const rtk_struct rtk_spring_collider_options = {
    RTK_STRUCT("spring collider", rtk_spring_collider, collider_fields)};

rtk_spring rtk_spring_default(void) {
    rtk_spring spring;
    rtk_struct_defaults(&rtk_spring_options, &spring);
    spring.towards = spring.center = RTK_NO_INDEX;
    return spring;
}

rtk_spring_collider rtk_spring_collider_default(void) {
    rtk_spring_collider collider;
    rtk_struct_defaults(&rtk_spring_collider_options, &collider);
    return collider;
}

/* ---- Checking ---- */

static rtk_status check_node(const rtk_model *model, const char *key, int32_t node,
                             rtk_error *error) {
    if ((uint32_t)node >= model->contents.node_count)
        return rtk_fail(error, RTK_INVALID, "%s: the model has no node at index %d", key, node);
    return RTK_OK;
}

static rtk_status check_collider(const rtk_model *model, const rtk_spring_collider *collider,
                                 rtk_error *error) {
    RTK_TRY(rtk_struct_check(&rtk_spring_collider_options, collider, error));
    if (collider->shape == RTK_SPRING_PLANE && rtk_vec3_equal(collider->normal, RTK_ZERO))
        return rtk_fail(error, RTK_INVALID, "normal: must not be zero");
    return check_node(model, "node", collider->node, error);
}

static rtk_status check_spring(const rtk_model *model, const rtk_spring *spring,
                               uint32_t collider_count, rtk_error *error) {
    RTK_TRY(rtk_struct_check(&rtk_spring_options, spring, error));
    RTK_TRY(check_node(model, "node", spring->node, error));
    if (spring->center != RTK_NO_INDEX)
        RTK_TRY(check_node(model, "center", spring->center, error));
    for (uint32_t i = 0; i < spring->collider_count; i++) {
        if (!spring->colliders || spring->colliders[i] >= collider_count)
            return rtk_fail(error, RTK_INVALID, "colliders[%u]: there is no such collider", i + 1);
    }
    if (spring->towards == RTK_NO_INDEX)
        return RTK_OK;
    RTK_TRY(check_node(model, "towards", spring->towards, error));
    const uint16_t *joints = model->skeleton.joint_of_node;
    if (!rtk_joint_is_under(&model->skeleton, joints[spring->towards], joints[spring->node]))
        return rtk_fail(error, RTK_INVALID, "towards: '%s' is not below '%s'",
                        model->contents.nodes[spring->towards].name,
                        model->contents.nodes[spring->node].name);
    return RTK_OK;
}

static rtk_status check(const rtk_model *model, const rtk_springs_def *def, rtk_error *error) {
    if ((def->spring_count && !def->springs) || (def->collider_count && !def->colliders))
        return rtk_fail(error, RTK_INVALID, "springs: a list has a count but no items");
    for (uint32_t i = 0; i < def->collider_count; i++)
        RTK_TRY_AT(check_collider(model, &def->colliders[i], error), error,
                   "colliders[%u]: ", i + 1);
    for (uint32_t i = 0; i < def->spring_count; i++)
        RTK_TRY_AT(check_spring(model, &def->springs[i], def->collider_count, error), error,
                   "springs[%u]: ", i + 1);
    return RTK_OK;
}

/* ---- Building ---- */

/* The members before the padding and the pointers are all that is hashed as bytes. */
static void digest(rtk_asset *asset, const rtk_springs_def *def) {
    uint64_t hash = rtk_hash_word(asset->digest, def->spring_count);
    for (uint32_t i = 0; i < def->spring_count; i++) {
        const rtk_spring *spring = &def->springs[i];
        hash = rtk_hash_bytes(hash, spring, offsetof(rtk_spring, tip) + sizeof spring->tip);
        for (uint32_t k = 0; k < spring->collider_count; k++)
            hash = rtk_hash_word(hash, spring->colliders[k]);
    }
    for (uint32_t i = 0; i < def->collider_count; i++)
        hash = rtk_hash_bytes(hash, &def->colliders[i], offsetof(rtk_spring_collider, inside) + 1);
    asset->digest = hash;
}

static bool copy_def(rtk_arena *arena, const rtk_springs_def *def, rtk_springs_def *out) {
    rtk_spring *springs = rtk_arena_copy(arena, def->springs, def->spring_count, sizeof *springs);
    *out = *def;
    out->springs = springs;
    out->colliders =
        rtk_arena_copy(arena, def->colliders, def->collider_count, sizeof *def->colliders);
    for (uint32_t i = 0; springs && i < def->spring_count; i++) {
        rtk_spring *spring = &springs[i];
        /* The joints of a chain have one list, which is kept once. */
        bool repeats = i > 0 && spring->colliders == def->springs[i - 1].colliders &&
                       spring->collider_count == springs[i - 1].collider_count;
        spring->colliders = repeats ? springs[i - 1].colliders
                                    : rtk_arena_copy(arena, spring->colliders,
                                                     spring->collider_count, sizeof(uint32_t));
        if (!spring->colliders)
            return false;
    }
    return springs && out->colliders;
}

/* What is known of each joint while the springs are shared out. */
typedef struct claim {
    uint32_t own, inherited; /* Each is a spring's number from 1, or 0 for none. */
    int32_t first_child;     /* It is 0 for none, as the first joint is nobody's child. */
} claim;

static void find_claims(const rtk_skeleton *skeleton, const rtk_springs_def *def, claim *claims) {
    for (uint32_t i = 0; i < def->spring_count; i++) {
        claim *at = &claims[skeleton->joint_of_node[def->springs[i].node]];
        *(def->springs[i].towards == RTK_NO_INDEX ? &at->inherited : &at->own) = i + 1;
    }
    for (uint32_t joint = skeleton->root_count; joint < skeleton->joint_count; joint++) {
        claim *parent = &claims[skeleton->parents[joint]];
        if (claims[joint].inherited < parent->inherited)
            claims[joint].inherited = parent->inherited;
        if (!parent->first_child ||
            skeleton->node_of_joint[joint] < skeleton->node_of_joint[parent->first_child])
            parent->first_child = (int32_t)joint;
    }
}

/* A bone with no child goes straight on from the one that leads to it. */
static rtk_vec3 tip_of(const rtk_skeleton *skeleton, int32_t joint, float length) {
    int32_t parent = rtk_joint_parent(skeleton, joint);
    rtk_transform at = rtk_place_joint(skeleton, skeleton->rest, joint, RTK_NO_INDEX);
    rtk_vec3 from = rtk_place_joint(skeleton, skeleton->rest, parent, RTK_NO_INDEX).position;
    rtk_vec3 along = rtk_vec3_unit_or(rtk_vec3_sub(at.position, from), RTK_ZERO);
    at.position = RTK_ZERO;
    return rtk_transform_inverse_point(&at, rtk_vec3_scale(along, length));
}

static uint32_t list_bones(const rtk_skeleton *skeleton, const rtk_springs_def *def,
                           const claim *claims, rtk_spring_bone *bones) {
    uint32_t count = 0;
    for (int32_t joint = 0; joint < (int32_t)skeleton->joint_count; joint++) {
        const claim *at = &claims[joint];
        if (!at->own && !at->inherited)
            continue;
        bool is_own = at->own > at->inherited;
        const rtk_spring *spring = &def->springs[(is_own ? at->own : at->inherited) - 1];
        int32_t child = is_own ? skeleton->joint_of_node[spring->towards] : at->first_child;
        rtk_vec3 end = child ? rtk_place_joint(skeleton, skeleton->rest, child, joint).position
                             : tip_of(skeleton, joint, spring->tip);
        if (!rtk_vec3_equal(end, RTK_ZERO))
            bones[count++] = (rtk_spring_bone){joint, end, spring};
    }
    return count;
}

rtk_status rtk_model_set_springs(rtk_model *model, const rtk_springs_def *def, rtk_error *error) {
    RTK_TRY(check(model, def, error));
    digest(&model->asset, def);
    model->contents.springs = NULL;
    if (!def->spring_count)
        return RTK_OK;
    const rtk_skeleton *skeleton = &model->skeleton;
    rtk_arena *arena = &model->asset.arena;
    rtk_spring_rig *rig = rtk_arena_new(arena, rtk_spring_rig, 1);
    rtk_spring_bone *bones = rtk_arena_new(arena, rtk_spring_bone, skeleton->joint_count);
    claim *claims = rtk_arena_new(arena, claim, skeleton->joint_count);
    if (!rig || !bones || !claims || !copy_def(arena, def, &rig->def))
        return rtk_out_of_memory(error);
    find_claims(skeleton, def, claims);
    rig->bones = bones;
    rig->bone_count = list_bones(skeleton, &rig->def, claims, bones);
    model->contents.springs = &rig->def;
    return RTK_OK;
}

rtk_status rtk_model_with_springs(const rtk_allocator *allocator, const rtk_model *source,
                                  const rtk_springs_def *def, rtk_model **out, rtk_error *error) {
    if (!source || !def || !out)
        return rtk_fail(error, RTK_INVALID, "springs need a model, a definition and a place to go");
    rtk_model *model = rtk_model_share(allocator, source);
    if (!model)
        return rtk_out_of_memory(error);
    model->asset.digest = source->asset.digest;
    rtk_status status = rtk_model_set_springs(model, def, error);
    if (status == RTK_OK)
        *out = model;
    else
        rtk_release(model);
    return status;
}
