#include "world/property.h"

#include "base/field.h"
#include "base/maths.h"
#include "world/events.h"
#include "world/reserved.h"

#include <stdio.h>
#include <string.h>

/* ---- What every object has ---- */

rtk_value rtk_object_name(rtk_world *world, const void *object) {
    return rtk_text_value(rtk_text(world, ((const rtk_object *)object)->name));
}

static rtk_status set_name(rtk_world *world, const void *object, rtk_value value) {
    (void)world;
    return rtk_set_name(object, value.type == RTK_TYPE_TEXT ? value.text : NULL);
}

static rtk_value get_rewindable(rtk_world *world, const void *object) {
    (void)world;
    return rtk_bool_value(!((const rtk_object *)object)->immune);
}

static rtk_status set_rewindable(rtk_world *world, const void *object, rtk_value value) {
    if (object == world->root)
        return rtk_refuse(world, RTK_INVALID, "the world itself always rewinds");
    ((rtk_object *)rtk_edit(object))->immune = !value.boolean;
    return RTK_OK;
}

static const rtk_field object_fields[] = {
    RTK_TEXT(rtk_object, name, "What `world:find` and messages know it by.", .set = set_name),
    RTK_GETTER(RTK_FIELD_BOOL, "rewindable", get_rewindable,
               "False makes it, and all that belongs to it, immune to every rewind.",
               .set = set_rewindable),
    RTK_STATE_OBJECT(rtk_object, id),
    RTK_STATE_OBJECT(rtk_object, owner),
    RTK_STATE(rtk_object, immune),
    RTK_PADDING(rtk_object, unused),
};

const rtk_struct rtk_object_fields = {RTK_STRUCT("object", rtk_object, object_fields)};

/* ---- Single fields of state ---- */

_Static_assert(sizeof(rtk_stored) == RTK_STORED_VALUE_SIZE, "RTK_FIELD_VALUE is an rtk_stored");

const rtk_field *rtk_field_for_type(rtk_type type) {
    static const rtk_field fields[] = {
        [RTK_TYPE_BOOL] = {"value", .type = RTK_FIELD_BOOL},
        [RTK_TYPE_INTEGER] = {"value", .type = RTK_FIELD_DOUBLE},
        [RTK_TYPE_NUMBER] = {"value", .type = RTK_FIELD_DOUBLE},
        [RTK_TYPE_VEC2] = {"value", .type = RTK_FIELD_VEC2},
        [RTK_TYPE_VEC3] = {"value", .type = RTK_FIELD_VEC3},
        [RTK_TYPE_QUAT] = {"value", .type = RTK_FIELD_QUAT},
        [RTK_TYPE_COLOR] = {"value", .type = RTK_FIELD_COLOR},
        [RTK_TYPE_TEXT] = {"value", .type = RTK_FIELD_TEXT},
        [RTK_TYPE_OBJECT] = {"value", .type = RTK_FIELD_OBJECT},
        [RTK_TYPE_ASSET] = {"value", .type = RTK_FIELD_ASSET},
    };
    return type != RTK_TYPE_NIL && (size_t)type < RTK_COUNT(fields) ? &fields[type] : NULL;
}

static rtk_status check_object(rtk_world *world, const rtk_field *field, rtk_value value) {
    if (value.type != RTK_TYPE_OBJECT)
        return RTK_OK;
    const rtk_object *object = rtk_require(world, value.object, NULL);
    if (!object)
        return world->error.status;
    if (field->refers_to &&
        !rtk_field_takes(field, rtk_kind_of(object)->name, rtk_kind_of(object)->family))
        return rtk_refuse(world, RTK_INVALID, "expected %s, got %s", field->refers_to,
                          rtk_label_of(object).text);
    return RTK_OK;
}

rtk_status rtk_accept(rtk_world *world, const rtk_field *field, rtk_value *value) {
    RTK_TRY(rtk_field_accept(field, value, &world->error));
    return check_object(world, field, *value);
}

rtk_status rtk_accept_place(rtk_world *world, const rtk_vec3 *position, const rtk_quat *rotation,
                            rtk_vec3 *position_out, rtk_quat *rotation_out) {
    if (position && !rtk_vec3_finite(*position)) {
        rtk_value place = rtk_vec3_value(*position);
        RTK_TRY_AT(rtk_accept(world, rtk_field_for_type(place.type), &place), &world->error,
                   "position: ");
    }
    rtk_quat unit = RTK_IDENTITY;
    if (rotation) {
        rtk_value turn = rtk_quat_value(*rotation);
        RTK_TRY_AT(rtk_accept(world, rtk_field_for_type(turn.type), &turn), &world->error,
                   "rotation: ");
        unit = turn.quat;
    }
    if (position_out)
        *position_out = position ? *position : RTK_ZERO;
    if (rotation_out)
        *rotation_out = unit;
    return RTK_OK;
}

rtk_status rtk_check_argument(rtk_world *world, const void *object, const char *name,
                              rtk_value *value) {
    const rtk_field *field = rtk_field_for_type(value->type);
    rtk_status status =
        field ? rtk_accept(world, field, value) : rtk_refuse(world, RTK_INVALID, "must be given");
    if (status != RTK_OK)
        rtk_error_prepend(&world->error, "%s: %s: ", rtk_label_of(object).text, name);
    return status;
}

static rtk_value absent_as_nil(const rtk_world *world, rtk_value value) {
    bool absent = value.type == RTK_TYPE_OBJECT && !rtk_lookup_any(world, value.object);
    return absent ? rtk_nil_value() : value;
}

static rtk_value read_state(const rtk_world *world, const rtk_field *field, const void *instance) {
    if (!rtk_field_is_held(field))
        return absent_as_nil(world, rtk_field_read(field, instance));
    uint64_t key;
    memcpy(&key, (const char *)instance + field->offset, sizeof key);
    return field->type == RTK_FIELD_TEXT ? rtk_text_value(rtk_text(world, key))
                                         : rtk_asset_value(rtk_held(world, key));
}

static rtk_status write_state(rtk_world *world, const rtk_field *field, void *instance,
                              rtk_value value) {
    if (!rtk_field_is_held(field)) {
        rtk_field_write(field, instance, value);
        return RTK_OK;
    }
    rtk_stored stored;
    RTK_TRY(rtk_value_store(world, value, &stored));
    memcpy((char *)instance + field->offset, stored.content, sizeof(uint64_t));
    return RTK_OK;
}

/* ---- Whole definitions ---- */

static rtk_status check_objects(rtk_world *world, const rtk_struct *table, const char *def) {
    for (size_t i = 0; i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (field->flags & RTK_COMPUTED)
            continue;
        if (field->nested)
            RTK_TRY_AT(check_objects(world, field->nested, def + field->offset), &world->error,
                       "%s.", field->name);
        else if (field->type == RTK_FIELD_OBJECT)
            RTK_TRY_AT(check_object(world, field, rtk_field_read(field, def)), &world->error,
                       "%s: ", field->name);
    }
    return RTK_OK;
}

rtk_status rtk_def_check(rtk_world *world, const rtk_struct *table, const void *def) {
    if (!def)
        return rtk_refuse(world, RTK_INVALID, "the definition is missing");
    RTK_TRY(rtk_struct_check(table, def, &world->error));
    return check_objects(world, table, def);
}

rtk_status rtk_def_store(rtk_world *world, const rtk_struct *table, const void *def, void *state) {
    for (size_t i = 0; i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (field->get)
            continue;
        if (field->nested) {
            RTK_TRY(rtk_def_store(world, field->nested, (const char *)def + field->offset,
                                  (char *)state + field->offset));
            continue;
        }
        rtk_value value = rtk_field_read(field, def);
        if (value.type == RTK_TYPE_QUAT)
            RTK_TRY(rtk_field_accept(field, &value, &world->error));
        RTK_TRY(write_state(world, field, state, value));
    }
    return RTK_OK;
}

void rtk_def_load(const rtk_world *world, const rtk_struct *table, const void *state, void *def) {
    memset(def, 0, table->size);
    for (size_t i = 0; i < table->field_count; i++) {
        const rtk_field *field = &table->fields[i];
        if (field->nested)
            rtk_def_load(world, field->nested, (const char *)state + field->offset,
                         (char *)def + field->offset);
        else if (!field->get)
            rtk_field_write(field, def, read_state(world, field, state));
    }
}

/* ---- Paths ---- */

static bool property_in(const rtk_struct *table, size_t base, const char *name, size_t length,
                        rtk_property *out) {
    *out = (rtk_property){out->object, rtk_field_find(table, name, length), table, base, 0};
    return out->field != NULL;
}

const rtk_field *rtk_own_field(rtk_world *world, const void *object, const char *name,
                               size_t length) {
    const rtk_kind *kind = rtk_kind_of(object);
    const rtk_field *own =
        kind->dynamic ? kind->dynamic->field(world, object, rtk_name_of_bytes(name, length)) : NULL;
    return own && !rtk_is_reserved(rtk_reserved_fields, kind, name, length) ? own : NULL;
}

bool rtk_property_of(rtk_world *world, const void *object, const char *name, size_t length,
                     rtk_property *out) {
    const rtk_kind *kind = rtk_kind_of(object);
    out->object = ((const rtk_object *)object)->id;
    const rtk_field *own = rtk_own_field(world, object, name, length);
    if (own) {
        *out = (rtk_property){out->object, own, .dynamic = rtk_name_of_bytes(name, length)};
        return true;
    }
    return property_in(kind->fields, 0, name, length, out) ||
           property_in(&rtk_object_fields, 0, name, length, out) ||
           property_in(kind->def, kind->def_offset, name, length, out);
}

bool rtk_property_within(const rtk_property *nested, const char *name, size_t length,
                         rtk_property *out) {
    rtk_property outer = *nested;
    out->object = outer.object;
    return property_in(outer.field->nested, outer.base + outer.field->offset, name, length, out);
}

void rtk_suggest_properties(rtk_world *world, const void *object, rtk_suggestion *suggestion) {
    const rtk_kind *kind = rtk_kind_of(object);
    rtk_suggest_fields(suggestion, kind->fields);
    rtk_suggest_fields(suggestion, &rtk_object_fields);
    rtk_suggest_fields(suggestion, kind->def);
    const char *own;
    for (size_t i = 0; kind->dynamic && (own = kind->dynamic->name_at(world, object, i)); i++)
        rtk_suggest(suggestion, own);
}

static rtk_status refuse_unknown(rtk_world *world, const void *object, const rtk_struct *nested,
                                 const char *name, size_t length) {
    char wrong[128];
    snprintf(wrong, sizeof wrong, "%.*s", (int)length, name);
    rtk_suggestion suggestion = {.wrong = wrong};
    if (nested)
        rtk_suggest_fields(&suggestion, nested);
    else
        rtk_suggest_properties(world, object, &suggestion);
    rtk_error_set_unknown(&world->error, "property", &suggestion);
    rtk_error_prepend(&world->error, "%s: ", rtk_label_of(object).text);
    return RTK_NOT_FOUND;
}

/* A path may go on into what an object owns by its kind's name, as in "physics.velocity". */
static const rtk_object *part_named(const rtk_world *world, const rtk_object *owner,
                                    const char *name, size_t length) {
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *kind = world->store.pools.items[i]->kind;
        if (strncmp(kind->name, name, length) == 0 && !kind->name[length])
            return rtk_first_owned(world, owner->id, kind);
    }
    return NULL;
}

rtk_status rtk_property_find(rtk_world *world, rtk_id object, const char *path, rtk_property *out) {
    const rtk_object *at = rtk_require(world, object, NULL);
    if (!at)
        return world->error.status == RTK_DEAD ? RTK_DEAD : RTK_INVALID;
    if (!path)
        return rtk_refuse(world, RTK_INVALID, "the property's name is missing");
    for (const rtk_struct *nested = NULL;;) {
        size_t length = strcspn(path, ".");
        if (!(nested ? rtk_property_within(out, path, length, out)
                     : rtk_property_of(world, at, path, length, out))) {
            const rtk_object *part =
                !nested && path[length] ? part_named(world, at, path, length) : NULL;
            if (!part)
                return refuse_unknown(world, at, nested, path, length);
            at = part;
            path += length + 1;
            continue;
        }
        if (!path[length])
            return RTK_OK;
        nested = out->field->nested;
        if (!nested) {
            rtk_value next = rtk_property_get(world, at, out);
            if (next.type != RTK_TYPE_OBJECT)
                return rtk_refuse(world, RTK_NOT_FOUND, "%s: %.*s has no property '%s'",
                                  rtk_label_of(at).text, (int)length, path, path + length + 1);
            at = rtk_lookup_any(world, next.object);
        }
        path += length + 1;
    }
}

/* ---- Reading and writing ---- */

rtk_value rtk_property_get(rtk_world *world, const void *object, const rtk_property *property) {
    if (property->dynamic)
        return absent_as_nil(world,
                             rtk_kind_of(object)->dynamic->get(world, object, property->dynamic));
    if (property->field->get)
        return absent_as_nil(world, property->field->get(world, object));
    return read_state(world, property->field, (const char *)object + property->base);
}

/* Swaps in a field's new bytes, and back out if a rule that spans fields objects. */
static rtk_status commit(rtk_world *world, const void *object, const rtk_property *property,
                         const void *bytes) {
    const rtk_kind *kind = rtk_kind_of(object);
    char *self = rtk_edit(object);
    char *place = self + property->base + property->field->offset;
    size_t size = rtk_field_size(property->field);
    char old[RTK_LARGEST_NESTED];
    memcpy(old, place, size);
    memcpy(place, bytes, size);
    rtk_status status = RTK_OK;
    if (property->table && property->table->check)
        status = property->table->check(self + property->base, &world->error);
    if (status == RTK_OK && kind->def && kind->def != property->table && kind->def->check)
        status = kind->def->check(self + kind->def_offset, &world->error);
    if (status != RTK_OK)
        memcpy(place, old, size);
    else if (kind->changed)
        kind->changed(world, self, property->field);
    return status;
}

static rtk_status write_property(rtk_world *world, const void *object, const rtk_property *property,
                                 rtk_value value) {
    const rtk_field *field = property->field;
    if (!rtk_field_is_writable(field))
        return rtk_refuse(world, RTK_INVALID, "is read-only");
    if (field->nested)
        return rtk_refuse(world, RTK_INVALID, "is set one field at a time");
    rtk_value given = value;
    RTK_TRY(rtk_accept(world, field, &value));
    if (given.type == RTK_TYPE_INTEGER && field == rtk_field_for_type(RTK_TYPE_NUMBER))
        value = given; /* A property of no fixed width keeps an integer as it is. */
    if (property->dynamic)
        return rtk_kind_of(object)->dynamic->set(world, object, property->dynamic, value);
    if (field->set)
        return field->set(world, object, value);
    rtk_field alone = {.type = field->type, .choices = field->choices};
    rtk_stored bytes = {{0}};
    RTK_TRY(write_state(world, &alone, &bytes, value));
    return commit(world, object, property, &bytes);
}

static rtk_status with_place(rtk_world *world, const void *object, const rtk_property *property,
                             const char *separator, rtk_status status) {
    if (status == RTK_OK)
        return RTK_OK;
    const char *own_name = rtk_text(world, property->dynamic);
    const rtk_kind *kind = rtk_kind_of(object);
    bool is_nested = property->table && property->table != kind->def &&
                     property->table != kind->fields && property->table != &rtk_object_fields;
    rtk_error_prepend(&world->error, "%s: %s%s%s%s", rtk_label_of(object).text,
                      is_nested ? property->table->name : "", is_nested ? "." : "",
                      own_name ? own_name : property->field->name, separator);
    return status;
}

rtk_status rtk_property_set(rtk_world *world, const void *object, const rtk_property *property,
                            rtk_value value) {
    return with_place(world, object, property, ": ",
                      write_property(world, object, property, value));
}

void rtk_property_load(const rtk_world *world, const void *object, const rtk_property *nested,
                       void *def) {
    rtk_def_load(world, nested->field->nested,
                 (const char *)object + nested->base + nested->field->offset, def);
}

rtk_status rtk_property_store(rtk_world *world, const void *object, const rtk_property *nested,
                              const void *def) {
    const rtk_struct *table = nested->field->nested;
    if (!rtk_field_is_writable(nested->field))
        return with_place(world, object, nested, ": ",
                          rtk_refuse(world, RTK_INVALID, "is read-only"));
    uint64_t bytes[RTK_LARGEST_NESTED / sizeof(uint64_t)] = {0};
    RTK_TRY(with_place(world, object, nested, ".", rtk_def_check(world, table, def)));
    RTK_TRY(rtk_def_store(world, table, def, bytes));
    return with_place(world, object, nested, ": ", commit(world, object, nested, bytes));
}

rtk_status rtk_get(rtk_world *world, rtk_id object, const char *path, rtk_value *out) {
    rtk_property property = {0};
    RTK_TRY(rtk_property_find(world, object, path, &property));
    *out = rtk_property_get(world, rtk_lookup_any(world, property.object), &property);
    return RTK_OK;
}

rtk_status rtk_set(rtk_world *world, rtk_id object, const char *path, rtk_value value) {
    rtk_property property = {0};
    RTK_TRY(rtk_property_find(world, object, path, &property));
    RTK_TRY(rtk_property_set(world, rtk_lookup_any(world, property.object), &property, value));
    return rtk_settle(world);
}

const char *rtk_own_property(rtk_world *world, rtk_id object, size_t index, rtk_value *out) {
    const rtk_object *self = rtk_lookup_any(world, object);
    const rtk_dynamic_properties *own = self ? rtk_kind_of(self)->dynamic : NULL;
    const char *name = own ? own->name_at(world, self, index) : NULL;
    if (name && out)
        *out = absent_as_nil(world, own->get(world, self, rtk_name_of(name)));
    return name;
}
