/* Deocclude: pulls the camera in front of whatever hides its subject. */
#include "camera/clearance.h"

static const rtk_field deocclude_fields[] = {
    RTK_FLOAT(rtk_deocclude_def, radius, "The room that it keeps from solids, in metres.",
              .initial = {0.2}, RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_deocclude_def, min_distance, "The nearest that it comes to its subject.",
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_deocclude_def, damping, "Seconds to go 99% of the way back out.",
              .initial = {0.5}, RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_deocclude_def, hold, "Seconds that it stays in before it does.", RTK_AT_LEAST(0)),
};

typedef struct deocclude_memory {
    rtk_clearance clearance;
} deocclude_memory;

static const rtk_field deocclude_memory_fields[] = {
    RTK_NESTED(deocclude_memory, clearance, &rtk_clearance_table, ""),
};

/* It runs last, so that no shake takes the camera into a wall. Moving along the line of sight
 * leaves the subject where the aim put it on screen. */
static void deocclude_finish(void *settings, void *memory, const rtk_camera_step *step,
                             rtk_camera *camera) {
    deocclude_memory *self = memory;
    if (camera->has_subject || self->clearance.pull > 0)
        camera->position =
            rtk_keep_clear(settings, &self->clearance, camera->subject, camera->position, step);
}

RTK_COMPONENT(rtk_extension_deocclude, RTK_EXTENSION, deocclude,
              "Pulls the camera at once in front of what hides its subject, and eases it back out.",
              .run[RTK_AFTER_FINALIZE] = deocclude_finish);
