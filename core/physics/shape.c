#include "physics/shape.h"

#include "physics/broad_phase.h"
#include "physics/trigger.h"
#include "world/property.h"

#include <float.h>

static const char *const type_names[] = {"none", "box", "sphere", "capsule", "mesh", NULL};

static rtk_status set_trigger(rtk_world *world, const void *object, rtk_value value) {
    RTK_TRY(rtk_set_watching(world, ((const rtk_object *)object)->owner, value.boolean));
    ((rtk_shape *)rtk_edit(object))->def.trigger = value.boolean;
    return RTK_OK;
}

static const rtk_field shape_options[] = {
    RTK_ASSET(rtk_shape_def, model, "model", "Of a mesh, where it is not the entity's own."),
    RTK_ENUM(rtk_shape_def, type, type_names, "Its form."),
    RTK_VEC3(rtk_shape_def, center, "In the entity's space."),
    RTK_VEC3(rtk_shape_def, size, "Of a box, in full.", .initial = {1, 1, 1}, RTK_AT_LEAST(0),
             .flags = RTK_UNIFORM),
    RTK_FLOAT(rtk_shape_def, radius, "Of a sphere or a capsule.", .initial = {0.5},
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_shape_def, height, "Of a capsule, caps included.", .initial = {2},
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_shape_def, step_height, "The tallest step that `move` climbs.", .initial = {0.3},
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_shape_def, slope_limit, "The steepest slope that `move` climbs, in degrees.",
              .initial = {50}, RTK_RANGE(0, 89)),
    RTK_BOOL(rtk_shape_def, solid, "Whether it stops casts, moves and bodies."),
    RTK_BOOL(rtk_shape_def, trigger, "Whether its entity gets \"enter\" and \"exit\".",
             .set = set_trigger),
    RTK_BOOL(rtk_shape_def, carries, "Whether it takes along what stands on it."),
    RTK_NAMES(rtk_shape_def, trigger_layers, "The layers that it notices; the entity's if nil."),
};

static const rtk_field shape_fields[] = {
    RTK_STATE_POINT(rtk_shape, seen_at),
    RTK_STATE(rtk_shape, seen_rotation),
    RTK_INT(rtk_shape, seen_warps, "", .flags = RTK_HIDDEN),
    RTK_BOOL(rtk_shape, seen, "", .flags = RTK_HIDDEN),
    RTK_PADDING(rtk_shape, unused),
    RTK_STATE(rtk_shape, seen_error),
};

/* A child's place is summed from its ancestors', so a shift rounds it otherwise than `seen_at`. */
static void allow_for_rounding(rtk_world *world, void *instance, rtk_vec3 by) {
    (void)world;
    rtk_shape *self = instance;
    if (self->seen)
        self->seen_error +=
            4 * FLT_EPSILON * (rtk_vec3_length(self->seen_at) + rtk_vec3_length(by));
}

static const rtk_field link_fields[] = {
    RTK_STATE_OBJECT(rtk_link, entity),
    RTK_STATE(rtk_link, position),
    RTK_STATE(rtk_link, rotation),
    RTK_STATE(rtk_link, scale),
};

const rtk_kind rtk_shape_kind = {
    .name = "shape",
    .owned_by = "entity",
    .help = "The room that an entity takes up.",
    .system = &rtk_physics_system,
    .size = sizeof(rtk_shape),
    .def = &(const rtk_struct){RTK_STRUCT("shape", rtk_shape_def, shape_options)},
    .def_offset = offsetof(rtk_shape, def),
    .fields = &(const rtk_struct){RTK_STRUCT("shape", rtk_shape, shape_fields),
                                  .shift = allow_for_rounding},
    .lists = {[RTK_SEEN_LINKS] = RTK_LIST("seen_links", rtk_link, link_fields)},
    .derived_size = sizeof(rtk_collider),
    .forget = rtk_collider_forget,
};

rtk_shape_def rtk_shape_default(void) {
    rtk_shape_def def;
    rtk_struct_defaults(rtk_shape_kind.def, &def);
    return def;
}

static rtk_status check(rtk_world *world, const rtk_entity_state *entity,
                        const rtk_shape_def *def) {
    RTK_TRY(rtk_def_check(world, rtk_shape_kind.def, def));
    if (def->type == RTK_SHAPE_MESH && !def->model && !entity->def.model_key)
        return rtk_refuse(world, RTK_INVALID, "mesh: needs a model, and the entity has none");
    return RTK_OK;
}

static rtk_status add(rtk_world *world, rtk_id entity, const rtk_shape_def *def) {
    const rtk_shape *shape = rtk_create(world, &rtk_shape_kind, def, entity);
    rtk_status status = shape ? rtk_set_watching(world, entity, def->trigger) : world->error.status;
    if (shape && status != RTK_OK)
        rtk_remove(shape);
    return status;
}

rtk_status rtk_entity_set_shape(rtk_world *world, rtk_entity entity, const rtk_shape_def *def) {
    const rtk_entity_state *owner = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!owner)
        return world->error.status;
    const rtk_shape *shape = rtk_shape_of(world, entity.id);
    if (!def || (def->type == RTK_SHAPE_NONE && !def->solid && !def->trigger && !def->carries)) {
        if (shape)
            rtk_remove(shape);
        return RTK_OK;
    }
    RTK_TRY_AT(check(world, owner, def), &world->error, "%s: shape.", rtk_label_of(owner).text);
    if (!shape)
        return add(world, entity.id, def);
    rtk_shape_def stored = {0};
    RTK_TRY(rtk_def_store(world, rtk_shape_kind.def, def, &stored));
    RTK_TRY(rtk_set_watching(world, entity.id, def->trigger));
    ((rtk_shape *)rtk_edit(shape))->def = stored;
    return RTK_OK;
}

rtk_shape_def rtk_entity_shape(const rtk_world *world, rtk_entity entity) {
    const rtk_shape *shape = rtk_shape_of(world, entity.id);
    if (!shape)
        return rtk_shape_default();
    rtk_shape_def def = shape->def;
    def.model = rtk_held(world, shape->def.model_key);
    def.trigger_layers = rtk_text(world, shape->def.trigger_layers_key);
    return def;
}
