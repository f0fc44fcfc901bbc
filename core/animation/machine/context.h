/* What a world's animators share: caches and working lists, none of it state. */
#ifndef RTK_ANIMATION_MACHINE_CONTEXT_H
#define RTK_ANIMATION_MACHINE_CONTEXT_H

#include "animation/machine/notices.h"
#include "animation/machine/rig.h"
#include "animation/machine/samples.h"
#include "animation/machine/values.h"
#include "animation/sampling/root_path.h"

#include <retake/machines.h>

/* A stretch of a clip that a tick played. A tick with transitions in it has several in a row. */
typedef struct rtk_span {
    const rtk_clip *clip;
    double from,
        to;        /* In the clip's seconds, neither wrapped nor clamped. Either may be greater. */
    double weight; /* Within its layer, on average over the stretch. */
    double weight_change; /* From its start to its end, in a fade. */
    double start;         /* Seconds into the tick. Spans that played together have the same. */
    uint32_t layer;
    double seconds;                   /* It lasts this many of the animator's seconds. */
    const struct rtk_root_path *path; /* Measuring root motion fills this in. */
    const struct rtk_root_warp *warp; /* It is NULL unless a motion database plays the clip. */
} rtk_span;

/* The chord of the travel that inertia gave the root in a tick, on top of that of the spans. */
typedef struct rtk_drift {
    rtk_travel travel;
    int32_t joint;
} rtk_drift;

/* A tick's root motion, in the world. */
typedef struct rtk_root_delta {
    rtk_vec3 position;
    float yaw;
} rtk_root_delta;

typedef struct rtk_animation {
    rtk_rigs rigs;
    rtk_weighing weighing; /* For all but poses. */
    /* Of the animator that is being advanced. */
    RTK_ARRAY(rtk_span) spans;
    rtk_drift drift;
    rtk_root_delta early_delta; /* An early tick leaves its root motion here. */
    RTK_ARRAY(rtk_notice) notices;
    RTK_ARRAY(rtk_driven) driven;           /* One for each of its originals. */
    RTK_ARRAY(const rtk_object *) stepping; /* Its modifiers whose steps are due. */
    RTK_ARRAY(rtk_transform) placed; /* It has the joints of the entity whose springs swing. */
    /* The serial of the newest object as the animators advanced, or 0 if none has more to do. */
    uint64_t newest;
    size_t full_ticks;         /* This many animators were not steady in the last tick. */
    uint64_t sockets_revision; /* The store had this one when the tick had moved every socket. */
    bool has_followers;        /* A modifier has read another entity's pose, and asks for
                                * RTK_AFTER_POSES. */
    /* While an "ik" callback runs: its animator, and the layer that is not yet solved. */
    const rtk_animator_data *in_ik_callback;
    int32_t ik_layer;
    rtk_animator_watcher watcher;
} rtk_animation;

extern const rtk_system rtk_animation_system;

/* Appends to one of those lists, or notes that it could not. */
#define RTK_CONTEXT_PUSH(view, list, ...)                                                          \
    ((view)->out_of_memory |=                                                                      \
     !rtk_array_push((view)->system->weighing.allocator, &(view)->system->list, __VA_ARGS__))

/* rtk_animator_view_of, for a caller that has the system at hand. */
static inline rtk_animator_view rtk_animator_view_in(rtk_world *world, rtk_animation *system,
                                                     const rtk_animator_data *animator) {
    const rtk_list *lists = rtk_lists_of(animator);
    return (rtk_animator_view){.world = world,
                               .system = system,
                               .weighing = &system->weighing,
                               .animator = animator,
                               .controller = rtk_held(world, animator->def.controller_key),
                               .parameters = lists[RTK_ANIMATOR_PARAMETERS].items,
                               .layers = lists[RTK_ANIMATOR_LAYERS].items,
                               .parameter_count = lists[RTK_ANIMATOR_PARAMETERS].count,
                               .layer_count = lists[RTK_ANIMATOR_LAYERS].count};
}

static inline rtk_status rtk_animator_view_status(const rtk_animator_view *view) {
    return view->out_of_memory ? rtk_out_of_memory(&view->world->error) : RTK_OK;
}

#endif
