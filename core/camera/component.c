#include "camera/component.h"

#include "base/field.h"
#include "base/value.h"

const rtk_asset_kind rtk_component_asset_kinds[] = {
    [RTK_BODY] = {RTK_BODY_FAMILY, "component", sizeof(rtk_component)},
    [RTK_AIM] = {RTK_AIM_FAMILY, "component", sizeof(rtk_component)},
    [RTK_NOISE] = {RTK_NOISE_FAMILY, "component", sizeof(rtk_component)},
    [RTK_EXTENSION] = {RTK_EXTENSION_FAMILY, "component", sizeof(rtk_component)},
};

/* ---- The asset ---- */

static size_t settings_size(const rtk_component_type *type) {
    return type->settings ? RTK_WORDS_FOR(type->settings->size) : 0;
}

static rtk_status check_type(const rtk_component_type *type, rtk_error *error) {
    if (!type || !type->name || (unsigned)type->slot > RTK_EXTENSION)
        return rtk_fail(error, RTK_INVALID, "a component type needs a name and a slot");
    if (type->memory_size > RTK_MAX_COMPONENT_SIZE ||
        settings_size(type) + type->memory_size > RTK_MAX_COMPONENT_SIZE)
        return rtk_fail(error, RTK_LIMIT, "%s: settings and memory are past the limit of %d bytes",
                        type->name, RTK_MAX_COMPONENT_SIZE);
    if (type->memory && type->memory->size != type->memory_size)
        return rtk_fail(error, RTK_INVALID, "%s: memory_size is not that of its table", type->name);
    return RTK_OK;
}

/* Copies a definition field by field, taking its text and assets along. */
static bool keep_fields(rtk_asset *asset, const rtk_struct *table, const char *from, char *to) {
    for (size_t i = 0; i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (!rtk_field_holds_data(field))
            continue;
        if (field->nested) {
            if (!keep_fields(asset, field->nested, from + field->offset, to + field->offset))
                return false;
            continue;
        }
        rtk_value value = rtk_field_read(field, from);
        if (!field->choices && !rtk_asset_keep_value(asset, &value))
            return false;
        rtk_field_write(field, to, value);
        if (value.type == RTK_TYPE_TEXT)
            asset->digest = rtk_hash_word(asset->digest, rtk_name_of(value.text));
        else if (value.type != RTK_TYPE_ASSET && field->type != RTK_FIELD_OBJECT)
            asset->digest =
                rtk_hash_bytes(asset->digest, to + field->offset, rtk_field_size(field));
    }
    return true;
}

rtk_status rtk_component_create(const rtk_allocator *allocator, const rtk_component_type *type,
                                const void *def, rtk_component **out, rtk_error *error) {
    RTK_TRY(check_type(type, error));
    uint64_t defaults[RTK_MAX_COMPONENT_SIZE / sizeof(uint64_t)];
    if (type->settings && !def) {
        rtk_struct_defaults(type->settings, defaults);
        def = defaults;
    }
    if (type->settings)
        RTK_TRY_AT(rtk_struct_check(type->settings, def, error), error, "%s: ", type->name);
    rtk_component *self =
        rtk_asset_create(allocator, &rtk_component_asset_kinds[type->slot], type->name);
    if (!self)
        return rtk_out_of_memory(error);
    self->type = type;
    self->def = rtk_arena_allocate(&self->asset.arena, 1, settings_size(type));
    if (!self->def ||
        (type->settings && !keep_fields(&self->asset, type->settings, def, self->def))) {
        rtk_release(self);
        return rtk_out_of_memory(error);
    }
    *out = self;
    return RTK_OK;
}

/* ---- Kinds for a host's types, which each world makes when it first meets one ---- */

typedef struct host_kind {
    rtk_component_kind kind;
    rtk_field rows[RTK_COMPONENT_ROWS];
    rtk_struct fields;
    struct host_kind *next;
} host_kind;

static void free_host_kinds(rtk_world *world, void *context) {
    for (host_kind *kind = *(host_kind **)context, *next; kind; kind = next) {
        next = kind->next;
        rtk_free(&world->allocator, kind);
    }
}

static const rtk_system host_kinds = {.context_size = sizeof(host_kind *),
                                      .destroy = free_host_kinds};

static void describe(host_kind *made, const rtk_component_type *type) {
    size_t memory_at = sizeof(rtk_live_component) + settings_size(type);
    /* Memory that the host has given no table is described as plain bytes. */
    rtk_field_type bytes = type->memory_size ? RTK_FIELD_UINT8 : RTK_FIELD_PADDING;
    size_t settings = type->settings ? type->settings->size : 0;
    const rtk_field rows[] = RTK_COMPONENT_STATE(
        settings, type->memory_size, type->memory ? RTK_FIELD_STRUCT : bytes, type->memory);
    memcpy(made->rows, rows, sizeof rows);
    made->fields = (rtk_struct){type->name, 0, made->rows, RTK_COMPONENT_ROWS};
    made->kind.type = type;
    made->kind.kind = (rtk_kind){.name = type->name,
                                 .family = rtk_component_asset_kinds[type->slot].name,
                                 .help = type->help,
                                 .size = memory_at + RTK_WORDS_FOR(type->memory_size),
                                 .def = type->settings,
                                 .def_offset = sizeof(rtk_live_component),
                                 .fields = &made->fields};
}

static const rtk_component_kind *kind_for(rtk_world *world, const rtk_component_type *type) {
    const rtk_component_kind *shared = type->internal;
    if (shared && shared->type == type)
        return shared;
    host_kind **link = rtk_system_context(world, &host_kinds);
    if (!link)
        return NULL;
    while (*link && (*link)->kind.type != type)
        link = &(*link)->next;
    if (!*link) {
        *link = rtk_allocate(&world->allocator, 1, sizeof **link);
        if (!*link) {
            (void)rtk_out_of_memory(&world->error);
            return NULL;
        }
        describe(*link, type);
    }
    return &(*link)->kind;
}

const rtk_kind *rtk_component_kind_in(rtk_world *world, const rtk_component *asset) {
    const rtk_component_kind *kind = kind_for(world, asset->type);
    return kind ? &kind->kind : NULL;
}

/* ---- The live component ---- */

const rtk_live_component *rtk_component_instantiate(rtk_world *world, const rtk_component *asset,
                                                    rtk_id vcam) {
    const rtk_component_kind *kind = kind_for(world, asset->type);
    const rtk_live_component *live = kind ? rtk_create(world, &kind->kind, asset->def, vcam) : NULL;
    if (!live || !kind->created || kind->created(world, live) == RTK_OK)
        return live;
    rtk_remove(live);
    return NULL;
}

/* It writes in place, and counts as edited only if it has changed anything. */
static void call(const rtk_live_component *live, rtk_component_function *function,
                 rtk_camera_step *step, rtk_camera *camera) {
    const rtk_component_type *type = rtk_type_of_component(live);
    if (!rtk_is_alive(live))
        return;
    char *settings = (char *)(live + 1);
    size_t size = rtk_kind_of(live)->size - sizeof *live;
    char before[RTK_MAX_COMPONENT_SIZE];
    memcpy(before, settings, size);

    bool snap = step->snap;
    step->component = live->object.id;
    step->snap |= !live->primed;
    function(settings, settings + settings_size(type), step, camera);
    step->snap = snap;
    if (memcmp(before, settings, size) != 0)
        rtk_edit(live);
}

void rtk_component_run(const rtk_live_component *live, rtk_phase phase, rtk_camera_step *step,
                       rtk_camera *camera) {
    rtk_component_function *function = rtk_type_of_component(live)->run[phase];
    if (function)
        call(live, function, step, camera);
}

void rtk_component_constrain(const rtk_live_component *live, rtk_camera_step *step,
                             rtk_camera *camera) {
    call(live, rtk_type_of_component(live)->constrain, step, camera);
}

void rtk_component_preview(const rtk_live_component *live, const rtk_camera_step *step,
                           rtk_camera *camera) {
    const rtk_component_kind *kind = live ? (const rtk_component_kind *)rtk_kind_of(live) : NULL;
    if (!kind || kind->type->internal != kind || kind->created)
        return;
    uint64_t copy[RTK_MAX_COMPONENT_SIZE / sizeof(uint64_t)];
    memcpy(copy, live + 1, kind->kind.size - sizeof *live);
    kind->type->run[RTK_UPDATE](copy, (char *)copy + settings_size(kind->type), step, camera);
}

rtk_status rtk_check_range(const char *name, rtk_vec2 range, rtk_error *error) {
    if (range.x > range.y)
        return rtk_fail(error, RTK_INVALID, "%s: the least (%g) must come before the greatest (%g)",
                        name, range.y, range.x);
    return RTK_OK;
}

const char *rtk_camera_step_text(const rtk_camera_step *step, uint64_t key) {
    return rtk_text(step->world, key);
}

const void *rtk_camera_step_asset(const rtk_camera_step *step, uint64_t key) {
    return rtk_held(step->world, key);
}

void rtk_camera_step_fail(const rtk_camera_step *step, const char *message) {
    rtk_defer(step->world, rtk_world_fail(step->world, message));
}
