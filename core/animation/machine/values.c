#include "animation/machine/values.h"

#include "animation/machine/context.h"
#include "animation/machine/inertia.h"
#include "animation/machine/parameters.h"
#include "base/field.h"
#include "base/value.h"
#include "world/property.h"
#include "world/shift.h"

/* ---- What a track drives ---- */

typedef struct target {
    const rtk_parameter *parameter;
    const void *object;
    rtk_property property;
    rtk_value value; /* Nil if there is no such thing. */
} target;

static target find_target(const rtk_animator_view *view, uint64_t channel, const char *name) {
    rtk_world *world = view->world;
    target found = {0};
    if (channel == RTK_CHANNEL_PARAMETER) {
        found.parameter = rtk_find_parameter(view, rtk_name_of(name));
        found.value = found.parameter ? rtk_number_value(found.parameter->value) : rtk_nil_value();
    } else if (rtk_property_find(world, view->animator->object.owner, name, &found.property) ==
                   RTK_OK &&
               rtk_field_is_writable(found.property.field)) {
        found.object = rtk_lookup_any(world, found.property.object);
        found.value = rtk_property_get(world, found.object, &found.property);
    }
    return found;
}

static bool suits(const rtk_keys *keys, rtk_type type) {
    if (type == RTK_TYPE_BOOL || type == RTK_TYPE_INTEGER || type == RTK_TYPE_NUMBER)
        return keys->width == 1;
    return keys->width == rtk_type_floats(type) || (type == RTK_TYPE_COLOR && keys->width == 3);
}

static void unpack(rtk_value value, double *numbers) {
    numbers[0] = value.type == RTK_TYPE_BOOL      ? value.boolean
                 : value.type == RTK_TYPE_INTEGER ? (double)value.integer
                                                  : value.number;
    for (uint32_t i = 0; i < rtk_type_floats(value.type); i++)
        numbers[i] = value.floats[i];
}

static rtk_value pack(const target *to, const double *numbers) {
    rtk_value value = {.type = to->value.type};
    if (value.type == RTK_TYPE_BOOL)
        return rtk_bool_value(numbers[0] >= 0.5);
    if (to->object && rtk_field_value_type(to->property.field) == RTK_TYPE_INTEGER)
        return rtk_number_value(floor(numbers[0] + 0.5));
    if (!rtk_type_floats(value.type))
        return rtk_number_value(numbers[0]);
    for (uint32_t i = 0; i < rtk_type_floats(value.type); i++)
        value.floats[i] = (float)rtk_clamp(numbers[i], -1e38, 1e38);
    return value;
}

static rtk_status write_target(const rtk_animator_view *view, const target *to, rtk_value value) {
    double old[4] = {0}, fresh[4] = {0};
    unpack(to->value, old);
    unpack(value, fresh);
    if (to->value.type == RTK_TYPE_NIL ||
        (old[0] == fresh[0] && old[1] == fresh[1] && old[2] == fresh[2] && old[3] == fresh[3]))
        return RTK_OK;
    if (!to->parameter)
        return rtk_property_set(view->world, to->object, &to->property, value);
    rtk_write_parameter(view, to->parameter, fresh[0]);
    return RTK_OK;
}

/* ---- Claims on the originals ---- */

static const rtk_field driven_value_fields[] = {
    RTK_TEXT(rtk_driven_value, name, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE_UINT64(rtk_driven_value, channel),
    RTK_TEXT(rtk_driven_value, path, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
};

const rtk_struct rtk_driven_value_table = {
    RTK_STRUCT("driven value", rtk_driven_value, driven_value_fields)};

static uint32_t count_of_values(const void *animator) {
    return rtk_item_count(animator, RTK_ANIMATOR_DRIVEN_VALUES);
}

static const rtk_driven_value *value_at(const void *animator, size_t index) {
    return (const rtk_driven_value *)rtk_items(animator, RTK_ANIMATOR_DRIVEN_VALUES) + index;
}

static bool still_holds(const void *animator, const rtk_original *original) {
    for (uint32_t i = 0; i < count_of_values(animator); i++) {
        if (value_at(animator, i)->path == original->path)
            return true;
    }
    return false;
}

const rtk_claimant rtk_animator_claimant = {still_holds};

static const rtk_original *claimed_original(const rtk_world *world, const rtk_object *animator,
                                            const rtk_driven_value *value) {
    return rtk_original_claimed(world, animator->owner, value->path,
                                (rtk_claim){animator->id, value->channel});
}

/* A parameter is saved with its own type, since a sequence may mix with that original too. */
static const rtk_original *claim(const rtk_animator_view *view, const rtk_driven_value *value) {
    rtk_world *world = view->world;
    const rtk_object *animator = &view->animator->object;
    const rtk_original *original = claimed_original(world, animator, value);
    if (original)
        return original;
    rtk_value present = value->channel == RTK_CHANNEL_PARAMETER
                            ? rtk_parameter_properties.get(world, animator, value->name)
                            : find_target(view, value->channel, rtk_text(world, value->name)).value;
    return rtk_original_claim(world, animator->owner, rtk_text(world, value->path), present,
                              (rtk_claim){animator->id, value->channel});
}

static void release(const rtk_world *world, const rtk_object *animator,
                    const rtk_driven_value *value) {
    const rtk_original *original = claimed_original(world, animator, value);
    if (original)
        rtk_original_release(original, (rtk_claim){animator->id, value->channel});
}

void rtk_abandon_value_tracks(rtk_world *world, const void *animator) {
    for (uint32_t i = 0; i < count_of_values(animator); i++)
        release(world, animator, value_at(animator, i));
}

/* A sequence's track knows a parameter by the same path. */
static rtk_status list_value(const rtk_animator_view *view, const rtk_clip_track *track) {
    rtk_driven_value value = {.channel = track->channel};
    RTK_TRY(rtk_intern(view->world, track->target, &value.name));
    value.path = value.name;
    if (track->channel == RTK_CHANNEL_PARAMETER) {
        rtk_error path = {0};
        rtk_error_append(&path, "animator.parameters.%s", track->target);
        RTK_TRY(rtk_intern(view->world, path.message, &value.path));
    }
    /* A partial rewind may have left an earlier claim behind, whose original is out of date. */
    release(view->world, &view->animator->object, &value);
    return rtk_append_item(view->animator, RTK_ANIMATOR_DRIVEN_VALUES, &value);
}

/* ---- Blending ---- */

static rtk_quat quat_of(const double *q) {
    return rtk_quat_normalize((rtk_quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]});
}

static void move_towards(bool is_rotation, double *from, const double *to, double share) {
    if (is_rotation) {
        rtk_quat turned = rtk_quat_slerp(quat_of(from), quat_of(to), (float)rtk_min(share, 1));
        unpack(rtk_quat_value(turned), from);
        return;
    }
    for (int i = 0; i < 4; i++)
        from[i] = share == 1 ? to[i] : from[i] + (to[i] - from[i]) * share;
}

/* What the track leaves out, such as a colour's alpha, stays as it is beneath. */
static void sample_track(const rtk_driven *self, const rtk_keys *keys, double time, double *out) {
    float sampled[4];
    rtk_keys_sample(keys, time, sampled);
    for (uint32_t i = 0; i < 4; i++)
        out[i] = i < keys->width ? sampled[i] : self->value[i];
}

/* An additive clip's change is from its reference, and any other's from its first frame. */
static const rtk_keys *reference_keys(const rtk_clip *clip, const rtk_clip_track *track) {
    const rtk_clip *reference = clip->additive_reference;
    for (uint32_t n = reference ? reference->keys->value_track_count : 0; n > 0; n--) {
        const rtk_clip_track *other = &reference->keys->value_tracks[n - 1];
        if (other->channel == track->channel && other->keys.count &&
            other->keys.width == track->keys.width && strcmp(other->target, track->target) == 0)
            return &other->keys;
    }
    return &track->keys;
}

static void add_track(rtk_driven *self, const rtk_clip_track *track, const rtk_sample *sample,
                      bool additive) {
    double value[4], start[4];
    sample_track(self, &track->keys, sample->time, value);
    sample_track(self, reference_keys(sample->clip, track), 0, start);
    if (additive && self->is_rotation) {
        rtk_quat turn = rtk_quat_mul(rtk_quat_inverse(quat_of(start)), quat_of(value));
        unpack(rtk_quat_value(rtk_quat_mul(quat_of(self->value), turn)), value);
    }
    for (int i = 0; additive && !self->is_rotation && i < 4; i++)
        value[i] += self->value[i] - start[i];
    self->weight += sample->weight;
    move_towards(self->is_rotation, self->mean, value, sample->weight / self->weight);
    self->is_driven = true;
    self->last_sample = sample;
}

/* Keys cannot be moved, so points blend as they were before the origin shifted. */
static void add_shift(const rtk_animator_view *view, const rtk_driven_value *value, double sign,
                      double *numbers) {
    if (rtk_vec3_equal(view->animator->shifted, RTK_ZERO))
        return;
    target to = find_target(view, value->channel, rtk_text(view->world, value->name));
    if (!to.object ||
        !rtk_is_world_point(to.property.field, ((const rtk_object *)to.object)->owner))
        return;
    for (int i = 0; i < 3; i++)
        numbers[i] += sign * rtk_vec3_value(view->animator->shifted).floats[i];
}

/* It claims on every tick, since a rewind that spares the animator can take the original away. */
static rtk_status start_driving(rtk_animator_view *view, size_t index) {
    const rtk_original *original = claim(view, value_at(view->animator, index));
    if (!original)
        return view->world->error.status;
    rtk_driven driven = {rtk_original_beneath(view->world, original, rtk_kind_of(view->animator))};
    driven.is_rotation = driven.beneath.type == RTK_TYPE_QUAT;
    unpack(driven.beneath, driven.value);
    add_shift(view, value_at(view->animator, index), -1, driven.value);
    memcpy(driven.start, driven.value, sizeof driven.start);
    RTK_CONTEXT_PUSH(view, driven, driven);
    return rtk_animator_view_status(view);
}

/* Leaves `out` NULL for a track that drives nothing. */
static rtk_status find_driven(rtk_animator_view *view, const rtk_clip_track *track,
                              rtk_driven **out) {
    const rtk_driven_value *values = rtk_items(view->animator, RTK_ANIMATOR_DRIVEN_VALUES);
    size_t at = 0, count = view->system->driven.count;
    rtk_name name = rtk_name_of(track->target);
    while (at < count && (values[at].name != name || values[at].channel != track->channel))
        at++;
    rtk_type type = at < count ? view->system->driven.items[at].beneath.type
                               : find_target(view, track->channel, track->target).value.type;
    if (!track->keys.count || !suits(&track->keys, type))
        return RTK_OK;
    if (at == count) {
        RTK_TRY(list_value(view, track));
        RTK_TRY(start_driving(view, at));
    }
    *out = &view->system->driven.items[at];
    return RTK_OK;
}

static rtk_status blend_layer(rtk_animator_view *view, uint32_t index) {
    rtk_animation *system = view->system;
    const rtk_layer *layer = &view->layers[index];
    rtk_sample_layer(view, index);
    for (size_t i = 0; i < system->weighing.samples.count; i++) {
        const rtk_sample *sample = &system->weighing.samples.items[i];
        /* Backwards, since the later of two tracks with one target counts. */
        for (uint32_t n = sample->clip ? sample->clip->keys->value_track_count : 0; n > 0; n--) {
            const rtk_clip_track *track = &sample->clip->keys->value_tracks[n - 1];
            rtk_driven *driven = NULL;
            RTK_TRY(find_driven(view, track, &driven));
            if (driven && driven->last_sample != sample && sample->weight > 0)
                add_track(driven, track, sample, layer->additive);
        }
    }
    for (size_t i = 0; i < system->driven.count; i++) {
        rtk_driven *self = &system->driven.items[i];
        if (self->weight > 0)
            move_towards(self->is_rotation, self->value, self->mean, self->weight * layer->weight);
        self->weight = 0;
        self->last_sample = NULL;
    }
    return RTK_OK;
}

static void hold_values(rtk_animator_view *view, uint32_t layer) {
    const rtk_inertia *inertia = rtk_inertia_of(view, layer);
    double share = inertia ? rtk_share_left(rtk_inertia_progress(inertia)) : 0;
    if (!inertia || share < 1e-12)
        return;
    share *= rtk_inertia_scale(inertia, view->layers[layer].weight);
    const rtk_held_value *held = rtk_items(inertia, RTK_INERTIA_VALUES);
    for (uint32_t n = 0; n < rtk_item_count(inertia, RTK_INERTIA_VALUES); n++) {
        for (size_t i = 0; i < view->system->driven.count; i++) {
            rtk_driven *driven = &view->system->driven.items[i];
            if (value_at(view->animator, i)->path != held[n].path)
                continue;
            move_towards(driven->is_rotation, driven->value, held[n].value, share);
            driven->is_driven = true;
        }
    }
}

rtk_status rtk_blend_values(rtk_animator_view *view, uint32_t layer_count) {
    view->system->driven.count = 0;
    /* The originals went with the entity, so there is nothing to blend over. */
    if (!rtk_animated_entity(view))
        return RTK_OK;
    for (uint32_t i = 0; i < count_of_values(view->animator); i++)
        RTK_TRY(start_driving(view, i));
    for (uint32_t i = 0; i < layer_count; i++) {
        if (view->layers[i].weight == 0)
            continue;
        RTK_TRY(blend_layer(view, i));
        hold_values(view, i);
    }
    return RTK_OK;
}

static rtk_status apply(rtk_animator_view *view) {
    rtk_world *world = view->world;
    const void *animator = view->animator;
    RTK_TRY(rtk_blend_values(view, view->layer_count));
    for (size_t i = view->system->driven.count; i > 0; i--) {
        rtk_driven *driven = &view->system->driven.items[i - 1];
        const rtk_driven_value *value = value_at(animator, i - 1);
        add_shift(view, value, 1, driven->value);
        target to = find_target(view, value->channel, rtk_text(world, value->name));
        rtk_defer(world,
                  write_target(view, &to,
                               driven->is_driven ? pack(&to, driven->value) : driven->beneath));
        if (!driven->is_driven) {
            release(world, animator, value);
            rtk_remove_item(animator, RTK_ANIMATOR_DRIVEN_VALUES, i - 1);
        }
    }
    return RTK_OK;
}

void rtk_apply_value_tracks(rtk_animator_view *view) {
    rtk_defer(view->world, apply(view));
}

/* ---- Checking ---- */

static bool has_target(const rtk_animator_view *view, const rtk_controller *controller,
                       const rtk_clip_track *track) {
    if (track->channel == RTK_CHANNEL_PROPERTY)
        return suits(&track->keys, find_target(view, track->channel, track->target).value.type);
    return !controller ||
           rtk_controller_parameter(controller, rtk_name_of(track->target)) != RTK_NO_INDEX;
}

rtk_status rtk_check_tracks(const rtk_animator_view *view, const rtk_controller *controller,
                            const rtk_clip *clip) {
    rtk_world *world = view->world;
    const rtk_entity_state *entity = rtk_animated_entity(view);
    if (!entity)
        return RTK_OK;
    const rtk_clip_track *tracks = clip->keys->value_tracks;
    uint32_t count = clip->keys->value_track_count, matched = 0;
    for (uint32_t i = 0; i < count; i++)
        matched += has_target(view, controller, &tracks[i]);
    if (count && !matched && !clip->keys->node_count && !clip->keys->muscle_track_count)
        return rtk_refuse(world, RTK_NOT_FOUND,
                          "clip '%s' matches nothing of %s; the first it drives is %s '%s'",
                          clip->asset.name, rtk_label_of(entity).text,
                          rtk_channel_names[tracks[0].channel], tracks[0].target);
    rtk_status status = rtk_check_clip(world, entity, clip);
    if (status != RTK_NOT_FOUND || !matched)
        RTK_TRY(status);
    else
        rtk_warn_of_track(world, entity, clip, "node", clip->keys->node_names);
    for (uint32_t i = 0; matched < count && i < count; i++) {
        if (!has_target(view, controller, &tracks[i]))
            rtk_warn_of_track(world, entity, clip, rtk_channel_names[tracks[i].channel],
                              tracks[i].target);
    }
    return RTK_OK;
}
