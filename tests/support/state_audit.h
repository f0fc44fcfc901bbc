/* Checks that field tables describe state completely and truly. */
#ifndef RTK_TESTS_STATE_AUDIT_H
#define RTK_TESTS_STATE_AUDIT_H

#include "world/store.h"

/* It starts as all zeros, and gets a line for each different fault for as long as they fit. */
typedef struct state_audit {
    size_t faults;
    char text[3500];
} state_audit;

void audit_fault(state_audit *audit, const char *format, ...);

/* Every byte of the state and of each list's items must have one row, with a name of its own. */
void audit_kind(state_audit *audit, const rtk_kind *kind);
/* What each object of the kind holds must be what its rows say: keys of the right sort where they
 * name keys and nowhere else, and zeros in padding. The kind must have passed audit_kind. */
void audit_objects(state_audit *audit, rtk_world *world, const rtk_kind *kind);

#endif
