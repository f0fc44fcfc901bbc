/* A brain's `avoid_solids` takes its blends round solids.
 *
 * The path of a blend is bent most in its middle and not at all at its ends. The camera pursues its
 * place on that path, so it also keeps out of any solid that no bend gets round. */
#ifndef RTK_CAMERA_DETOUR_H
#define RTK_CAMERA_DETOUR_H

#include "camera/damping.h"
#include "camera/pursuit.h"
#include "camera/reframe.h"

RTK_STATE_BEGIN
typedef struct rtk_detour {
    rtk_id from, to; /* The blend is between these vcams. Both are 0 when there is none. */
    rtk_pursuit pursuit;
    rtk_reframing reframing;
    rtk_damped_spring bend[3]; /* The middle of the path is moved by this much along each axis. */
    rtk_vec3 offset;           /* The bend moved the camera by this much. */
    rtk_vec3 carried; /* This is what is left of the offset of a blend that was cut short. */
    rtk_vec3 ends[2], unbent; /* The two cameras and their mix were here. */
    float weight;
    uint32_t choice; /* The bend heads for this entry of the list of bends. */
    uint32_t is_pursuing;
    uint32_t was_override;
} rtk_detour;
RTK_STATE_END

extern const rtk_struct rtk_detour_table;

struct rtk_brain_object;

/* This corrects the picture that the brain has just mixed. It returns true if it had to cut. */
bool rtk_take_detour(rtk_detour *self, const struct rtk_brain_object *brain, rtk_camera *picture,
                     const rtk_camera_step *step);

#endif
