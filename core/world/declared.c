/* The properties that an entity or a vcam declares for itself. They are sorted by key, so that the
 * order in which they were declared cannot reach the hash. */
#include "world/declared.h"

#include "world/entity.h"
#include "world/property.h"
#include "world/reserved.h"

static uint32_t place_of(const void *entity, rtk_name name) {
    const rtk_declared_property *properties = rtk_items(entity, RTK_ENTITY_PROPERTIES);
    uint32_t low = 0, high = rtk_item_count(entity, RTK_ENTITY_PROPERTIES);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (properties[middle].name < name)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const rtk_declared_property *find(const void *entity, rtk_name name) {
    const rtk_declared_property *properties = rtk_items(entity, RTK_ENTITY_PROPERTIES);
    uint32_t place = place_of(entity, name);
    bool found =
        place < rtk_item_count(entity, RTK_ENTITY_PROPERTIES) && properties[place].name == name;
    return found ? &properties[place] : NULL;
}

static const rtk_field *declared_field(rtk_world *world, const void *entity, rtk_name name) {
    (void)world;
    const rtk_declared_property *property = find(entity, name);
    return property ? rtk_field_for_type((rtk_type)property->type) : NULL;
}

static rtk_value get_declared(rtk_world *world, const void *entity, rtk_name name) {
    const rtk_declared_property *property = find(entity, name);
    return property ? rtk_value_load(world, &property->value) : rtk_nil_value();
}

static rtk_status set_declared(rtk_world *world, const void *entity, rtk_name name,
                               rtk_value value) {
    if (!find(entity, name))
        return rtk_refuse(world, RTK_NOT_FOUND, "is not declared");
    rtk_declared_property *properties = rtk_edit_items(entity, RTK_ENTITY_PROPERTIES);
    return rtk_value_store(world, value, &properties[place_of(entity, name)].value);
}

static const char *declared_at(rtk_world *world, const void *entity, size_t index) {
    const rtk_declared_property *properties = rtk_items(entity, RTK_ENTITY_PROPERTIES);
    bool exists = index < rtk_item_count(entity, RTK_ENTITY_PROPERTIES);
    return exists ? rtk_text(world, properties[index].name) : NULL;
}

const rtk_dynamic_properties rtk_declared_properties = {declared_field, get_declared, set_declared,
                                                        declared_at};

rtk_status rtk_check_declared(rtk_world *world, const void *holder) {
    const rtk_declared_property *properties = rtk_items(holder, RTK_ENTITY_PROPERTIES);
    for (uint32_t i = 0; i < rtk_item_count(holder, RTK_ENTITY_PROPERTIES); i++) {
        uint64_t type = properties[i].type;
        RTK_EXPECT(world, type > RTK_TYPE_NIL && type <= RTK_TYPE_ASSET, "properties.type");
        RTK_EXPECT(world, !i || properties[i - 1].name < properties[i].name, "properties.name");
    }
    return RTK_OK;
}

rtk_status rtk_declare(rtk_world *world, const void *object, const void *holder, const char *name,
                       rtk_value value) {
    if (!name || !*name || strchr(name, '.'))
        return rtk_refuse(world, RTK_INVALID, "%s: a property needs a name, with no dot in it",
                          rtk_label_of(object).text);
    if (find(holder, rtk_name_of(name)) ||
        rtk_is_reserved(rtk_reserved_fields, rtk_kind_of(object), name, strlen(name)))
        return rtk_refuse(world, RTK_INVALID, "%s: it already has a property '%s'",
                          rtk_label_of(object).text, name);
    rtk_value checked = value;
    RTK_TRY(rtk_check_argument(world, object, name, &checked));
    rtk_declared_property property = {.type = checked.type};
    RTK_TRY(rtk_intern(world, name, &property.name));
    RTK_TRY(
        rtk_value_store(world, value.type == RTK_TYPE_INTEGER ? value : checked, &property.value));
    return rtk_insert_item(holder, RTK_ENTITY_PROPERTIES, place_of(holder, property.name),
                           &property);
}

rtk_status rtk_entity_declare(rtk_world *world, rtk_entity entity, const char *name,
                              rtk_value value) {
    const rtk_entity_state *self = rtk_require(world, entity.id, &rtk_entity_kind);
    return self ? rtk_declare(world, self, self, name, value) : world->error.status;
}
