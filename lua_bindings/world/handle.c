/* Handles: one userdata for each object, whose properties come from its kind's field tables. */
#include "lua_bindings/world/handle.h"
#include "base/field.h"
#include "base/prefetch.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/method_cache.h"
#include "world/events.h"

#include <string.h>

const char rtkl_handle_tag;

/* ---- Finding the object ---- */

rtk_label rtkl_handle_label(lua_State *L, int index) {
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    const rtk_world *world = handle->home->world;
    const rtk_object *object = world ? rtk_lookup_any(world, handle->id) : NULL;
    if (object)
        return rtk_label_of(object);
    rtk_label label;
    if (lua_getiuservalue(L, index, RTKL_HANDLE_NAME) == LUA_TSTRING)
        snprintf(label.text, sizeof label.text, "%s '%.100s'", handle->kind->name,
                 lua_tostring(L, -1));
    else
        snprintf(label.text, sizeof label.text, "%s", handle->kind->name);
    lua_pop(L, 1);
    return label;
}

static RTK_NO_INLINE _Noreturn void refuse_kind(lua_State *L, int index, const rtk_kind *kind) {
    rtkl_error(L, "expected %s, got %s%s", kind ? kind->name : "an object",
               rtkl_type_name(L, index), index == 1 ? " (a method is called with a colon)" : "");
}

static inline const rtkl_handle *check_handle(lua_State *L, int index, const rtk_kind *kind) {
    const rtkl_handle *handle = rtkl_to_handle(L, index);
    if (!handle || (kind && handle->kind != kind))
        refuse_kind(L, index, kind);
    return handle;
}

static RTK_NO_INLINE _Noreturn void refuse_destroyed(lua_State *L, int index) {
    rtkl_error(L, "%s has been destroyed", rtkl_handle_label(L, index).text);
}

static const rtk_object *object_of(const rtkl_handle *handle) {
    return handle->home->world ? rtk_lookup_any(handle->home->world, handle->id) : NULL;
}

const void *rtkl_check_self(lua_State *L, int index, const rtk_kind *kind, rtk_world **world) {
    const rtkl_handle *handle = check_handle(L, index, kind);
    const rtk_object *object = object_of(handle);
    if (!object)
        refuse_destroyed(L, index);
    *world = handle->home->world;
    return object;
}

rtk_world *rtkl_check_world(lua_State *L, int index) {
    rtk_world *world;
    rtkl_check_self(L, index, &rtk_world_kind, &world);
    return world;
}

/* Kept beside the handle, so that an error can still name the object once it is gone. */
static void remember_name(lua_State *L, int index, const rtk_world *world,
                          const rtk_object *object) {
    index = lua_absindex(L, index);
    lua_pushstring(L, object ? rtk_text(world, object->name) : NULL);
    lua_setiuservalue(L, index, RTKL_HANDLE_NAME);
}

/* The serial number comes lowest, so objects made together lie side by side in Lua's table. */
static lua_Integer key_among_handles(rtk_id id) {
    return (lua_Integer)(id >> RTK_POOL_BITS | id << (64 - RTK_POOL_BITS));
}

void rtkl_push_object(lua_State *L, rtk_world *world, rtk_id id) {
    const rtk_kind *kind = id && world ? rtk_kind_of_id(world, id) : NULL;
    if (!kind) {
        lua_pushnil(L);
        return;
    }
    luaL_checkstack(L, 6, NULL);
    rtkl_push_world(L, world, 0);
    if (kind == &rtk_world_kind)
        return;
    int home = lua_gettop(L);
    lua_getiuservalue(L, home, RTKL_WORLD_HANDLES);
    if (lua_rawgeti(L, -1, key_among_handles(id)) == LUA_TNIL) {
        rtkl_handle *handle = lua_newuserdatauv(L, sizeof *handle, RTKL_HANDLE_VALUES);
        *handle = (rtkl_handle){&rtkl_handle_tag, lua_touserdata(L, home), kind, id};
        rtkl_push_class(L, kind);
        lua_setmetatable(L, -2);
        lua_pushvalue(L, home);
        lua_setiuservalue(L, -2, RTKL_HANDLE_WORLD);
        remember_name(L, -1, world, rtk_lookup_any(world, id));
        lua_pushvalue(L, -1);
        lua_rawseti(L, home + 1, key_among_handles(id));
    }
    lua_replace(L, home);
    lua_settop(L, home);
}

/* ---- Properties ---- */

/* A handle's place on the stack, and its living object. */
typedef struct subject {
    int handle;
    const rtkl_world *home;
    const void *object;
} subject;

static subject subject_at(lua_State *L, int handle) {
    rtk_world *world;
    const void *object = rtkl_check_self(L, handle, NULL, &world);
    return (subject){handle, rtkl_to_handle(L, handle)->home, object};
}

static RTK_NO_INLINE int push_property(lua_State *L, rtk_world *world, const void *object,
                                       const rtk_property *property) {
    rtk_value value = rtk_property_get(world, object, property);
    /* These two come back as they are usually written. */
    if (property->field->type == RTK_FIELD_DAMPING && value.vec3.x == value.vec3.y &&
        value.vec3.x == value.vec3.z)
        value = rtk_number_value(value.vec3.x);
    if (value.type == RTK_TYPE_ASSET && rtk_asset_is_stock(value.asset))
        value = rtk_text_value(rtk_asset_name(value.asset));
    if (value.type == RTK_TYPE_TEXT && property->field->flags & RTK_NAME_LIST)
        rtkl_push_names(L, value.text);
    else
        rtkl_push_value(L, world, value);
    return 1;
}

static inline int get_property(lua_State *L, subject self, const rtk_property *property) {
    const rtk_field *field = property->field;
    if (field->nested)
        return rtkl_push_nested(L, self.handle, property);
    if (field->type != RTK_FIELD_VEC3 || field->get || property->dynamic)
        return push_property(L, self.home->world, self.object, property);
    /* Most reads of a running game are of a vec3 that lies in state as it is. */
    const void *place = (const char *)self.object + property->base + field->offset;
    rtkl_push_vec3_in(L, self.home, *(const rtk_vec3 *)place);
    return 1;
}

int rtkl_get_property(lua_State *L, int handle, const rtk_property *property) {
    return get_property(L, subject_at(L, handle), property);
}

/* What needs no reading or naming: most writes of a running game. */
static inline bool to_plain_value(lua_State *L, int index, const rtk_field *field, rtk_value *out) {
    if (field->nested || field->choices)
        return false;
    int type = lua_type(L, index);
    if (type == LUA_TBOOLEAN && field->type == RTK_FIELD_BOOL) {
        *out = rtk_bool_value(lua_toboolean(L, index));
        return true;
    }
    if (type != LUA_TNUMBER)
        return rtkl_to_vector(L, index, out);
    *out = lua_isinteger(L, index) ? rtk_integer_value(lua_tointeger(L, index))
                                   : rtk_number_value(lua_tonumber(L, index));
    return true;
}

static void read_and_set(lua_State *L, int handle, const rtk_property *property, const char *within,
                         const char *name, int value) {
    rtk_world *world;
    const void *object = rtkl_check_self(L, handle, NULL, &world);
    const rtk_field *field = property->field;
    /* In a large world the object is seldom in the cache. It comes while the value is read. */
    rtk_prefetch(rtk_record_of(object), sizeof(rtk_record) + sizeof(rtk_object));
    rtkl_reader reader;
    rtkl_reader_open_for(&reader, L, world, object);
    if (within)
        rtkl_descend(&reader, within, 0);
    rtkl_descend(&reader, name, 0);
    if (!rtk_field_is_writable(field))
        rtkl_reader_error(&reader, "is read-only");
    if (!field->nested) {
        rtk_value read = rtkl_read_value(&reader, value, field);
        rtkl_try(L, world, rtk_property_set(world, object, property, read));
    } else {
        uint64_t def[RTK_LARGEST_NESTED / sizeof(uint64_t)];
        rtk_property_load(world, object, property, def);
        rtkl_read_nested(&reader, value, field->nested, def);
        rtkl_try(L, world, rtk_property_store(world, object, property, def));
    }
    if (strcmp(name, "name") == 0)
        remember_name(L, handle, world, object);
}

static inline int set_property(lua_State *L, subject self, const rtk_property *property,
                               const char *within) {
    rtk_world *world = self.home->world;
    rtk_value value;
    if (to_plain_value(L, 3, property->field, &value))
        rtkl_try(L, world, rtk_property_set(world, self.object, property, value));
    else
        read_and_set(L, self.handle, property, within, lua_tostring(L, 2), 3);
    if (!rtk_is_busy(world))
        rtkl_try(L, world, rtk_settle(world));
    return 0;
}

int rtkl_set_property(lua_State *L, int handle, const rtk_property *property, const char *within) {
    return set_property(L, subject_at(L, handle), property, within);
}

static inline subject subject_of_key(lua_State *L, const rtkl_handle *handle) {
    subject self = {1, handle->home, object_of(handle)};
    if (!self.object)
        rtkl_error(L, "%s has been destroyed, so it has no '%s'", rtkl_handle_label(L, 1).text,
                   luaL_tolstring(L, 2, NULL));
    return self;
}

/* A member that an object's own property may take over is kept inside a table, so that all other
 * members are still found with one lookup. This takes and leaves the entry on top of the stack. */
static void wrap_if_unreserved(lua_State *L, const rtk_kind *kind, const char *name) {
    if (!kind->dynamic || rtkl_is_reserved(kind, name))
        return;
    lua_createtable(L, 1, 0);
    lua_insert(L, -2);
    lua_rawseti(L, -2, 1);
}

/* Pushes the entry among the members for the key at 2, or nil, and returns its type. */
static inline int push_member(lua_State *L) {
    lua_pushvalue(L, 2);
    return lua_rawget(L, lua_upvalueindex(1));
}

/* The same for what is inside an entry that is a table. */
static int unwrap_member(lua_State *L) {
    const rtkl_handle *handle = lua_touserdata(L, 1);
    const rtk_object *object = object_of(handle);
    if (!object ||
        !rtk_own_field(handle->home->world, object, lua_tostring(L, 2), lua_rawlen(L, 2)))
        return lua_rawgeti(L, -1, 1);
    lua_pushnil(L);
    return LUA_TNIL;
}

/* Resolves the key at 2. What every object of the kind has is kept among the members. */
static RTK_NO_INLINE rtk_property find_property(lua_State *L, rtk_world *world,
                                                const void *object) {
    size_t length = 0;
    const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &length) : "";
    rtk_property property;
    if (!rtk_property_of(world, object, key, length, &property)) {
        rtk_suggestion suggestion = {.wrong = luaL_tolstring(L, 2, NULL)};
        rtk_suggest_properties(world, object, &suggestion);
        rtkl_suggest_members(L, lua_upvalueindex(1), &suggestion);
        rtk_error_set_unknown(&world->error, "property", &suggestion);
        rtkl_error(L, "%s: %s", rtk_label_of(object).text, world->error.message);
    }
    if (!property.dynamic) {
        lua_pushvalue(L, 2);
        *(rtk_property *)lua_newuserdatauv(L, sizeof property, 0) = property;
        wrap_if_unreserved(L, rtk_kind_of(object), key);
        lua_rawset(L, lua_upvalueindex(1));
    }
    return property;
}

/* Lua has one copy of a short string, so a key's address stands for it. Comparing that takes a
 * quarter of the time of a search of the members. */
static inline rtkl_recent_property *recent_slot(const rtkl_handle *handle, const void *key) {
    uintptr_t mixed = ((uintptr_t)key ^ (uintptr_t)handle->kind) / sizeof(void *);
    return &handle->home->recent[mixed % RTKL_RECENT_PROPERTIES];
}

static inline const rtk_property *recent_property(lua_State *L, const rtkl_handle *handle) {
    const void *key = lua_topointer(L, 2);
    const rtkl_recent_property *slot = recent_slot(handle, key);
    return slot->key == key && slot->kind == handle->kind ? slot->property : NULL;
}

/* The entry among the members is on top of the stack. */
static void note_recent(lua_State *L, const rtkl_handle *handle) {
    const void *key = lua_topointer(L, 2);
    *recent_slot(handle, key) = (rtkl_recent_property){key, handle->kind, lua_touserdata(L, -1)};
}

static int index_by_cache(lua_State *L);

/* Pushes what the key at 2 means for this object, or nil, and returns its type. */
static inline int push_meaning(lua_State *L, rtkl_handle *handle, bool caches_method) {
    int type = push_member(L);
    if (type == LUA_TUSERDATA)
        note_recent(L, handle);
    else if (type == LUA_TFUNCTION && caches_method)
        rtkl_cache_method(L, handle, index_by_cache);
    return type == LUA_TTABLE ? unwrap_member(L) : type;
}

/* The key's meaning has that type, and is on top of the stack. */
static rtk_property property_named(lua_State *L, subject self, int type) {
    return type == LUA_TUSERDATA ? *(const rtk_property *)lua_touserdata(L, -1)
                                 : find_property(L, self.home->world, self.object);
}

static RTK_NO_INLINE int get_member(lua_State *L, rtkl_handle *handle) {
    int type = push_meaning(L, handle, true);
    if (type == LUA_TFUNCTION)
        return 1;
    if (type == LUA_TLIGHTUSERDATA)
        return ((const rtkl_member *)lua_touserdata(L, -1))->get(L);
    subject self = subject_of_key(L, handle);
    rtk_property property = property_named(L, self, type);
    return get_property(L, self, &property);
}

static int handle_index(lua_State *L) {
    rtkl_handle *handle = lua_touserdata(L, 1);
    const rtk_property *property = recent_property(L, handle);
    return property ? get_property(L, subject_of_key(L, handle), property) : get_member(L, handle);
}

static int index_by_cache(lua_State *L) {
    rtkl_swap_cache_for_handle(L);
    return handle_index(L);
}

static RTK_NO_INLINE int set_member(lua_State *L, rtkl_handle *handle) {
    int type = push_meaning(L, handle, false);
    if (type != LUA_TFUNCTION && type != LUA_TLIGHTUSERDATA) {
        subject self = subject_of_key(L, handle);
        rtk_property property = property_named(L, self, type);
        return set_property(L, self, &property, NULL);
    }
    const rtkl_member *member = lua_touserdata(L, -1);
    if (!member || !member->set)
        rtkl_error(L, "%s: %s: is read-only", rtkl_handle_label(L, 1).text, lua_tostring(L, 2));
    lua_settop(L, 3);
    return member->set(L);
}

static int handle_newindex(lua_State *L) {
    rtkl_handle *handle = lua_touserdata(L, 1);
    const rtk_property *property = recent_property(L, handle);
    return property ? set_property(L, subject_of_key(L, handle), property, NULL)
                    : set_member(L, handle);
}

static int handle_tostring(lua_State *L) {
    bool alive = object_of(lua_touserdata(L, 1));
    lua_pushfstring(L, "%s%s", rtkl_handle_label(L, 1).text, alive ? "" : " (destroyed)");
    return 1;
}

/* ---- What every object has ---- */

static int get_alive(lua_State *L) {
    lua_pushboolean(L, object_of(check_handle(L, 1, NULL)) != NULL);
    return 1;
}

static int get_id(lua_State *L) {
    rtk_id id = check_handle(L, 1, NULL)->id;
    lua_pushinteger(L, (lua_Integer)((id & RTK_KEY_PAYLOAD_MASK) >> RTK_POOL_BITS));
    return 1;
}

static int get_kind(lua_State *L) {
    lua_pushstring(L, check_handle(L, 1, NULL)->kind->name);
    return 1;
}

static int get_world(lua_State *L) {
    check_handle(L, 1, NULL);
    lua_getiuservalue(L, 1, RTKL_HANDLE_WORLD);
    return 1;
}

int rtkl_destroy(lua_State *L) {
    const rtkl_handle *handle = check_handle(L, 1, NULL);
    if (handle->home->world)
        rtkl_try(L, handle->home->world, rtk_destroy(handle->home->world, handle->id));
    return 0;
}

static int on(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, NULL, &world);
    const char *event = rtkl_check_text(L, 2, "on: event");
    const rtk_host_value *handler = rtkl_check_function(L, 3, "on: handler");
    rtk_id connection;
    rtkl_try(L, world, rtk_connect(world, self->id, event, handler, &connection));
    rtkl_push_object(L, world, connection);
    return 1;
}

const rtkl_member rtkl_object_members[] = {
    RTKL_PROPERTY("alive", get_alive, NULL, "boolean", "Whether it exists at present."),
    RTKL_PROPERTY("id", get_id, NULL, "integer",
                  "Never reused, so a replay gives other ids: keep handles in `data`, not these."),
    RTKL_PROPERTY("kind", get_kind, NULL, "string", "Such as \"entity\"."),
    RTKL_PROPERTY("world", get_world, NULL, "retake.World", "The world it belongs to."),
    RTKL_FUNCTION("destroy", rtkl_destroy, "fun()", "Destroys it and all that belongs to it."),
    RTKL_FUNCTION("on", on, "fun(event: string, handler: function): retake.Connection",
                  "Calls the function each time the event happens."),
    {0},
};

/* The kind's class is on top of the stack. */
static void add_members(lua_State *L, const rtk_kind *kind, const rtkl_member *members) {
    rtkl_add_members(L, members);
    lua_rawgeti(L, -1, RTKL_CLASS_MEMBERS);
    for (const rtkl_member *member = members; member && member->name; member++) {
        lua_getfield(L, -1, member->name);
        wrap_if_unreserved(L, kind, member->name);
        lua_setfield(L, -2, member->name);
    }
    lua_pop(L, 1);
}

void rtkl_push_class(lua_State *L, const rtk_kind *kind) {
    static const luaL_Reg metamethods[] = {{"__index", handle_index},
                                           {"__newindex", handle_newindex},
                                           {"__tostring", handle_tostring},
                                           {0}};
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, kind) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    rtkl_new_class(L, kind, kind->name, metamethods);
    add_members(L, kind, rtkl_object_members);
}

int rtkl_replace_method(lua_State *L) {
    rtk_world *world;
    const rtk_kind *kind = rtk_kind_of(rtkl_check_self(L, 1, NULL, &world));
    const char *name = luaL_checkstring(L, 2);
    luaL_checktype(L, 3, LUA_TFUNCTION);
    rtkl_push_class(L, kind);
    lua_rawgeti(L, -1, RTKL_CLASS_MEMBERS);
    lua_pushvalue(L, 3);
    wrap_if_unreserved(L, kind, name);
    lua_setfield(L, -2, name);
    return 0;
}

void rtkl_extend(lua_State *L, const rtk_kind *kind, const rtkl_member *members) {
    rtkl_push_class(L, kind);
    add_members(L, kind, members);
    lua_pop(L, 1);
    rtkl_declare(L, (rtkl_declaration){.kind = kind, .members = members});
}
