/* Automatic mapping: surveys a rig, and grows the body outwards from its limbs. */
#include "animation/humanoid/survey.h"

#include "base/error.h"

enum { LONGEST_PATH = 32 };

/* ---- Surveying ---- */

static void mark_meshes(rtk_survey *self) {
    const rtk_model_def *contents = &self->model->contents;
    const uint16_t *joint_of_node = self->model->skeleton.joint_of_node;
    for (uint32_t i = 0; i < contents->mesh_count; i++)
        self->sites[joint_of_node[contents->meshes[i].node]].drawn = true;
    for (const rtk_skin *skin = contents->skins; skin < contents->skins + contents->skin_count;
         skin++) {
        for (uint32_t i = 0; i < skin->joint_count; i++)
            self->sites[joint_of_node[skin->joints[i]]].skinned = self->has_skin = true;
    }
}

static void link_children(rtk_survey *self) {
    for (int32_t joint = self->count - 1; joint >= 0; joint--) {
        rtk_site *site = &self->sites[joint];
        if (self->has_skin && site->drawn && !site->skinned && !site->child_count)
            site->parent = RTK_NO_INDEX;
        if (site->parent == RTK_NO_INDEX)
            continue;
        rtk_site *parent = &self->sites[site->parent];
        site->next_sibling = parent->first_child;
        parent->first_child = joint;
        parent->child_count++;
        parent->height = site->height >= parent->height ? site->height + 1 : parent->height;
    }
}

/* Names that put left bones under right ones say nothing about this rig. */
static void drop_misleading_hints(rtk_survey *self) {
    int agreeing = 0, differing = 0;
    for (const rtk_site *site = self->sites; site < self->sites + self->count; site++) {
        rtk_side above =
            site->parent == RTK_NO_INDEX ? RTK_NO_SIDE : self->sites[site->parent].hint.side;
        if (above != RTK_NO_SIDE)
            ++*(above == site->hint.side ? &agreeing : &differing);
    }
    for (int32_t joint = 0; differing > agreeing && joint < self->count; joint++)
        self->sites[joint].hint = RTK_NO_HINT;
}

static void survey_rig(rtk_survey *self, const float *pose, rtk_mat4 *matrices) {
    const rtk_skeleton *skeleton = &self->model->skeleton;
    rtk_skeleton_to_model(skeleton, rtk_fastest_kernels(), pose, matrices);
    for (int32_t joint = 0; joint < self->count; joint++)
        self->sites[joint] = (rtk_site){.position = rtk_mat4_point(&matrices[joint], RTK_ZERO),
                                        .hint = rtk_hint_of(rtk_joint_name(self->model, joint)),
                                        .parent = rtk_joint_parent(skeleton, joint),
                                        .first_child = RTK_NO_INDEX,
                                        .next_sibling = RTK_NO_INDEX};
    mark_meshes(self);
    link_children(self);
    drop_misleading_hints(self);
}

int32_t rtk_survey_heir(const rtk_survey *self, int32_t joint) {
    int32_t best = RTK_NO_INDEX;
    RTK_EACH_CHILD(self, child, joint) {
        if (!self->sites[child].hint.helper &&
            (best == RTK_NO_INDEX || self->sites[child].height > self->sites[best].height))
            best = child;
    }
    return best;
}

static bool is_under(const rtk_survey *self, int32_t joint, int32_t above) {
    return rtk_joint_is_under(&self->model->skeleton, joint, above);
}

static int32_t fork_of(const rtk_survey *self, rtk_bone bone) {
    return rtk_survey_fork(self, self->joints[bone], self->joints[rtk_bone_opposite(bone)]);
}

static float length_of_leg(const rtk_survey *self) {
    return rtk_survey_distance(self, self->joints[RTK_UPPER_LEG], self->joints[RTK_LOWER_LEG]) +
           rtk_survey_distance(self, self->joints[RTK_LOWER_LEG], self->joints[RTK_FOOT]);
}

/* The first joint under `above` with such a name. */
static int32_t find_named(const rtk_survey *self, int32_t above, rtk_bone bone, rtk_side side) {
    for (int32_t joint = above + 1; joint < self->count; joint++) {
        rtk_hint hint = self->sites[joint].hint;
        if (hint.likely == bone && hint.side == side && !hint.helper &&
            self->sites[joint].parent != RTK_NO_INDEX && is_under(self, joint, above))
            return joint;
    }
    return RTK_NO_INDEX;
}

/* ---- Feet, and which side is left ---- */

static int32_t find_toes(const rtk_survey *self, int32_t foot) {
    int32_t best = RTK_NO_INDEX;
    double best_score = 0;
    RTK_EACH_CHILD(self, child, foot) {
        const rtk_site *site = &self->sites[child];
        double score = rtk_survey_distance(self, foot, child) / length_of_leg(self) +
                       (site->hint.likely == RTK_TOES) + (site->height > 0) / 2.0;
        if (!site->hint.helper && score > best_score) {
            best = child;
            best_score = score;
        }
    }
    return best;
}

/* The sine of the bend at limb[1]: positive for a knee's, about the unit `left`. */
static double bend_about(const rtk_survey *self, const int32_t *limb, rtk_vec3 left) {
    rtk_vec3 upper = rtk_vec3_unit_or(rtk_survey_span(self, limb[0], limb[1]), RTK_ZERO);
    rtk_vec3 lower = rtk_vec3_unit_or(rtk_survey_span(self, limb[1], limb[2]), RTK_ZERO);
    return rtk_vec3_dot(rtk_vec3_cross(upper, lower), left);
}

/* Positive if the sides are right as they are. Toes point forwards; failing that names tell, then
 * the bend of the knees, and last the custom that a model faces +Z. */
static double evidence_for_sides(const rtk_survey *self) {
    const int32_t *joints = self->joints;
    rtk_vec3 left =
        rtk_survey_span(self, joints[rtk_bone_opposite(RTK_UPPER_LEG)], joints[RTK_UPPER_LEG]);
    rtk_vec3 forward = rtk_vec3_unit_or(rtk_vec3_cross(left, self->up), RTK_Z);
    double evidence = 0.01 * (forward.z - forward.y);
    left = rtk_vec3_unit_or(left, RTK_X);
    for (int side = 0; side < 2; side++) {
        const int32_t *limb = joints + rtk_sided(RTK_UPPER_LEG, side);
        if (limb[3] != RTK_NO_INDEX)
            evidence -= 4 * bend_about(self, limb + 1, left);
        evidence += bend_about(self, limb, left);
        rtk_side named = self->sites[limb[0]].hint.side;
        evidence += named == RTK_NO_SIDE ? 0 : named == (rtk_side)side ? 1 : -1;
    }
    return evidence;
}

static void settle_sides(rtk_survey *self) {
    if (evidence_for_sides(self) >= 0)
        return;
    for (rtk_bone bone = RTK_EYE; bone < RTK_RIGHT_EYE; bone++) {
        int32_t left = self->joints[bone];
        self->joints[bone] = self->joints[rtk_bone_opposite(bone)];
        self->joints[rtk_bone_opposite(bone)] = left;
    }
}

/* ---- The trunk ---- */

static int32_t find_hips(const rtk_survey *self) {
    int32_t fork =
        rtk_survey_fork(self, fork_of(self, RTK_UPPER_LEG), fork_of(self, RTK_UPPER_ARM));
    /* A biped's thighs hang from the first bone of its spine, and their own parent is above. */
    int32_t best = fork, parent = self->sites[fork].parent, thigh = self->joints[RTK_UPPER_LEG];
    if (parent != RTK_NO_INDEX && self->sites[fork].hint.possible != RTK_HIPS &&
        fabsf(rtk_vec3_dot(rtk_survey_span(self, thigh, parent), self->up)) <
            rtk_vec3_dot(rtk_survey_span(self, thigh, fork), self->up) / 2)
        best = parent;
    for (int32_t at = fork;
         at != RTK_NO_INDEX && rtk_survey_distance(self, at, fork) < 0.3F * length_of_leg(self);
         at = self->sites[at].parent) {
        rtk_hint hint = self->sites[at].hint;
        if (hint.likely == RTK_HIPS && !hint.helper)
            return at;
        if (hint.possible == RTK_HIPS && !hint.helper && best == fork)
            best = at;
    }
    return best;
}

/* The child that most plainly goes on upwards, near the midline. */
static int32_t next_upwards(const rtk_survey *self, int32_t joint) {
    int32_t left = self->joints[RTK_UPPER_ARM];
    int32_t right = self->joints[rtk_bone_opposite(RTK_UPPER_ARM)], best = RTK_NO_INDEX;
    double best_score = -INFINITY, width = rtk_survey_distance(self, left, right);
    RTK_EACH_CHILD(self, child, joint) {
        if (child == left || child == right || is_under(self, left, child) ||
            is_under(self, right, child) || self->sites[child].hint.helper)
            continue;
        int32_t heir = rtk_survey_heir(self, child), tip = heir == RTK_NO_INDEX ? child : heir;
        double aside =
            fabsf(rtk_survey_distance(self, tip, left) - rtk_survey_distance(self, tip, right)) /
            width;
        double rise = rtk_max(rtk_vec3_dot(rtk_survey_span(self, joint, tip), self->up),
                              rtk_vec3_dot(rtk_survey_span(self, joint, child), self->up)) /
                      width;
        if (aside < 0.6 && rise > -0.05 && rise - aside > best_score) {
            best = child;
            best_score = rise - aside;
        }
    }
    return best;
}

static bool is_end_marker(const rtk_survey *self, const int32_t *path, int count) {
    const rtk_site *last = &self->sites[path[count - 1]];
    if (count < 2 || last->child_count)
        return false;
    int32_t toes = self->joints[RTK_TOES];
    if ((self->has_skin && !last->skinned) || (toes != RTK_NO_INDEX && self->sites[toes].height))
        return true;
    return count > 2 && rtk_survey_distance(self, path[count - 2], path[count - 1]) >
                            1.4F * rtk_survey_distance(self, path[count - 3], path[count - 2]);
}

/* With no name to go by, the head is where the neck forks into a face, or ends. */
static int32_t find_head(const rtk_survey *self, int32_t fork) {
    int32_t named = find_named(self, self->joints[RTK_HIPS], RTK_HEAD, RTK_NO_SIDE);
    if (named != RTK_NO_INDEX && is_under(self, named, fork))
        return named;
    int32_t path[LONGEST_PATH];
    int count = 0;
    for (int32_t at = next_upwards(self, fork); at != RTK_NO_INDEX && count < LONGEST_PATH;
         at = next_upwards(self, at)) {
        path[count++] = at;
        if (self->sites[at].child_count > 1)
            break;
    }
    return count ? path[count - 1 - is_end_marker(self, path, count)] : named;
}

/* The joints strictly between two, from the top. */
static int list_between(const rtk_survey *self, int32_t top, int32_t bottom, int32_t *path) {
    int count = 0;
    for (int32_t at = self->sites[bottom].parent; at != top; at = self->sites[at].parent) {
        if (self->sites[at].hint.helper && self->sites[at].child_count == 1)
            continue;
        count -= count == LONGEST_PATH;
        memmove(path + 1, path, (size_t)count++ * sizeof *path);
        path[0] = at;
    }
    return count;
}

/* Where the neck starts in the path from hips to head; `count` if there is none. */
static int find_neck(const rtk_survey *self, const int32_t *path, int count, int32_t fork) {
    for (int i = 1; i < count; i++) {
        if (self->sites[path[i]].hint.likely == RTK_NECK)
            return i;
    }
    int after = count;
    while (after > 1 && path[after - 1] > fork)
        after--;
    /* A biped's collar bones hang from its neck. */
    bool from_neck =
        after == count && count > 2 && self->sites[fork].hint.possible != RTK_SPINE &&
        rtk_vec3_dot(rtk_survey_span(self, self->joints[RTK_UPPER_ARM], fork), self->up) >= 0;
    return after - from_neck;
}

static rtk_status find_trunk(rtk_survey *self, rtk_error *error) {
    int32_t *joints = self->joints, fork = fork_of(self, RTK_UPPER_ARM), path[LONGEST_PATH];
    joints[RTK_HIPS] = find_hips(self);
    joints[RTK_HEAD] = find_head(self, fork);
    if (joints[RTK_HEAD] == RTK_NO_INDEX)
        return rtk_fail(error, RTK_NOT_FOUND, "head: no node rises from '%s', between the arms",
                        rtk_joint_name(self->model, fork));
    int count = list_between(self, joints[RTK_HIPS], joints[RTK_HEAD], path);
    const int32_t *spine = path;
    for (; count > 1 && self->sites[*spine].hint.possible == RTK_HIPS; count--)
        spine++;
    if (!count)
        return rtk_fail(error, RTK_NOT_FOUND, "spine: no node lies between the hips and the head");
    int neck = find_neck(self, spine, count, fork);
    joints[RTK_SPINE] = spine[0];
    joints[RTK_CHEST] = neck > 1 ? spine[neck / 2] : RTK_NO_INDEX;
    joints[RTK_UPPER_CHEST] = neck > 2 ? spine[neck - 1] : RTK_NO_INDEX;
    joints[RTK_NECK] = neck < count ? spine[neck] : RTK_NO_INDEX;
    joints[RTK_JAW] = find_named(self, joints[RTK_HEAD], RTK_JAW, RTK_NO_SIDE);
    return RTK_OK;
}

static int32_t find_shoulder(const rtk_survey *self, int32_t arm) {
    int32_t path[LONGEST_PATH];
    int count = list_between(self, fork_of(self, RTK_UPPER_ARM), arm, path);
    for (int i = 0; i < count; i++) {
        if (self->sites[path[i]].hint.likely == RTK_SHOULDER)
            return path[i];
    }
    return count ? path[0] : RTK_NO_INDEX;
}

static rtk_status map_surveyed(rtk_survey *self, rtk_error *error) {
    int32_t *joints = self->joints;
    RTK_TRY(rtk_find_limbs(self, error));
    for (int side = 0; side < 2; side++)
        joints[rtk_sided(RTK_TOES, side)] = find_toes(self, joints[rtk_sided(RTK_FOOT, side)]);
    settle_sides(self);
    RTK_TRY(find_trunk(self, error));
    for (int side = 0; side < 2; side++) {
        joints[rtk_sided(RTK_SHOULDER, side)] =
            find_shoulder(self, joints[rtk_sided(RTK_UPPER_ARM, side)]);
        joints[rtk_sided(RTK_EYE, side)] = find_named(self, joints[RTK_HEAD], RTK_EYE, side);
        rtk_find_fingers(self, side);
    }
    return RTK_OK;
}

rtk_status rtk_map_bones(const rtk_allocator *allocator, const rtk_model *model, const float *pose,
                         int32_t *joints, rtk_error *error) {
    rtk_survey self = {
        .model = model, .count = (int32_t)model->skeleton.joint_count, .joints = joints};
    for (int bone = 0; bone < RTK_BONE_COUNT; bone++)
        joints[bone] = RTK_NO_INDEX;
    self.sites = rtk_allocate(allocator, (size_t)self.count, sizeof *self.sites);
    rtk_mat4 *matrices = rtk_allocate(allocator, model->skeleton.layout.joints, sizeof *matrices);
    bool allocated = self.sites && matrices;
    if (allocated)
        survey_rig(&self, pose, matrices);
    rtk_status status = allocated ? map_surveyed(&self, error) : rtk_out_of_memory(error);
    rtk_free(allocator, matrices);
    rtk_free(allocator, self.sites);
    return status;
}
