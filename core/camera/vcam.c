/* Creating vcams, and their settings. */
#include "camera/vcam.h"

#include "camera/properties.h"
#include "camera/target.h"
#include "camera/volume.h"
#include "world/events.h"
#include "world/property.h"

const rtk_vcam_object *rtk_require_vcam(rtk_world *world, rtk_id id) {
    const void *object = rtk_require(world, id, NULL);
    if (object && !rtk_is_vcam(object)) {
        rtk_error_set(&world->error, RTK_INVALID, "expected vcam, got %s",
                      rtk_label_of(object).text);
        return NULL;
    }
    return object;
}

/* ---- The order among equals ---- */

RTK_STATE_BEGIN
typedef struct order_counter {
    rtk_object object;
    int64_t latest;
} order_counter;
RTK_STATE_END

static const rtk_field counter_fields[] = {RTK_STATE_IN(order_counter, latest, 0, 0x1p62)};

const rtk_kind rtk_vcam_order_kind = {
    .name = "vcam order",
    .owned_by = "world",
    .size = sizeof(order_counter),
    .fields = RTK_TABLE(order_counter, counter_fields),
};

static const order_counter *counter_of(rtk_world *world) {
    const order_counter *counter = rtk_first(world, &rtk_vcam_order_kind);
    return counter ? counter : rtk_create(world, &rtk_vcam_order_kind, NULL, rtk_world_id(world));
}

void rtk_keep_order_above(rtk_world *world, const rtk_vcam_object *vcam) {
    const order_counter *counter = counter_of(world);
    if (counter && counter->latest < vcam->order && rtk_runs(world, counter))
        ((order_counter *)rtk_edit(counter))->latest = vcam->order;
}

static rtk_status raise_order(rtk_world *world, const rtk_vcam_object *vcam) {
    const order_counter *counter = counter_of(world);
    if (!counter)
        return world->error.status;
    ((rtk_vcam_object *)rtk_edit(vcam))->order = ++((order_counter *)rtk_edit(counter))->latest;
    return RTK_OK;
}

/* So a vcam that is refused once half made leaves the hash as it was. */
void rtk_vcam_give_back_order(rtk_world *world, const void *object) {
    const rtk_vcam_object *vcam = object;
    const order_counter *counter = rtk_first(world, &rtk_vcam_order_kind);
    if (!counter || counter->latest != vcam->order)
        return;
    if (counter->latest > 1)
        ((order_counter *)rtk_edit(counter))->latest--;
    else
        rtk_remove(counter);
}

bool rtk_vcam_outranks(const rtk_vcam_object *a, const rtk_vcam_object *b) {
    if (!b)
        return true;
    return a->def.priority != b->def.priority ? a->def.priority > b->def.priority
                                              : a->order > b->order;
}

static rtk_status set_priority(rtk_world *world, const void *object, rtk_value value) {
    const rtk_vcam_object *self = object;
    if (value.number > self->def.priority)
        RTK_TRY(raise_order(world, self));
    rtk_write(self, &self->def.priority, &value.number, sizeof value.number);
    return RTK_OK;
}

static rtk_status set_enabled(rtk_world *world, const void *object, rtk_value value) {
    const rtk_vcam_object *self = object;
    if (value.boolean && !self->def.enabled)
        RTK_TRY(raise_order(world, self));
    rtk_write(self, &self->def.enabled, &value.boolean, sizeof value.boolean);
    return RTK_OK;
}

/* ---- Targets ---- */

static rtk_status set_target(rtk_world *world, const rtk_vcam_object *self, const rtk_id *target,
                             rtk_value value) {
    rtk_id old = *target;
    rtk_edit(self);
    *(rtk_id *)target = value.type == RTK_TYPE_OBJECT ? value.object : 0;
    rtk_status status = rtk_check_no_camera_cycle(world, &self->object);
    if (status != RTK_OK)
        *(rtk_id *)target = old;
    return status;
}

static rtk_status set_follow(rtk_world *world, const void *object, rtk_value value) {
    const rtk_vcam_object *self = object;
    return set_target(world, self, &self->def.follow, value);
}

static rtk_status set_look_at(rtk_world *world, const void *object, rtk_value value) {
    const rtk_vcam_object *self = object;
    return set_target(world, self, &self->def.look_at, value);
}

static rtk_status set_volume(rtk_world *world, const void *object, rtk_value value) {
    const rtk_vcam_object *self = object;
    rtk_id volume = value.type == RTK_TYPE_OBJECT ? value.object : 0;
    RTK_TRY(rtk_check_volume(world, volume));
    rtk_write(self, &self->def.volume, &volume, sizeof volume);
    rtk_watch_volume(world, self);
    return RTK_OK;
}

/* ---- Components ---- */

static void remove_if_alive(rtk_world *world, rtk_id id) {
    const rtk_object *object = rtk_lookup_any(world, id);
    if (object)
        rtk_remove(object);
}

static rtk_status replace(rtk_world *world, const rtk_vcam_object *self, rtk_slot slot,
                          const rtk_component *asset) {
    const rtk_live_component *live =
        asset ? rtk_component_instantiate(world, asset, self->object.id) : NULL;
    if (asset && !live)
        return world->error.status;
    remove_if_alive(world, self->components[slot]);
    ((rtk_vcam_object *)rtk_edit(self))->components[slot] = live ? live->object.id : 0;
    return RTK_OK;
}

static rtk_status extend(rtk_world *world, const rtk_vcam_object *self,
                         const rtk_component *asset) {
    RTK_TRY(rtk_reserve_items(self, RTK_EXTENSIONS, rtk_item_count(self, RTK_EXTENSIONS) + 1));
    const rtk_live_component *live = rtk_component_instantiate(world, asset, self->object.id);
    return live ? rtk_append_item(self, RTK_EXTENSIONS, &live->object.id) : world->error.status;
}

static void remove_extensions(rtk_world *world, const rtk_vcam_object *self, uint32_t first,
                              uint32_t end) {
    while (end-- > first) {
        remove_if_alive(world, ((const rtk_id *)rtk_items(self, RTK_EXTENSIONS))[end]);
        rtk_remove_item(self, RTK_EXTENSIONS, end);
    }
}

rtk_status rtk_vcam_set_extensions(rtk_world *world, rtk_vcam vcam,
                                   const rtk_component *const *extensions, size_t count) {
    const rtk_vcam_object *self = rtk_require_vcam(world, vcam.id);
    if (!self)
        return world->error.status;
    for (size_t i = 0; i < count; i++) {
        if (!extensions[i] || extensions[i]->type->slot != RTK_EXTENSION)
            return rtk_refuse(world, RTK_INVALID, "%s: extensions[%zu]: expected extension, got %s",
                              rtk_label_of(self).text, i + 1,
                              extensions[i] ? extensions[i]->type->name : "none");
    }
    uint32_t old_count = rtk_item_count(self, RTK_EXTENSIONS);
    for (size_t i = 0; i < count; i++) {
        rtk_status status = extend(world, self, extensions[i]);
        if (status != RTK_OK) {
            remove_extensions(world, self, old_count, rtk_item_count(self, RTK_EXTENSIONS));
            return status;
        }
    }
    remove_extensions(world, self, 0, old_count);
    return rtk_settle(world);
}

size_t rtk_vcam_extensions(const rtk_world *world, rtk_vcam vcam, rtk_id *out, size_t capacity) {
    const rtk_vcam_object *self = rtk_lookup_vcam(world, vcam.id);
    size_t count = 0;
    for (uint32_t i = 0; self && i < rtk_item_count(self, RTK_EXTENSIONS); i++) {
        rtk_id id = ((const rtk_id *)rtk_items(self, RTK_EXTENSIONS))[i];
        if (rtk_alive(world, id) && count++ < capacity)
            out[count - 1] = id;
    }
    return count;
}

rtk_status rtk_vcam_add(rtk_world *world, rtk_vcam vcam, const rtk_component *component,
                        rtk_id *out) {
    const rtk_vcam_object *self = rtk_require_vcam(world, vcam.id);
    if (!self)
        return world->error.status;
    if (!component)
        return rtk_refuse(world, RTK_INVALID, "%s: the component is missing",
                          rtk_label_of(self).text);
    rtk_slot slot = component->type->slot;
    RTK_TRY(slot == RTK_EXTENSION ? extend(world, self, component)
                                  : replace(world, self, slot, component));
    const rtk_id *extensions = rtk_items(self, RTK_EXTENSIONS);
    if (out)
        *out = slot == RTK_EXTENSION ? extensions[rtk_item_count(self, RTK_EXTENSIONS) - 1]
                                     : self->components[slot];
    return rtk_settle(world);
}

#define SLOT_ACCESSORS(word, slot)                                                                 \
    static rtk_value get_##word(rtk_world *world, const void *object) {                            \
        (void)world;                                                                               \
        return rtk_object_value(((const rtk_vcam_object *)object)->components[slot]);              \
    }                                                                                              \
    static rtk_status set_##word(rtk_world *world, const void *object, rtk_value value) {          \
        return replace(world, object, slot, value.type == RTK_TYPE_ASSET ? value.asset : NULL);    \
    }

SLOT_ACCESSORS(body, RTK_BODY)
SLOT_ACCESSORS(aim, RTK_AIM)
SLOT_ACCESSORS(noise, RTK_NOISE)

/* "extension.deocclude" is the property "deocclude". */
static const char *extension_name(rtk_world *world, const void *vcam, uint32_t index) {
    const void *live =
        rtk_lookup_any(world, ((const rtk_id *)rtk_items(vcam, RTK_EXTENSIONS))[index]);
    if (!live)
        return NULL;
    const char *name = rtk_kind_of(live)->name, *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

static rtk_value get_extension(rtk_world *world, const void *object, rtk_name name) {
    for (uint32_t i = 0; i < rtk_item_count(object, RTK_EXTENSIONS); i++) {
        if (rtk_name_of(extension_name(world, object, i)) == name)
            return rtk_object_value(((const rtk_id *)rtk_items(object, RTK_EXTENSIONS))[i]);
    }
    return rtk_nil_value();
}

static const rtk_field *extension_field(rtk_world *world, const void *object, rtk_name name) {
    static const rtk_field field = {"extension", .type = RTK_FIELD_OBJECT, .flags = RTK_READ_ONLY};
    return get_extension(world, object, name).type == RTK_TYPE_OBJECT ? &field : NULL;
}

static const char *extension_at(rtk_world *world, const void *object, size_t index) {
    for (uint32_t i = 0; i < rtk_item_count(object, RTK_EXTENSIONS); i++) {
        const char *name = extension_name(world, object, i);
        if (name && index-- == 0)
            return name;
    }
    return NULL;
}

/* ---- Its own properties: its extensions, and those that it declares ---- */

static const rtk_field *own_field(rtk_world *world, const void *object, rtk_name name) {
    const rtk_field *declared = rtk_vcam_declared_properties.field(world, object, name);
    return declared ? declared : extension_field(world, object, name);
}

static rtk_value get_own(rtk_world *world, const void *object, rtk_name name) {
    return rtk_vcam_declared_properties.field(world, object, name)
               ? rtk_vcam_declared_properties.get(world, object, name)
               : get_extension(world, object, name);
}

static rtk_status set_own(rtk_world *world, const void *object, rtk_name name, rtk_value value) {
    return rtk_vcam_declared_properties.set(world, object, name, value);
}

static const char *own_at(rtk_world *world, const void *object, size_t index) {
    size_t extensions =
        rtk_vcam_extensions(world, (rtk_vcam){((const rtk_object *)object)->id}, NULL, 0);
    return index < extensions
               ? extension_at(world, object, index)
               : rtk_vcam_declared_properties.name_at(world, object, index - extensions);
}

const rtk_dynamic_properties rtk_vcam_properties = {own_field, get_own, set_own, own_at};

/* ---- The kind ---- */

static const char *const standby_names[] = {"always", "round_robin", "never", NULL};

static const rtk_field vcam_options[] = {
    RTK_NAME_OPTION(rtk_vcam_def),
    RTK_DOUBLE(rtk_vcam_def, priority, "A brain shows the enabled vcam with the highest.",
               .set = set_priority),
    RTK_BOOL(rtk_vcam_def, enabled, "Whether a brain may choose it.", .initial = {true},
             .set = set_enabled),
    RTK_TEXT(rtk_vcam_def, channel, "Which brains see it.", .initial_text = "default"),
    RTK_OBJECT(rtk_vcam_def, follow, "entity|group|vcam", "What its body moves with.",
               .set = set_follow),
    RTK_OBJECT(rtk_vcam_def, look_at, "entity|group|vcam",
               "What its aim turns to; with none, what it follows.", .set = set_look_at),
    RTK_VEC3(rtk_vcam_def, position, "Where it stands, or where its body has taken it.",
             .flags = RTK_WORLD_POINT),
    RTK_QUAT(rtk_vcam_def, rotation, "Where it looks, or where its aim has turned it.",
             .flags = RTK_LOOKS_BACK),
    RTK_NESTED(rtk_vcam_def, lens, &rtk_lens_table, "Its lens."),
    RTK_ASSET(rtk_vcam_def, body, "body", "Moves it. Reads as the live component.", .get = get_body,
              .set = set_body),
    RTK_ASSET(rtk_vcam_def, aim, "aim", "Turns it. Reads as the live component.", .get = get_aim,
              .set = set_aim),
    RTK_ASSET(rtk_vcam_def, noise, "noise", "Shakes it. Reads as the live component.",
              .get = get_noise, .set = set_noise),
    RTK_ENUM(rtk_vcam_def, standby, standby_names, "How often it updates when not in the picture."),
    RTK_ENUM(rtk_vcam_def, blend_hint, rtk_blend_hint_names, "The path of blends to and from it."),
    RTK_FLOAT(rtk_vcam_def, weight, "Its share in a mixer.", .initial = {1}, RTK_AT_LEAST(0)),
    RTK_BOOL(rtk_vcam_def, inherit_position, "Whether it goes live from where the picture is."),
    RTK_PADDING(rtk_vcam_def, unused),
    RTK_OBJECT(rtk_vcam_def, focus_target, "entity|group|vcam",
               "What its lens keeps in focus, in place of `lens.focus_distance`."),
    RTK_VEC3(rtk_vcam_def, focus_offset, "The point to keep sharp, in that target's axes."),
    RTK_FLOAT(rtk_vcam_def, focus_damping, "Seconds to pull focus 99% of the way to a new target.",
              RTK_AT_LEAST(0)),
    RTK_OBJECT(rtk_vcam_def, volume, "entity",
               "It may be chosen only while its target is inside this entity's shape.",
               .set = set_volume),
    RTK_OBJECT(rtk_vcam_def, volume_target, "entity|group",
               "Who must be inside; with none, its `follow`, or else its `look_at`."),
    RTK_DOUBLE(rtk_vcam_def, volume_margin,
               "How far outside the target must go to have left, in metres.", RTK_RANGE(0, 1e6)),
};

/* A smart brain would take a shift of the origin for a move of the targets on a frame. */
static void forget_fingerprint(rtk_world *world, void *def, rtk_vec3 by) {
    (void)world, (void)by;
    rtk_vcam_object *self = (void *)((char *)def - offsetof(rtk_vcam_object, def));
    self->fingerprint = RTK_UNWATCHED;
}

const rtk_struct rtk_vcam_options = {RTK_STRUCT("vcam", rtk_vcam_def, vcam_options),
                                     .shift = forget_fingerprint};

static void show_settings(rtk_vcam_object *self) {
    self->state.position = self->def.position;
    self->state.rotation = rtk_add_dutch(self->def.rotation, self->def.lens.dutch);
    self->state.lens = self->def.lens;
}

/* A vcam that is not being updated has nothing but its settings to show. */
void rtk_vcam_changed(rtk_world *world, void *object, const rtk_field *field) {
    (void)world;
    rtk_vcam_object *self = object;
    self->was_turned |= field->type == RTK_FIELD_QUAT;
    rtk_lens_resolve(&self->def.lens);
    if (!self->is_current)
        show_settings(self);
}

static const rtk_field sighting_fields[] = {
    RTK_STATE_OBJECT(rtk_sighting, id),
    RTK_STATE_POINT(rtk_sighting, position),
    RTK_STATE(rtk_sighting, warps),
};

const rtk_struct rtk_sighting_table = {RTK_STRUCT("sighting", rtk_sighting, sighting_fields)};

static const rtk_field vcam_fields[] = {RTK_VCAM_FIELDS};

/* A component may have been destroyed, but one that lives is the vcam's own and of its slot. */
static bool fits_slot(const rtk_world *world, const rtk_vcam_object *self, rtk_id id,
                      rtk_slot slot) {
    const rtk_kind *kind = rtk_kind_of_id(world, id);
    const rtk_object *live = rtk_lookup_any(world, id);
    return (!kind || rtk_kind_answers_to(kind, rtk_component_asset_kinds[slot].name)) &&
           (!live || live->owner == self->object.id);
}

rtk_status rtk_check_vcam(rtk_world *world, const void *object) {
    const rtk_vcam_object *self = object;
    for (rtk_slot slot = RTK_BODY; slot < RTK_EXTENSION; slot++)
        RTK_EXPECT(world, fits_slot(world, self, self->components[slot], slot), "components");
    const rtk_id *extensions = rtk_items(self, RTK_EXTENSIONS);
    for (uint32_t i = 0; i < rtk_item_count(self, RTK_EXTENSIONS); i++)
        RTK_EXPECT(world, fits_slot(world, self, extensions[i], RTK_EXTENSION), "extensions");
    return RTK_OK;
}

const rtk_vcam_kind rtk_plain_vcam_kind = {{
    .name = "vcam",
    .help = "A virtual camera: one shot, which a brain may choose.",
    .size = sizeof(rtk_vcam_object),
    .fields = &(const rtk_struct){RTK_STRUCT("vcam", rtk_vcam_object, vcam_fields)},
    .lists = {RTK_VCAM_LISTS},
    RTK_VCAM_KIND,
}};

/* ---- The public calls ---- */

rtk_vcam_def rtk_vcam_default(void) {
    rtk_vcam_def def;
    rtk_struct_defaults(&rtk_vcam_options, &def);
    return def;
}

static rtk_status furnish(rtk_world *world, rtk_vcam_object *self, const rtk_vcam_def *def) {
    rtk_lens_resolve(&self->def.lens);
    show_settings(self);
    RTK_TRY_AT(rtk_check_volume(world, def->volume), &world->error,
               "%s: volume: ", rtk_label_of(self).text);
    RTK_TRY_AT(rtk_check_no_camera_cycle(world, &self->object), &world->error,
               "%s: ", rtk_label_of(self).text);
    RTK_TRY(replace(world, self, RTK_BODY, def->body));
    RTK_TRY(replace(world, self, RTK_AIM, def->aim));
    RTK_TRY(replace(world, self, RTK_NOISE, def->noise));
    self->is_outside = def->volume != 0;
    RTK_TRY(raise_order(world, self));
    rtk_watch_volume(world, self);
    return RTK_OK;
}

rtk_status rtk_vcam_create_of_kind(rtk_world *world, const rtk_vcam_kind *kind,
                                   const rtk_vcam_def *def, rtk_vcam *out) {
    rtk_vcam_object *self = rtk_create(world, &kind->kind, def, 0);
    if (!self)
        return world->error.status;
    rtk_status status = furnish(world, self, def);
    if (status != RTK_OK)
        rtk_remove(self);
    else if (out)
        out->id = self->object.id;
    return status;
}

rtk_status rtk_vcam_create(rtk_world *world, const rtk_vcam_def *def, rtk_vcam *out) {
    return rtk_vcam_create_of_kind(world, &rtk_plain_vcam_kind, def, out);
}

rtk_status rtk_vcam_state(rtk_world *world, rtk_vcam vcam, rtk_camera *out) {
    const rtk_vcam_object *self = rtk_require_vcam(world, vcam.id);
    if (!self)
        return world->error.status;
    *out = self->state;
    return RTK_OK;
}

rtk_status rtk_vcam_snap(rtk_world *world, rtk_vcam vcam) {
    const rtk_vcam_object *self = rtk_require_vcam(world, vcam.id);
    if (!self)
        return world->error.status;
    for (const rtk_object *at = &self->object; at; at = rtk_next_descendant(self, at)) {
        if (rtk_is_vcam(at))
            ((rtk_vcam_object *)rtk_edit(at))->is_current = false;
    }
    return RTK_OK;
}

rtk_status rtk_vcam_prioritize(rtk_world *world, rtk_vcam vcam) {
    const rtk_vcam_object *self = rtk_require_vcam(world, vcam.id);
    return self ? raise_order(world, self) : world->error.status;
}

void rtk_vcam_activate(rtk_world *world, const rtk_vcam_object *vcam, rtk_id previous,
                       const rtk_camera *picture) {
    if (!rtk_runs(world, vcam))
        return;
    rtk_vcam_object *self = rtk_edit(vcam);
    self->activating = true;
    self->predecessor = previous;
    if (picture && self->def.inherit_position) {
        self->inheriting = true;
        self->def.position = picture->position;
        self->def.rotation = rtk_add_dutch(picture->rotation, -picture->lens.dutch);
    }
}
