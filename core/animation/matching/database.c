/* Checks and builds motion databases. */
#include "animation/matching/database.h"

#include "base/error.h"
#include "base/name_list.h"

static void destroy(void *asset) {
    rtk_motion_database *self = asset;
    const rtk_allocator *allocator = &self->asset.arena.allocator;
    rtk_array_free(allocator, &self->clips);
    rtk_array_free(allocator, &self->frames);
    rtk_array_free(allocator, &self->paces);
}

const rtk_asset_kind rtk_motion_database_kind = {.name = "motion database",
                                                 .family = "motion",
                                                 .size = sizeof(rtk_motion_database),
                                                 .destroy = destroy};

#define WEIGHT(member, help)                                                                       \
    RTK_FLOAT(rtk_motion_terms, member, help, .initial = {1}, RTK_RANGE(0, 1e6))

static const rtk_field weight_fields[] = {
    WEIGHT(foot_position, "Of where the feet are."),
    WEIGHT(foot_velocity, "Of how fast the feet move."),
    WEIGHT(body_velocity, "Of how fast the body moves."),
    WEIGHT(path, "Of where the character goes in the next second."),
    WEIGHT(facing, "Of how it turns in the next second."),
    WEIGHT(penalty, "Of a clip's `cost`, its end being near, and restless hands while it stands."),
};

static const rtk_struct weight_table = {
    RTK_STRUCT("motion weights", rtk_motion_terms, weight_fields)};

static const rtk_field database_fields[] = {
    RTK_ASSET(rtk_motion_database_def, model, "model", "What the clips will play on.",
              .flags = RTK_REQUIRED),
    RTK_BOOL(rtk_motion_database_def, mirror, "Whether each clip's mirror image is searched too."),
    RTK_NESTED(rtk_motion_database_def, weights, &weight_table,
               "How much each term of a cost counts."),
    RTK_DOUBLE(rtk_motion_database_def, interval, "Seconds between searches.", .initial = {0.1},
               RTK_RANGE(0, 1e6)),
    RTK_DOUBLE(rtk_motion_database_def, blend_time, "Seconds for the pose to settle after a jump.",
               .initial = {0.3}, RTK_RANGE(0, 1e6)),
    RTK_DOUBLE(rtk_motion_database_def, damping,
               "Seconds for the wanted path to take up a new steering.", .initial = {1.5},
               RTK_RANGE(0, 1e6)),
    RTK_DOUBLE(rtk_motion_database_def, jump_cost,
               "How much less than playing on a frame must cost.", .initial = {0.5},
               RTK_RANGE(0, 1e30)),
    RTK_BOOL(rtk_motion_database_def, warp,
             "Whether tempo, stride and turning are adjusted to follow the steering.",
             .initial = {1}),
};

static const rtk_field clip_fields[] = {
    RTK_ASSET(rtk_database_clip, clip, "clip", "A capture or any other clip.",
              .flags = RTK_REQUIRED),
    RTK_NAMES(rtk_database_clip, tags, "What `steer` can ask for it by."),
    RTK_FLOAT(rtk_database_clip, cost, "Added to each frame's, so that it plays less often.",
              RTK_RANGE(0, 1e12)),
    RTK_BOOL(rtk_database_clip, mirror, "Whether its mirror image is searched too."),
    RTK_BOOL(rtk_database_clip, keep_root_motion, "Whether it keeps the root motion that it has."),
    RTK_VEC3(rtk_database_clip, velocity, "How it travels, if it runs in place.",
             RTK_RANGE(-1e6, 1e6)),
};

const rtk_struct rtk_motion_database_options = {
    RTK_STRUCT("motion database", rtk_motion_database_def, database_fields)};
const rtk_struct rtk_database_clip_options = {
    RTK_STRUCT("database clip", rtk_database_clip, clip_fields)};

rtk_motion_database_def rtk_motion_database_default(void) {
    rtk_motion_database_def def;
    rtk_struct_defaults(&rtk_motion_database_options, &def);
    return def;
}

/* ---- Reading ---- */

rtk_motion_database_info rtk_motion_database_describe(const rtk_motion_database *database) {
    rtk_motion_database_info info = {(uint32_t)database->clips.count, database->tree.point_count};
    for (size_t i = 0; i < database->clips.count; i++)
        info.duration += database->clips.items[i].clip->duration;
    return info;
}

rtk_database_place rtk_place_of_frame(const rtk_motion_database *self, uint32_t frame) {
    uint32_t index = self->frames.items[frame].clip;
    const rtk_matched_clip *clip = &self->clips.items[index];
    return (rtk_database_place){
        index, clip->steps ? (double)(frame - clip->first_frame) / clip->steps : 0};
}

rtk_motion_frame rtk_motion_frame_at(const rtk_motion_database *self, rtk_database_place place) {
    const rtk_matched_clip *clip = &self->clips.items[place.clip];
    double along = place.fraction * clip->steps;
    uint32_t step = (uint32_t)along;
    const rtk_motion_frame *before = &self->frames.items[clip->first_frame + step];
    const rtk_motion_frame *after = before + (step < clip->steps);
    rtk_motion_frame frame = {{.all = {0}}, rtk_minf(before->runway, after->runway), place.clip};
    rtk_features_add(&frame.features, &before->features, 1 - (along - step));
    rtk_features_add(&frame.features, &after->features, along - step);
    return frame;
}

/* ---- Tags ---- */

/* It is the count of tags if there is none of that name. */
static uint32_t find_tag(const rtk_motion_database *self, const char *name, size_t length) {
    uint32_t tag = 0;
    while (tag < self->tag_count && !rtk_name_list_has(self->tags[tag], name, length))
        tag++;
    return tag;
}

uint64_t rtk_tag_bits(const rtk_motion_database *self, const char *list, const char **unknown) {
    uint64_t bits = 0;
    for (size_t length; list && *list; list += length + (list[length] != 0)) {
        length = strcspn(list, RTK_NAME_SEPARATOR);
        uint32_t tag = find_tag(self, list, length);
        if (tag < self->tag_count)
            bits |= UINT64_C(1) << tag;
        else if (unknown && length)
            *unknown = list;
    }
    return bits;
}

static rtk_status add_tags(rtk_motion_database *self, const char *list, rtk_error *error) {
    for (size_t length; list && *list; list += length + (list[length] != 0)) {
        length = strcspn(list, RTK_NAME_SEPARATOR);
        if (!length || find_tag(self, list, length) < self->tag_count)
            continue;
        if (self->tag_count == RTK_MAX_MOTION_TAGS)
            return rtk_fail(error, RTK_LIMIT, "tags: past the limit of %d", RTK_MAX_MOTION_TAGS);
        char *name = rtk_arena_new(&self->asset.arena, char, length + 1);
        if (!name)
            return rtk_out_of_memory(error);
        self->tags[self->tag_count++] = memcpy(name, list, length);
        self->asset.digest = rtk_hash_word(self->asset.digest, rtk_name_of(name));
    }
    return RTK_OK;
}

/* ---- Building ---- */

/* Frames of one clip with much the same velocity make one pace, at their mean. */
static bool note_pace(rtk_motion_database *self, const rtk_motion_frame *frame) {
    rtk_vec2 velocity;
    if (!rtk_frame_is_steady(&self->figure, frame, &velocity))
        return true;
    for (size_t i = self->paces.count; i > 0 && self->paces.items[i - 1].clip == frame->clip; i--) {
        rtk_steady_pace *pace = &self->paces.items[i - 1];
        rtk_vec2 gap = rtk_ground_add_scaled(velocity, pace->velocity, -1);
        if (rtk_ground_length(gap) < 0.25 * rtk_ground_length(pace->velocity)) {
            pace->velocity = rtk_ground_add_scaled(pace->velocity, gap, 1.0 / ++pace->frame_count);
            return true;
        }
    }
    return rtk_array_push(&self->asset.arena.allocator, &self->paces,
                          (rtk_steady_pace){velocity, frame->clip, 1});
}

static bool is_finite(const rtk_motion_database *self, const rtk_motion_frame *frame) {
    rtk_features scaled = rtk_features_scaled(&frame->features, &self->scales);
    return rtk_squared_distance(scaled.all, (const float[RTK_DIMENSIONS]){0}) < 1e30F;
}

static rtk_status keep_clip(rtk_motion_database *self, const rtk_prepared_clip *prepared,
                            rtk_matched_clip clip, float cost, rtk_error *error) {
    const rtk_allocator *allocator = &self->asset.arena.allocator;
    size_t first = self->frames.count, end = first + prepared->steps + 1;
    if (end > RTK_MAX_MOTION_FRAMES)
        return rtk_fail(error, RTK_LIMIT, "the database is past the limit of %d frames",
                        RTK_MAX_MOTION_FRAMES);
    clip.clip = prepared->clip;
    clip.first_frame = (uint32_t)first;
    clip.steps = prepared->steps;
    if (!rtk_asset_use(&self->asset, clip.clip) || !rtk_array_push(allocator, &self->clips, clip) ||
        !rtk_array_reserve(allocator, &self->frames, end) ||
        !rtk_measure_frames(prepared, cost, self->frames.items + first))
        return rtk_out_of_memory(error);
    self->frames.count = end;
    bool can_play = false;
    for (rtk_motion_frame *frame = self->frames.items + first; frame < self->frames.items + end;
         frame++) {
        frame->clip = (uint32_t)self->clips.count - 1;
        can_play |= frame->runway >= RTK_LEAST_RUNWAY;
        if (!is_finite(self, frame))
            return rtk_fail(error, RTK_INVALID, "it moves too far for a model of this size");
        if (!note_pace(self, frame))
            return rtk_out_of_memory(error);
    }
    if (!can_play)
        return rtk_fail(error, RTK_INVALID,
                        "clip '%s' neither loops nor has %g seconds in a row without a jolt",
                        prepared->clip->asset.name, RTK_LEAST_RUNWAY);
    self->asset.digest =
        rtk_hash_bytes(rtk_hash_word(self->asset.digest, clip.tags), &cost, sizeof cost);
    return RTK_OK;
}

static rtk_status add_source(rtk_motion_database *self, const rtk_database_clip *source,
                             uint32_t index, rtk_error *error) {
    RTK_TRY(rtk_struct_check(&rtk_database_clip_options, source, error));
    if (source->clip->additive_reference)
        return rtk_fail(error, RTK_INVALID, "an additive clip has no pose to match");
    RTK_TRY(add_tags(self, source->tags, error));
    for (int mirrored = 0; mirrored <= (self->def.mirror || source->mirror); mirrored++) {
        rtk_matched_clip clip = {
            .tags = rtk_tag_bits(self, source->tags, NULL), .source = index, .mirrored = mirrored};
        rtk_prepared_clip prepared;
        rtk_status status = rtk_prepare_clip(&prepared, &self->asset.arena.allocator, &self->figure,
                                             source, mirrored, error);
        if (status == RTK_OK)
            status = keep_clip(self, &prepared, clip, source->cost, error);
        rtk_prepared_clip_close(&prepared);
        RTK_TRY(status);
    }
    return RTK_OK;
}

/* Gives the cost of a frame for a character that should stand, wherever its feet are. */
static float cost_of_standing(const rtk_motion_database *self, const rtk_motion_frame *frame) {
    rtk_features still = {.feet = {frame->features.feet[0], frame->features.feet[1]}};
    for (int i = 0; i < RTK_FUTURE_POINTS; i++)
        still.turns[i].y = 1;
    return rtk_squared_distance(rtk_features_scaled(&still, &self->scales).all,
                                rtk_features_scaled(&frame->features, &self->scales).all);
}

static bool index_frames(rtk_motion_database *self) {
    rtk_arena *arena = &self->asset.arena;
    rtk_search_point *points = rtk_allocate(&arena->allocator, self->frames.count, sizeof *points);
    if (!points)
        return false;
    uint32_t count = 0;
    float calmest = INFINITY;
    for (uint32_t i = 0; i < self->frames.count; i++) {
        const rtk_motion_frame *frame = &self->frames.items[i];
        if (frame->runway < RTK_LEAST_RUNWAY)
            continue;
        rtk_features scaled = rtk_features_scaled(&frame->features, &self->scales);
        memcpy(points[count].at, scaled.all, sizeof scaled.all);
        points[count++].id = i;
        float cost = cost_of_standing(self, frame);
        self->resting_frame = cost < calmest ? i : self->resting_frame;
        calmest = rtk_minf(cost, calmest);
    }
    bool built = rtk_search_tree_build(&self->tree, arena, points, count);
    rtk_free(&arena->allocator, points);
    return built;
}

static rtk_status fill(rtk_motion_database *self, const rtk_motion_database_def *def,
                       rtk_error *error) {
    self->def = *def;
    self->def.name = self->def.feet[0] = self->def.feet[1] = NULL;
    self->def.clips = NULL;
    if (!rtk_asset_use(&self->asset, def->model))
        return rtk_out_of_memory(error);
    RTK_TRY(rtk_find_figure(def->model, def->feet, &self->figure, error));
    self->scales = rtk_feature_scales(&self->figure, &def->weights);
    const double settings[] = {def->interval,       def->blend_time, def->damping,
                               def->jump_cost,      def->warp,       self->figure.feet[0],
                               self->figure.feet[1]};
    self->asset.digest = rtk_hash_bytes(self->asset.digest, settings, sizeof settings);
    self->asset.digest = rtk_hash_bytes(self->asset.digest, &def->weights, sizeof def->weights);
    for (uint32_t i = 0; i < def->clip_count; i++)
        RTK_TRY_AT(add_source(self, &def->clips[i], i, error), error, "clips[%u]: ", i + 1);
    return index_frames(self) ? RTK_OK : rtk_out_of_memory(error);
}

rtk_status rtk_motion_database_create(const rtk_allocator *allocator,
                                      const rtk_motion_database_def *def, rtk_motion_database **out,
                                      rtk_error *error) {
    RTK_TRY(rtk_struct_check(&rtk_motion_database_options, def, error));
    if (!def->clip_count || !def->clips)
        return rtk_fail(error, RTK_INVALID, "clips: it needs at least one");
    rtk_motion_database *self = rtk_asset_create(allocator, &rtk_motion_database_kind, def->name);
    if (!self)
        return rtk_out_of_memory(error);
    rtk_status status = fill(self, def, error);
    if (status == RTK_OK)
        *out = self;
    else
        rtk_release(self);
    return status;
}
