/* The chain of blends by which a brain or a manager, a "chooser", goes from one vcam to the next.
 *
 * Each shot is blended over all those before it. Only the last one's weight still moves. */
#ifndef RTK_CAMERA_CHAIN_H
#define RTK_CAMERA_CHAIN_H

#include "camera/mix.h"
#include "world/store.h"

RTK_STATE_BEGIN
typedef struct rtk_chain_shot {
    rtk_id vcam; /* 0 for blends that have collapsed. */
    rtk_name name;
    rtk_camera seen; /* It stands in for the vcam once that is gone. */
    rtk_blend_def blend;
    double time;
    double start; /* The progress that backing out of another blend has given it. */
    rtk_mix_path path;
    float weight;
    uint32_t unused;
} rtk_chain_shot;
RTK_STATE_END

/* Every chooser has these lists, in these places. */
enum { RTK_SHOTS = 1, RTK_BLEND_RULES };

extern const rtk_struct rtk_chain_shot_table;
extern const rtk_struct rtk_blend_table;
extern const rtk_struct rtk_blend_rule_table;

#define RTK_CHOOSER_LISTS                                                                          \
    [RTK_SHOTS] = {"shots", sizeof(rtk_chain_shot), &rtk_chain_shot_table},                        \
    [RTK_BLEND_RULES] = {"blends", sizeof(rtk_blend_rule), &rtk_blend_rule_table}

typedef struct rtk_chain_news {
    bool switched, cut, finished;
} rtk_chain_news;

/* Heads for `vcam`, which may be NULL, and moves the blend on. `otherwise` is the blend to use
 * where no rule applies, as state. */
rtk_chain_news rtk_chain_advance(rtk_world *world, const void *chooser, const rtk_object *vcam,
                                 const rtk_blend_def *otherwise, double dt, rtk_vec3 up);
/* Ends any blend at once. */
void rtk_chain_finish(const void *chooser);
/* From its vcams as they are now. False if there are none. */
bool rtk_chain_compose(rtk_world *world, const void *chooser, rtk_vec3 up, rtk_camera *out);

/* The vcam that it is at or heading for, or 0. */
rtk_id rtk_chain_destination(const void *chooser);
bool rtk_chain_blend(const rtk_world *world, const void *chooser, rtk_blend_progress *out);

#endif
