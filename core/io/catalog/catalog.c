/* The kinds of asset that this library adds to the core's. */
#include "world/catalog.h"

#include "io/take/take.h"

#include <string.h>

const rtk_asset_kind *rtk_io_asset_kind(const char *name) {
    return name && strcmp(name, rtk_take_kind.name) == 0 ? &rtk_take_kind : NULL;
}
