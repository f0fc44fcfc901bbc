/* Every kind that a script's world can have: the core's, and those that the bindings add. */
#ifndef RTKL_CATALOG_H
#define RTKL_CATALOG_H

#include "world/catalog.h"

/* These are the kinds of the camera components that scripts write. The list ends in NULL. */
extern const rtk_kind *const rtkl_custom_component_kinds[];

/* Both give NULL if there is no such kind. */
const rtk_kind *rtkl_kind_at(size_t index);
const rtk_kind *rtkl_find_kind(const char *name);

#endif
