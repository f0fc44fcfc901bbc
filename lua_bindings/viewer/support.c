/* Errors, bounds, matrices, growing arrays and shader programs. */
#include "lua_bindings/viewer/viewer.h"

#include <stdarg.h>
#include <stdio.h>

const rtkl_viewer_api *rtkv_api(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, RTKL_VIEWER_API_KEY);
    const rtkl_viewer_api *api = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (!api)
        luaL_error(L, "viewer: require \"retake\" first");
    return api;
}

void rtkv_error(lua_State *L, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    rtkv_api(L)->error(L, "%s", message);
    RTK_UNREACHABLE();
}

void rtkv_box_add(rtkv_box *box, rtk_vec3 point) {
    if (!rtk_vec3_finite(point))
        return;
    box->min = (rtk_vec3){glm_min(box->min.x, point.x), glm_min(box->min.y, point.y),
                          glm_min(box->min.z, point.z)};
    box->max = (rtk_vec3){glm_max(box->max.x, point.x), glm_max(box->max.y, point.y),
                          glm_max(box->max.z, point.z)};
}

void rtkv_box_add_placed(rtkv_box *box, const rtkv_box *other, const rtk_mat4 *matrix) {
    if (rtkv_box_is_empty(other))
        return;
    const float *m = matrix->m;
    rtk_vec3 center = rtkv_point(matrix, rtk_vec3_lerp(other->min, other->max, 0.5f));
    rtk_vec3 half = rtk_vec3_scale(rtk_vec3_sub(other->max, other->min), 0.5f);
    float reach[3];
    for (int i = 0; i < 3; i++)
        reach[i] = fabsf(m[i]) * half.x + fabsf(m[4 + i]) * half.y + fabsf(m[8 + i]) * half.z;
    rtkv_box_add(box, rtk_vec3_sub(center, (rtk_vec3){reach[0], reach[1], reach[2]}));
    rtkv_box_add(box, rtk_vec3_add(center, (rtk_vec3){reach[0], reach[1], reach[2]}));
}

rtkv_sphere rtkv_box_sphere(const rtkv_box *box) {
    if (rtkv_box_is_empty(box))
        return (rtkv_sphere){0};
    return (rtkv_sphere){rtk_vec3_lerp(box->min, box->max, 0.5f),
                         rtk_vec3_distance(box->min, box->max) / 2};
}

rtk_mat4 rtkv_multiply(const rtk_mat4 *a, const rtk_mat4 *b) {
    mat4 left, right, product;
    memcpy(left, a->m, sizeof left);
    memcpy(right, b->m, sizeof right);
    glm_mat4_mul(left, right, product);
    rtk_mat4 result;
    memcpy(result.m, product, sizeof product);
    return result;
}

void rtkv_transform(const rtk_mat4 *matrix, rtk_vec3 point, float out[4]) {
    const float *m = matrix->m;
    for (int i = 0; i < 4; i++)
        out[i] = m[i] * point.x + m[4 + i] * point.y + m[8 + i] * point.z + m[12 + i];
}

rtk_vec3 rtkv_point(const rtk_mat4 *matrix, rtk_vec3 point) {
    float out[4];
    rtkv_transform(matrix, point, out);
    return (rtk_vec3){out[0], out[1], out[2]};
}

void *rtkv_grow(lua_State *L, void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (items && wanted <= *capacity)
        return items;
    size_t grown = wanted + wanted / 2 + 16;
    void *moved = realloc(items, grown * item_size);
    if (!moved)
        rtkv_error(L, "viewer: out of memory");
    *capacity = grown;
    return moved;
}

static void attach_shader(GLuint program, GLenum stage, const char *header, const char *source) {
    const char *parts[] = {RTKV_GLSL_VERSION "precision highp float; precision highp int;\n",
                           header, source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint rtkv_link_program(lua_State *L, const char *header, const char *vertex,
                         const char *fragment) {
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, header, vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, header, fragment);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;

    GLuint shaders[2] = {0};
    char logs[3][512] = {""};
    glGetAttachedShaders(program, 2, NULL, shaders);
    for (int i = 0; i < 2; i++)
        glGetShaderInfoLog(shaders[i], sizeof logs[i], NULL, logs[i]);
    glGetProgramInfoLog(program, sizeof logs[2], NULL, logs[2]);
    rtkv_error(L, "viewer: the graphics driver refused a shader: %s%s%s", logs[0], logs[1],
               logs[2]);
}
