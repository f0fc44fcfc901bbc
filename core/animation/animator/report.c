/* What an animator is playing, for scripts, cameras and tools to read. */
#include "animation/animator/machine.h"
#include "animation/animator/system.h"

static rtk_state_info describe_head(rtk_playback *playback, uint32_t layer, const rtk_head *head) {
    rtk_state_info info = {rtk_head_name(playback, head), rtk_head_phase(head)};
    playback->system->samples.count = 0;
    info.duration = rtk_head_duration(playback, layer, head);
    info.time = info.normalized_time * rtk_cycle_seconds(info.duration);
    return info;
}

static rtk_status describe_layer(rtk_playback *playback, const char *name, rtk_layer_info *out) {
    uint32_t index;
    RTK_TRY(rtk_playback_find_layer(playback, name, &index));
    const rtk_layer *own = &playback->layers[index], *leader = &playback->layers[own->leader];
    *out = (rtk_layer_info){.name = rtk_text(playback->world, own->name),
                            .weight = own->weight,
                            .in_transition = rtk_layer_fades(leader),
                            .progress = rtk_layer_progress(leader)};
    out->current = describe_head(playback, (uint32_t)own->leader, &leader->current);
    if (out->in_transition)
        out->next = describe_head(playback, (uint32_t)own->leader, &leader->next);
    return RTK_OK;
}

rtk_status rtk_animator_state(rtk_world *world, rtk_animator animator, const char *layer,
                              rtk_layer_info *out) {
    rtk_playback playback;
    RTK_TRY(rtk_playback_open(world, animator, &playback));
    return rtk_playback_close(&playback, describe_layer(&playback, layer, out));
}
