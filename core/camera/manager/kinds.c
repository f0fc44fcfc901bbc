/* The list of all kinds of vcam. It lies here because it names the managers. */
#include "camera/manager/manager.h"

/* After the plain kind, the order is that of rtk_manager_type. */
const rtk_vcam_kind *const rtk_vcam_kinds[] = {&rtk_plain_vcam_kind, &rtk_state_camera_kind,
                                               &rtk_clear_shot_kind, &rtk_shot_list_kind,
                                               &rtk_mixer_kind,      NULL};
