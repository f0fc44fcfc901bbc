/* Which objects a rewind takes hold of. */
#ifndef RTK_REWIND_COVERAGE_H
#define RTK_REWIND_COVERAGE_H

#include "world/shared.h"

/* All zeros covers the whole world, but for what is immune. */
typedef struct rtk_coverage {
    rtk_map listed;  /* By id: whether it is in. An object's nearest listed owner decides. */
    bool is_partial; /* `only`: what is not listed is out, and lifetimes are left alone. */
    bool overrides_immunity;
    const rtk_map *living; /* For a scope, this is the part of `listed` that is alive. */
} rtk_coverage;

rtk_status rtk_coverage_select(rtk_world *world, rtk_coverage *coverage,
                               const rtk_selection *selection);
rtk_status rtk_coverage_list(rtk_world *world, rtk_coverage *coverage, rtk_id id, bool covered);

/* Finds an object in whichever state is being asked about. NULL if it has none. */
typedef const rtk_object *rtk_object_finder(const void *context, rtk_id id);

bool rtk_covers_in(const rtk_coverage *coverage, const rtk_object *object, rtk_object_finder *find,
                   const void *context);
/* For a living object. */
bool rtk_covers(const rtk_world *world, const rtk_coverage *coverage, const rtk_object *object);
/* Whether a restore of that coverage would write to the living object. */
bool rtk_restores(const rtk_coverage *coverage, const rtk_object *object);
/* Those objects. */
rtk_interest rtk_interest_in(const rtk_coverage *coverage);

#endif
