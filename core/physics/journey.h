/* The way that a shape has come since triggers last saw it.
 *
 * Each entity above it is taken to have moved and turned evenly, so a blade on a turning arm comes
 * on an arc. A socket is followed through its holder's poses. */
#ifndef RTK_PHYSICS_JOURNEY_H
#define RTK_PHYSICS_JOURNEY_H

#include "physics/broad_phase.h"

enum { RTK_MOST_LINKS = 8 };

typedef struct rtk_journey {
    const rtk_shape *shape;
    bool moved;  /* Its entity is in another place. */
    bool curved; /* Something has turned, so the way is no straight line. */
    dvec back;   /* It leads to where it was, and is zero after a warp. */
    dvec place;  /* Its entity is here now. */
    double degrees;
    uint32_t link_count;
    rtk_link from[RTK_MOST_LINKS], to[RTK_MOST_LINKS];
    rtk_transform end;
} rtk_journey;

/* Notes the shape's present place as the start of its next journey. */
rtk_status rtk_note_place(const rtk_world *world, const rtk_shape *shape);
void rtk_journey_of(const rtk_world *world, const rtk_shape *shape, rtk_journey *out);

/* No part of the shape has been further than this from the straight way back. */
double rtk_journey_stray(rtk_world *world, const rtk_journey *journey);
/* Whether the two shapes touched at some moment of their journeys, or at their start alone. Only
 * the obstacle counts as a mesh. */
bool rtk_journeys_cross(rtk_world *world, const rtk_journey *mover, const rtk_journey *obstacle,
                        bool only_at_start);

#endif
