/* The canvas's methods that draw. */
#include "lua_bindings/viewer/canvas.h"

static float check_float(lua_State *L, int index) {
    return (float)luaL_checknumber(L, index);
}

static rtk_vec2 check_pair(lua_State *L, int index) {
    return (rtk_vec2){check_float(L, index), check_float(L, index + 1)};
}

static uint32_t check_color(lua_State *L, int index) {
    return (uint32_t)luaL_checkinteger(L, index);
}

static float number_field(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    float number = check_float(L, -1);
    lua_pop(L, 1);
    return number;
}

static rtk_value pop_vector(lua_State *L) {
    rtk_value value;
    if (!rtkv_api(L)->to_vector(L, -1, &value))
        rtkv_error(L, "viewer: expected a vector, got %s", luaL_typename(L, -1));
    lua_pop(L, 1);
    return value;
}

static int pixel_field(lua_State *L, int table, const char *key, float least) {
    return (int)lroundf(glm_clamp(number_field(L, table, key), least, RTKV_LARGEST_PICTURE));
}

static rtkv_rect check_rect(lua_State *L, int index, float least_size) {
    rtkv_rect rect;
    rect.x = pixel_field(L, index, "x", -RTKV_LARGEST_PICTURE);
    rect.y = pixel_field(L, index, "y", -RTKV_LARGEST_PICTURE);
    rect.width = pixel_field(L, index, "width", least_size);
    rect.height = pixel_field(L, index, "height", least_size);
    return rect;
}

static void read_focus(lua_State *L, int index, rtk_camera *camera) {
    camera->lens.focal_length = number_field(L, index, "focal_length");
    camera->lens.aperture = number_field(L, index, "aperture");
    camera->lens.focus_distance = number_field(L, index, "focus_distance");
    camera->has_focus = lua_getfield(L, index, "focus") != LUA_TNIL;
    lua_getfield(L, index, "sensor");
    camera->lens.sensor.height = number_field(L, -1, "height");
    lua_pop(L, 2);
}

static rtk_camera check_camera(lua_State *L, int index) {
    rtk_camera camera = {0};
    lua_getfield(L, index, "position");
    camera.position = pop_vector(L).vec3;
    lua_getfield(L, index, "rotation");
    camera.rotation = pop_vector(L).quat;
    lua_getfield(L, index, "projection");
    bool flat = strcmp(luaL_checkstring(L, -1), "orthographic") == 0;
    lua_pop(L, 1);
    camera.lens.projection = flat ? RTK_ORTHOGRAPHIC : RTK_PERSPECTIVE;
    camera.lens.fov = number_field(L, index, "fov");
    camera.lens.ortho_size = number_field(L, index, "ortho_size");
    camera.lens.near_plane = number_field(L, index, "near");
    camera.lens.far_plane = number_field(L, index, "far");
    /* The viewer's own cameras are plain tables, which have none of these. */
    if (lua_getfield(L, index, "shift") == LUA_TNIL) {
        lua_pop(L, 1);
        return camera;
    }
    camera.lens.shift = pop_vector(L).vec2;
    camera.lens.flatness = number_field(L, index, "flatness");
    camera.lens.flat_depth = number_field(L, index, "flat_depth");
    read_focus(L, index, &camera);
    return camera;
}

static int begin(lua_State *L) {
    rtkv_canvas *canvas = rtkv_check_canvas(L);
    lua_Integer width = luaL_checkinteger(L, 2), height = luaL_checkinteger(L, 3);
    if (width < 1 || height < 1 || width > RTKV_LARGEST_PICTURE || height > RTKV_LARGEST_PICTURE)
        rtkv_error(L, "a picture of %lldx%lld is past the limit of %d a side", width, height,
                   RTKV_LARGEST_PICTURE);
    uint32_t color = check_color(L, 4);
    /* Without a graphics card, smooth edges take as long as all the rest. */
    canvas->is_rough = canvas->surface.is_software && lua_toboolean(L, 5);
    rtkv_paint *paint = &canvas->paint;
    paint->density = rtkv_surface_density(&canvas->surface);
    rtkv_rect whole = rtkv_paint_scaled(paint, (rtkv_rect){0, 0, (int)width, (int)height});
    rtkv_target_resize(L, &canvas->picture, whole.width, whole.height, -1);
    paint->waiting.count = 0;
    paint->framebuffer = canvas->picture.framebuffer;
    paint->width = whole.width;
    paint->height = whole.height;
    paint->clip = whole;
    glBindFramebuffer(GL_FRAMEBUFFER, paint->framebuffer);
    glClearColor((color >> 24) / 255.0f, (color >> 16 & 255) / 255.0f, (color >> 8 & 255) / 255.0f,
                 1);
    glClear(GL_COLOR_BUFFER_BIT);
    return 0;
}

static int stage(lua_State *L) {
    rtkv_stage *self = &rtkv_check_canvas(L)->stage;
    rtkv_stage_gather(L, self, rtkv_api(L)->check_world(L, 2));
    if (rtkv_box_is_empty(&self->bounds))
        return 0;
    rtkv_api(L)->push_vec3(L, self->bounds.min);
    rtkv_api(L)->push_vec3(L, self->bounds.max);
    return 2;
}

/* A target only grows, because viewports of several sizes share it. */
static void make_room(lua_State *L, rtkv_target *target, rtkv_rect view, int samples) {
    rtkv_target_resize(L, target, view.width > target->width ? view.width : target->width,
                       view.height > target->height ? view.height : target->height, samples);
}

static void copy_view(const rtkv_target *from, const rtkv_target *to, rtkv_rect view, int x,
                      int y) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to->framebuffer);
    glBlitFramebuffer(0, 0, view.width, view.height, x, y, x + view.width, y + view.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static int shot(lua_State *L) {
    rtkv_canvas *canvas = rtkv_check_canvas(L);
    rtkv_rect area = check_rect(L, 2, 1), view = rtkv_paint_scaled(&canvas->paint, area);
    rtkv_shot wanted = {.camera = check_camera(L, 3), .width = view.width, .height = view.height};
    wanted.aspect = check_float(L, 4);
    wanted.focus = glm_max(check_float(L, 5), 1e-3f);
    rtkv_paint_flush(&canvas->paint);

    rtkv_target *target = canvas->is_rough ? &canvas->rough : &canvas->smooth;
    make_room(L, target, view, canvas->is_rough ? 0 : canvas->samples);
    rtkv_scene_draw(L, &canvas->scene, &canvas->stage, &wanted, target->framebuffer);
    int bottom = canvas->picture.height - view.y - view.height;
    if (rtkv_has_depth_of_field(&wanted.camera) && !lua_toboolean(L, 6)) {
        rtkv_draw_depth_of_field(L, &canvas->depth_of_field, &wanted, target->framebuffer,
                                 canvas->picture.framebuffer, view.x, bottom, canvas->is_rough);
    } else if (!canvas->is_rough && (view.x || bottom)) {
        /* WebGL cannot merge a picture's samples and move it in one copy. */
        make_room(L, &canvas->rough, view, 0);
        copy_view(target, &canvas->rough, view, 0, 0);
        copy_view(&canvas->rough, &canvas->picture, view, view.x, bottom);
    } else {
        copy_view(target, &canvas->picture, view, view.x, bottom);
    }
    canvas->paint.to_clip = rtkv_shot_matrix(&wanted);
    canvas->paint.view = area;
    return 0;
}

static int clip(lua_State *L) {
    rtkv_paint *paint = &rtkv_check_canvas(L)->paint;
    rtkv_paint_flush(paint);
    paint->clip = lua_isnoneornil(L, 2) ? (rtkv_rect){0, 0, paint->width, paint->height}
                                        : rtkv_paint_scaled(paint, check_rect(L, 2, 0));
    return 0;
}

static int rect(lua_State *L) {
    rtkv_paint_rect(L, &rtkv_check_canvas(L)->paint, check_pair(L, 2), check_pair(L, 4),
                    (float)luaL_optnumber(L, 7, 0), check_color(L, 6));
    return 0;
}

static int line(lua_State *L) {
    rtkv_paint_line(L, &rtkv_check_canvas(L)->paint, check_pair(L, 2), check_pair(L, 4),
                    (float)luaL_optnumber(L, 7, 1), check_color(L, 6));
    return 0;
}

static int text(lua_State *L) {
    rtkv_paint *paint = &rtkv_check_canvas(L)->paint;
    int size = (int)lroundf(glm_clamp(check_float(L, 5), 1, RTKV_LARGEST_TEXT));
    lua_pushnumber(L, rtkv_paint_text(L, paint, luaL_checkstring(L, 2), check_pair(L, 3), size,
                                      check_color(L, 6)));
    return 1;
}

static int path(lua_State *L) {
    rtkv_canvas *canvas = rtkv_check_canvas(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    uint32_t color = check_color(L, 3);
    float width = (float)luaL_optnumber(L, 4, 1);
    rtk_vec3 previous = RTK_ZERO;
    bool joined = false;
    for (lua_Integer i = 1, count = luaL_len(L, 2); i <= count; i++) {
        if (lua_geti(L, 2, i) != LUA_TUSERDATA) {
            lua_pop(L, 1);
            joined = false;
            continue;
        }
        rtk_vec3 point = pop_vector(L).vec3;
        if (joined)
            rtkv_paint_world_line(L, &canvas->paint, previous, point, width, color);
        previous = point;
        joined = true;
    }
    return 0;
}

static int bones(lua_State *L) {
    rtkv_canvas *canvas = rtkv_check_canvas(L);
    for (size_t i = 0; i < canvas->stage.bones.count; i++) {
        rtkv_bone bone = canvas->stage.bones.items[i];
        rtkv_paint_world_line(L, &canvas->paint, bone.from, bone.to, check_float(L, 3),
                              check_color(L, 2));
    }
    return 0;
}

static int project(lua_State *L) {
    const rtkv_paint *paint = &rtkv_check_canvas(L)->paint;
    lua_settop(L, 2);
    float at[4];
    rtkv_transform(&paint->to_clip, pop_vector(L).vec3, at);
    if (!(at[2] > -at[3]))
        return 0;
    lua_pushnumber(L, paint->view.x + paint->view.width * (1 + at[0] / at[3]) / 2);
    lua_pushnumber(L, paint->view.y + paint->view.height * (1 - at[1] / at[3]) / 2);
    return 2;
}

const luaL_Reg rtkv_drawing_methods[] = {
    {"begin", begin},
    {"stage", stage},
    {"shot", shot},
    {"clip", clip},
    {"rect", rect},
    {"line", line},
    {"text", text},
    {"path", path},
    {"bones", bones},
    {"project", project},
    {0},
};
