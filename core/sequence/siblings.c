/* What a section may ask, while it is sampled, about the other properties of its object. */
#include "sequence/subject.h"
#include "world/entity.h"

const rtk_track_channel *rtk_sibling_channel(const rtk_sampling *sampling, const char *path) {
    const rtk_sequence *sequence = sampling->pass->sequence;
    uint32_t target = sequence->channels.items[sampling->placement->channel].target;
    for (uint32_t next = sequence->targets.items[target].last_channel; next;) {
        const rtk_track_channel *channel = &sequence->channels.items[next - 1];
        if (channel->player == &rtk_value_player && strcmp(channel->path, path) == 0)
            return channel;
        next = channel->former_channel;
    }
    return NULL;
}

/* Another property of the sampled object, at the sampled time, or nil if it has none. The scratch
 * lists are in use, so it has its own. Root motion, which alone asks, never has more sections. */
static rtk_value sibling_value(const rtk_sampling *sampling, const char *path, bool with_additive) {
    const rtk_pass *pass = sampling->pass;
    rtk_subject self = {pass, rtk_sibling_channel(sampling, path), sampling->object};
    if (!self.channel || rtk_subject_find_outlet(&self) != RTK_OK)
        return rtk_nil_value();
    const rtk_original *original = rtk_original_of(pass->world, self.object->id, rtk_name_of(path));
    rtk_value base = original ? rtk_value_load(pass->world, &original->value)
                              : rtk_outlet_read(pass->world, &self.outlet);
    rtk_flicks time = sampling->outer_time;
    int64_t span = rtk_span_at(pass->sequence, time - (time == sampling->placement->stop), 0);
    uint32_t first = self.channel->first, active[RTK_MOST_ROOT_TRACKS];
    bool is_kept = !rtk_span_list(pass->sequence, span, first, self.channel->count, NULL);
    if (is_kept) {
        time = rtk_last_kept_stop(&self, time);
        span = time == RTK_NOWHERE ? -1 : rtk_span_at(pass->sequence, time - 1, 0);
    }
    if (rtk_span_list(pass->sequence, span, first, self.channel->count, NULL) > RTK_COUNT(active))
        return base;
    size_t count = rtk_span_list(pass->sequence, span, first, self.channel->count, active),
           used = 0;
    rtk_share shares[RTK_MOST_ROOT_TRACKS];
    for (size_t i = 0; i < count; i++) {
        const rtk_placement *placement = rtk_subject_placement(&self, active[i]);
        if ((with_additive || placement->section->mode != RTK_SECTION_ADDITIVE) &&
            (!is_kept || rtk_subject_keeps(&self, placement)) &&
            rtk_subject_share(&self, placement, time, &shares[used]) == RTK_OK)
            used += shares[used].value.type != RTK_TYPE_NIL;
    }
    return rtk_mix_shares(base, shares, used);
}

rtk_quat rtk_steady_rotation(const rtk_sampling *sampling) {
    rtk_value value = sibling_value(sampling, "rotation", false);
    return value.type == RTK_TYPE_QUAT ? value.quat : RTK_IDENTITY;
}

rtk_vec3 rtk_sampled_scale(const rtk_sampling *sampling) {
    rtk_value value = sibling_value(sampling, "scale", true);
    if (value.type != RTK_TYPE_VEC3)
        value = rtk_vec3_value(((const rtk_entity_state *)sampling->object)->def.scale);
    const char *const parts[] = {"scale.x", "scale.y", "scale.z"};
    for (size_t i = 0; i < RTK_COUNT(parts); i++) {
        rtk_value part = sibling_value(sampling, parts[i], true);
        if (part.type == RTK_TYPE_NUMBER)
            value.floats[i] = (float)part.number;
    }
    return value.vec3;
}
