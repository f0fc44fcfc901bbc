/* What an animator is playing, for scripts, cameras and tools to read. */
#include "animation/machine/context.h"
#include "animation/machine/machine.h"

static rtk_state_info describe_head(rtk_animator_view *view, uint32_t layer, const rtk_head *head) {
    rtk_state_info info = {rtk_head_name(view, head), rtk_head_phase(head)};
    view->weighing->samples.count = 0;
    info.duration = rtk_head_duration(view, layer, head);
    info.time = info.normalized_time * rtk_cycle_seconds(info.duration);
    const rtk_state *state = rtk_head_state(view, head);
    if (state) {
        info.tags = state->def.tags;
        info.tag_count = state->def.tag_count;
    }
    return info;
}

static rtk_status describe_layer(rtk_animator_view *view, const char *name, rtk_layer_info *out) {
    uint32_t index;
    RTK_TRY(rtk_find_layer(view, name, &index));
    const rtk_layer *own = &view->layers[index], *leader = &view->layers[own->leader];
    *out = (rtk_layer_info){.name = rtk_text(view->world, own->name),
                            .weight = own->weight,
                            .in_transition = rtk_layer_fades(leader),
                            .progress = rtk_layer_progress(leader)};
    out->current = describe_head(view, (uint32_t)own->leader, &leader->current);
    if (out->in_transition)
        out->next = describe_head(view, (uint32_t)own->leader, &leader->next);
    return RTK_OK;
}

rtk_status rtk_animator_state(rtk_world *world, rtk_animator animator, const char *layer,
                              rtk_layer_info *out) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, describe_layer(&view, layer, out));
}

const char *rtk_animator_layer_name(const rtk_world *world, rtk_animator animator, uint32_t index) {
    const void *self = rtk_lookup(world, animator.id, &rtk_animator_kind);
    if (!self || index >= rtk_item_count(self, RTK_ANIMATOR_LAYERS))
        return NULL;
    return rtk_text(world, ((const rtk_layer *)rtk_items(self, RTK_ANIMATOR_LAYERS))[index].name);
}

static rtk_status list_clips(rtk_animator_view *view, const char *name, rtk_weighted_clip *out,
                             uint32_t capacity, uint32_t *count) {
    uint32_t layer;
    RTK_TRY(rtk_find_layer(view, name, &layer));
    rtk_sample_layer(view, layer);
    *count = 0;
    for (size_t i = 0; i < view->weighing->samples.count; i++) {
        const rtk_sample *sample = &view->weighing->samples.items[i];
        if (sample->clip && *count < capacity)
            out[*count] = (rtk_weighted_clip){sample->clip, sample->time, (float)sample->weight};
        *count += sample->clip != NULL;
    }
    return RTK_OK;
}

rtk_status rtk_animator_clips(rtk_world *world, rtk_animator animator, const char *layer,
                              rtk_weighted_clip *out, uint32_t capacity, uint32_t *count) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, list_clips(&view, layer, out, capacity, count));
}

bool rtk_state_has_tag(const rtk_state_info *state, const char *tag) {
    for (uint32_t i = 0; tag && i < state->tag_count; i++) {
        if (strcmp(state->tags[i], tag) == 0)
            return true;
    }
    return false;
}
