/* `world:brain`, and its overrides. */
#include "lua_bindings/camera/camera.h"
#include "lua_bindings/world/handle.h"

RTKL_STOCK_KIND(brain_kind, "brain")
RTKL_STOCK_KIND(override_kind, "override")

static const rtk_object *check_brain(lua_State *L, rtk_world **world) {
    return rtkl_check_self(L, 1, brain_kind(), world);
}

static rtk_brain check_brain_id(lua_State *L, rtk_world **world) {
    return (rtk_brain){check_brain(L, world)->id};
}

static float aspect_of(const rtk_object *brain) {
    return ((const rtk_brain_def *)((const char *)brain + brain_kind()->def_offset))->aspect;
}

static rtk_camera picture_of(lua_State *L, rtk_world *world, const rtk_object *brain) {
    rtk_camera picture;
    rtkl_try(L, world, rtk_brain_output(world, (rtk_brain){brain->id}, &picture));
    return picture;
}

static int create_brain(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_brain_def def = rtk_brain_default();
    rtkl_read_options(L, 2, world, brain_kind(), &def);
    rtk_brain brain;
    rtkl_try(L, world, rtk_brain_create(world, &def, &brain));
    return rtkl_push_created(L, 2, world, brain.id);
}

static rtk_camera check_picture(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = check_brain(L, &world);
    return picture_of(L, world, self);
}

static int get_output(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = check_brain(L, &world);
    rtk_camera picture = picture_of(L, world, self);
    rtkl_push_picture(L, world, self->id, &picture);
    return 1;
}

static int get_blend(lua_State *L) {
    rtk_world *world;
    rtk_brain self = check_brain_id(L, &world);
    rtk_blend_progress blend;
    return rtk_brain_blend(world, self, &blend) ? rtkl_push_blend(L, world, &blend) : 0;
}

static int get_channels(lua_State *L) {
    rtk_world *world;
    rtk_brain self = check_brain_id(L, &world);
    size_t count;
    if (!rtk_brain_channels(world, self, NULL, 0, &count))
        return 0;
    const char **names = lua_newuserdatauv(L, count * sizeof *names, 0);
    rtk_brain_channels(world, self, names, count, &(size_t){0});
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushstring(L, names[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int set_channels(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = check_brain(L, &world);
    rtkl_reader reader;
    rtkl_reader_open_for(&reader, L, world, self);
    rtkl_descend(&reader, "channels", 0);
    bool is_list = lua_istable(L, 3);
    size_t count = is_list ? rtkl_read_length(&reader, 3) : 1;
    const char **names = lua_isnil(L, 3) ? NULL : rtkl_scratch(&reader, count, sizeof *names);
    if (is_list)
        rtkl_read_struct(&reader, 3, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    else if (names)
        names[0] = rtkl_read_text(&reader, 3);
    for (size_t i = 0; is_list && names && i < count; i++) {
        rtkl_enter_item(&reader, 3, (lua_Integer)i + 1);
        names[i] = rtkl_read_text(&reader, -1);
        rtkl_leave(&reader);
    }
    rtkl_try(L, world, rtk_brain_set_channels(world, (rtk_brain){self->id}, names, count));
    return 0;
}

static int is_live(lua_State *L) {
    rtk_world *world;
    rtk_brain self = check_brain_id(L, &world);
    rtk_vcam vcam = {rtkl_check_object(L, 2, "is_live: vcam", world, "vcam")};
    lua_pushboolean(L, rtk_brain_is_live(world, self, vcam));
    return 1;
}

static int project(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = check_brain(L, &world);
    rtk_vec3 point = rtkl_check_vec3(L, 2, "project: point");
    rtk_camera picture = picture_of(L, world, self);
    rtk_vec3 screen = rtk_camera_project(&picture, aspect_of(self), point);
    lua_pushnumber(L, screen.x);
    lua_pushnumber(L, screen.y);
    lua_pushnumber(L, screen.z);
    return 3;
}

static int unproject(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = check_brain(L, &world);
    rtk_vec3 screen;
    screen.x = (float)rtkl_check_number(L, 2, "unproject: x");
    screen.y = (float)rtkl_check_number(L, 3, "unproject: y");
    screen.z = (float)rtkl_check_number(L, 4, "unproject: depth");
    rtk_camera picture = picture_of(L, world, self);
    rtkl_push_vec3(L, rtk_camera_unproject(&picture, aspect_of(self), screen));
    return 1;
}

static int relative(lua_State *L) {
    rtk_world *world;
    rtk_brain self = check_brain_id(L, &world);
    rtk_vec3 axis = rtkl_check_vec3(L, 2, "relative: axis");
    rtkl_try(L, world, rtk_brain_relative(world, self, axis, &axis));
    rtkl_push_vec3(L, axis);
    return 1;
}

static int view_matrix(lua_State *L) {
    rtk_camera picture = check_picture(L);
    rtk_mat4 matrix = rtk_camera_view_matrix(&picture);
    rtkl_push_floats(L, matrix.m, RTK_COUNT(matrix.m));
    return 1;
}

typedef struct projection_options {
    rtk_depth_range depth;
    float aspect;
} projection_options;

static int projection_matrix(lua_State *L) {
    static const char *const depth_names[] = {"minus_one_to_one", "zero_to_one", NULL};
    static const rtk_field fields[] = {
        RTK_ENUM(projection_options, depth, depth_names, ""),
        RTK_FLOAT(projection_options, aspect, "", RTK_RANGE(0.001, 1000)),
    };
    static const rtk_struct table = {RTK_STRUCT("options", projection_options, fields)};
    rtk_world *world;
    const rtk_object *self = check_brain(L, &world);
    projection_options options = {.aspect = aspect_of(self)};
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, "projection_matrix", 2);
    rtkl_read_struct(&reader, 2, &table, &options, NULL);
    rtk_camera picture = picture_of(L, world, self);
    rtk_mat4 matrix = rtk_camera_projection_matrix(&picture, options.aspect, options.depth);
    rtkl_push_floats(L, matrix.m, RTK_COUNT(matrix.m));
    return 1;
}

static int advance(lua_State *L) {
    rtk_world *world;
    rtk_brain self = check_brain_id(L, &world);
    rtkl_try(L, world, rtk_brain_advance(world, self, rtkl_check_number(L, 2, "advance: dt")));
    return 0;
}

static int create_override(lua_State *L) {
    rtk_world *world;
    rtk_brain self = check_brain_id(L, &world);
    rtk_override layer;
    rtkl_try(L, world, rtk_override_create(world, self, 0, &layer));
    rtkl_push_object(L, world, layer.id);
    return 1;
}

static rtk_vcam optional_vcam(lua_State *L, int index, const char *name, rtk_world *world) {
    return (rtk_vcam){lua_isnoneornil(L, index) ? 0
                                                : rtkl_check_object(L, index, name, world, "vcam")};
}

static int set_override(lua_State *L) {
    static const rtk_field share = {.type = RTK_FIELD_FLOAT, RTK_RANGE(0, 1)};
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, override_kind(), &world);
    rtk_vcam a = optional_vcam(L, 2, "override: a", world);
    rtk_vcam b = optional_vcam(L, 3, "override: b", world);
    double weight = lua_isnoneornil(L, 4)
                        ? b.id != 0
                        : rtkl_check_value(L, 4, "override: weight", &share).number;
    rtkl_try(L, world, rtk_override_set(world, (rtk_override){self->id}, a, b, (float)weight));
    return 0;
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("brain", create_brain, "fun(options?: retake.BrainOptions): retake.Brain",
                  "A new brain: one picture, chosen and blended from the vcams."),
    {0},
};

static const rtkl_member brain_members[] = {
    RTKL_PROPERTY("output", get_output, NULL, "retake.CameraState", "What it shows. A copy."),
    RTKL_PROPERTY("blend", get_blend, NULL, "retake.BlendProgress?", "The blend in progress."),
    RTKL_PROPERTY("blends", rtkl_get_blends, rtkl_set_blends, "retake.BlendRule[]",
                  "Blends by the names of the two vcams. Reads as a copy."),
    RTKL_PROPERTY("channels", get_channels, set_channels, "string[]|string|nil",
                  "It sees only the vcams on these; with nil, all."),
    RTKL_FUNCTION("is_live", is_live, "fun(vcam: retake.Vcam): boolean",
                  "Whether the vcam has a share in the picture."),
    RTKL_FUNCTION("project", project, "fun(point: retake.Vector): number, number, number",
                  "Screen x, screen y, and the depth in front of the camera."),
    RTKL_FUNCTION("unproject", unproject, "fun(x: number, y: number, depth: number): retake.Vec3",
                  "The point in the world that `project` would give these for."),
    RTKL_FUNCTION("relative", relative, "fun(axis: retake.Vector): retake.Vec3",
                  "An input axis, turned to the camera's heading."),
    RTKL_FUNCTION("view_matrix", view_matrix, "fun(): number[]", "Column-major."),
    RTKL_FUNCTION("projection_matrix", projection_matrix,
                  "fun(options?: { depth?: \"minus_one_to_one\"|\"zero_to_one\", aspect?: number })"
                  ": number[]",
                  "Column-major, with OpenGL's depth unless told otherwise."),
    RTKL_FUNCTION("advance", advance, "fun(dt: number)", "One frame of a \"manual\" brain."),
    RTKL_FUNCTION("override", create_override, "fun(): retake.Override", "A new top layer."),
    {0},
};

static const rtkl_member override_members[] = {
    RTKL_FUNCTION("set", set_override, "fun(a?: retake.Vcam, b?: retake.Vcam, weight?: number)",
                  "Shows a blend in which `b` has that weight. Nil is whatever lies beneath."),
    RTKL_FUNCTION("release", rtkl_destroy, "fun()", "Takes the layer away."),
    {0},
};

void rtkl_open_brains(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, brain_kind(), brain_members);
    rtkl_extend(L, override_kind(), override_members);
}
