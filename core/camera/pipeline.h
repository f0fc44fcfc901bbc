/* One update of one vcam: body, aim, noise and finalize, with its extensions between. */
#ifndef RTK_CAMERA_PIPELINE_H
#define RTK_CAMERA_PIPELINE_H

#include "camera/schedule.h"
#include "camera/target.h"

typedef struct rtk_targets {
    rtk_sampled_target follow, look_at;
    bool is_watched; /* `look_at` was given, and does not merely stand for `follow`. */
    bool warped;     /* Either, since the vcam's last update. */
    bool is_repeat;  /* This frame's tick has updated it already. */
} rtk_targets;

rtk_targets rtk_sample_targets(const rtk_world *world, const rtk_vcam_object *vcam,
                               const rtk_object *follow, const rtk_object *look_at);
void rtk_run_pipeline(rtk_camera_pass *pass, const rtk_vcam_object *vcam,
                      const rtk_targets *targets, double dt);
/* Where its body and aim would first put it, as far as that is known without changing anything. */
rtk_camera rtk_preview_vcam(rtk_world *world, const rtk_brain_object *brain,
                            const rtk_vcam_object *vcam);

#endif
