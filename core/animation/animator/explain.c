/* What motion matching has chosen and why, for scripts and the viewer. */
#include "animation/machine/matcher.h"

static rtk_path_point path_point(const rtk_animator_view *view, const rtk_matched_figure *figure,
                                 rtk_vec2 travel, double turn) {
    const rtk_entity_state *entity = rtk_animated_entity(view);
    rtk_transform place = {rtk_from_ground(travel), RTK_IDENTITY, RTK_ONE};
    rtk_vec3 facing = rtk_from_ground(rtk_from_bearing(figure->bearing + turn));
    return (rtk_path_point){
        rtk_entity_to_world(view->world, entity, place).position,
        rtk_vec3_unit_or(rtk_entity_vector_to_world(view->world, entity, facing), RTK_Z)};
}

static void trace_paths(const rtk_animator_view *view, const rtk_features *frame,
                        const rtk_motion_goal *goal, const rtk_root_warp *warp,
                        rtk_motion_choice *out) {
    const rtk_motion_database *database = out->database;
    const rtk_matched_figure *figure = &database->figure;
    rtk_vec2 velocity =
        rtk_ground_scale(rtk_warp_vector(warp, rtk_on_ground(frame->velocity)), out->tempo);
    out->wanted[0] = out->matched[0] = path_point(view, figure, (rtk_vec2){0}, 0);
    for (int i = 0; i < RTK_FUTURE_POINTS; i++) {
        double seconds = rtk_future_seconds(i);
        out->wanted[i + 1] =
            path_point(view, figure, rtk_wanted_travel(database, velocity, goal->velocity, seconds),
                       rtk_wanted_turn(database, goal, seconds));
        out->matched[i + 1] = path_point(
            view, figure, rtk_ground_scale(rtk_warp_vector(warp, frame->path[i]), out->tempo),
            rtk_warp_turn(warp, rtk_bearing_of(frame->turns[i])));
    }
}

static void explain_layer(const rtk_animator_view *view, uint32_t layer, rtk_motion_choice *out) {
    const rtk_head *head = rtk_layer_latest(&view->layers[layer]);
    const rtk_motion_database *database = rtk_head_database(view, head);
    if (!database)
        return;
    /* Until a controller's first tick, nothing has been searched for. */
    const rtk_matcher *matcher = rtk_matcher_of(view);
    const rtk_layer_matcher *own = rtk_matcher_of_layer(matcher, layer), unused = {RTK_NO_WARP};
    bool has_searched = own && rtk_head_has_clip(database, head);
    own = has_searched ? own : &unused;
    const rtk_root_warp *warp = database->def.warp ? &own->warp : &unused.warp;
    rtk_database_place place = rtk_head_place(database, head);
    const rtk_matched_clip *clip = &database->clips.items[place.clip];
    rtk_features frame = rtk_motion_frame_at(database, place).features;
    rtk_motion_goal goal = matcher ? rtk_goal_of(view, matcher, database) : (rtk_motion_goal){0};
    rtk_features query =
        rtk_make_query(database, &frame, &goal, rtk_choose_pace(database, &goal, own->pace));
    rtk_features scaled = rtk_features_scaled(&frame, &database->scales);
    *out = (rtk_motion_choice){.database = database,
                               .clip = clip->clip,
                               .source = clip->source,
                               .mirrored = clip->mirrored,
                               .time = place.fraction * clip->clip->duration,
                               .reason = (rtk_jump_reason)own->reason,
                               .age = own->age,
                               .chosen_cost = own->chosen_cost,
                               .rejected_cost = own->rejected_cost,
                               .costs = rtk_cost_terms(&query, &scaled),
                               .tempo = has_searched ? head->tempo : 1,
                               .stride = (float)rtk_warp_stride(warp)};
    trace_paths(view, &frame, &goal, warp, out);
}

static rtk_status explain(const rtk_animator_view *view, const char *name, rtk_motion_choice *out) {
    uint32_t layer;
    RTK_TRY(rtk_find_layer(view, name, &layer));
    *out = (rtk_motion_choice){0};
    for (uint32_t end = name ? layer + 1 : view->layer_count; layer < end && !out->database;
         layer++)
        explain_layer(view, view->layers[layer].leader, out);
    return RTK_OK;
}

rtk_status rtk_animator_explain(rtk_world *world, rtk_animator animator, const char *layer,
                                rtk_motion_choice *out) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, explain(&view, layer, out));
}
