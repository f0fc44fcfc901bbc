/* Deocclude: keeps the camera's target in sight, and the camera out of solids. */
#include "camera/clearance.h"

static const rtk_field deocclude_fields[] = {
    RTK_FLOAT(rtk_deocclude_def, radius, "The room that it keeps from solids, in metres.",
              .initial = {0.2}, RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_deocclude_def, min_distance, "The nearest that it comes to its subject.",
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_deocclude_def, damping, "Seconds to go 99% of the way back out.",
              .initial = {0.5}, RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_deocclude_def, hold, "Seconds that it stays in before it does.", RTK_AT_LEAST(0)),
    RTK_AVOIDANCE_FIELDS(rtk_deocclude_def),
};

typedef struct deocclude_memory {
    rtk_clearance clearance;
} deocclude_memory;

static const rtk_field deocclude_memory_fields[] = {
    RTK_NESTED(deocclude_memory, clearance, &rtk_clearance_table, ""),
};

static void deocclude_finish(void *settings, void *memory, const rtk_camera_step *step,
                             rtk_camera *camera) {
    rtk_keep_in_sight(settings, &((deocclude_memory *)memory)->clearance, camera, step);
}

static void deocclude_constrain(void *settings, void *memory, const rtk_camera_step *step,
                                rtk_camera *camera) {
    rtk_keep_out_of_solids(settings, &((deocclude_memory *)memory)->clearance, camera, step);
}

RTK_COMPONENT(rtk_extension_deocclude, RTK_EXTENSION, deocclude,
              "Moves the camera past what hides its target, and keeps it out of solids.",
              .run[RTK_AFTER_FINALIZE] = deocclude_finish, .constrain = deocclude_constrain);
