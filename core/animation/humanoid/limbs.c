/* Finds the arms and legs: chains of two like lengths are limbs, like limbs make pairs, and the two
 * pairs that best make an upright body win. Scores are on a logarithmic scale, where a doubling of
 * length is worth 1.4 and a telling name about the same. */
#include "animation/humanoid/survey.h"

#include "base/error.h"

enum { MOST_LIMBS = 160, MOST_PAIRS = 48, LONGEST_STEP = 4 };

typedef struct limb {
    double score; /* First, for `keep_best`. */
    int32_t joints[3];
    float length;
} limb;

typedef struct pair {
    double score;
    limb limbs[2];
    int32_t fork;
} pair;

/* Inserts into a list of the best so far, whose items start with their score. */
static void keep_best(void *items, size_t *count, size_t most, const void *item, size_t size) {
    char *list = items;
    size_t place = *count;
    while (place > 0 && *(double *)(void *)(list + (place - 1) * size) < *(const double *)item)
        place--;
    if (place == most)
        return;
    *count += *count < most;
    memmove(list + (place + 1) * size, list + place * size, (*count - 1 - place) * size);
    memcpy(list + place * size, item, size);
}

static double unlikeness(double a, double b) {
    return fabs(rtk_log(a / b));
}

static double name_score(const rtk_site *site, rtk_bone bone) {
    double skinned = site->skinned ? 0.5 : 0;
    if (site->hint.helper)
        return skinned - 1.5;
    if (site->hint.likely == bone)
        return skinned + 1.5;
    if (site->hint.possible == bone)
        return skinned + 0.6;
    return site->hint.likely == RTK_NO_BONE ? skinned : -INFINITY;
}

/* What may lie between two bones is a twist bone: in line, near the middle, and with no fork. */
static double skipping_cost(const rtk_survey *self, int32_t top, int32_t bottom) {
    double cost = 0, length = rtk_survey_distance(self, top, bottom);
    for (int32_t at = self->sites[bottom].parent; at != top; at = self->sites[at].parent) {
        double share = rtk_survey_distance(self, top, at) / length;
        double bend =
            rtk_angle_between(rtk_survey_span(self, top, at), rtk_survey_span(self, at, bottom));
        bool at_an_end = share < 0.02 || rtk_survey_distance(self, at, bottom) < 0.02 * length;
        cost += at_an_end ? 0.05 : 0.1 + 0.8 * fabs(share - 0.5) + bend / 20;
        cost += 0.4 * rtk_min(self->sites[at].child_count - 1, 3);
    }
    return cost;
}

static bool score_limb(const rtk_survey *self, rtk_bone first, limb *candidate) {
    const int32_t *joints = candidate->joints;
    double upper = rtk_survey_distance(self, joints[0], joints[1]);
    double lower = rtk_survey_distance(self, joints[1], joints[2]);
    if (!(upper > lower / 2.5 && lower > upper / 2.5))
        return false;
    candidate->length = (float)(upper + lower);
    candidate->score = 0;
    for (int i = 0; i < 3; i++)
        candidate->score += name_score(&self->sites[joints[i]], first + i);
    if (isinf(candidate->score))
        return false;
    candidate->score += 2 * rtk_log(upper + lower) - 2 * unlikeness(upper, 1.12 * lower) -
                        skipping_cost(self, joints[0], joints[1]) -
                        skipping_cost(self, joints[1], joints[2]);
    if (first == RTK_UPPER_ARM)
        candidate->score += 0.3 * rtk_clamp(self->sites[joints[2]].child_count - 1, 0, 3);
    return true;
}

static size_t list_limbs(const rtk_survey *self, rtk_bone first, limb *limbs) {
    size_t count = 0;
    for (int32_t end = 0; end < self->count; end++) {
        int32_t middle = self->sites[end].parent;
        for (int i = 0; i < LONGEST_STEP && middle != RTK_NO_INDEX; i++) {
            int32_t top = self->sites[middle].parent;
            for (int j = 0; j < LONGEST_STEP && top != RTK_NO_INDEX; j++) {
                limb candidate = {.joints = {top, middle, end}};
                if (score_limb(self, first, &candidate))
                    keep_best(limbs, &count, MOST_LIMBS, &candidate, sizeof candidate);
                top = self->sites[top].parent;
            }
            middle = self->sites[middle].parent;
        }
    }
    return count;
}

static bool score_pair(const rtk_survey *self, rtk_bone first, pair *candidate) {
    const limb *a = &candidate->limbs[0], *b = &candidate->limbs[1];
    int32_t fork = candidate->fork = rtk_survey_fork(self, a->joints[0], b->joints[0]);
    if (fork == RTK_NO_INDEX || fork == a->joints[0] || fork == b->joints[0])
        return false;
    rtk_side side = self->sites[a->joints[0]].hint.side;
    if (side != RTK_NO_SIDE && side == self->sites[b->joints[0]].hint.side)
        return false;
    double length = (a->length + b->length) / 2;
    double width = rtk_survey_distance(self, a->joints[0], b->joints[0]) / length;
    double reach_a = rtk_survey_distance(self, fork, a->joints[0]) / length;
    double reach_b = rtk_survey_distance(self, fork, b->joints[0]) / length;
    double difference = unlikeness(a->length, b->length) + fabs(reach_a - reach_b);
    if (difference > 0.35 || width < 0.04)
        return false;
    candidate->score = (a->score + b->score) / 2 - 4 * difference;
    /* Arms that start near the midline start at the collar bones; far from it, at the elbows. */
    if (first == RTK_UPPER_ARM)
        candidate->score -= 8 * rtk_max(0.27 - width, 0) + 2 * rtk_max(width - 1.1, 0);
    else
        candidate->score -= reach_a + reach_b;
    return true;
}

static size_t list_pairs(const rtk_survey *self, rtk_bone first, pair *pairs) {
    limb limbs[MOST_LIMBS];
    size_t limb_count = list_limbs(self, first, limbs), count = 0;
    for (size_t i = 0; i < limb_count; i++) {
        for (size_t j = 0; j < i; j++) {
            pair candidate = {.limbs = {limbs[j], limbs[i]}};
            if (score_pair(self, first, &candidate))
                keep_best(pairs, &count, MOST_PAIRS, &candidate, sizeof candidate);
        }
    }
    return count;
}

static rtk_vec3 middle_of(const rtk_survey *self, const pair *both, int place) {
    return rtk_vec3_lerp(self->sites[both->limbs[0].joints[place]].position,
                         self->sites[both->limbs[1].joints[place]].position, 0.5F);
}

static rtk_vec3 across(const rtk_survey *self, const pair *both) {
    return rtk_survey_span(self, both->limbs[1].joints[0], both->limbs[0].joints[0]);
}

typedef struct body {
    double score;
    const pair *legs, *arms;
    rtk_vec3 up;
    double stoop; /* Degrees between the line of the legs and that of the back. */
} body;

static bool score_body(const rtk_survey *self, body *candidate) {
    const pair *legs = candidate->legs, *arms = candidate->arms;
    int32_t hips = rtk_survey_fork(self, legs->fork, arms->fork);
    if (hips == RTK_NO_INDEX || hips == arms->fork)
        return false;
    for (int side = 0; side < 2; side++) {
        int32_t thigh = legs->limbs[side].joints[0];
        if (rtk_survey_fork(self, thigh, arms->fork) == thigh)
            return false;
    }
    rtk_vec3 pelvis = middle_of(self, legs, 0);
    rtk_vec3 back = rtk_vec3_sub(middle_of(self, arms, 0), pelvis);
    double leg = legs->limbs[0].length, height = rtk_vec3_length(back) / leg;
    double skew = rtk_angle_between(across(self, legs), across(self, arms));
    if (!(height > 0.15 && height < 5) || unlikeness(arms->limbs[0].length, leg) > 1.5)
        return false;
    candidate->up = rtk_vec3_unit_or(back, RTK_Y);
    candidate->stoop = rtk_angle_between(back, rtk_vec3_sub(pelvis, middle_of(self, legs, 2)));
    candidate->score = legs->score + arms->score + candidate->up.y - candidate->stoop / 60 -
                       rtk_min(skew, 180 - skew) / 45 -
                       rtk_vec3_distance(self->sites[hips].position, pelvis) / leg;
    return true;
}

static void accept(rtk_survey *self, const body *best) {
    bool crossed = rtk_vec3_dot(across(self, best->legs), across(self, best->arms)) < 0;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 3; i++) {
            self->joints[rtk_sided(RTK_UPPER_LEG + i, side)] = best->legs->limbs[side].joints[i];
            self->joints[rtk_sided(RTK_UPPER_ARM + i, side)] =
                best->arms->limbs[side != crossed].joints[i];
        }
    }
    self->up = best->up;
}

/* Where names speak of one limb's bone but not of its twin, that is the one to report. */
static rtk_bone missing_bone(const rtk_survey *self, rtk_bone otherwise) {
    bool named[RTK_BONE_COUNT] = {false};
    for (const rtk_site *site = self->sites; site < self->sites + self->count; site++) {
        if (site->hint.likely != RTK_NO_BONE && site->hint.side != RTK_NO_SIDE &&
            !site->hint.helper)
            named[rtk_sided(site->hint.likely, site->hint.side)] = true;
    }
    for (rtk_bone bone = RTK_EYE; bone < RTK_BONE_COUNT; bone++) {
        if (rtk_bone_is_required(bone) && !named[bone] && named[rtk_bone_opposite(bone)])
            return bone;
    }
    return otherwise;
}

rtk_status rtk_find_limbs(rtk_survey *self, rtk_error *error) {
    pair legs[MOST_PAIRS], arms[MOST_PAIRS];
    size_t leg_count = list_pairs(self, RTK_UPPER_LEG, legs);
    size_t arm_count = list_pairs(self, RTK_UPPER_ARM, arms);
    body best = {.score = -INFINITY};
    for (size_t i = 0; i < leg_count * arm_count; i++) {
        body candidate = {.legs = &legs[i / arm_count], .arms = &arms[i % arm_count]};
        if (score_body(self, &candidate) && candidate.score > best.score)
            best = candidate;
    }
    if (!best.legs)
        return rtk_fail(
            error, RTK_NOT_FOUND, "%s: found no two like chains of %s",
            rtk_bone_names[missing_bone(self, leg_count ? RTK_UPPER_ARM : RTK_UPPER_LEG)],
            leg_count ? "upper arm, lower arm and hand on a spine above the legs"
                      : "thigh, shin and foot");
    if (best.stoop > RTK_GREATEST_STOOP)
        return rtk_fail(
            error, RTK_NOT_FOUND,
            "spine: it is %.0f degrees off the line of the legs ('%s' and '%s'), so the "
            "rig does not stand upright",
            best.stoop, rtk_joint_name(self->model, best.legs->limbs[0].joints[0]),
            rtk_joint_name(self->model, best.legs->limbs[1].joints[0]));
    accept(self, &best);
    return RTK_OK;
}
