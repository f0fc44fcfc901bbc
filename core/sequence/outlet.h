/* A property, or one component of it, as a track reads and writes it. */
#ifndef RTK_SEQUENCE_OUTLET_H
#define RTK_SEQUENCE_OUTLET_H

#include "sequence/sequence.h"
#include "world/property.h"

typedef struct rtk_outlet {
    rtk_property property;
    int component; /* -1 for the whole. */
} rtk_outlet;

/* Takes what rtk_property_find does, and "position.x" or "color.a". Refuses what is read-only. */
rtk_status rtk_outlet_find(rtk_world *world, rtk_id object, const char *path, rtk_outlet *out);
/* Of the values that are mixed for it: an integer's are numbers. */
rtk_type rtk_outlet_type(const rtk_outlet *outlet);
/* Brings a section's value to the outlet's type, or refuses it. */
rtk_status rtk_outlet_adapt(rtk_world *world, const rtk_outlet *outlet, const rtk_section *section,
                            rtk_value *value);
rtk_value rtk_outlet_read(rtk_world *world, const rtk_outlet *outlet);
/* Gives a mixed value as it would be stored: within the field's range, and whole for an integer. */
rtk_value rtk_outlet_fit(const rtk_outlet *outlet, rtk_value value);
/* Whether it is made of floats that are simply stored, so that writing one does nothing else. */
bool rtk_outlet_is_continuous(const rtk_outlet *outlet);
/* For one that is: whether it reads, but for rounding, as writing that value would have left it. */
bool rtk_outlet_holds(rtk_world *world, const rtk_outlet *outlet, rtk_value value);
/* Keeps a number within the field's range, which a mix or a cubic key may overshoot. Writing what
 * is already there changes nothing. */
rtk_status rtk_outlet_write(rtk_world *world, const rtk_outlet *outlet, rtk_value value);

#endif
