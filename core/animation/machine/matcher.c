#include "animation/machine/matcher.h"

#include "animation/humanoid/avatar.h"
#include "animation/machine/context.h"
#include "animation/sampling/gait.h"

static const rtk_field matcher_fields[] = {
    RTK_PADDING(rtk_matcher, unused),     RTK_STATE(rtk_matcher, velocity),
    RTK_STATE(rtk_matcher, facing),       RTK_STATE_TEXT(rtk_matcher, tags),
    RTK_STATE_TEXT(rtk_matcher, without),
};

static const rtk_field layer_fields[] = {
    RTK_STATE_IN(rtk_layer_matcher, warp.stride, 0, 1e6),
    RTK_STATE_IN(rtk_layer_matcher, warp.veer, -1e6, 1e6),
    RTK_STATE_IN(rtk_layer_matcher, warp.turn_share, 0, 1000),
    RTK_STATE_IN(rtk_layer_matcher, warp.turn_rate, -1e6, 1e6),
    RTK_STATE_IN(rtk_layer_matcher, pace, -1e30, 1e30),
    RTK_STATE(rtk_layer_matcher, age),
    RTK_STATE(rtk_layer_matcher, chosen_cost),
    RTK_STATE(rtk_layer_matcher, rejected_cost),
    RTK_STATE_IN(rtk_layer_matcher, reason, RTK_JUMP_START, RTK_JUMP_STUCK),
    RTK_STATE(rtk_layer_matcher, is_urgent),
    RTK_PADDING(rtk_layer_matcher, unused),
};

const rtk_kind rtk_matcher_kind = {
    .name = "motion matcher",
    .system = &rtk_animation_system,
    .size = sizeof(rtk_matcher),
    .fields = RTK_TABLE(rtk_matcher, matcher_fields),
    .lists = {RTK_LIST("layers", rtk_layer_matcher, layer_fields)},
    .identity_size = sizeof(uint64_t),
    .derived_size = sizeof(uint64_t),
    .owned_by = "animator",
};

const rtk_matcher *rtk_require_matcher(const rtk_animator_view *view) {
    const rtk_matcher *self = rtk_matcher_of(view);
    return self ? self
                : rtk_create(view->world, &rtk_matcher_kind, NULL, view->animator->object.id);
}

const rtk_layer_matcher *rtk_matcher_of_layer(const rtk_matcher *matcher, uint32_t layer) {
    if (!matcher || layer >= rtk_item_count(matcher, 0))
        return NULL;
    return (const rtk_layer_matcher *)rtk_items(matcher, 0) + layer;
}

rtk_database_place rtk_head_place(const rtk_motion_database *database, const rtk_head *head) {
    if (!rtk_head_has_clip(database, head))
        return rtk_place_of_frame(database, database->resting_frame);
    bool loops = database->clips.items[head->clip - 1].clip->loop;
    return (rtk_database_place){head->clip - 1,
                                rtk_clamp(loops ? head->fraction : rtk_head_phase(head), 0, 1)};
}

void rtk_place_head(rtk_head *head, rtk_database_place place) {
    head->clip = place.clip + 1;
    head->laps = floor(place.fraction);
    head->fraction = place.fraction - head->laps;
    head->fresh = true;
}

rtk_motion_goal rtk_goal_of(const rtk_animator_view *view, const rtk_matcher *matcher,
                            const rtk_motion_database *database) {
    const rtk_entity_state *entity = rtk_animated_entity(view);
    if (!entity)
        return (rtk_motion_goal){0};
    rtk_vec2 velocity =
        rtk_on_ground(rtk_entity_vector_from_world(view->world, entity, matcher->velocity));
    rtk_vec2 facing =
        rtk_on_ground(rtk_entity_vector_from_world(view->world, entity, matcher->facing));
    /* Nobody walks more slowly than the first of these, in leg lengths a second. The second keeps
     * every cost finite. */
    const double slowest = 0.08, fastest = 1e3;
    double speed = rtk_ground_length(velocity) / database->figure.size;
    rtk_motion_goal goal = {0};
    if (speed > slowest && isfinite(speed))
        goal.velocity = rtk_ground_scale(velocity, rtk_min(fastest / speed, 1));
    if (!(rtk_ground_length(facing) > 1e-6 && isfinite(rtk_ground_length(facing))))
        facing = goal.velocity;
    if (rtk_ground_length(facing) > 0)
        goal.turn = rtk_wrap_degrees(rtk_bearing_of(facing) - database->figure.bearing);
    if (matcher->tags || matcher->without)
        rtk_set_goal_tags(&goal, database, rtk_text(view->world, matcher->tags),
                          rtk_text(view->world, matcher->without));
    return goal;
}

rtk_status rtk_check_database(const rtk_animator_view *view, const rtk_motion_database *database) {
    const rtk_model *model = rtk_animated_entity(view) ? rtk_animated_model(view) : NULL;
    const rtk_model *own = database->def.model;
    if (model && model->avatar && own->avatar &&
        fabsf(model->avatar->leg_length / own->avatar->leg_length - 1) > 0.02F)
        return rtk_refuse(view->world, RTK_INVALID,
                          "the motion database was measured on model '%s', whose legs are not as "
                          "long as those of '%s'; make one for each model",
                          own->asset.name, model->asset.name);
    if (!model || !view->animator->def.foot_lock)
        return RTK_OK;
    /* Finding a long clip's footfalls at the first jump to it would make a hitch. A clip that the
     * model cannot play is for the check of its tracks to report. */
    rtk_rig *rig;
    const rtk_gait *gait;
    RTK_TRY(rtk_rig_of(view->world, &view->system->rigs, rtk_animated_entity(view)->def.model_key,
                       &rig));
    for (size_t i = 0; i < database->clips.count; i++) {
        if (rtk_rig_gait(view->world, rig, database->clips.items[i].clip, &gait) == RTK_NO_MEMORY)
            return RTK_NO_MEMORY;
    }
    return RTK_OK;
}

/* ---- Starting ---- */

/* A clip that runs in place is taken to travel as its footfalls say. */
static rtk_status add_sample(const rtk_animator_view *view, const rtk_matched_figure *figure,
                             rtk_rig *rig, const rtk_sample *sample, float *pose,
                             rtk_features *sum) {
    const rtk_binding *binding;
    const rtk_gait *gait;
    RTK_TRY(rtk_rig_clip(view->world, rig, sample->clip, &binding));
    RTK_TRY(rtk_rig_gait(view->world, rig, sample->clip, &gait));
    rtk_features own =
        rtk_pose_features(figure, binding, sample->clip->duration, sample->time, pose);
    if (gait && gait->info.in_place && !binding->root_path) {
        own.velocity = rtk_vec3_add(own.velocity, gait->info.velocity);
        for (int side = 0; side < 2; side++)
            own.foot_velocities[side] =
                rtk_vec3_add(own.foot_velocities[side], gait->info.velocity);
    }
    rtk_features_add(sum, &own, sample->weight);
    return RTK_OK;
}

/* Whatever share of the layer has no clip counts as standing. So does all of it on a model with
 * another skeleton, whose joints the figure cannot name. */
static rtk_status measure_layer(rtk_animator_view *view, uint32_t layer,
                                const rtk_motion_database *database, rtk_features *out) {
    const rtk_model *model = rtk_animated_entity(view) ? rtk_animated_model(view) : NULL;
    const rtk_features *resting = &database->frames.items[database->resting_frame].features;
    *out = *resting;
    if (!model || model->skeleton.joint_count != database->def.model->skeleton.joint_count)
        return RTK_OK;
    rtk_matched_figure figure = database->figure;
    figure.model = model;
    rtk_rig *rig;
    RTK_TRY(rtk_rig_of(view->world, &view->system->rigs, rtk_animated_entity(view)->def.model_key,
                       &rig));
    float *pose = rtk_allocate(&view->world->allocator, model->skeleton.layout.size, sizeof *pose);
    rtk_status status = pose ? RTK_OK : rtk_out_of_memory(&view->world->error);
    rtk_sample_layer(view, layer);
    for (size_t i = 0; status == RTK_OK && i < view->weighing->samples.count; i++) {
        const rtk_sample *sample = &view->weighing->samples.items[i];
        if (!sample->clip || sample->adds)
            continue;
        rtk_features_add(out, resting, -sample->weight);
        status = add_sample(view, &figure, rig, sample, pose, out);
    }
    rtk_free(&view->world->allocator, pose);
    return status;
}

/* A longer list may lie elsewhere, and the spans that this tick has played point into it. */
static rtk_status add_layer(const rtk_animator_view *view, const rtk_matcher *matcher) {
    RTK_TRY(rtk_append_item(matcher, 0, &(rtk_layer_matcher){RTK_NO_WARP}));
    for (size_t i = 0; i < view->system->spans.count; i++) {
        rtk_span *span = &view->system->spans.items[i];
        span->warp = span->warp ? rtk_warp_of(view, span->layer) : NULL;
    }
    return RTK_OK;
}

rtk_status rtk_match_first_frame(rtk_animator_view *view, uint32_t layer, rtk_head *head) {
    const rtk_motion_database *database = rtk_head_database(view, head);
    const rtk_matcher *matcher = rtk_require_matcher(view);
    if (!matcher)
        return view->world->error.status;
    while (rtk_item_count(matcher, 0) <= layer)
        RTK_TRY(add_layer(view, matcher));
    rtk_features pose;
    RTK_TRY(measure_layer(view, layer, database, &pose));

    const rtk_head *before = rtk_layer_latest(&view->layers[layer]);
    const rtk_motion_database *old = rtk_head_database(view, before);
    /* The old database needs its warp while it fades out, even if the new one has no use for it. */
    bool carries_on = old && old->def.warp && before->tempo > 0;
    rtk_layer_matcher *own = (rtk_layer_matcher *)rtk_edit_items(matcher, 0) + layer;
    rtk_motion_goal goal = rtk_goal_of(view, matcher, database);
    rtk_vec2 pace = rtk_choose_pace(database, &goal, (rtk_vec2){0});
    rtk_features query = rtk_make_query(database, &pose, &goal, pace);
    rtk_nearest found = rtk_find_frame(database, &query, &(rtk_frame_filter){&goal}, INFINITY);
    *own = (rtk_layer_matcher){carries_on ? own->warp : RTK_NO_WARP, pace,
                               .chosen_cost = found.distance, .reason = RTK_JUMP_START};
    head->tempo = carries_on && database->def.warp ? before->tempo : 1;
    uint32_t frame = found.id == RTK_NO_POINT ? database->resting_frame : found.id;
    rtk_place_head(head, rtk_place_of_frame(database, frame));
    return RTK_OK;
}

const rtk_root_warp *rtk_warp_of(const rtk_animator_view *view, uint32_t layer) {
    const rtk_layer_matcher *own = rtk_matcher_of_layer(rtk_matcher_of(view), layer);
    return own ? &own->warp : NULL;
}
