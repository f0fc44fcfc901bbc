/* Every kind of the core, by name, for code that must not know the systems. The list itself lies
 * above them, in catalog/catalog.c, so neither the world nor a system may call these. */
#ifndef RTK_WORLD_CATALOG_H
#define RTK_WORLD_CATALOG_H

#include "base/asset.h"
#include "world/kind.h"

#include <retake/catalog.h>

/* NULL past the last. */
const rtk_kind *rtk_stock_kind_at(size_t index);
/* Each searches a list, so a caller in a hurry keeps the answer. NULL for an unknown name. */
const rtk_kind *rtk_stock_kind(const char *name);
const rtk_asset_kind *rtk_stock_asset_kind(const char *name);
/* The same for the assets of retake::io, which is a library of its own above the core. */
const rtk_asset_kind *rtk_io_asset_kind(const char *name);

#endif
