/* A host with a renderer of its own: SDL2 and OpenGL 3.3, skinning on the GPU. Retake gives it the
 * meshes once, and matrices each frame. The arrow keys steer, and holding R rewinds.
 *
 *     renderer_host MODEL CLIP [PICTURE.bmp]
 *
 * Given a picture, it plays 3 seconds, goes back 0.7, saves that frame and ends. */
#define SDL_MAIN_HANDLED
#include <retake/io.h>
#include <retake/retake.h>

#include <SDL.h>
#include <epoxy/gl.h>

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 480, MAX_JOINTS = 256 };

static rtk_world *world;
static rtk_entity hero;
static rtk_brain brain;
static rtk_recorder recorder;
static rtk_error error;

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "renderer_host: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

/* A call on a world leaves its error there, and any other fills in `error`. */
static void check(rtk_status status) {
    if (status != RTK_OK)
        require(false, error.status != RTK_OK ? error.message : rtk_world_error(world));
}

/* ---- The game ---- */

/* The heading is a property of the hero, so it rewinds with him. */
static rtk_status walk(void *context, rtk_world *ticking, const rtk_event *tick) {
    (void)context;
    double dt = tick->arguments[0].number;
    rtk_value heading;
    rtk_transform place;
    check(rtk_get(ticking, hero.id, "heading", &heading));
    check(rtk_entity_transform(ticking, hero, &place));
    heading.number += 2 * dt * rtk_input_read(ticking, "turn").value;
    rtk_vec3 ahead = {(float)rtk_sin(heading.number), 0, (float)rtk_cos(heading.number)};
    place.position.x += (float)(1.4 * dt * ahead.x);
    place.position.z += (float)(1.4 * dt * ahead.z);
    check(rtk_set(ticking, hero.id, "heading", heading));
    check(rtk_entity_face(ticking, hero, ahead));
    return rtk_entity_set_position(ticking, hero, place.position);
}

static void add_hero(const rtk_model *model, const char *clip) {
    rtk_entity_def entity = rtk_entity_default();
    entity.model = model;
    check(rtk_entity_create(world, &entity, &hero));
    check(rtk_entity_declare(world, hero, "heading", rtk_number_value(0)));
    check(rtk_on(world, hero.id, "tick", walk, NULL, NULL));

    rtk_animator animator;
    rtk_animator_def def = rtk_animator_default();
    def.entity = hero;
    check(rtk_animator_create(world, &def, &animator));
    rtk_play_def play = rtk_play_default();
    play.state = clip;
    check(rtk_animator_play(world, animator, &play));
}

static void add_camera(void) {
    rtk_follow_def follow = {.offset = {2, 1.6F, 3}, .damping = {1, 1, 1}};
    rtk_composer_def composer = rtk_composer_default();
    composer.offset.y = 0.9F;
    rtk_component *body, *aim;
    check(rtk_component_create(NULL, &rtk_body_follow, &follow, &body, &error));
    check(rtk_component_create(NULL, &rtk_aim_composer, &composer, &aim, &error));

    rtk_vcam vcam;
    rtk_vcam_def def = rtk_vcam_default();
    def.follow = def.look_at = hero.id;
    def.body = body;
    def.aim = aim;
    def.lens.fov = 40;
    check(rtk_vcam_create(world, &def, &vcam));
    rtk_release(body);
    rtk_release(aim);

    rtk_brain_def screen = rtk_brain_default();
    screen.aspect = (float)WIDTH / HEIGHT;
    check(rtk_brain_create(world, &screen, &brain));
}

/* ---- The renderer ---- */

/* A mesh with no skin has one joint, which is its node. A colour with no alpha is the floor. */
static const char *const vertex_shader =
    "#version 330\n"
    "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;"
    "layout(location = 2) in vec4 joints; layout(location = 3) in vec4 weights;"
    "layout(std140) uniform skin { mat4 bones[256]; };"
    "uniform mat4 view, projection; out vec3 place, facing;"
    "void main() {"
    "    mat4 moved = mat4(0);"
    "    for (int i = 0; i < 4; i++) moved += weights[i] * bones[int(joints[i])];"
    "    place = (moved * vec4(position, 1)).xyz;"
    "    facing = mat3(moved) * normal;"
    "    gl_Position = projection * view * vec4(place, 1);"
    "}";
static const char *const fragment_shader =
    "#version 330\n"
    "uniform vec4 color; in vec3 place, facing; out vec4 pixel;"
    "void main() {"
    "    float light = 0.6 + 0.4 * dot(normalize(facing), vec3(0.36, 0.8, 0.48));"
    "    float tile = mod(floor(place.x) + floor(place.z), 2);"
    "    pixel = color.a > 0 ? vec4(pow(color.rgb * light, vec3(1 / 2.2)), 1)"
    "                        : vec4(0.2, 0.4 + 0.2 * tile, 0.2, 1);"
    "}";

static const rtk_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
static GLuint program, floor_array, *mesh_arrays;

static void add_shader(GLenum type, const char *source) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void add_buffer(GLenum target, const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, data ? GL_STATIC_DRAW : GL_STREAM_DRAW);
    if (target == GL_UNIFORM_BUFFER)
        glBindBufferBase(target, 0, buffer);
}

static void add_attribute(GLuint index, GLint width, GLenum type, const void *data, size_t count) {
    if (!data)
        return;
    add_buffer(GL_ARRAY_BUFFER, data, count * (size_t)width * (type == GL_FLOAT ? 4 : 2));
    glVertexAttribPointer(index, width, type, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(index);
}

static GLuint upload(const rtk_mesh *mesh) {
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    add_attribute(0, 3, GL_FLOAT, mesh->positions, mesh->vertex_count);
    add_attribute(1, 3, GL_FLOAT, mesh->normals, mesh->vertex_count);
    add_attribute(2, 4, GL_UNSIGNED_SHORT, mesh->joints, mesh->vertex_count);
    add_attribute(3, 4, GL_FLOAT, mesh->weights, mesh->vertex_count);
    if (mesh->indices)
        add_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices, mesh->index_count * sizeof(uint32_t));
    return array;
}

static void start_renderer(const rtk_model_def *model) {
    GLint linked;
    program = glCreateProgram();
    add_shader(GL_VERTEX_SHADER, vertex_shader);
    add_shader(GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "the shaders do not compile");
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    add_buffer(GL_UNIFORM_BUFFER, NULL, MAX_JOINTS * sizeof(rtk_mat4));

    for (uint32_t i = 0; i < model->skin_count; i++)
        require(model->skins[i].joint_count <= MAX_JOINTS, "a skin has more than 256 joints");
    mesh_arrays = calloc(model->mesh_count + 1, sizeof *mesh_arrays);
    require(mesh_arrays, "out of memory");
    for (uint32_t i = 0; i < model->mesh_count; i++)
        mesh_arrays[i] = upload(&model->meshes[i]);
    const rtk_vec3 corners[] = {{-99, 0, -99}, {-99, 0, 99}, {99, 0, -99}, {99, 0, 99}};
    floor_array = upload(&(rtk_mesh){.vertex_count = 4, .positions = corners});
}

/* The attributes that are set here count only for a mesh that lacks their arrays. */
static void prepare(GLuint array, rtk_color color, const rtk_mat4 *bones, size_t count) {
    glBindVertexArray(array);
    glVertexAttrib3f(1, 0, 1, 0);
    glVertexAttrib4f(2, 0, 0, 0, 0);
    glVertexAttrib4f(3, 1, 0, 0, 0);
    glUniform4f(glGetUniformLocation(program, "color"), color.r, color.g, color.b, color.a);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)(count * sizeof *bones), bones);
}

static void draw_mesh(const rtk_model_def *model, uint32_t index) {
    static rtk_mat4 bones[MAX_JOINTS];
    const rtk_mesh *mesh = &model->meshes[index];
    const rtk_skin rigid = {NULL, &mesh->node, &identity, 1};
    const rtk_skin *skin = mesh->skin == RTK_NO_INDEX ? &rigid : &model->skins[mesh->skin];
    const rtk_pose *pose;
    rtk_mat4 placement;
    check(rtk_entity_pose(world, hero, &pose));
    check(rtk_entity_matrix(world, hero, &placement));
    rtk_pose_skin_matrices(pose, skin, &placement, bones);
    prepare(mesh_arrays[index], mesh->material.color, bones, skin->joint_count);
    if (mesh->indices)
        glDrawElements(GL_TRIANGLES, (GLsizei)mesh->index_count, GL_UNSIGNED_INT, NULL);
    else
        glDrawArrays(GL_TRIANGLES, 0, (GLsizei)mesh->vertex_count);
}

static void draw(const rtk_model_def *model) {
    rtk_camera camera;
    check(rtk_brain_output(world, brain, &camera));
    rtk_mat4 view = rtk_camera_view_matrix(&camera);
    rtk_mat4 projection =
        rtk_camera_projection_matrix(&camera, (float)WIDTH / HEIGHT, RTK_DEPTH_MINUS_ONE_TO_ONE);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, view.m);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, projection.m);

    glClearColor(0.6F, 0.8F, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    prepare(floor_array, (rtk_color){0}, &identity, 1);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (rtk_entity_mesh_visible(world, hero, i))
            draw_mesh(model, i);
    }
}

/* ---- The loop ---- */

static void save_picture(const rtk_model_def *model, const char *path) {
    check(rtk_input_set(world, "turn", rtk_number_value(0.25)));
    check(rtk_world_run(world, 3));
    check(rtk_recorder_seek(world, recorder, rtk_ago(0.7)));
    draw(model);
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 0, SDL_PIXELFORMAT_RGB24);
    require(image, SDL_GetError());
    for (int y = 0; y < HEIGHT; y++)
        glReadPixels(0, HEIGHT - 1 - y, WIDTH, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     (char *)image->pixels + (ptrdiff_t)y * image->pitch);
    require(SDL_SaveBMP(image, path) == 0, SDL_GetError());
    SDL_FreeSurface(image);
}

static void play(const rtk_model_def *model, SDL_Window *window) {
    bool was_rewinding = false;
    for (uint32_t last = SDL_GetTicks(), now; !SDL_QuitRequested(); last = now) {
        SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
        const uint8_t *keys = SDL_GetKeyboardState(NULL);
        double turn = keys[SDL_SCANCODE_LEFT] - keys[SDL_SCANCODE_RIGHT];
        check(rtk_input_set(world, "turn", rtk_number_value(turn)));
        if (keys[SDL_SCANCODE_R] && !was_rewinding)
            check(rtk_recorder_rewind(world, recorder, NULL));
        else if (!keys[SDL_SCANCODE_R] && was_rewinding)
            check(rtk_recorder_resume(world, recorder));
        was_rewinding = keys[SDL_SCANCODE_R];
        now = SDL_GetTicks();
        check(rtk_world_update(world, (now - last) / 1000.0));
        draw(model);
        SDL_GL_SwapWindow(window);
    }
}

int main(int argc, char **argv) {
    require(argc == 3 || argc == 4, "usage: renderer_host MODEL CLIP [PICTURE.bmp]");
    rtk_model *model;
    check(rtk_model_load(NULL, argv[1], &model, &error));
    rtk_world_def def = rtk_world_default();
    def.interpolate = argc == 3; /* A screen's frames fall between ticks. */
    check(rtk_world_create(&def, &world, &error));
    add_hero(model, argv[2]);
    add_camera();
    rtk_recorder_def history = rtk_recorder_default();
    check(rtk_recorder_create(world, &history, NULL, &recorder));

    require(SDL_Init(SDL_INIT_VIDEO) == 0, SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_Window *window = SDL_CreateWindow("Retake", 64, 64, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    require(window && SDL_GL_CreateContext(window), SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    start_renderer(rtk_model_contents(model));
    if (argc == 4)
        save_picture(rtk_model_contents(model), argv[3]);
    else
        play(rtk_model_contents(model), window);

    SDL_Quit();
    free(mesh_arrays);
    rtk_world_destroy(world);
    rtk_release(model);
    return EXIT_SUCCESS;
}
