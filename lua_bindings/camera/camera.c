/* A camera as a value: `brain.output`, `vcam.state`, and the `state` of a custom component. */
#include "lua_bindings/camera/camera.h"

#include "base/field.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"

#include <stdio.h>

RTKL_STOCK_STRUCT(lens_table, rtk_lens)

typedef struct camera_userdata {
    const void *tag;
    rtk_camera *camera; /* Its own, or for a `lens` the camera's that it keeps. */
    bool is_draft, is_lens;
    rtk_camera own;
} camera_userdata;

static const char camera_tag;

static const char *const pose_names[] = {"position", "rotation",   "forward",    "right",
                                         "up",       "lens",       "subject",    "focus",
                                         "flatness", "flat_depth", "properties", NULL};
enum {
    POSITION,
    ROTATION,
    FORWARD,
    RIGHT,
    UP,
    LENS,
    SUBJECT,
    FOCUS,
    FLATNESS,
    FLAT_DEPTH,
    PROPERTIES,
    OWN_PROPERTY
};

static camera_userdata *push_userdata(lua_State *L, int user_values);

/* A camera's user value is the table of its declared properties, if it has any. */
static bool has_own_property(lua_State *L, const camera_userdata *self) {
    int top = lua_gettop(L);
    bool found = !self->is_lens && lua_getiuservalue(L, 1, 1) == LUA_TTABLE &&
                 (lua_pushvalue(L, 2), lua_rawget(L, -2) != LUA_TNIL);
    lua_settop(L, top);
    return found;
}

static void push_properties(lua_State *L, int which) {
    if (lua_getiuservalue(L, 1, 1) != LUA_TTABLE) {
        lua_newtable(L);
    } else if (which == OWN_PROPERTY) {
        lua_pushvalue(L, 2);
        lua_rawget(L, -2);
    }
}

/* The key at 2: one of `pose_names`, or else -1 and a field of the lens. */
static int resolve(lua_State *L, const camera_userdata *self, const rtk_field **lens_field) {
    size_t length = 0;
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : "";
    int which = self->is_lens ? -1 : rtk_index_of(pose_names, key);
    *lens_field = which < 0 ? rtk_field_find(lens_table(), key, length) : NULL;
    if (which >= 0 || *lens_field)
        return which;
    if (has_own_property(L, self))
        return OWN_PROPERTY;
    rtk_suggestion suggestion = {.wrong = luaL_tolstring(L, 2, NULL)};
    rtk_suggest_fields(&suggestion, lens_table());
    rtk_suggest_each(&suggestion, self->is_lens ? NULL : pose_names);
    rtk_error error;
    rtk_error_set_unknown(&error, "property", &suggestion);
    rtkl_error(L, "%s: %s", self->is_lens ? "lens" : "camera state", error.message);
}

static void push_lens(lua_State *L, const camera_userdata *of) {
    camera_userdata *lens = push_userdata(L, 1);
    *lens = (camera_userdata){&camera_tag, of->camera, of->is_draft, true};
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
}

static void push_sensor(lua_State *L, rtk_sensor sensor) {
    lua_createtable(L, 0, 2);
    lua_pushnumber(L, sensor.width);
    lua_setfield(L, -2, "width");
    lua_pushnumber(L, sensor.height);
    lua_setfield(L, -2, "height");
}

static int camera_index(lua_State *L) {
    static const rtk_vec3 axes[] = {[FORWARD] = {0, 0, -1}, [RIGHT] = {1, 0, 0}, [UP] = {0, 1, 0}};
    const camera_userdata *self = lua_touserdata(L, 1);
    const rtk_camera *camera = self->camera;
    const rtk_field *lens_field;
    int which = resolve(L, self, &lens_field);
    if (lens_field && lens_field->nested)
        push_sensor(L, camera->lens.sensor);
    else if (lens_field)
        rtkl_push_value(L, NULL, rtk_field_read(lens_field, &camera->lens));
    else if (which == POSITION)
        rtkl_push_vec3(L, camera->position);
    else if (which == ROTATION)
        rtkl_push_quat(L, camera->rotation);
    else if (which == LENS)
        push_lens(L, self);
    else if (which == SUBJECT)
        rtkl_push_value(L, NULL,
                        camera->has_subject ? rtk_vec3_value(camera->subject) : rtk_nil_value());
    else if (which == PROPERTIES || which == OWN_PROPERTY)
        push_properties(L, which);
    else if (which == FOCUS)
        rtkl_push_value(L, NULL,
                        camera->has_focus ? rtk_vec3_value(camera->focus) : rtk_nil_value());
    else if (which == FLATNESS || which == FLAT_DEPTH)
        lua_pushnumber(L, which == FLATNESS ? camera->lens.flatness : camera->lens.flat_depth);
    else
        rtkl_push_vec3(L, rtk_quat_rotate(camera->rotation, axes[which]));
    return 1;
}

static void set_lens(lua_State *L, rtk_camera *camera, const rtk_field *field) {
    rtkl_reader reader;
    rtkl_reader_open(&reader, L, NULL, "state");
    rtkl_descend(&reader, field ? field->name : "lens", 0);
    rtk_lens lens = camera->lens;
    const camera_userdata *other = rtkl_to_tagged(L, 3, &camera_tag);
    if (field && field->nested)
        rtkl_read_nested(&reader, 3, field->nested, (char *)&lens + field->offset);
    else if (field)
        rtk_field_write(field, &lens, rtkl_read_value(&reader, 3, field));
    else if (other && other->is_lens)
        lens = other->camera->lens;
    else
        rtkl_read_nested(&reader, 3, lens_table(), &lens);
    rtk_error error;
    if (lens_table()->check(&lens, &error) != RTK_OK)
        rtkl_reader_error(&reader, "%s", error.message);
    rtk_lens_resolve(&lens);
    /* A distance that a script gives replaces the point that was in focus. */
    camera->has_focus &= lens.focus_distance == camera->lens.focus_distance;
    camera->lens = lens;
}

static void set_subject(rtk_camera *camera, rtk_vec3 point) {
    camera->subject = point;
    camera->has_subject = camera->watches_subject = true;
}

static int camera_newindex(lua_State *L) {
    static const rtk_field rotation = {.type = RTK_FIELD_QUAT, .flags = RTK_LOOKS_BACK};
    const camera_userdata *self = lua_touserdata(L, 1);
    rtk_camera *camera = self->camera;
    const rtk_field *lens_field;
    int which = resolve(L, self, &lens_field);
    if (!self->is_draft)
        rtkl_error(L, "camera state: %s: is read-only; set it on the vcam", lua_tostring(L, 2));
    if (lens_field || which == LENS)
        set_lens(L, camera, lens_field);
    else if (which == POSITION)
        camera->position = rtkl_check_vec3(L, 3, "state: position");
    else if (which == ROTATION)
        camera->rotation = rtkl_check_value(L, 3, "state: rotation", &rotation).quat;
    else if (which == SUBJECT)
        set_subject(camera, rtkl_check_vec3(L, 3, "state: subject"));
    else if (which == FORWARD)
        rtk_camera_face(camera, rtkl_check_vec3(L, 3, "state: forward"), RTK_Y);
    else
        rtkl_error(L, "state: %s: is read-only%s", lua_tostring(L, 2),
                   which < FOCUS ? "; set `rotation` or `forward`" : "");
    return 0;
}

static int camera_tostring(lua_State *L) {
    const camera_userdata *self = lua_touserdata(L, 1);
    rtk_vec3 at = self->camera->position;
    rtk_angles angles = rtk_quat_angles(rtk_quat_about_face(self->camera->rotation));
    char text[160];
    snprintf(text, sizeof text, "%s at (%g, %g, %g), yaw %g, pitch %g, fov %g",
             self->is_lens ? "lens of a camera" : "camera", at.x, at.y, at.z, angles.yaw,
             angles.pitch, self->camera->lens.fov);
    lua_pushstring(L, text);
    return 1;
}

static camera_userdata *push_userdata(lua_State *L, int user_values) {
    static const luaL_Reg metamethods[] = {{"__index", camera_index},
                                           {"__newindex", camera_newindex},
                                           {"__tostring", camera_tostring},
                                           {0}};
    camera_userdata *self = lua_newuserdatauv(L, sizeof *self, user_values);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &camera_tag) != LUA_TTABLE) {
        lua_pop(L, 1);
        rtkl_new_class(L, &camera_tag, "camera state", metamethods);
    }
    lua_setmetatable(L, -2);
    return self;
}

static rtk_camera *push_copy(lua_State *L, rtk_camera camera, bool is_draft) {
    camera_userdata *self = push_userdata(L, 0);
    *self = (camera_userdata){&camera_tag, &self->own, is_draft, false, camera};
    return self->camera;
}

void rtkl_push_camera(lua_State *L, const rtk_camera *camera) {
    push_copy(L, *camera, false);
}

void rtkl_push_camera_properties(lua_State *L, rtk_world *world, rtk_id shown_by) {
    lua_newtable(L);
    const char *name;
    rtk_value value;
    for (size_t i = 0; (name = rtk_camera_property_at(world, shown_by, i, &value)); i++) {
        lua_pushstring(L, name);
        rtkl_push_value(L, world, value);
        lua_rawset(L, -3);
    }
}

void rtkl_push_picture(lua_State *L, rtk_world *world, rtk_id shown_by, const rtk_camera *camera) {
    bool has_properties = rtk_camera_property_at(world, shown_by, 0, NULL) != NULL;
    camera_userdata *self = push_userdata(L, has_properties);
    *self = (camera_userdata){&camera_tag, &self->own, .own = *camera};
    if (has_properties) {
        rtkl_push_camera_properties(L, world, shown_by);
        lua_setiuservalue(L, -2, 1);
    }
}

rtk_camera *rtkl_push_camera_draft(lua_State *L, const rtk_camera *camera) {
    return push_copy(L, *camera, true);
}

void rtkl_open_cameras(lua_State *L) {
    rtkl_open_splines(L);
    rtkl_open_components(L);
    rtkl_open_custom_components(L);
    rtkl_open_settings(L);
    rtkl_open_blends(L);
    rtkl_open_vcams(L);
    rtkl_open_managers(L);
    rtkl_open_groups(L);
    rtkl_open_brains(L);
}
