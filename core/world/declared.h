/* Declaring a property, for every kind of object that scripts may add properties to. */
#ifndef RTK_WORLD_DECLARED_H
#define RTK_WORLD_DECLARED_H

#include "world/store.h"

/* The property goes into the first list of `holder`, which is the object or something that it owns,
 * and which rtk_declared_properties then reads. */
rtk_status rtk_declare(rtk_world *world, const void *object, const void *holder, const char *name,
                       rtk_value value);

/* This is the `check` of a kind that holds such a list. */
rtk_status rtk_check_declared(rtk_world *world, const void *holder);

#endif
