/* `world:vcam`, and what every kind of vcam has beyond its field tables. */
#include "lua_bindings/camera/camera.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/data/data.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/declarations.h"
#include "world/entity.h"

#include <retake/animation.h>

const rtk_object *rtkl_check_vcam(lua_State *L, rtk_world **world) {
    const rtkl_handle *handle = rtkl_to_handle(L, 1);
    bool is_vcam = handle && rtkl_is_vcam_kind(handle->kind);
    return rtkl_check_self(L, 1, is_vcam ? NULL : rtkl_plain_vcam_kind(), world);
}

void rtkl_move_list_part(lua_State *L, int index, const char *key) {
    rtkl_open_constant(L, index);
    if (!lua_istable(L, index) || lua_rawlen(L, index) == 0)
        return;
    lua_newtable(L);
    lua_newtable(L);
    int list = lua_gettop(L), options = list - 1;
    for (lua_pushnil(L); lua_next(L, index);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, lua_isinteger(L, -2) ? list : options);
    }
    if (lua_getfield(L, options, key) != LUA_TNIL)
        rtkl_error(L, "%s: are given both by name and as a list", key);
    lua_pop(L, 1);
    lua_setfield(L, options, key);
    lua_replace(L, index);
}

static int create_vcam(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_vcam_def def = rtk_vcam_default();
    rtkl_read_options(L, 2, world, rtkl_plain_vcam_kind(), &def);
    rtk_vcam vcam;
    rtkl_try(L, world, rtk_vcam_create(world, &def, &vcam));
    return rtkl_push_created(L, 2, world, vcam.id);
}

/* By its own name or its node's, or by its number; the first if left out. */
static uint32_t check_model_camera(lua_State *L, const rtk_world *world,
                                   const rtk_entity_state *entity) {
    static const rtk_field number = {.type = RTK_FIELD_INT, RTK_AT_LEAST(1)};
    if (lua_isnil(L, 2))
        return 0;
    if (lua_type(L, 2) != LUA_TSTRING)
        return (uint32_t)rtkl_check_value(L, 2, "vcam: camera", &number).integer - 1;
    const rtk_model *asset = rtk_held(world, entity->def.model_key);
    const rtk_model_def *model = asset ? rtk_model_contents(asset) : NULL;
    rtk_suggestion suggestion = {.wrong = lua_tostring(L, 2)};
    for (uint32_t i = 0; model && i < model->camera_count; i++) {
        const rtk_model_camera *camera = &model->cameras[i];
        if (strcmp(camera->name, suggestion.wrong) == 0 ||
            (camera->node >= 0 && strcmp(model->nodes[camera->node].name, suggestion.wrong) == 0))
            return i;
        rtk_suggest(&suggestion, camera->name);
    }
    rtk_error error;
    rtk_error_set_unknown(&error, "camera", &suggestion);
    rtkl_error(L, "%s: vcam: %s", rtk_label_of(entity).text, error.message);
}

static int set_each_option(lua_State *L) {
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "vcam", 2);
    size_t count;
    const char **names = rtkl_read_sorted_keys(&reader, 2, &count);
    for (size_t i = 0; i < count; i++) {
        lua_getfield(L, 2, names[i]);
        lua_setfield(L, 1, names[i]);
    }
    return 0;
}

/* The options are set over what the file gives. */
static int mount_vcam(lua_State *L) {
    rtk_world *world;
    const rtk_entity_state *entity = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    if (lua_istable(L, 2)) {
        lua_pushnil(L);
        lua_insert(L, 2);
    }
    lua_settop(L, 3);
    uint32_t camera = check_model_camera(L, world, entity);
    rtk_vcam vcam;
    rtkl_try(L, world, rtk_entity_vcam(world, (rtk_entity){entity->object.id}, camera, &vcam));
    rtkl_push_object(L, world, vcam.id);
    lua_pushcfunction(L, set_each_option);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, 3);
    if (lua_pcall(L, 2, 0, 0) == LUA_OK)
        return 1;
    rtk_destroy(world, vcam.id);
    return lua_error(L);
}

static int get_state(lua_State *L) {
    rtk_world *world;
    rtk_vcam self = {rtkl_check_vcam(L, &world)->id};
    rtk_camera state;
    rtkl_try(L, world, rtk_vcam_state(world, self, &state));
    rtkl_push_picture(L, world, self.id, &state);
    return 1;
}

static int get_properties(lua_State *L) {
    rtk_world *world;
    rtk_id self = rtkl_check_vcam(L, &world)->id;
    rtkl_push_camera_properties(L, world, self);
    return 1;
}

static rtk_status declare(rtk_world *world, rtk_id vcam, const char *name, rtk_value value) {
    return rtk_vcam_declare(world, (rtk_vcam){vcam}, name, value);
}

static int declare_properties(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_vcam(L, &world);
    return rtkl_declare_properties(L, world, self, declare);
}

static int get_extensions(lua_State *L) {
    rtk_world *world;
    rtk_vcam self = {rtkl_check_vcam(L, &world)->id};
    size_t count = rtk_vcam_extensions(world, self, NULL, 0);
    rtk_id *ids = lua_newuserdatauv(L, count * sizeof *ids, 0);
    size_t still = rtk_vcam_extensions(world, self, ids, count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count && i < still; i++) {
        rtkl_push_object(L, world, ids[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int set_extensions(lua_State *L) {
    static const rtk_field extension = {.type = RTK_FIELD_ASSET, .refers_to = "extension"};
    rtk_world *world;
    const rtk_object *self = rtkl_check_vcam(L, &world);
    rtkl_reader reader;
    rtkl_reader_open_for(&reader, L, world, self);
    rtkl_descend(&reader, "extensions", 0);
    size_t count = lua_isnil(L, 3) ? 0 : rtkl_read_length(&reader, 3);
    if (!lua_isnil(L, 3))
        rtkl_read_struct(&reader, 3, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    const rtk_component **assets = rtkl_scratch(&reader, count, sizeof(const rtk_component *));
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(&reader, 3, (lua_Integer)i + 1);
        assets[i] = rtkl_read_value(&reader, -1, &extension).asset;
        rtkl_leave(&reader);
    }
    rtkl_try(L, world, rtk_vcam_set_extensions(world, (rtk_vcam){self->id}, assets, count));
    return 0;
}

int rtkl_add_to_vcam(lua_State *L) {
    static const rtk_field component = {
        .type = RTK_FIELD_ASSET, .refers_to = "component", .flags = RTK_REQUIRED};
    rtk_world *world;
    rtk_vcam self = {rtkl_check_vcam(L, &world)->id};
    const rtk_component *asset = rtkl_check_value(L, 2, "add: component", &component).asset;
    rtk_id live;
    rtkl_try(L, world, rtk_vcam_add(world, self, asset, &live));
    rtkl_push_object(L, world, live);
    return 1;
}

static int snap(lua_State *L) {
    rtk_world *world;
    rtk_vcam self = {rtkl_check_vcam(L, &world)->id};
    rtkl_try(L, world, rtk_vcam_snap(world, self));
    return 0;
}

static int prioritize(lua_State *L) {
    rtk_world *world;
    rtk_vcam self = {rtkl_check_vcam(L, &world)->id};
    rtkl_try(L, world, rtk_vcam_prioritize(world, self));
    return 0;
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("vcam", create_vcam, "fun(options?: retake.VcamOptions): retake.Vcam",
                  "A new virtual camera."),
    {0},
};

static const rtkl_member entity_members[] = {
    RTKL_FUNCTION("vcam", mount_vcam,
                  "fun(camera?: string|integer, options?: retake.VcamOptions): retake.Vcam",
                  "One of its model's cameras as a vcam, with the file's lens and motion."),
    {0},
};

static const rtkl_member vcam_members[] = {
    RTKL_PROPERTY("state", get_state, NULL, "retake.CameraState",
                  "What it shows, as of its last update. A copy."),
    RTKL_PROPERTY("extensions", get_extensions, set_extensions, "any[]",
                  "Run in this order. Reads as the live ones, each also a property by its name."),
    RTKL_PROPERTY("properties", get_properties, declare_properties, "table<string, any>",
                  "Declares properties of its own, which blend with it. Reads as a copy."),
    RTKL_PROPERTY("data", rtkl_get_data, rtkl_set_data, "table", "The script's own; recorded."),
    RTKL_FUNCTION("add", rtkl_add_to_vcam, "fun(component: any): any",
                  "Replaces its body, aim or noise, or adds an extension. Gives the live one."),
    RTKL_FUNCTION("snap", snap, "fun()", "Its next update forgets all damping."),
    RTKL_FUNCTION("prioritize", prioritize, "fun()", "Puts it ahead of others of its priority."),
    {0},
};

void rtkl_open_vcams(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, &rtk_entity_kind, entity_members);
    const rtk_kind *kind;
    for (size_t i = 0; (kind = rtk_stock_kind_at(i)); i++) {
        if (rtkl_is_vcam_kind(kind))
            rtkl_extend(L, kind, vcam_members);
    }
}
