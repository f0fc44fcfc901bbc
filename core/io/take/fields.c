#include "io/take/fields.h"

#include "io/take/take.h"

#include <retake/camera.h>

static rtk_value property(rtk_world *world, rtk_id object, const char *path) {
    rtk_value value = rtk_nil_value();
    rtk_get(world, object, path, &value);
    return value;
}

static rtk_value text_or_empty(const char *text) {
    return rtk_text_value(text ? text : "");
}

static const char *own_name(rtk_world *world, rtk_id object) {
    rtk_value name = property(world, object, "name");
    return name.type == RTK_TYPE_TEXT ? name.text : NULL;
}

static void own_properties(rtk_world *world, rtk_id object, const char *prefix,
                           rtk_field_sink *sink, void *context) {
    const char *name;
    rtk_value value;
    for (size_t i = 0; (name = rtk_own_property(world, object, i, &value)); i++)
        sink(context, prefix, name, value);
}

static void entity_fields(rtk_world *world, rtk_id entity, rtk_field_sink *sink, void *context) {
    sink(context, "", "position", property(world, entity, "world_position"));
    sink(context, "", "rotation", property(world, entity, "world_rotation"));
    sink(context, "", "scale", property(world, entity, "scale"));
    sink(context, "", "visible", property(world, entity, "visible"));
    if (property(world, entity, "parent").type == RTK_TYPE_OBJECT) {
        sink(context, "", "local_position", property(world, entity, "position"));
        sink(context, "", "local_rotation", property(world, entity, "rotation"));
    }
    own_properties(world, entity, RTK_TAKE_PROPERTY, sink, context);
}

/* An animator goes by its entity's name, which is how a sequence finds it. */
static const char *animator_name(rtk_world *world, rtk_id animator) {
    const char *name = own_name(world, property(world, animator, "entity").object);
    return name ? name : own_name(world, animator);
}

static void animator_fields(rtk_world *world, rtk_id animator, rtk_field_sink *sink,
                            void *context) {
    rtk_layer_info layer;
    if (rtk_animator_state(world, (rtk_animator){animator}, NULL, &layer) == RTK_OK) {
        sink(context, "", "state", text_or_empty(layer.current.name));
        sink(context, "", "normalized_time", rtk_number_value(layer.current.normalized_time));
        sink(context, "", "next", text_or_empty(layer.in_transition ? layer.next.name : NULL));
        sink(context, "", "progress", rtk_number_value(layer.in_transition ? layer.progress : 0));
    }
    own_properties(world, animator, RTK_TAKE_PARAMETER, sink, context);
}

/* Most scenes have one brain, and need not name it. */
static const char *brain_name(rtk_world *world, rtk_id brain) {
    return text_or_empty(own_name(world, brain)).text;
}

static void brain_fields(rtk_world *world, rtk_id brain, rtk_field_sink *sink, void *context) {
    rtk_camera camera;
    if (rtk_brain_output(world, (rtk_brain){brain}, &camera) != RTK_OK)
        return;
    sink(context, "", "active",
         text_or_empty(own_name(world, property(world, brain, "active").object)));
    sink(context, "", "position", rtk_vec3_value(camera.position));
    sink(context, "", "rotation", rtk_quat_value(camera.rotation));
    sink(context, "", "orthographic", rtk_bool_value(camera.lens.projection == RTK_ORTHOGRAPHIC));
    sink(context, "", "fov", rtk_number_value(camera.lens.fov));
    sink(context, "", "ortho_size", rtk_number_value(camera.lens.ortho_size));
    sink(context, "", "near", rtk_number_value(camera.lens.near_plane));
    sink(context, "", "far", rtk_number_value(camera.lens.far_plane));
    sink(context, "", "focal_length", rtk_number_value(camera.lens.focal_length));
    sink(context, "", "sensor",
         rtk_vec2_value((rtk_vec2){camera.lens.sensor.width, camera.lens.sensor.height}));
    sink(context, "", "shift", rtk_vec2_value(camera.lens.shift));
    sink(context, "", "aperture", rtk_number_value(camera.lens.aperture));
    sink(context, "", "focus_distance", rtk_number_value(camera.lens.focus_distance));
    const char *name;
    rtk_value value;
    for (size_t i = 0; (name = rtk_camera_property_at(world, brain, i, &value)); i++)
        sink(context, RTK_TAKE_PROPERTY, name, value);
}

const rtk_subject_type rtk_subject_types[] = {
    {"entity", own_name, entity_fields},
    {"animator", animator_name, animator_fields},
    {"brain", brain_name, brain_fields},
    {0},
};
