/* Finding where two runs part. rtk_world_hash says that two states differ; these name the object
 * and the field. */
#ifndef RETAKE_DIVERGENCE_H
#define RETAKE_DIVERGENCE_H

#include <retake/world.h>

RTK_BEGIN_DECLS

/* ---- Comparing two states ---- */

/* A copy of all that the hash covers. It can be compared with any world, and may outlive its own.
 * It cannot be restored: that is what a snapshot is for. */
typedef struct rtk_state_image rtk_state_image;

/* Its text is for people to read, and may be worded otherwise in a later release. */
typedef struct rtk_difference {
    bool found;         /* Whether the states differ. If not, the rest is empty. */
    char object[160];   /* The oldest object that differs, such as "entity 'hero'". */
    char field[200];    /* Its first field that differs, or "alive" if one side lacks the object. */
    char in_world[100]; /* The field's value in the world; empty if it cannot be shown. */
    char in_image[100]; /* The same, in the image. */
} rtk_difference;

/* The selection may be NULL. The image takes its memory from the world's allocator. */
RTK_API rtk_status rtk_state_image_create(rtk_world *world, const rtk_selection *selection,
                                          rtk_state_image **out);
/* Takes NULL. */
RTK_API void rtk_state_image_destroy(rtk_state_image *image);
/* The selection, which may be NULL, names this world's counterparts of what the image was made
 * from. Objects are matched by their kind and their order of creation, never by their ids. */
RTK_API rtk_status rtk_state_image_compare(rtk_world *world, const rtk_selection *selection,
                                           const rtk_state_image *image, rtk_difference *out);

/* ---- The rewind check, which `retake run --check-rewind` runs ---- */

typedef struct rtk_rewind_report {
    int64_t frames;    /* How many frames could be replayed. With none, nothing was checked. */
    int64_t seeks;     /* How often it went back. */
    int64_t from_tick; /* If there is a difference, the tick at which that replay started. */
    int64_t tick;      /* If there is a difference, the tick after which it showed. */
    rtk_difference difference; /* The world is the first run, and the image is the replay. */
    rtk_error failure;         /* The error of the replayed frame that differed, if it failed. */
    /* The first callback or task that did otherwise in that frame, in words. It may be empty. */
    char caller[400];
    /* That callback's function, or NULL. It is good until the world next runs a frame. */
    const rtk_host_value *callback;
} rtk_rewind_report;

/* Keeps the state, hash and input of every frame from now on. It is for tests: its memory grows
 * until the check is finished or the world is destroyed. */
RTK_API rtk_status rtk_rewind_check_start(rtk_world *world);
/* Goes back to many of those frames, runs them again with their callbacks, and reports the first
 * difference. It replays the stretches between the host's own writes, seeks, rewinds and plays.
 * Then it puts the world back as it was, and the check is over. A difference is no failure of the
 * call. Not from inside a callback. */
RTK_API rtk_status rtk_rewind_check_finish(rtk_world *world, rtk_rewind_report *out);

RTK_END_DECLS

#endif
