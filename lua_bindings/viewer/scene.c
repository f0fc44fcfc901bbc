#include "lua_bindings/viewer/scene.h"

enum { SHADOW_SIZE = 2048 };
/* Matrices go in a texture, four texels to each, because WebGL has no buffer textures. */
enum { MATRICES_A_ROW = 256 };
enum { IMAGE_UNIT, SHADOW_UNIT, MATRIX_UNIT };

static const rtk_vec3 to_sun = {0.6154f, 0.7538f, 0.2308f};

/* The shaders' `shot` block. */
typedef struct shot_block {
    rtk_mat4 to_clip, to_shadow;
    struct {
        rtk_vec3 xyz;
        float w;
    } eye, forward, right, up, sun, grid, shift;
} shot_block;

void rtkv_scene_open(rtkv_scene *scene, bool clamps_depth) {
    scene->clamps_depth = clamps_depth;
    glGenVertexArrays(1, &scene->no_vertices);
    glGenBuffers(1, &scene->shot_buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, scene->shot_buffer);

    glActiveTexture(GL_TEXTURE0 + MATRIX_UNIT);
    glGenTextures(1, &scene->matrix_texture);
    glBindTexture(GL_TEXTURE_2D, scene->matrix_texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);

    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    glGenTextures(1, &scene->shadow_texture);
    glBindTexture(GL_TEXTURE_2D, scene->shadow_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, SHADOW_SIZE, SHADOW_SIZE, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glActiveTexture(GL_TEXTURE0 + IMAGE_UNIT);

    glGenFramebuffers(1, &scene->shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, scene->shadow_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                           scene->shadow_texture, 0);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
}

static GLuint use_program(lua_State *L, GLuint *program, int variant, const char *vertex,
                          const char *fragment) {
    if (!*program) {
        const char *header = lua_pushfstring(
            L,
            "const bool SKINNED = %d > 0, TEXTURED = %d > 0, CASTER = %d > 0, MASKED = %d > 0;\n%s",
            variant & RTKV_SKINNED, variant & RTKV_TEXTURED, variant & RTKV_CASTER,
            variant & RTKV_MASKED, rtkv_glsl_shot);
        *program = rtkv_link_program(L, header, vertex, fragment);
        lua_pop(L, 1);
        glUseProgram(*program);
        glUniform1i(glGetUniformLocation(*program, "shadow_map"), SHADOW_UNIT);
        glUniform1i(glGetUniformLocation(*program, "matrices"), MATRIX_UNIT);
    }
    glUseProgram(*program);
    return *program;
}

rtk_mat4 rtkv_shot_matrix(const rtkv_shot *shot) {
    rtk_mat4 view = rtk_camera_view_matrix(&shot->camera);
    rtk_mat4 projection =
        rtk_camera_projection_matrix(&shot->camera, shot->aspect, RTK_DEPTH_MINUS_ONE_TO_ONE);
    return rtkv_multiply(&projection, &view);
}

/* ---- Aiming the sun ---- */

/* Moves in whole texels and grows in steps, so that the edges of shadows do not crawl. */
static void aim_shadows(shot_block *block, const rtkv_stage *stage) {
    rtk_vec3 across = rtk_vec3_unit_or(rtk_vec3_cross(RTK_Y, to_sun), RTK_Y);
    rtk_vec3 along = rtk_vec3_cross(to_sun, across);
    float focus = block->forward.w;
    bool flat = block->eye.w > 0;
    float half_width = rtk_vec3_length(block->right.xyz) * (flat ? 1 : focus);
    rtkv_sphere seen = {
        rtk_vec3_add_scaled(block->eye.xyz, block->forward.xyz, flat ? focus : 2 * focus),
        glm_max(flat ? 0 : 3 * focus, 1.5f * half_width)};
    rtkv_sphere all = rtkv_box_sphere(&stage->bounds);
    all.radius = glm_max(1.25f * all.radius, 0.5f * focus);
    rtkv_sphere lit = all.radius < seen.radius ? all : seen;

    float radius = exp2f(ceilf(4 * log2f(lit.radius)) / 4), texel = 2 * radius / SHADOW_SIZE;
    float x = texel * roundf(rtk_vec3_dot(lit.center, across) / texel);
    float y = texel * roundf(rtk_vec3_dot(lit.center, along) / texel);
    float z = rtk_vec3_dot(lit.center, to_sun), depth = 4 * radius;
    const rtk_vec3 rows[] = {rtk_vec3_scale(across, 1 / radius), rtk_vec3_scale(along, 1 / radius),
                             rtk_vec3_scale(to_sun, -1 / depth)};
    block->to_shadow = (rtk_mat4){{[12] = -x / radius, -y / radius, z / depth, 1}};
    for (int row = 0; row < 3; row++) {
        block->to_shadow.m[row] = rows[row].x;
        block->to_shadow.m[4 + row] = rows[row].y;
        block->to_shadow.m[8 + row] = rows[row].z;
    }
    block->sun.xyz = to_sun;
    block->sun.w = texel;
    block->grid.xyz.y = 1.0f / SHADOW_SIZE;
}

static float half_height_at(const rtk_camera *camera, float depth) {
    rtk_camera centred = {.rotation = RTK_IDENTITY, .lens = camera->lens};
    centred.lens.shift = (rtk_vec2){0, 0};
    return rtk_camera_unproject(&centred, 1, (rtk_vec3){0, 0.5f, depth}).y;
}

static shot_block describe(const rtkv_shot *shot, const rtkv_stage *stage) {
    const rtk_camera *camera = &shot->camera;
    bool flat = camera->lens.projection == RTK_ORTHOGRAPHIC;
    float half_height = half_height_at(camera, 0);
    float widening = half_height_at(camera, 1) - half_height;
    shot_block block = {
        .to_clip = rtkv_shot_matrix(shot),
        .eye = {camera->position, flat},
        .forward = {rtk_quat_rotate(camera->rotation, (rtk_vec3){0, 0, -1}), shot->focus},
        .right = {rtk_quat_rotate(camera->rotation, (rtk_vec3){shot->aspect, 0, 0}), half_height},
        .up = {rtk_quat_rotate(camera->rotation, RTK_Y), widening},
        .shift = {{2 * camera->lens.shift.x, 2 * camera->lens.shift.y}},
    };
    /* Cells are a metre, unless the scene is plainly in other units. */
    float span = flat ? half_height : shot->focus;
    block.grid.xyz.x = span > 100 || span < 0.2f ? powf(10, floorf(log10f(span / 3))) : 1;
    aim_shadows(&block, stage);
    return block;
}

/* ---- Passes ---- */

/* Whether all eight corners lie beyond one side of the screen. */
static bool is_out_of_sight(const rtkv_box *box, const rtk_mat4 *to_clip) {
    int beyond = 0xF;
    for (int i = 0; i < 8 && beyond; i++) {
        rtk_vec3 corner = {i & 1 ? box->max.x : box->min.x, i & 2 ? box->max.y : box->min.y,
                           i & 4 ? box->max.z : box->min.z};
        float clip[4];
        rtkv_transform(to_clip, corner, clip);
        beyond &= (clip[0] < -clip[3]) | (clip[0] > clip[3]) << 1 | (clip[1] < -clip[3]) << 2 |
                  (clip[1] > clip[3]) << 3;
    }
    return beyond != 0;
}

static bool mirrors(const rtk_mat4 *matrix) {
    const float *m = matrix->m;
    rtk_vec3 normal = rtk_vec3_cross((rtk_vec3){m[0], m[1], m[2]}, (rtk_vec3){m[4], m[5], m[6]});
    return rtk_vec3_dot(normal, (rtk_vec3){m[8], m[9], m[10]}) < 0;
}

static bool has_alpha_mode(const rtkv_item *item, rtk_alpha_mode mode) {
    return item->mesh->source && item->mesh->source->material.alpha_mode == mode;
}

static void draw_item(lua_State *L, rtkv_scene *scene, const rtkv_stage *stage,
                      const rtkv_item *item, int pass) {
    const rtkv_mesh *mesh = item->mesh;
    const rtk_mat4 *matrix = &stage->matrices.items[item->first_matrix];
    int variant = pass | (item->skinned ? RTKV_SKINNED : 0);
    bool masked = has_alpha_mode(item, RTK_ALPHA_MASK);
    variant |= masked ? RTKV_MASKED : 0;
    if (mesh->texture && (pass != RTKV_CASTER || masked)) {
        variant |= RTKV_TEXTURED;
        glBindTexture(GL_TEXTURE_2D, mesh->texture);
    }
    GLuint program = use_program(L, &scene->surfaces[variant], variant, rtkv_glsl_surface_vertex,
                                 rtkv_glsl_surface_fragment);
    glUniform4fv(glGetUniformLocation(program, "color"), 1, &item->color.r);
    glUniform1i(glGetUniformLocation(program, "image_blends"),
                has_alpha_mode(item, RTK_ALPHA_BLEND));
    if (masked)
        glUniform2f(glGetUniformLocation(program, "mask"), mesh->source->material.color.a,
                    mesh->source->material.alpha_cutoff);
    glUniform3fv(glGetUniformLocation(program, "checker"), 1, &item->checker.x);
    glUniform1i(glGetUniformLocation(program, "first_matrix"), (GLint)item->first_matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, "placement"), 1, GL_FALSE, matrix->m);
    if (item->first_weight != RTKV_NOT_MORPHED)
        rtkv_mesh_morph(mesh, stage->weights.items + item->first_weight,
                        stage->morph_scratch.items);
    if (mesh->source && mesh->source->material.double_sided)
        glDisable(GL_CULL_FACE);
    else
        glEnable(GL_CULL_FACE);
    glFrontFace(mirrors(matrix) ? GL_CW : GL_CCW);
    rtkv_mesh_draw(mesh);
}

static bool is_solid(const rtkv_item *item) {
    return item->color.a >= 1 && !(item->mesh->texture && has_alpha_mode(item, RTK_ALPHA_BLEND));
}

/* Solids from the nearest, so that what they hide is not shaded; then glass from the farthest. */
static int in_drawing_order(const void *left, const void *right) {
    const rtkv_item *a = left, *b = right;
    if (is_solid(a) != is_solid(b))
        return is_solid(a) ? -1 : 1;
    if (a->distance == b->distance)
        return (a->first_matrix > b->first_matrix) - (a->first_matrix < b->first_matrix);
    return (a->distance < b->distance) == is_solid(a) ? -1 : 1;
}

static void draw_items(lua_State *L, rtkv_scene *scene, const rtkv_stage *stage,
                       const rtk_mat4 *to_clip, int pass, bool solid) {
    for (size_t i = 0; i < stage->items.count; i++) {
        const rtkv_item *item = &stage->items.items[i];
        if (is_solid(item) == solid && !is_out_of_sight(&item->bounds, to_clip))
            draw_item(L, scene, stage, item, pass);
    }
    glDisable(GL_CULL_FACE);
}

static void bind_shadow_map(GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0 + IMAGE_UNIT);
}

static void draw_shadows(lua_State *L, rtkv_scene *scene, const rtkv_stage *stage,
                         const rtk_mat4 *to_shadow) {
    /* WebGL refuses to draw into a texture that the program could read. */
    bind_shadow_map(0);
    glBindFramebuffer(GL_FRAMEBUFFER, scene->shadow_framebuffer);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
    if (scene->clamps_depth)
        glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5f, 2);
    draw_items(L, scene, stage, to_shadow, RTKV_CASTER, true);
    glDisable(GL_POLYGON_OFFSET_FILL);
    if (scene->clamps_depth)
        glDisable(GL_DEPTH_CLAMP);
    bind_shadow_map(scene->shadow_texture);
}

static void upload_matrices(rtkv_scene *scene, const rtkv_stage *stage) {
    const rtk_mat4 *matrices = stage->matrices.items;
    int rows = (int)(stage->matrices.count / MATRICES_A_ROW);
    int rest = (int)(stage->matrices.count % MATRICES_A_ROW);
    glActiveTexture(GL_TEXTURE0 + MATRIX_UNIT);
    if (rows >= scene->matrix_rows) {
        scene->matrix_rows = rows + 1;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 4 * MATRICES_A_ROW, scene->matrix_rows, 0,
                     GL_RGBA, GL_FLOAT, NULL);
    }
    if (rows)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4 * MATRICES_A_ROW, rows, GL_RGBA, GL_FLOAT,
                        matrices);
    if (rest)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, 4 * rest, 1, GL_RGBA, GL_FLOAT,
                        matrices + (size_t)rows * MATRICES_A_ROW);
    glActiveTexture(GL_TEXTURE0 + IMAGE_UNIT);
}

void rtkv_scene_draw(lua_State *L, rtkv_scene *scene, rtkv_stage *stage, const rtkv_shot *shot,
                     GLuint framebuffer) {
    shot_block block = describe(shot, stage);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
    upload_matrices(scene, stage);
    for (size_t i = 0; i < stage->items.count; i++) {
        rtkv_item *item = &stage->items.items[i];
        item->distance = rtk_vec3_distance(rtkv_box_sphere(&item->bounds).center, block.eye.xyz);
    }
    if (stage->items.count)
        qsort(stage->items.items, stage->items.count, sizeof(rtkv_item), in_drawing_order);

    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    draw_shadows(L, scene, stage, &block.to_shadow);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, shot->width, shot->height);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_items(L, scene, stage, &block.to_clip, 0, true);

    /* The ground hides nothing: it is a guide, and a scene may go on beneath it. */
    glDepthMask(GL_FALSE);
    use_program(L, &scene->backdrop, 0, rtkv_glsl_backdrop_vertex, rtkv_glsl_backdrop_fragment);
    glBindVertexArray(scene->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    glEnable(GL_BLEND);
    draw_items(L, scene, stage, &block.to_clip, 0, false);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
}
