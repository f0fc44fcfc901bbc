#include "camera/brain.h"

#include "camera/chain.h"
#include "camera/mix.h"
#include "camera/override.h"
#include "camera/schedule.h"
#include "world/events.h"
#include "world/property.h"

typedef struct brain_cache {
    uint64_t cut; /* The pass in which it last did. */
} brain_cache;

/* ---- Choosing ---- */

static bool contains(const uint64_t *keys, size_t count, uint64_t key) {
    for (size_t i = 0; i < count; i++) {
        if (keys[i] == key)
            return true;
    }
    return false;
}

static bool lists(const void *object, unsigned list, uint64_t key) {
    return contains(rtk_items(object, list), rtk_item_count(object, list), key);
}

bool rtk_brain_sees(const rtk_brain_object *brain, const rtk_vcam_object *vcam) {
    return !brain->has_channels || lists(brain, RTK_CHANNELS, vcam->def.channel_key);
}

/* `latest`, the vcam last raised in the whole world, comes from the same walk. */
static const rtk_vcam_object *best_for(const rtk_world *world, const rtk_brain_object *brain,
                                       const rtk_vcam_object **latest) {
    const rtk_vcam_object *best = NULL;
    *latest = NULL;
    RTK_EACH_VCAM(vcam, world) {
        if (!*latest || vcam->order > (*latest)->order)
            *latest = vcam;
        if (rtk_vcam_is_eligible(vcam) && rtk_vcam_outranks(vcam, best) &&
            rtk_brain_sees(brain, vcam) && !rtk_manager_of(world, vcam))
            best = vcam;
    }
    return best;
}

const rtk_vcam_object *rtk_brain_active(const rtk_world *world, const rtk_brain_object *brain) {
    const rtk_vcam_object *latest;
    return best_for(world, brain, &latest);
}

/* Who is in the picture, in the context's scratch list. */
typedef struct cast {
    rtk_id lead;
    bool shows_gameplay;
} cast;

static void enlist(const rtk_camera_pass *pass, rtk_id vcam) {
    rtk_camera_context *context = pass->context;
    if (vcam && !contains(context->scratch.items, context->scratch.count, vcam) &&
        !rtk_array_push(&pass->world->allocator, &context->scratch, vcam))
        rtk_defer(pass->world, rtk_out_of_memory(&pass->world->error));
}

static cast gather_cast(const rtk_camera_pass *pass, const rtk_brain_object *brain) {
    cast found = {rtk_chain_destination(brain), true};
    pass->context->scratch.count = 0;
    for (uint32_t i = 0; i < rtk_item_count(brain, RTK_SHOTS); i++)
        enlist(pass, ((const rtk_chain_shot *)rtk_items(brain, RTK_SHOTS))[i].vcam);
    RTK_EACH_OVERRIDE(layer, pass->world, brain) {
        rtk_id first = layer->sides[layer->weight < 1 ? 0 : 1];
        rtk_id last = layer->sides[layer->weight > 0 ? 1 : 0];
        if (first && last) {
            pass->context->scratch.count = 0;
            found.shows_gameplay = false;
        }
        enlist(pass, first);
        enlist(pass, last);
        if (last || !found.lead)
            found.lead = last ? last : first;
    }
    return found;
}

/* Tells those that are new to the picture. True if any was in it before. */
static bool bring_on(const rtk_camera_pass *pass, const rtk_brain_object *brain, rtk_id lead) {
    const rtk_id *ids = pass->context->scratch.items;
    size_t count = pass->context->scratch.count;
    bool overlaps = false;
    for (size_t i = 0; i < count; i++) {
        bool was_live = lists(brain, RTK_LIVE, ids[i]);
        const rtk_vcam_object *vcam = rtk_lookup_vcam(pass->world, ids[i]);
        if (vcam && (!was_live || (ids[i] == lead && lead != brain->live)))
            rtk_vcam_activate(pass->world, vcam, brain->live,
                              brain->has_shown && !was_live ? &brain->output : NULL);
        overlaps |= was_live;
    }
    rtk_status status = rtk_resize_items(brain, RTK_LIVE, count);
    rtk_defer(pass->world, status);
    if (status == RTK_OK && count)
        rtk_write(brain, rtk_items(brain, RTK_LIVE), ids, count * sizeof *ids);
    return overlaps;
}

static void emit(rtk_world *world, const rtk_brain_object *brain, const char *name, uint32_t count,
                 rtk_id vcam, rtk_id previous) {
    rtk_value second = rtk_object_value(rtk_alive(world, previous) ? previous : 0);
    rtk_emit(world, &(rtk_event){name, brain->object.id, count, {rtk_object_value(vcam), second}});
}

void rtk_brain_choose(rtk_camera_pass *pass, const rtk_brain_object *brain, bool advances) {
    rtk_world *world = pass->world;
    rtk_chain_news news = {0};
    if (advances || !rtk_chain_destination(brain)) {
        const rtk_vcam_object *latest, *best = best_for(world, brain, &latest);
        if (latest)
            rtk_keep_order_above(world, latest);
        news =
            rtk_chain_advance(world, brain, best ? &best->object : NULL, &brain->def.default_blend,
                              advances ? rtk_pass_dt(pass) : 0, rtk_brain_up(brain));
    }
    cast now = gather_cast(pass, brain);
    bool overlaps = bring_on(pass, brain, now.lead);
    if (now.lead && now.lead != brain->live)
        emit(world, brain, "activated", 2, now.lead, brain->live);
    bool blended = now.shows_gameplay && news.switched && news.finished;
    if (now.lead && ((now.shows_gameplay && news.cut) || (!overlaps && !blended))) {
        ((brain_cache *)rtk_derived(brain))->cut = pass->context->passes;
        emit(world, brain, "cut", 1, now.lead, 0);
    }
    if (news.finished)
        emit(world, brain, "blend_finished", 1, rtk_chain_destination(brain), 0);
    rtk_write(brain, &brain->live, &now.lead, sizeof now.lead);
}

/* ---- The picture ---- */

static bool has_jumped(const rtk_camera_pass *pass, const rtk_brain_object *brain) {
    bool jumped = rtk_is_recent(pass, ((const brain_cache *)rtk_derived(brain))->cut);
    const rtk_id *live = rtk_items(brain, RTK_LIVE);
    for (uint32_t i = 0; i < rtk_item_count(brain, RTK_LIVE); i++) {
        const rtk_vcam_object *vcam = rtk_lookup_vcam(pass->world, live[i]);
        jumped |= vcam && rtk_is_recent(pass, rtk_cache_of(vcam)->jumped);
    }
    return jumped;
}

/* A brain whose vcams update on ticks composes on frames too, but those add no time. */
static bool avoid_solids(const rtk_camera_pass *pass, const rtk_brain_object *brain, bool jumped,
                         rtk_camera *picture) {
    bool is_repeat = brain->def.update == RTK_UPDATE_FIXED && pass->clock == RTK_FRAME_PASS;
    rtk_camera_step step = {.world = pass->world,
                            .dt = is_repeat ? 0 : rtk_pass_dt(pass),
                            .aspect = brain->def.aspect,
                            .up = rtk_brain_up(brain),
                            .level = brain->level,
                            .snap = jumped};
    rtk_detour detour = brain->detour;
    bool cuts = rtk_take_detour(&detour, brain, picture, &step);
    rtk_refocus(picture);
    rtk_write(brain, &brain->detour, &detour, sizeof detour);
    return cuts;
}

void rtk_brain_compose(const rtk_camera_pass *pass, const rtk_brain_object *brain) {
    rtk_vec3 up = rtk_brain_up(brain);
    rtk_camera picture;
    bool shows = rtk_chain_compose(pass->world, brain, up, &picture);
    RTK_EACH_OVERRIDE(layer, pass->world, brain)
    shows = rtk_override_compose(pass->world, layer, up, shows, &picture);
    bool jumped = has_jumped(pass, brain);
    if (shows && brain->def.avoid_solids)
        jumped |= avoid_solids(pass, brain, jumped, &picture);
    else if (brain->detour.is_pursuing)
        rtk_write(brain, &brain->detour, &(rtk_detour){0}, sizeof brain->detour);
    if (shows) {
        rtk_write(brain, &brain->output, &picture, sizeof picture);
        rtk_write(brain, &brain->has_shown, &shows, sizeof shows);
    }
    if (jumped != brain->jumped) {
        rtk_brain_object *self = rtk_edit(brain);
        self->jumped = jumped;
        self->jumps += jumped;
    }
}

/* False unless it is being rewound and has a picture on either side of what is shown. */
static bool find_pictures(const rtk_world *world, const rtk_brain_object *brain,
                          rtk_between_frames *out) {
    bool films_frames =
        brain->def.update == RTK_UPDATE_SMART || brain->def.update == RTK_UPDATE_LATE;
    if (films_frames && rtk_shown_between_frames(world, brain, out))
        return true;
    rtk_between between;
    if (!rtk_shown_between(world, brain, &between) || between.share >= 1)
        return false;
    *out = (rtk_between_frames){between.earlier[0].bytes, brain, between.share};
    return true;
}

rtk_camera rtk_brain_shown(const rtk_world *world, const rtk_brain_object *brain) {
    rtk_between_frames pictures;
    if (!find_pictures(world, brain, &pictures))
        return brain->output;
    const rtk_brain_object *earlier = pictures.earlier, *later = pictures.later;
    if (!earlier->has_shown || later->jumped || later->jumps != earlier->jumps)
        return brain->output;
    return rtk_mix_cameras(&earlier->output, &later->output, pictures.share, rtk_brain_up(brain),
                           &(rtk_mix_path){.is_chosen = false});
}

/* ---- The kind ---- */

static rtk_value get_active(rtk_world *world, const void *object) {
    const rtk_vcam_object *active = rtk_brain_active(world, object);
    return rtk_object_value(active ? active->object.id : 0);
}

static const char *const update_names[] = {"smart", "late", "fixed", "manual", NULL};
static const char *const blend_clock_names[] = {"auto", "late", "fixed", NULL};

static const rtk_field brain_options[] = {
    RTK_NAME_OPTION(rtk_brain_def),
    RTK_FLOAT(rtk_brain_def, aspect, "The picture's width over its height.",
              .initial = {RTK_DEFAULT_ASPECT}, RTK_RANGE(0.001, 1000)),
    RTK_VEC3(rtk_brain_def, up, "What its vcams keep the horizon level to.", .initial = {0, 1, 0}),
    RTK_ENUM(rtk_brain_def, update, update_names,
             "When its vcams update: as their targets move, on frames, on ticks, or in `advance`."),
    RTK_ENUM(rtk_brain_def, blend_update, blend_clock_names,
             "When it chooses and blends: on frames or on ticks; \"auto\" goes by `update`."),
    RTK_NESTED(rtk_brain_def, default_blend, &rtk_blend_table, "Where none of `blends` applies."),
    RTK_BOOL(rtk_brain_def, unscaled, "Whether it and its vcams ignore the world's `time_scale`."),
    RTK_BOOL(rtk_brain_def, avoid_solids, "Whether its blends and overrides go round solids."),
    RTK_NAMES(rtk_brain_def, layers,
              "The collision layers of those solids; with nil, the live vcam's."),
};

static const rtk_field brain_fields[] = {
    RTK_NESTED(rtk_brain_object, output, &rtk_camera_table, "What it shows.",
               .flags = RTK_READ_ONLY),
    RTK_GETTER(RTK_FIELD_OBJECT, "active", get_active,
               "The enabled vcam of highest priority; among equals, the latest enabled or raised.",
               .refers_to = "vcam"),
    RTK_OBJECT(rtk_brain_object, live, "vcam",
               "The vcam that the picture is at or heading for, overrides included.",
               .flags = RTK_READ_ONLY),
    RTK_BOOL(rtk_brain_object, jumped, "Whether its last frame had a cut, a warp or a snap.",
             .flags = RTK_READ_ONLY),
    RTK_STATE(rtk_brain_object, has_channels),
    RTK_STATE(rtk_brain_object, has_shown),
    RTK_STATE(rtk_brain_object, jumps),
    RTK_STATE_STRUCT(rtk_brain_object, detour, &rtk_detour_table),
    RTK_PADDING(rtk_brain_object, unused),
    RTK_STATE(rtk_brain_object, level),
};

static rtk_status check_brain(const void *instance, rtk_error *error) {
    if (rtk_vec3_equal(((const rtk_brain_def *)instance)->up, RTK_ZERO))
        return rtk_fail(error, RTK_INVALID, "up must have a direction");
    return RTK_OK;
}

/* Until there is a picture to keep steady, the axes depend on `up` alone. */
static void follow_up(rtk_world *world, void *object, const rtk_field *field) {
    (void)world;
    (void)field;
    rtk_brain_object *self = object;
    self->level = rtk_carry_level(self->has_shown ? self->level : RTK_IDENTITY, rtk_brain_up(self));
}

static const rtk_event_type brain_events[] = {
    {"activated", "vcam: retake.Vcam, previous: retake.Vcam?", "`live` has changed."},
    {"cut", "vcam: retake.Vcam", "The picture has changed with no blend."},
    {"blend_finished", "vcam: retake.Vcam", "A blend to the active vcam is over."},
    {0},
};

static rtk_status check_loaded(rtk_world *world, const void *object) {
    const rtk_id *live = rtk_items(object, RTK_LIVE);
    for (uint32_t i = 0; i < rtk_item_count(object, RTK_LIVE); i++) {
        const rtk_kind *kind = rtk_kind_of_id(world, live[i]);
        RTK_EXPECT(world, kind && rtk_kind_answers_to(kind, "vcam"), "live");
    }
    return RTK_OK;
}

const rtk_kind rtk_brain_kind = {
    .name = "brain",
    .check = check_loaded,
    .help = "Chooses among vcams and blends them into one picture.",
    .system = &rtk_camera_system,
    .size = sizeof(rtk_brain_object),
    .def = &(const rtk_struct){RTK_STRUCT("brain", rtk_brain_def, brain_options),
                               .check = check_brain},
    .def_offset = offsetof(rtk_brain_object, def),
    .fields = &(const rtk_struct){RTK_STRUCT("brain", rtk_brain_object, brain_fields)},
    .lists = {[RTK_CHANNELS] = RTK_LIST_OF("channels", rtk_name, RTK_FIELD_TEXT),
              RTK_CHOOSER_LISTS,
              [RTK_LIVE] = RTK_LIST_OF("live", rtk_id, RTK_FIELD_OBJECT)},
    .events = brain_events,
    .derived_size = sizeof(brain_cache),
    .changed = follow_up,
};

/* ---- The public calls ---- */

rtk_brain_def rtk_brain_default(void) {
    rtk_brain_def def;
    rtk_struct_defaults(rtk_brain_kind.def, &def);
    return def;
}

rtk_status rtk_brain_create(rtk_world *world, const rtk_brain_def *def, rtk_brain *out) {
    rtk_brain_object *self = rtk_create(world, &rtk_brain_kind, def, 0);
    if (!self)
        return world->error.status;
    self->output = rtk_camera_at_rest();
    follow_up(world, self, NULL);
    if (out)
        out->id = self->object.id;
    return RTK_OK;
}

rtk_status rtk_brain_set_channels(rtk_world *world, rtk_brain brain, const char *const *channels,
                                  size_t count) {
    const rtk_brain_object *self = rtk_require(world, brain.id, &rtk_brain_kind);
    if (!self)
        return world->error.status;
    count = channels ? count : 0;
    rtk_name name;
    for (size_t i = 0; i < count; i++)
        RTK_TRY(rtk_intern(world, channels[i], &name));
    RTK_TRY(rtk_resize_items(self, RTK_CHANNELS, count));
    for (size_t i = 0; i < count; i++)
        ((rtk_name *)rtk_edit_items(self, RTK_CHANNELS))[i] = rtk_name_of(channels[i]);
    ((rtk_brain_object *)rtk_edit(self))->has_channels = channels != NULL;
    return RTK_OK;
}

bool rtk_brain_channels(const rtk_world *world, rtk_brain brain, const char **out, size_t capacity,
                        size_t *count) {
    const rtk_brain_object *self = rtk_lookup(world, brain.id, &rtk_brain_kind);
    *count = self ? rtk_item_count(self, RTK_CHANNELS) : 0;
    for (size_t i = 0; i < *count && i < capacity; i++)
        out[i] = rtk_text(world, ((const rtk_name *)rtk_items(self, RTK_CHANNELS))[i]);
    return self && self->has_channels;
}

rtk_status rtk_brain_output(rtk_world *world, rtk_brain brain, rtk_camera *out) {
    const rtk_brain_object *self = rtk_require(world, brain.id, &rtk_brain_kind);
    if (!self)
        return world->error.status;
    *out = rtk_brain_shown(world, self);
    return RTK_OK;
}

static bool is_shown_by(const rtk_vcam_object *manager, rtk_id child) {
    const rtk_chain_shot *shots = rtk_items(manager, RTK_SHOTS);
    for (uint32_t i = 0; i < rtk_item_count(manager, RTK_SHOTS); i++) {
        if (shots[i].vcam == child)
            return true;
    }
    return false;
}

bool rtk_brain_is_live(const rtk_world *world, rtk_brain brain, rtk_vcam vcam) {
    const rtk_brain_object *self = rtk_lookup(world, brain.id, &rtk_brain_kind);
    const rtk_vcam_object *at = rtk_lookup_vcam(world, vcam.id);
    while (self && at && !lists(self, RTK_LIVE, at->object.id)) {
        const rtk_vcam_object *manager = rtk_manager_of(world, at);
        at = manager && is_shown_by(manager, at->object.id) ? manager : NULL;
    }
    return self && at;
}

bool rtk_brain_blend(const rtk_world *world, rtk_brain brain, rtk_blend_progress *out) {
    const rtk_brain_object *self = rtk_lookup(world, brain.id, &rtk_brain_kind);
    if (!self)
        return false;
    bool blends = rtk_chain_blend(world, self, out);
    rtk_id alone = blends ? 0 : rtk_chain_destination(self);
    RTK_EACH_OVERRIDE(layer, world, self) {
        rtk_id a = layer->sides[0] ? layer->sides[0] : alone;
        rtk_id b = layer->sides[1] ? layer->sides[1] : alone;
        if (layer->weight > 0 && layer->weight < 1) {
            *out = (rtk_blend_progress){{rtk_alive(world, a) ? a : 0},
                                        {rtk_alive(world, b) ? b : 0},
                                        layer->weight,
                                        1,
                                        layer->weight};
            blends = true;
            alone = 0;
        } else if (layer->sides[layer->weight > 0]) {
            blends = false;
            alone = layer->sides[layer->weight > 0];
        }
    }
    return blends;
}
