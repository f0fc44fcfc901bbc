/* The clear shot: shows the child with the best view of its subject. */
#include "camera/clearance.h"
#include "camera/manager/manager.h"
#include "camera/target.h"

RTK_STATE_BEGIN
typedef struct clear_shot {
    rtk_manager manager;
    double best_distance;
    rtk_patience patience;
} clear_shot;
RTK_STATE_END

static const rtk_field fields[] = {
    RTK_MANAGER_FIELDS,
    RTK_DOUBLE(clear_shot, best_distance,
               "Among equals it takes the child nearest to this far from the subject; 0 for any.",
               RTK_AT_LEAST(0)),
    RTK_PATIENCE_FIELDS(clear_shot),
};

typedef enum view { HIDDEN, OFF_SCREEN, PULLED_IN, CLEAR } view;

static view view_of(const rtk_vcam_object *child, const rtk_camera_step *managers_step) {
    const rtk_camera *camera = &child->state;
    if (!camera->has_subject)
        return OFF_SCREEN;
    rtk_camera_step step = *managers_step;
    step.follow.id = rtk_follow_of(step.world, child);
    step.look_at.id = rtk_look_at_of(step.world, child);
    rtk_deocclude_def keep = {0};
    (void)rtk_vcam_avoidance(step.world, child->object.id, &keep);
    rtk_probe probe = rtk_probe_for(&keep, camera, &step);
    float distance = rtk_vec3_distance(camera->position, camera->subject);
    if (!rtk_probe_sees(&probe, camera->position, camera->subject))
        return HIDDEN;
    rtk_vec3 screen = rtk_camera_project(camera, step.aspect, camera->subject);
    if (screen.z <= 0 || fabsf(screen.x) > 0.5F || fabsf(screen.y) > 0.5F)
        return OFF_SCREEN;
    bool has_given_way =
        rtk_first_owned(step.world, child->object.id, rtk_extension_deocclude.internal) &&
        distance < rtk_vec3_distance(child->def.position, camera->subject) * 0.9F;
    return has_given_way ? PULLED_IN : CLEAR;
}

typedef struct rating {
    view view;
    double priority, misfit;
    bool is_shown;
} rating;

static rating rate(const clear_shot *self, const rtk_vcam_object *child,
                   const rtk_camera_step *step) {
    double distance = rtk_vec3_distance(child->state.position, child->state.subject);
    return (rating){view_of(child, step), child->def.priority,
                    self->best_distance > 0 ? fabs(distance - self->best_distance) : 0,
                    child->object.id == rtk_chain_destination(self)};
}

static bool is_better(const rating *a, const rating *b) {
    if (a->view != b->view)
        return a->view > b->view;
    if (a->priority != b->priority)
        return a->priority > b->priority;
    return a->misfit != b->misfit ? a->misfit < b->misfit : a->is_shown;
}

/* A child's update, or a host's cast, may change the list: entries are looked up afresh. */
static const rtk_child *entry_at(const clear_shot *self, uint32_t index) {
    uint32_t count;
    const rtk_child *children = rtk_children_of(self, &count);
    return index < count ? &children[index] : NULL;
}

static void manage(rtk_camera_pass *pass, const rtk_vcam_object *vcam, const rtk_camera_step *step,
                   rtk_camera *camera) {
    const clear_shot *self = (const clear_shot *)vcam;
    uint32_t best = UINT32_MAX;
    rating best_rating = {0};
    for (uint32_t i = 0; entry_at(self, i); i++) {
        const rtk_vcam_object *child = rtk_usable_child(pass->world, self, entry_at(self, i));
        if (!child)
            continue;
        rtk_vcam_refresh(pass, child);
        rating rated = rate(self, child, step);
        if (best == UINT32_MAX || is_better(&rated, &best_rating)) {
            best = i;
            best_rating = rated;
        }
    }
    const rtk_child *shown =
        rtk_be_patient(&self->manager, &self->patience, entry_at(self, best), step);
    rtk_show_child(pass, &self->manager, shown, step, camera);
}

const rtk_vcam_kind rtk_clear_shot_kind = {
    {.name = "clear_shot",
     .help = "A vcam that shows the child with the best view of its subject.",
     .size = sizeof(clear_shot),
     .fields = &(const rtk_struct){RTK_STRUCT("clear_shot", clear_shot, fields)},
     .lists = RTK_MANAGER_LISTS,
     RTK_VCAM_KIND},
    manage,
};
