/* The userdata behind objects and assets, and their classes. For the files that make them; other
 * bindings need only binding.h. */
#ifndef RTKL_USERDATA_H
#define RTKL_USERDATA_H

#include "lua_bindings/binding.h"

/* Each of our userdata starts with the address of its tag: quicker to test than a metatable. */
static inline void *rtkl_to_tagged(lua_State *L, int index, const void *tag) {
    const void **block = lua_touserdata(L, index);
    /* A light userdata has no length. */
    return block && lua_rawlen(L, index) >= sizeof tag && *block == tag ? block : NULL;
}

typedef struct rtkl_handle {
    const void *tag;
    struct rtkl_world *home;
    const rtk_kind *kind;
    rtk_id id;
    uint32_t lookups; /* It counts uses of methods, until it has a cache (world/method_cache.h). */
    bool has_cache;
} rtkl_handle;

enum { RTKL_HANDLE_WORLD = 1, RTKL_HANDLE_NAME, RTKL_HANDLE_VALUES = RTKL_HANDLE_NAME };

/* A property that was lately found among a class's members, which keep it and its key alive. */
typedef struct rtkl_recent_property {
    const void *key;
    const rtk_kind *kind;
    const struct rtk_property *property;
} rtkl_recent_property;

enum { RTKL_RECENT_PROPERTIES = 32 };

/* A world's userdata is also the handle of its own object. All that the world holds of Lua's hangs
 * from its user values, not the registry, so a world that its own callbacks name is collected. */
typedef struct rtkl_world {
    rtkl_handle handle;
    rtk_observer observer;
    rtk_world *world; /* NULL once destroyed. */
    lua_State *main_thread;
    struct rtkl_data *data;
    int functions, vec3_class; /* These references into the registry spare hot calls a search. */
    rtkl_recent_property recent[RTKL_RECENT_PROPERTIES];
} rtkl_world;

enum {
    RTKL_WORLD_HANDLES = RTKL_HANDLE_VALUES + 1, /* By a key made from the id; weak. */
    RTKL_WORLD_ASSETS,                           /* The held assets that have host values. */
    RTKL_WORLD_DATA,                             /* Each living object's `data`, by id. */
    RTKL_WORLD_FORMER_DATA,                      /* The same for the absent; weak. */
    RTKL_WORLD_MIRRORS,                          /* The tables of data/mirror.h. */
    RTKL_WORLD_TASKS,                            /* The coroutine of each task, by id. */
    RTKL_WORLD_CASTER,                           /* The function that has taken over casts. */
    RTKL_WORLD_FAILURE,                          /* What the first failed callback raised. */
    RTKL_WORLD_VALUES = RTKL_WORLD_FAILURE
};

extern const char rtkl_handle_tag;

static inline rtkl_handle *rtkl_to_handle(lua_State *L, int index) {
    return rtkl_to_tagged(L, index, &rtkl_handle_tag);
}

/* As rtk_label_of, also for the dead. */
rtk_label rtkl_handle_label(lua_State *L, int index);

/* NULL for a world that Lua did not make. */
rtkl_world *rtkl_home_of(const rtk_world *world);
/* Pushes a world's userdata, or with a `slot` one of its user values. */
void rtkl_push_world(lua_State *L, const rtk_world *world, int slot);

/* As rtkl_protect, for a wrapped function and one number, which is what the clock's events give.
 * Pushing those cannot raise, so they need no call around them. */
rtk_status rtkl_call_with_number(rtk_world *world, const rtk_host_value *function, double number);

/* As rtkl_push_asset, but a host value stays wrapped: this is what keeps it alive. */
void rtkl_push_asset_userdata(lua_State *L, const rtk_asset *asset);
/* Returns the reference of the table that finds each wrapped function. */
int rtkl_functions_reference(lua_State *L);

int rtkl_vec3_class_reference(lua_State *L);
/* As rtkl_push_vec3, and quicker. */
void rtkl_push_vec3_in(lua_State *L, const rtkl_world *home, rtk_vec3 v);

/* A class is a metatable, which also holds these. */
enum {
    RTKL_CLASS_MEMBERS = 1, /* By name: a method, or a light userdata to an rtkl_member. */
    RTKL_CLASS_OPTIONS,     /* The names of the members that can be set, in order. */
};

/* Pushes a kind's class, which is made when first needed. */
void rtkl_push_class(lua_State *L, const rtk_kind *kind);
/* Pushes a new class, whose metamethods have its members as their upvalue. */
void rtkl_new_class(lua_State *L, const void *kind, const char *name, const luaL_Reg *metamethods);
/* Adds to the class on top of the stack. */
void rtkl_add_members(lua_State *L, const rtkl_member *members);
/* Offers the names in a table of members. */
void rtkl_suggest_members(lua_State *L, int members, rtk_suggestion *suggestion);

/* Notes what was added to which kind, asset kind or group, for the generated reference. */
typedef struct rtkl_declaration {
    const rtk_kind *kind;
    const rtk_asset_kind *asset_kind;
    const char *group;
    const rtkl_member *members;
    const rtk_struct *options; /* It may be a table of options instead. */
} rtkl_declaration;

void rtkl_declare(lua_State *L, rtkl_declaration declaration);
/* Pushes the list of them, each a userdata. */
void rtkl_push_declarations(lua_State *L);

/* Pushes the registry's table under `key`, made with that `__mode` (or NULL) if it is new. */
void rtkl_push_registry_table(lua_State *L, const void *key, const char *mode);
/* Returns the one lasting reference of the table that the registry has under `key`. */
int rtkl_reference_of(lua_State *L, const void *key);
void rtkl_new_weak_table(lua_State *L, const char *mode);

#endif
