#include "animation/humanoid/grafting.h"

#include "animation/humanoid/survey.h"
#include "base/error.h"

/* The search compares every node with every other. */
enum { MOST_NODES = 1024 };

typedef struct part {
    rtk_transform placed; /* In model space, at rest. */
    rtk_hint hint;
    bool skinned, is_prop, has_children;
    bool goes_on;  /* A bone hangs from it, so no limb stops short here. */
    int32_t stump; /* The joint that it is grafted on, or RTK_NO_INDEX. */
    double fit;
} part;

typedef struct grafter {
    const rtk_model *model;
    const rtk_skeleton *skeleton;
    rtk_arena arena;
    part *parts; /* By joint. */
    int32_t count;
} grafter;

static bool names_an_end(const part *self) {
    return rtk_bone_ends_limb(self->hint.likely) || self->hint.possible == RTK_HAND;
}

static void list_parts(grafter *self) {
    const rtk_model_def *contents = &self->model->contents;
    const uint16_t *joint_of_node = self->skeleton->joint_of_node;
    for (int32_t joint = 0; joint < self->count; joint++) {
        int32_t parent = rtk_joint_parent(self->skeleton, joint);
        rtk_transform local = rtk_joint_get(self->skeleton, self->skeleton->rest, (uint32_t)joint);
        self->parts[joint] = (part){
            parent == RTK_NO_INDEX ? local : rtk_transform_mul(&self->parts[parent].placed, &local),
            rtk_hint_of(rtk_joint_name(self->model, joint)), .stump = RTK_NO_INDEX};
    }
    for (uint32_t i = 0; i < contents->skin_count; i++) {
        for (uint32_t j = 0; j < contents->skins[i].joint_count; j++)
            self->parts[joint_of_node[contents->skins[i].joints[j]]].skinned = true;
    }
    for (uint32_t i = 0; contents->skin_count && i < contents->mesh_count; i++) {
        part *drawn = &self->parts[joint_of_node[contents->meshes[i].node]];
        drawn->is_prop = !drawn->skinned;
    }
    for (int32_t joint = self->count - 1; joint >= (int32_t)self->skeleton->root_count; joint--) {
        const part *child = &self->parts[joint];
        part *parent = &self->parts[rtk_joint_parent(self->skeleton, joint)];
        parent->has_children = true;
        parent->goes_on |= child->goes_on || !(child->hint.helper || child->is_prop);
    }
}

/* ---- Finding the grafts ---- */

/* A control hangs from the root or the trunk, perhaps through other controls. */
static bool hangs_apart(const grafter *self, int32_t control, int32_t upper) {
    if (control == upper || rtk_joint_is_under(self->skeleton, upper, control))
        return false;
    int32_t at = rtk_joint_parent(self->skeleton, control);
    while (at != RTK_NO_INDEX && !rtk_joint_is_under(self->skeleton, upper, at)) {
        if (at == upper || !self->parts[at].hint.helper)
            return false;
        at = rtk_joint_parent(self->skeleton, at);
    }
    return true;
}

/* The degrees by which the control is off the end of the stump; infinite if it cannot be there. A
 * rig's bones all lie along the same one of their own axes, so the stump may be bent. */
static double misfit(const grafter *self, int32_t control, int32_t stump, int32_t upper) {
    const part *end = &self->parts[control], *lower = &self->parts[stump];
    const rtk_transform *top = &self->parts[upper].placed;
    rtk_vec3 above = rtk_vec3_sub(lower->placed.position, top->position);
    rtk_vec3 below = rtk_vec3_sub(end->placed.position, lower->placed.position);
    float share = rtk_vec3_length(below) / rtk_vec3_length(above);
    if (!(share < 2.5F) || (end->hint.side != RTK_NO_SIDE && lower->hint.side != RTK_NO_SIDE &&
                            end->hint.side != lower->hint.side))
        return INFINITY;
    /* The stump is then a wrist, or only marks where the limb ends. */
    if (share < 0.4F)
        return share < 0.02F || names_an_end(end) ? 50 * share : INFINITY;
    rtk_quat bend = rtk_quat_mul(lower->placed.rotation, rtk_quat_inverse(top->rotation));
    double angle = rtk_min(rtk_angle_between(below, above),
                           rtk_angle_between(below, rtk_quat_rotate(bend, above)));
    bool is_named =
        names_an_end(end) || (end->hint.side != RTK_NO_SIDE && end->hint.side == lower->hint.side);
    return angle < (is_named ? 60 : 25) ? angle : INFINITY;
}

static void graft_best_on(grafter *self, int32_t stump) {
    int32_t upper = rtk_joint_parent(self->skeleton, stump), best = RTK_NO_INDEX;
    while (upper != RTK_NO_INDEX && self->parts[upper].hint.helper)
        upper = rtk_joint_parent(self->skeleton, upper);
    double best_fit = -INFINITY;
    for (int32_t joint = 0; upper != RTK_NO_INDEX && joint < self->count; joint++) {
        const part *end = &self->parts[joint];
        if (end->is_prop || (end->hint.likely != RTK_NO_BONE && !names_an_end(end)) ||
            !hangs_apart(self, joint, upper))
            continue;
        double fit = 1.5 * (names_an_end(end) - end->hint.helper) + 0.5 * end->skinned +
                     0.3 * end->has_children - misfit(self, joint, stump, upper) / 30;
        if (fit > best_fit && (end->stump == RTK_NO_INDEX || fit > end->fit)) {
            best = joint;
            best_fit = fit;
        }
    }
    if (best != RTK_NO_INDEX) {
        self->parts[best].stump = stump;
        self->parts[best].fit = best_fit;
    }
}

static bool find_grafts(grafter *self) {
    for (int32_t joint = 0; joint < self->count; joint++) {
        const part *each = &self->parts[joint];
        bool is_beyond_a_limb =
            each->hint.likely != RTK_NO_BONE && !rtk_bone_is_limb(each->hint.likely);
        if (!each->goes_on && !each->hint.helper && !each->is_prop && !is_beyond_a_limb)
            graft_best_on(self, joint);
    }
    bool any = false;
    for (int32_t joint = 0; joint < self->count; joint++)
        any |= self->parts[joint].stump != RTK_NO_INDEX;
    return any;
}

/* ---- Mapping with them ---- */

static void move_nodes(const grafter *self, rtk_node *nodes) {
    for (int32_t joint = 0; joint < self->count; joint++) {
        const part *end = &self->parts[joint];
        if (end->stump == RTK_NO_INDEX)
            continue;
        /* The stump's end marker would make it look like a fork. */
        for (int32_t child = end->stump + 1; child < self->count; child++) {
            if (rtk_joint_parent(self->skeleton, child) == end->stump &&
                self->parts[child].stump == RTK_NO_INDEX)
                nodes[self->skeleton->node_of_joint[child]].parent = RTK_NO_INDEX;
        }
        const rtk_transform *stump = &self->parts[end->stump].placed;
        rtk_transform unplaced = {RTK_ZERO, RTK_IDENTITY, stump->scale};
        rtk_node *node = &nodes[self->skeleton->node_of_joint[joint]];
        node->parent = self->skeleton->node_of_joint[end->stump];
        node->rest = (rtk_transform){rtk_transform_inverse_point(stump, end->placed.position),
                                     rtk_local_rotation(stump, end->placed.rotation),
                                     rtk_transform_inverse_point(&unplaced, end->placed.scale)};
    }
}

/* The grafted model borrows all but its nodes and skeleton, and lasts only for this call. */
static rtk_status map_grafted(grafter *self, int32_t *joints) {
    rtk_model grafted = {.contents = self->model->contents};
    uint32_t count = grafted.contents.node_count;
    rtk_node *nodes = rtk_arena_copy(&self->arena, grafted.contents.nodes, count, sizeof *nodes);
    float *pose = rtk_arena_new(&self->arena, float, self->skeleton->layout.size);
    if (!nodes || !pose)
        return RTK_NO_MEMORY;
    move_nodes(self, nodes);
    grafted.contents.nodes = nodes;
    rtk_status status = rtk_skeleton_build(&grafted.skeleton, &self->arena, nodes, count, NULL);
    if (status == RTK_OK) {
        rtk_bind_pose(&grafted, pose);
        status = rtk_map_bones(&self->arena.allocator, &grafted, pose, joints, NULL);
    }
    for (int bone = 0; status == RTK_OK && bone < RTK_BONE_COUNT; bone++) {
        if (joints[bone] != RTK_NO_INDEX)
            joints[bone] =
                self->skeleton->joint_of_node[grafted.skeleton.node_of_joint[joints[bone]]];
    }
    rtk_skeleton_free(&grafted.skeleton, &self->arena);
    return status;
}

/* Many rigs have controls beside real hands and feet. A control wins only over a node that is
 * plainly not the hand or foot, such as an end marker or an elbow. */
static bool displaces(const grafter *self, const int32_t *grafted, const int32_t *plain,
                      rtk_bone bone) {
    const part *control = &self->parts[grafted[bone]], *other = &self->parts[plain[bone]];
    if (control->stump == RTK_NO_INDEX || (other->skinned && !control->skinned) ||
        (other->hint.likely == rtk_bone_on_left(bone) && !other->hint.helper))
        return false;
    bool is_marker = other->hint.helper && !other->has_children;
    if (control->hint.helper ? is_marker && names_an_end(control)
                             : is_marker || names_an_end(control))
        return true;
    return grafted[bone - 1] != plain[bone - 1] || (control->skinned && !other->skinned);
}

/* Only hands and feet may be out of their places in the hierarchy. */
static bool is_better(const grafter *self, const int32_t *grafted, const int32_t *plain) {
    bool better = false;
    for (rtk_bone bone = RTK_HIPS; bone < RTK_BONE_COUNT; bone++) {
        if (rtk_bone_ends_limb(bone))
            better |= !plain || displaces(self, grafted, plain, bone);
        else if (grafted[bone] != RTK_NO_INDEX && self->parts[grafted[bone]].stump != RTK_NO_INDEX)
            return false;
    }
    return better;
}

rtk_status rtk_map_with_grafts(const rtk_allocator *allocator, const rtk_model *model,
                               const float *pose, int32_t *joints, rtk_error *error) {
    rtk_status plain = rtk_map_bones(allocator, model, pose, joints, error);
    if (plain == RTK_NO_MEMORY || model->skeleton.joint_count > MOST_NODES)
        return plain;
    grafter self = {model,
                    &model->skeleton,
                    {.allocator = *allocator},
                    .count = (int32_t)model->skeleton.joint_count};
    self.parts = rtk_arena_new(&self.arena, part, (size_t)self.count);
    int32_t grafted[RTK_BONE_COUNT];
    rtk_status status = RTK_NO_MEMORY;
    if (self.parts) {
        list_parts(&self);
        status = find_grafts(&self) ? map_grafted(&self, grafted) : RTK_NOT_FOUND;
    }
    bool wins = status == RTK_OK && is_better(&self, grafted, plain == RTK_OK ? joints : NULL);
    rtk_arena_free(&self.arena);
    if (wins)
        memcpy(joints, grafted, sizeof grafted);
    return wins ? RTK_OK : status == RTK_NO_MEMORY ? rtk_out_of_memory(error) : plain;
}
