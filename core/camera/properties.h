/* The properties that vcams declare for themselves, and their blend in a picture.
 *
 * They are kept in an object that a vcam, a brain or an override owns once it has any, so cameras
 * without them pay nothing, and an rtk_camera stays small. */
#ifndef RTK_CAMERA_PROPERTIES_H
#define RTK_CAMERA_PROPERTIES_H

#include "camera/chain.h"
#include "camera/override.h"

/* These are a vcam's declared properties, as its kind's `dynamic` reaches them. */
extern const rtk_dynamic_properties rtk_vcam_declared_properties;

/* Each goes with the step of the same name that blends the cameras themselves. */
void rtk_compose_chain_properties(rtk_world *world, const void *chooser);
void rtk_collapse_oldest_properties(rtk_world *world, const void *chooser);
void rtk_compose_override_properties(rtk_world *world, const rtk_override_object *layer,
                                     bool has_picture);

#endif
