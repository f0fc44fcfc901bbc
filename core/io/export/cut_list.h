/* Which vcam each brain has shown, and from when. */
#ifndef RTK_IO_EXPORT_CUT_LIST_H
#define RTK_IO_EXPORT_CUT_LIST_H

#include "io/export/glb.h"

#include <retake/camera.h>

/* A shot lasts until the next cut of the same brain. */
typedef struct rtk_cut {
    rtk_id brain, vcam;
    const char *brain_name, *vcam_name;
    double time;
    double blend_in, blend_out; /* The picture is a blend for these first and last seconds. */
    bool has_settled;           /* The blend into it is over. */
} rtk_cut;

typedef struct rtk_cut_list {
    rtk_arena arena;
    RTK_ARRAY(rtk_cut) cuts;
    RTK_ARRAY(rtk_id) vcams; /* Each vcam that has been live is here once. */
    rtk_map names_by_object, taken_names;
} rtk_cut_list;

/* Notes what the brain shows at `time`, which is `dt` after the last call for it. False when out of
 * memory. */
bool rtk_cut_list_note(rtk_cut_list *list, rtk_world *world, rtk_brain brain, double time,
                       double dt);
/* The name that a vcam has in the list, which no other has; or NULL if it has not been live. */
const char *rtk_cut_list_name(const rtk_cut_list *list, rtk_id vcam);
void rtk_cut_list_free(rtk_cut_list *list);

/* Adds the cuts to the `extras` of the scene. */
void rtk_cut_list_write_extras(const rtk_cut_list *list, rtk_glb *glb);
/* Saves them as an OpenTimelineIO timeline that stops at the time `end`. */
rtk_status rtk_cut_list_save_otio(const rtk_cut_list *list, const char *path, double end,
                                  rtk_frame_rate rate, rtk_error *error);

#endif
