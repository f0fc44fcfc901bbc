/* What a script has as its set-up ends, and so what it will have in a new process. A save goes by
 * this to tell what it must copy, and what it must refuse. scripts/retake/save/check.lua describes
 * the result, which keeps none of the script's values alive. */
#include "lua_bindings/base/own_source.h"
#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/save/walk.h"
#include "lua_bindings/userdata.h"
#include "world/setup.h"

typedef struct taking {
    rtkl_walk walk;
    bool has_prototypes;
    rtk_map *asset_digests;

    /* These are stack slots. The first three are fields of the inventory. */
    int constants, files, places;
    int files_by_prototype;
    int standard; /* The set of values that go by name. Most objects lead to one, by a method. */
    int links;    /* A holder, a key and a value for each. */
    lua_Integer link_items;
} taking;

static void set_true(lua_State *L, int table, int key) {
    lua_pushvalue(L, key);
    lua_pushboolean(L, true);
    lua_rawset(L, table);
}

/* Replaces the key on top of the stack with the table that it has there, which is made if new. */
static void open_subtable(lua_State *L, int table) {
    lua_pushvalue(L, -1);
    if (lua_rawget(L, table) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, table);
    }
    lua_remove(L, -2);
}

/* ---- The walk ---- */

static void add_variables(lua_State *L, int closure, int file) {
    for (int number = 1; lua_pushstring(L, lua_getupvalue(L, closure, number)); number++) {
        lua_pushboolean(L, false);
        lua_rawset(L, file);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

/* Pushes the table of variables for the closure's file, or false if that is one of Retake's. */
static void push_file_of(const taking *self, int closure) {
    lua_State *L = self->walk.L;
    const void *prototype = rtkl_prototype_of(L, closure, self->has_prototypes);
    if (lua_rawgetp(L, self->files_by_prototype, prototype) != LUA_TNIL)
        return;
    lua_Debug function;
    lua_copy(L, closure, -1);
    lua_getinfo(L, ">S", &function);
    if (rtkl_is_own_source(L, function.source)) {
        lua_pushboolean(L, false);
    } else {
        lua_pushlstring(L, function.source, function.srclen);
        open_subtable(L, self->files);
        add_variables(L, closure, lua_gettop(L));
    }
    lua_pushvalue(L, -1);
    lua_rawsetp(L, self->files_by_prototype, prototype);
}

static bool is_standard(const taking *self) {
    lua_State *L = self->walk.L;
    lua_pushvalue(L, -1);
    bool is_listed = lua_rawget(L, self->standard) != LUA_TNIL;
    lua_pop(L, 1);
    return is_listed;
}

static bool meet(rtkl_walk *walk, rtkl_sort sort) {
    const taking *self = (taking *)walk;
    lua_State *L = walk->L;
    uint64_t digest;
    if (sort == RTKL_CLOSURE) {
        push_file_of(self, lua_gettop(L));
        sort = lua_istable(L, -1) ? sort : RTKL_OTHER;
        lua_pop(L, 1);
    } else if (sort == RTKL_CONSTANT && rtkl_is_fixed(L, -1, &digest)) {
        lua_pushboolean(L, true);
        lua_rawseti(L, self->constants, (lua_Integer)digest);
    } else if (sort == RTKL_ASSET) {
        rtkl_check_memory(
            L, rtk_add_digests(&walk->world->allocator, rtkl_to_asset(L, -1), self->asset_digests));
    }
    if (sort == RTKL_OTHER && !is_standard(self))
        set_true(L, self->places, -1);
    return sort != RTKL_OTHER;
}

/* A load pairs nothing that lies under a key such as a table. */
static void note_link(rtkl_walk *walk, int holder) {
    taking *self = (taking *)walk;
    const int items[] = {holder, -2, -1};
    if (!rtkl_is_plain(lua_type(walk->L, -2)))
        return;
    for (size_t i = 0; i < RTK_COUNT(items); i++) {
        lua_pushvalue(walk->L, items[i]);
        lua_rawseti(walk->L, self->links, ++self->link_items);
    }
}

/* ---- Places ---- */

static void add_place(const taking *self, lua_Integer link) {
    lua_State *L = self->walk.L;
    int place = lua_gettop(L), holder = place + 1, key = place + 2;
    lua_rawgeti(L, self->links, link);
    lua_rawgeti(L, self->links, link + 1);
    lua_pushvalue(L, holder);
    open_subtable(L, self->places);
    if (lua_isfunction(L, holder))
        push_file_of(self, holder);
    for (int table = lua_gettop(L); table > key; table--) {
        lua_pushvalue(L, key);
        lua_pushvalue(L, place);
        lua_rawset(L, table);
    }
    lua_settop(L, place);
}

/* Works back from each value that cannot be saved to all that hold it, however indirectly. Most
 * links lead to a value that was met later, so the first pass finds every value that leads on. */
static void find_places(const taking *self) {
    lua_State *L = self->walk.L;
    for (int pass = 0; pass < 2; pass++) {
        for (lua_Integer link = self->link_items - 2; link > 0; link -= 3, lua_pop(L, 1)) {
            lua_rawgeti(L, self->links, link + 2);
            if (lua_rawget(L, self->places) != LUA_TNIL)
                add_place(self, link);
        }
    }
}

/* ---- The inventory ---- */

static int push_new_field(lua_State *L, int table, const char *name, bool has_weak_keys) {
    rtkl_new_weak_table(L, has_weak_keys ? "k" : NULL);
    lua_pushvalue(L, -1);
    lua_setfield(L, table, name);
    return lua_gettop(L);
}

/* A later world's set-up finds the modules that an earlier one's play has required, and a new
 * process would not. So only those of the first set-up are certain. */
static void list_modules(lua_State *L, int inventory) {
    static const char modules_key;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &modules_key) == LUA_TNIL) {
        lua_newtable(L);
        int modules = lua_gettop(L);
        luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
            set_true(L, modules, -2);
        lua_copy(L, modules, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &modules_key);
    }
    lua_setfield(L, inventory, "modules");
}

/* The named roots are on top of the stack. */
static void list_anchored(lua_State *L, int inventory, const rtk_world *world) {
    int roots = lua_gettop(L), anchored = push_new_field(L, inventory, "anchored", true);
    for (lua_pushnil(L); lua_next(L, roots); lua_pop(L, 1)) {
        if (rtkl_sort_of(L, -1, world) != RTKL_TABLE)
            continue;
        set_true(L, anchored, -1);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (lua_type(L, -2) == LUA_TSTRING && lua_istable(L, -1))
                set_true(L, anchored, -1);
        }
    }
    lua_pop(L, 1);
}

static int push_table(lua_State *L) {
    lua_newtable(L);
    return lua_gettop(L);
}

void rtkl_push_inventory(lua_State *L, rtk_world *world) {
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    rtkl_fix_libraries(L);
    int inventory = push_table(L);
    taking self = {{L, world, push_table(L), meet, note_link}};
    self.has_prototypes = rtkl_can_read_prototypes(L);
    self.asset_digests = &rtk_setup_of(world)->digests;
    self.constants = push_new_field(L, inventory, "constants", false);
    self.files = push_new_field(L, inventory, "files", false);
    self.places = push_new_field(L, inventory, "places", true);
    self.files_by_prototype = push_table(L);
    self.links = push_table(L);
    self.standard = push_table(L);
    rtkl_push_standard_values(L);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        set_true(L, self.standard, -1);

    rtkl_push_world_roots(L, world);
    rtkl_walk_from(&self.walk);
    rtkl_push_named_roots(L);
    list_anchored(L, inventory, world);
    rtkl_walk_from(&self.walk);
    rtkl_push_running_roots(L);
    rtkl_walk_from(&self.walk);
    find_places(&self);
    list_modules(L, inventory);
    lua_settop(L, inventory);
}
