/* The core's kinds that several of these bindings name. */
#ifndef RTKL_ANIMATION_KINDS_H
#define RTKL_ANIMATION_KINDS_H

#include "lua_bindings/stock.h"

RTKL_STOCK_ASSET_KIND(model_kind, "model")
RTKL_STOCK_ASSET_KIND(clip_kind, "clip")
RTKL_STOCK_ASSET_KIND(avatar_kind, "avatar")
RTKL_STOCK_KIND(animator_kind, "animator")

#endif
