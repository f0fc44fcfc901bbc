/* What a game draws over its picture: text, boxes, bars and lines, for a HUD or for debugging.
 *
 * The world and every entity have a "draw" event, which comes at the end of each frame, after the
 * cameras. Its handlers call rtk_draw, and must not change the world. */
#ifndef RETAKE_DRAW_H
#define RETAKE_DRAW_H

#include <retake/world.h>

RTK_BEGIN_DECLS

typedef enum rtk_drawing_type {
    RTK_DRAW_TEXT,
    RTK_DRAW_BOX,
    RTK_DRAW_BAR,
    RTK_DRAW_LINE,
} rtk_drawing_type;

typedef enum rtk_drawing_space {
    RTK_ON_SCREEN, /* (0, 0) is the centre, the edges are at 0.5 and -0.5, and +y is up. */
    RTK_IN_WORLD,  /* Text and bars still face the screen, and keep their size on it. */
} rtk_drawing_space;

typedef enum rtk_align { RTK_ALIGN_CENTER, RTK_ALIGN_LEFT, RTK_ALIGN_RIGHT } rtk_align;

typedef struct rtk_drawing {
    /* This is the UTF-8 that a text shows. It may have several lines. */
    RTK_HELD(char, text);
    /* Only this brain's viewport shows it. With 0, all of them do. */
    rtk_id brain;
    /* This says what is drawn, and so which of the other members count. */
    rtk_drawing_type type;
    /* This says whether `position` and `to` are on the screen, or in the world in metres. */
    rtk_drawing_space space;
    /* It is the start of a line, and the middle of anything else, unless `align` says otherwise. */
    rtk_vec3 position;
    /* It is the end of a line. */
    rtk_vec3 to;
    /* It is in metres for a box in the world. Otherwise x and y are fractions of the screen's width
     * and height, and a text uses only y, as the height of its letters. */
    rtk_vec3 size;
    /* It turns a box in the world. */
    rtk_quat rotation;
    /* The colour is linear, and its alpha is the opacity. */
    rtk_color color;
    /* It is the colour of a bar's empty part. */
    rtk_color background;
    /* A bar is filled this far from its left end. It is clamped to the range from 0 to 1. */
    float value;
    /* Lines and outlines are this thick, as a fraction of the screen's height. */
    float thickness;
    /* This side of a text, a bar or a box on the screen lies at `position`. */
    rtk_align align;
    /* A box on the screen is filled if this is true. A box in the world is always an outline. */
    bool filled;
} rtk_drawing;

RTK_API rtk_drawing rtk_drawing_default(rtk_drawing_type type);
/* Adds a copy to this frame's list. Only a "draw" handler may call it. */
RTK_API rtk_status rtk_draw(rtk_world *world, const rtk_drawing *drawing);

/* Gives what the last frame drew, from back to front. After a seek, or before the first frame, it
 * runs the handlers first. The list and its text are good until the handlers next run. */
RTK_API rtk_status rtk_world_drawings(rtk_world *world, const rtk_drawing **out, size_t *count);

RTK_END_DECLS

#endif
