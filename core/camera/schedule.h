/* When cameras update. A pass is one walk over them: on a tick, on a frame, or for a manual
 * brain. */
#ifndef RTK_CAMERA_SCHEDULE_H
#define RTK_CAMERA_SCHEDULE_H

#include "camera/brain.h"
#include "camera/vcam.h"

typedef struct rtk_camera_context {
    uint64_t passes, searches;
    uint64_t frame_began; /* The last pass of the frame before. */
    uint64_t tick_began;  /* The store's revision then. */
    uint64_t tick_ended;  /* Likewise. */
    bool has_ticked;      /* In this frame. */
    bool in_pass;
    RTK_ARRAY(rtk_id) scratch;
    RTK_ARRAY(rtk_entity) ignored;
} rtk_camera_context;

/* For a world that has, or has had, a brain or a vcam. */
static inline rtk_camera_context *rtk_camera_context_of(rtk_world *world) {
    return rtk_system_context(world, &rtk_camera_system);
}

typedef enum rtk_pass_clock { RTK_TICK_PASS, RTK_FRAME_PASS, RTK_MANUAL_PASS } rtk_pass_clock;

typedef struct rtk_camera_pass {
    rtk_world *world;
    rtk_camera_context *context;
    rtk_pass_clock clock;
    double dt, unscaled_dt;
    const rtk_brain_object *brain; /* On whose behalf; NULL if none sees the vcam. */
    unsigned depth;
} rtk_camera_pass;

static inline double rtk_pass_dt(const rtk_camera_pass *pass) {
    return pass->brain && pass->brain->def.unscaled ? pass->unscaled_dt : pass->dt;
}

/* Whether something marked with that pass's number happened in this frame. */
static inline bool rtk_is_recent(const rtk_camera_pass *pass, uint64_t marked) {
    return pass->clock == RTK_MANUAL_PASS ? marked == pass->context->passes
                                          : marked > pass->context->frame_began;
}

/* Updates it, after what it depends on, if this pass has not seen it and is on its clock. */
void rtk_vcam_refresh(rtk_camera_pass *pass, const rtk_vcam_object *vcam);

#endif
