/* A script's own state: what its `record` returns is packed, and its `restore` gets a copy. */
#include "lua_bindings/rewind/include.h"

#include "lua_bindings/data/pack.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/stock.h"

#include <retake/rewind.h>

RTKL_STOCK_KIND(recorder_kind, "recorder")

/* The slots of the table that the inclusion keeps. */
enum { RECORD = 1, RESTORE, BUFFER, IS_HASHED };

typedef struct exchange {
    const rtk_host_value *kept;
    rtk_world *world;
    rtk_bytes state;
} exchange;

static int call_record(lua_State *L) {
    exchange *self = lua_touserdata(L, 1);
    rtkl_push_asset(L, self->kept);
    lua_rawgeti(L, 2, RECORD);
    lua_call(L, 0, 1);
    bool is_hashed = lua_rawgeti(L, 2, IS_HASHED) != LUA_TNIL;
    lua_rawgeti(L, 2, BUFFER);
    self->state = is_hashed
                      ? rtkl_pack(L, self->world, 3, "world: include: record()", RTKL_SORTED)
                      : rtkl_pack(L, self->world, 3, "recorder: include: record()", RTKL_ANY_ORDER);
    lua_rawseti(L, 2, BUFFER);
    return 0;
}

static int call_restore(lua_State *L) {
    const exchange *self = lua_touserdata(L, 1);
    rtkl_push_asset(L, self->kept);
    lua_rawgeti(L, 2, RESTORE);
    rtkl_unpack(L, self->world, self->state);
    lua_call(L, 1, 0);
    return 0;
}

static rtk_status record(void *context, rtk_world *world, rtk_bytes *out) {
    exchange self = {context, world};
    rtk_status status = rtkl_protect(world, call_record, &self);
    *out = self.state;
    return status;
}

static rtk_status restore(void *context, rtk_world *world, rtk_bytes state) {
    return rtkl_protect(world, call_restore, &(exchange){context, world, state});
}

static void keep_function(rtkl_reader *reader, const char *key, int slot) {
    if (!rtkl_enter(reader, 2, key))
        rtkl_reader_error(reader, "`%s` is missing", key);
    if (!lua_isfunction(reader->L, -1))
        rtkl_reader_expected(reader, -1, "a function");
    lua_pushvalue(reader->L, -1);
    lua_rawseti(reader->L, -3, slot);
    rtkl_leave(reader);
}

/* The definition is good while what this leaves on the stack stays there. */
static rtk_include_def read_include(lua_State *L, rtk_world *world, const char *subject,
                                    bool is_hashed) {
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, subject, 2);
    rtkl_read_struct(&reader, 2, NULL, NULL, RTKL_KEYS("record", "restore", "name"));
    const char *name = NULL;
    if (rtkl_enter(&reader, 2, "name")) {
        name = rtkl_read_text(&reader, -1);
        rtkl_leave(&reader);
    }
    lua_newtable(L);
    keep_function(&reader, "record", RECORD);
    keep_function(&reader, "restore", RESTORE);
    if (is_hashed) {
        lua_pushboolean(L, true);
        lua_rawseti(L, -2, IS_HASHED);
    }
    const rtk_host_value *kept = rtkl_push_host_value(L, -1);
    return (rtk_include_def){record, restore, (void *)kept, kept, name};
}

int rtkl_recorder_include(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, recorder_kind(), &world);
    rtk_include_def def = read_include(L, world, "recorder: include", false);
    rtk_id inclusion = 0;
    rtkl_try(L, world, rtk_recorder_include(world, (rtk_recorder){self->id}, &def, &inclusion));
    rtkl_push_object(L, world, inclusion);
    return 1;
}

int rtkl_world_include(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_include_def def = read_include(L, world, "world: include", true);
    rtk_id inclusion = 0;
    rtkl_try(L, world, rtk_world_include(world, &def, &inclusion));
    rtkl_push_object(L, world, inclusion);
    return 1;
}
