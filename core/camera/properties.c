#include "camera/properties.h"

#include "base/value.h"
#include "camera/brain.h"
#include "world/declared.h"
#include "world/entity.h"
#include "world/events.h"
#include "world/property.h"

RTK_STATE_BEGIN
/* The source is the vcam that had this value, and the value stands in for it once it is destroyed.
 * It is 0 for blends that have collapsed, and the owner's own id for the result of the blend. */
typedef struct sample {
    rtk_id source;
    rtk_name name;
    rtk_stored value;
} sample;
RTK_STATE_END

static const rtk_field sample_fields[] = {
    RTK_STATE_OBJECT(sample, source),
    RTK_TEXT(sample, name, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE(sample, value),
};

static const rtk_field declared_fields[] = {
    RTK_TEXT(rtk_declared_property, name, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE_UINT64(rtk_declared_property, type),
    RTK_STATE(rtk_declared_property, value),
};

enum { DECLARED = RTK_ENTITY_PROPERTIES, SAMPLES };

const rtk_kind rtk_camera_properties_kind = {
    .name = "camera properties",
    .check = rtk_check_declared,
    .owned_by = "vcam|brain",
    .flags = RTK_KIND_INSEPARABLE,
    .size = sizeof(rtk_object),
    .lists = {[DECLARED] = RTK_LIST("declared", rtk_declared_property, declared_fields),
              [SAMPLES] = RTK_LIST("samples", sample, sample_fields)},
};

static const rtk_object *holder_of(const rtk_world *world, rtk_id owner) {
    return owner ? rtk_first_owned(world, owner, &rtk_camera_properties_kind) : NULL;
}

/* ---- Declaring ---- */

static const rtk_object *own_holder(const rtk_world *world, const void *vcam) {
    return holder_of(world, ((const rtk_object *)vcam)->id);
}

static const rtk_field *declared_field(rtk_world *world, const void *vcam, rtk_name name) {
    const rtk_object *holder = own_holder(world, vcam);
    return holder ? rtk_declared_properties.field(world, holder, name) : NULL;
}

static rtk_value get_declared(rtk_world *world, const void *vcam, rtk_name name) {
    const rtk_object *holder = own_holder(world, vcam);
    return holder ? rtk_declared_properties.get(world, holder, name) : rtk_nil_value();
}

static rtk_status set_declared(rtk_world *world, const void *vcam, rtk_name name, rtk_value value) {
    const rtk_object *holder = own_holder(world, vcam);
    return holder ? rtk_declared_properties.set(world, holder, name, value)
                  : rtk_refuse(world, RTK_NOT_FOUND, "is not declared");
}

static const char *declared_at(rtk_world *world, const void *vcam, size_t index) {
    const rtk_object *holder = own_holder(world, vcam);
    return holder ? rtk_declared_properties.name_at(world, holder, index) : NULL;
}

const rtk_dynamic_properties rtk_vcam_declared_properties = {declared_field, get_declared,
                                                             set_declared, declared_at};

rtk_status rtk_vcam_declare(rtk_world *world, rtk_vcam vcam, const char *name, rtk_value value) {
    const rtk_vcam_object *self = rtk_require_vcam(world, vcam.id);
    if (!self)
        return world->error.status;
    const rtk_object *old = holder_of(world, vcam.id);
    const rtk_object *holder =
        old ? old : rtk_create(world, &rtk_camera_properties_kind, NULL, vcam.id);
    if (!holder)
        return world->error.status;
    rtk_status status = rtk_declare(world, self, holder, name, value);
    if (status != RTK_OK && !old)
        rtk_remove(holder);
    return status;
}

/* ---- Reading ---- */

/* A camera shows what it declares, and then the rest of what it has blended. It is false past the
 * last of them. */
static bool shown_at(rtk_world *world, const rtk_object *holder, size_t index, sample *out) {
    size_t declared = rtk_item_count(holder, DECLARED);
    if (index < declared) {
        const rtk_declared_property *property =
            (const rtk_declared_property *)rtk_items(holder, DECLARED) + index;
        *out = (sample){holder->owner, property->name, property->value};
        return true;
    }
    index -= declared;
    const sample *samples = rtk_items(holder, SAMPLES);
    for (uint32_t i = 0; i < rtk_item_count(holder, SAMPLES); i++) {
        if (samples[i].source == holder->owner &&
            !rtk_declared_properties.field(world, holder, samples[i].name) && index-- == 0) {
            *out = samples[i];
            return true;
        }
    }
    return false;
}

const char *rtk_camera_property_at(rtk_world *world, rtk_id camera, size_t index, rtk_value *out) {
    const rtk_object *holder = holder_of(world, camera);
    sample found;
    if (!holder || !shown_at(world, holder, index, &found))
        return NULL;
    rtk_value value = rtk_value_load(world, &found.value);
    if (out)
        *out = value.type == RTK_TYPE_OBJECT && !rtk_alive(world, value.object) ? rtk_nil_value()
                                                                                : value;
    return rtk_text(world, found.name);
}

rtk_value rtk_camera_property(rtk_world *world, rtk_id camera, const char *name) {
    const char *each;
    rtk_value value;
    for (size_t i = 0; name && (each = rtk_camera_property_at(world, camera, i, &value)); i++) {
        if (strcmp(each, name) == 0)
            return value;
    }
    return rtk_nil_value();
}

/* ---- Blending ---- */

typedef RTK_ARRAY(sample) sample_array;

static void free_scratch(rtk_world *world, void *context) {
    rtk_array_free(&world->allocator, (sample_array *)context);
}

static const rtk_system scratch_system = {.context_size = sizeof(sample_array),
                                          .destroy = free_scratch};

/* A list is built here and then written, so that one which has not changed is no edit. */
typedef struct draft {
    rtk_world *world;
    rtk_id owner;
    const rtk_object *old;
    sample_array *samples;
    bool failed;
} draft;

static draft open_draft(rtk_world *world, rtk_id owner) {
    draft self = {world, owner, holder_of(world, owner),
                  rtk_system_context(world, &scratch_system)};
    self.failed = !self.samples;
    if (self.samples)
        self.samples->count = 0;
    return self;
}

static void close_draft(const draft *self) {
    rtk_world *world = self->world;
    if (self->failed) {
        rtk_defer(world, rtk_out_of_memory(&world->error));
        return;
    }
    size_t count = self->samples->count;
    const rtk_object *holder = self->old;
    if (!holder && !count)
        return;
    holder = holder ? holder : rtk_create(world, &rtk_camera_properties_kind, NULL, self->owner);
    rtk_status status = holder ? rtk_resize_items(holder, SAMPLES, count) : world->error.status;
    rtk_defer(world, status);
    if (status == RTK_OK && count)
        rtk_write(holder, rtk_items(holder, SAMPLES), self->samples->items, count * sizeof(sample));
}

static void add(draft *self, sample item) {
    self->failed = self->failed || !rtk_array_push(&self->world->allocator, self->samples, item);
}

static size_t count_of(const draft *self) {
    return self->failed ? 0 : self->samples->count;
}

static void keep(draft *self, const rtk_object *holder, rtk_id source) {
    for (uint32_t i = 0; holder && i < rtk_item_count(holder, SAMPLES); i++) {
        const sample *item = (const sample *)rtk_items(holder, SAMPLES) + i;
        if (item->source == source)
            add(self, *item);
    }
}

/* Takes a vcam's values once: from the vcam while it lives, and otherwise from last time. */
static void take(draft *self, rtk_id vcam) {
    for (size_t i = 0; i < count_of(self); i++) {
        if (self->samples->items[i].source == vcam)
            return;
    }
    if (!rtk_alive(self->world, vcam)) {
        keep(self, self->old, vcam);
        return;
    }
    const rtk_object *holder = holder_of(self->world, vcam);
    sample item;
    for (size_t i = 0; holder && shown_at(self->world, holder, i, &item); i++)
        add(self, item);
}

static bool is_number(rtk_value value) {
    return value.type == RTK_TYPE_NUMBER || value.type == RTK_TYPE_INTEGER;
}

static double number_of(rtk_value value) {
    return value.type == RTK_TYPE_INTEGER ? (double)value.integer : value.number;
}

/* What has nothing between two values changes halfway. */
static rtk_stored mix_values(rtk_world *world, rtk_stored from, rtk_stored to, float weight) {
    rtk_value a = rtk_value_load(world, &from), b = rtk_value_load(world, &to);
    bool has_floats = a.type == b.type && rtk_type_floats(a.type);
    if (weight <= 0 || weight >= 1 || !(has_floats || (is_number(a) && is_number(b))))
        return weight < 0.5F ? from : to;
    if (!has_floats)
        a = rtk_number_value(number_of(a) + (number_of(b) - number_of(a)) * weight);
    else if (a.type == RTK_TYPE_QUAT)
        a.quat = rtk_quat_slerp(a.quat, b.quat, weight);
    for (uint32_t i = 0; a.type != RTK_TYPE_QUAT && i < rtk_type_floats(a.type); i++)
        a.floats[i] = rtk_lerpf(a.floats[i], b.floats[i], weight);
    rtk_defer(world, rtk_value_store(world, a, &from));
    return from;
}

/* Blends one source's values into another's. A value that only one of them has is kept as it is. */
static void blend(draft *self, rtk_id into, rtk_id source, float weight) {
    for (size_t i = 0, count = count_of(self); i < count && !self->failed; i++) {
        sample item = self->samples->items[i], *beneath = NULL;
        if (item.source != source)
            continue;
        for (size_t j = 0; j < self->samples->count && !beneath; j++) {
            sample *each = &self->samples->items[j];
            beneath = each->source == into && each->name == item.name ? each : NULL;
        }
        if (beneath)
            beneath->value = mix_values(self->world, beneath->value, item.value, weight);
        else
            add(self, (sample){into, item.name, item.value});
    }
}

void rtk_compose_chain_properties(rtk_world *world, const void *chooser) {
    uint32_t count = rtk_item_count(chooser, RTK_SHOTS);
    if (!count || !rtk_first(world, &rtk_camera_properties_kind))
        return;
    const rtk_chain_shot *shots = rtk_items(chooser, RTK_SHOTS);
    draft self = open_draft(world, ((const rtk_object *)chooser)->id);
    for (uint32_t i = 0; i < count; i++) {
        take(&self, shots[i].vcam);
        blend(&self, self.owner, shots[i].vcam, shots[i].weight);
    }
    close_draft(&self);
}

void rtk_collapse_oldest_properties(rtk_world *world, const void *chooser) {
    if (!own_holder(world, chooser))
        return;
    const rtk_chain_shot *shots = rtk_items(chooser, RTK_SHOTS);
    draft self = open_draft(world, ((const rtk_object *)chooser)->id);
    keep(&self, self.old, self.owner);
    for (uint32_t i = 0; i < rtk_item_count(chooser, RTK_SHOTS); i++)
        take(&self, shots[i].vcam);
    if (shots[0].vcam)
        blend(&self, 0, shots[0].vcam, 1);
    blend(&self, 0, shots[1].vcam, shots[1].weight);
    close_draft(&self);
}

void rtk_compose_override_properties(rtk_world *world, const rtk_override_object *layer,
                                     bool has_picture) {
    if (!rtk_first(world, &rtk_camera_properties_kind))
        return;
    /* The layer's result is gathered under its own id, and what lies beneath under the brain's. */
    const rtk_object *beneath = holder_of(world, layer->brain);
    draft self = open_draft(world, layer->object.id);
    for (size_t i = 0; i < RTK_COUNT(layer->sides); i++) {
        if (layer->sides[i])
            take(&self, layer->sides[i]);
    }
    if (rtk_runs(world, layer))
        close_draft(&self);
    if (has_picture)
        keep(&self, beneath, layer->brain);
    size_t first_result = count_of(&self);
    for (size_t i = layer->weight < 1 ? 0 : 1; i <= (layer->weight > 0 ? 1 : 0); i++)
        blend(&self, self.owner, layer->sides[i] ? layer->sides[i] : layer->brain, layer->weight);

    /* The brain's list then has its stand-ins as before, and that result in place of its own. */
    size_t results = count_of(&self) - first_result;
    for (size_t i = 0; !self.failed && i < results; i++) {
        self.samples->items[i] = self.samples->items[first_result + i];
        self.samples->items[i].source = layer->brain;
    }
    if (!self.failed)
        self.samples->count = results;
    for (uint32_t i = 0; beneath && i < rtk_item_count(beneath, SAMPLES); i++) {
        const sample *item = (const sample *)rtk_items(beneath, SAMPLES) + i;
        if (item->source != layer->brain)
            add(&self, *item);
    }
    self.owner = layer->brain;
    self.old = beneath;
    close_draft(&self);
}
