/* The core's kinds and field tables, which a binding knows only by name:
 *
 *     RTKL_STOCK_KIND(brain_kind, "brain")
 *
 * defines `brain_kind()`. It searches the catalog once, so every later call is one load. */
#ifndef RTKL_STOCK_H
#define RTKL_STOCK_H

#include "world/catalog.h"

#include <assert.h>

/* Threads that race here store the same address of a constant, so no ordering is needed. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `type` makes a declaration */
#define RTKL_STOCK(type, find, function, name)                                                     \
    static inline const type *function(void) {                                                     \
        static _Atomic(const type *) kept;                                                         \
        const type *found = atomic_load_explicit(&kept, memory_order_relaxed);                     \
        if (!found) {                                                                              \
            found = find(name);                                                                    \
            assert(found);                                                                         \
            atomic_store_explicit(&kept, found, memory_order_relaxed);                             \
        }                                                                                          \
        return found;                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define RTKL_STOCK_KIND(function, name) RTKL_STOCK(rtk_kind, rtk_stock_kind, function, name)
#define RTKL_STOCK_ASSET_KIND(function, name)                                                      \
    RTKL_STOCK(rtk_asset_kind, rtk_stock_asset_kind, function, name)
#define RTKL_STOCK_STRUCT(function, type) RTKL_STOCK(rtk_struct, rtk_stock_struct, function, #type)

#endif
