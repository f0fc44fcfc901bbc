#include "animation/machine/inertia.h"

#include "animation/machine/context.h"

static const rtk_field inertia_fields[] = {
    RTK_STATE_TEXT(rtk_inertia, layer),
    RTK_STATE_ASSET_OF(rtk_inertia, model, "model", 0),
    RTK_STATE_IN(rtk_inertia, elapsed, 0, 1e300),
    RTK_STATE_IN(rtk_inertia, duration, RTK_TIME_TOLERANCE, 1e9),
    RTK_STATE(rtk_inertia, root_velocity),
    RTK_STATE(rtk_inertia, root_yaw_rate),
    RTK_STATE_IN(rtk_inertia, root_joint, RTK_NO_INDEX, RTK_MAX_NODES),
    RTK_STATE_IN(rtk_inertia, weight, 0, 1),
    RTK_STATE_IN(rtk_inertia, swing, 1e-7, 1),
    RTK_STATE_IN(rtk_inertia, stiffness, 0, 1),
};

static const rtk_field turn_fields[] = {
    RTK_STATE(rtk_turn_offset, turn),
    RTK_STATE(rtk_turn_offset, joint),
    RTK_STATE(rtk_turn_offset, velocity),
    RTK_PADDING(rtk_turn_offset, unused),
};

static const rtk_field vector_fields[] = {
    RTK_STATE(rtk_vector_offset, place),
    RTK_STATE(rtk_vector_offset, offset),
    RTK_STATE(rtk_vector_offset, velocity),
    RTK_PADDING(rtk_vector_offset, unused),
};

static const rtk_field value_fields[] = {
    RTK_TEXT(rtk_held_value, path, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE(rtk_held_value, value),
};

const rtk_kind rtk_inertia_kind = {
    .name = "inertia",
    .owned_by = "animator",
    .system = &rtk_animation_system,
    .size = sizeof(rtk_inertia),
    .fields = RTK_TABLE(rtk_inertia, inertia_fields),
    .lists = {[RTK_INERTIA_TURNS] = RTK_LIST("turns", rtk_turn_offset, turn_fields),
              [RTK_INERTIA_VECTORS] = RTK_LIST("vectors", rtk_vector_offset, vector_fields),
              [RTK_INERTIA_VALUES] = RTK_LIST("values", rtk_held_value, value_fields)},
    .identity_size = sizeof(rtk_name),
};

/* ---- Finding ---- */

const rtk_inertia *rtk_find_inertia(const rtk_animator_view *view, uint32_t layer) {
    RTK_EACH_OWNED (rtk_inertia, self, view->world, view->animator->object.id, &rtk_inertia_kind) {
        if (self->layer == view->layers[layer].name)
            return self;
    }
    return NULL;
}

uint64_t rtk_inertia_revision(const rtk_world *world, const rtk_animator_data *animator) {
    uint64_t newest = 0;
    RTK_EACH_OWNED (rtk_inertia, self, world, animator->object.id, &rtk_inertia_kind)
        newest = rtk_revision(self) > newest ? rtk_revision(self) : newest;
    return newest;
}

double rtk_seconds_to_settle(const rtk_animator_view *view, uint32_t layer) {
    const rtk_inertia *self = rtk_inertia_of(view, layer);
    return self ? rtk_max(self->duration - self->elapsed, 0) : 0;
}

/* It is RTK_NO_INDEX once a new controller has taken the layer away. */
static int32_t leader_of(const rtk_animator_view *view, const rtk_inertia *self) {
    for (uint32_t i = 0; i < view->layer_count; i++) {
        if (view->layers[i].name == self->layer)
            return view->layers[i].leader;
    }
    return RTK_NO_INDEX;
}

/* ---- Starting and ending ---- */

static void count_inertia(const rtk_animator_view *view) {
    uint16_t count = 0;
    RTK_EACH_OWNED (rtk_inertia, self, view->world, view->animator->object.id, &rtk_inertia_kind)
        count++;
    rtk_write(view->animator, &view->animator->inertia_count, &count, sizeof count);
}

/* A curve starts with no acceleration. If it were started again and again before it had built any
 * up, nothing would brake the joints. So jumps in quick succession stiffen it as time would
 * have. */
static float stiffness_after(const rtk_inertia *old) {
    double progress = rtk_inertia_progress(old);
    return (float)(rtk_min(old->stiffness + 4 * progress, 1) * rtk_max(1 - 3 * progress, 0));
}

/* A long blend must not swing a limb further than a short one does. Nor may it coast on the speed
 * that a short one has just built up. */
static float swing_after(const rtk_inertia *old, double seconds) {
    const double longest = 0.3;
    double swing = rtk_min(seconds, longest);
    if (old && rtk_inertia_progress(old) < 1)
        swing = rtk_min(swing, old->swing + old->elapsed / 2);
    return (float)swing;
}

rtk_inertia *rtk_start_inertia(const rtk_animator_view *view, uint32_t layer, double seconds) {
    const rtk_inertia *old = rtk_inertia_of(view, layer);
    rtk_inertia *self =
        old ? rtk_edit(old)
            : rtk_create(view->world, &rtk_inertia_kind, NULL, view->animator->object.id);
    if (!self)
        return NULL;
    const rtk_entity_state *entity = rtk_animated_entity(view);
    *self = (rtk_inertia){self->object,
                          view->layers[layer].name,
                          entity ? entity->def.model_key : 0,
                          .duration = rtk_min(seconds, 1e9),
                          .root_joint = RTK_NO_INDEX,
                          .weight = (float)view->layers[layer].weight,
                          .swing = swing_after(old, seconds),
                          .stiffness = old ? stiffness_after(old) : 0};
    for (unsigned list = RTK_INERTIA_TURNS; list <= RTK_INERTIA_VALUES; list++)
        rtk_resize_items(self, list, 0);
    count_inertia(view);
    return self;
}

void rtk_drop_inertia(const rtk_animator_view *view, uint32_t leader) {
    if (!view->animator->inertia_count)
        return;
    RTK_EACH_OWNED (rtk_inertia, self, view->world, view->animator->object.id, &rtk_inertia_kind) {
        if (leader_of(view, self) == (int32_t)leader)
            rtk_remove(self);
    }
    count_inertia(view);
}

void rtk_drop_spent_inertia(const rtk_animator_view *view) {
    RTK_EACH_OWNED (rtk_inertia, self, view->world, view->animator->object.id, &rtk_inertia_kind) {
        if (!(self->elapsed < self->duration - RTK_TIME_TOLERANCE) ||
            leader_of(view, self) == RTK_NO_INDEX)
            rtk_remove(self);
    }
    count_inertia(view);
}

/* ---- Settling ---- */

static void age(rtk_animator_view *view, rtk_inertia *self, double seconds) {
    double before = rtk_share_left_integral(rtk_inertia_progress(self));
    self->elapsed += seconds;
    const rtk_entity_state *entity =
        self->root_joint == RTK_NO_INDEX ? NULL : rtk_animated_entity(view);
    const rtk_model *model = entity ? rtk_held(view->world, entity->def.model_key) : NULL;
    /* The entity may have been given another model since the jump. */
    if (!model || (uint32_t)self->root_joint >= model->skeleton.joint_count)
        return;
    double time = (rtk_share_left_integral(rtk_inertia_progress(self)) - before) * self->duration;
    rtk_drift *drift = &view->system->drift;
    if (!view->drifts)
        *drift = (rtk_drift){0};
    drift->travel.x += self->root_velocity.x * time;
    drift->travel.y += self->root_velocity.y * time;
    drift->travel.z += self->root_velocity.z * time;
    drift->travel.yaw += self->root_yaw_rate * time;
    drift->joint = self->root_joint;
    view->drifts = view->travels = true;
}

void rtk_age_inertia(rtk_animator_view *view, uint32_t leader, double seconds) {
    RTK_EACH_OWNED (rtk_inertia, self, view->world, view->animator->object.id, &rtk_inertia_kind) {
        if (leader_of(view, self) == (int32_t)leader)
            age(view, rtk_edit(self), seconds);
    }
}

void rtk_apply_inertia(const rtk_inertia *self, const rtk_skeleton *skeleton, double layer_weight,
                       double seconds, float *pose) {
    if (!(seconds < self->duration - RTK_TIME_TOLERANCE))
        return;
    rtk_offset_decay decay = {(float)seconds, (float)self->duration, self->swing, self->stiffness,
                              (float)rtk_inertia_scale(self, layer_weight)};
    rtk_add_turn_offsets(skeleton, rtk_items(self, RTK_INERTIA_TURNS),
                         rtk_item_count(self, RTK_INERTIA_TURNS), decay, pose);
    rtk_add_vector_offsets(skeleton, rtk_items(self, RTK_INERTIA_VECTORS),
                           rtk_item_count(self, RTK_INERTIA_VECTORS), decay, pose);
}
