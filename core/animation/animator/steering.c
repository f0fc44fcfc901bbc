#include "animation/animator/steering.h"

#include "animation/machine/context.h"
#include "animation/machine/inertia.h"
#include "animation/machine/machine.h"
#include "animation/machine/matcher.h"
#include "base/name_list.h"
#include "world/events.h"

/* ---- The tick ---- */

/* A clip is left with this many seconds to go, since its pose would stop dead at its end. */
#define LAST_SECONDS 0.1

/* This is one head that plays a database, for the length of a tick. */
typedef struct steered_head {
    rtk_animator_view *view;
    const rtk_motion_database *database;
    uint32_t layer;
    rtk_head *head;
    rtk_layer_matcher *own;
    rtk_motion_goal goal;
    double seconds; /* They are the state's own, so they count its speed. */
} steered_head;

/* The place keeps the head's lead on its nearest frame, which the search could not see. */
static rtk_database_place landing_place(const rtk_motion_database *database,
                                        rtk_database_place from, uint32_t frame) {
    rtk_database_place place = rtk_place_of_frame(database, frame);
    double along = from.fraction * database->clips.items[from.clip].steps;
    uint32_t steps = database->clips.items[place.clip].steps;
    if (steps)
        place.fraction = rtk_clamp(place.fraction + (along - floor(along + 0.5)) / steps, 0, 1);
    return place;
}

static void jump_to(const steered_head *self, rtk_database_place place) {
    rtk_jump jump = {.layer = self->layer};
    double seconds = self->database->def.blend_time;
    if (seconds > 0)
        rtk_begin_jump(self->view, &jump);
    rtk_place_head(self->head, place);
    if (seconds > 0)
        rtk_end_jump(self->view, &jump, seconds);
}

/* A head that must leave its clip keeps to its gait if it can, and to anything if it cannot. */
static rtk_nearest find_way_out(const steered_head *self, const rtk_features *query,
                                const rtk_database_place *playing) {
    rtk_vec2 pace = self->own->pace;
    const rtk_frame_filter filters[] = {
        {&self->goal, playing, pace, rtk_pace_tolerance(self->database, pace), .may_repeat = true},
        {&self->goal, playing, .may_repeat = true},
        {&self->goal},
    };
    rtk_nearest found = {RTK_NO_POINT};
    for (size_t i = 0; i < RTK_COUNT(filters) && found.id == RTK_NO_POINT; i++)
        found = rtk_find_frame(self->database, query, &filters[i], INFINITY);
    return found;
}

static void search(const steered_head *self, const rtk_motion_frame *frame,
                   rtk_jump_reason reason) {
    const rtk_motion_database *database = self->database;
    rtk_layer_matcher *own = self->own;
    rtk_database_place playing = rtk_head_place(database, self->head);
    own->pace = rtk_choose_pace(database, &self->goal, own->pace);
    own->is_urgent = false;
    rtk_features query = rtk_make_query(database, &frame->features, &self->goal, own->pace);
    float cost = rtk_cost_of(database, &query, &frame->features);
    rtk_frame_filter filter = {&self->goal, &playing, own->pace};
    rtk_nearest found =
        reason == RTK_JUMP_BETTER
            ? rtk_find_frame(database, &query, &filter, cost - (float)database->def.jump_cost)
            : find_way_out(self, &query, &playing);
    filter.widest_gap = rtk_stuck_gap(database, &frame->features, own->pace) / 2;
    if (found.id == RTK_NO_POINT && filter.widest_gap > 0) {
        found = rtk_find_frame(database, &query, &filter, INFINITY);
        reason = RTK_JUMP_STUCK;
    }
    if (found.id == RTK_NO_POINT)
        return;
    jump_to(self, landing_place(database, playing, found.id));
    own->age = 0;
    own->chosen_cost = found.distance;
    own->rejected_cost = cost;
    own->reason = (uint8_t)reason;
}

/* Searches come at whole intervals after a jump. The first is skipped, so that the jump can show
 * what it was chosen for. */
static bool is_time_to_search(const steered_head *self) {
    double interval = self->database->def.interval, middle = self->own->age + self->seconds / 2;
    if (self->own->is_urgent || interval <= self->seconds)
        return true;
    double passed = floor(middle / interval);
    return passed >= 2 && passed > floor((middle - self->seconds) / interval);
}

static rtk_motion_frame playing_frame(const steered_head *self) {
    return rtk_motion_frame_at(self->database, rtk_head_place(self->database, self->head));
}

/* A head that is fading out keeps its warp, and jumps only when it runs out of clip. */
static void steer_head(const steered_head *self, bool is_latest) {
    const rtk_motion_database *database = self->database;
    rtk_motion_frame frame = playing_frame(self);
    if (frame.runway < LAST_SECONDS + self->seconds * self->head->tempo)
        search(self, &frame, RTK_JUMP_CLIP_END);
    else if (is_latest && !rtk_goal_allows(&self->goal, &database->clips.items[frame.clip]))
        search(self, &frame, RTK_JUMP_TAGS);
    else if (is_latest && is_time_to_search(self))
        search(self, &frame, RTK_JUMP_BETTER);
    if (!is_latest)
        return;
    /* A float stops counting small steps once it is large, and the searches go by this one. */
    self->own->age =
        (float)(self->own->age + self->seconds) - (self->own->age > 7200 ? 3600.0F : 0);
    frame = playing_frame(self);
    if (database->def.warp)
        rtk_adjust_warp(database, &frame.features, &self->goal, self->own->pace, self->seconds,
                        &self->own->warp, &self->head->tempo);
}

/* The world lets go of bindings that have long been unused. Retargeting a clip again at the jump to
 * it would make a hitch. */
static void keep_clips_bound(const rtk_animator_view *view, const rtk_motion_database *database) {
    rtk_asset_key model = rtk_animated_entity(view)->def.model_key;
    const rtk_rig *rig = model ? rtk_map_get(&view->system->rigs.by_model, model) : NULL;
    for (size_t i = 0; rig && i < database->clips.count; i++)
        rtk_rig_find(view->world, rig, database->clips.items[i].clip);
}

static rtk_status check_tags_of_any(const rtk_animator_view *view, const rtk_steering *steering);

/* Tags that were given before the database began to play could not be checked then. */
static void warn_of_tags(const rtk_animator_view *view, const rtk_matcher *matcher,
                         const rtk_motion_database *database) {
    rtk_world *world = view->world;
    uint64_t key =
        rtk_hash_word(rtk_hash_word(database->asset.digest, matcher->tags), matcher->without);
    key = rtk_hash_word(key, view->controller ? view->controller->asset.digest : 0);
    if (!rtk_is_news(world, &view->system->rigs, key))
        return;
    const rtk_steering given = {.tags = rtk_text(world, matcher->tags),
                                .without = rtk_text(world, matcher->without)};
    if (check_tags_of_any(view, &given) != RTK_OK)
        rtk_warn(world, "%s: steer: %s", rtk_label_of(view->animator).text, world->error.message);
}

static void steer_layer(rtk_animator_view *view, const rtk_matcher *matcher, uint32_t layer,
                        double seconds) {
    bool fades = rtk_layer_fades(&view->layers[layer]);
    for (int is_next = 0; is_next <= fades; is_next++) {
        const rtk_head *head = is_next ? &view->layers[layer].next : &view->layers[layer].current;
        const rtk_motion_database *database = rtk_head_database(view, head);
        /* A layer's first state is entered later in its first tick. */
        if (!database || head->frozen || !head->entered)
            continue;
        if (*rtk_bound_epoch_of(matcher) != view->world->resources.epoch)
            keep_clips_bound(view, database);
        if ((matcher->tags || matcher->without) && is_next == fades)
            warn_of_tags(view, matcher, database);
        rtk_layer *edited = rtk_edit_layer(view, layer);
        steered_head self = {view,
                             database,
                             layer,
                             is_next ? &edited->next : &edited->current,
                             .goal = rtk_goal_of(view, matcher, database),
                             .seconds = seconds * rtk_state_speed(view, head)};
        if (!rtk_head_has_clip(database, head) || !rtk_matcher_of_layer(matcher, layer)) {
            rtk_defer(view->world, rtk_match_first_frame(view, layer, self.head));
            continue;
        }
        self.own = (rtk_layer_matcher *)rtk_edit_items(matcher, 0) + layer;
        if (self.seconds > 0)
            steer_head(&self, is_next == fades);
    }
}

void rtk_run_matchers(rtk_world *world, const rtk_step *step) {
    RTK_EACH_RUNNING (rtk_matcher, matcher, world, &rtk_matcher_kind) {
        const rtk_animator_data *animator =
            rtk_lookup(world, matcher->object.owner, &rtk_animator_kind);
        if (!animator)
            continue;
        rtk_animator_view view = rtk_animator_view_of(world, animator);
        if (!rtk_animated_entity(&view))
            continue;
        double seconds =
            (animator->def.unscaled ? step->unscaled_dt : step->dt) * animator->def.speed;
        for (uint32_t layer = 0; seconds > 0 && layer < view.layer_count; layer++) {
            if (view.layers[layer].leader == layer)
                steer_layer(&view, matcher, layer, seconds);
        }
        *rtk_bound_epoch_of(matcher) = world->resources.epoch;
        rtk_defer(world, rtk_animator_view_status(&view));
    }
}

/* ---- Steering ---- */

static const rtk_field steering_fields[] = {
    RTK_VEC3(rtk_steering, velocity, "Where it should go, in the world, in metres a second."),
    RTK_VEC3(rtk_steering, facing, "Which way it should face. By default, the way that it goes."),
    RTK_NAMES(rtk_steering, tags, "Only clips with all of these tags play."),
    RTK_NAMES(rtk_steering, without, "Clips with any of these tags do not play."),
};

const rtk_struct rtk_steering_options = {RTK_STRUCT("steering", rtk_steering, steering_fields)};

static rtk_status check_tags(rtk_world *world, const rtk_motion_database *database,
                             const rtk_steering *steering) {
    const char *unknown = NULL;
    rtk_tag_bits(database, steering->without, &unknown);
    rtk_tag_bits(database, steering->tags, &unknown);
    if (unknown) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(unknown, RTK_NAME_SEPARATOR), unknown);
        rtk_suggestion suggestion = {.wrong = name};
        for (uint32_t i = 0; i < database->tag_count; i++)
            rtk_suggest(&suggestion, database->tags[i]);
        return rtk_fail_unknown(&world->error, "tag", &suggestion);
    }
    if (!rtk_set_goal_tags(&(rtk_motion_goal){0}, database, steering->tags, steering->without))
        return rtk_refuse(world, RTK_INVALID, "tags: they rule out every clip of the database");
    return RTK_OK;
}

/* The tags must suit one of the databases that the animator plays or has in its controller. */
static rtk_status check_tags_of_any(const rtk_animator_view *view, const rtk_steering *steering) {
    rtk_status status = RTK_OK;
    for (uint32_t i = 0; i < view->layer_count; i++) {
        const rtk_motion_database *database =
            rtk_head_database(view, rtk_layer_latest(&view->layers[i]));
        status = database ? check_tags(view->world, database, steering) : status;
        if (database && status == RTK_OK)
            return RTK_OK;
    }
    for (size_t i = 0; view->controller && i < view->controller->databases.count; i++) {
        status = check_tags(view->world, view->controller->databases.items[i], steering);
        if (status == RTK_OK)
            return RTK_OK;
    }
    return status;
}

static bool differs_much(rtk_vec3 a, rtk_vec3 b) {
    return rtk_vec3_distance(a, b) > 0.3F * rtk_maxf(rtk_vec3_length(a), rtk_vec3_length(b));
}

static rtk_status steer(const rtk_animator_view *view, const rtk_steering *steering) {
    rtk_world *world = view->world;
    RTK_TRY(rtk_struct_check(&rtk_steering_options, steering, &world->error));
    rtk_matcher next = {.velocity = steering->velocity,
                        .facing = rtk_vec3_unit_or(steering->facing, RTK_ZERO)};
    RTK_TRY(rtk_intern(world, steering->tags, &next.tags));
    RTK_TRY(rtk_intern(world, steering->without, &next.without));
    const rtk_matcher *self = rtk_matcher_of(view);
    bool has_new_tags = !self || next.tags != self->tags || next.without != self->without;
    if (has_new_tags)
        RTK_TRY(check_tags_of_any(view, steering));
    self = self ? self : rtk_require_matcher(view);
    if (!self)
        return world->error.status;
    bool is_urgent = has_new_tags || differs_much(self->velocity, next.velocity) ||
                     differs_much(self->facing, next.facing);
    for (uint32_t i = 0; is_urgent && i < rtk_item_count(self, 0); i++)
        ((rtk_layer_matcher *)rtk_edit_items(self, 0))[i].is_urgent = true;
    next.object = self->object;
    rtk_write(self, self, &next, sizeof next);
    return RTK_OK;
}

rtk_status rtk_animator_steer(rtk_world *world, rtk_animator animator,
                              const rtk_steering *steering) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    rtk_status status = steer(&view, steering ? steering : &(rtk_steering){0});
    if (status != RTK_OK)
        rtk_error_prepend(&world->error, "steer: ");
    return rtk_animator_close(&view, status);
}
