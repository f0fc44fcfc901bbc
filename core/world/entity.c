/* Creating entities, their properties and their parents. */
#include "world/entity.h"

#include "base/name_list.h"
#include "world/ancestry.h"
#include "world/declared.h"
#include "world/events.h"
#include "world/model_hook.h"
#include "world/property.h"

#include <stdio.h>

/* ---- Parents ---- */

static size_t depth_of(const rtk_world *world, const rtk_entity_state *entity) {
    size_t depth = 0;
    for (; entity && depth < RTK_NEAR_ANCESTORS; entity = rtk_entity_parent(world, entity))
        depth++;
    return entity ? depth + rtk_ancestry_placed(world, entity).depth : depth;
}

/* The entities on the longest way down from `top`, itself included. */
static size_t height_of(const rtk_world *world, const rtk_entity_state *top) {
    size_t depth = 1, height = 1;
    for (const rtk_entity_state *at = top; at;) {
        const rtk_entity_state *next = rtk_first_owned(world, at->object.id, &rtk_entity_kind);
        if (next && ++depth > height)
            height = depth;
        while (!next && at && at != top) {
            next = rtk_next(at, RTK_BY_OWNER);
            at = rtk_entity_parent(world, at);
            depth -= !next;
        }
        at = next;
    }
    return height;
}

static rtk_status check_depth(rtk_world *world, const rtk_entity_state *parent, size_t height) {
    if (depth_of(world, parent) + height > RTK_MAX_ENTITY_DEPTH)
        return rtk_refuse(world, RTK_LIMIT, "parents would be past the limit of %d deep",
                          RTK_MAX_ENTITY_DEPTH);
    return RTK_OK;
}

static rtk_status check_no_cycle(rtk_world *world, const rtk_entity_state *entity,
                                 const rtk_entity_state *parent) {
    const rtk_entity_state *at = parent;
    while (at && at != entity)
        at = rtk_entity_parent(world, at);
    if (!at)
        return RTK_OK;
    rtk_error_set(&world->error, RTK_INVALID, "would make a cycle: %s", rtk_label_of(entity).text);
    for (at = parent; at; at = at == entity ? NULL : rtk_entity_parent(world, at))
        rtk_error_append(&world->error, " -> %s", rtk_label_of(at).text);
    return RTK_INVALID;
}

static rtk_value get_parent(rtk_world *world, const void *object) {
    (void)world;
    return rtk_object_value(((const rtk_object *)object)->owner);
}

static rtk_status set_parent(rtk_world *world, const void *object, rtk_value value) {
    rtk_id owner = value.type == RTK_TYPE_OBJECT ? value.object : 0;
    const rtk_entity_state *parent = rtk_lookup(world, owner, &rtk_entity_kind);
    /* A parent that lies higher than the entity is not below it, and makes nothing deeper. */
    if (parent && depth_of(world, parent) >= depth_of(world, object)) {
        size_t height = height_of(world, object);
        if (height > 1 || parent == object)
            RTK_TRY(check_no_cycle(world, object, parent));
        RTK_TRY(check_depth(world, parent, height));
    }
    return rtk_entity_reparent(world, object, owner);
}

/* ---- Place ---- */

static rtk_status set_position(rtk_world *world, const void *object, rtk_value value) {
    rtk_entity_place_local(world, object, &value.vec3, NULL);
    return RTK_OK;
}

static rtk_status set_rotation(rtk_world *world, const void *object, rtk_value value) {
    rtk_entity_place_local(world, object, NULL, &value.quat);
    return RTK_OK;
}

static rtk_status set_scale(rtk_world *world, const void *object, rtk_value value) {
    rtk_entity_resize(world, object, value.vec3);
    return RTK_OK;
}

static rtk_value get_world_position(rtk_world *world, const void *object) {
    return rtk_vec3_value(rtk_entity_placed(world, object).position);
}

static rtk_status set_world_position(rtk_world *world, const void *object, rtk_value value) {
    rtk_entity_place(world, object, &value.vec3, NULL);
    return RTK_OK;
}

static rtk_value get_world_rotation(rtk_world *world, const void *object) {
    return rtk_quat_value(rtk_entity_placed(world, object).rotation);
}

static rtk_status set_world_rotation(rtk_world *world, const void *object, rtk_value value) {
    rtk_entity_place(world, object, NULL, &value.quat);
    return RTK_OK;
}

static rtk_value get_render_position(rtk_world *world, const void *object) {
    return rtk_vec3_value(rtk_entity_shown(world, object).position);
}

static rtk_value get_render_rotation(rtk_world *world, const void *object) {
    return rtk_quat_value(rtk_entity_shown(world, object).rotation);
}

static rtk_value axis_of(const rtk_world *world, const void *object, rtk_vec3 axis) {
    return rtk_vec3_value(rtk_quat_rotate(rtk_entity_placed(world, object).rotation, axis));
}

static rtk_value get_forward(rtk_world *world, const void *object) {
    return axis_of(world, object, RTK_Z);
}

static rtk_value get_right(rtk_world *world, const void *object) {
    return axis_of(world, object, (rtk_vec3){-1, 0, 0});
}

static rtk_value get_up(rtk_world *world, const void *object) {
    return axis_of(world, object, RTK_Y);
}

/* ---- Layers ---- */

static const char default_layer[] = "default";

static rtk_status check_layer(rtk_world *world, const char *layer) {
    if (layer && !rtk_name_can_be_listed(layer))
        return rtk_refuse(world, RTK_INVALID, "must be one name with no '|' in it, not '%.100s'",
                          layer);
    return RTK_OK;
}

static rtk_status set_layer(rtk_world *world, const void *object, rtk_value value) {
    const char *layer = value.type == RTK_TYPE_TEXT ? value.text : default_layer;
    RTK_TRY(check_layer(world, layer));
    return rtk_intern(world, layer, &((rtk_entity_state *)rtk_edit(object))->def.layer_key);
}

/* ---- The kind ---- */

static const rtk_field entity_options[] = {
    RTK_NAME_OPTION(rtk_entity_def),
    RTK_ASSET(rtk_entity_def, model, "model", "What it looks like, and what its animator moves."),
    RTK_OBJECT(rtk_entity_def, parent, "entity",
               "It moves and dies with its parent. A new parent keeps its local place.",
               .get = get_parent, .set = set_parent),
    RTK_VEC3(rtk_entity_def, position, "Relative to its parent.", .flags = RTK_PARENT_POINT,
             .set = set_position),
    RTK_QUAT(rtk_entity_def, rotation, "Relative to its parent.", .set = set_rotation),
    RTK_VEC3(rtk_entity_def, scale, "Relative to its parent.", .initial = {1, 1, 1},
             .flags = RTK_UNIFORM, .set = set_scale),
    RTK_COLOR(rtk_entity_def, color, "Tints its model or shape.", .initial = {1, 1, 1, 1}),
    RTK_BOOL(rtk_entity_def, visible, "Whether it is drawn.", .initial = {true}),
    RTK_TEXT(rtk_entity_def, layer, "The collision layer that it is on.",
             .initial_text = default_layer, .set = set_layer),
    RTK_NAMES(rtk_entity_def, layers,
              "The layers that its moves, body and trigger meet; all of them if nil."),
};

static rtk_value get_animator(rtk_world *world, const void *object) {
    const rtk_store *store = &world->store;
    for (size_t i = 0; i < store->pools.count; i++) {
        const rtk_kind *kind = store->pools.items[i]->kind;
        if (!rtk_kind_answers_to(kind, "animator"))
            continue;
        const rtk_object *owned = rtk_first_owned(world, ((const rtk_object *)object)->id, kind);
        return rtk_object_value(owned ? owned->id : 0);
    }
    return rtk_nil_value();
}

static const rtk_field entity_fields[] = {
    {"world_position", "Its place in the world.", RTK_FIELD_VEC3,
     .flags = RTK_COMPUTED | RTK_WORLD_POINT, .get = get_world_position, .set = set_world_position},
    RTK_GETTER(RTK_FIELD_QUAT, "world_rotation", get_world_rotation, "Its rotation in the world.",
               .set = set_world_rotation),
    RTK_GETTER(RTK_FIELD_VEC3, "render_position", get_render_position,
               "Where to draw it: with `interpolate`, between the last two ticks."),
    RTK_GETTER(RTK_FIELD_QUAT, "render_rotation", get_render_rotation,
               "The same for its rotation."),
    RTK_GETTER(RTK_FIELD_VEC3, "forward", get_forward, "The way it faces: its +Z in the world."),
    RTK_GETTER(RTK_FIELD_VEC3, "right", get_right, "Its right-hand side: its -X in the world."),
    RTK_GETTER(RTK_FIELD_VEC3, "up", get_up, "Its +Y in the world."),
    RTK_GETTER(RTK_FIELD_OBJECT, "animator", get_animator, "What animates it, if anything does.",
               .refers_to = "animator"),
    RTK_VEC3(rtk_entity_state, previous_position, "", .flags = RTK_HIDDEN | RTK_PARENT_POINT),
    RTK_QUAT(rtk_entity_state, previous_rotation, "", .flags = RTK_HIDDEN),
    RTK_INT(rtk_entity_state, warps, "", .flags = RTK_HIDDEN),
    RTK_STATE(rtk_entity_state, previous_scale),
    RTK_STATE(rtk_entity_state, cuts),
};

static const rtk_field property_fields[] = {
    RTK_TEXT(rtk_declared_property, name, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_STATE_UINT64(rtk_declared_property, type),
    RTK_STATE(rtk_declared_property, value),
};

static const void *locate_property(rtk_world *world, const void *object, size_t item, char *text,
                                   size_t size) {
    const rtk_declared_property *properties = rtk_items(object, RTK_ENTITY_PROPERTIES);
    bool exists = item < rtk_item_count(object, RTK_ENTITY_PROPERTIES);
    snprintf(text, size, "%s", exists ? rtk_text(world, properties[item].name) : "properties");
    return object;
}

static void entity_changed(rtk_world *world, void *object, const rtk_field *field) {
    if (field->type == RTK_FIELD_ASSET)
        rtk_defer(world, rtk_entity_took_model(world, object));
}

static rtk_status check_entity(rtk_world *world, const void *object) {
    const rtk_kind *of_owner = rtk_kind_of_id(world, ((const rtk_object *)object)->owner);
    RTK_EXPECT(world, !of_owner || of_owner == &rtk_entity_kind, "owner");
    /* A partial rewind can join two chains, each of which is within the limit. */
    size_t depth = 0;
    for (const rtk_entity_state *at = object; at; at = rtk_entity_parent(world, at))
        RTK_EXPECT(world, ++depth <= (size_t)2 * RTK_MAX_ENTITY_DEPTH, "owner");
    return rtk_check_declared(world, object);
}

const rtk_kind rtk_entity_kind = {
    .name = "entity",
    .check = check_entity,
    .help = "A thing with a place in the world.",
    .size = sizeof(rtk_entity_state),
    .def = &(const rtk_struct){RTK_STRUCT("entity", rtk_entity_def, entity_options)},
    .def_offset = offsetof(rtk_entity_state, def),
    .fields = &(const rtk_struct){RTK_STRUCT("entity", rtk_entity_state, entity_fields)},
    .dynamic = &rtk_declared_properties,
    .lists = {[RTK_ENTITY_PROPERTIES] =
                  RTK_LIST("properties", rtk_declared_property, property_fields)},
    .events =
        (const rtk_event_type[]){
            RTK_CLOCK_EVENTS,
            {"enter", "other: retake.Entity", "Of a trigger: a shape has come into it."},
            {"exit", "other: retake.Entity", "Of a trigger: a shape has left it, or is destroyed."},
            {0}},
    .changed = entity_changed,
    .locate = locate_property,
};

rtk_entity_def rtk_entity_default(void) {
    rtk_entity_def def;
    rtk_struct_defaults(rtk_entity_kind.def, &def);
    return def;
}

rtk_status rtk_entity_create(rtk_world *world, const rtk_entity_def *def, rtk_entity *out) {
    const rtk_pool *pool = rtk_pool_of(world, &rtk_entity_kind);
    if (pool && pool->count == RTK_MAX_ENTITIES)
        return rtk_refuse(world, RTK_LIMIT, "past the limit of %d entities", RTK_MAX_ENTITIES);
    rtk_id parent = def ? def->parent.id : 0;
    RTK_TRY(check_depth(world, rtk_lookup(world, parent, &rtk_entity_kind), 1));
    RTK_TRY_AT(check_layer(world, def ? def->layer : NULL), &world->error, "entity: layer: ");
    rtk_entity_def completed;
    if (def && !def->layer) {
        completed = *def;
        completed.layer = default_layer;
        def = &completed;
    }
    rtk_entity_state *entity = rtk_create(world, &rtk_entity_kind, def, parent);
    if (!entity)
        return world->error.status;
    if (world->root->def.interpolate) {
        entity->previous_position = entity->def.position;
        entity->previous_rotation = entity->def.rotation;
        entity->previous_scale = entity->def.scale;
    }
    if (entity->def.model_key && rtk_entity_took_model(world, entity) != RTK_OK) {
        rtk_remove(entity);
        return world->error.status;
    }
    if (out)
        out->id = entity->object.id;
    return RTK_OK;
}

size_t rtk_entity_children(const rtk_world *world, rtk_entity entity, rtk_entity *out,
                           size_t capacity) {
    if (!rtk_lookup(world, entity.id, &rtk_entity_kind))
        return 0;
    size_t count = 0;
    RTK_EACH_OWNED (rtk_object, child, world, entity.id, &rtk_entity_kind) {
        if (count++ < capacity)
            out[count - 1].id = child->id;
    }
    return count;
}
