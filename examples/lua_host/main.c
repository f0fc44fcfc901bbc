/* A host that embeds Lua. A script builds the world; the host owns the loop, feeds it input, and
 * reads the matrices that a renderer needs.
 *
 *     cc main.c $(pkg-config --cflags --libs retake-lua lua5.4) -o lua_host \
 *         -DRETAKE_SCRIPTS="\"$(pkg-config --variable=scripts retake-lua)\""
 *     ./lua_host scene.lua */
#include <retake/lua.h>
#include <retake/retake.h>

#include <lauxlib.h>
#include <lualib.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The display's rate need not be the world's: what is drawn lies between the last two ticks. */
enum { FRAMES_A_SECOND = 144, SECONDS = 2, MOST_ENTITIES = 1024, MOST_JOINTS = 256 };
static const float aspect = 16.0F / 9;

typedef struct host {
    lua_State *L;
    rtk_world *world;
    rtk_brain brain;
    bool verbose;
} host;

/* A script's error in a callback comes back like any other: as a status, with its file and line. */
static void check(const host *self, rtk_status status) {
    if (status != RTK_OK)
        luaL_error(self->L, "%s", rtk_world_error(self->world));
}

/* ---- The renderer. A real one would upload these matrices, which are column-major. ---- */

static void set_camera(const host *self, rtk_mat4 view, rtk_mat4 projection) {
    if (self->verbose)
        printf("%.0f s: the view is moved by (%.2f, %.2f, %.2f), and scales y by %.3f\n",
               rtk_world_time(self->world), view.m[12], view.m[13], view.m[14], projection.m[5]);
}

static void draw_skin(const host *self, const rtk_skin *skin, const rtk_mat4 *joints) {
    if (self->verbose)
        printf("     %" PRIu32 " joints, the first moved by (%.2f, %.2f, %.2f)\n",
               skin->joint_count, joints[0].m[12], joints[0].m[13], joints[0].m[14]);
}

/* ---- One frame ---- */

static void draw_entity(const host *self, rtk_entity entity) {
    rtk_value model;
    check(self, rtk_get(self->world, entity.id, "model", &model));
    if (model.type == RTK_TYPE_NIL)
        return;
    const rtk_model_def *contents = rtk_model_contents(model.asset);
    for (uint32_t skin = 0; skin < contents->skin_count; skin++) {
        rtk_mat4 joints[MOST_JOINTS];
        if (contents->skins[skin].joint_count > MOST_JOINTS)
            luaL_error(self->L, "'%s' has more than %d joints", contents->name, MOST_JOINTS);
        check(self, rtk_entity_skin_matrices(self->world, entity, skin, joints));
        draw_skin(self, &contents->skins[skin], joints);
    }
}

static void draw(const host *self) {
    rtk_camera camera;
    check(self, rtk_brain_output(self->world, self->brain, &camera));
    set_camera(self, rtk_camera_view_matrix(&camera),
               rtk_camera_projection_matrix(&camera, aspect, RTK_DEPTH_ZERO_TO_ONE));

    rtk_id entities[MOST_ENTITIES];
    size_t count = rtk_objects(self->world, "entity", entities, MOST_ENTITIES);
    for (size_t i = 0; i < count && i < MOST_ENTITIES; i++)
        draw_entity(self, (rtk_entity){entities[i]});
}

static void run_frame(const host *self, double dt) {
    const rtk_vec3 stick = {0, 0, 1};
    check(self, rtk_input_set(self->world, "move", rtk_vec3_value(stick)));
    check(self, rtk_world_update(self->world, dt));
    draw(self);
}

/* ---- The program, all of it inside one protected call ---- */

/* What the script returns stays on the stack, which keeps the world from the collector. */
static host load_scene(lua_State *L, const char *path) {
    if (luaL_loadfile(L, path) != LUA_OK)
        lua_error(L);
    lua_call(L, 0, 2);
    host self = {L, rtk_lua_to_world(L, -2), {rtk_lua_to_object(L, -1)}, false};
    if (!self.world || !self.brain.id)
        luaL_error(L, "%s must return a world and a brain", path);
    return self;
}

static int play(lua_State *L) {
    luaL_openlibs(L);
    rtk_lua_open(L, RETAKE_SCRIPTS);
    host self = load_scene(L, lua_tostring(L, 1));
    check(&self, rtk_set(self.world, self.brain.id, "aspect", rtk_number_value(aspect)));
    for (int frame = 1; frame <= SECONDS * FRAMES_A_SECOND; frame++) {
        self.verbose = frame % FRAMES_A_SECOND == 0;
        run_frame(&self, 1.0 / FRAMES_A_SECOND);
    }
    return 0;
}

int main(int argc, char **argv) {
    lua_State *L = luaL_newstate();
    if (!L)
        return EXIT_FAILURE;
    lua_pushcfunction(L, play);
    lua_pushstring(L, argc > 1 ? argv[1] : "scene.lua");
    bool played = lua_pcall(L, 1, 0, 0) == LUA_OK;
    if (!played)
        fprintf(stderr, "lua_host: %s\n", lua_tostring(L, -1));
    lua_close(L);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
