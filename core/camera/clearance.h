/* What the deocclude extension and the third-person body share. They have two jobs. The first is to
 * keep the target in sight. The second is to keep out of solids, which comes last and always
 * wins. */
#ifndef RTK_CAMERA_CLEARANCE_H
#define RTK_CAMERA_CLEARANCE_H

#include "camera/pursuit.h"
#include "camera/reframe.h"
#include "camera/sight.h"

extern const char *const rtk_strategy_names[];
extern const char *const rtk_sight_target_names[];
extern const rtk_struct rtk_ignored_table;

/* These are the rows of a definition's `avoidance`, which are options of the component itself. */
/* clang-format off */
#define RTK_AVOIDANCE_FIELDS(def_type) \
    RTK_INNER_FIELD(RTK_FIELD_ENUM, def_type, avoidance, strategy, \
        "How it gets past a solid that hides its target.", .choices = rtk_strategy_names), \
    RTK_INNER_FIELD(RTK_FIELD_ENUM, def_type, avoidance, target, \
        "Which target it keeps in sight.", .choices = rtk_sight_target_names), \
    RTK_INNER_FIELD(RTK_FIELD_FLOAT, def_type, avoidance, ease_in, \
        "Seconds that it looks ahead, to give way gradually. With 0 it waits, and then jumps.", \
        RTK_RANGE(0, 10)), \
    RTK_INNER_FIELD(RTK_FIELD_FLOAT, def_type, avoidance, max_speed, \
        "Solids never make it move faster than this, in metres a second. 0 is no limit.", \
        RTK_AT_LEAST(0)), \
    RTK_INNER_FIELD(RTK_FIELD_FLOAT, def_type, avoidance, patience, \
        "Seconds for which a thin or a passing solid may hide the target.", RTK_AT_LEAST(0)), \
    RTK_INNER_FIELD(RTK_FIELD_FLOAT, def_type, avoidance, thin, \
        "Solids up to this width count as thin, in metres.", .initial = {0.25}, RTK_RANGE(0, 100)), \
    RTK_INNER_FIELD(RTK_FIELD_BOOL, def_type, avoidance, keep_in_frame, \
        "Whether it turns away from its aim when the target would leave the picture."), \
    RTK_INNER_FIELD(RTK_FIELD_STRUCT, def_type, avoidance, ignore, \
        "A list of up to eight entities or groups that it passes through.", \
        .nested = &rtk_ignored_table), \
    RTK_INNER_FIELD(RTK_FIELD_TEXT, def_type, avoidance, layers, \
        "Only solids on these collision layers count; with nil, all.", .flags = RTK_NAME_LIST)
/* clang-format on */

RTK_STATE_BEGIN
typedef struct rtk_clearance {
    rtk_sightline sight;
    rtk_pursuit pursuit;
    rtk_reframing reframing;
    rtk_vec3 wanted;  /* The camera would have been here with no solids, and with no shake. */
    rtk_vec3 cleared; /* The first job left it here, outside all solids. */
    uint32_t is_pursuing;
} rtk_clearance;
RTK_STATE_END

extern const rtk_struct rtk_clearance_table;

/* This probe passes through the step's targets and through what the settings leave out. */
rtk_probe rtk_probe_for(const rtk_deocclude_def *def, const rtk_camera *camera,
                        const rtk_camera_step *step);

void rtk_keep_in_sight(const rtk_deocclude_def *def, rtk_clearance *memory, rtk_camera *camera,
                       const rtk_camera_step *step);
/* This follows rtk_keep_in_sight in the same update, after all else that moves the camera. */
void rtk_keep_out_of_solids(const rtk_deocclude_def *def, const rtk_clearance *memory,
                            rtk_camera *camera, const rtk_camera_step *step);

/* These give the settings by which a vcam avoids solids, and return false if it does not. */
bool rtk_third_person_avoidance(const rtk_third_person_def *body, rtk_deocclude_def *out);
bool rtk_vcam_avoidance(const rtk_world *world, rtk_id vcam, rtk_deocclude_def *out);

#endif
