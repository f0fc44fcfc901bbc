/* A rig as automatic mapping sees it, and the steps of that mapping. All of it goes by joint. */
#ifndef RTK_HUMANOID_SURVEY_H
#define RTK_HUMANOID_SURVEY_H

#include "animation/humanoid/names.h"
#include "animation/model/placing.h"

/* The most degrees between the line of the legs and that of the back, in a body that stands. */
enum { RTK_GREATEST_STOOP = 55 };

typedef struct rtk_site {
    rtk_vec3 position; /* In model space, in the bind pose. */
    rtk_hint hint;
    int32_t parent, first_child, next_sibling; /* Props are nobody's child. */
    int32_t child_count;
    int32_t height; /* Joints in the longest chain below it. */
    bool skinned, drawn;
} rtk_site;

typedef struct rtk_survey {
    const rtk_model *model;
    rtk_site *sites;
    int32_t count;
    bool has_skin;
    int32_t *joints; /* The map so far, by bone. */
    rtk_vec3 up;
} rtk_survey;

#define RTK_EACH_CHILD(survey, child, joint)                                                       \
    for (int32_t child = (survey)->sites[joint].first_child; (child) != RTK_NO_INDEX;              \
         (child) = (survey)->sites[child].next_sibling)

static inline rtk_vec3 rtk_survey_span(const rtk_survey *self, int32_t from, int32_t to) {
    return rtk_vec3_sub(self->sites[to].position, self->sites[from].position);
}

static inline float rtk_survey_distance(const rtk_survey *self, int32_t a, int32_t b) {
    return rtk_vec3_length(rtk_survey_span(self, a, b));
}

/* The lowest joint that is, or is above, both. */
static inline int32_t rtk_survey_fork(const rtk_survey *self, int32_t a, int32_t b) {
    while (a != b) {
        if (a > b)
            a = self->sites[a].parent;
        else
            b = self->sites[b].parent;
    }
    return a;
}

/* The child with most below it that is not a helper, or RTK_NO_INDEX. */
int32_t rtk_survey_heir(const rtk_survey *self, int32_t joint);

/* Maps the twelve bones of the arms and legs, with sides that agree but may be the wrong way
 * round, and sets `up`. */
rtk_status rtk_find_limbs(rtk_survey *self, rtk_error *error);
void rtk_find_fingers(rtk_survey *self, rtk_side side);

/* Fills `joints`, by bone, from structure and shape; names only tip the balance. */
rtk_status rtk_map_bones(const rtk_allocator *allocator, const rtk_model *model, const float *pose,
                         int32_t *joints, rtk_error *error);

#endif
