/* Samples a world frame by frame, and saves what it saw. */
#include "io/export/exporter.h"

#include "base/maths.h"

/* In seconds. glTF keeps times as floats, which by then are 8 ms apart. */
#define LONGEST 1e5

rtk_exporter_def rtk_exporter_default(void) {
    return (rtk_exporter_def){RTK_EXPORT_GLB, .rate = {30, 1}};
}

rtk_status rtk_exporter_create(const rtk_allocator *allocator, rtk_world *world, rtk_exporter **out,
                               rtk_error *error) {
    rtk_exporter_def def = rtk_exporter_default();
    return rtk_exporter_create_with(allocator, world, &def, out, error);
}

rtk_status rtk_exporter_create_with(const rtk_allocator *allocator, rtk_world *world,
                                    const rtk_exporter_def *def, rtk_exporter **out,
                                    rtk_error *error) {
    if (!world || !def || !out)
        return rtk_fail(error, RTK_INVALID, "an export needs a world, and a place to go");
    if ((unsigned)def->format > RTK_EXPORT_OTIO)
        return rtk_fail(error, RTK_INVALID, "format: %d is not a format", (int)def->format);
    if (def->format == RTK_EXPORT_OTIO && (def->rate.numerator < 1 || def->rate.denominator < 1))
        return rtk_fail(error, RTK_INVALID, "rate: must be greater than 0, not %d/%d",
                        def->rate.numerator, def->rate.denominator);
    rtk_exporter *self = rtk_allocate(allocator, 1, sizeof *self);
    if (!self)
        return rtk_out_of_memory(error);
    self->world = world;
    rtk_glb_open(&self->glb, allocator);
    self->def = *def;
    self->arena.allocator = self->glb.allocator;
    self->cuts.arena.allocator = self->subtitles.arena.allocator = self->glb.allocator;
    *out = self;
    return RTK_OK;
}

void rtk_exporter_destroy(rtk_exporter *self) {
    if (!self)
        return;
    rtk_allocator allocator = self->glb.allocator;
    for (size_t i = 0; i < self->actors.count; i++)
        rtk_release(self->actors.items[i].model);
    for (size_t i = 0; i < self->channels.count; i++)
        rtk_channel_free(&self->glb, &self->channels.items[i]);
    rtk_array_free(&allocator, &self->actors);
    rtk_array_free(&allocator, &self->channels);
    rtk_array_free(&allocator, &self->morphed_nodes);
    rtk_array_free(&allocator, &self->ids);
    rtk_map_free(&allocator, &self->actors_by_look);
    rtk_map_free(&allocator, &self->shapes_by_look);
    rtk_array_free(&allocator, &self->warnings);
    rtk_cut_list_free(&self->cuts);
    rtk_subtitle_log_free(&self->subtitles);
    rtk_arena_free(&self->arena);
    rtk_glb_close(&self->glb);
    rtk_free(&allocator, self);
}

/* ---- Capturing ---- */

void rtk_exporter_sample(rtk_exporter *self, size_t channel, bool jump, const void *floats) {
    rtk_baked_frame frame = self->frame;
    frame.jump = jump;
    rtk_channel_sample(&self->glb, &self->channels.items[channel], frame, floats);
}

void rtk_exporter_sample_transform(rtk_exporter *self, size_t channel, bool jump,
                                   rtk_transform now) {
    now.rotation = rtk_quat_normalize(now.rotation);
    rtk_exporter_sample(self, channel, jump, &now.position);
    rtk_exporter_sample(self, channel + 1, jump, &now.rotation);
    rtk_exporter_sample(self, channel + 2, jump, &now.scale);
}

/* With no pose, it is at rest. */
static void sample_model(rtk_exporter *self, const rtk_actor *actor, const rtk_pose *pose,
                         bool jump) {
    const rtk_model_def *model = rtk_model_contents(actor->model);
    size_t channel = actor->first_channel + RTK_TRANSFORM_CHANNELS;
    for (int32_t i = 0; i < (int32_t)model->node_count; i++, channel += RTK_TRANSFORM_CHANNELS)
        rtk_exporter_sample_transform(self, channel, jump,
                                      pose ? rtk_pose_local(pose, i) : model->nodes[i].rest);
    for (; channel < actor->end_channel; channel++) {
        int32_t node = self->morphed_nodes.items[channel];
        uint32_t count;
        rtk_exporter_sample(self, channel, jump,
                            pose ? rtk_pose_morph_weights(pose, node, &count)
                                 : model->nodes[node].morph_weights);
    }
}

static rtk_status world_failure(const rtk_exporter *self, rtk_status status, rtk_error *error) {
    return status == RTK_OK ? RTK_OK : rtk_fail(error, status, "%s", rtk_world_error(self->world));
}

static bool is_shown(rtk_exporter *self, rtk_id entity) {
    while (entity && rtk_exporter_get(self, entity, "visible").boolean)
        entity = rtk_exporter_get(self, entity, "parent").object;
    return !entity;
}

/* glTF has no visibility, so what is hidden, unborn or dead has a scale of zero. */
static rtk_status capture_entity(rtk_exporter *self, rtk_id id, rtk_error *error) {
    rtk_actor *actor = rtk_actor_of_entity(self, id);
    if (!actor)
        return rtk_glb_error(&self->glb, error);
    rtk_transform place;
    const rtk_pose *pose = NULL;
    rtk_entity entity = {id};
    RTK_TRY(world_failure(self, rtk_entity_transform(self->world, entity, &place), error));
    if (actor->posed)
        RTK_TRY(world_failure(self, rtk_entity_tick_pose(self->world, entity, &pose), error));
    if (!actor->seen && self->captures > 1)
        rtk_channel_sample(&self->glb, &self->channels.items[actor->first_channel + 2],
                           (rtk_baked_frame){0}, &RTK_ZERO);
    bool shown = is_shown(self, id), jump = shown != actor->shown;
    place.scale = shown ? place.scale : RTK_ZERO;
    rtk_exporter_sample_transform(self, actor->first_channel, jump, place);
    if (actor->model)
        sample_model(self, actor, pose, jump);
    actor->shown = shown;
    actor->seen = self->captures;
    return RTK_OK;
}

static rtk_status capture_all(rtk_exporter *self, const char *kind,
                              rtk_status (*capture)(rtk_exporter *, rtk_id, rtk_error *),
                              rtk_error *error) {
    size_t count = rtk_objects(self->world, kind, NULL, 0);
    if (!rtk_array_reserve(&self->glb.allocator, &self->ids, count))
        return rtk_out_of_memory(error);
    rtk_objects(self->world, kind, self->ids.items, count);
    for (size_t i = 0; i < count; i++)
        RTK_TRY(capture(self, self->ids.items[i], error));
    return RTK_OK;
}

static rtk_status capture_brains(rtk_exporter *self, rtk_error *error) {
    RTK_TRY(capture_all(self, "brain", rtk_capture_brain, error));
    self->has_filmed = true;
    return RTK_OK;
}

static rtk_status capture_entities(rtk_exporter *self, rtk_error *error) {
    RTK_TRY(capture_all(self, "entity", capture_entity, error));
    for (size_t i = 0; i < self->actors.count; i++) {
        rtk_actor *actor = &self->actors.items[i];
        if (actor->shown && actor->seen != self->captures) {
            rtk_exporter_sample(self, actor->first_channel + 2, true, &RTK_ZERO);
            actor->shown = false;
        }
    }
    return rtk_glb_error(&self->glb, error);
}

static rtk_status check_open(const rtk_exporter *self, rtk_error *error) {
    if (self->saved)
        return rtk_fail(error, RTK_BUSY, "this export has been saved: start another");
    return rtk_glb_error(&self->glb, error);
}

rtk_status rtk_exporter_capture(rtk_exporter *self, double time, rtk_error *error) {
    RTK_TRY(check_open(self, error));
    if (!(time >= self->frame.time - RTK_TIME_TOLERANCE * (1 + time) && time <= LONGEST))
        return rtk_fail(error, RTK_INVALID, "time: expected from %g up to the limit of %g, got %g",
                        self->frame.time, LONGEST, time);
    if (self->captures && (float)time <= self->frame.time)
        return RTK_OK;
    self->frame = (rtk_baked_frame){(float)rtk_max(time, 0), self->frame.time};
    self->previous_time = self->captures ? self->time : rtk_max(time, 0);
    self->time = rtk_max(time, 0);
    self->captures++;
    if (self->def.format == RTK_EXPORT_SRT)
        return rtk_subtitle_log_note(&self->subtitles, self->world, self->time, self->previous_time,
                                     error);
    /* Until the world's first frame, no camera has been placed. */
    if (self->captures > 1 || rtk_world_tick(self->world) > 0)
        RTK_TRY(capture_brains(self, error));
    return self->def.format == RTK_EXPORT_GLB ? capture_entities(self, error) : RTK_OK;
}

/* ---- Saving ---- */

static void write_animation(rtk_exporter *self) {
    rtk_glb *glb = &self->glb;
    json_t *animation = rtk_glb_named(glb, "take");
    /* The first channel is always keyed, so that even a still scene has a length. */
    for (size_t i = 0; i < self->channels.count; i++)
        rtk_channel_write(glb, &self->channels.items[i], animation, self->frame.time, i == 0);
    if (self->channels.count)
        rtk_glb_append(glb, glb->root, "animations", animation);
    else
        json_decref(animation);
}

void rtk_exporter_warn(rtk_exporter *self, const char *warning) {
    const char *copy = rtk_arena_text(&self->arena, warning);
    rtk_glb_check(&self->glb, copy && rtk_array_push(&self->glb.allocator, &self->warnings, copy));
}

const char *rtk_exporter_warning(const rtk_exporter *self, size_t index) {
    return index < self->warnings.count ? self->warnings.items[index] : NULL;
}

static void finish(rtk_exporter *self) {
    if (self->def.format == RTK_EXPORT_SRT && !self->subtitles.shown.count)
        rtk_exporter_warn(self, "no subtitle was shown, so the file is empty");
    if (self->def.format == RTK_EXPORT_OTIO && !self->cuts.cuts.count)
        rtk_exporter_warn(self, "no brain showed a vcam, so the timeline is empty");
    if (self->def.format != RTK_EXPORT_GLB)
        return;
    rtk_warn_of_changing_lenses(self);
    write_animation(self);
    if (self->cuts.cuts.count)
        rtk_cut_list_write_extras(&self->cuts, &self->glb);
}

rtk_status rtk_exporter_save(rtk_exporter *self, const char *path, rtk_error *error) {
    if (!path || !*path)
        return rtk_fail(error, RTK_INVALID, "an export needs a path");
    if (!self->saved && self->captures && !self->has_filmed && self->def.format != RTK_EXPORT_SRT)
        RTK_TRY(capture_brains(self, error));
    if (!self->saved && self->glb.status == RTK_OK)
        finish(self);
    self->saved = true;
    RTK_TRY(rtk_glb_error(&self->glb, error));
    switch (self->def.format) {
    case RTK_EXPORT_SRT:
        return rtk_subtitle_log_save_srt(&self->subtitles, path, error);
    case RTK_EXPORT_OTIO:
        return rtk_cut_list_save_otio(&self->cuts, path, self->time, self->def.rate, error);
    default:
        return rtk_glb_save(&self->glb, path, error);
    }
}

static rtk_status bake(rtk_exporter *self, double seconds, rtk_error *error) {
    double rate = (double)rtk_exporter_get(self, rtk_world_id(self->world), "tick_rate").integer;
    int64_t frames = llround(seconds * rate);
    RTK_TRY(rtk_exporter_capture(self, 0, error));
    for (int64_t frame = 1; frame <= frames; frame++) {
        RTK_TRY(world_failure(self, rtk_world_step(self->world, 1), error));
        RTK_TRY(rtk_exporter_capture(self, (double)frame / rate, error));
    }
    return RTK_OK;
}

rtk_status rtk_world_export(const rtk_allocator *allocator, rtk_world *world, const char *path,
                            double seconds, rtk_error *error) {
    if (!(seconds >= 0 && seconds <= LONGEST))
        return rtk_fail(error, RTK_INVALID,
                        "seconds: expected from 0 up to the limit of %g, got %g", LONGEST, seconds);
    rtk_exporter *self;
    RTK_TRY(rtk_exporter_create(allocator, world, &self, error));
    rtk_status status = bake(self, seconds, error);
    if (status == RTK_OK)
        status = rtk_exporter_save(self, path, error);
    rtk_exporter_destroy(self);
    return status;
}
