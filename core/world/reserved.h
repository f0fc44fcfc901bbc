/* The built-in names that an object's own properties cannot take over.
 *
 * A declared property, or an animator's parameter, wins over every built-in name that is not
 * reserved. Only the names of release 1 are, so these lists never grow, and a new built-in name
 * cannot break a program that already uses it. */
#ifndef RTK_WORLD_RESERVED_H
#define RTK_WORLD_RESERVED_H

#include "world/kind.h"

/* A table of these ends with a row of zeros. */
typedef struct rtk_reserved_names {
    const char *kind; /* It is a kind's name or its family's, or NULL for every kind. */
    const char *names;
} rtk_reserved_names;

/* These are the rows of field tables. The Lua bindings have such a table for their members. */
extern const rtk_reserved_names rtk_reserved_fields[];

bool rtk_is_reserved(const rtk_reserved_names *table, const rtk_kind *kind, const char *name,
                     size_t length);

#endif
