/* Spawnables: the options of `world:spawn` or `world:vcam`, kept until a sequencer needs them. */
#include "base/error.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/module.h"
#include "lua_bindings/sequence/bindings.h"
#include "lua_bindings/userdata.h"

#include <string.h>

enum { DEEPEST_OPTION = 128 };
enum { METHOD = 1, OPTIONS }; /* A recipe is a list of these. */

/* ---- Copying, so that neither the script nor a spawned object can change the sequence ---- */

typedef struct copier {
    lua_State *L;
    int seen;
    bool has_objects;
} copier;

/* Replaces the value on top of the stack. */
static void copy_top(copier *self, int depth) {
    lua_State *L = self->L;
    self->has_objects |= rtkl_to_handle(L, -1) != NULL;
    if (!lua_istable(L, -1))
        return;
    if (depth > DEEPEST_OPTION)
        rtkl_error(L, "a spawnable's tables are nested past the limit of %d", DEEPEST_OPTION);
    luaL_checkstack(L, 6, NULL);
    int table = lua_gettop(L);
    rtkl_open_constant(L, table);
    if (lua_rawgetp(L, self->seen, lua_topointer(L, table)) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, self->seen, lua_topointer(L, table));
        for (lua_pushnil(L); lua_next(L, table);) {
            copy_top(self, depth + 1);
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
            lua_rawset(L, table + 1);
        }
    }
    lua_replace(L, table);
}

/* Returns whether it names an object of some world. */
static bool push_deep_copy(lua_State *L, int index) {
    index = lua_absindex(L, index);
    lua_newtable(L);
    copier self = {L, lua_gettop(L)};
    lua_pushvalue(L, index);
    copy_top(&self, 0);
    lua_remove(L, self.seen);
    return self.has_objects;
}

/* ---- Spawning ---- */

/* Takes a world and a recipe, and gives the object. */
static int follow_recipe(lua_State *L) {
    lua_rawgeti(L, 2, OPTIONS);
    lua_rawgeti(L, 2, METHOD);
    lua_gettable(L, 1);
    lua_pushvalue(L, 1);
    push_deep_copy(L, 3);
    lua_call(L, 2, 1);
    return 1;
}

typedef struct spawning {
    const rtk_host_value *recipe;
    rtk_world *world;
    rtk_id object;
} spawning;

static int spawn_protected(lua_State *L) {
    spawning *self = lua_touserdata(L, 1);
    lua_pushcfunction(L, follow_recipe);
    rtkl_push_world(L, self->world, 0);
    rtkl_push_asset(L, self->recipe);
    lua_call(L, 2, 1);
    self->object = rtkl_to_handle(L, -1)->id;
    return 0;
}

static rtk_status spawn(void *recipe, rtk_world *world, rtk_id *out) {
    spawning self = {recipe, world};
    rtk_status status = rtkl_protect(world, spawn_protected, &self);
    *out = self.object;
    return status;
}

/* ---- Reading ---- */

static bool has_key(lua_State *L, const char *key) {
    lua_pushstring(L, key);
    bool found = lua_rawget(L, -2) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

static void clear_key(lua_State *L, const char *key) {
    lua_pushnil(L);
    lua_setfield(L, -2, key);
}

/* Pushes the set of targets that camera tracks film with. */
static void push_filming(lua_State *L, const rtk_sequence_def *sequence) {
    lua_newtable(L);
    for (size_t i = 0; i < sequence->track_count; i++) {
        for (size_t j = 0; j < sequence->tracks[i].section_count; j++) {
            if (sequence->tracks[i].sections[j].vcam)
                rtkl_set_text_if_any(L, sequence->tracks[i].sections[j].vcam, "vcam");
        }
    }
}

/* It says so, or has an option that only a vcam has, or a camera track films with it. */
static bool read_is_vcam(rtkl_reader *reader, int filming, const char *name) {
    static const char *const kinds[] = {"entity", "vcam", NULL};
    static const char *const vcam_keys[] = {
        "lens",     "body",    "aim",     "noise",   "extensions", "follow",          "look_at",
        "priority", "enabled", "channel", "standby", "blend_hint", "inherit_position"};
    lua_State *L = reader->L;
    if (rtkl_enter(reader, -1, "kind")) {
        rtk_value kind =
            rtkl_read_value(reader, -1, &(rtk_field){.type = RTK_FIELD_ENUM, .choices = kinds});
        bool is_vcam = strcmp(kind.text, "vcam") == 0;
        rtkl_leave(reader);
        return is_vcam;
    }
    bool is_vcam = lua_getfield(L, filming, name) != LUA_TNIL;
    lua_pop(L, 1);
    for (size_t i = 0; i < RTK_COUNT(vcam_keys); i++)
        is_vcam |= has_key(L, vcam_keys[i]);
    return is_vcam;
}

/* A name where an object is expected is a target of the sequence. */
static void read_links(rtkl_reader *reader, rtk_spawnable_def *out) {
    static const char *const keys[] = {"parent", "follow", "look_at"};
    rtk_alias *links = rtkl_scratch(reader, RTK_COUNT(keys), sizeof *links);
    out->links = links;
    for (size_t i = 0; i < RTK_COUNT(keys); i++) {
        if (!rtkl_enter(reader, -1, keys[i]))
            continue;
        if (lua_type(reader->L, -1) == LUA_TSTRING)
            links[out->link_count++] = (rtk_alias){keys[i], rtkl_read_text(reader, -1)};
        rtkl_leave(reader);
    }
}

/* Spawns the recipe on top of the stack in a spare world, so that a mistake is met here and not in
 * mid-play. */
static void try_out(rtkl_reader *reader, int spare_world) {
    lua_State *L = reader->L;
    lua_pushcfunction(L, follow_recipe);
    lua_pushvalue(L, spare_world);
    lua_pushvalue(L, -3);
    if (lua_pcall(L, 2, 0, 0) == LUA_OK)
        return;
    const char *message = luaL_tolstring(L, -1, NULL), *file = rtkl_calling_file(L);
    const char *after_place = file && strstr(message, ": ") ? strstr(message, ": ") + 2 : message;
    rtkl_reader_error(reader, "%s", after_place);
}

static void read_spawnable(rtkl_reader *reader, const rtk_sequence_def *sequence, int filming,
                           int spare_world, rtk_spawnable_def *out) {
    lua_State *L = reader->L;
    if (!lua_istable(L, -1))
        rtkl_reader_expected(reader, -1, "a table of options");
    rtkl_read_time_option(reader, sequence, "start", &out->start);
    rtkl_read_time_option(reader, sequence, "stop", &out->stop);
    read_links(reader, out);
    bool is_vcam = read_is_vcam(reader, filming, out->name);

    lua_createtable(L, 2, 0);
    lua_pushstring(L, is_vcam ? "vcam" : "spawn");
    lua_rawseti(L, -2, METHOD);
    bool has_objects = push_deep_copy(L, -2);
    clear_key(L, "start");
    clear_key(L, "stop");
    clear_key(L, "kind");
    for (size_t i = 0; i < out->link_count; i++)
        clear_key(L, out->links[i].name);
    if (!has_key(L, "name"))
        rtkl_set_text_if_any(L, "name", out->name);
    /* It is there for the camera track, and must not take over gameplay. */
    if (is_vcam && !has_key(L, "enabled"))
        rtkl_set_value(L, NULL, "enabled", rtk_bool_value(false));
    lua_rawseti(L, -2, OPTIONS);

    if (!has_objects)
        try_out(reader, spare_world);
    out->spawn = spawn;
    out->context = rtkl_read_payload(reader, -1).asset;
    lua_pop(L, 1);
}

void rtkl_read_spawnables(rtkl_reader *reader, rtk_sequence_def *sequence) {
    lua_State *L = reader->L;
    int table = lua_gettop(L);
    const char **names = rtkl_read_sorted_keys(reader, table, &sequence->spawnable_count);
    rtk_spawnable_def *all = rtkl_scratch(reader, sequence->spawnable_count, sizeof *all);
    push_filming(L, sequence);
    rtkl_push_module(L);
    lua_getfield(L, -1, "world");
    lua_call(L, 0, 1);
    int filming = table + 1, spare_world = lua_gettop(L);
    for (size_t i = 0; i < sequence->spawnable_count; i++) {
        all[i] = rtk_spawnable_default();
        all[i].name = names[i];
        rtkl_enter(reader, table, names[i]);
        read_spawnable(reader, sequence, filming, spare_world, &all[i]);
        rtkl_leave(reader);
    }
    sequence->spawnables = all;
    lua_getfield(L, spare_world, "destroy");
    lua_pushvalue(L, spare_world);
    lua_call(L, 1, 0);
    lua_settop(L, table);
}
