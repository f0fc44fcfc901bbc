/* `world:vcam`, and what every kind of vcam has beyond its field tables. */
#include "lua_bindings/camera/camera.h"
#include "lua_bindings/data/data.h"
#include "lua_bindings/userdata.h"
#include "world/events.h"

const rtk_vcam_object *rtkl_check_vcam(lua_State *L, rtk_world **world) {
    const rtkl_handle *handle = rtkl_to_handle(L, 1);
    bool is_vcam = handle && handle->kind->def == &rtk_vcam_options;
    return rtkl_check_self(L, 1, is_vcam ? NULL : &rtk_plain_vcam_kind.kind, world);
}

int rtkl_create_vcam(lua_State *L, const rtk_vcam_kind *kind) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_vcam_def def = rtk_vcam_default();
    rtkl_read_options(L, 2, world, &kind->kind, &def);
    rtk_vcam vcam;
    rtkl_try(L, world, rtk_vcam_create_of_kind(world, kind, &def, &vcam));
    return rtkl_push_created(L, 2, world, vcam.id);
}

static int create_vcam(lua_State *L) {
    return rtkl_create_vcam(L, &rtk_plain_vcam_kind);
}

static int get_state(lua_State *L) {
    rtk_world *world;
    rtkl_push_camera(L, &rtkl_check_vcam(L, &world)->state);
    return 1;
}

static int get_extensions(lua_State *L) {
    rtk_world *world;
    const rtk_vcam_object *self = rtkl_check_vcam(L, &world);
    lua_newtable(L);
    lua_Integer count = 0;
    for (uint32_t i = 0; i < rtk_item_count(self, RTK_EXTENSIONS); i++) {
        rtk_id id = ((const rtk_id *)rtk_items(self, RTK_EXTENSIONS))[i];
        if (rtk_alive(world, id)) {
            rtkl_push_object(L, world, id);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

static int set_extensions(lua_State *L) {
    static const rtk_field extension = {.type = RTK_FIELD_ASSET, .refers_to = "extension"};
    rtk_world *world;
    const rtk_vcam_object *self = rtkl_check_vcam(L, &world);
    rtk_label label = rtk_label_of(self);
    rtkl_reader reader;
    rtkl_reader_open(&reader, L, world, label.text);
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
    rtkl_try(L, world, rtk_vcam_set_extensions(world, self, assets, count));
    rtkl_try(L, world, rtk_settle(world));
    return 0;
}

static int add(lua_State *L) {
    static const rtk_field component = {
        .type = RTK_FIELD_ASSET, .refers_to = "component", .flags = RTK_REQUIRED};
    rtk_world *world;
    rtk_vcam self = {rtkl_check_vcam(L, &world)->object.id};
    const rtk_component *asset = rtkl_check_value(L, 2, "add: component", &component).asset;
    rtk_id live;
    rtkl_try(L, world, rtk_vcam_add(world, self, asset, &live));
    rtkl_push_object(L, world, live);
    return 1;
}

static int snap(lua_State *L) {
    rtk_world *world;
    rtk_vcam self = {rtkl_check_vcam(L, &world)->object.id};
    rtkl_try(L, world, rtk_vcam_snap(world, self));
    return 0;
}

static int prioritize(lua_State *L) {
    rtk_world *world;
    rtk_vcam self = {rtkl_check_vcam(L, &world)->object.id};
    rtkl_try(L, world, rtk_vcam_prioritize(world, self));
    return 0;
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("vcam", create_vcam, "fun(options?: retake.VcamOptions): retake.Vcam",
                  "A new virtual camera."),
    {0},
};

static const rtkl_member vcam_members[] = {
    RTKL_PROPERTY("state", get_state, NULL, "retake.CameraState",
                  "What it shows, as of its last update. A copy."),
    RTKL_PROPERTY("extensions", get_extensions, set_extensions, "any[]",
                  "Run in this order. Reads as the live ones, each also a property by its name."),
    RTKL_PROPERTY("data", rtkl_get_data, rtkl_set_data, "table", "The script's own; recorded."),
    RTKL_FUNCTION("add", add, "fun(component: any): any",
                  "Replaces its body, aim or noise, or adds an extension. Gives the live one."),
    RTKL_FUNCTION("snap", snap, "fun()", "Its next update forgets all damping."),
    RTKL_FUNCTION("prioritize", prioritize, "fun()", "Puts it ahead of others of its priority."),
    {0},
};

void rtkl_open_vcams(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    for (const rtk_vcam_kind *const *kind = rtk_vcam_kinds; *kind; kind++)
        rtkl_extend(L, &(*kind)->kind, vcam_members);
}
