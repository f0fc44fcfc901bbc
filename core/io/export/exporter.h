/* An export in progress. Each entity and camera that it has seen is an actor: a root node, in world
 * space, with its model's nodes beneath. */
#ifndef RTK_IO_EXPORT_EXPORTER_H
#define RTK_IO_EXPORT_EXPORTER_H

#include "io/export/channel.h"
#include "io/export/cut_list.h"
#include "io/export/subtitles.h"

#include <retake/io.h>

/* An entity whose model or shape changes becomes another actor. */
typedef struct rtk_actor {
    rtk_id id;
    const rtk_model *model; /* Retained; may be NULL. */
    bool posed;             /* The model is the entity's own, and not only its shape's. */
    int32_t node;
    /* Its own position, rotation and scale; then those of each node of its model; then the weights
     * of its meshes, or its lens. */
    size_t first_channel, end_channel;
    uint64_t seen; /* The last capture that had it. */
    bool shown;
    bool is_shot; /* It is the camera of a vcam. */
} rtk_actor;

enum { RTK_TRANSFORM_CHANNELS = 3 };

struct rtk_exporter {
    rtk_world *world;
    rtk_exporter_def def;
    rtk_glb glb;
    rtk_arena arena;
    RTK_ARRAY(rtk_actor) actors;
    RTK_ARRAY(rtk_baked_channel) channels;
    RTK_ARRAY(int32_t) morphed_nodes; /* By channel: the model's node that gives it weights. */
    RTK_ARRAY(rtk_id) ids;
    rtk_map actors_by_look, shapes_by_look;
    rtk_cut_list cuts;
    rtk_subtitle_log subtitles;
    RTK_ARRAY(const char *) warnings;
    double time, previous_time; /* These are the seconds of the last two captures. */
    rtk_baked_frame frame;      /* This has the same times as floats, which glTF keeps. */
    uint64_t captures;
    bool has_filmed; /* The brains have been captured before. */
    bool saved;
};

/* Nil if it has no such property. */
rtk_value rtk_exporter_get(rtk_exporter *self, rtk_id object, const char *path);
/* The object's actor, made when first seen; NULL on failure. Good until the next call. */
rtk_actor *rtk_actor_of_entity(rtk_exporter *self, rtk_id entity);
rtk_actor *rtk_actor_of_camera(rtk_exporter *self, rtk_id camera, bool orthographic, bool has_far);

/* Each gives channels their values at the present capture. */
void rtk_exporter_sample(rtk_exporter *self, size_t channel, bool jump, const void *floats);
void rtk_exporter_sample_transform(rtk_exporter *self, size_t channel, bool jump,
                                   rtk_transform now);
/* Keeps a copy for rtk_exporter_warning. */
void rtk_exporter_warn(rtk_exporter *self, const char *warning);

/* ---- cameras.c ---- */

rtk_status rtk_capture_brain(rtk_exporter *self, rtk_id id, rtk_error *error);
/* It must come before the channels are written, which adds keys. */
void rtk_warn_of_changing_lenses(rtk_exporter *self);

#endif
